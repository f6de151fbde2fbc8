//! Solves one puzzle: alone at first, and on the lanes if it turns out hard enough to fill them.

#[cfg(test)]
mod tests;

use super::Lanes;
use super::candidates::Candidates;
use super::kernel;
use super::ops::with_ops;
use super::single::{self, Found, Single};
use crate::cancel::Cancelled;
use crate::engine::crew::{AfterSolution, Stack};
use crate::engine::driver::{Driver, Node};
use crate::grid::Grid;
use fearless_simd::prelude::*;

/// After so many backtracks the lanes take over. They are only faster while nearly all of them have work.
const HAND_OVER: u32 = 256;

impl Lanes {
    /// Looks for up to `limit` solutions of one puzzle.
    pub fn solve_one(&mut self, puzzle: &Grid, limit: u64) -> Result<Found, Cancelled> {
        let mut found = Found::NOTHING;
        if !self.search_one(puzzle, None, limit, HAND_OVER, &mut found) {
            let first = self.find(puzzle, None, 1);
            (found.solution, found.guesses) = (first.solution, found.guesses + first.guesses);
        }
        self.cancel.check().map(|()| found)
    }

    /// Like [`Lanes::solve_one`], but with a limit over 1 it may give any of several solutions.
    /// `struck` is a cell and a digit that it may not hold.
    #[inline]
    pub(in crate::engine) fn find(
        &mut self,
        puzzle: &Grid,
        struck: Option<(usize, u8)>,
        limit: u64,
    ) -> Found {
        let mut found = Found::NOTHING;
        self.search_one(puzzle, struck, limit, HAND_OVER, &mut found);
        found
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
        limit == 0
            || with_ops!(self.level, ops => single::search(ops.token(), single, puzzle, struck, limit, backtracks, found))
            || self.hand_over(limit, found)
    }

    #[inline(never)]
    fn hand_over(&mut self, limit: u64, found: &mut Found) -> bool {
        let has_first = found.count > 0;
        let driver = &mut Finish { single: Some(&self.single), found, has_first, limit };
        // The callers of `find` ask for themselves whether the work was cancelled.
        _ = with_ops!(self.level, ops => kernel::run(ops, &mut self.tiles, &mut self.crew, &self.cancel, driver));
        has_first || found.count <= 1
    }
}

/// Finishes on the lanes a search that was begun alone.
struct Finish<'a> {
    /// The search, until a lane has taken it over.
    single: Option<&'a Single>,
    found: &'a mut Found,
    has_first: bool,
    limit: u64,
}

impl Driver<Candidates> for Finish<'_> {
    #[inline(always)]
    fn start<S: Simd>(
        &mut self,
        _: S,
        first: &mut Candidates,
        stack: &mut Stack<'_, Candidates>,
    ) -> Option<usize> {
        let mut rest = self.single.take()?.rest();
        *first = rest.next_back()?;
        rest.for_each(|part| *stack.push() = part);
        Some(0)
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
    fn guess(&mut self, _: usize) -> bool {
        self.found.guesses += 1;
        true
    }
}
