//! The lanes as the backtracker sees them: grids, stacks, a round, and a guess.

use super::candidates::{Candidates, plain_mask};
use super::examine::{Vectors, examine};
use super::ops::{LaneOps, MAX_LANES};
use super::tiles::Tiles;
use crate::any_grid::Size;
use crate::cancel::Cancel;
use crate::engine::backtrack::{self, Kernel, Outcome};
use crate::engine::crew::{Crew, Stacks};
use crate::engine::driver::Driver;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use std::borrow::Borrow;

/// A guess fills a cell, so no stack is deeper than this, even with the lane's own grid on top.
pub(super) const MAX_DEPTH: usize = 82;

/// All the memory that searches side by side need.
pub(super) struct Memory {
    tiles: Tiles,
    /// Grids by depth, then lane, so that the shallow levels stay together in cache. It grows within its capacity.
    stacks: Vec<Candidates>,
    pub crew: Crew<1>,
}

impl Memory {
    pub fn new() -> Memory {
        let stacks = Vec::with_capacity(MAX_DEPTH * MAX_LANES);
        Memory { tiles: Tiles::new(), stacks, crew: Crew::new(Size::NINE, 16) }
    }
}

/// Runs the searches of `driver`. Lane 0 begins with `stack` as the search of ticket 0, unless that is empty.
#[simd]
pub(super) fn run<B: LaneOps, D: Driver<Candidates>>(
    ops: B,
    memory: &mut Memory,
    stack: &mut dyn Iterator<Item = Candidates>,
    cancel: &Cancel,
    driver: &mut D,
) {
    let Memory { tiles, stacks, crew } = memory;
    let mut kernel = LaneKernel { ops, tiles, stacks, vectors: Vectors::new(ops) };
    let mut last = None;
    for (depth, grid) in stack.enumerate() {
        *kernel.entry(0, depth) = grid;
        last = Some(depth);
    }
    if let Some(top) = last {
        kernel.restore(0, 0, top);
        crew.begin(0, 0);
        crew.lane(0).top = top as u16;
    }
    backtrack::run(ops.token(), &mut kernel, crew, cancel, driver);
}

struct LaneKernel<'a, B: LaneOps> {
    ops: B,
    tiles: &'a mut Tiles,
    stacks: &'a mut Vec<Candidates>,
    vectors: Vectors<B>,
}

impl<B: LaneOps> Kernel<1> for LaneKernel<'_, B> {
    type Node = Candidates;
    const LANES: usize = B::V::LEN;
    const ROUNDS_PER_POLL: u32 = 32;

    #[inline(always)]
    fn get(&mut self, lane: usize) -> impl Borrow<Candidates> {
        self.tiles.get::<B>(lane)
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, grid: &Candidates) {
        self.tiles.set::<B>(lane, &grid.0);
    }

    #[inline(always)]
    fn entry(&mut self, lane: usize, depth: usize) -> &mut Candidates {
        backtrack::entry(self.stacks, depth * B::V::LEN + lane)
    }

    #[inline(always)]
    fn deduce(&mut self, [busy]: [u64; 1]) -> Outcome<1> {
        examine(self.ops, self.tiles, &mut self.vectors, busy)
    }

    /// Tries a cell's lowest digit, and stacks a copy of the grid with the others.
    #[inline(always)]
    fn guess(&mut self, lane: usize, top: u16) -> u16 {
        let cell = usize::from(self.vectors.choice[lane % B::V::LEN] & 127);
        let mask = *self.tiles.cell::<B>(lane, cell);
        let tried = mask & mask.wrapping_neg();
        self.save(lane, top.into());
        *self.entry(lane, top.into()).cell(cell) = mask ^ tried;
        *self.tiles.cell::<B>(lane, cell) = tried;
        // A filled cell can win the choice over cells of nine candidates. Then there is nothing to keep.
        top + u16::from(mask != tried)
    }
}

impl<B: LaneOps> Stacks for LaneKernel<'_, B> {
    #[inline(always)]
    fn save(&mut self, lane: usize, depth: usize) {
        let entry = backtrack::entry(self.stacks, depth * B::V::LEN + lane);
        self.tiles.copy_to::<B>(lane, &mut entry.0);
    }

    #[inline(always)]
    fn restore(&mut self, lane: usize, owner: usize, depth: usize) {
        self.tiles.set::<B>(lane, &self.stacks[depth * B::V::LEN + owner].0);
    }

    fn unite(&mut self, entries: &mut dyn Iterator<Item = (usize, usize)>, masks: &mut [u16]) {
        masks.fill(0);
        for (lane, depth) in entries {
            masks.iter_mut().zip(self.entry(lane, depth).0.as_flattened()).for_each(|(all, own)| *all |= own);
        }
        masks.iter_mut().for_each(|mask| *mask = plain_mask(*mask));
    }
}
