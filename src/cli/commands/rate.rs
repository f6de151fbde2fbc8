//! `lanedoku rate`

use super::explain::WorkArgs;
use crate::cli::console::thousands;
use crate::cli::files::create_for_job;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::{Common, count, hiding, one_of};
use crate::cli::results::Results;
use crate::cli::session::Session;
use crate::cli::summary::Summary;
use crate::cli::{Ended, opening};
use crate::jobs::rate::Rate;
use anyhow::Result;
use lanedoku_core::rating::Grade;
use lanedoku_core::steps::{RatingRange, Technique};
use lanedoku_core::top::Top;
use lanedoku_formats::write::EncodedRows;
use lanedoku_formats::write::OutputFormat::*;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
#[command(mut_args(hiding(&["size", "symbols"])))]
pub(crate) struct Args {
    /// Keep only puzzles of these grades
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = one_of(&Grade::ALL, Grade::word))]
    grade: Vec<Grade>,
    /// Rate on past 4.4, up to 11.9, and add the columns pearl, diamond and technique
    #[arg(long)]
    full: bool,
    /// Keep only these full ratings, such as 7.0..8.5, 9.. or 7.2; implies --full
    #[arg(long, value_name = "MIN..MAX")]
    rating: Option<RatingRange>,
    /// Keep only puzzles whose hardest step is one of these, such as x-wing,swordfish; implies --full
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    technique: Vec<Technique>,
    /// Keep only the N hardest puzzles, the hardest first; implies --full
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    top: Option<usize>,
    /// Add the columns clues and resistance, which says how long a puzzle holds out against trial and error
    #[arg(long)]
    resistance: bool,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    common: Common,
}

const RESULTS: Results =
    Results { command: "rate", verb: "rated", formats: &[Lines, Csv, Tsv, Jsonl, Parquet, Npz, Pdf] };

/// The length of the histogram's longest bar.
const BAR: u64 = 40;

pub(super) fn run(args: &Args) -> Result<Ended> {
    let (grades, rules, resistance) = (args.grade.clone(), args.work.rules(), args.resistance);
    let job = Rate { grades, rules, resistance, ranks: args.top.is_some(), full: None };
    let job = job.fully(args.full, args.rating, args.technique.clone());
    match args.top {
        Some(most) => write_hardest(&args.common, &job, most),
        None => RESULTS.run(&args.common, GpuArgs::NONE, &job, add_histogram),
    }
}

/// Holds the rows with the highest ranks, and writes them at the end.
fn write_hardest(common: &Common, job: &Rate, most: usize) -> Result<Ended> {
    let style = RESULTS.style(&common.output)?;
    let session = Session::reading(common, GpuArgs::NONE)?;
    let mut inputs = opening::for_job(&session, common, &style, job, common.input.read_options())?;
    let (mut output, encoder) = create_for_job(common, style, job, &inputs.schema())?;
    let mut best = Top::new(most);
    let mut tally = session.run_job(&mut inputs, job, &encoder, |out| {
        for (at, &rank) in out.pending.keys.iter().enumerate() {
            if best.admits(rank) {
                let mut row = EncodedRows::default();
                row.copy_row(&out.pending.rows, at);
                best.push(rank, row);
            }
        }
        Ok(())
    })?;
    best.drain().try_for_each(|row| session.write(&mut output, &row))?;
    tally.kept = tally.kept.min(Some(most as u64));
    let mut summary = Summary::new(RESULTS.verb, tally);
    add_histogram(&mut summary);
    session.end(summary, &mut [&mut output])
}

fn add_histogram(summary: &mut Summary) {
    let histogram = Grade::ALL.map(|grade| summary.tally.totals.get(grade.word()));
    let counts = Grade::ALL.into_iter().zip(histogram);
    let most = histogram.into_iter().max().unwrap_or(0).max(1);
    let width = thousands(most).len();
    for (grade, count) in counts.clone() {
        let bar = "#".repeat((count * BAR).div_ceil(most) as usize);
        summary.lines.push(format!("{grade:<8} {:>width$} {bar}", thousands(count)).trim_end().into());
    }
    summary
        .figure("grades", counts.map(|(grade, count)| (grade.word(), count)).collect::<serde_json::Value>());
}
