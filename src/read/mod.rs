//! Sources and layouts: bytes in, records out.
//!
//! ```text
//! source ──> decode ──> sniff ──> Cutter ──> Chunk ──> Parser ──> Records
//! map or     gzip, zstd,  which     serial,              on any
//! stream     UTF-16, CR   layout    under a lock         thread
//! ```
//!
//! A layout (`table`, `grids`, `json`, `npy`) is a [`Cutter`](format::Cutter) and a
//! [`Parser`](format::Parser). Every choice about an input is made when it is opened, from a head whose
//! size depends on the content alone. So the records are the same wherever the chunks are cut, and
//! however the bytes arrive.

mod cells;
mod columns;
mod decode;
mod error;
mod format;
mod grids;
mod input;
mod json;
mod lines;
mod npy;
mod options;
mod sniff;
mod source;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use cells::parse_grid;
pub use error::ReadError;
#[cfg(feature = "cli")]
pub(crate) use error::printable;
pub(crate) use input::{Chunk, Input};
pub(crate) use options::ReadOptions;
pub use options::{ColumnRef, InputFormat};
pub(crate) use source::Guard;

/// The longest line, table row or JSON record, in bytes. No chunk is cut longer on purpose, either.
const MAX_LINE: usize = 1 << 20;

/// How much of an input is looked at first.
const FIRST_HEAD: usize = 64 << 10;

/// How much is looked at when the start shows too few puzzles. It bounds the header too.
const MAX_HEAD: usize = 4 << 20;

/// How many records are surveyed to learn what the columns hold.
const SAMPLE: usize = 128;
