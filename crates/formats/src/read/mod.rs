//! Reading: bytes in, records out, in four stages.
//!
//! ```text
//! input ──open──► bytes ──container──► rows of fields ──schema──► records
//! ```
//!
//! | Stage | Modules | Job |
//! |---|---|---|
//! | open | `list`, `folder`, `input`, `source`, `decode`, `sniff` | a file, a pipe or a folder becomes bytes of a known container |
//! | container | `table`, `grids`, `json`, `numpy`, `parquet` | bytes become rows of fields |
//! | schema | `schema` | once for the whole input: the kind of puzzle, its symbols, and the columns of puzzle and solution |
//! | records | `field`, `numbers`, `drawing`, `extract`, `pairs` | a field becomes a grid, or a fault |
//!
//! Every stage serves every size and pencilmarks: what it needs to know of them is a
//! [`Notation`](lanedoku_core::any_grid::Notation). Plain lines and CSV have a shortcut, `table::fast`.
//!
//! A container cuts chunks under a lock, and they are parsed on any thread.
//! Every choice about an input is made when it is opened, from its *head*: the first
//! bytes, whose number depends on the content alone. So the records are the same wherever the chunks are split, and
//! however the bytes arrive.
//!
//! One rule keeps a row from being wrong or lost in silence: see `account`.

mod account;
mod cells;
mod container;
mod decode;
mod dialect;
mod drawing;
mod error;
mod extract;
mod field;
mod folder;
mod grids;
mod input;
mod json;
mod line_splitter;
mod lines;
mod list;
mod numbers;
mod numpy;
mod options;
mod pairs;
#[cfg(feature = "parquet")]
mod parquet;
mod schema;
mod sniff;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod unsupported;
mod value;

pub(crate) use error::excerpt;
pub use error::{ReadError, printable};
pub use extract::{find_answer, last_grid};
pub use field::{plain_grid, read_grid};
pub use folder::{parts, parts_among};
pub use input::{Chunk, Input, size_of};
pub use list::InputList;
pub use options::{ColumnRef, Encoding, InputFormat, ReadOptions};
pub(crate) use schema::names::{ORIGINAL_SOLUTION, unused};
pub use schema::{choose_columns, columns::Choice};
pub use source::Guard;

/// The longest line, table row or JSON record, in bytes.
const MAX_LINE: usize = 1 << 20;

/// The cause given for a longer line.
const OVERLONG: &str = "the line is longer than 1 MiB";

/// The most bytes for a chunk of so many records. It exceeds [`MAX_LINE`] only for the chunks of a GPU.
fn most_bytes(records: usize) -> usize {
    records.saturating_mul(256).max(MAX_LINE)
}

/// How much of an input is looked at first.
const FIRST_HEAD: usize = 64 << 10;

/// How much is looked at when the start shows too few puzzles. It bounds the header too.
const MAX_HEAD: usize = 4 << 20;

/// How many records are surveyed to learn what the columns hold.
const SAMPLE: usize = 128;
