//! The vector half of a round: transpose, sweep, count, choose, and transpose back.

use super::candidates::ALL;
use super::choose::{Census, choose, count, covered};
use super::ops::LaneOps;
use super::propagate::propagate;
use super::tiles::{Cells, Tiles, load, store};
use crate::engine::backtrack::Outcome;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// A lane guesses when its last sweep narrowed at most this many triads.
pub(super) const STALLED: u16 = 2;

/// The scratch vectors of a round.
pub(super) struct Vectors<B: LaneOps> {
    cells: Cells<B>,
    census: Census<B::V>,
    /// For each stalled lane, the cell to guess in, in the low seven bits.
    pub choice: B::V,
}

impl<B: LaneOps> Vectors<B> {
    #[inline(always)]
    pub fn new(ops: B) -> Vectors<B> {
        Vectors { cells: [ops.splat(ALL); _], census: Census::new(ops.splat(0)), choice: ops.splat(0) }
    }
}

/// This is the same for all drivers, so it is compiled once for each back end.
#[inline(never)]
#[simd]
pub(super) fn examine<B: LaneOps>(
    ops: B,
    tiles: &mut Tiles,
    vectors: &mut Vectors<B>,
    busy: u64,
) -> Outcome<1> {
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
