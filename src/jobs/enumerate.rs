//! Listing solutions.

use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Value, Worker};
use crate::error::Error;
use lanedoku_core::cancel::Cancelled;
use lanedoku_core::engine::lanes::Listed;
use lanedoku_core::grid::Grid;
use lanedoku_core::status::Status;

/// The solutions of each puzzle in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Enumerated<P = Grid> {
    /// The first puzzle's solutions, then the second's, and so on.
    pub solutions: Vec<P>,
    /// For each puzzle, how many of `solutions` are its own.
    pub counts: Vec<u64>,
    /// For each puzzle, whether it has more solutions than the limit.
    pub capped: Vec<bool>,
    /// For each puzzle, `Ok`, or why it has no solution.
    pub statuses: Vec<Status>,
}

impl<P> Default for Enumerated<P> {
    fn default() -> Enumerated<P> {
        Enumerated { solutions: Vec::new(), counts: Vec::new(), capped: Vec::new(), statuses: Vec::new() }
    }
}

pub struct Enumerate {
    limit: u64,
}

/// A part of one puzzle's list.
pub(crate) enum ListPart<'a, P> {
    Solutions(&'a [P]),
    End { count: u64, capped: bool, status: Status },
}

/// Why a listing ends early.
enum Stop<E> {
    Overdue { finished: usize },
    Failed(E),
}

impl<E: From<Error>> From<Cancelled> for Stop<E> {
    fn from(_: Cancelled) -> Stop<E> {
        Stop::Failed(Error::Cancelled.into())
    }
}

impl Enumerate {
    /// Lists up to `limit` solutions of each puzzle, or all of them if it is 0.
    pub fn new(limit: u64) -> Enumerate {
        Enumerate { limit: super::limit_or_none(limit) }
    }

    /// Gives `take` each part as it is found, with its puzzle's place. Returns how many puzzles it has finished.
    pub(crate) fn stream<P: Puzzle, E: From<Error>>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: &[P],
        mut take: impl FnMut(usize, ListPart<'_, P>) -> Result<(), E>,
    ) -> Result<usize, E> {
        let deadline = worker.deadline;
        let listed = P::enumerate(worker, puzzles, self.limit, |at, listed| match listed {
            Listed::Solutions(some) => take(at, ListPart::Solutions(some)).map_err(Stop::Failed),
            Listed::End { count, cut } => {
                let status = match count {
                    0 if puzzles[at].has_conflict() => Status::Conflict,
                    0 => Status::Unsolvable,
                    _ => Status::Ok,
                };
                take(at, ListPart::End { count, capped: cut, status }).map_err(Stop::Failed)?;
                if deadline.has_passed() { Err(Stop::Overdue { finished: at + 1 }) } else { Ok(()) }
            }
        });
        match listed {
            Ok(()) => Ok(puzzles.len()),
            Err(Stop::Overdue { finished }) => Ok(finished),
            Err(Stop::Failed(error)) => Err(error),
        }
    }
}

impl Job for Enumerate {
    const NUMBERED: bool = true;

    fn columns(&self) -> Columns {
        Columns::new(
            Holds::Solution,
            &[("record", Holds::Record), ("solution", Holds::Solution), ("status", Holds::Status)],
        )
        .and(false, &[("puzzle", Holds::Given)])
    }

    fn run<P: Puzzle, R: Rows>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
        out: &mut R,
    ) -> Result<usize, R::Error> {
        self.stream(worker, puzzles.grids, |at, part| match part {
            ListPart::Solutions(solutions) => solutions.iter().map(P::value).try_for_each(|solution| {
                out.row(at, Status::Ok, solution, &[solution]);
                out.hand_on()
            }),
            ListPart::End { count, capped, status } => {
                let status = out.count(at, status);
                out.totals().add("solutions", count);
                if !status.is_success() {
                    out.row(at, status, Value::Missing, &[Value::Missing]);
                } else if capped {
                    out.totals().add("capped", 1);
                    out.cut(at, || format!("more solutions than the limit of {count}; --limit 0 lists all"));
                }
                Ok(())
            }
        })
    }
}
