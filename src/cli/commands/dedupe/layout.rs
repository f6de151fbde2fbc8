//! How the files are read, and how the kept records are written: as they came, unless another kind of file
//! is asked for.

use super::RESULTS;
use crate::cli::inputs::InputFiles;
use crate::cli::options::Common;
use crate::cli::session::Session;
use anyhow::Result;
use lanedoku_formats::read::{ColumnRef, ReadOptions};
use lanedoku_formats::record::{Layout, Wanted};
use lanedoku_formats::write::{Named, OutputFormat, RowEncoder};
use std::path::Path;

/// Opens the input, and settles whether its records are written as they came.
pub(super) fn open<'a>(session: &'a Session, common: &Common) -> Result<(InputFiles<'a>, RowEncoder)> {
    let args = &common.output;
    let to_json =
        args.format.is_none() && OutputFormat::named_by(&args.output) == Named::Refused("json".into());
    let asked = if to_json || args.asked_format()?.is_none() { None } else { Some(RESULTS.format(args)?) };
    args.check_excel(asked)?;
    if asked.is_none() && common.input.inputs.iter().all(|input| input.extension() != args.output.extension())
    {
        args.warn_of_name("the input is");
    }
    let mut options = common.input.read_options();
    options.any_kind = true;
    let (fields, typed) = (asked.is_some_and(OutputFormat::is_table), asked == Some(OutputFormat::Parquet));
    // JSON Lines go to JSON Lines as they came, with all their keys.
    let keeps_fields = fields && asked != Some(OutputFormat::Jsonl);
    let unicode = asked.is_some_and(OutputFormat::is_unicode);
    options.wanted = Wanted { texts: true, fields, typed, keeps_fields, unicode, ..Wanted::default() };

    let mut inputs = InputFiles::open(common.input.paths(), options, &session.progress)?;
    let schema = inputs.schema();
    let own_kind = match (schema.layout, asked) {
        _ if args.excel => false,
        (Layout::Json { .. }, None) => true,
        (_, None) if to_json => return Err(args.asked_format().expect_err("the extension is refused")),
        (_, None) => true,
        (Layout::Table(b'\t'), Some(format)) => format == OutputFormat::Tsv,
        (Layout::Table(delimiter), Some(OutputFormat::Csv)) => delimiter == b',' || args.format.is_none(),
        (Layout::Lines, Some(OutputFormat::Csv | OutputFormat::Tsv)) => {
            args.format.is_none()
                && OutputFormat::named_by(Path::new(&schema.name)) == OutputFormat::named_by(&args.output)
        }
        (Layout::JsonLines, Some(OutputFormat::Jsonl))
        | (Layout::Npy, Some(OutputFormat::Npy))
        | (Layout::Npz, Some(OutputFormat::Npz))
        | (Layout::Parquet, Some(OutputFormat::Parquet)) => true,
        _ => false,
    };
    let format = asked.filter(|_| !own_kind);
    let table = format.is_some_and(OutputFormat::is_table);
    let own_lines = matches!(schema.layout, Layout::Lines | Layout::Counted | Layout::Table(_));
    let keep = table || (format == Some(OutputFormat::Lines) && own_lines);
    if own_kind || table {
        inputs.require_same_columns(own_kind);
    }
    let blank = args.blank.as_bytes()[0];
    let mut encoder = match format {
        Some(format) => RowEncoder::new(format, &[], keep.then_some(&schema), blank),
        None => RowEncoder::verbatim(&schema, blank),
    };
    (encoder.drop_failed, encoder.excel) = (args.drop_failed, args.excel);
    encoder.notation = schema.notation;
    if own_kind && common.input.tokens {
        encoder.use_tokens();
    }
    if args.blank != "." && (keep || (own_kind && schema.layout != Layout::Npy)) {
        session.progress.say("warning: dedupe keeps records as they came, so --blank changes nothing");
    }
    Ok((inputs, encoder))
}

/// Opens a file of `--against`. It is read like the input if it has the column that `--column` names,
/// or cannot be read unaided.
pub(super) fn open_against<'a>(
    session: &'a Session,
    common: &Common,
    path: &Path,
    inputs: &InputFiles<'_>,
) -> Result<InputFiles<'a>> {
    let open = |options| {
        let options = ReadOptions { any_kind: true, like: Some(inputs.schema()), ..options };
        InputFiles::open(vec![path.to_owned()], options, &session.progress)
    };
    let unaided = common.input.side_options();
    let named = common.input.column.as_ref().filter(|column| matches!(column, ColumnRef::Name(_)));
    // A pipe can be opened only once.
    if !path.is_file() && !path.is_dir() {
        let inputs = open(unaided)?;
        if let Some(name) = named.filter(|_| inputs.schema().columns.len() > 1) {
            let file = &inputs.schema().name;
            session.progress.say(&format!("{file}: warning: --column {name} does not apply to a pipe"));
        }
        return Ok(inputs);
    }
    if named.is_some()
        && let Ok(inputs) = open(ReadOptions { column: named.cloned(), ..unaided.clone() })
    {
        return Ok(inputs);
    }
    open(unaided).or_else(|_| open(common.input.read_options()))
}
