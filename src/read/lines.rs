//! Cuts text at line ends, for tables and JSON Lines.

use super::format::{Cutter, Piece};
use super::source::Source;
use super::table::Dialect;
use super::{MAX_LINE, ReadError};
use memchr::{memchr, memchr_iter, memrchr};

pub(super) struct LineCutter {
    /// The usual length of a record, which turns a number of records into a number of bytes.
    record_len: usize,
    /// Set if a quoted field may hold a line end.
    quoting: Option<Dialect>,
}

impl LineCutter {
    /// A cutter for records like those of the sample.
    pub fn new(sample: &[&[u8]], quoting: Option<Dialect>) -> LineCutter {
        let total: usize = sample.iter().map(|record| record.len()).sum();
        LineCutter { record_len: total.div_ceil(sample.len().max(1)).max(82), quoting }
    }
}

impl Cutter for LineCutter {
    fn cut(&mut self, source: &mut Source, records: usize, piece: &mut Piece) -> Result<bool, ReadError> {
        // Within this bound, no line that ends before the cut can be over the limit.
        let target = records.saturating_mul(self.record_len).min(MAX_LINE);
        let ahead = source.peek(target + 1)?;
        let end = match ahead.len() {
            0 => return Ok(false),
            rest if rest <= target => Some(rest),
            _ => match memrchr(b'\n', &ahead[..target]) {
                Some(last) => Some(last + 1),
                None => source.line_len()?,
            },
        };
        let Some(mut end) = end else {
            source.skip_line()?;
            piece.overlong = true;
            return Ok(true);
        };
        let lines = &source.window()[..end];
        if is_dense(lines) {
            end = split(lines).take(target / 82 + 1).map(<[u8]>::len).sum();
        }
        if let Some(dialect) = self.quoting {
            end = span_quoted_rows(source, dialect, end, piece)?;
        }
        source.hand_over(end, &mut piece.bytes);
        Ok(true)
    }
}

/// Whether lines are short at either end of a text. Each may become a record of over 81 bytes, so
/// then it pays to count them.
fn is_dense(text: &[u8]) -> bool {
    const PROBE: usize = 256;
    let ends = [text.first_chunk::<PROBE>(), text.last_chunk::<PROBE>()];
    ends.into_iter().flatten().any(|end| memchr_iter(b'\n', end).count() > PROBE / 32)
}

/// Notes the rows of several lines that start before `end`, and moves that past the last of them.
fn span_quoted_rows(
    source: &mut Source,
    dialect: Dialect,
    end: usize,
    piece: &mut Piece,
) -> Result<usize, ReadError> {
    let mut at = 0;
    while let Some(rest) = source.window().get(at..end)
        && let Some(quote) = memchr(b'"', rest)
    {
        let before = if quote == 0 { None } else { memrchr(b'\n', &rest[..quote]) };
        let start = at + before.map_or(0, |before| before + 1);
        let ahead = &source.peek(start + MAX_LINE + 1)?[start..];
        let (len, is_one_line) = dialect.row_len(ahead);
        at = start + len;
        if !is_one_line {
            piece.spans.push(start..at);
        }
    }
    Ok(end.max(at))
}

/// The length of the first line, with its line end if it has one.
#[inline]
pub(super) fn first_len(text: &[u8]) -> usize {
    memchr(b'\n', text).map_or(text.len(), |end| end + 1)
}

/// The lines of a text, with their line ends.
pub(super) fn split(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || text.split_off(..first_len(text)).filter(|line| !line.is_empty()))
}

pub(super) fn count(text: &[u8]) -> u64 {
    split(text).count() as u64
}

/// A line without its line end.
pub(super) fn content(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., b'\r' | b'\n'] = line {
        line = rest;
    }
    line
}
