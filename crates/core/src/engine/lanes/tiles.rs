//! The lanes' grids in the two shapes that a round needs.
//!
//! ```text
//! Tiles: to copy one lane's grid              Cells: to work on one cell in every lane
//!
//!            lane 0     lane 1    ...                    lane 0  lane 1  ...
//! block 0  [c0 .. c7] [c0 .. c7]  ...         cell 0   [   c0      c0    ... ]
//! block 1  [c8 ..c15] [c8 ..c15]  ...   <=>   cell 1   [   c1      c1    ... ]
//! ...                                         ...
//! ```
//!
//! Eight vectors of a block's row hold several 8 by 8 squares side by side, and three rounds of in-block
//! interleaving transpose them all. That leaves the lanes in another order, which [`Tiles::place`] undoes.

use super::candidates::{ALL, BLOCKS, Block};
use super::ops::{LaneOps, MAX_LANES};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// Masks by cell, each for every lane, padded from 81 to whole blocks.
pub(super) type Cells<B> = [<B as LaneOps>::V; 8 * BLOCKS];

/// The lanes' grids by block, then lane.
#[repr(C, align(64))]
pub(super) struct Tiles([[Block; MAX_LANES]; BLOCKS]);

impl Tiles {
    pub fn new() -> Tiles {
        Tiles([[[ALL; 8]; MAX_LANES]; BLOCKS])
    }

    /// Where a lane's block lies in a row: lane `8 * square + i` is block `square` of vector `i`.
    #[inline(always)]
    fn place<B: LaneOps>(lane: usize) -> usize {
        (lane % 8 * (B::V::LEN / 8) + lane / 8) % MAX_LANES
    }

    #[inline(always)]
    pub fn get<B: LaneOps>(&self, lane: usize, blocks: &mut [Block; BLOCKS]) {
        for (block, row) in blocks.iter_mut().zip(&self.0) {
            *block = row[Tiles::place::<B>(lane)];
        }
    }

    #[inline(always)]
    pub fn set<B: LaneOps>(&mut self, lane: usize, blocks: &[Block; BLOCKS]) {
        for (block, row) in blocks.iter().zip(&mut self.0) {
            row[Tiles::place::<B>(lane)] = *block;
        }
    }

    #[inline(always)]
    pub fn cell<B: LaneOps>(&mut self, lane: usize, cell: usize) -> &mut u16 {
        &mut self.0[cell / 8][Tiles::place::<B>(lane)][cell % 8]
    }
}

#[simd]
pub(super) fn load<B: LaneOps>(ops: B, tiles: &Tiles, cells: &mut Cells<B>) {
    let width = B::V::LEN;
    for (row, block) in tiles.0.iter().zip(cells.as_chunks_mut::<8>().0) {
        let mut vectors = *block;
        for (i, vector) in vectors.iter_mut().enumerate() {
            *vector = B::V::from_slice(ops.token(), &row.as_flattened()[i * width..][..width]);
        }
        *block = transpose(ops, vectors);
    }
}

#[simd]
pub(super) fn store<B: LaneOps>(ops: B, cells: &Cells<B>, tiles: &mut Tiles) {
    let width = B::V::LEN;
    for (row, block) in tiles.0.iter_mut().zip(cells.as_chunks::<8>().0) {
        for (i, vector) in transpose(ops, *block).iter().enumerate() {
            vector.store_slice(&mut row.as_flattened_mut()[i * width..][..width]);
        }
    }
}

#[inline(always)]
fn transpose<B: LaneOps>(ops: B, mut vectors: [B::V; 8]) -> [B::V; 8] {
    for _ in 0..3 {
        let old = vectors;
        for i in 0..4 {
            (vectors[2 * i], vectors[2 * i + 1]) = ops.zip_blocks(old[i], old[i + 4]);
        }
    }
    vectors
}
