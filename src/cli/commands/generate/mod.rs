//! `lanedoku generate`

mod grades;
mod kind;
mod resume;

use crate::cli::files::create_partial_output;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::{OutputArgs, RunArgs, one_of, seed_or_fresh};
use crate::cli::results::{CORPUS_FORMATS, ResultTable};
use crate::cli::session::Session;
use crate::cli::summary::{Summary, Tally};
use crate::cli::{Ended, is_closed_pipe};
use crate::error::Error;
use crate::jobs::Worker;
use crate::pipeline::{self, Deliver, Flow, Taken};
use anyhow::{Context, Result, bail};
use grades::{GradeParser, GradeShare, with_grades};
use kind::{KindArgs, KindJob};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::generate::{Pattern, Recipe};
use lanedoku_core::status::Status;
use lanedoku_core::steps::RatingRange;
use lanedoku_core::symmetry::Symmetry;
use lanedoku_formats::write::{EncodedRows, Output, ResultRow, RowEncoder, Value};
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicU64, Ordering};

#[derive(clap::Args)]
#[command(mut_arg("keep", |keep| keep.hide(true)), mut_arg("drop_failed", |drop| drop.hide(true)))]
pub(crate) struct Args {
    // This comes first, since each other field takes its values out of what was parsed.
    #[command(flatten)]
    given: resume::Given,
    /// The number of puzzles
    #[arg(short = 'n', value_name = "N", default_value_t = 1)]
    number: u64,
    /// Fixes every puzzle [default: a fresh one, which the summary gives]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The index of the first puzzle, to make a slice of a larger run
    #[arg(long, value_name = "I", default_value_t = 0)]
    start: u64,
    #[command(flatten)]
    kind: KindArgs,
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
    /// Search for what chance does not give, such as --grade extreme or 17 to 20 clues
    #[arg(long)]
    climb: bool,
    /// Give every filled grid exactly the same chance
    #[arg(long)]
    uniform: bool,
    /// Give up after so many attempts at one puzzle
    #[arg(long, value_name = "N", default_value_t = Recipe::MAX_ATTEMPTS)]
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

const PLAIN: ResultTable = ResultTable {
    command: "generate",
    verb: "generated",
    columns: &["puzzle", "solution"],
    formats: CORPUS_FORMATS,
};
const GRADED: ResultTable = ResultTable { columns: &["puzzle", "solution", "grade", "rating"], ..PLAIN };
const RATED: ResultTable = ResultTable {
    columns: &["puzzle", "solution", "grade", "rating", "pearl", "diamond", "technique"],
    ..PLAIN
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    if args.output.keep {
        bail!("generate has no input for --keep to keep");
    }
    let results = match args.rating {
        Some(_) => RATED,
        None if args.grade.is_empty() => PLAIN,
        None => GRADED,
    };
    let format = results.format(&args.output)?;
    let seed = seed_or_fresh(args.seed);
    let recipe = args.recipe(seed)?;
    let generator = KindJob::new(args.kind.kind(), &recipe)?;
    let end =
        args.start.checked_add(args.number).context("--start and -n reach past the last index, 2^64 - 1")?;
    let path = &args.output.output;
    let session = Session::new(&args.run, &[], &[path])?.with_gpu(&args.gpu)?;
    let encoder = results.encoder(&args.output, format, &args.kind.schema());
    let mut output = create_partial_output(path, &encoder)?;
    if args.kind.kind().is_ordinary() && recipe.needs_climb() {
        session.progress.say("warning: chance hardly ever gives such a puzzle; --climb searches for one");
    }

    let (made, attempts, accepted) = Default::default();
    let flow = GenerateFlow { session: &session, generator, encoder, made, attempts, accepted };
    session.progress.start(Some(args.number));
    let ran = pipeline::run(&flow, &mut (args.start..end), &mut output, &session.threads, &session.cancel);
    ran.and_then(|()| session.end(&flow.summary(args, seed), &mut [&mut output])).inspect_err(|error| {
        if !is_closed_pipe(error, path) {
            args.save_work(&session, &mut output, seed, error);
        }
    })
}

impl Args {
    fn recipe(&self, seed: u64) -> Result<Recipe> {
        let recipe = Recipe::new(seed)
            .symmetry(self.symmetry)
            .climb(self.climb)
            .uniform(self.uniform)
            .max_attempts(self.max_attempts);
        let recipe = self.clues.iter().cloned().fold(recipe, Recipe::clues);
        let recipe = self.rating.into_iter().fold(recipe, Recipe::rating);
        with_grades(self.pattern.into_iter().fold(recipe, Recipe::pattern), &self.grade)
    }
}

struct GenerateFlow<'a> {
    session: &'a Session,
    generator: KindJob,
    encoder: RowEncoder,
    made: AtomicU64,
    attempts: AtomicU64,
    accepted: AtomicU64,
}

#[derive(Default)]
struct Task {
    indices: Range<u64>,
    rows: EncodedRows,
    gave_up: Option<Error>,
}

impl GenerateFlow<'_> {
    fn summary(&self, args: &Args, seed: u64) -> Summary {
        let mut summary = Summary::new(PLAIN.verb, Tally::default(), 0);
        summary.tally.add_successes(Status::Ok, args.number);
        summary.seed = Some(seed);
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

    fn show_progress(&self) {
        let made = self.made.load(Ordering::Relaxed);
        self.session.progress.advance(made, made, || format!(", {}", self.accepted_share()));
    }
}

impl<'a> Flow for GenerateFlow<'a> {
    type Task = Task;
    type Worker = Worker<'a>;
    type Source = Range<u64>;
    type Sink = Output;
    type Error = anyhow::Error;

    fn chunk_sizes(&self) -> ChunkSizes {
        self.generator.chunk_sizes()
    }

    fn take(&self, left: &mut Range<u64>, size: usize, task: &mut Task) -> Result<Taken> {
        Ok(Taken::from_range(left, size, &mut task.indices))
    }

    fn worker(&self) -> Worker<'a> {
        self.session.worker()
    }

    fn work(
        &self,
        worker: &mut Worker<'a>,
        task: &mut Task,
        _: &mut Deliver<'_, Task, anyhow::Error>,
    ) -> Result<()> {
        let attempted = |attempts, accepted| {
            self.attempts.fetch_add(attempts, Ordering::Relaxed);
            self.accepted.fetch_add(accepted, Ordering::Relaxed);
            self.show_progress();
        };
        let job = match &self.generator {
            KindJob::Ordinary(job) => job,
            KindJob::Other(job) => {
                let corpus;
                (corpus, task.gave_up) = job.generate(worker, task.indices.clone(), &attempted)?;
                kind::push_rows(&self.encoder, &corpus, &mut task.rows);
                return Ok(());
            }
        };
        let (corpus, gave_up) = job.generate(worker, task.indices.clone(), &attempted)?;
        task.gave_up = gave_up;
        for (at, (puzzle, solution)) in corpus.puzzles.iter().zip(&corpus.solutions).enumerate() {
            let (puzzle, solution) = (Value::Grid(puzzle), Value::Grid(solution));
            let fields: &[Value<'_>] = match (corpus.ratings.get(at), corpus.full_ratings.get(at)) {
                (Some(rating), Some(full)) => &[
                    puzzle,
                    solution,
                    Value::Text(rating.grade().word()),
                    Value::Tenths(full.tenths()),
                    Value::Tenths(full.pearl()),
                    Value::Tenths(full.diamond()),
                    Value::Text(full.technique_name()),
                ],
                (Some(rating), None) => {
                    &[puzzle, solution, Value::Text(rating.grade().word()), Value::Tenths(rating.tenths())]
                }
                (None, _) => &[puzzle, solution],
            };
            self.encoder
                .push(&mut task.rows, ResultRow { origin: None, status: Status::Ok, line: puzzle, fields });
        }
        Ok(())
    }

    fn deliver(&self, output: &mut Output, task: &mut Task) -> Result<()> {
        self.session.write(output, &task.rows)?;
        task.rows.clear();
        self.made.fetch_add(task.indices.end - task.indices.start, Ordering::Relaxed);
        self.show_progress();
        task.gave_up.take().map_or(Ok(()), |error| Err(error.into()))
    }
}
