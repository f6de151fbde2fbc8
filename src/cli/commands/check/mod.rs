//! `lanedoku check`

mod answers;
mod totals;

use crate::cli::files::create_for_job;
use crate::cli::gpu::GpuArgs;
use crate::cli::groups::GroupColumn;
use crate::cli::inputs::{InputFiles, RecordSource};
use crate::cli::options::Common;
use crate::cli::results::{Results, WORD_FORMATS};
use crate::cli::rows::RowWriter;
use crate::cli::session::Session;
use crate::cli::summary::Summary;
use crate::cli::{Ended, opening};
use crate::jobs::check::{Check, Mark, Standard, check};
use crate::jobs::{Job, Puzzle, Worker};
use anyhow::Result;
use lanedoku_core::any_grid::AnyGrid;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::grid::Grid;
use lanedoku_formats::read::{ColumnRef, ReadOptions};
use std::io::{self, IsTerminal};
use std::path::PathBuf;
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
    let reads = common.input.paths_with(args.answers.as_slice())?;
    let session = Session::new(&common.run, &args.gpu, &reads, &[&common.output.output])?;
    let mut options = match args.answers {
        Some(_) => common.input.read_options(),
        None => common.input.with_solutions(&args.answer_column),
    };
    let grouped = args.group_by.is_some();
    (options.scored, options.grouped, options.wanted.fields) = (true, grouped, grouped);
    let mut inputs = opening::for_job(&session, common, &style, &job, options)?;
    let schema = inputs.schema();
    let (mut output, encoder) = create_for_job(common, style, &job, &schema)?;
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
    let mut groups = Groups::default();
    let work = |worker: &mut Worker, out: &mut RowWriter| {
        let judge = if out.chunk.is_ordinary() { judge::<Grid> } else { judge::<AnyGrid> };
        judge(worker, job.standard, out)
    };
    let tally = session.pass(source, ChunkSizes::QUICK, &encoder, work, |marks, out| {
        if grouped {
            groups.add(out.chunk, beside_puzzles.as_ref(), &marks)?;
        }
        session.write(&mut output, &out.pending.rows)
    })?;
    let mut summary = Summary::new(RESULTS.verb, tally);
    groups.summarize(&mut summary);
    session.end(summary, &mut [&mut output])
}

/// Does what the job does, and also returns the marks, which `--group-by` adds up.
fn judge<P: Puzzle>(worker: &mut Worker, standard: Standard, out: &mut RowWriter) -> Result<Vec<Mark>> {
    out.with_puzzles::<P, _>(Check::ANSWERS, |puzzles, out| {
        let checked = check(worker, puzzles, standard)?;
        checked.rows(puzzles.answers, out);
        Ok(checked.marks)
    })
}
