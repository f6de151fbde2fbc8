//! The cell to guess in, for every lane at once, with adders and comparators made of planes.
//!
//! A cell with two candidates beats any other open cell. Among those, the guess that reaches furthest wins: many
//! open cells in the cell's row, column and box, and few in its own two triads. A tie goes to the earlier cell.

use super::board::{Plane, no_lanes};
use super::sweep::{BESIDE, Findings};
use crate::engine::each;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// A number in each lane, lowest bit first. The compiler drops the bits that are always zero.
type Number<P> = [P; 5];

/// Adds two numbers under 16.
#[inline(always)]
fn add<S: Simd, P: SimdInt<S>>(zero: P, a: Number<P>, b: Number<P>) -> Number<P> {
    let (mut sum, mut carry) = (a, zero);
    each!(k < 4 {
        let half = a[k] ^ b[k];
        (sum[k], carry) = (half ^ carry, (a[k] & b[k]) | (half & carry));
    });
    sum[4] = carry;
    sum
}

/// How many of three are set, as a number of two bits.
#[inline(always)]
fn count<S: Simd, P: SimdInt<S>>(a: P, b: P, c: P) -> [P; 2] {
    [a ^ b ^ c, (a & b) | ((a ^ b) & c)]
}

/// Returns the planes of the cell's code. They mean nothing in a lane without an open cell.
#[inline(never)]
#[simd]
pub(super) fn choose<S: Simd>(simd: S, found: &Findings<S>) -> [Plane<S>; 8] {
    let zero = no_lanes(simd);
    // The open cells of each row triad and each column triad.
    let (mut across, mut down) = ([[[zero; 2]; 3]; 9], [[[zero; 2]; 3]; 9]);
    for (place, open) in found.open.iter().enumerate() {
        each!(i < 3 {
            across[place][i] = count(open[3 * i], open[3 * i + 1], open[3 * i + 2]);
            down[place][i] = count(open[i], open[3 + i], open[6 + i]);
        });
    }
    let wide = |[low, high]: [Plane<S>; 2]| [low, high, zero, zero, zero];
    let (mut best, mut choice) = ([zero; 7], [zero; 8]);
    for (place, [left, right, above, below]) in BESIDE.into_iter().enumerate() {
        // Open cells around a cell count for it, and so do filled cells in its own two triads.
        let (mut by_row, mut by_column, mut won) = ([[zero; 5]; 3], [[zero; 5]; 3], zero);
        each!(i < 3 {
            let (own, row, column) = (across[place], across[place][i], down[place][i]);
            let in_row = add(zero, wide(across[left][i]), wide(across[right][i]));
            let in_box = add(zero, wide(own[(i + 1) % 3]), wide(own[(i + 2) % 3]));
            by_row[i] = add(zero, add(zero, in_row, in_box), wide([!row[0], !row[1]]));
            let in_column = add(zero, wide(down[above][i]), wide(down[below][i]));
            by_column[i] = add(zero, in_column, [zero, !column[0], !column[1], zero, zero]);
        });
        // Whether column 1 beats 0, 2 beats 0, and 2 beats 1. That settles the best cell of each row triad.
        let mut beats = [zero; 3];
        each!(at < 3 { beats[at] = greater(&by_column[[1, 2, 2][at]][..4], &by_column[[0, 0, 1][at]][..4], zero) });
        each!(i < 3 {
            let (pair, open) = (&found.pair[place][3 * i..], &found.open[place][3 * i..]);
            let (any_pair, any_open) = (pair[0] | pair[1] | pair[2], open[0] | open[1] | open[2]);
            let mut fit = [zero; 3];
            each!(j < 3 { fit[j] = pair[j] | (open[j] & !any_pair) });
            let third = fit[2] & !(fit[0] & !beats[1]) & !(fit[1] & !beats[2]);
            let second = fit[1] & !third & !(fit[0] & !beats[0]);
            let mut column = by_column[0];
            each!(k < 4 { column[k] = select(third, by_column[2][k], select(second, by_column[1][k], column[k])) });
            let [a, b, c, d, e] = add(zero, by_row[i], column);
            let key = [a, b, c, d, e, any_pair, any_open];
            let better = greater(&key, &best, zero);
            each!(k < 7 { best[k] = select(better, key[k], best[k]) });
            each!(k < 2 { choice[k] = if i >> k & 1 == 1 { choice[k] | better } else { choice[k] & !better } });
            each!(k < 2 { choice[2 + k] = select(better, [second, third][k], choice[2 + k]) });
            won |= better;
        });
        each!(k < 4 { choice[4 + k] ^= (choice[4 + k] ^ (place as u8 >> k & 1).wrapping_neg()) & won });
    }
    choice
}

#[inline(always)]
fn select<S: Simd, P: SimdInt<S>>(set: P, inside: P, outside: P) -> P {
    outside ^ ((inside ^ outside) & set)
}

/// Compares numbers of up to seven bits. Where they are equal, it gives `so_far`.
#[inline(always)]
fn greater<S: Simd, P: SimdInt<S>>(a: &[P], b: &[P], mut so_far: P) -> P {
    each!(k < 7 {
        if k < a.len() {
            so_far = select(a[k] ^ b[k], a[k], so_far);
        }
    });
    so_far
}
