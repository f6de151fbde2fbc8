//! How the files are read, and how the kept records are written: as they came, unless another kind of file
//! is asked for.

use super::RESULTS;
use crate::cli::inputs::{Alike, InputFiles};
use crate::cli::options::Common;
use crate::cli::session::Session;
use anyhow::{Result, anyhow, bail};
use lanedoku_formats::read::{ColumnRef, ReadOptions};
use lanedoku_formats::record::{Layout, Wanted};
use lanedoku_formats::write::{Columns, Holds, Keep, OutputFormat, RowEncoder, Style};
use std::path::Path;

/// Opens the input, and settles whether its records are written as they came.
pub(super) fn open<'a>(session: &'a Session, common: &Common) -> Result<(InputFiles<'a>, RowEncoder)> {
    let args = &common.output;
    // We cannot write `x.sdk`, say, but may copy records to it from another `.sdk` file.
    let extension = OutputFormat::extension_of(&args.output);
    let is_foreign = args.format.is_none() && args.asked_format().is_err();
    let asked =
        if is_foreign || args.asked_format()?.is_none() { None } else { Some(RESULTS.style(args)?.format) };
    Style { keep: Keep::None, ..args.style(asked.unwrap_or(OutputFormat::Lines)) }
        .check()
        .map_err(|cause| anyhow!(cause))?;
    let mut options = common.input.read_options();
    options.any_kind = true;
    let (fields, typed) = (asked.is_some_and(OutputFormat::is_table), asked == Some(OutputFormat::Parquet));
    // JSON Lines go to JSON Lines as they came, with all their keys.
    let keeps_fields = fields && args.columns.is_empty() && asked != Some(OutputFormat::Jsonl);
    let unicode = asked.is_some_and(OutputFormat::is_unicode);
    options.wanted = Wanted {
        texts: true,
        fields,
        typed,
        keeps_fields,
        unicode,
        copies: asked.is_none(),
        ..Wanted::default()
    };

    let mut inputs = InputFiles::open(common.input.paths(), options, &session.progress)?;
    let schema = inputs.schema();
    let is_named_alike =
        args.format.is_none() && OutputFormat::extension_of(Path::new(&schema.name)) == extension;
    let own_kind = match (schema.layout, asked) {
        _ if args.excel || !args.columns.is_empty() => false,
        (Layout::Json { .. }, None) if extension == "json" => true,
        (_, None) if is_foreign && (extension == "json" || !is_named_alike) => {
            return Err(args.asked_format().expect_err("the extension is refused"));
        }
        (_, None) => true,
        (Layout::Table(b'\t'), Some(format)) => format == OutputFormat::Tsv,
        (Layout::Table(delimiter), Some(OutputFormat::Csv)) => delimiter == b',' || args.format.is_none(),
        (Layout::Lines, Some(OutputFormat::Csv | OutputFormat::Tsv | OutputFormat::Sdm)) => is_named_alike,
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
        inputs.require(if own_kind { Alike::Layout } else { Alike::Columns });
    }
    let keeping = |format| Style { keep: if keep { Keep::All } else { Keep::None }, ..args.style(format) };
    let encoder = match format {
        Some(format) => RowEncoder::new(
            keeping(format),
            &Columns::new(Holds::Given, &[]).and(false, &[("puzzle", Holds::Given)]),
            &schema,
        ),
        None => RowEncoder::copying(keeping(OutputFormat::Lines), &schema, common.input.tokens),
    };
    if args.blank != "." && (keep || (own_kind && schema.layout != Layout::Npy)) {
        session.progress.warn(None, "dedupe keeps records as they came, so --blank changes nothing");
    }
    Ok((inputs, encoder.map_err(|cause| anyhow!(cause))?))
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
        // Comparing another column than the one that is meant would hide every leak.
        let schema = inputs.schema();
        let place = named.and_then(|name| name.place_among(&schema.columns, schema.columns.len()));
        if let Some((name, _)) = named.zip(place).filter(|&(_, place)| place != schema.grids.puzzle.start) {
            bail!("{}: --column {name} does not apply to a pipe: save it as a file first", schema.name);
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
