//! `lanedoku augment`

use crate::cli::Ended;
use crate::cli::console::counted;
use crate::cli::inputs::RecordSource;
use crate::cli::options::{Common, count, seed_or_fresh};
use crate::cli::results::{CORPUS_FORMATS, Results};
use crate::cli::sample::Sample;
use crate::cli::session::{Session, Target};
use crate::jobs::Job;
use crate::jobs::augment::Augment;
use anyhow::Result;
use lanedoku_formats::read::ColumnRef;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
pub(crate) struct Args {
    /// The number of copies after each puzzle
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = count::<u32>)]
    copies: u32,
    /// Use only N records, drawn at random from the input
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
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

const RESULTS: Results = Results { command: "augment", verb: "augmented", formats: CORPUS_FORMATS };

pub(super) fn run(args: &Args) -> Result<Ended> {
    let common = &args.common;
    let style = RESULTS.style(&common.output)?;
    let session = Session::reading(common, &[], None)?;
    let group = 1 + u64::from(args.copies);
    let job = Augment { copies: args.copies.into(), seed: seed_or_fresh(args.seed) };
    let mut options = common.input.read_options();
    options.any_kind = true;
    (options.wanted.solutions, options.answer_column) = (true, args.answer_column.clone());
    let mut inputs = session.open_inputs(common, &style, &job.columns(), options)?;
    inputs.number_records(common.input.records_before);
    let mut target = Target::create(common, style, &job.columns(), &inputs, group)?;
    let mut sample =
        args.sample.map(|size| Sample::draw(&session, &mut inputs, size, job.seed)).transpose()?;
    let source: &mut dyn RecordSource = match &mut sample {
        Some(sample) => sample,
        None => &mut inputs,
    };

    let mut summary = session.run_job(&RESULTS, source, &job, &mut target)?;
    let made = (summary.tally.records() - summary.tally.failures) * group;
    summary.seed = Some(job.seed);
    if let Some(sample) = sample {
        if args.sample.is_some_and(|size| size as u64 > sample.population) {
            session
                .progress
                .warn(None, &format!("only {} to draw from", counted(sample.population, "record")));
        }
        summary.notes.push(format!("drawn from {}", counted(sample.population, "record")));
        summary.figure("population", sample.population);
    }
    summary.notes.push(format!("{} with copies", counted(made, "puzzle")));
    summary.figure("puzzles", made);
    session.end(summary, &mut [&mut target.output])
}
