//! The lanes as the backtracker sees them: grids, a round, and a guess.

use super::candidates::Candidates;
use super::examine::{Vectors, examine};
use super::ops::LaneOps;
use super::tiles::Tiles;
use crate::cancel::{Cancel, Cancelled};
use crate::engine::backtrack::{self, Kernel, Outcome};
use crate::engine::crew::{Crew, Stack};
use crate::engine::driver::Driver;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// Runs the searches of `driver`.
#[simd]
pub(super) fn run<B: LaneOps, D: Driver<Candidates>>(
    ops: B,
    tiles: &mut Tiles,
    crew: &mut Crew<Candidates, 1>,
    cancel: &Cancel,
    driver: &mut D,
) -> Result<(), Cancelled> {
    let kernel = &mut LaneKernel { ops, tiles, vectors: Vectors::new(ops) };
    backtrack::run(ops.token(), kernel, crew, cancel, driver)
}

struct LaneKernel<'a, B: LaneOps> {
    ops: B,
    tiles: &'a mut Tiles,
    vectors: Vectors<B>,
}

impl<B: LaneOps> Kernel<1> for LaneKernel<'_, B> {
    type Node = Candidates;
    const LANES: usize = B::V::LEN;
    const ROUNDS_PER_POLL: u32 = 32;

    #[inline(always)]
    fn get(&self, lane: usize, grid: &mut Candidates) {
        self.tiles.get::<B>(lane, &mut grid.0);
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, grid: &Candidates) {
        self.tiles.set::<B>(lane, &grid.0);
    }

    #[inline(always)]
    fn deduce(&mut self, [busy]: [u64; 1]) -> Outcome<1> {
        examine(self.ops, self.tiles, &mut self.vectors, busy)
    }

    /// Tries a cell's lowest digit, and stacks a copy of the grid with the others.
    #[inline(always)]
    fn guess(&mut self, lane: usize, stack: &mut Stack<'_, Candidates>) {
        let cell = usize::from(self.vectors.choice[lane % B::V::LEN] & 127);
        let mask = *self.tiles.cell::<B>(lane, cell);
        let tried = mask & mask.wrapping_neg();
        let others = stack.push();
        self.get(lane, others);
        *others.cell(cell) = mask ^ tried;
        *self.tiles.cell::<B>(lane, cell) = tried;
        // A filled cell can win the choice over cells of nine candidates. Then there is nothing to keep.
        stack.top -= u16::from(mask == tried);
    }
}
