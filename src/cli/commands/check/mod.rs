//! `lanedoku check`

mod answers;
mod totals;

use super::as_read;
use crate::cli::Ended;
use crate::cli::files::create_output;
use crate::cli::flow::{AnyKindCommand, RowWriter};
use crate::cli::gpu::GpuArgs;
use crate::cli::inputs::{InputFiles, RecordChunk, RecordSource};
use crate::cli::options::Common;
use crate::cli::results::{ResultTable, WORD_FORMATS};
use crate::cli::session::Session;
use crate::jobs::check::{Check, Checked, Standard};
use crate::jobs::{Job, Puzzle, Puzzles, Worker};
use crate::pipeline::lock;
use anyhow::{Result, bail};
use lanedoku_core::any_grid::AnyGrid;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::status::Status;
use lanedoku_formats::read::{ColumnRef, ReadOptions};
use lanedoku_formats::record::{Column, Fault, Texts};
use lanedoku_formats::write::{OutputFormat, Value};
use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Mutex;
use totals::{GroupColumn, Totals};

#[derive(clap::Args)]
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

const RESULTS: ResultTable = ResultTable {
    command: "check",
    verb: "passed",
    columns: &["puzzle", "answer", "status"],
    formats: WORD_FORMATS,
};

/// With `--extract`, each answer's marks are columns too.
const MARKED: ResultTable = ResultTable {
    columns: &["puzzle", "answer", "correct", "found", "cell_accuracy", "clues_changed", "status"],
    ..RESULTS
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    let common = &args.common;
    let format = RESULTS.format(&common.output)?;
    let session = Session::reading(common, args.answers.as_slice(), None)?.with_gpu(&args.gpu)?;
    if common.output.drop_failed && format == OutputFormat::Lines && !common.output.keep {
        session.progress.say("warning: each row is just `ok`, without its puzzle: add --keep, or use -f csv");
    }
    let (marked, grouped) = (common.input.extract, args.group_by.is_some());
    let mut options = ReadOptions { scored: true, grouped, ..common.input.read_options() };
    options.wanted.fields = grouped;
    options.any_kind = true;
    if args.answers.is_none() {
        (options.wanted.solutions, options.answer_column) = (true, args.answer_column.clone());
    }
    let mut inputs = session.open_inputs(common, format, options)?;
    let schema = inputs.schema();
    let encoder = if marked { MARKED } else { RESULTS }.encoder(&common.output, format, &schema);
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
    let job = CheckCommand {
        job: Check { standard: Standard::from_flags(args.unique, args.minimal) },
        from_file: args.answers.is_some(),
        marked,
        grouped,
        group_column: beside_puzzles,
        totals: Mutex::default(),
    };
    let mut output = create_output(&common.output.output, &encoder, &[], 1)?;
    let mut summary = session.run(&RESULTS, source, &job, &encoder, &mut output)?;
    lock(&job.totals).summarize(&mut summary);
    session.end(&summary, &mut [&mut output])
}

struct CheckCommand<'a> {
    job: Check,
    from_file: bool,
    /// Whether the rows have the columns of [`MARKED`].
    marked: bool,
    grouped: bool,
    /// The column that gives the groups, if it stands beside the puzzles.
    group_column: Option<GroupColumn<'a>>,
    totals: Mutex<Totals>,
}

impl CheckCommand<'_> {
    fn add_to_totals(&self, chunk: &RecordChunk, checked: &Checked) -> Result<()> {
        lock(&self.totals).all += checked.score;
        if !self.grouped {
            return Ok(());
        }
        if checked.marks.len() < chunk.records.len() {
            bail!(
                "{}: --group-by needs answers: give --answers or --answer-column",
                chunk.records.schema.name
            );
        }
        let mut own = Texts::default();
        if let Some(column) = &self.group_column {
            (0..chunk.records.len()).try_for_each(|at| column.copy(&chunk.records, at, &mut own))?;
        }
        let groups = if self.group_column.is_some() { &own } else { &chunk.groups };
        lock(&self.totals).add_to_groups(groups, &checked.marks);
        Ok(())
    }
}

impl AnyKindCommand for CheckCommand<'_> {
    type Scratch<P: Puzzle> = Checked;

    fn chunk_sizes(&self) -> ChunkSizes {
        <Check as Job>::chunk_sizes(&self.job)
    }

    fn work<P: Puzzle>(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        checked: &mut Checked,
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        let puzzles = &chunk.records.puzzles;
        let beside = chunk.records.schema.has_solution.then_some(&chunk.records.solutions);
        let answers = if self.from_file { Some(&chunk.answers) } else { beside };
        let grids = answers.map(blank_where_unreadable::<P>);
        self.job.run(worker, Puzzles::with_answers(P::all_in(puzzles), grids.as_deref())?, checked)?;
        self.add_to_totals(chunk, checked)?;
        for (at, &status) in checked.statuses.iter().enumerate() {
            let status = match answers {
                Some(answers) => count_with_answer(out, at, status, answers),
                None => out.count(at, status),
            };
            let answer = answers.map_or(Value::Missing, |answers| as_read(answers, at));
            let word = Value::Text(status.word());
            let puzzle = as_read(puzzles, at);
            if !self.marked {
                out.row(at, status, word, &[puzzle, answer, word]);
                continue;
            }
            let [correct, found, share, changed] =
                checked.marks.get(at).map_or([Value::Missing; 4], |mark| {
                    let found = Value::Flag(!matches!(answer, Value::Missing));
                    [
                        Value::Flag(mark.correct),
                        found,
                        Value::Share(mark.cell_accuracy()),
                        Value::Number(mark.clues_changed.into()),
                    ]
                });
            out.row(at, status, word, &[puzzle, answer, correct, found, share, changed, word]);
        }
        Ok(())
    }
}

/// An answer that could not be read must get no cell right by chance.
fn blank_where_unreadable<P: Puzzle>(answers: &Column) -> Cow<'_, [P]> {
    let mut grids = Cow::from(P::all_in(answers));
    answers.faults.iter().for_each(|&(at, _)| grids.to_mut()[at] = P::all_in(answers)[at].no_solution());
    grids
}

/// Counts a record whose answer has been judged, and says what is wrong with the answer if that is the cause.
#[inline]
pub(super) fn count_with_answer(
    out: &mut RowWriter<'_>,
    at: usize,
    status: Status,
    answers: &Column,
) -> Status {
    let puzzles = &out.records.puzzles;
    match answers.fault(at) {
        None => out.count_because(at, status, || {
            cause(status, &puzzles.get_any(at).ok()?, &answers.get_any(at).ok()?)
        }),
        Some(Fault::Missing) => {
            out.count_because(at, Status::Malformed, || Some("there is no answer".into()))
        }
        Some(fault) => {
            out.count_because(at, Status::Malformed, || Some(format!("the answer: {}", fault.cause())))
        }
    }
}

fn cause(status: Status, puzzle: &AnyGrid, answer: &AnyGrid) -> Option<String> {
    let (size, digits) = (puzzle.size(), answer.cells());
    match status {
        Status::Incomplete => {
            Some(format!("{} is blank", size.cell_name(digits.iter().position(|&digit| digit == 0)?)))
        }
        Status::ChangesClue => {
            let cell =
                (0..size.cells()).find(|&cell| puzzle.candidates(cell) & answer.candidates(cell) == 0)?;
            let (name, digit) = (size.cell_name(cell), digits[cell]);
            Some(match puzzle.cells()[cell] {
                0 => format!("{name} is {digit}, which is none of its candidates"),
                clue => format!("{name} is {digit}, but its clue is {clue}"),
            })
        }
        Status::BreaksRules => answer.conflict(),
        _ => None,
    }
}
