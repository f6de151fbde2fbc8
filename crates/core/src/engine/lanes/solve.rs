//! Solves lists of puzzles on the lanes, and lists their solutions.

use super::Lanes;
use super::candidates::Candidates;
use crate::cancel::Cancelled;
use crate::engine::driver::{self, Solve, UNSETTLED};
use crate::engine::listing::{self, Listed, Listing};
use crate::engine::{Goal, Solver, explain_failures};
use crate::grid::Grid;
use crate::status::Status;

/// Fewer puzzles are solved one after the other: the lanes would stand idle for too much of the time.
const FEWEST_SIDE_BY_SIDE: usize = 48;

impl Solver for Lanes {
    fn solve(
        &mut self,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) -> Result<(), Cancelled> {
        self.settle(goal, puzzles, solutions, statuses);
        explain_failures(puzzles, solutions, statuses);
        self.check()
    }

    fn guesses(&mut self, goal: Goal, puzzles: &[Grid]) -> Result<Vec<u64>, Cancelled> {
        driver::guesses(goal, puzzles, |driver| {
            self.run(driver);
            self.check()
        })
    }
}

impl Lanes {
    /// Shows `take` up to `limit` solutions of each puzzle in turn, with the puzzle's index.
    pub fn enumerate<E: From<Cancelled>>(
        &mut self,
        puzzles: &[Grid],
        limit: u64,
        take: impl FnMut(usize, Listed<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        listing::list(puzzles, limit, take, |driver| {
            self.run_listing(driver);
            self.check()
        })
    }

    /// It is not generic, so the vector code is compiled here once, and not in each crate that lists.
    #[inline(never)]
    fn run_listing(&mut self, driver: &mut Listing<'_, Candidates>) {
        self.run(driver);
    }

    /// The status is `Unsolvable` for a conflict too, and a grid means nothing unless it is a success.
    pub(in crate::engine) fn settle(
        &mut self,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) {
        if puzzles.len() < FEWEST_SIDE_BY_SIDE {
            for ((puzzle, solution), status) in puzzles.iter().zip(solutions).zip(statuses) {
                let found = self.find(puzzle, None, if goal == Goal::First { 1 } else { 2 });
                *status = (0..found.count).fold(Status::Unsolvable, |status, _| goal.after_solution(status));
                *solution = found.solution.unwrap_or(Grid::EMPTY);
            }
        } else {
            self.settle_side_by_side(goal, puzzles, solutions, statuses);
        }
    }

    pub(in crate::engine) fn settle_side_by_side(
        &mut self,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) {
        statuses.fill(UNSETTLED);
        self.run(&mut Solve::new(goal, puzzles, solutions, statuses));
    }
}
