//! Solving step by step.

use super::position::{Each, Obstacle, Reached, each_position, parts};
use super::{ChunkSizes, Columns, Holds, Job, Puzzle, Puzzles, Result, Rows, Value, Worker};
use crate::{Batch, Kind, Size, Status};
use lanedoku_core::steps::{Explanation, SolvingOrder, StepRules};
use std::fmt::{self, Display};

pub(super) const UNFINISHED: &str = "unfinished at the limit of work; raise --max-work to go on";

/// Gives each puzzle its steps, or the status that says why it has not exactly one solution.
pub struct Explain {
    /// Whether to stop after the first step.
    pub next: bool,
    pub rules: StepRules,
}

impl Explain {
    fn explanations(&self, worker: &mut Worker, puzzles: &[impl Puzzle]) -> Reached<Explanation> {
        let most = if self.next { 1 } else { usize::MAX };
        each_position(worker, puzzles, |worker, position, solution| {
            Ok(Ok(worker.step_solver(self.rules).explain(position, solution, most)?))
        })
    }
}

impl Job for Explain {
    type Found = ();

    fn takes(kind: Kind) -> bool {
        kind.size() == Size::NINE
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

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Result<()> {
        let puzzles = puzzles.grids;
        for (at, explanation) in self.explanations(worker, puzzles)?.into_iter().enumerate() {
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
            let (json, unfinished) = (Value::Shown(&json), Value::Flag(steps.unfinished));
            out.row(at, status, line, &[json, unfinished, position, Value::Missing, Value::Order(&order)]);
            out.hand_on()?;
        }
        Ok(())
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

/// With [`Batch::any_kind`], these calls take 9x9 games under way, as pencilmarks.
impl<P: Puzzle> Batch<P> {
    /// The steps that a person would take in each puzzle that has exactly one solution.
    ///
    /// ```
    /// use lanedoku::Batch;
    ///
    /// let puzzle = ".6..57...1...829.4..4...8..........1.4.5...3.5.8.4.6....3.2.......7......8...312.".parse()?;
    /// let explanation = Batch::new().explain(&[puzzle])?.remove(0).expect("it has one solution");
    /// for step in &explanation.steps {
    ///     println!("{step}");
    /// }
    /// let placed: usize = explanation.steps.iter().map(|step| step.places.len()).sum();
    /// assert_eq!(placed, 81 - puzzle.clues());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(&self, puzzles: &[P]) -> Each<Explanation> {
        self.explained(puzzles, false, |explanation| explanation)
    }

    /// As [`Batch::explain`], but only the first step: a hint.
    pub fn explain_next(&self, puzzles: &[P]) -> Each<Explanation> {
        self.explained(puzzles, true, |explanation| explanation)
    }

    /// The order in which [`Batch::explain`] fills the cells. It keeps no reasons, and so needs little memory.
    pub fn solving_order(&self, puzzles: &[P]) -> Each<SolvingOrder> {
        self.explained(puzzles, false, |explanation| explanation.solving_order())
    }

    fn explained<T: Send>(&self, puzzles: &[P], next: bool, part: fn(Explanation) -> T) -> Each<T> {
        let job = Explain { next, rules: self.rules };
        let sizes = job.chunk_sizes(Kind::default());
        self.collect(puzzles, sizes, |worker, some| Ok(parts(job.explanations(worker, some)?, part)))
    }
}
