//! `lanedoku rate`

use crate::cli::{Common, Ended, Results, count, one_of, opening, options::WorkArgs, thousands};
use crate::jobs::rate::Rate;
use crate::{Grade, OutputFormat::*, RatingRange, steps::Technique};
use anyhow::Result;
use lanedoku_core::top::Top;
use lanedoku_formats::write::EncodedRows;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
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

const RESULTS: Results = Results {
    command: "rate",
    formats: &[Lines, Csv, Tsv, Jsonl, Parquet, Npz, Pdf],
    lacks: &["size", "symbols", "gpu"],
};

/// The length of the histogram's longest bar.
const BAR: u64 = 40;

pub(super) fn run(args @ Args { common, .. }: &Args) -> Result<Ended> {
    let (grades, rules, resistance) = (args.grade.clone(), args.work.rules(), args.resistance);
    let job = Rate { grades, rules, resistance, ranks: args.top.is_some(), full: None };
    let job = job.fully(args.full, args.rating, args.technique.clone());
    let (style, options) = (RESULTS.style(&common.output)?, common.input.read_options());
    let (mut session, mut inputs, encoder) = opening::begin(common, &[], style, &job, options)?;

    // With `--top`, the rows with the highest ranks are held, and written at the end.
    let (mut hardest, mut counts) = (args.top.map(Top::new), [0; Grade::ALL.len()]);
    session.pass(&mut inputs, &job, &encoder, |session, out, more| {
        counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
        let Some(hardest) = &mut hardest else { return session.write(&out.pending.rows) };
        for (at, &rank) in out.pending.keys.iter().enumerate() {
            if hardest.admits(rank) {
                let mut row = EncodedRows::default();
                row.copy_row(&out.pending.rows, at);
                hardest.push(rank, row);
            }
        }
        Ok(())
    })?;
    hardest.iter_mut().flat_map(Top::drain).try_for_each(|row| session.write(&row))?;

    let summary = &mut session.summary;
    summary.kept = summary.kept.min(Some(args.top.map_or(u64::MAX, |most| most as u64)));
    let most = counts.into_iter().fold(1, u64::max);
    let histogram = Grade::ALL.map(Grade::word).into_iter().zip(counts);
    for (grade, count) in histogram.clone() {
        let (bar, width) = ("#".repeat((count * BAR).div_ceil(most) as usize), thousands(most).len());
        summary.lines.push(format!("{grade:<8} {:>width$} {bar}", thousands(count)).trim_end().into());
    }
    summary.figure("grades", serde_json::Value::from_iter(histogram));
    session.end("rated")
}
