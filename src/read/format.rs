//! What a layout provides: a serial half that cuts the input, and a parallel half that parses the pieces.

use super::ReadError;
use super::source::{Bytes, Source};
use crate::record::{Fault, Records, Schema, Wanted};
use std::ops::Range;
use std::sync::Arc;

/// Finds where records end.
pub(super) trait Cutter: Send {
    /// Moves about `records` records into an empty piece, or gives `false` at the end.
    fn cut(&mut self, source: &mut Source, records: usize, piece: &mut Piece) -> Result<bool, ReadError>;

    /// Whether it is known that no piece is left.
    fn is_done(&self, source: &Source) -> bool {
        source.is_drained()
    }
}

/// Turns the pieces of its cutter into records.
pub(super) trait Parser: Send + Sync {
    /// Fills `records`, which is empty and has its schema. An error says why the rest cannot be read.
    fn parse(&self, piece: &Piece, records: &mut Records) -> Result<(), String>;
}

/// A recognised input, with its source at the first record.
pub(super) struct Format {
    /// All but the name.
    pub schema: Schema,
    pub cutter: Box<dyn Cutter>,
    pub parser: Arc<dyn Parser>,
    /// How many lines lie before the first piece.
    pub lines_before: u64,
    pub notes: Vec<String>,
}

/// Whole records, on their way from a cutter to its parser. Each layout uses the parts that it needs.
#[derive(Default)]
pub(super) struct Piece {
    pub bytes: Bytes,
    /// The records in `bytes` whose ends the parser could not find alone.
    pub spans: Vec<Range<usize>>,
    /// The piece stands for one line over the limit.
    pub overlong: bool,
    /// What the cutter had to work out anyway.
    pub parsed: Records,
}

impl Piece {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.spans.clear();
        self.overlong = false;
        self.parsed.clear();
    }
}

/// The cause given for a line over [`MAX_LINE`](super::MAX_LINE).
pub(super) const OVERLONG: &str = "the line is longer than 1 MiB";

/// Makes `records` the one malformed record that stands for a line over the limit.
pub(super) fn overlong_record(wanted: Wanted, records: &mut Records) {
    records.puzzles.push(Err(Fault::Malformed(OVERLONG.to_owned())));
    if wanted.solutions && records.schema.has_solution {
        records.solutions.push(Err(Fault::Missing));
    }
    if wanted.texts {
        records.texts.push(b"malformed\n");
    }
    if wanted.fields {
        (0..records.schema.columns.len()).for_each(|_| records.fields.push(b""));
    }
    records.lines.push(0);
    records.lines_spanned = 1;
}
