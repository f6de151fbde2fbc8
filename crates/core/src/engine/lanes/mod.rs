//! The engine for one puzzle or a few: a search in each 16-bit lane of a vector. It also lists solutions.
//! `docs/design.md` walks through it.

pub(crate) mod candidates;
mod choose;
mod kernel;
mod one;
mod ops;
mod propagate;
mod single;
#[cfg(test)]
pub(super) mod tests;
mod tiles;

pub use super::listing::Listed;
pub use single::Found;

use super::crew::Crew;
use super::driver::{self, Driver, Solve, UNSETTLED};
use super::listing::{self, Listing};
use super::{Goal, Solver, explain_failures};
use crate::any_grid::Size;
use crate::cancel::{Cancel, Cancelled};
use crate::grid::Grid;
use crate::status::Status;
use candidates::Candidates;
use fearless_simd::{Level, prelude::*};
use ops::{LaneOps, MAX_LANES, with_ops};
use single::Single;
use tiles::Tiles;

/// A guess fills a cell, so no stack is deeper than this, even with the lane's own grid on top.
const MAX_DEPTH: usize = 82;
/// Fewer puzzles are solved one after the other: the lanes would stand idle for too much of the time.
const FEWEST_SIDE_BY_SIDE: usize = 48;

/// The lane engine and its memory, for one thread. It allocates when it is made, and never to solve.
pub struct Lanes {
    pub(super) level: Level,
    pub(super) cancel: Cancel,
    tiles: Box<Tiles>,
    pub(super) crew: Box<Crew<Candidates, 1>>,
    /// The search of one puzzle alone.
    single: Single,
}

impl Lanes {
    pub fn new(level: Level, cancel: Cancel) -> Lanes {
        let crew = Crew::new(Size::NINE, MAX_DEPTH * MAX_LANES, 16);
        Lanes { level, cancel, tiles: Box::new(Tiles::new()), crew, single: Single::new() }
    }

    /// The work done so far, in about microseconds: a measure of time that is the same in every run.
    pub fn work(&self) -> u64 {
        self.crew.rounds + self.single.rounds / 12 + self.crew.refuter.work
    }

    /// Shows `take` up to `limit` solutions of each puzzle in turn, with the puzzle's index.
    pub fn enumerate<E: From<Cancelled>>(
        &mut self,
        puzzles: &[Grid],
        limit: u64,
        take: impl FnMut(usize, Listed<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        listing::list(puzzles, limit, take, |driver| self.run_listing(driver))
    }

    /// It is not generic, so the vector code is compiled here once, and not in each crate that lists.
    #[inline(never)]
    fn run_listing(&mut self, driver: &mut Listing<'_, Candidates>) -> Result<(), Cancelled> {
        self.run(driver)
    }

    fn run(&mut self, driver: &mut impl Driver<Candidates>) -> Result<(), Cancelled> {
        with_ops!(self.level, ops => kernel::run(ops, &mut self.tiles, &mut self.crew, &self.cancel, driver))
    }
}

impl Solver for Lanes {
    fn solve(
        &mut self,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) -> Result<(), Cancelled> {
        if puzzles.len() < FEWEST_SIDE_BY_SIDE {
            for ((puzzle, solution), status) in puzzles.iter().zip(&mut *solutions).zip(&mut *statuses) {
                let found = self.find(puzzle, None, if goal == Goal::First { 1 } else { 2 });
                *status = (0..found.count).fold(Status::Unsolvable, |status, _| goal.after_solution(status));
                *solution = found.solution.unwrap_or(Grid::EMPTY);
            }
        } else {
            statuses.fill(UNSETTLED);
            self.run(&mut Solve::new(goal, puzzles, solutions, statuses))?;
        }
        explain_failures(puzzles, solutions, statuses);
        self.cancel.check()
    }

    fn guesses(&mut self, goal: Goal, puzzles: &[Grid]) -> Result<Vec<u64>, Cancelled> {
        driver::guesses(goal, puzzles, |driver| self.run(driver))
    }
}

/// All ones where the comparison holds, else zero: what x86 and Arm comparisons give anyway.
#[inline(always)]
fn minus_one_if<B: LaneOps>(holds: <B::V as SimdBase<B::S>>::Mask) -> B::V {
    let simd = holds.token();
    holds.select(B::V::splat(simd, u16::MAX), B::V::splat(simd, 0))
}
