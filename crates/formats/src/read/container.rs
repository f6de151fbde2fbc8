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

pub(super) fn infallible(parse: impl Fn(&mut Records) + Send + Sync + 'static) -> Piece {
    Box::new(move |records| {
        parse(records);
        Ok(())
    })
}

/// The piece for records that had to be parsed in order to find their ends.
pub(super) fn parsed(run: Records) -> Piece {
    infallible(move |records| *records = Records { schema: Arc::clone(&records.schema), ..run.clone() })
}

/// A container whose number of rows is known, such as an array. `take` cuts off from one to so many rows.
pub(super) fn counted(
    rows: u64,
    take: impl FnMut(&mut Source, usize) -> Result<(usize, Piece), ReadError> + Send,
) -> impl Container {
    Counted { rows, taken: 0, take }
}

struct Counted<F> {
    rows: u64,
    taken: u64,
    take: F,
}

impl<F: FnMut(&mut Source, usize) -> Result<(usize, Piece), ReadError> + Send> Container for Counted<F> {
    fn cut(&mut self, source: &mut Source, records: usize) -> Result<Option<Piece>, ReadError> {
        if self.is_done(source) {
            return Ok(None);
        }
        let (rows, piece) = (self.take)(source, records)?;
        self.taken += rows as u64;
        source.set_progress(self.taken, self.rows);
        Ok(Some(piece))
    }

    fn is_done(&self, _: &Source) -> bool {
        self.taken == self.rows
    }
}

/// A container that was recognised, and is ready to give its first record.
pub(super) struct Opened {
    /// Its `name` is still empty.
    pub schema: Schema,
    pub container: Box<dyn Container>,
    /// Warnings about the input as a whole.
    pub notes: Vec<String>,
}

impl Opened {
    pub fn new(schema: Schema, container: impl Container + 'static, notes: Vec<String>) -> Opened {
        Opened { schema, container: Box::new(container), notes }
    }
}
