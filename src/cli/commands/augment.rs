//! `lanedoku augment`

use crate::ColumnRef;
use crate::cli::results::CORPUS_FORMATS;
use crate::cli::{Common, Ended, Results, count, counted, opening, sample, seed_or_fresh};
use crate::jobs::augment::Augment;
use anyhow::Result;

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

const RESULTS: Results = Results { command: "augment", formats: CORPUS_FORMATS, lacks: &["gpu"] };

pub(super) fn run(args @ Args { common, .. }: &Args) -> Result<Ended> {
    let job = Augment { copies: args.copies.into(), seed: seed_or_fresh(args.seed) };
    let (style, options) = (RESULTS.style(&common.output)?, common.input.with_solutions(&args.answer_column));
    let (mut session, inputs, encoder) = opening::begin(common, &[], style, &job, options)?;
    let (mut source, population) = sample::or_all(&mut session, inputs, args.sample, job.seed)?;
    session.pass(&mut *source, &job, &encoder, |session, out, ()| session.write(&out.pending.rows))?;

    let summary = &mut session.summary;
    summary.seed = Some(job.seed);
    if let Some((size, population)) = args.sample.zip(population) {
        let records = counted(population, "record");
        if size as u64 > population {
            session.progress.warn(None, &format!("only {records} to draw from"));
        }
        summary.note(format!("drawn from {records}"));
        summary.figure("population", population);
    }
    let made = (summary.tally.records() - summary.tally.failures) * (1 + job.copies);
    summary.note(format!("{} with copies", counted(made, "puzzle")));
    summary.figure("puzzles", made);
    session.end("augmented")
}
