//! `lanedoku rate`

use super::as_read;
use super::explain::{UNFINISHED, WorkArgs};
use crate::cli::Ended;
use crate::cli::console::{self, thousands};
use crate::cli::flow::{RecordCommand, RowWriter};
use crate::cli::inputs::RecordChunk;
use crate::cli::options::{Common, one_of};
use crate::cli::results::{ResultTable, WORD_FORMATS};
use crate::cli::session::run_plain;
use crate::cli::summary::Summary;
use crate::jobs::rate::{Rate, Rated};
use crate::jobs::{Job, Worker};
use crate::pipeline::lock;
use anyhow::Result;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::rating::Grade;
use lanedoku_core::status::Status;
use lanedoku_core::steps::RatingRange;
use lanedoku_formats::write::{OutputFormat, Value};
use std::fmt::{self, Display};
use std::sync::Mutex;

#[derive(clap::Args)]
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
    /// Add the columns clues and resistance, which says how long a puzzle holds out against trial and error
    #[arg(long)]
    resistance: bool,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    common: Common,
}

const RESULTS: ResultTable = ResultTable {
    command: "rate",
    verb: "rated",
    columns: &["puzzle", "grade", "rating", "depth", "status"],
    formats: WORD_FORMATS,
};
/// The columns with `--full`, with `--resistance`, and with both.
const FULL: &[&str] = &["puzzle", "grade", "rating", "depth", "pearl", "diamond", "technique", "status"];
const RESISTANCE: &[&str] = &["puzzle", "grade", "rating", "depth", "clues", "resistance", "status"];
const BOTH: &[&str] =
    &["puzzle", "grade", "rating", "depth", "pearl", "diamond", "technique", "clues", "resistance", "status"];

/// The length of the histogram's longest bar.
const BAR: u64 = 40;

type Histogram = [u64; Grade::ALL.len()];

pub(super) fn run(args: &Args) -> Result<Ended> {
    let full = args.rating.or(args.full.then_some(RatingRange::ALL));
    let job = Rate { grades: &args.grade, full, max_work: args.work.max_work, resistance: args.resistance };
    let columns = match (full, args.resistance) {
        (None, false) => RESULTS.columns,
        (None, true) => RESISTANCE,
        (Some(_), false) => FULL,
        (Some(_), true) => BOTH,
    };
    let results = &ResultTable { columns, ..RESULTS };
    let output = &args.common.output;
    let writes_lines = matches!(output.asked_format()?, None | Some(OutputFormat::Lines));
    if job.filters() && writes_lines && !output.keep && !args.common.run.quiet {
        console::say(
            "warning: these lines hold ratings without their puzzles; add --keep or -f csv to have both",
        );
    }
    let command = RateCommand { job, histogram: Mutex::default() };
    run_plain(&args.common, results, &command, |summary| add_histogram(summary, *lock(&command.histogram)))
}

fn add_histogram(summary: &mut Summary, histogram: Histogram) {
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

struct RateCommand<'a> {
    job: Rate<'a>,
    histogram: Mutex<Histogram>,
}

impl RecordCommand for RateCommand<'_> {
    type Scratch = Vec<Result<Rated, Status>>;

    fn chunk_sizes(&self) -> ChunkSizes {
        self.job.chunk_sizes()
    }

    fn work(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        ratings: &mut Self::Scratch,
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        let mut histogram = Histogram::default();
        let mut fields = Vec::new();
        out.stop_after(self.job.run(worker, chunk.puzzles().slice(out.to_do.clone()), ratings)?);
        for (at, rated) in out.to_do.clone().zip(&*ratings) {
            let status = out.count(at, rated.err().unwrap_or(Status::Ok));
            let rated = rated.as_ref().ok();
            if let Some(rated) = rated {
                histogram[rated.quick.grade() as usize] += 1;
                if rated.full.is_some_and(|full| full.or_more()) {
                    out.warn(at, || UNFINISHED.into());
                }
            }
            if rated.map_or(!self.job.filters(), |rated| rated.is_kept) {
                fields.clear();
                fields.push(as_read(&chunk.records.puzzles, at));
                fields.extend(rated.map_or([Value::Missing; 3], quick_fields));
                if self.job.full.is_some() {
                    fields.extend(rated.and_then(full_fields).unwrap_or([Value::Missing; 3]));
                }
                if self.job.resistance {
                    let numbers = rated
                        .and_then(|rated| rated.resistance)
                        .map(|(clues, total)| [clues.into(), total.into()]);
                    fields.extend(numbers.map_or([Value::Missing; 2], |numbers| numbers.map(Value::Number)));
                }
                fields.push(Value::Text(status.word()));
                out.row(at, status, rated.map_or(Value::Missing, |rated| Value::Shown(rated)), &fields);
            }
        }
        lock(&self.histogram).iter_mut().zip(histogram).for_each(|(sum, count)| *sum += count);
        Ok(())
    }
}

fn quick_fields(Rated { quick, full, .. }: &Rated) -> [Value<'static>; 3] {
    let tenths = full.map_or(quick.tenths(), |full| full.tenths());
    [Value::Text(quick.grade().word()), Value::Tenths(tenths), Value::Number(quick.depth().into())]
}

fn full_fields(rated: &Rated) -> Option<[Value<'static>; 3]> {
    let full = rated.full?;
    Some([Value::Tenths(full.pearl()), Value::Tenths(full.diamond()), Value::Text(full.technique_name())])
}

/// A row in `lines`, with the values in the order of the columns.
impl Display for Rated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_ratings(f)?;
        self.resistance.map_or(Ok(()), |(clues, resistance)| write!(f, " {clues} {resistance}"))
    }
}

impl Rated {
    fn write_ratings(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(full) = self.full else { return self.quick.fmt(f) };
        let plus = |or_more| if or_more { "+" } else { "" };
        let [rating, pearl, diamond] =
            [full.tenths(), full.pearl(), full.diamond()].map(|tenths| f32::from(tenths) / 10.0);
        let (grade, depth) = (self.quick.grade(), self.quick.depth());
        write!(f, "{grade} {rating:.1}{} {depth}{}", plus(full.or_more()), plus(depth == 3))?;
        write!(f, " {pearl:.1} {diamond:.1} {}", full.technique_name())
    }
}
