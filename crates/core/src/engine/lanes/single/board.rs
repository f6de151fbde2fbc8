//! One grid's candidates in nine vectors, and the ways in and out of that shape.

use crate::bits::Ones;
use crate::engine::each;
use crate::engine::lanes::candidates::{Candidates, MASK_OF, digits, masks};
use crate::grid::Grid;
use crate::table::table;
use fearless_simd::{prelude::*, u8x16, u16x16, u32x4, u64x2, u64x4};

/// Candidate masks by row and column within the box, then by box. The module above has a drawing.
pub(super) type Vectors<S> = [[u16x16<S>; 3]; 3];

/// The band of each group of four elements, and the stack of each element in a group.
const THIRDS: [usize; 4] = [0, 1, 0, 2];

/// A bit for each element that is not a second copy of its box.
pub(super) const NINE_BOXES: u64 = 0b1011_0000_1011_1011;

/// For each element, the first cell of its box.
pub(super) const CORNERS: [u16; 16] = table!(16, |at| (27 * THIRDS[at / 4] + 3 * THIRDS[at % 4]) as u16);

/// [`Vectors`] in memory, for any SIMD level.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Board([[[u16; 16]; 3]; 3]);

impl Board {
    pub const BLANK: Board = Board([[[0; 16]; 3]; 3]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        let mut vectors = [[u16x16::splat(simd, 0); 3]; 3];
        each!(r < 3 { each!(c < 3 { vectors[r][c] = u16x16::simd_from(simd, self.0[r][c]) }) });
        vectors
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vectors: &Vectors<S>) {
        each!(r < 3 { each!(c < 3 { self.0[r][c] = *vectors[r][c] }) });
    }

    #[inline(always)]
    pub fn strike(&mut self, cell: usize, digit: u8) {
        let (row, column) = (cell / 9 % 3, cell % 3);
        let (corner, struck) = ((cell - 9 * row - column) as u16, MASK_OF[usize::from(digit)]);
        for (mask, own) in self.0[row][column].iter_mut().zip(CORNERS) {
            *mask &= if own == corner { !struck } else { u16::MAX };
        }
    }

    pub fn candidates(&self) -> Candidates {
        let mut candidates = Candidates::OPEN;
        for (vector, offset) in self.0.as_flattened().iter().zip([0, 1, 2, 9, 10, 11, 18, 19, 20]) {
            Ones(NINE_BOXES).for_each(|at| *candidates.cell(usize::from(CORNERS[at]) + offset) = vector[at]);
        }
        candidates
    }
}

/// A puzzle's candidates: a clue's digit in its cell and every digit in a blank.
#[inline(always)]
pub(super) fn read_puzzle<S: Simd>(simd: S, grid: &Grid) -> Vectors<S> {
    let mut cells = [[u16x16::splat(simd, 0); 3]; 3];
    each!(r < 3 {
        let mut bands = [[u64x2::splat(simd, 0); 2]; 3];
        each!(band < 3 { bands[band] = row_by_column(simd, grid, 3 * band + r) });
        let [a, b, c] = bands;
        cells[r][0] = a[0].zip_low(b[0]).combine(a[0].zip_low(c[0])).bitcast();
        cells[r][1] = a[0].zip_high(b[0]).combine(a[0].zip_high(c[0])).bitcast();
        cells[r][2] = a[1].zip_low(b[1]).combine(a[1].zip_low(c[1])).bitcast();
    });
    cells
}

/// Writes the digits of a grid that has one candidate left in every cell.
#[inline(always)]
pub(super) fn write_solution<S: Simd>(simd: S, cells: &Vectors<S>, grid: &mut Grid) {
    let in_reading_order = u8x16::simd_from(simd, [0, 4, 8, 1, 5, 9, 3, 7, 11, 0, 0, 0, 0, 0, 0, 0]);
    each!(r < 3 {
        // A group of four digits is one 32-bit element, so a transposition gathers the groups of each band.
        let mut columns = [u32x4::splat(simd, 0); 3];
        each!(c < 3 {
            let (low, high) = cells[r][c].split();
            columns[c] = digits(simd, &low, &high).bitcast();
        });
        let (front, back) = columns[0].interleave(columns[2]);
        let (middle_front, middle_back) = columns[1].interleave(columns[1]);
        let bands = [front.zip_low(middle_front), front.zip_high(middle_front), back.zip_high(middle_back)];
        each!(band < 3 {
            let row = bands[band].bitcast::<u8x16<S>>().swizzle_dyn_within_blocks(in_reading_order);
            grid.0[27 * band + 9 * r..][..9].copy_from_slice(&row.as_slice()[..9]);
        });
    });
}

/// The masks of one row, as a group of four elements for each column within the box.
#[inline(always)]
fn row_by_column<S: Simd>(simd: S, grid: &Grid, row: usize) -> [u64x2<S>; 2] {
    // The last row is read together with the cells before it, since none follow.
    let from = (9 * row).min(81 - 16);
    let order =
        u8x16::simd_from(simd, [0, 3, 0, 6, 1, 4, 1, 7, 2, 5, 2, 8, 0, 0, 0, 0]) + (9 * row - from) as u8;
    let (first, second) =
        masks(u8x16::from_slice(simd, &grid.0[from..][..16]).swizzle_dyn_within_blocks(order));
    [first.bitcast(), second.bitcast()]
}

/// For each box, the elements of the two other boxes in its band, in no fixed order.
#[inline(always)]
pub(super) fn beside<S: Simd>(boxes: u16x16<S>) -> [u16x16<S>; 2] {
    const fn bytes(elements: [u8; 4]) -> [u8; 32] {
        table!(32, |byte| (byte as u8 & 9) + 2 * elements[byte / 2 % 4])
    }
    [
        boxes.swizzle_dyn_within_blocks(const { bytes([1, 0, 3, 2]) }),
        boxes.swizzle_dyn_within_blocks(const { bytes([3, 3, 1, 1]) }),
    ]
}

/// For each box, the elements of the two other boxes in its stack, in no fixed order.
#[inline(always)]
pub(super) fn above_and_below<S: Simd>(boxes: u16x16<S>) -> [u16x16<S>; 2] {
    let groups: u64x4<S> = boxes.bitcast();
    let (low, high) = groups.split();
    [
        groups.slide_within_blocks::<1>(groups).bitcast(),
        high.zip_high(high).combine(low.zip_high(low)).bitcast(),
    ]
}
