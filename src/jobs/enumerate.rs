//! Listing solutions.

use super::puzzle::Take;
use super::worker::has_passed;
use super::{ChunkSizes, Columns, Holds, Job, Puzzle, Puzzles, Ran, Result, Rows, Value, Worker};
use crate::batch::append;
use crate::{Batch, Error, Grid, Status};
use lanedoku_core::engine::lanes::Listed;

/// The solutions of each puzzle in turn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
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

pub struct Enumerate {
    limit: u64,
}

impl Enumerate {
    /// Lists up to `limit` solutions of each puzzle, or all of them if it is 0.
    pub fn new(limit: u64) -> Enumerate {
        Enumerate { limit: super::limit_or_none(limit) }
    }

    /// Gives `take` each part of a list as it is found, with its puzzle's place.
    fn stream<P: Puzzle>(&self, worker: &mut Worker, puzzles: &[P], take: Take<P>) -> Result<()> {
        let (deadline, mut finished) = (worker.deadline, None);
        let listed = P::enumerate(worker, puzzles, self.limit, &mut |at, part| {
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
    /// The solutions listed, and the lists that the limit has cut.
    type Found = (u64, u64);
    const NUMBERED: bool = true;

    fn columns(&self) -> Columns {
        use Holds::{Given, Record, Solution, Status};
        Columns::new(Solution, &[("record", Record), ("solution", Solution), ("status", Status)])
            .and(false, &[("puzzle", Given)])
    }

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Ran<Self> {
        let (mut listed, mut capped) = (0, 0);
        self.stream(worker, puzzles.grids, &mut |at, part| match part {
            Listed::Solutions(solutions) => solutions.iter().map(P::value).try_for_each(|solution| {
                out.row(at, Status::Ok, solution, &[solution]);
                out.hand_on()
            }),
            Listed::End { count, cut } => {
                let status = out.count(at, status_of(&puzzles.grids[at], count));
                listed += count;
                if !status.is_success() {
                    out.row(at, status, Value::Missing, &[Value::Missing]);
                } else if cut {
                    capped += 1;
                    out.cut(at, || format!("more solutions than the limit of {count}; --limit 0 lists all"));
                }
                Ok(())
            }
        })?;
        Ok((listed, capped))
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
        let work = |worker: &mut Worker, some: Puzzles<P>| {
            let (mut solutions, mut ends) = (Vec::new(), Vec::new());
            Enumerate::new(limit).stream(worker, some.grids, &mut |at, part| match part {
                Listed::Solutions(more) => append(&mut solutions, more),
                Listed::End { count, cut } => {
                    append(&mut ends, &[(count, cut, status_of(&some.grids[at], count))])
                }
            })?;
            Ok((solutions, ends))
        };
        let (mut solutions, mut ends) = (Vec::new(), (Vec::new(), Vec::new(), Vec::new()));
        self.each_chunk(Puzzles::new(puzzles), ChunkSizes::QUICK, work, |part| {
            ends.extend(part.1);
            append(&mut solutions, &part.0)
        })?;
        let (counts, capped, statuses) = ends;
        Ok(Enumerated { solutions, counts, capped, statuses })
    }
}
