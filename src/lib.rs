//! A batch Sudoku solver that puts one puzzle in each bit of a SIMD vector.
//!
//! ```
//! use lanedoku::{Batch, Grid, Status};
//!
//! let puzzle: Grid = ".6..57...1...829.4..4...8..........1.4.5...3.5.8.4.6....3.2.......7......8...312.".parse()?;
//!
//! // One puzzle, on this thread.
//! let solution = lanedoku::solve_unique(&puzzle).expect("it has one solution");
//! assert_eq!(solution.clues(), 81);
//!
//! // A slice, on every core, in order.
//! let solved = Batch::new().solve(&vec![puzzle; 10_000])?;
//! assert_eq!(solved.grids[9_999], solution);
//! assert_eq!(solved.statuses[9_999], Status::Solved);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Batch`] has a call for each command of the command line. [`Reader`] reads puzzles from files as people
//! have them, and [`Writer`] writes them.
//!
//! There are two default features: `cli` builds the command line, and `parquet` reads and writes that format.

mod batch;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
mod gpu;
// Only for the Python package, which is released together with this crate.
#[doc(hidden)]
pub mod jobs;
#[cfg(feature = "cli")]
mod os;
mod pipeline;
mod reader;
mod single;
pub mod steps;
mod writer;

pub use batch::Batch;
pub use error::Error;
pub use gpu::{Gpu, GpuReport};
pub use jobs::augment::AugmentedRows;
pub use jobs::canon::FormsOf;
pub use jobs::check::{Checked, Mark, Score, Standard};
pub use jobs::count::Counts;
pub use jobs::dedupe::{DedupeBy, Deduped, Verdict};
pub use jobs::enumerate::Enumerated;
pub use jobs::generate::AnyCorpus;
pub use jobs::neighbors::Neighbors;
pub use jobs::position::Obstacle;
pub use jobs::search::Searched;
pub use jobs::solve::GridsOf;
pub use jobs::split::Split;
pub use jobs::stats::Stats;
pub use lanedoku_core::any_grid::{AnyGrid, AnyGridError, Kind, Notation, Size, SizeError, Symbols};
pub use lanedoku_core::engine::lanes::Found;
pub use lanedoku_core::generate::{Pattern, PatternError};
pub use lanedoku_core::search::{Neighborhood, Search, SearchGoal, SearchGoalError};
pub use lanedoku_core::steps::{FullRating, RatingRange, RatingRangeError};
pub use lanedoku_core::{
    Corpus, Engine, Grade, GradeError, Grid, GridError, Rating, Recipe, SimdLevel, Status, Symmetry,
    SymmetryError,
};
pub use lanedoku_formats::read::{
    ColumnRef, Encoding, InputFormat, ReadError, find_answer, last_grid, plain_grid, read_grid,
};
pub use lanedoku_formats::write::{OutputFormat, Paper, WriteError};
pub use reader::{Reader, ReaderOptions, Record};
pub use single::{solve, solve_unique, solve_up_to};
pub use writer::{Writer, WriterOptions};

/// Runs the README's Rust example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
