//! `lanedoku stats`

mod chart;
mod report;

use super::explain::WorkArgs;
use crate::cli::files::create_file;
use crate::cli::gpu::GpuArgs;
use crate::cli::groups::{GroupColumn, in_order};
use crate::cli::inputs::InputFiles;
use crate::cli::options::{InputArgs, RunArgs, count};
use crate::cli::rows::RowWriter;
use crate::cli::session::Session;
use crate::cli::summary::Summary;
use crate::cli::{Ended, sample};
use crate::jobs::stats::{Counter, Facts};
use crate::jobs::{Answers, Columns, Holds, Puzzle, Rows, Worker};
use anyhow::{Result, anyhow, bail, ensure};
use lanedoku_core::any_grid::AnyGrid;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::grid::Grid;
use lanedoku_core::status::Status;
use lanedoku_core::steps::StepRules;
use lanedoku_formats::read::ColumnRef;
use lanedoku_formats::write::{OutputFormat, RowEncoder, Style};
use report::Report;
use std::collections::HashMap;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Also count the full ratings and the hardest techniques, which takes far longer
    #[arg(long)]
    full: bool,
    /// Describe only N records, drawn at random from the input
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    sample: Option<usize>,
    /// Fixes the sample
    #[arg(long, value_name = "S", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// Also describe the records that share each value of this column
    #[arg(long, value_name = "NAME|N")]
    group_by: Option<ColumnRef>,
    /// The column that holds the solutions [default: recognised from the content]
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<ColumnRef>,
    #[command(flatten)]
    work: WorkArgs,
    /// Where the description goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Bars as text, JSON, a dataset card in Markdown, or a picture [default: by the extension, or text]
    #[arg(short, long, value_parser = ["text", "json", "md", "svg"])]
    format: Option<String>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    gpu: GpuArgs,
}

/// Each group counts its own classes, which takes 40 KiB at the least.
const MOST_GROUPS: usize = 1000;

pub(super) fn run(args: &Args) -> Result<Ended> {
    let written = args.writer()?;
    let session = Session::new(&args.run, &args.gpu, &args.input.paths_with(&[])?, &[&args.output])?;
    let (column, grouped) = (args.group_by.as_ref().map(GroupColumn), args.group_by.is_some());
    let mut options = args.input.with_solutions(&args.answer_column);
    (options.grouped, options.wanted.fields) = (grouped, grouped);
    let inputs = InputFiles::open(args.input.paths(), options, &session.progress)?;
    let (schema, mut file) = (inputs.schema(), create_file(&args.output)?);
    column.iter().try_for_each(|column| column.find(&schema).map(drop))?;
    let (mut source, population) = sample::or_all(&session, inputs, args.sample, args.seed)?;

    let full = (args.full || !args.work.rules().uniqueness).then(|| args.work.rules());
    let sizes = if full.is_some() { ChunkSizes::SLOW } else { ChunkSizes::QUICK };
    let no_rows = RowEncoder::new(Style::of(OutputFormat::Lines), &Columns::new(Holds::Text, &[]), &schema)
        .map_err(|cause| anyhow!(cause))?;
    let work = |worker: &mut Worker, out: &mut RowWriter| {
        let facts = if out.chunk.is_ordinary() { facts::<Grid> } else { facts::<AnyGrid> };
        facts(worker, out, full)
    };
    let (mut all, mut groups) = (Counter::default(), HashMap::<Vec<u8>, Counter>::new());
    let tally = session.pass(&mut *source, sizes, &no_rows, work, |facts, out| {
        if let Some(column) = &column {
            for (at, facts) in out.pending.places.clone().zip(&facts) {
                groups.entry(column.of(&out.chunk.records, at)?.into()).or_default().add(&[*facts])?;
                let is_few = groups.len() <= MOST_GROUPS;
                ensure!(is_few, "--group-by '{}' has over 1,000 values: choose another column", column.0);
            }
        }
        Ok(all.add(&facts)?)
    })?;

    let others = args.input.inputs.len().saturating_sub(1);
    let first = args.input.inputs.first().and_then(|path| path.file_name());
    let name = first.map_or(schema.name.clone(), |name| name.display().to_string());
    let report = Report {
        name: if others > 0 { format!("{name} and {others} more") } else { name },
        kind: schema.notation.kind(),
        population: population.filter(|&population| population > all.stats.records),
        full: full.is_some(),
        stats: &all.stats,
        groups: args.group_by.as_ref().map(|by| {
            (by.to_string(), in_order(&groups).into_iter().map(|(value, it)| (value, &it.stats)).collect())
        }),
    };
    session.progress.clear();
    file.write(written(&report).as_bytes())?;
    if args.run.sync {
        file.sync()?;
    }
    file.commit()?;
    session.end(Summary::new("described", tally), &mut [])
}

/// The facts of the first records to do. Those that are not right are counted as failures.
fn facts<P: Puzzle>(worker: &mut Worker, out: &mut RowWriter, full: Option<StepRules>) -> Result<Vec<Facts>> {
    let mut all =
        out.with_puzzles::<P, _>(Answers::Optional, |puzzles, _| Facts::of(worker, puzzles, full))?;
    for (at, facts) in all.iter_mut().enumerate() {
        if !out.is_readable(at) {
            *facts = Facts::MALFORMED;
        }
        let is_unique = facts.status == Status::Unique;
        out.count(at, if is_unique { facts.stored.unwrap_or(Status::Ok) } else { facts.status });
    }
    Ok(all)
}

impl Args {
    fn writer(&self) -> Result<fn(&Report<'_>) -> String> {
        let extension = self.output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(match self.format.as_deref().unwrap_or(&extension) {
            "json" => report::json,
            "md" | "markdown" => report::card,
            "svg" if self.group_by.is_some() => {
                bail!("the picture shows no groups: write text, JSON or Markdown")
            }
            "svg" => chart::svg,
            "text" | "txt" | "" => report::text,
            _ => bail!("stats cannot write .{extension}: name a .txt, .json, .md or .svg file, or give -f"),
        })
    }
}
