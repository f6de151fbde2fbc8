//! The engines that take one puzzle after another, without vectors, as a [`Solver`].

use super::{Engine, Goal, Solver, dfs, explain_failures, masks};
use crate::cancel::{Cancel, Cancelled};
use crate::grid::Grid;
use crate::status::Status;
use std::ops::ControlFlow;

pub(super) struct Scalar {
    /// [`Engine::Masks`] or [`Engine::Dfs`].
    pub engine: Engine,
    pub cancel: Cancel,
}

impl Scalar {
    /// The puzzle's status, and the number of guesses that it took.
    fn solve_one(&self, goal: Goal, puzzle: &Grid, solution: &mut Grid) -> Result<(Status, u64), Cancelled> {
        let (mut status, mut guesses) = (Status::Unsolvable, 0);
        let mut stop = || {
            guesses += 1;
            self.cancel.is_set()
        };
        let mut visit = |found: &Grid| {
            *solution = *found;
            status = goal.after_solution(status);
            if status == Status::Unique { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        if !puzzle.has_conflict() {
            let _ = match self.engine {
                Engine::Dfs => dfs::search(puzzle, &mut stop, &mut visit),
                _ => masks::search(puzzle, &mut stop, &mut visit),
            };
        }
        self.cancel.check().map(|()| (status, guesses))
    }
}

impl Solver for Scalar {
    fn solve(
        &mut self,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) -> Result<(), Cancelled> {
        for ((puzzle, solution), status) in puzzles.iter().zip(&mut *solutions).zip(&mut *statuses) {
            *status = self.solve_one(goal, puzzle, solution)?.0;
        }
        explain_failures(puzzles, solutions, statuses);
        Ok(())
    }

    fn guesses(&mut self, goal: Goal, puzzles: &[Grid]) -> Result<Vec<u64>, Cancelled> {
        let mut solution = Grid::EMPTY;
        puzzles.iter().map(|puzzle| Ok(self.solve_one(goal, puzzle, &mut solution)?.1)).collect()
    }
}
