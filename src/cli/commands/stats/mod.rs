//! `lanedoku stats`

mod chart;
mod report;

use super::explain::WorkArgs;
use crate::cli::Ended;
use crate::cli::files::create_file;
use crate::cli::flow::{Chunks, Done};
use crate::cli::gpu::GpuArgs;
use crate::cli::groups::{GroupColumn, in_order};
use crate::cli::inputs::{InputFiles, RecordSource};
use crate::cli::options::{InputArgs, RunArgs, count};
use crate::cli::rows::RowWriter;
use crate::cli::sample::Sample;
use crate::cli::session::Session;
use crate::cli::summary::Summary;
use crate::jobs::stats::{Counter, Facts};
use crate::jobs::{Columns, Holds, Puzzle, Rows, Worker};
use crate::pipeline::lock;
use anyhow::{Result, anyhow, bail, ensure};
use lanedoku_core::any_grid::AnyGrid;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::grid::Grid;
use lanedoku_core::status::Status;
use lanedoku_core::steps::StepRules;
use lanedoku_formats::read::{ColumnRef, ReadOptions};
use lanedoku_formats::record::Texts;
use lanedoku_formats::write::{OutputFormat, RowEncoder, Style};
use report::Report;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;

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
    let session = Session::of_inputs(&args.input, &args.run, &[], &[&args.output])?.with_gpu(&args.gpu)?;
    let (column, grouped) = (args.group_by.as_ref().map(GroupColumn), args.group_by.is_some());
    let mut options = ReadOptions {
        any_kind: true,
        grouped,
        answer_column: args.answer_column.clone(),
        ..args.input.read_options()
    };
    (options.wanted.solutions, options.wanted.fields) = (true, grouped);
    let mut inputs = InputFiles::open(args.input.paths(), options, &session.progress)?;
    let (schema, mut file) = (inputs.schema(), create_file(&args.output)?);
    column.iter().try_for_each(|column| column.find(&schema).map(drop))?;
    let draw = |size| {
        inputs.number_records(0);
        Sample::draw(&session, &mut inputs, size, args.seed)
    };
    let mut sample = args.sample.map(draw).transpose()?;
    let population = sample.as_ref().map(|sample| sample.population);
    let source: &mut dyn RecordSource = if let Some(sample) = &mut sample { sample } else { &mut inputs };

    let full = (args.full || !args.work.rules().uniqueness).then(|| args.work.rules());
    let counters = Mutex::new((Counter::default(), HashMap::<Vec<u8>, Counter>::new()));
    let work = |worker: &mut Worker<'_>, out: &mut RowWriter<'_>| {
        let facts = if out.chunk.is_ordinary() {
            facts::<Grid>(worker, out, full)
        } else {
            facts::<AnyGrid>(worker, out, full)
        }?;
        let (all, groups) = &mut *lock(&counters);
        all.add(&facts)?;
        for (column, (at, facts)) in column.iter().cycle().zip(out.to_do.clone().zip(&facts)) {
            let mut value = Texts::default();
            column.copy(&out.chunk.records, at, &mut value)?;
            groups.entry(value.get(0).into()).or_default().add(&[*facts])?;
            ensure!(
                groups.len() <= MOST_GROUPS,
                "--group-by '{}' has over 1,000 values: choose another column",
                column.0
            );
        }
        Ok(Done::Records(facts.len()))
    };
    let encoder = RowEncoder::new(Style::of(OutputFormat::Lines), &Columns::new(Holds::Text, &[]), &schema)
        .map_err(|cause| anyhow!(cause))?;
    let sizes = if full.is_some() { ChunkSizes::SLOW } else { ChunkSizes::QUICK };
    let tally = Chunks { session: &session, sizes, work: &work, encoder: &encoder }
        .run(source, &mut |_, _| Ok(()))?;

    let (all, groups) = &*lock(&counters);
    let others = args.input.inputs.len().saturating_sub(1);
    let name = args
        .input
        .inputs
        .first()
        .and_then(|path| path.file_name())
        .map_or(schema.name.clone(), |it| it.display().to_string());
    let report = Report {
        name: if others > 0 { format!("{name} and {others} more") } else { name },
        kind: schema.notation.kind(),
        population: population.filter(|&population| population > all.stats.records),
        full: full.is_some(),
        stats: &all.stats,
        groups: args.group_by.as_ref().map(|by| {
            (by.to_string(), in_order(groups).into_iter().map(|(value, it)| (value, &it.stats)).collect())
        }),
    };
    session.progress.clear();
    file.write(written(&report).as_bytes())?;
    if args.run.sync {
        file.sync()?;
    }
    file.commit()?;
    session.end(Summary::new("described", tally, source.header_lines()), &mut [])
}

/// The facts of the first records to do. Those that are not right are counted as failures.
fn facts<P: Puzzle>(
    worker: &mut Worker<'_>,
    out: &mut RowWriter<'_>,
    full: Option<StepRules>,
) -> Result<Vec<Facts>> {
    let mut all = out.with_puzzles::<P, _>(false, |puzzles, _| Facts::of(worker, puzzles, full))?;
    for (at, facts) in all.iter_mut().enumerate() {
        if !out.is_readable(at) {
            *facts = Facts::MALFORMED;
        }
        out.count(
            at,
            if facts.status == Status::Unique { facts.stored.unwrap_or(Status::Ok) } else { facts.status },
        );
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
