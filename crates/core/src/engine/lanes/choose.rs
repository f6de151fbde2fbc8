//! Where each lane stands after the sweeps, and in which cell it should guess.

use super::candidates::ALL;
use super::minus_one_if;
use super::ops::LaneOps;
use super::tiles::Cells;
use crate::engine::each;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// The cells counted, for every lane. The counts of filled cells are negative, as comparisons give them.
pub(super) struct Census<V> {
    /// Each cell's candidates, as a tally.
    tallies: [V; 81],
    /// Minus the filled cells of each row's triads, by row and stack.
    across: [[V; 3]; 9],
    /// Minus the filled cells of each column's triads, by band and column.
    down: [[V; 9]; 3],
}

impl<V: Copy> Census<V> {
    pub fn new(zero: V) -> Census<V> {
        Census { tallies: [zero; 81], across: [[zero; 3]; 9], down: [[zero; 9]; 3] }
    }
}

/// Fills in the census. Returns two sets of lanes: those with a cell that has no candidate,
/// and those with one candidate in every cell.
#[simd]
pub(super) fn count<B: LaneOps>(ops: B, cells: &Cells<B>, census: &mut Census<B::V>) -> (u64, u64) {
    let zero = ops.splat(0);
    let (mut least, mut total) = ([ops.splat(ALL); 3], zero);
    for band in 0..3 {
        each!(stack < 3 {
            let mut down = [zero; 3];
            each!(r < 3 {
                let mut across = zero;
                each!(c < 3 {
                    let cell = 27 * band + 9 * r + 3 * stack + c;
                    least[c] = least[c].min(cells[cell]);
                    census.tallies[cell] = ops.tally(cells[cell]);
                    let filled = minus_one_if::<B>(census.tallies[cell].simd_eq(1 << B::TALLY_SHIFT));
                    across += filled;
                    down[c] += filled;
                });
                census.across[3 * band + r][stack] = across;
                total += across;
            });
            census.down[band][3 * stack..][..3].copy_from_slice(&down);
        });
    }
    let empty = least[0].min(least[1]).min(least[2]).simd_eq(0);
    (empty.to_bitmask(), total.simd_eq(81u16.wrapping_neg()).to_bitmask())
}

/// The lanes in which every unit has every digit. With one candidate in every cell, that is a solution.
#[simd]
pub(super) fn covered<B: LaneOps>(ops: B, cells: &Cells<B>) -> u64 {
    let zero = ops.splat(0);
    let mut everywhere = ops.splat(ALL);
    let mut columns = [zero; 9];
    for band in cells.as_chunks::<27>().0 {
        let mut boxes = [zero; 3];
        for row in band.as_chunks::<9>().0 {
            let mut line = zero;
            each!(stack < 3 {
                let triad = row[3 * stack] | row[3 * stack + 1] | row[3 * stack + 2];
                boxes[stack] |= triad;
                line |= triad;
                each!(c < 3 { columns[3 * stack + c] |= row[3 * stack + c] });
            });
            everywhere &= line;
        }
        everywhere &= boxes[0] & boxes[1] & boxes[2];
    }
    for column in columns {
        everywhere &= column;
    }
    everywhere.simd_eq(ALL).to_bitmask()
}

/// For each lane, the cell to guess in, in the low seven bits.
///
/// It is the cell with the fewest candidates. Among those it is the one with the fewest filled cells in its
/// row, column and box, where a guess affects the most. But filled cells in its own two triads count in its
/// favour, which saves a third of the guesses on hard puzzles. All that is packed into a key, and the least wins:
///
/// ```text
/// bits 15 to 13: candidates - 2     12 to 7: 16 + filled around - 3 * filled in its triads     6 to 0: cell
/// ```
///
/// For a filled cell, `candidates - 2` wraps round to 7. So it comes last, with the cells of nine candidates.
#[simd]
pub(super) fn choose<B: LaneOps>(ops: B, census: &Census<B::V>) -> B::V {
    let Census { tallies, across, down } = census;
    let mut columns = down[0];
    for (column, filled) in columns.iter_mut().enumerate() {
        *filled += down[1][column] + down[2][column];
    }
    let mut best = [ops.splat(u16::MAX); 3];
    for band in 0..3 {
        let across = &across[3 * band..][..3];
        let mut rows = [ops.splat(0); 3];
        each!(r < 3 { rows[r] = across[r][0] + across[r][1] + across[r][2] });
        let corner = ops.splat((6 << 13 | 16 << 7) + 27 * band as u16);
        each!(stack < 3 {
            let in_box = across[0][stack] + across[1][stack] + across[2][stack];
            let mut by_column = [corner; 3];
            each!(c < 3 {
                let (triad, column) = (down[band][3 * stack + c], columns[3 * stack + c]);
                by_column[c] += ((triad * 3 - column - in_box) << 7) + (3 * stack + c) as u16;
            });
            each!(r < 3 {
                let by_row = ((across[r][stack] * 3 - rows[r]) << 7) + 9 * r as u16;
                each!(c < 3 {
                    let rank = tallies[27 * band + 9 * r + 3 * stack + c] << (13 - B::TALLY_SHIFT);
                    best[c] = best[c].min(rank + by_row + by_column[c]);
                });
            });
        });
    }
    best[0].min(best[1]).min(best[2])
}
