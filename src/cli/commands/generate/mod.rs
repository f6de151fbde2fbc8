//! `lanedoku generate`

mod grades;
mod resume;

use super::explain::Uniqueness;
use crate::cli::files::create_partial_output;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::{OutputArgs, RunArgs, count, hiding, one_of, seed_or_fresh};
use crate::cli::results::{CORPUS_FORMATS, Results};
use crate::cli::session::Session;
use crate::cli::summary::Summary;
use crate::cli::{Ended, is_closed_pipe};
use crate::jobs::Worker;
use crate::jobs::generate::Generate;
use crate::pipeline;
use anyhow::{Context, Result, anyhow, bail};
use grades::{GradeParser, GradeShare, with_grades};
use lanedoku_core::any_grid::{Kind, Notation, Size, Symbols};
use lanedoku_core::generate::{Pattern, Recipe};
use lanedoku_core::steps::{RatingRange, Technique};
use lanedoku_core::symmetry::Symmetry;
use lanedoku_formats::record::Schema;
use lanedoku_formats::write::{EncodedRows, ResultRow, RowEncoder};
use std::ffi::OsString;
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicU64, Ordering};

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
#[command(mut_args(hiding(&["keep", "drop_failed"])))]
pub(crate) struct Args {
    /// The number of puzzles
    #[arg(short = 'n', value_name = "N", default_value_t = 1, value_parser = count::<u64>)]
    number: u64,
    /// Fixes every puzzle [default: a fresh one, which the summary gives]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The index of the first puzzle, to make a slice of a larger run
    #[arg(long, value_name = "I", default_value_t = 0, value_parser = count::<u64>)]
    start: u64,
    /// The side of the grid: 4, 6, 8, 9, 12 or 16. For upright boxes: 3x2, 4x2 or 4x3
    #[arg(long, value_name = "N", default_value = "9")]
    size: Size,
    /// The digits of 12x12 and 16x16 grids
    #[arg(long, default_value = "1-G", value_parser = one_of(&Symbols::ALL, Symbols::name))]
    symbols: Symbols,
    /// Make 9x9 puzzles that give each cell's candidates in place of clues
    #[arg(long, conflicts_with = "size")]
    pencilmarks: bool,
    /// The number of clues [default: as few as leave the puzzle minimal]
    #[arg(long, value_name = "N|MIN..MAX", value_parser = clue_range)]
    clues: Option<RangeInclusive<u8>>,
    /// The symmetry of the clues' places
    #[arg(long, default_value = "none", value_parser = one_of(&Symmetry::ALL, Symmetry::name))]
    symmetry: Symmetry,
    /// Put the clues in just these cells: 81 characters, `.` or `0` for a blank and any other for a clue
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    pattern: Option<Pattern>,
    /// Make only these grades, or a mix in shares such as easy=9,hard=1; adds the columns `grade` and `rating`
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = GradeParser)]
    grade: Vec<GradeShare>,
    /// Make only these full ratings, such as 7.0..8.5, 9.. or 7.2; adds the columns of `rate --full`, less `depth`
    #[arg(long, value_name = "MIN..MAX")]
    rating: Option<RatingRange>,
    /// Make only puzzles whose hardest step is one of these, such as x-wing,swordfish; adds the same columns
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    technique: Vec<Technique>,
    #[command(flatten)]
    uniqueness: Uniqueness,
    /// Search for a puzzle once 1,024 attempts have failed; --grade extreme or 17 to 19 clues get that unasked
    #[arg(long)]
    climb: bool,
    /// Give every filled grid exactly the same chance
    #[arg(long)]
    uniform: bool,
    /// Give up after so many attempts at one puzzle
    #[arg(long, value_name = "N", default_value_t = Recipe::MAX_ATTEMPTS, value_parser = count::<u64>)]
    max_attempts: u64,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    gpu: GpuArgs,
}

fn clue_range(text: &str) -> Result<RangeInclusive<u8>, &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let number =
        |text: &str| text.parse().map_err(|_| "expected a number such as 25, or a range such as 24..30");
    Ok(number(least)?..=number(most)?)
}

const RESULTS: Results = Results { command: "generate", verb: "generated", formats: CORPUS_FORMATS };

pub(super) fn run(args: &Args, words: &[OsString]) -> Result<Ended> {
    if args.output.keep {
        bail!("generate has no input for --keep to keep");
    }
    let style = RESULTS.style(&args.output)?;
    let seed = seed_or_fresh(args.seed);
    let recipe = args.recipe(seed)?;
    let kind = if args.pencilmarks { Kind::Pencilmarks } else { Kind::Clues(args.size) };
    let job = Generate::new(kind, &recipe)?;
    let end =
        args.start.checked_add(args.number).context("--start and -n reach past the last index, 2^64 - 1")?;
    let path = &args.output.output;
    let session = Session::new(&args.run, &args.gpu, &[], &[path])?;
    let schema = Schema { notation: Notation::new(kind, args.symbols), ..Schema::default() };
    let encoder =
        RowEncoder::new(style, &Generate::columns(&recipe), &schema).map_err(|cause| anyhow!(cause))?;
    let mut output = create_partial_output(path, &encoder)?;

    let counts = Counts::default();
    let work = |worker: &mut Worker, indices: Range<u64>| {
        let attempted = |attempts, accepted| counts.add(&session, [0, attempts, accepted]);
        let (made, mut rows) = (job.make(worker, indices, &attempted)?, EncodedRows::default());
        made.rows(|fields| encoder.push(&mut rows, ResultRow::new(fields)));
        Ok((rows, made.gave_up))
    };
    session.progress.start(Some(args.number));
    let ran = pipeline::over_indices(
        &session.setup,
        args.start..end,
        job.chunk_sizes(),
        work,
        |(rows, gave_up)| {
            session.write(&mut output, &rows)?;
            counts.add(&session, [rows.count(), 0, 0]);
            gave_up.map_or(Ok(()), |error| Err(error.into()))
        },
    );
    ran.and_then(|()| session.end(counts.summary(args, seed), &mut [&mut output])).inspect_err(|error| {
        if !is_closed_pipe(error, path) {
            args.save_work(words, &session, &mut output, seed, error);
        }
    })
}

impl Args {
    fn recipe(&self, seed: u64) -> Result<Recipe> {
        let recipe = Recipe::new(seed)
            .symmetry(self.symmetry)
            .techniques(self.technique.iter().copied())
            .uniqueness(self.uniqueness.is_used())
            .climb(self.climb)
            .uniform(self.uniform)
            .max_attempts(self.max_attempts);
        let recipe = self.clues.iter().cloned().fold(recipe, Recipe::clues);
        let recipe = self.rating.into_iter().fold(recipe, Recipe::rating);
        with_grades(self.pattern.into_iter().fold(recipe, Recipe::pattern), &self.grade)
    }
}

/// How far a run has come.
#[derive(Default)]
struct Counts {
    made: AtomicU64,
    attempts: AtomicU64,
    accepted: AtomicU64,
}

impl Counts {
    fn summary(&self, args: &Args, seed: u64) -> Summary {
        let mut summary = Summary::of_new(RESULTS.verb, args.number, seed);
        summary.figure("start", args.start);
        summary.figure("acceptance", self.acceptance());
        summary.notes.extend((self.acceptance() < 1.0).then(|| self.accepted_share()));
        summary
    }

    fn acceptance(&self) -> f64 {
        match (self.accepted.load(Ordering::Relaxed), self.attempts.load(Ordering::Relaxed)) {
            (_, 0) => 1.0,
            (accepted, attempts) => accepted as f64 / attempts as f64,
        }
    }

    fn accepted_share(&self) -> String {
        let percent = 100.0 * self.acceptance();
        format!("{percent:.*}% accepted", if percent < 1.0 { 4 } else { 1 })
    }

    /// Adds to the three counts, and shows them.
    fn add(&self, session: &Session, [made, attempts, accepted]: [u64; 3]) {
        self.attempts.fetch_add(attempts, Ordering::Relaxed);
        self.accepted.fetch_add(accepted, Ordering::Relaxed);
        let made = self.made.fetch_add(made, Ordering::Relaxed) + made;
        session.progress.advance(made, made, || format!(", {}", self.accepted_share()));
    }
}
