//! A *container* is a way to lay out records in a file, such as CSV or Parquet. It cuts its input into *pieces*, one
//! after the other. The pieces are then parsed side by side.

use super::ReadError;
use super::source::Source;
use crate::record::{Records, Schema};
use std::sync::Arc;

pub(super) trait Container: Send {
    /// Cuts off about `records` records, or gives `None` at the end.
    fn cut(&mut self, source: &mut Source, records: usize) -> Result<Option<Piece>, ReadError>;

    /// Whether it is known that no piece is left.
    fn is_done(&self, source: &Source) -> bool {
        source.is_drained()
    }
}

/// Parses some whole records into a run that is empty and has its schema. An error says why the rest cannot be read.
pub(super) type Piece = Box<dyn Fn(&mut Records) -> Result<(), String> + Send + Sync>;

/// The piece for records that had to be parsed in order to find their ends.
pub(super) fn parsed(run: Records) -> Piece {
    Box::new(move |records| {
        *records = Records { schema: Arc::clone(&records.schema), ..run.clone() };
        Ok(())
    })
}

/// A container that was recognised, and is ready to give its first record.
pub(super) struct Opened {
    /// Its `name` is still empty.
    pub schema: Schema,
    pub container: Box<dyn Container>,
    /// How many lines lie before the first piece.
    pub lines_before: u64,
    /// Warnings about the input as a whole.
    pub notes: Vec<String>,
}

/// What was passed before the container is known: comments, or the lines that `--header` counts.
#[derive(Default)]
pub(super) struct Preamble {
    pub lines: u64,
    /// The lines of `--header`.
    pub header: Vec<u8>,
}
