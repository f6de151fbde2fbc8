//! `lanedoku augment`

mod sample;

use super::as_read;
use super::check::count_with_answer;
use crate::cli::Ended;
use crate::cli::console::counted;
use crate::cli::files::create_output;
use crate::cli::flow::{AnyKindCommand, RowWriter};
use crate::cli::inputs::{RecordChunk, RecordSource};
use crate::cli::options::{Common, seed_or_fresh};
use crate::cli::results::{CORPUS_FORMATS, ResultTable};
use crate::cli::session::Session;
use crate::jobs::augment::{Augment, AugmentPart};
use crate::jobs::{Job, Puzzle, Worker};
use anyhow::Result;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::status::Status;
use lanedoku_formats::read::ColumnRef;
use lanedoku_formats::record::Fault;
use lanedoku_formats::write::Value;
use sample::Sample;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The number of copies after each puzzle
    #[arg(long, value_name = "K", default_value_t = 1)]
    copies: u32,
    /// Use only N records, drawn at random from the input
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Fixes the sample and the copies [default: a fresh one, which the summary gives]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The column that holds the solutions [default: recognised from the content]
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<ColumnRef>,
    #[command(flatten)]
    common: Common,
}

const RESULTS: ResultTable = ResultTable {
    command: "augment",
    verb: "augmented",
    columns: &["record", "puzzle", "solution"],
    formats: CORPUS_FORMATS,
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    let common = &args.common;
    let format = RESULTS.format(&common.output)?;
    let session = Session::reading(common, &[], None)?;
    let group = 1 + u64::from(args.copies);
    let job = Augment { copies: args.copies.into(), seed: seed_or_fresh(args.seed) };
    let mut options = common.input.read_options();
    options.any_kind = true;
    (options.wanted.solutions, options.answer_column) = (true, args.answer_column.clone());
    let mut inputs = session.open_inputs(common, format, options)?;
    inputs.number_records();
    let encoder = RESULTS.encoder(&common.output, format, &inputs.schema());
    let mut output = create_output(&common.output.output, &encoder, &[], group)?;
    let mut sample =
        args.sample.map(|size| Sample::draw(&session, &mut inputs, size, job.seed)).transpose()?;
    let source: &mut dyn RecordSource = match &mut sample {
        Some(sample) => sample,
        None => &mut inputs,
    };

    let mut summary = session.run(&RESULTS, source, &job, &encoder, &mut output)?;
    let made = (summary.tally.records() - summary.tally.failures) * group;
    summary.seed = Some(job.seed);
    if let Some(sample) = sample {
        if args.sample.is_some_and(|size| size as u64 > sample.population) {
            session
                .progress
                .say(&format!("warning: only {} to draw from", counted(sample.population, "record")));
        }
        summary.notes.push(format!("drawn from {}", counted(sample.population, "record")));
        summary.figure("population", sample.population);
    }
    summary.notes.push(format!("{} with copies", counted(made, "puzzle")));
    summary.figure("puzzles", made);
    session.end(&summary, &mut [&mut output])
}

impl AnyKindCommand for Augment {
    type Scratch<P: Puzzle> = ();

    fn chunk_sizes(&self) -> ChunkSizes {
        <Self as Job>::chunk_sizes(self)
    }

    fn work<P: Puzzle>(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        (): &mut (),
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        let records = &chunk.records;
        let is_given =
            |at| records.schema.has_solution && records.solutions.fault(at) != Some(&Fault::Missing);
        let given = |at| is_given(at).then(|| &P::all_in(&records.solutions)[at]);
        self.stream(worker, chunk.puzzles(), given, |at, part| {
            let record = Value::Number(chunk.numbers[at] + 1);
            let pairs = match part {
                AugmentPart::Copies(pairs) => pairs,
                AugmentPart::Original(pair, status) => {
                    let status = if is_given(at) {
                        count_with_answer(out, at, status, &records.solutions)
                    } else {
                        out.count(at, status)
                    };
                    if !status.is_success() {
                        out.row(
                            at,
                            status,
                            Value::Missing,
                            &[record, as_read(&records.puzzles, at), Value::Missing],
                        );
                        return Ok(());
                    }
                    std::slice::from_ref(pair)
                }
            };
            for [puzzle, solution] in pairs {
                let (puzzle, solution) = (puzzle.value(), solution.value());
                out.row(at, Status::Ok, puzzle, &[record, puzzle, solution]);
            }
            out.hand_on()
        })
    }
}
