//! A random way to turn a grid into an equivalent one.

#[cfg(test)]
mod tests;

use super::ORDERS_OF_THREE;
use crate::grid::Grid;
use crate::random::{Dice, Random};
use crate::table::table;
use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};
use std::hint::select_unpredictable;

/// An arrangement of the cells and a relabelling of the digits.
///
/// Row `r`, column `c` of the result is `digits[grid[rows[r] + columns[c]]]`. One of `rows` and `columns`
/// counts in steps of 9 and the other in steps of 1; transposing only exchanges the steps.
/// Each table is padded with zeros to the size of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transform {
    rows: [u8; 16],
    columns: [u8; 16],
    /// `digits[0]` is 0, so blanks stay blank.
    digits: [u8; 16],
}

impl Transform {
    /// Draws evenly from all 3,359,232 * 9! transforms.
    ///
    /// A seed gives the same copies in every release, so what is drawn, and in which order, is frozen.
    #[inline(always)]
    pub fn random(random: &mut Random) -> Transform {
        let mut dice = random.dice();
        let transposes = dice.roll(2) == 1;
        let (rows, columns) = (random_lines(&mut dice), random_lines(&mut dice));
        // A line is a byte and at most 8, so the products do not carry.
        Transform {
            rows: select_unpredictable(transposes, rows, 9 * rows).to_le_bytes(),
            columns: select_unpredictable(transposes, 9 * columns, columns).to_le_bytes(),
            digits: random_digits(&mut random.dice()).to_le_bytes(),
        }
    }

    /// The transformed grid. Blanks stay blank.
    pub fn apply(&self, grid: &Grid) -> Grid {
        let mut result = Grid::EMPTY;
        for (cells, row) in result.0.as_chunks_mut::<9>().0.iter_mut().zip(self.rows) {
            for (cell, column) in cells.iter_mut().zip(self.columns) {
                *cell = self.digits[usize::from(grid.0[usize::from(row + column)])];
            }
        }
        result
    }

    /// Fills `copies` with a puzzle and its solution under one random transform after another.
    /// It gives what [`Transform::random`] and [`Transform::apply`] give, with vectors.
    pub fn copy_pair(level: Level, random: &mut Random, pair: &[Grid; 2], copies: &mut [[Grid; 2]]) {
        dispatch!(level, simd => for copy in copies {
            Transform::random(random).gather_pair(simd, pair, copy);
        });
    }

    /// A digit takes four bits, so the two grids travel as the halves of one byte.
    #[inline(always)]
    fn gather_pair<S: Simd>(&self, simd: S, [a, b]: &[Grid; 2], copy: &mut [Grid; 2]) {
        let (rows, columns) = (table(simd, &self.rows), table(simd, &self.columns));
        let digits = table(simd, &self.digits);
        let (blocks_of_a, blocks_of_b) = (a.0.as_chunks::<16>().0, b.0.as_chunks::<16>().0);
        let mut blocks = [u8x32::splat(simd, 0); 5];
        for (number, block) in blocks.iter_mut().enumerate() {
            *block = table(simd, &blocks_of_a[number]) | table(simd, &blocks_of_b[number]) << 4;
        }
        let last_cell = u8x32::splat(simd, a.0[80] | b.0[80] << 4);

        let [mut a, mut b] = [[u8x32::splat(simd, 0); 3]; 2];
        for (span, (row_of, column_of)) in SPANS.into_iter().enumerate() {
            let sources =
                rows.swizzle_dyn_within_blocks(row_of) + columns.swizzle_dyn_within_blocks(column_of);
            // A byte shuffle reaches 16 cells, so each lane looks into every block and keeps its own.
            let mut cells = last_cell;
            for (number, block) in (0u8..).zip(blocks) {
                let is_here = (sources & 0xF0).simd_eq(16 * number);
                cells = is_here.select(block.swizzle_dyn_within_blocks(sources & 15), cells);
            }
            a[span] = digits.swizzle_dyn_within_blocks(cells & 15);
            b[span] = digits.swizzle_dyn_within_blocks(cells >> 4);
        }
        join(a, &mut copy[0]);
        join(b, &mut copy[1]);
    }
}

/// The row and the column of each cell, in three spans of 32. Lanes past the grid repeat its last cell.
const SPANS: [([u8; 32], [u8; 32]); 3] = table!(3, |span| {
    let cells = table!(32, |at| if 32 * span + at < 81 { (32 * span + at) as u8 } else { 80 });
    (table!(32, |at| cells[at] / 9), table!(32, |at| cells[at] % 9))
});

/// Writes the grid whose cells are in these spans.
#[inline(always)]
fn join<S: Simd>([first, second, third]: [u8x32<S>; 3], grid: &mut Grid) {
    first.store_slice(&mut grid.0[..32]);
    second.store_slice(&mut grid.0[32..64]);
    grid.0[64..].copy_from_slice(&third.as_slice()[..17]);
}

/// A look-up table for `swizzle_dyn_within_blocks`.
#[inline(always)]
fn table<S: Simd>(simd: S, entries: &[u8; 16]) -> u8x32<S> {
    u8x32::block_splat(u8x16::from_slice(simd, entries))
}

/// Draws one of the 6^4 orders of nine lines that keep the bands whole, a byte for each line.
#[inline]
fn random_lines(dice: &mut Dice) -> u128 {
    BAND_STARTS[dice.roll(6)] + LINES_IN_BANDS[dice.roll(216)]
}

/// For each order of the bands, and a byte for each of nine places: the first line of the band there.
static BAND_STARTS: [u128; 6] = table!(6, |order| {
    u128::from_le_bytes(table!(16, |place| if place < 9 { 3 * ORDERS_OF_THREE[order][place / 3] } else { 0 }))
});

/// For each choice of three orders, and a byte for each of nine places: which line of its band is there.
static LINES_IN_BANDS: [u128; 216] = table!(216, |choice| {
    let orders = [choice / 36, choice / 6 % 6, choice % 6];
    u128::from_le_bytes(table!(16, |at| if at < 9 { ORDERS_OF_THREE[orders[at / 3]][at % 3] } else { 0 }))
});

/// Draws one of the 9! relabellings, a byte for the blank and each digit.
/// Unlike the swaps of a shuffle, this stays in registers.
#[inline]
fn random_digits(dice: &mut Dice) -> u128 {
    let six = ORDERS_OF_SIX[dice.roll(720)];
    let seven = prepend(six, dice.roll(7)) as u64;
    let eight = prepend(seven, dice.roll(8)) as u64;
    prepend(eight, dice.roll(9)) << 8
}

/// Every order of the digits 1 to 6, a byte each.
static ORDERS_OF_SIX: [u64; 720] = table!(720, |index| {
    let (mut digits, mut count, mut rest) = (0, 1, index);
    while count <= 6 {
        (digits, rest, count) = (prepend(digits, rest % count) as u64, rest / count, count + 1);
    }
    digits
});

/// Extends an order of up to eight digits: `rank + 1` comes first, and the digits over `rank` go up by one.
#[inline]
const fn prepend(digits: u64, rank: usize) -> u128 {
    const ONES: u64 = 0x0101_0101_0101_0101;
    // Adding 127 - rank sets the top bit of exactly the bytes that are over `rank`.
    let rises = (digits + (127 - rank as u64) * ONES) >> 7 & ONES;
    ((digits + rises) as u128) << 8 | (rank as u128 + 1)
}
