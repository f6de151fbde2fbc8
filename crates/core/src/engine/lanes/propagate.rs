//! Branch-free deductions, for every lane at once.
//!
//! A triad is the three cells that a line shares with a box. A band has nine of them:
//!
//! ```text
//!            box 0       box 1       box 2
//! line 0  [ x  y  z ] [ .  .  . ] [ .  .  . ]     Each digit takes one triad in every line and
//! line 1  [ .  .  . ] [ .  .  . ] [ .  .  . ]     one in every box: three triads that share
//! line 2  [ .  .  . ] [ .  .  . ] [ .  .  . ]     neither, a matching of lines with boxes.
//! ```
//!
//! A sweep keeps a digit only in the triads that are part of such a matching. That one rule finds locked
//! candidates, and clears a filled cell's digit from the other triads of its line and box.
//! Stacks are swept by the same code, with columns as the lines.
//!
//! The digit is not cleared from the two other cells of its own triad. The next sweep runs the other way
//! and has those cells in other triads, so it does that at no cost.

use super::candidates::ALL;
use super::ops::LaneOps;
use super::tiles::Cells;
use crate::engine::each;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use std::hint::black_box;

/// What a sweep does besides matching. Each extra takes time, so only some sweeps of a round have it.
pub(super) type Extras = u8;
/// Finds hidden singles.
pub(super) const HIDDEN: Extras = 1;
/// Notices a triad that must hold three digits, or more. Without this, some sparse grids take
/// tens of thousands of guesses.
pub(super) const CROWDED: Extras = 2;
/// Counts the triads that it leaves as they were.
pub(super) const CALM: Extras = 4;

/// What the sweeps learned about each lane.
#[derive(Clone, Copy)]
pub(super) struct Swept<V> {
    /// The digits that every band and stack has room for. Anything but `ALL` is a contradiction.
    pub fit: V,
    /// The most digits that one triad must hold, as a tally.
    pub most: V,
    /// How many of its 27 triads the last sweep narrowed.
    pub narrowed: V,
}

/// Four sweeps: bands and stacks in turn.
#[inline(always)]
pub(super) fn propagate<B: LaneOps>(ops: B, cells: &mut Cells<B>) -> Swept<B::V> {
    let mut swept = Swept { fit: ops.splat(ALL), most: ops.splat(0), narrowed: ops.splat(27) };
    sweep::<B, 9, 1, 0>(ops, cells, &mut swept);
    sweep::<B, 1, 9, HIDDEN>(ops, cells, &mut swept);
    sweep::<B, 9, 1, { HIDDEN | CROWDED }>(ops, cells, &mut swept);
    sweep::<B, 1, 9, { HIDDEN | CROWDED | CALM }>(ops, cells, &mut swept);
    swept
}

/// Sweeps the three bands (`LINE` = 9, `STEP` = 1) or the three stacks (`LINE` = 1, `STEP` = 9).
#[simd]
fn sweep<B: LaneOps, const LINE: usize, const STEP: usize, const EXTRAS: Extras>(
    ops: B,
    cells: &mut Cells<B>,
    swept: &mut Swept<B::V>,
) {
    for band in 0..3 {
        let cells = &mut cells[3 * LINE * band..][..2 * LINE + 8 * STEP + 1];
        sweep_band::<B, LINE, STEP, EXTRAS>(ops, cells, swept);
    }
}

/// One band or stack. `line` numbers its lines, `t` the triads of a line, and `i` the cells of a triad.
#[inline(always)]
fn sweep_band<B: LaneOps, const LINE: usize, const STEP: usize, const EXTRAS: Extras>(
    ops: B,
    cells: &mut [B::V],
    swept: &mut Swept<B::V>,
) {
    // Step 1: the digits that are open to each triad. They are the candidates of its cells, less the digits
    // of the filled cells in the rest of its line.
    let mut open = [[ops.splat(0); 3]; 3];
    each!(line < 3 {
        let mut singles = [ops.splat(0); 3];
        each!(t < 3 {
            let at = line * LINE + 3 * t * STEP;
            let (x, y, z) = (cells[at], cells[at + STEP], cells[at + 2 * STEP]);
            open[line][t] = x | y | z;
            singles[t] = if_single(ops, x) | if_single(ops, y) | if_single(ops, z);
        });
        each!(t < 3 { open[line][t] &= !(singles[(t + 1) % 3] | singles[(t + 2) % 3]) });
    });
    // Reading the cells again is cheaper than the spills that keeping them would take.
    let cells = &mut black_box(cells)[..2 * LINE + 8 * STEP + 1];
    each!(line < 3 {
        // Step 2: a digit fits a triad if the other two lines, `p` and `q`, can take it in the other two boxes,
        // one way round or the other.
        let (p, q) = (open[(line + 1) % 3], open[(line + 2) % 3]);
        let mut fits = open[line];
        each!(t < 3 { fits[t] &= (p[(t + 1) % 3] & q[(t + 2) % 3]) | (p[(t + 2) % 3] & q[(t + 1) % 3]) });
        // Step 3: every matching passes through line 0, so a digit that fits nowhere there has none.
        if line == 0 {
            swept.fit &= fits[0] | fits[1] | fits[2];
        }
        each!(t < 3 {
            let at = line * LINE + 3 * t * STEP;
            let (x, y, z) = (cells[at], cells[at + STEP], cells[at + 2 * STEP]);
            // Step 4: the triad must hold the digits that fit no other triad of its line.
            let must = fits[t] & !(fits[(t + 1) % 3] | fits[(t + 2) % 3]);
            let mut allowed = fits[t];
            // Step 5: the count of narrowed triads starts at 27, and drops for each that keeps all its digits.
            if EXTRAS & CALM != 0 {
                swept.narrowed += super::minus_one_if::<B>(allowed.simd_eq(z | (x | y)));
            }
            // Step 6: three such digits leave no room for others. Four are a contradiction, seen in `most`.
            if EXTRAS & CROWDED != 0 {
                let needed = ops.tally(must);
                swept.most = swept.most.max(needed);
                allowed = needed.simd_eq(3 << B::TALLY_SHIFT).select(must, allowed);
            }
            // Step 7: a digit that it must hold, and that no two of its cells share, is a hidden single.
            let hidden = must & !((x & y) | (z & (x | y)));
            // Step 8: each cell keeps the allowed digits, or if it has a hidden single, that alone.
            each!(i < 3 {
                let mask = [x, y, z][i];
                cells[at + i * STEP] = match EXTRAS & HIDDEN {
                    0 => mask & allowed,
                    _ => ops.remove_if(mask & allowed, allowed ^ hidden, mask & hidden),
                };
            });
        });
    });
}

/// The mask itself where it holds one digit, else zero.
#[inline(always)]
fn if_single<B: LaneOps>(ops: B, mask: B::V) -> B::V {
    ops.remove_if(mask, mask, mask & (mask - 1))
}
