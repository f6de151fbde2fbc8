//! `lanedoku explain`

use super::as_read;
use crate::cli::Ended;
use crate::cli::flow::{RecordCommand, RowWriter};
use crate::cli::inputs::RecordChunk;
use crate::cli::options::Common;
use crate::cli::results::ResultTable;
use crate::cli::session::run_plain;
use crate::jobs::explain::Explain;
use crate::jobs::{Job, Worker};
use anyhow::{Result, ensure};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::status::Status;
use lanedoku_core::steps::{Explanation, MAX_WORK};
use lanedoku_formats::write::{OutputFormat, Value};
use std::fmt::{self, Display};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Give only the first step, as a hint
    #[arg(long)]
    next: bool,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    common: Common,
}

// The limit of work, which `rate` has too. A doc comment would become the help of both.
#[derive(clap::Args)]
pub(super) struct WorkArgs {
    /// Leave a puzzle unfinished once its steps have taken this many trials; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = MAX_WORK)]
    pub max_work: u64,
}

pub(super) const UNFINISHED: &str = "unfinished at the limit of work; raise --max-work to go on";

const RESULTS: ResultTable = ResultTable {
    command: "explain",
    verb: "explained",
    columns: &["puzzle", "steps", "unfinished", "status"],
    formats: &[
        OutputFormat::Lines,
        OutputFormat::Jsonl,
        OutputFormat::Csv,
        OutputFormat::Tsv,
        OutputFormat::Npy,
    ],
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    let job = Explain { next: args.next, max_work: args.work.max_work };
    let format = args.common.output.asked_format()?.unwrap_or(OutputFormat::Lines);
    // NumPy would give every puzzle's steps as much room as the longest.
    ensure!(
        format != OutputFormat::Npz,
        "explain cannot write npz: use npy for arrays, or jsonl for the steps"
    );
    let command = ExplainCommand { job, format };
    run_plain(&args.common, &RESULTS, &command, |_| {})
}

struct ExplainCommand {
    job: Explain,
    format: OutputFormat,
}

impl RecordCommand for ExplainCommand {
    type Scratch = Vec<Result<Explanation, Status>>;

    fn chunk_sizes(&self) -> ChunkSizes {
        self.job.chunk_sizes()
    }

    fn work(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        explanations: &mut Self::Scratch,
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        out.stop_after(self.job.run(worker, chunk.puzzles().slice(out.to_do.clone()), explanations)?);
        for (at, explanation) in out.to_do.clone().zip(explanations.drain(..)) {
            let status = out.count(at, explanation.as_ref().err().copied().unwrap_or(Status::Ok));
            let explanation = explanation.ok();
            let unfinished = explanation.as_ref().map(|explanation| explanation.unfinished);
            if unfinished == Some(true) {
                out.warn(at, || UNFINISHED.into());
            }
            // The steps are long, so only the form that is written is made.
            let puzzle = as_read(&chunk.records.puzzles, at);
            let mut row = |line: Value<'_>, steps: Value<'_>| {
                let unfinished = unfinished.map_or(Value::Missing, Value::Flag);
                out.row(at, status, line, &[puzzle, steps, unfinished, Value::Text(status.word())]);
            };
            match (&explanation, self.format) {
                (None, _) => row(Value::Missing, Value::Missing),
                (Some(steps), OutputFormat::Lines) if self.job.next => {
                    row(Value::Shown(&Hint(steps)), Value::Missing)
                }
                (Some(steps), OutputFormat::Lines) => {
                    row(Value::Pair(&puzzle, &Value::Shown(&Listing(steps))), Value::Missing);
                }
                (Some(steps), OutputFormat::Npy) => {
                    row(Value::Order(&steps.solving_order().to_array()), Value::Missing);
                }
                (Some(steps), OutputFormat::Jsonl) => {
                    row(Value::Missing, Value::Shown(&steps.steps_as_json()))
                }
                (Some(steps), _) => row(Value::Missing, Value::Text(&steps.steps_as_json())),
            }
            out.hand_on()?;
        }
        Ok(())
    }
}

/// The first step, on one line.
struct Hint<'a>(&'a Explanation);

impl Display for Hint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.steps.first() {
            Some(step) => step.fmt(f),
            None => f.write_str(if self.0.unfinished { "unfinished" } else { "none" }),
        }
    }
}

/// What follows a puzzle: the number of its steps, and then each on an indented line.
struct Listing<'a>(&'a Explanation);

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Explanation { steps, unfinished, .. } = self.0;
        let plural = if steps.len() == 1 { "" } else { "s" };
        write!(f, "{} step{plural}{}", steps.len(), if *unfinished { ", unfinished" } else { "" })?;
        steps.iter().try_for_each(|step| write!(f, "\n  {step}"))
    }
}
