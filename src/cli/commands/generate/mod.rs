//! `lanedoku generate`

mod grades;
mod resume;

use crate::cli::options::{OutputArgs, Uniqueness};
use crate::cli::{Ended, Results, RunArgs, Session, count, one_of, results::CORPUS_FORMATS, seed_or_fresh};
use crate::jobs::{Worker, generate::Generate};
use crate::pipeline::{self, lock};
use crate::steps::Technique;
use crate::{Kind, Notation, Pattern, RatingRange, Recipe, Size, Status, Symbols, Symmetry};
use anyhow::{Context, Error, Result, ensure};
use grades::{GradeParser, GradeShare, with_grades};
use lanedoku_formats::record::Schema;
use lanedoku_formats::write::{EncodedRows, ResultRow, RowEncoder};
use std::ffi::OsString;
use std::ops::{Range, RangeInclusive};
use std::sync::Mutex;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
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
}

fn clue_range(text: &str) -> Result<RangeInclusive<u8>, &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    let number =
        |text: &str| text.parse().map_err(|_| "expected a number such as 25, or a range such as 24..30");
    Ok(number(least)?..=number(most)?)
}

const RESULTS: Results =
    Results { command: "generate", formats: CORPUS_FORMATS, lacks: &["keep", "drop_failed"] };

pub(super) fn run(args: &Args, words: &[OsString]) -> Result<Ended> {
    ensure!(!args.output.keep, "generate has no input for --keep to keep");
    let (style, seed) = (RESULTS.style(&args.output)?, seed_or_fresh(args.seed));
    let kind = if args.pencilmarks { Kind::Pencilmarks } else { Kind::Clues(args.size) };
    let recipe = args.recipe(seed)?;
    let job = Generate::new(kind, &recipe)?;
    let end =
        args.start.checked_add(args.number).context("--start and -n reach past the last index, 2^64 - 1")?;
    let mut session = Session::new(&args.run, &[], &[&args.output.output])?;
    let schema = Schema { notation: Notation::new(kind, args.symbols), ..Schema::default() };
    let encoder = RowEncoder::new(style, &Generate::columns(&recipe), &schema).map_err(Error::msg)?;
    session.create_partial(&args.output.output, &encoder)?;

    let (setup, progress, counts) =
        (session.setup.clone(), session.progress.clone(), Mutex::new(Counts::default()));
    let advance = |made, attempts, accepted| {
        let mut all = lock(&counts);
        all.made += made;
        all.attempts += attempts;
        all.accepted += accepted;
        progress.advance(all.made, all.made, || format!(", {}", all.accepted_share()));
    };
    let work = |worker: &mut Worker, indices: Range<u64>| {
        let made = job.make(worker, indices, &|attempts, accepted| advance(0, attempts, accepted))?;
        let mut rows = EncodedRows::default();
        made.rows(|fields| encoder.push(&mut rows, ResultRow::new(fields)));
        Ok((rows, made.gave_up.map(crate::Error::from)))
    };
    progress.start(Some(args.number));
    let ran = pipeline::over_indices(&setup, args.start..end, job.chunk_sizes(), work, |(rows, gave_up)| {
        session.write(&rows)?;
        advance(rows.count(), 0, 0);
        gave_up.map_or(Ok(()), |error| Err(error.into()))
    });

    let (summary, counts) = (&mut session.summary, lock(&counts));
    summary.seed = Some(seed);
    summary.tally.add_many(Status::Ok, args.number);
    summary.figure("start", args.start);
    summary.figure("acceptance", counts.acceptance());
    summary.notes.extend((counts.acceptance() < 1.0).then(|| counts.accepted_share()));
    ran.and_then(|()| session.end("generated"))
        .inspect_err(|error| args.save_work(words, &mut session, error))
}

impl Args {
    fn recipe(&self, seed: u64) -> Result<Recipe> {
        let recipe = Recipe::new(seed)
            .symmetry(self.symmetry)
            .techniques(self.technique.iter().copied())
            .uniqueness(self.uniqueness.is_used)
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
    made: u64,
    attempts: u64,
    accepted: u64,
}

impl Counts {
    fn acceptance(&self) -> f64 {
        if self.attempts == 0 { 1.0 } else { self.accepted as f64 / self.attempts as f64 }
    }

    fn accepted_share(&self) -> String {
        let percent = 100.0 * self.acceptance();
        format!("{percent:.*}% accepted", if percent < 1.0 { 4 } else { 1 })
    }
}
