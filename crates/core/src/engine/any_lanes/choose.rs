//! Which digit to try in which cell, for every lane at once.
//!
//! Pencilmarks and large grids often have no cell with two candidates. A digit with two places in a unit splits
//! the search as well as such a cell does, so a cell that is one of those places ranks with them. Within a rank,
//! the guess that reaches furthest wins: many candidates in the cell's row, column and box, and few in the cell
//! itself and in its two segments. The weights are tuned on minimal pencilmark puzzles.
//!
//! Generated 12x12 and 16x16 puzzles depend on this choice, through `GUESS_LIMIT`. It must not change.

use super::{Cell, LANES, Seen};
use crate::any_grid::Size;
use fearless_simd::{prelude::*, u16x16};
use fearless_simd_macros::simd;

/// A guess for each lane.
#[derive(Default)]
pub(super) struct Choice {
    pub cells: [u16; LANES],
    /// The digit to try, as a mask.
    pub digits: [u16; LANES],
}

/// The sums that a choice needs, with the tables that say where each cell counts.
pub(super) struct Census {
    /// Each cell's row, column and box, as places in `units`.
    units_of: Vec<[u8; 3]>,
    /// Each cell's segment of its row and of its column, as places in `segments`.
    segments_of: Vec<[u16; 2]>,
    /// For each unit: its digits with a place, with two or more, and with three or more; and its candidates.
    units: Vec<[Cell; 4]>,
    /// The candidates of each segment.
    segments: Vec<Cell>,
}

const ZERO: Cell = Cell([0; LANES]);

impl Census {
    pub fn new(size: Size) -> Census {
        let (side, across) = (size.side(), size.side() * size.box_rows());
        let cells = || (0..size.cells()).map(|cell| size.units_of(cell));
        let segments = |[row, column, _]: [usize; 3]| {
            [
                row * size.box_rows() + column / size.box_columns(),
                across + row / size.box_rows() * side + column,
            ]
        };
        Census {
            units_of: cells()
                .map(|[row, column, at]| [row, side + column, 2 * side + at].map(|at| at as u8))
                .collect(),
            segments_of: cells().map(|units| segments(units).map(|at| at as u16)).collect(),
            units: vec![[ZERO; 4]; 3 * side],
            segments: vec![ZERO; across + side * size.box_columns()],
        }
    }
}

/// The lanes that have no cell with several candidates.
#[simd]
pub(super) fn filled<S: Simd>(simd: S, cells: &[Cell]) -> u16 {
    let mut several = u16x16::splat(simd, 0);
    for cell in cells {
        several |= cell.load(simd) & (cell.load(simd) - 1);
    }
    several.simd_eq(0).to_bitmask() as u16
}

#[simd]
pub(super) fn choose<S: Simd>(simd: S, cells: &[Cell], census: &mut Census) -> Choice {
    let Census { units_of, segments_of, units, segments } = census;
    units.fill([ZERO; 4]);
    segments.fill(ZERO);
    for ((cell, its_units), its_segments) in cells.iter().zip(&*units_of).zip(&*segments_of) {
        let mask = cell.load(simd);
        let count = mask.count_ones();
        for &unit in its_units {
            let [once, twice, thrice, total] = &mut units[usize::from(unit)];
            let mut seen = Seen { once: once.load(simd), twice: twice.load(simd) };
            thrice.0 = *(thrice.load(simd) | (seen.twice & mask));
            seen.add(mask);
            (once.0, twice.0, total.0) = (*seen.once, *seen.twice, *(total.load(simd) + count));
        }
        for &segment in its_segments {
            let total = &mut segments[usize::from(segment)];
            total.0 = *(total.load(simd) + count);
        }
    }

    let (zero, worst) = (u16x16::splat(simd, 0), u16x16::splat(simd, u16::MAX));
    let (mut least, mut best_cell, mut best_digits) = (worst, zero, zero);
    for (at, ((cell, its_units), its_segments)) in cells.iter().zip(&*units_of).zip(&*segments_of).enumerate()
    {
        let mask = cell.load(simd);
        let count = mask.count_ones();
        // Three units hold at most 768 candidates, so this stays between 0 and 2048, which is one rank.
        let (mut tie_break, mut many_places) = (count * 20 + 768, mask);
        for &unit in its_units {
            let [_, _, thrice, total] = &units[usize::from(unit)];
            many_places &= thrice.load(simd);
            tie_break -= total.load(simd);
        }
        for &segment in its_segments {
            tie_break += segments[usize::from(segment)].load(simd) << 1;
        }
        let has_no_pair = many_places.simd_eq(mask);
        let rank = has_no_pair.select(count, u16x16::splat(simd, 2));
        let key = count.simd_gt(1).select((rank << 11) + tie_break, worst);
        let is_better = key.simd_lt(least);
        least = least.min(key);
        best_cell = is_better.select(u16x16::splat(simd, at as u16), best_cell);
        best_digits = is_better.select(has_no_pair.select(mask, mask ^ many_places), best_digits);
    }
    Choice { cells: *best_cell, digits: *(best_digits & (zero - best_digits)) }
}
