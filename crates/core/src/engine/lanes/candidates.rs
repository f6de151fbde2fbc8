//! One puzzle's candidates: a 16-bit mask for each cell.
//!
//! ```text
//! bit    15 14 13 12 11 10  9  8    7  6  5  4  3  2  1  0
//! digit   -  -  -  -  9  8  7  6    -  -  -  5  4  3  2  1
//! ```
//!
//! The gap is deliberate. With at most five low bits in use in each byte, one table look-up and one
//! addition count a byte's digits, on CPUs that have no 16-bit population count.

use crate::engine::driver::Node;
use crate::grid::Grid;
use fearless_simd::{prelude::*, u8x16, u16x8};

/// The mask of all nine digits.
pub(crate) const ALL: u16 = 0x0F1F;

/// The mask of each digit; a blank has them all.
pub(crate) const MASK_OF: [u16; 10] = [ALL, 1, 2, 4, 8, 0x10, 0x100, 0x200, 0x400, 0x800];

/// A mask without the gap: digit `d` is bit `d - 1`.
#[inline(always)]
pub(crate) fn plain_mask(mask: u16) -> u16 {
    mask & 0x1F | mask >> 8 << 5
}

/// Eight cells: the unit in which lanes are transposed.
pub(super) type Block = [u16; 8];

/// 81 cells take eleven blocks. The last seven places mean nothing.
pub(super) const BLOCKS: usize = 11;

/// The digits that each cell may still hold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidates(pub(super) [Block; BLOCKS]);

impl Candidates {
    /// Every digit in every cell.
    pub const OPEN: Candidates = Candidates([[ALL; 8]; BLOCKS]);

    #[inline(always)]
    pub fn cell(&mut self, cell: usize) -> &mut u16 {
        &mut self.0.as_flattened_mut()[cell]
    }

    #[inline(always)]
    pub fn masks(&self) -> &[u16; 81] {
        self.0.as_flattened().first_chunk().expect("the blocks hold 81 cells")
    }

    /// A clue's digit in its cell and every digit in a blank.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, grid: &Grid) -> Candidates {
        let mut blocks = [[MASK_OF[usize::from(grid.0[80])]; 8]; BLOCKS];
        for (cells, pair) in grid.0.as_chunks::<16>().0.iter().zip(blocks.as_chunks_mut::<2>().0) {
            let (first, second) = masks(u8x16::simd_from(simd, *cells));
            *pair = [*first, *second];
        }
        Candidates(blocks)
    }
}

impl Node for Candidates {
    type Grid = Grid;
    const BLANK: Candidates = Candidates::OPEN;

    #[inline(always)]
    fn set_to<S: Simd>(&mut self, simd: S, puzzle: &Grid) {
        *self = Candidates::of(simd, puzzle);
    }

    #[inline(always)]
    fn write_solution<S: Simd>(&self, simd: S, grid: &mut Grid) {
        for (cells, pair) in grid.0.as_chunks_mut::<16>().0.iter_mut().zip(self.0.as_chunks::<2>().0) {
            *cells = *digits(simd, &pair[0], &pair[1]);
        }
        let last = self.0[10][0].trailing_zeros() as u8;
        grid.0[80] = if last < 8 { last + 1 } else { last - 2 };
    }

    fn unite<'a>(grids: impl Iterator<Item = &'a Candidates>, masks: &mut [u16]) {
        masks.fill(0);
        for grid in grids {
            masks.iter_mut().zip(grid.masks()).for_each(|(all, &own)| *all |= plain_mask(own));
        }
    }
}

/// The masks of sixteen cells, by [`MASK_OF`].
#[inline(always)]
pub(super) fn masks<S: Simd>(cells: u8x16<S>) -> (u16x8<S>, u16x8<S>) {
    let low = u8x16::simd_from(cells.simd, [0x1F, 1, 2, 4, 8, 0x10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let high = u8x16::simd_from(cells.simd, [0x0F, 0, 0, 0, 0, 0, 1, 2, 4, 8, 0, 0, 0, 0, 0, 0]);
    let (low, high) = (low.swizzle_dyn_within_blocks(cells), high.swizzle_dyn_within_blocks(cells));
    let (first, second) =
        if cfg!(target_endian = "little") { low.interleave(high) } else { high.interleave(low) };
    (first.bitcast(), second.bitcast())
}

/// The digits of sixteen masks that hold one each.
#[inline(always)]
pub(super) fn digits<S: Simd>(simd: S, first: &Block, second: &Block) -> u8x16<S> {
    // Digits 1 to 4 are looked up by the low four bits. If those are clear the digit is at least 5,
    // and the high byte says how much to add.
    let from_low = u8x16::simd_from(simd, [5, 1, 2, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0]);
    let from_high = u8x16::simd_from(simd, [0, 1, 2, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0]);
    let (first, second) = (u16x8::simd_from(simd, *first), u16x8::simd_from(simd, *second));
    let low = (first & 15).saturating_narrow(second & 15);
    let high = (first >> 8).saturating_narrow(second >> 8);
    from_low.swizzle_dyn_within_blocks(low) + from_high.swizzle_dyn_within_blocks(high)
}
