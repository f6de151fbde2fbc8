//! The first candidates for a filled grid.
//!
//! Any of the 18 lines in any of the 1,296 column orders gives the first row `123456789`, so the second row
//! decides. A label is then the number of a column, and each cell of the second row *points* to the column
//! that has its digit in the first. The smallest second row follows the pointers, and starts in one of
//! three ways:
//!
//! ```text
//!   first row    1 2 3 | 4 5 6 | 7 8 9
//!   pure         4 5 6 | 7 8 9 |          each triad points into a single stack
//!   rectangle    4 5 7 | 1     |          mixed, and two columns point to each other
//!   mixed        4 5 7 |       |          each triad points twice into one stack, once into the other
//! ```
//!
//! Each way beats those under it, so only the first that the grid allows is listed.

use super::candidate::{Candidate, IDENTITY, Row};
use super::lines::Lines;
use crate::bits::Ones;
use crate::equivalence::ORDERS_OF_THREE;
use fearless_simd::{prelude::*, u8x16};

/// The first row of the form of every filled grid.
pub(super) const FIRST_ROW: Row = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0, 0, 0, 0, 0];

/// Fills the empty `candidates` with a few openings, among them all that give the smallest second row.
#[inline(always)]
pub(super) fn first_candidates<S: Simd>(simd: S, lines: &Lines, candidates: &mut Vec<Candidate>) {
    let pairs = Pair::all(simd, lines);
    for pair in pairs.iter().filter(|pair| pair.is_pure()) {
        pair.open_pure(lines, candidates);
    }
    if candidates.is_empty() {
        for pair in &pairs {
            for column in pair.rectangle_columns(simd) {
                pair.open_mixed(column as u8, lines, candidates);
            }
        }
    }
    if candidates.is_empty() {
        for pair in &pairs {
            for column in 0..9 {
                pair.open_mixed(column, lines, candidates);
            }
        }
    }
}

/// Two lines of one band, as the first and the second row.
#[derive(Clone, Copy, Default)]
struct Pair {
    lines: [usize; 2],
    /// For each column, where the first line has the digit that the second has there.
    pointers: Row,
}

impl Pair {
    #[inline(always)]
    fn all<S: Simd>(simd: S, lines: &Lines) -> [Pair; 36] {
        let mut column_of = [[0; 16]; 18];
        for (line, column_of) in column_of.iter_mut().enumerate() {
            for column in 0..9 {
                column_of[usize::from(lines.digit(line, column) & 15)] = column;
            }
        }
        let mut pairs = [Pair::default(); 36];
        for (band, pairs) in pairs.as_chunks_mut::<6>().0.iter_mut().enumerate() {
            for (pair, [first, second, _]) in pairs.iter_mut().zip(ORDERS_OF_THREE) {
                let (first, second) = (3 * band + usize::from(first), 3 * band + usize::from(second));
                let pointers =
                    u8x16::from_slice(simd, &column_of[first]).swizzle_dyn(lines.cells(simd, second));
                *pair = Pair { lines: [first, second], pointers: pointers.into() };
            }
        }
        pairs
    }

    #[inline(always)]
    fn target(&self, column: u8) -> u8 {
        self.pointers[usize::from(column)]
    }

    /// If one triad points into a single stack, all three do.
    #[inline(always)]
    fn is_pure(&self) -> bool {
        let [a, b, c] = [0, 1, 2].map(|column| self.target(column) / 3);
        (a == b) & (b == c)
    }

    /// The columns whose target points back to them.
    #[inline(always)]
    fn rectangle_columns<S: Simd>(&self, simd: S) -> Ones<u32> {
        let pointers = u8x16::from_slice(simd, &self.pointers);
        Ones(pointers.swizzle_dyn(pointers).simd_eq(IDENTITY).to_bitmask() as u32 & 0o777)
    }

    /// Adds the openings whose second row starts `456789`: the first stack fixes the other two.
    #[inline(always)]
    fn open_pure(&self, lines: &Lines, candidates: &mut Vec<Candidate>) {
        for stack in 0..3 {
            for order in ORDERS_OF_THREE {
                let mut columns = [0; 9];
                for place in 0..9 {
                    columns[place] =
                        if place < 3 { 3 * stack + order[place] } else { self.target(columns[place - 3]) };
                }
                candidates.push(Candidate::opening(lines, self.lines, columns));
            }
        }
    }

    /// Adds the openings that put column `c1` first and whose second row starts `457`: two, or none.
    #[inline(always)]
    fn open_mixed(&self, c1: u8, lines: &Lines, candidates: &mut Vec<Candidate>) {
        let c4 = self.target(c1);
        let [x, y] = neighbours(c1);
        let [c2, c3] = if self.target(x) / 3 == c4 / 3 { [x, y] } else { [y, x] };
        let (c5, c7) = (self.target(c2), self.target(c3));
        if c5 / 3 != c4 / 3 {
            return;
        }
        let [x, y] = neighbours(c4);
        let c6 = if x == c5 { y } else { x };
        let [x, y] = neighbours(c7);
        for [c8, c9] in [[x, y], [y, x]] {
            candidates.push(Candidate::opening(lines, self.lines, [c1, c2, c3, c4, c5, c6, c7, c8, c9]));
        }
    }
}

/// The other two columns of a stack.
#[inline(always)]
fn neighbours(column: u8) -> [u8; 2] {
    [[1, 2], [0, 2], [0, 1], [4, 5], [3, 5], [3, 4], [7, 8], [6, 8], [6, 7]][usize::from(column)]
}
