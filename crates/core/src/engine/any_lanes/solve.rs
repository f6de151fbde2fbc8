//! Feeds the lanes puzzles to solve, or whose solutions to count.

use super::search::Driver;
use super::{AnyLanes, LANES};
use crate::any_grid::{AnyGrid, Kind};
use crate::cancel::Cancelled;
use crate::engine::Goal;
use crate::engine::crew::AfterSolution;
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
        statuses.fill(Status::Unsolvable);
        self.search_each(puzzles, None, &mut |at, found| {
            solutions[at] = AnyGrid::filled(puzzles[at].size(), found);
            goal.record_solution(&mut statuses[at])
        })?;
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
        self.search_each(puzzles, None, &mut |at, _| {
            counts[at] += u64::from(counts[at] < limit);
            if counts[at] < limit { AfterSolution::Continue } else { AfterSolution::Stop }
        })?;
        Ok(counts)
    }

    /// The guesses that each puzzle takes when it has one lane to itself.
    pub fn guesses(&mut self, goal: Goal, puzzles: &[AnyGrid]) -> Result<Vec<u64>, Cancelled> {
        let (mut guesses, mut found) = (vec![0; puzzles.len()], vec![0; puzzles.len()]);
        self.search_each(puzzles, Some(&mut guesses), &mut |at, _| {
            found[at] += 1;
            if goal == Goal::Unique && found[at] == 1 { AfterSolution::Continue } else { AfterSolution::Stop }
        })?;
        Ok(guesses)
    }

    fn search_each<'a>(
        &mut self,
        puzzles: &'a [AnyGrid],
        guesses: Option<&'a mut [u64]>,
        solved: &'a mut dyn FnMut(usize, &[u16]) -> AfterSolution,
    ) -> Result<(), Cancelled> {
        let mut each = Each { puzzles, waiting: 0..0, held: [0; LANES], solved, guesses };
        runs(puzzles).try_for_each(|(range, kind)| {
            each.waiting = range;
            self.run(kind.size(), &mut each)
        })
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

/// Searches each of some puzzles once.
struct Each<'a> {
    puzzles: &'a [AnyGrid],
    waiting: Range<usize>,
    /// The puzzle in each slot.
    held: [usize; LANES],
    solved: &'a mut dyn FnMut(usize, &[u16]) -> AfterSolution,
    /// If the guesses are counted, no lane may help another.
    guesses: Option<&'a mut [u64]>,
}

impl Driver for Each<'_> {
    fn start(&mut self, slot: usize, _: usize, grid: &mut [u16]) -> bool {
        let Some(at) = self.waiting.next() else { return false };
        self.held[slot] = at;
        self.puzzles[at].write_masks(grid);
        true
    }

    fn solution(&mut self, slot: usize, _: usize, grid: &[u16]) -> Option<AfterSolution> {
        Some((self.solved)(self.held[slot], grid))
    }

    fn guess(&mut self, slot: usize) -> bool {
        if let Some(guesses) = &mut self.guesses {
            guesses[self.held[slot]] += 1;
        }
        true
    }

    fn allows_sharing(&self) -> bool {
        self.guesses.is_none()
    }
}
