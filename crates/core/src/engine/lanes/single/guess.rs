//! The lanes' guess, for one grid. `lanes/choose.rs` explains the key by which the cell is chosen.

use super::board::{CORNERS, Vectors, above_and_below, beside};
use crate::engine::each;
use crate::engine::lanes::ops::tally;
use fearless_simd::{prelude::*, u16x16};

/// Leaves only the lowest digit in the chosen cell, and returns the grid that has the others there.
/// Gives `None` if every cell is filled.
#[inline(always)]
pub(super) fn guess<S: Simd>(simd: S, cells: &mut Vectors<S>) -> Option<Vectors<S>> {
    let keys = keys(simd, cells)?;
    let mut least = keys[0];
    each!(c < 3 { least[c] = keys[0][c].min(keys[1][c]).min(keys[2][c]) });
    let in_box = least[0].min(least[1]).min(least[2]);
    let [left, right] = beside(in_box);
    let in_band = in_box.min(left).min(right);
    let [above, below] = above_and_below(in_band);
    let best = in_band.min(above).min(below);

    let mut others = *cells;
    each!(r < 3 {
        each!(c < 3 {
            let chosen = minus_one_if_equal(keys[r][c], best);
            // `mask & (mask - 1)` drops the lowest digit. In any other cell this is `mask & mask`.
            others[r][c] &= cells[r][c] + chosen;
            cells[r][c] ^= others[r][c] & chosen;
        });
    });
    Some(others)
}

#[inline(always)]
fn keys<S: Simd>(simd: S, cells: &Vectors<S>) -> Option<Vectors<S>> {
    let zero = u16x16::splat(simd, 0);
    let mut keys = *cells;
    // Minus the filled cells of each triad.
    let (mut across, mut down) = ([zero; 3], [zero; 3]);
    each!(r < 3 {
        each!(c < 3 {
            let candidates = tally(cells[r][c]);
            let filled = minus_one_if_equal(candidates, zero + (1 << 4));
            keys[r][c] = candidates << (13 - 4);
            across[r] += filled;
            down[c] += filled;
        });
    });
    let in_box = across[0] + across[1] + across[2];
    if in_box.simd_eq(9u16.wrapping_neg()).all_true() {
        return None;
    }
    let corners = u16x16::simd_from(simd, CORNERS) + (6 << 13 | 16 << 7);
    let (mut by_row, mut by_column) = ([zero; 3], [zero; 3]);
    each!(line < 3 {
        let ([left, right], [above, below]) = (beside(across[line]), above_and_below(down[line]));
        by_row[line] = ((across[line] + across[line] - left - right - in_box) << 7) + corners + 9 * line as u16;
        by_column[line] = ((down[line] + down[line] - above - below) << 7) + line as u16;
    });
    each!(r < 3 { each!(c < 3 { keys[r][c] += by_row[r] + by_column[c] }) });
    Some(keys)
}

#[inline(always)]
fn minus_one_if_equal<S: Simd>(a: u16x16<S>, b: u16x16<S>) -> u16x16<S> {
    a.simd_eq(b).select(u16x16::splat(a.simd, u16::MAX), u16x16::splat(a.simd, 0))
}
