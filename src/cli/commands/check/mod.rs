//! `lanedoku check`

mod answers;
mod totals;

use crate::cli::Ended;
use crate::cli::flow::Done;
use crate::cli::gpu::GpuArgs;
use crate::cli::groups::GroupColumn;
use crate::cli::inputs::{InputFiles, RecordSource};
use crate::cli::options::Common;
use crate::cli::results::{Results, WORD_FORMATS};
use crate::cli::rows::RowWriter;
use crate::cli::session::{Session, Target};
use crate::jobs::check::{Check, Mark, Standard, check};
use crate::jobs::{Job, Puzzle, Worker};
use crate::pipeline::lock;
use anyhow::Result;
use lanedoku_core::any_grid::AnyGrid;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::grid::Grid;
use lanedoku_formats::read::{ColumnRef, ReadOptions};
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Mutex;
use totals::Groups;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
pub(crate) struct Args {
    /// The answers, row for row, in any input format [default: the input's solution column]
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The column that holds the answers: in the --answers file, or else in the input
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<ColumnRef>,
    /// Also require that each puzzle has exactly one solution
    #[arg(long)]
    unique: bool,
    /// Also require that each puzzle has exactly one solution, and needs every clue for that
    #[arg(long)]
    minimal: bool,
    /// Also give the accuracy for each value of this column, beside the puzzles or the answers
    #[arg(long, value_name = "NAME|N")]
    group_by: Option<ColumnRef>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    gpu: GpuArgs,
}

const RESULTS: Results = Results { command: "check", verb: "passed", formats: WORD_FORMATS };

pub(super) fn run(args: &Args) -> Result<Ended> {
    let common = &args.common;
    let mut style = RESULTS.style(&common.output)?;
    // Nobody reads a million lines of `ok`.
    style.drop_passed = common.output.is_stdout()
        && common.output.format.is_none()
        && !style.drop_failed
        && io::stdout().is_terminal();
    let job = Check {
        standard: Standard::from_flags(args.unique, args.minimal),
        shows_marks: common.input.extract,
    };
    let session = Session::reading(common, args.answers.as_slice(), None)?.with_gpu(&args.gpu)?;
    let grouped = args.group_by.is_some();
    let mut options = ReadOptions { scored: true, grouped, ..common.input.read_options() };
    options.wanted.fields = grouped;
    options.any_kind = true;
    if args.answers.is_none() {
        (options.wanted.solutions, options.answer_column) = (true, args.answer_column.clone());
    }
    let mut inputs = session.open_inputs(common, &style, &job.columns(), options)?;
    let schema = inputs.schema();
    let mut target = Target::create(common, style, &job.columns(), &inputs, 1)?;
    let mut beside_puzzles = args.group_by.as_ref().map(GroupColumn);
    let beside_answers =
        beside_puzzles.take_if(|column| args.answers.is_some() && column.find(&schema).is_err());
    beside_puzzles.as_ref().map(|column| column.find(&schema)).transpose()?;
    let mut paired;
    let source: &mut dyn RecordSource = match &args.answers {
        None => &mut inputs,
        Some(path) => {
            let mut options = ReadOptions {
                answers: true,
                any_kind: true,
                like: Some(inputs.schema()),
                column: args.answer_column.clone(),
                ..common.input.side_options()
            };
            options.wanted.fields = beside_answers.is_some();
            let answers = InputFiles::open(vec![path.clone()], options, &session.progress)?;
            paired = answers::WithAnswers::new(inputs, answers);
            (paired.group_column, paired.may_repeat) = (beside_answers, common.input.extract);
            &mut paired
        }
    };
    let groups = Mutex::new(Groups::default());
    let work = |worker: &mut Worker<'_>, out: &mut RowWriter<'_>| {
        let judge = if out.chunk.is_ordinary() { judge::<Grid> } else { judge::<AnyGrid> };
        let marks = judge(worker, job.standard, out)?;
        if grouped {
            lock(&groups).add(out.chunk, beside_puzzles.as_ref(), &marks)?;
        }
        Ok(Done::Records(out.to_do.len()))
    };
    let mut summary = session.run(&RESULTS, source, ChunkSizes::QUICK, &work, &mut target)?;
    lock(&groups).summarize(&mut summary);
    session.end(summary, &mut [&mut target.output])
}

/// Does what the job does, and also returns the marks, which `--group-by` adds up.
fn judge<P: Puzzle>(
    worker: &mut Worker<'_>,
    standard: Standard,
    out: &mut RowWriter<'_>,
) -> Result<Vec<Mark>> {
    out.with_puzzles::<P, _>(Check::JUDGES, |puzzles, out| {
        let checked = check(worker, puzzles.grids, puzzles.answers, standard)?;
        checked.rows(puzzles.answers, out);
        Ok(checked.marks)
    })
}
