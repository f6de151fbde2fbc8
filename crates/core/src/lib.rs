//! The algorithms of lanedoku. They know no files, threads or clocks, so they build for any target.
//!
//! This crate is an inner part of `lanedoku`, which is the one to depend on. What `lanedoku` does not
//! export again may change in any release.
//!
//! A *grid* is 81 *cells*. A *clue* is a cell whose digit is given, and a *candidate* is a digit that a cell
//! may still hold. A *unit* is a row, column or box. A *band* is three boxes side by side, and a *stack* three
//! on top of each other. A *triad* is the three cells that a row or column shares with a box. A *lane* is a
//! place in a SIMD vector, of one bit or of 16; the fast engines give each lane a puzzle of its own.

pub mod any_grid;
pub mod bits;
pub mod cancel;
pub mod engine;
pub mod equivalence;
pub mod generate;
pub mod grid;
mod named;
pub mod position;
pub mod random;
pub mod rating;
pub mod rules;
pub mod search;
pub mod simd;
pub mod status;
pub mod steps;
pub mod symmetry;
mod table;
pub mod top;
pub mod workers;

pub use engine::Engine;
pub use generate::{Corpus, Recipe};
pub use grid::{Grid, GridError};
pub use rating::{Grade, GradeError, Rating};
pub use simd::SimdLevel;
pub use status::Status;
pub use symmetry::{Symmetry, SymmetryError};
