//! Opens the input of a command that chooses among records. It writes them as they came, unless another kind of file is
//! asked for.

use crate::cli::inputs::{Alike, InputFiles};
use crate::cli::options::Common;
use crate::cli::results::Results;
use crate::cli::session::Session;
use anyhow::{Result, anyhow};
use lanedoku_formats::read::ReadOptions;
use lanedoku_formats::record::{Layout, Wanted};
use lanedoku_formats::write::{Columns, Holds, Keep, OutputFormat, RowEncoder, Style};
use std::path::Path;

/// Opens the input, and settles whether its records are written as they came.
pub(super) fn open<'a>(
    session: &'a Session,
    common: &Common,
    results: &Results,
    mut options: ReadOptions,
) -> Result<(InputFiles<'a>, RowEncoder)> {
    let args = &common.output;
    // We cannot write `x.sdk`, say, but may copy records to it from another `.sdk` file.
    let extension = OutputFormat::extension_of(&args.output);
    let is_foreign = args.format.is_none() && args.asked_format().is_err();
    let asked =
        if is_foreign || args.asked_format()?.is_none() { None } else { Some(results.style(args)?.format) };
    Style { keep: Keep::None, ..args.style(asked.unwrap_or(OutputFormat::Lines)) }
        .check()
        .map_err(|cause| anyhow!(cause))?;
    options.any_kind = true;
    let (fields, typed) = (asked.is_some_and(OutputFormat::has_fields), asked == Some(OutputFormat::Parquet));
    // JSON Lines go to JSON Lines as they came, with all their keys.
    let keeps_fields =
        fields && args.columns.is_empty() && !matches!(asked, Some(OutputFormat::Jsonl | OutputFormat::Pdf));
    let unicode = asked.is_some_and(OutputFormat::is_unicode);
    options.wanted = Wanted {
        texts: true,
        fields,
        typed,
        keeps_fields,
        unicode,
        copies: asked.is_none(),
        ..options.wanted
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
    if own_kind || format.is_some_and(OutputFormat::has_fields) {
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
        session.progress.warn(
            None,
            &format!("{} keeps records as they came, so --blank changes nothing", results.command),
        );
    }
    Ok((inputs, encoder.map_err(|cause| anyhow!(cause))?))
}
