//! `lanedoku augment`

use crate::cli::console::counted;
use crate::cli::files::create_for_job;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::{Common, count, seed_or_fresh};
use crate::cli::results::{CORPUS_FORMATS, Results};
use crate::cli::session::Session;
use crate::cli::summary::Summary;
use crate::cli::{Ended, opening, sample};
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
    let session = Session::reading(common, GpuArgs::NONE)?;
    let job = Augment { copies: args.copies.into(), seed: seed_or_fresh(args.seed) };
    let options = common.input.with_solutions(&args.answer_column);
    let inputs = opening::for_job(&session, common, &style, &job, options)?;
    let (mut output, encoder) = create_for_job(common, style, &job, &inputs.schema())?;
    let (mut source, population) = sample::or_all(&session, inputs, args.sample, job.seed)?;
    let tally =
        session.run_job(&mut *source, &job, &encoder, |out| session.write(&mut output, &out.pending.rows))?;

    let made = (tally.records() - tally.failures) * (1 + job.copies);
    let mut summary = Summary::new(RESULTS.verb, tally);
    summary.seed = Some(job.seed);
    if let Some((size, population)) = args.sample.zip(population) {
        let records = counted(population, "record");
        if size as u64 > population {
            session.progress.warn(None, &format!("only {records} to draw from"));
        }
        summary.notes.push(format!("drawn from {records}"));
        summary.figure("population", population);
    }
    summary.notes.push(format!("{} with copies", counted(made, "puzzle")));
    summary.figure("puzzles", made);
    session.end(summary, &mut [&mut output])
}
