//! The 18 lines of a grid, so that transposing is only a choice of lines.
//!
//! Lines 0 to 8 are the rows and 9 to 17 the columns. To the search, a stack is just another band.
//! A set of lines has a bit for each.

use super::candidate::Row;
use crate::bits::Ones;
use crate::grid::Grid;
use fearless_simd::{prelude::*, u8x16};

/// The cells of every line. The padding is blank.
pub(super) struct Lines([Row; 18]);

impl Lines {
    pub const ROWS: u32 = 0o777;
    pub const COLUMNS: u32 = 0o777 << 9;

    #[inline(always)]
    pub fn new(grid: &Grid) -> Lines {
        let mut lines = [[0; 16]; 18];
        for (row, cells) in grid.0.as_chunks::<9>().0.iter().enumerate() {
            lines[row][..9].copy_from_slice(cells);
            for (column, &digit) in cells.iter().enumerate() {
                lines[9 + column][row] = digit;
            }
        }
        Lines(lines)
    }

    /// The three lines of the band that `line` is in.
    #[inline(always)]
    pub fn band_of(line: usize) -> u32 {
        0b111 << (line as u32 / 3 * 3)
    }

    #[inline(always)]
    pub fn cells<S: Simd>(&self, simd: S, line: usize) -> u8x16<S> {
        u8x16::from_slice(simd, &self.0[line])
    }

    #[inline(always)]
    pub fn digit(&self, line: usize, column: u8) -> u8 {
        self.0[line][usize::from(column)]
    }

    /// Whether the blank `line` can change places with a lower one of `unplaced` and leave the grid as it is.
    /// The search places such twins in rising order only.
    pub fn has_earlier_twin(&self, line: usize, unplaced: u32) -> bool {
        let band = line / 3;
        Ones(unplaced).take_while(|&other| other < line).any(|other| {
            if other / 3 == band {
                self.is_blank(other)
            } else {
                self.is_blank_band(band) && self.is_blank_band(other / 3)
            }
        })
    }

    /// The number of arrangements that move blank lines only, without transposing.
    pub fn orders_of_blank_lines(&self) -> u32 {
        let orders = |blank: [bool; 3]| [1, 1, 2, 6][blank.into_iter().filter(|&blank| blank).count()];
        let of_lines = |band: usize| orders([0, 1, 2].map(|line| self.is_blank(3 * band + line)));
        let of_bands = |first: usize| orders([0, 1, 2].map(|band| self.is_blank_band(first + band)));
        (0..6).map(of_lines).product::<u32>() * of_bands(0) * of_bands(3)
    }

    fn is_blank(&self, line: usize) -> bool {
        self.0[line] == [0; 16]
    }

    fn is_blank_band(&self, band: usize) -> bool {
        (3 * band..3 * band + 3).all(|line| self.is_blank(line))
    }
}
