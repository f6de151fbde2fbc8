//! Seeded grids for this module's tests.

use crate::engine::dfs;
use crate::grid::{Grid, UNITS};
use crate::random::{Purpose, Random};
use crate::simd::SimdLevel;
use fearless_simd::Level;
use std::ops::ControlFlow;

pub(super) fn stream(seed: u64) -> Random {
    Random::new(Purpose::Augment, seed, 0, 0)
}

/// Every level that this CPU has.
pub(super) fn levels() -> impl Iterator<Item = Level> {
    SimdLevel::ALL.into_iter().filter_map(SimdLevel::detect)
}

/// Completes three random boxes that share no line.
pub(super) fn filled_grid(random: &mut Random) -> Grid {
    let mut start = Grid::EMPTY;
    for unit in [18, 22, 26] {
        let mut digits = [1, 2, 3, 4, 5, 6, 7, 8, 9];
        random.shuffle(&mut digits);
        for (cell, digit) in UNITS[unit].into_iter().zip(digits) {
            start.0[usize::from(cell)] = digit;
        }
    }
    let mut filled = None;
    let _ = dfs::search(&start, &mut || false, &mut |solution| {
        filled = Some(*solution);
        ControlFlow::Break(())
    });
    filled.expect("the boxes of a diagonal always have a completion")
}

/// Blanks all but `clues` random cells.
pub(super) fn keep_clues(grid: &Grid, clues: usize, random: &mut Random) -> Grid {
    let mut cells: [usize; 81] = std::array::from_fn(|cell| cell);
    random.shuffle(&mut cells);
    let mut puzzle = *grid;
    for &cell in &cells[clues..] {
        puzzle.0[cell] = 0;
    }
    puzzle
}
