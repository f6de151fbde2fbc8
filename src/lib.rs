//! A batch Sudoku solver that puts one puzzle in each SIMD lane.
#![allow(dead_code)]

mod engine;
mod grid;
mod random;
mod rating;
mod read;
mod record;
mod simd;
mod status;
mod symmetry;

pub use grid::{Grid, GridError};
pub use simd::SimdLevel;
pub use status::Status;
