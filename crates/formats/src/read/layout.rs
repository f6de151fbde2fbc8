//! What a layout provides: a serial half that splits the input, and a parallel half that parses the chunks.

use super::ReadError;
use super::source::{Bytes, Source};
use crate::record::{Fault, Records, Schema, Wanted};
use std::ops::Range;
use std::sync::Arc;

/// Finds where records end.
pub(super) trait Splitter: Send {
    /// Moves about `records` records into an empty chunk, or gives `false` at the end.
    fn split_off(
        &mut self,
        source: &mut Source,
        records: usize,
        raw: &mut RawChunk,
    ) -> Result<bool, ReadError>;

    /// Whether it is known that no chunk is left.
    fn is_done(&self, source: &Source) -> bool {
        source.is_drained()
    }
}

/// Turns the chunks of its splitter into records.
pub(super) trait Parser: Send + Sync {
    /// Fills `records`, which is empty and has its schema. An error says why the rest cannot be read.
    fn parse(&self, raw: &RawChunk, records: &mut Records) -> Result<(), String>;
}

/// A layout that was recognised, and all that is needed to read its records.
pub(super) struct OpenLayout {
    /// Its `name` is still empty.
    pub schema: Schema,
    pub splitter: Box<dyn Splitter>,
    pub parser: Arc<dyn Parser>,
    /// How many lines lie before the first chunk.
    pub lines_before: u64,
    /// Warnings about the input as a whole.
    pub notes: Vec<String>,
}

/// Whole records, on their way from a splitter to its parser. Each layout uses the parts that it needs.
#[derive(Default)]
pub(super) struct RawChunk {
    pub bytes: Bytes,
    /// The records in `bytes` whose ends the parser could not find alone.
    pub spans: Vec<Range<usize>>,
    /// The chunk stands for one line over the limit.
    pub overlong: bool,
    /// The records, or parts of them, where the splitter had to parse in order to find their ends.
    pub parsed: Records,
}

impl RawChunk {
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
    records.push_puzzle(&Err(Fault::Malformed(OVERLONG.to_owned())));
    if wanted.solutions && records.schema.has_solution {
        records.push_solution(&Err(Fault::Missing));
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

/// What was passed before the layout is known: comments, or the lines that `--header` counts.
#[derive(Default)]
pub(super) struct Preamble {
    pub lines: u64,
    /// The lines of `--header`.
    pub header: Vec<u8>,
}

impl Preamble {
    /// A warning about a line after the preamble, as a note about the whole input.
    pub fn note(&self, (line, warning): (u64, String)) -> String {
        format!("line {}: {warning}", self.lines + line + 1)
    }
}

/// The parser of a splitter that leaves whole records in [`RawChunk::parsed`].
pub(super) struct AlreadyParsed;

impl Parser for AlreadyParsed {
    fn parse(&self, RawChunk { parsed, .. }: &RawChunk, records: &mut Records) -> Result<(), String> {
        *records = Records { schema: Arc::clone(&records.schema), ..parsed.clone() };
        Ok(())
    }
}
