//! The lines of a text.

use memchr::{memchr, memchr_iter};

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

/// How many line ends a text has.
pub(super) fn ends(text: &[u8]) -> u64 {
    memchr_iter(b'\n', text).count() as u64
}

/// A line without its line end.
pub(super) fn content(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., b'\r' | b'\n'] = line {
        line = rest;
    }
    line
}

/// Appends a line, and ends it if it was the last of a file that has no final line end.
pub(super) fn push(out: &mut Vec<u8>, line: &[u8]) {
    out.extend_from_slice(line);
    out.extend((!line.ends_with(b"\n")).then_some(b'\n'));
}

/// Whether a CR stands inside a line.
pub(super) fn has_inner_cr(line: &[u8]) -> bool {
    // For the row of a drawn grid, the call of `memchr` would take longer than the search.
    if line.len() < 16 { content(line).contains(&b'\r') } else { memchr(b'\r', content(line)).is_some() }
}

/// The lines that one line is, if a CR ends a line too.
pub(super) fn split_at_cr(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    content(line).split(|&byte| byte == b'\r')
}
