//! Splits an input at line ends, for tables and JSON Lines.

use super::container::{Container, Piece, infallible};
use super::dialect::Dialect;
use super::field::RecordReader;
use super::source::Source;
use super::{MAX_LINE, ReadError, lines, most_bytes};
use crate::record::Records;
use memchr::{memchr, memchr_iter, memrchr};
use std::ops::Range;
use std::sync::Arc;

/// A pipe that has brought this many bytes at once is fed in bulk, so a long chunk may wait for more.
const STEADY_FLOW: usize = 16 << 10;

/// Turns whole lines into records.
pub(super) trait LineParser: Send + Sync + 'static {
    fn reader(&self) -> &RecordReader;

    /// `long_rows` are the places in the text of the rows that have line ends inside quotes.
    fn parse(&self, text: &[u8], long_rows: &[Range<usize>], records: &mut Records) -> Result<(), String>;
}

pub(super) struct LineSplitter {
    parser: Arc<dyn LineParser>,
    /// The usual length of a record, which turns a number of records into a number of bytes.
    record_len: usize,
    /// Set if a quoted field may hold a line end.
    quoting: Option<Dialect>,
}

impl LineSplitter {
    /// A splitter for records like those of the sample.
    pub fn new(parser: impl LineParser, sample: &[&[u8]], quoting: Option<Dialect>) -> LineSplitter {
        let total: usize = sample.iter().map(|record| record.len()).sum();
        let record_len = total.div_ceil(sample.len().max(1)).max(82);
        LineSplitter { parser: Arc::new(parser), record_len, quoting }
    }
}

impl Container for LineSplitter {
    fn cut(&mut self, source: &mut Source, records: usize) -> Result<Option<Piece>, ReadError> {
        let parser = Arc::clone(&self.parser);
        // Within this bound, no line that ends before the cut can be over the limit.
        let target = records.saturating_mul(self.record_len).min(MAX_LINE);
        // A pipe gives the whole lines that have arrived, so that none waits for the next.
        if !source.is_pipe {
            source.peek(target + 1)?;
        }
        let at_hand = source.window();
        let end = match memrchr(b'\n', &at_hand[..target.min(at_hand.len())]) {
            _ if source.is_whole() && at_hand.len() <= target => Some(at_hand.len()),
            Some(last) => Some(last + 1),
            None => source.line_len()?,
        };
        // What looks like one long line may be many, if line ends changed to CR on the way.
        let mut end = match end.or_else(|| Some(memrchr(b'\r', &source.window()[..MAX_LINE])? + 1)) {
            Some(0) => return Ok(None),
            Some(end) => end,
            None => {
                source.skip_line()?;
                return Ok(Some(infallible(move |records| parser.reader().push_overlong(records))));
            }
        };
        let text = &source.window()[..end];
        if has_short_lines(text) {
            end = lines::split(text).take(target / 82 + 1).map(<[u8]>::len).sum();
        } else if end >= STEADY_FLOW {
            end = lengthen(source, end, records.saturating_mul(self.record_len).min(most_bytes(records)))?;
        }
        let long_rows = self.quoting.map_or(Ok(Vec::new()), |dialect| long_rows(source, dialect, end))?;
        let text = source.bytes(long_rows.last().map_or(end, |last| last.end.max(end)))?;
        source.advance(text.len());
        Ok(Some(Box::new(move |records| parser.parse(&text, &long_rows, records))))
    }
}

/// Moves `end` on towards `wanted`, in steps within which no line can be over the limit.
fn lengthen(source: &mut Source, mut end: usize, wanted: usize) -> Result<usize, ReadError> {
    while end + MAX_LINE <= wanted {
        let step = &source.peek(end + MAX_LINE)?[end..];
        match memrchr(b'\n', step) {
            Some(last) if !has_short_lines(step) => end += last + 1,
            _ => break,
        }
    }
    Ok(end)
}

/// Whether lines are short at either end of a text. Each line becomes a record of over 81 bytes, so a
/// chunk of short lines is limited by their number, and not by their bytes.
fn has_short_lines(text: &[u8]) -> bool {
    const PROBE: usize = 256;
    let ends = [text.first_chunk::<PROBE>(), text.last_chunk::<PROBE>()];
    ends.into_iter().flatten().any(|end| memchr_iter(b'\n', end).count() > PROBE / 32)
}

/// The rows of several lines that start before `end`.
fn long_rows(source: &mut Source, dialect: Dialect, end: usize) -> Result<Vec<Range<usize>>, ReadError> {
    let (mut at, mut rows) = (0, Vec::new());
    while let Some(rest) = source.window().get(at..end)
        && let Some(quote) = memchr(b'"', rest)
    {
        let before = if quote == 0 { None } else { memrchr(b'\n', &rest[..quote]) };
        let start = at + before.map_or(0, |before| before + 1);
        let ahead = &source.peek(start + MAX_LINE + 1)?[start..];
        let (len, is_one_line) = dialect.row_len(ahead);
        at = start + len;
        rows.extend((!is_one_line).then_some(start..at));
    }
    Ok(rows)
}
