//! Solving step by step.

use super::position::{Obstacle, each_position, is_nine_by_nine};
use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Value, Worker};
use crate::error::Error;
use lanedoku_core::any_grid::Kind;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::status::Status;
use lanedoku_core::steps::{Explanation, StepRules};
use std::fmt::{self, Display};

pub(super) const UNFINISHED: &str = "unfinished at the limit of work; raise --max-work to go on";

/// Gives each puzzle its steps, or the status that says why it has not exactly one solution.
pub struct Explain {
    /// Whether to stop after the first step.
    pub next: bool,
    pub rules: StepRules,
}

impl Explain {
    /// The results of the first puzzles: all, unless the worker's deadline passes.
    pub(crate) fn explanations<P: Puzzle>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: &[P],
    ) -> Result<Vec<Result<Explanation, Obstacle>>, Error> {
        let most = if self.next { 1 } else { usize::MAX };
        each_position(worker, puzzles, |worker, position, solution| {
            Ok(Ok(worker.step_solver(self.rules).explain(position, solution, most)?))
        })
    }
}

impl Job for Explain {
    fn takes(kind: Kind) -> bool {
        is_nine_by_nine(kind)
    }

    fn columns(&self) -> Columns {
        use Holds::{Flag, Given, Json, Order, Status, Text};
        let shown = [("puzzle", Given), ("steps", Json), ("unfinished", Flag), ("status", Status)];
        Columns::new(if self.next { Text } else { Given }, &shown)
            .and(self.next, &[("position", Text), ("mistake", Text)])
            .and(false, &[("order", Order)])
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
        let puzzles = puzzles.grids;
        let explanations = self.explanations(worker, puzzles)?;
        let finished = explanations.len();
        for (at, explanation) in explanations.into_iter().enumerate() {
            let steps = match explanation {
                Ok(steps) => steps,
                Err(obstacle) => {
                    let (status, mut fields) = (obstacle.count(at, out), [Value::Missing; 5]);
                    let mistake = obstacle.to_string();
                    fields[3] = Value::Text(&mistake).only_if(matches!(obstacle, Obstacle::Struck { .. }));
                    out.row(at, status, Value::Missing, &fields);
                    continue;
                }
            };
            let status = out.count(at, Status::Ok);
            if steps.unfinished {
                out.cut(at, || UNFINISHED.into());
            }
            let (hint, listing, json) = (Shown::Hint(&steps), Shown::Listing(&steps), Shown::Json(&steps));
            let (puzzle, listing) = (puzzles[at].value(), Value::Shown(&listing));
            let line = if self.next { Value::Shown(&hint) } else { Value::Pair(&puzzle, &listing) };
            let position = steps.position.map(|position| position.to_string());
            let position = position.as_deref().map_or(Value::Missing, Value::Text);
            let order = steps.solving_order().to_array();
            out.row(
                at,
                status,
                line,
                &[
                    Value::Shown(&json),
                    Value::Flag(steps.unfinished),
                    position,
                    Value::Missing,
                    Value::Order(&order),
                ],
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
