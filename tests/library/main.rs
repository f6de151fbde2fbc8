//! The public API, as a program that depends on the crate sees it.

mod batch;
mod generate;
mod rate;
mod search;
mod streams;
mod writer;

use lanedoku::{Batch, Grid, SimdLevel};

/// Batches that must all give the same results: every SIMD level, on one thread or several.
fn every_batch() -> impl Iterator<Item = Batch> {
    let levels = SimdLevel::available().map(|level| Batch::new().simd(level).threads(1));
    levels.chain([2, 5].map(|threads| Batch::new().threads(threads)))
}

fn with(grid: &Grid, change: impl FnOnce(&mut [u8; 81])) -> Grid {
    let mut cells = *grid.cells();
    change(&mut cells);
    Grid::from_cells(cells).unwrap()
}

fn first_blank(grid: &Grid) -> usize {
    grid.cells().iter().position(|&digit| digit == 0).unwrap()
}
