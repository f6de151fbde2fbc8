//! Solving step by step.

use super::solve::only_solutions;
use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Value, Worker};
use crate::error::Error;
use lanedoku_core::any_grid::Kind;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::grid::Grid;
use lanedoku_core::status::Status;
use lanedoku_core::steps::Explanation;
use std::fmt::{self, Display};

pub(super) const UNFINISHED: &str = "unfinished at the limit of work; raise --max-work to go on";

/// Gives each puzzle its steps, or the status that says why it has not exactly one solution.
pub struct Explain {
    /// Whether to stop after the first step.
    pub next: bool,
    /// The limit of work for one puzzle; 0 for none.
    pub max_work: u64,
}

impl Explain {
    /// The results of the first puzzles: all, unless the worker's deadline passes.
    pub(crate) fn explanations(
        &self,
        worker: &mut Worker<'_>,
        puzzles: &[Grid],
    ) -> Result<Vec<Result<Explanation, Status>>, Error> {
        let (solutions, mut results) = (only_solutions(worker, puzzles)?, Vec::new());
        let most = if self.next { 1 } else { usize::MAX };
        for (puzzle, solution) in puzzles.iter().zip(solutions.iter()) {
            results.push(match solution {
                Ok(solution) => Ok(worker.step_solver(self.max_work).explain(puzzle, solution, most)?),
                Err(status) => Err(status),
            });
            if worker.deadline.has_passed() {
                break;
            }
        }
        Ok(results)
    }
}

impl Job for Explain {
    const ANY_KIND: bool = false;

    fn columns(&self) -> Columns {
        use Holds::{Flag, Given, Json, Order, Status, Text};
        let shown = [("puzzle", Given), ("steps", Json), ("unfinished", Flag), ("status", Status)];
        Columns::new(if self.next { Text } else { Given }, &shown).and(false, &[("order", Order)])
    }

    /// The steps of a hard puzzle take about a megabyte.
    fn chunk_sizes(&self, _: Kind) -> ChunkSizes {
        ChunkSizes { largest: 64, ..ChunkSizes::SLOW }
    }

    fn run<P: Puzzle, R: Rows>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
        out: &mut R,
    ) -> Result<usize, R::Error> {
        let puzzles = puzzles.ordinary()?.grids;
        let explanations = self.explanations(worker, puzzles)?;
        let finished = explanations.len();
        for (at, explanation) in explanations.into_iter().enumerate() {
            let status = out.count(at, explanation.as_ref().err().copied().unwrap_or(Status::Ok));
            let Ok(steps) = explanation else {
                out.row(at, status, Value::Missing, &[Value::Missing; 3]);
                continue;
            };
            if steps.unfinished {
                out.cut(at, || UNFINISHED.into());
            }
            let (hint, listing, json) = (Shown::Hint(&steps), Shown::Listing(&steps), Shown::Json(&steps));
            let (puzzle, listing) = (Value::Grid(&puzzles[at]), Value::Shown(&listing));
            let line = if self.next { Value::Shown(&hint) } else { Value::Pair(&puzzle, &listing) };
            let order = steps.solving_order().to_array();
            out.row(
                at,
                status,
                line,
                &[Value::Shown(&json), Value::Flag(steps.unfinished), Value::Order(&order)],
            );
            out.hand_on()?;
        }
        Ok(finished)
    }
}

/// The texts of an explanation. They are long, so only the one that is written is made.
enum Shown<'a> {
    /// The first step, on one line.
    Hint(&'a Explanation),
    /// What follows a puzzle: the number of its steps, and then each on an indented line.
    Listing(&'a Explanation),
    Json(&'a Explanation),
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Shown::Hint(Explanation { steps, unfinished, .. }) => match steps.first() {
                Some(step) => step.fmt(f),
                None => f.write_str(if *unfinished { "unfinished" } else { "none" }),
            },
            Shown::Listing(Explanation { steps, unfinished, .. }) => {
                let plural = if steps.len() == 1 { "" } else { "s" };
                write!(f, "{} step{plural}{}", steps.len(), if *unfinished { ", unfinished" } else { "" })?;
                steps.iter().try_for_each(|step| write!(f, "\n  {step}"))
            }
            Shown::Json(explanation) => f.write_str(&explanation.steps_as_json()),
        }
    }
}
