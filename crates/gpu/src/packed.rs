//! The kernels' form of a grid, and the host's check of a solution in that form.
//!
//! A *plane* is a word that holds one bit of the digit of each of a band's 27 cells.
//!
//! ```text
//! cell      0  1  2  3  …  26
//! digit     5  3  .  8
//! plane 0   1  1  0  0
//! plane 1   0  1  0  0
//! plane 2   1  0  0  0
//! plane 3   0  0  0  1
//! ```

#[cfg(test)]
mod tests;

use fearless_simd::{mask8x32, prelude::*, u8x32, u32x8};
use lanedoku_core::Grid;

/// Four planes for each band.
pub(crate) type Packed = [[u32; 4]; 3];
/// A set of cells: a word for each band.
pub(crate) type Cells = [u32; 3];

const BAND: u32 = (1 << 27) - 1;
/// The last cell of each row of a band.
const ROW_ENDS: u32 = 1 << 8 | 1 << 17 | 1 << 26;

#[inline(always)]
pub(crate) fn pack<S: Simd>(simd: S, grid: &Grid) -> Packed {
    let mut planes = [[0; 4]; 3];
    // The last band is read five cells early, so as not to read past the grid.
    for (band, (start, early)) in planes.iter_mut().zip([(0, 0), (27, 0), (49, 5)]) {
        let digits = u8x32::from_slice(simd, &grid.cells()[start..start + 32]);
        for (bit, plane) in band.iter_mut().enumerate() {
            *plane = (digits & 1 << bit).simd_eq(1 << bit).to_bitmask() as u32 >> early & BAND;
        }
    }
    planes
}

/// No digit of `planes` may be over 9.
#[inline(always)]
pub(crate) fn unpack<S: Simd>(simd: S, planes: &Packed, grid: &mut Grid) {
    let none = u8x32::splat(simd, 0);
    for (band, cells) in planes.iter().zip(grid.cells_mut().as_chunks_mut::<27>().0) {
        let mut digits = none;
        for (bit, &plane) in band.iter().enumerate() {
            digits |= mask8x32::from_bitmask(simd, plane.into()).select(u8x32::splat(simd, 1 << bit), none);
        }
        cells.copy_from_slice(&digits.as_slice()[..27]);
    }
}

#[inline(always)]
pub(crate) fn clues(planes: &Packed) -> Cells {
    planes.map(|[a, b, c, d]| a | b | c | d)
}

/// Blanks every cell that is not in `cells`.
#[inline(always)]
pub(crate) fn keep(planes: &Packed, cells: Cells) -> Packed {
    std::array::from_fn(|band| planes[band].map(|plane| plane & cells[band]))
}

/// Whether `grid` obeys the rules and keeps the clues of `puzzle`.
///
/// Each of the digits 1 to 8 has a lane, and must be in every unit. If nine cells hold a 9 as well, there is
/// no room for any of those to come twice, so each unit has one cell left for its 9.
#[inline(always)]
pub(crate) fn solves<S: Simd>(simd: S, puzzle: &Packed, grid: &Packed) -> bool {
    const ON: u32 = u32::MAX;
    const BITS_OF_DIGITS: [[u32; 8]; 4] = [
        [ON, 0, ON, 0, ON, 0, ON, 0],
        [0, ON, ON, 0, 0, ON, ON, 0],
        [0, 0, 0, ON, ON, ON, ON, 0],
        [0, 0, 0, 0, 0, 0, 0, ON],
    ];
    let none = u32x8::splat(simd, 0);
    let (mut rows, mut boxes, mut columns, mut nines) = (!none, !none, none, 0);
    for band in grid {
        let mut other_digits = none;
        for (&plane, bits) in band.iter().zip(BITS_OF_DIGITS) {
            other_digits |= u32x8::simd_from(simd, bits) ^ plane;
        }
        let places = !other_digits & BAND;
        // Adding carries into the last bit of each row that has a place before it.
        rows &= ((places & (BAND ^ ROW_ENDS)) + (BAND ^ ROW_ENDS)) | places;
        let down = (places | places >> 9 | places >> 18) & 0x1FF;
        boxes &= down | down >> 1 | down >> 2;
        columns |= down;
        nines += (band[0] & !band[1] & !band[2] & band[3] & BAND).count_ones();
    }
    let missing = (!rows & ROW_ENDS) | (!boxes & 0o111) | (columns ^ 0x1FF);
    missing.simd_eq(0).all_true() && nines == 9 && keep(grid, clues(puzzle)) == *puzzle
}
