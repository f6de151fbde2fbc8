//! Dropping clues, where there is no symmetry to keep. A job is a reduction.

use super::{Work, scatter};
use crate::device::Failure;
use crate::packed::{self, Cells};
use fearless_simd::Simd;
use lanedoku_core::Grid;
use lanedoku_core::cancel::Cancelled;
use lanedoku_core::engine::planes::{Planes, Reduction};
use lanedoku_core::symmetry::Orbit;

pub(crate) struct Reduce<'a> {
    pub planes: &'a mut Planes,
    /// Each is one cell, in reading order.
    pub orbits: &'a [Orbit],
    pub reductions: &'a [Reduction],
    pub reduced: &'a mut [Grid],
}

impl Work for Reduce<'_> {
    /// Appends a `Job` of `reduce.wgsl`.
    #[inline(always)]
    fn pack<S: Simd>(&self, simd: S, job: usize, words: &mut Vec<u32>) {
        let reduction = &self.reductions[job];
        let clues = packed::clues(&packed::pack(simd, &reduction.puzzle));
        let mut order = [0; 84];
        order[..81].copy_from_slice(&reduction.order);
        if size(clues) < 81 {
            let mut length = 0;
            for &cell in &reduction.order {
                order[length] = cell;
                length += usize::from(reduction.puzzle.cells()[usize::from(cell)] != 0);
            }
        }
        // A band's cells start at a multiple of 32.
        for cell in &mut order {
            *cell += if *cell < 27 { 0 } else { 5 } + if *cell < 54 { 0 } else { 5 };
        }
        (order[81], order[82]) = (size(clues) as u8, reduction.target.unwrap_or(0));
        words.extend_from_slice(packed::pack(simd, &reduction.solution).as_flattened());
        words.extend(order.as_chunks().0.iter().map(|&four| u32::from_le_bytes(four)));
        words.extend_from_slice(&clues);
    }

    #[inline(always)]
    fn accept<S: Simd>(&mut self, simd: S, job: usize, result: &[u32]) -> Result<bool, Failure> {
        let Reduction { puzzle, target, .. } = &self.reductions[job];
        let (before, kept) = (packed::pack(simd, puzzle), [result[0], result[1], result[2]]);
        let (clues, fewest) = (packed::clues(&before), u32::from(target.unwrap_or(0)));
        // The kernel looks at the target only after it has tried a clue.
        if size(clues) <= fewest {
            return Ok(false);
        }
        // No puzzle with under 17 clues has one solution.
        if size(kept) < fewest.max(17) || (0..3).any(|band| kept[band] & !clues[band] != 0) {
            return Err(Failure::WrongGrid);
        }
        packed::unpack(simd, &packed::keep(&before, kept), &mut self.reduced[job]);
        Ok(true)
    }

    fn redo(&mut self, jobs: &[usize]) -> Result<bool, Cancelled> {
        let reduced =
            self.planes.reduce_each(self.orbits, &mut jobs.iter().map(|&job| self.reductions[job]))?;
        Ok(scatter(reduced, jobs, self.reduced))
    }
}

#[inline(always)]
fn size(cells: Cells) -> u32 {
    cells.iter().map(|band| band.count_ones()).sum()
}
