//! The lanes' round for one grid. Each step is that of `lanes/propagate.rs` and `lanes/kernel.rs`,
//! which explain it, with all nine boxes at once in place of all lanes.

use super::board::{NINE_BOXES, Vectors, above_and_below, beside};
use crate::engine::each;
use crate::engine::lanes::candidates::ALL;
use crate::engine::lanes::kernel::STALLED;
use crate::engine::lanes::ops::tally;
use crate::engine::lanes::propagate::{CALM, CROWDED, Extras, HIDDEN};
use fearless_simd::{mask16x16, prelude::*, u16x16};

/// What a round leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Dead,
    Solved,
    /// Little hope from another round.
    Stalled,
    Progressing,
}

/// What the sweeps learned about each box.
struct Swept<S: Simd> {
    /// The digits that the last sweep found room for.
    fit: u16x16<S>,
    /// The most digits that one triad must hold, as a tally.
    most: u16x16<S>,
    /// How many of the 27 triads the last sweep narrowed.
    narrowed: u32,
}

impl<S: Simd> Swept<S> {
    /// The boxes in which they met no contradiction.
    #[inline(always)]
    fn sound(&self) -> mask16x16<S> {
        ((self.fit ^ ALL) | self.most.saturating_sub(3 << 4)).simd_eq(0)
    }
}

/// Four sweeps and a verdict.
#[inline(always)]
pub(super) fn round<S: Simd>(simd: S, cells: &mut Vectors<S>) -> State {
    let zero = u16x16::splat(simd, 0);
    let mut swept = Swept { fit: zero, most: zero, narrowed: 27 };
    sweep::<S, true, 0>(cells, &mut swept);
    sweep::<S, false, HIDDEN>(cells, &mut swept);
    sweep::<S, true, { HIDDEN | CROWDED }>(cells, &mut swept);
    // No lane can leave a round early, but here it saves a twentieth of the time on hard puzzles.
    if swept.sound().any_false() {
        return State::Dead;
    }
    sweep::<S, false, { HIDDEN | CROWDED | CALM }>(cells, &mut swept);

    let (mut least, mut sum) = (cells[0], cells[0]);
    each!(c < 3 {
        least[c] = cells[0][c].min(cells[1][c]).min(cells[2][c]);
        sum[c] = cells[0][c] + cells[1][c] + cells[2][c];
    });
    if (swept.sound() & !least[0].min(least[1]).min(least[2]).simd_eq(0)).any_false() {
        State::Dead
    // Where a box has every digit, its masks add up to `ALL` only if it has each in just one cell.
    } else if (sum[0] + sum[1] + sum[2]).simd_eq(ALL).all_true() && covered(cells) {
        State::Solved
    } else if swept.narrowed <= u32::from(STALLED) {
        State::Stalled
    } else {
        State::Progressing
    }
}

/// Sweeps the three bands, whose lines are rows, or the three stacks.
#[inline(always)]
fn sweep<S: Simd, const ROWS: bool, const EXTRAS: Extras>(cells: &mut Vectors<S>, swept: &mut Swept<S>) {
    let mut lines = if ROWS { *cells } else { transposed(cells) };
    let (mut held, mut singles) = (lines[0], lines[0]);
    each!(line < 3 {
        let [x, y, z] = lines[line];
        held[line] = x | y | z;
        singles[line] = if_single(x) | if_single(y) | if_single(z);
    });
    // The lanes take a single from the rest of its line. Taking it from the rest of its box leaves
    // the same matchings, and needs no shuffle.
    let (mut open, mut others) = (held, [[held[0]; 2]; 3]);
    each!(line < 3 {
        open[line] &= !(singles[(line + 1) % 3] | singles[(line + 2) % 3]);
        others[line] = if ROWS { beside(open[line]) } else { above_and_below(open[line]) };
    });
    let mut fits = open;
    each!(line < 3 {
        let (p, q) = (others[(line + 1) % 3], others[(line + 2) % 3]);
        fits[line] &= (p[0] & q[1]) | (p[1] & q[0]);
    });
    swept.fit = fits[0] | fits[1] | fits[2];
    each!(line < 3 {
        let [x, y, z] = lines[line];
        // Likewise, a digit with one triad left in its box has one left in that line.
        let must = fits[line] & !(fits[(line + 1) % 3] | fits[(line + 2) % 3]);
        let mut allowed = fits[line];
        if EXTRAS & CALM != 0 {
            swept.narrowed -= (allowed.simd_eq(held[line]).to_bitmask() & NINE_BOXES).count_ones();
        }
        if EXTRAS & CROWDED != 0 {
            let needed = tally(must);
            swept.most = swept.most.max(needed);
            allowed = needed.simd_eq(3 << 4).select(must, allowed);
        }
        let hidden = must & !((x & y) | (z & (x | y)));
        each!(i < 3 {
            let mask = lines[line][i];
            lines[line][i] = match EXTRAS & HIDDEN {
                0 => mask & allowed,
                _ => (mask & hidden).simd_eq(0).select(mask & allowed, mask & hidden),
            };
        });
    });
    *cells = if ROWS { lines } else { transposed(&lines) };
}

/// Whether every unit has every digit.
#[inline(always)]
fn covered<S: Simd>(cells: &Vectors<S>) -> bool {
    let (mut rows, mut columns) = (cells[0], cells[0]);
    each!(line < 3 {
        rows[line] = cells[line][0] | cells[line][1] | cells[line][2];
        columns[line] = cells[0][line] | cells[1][line] | cells[2][line];
    });
    let mut everywhere = rows[0] | rows[1] | rows[2];
    each!(line < 3 {
        let ([left, right], [up, down]) = (beside(rows[line]), above_and_below(columns[line]));
        everywhere &= (rows[line] | left | right) & (columns[line] | up | down);
    });
    everywhere.simd_eq(ALL).all_true()
}

/// This only renames registers.
#[inline(always)]
fn transposed<S: Simd>(cells: &Vectors<S>) -> Vectors<S> {
    let [[a, b, c], [d, e, f], [g, h, i]] = *cells;
    [[a, d, g], [b, e, h], [c, f, i]]
}

/// The mask itself where it holds one digit, else zero.
#[inline(always)]
fn if_single<S: Simd>(mask: u16x16<S>) -> u16x16<S> {
    // The difference is twice the lowest bit less the mask, which any higher bit takes to zero or below.
    (mask ^ (mask - 1)).saturating_sub(mask - 1)
}
