//! Solves one puzzle: alone at first, and on the lanes if it turns out hard enough to fill them.

use super::Lanes;
use super::candidates::Candidates;
use super::kernel;
use super::ops::with_ops;
use super::single::{self, Found};
use crate::cancel::Cancelled;
use crate::engine::Goal;
use crate::engine::crew::AfterSolution;
use crate::engine::driver::{Driver, Node, Start};
use crate::grid::Grid;
use crate::status::Status;
use fearless_simd::prelude::*;

/// After so many backtracks the lanes take over. They are only faster while nearly all of them have work.
const HAND_OVER: u32 = 256;

impl Lanes {
    /// Looks for up to `limit` solutions of one puzzle.
    pub fn solve_one(&mut self, puzzle: &Grid, limit: u64) -> Result<Found, Cancelled> {
        let mut found = Found::NOTHING;
        if limit > 0 && !self.search_one(puzzle, None, limit, HAND_OVER, &mut found) {
            let mut first = Found::NOTHING;
            self.search_one(puzzle, None, 1, HAND_OVER, &mut first);
            (found.solution, found.guesses) = (first.solution, found.guesses + first.guesses);
        }
        self.check().map(|()| found)
    }

    /// The status is `Unsolvable` for a conflict too, and the grid means nothing unless it is a success.
    #[inline]
    pub(super) fn solve_alone(&mut self, goal: Goal, puzzle: &Grid) -> (Grid, Status) {
        let mut found = Found::NOTHING;
        self.search_one(puzzle, None, if goal == Goal::First { 1 } else { 2 }, HAND_OVER, &mut found);
        let status = (0..found.count).fold(Status::Unsolvable, |status, _| goal.after_solution(status));
        (found.solution.unwrap_or(Grid::EMPTY), status)
    }

    /// The number of solutions, up to `limit`.
    pub(in crate::engine) fn count_one(&mut self, puzzle: &Grid, limit: u64) -> u64 {
        let mut found = Found::NOTHING;
        if limit > 0 {
            self.search_one(puzzle, None, limit, HAND_OVER, &mut found);
        }
        found.count
    }

    /// Whether a puzzle has a solution without this digit in this cell.
    pub(in crate::engine) fn is_solvable_without(&mut self, puzzle: &Grid, cell: usize, digit: u8) -> bool {
        let mut found = Found::NOTHING;
        self.search_one(puzzle, Some((cell, digit)), 1, HAND_OVER, &mut found);
        found.count > 0
    }

    /// Returns whether the solution is the first. Of several that the lanes found side by side, any may be.
    #[inline]
    pub(super) fn search_one(
        &mut self,
        puzzle: &Grid,
        struck: Option<(usize, u8)>,
        limit: u64,
        backtracks: u32,
        found: &mut Found,
    ) -> bool {
        let single = &mut self.single;
        with_ops!(self.level, ops => single::search(ops.token(), single, puzzle, struck, limit, backtracks, found))
            || self.hand_over(limit, found)
    }

    #[inline(never)]
    fn hand_over(&mut self, limit: u64, found: &mut Found) -> bool {
        let has_first = found.count > 0;
        let mut driver = Finish { found, has_first, limit };
        let (memory, rest) = (&mut *self.memory, &mut self.single.rest());
        with_ops!(self.level, ops => kernel::run(ops, memory, rest, &self.cancel, &mut driver));
        has_first || found.count <= 1
    }
}

/// Takes the solutions of a search that the lanes took over.
struct Finish<'a> {
    found: &'a mut Found,
    has_first: bool,
    limit: u64,
}

impl Driver<Candidates> for Finish<'_> {
    #[inline(always)]
    fn start<S: Simd>(&mut self, _: S) -> Option<Start<Candidates>> {
        None
    }

    #[inline(always)]
    fn solution<S: Simd>(&mut self, simd: S, _: usize, solution: &Candidates) -> AfterSolution {
        if !self.has_first && (self.limit == 1 || self.found.count == 0) {
            solution.write_solution(simd, self.found.solution.insert(Grid::EMPTY));
        }
        self.found.count += u64::from(self.found.count < self.limit);
        match self.limit {
            1 => AfterSolution::OnlyEarlier,
            limit if self.found.count < limit => AfterSolution::Continue,
            _ => AfterSolution::Stop,
        }
    }

    #[inline(always)]
    fn guessed(&mut self, _: usize) {
        self.found.guesses += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cancel::Cancel;
    use crate::engine::Solver;
    use crate::engine::lanes::tests::{enumerate, puzzles};
    use crate::engine::tests::levels;

    #[test]
    fn alone_a_puzzle_takes_the_guesses_that_it_takes_in_a_lane() {
        let puzzles = puzzles(1, 2000);
        for level in levels() {
            let mut lanes = Lanes::new(level, Cancel::default());
            for (goal, limit) in [(Goal::First, 1), (Goal::Unique, 2)] {
                let alone: Vec<u64> =
                    puzzles.iter().map(|puzzle| lanes.solve_one(puzzle, limit).unwrap().guesses).collect();
                assert_eq!(alone, lanes.guesses(goal, &puzzles).unwrap());
            }
        }
    }

    #[test]
    fn the_lanes_can_take_over_at_any_point() {
        let mut puzzles = puzzles(2, 60);
        puzzles.iter_mut().step_by(3).for_each(|puzzle| puzzle.0[..9].fill(0));
        for level in levels() {
            let mut lanes = Lanes::new(level, Cancel::default());
            for (puzzle, (list, _)) in puzzles.iter().zip(enumerate(level, &puzzles, 50)) {
                for (limit, backtracks) in
                    [1, 2, 50].into_iter().flat_map(|limit| [0, 1, 5].map(|at| (limit, at)))
                {
                    let mut found = Found::NOTHING;
                    let is_first = lanes.search_one(puzzle, None, limit, backtracks, &mut found);
                    assert_eq!(found.count, limit.min(list.len() as u64));
                    assert!(if is_first { found.solution == list.first().copied() } else { found.count > 1 });
                }
            }
        }
    }

    #[test]
    fn any_limit_is_kept_and_gives_the_first_solution() {
        let mut lanes = Lanes::new(fearless_simd::Level::new(), Cancel::default());
        assert_eq!(lanes.solve_one(&Grid::EMPTY, 0), Ok(Found::NOTHING));
        let first = enumerate(lanes.level, &[Grid::EMPTY], 1)[0].0[0];
        for limit in [1, 2, 5000] {
            let found = lanes.solve_one(&Grid::EMPTY, limit).unwrap();
            assert_eq!((found.count, found.solution), (limit, Some(first)));
        }
        lanes.cancel.set();
        assert_eq!(lanes.solve_one(&Grid::EMPTY, u64::MAX), Err(Cancelled));
    }
}
