//! Solves lists of puzzles of any kind, and counts and lists their solutions.

use super::AnyLanes;
use super::kernel::Masks;
use crate::any_grid::{AnyGrid, Kind};
use crate::cancel::Cancelled;
use crate::engine::Goal;
use crate::engine::driver::{self, Count, Part, Solve, UNSETTLED};
use crate::engine::listing::{self, Listed, Listing};
use crate::status::Status;
use std::ops::Range;

impl AnyLanes {
    /// Gives each puzzle a status, and its solution or the empty grid. The slices have one length.
    pub fn solve(
        &mut self,
        goal: Goal,
        puzzles: &[AnyGrid],
        solutions: &mut [AnyGrid],
        statuses: &mut [Status],
    ) -> Result<(), Cancelled> {
        statuses.fill(UNSETTLED);
        for (run, kind) in runs(puzzles) {
            let (solutions, statuses) = (&mut solutions[run.clone()], &mut statuses[run.clone()]);
            self.run(kind.size(), &mut Solve::new(goal, &puzzles[run], solutions, statuses))?;
        }
        for (at, status) in statuses.iter_mut().enumerate().filter(|(_, status)| !status.is_success()) {
            solutions[at] = AnyGrid::empty(puzzles[at].kind().of_solutions());
            if *status == Status::Unsolvable && puzzles[at].has_conflict() {
                *status = Status::Conflict;
            }
        }
        Ok(())
    }

    /// Each puzzle's number of solutions, or `limit` if it has that many or more.
    pub fn count(&mut self, puzzles: &[AnyGrid], limit: u64) -> Result<Vec<u64>, Cancelled> {
        let mut counts = vec![0; puzzles.len()];
        for (run, kind) in runs(puzzles) {
            let parts = &mut run.map(Part::whole);
            self.run(kind.size(), &mut Count::new(puzzles, parts, &mut counts, limit, u64::MAX))?;
        }
        Ok(counts)
    }

    /// The guesses that each puzzle takes when it has one lane to itself.
    pub fn guesses(&mut self, goal: Goal, puzzles: &[AnyGrid]) -> Result<Vec<u64>, Cancelled> {
        let mut guesses = Vec::new();
        for (run, kind) in runs(puzzles) {
            guesses.extend(driver::guesses(goal, &puzzles[run], |driver| self.run(kind.size(), driver))?);
        }
        Ok(guesses)
    }

    /// Shows `take` up to `limit` solutions of each puzzle in turn, with the puzzle's index.
    pub fn enumerate<E: From<Cancelled>>(
        &mut self,
        puzzles: &[AnyGrid],
        limit: u64,
        mut take: impl FnMut(usize, Listed<'_, AnyGrid>) -> Result<(), E>,
    ) -> Result<(), E> {
        runs(puzzles).try_for_each(|(run, kind)| {
            let take = |at, listed: Listed<'_, AnyGrid>| take(run.start + at, listed);
            listing::list(&puzzles[run.clone()], limit, take, |driver| self.run_listing(kind, driver))
        })
    }

    /// It is not generic, so the search is compiled here once, and not in each crate that lists.
    #[inline(never)]
    fn run_listing(&mut self, kind: Kind, driver: &mut Listing<'_, Masks>) -> Result<(), Cancelled> {
        self.run(kind.size(), driver)
    }
}

/// The stretches of a list whose grids are of one kind. The lanes take one kind at a time.
pub(super) fn runs(grids: &[AnyGrid]) -> impl Iterator<Item = (Range<usize>, Kind)> {
    let mut end = 0;
    grids.chunk_by(|a, b| a.kind() == b.kind()).map(move |run| {
        end += run.len();
        (end - run.len()..end, run[0].kind())
    })
}
