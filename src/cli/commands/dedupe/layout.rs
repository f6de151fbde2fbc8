//! How the files are read, and how the kept records are written: as they came, unless another kind of file
//! is asked for.

use super::RESULTS;
use crate::cli::feed::Feed;
use crate::cli::options::Common;
use crate::cli::session::Session;
use crate::read::{ColumnRef, ReadOptions};
use crate::record::{Layout, Wanted};
use crate::write::{Format, Named, Shape};
use anyhow::Result;
use std::path::Path;

/// Opens the input, and settles whether its records are written as they came.
pub(super) fn open<'a>(session: &'a Session, common: &Common) -> Result<(Feed<'a>, Shape)> {
    let args = &common.output;
    let to_json = args.format.is_none() && Format::named_by(&args.output) == Named::Refused("json".into());
    let asked = if to_json || args.asked_format()?.is_none() { None } else { Some(RESULTS.format(args)?) };
    let mut options = common.input.read_options();
    options.wanted = Wanted { texts: true, fields: asked.is_some_and(Format::is_table), solutions: false };
    let mut feed = Feed::open(common.input.paths(), options, &session.progress)?;
    let schema = feed.schema();
    let own_kind = match (schema.layout, asked) {
        (Layout::Json { .. }, None) => true,
        (_, None) if to_json => return Err(args.asked_format().expect_err("the extension is refused")),
        (_, None) => true,
        (Layout::Table(b'\t'), Some(format)) => format == Format::Tsv,
        (Layout::Table(delimiter), Some(Format::Csv)) => delimiter == b',' || args.format.is_none(),
        (Layout::Lines, Some(Format::Csv | Format::Tsv)) => {
            args.format.is_none()
                && Format::named_by(Path::new(&schema.name)) == Format::named_by(&args.output)
        }
        (Layout::JsonLines, Some(Format::Jsonl)) | (Layout::Npy, Some(Format::Npy)) => true,
        _ => false,
    };
    let format = asked.filter(|_| !own_kind).unwrap_or(Format::Verbatim(schema.layout));
    let own_lines = matches!(schema.layout, Layout::Lines | Layout::Counted | Layout::Table(_));
    let keep = format.is_table() || (format == Format::Lines && own_lines);
    if own_kind || format.is_table() {
        feed.require_same_columns(own_kind);
    }
    let mut shape = Shape::new(format, &[], keep.then_some(&schema.columns), args.blank.as_bytes()[0]);
    shape.drop_failed = args.drop_failed;
    if own_kind && common.input.tokens {
        shape.use_tokens();
    }
    if args.blank != "." && (keep || (own_kind && schema.layout != Layout::Npy)) {
        session.progress.say("warning: dedupe keeps records as they came, so --blank changes nothing");
    }
    Ok((feed, shape))
}

/// Opens a file of `--against`. It is read like the input if it has the column that `--column` names,
/// or cannot be read unaided.
pub(super) fn open_against<'a>(session: &'a Session, common: &Common, path: &Path) -> Result<Feed<'a>> {
    let open = |options| Feed::open(vec![path.to_owned()], options, &session.progress);
    let unaided = common.input.side_options();
    let named = common.input.column.as_ref().filter(|column| matches!(column, ColumnRef::Name(_)));
    // A pipe can be opened only once.
    if !path.is_file() {
        let feed = open(unaided)?;
        if let Some(name) = named.filter(|_| feed.schema().columns.len() > 1) {
            let file = &feed.schema().name;
            session.progress.say(&format!("{file}: warning: --column {name} does not apply to a pipe"));
        }
        return Ok(feed);
    }
    if named.is_some()
        && let Ok(feed) = open(ReadOptions { column: named.cloned(), ..unaided.clone() })
    {
        return Ok(feed);
    }
    open(unaided).or_else(|_| open(common.input.read_options()))
}
