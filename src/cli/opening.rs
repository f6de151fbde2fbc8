//! Opens `INPUT` for an output: what must be read of each record, and in what several inputs must then agree.

use super::inputs::Alike;
use super::{Common, InputFiles, Results, Session};
use crate::jobs::{Columns, Holds, Job, refusal};
use crate::{Kind, OutputFormat};
use anyhow::{Error, Result, ensure};
use lanedoku_formats::read::ReadOptions;
use lanedoku_formats::record::{Layout, Wanted};
use lanedoku_formats::write::{Keep, RowEncoder, Style};
use std::path::{Path, PathBuf};

/// Begins a run that writes a job's rows to one output. It may read `other` files besides its input.
pub(super) fn begin(
    common: &Common,
    other: &[PathBuf],
    style: Style,
    job: &impl Job,
    options: ReadOptions,
) -> Result<(Session, InputFiles, RowEncoder)> {
    let mut session = Session::new(&common.run, &common.input.paths_with(other)?, &[&common.output.output])?;
    let inputs = for_job(&session, common, &style, job, options)?;
    let encoder = RowEncoder::new(style, &job.columns(), &inputs.schema()).map_err(Error::msg)?;
    session.create(&common.output.output, &encoder, &[], job.rows_each() as u64)?;
    Ok((session, inputs, encoder))
}

/// For a job's rows. Reads those of the input's own columns that will stand beside the results.
pub(super) fn for_job<J: Job>(
    session: &Session,
    common: &Common,
    style: &Style,
    job: &J,
    mut options: ReadOptions,
) -> Result<InputFiles> {
    let results = job.columns();
    let is_result = |name: &String| results.headings.iter().any(|heading| heading.name == *name);
    let are_chosen = !style.columns.is_empty();
    let chosen_inputs = Vec::from_iter(style.columns.iter().filter(|name| !is_result(name)));
    let keeps_any =
        style.keep == Keep::All || !chosen_inputs.is_empty() || (style.keep == Keep::Others && !are_chosen);
    let are_kept = keeps_any && style.format.is_table();
    let has_captions = style.format == OutputFormat::Pdf;
    let only_others = style.keep == Keep::Others;
    options.wanted = Wanted {
        texts: style.keep == Keep::All && !style.format.has_fields(),
        fields: options.wanted.fields || are_kept || has_captions,
        only_others: only_others && chosen_inputs.is_empty(),
        typed: are_kept && style.format == OutputFormat::Parquet && !(only_others && options.pairs),
        keeps_fields: are_kept && !are_chosen,
        unicode: are_kept && style.format.is_unicode(),
        ..options.wanted
    };
    options.any_kind = J::takes(Kind::Pencilmarks);

    let unites = (only_others && style.format.has_fields()) || (has_captions && style.keep == Keep::None);
    let open = if unites { InputFiles::open_united } else { InputFiles::open };
    let mut inputs = open(common.input.paths(), options, &session.progress)?;
    let (schema, kind) = (inputs.schema(), inputs.schema().notation.kind());
    ensure!(J::takes(kind), "{}: {}", schema.name, refusal(kind));
    // The columns of grids are not united, so one that is chosen by its name must stand alike in all inputs.
    let chooses_grids = chosen_inputs.iter().any(|name| schema.other_columns().all(|other| other != *name));
    let needs_same_columns = if unites { chooses_grids } else { are_kept || has_captions };
    if needs_same_columns {
        inputs.require(Alike::Columns);
    }
    inputs.next_number = J::NUMBERED.then_some(common.input.records_before);
    Ok(inputs)
}

/// For a command that chooses among records. It writes them as they came, unless another kind of file is asked for.
pub(super) fn as_they_came(
    session: &Session,
    common: &Common,
    results: &Results,
    mut options: ReadOptions,
) -> Result<(InputFiles, RowEncoder)> {
    let args = &common.output;
    // We cannot write `x.sdk`, say, but may copy records to it from another `.sdk` file.
    let extension = OutputFormat::extension_of(&args.output);
    let is_foreign = args.format.is_none() && args.asked_format().is_err();
    let is_asked = !is_foreign && args.asked_format()?.is_some();
    let asked = is_asked.then(|| results.style(args)).transpose()?.map(|style| style.format);
    let style = args.style(asked.unwrap_or(OutputFormat::Lines));
    Style { keep: Keep::None, ..style.clone() }.check().map_err(Error::msg)?;
    let (fields, typed) = (asked.is_some_and(OutputFormat::has_fields), asked == Some(OutputFormat::Parquet));
    // JSON Lines go to JSON Lines as they came, with all their keys.
    let keeps_fields =
        fields && args.columns.is_empty() && !matches!(asked, Some(OutputFormat::Jsonl | OutputFormat::Pdf));
    let (unicode, copies) = (asked.is_some_and(OutputFormat::is_unicode), asked.is_none());
    options.wanted = Wanted { texts: true, fields, typed, keeps_fields, unicode, copies, ..options.wanted };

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
    if args.blank != "." && (keep || (own_kind && schema.layout != Layout::Npy)) {
        let warning = format!("{} keeps records as they came, so --blank changes nothing", results.command);
        session.progress.warn(None, &warning);
    }
    let style = Style { keep: if keep { Keep::All } else { Keep::None }, ..style };
    let columns = Columns::new(Holds::Given, &[]).and(false, &[("puzzle", Holds::Given)]);
    let encoder = match format {
        Some(_) => RowEncoder::new(style, &columns, &schema),
        None => RowEncoder::copying(style, &schema, common.input.tokens),
    };
    Ok((inputs, encoder.map_err(Error::msg)?))
}
