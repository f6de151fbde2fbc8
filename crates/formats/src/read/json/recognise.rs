//! Tells JSON from other text, and JSON Lines from a document.

use super::list::items;
use super::scan::{Flaw, is_whole, value_end};
use super::value;
use crate::read::{cells, drawing, field, lines};

/// Whether trimmed text opens as JSON, rather than as a title, section or row in brackets.
pub(in crate::read) fn is_json(start: &[u8]) -> bool {
    let first = cells::trim(&start[..lines::first_len(start)]);
    let opens = match (first, value_end(first, 0)) {
        ([b'[' | b'{', ..], Ok(end)) => {
            !drawing::is_any_row(first) && matches!(cells::trim(&first[end..]), [] | [b'[' | b'{', ..])
        }
        ([b'[' | b'{', ..], Err(Flaw::CutOff | Flaw::TooDeep)) => true,
        ([b'[' | b'{', inside @ ..], Err(Flaw::Syntax(at))) => {
            at > 80 || matches!(cells::trim(inside), [b'"' | b'{', ..])
        }
        _ => false,
    };
    // A first line that is damaged is still JSON if the lines below are objects.
    let is_object = |line: &&[u8]| matches!(line.trim_ascii(), [b'{', b'"', .., b'}' | b',' | b']']);
    let below = lines::split(start).skip(1).take(8);
    let objects = below.clone().filter(is_object).count();
    // Objects that each end in a comma, cut from a list, are plain lines.
    let is_damaged = !matches!(first, [b'{', b'"', .., b'}', b','])
        && first.iter().any(|byte| b"[]{}\"".contains(byte))
        && objects * 2 > below.clone().count();
    // Garbage above plain lines may look like anything.
    let is_plain = |line: &&[u8]| {
        cells::words(line).next().is_some_and(|word| {
            line.starts_with(word) && field::grid_of_any_kind(word).is_some() && !line.starts_with(b"[")
        })
    };
    (opens || is_damaged) && (first == b"[" || below.clone().filter(is_plain).count() * 2 <= below.count())
}

/// Whether trimmed text is JSON that holds objects or whole grids. Under a title, other JSON may be the rows
/// of a drawn grid.
pub(in crate::read) fn is_json_records(start: &[u8]) -> bool {
    let inside = start.iter().position(|byte| !byte.is_ascii_whitespace() && *byte != b'[').unwrap_or(0);
    is_json(start)
        && matches!(start.first(), Some(b'[' | b'{'))
        && (start[inside] == b'{'
            || value_end(start, inside)
                .is_ok_and(|end| end - inside > 16 && value::is_attempt(&start[inside..end])))
}

/// Whether text other than JSON follows a first value of several lines.
pub(in crate::read) fn is_followed_by_text(start: &[u8]) -> bool {
    value_end(start, 0).is_ok_and(|end| {
        end > lines::first_len(start)
            && !matches!(cells::trim(&start[end..]), b"" | b"```" | [b'[' | b'{', ..])
    })
}

/// Whether each line is a record. `list` is the path to a list of records in the first value, if it has one.
pub(super) fn is_json_lines<'a>(mut lines: impl Iterator<Item = &'a [u8]>, list: Option<&[String]>) -> bool {
    let first = lines.next().unwrap_or_default();
    let below: Vec<_> = lines.take(16).collect();
    if !is_whole(first) {
        // The first line may be the one bad record.
        let is_alike = |line: &[u8]| {
            line.first() == first.first() || (line.starts_with(b"{") && !first.starts_with(b"["))
        };
        let whole = below.iter().filter(|line| is_alike(line) && is_whole(line)).count();
        return (first.len() > 1 || whole > 1) && whole * 2 > below.len();
    }
    match list {
        None => true,
        // One puzzle among other values is a row, if more rows follow.
        Some([]) if !below.is_empty() => {
            let is_row = |line: &[u8]| {
                let grids: Vec<_> = items(line).filter_map(value::grid_of).collect();
                !grids.is_empty() && grids.iter().filter(|grid| !grid.is_filled()).count() <= 1
            };
            let is_row = |line: &[u8]| is_row(line) || value::is_attempt(line);
            is_row(first) || below.iter().filter(|line| is_row(line)).count() * 2 > below.len() + 1
        }
        Some([]) => false,
        // With a grid of its own, the list is only one of a record's values.
        Some(_) => !below.is_empty() && items(first).any(value::has_lone_grid),
    }
}
