//! `lanedoku search`

use crate::cli::{Common, Ended, InputFiles, Results, Session, Summary, console, count, counted, one_of};
use crate::cli::{options::Uniqueness, results::CORPUS_FORMATS, seed_or_fresh, thousands};
use crate::jobs::search::{SearchRun, columns, fields};
use crate::{Grid, Search, SearchGoal, Status, Symmetry};
use anyhow::{Error, Result, ensure};
use lanedoku_core::search::{Kept, MOST_KEPT, SearchEnd, SearchProgress};
use lanedoku_core::steps::Tenths;
use lanedoku_formats::read::ReadOptions;
use lanedoku_formats::write::{EncodedRows, ResultRow, RowEncoder};
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
#[command(mut_arg("inputs", |inputs| {
    inputs.help("Puzzles to start from; `-` is standard input [default: random puzzles]")
}))]
pub(crate) struct Args {
    /// What to look for
    #[arg(long, default_value = "hard", value_parser = one_of(&SearchGoal::ALL, SearchGoal::name))]
    goal: SearchGoal,
    /// Stop after listing the neighbors of N puzzles; the output is then the same on every machine
    #[arg(long, value_name = "N", value_parser = count::<u64>)]
    steps: Option<u64>,
    /// Stop after T seconds [default: go on until Ctrl-C]
    #[arg(long, value_name = "T", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Fixes the course of the search [default: a fresh one, which the summary gives]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Write only the N best puzzles, at the end, the best first
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    top: Option<usize>,
    #[command(flatten)]
    uniqueness: Uniqueness,
    /// Change only the digits of the starting puzzles, not the cells that hold clues
    #[arg(long)]
    keep_pattern: bool,
    /// The symmetry of the clues' places
    #[arg(long, default_value = "none", value_parser = one_of(&Symmetry::ALL, Symmetry::name))]
    symmetry: Symmetry,
    /// Write no puzzle that is equivalent to one in this file; may be given several times
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
    #[command(flatten)]
    common: Common,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds, such as 60 or 0.5")
}

const RESULTS: Results = Results {
    command: "search",
    formats: CORPUS_FORMATS,
    lacks: &["size", "symbols", "keep", "drop_failed"],
};

/// The length of the progress bar.
const WHOLE: u64 = 1000;

pub(super) fn run(args: &Args, words: &[OsString]) -> Result<Ended> {
    let Common { input, output: to, run } = &args.common;
    input.refuse_spill_of_against(words)?;
    ensure!(!to.keep, "search writes new puzzles, so there is nothing for --keep to keep");
    let (style, seed) = (RESULTS.style(to)?, seed_or_fresh(args.seed));
    let mut session = Session::new(run, &[&input.inputs[..], &args.against].concat(), &[&to.output])?;
    let encoder = RowEncoder::new(style, &columns(args.goal), &Default::default()).map_err(Error::msg)?;
    let mut search = SearchRun::new(&args.search(seed), &session.setup, !input.inputs.is_empty())?;
    read(&mut session, &args.against, input.side_options(), |known| {
        search.searcher.exclude(known);
        Ok(known.iter().map(|it| if it.has_conflict() { Status::Conflict } else { Status::Ok }).collect())
    })?;
    read(&mut session, &input.inputs, input.read_options(), |starts| Ok(search.start_from(starts)?))?;
    search.require_start()?;

    session.create_partial(&to.output, &encoder)?;
    session.summary.seed = Some(seed);
    session.progress.start((args.steps.is_some() || args.seconds.is_some()).then_some(WHOLE));
    let started = Instant::now();
    let ended = search.run(|kept, progress| {
        let mut rows = EncodedRows::default();
        for Kept { puzzle, solution, resistance, rating, .. } in kept {
            encoder.push(&mut rows, ResultRow::new(&fields([puzzle, solution], *resistance, *rating)));
        }
        let note = format!("{}, {}", counted(progress.kept, "puzzle"), args.findings(progress));
        session.progress.announce(args.position(progress, started), &note);
        session.write(&rows)
    });
    let progress = search.searcher.progress();
    let ended = ended.map(|end| args.summarize(&mut session.summary, progress, end));
    ended.and_then(|()| session.end("found")).inspect_err(|error| {
        let Some((rows, kept)) = session.salvage(&to.output, error) else { return };
        let found = format!("{} ({})", counted(rows, "puzzle"), args.findings(progress));
        console::say(&match kept {
            Some(path) => format!("kept {found} in {}; to go on, search from that file", path.display()),
            None => format!("wrote {found}"),
        });
    })
}

/// Gives `judge` the puzzles of these files, if there are any. See [`Session::read_all`].
fn read(
    session: &mut Session,
    paths: &[PathBuf],
    options: ReadOptions,
    mut judge: impl FnMut(&[Grid]) -> Result<Vec<Status>>,
) -> Result<()> {
    if paths.is_empty() {
        return Ok(());
    }
    let mut inputs =
        InputFiles::open(paths.into(), ReadOptions { any_kind: false, ..options }, &session.progress)?;
    session.progress.start(None);
    session.read_all(&mut inputs, |chunk, _| judge(&chunk.records.puzzles.grids))
}

impl Args {
    fn search(&self, seed: u64) -> Search {
        let mut search = Search::new(self.goal, seed)
            .keep_pattern(self.keep_pattern)
            .symmetry(self.symmetry)
            .uniqueness(self.uniqueness.is_used);
        search = self.top.into_iter().fold(search, Search::top);
        search = self.steps.into_iter().fold(search, Search::steps);
        self.seconds.into_iter().fold(search, Search::time)
    }

    fn position(&self, progress: SearchProgress, started: Instant) -> u64 {
        let by_steps = self.steps.map_or(0.0, |steps| progress.steps as f64 / steps as f64);
        let by_time = self.seconds.map_or(0.0, |time| started.elapsed().div_duration_f64(time));
        (by_steps.max(by_time).min(1.0) * WHOLE as f64) as u64
    }

    /// `best resistance 571, 2,056 extreme, 769 solution classes`.
    fn findings(&self, progress: SearchProgress) -> String {
        let best = match (progress.best, self.goal) {
            (None, _) => "no best yet".into(),
            (Some(best), SearchGoal::Hard) => {
                format!("best resistance {best}, {} extreme", thousands(progress.extreme))
            }
            (Some(best), SearchGoal::Rating) => format!("best rating {}", Tenths(best as u8)),
            (Some(best), _) => format!("best {best} clues"),
        };
        let classes = progress.solution_classes;
        format!("{best}, {} solution class{}", thousands(classes), if classes == 1 { "" } else { "es" })
    }

    fn summarize(&self, summary: &mut Summary, progress: SearchProgress, end: SearchEnd) {
        summary.tally.add_many(Status::Ok, progress.kept);
        summary.count(progress.steps, "step");
        summary.note(self.findings(progress));
        if summary.passed_over > 0 {
            summary.note(format!("{} passed over", counted(summary.passed_over, "record")));
        }
        let early = match end {
            SearchEnd::Exhausted => Some("no puzzle within reach is new; start from more puzzles".into()),
            SearchEnd::Full => Some(format!("one search keeps at most {}", counted(MOST_KEPT, "puzzle"))),
            SearchEnd::Steps | SearchEnd::Stopped => None,
        };
        summary.lines.extend(early.map(|reason| format!("ended early: {reason}")));
        match self.goal {
            SearchGoal::Rating => summary.figure("best", progress.best.map(|best| f64::from(best) / 10.0)),
            _ => summary.figure("best", progress.best),
        }
        summary.figure("extreme", progress.extreme);
        summary.figure("solution_classes", progress.solution_classes);
        summary.figure("passed_over", summary.passed_over);
    }
}
