//! One way to read the grid, and the rows that it offers.
//!
//! A line that has been read is a vector of *tagged cells*. The label leads, so cells sort by it, and
//! the tag tells afterwards where each came from:
//!
//! ```text
//!   bit   7 6 5 4   3 2 1 0
//!         label     column in the grid        label: 0 for a blank, 1 to 9, or UNLABELLED
//! ```

use super::lines::Lines;
use crate::bits::Ones;
use fearless_simd::{prelude::*, u8x16};

/// Nine cells or columns, padded to the size of a vector.
pub(super) type Row = [u8; 16];

/// The shuffle that moves nothing. Every column order and shuffle has its padding.
pub(super) const IDENTITY: Row = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// The shuffle that puts the columns in this order.
#[inline(always)]
pub(super) const fn shuffle(columns: [u8; 9]) -> Row {
    let mut shuffle = IDENTITY;
    shuffle.split_at_mut(9).0.copy_from_slice(&columns);
    shuffle
}

/// Stands for a digit that the form has not shown yet. Its label will be higher than any so far.
pub(super) const UNLABELLED: u8 = 15;

/// The start of an arrangement: the lines placed so far, the order of the columns, and the labels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    /// For each column of the form, the place in a line that it comes from.
    columns: Row,
    /// Each digit's label, already shifted to its place in a tagged cell.
    labels: Row,
    /// The lines that are not in the form yet, a bit each: only rows or, if it transposes, only columns.
    pub unplaced: u32,
    /// The lines that may come next.
    pub choices: u32,
}

impl Candidate {
    /// The grid as it stands, and transposed.
    pub const START: [Candidate; 2] = [Candidate::start(Lines::ROWS), Candidate::start(Lines::COLUMNS)];

    const fn start(lines: u32) -> Candidate {
        let mut labels = [UNLABELLED << 4; 16];
        labels[0] = 0;
        Candidate { columns: IDENTITY, labels, unplaced: lines, choices: lines }
    }

    /// The candidate that opens a filled grid with these two lines. Only the first is placed yet.
    #[inline(always)]
    pub fn opening(lines: &Lines, [first, second]: [usize; 2], columns: [u8; 9]) -> Candidate {
        let mut candidate = Candidate::START[first / 9].place(first, shuffle(columns));
        candidate.choices = 1 << second;
        for (label, column) in (1..).zip(columns) {
            candidate.labels[usize::from(lines.digit(first, column))] = label << 4;
        }
        candidate
    }

    /// The tagged cells of a line, in this candidate's order.
    #[inline(always)]
    pub fn read<S: Simd>(&self, line: u8x16<S>) -> u8x16<S> {
        let labels = u8x16::from_slice(line.simd, &self.labels);
        labels.swizzle_dyn(line.swizzle_dyn(self.columns)) | u8x16::from_slice(line.simd, &self.columns)
    }

    /// The candidate that takes `line` as its next row, with the columns in this order.
    #[inline(always)]
    pub fn place(&self, line: usize, columns: Row) -> Candidate {
        let unplaced = self.unplaced & !(1 << line);
        let rest_of_band = unplaced & Lines::band_of(line);
        let choices = if rest_of_band == 0 { unplaced } else { rest_of_band };
        Candidate { columns, labels: self.labels, unplaced, choices }
    }

    /// Labels the digits that `line` puts in these columns of the form, counting on from `last`.
    #[inline(always)]
    pub fn label<S: Simd>(&mut self, line: u8x16<S>, columns: u32, last: u8) {
        let simd = line.simd;
        let digits = line.swizzle_dyn(self.columns);
        let mut labels = u8x16::from_slice(simd, &self.labels);
        let mut label = u8x16::splat(simd, last << 4);
        for column in Ones(columns) {
            label += 1 << 4;
            let digit = digits.swizzle_dyn(u8x16::splat(simd, column as u8));
            labels = digit.simd_eq(IDENTITY).select(label, labels);
        }
        self.labels = labels.into();
    }
}

/// The smallest row that one candidate can make of one line.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Offer {
    /// Tagged cells.
    pub cells: Row,
    /// The candidate's index.
    pub parent: u32,
    pub line: u32,
}

impl Offer {
    #[inline(always)]
    pub fn labels<S: Simd>(&self, simd: S) -> u8x16<S> {
        u8x16::from_slice(simd, &self.cells) >> 4
    }

    #[inline(always)]
    pub fn columns<S: Simd>(&self, simd: S) -> u8x16<S> {
        u8x16::from_slice(simd, &self.cells) & 15
    }
}
