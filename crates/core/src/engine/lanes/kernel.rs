//! The lanes as the backtracker sees them: grids, a round, and a guess.

use super::candidates::{ALL, Candidates};
use super::choose::{Census, choose, count, covered};
use super::ops::LaneOps;
use super::propagate::propagate;
use super::tiles::{Cells, Tiles, load, store};
use crate::cancel::{Cancel, Cancelled};
use crate::engine::backtrack::{self, Kernel, Outcome};
use crate::engine::crew::{Crew, Stack};
use crate::engine::driver::Driver;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// A lane guesses when its last sweep narrowed at most this many triads.
pub(super) const STALLED: u16 = 2;

/// Runs the searches of `driver`.
#[simd]
pub(super) fn run<B: LaneOps, D: Driver<Candidates>>(
    ops: B,
    tiles: &mut Tiles,
    crew: &mut Crew<Candidates, 1>,
    cancel: &Cancel,
    driver: &mut D,
) -> Result<(), Cancelled> {
    let vectors =
        Vectors { cells: [ops.splat(ALL); _], census: Census::new(ops.splat(0)), choice: ops.splat(0) };
    backtrack::run(ops.token(), &mut LaneKernel { ops, tiles, vectors }, crew, cancel, driver)
}

struct LaneKernel<'a, B: LaneOps> {
    ops: B,
    tiles: &'a mut Tiles,
    vectors: Vectors<B>,
}

/// The scratch vectors of a round.
struct Vectors<B: LaneOps> {
    cells: Cells<B>,
    census: Census<B::V>,
    /// For each stalled lane, the cell to guess in, in the low seven bits.
    choice: B::V,
}

/// Transposes, sweeps, counts, chooses, and transposes back.
/// This is the same for all drivers, so it is compiled once for each back end.
#[inline(never)]
#[simd]
fn round<B: LaneOps>(ops: B, tiles: &mut Tiles, vectors: &mut Vectors<B>, busy: u64) -> Outcome<1> {
    let Vectors { cells, census, choice } = vectors;
    load(ops, tiles, cells);
    let swept = propagate(ops, cells);
    let (empty, filled) = count(ops, cells, census);
    let sound = swept.fit.simd_eq(ALL) & swept.most.simd_le(3 << B::TALLY_SHIFT);
    let alive = busy & sound.to_bitmask() & !empty;
    let solved = if alive & filled == 0 { 0 } else { alive & filled & covered(ops, cells) };
    let stalled = alive & !filled & swept.narrowed.simd_le(STALLED).to_bitmask();
    if stalled != 0 {
        *choice = choose(ops, census);
    }
    store(ops, cells, tiles);
    Outcome { solved: [solved], over: [busy & (!alive | filled)], stalled: [stalled] }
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
        round(self.ops, self.tiles, &mut self.vectors, busy)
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
