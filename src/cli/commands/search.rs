//! `lanedoku search`

use super::explain::Uniqueness;
use crate::cli::console::{self, counted, thousands};
use crate::cli::files::create_partial_output;
use crate::cli::gpu::GpuArgs;
use crate::cli::inputs::InputFiles;
use crate::cli::options::{Common, count, hiding, one_of, seed_or_fresh};
use crate::cli::results::{CORPUS_FORMATS, Results};
use crate::cli::rows::RowWriter;
use crate::cli::session::Session;
use crate::cli::summary::Summary;
use crate::cli::{Ended, is_closed_pipe};
use crate::jobs::search::{SearchRun, columns, fields};
use crate::jobs::solve::{GridsOf, only_solutions};
use crate::jobs::{Rows, Worker};
use anyhow::{Result, anyhow, bail};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::search::{Kept, MOST_KEPT, Search, SearchEnd, SearchGoal, SearchProgress};
use lanedoku_core::status::Status;
use lanedoku_core::steps::Tenths;
use lanedoku_core::symmetry::Symmetry;
use lanedoku_formats::read::ReadOptions;
use lanedoku_formats::record::Schema;
use lanedoku_formats::write::{EncodedRows, Output, ResultRow, RowEncoder};
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
#[command(mut_args(hiding(&["size", "symbols", "keep", "drop_failed"])))]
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
    #[command(flatten)]
    gpu: GpuArgs,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds, such as 60 or 0.5")
}

const RESULTS: Results = Results { command: "search", verb: "found", formats: CORPUS_FORMATS };

/// The length of the progress bar.
const WHOLE: u64 = 1000;

pub(super) fn run(args: &Args) -> Result<Ended> {
    let Common { input, output: to, run } = &args.common;
    if to.keep {
        bail!("search writes new puzzles, so there is nothing for --keep to keep");
    }
    let (style, seed) = (RESULTS.style(to)?, seed_or_fresh(args.seed));
    let session = Session::new(run, &args.gpu, &[&input.inputs[..], &args.against].concat(), &[&to.output])?;
    let encoder =
        RowEncoder::new(style, &columns(args.goal), &Schema::default()).map_err(|cause| anyhow!(cause))?;
    let mut search = SearchRun::new(&args.search(seed), &session.setup, !input.inputs.is_empty())?;
    let passed_over = args.read(&session, &encoder, &mut search)?;
    search.require_start()?;

    let mut output = create_partial_output(&to.output, &encoder)?;
    let (started, mut rows) = (Instant::now(), EncodedRows::default());
    session.progress.start((args.steps.is_some() || args.seconds.is_some()).then_some(WHOLE));
    let ended = search.run(|kept, progress| {
        rows.clear();
        for Kept { puzzle, solution, resistance, rating, .. } in kept {
            encoder.push(&mut rows, ResultRow::new(&fields(puzzle, solution, *resistance, *rating)));
        }
        let note = format!("{}, {}", counted(progress.kept, "puzzle"), args.findings(progress));
        session.progress.announce(args.position(progress, started), &note);
        session.write(&mut output, &rows)
    });
    let progress = search.searcher.progress();
    let ended =
        ended.and_then(|end| session.end(args.summary(seed, progress, end, passed_over), &mut [&mut output]));
    if ended.as_ref().is_err_and(|error| !is_closed_pipe(error, &to.output)) {
        args.save_work(&session, &mut output, progress);
    }
    ended.map(|ended| if passed_over > 0 { Ended::WithFailures } else { ended })
}

impl Args {
    fn search(&self, seed: u64) -> Search {
        let mut search = Search::new(self.goal, seed)
            .keep_pattern(self.keep_pattern)
            .symmetry(self.symmetry)
            .uniqueness(self.uniqueness.is_used());
        search = self.top.into_iter().fold(search, Search::top);
        search = self.steps.into_iter().fold(search, Search::steps);
        self.seconds.into_iter().fold(search, Search::time)
    }

    /// Gives the search the files of `--against` and the input. Returns how many records it could not use.
    fn read(&self, session: &Session, encoder: &RowEncoder, search: &mut SearchRun) -> Result<u64> {
        let (input, sizes, mut failures) = (&self.common.input, ChunkSizes::QUICK, 0);
        let open = |paths: &[PathBuf], options| {
            InputFiles::open(paths.into(), ReadOptions { any_kind: false, ..options }, &session.progress)
        };
        if !self.against.is_empty() {
            let exclude = |(), out: &mut RowWriter| {
                let puzzles = &out.chunk.records.puzzles.grids;
                for (at, puzzle) in puzzles.iter().enumerate() {
                    out.count(at, if puzzle.has_conflict() { Status::Conflict } else { Status::Ok });
                }
                search.searcher.exclude(puzzles);
                Ok(())
            };
            let mut known = open(&self.against, input.side_options())?;
            failures += session.pass(&mut known, sizes, encoder, |_, _| Ok(()), exclude)?.failures;
        }
        if !input.inputs.is_empty() {
            let solve = |worker: &mut Worker, out: &mut RowWriter| {
                Ok(only_solutions(worker, &out.chunk.records.puzzles.grids)?)
            };
            let start = |solutions: GridsOf<_>, out: &mut RowWriter| {
                for (at, &status) in solutions.statuses.iter().enumerate() {
                    out.count(at, status);
                }
                search.start_from(&out.chunk.records.puzzles.grids, &solutions);
                Ok(())
            };
            let mut starts = open(&input.inputs, input.read_options())?;
            failures += session.pass(&mut starts, sizes, encoder, solve, start)?.failures;
        }
        Ok(failures)
    }

    fn position(&self, progress: SearchProgress, started: Instant) -> u64 {
        let by_steps = self.steps.map_or(0.0, |steps| progress.steps as f64 / steps as f64);
        let by_time = self.seconds.map_or(0.0, |time| started.elapsed().div_duration_f64(time));
        (by_steps.max(by_time).min(1.0) * WHOLE as f64) as u64
    }

    /// `best resistance 571, 2,056 extreme, solutions in 769 classes`.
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

    fn summary(&self, seed: u64, progress: SearchProgress, end: SearchEnd, passed_over: u64) -> Summary {
        let mut summary = Summary::of_new(RESULTS.verb, progress.kept, seed);
        summary.notes.extend([counted(progress.steps, "step"), self.findings(progress)]);
        if passed_over > 0 {
            summary.notes.push(format!("{} passed over", counted(passed_over, "record")));
        }
        summary.lines.extend(match end {
            SearchEnd::Exhausted => {
                Some("ended early: no puzzle within reach is new; start from more puzzles".into())
            }
            SearchEnd::Full => {
                Some(format!("ended early: one search keeps at most {}", counted(MOST_KEPT, "puzzle")))
            }
            SearchEnd::Steps | SearchEnd::Stopped => None,
        });
        summary.figure("steps", progress.steps);
        match self.goal {
            SearchGoal::Rating => {
                summary.figure("best", progress.best.map(|tenths| f64::from(tenths) / 10.0))
            }
            _ => summary.figure("best", progress.best),
        }
        summary.figure("extreme", progress.extreme);
        summary.figure("solution_classes", progress.solution_classes);
        summary.figure("passed_over", passed_over);
        summary
    }

    /// Keeps the whole rows of a search that was interrupted or failed.
    fn save_work(&self, session: &Session, output: &mut Output, progress: SearchProgress) {
        let (rows, kept) = session.salvage(output);
        let found = format!("{} ({})", counted(rows, "puzzle"), self.findings(progress));
        match kept {
            Some(path) => {
                console::say(&format!("kept {found} in {}; to go on, search from that file", path.display()))
            }
            None if rows > 0 => console::say(&format!("wrote {found}")),
            None => {}
        }
    }
}
