//! Listing solutions.

use super::worker::has_passed;
use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Value, Worker};
use crate::batch::{Batch, append};
use crate::error::{Error, Result};
use lanedoku_core::engine::ChunkSizes;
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

impl Enumerate {
    /// Lists up to `limit` solutions of each puzzle, or all of them if it is 0.
    pub fn new(limit: u64) -> Enumerate {
        Enumerate { limit: super::limit_or_none(limit) }
    }

    /// Gives `take` each part of a list as it is found, with its puzzle's place.
    fn stream<P: Puzzle>(
        &self,
        worker: &mut Worker,
        puzzles: &[P],
        mut take: impl FnMut(usize, Listed<P>) -> Result<()>,
    ) -> Result<()> {
        let (deadline, mut finished) = (worker.deadline, None);
        let listed = P::enumerate(worker, puzzles, self.limit, |at, part| {
            let is_overdue = matches!(part, Listed::End { .. }) && has_passed(deadline);
            take(at, part)?;
            finished = is_overdue.then_some(at + 1);
            // Only an error ends a listing early.
            if is_overdue { Err(Error::Cancelled) } else { Ok(()) }
        });
        if finished.is_some_and(|finished| worker.stops_after(finished)) { Ok(()) } else { listed }
    }
}

/// The status of a puzzle that has so many solutions.
fn status_of(puzzle: &impl Puzzle, count: u64) -> Status {
    match count {
        0 if puzzle.has_conflict() => Status::Conflict,
        0 => Status::Unsolvable,
        _ => Status::Ok,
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

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Result<()> {
        self.stream(worker, puzzles.grids, |at, part| match part {
            Listed::Solutions(solutions) => solutions.iter().map(P::value).try_for_each(|solution| {
                out.row(at, Status::Ok, solution, &[solution]);
                out.hand_on()
            }),
            Listed::End { count, cut } => {
                let status = out.count(at, status_of(&puzzles.grids[at], count));
                out.totals().add("solutions", count);
                if !status.is_success() {
                    out.row(at, status, Value::Missing, &[Value::Missing]);
                } else if cut {
                    out.totals().add("capped", 1);
                    out.cut(at, || format!("more solutions than the limit of {count}; --limit 0 lists all"));
                }
                Ok(())
            }
        })
    }
}

impl<P: Puzzle> Batch<P> {
    /// Lists up to `limit` solutions of each puzzle, or all if it is 0.
    ///
    /// ```
    /// use lanedoku::{Batch, Grid};
    ///
    /// let listed = Batch::new().enumerate(&[Grid::EMPTY], 5)?;
    /// assert_eq!((listed.solutions.len(), listed.capped[0]), (5, true));
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Impossible`] if the solutions do not fit in memory.
    pub fn enumerate(&self, puzzles: &[P], limit: u64) -> Result<Enumerated<P>> {
        let mut all = Enumerated::default();
        let work = |worker: &mut Worker, some: Puzzles<P>| {
            let mut listed = Enumerated::default();
            Enumerate::new(limit).stream(worker, some.grids, |at, part| {
                match part {
                    Listed::Solutions(solutions) => {
                        listed.solutions.try_reserve(solutions.len())?;
                        listed.solutions.extend(solutions);
                    }
                    Listed::End { count, cut } => {
                        listed.counts.push(count);
                        listed.capped.push(cut);
                        listed.statuses.push(status_of(&some.grids[at], count));
                    }
                }
                Ok(())
            })?;
            Ok(listed)
        };
        self.each_chunk(Puzzles::new(puzzles), ChunkSizes::QUICK, work, |part| {
            all.counts.extend(part.counts);
            all.capped.extend(part.capped);
            all.statuses.extend(part.statuses);
            append(&mut all.solutions, part.solutions)
        })?;
        Ok(all)
    }
}
