//! The lists of a document. A list is an array, or an object whose keys are the ids of its items.

use crate::read::json::scan::{Members, name_of};
use crate::read::json::{has_numbers_for_keys, is_whole, value};
use crate::read::schema::names;
use crate::read::{MAX_LINE, SAMPLE};
use std::collections::HashMap;

pub(super) type Items<'a> = Box<dyn Iterator<Item = &'a [u8]> + 'a>;

/// The keys of an array are empty, so comparing them compares the lengths.
pub(super) fn keys(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    Members::of(list).map(|(key, _)| key)
}

pub(super) fn items(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    Members::of(list).map(|(_, item)| item)
}

/// The first items that are not null.
fn sample(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    items(list).filter(|&item| item != b"null").take(SAMPLE)
}

/// Whether a list has other keys than 0, 1, 2 and so on.
pub(super) fn has_ids(list: &[u8]) -> bool {
    keys(list).enumerate().any(|(at, key)| !key.is_empty() && name_of(key).parse() != Ok(at))
}

/// Whether a value is an array that is no grid, or has numbers for keys.
fn is_list(value: &[u8]) -> bool {
    (value.starts_with(b"[") && !is_grid(value)) || (value.starts_with(b"{") && has_numbers_for_keys(value))
}

pub(super) fn lists_grids(value: &[u8]) -> bool {
    is_list(value) && sample(value).any(value::is_attempt)
}

pub(super) fn has_only_nulls(value: &[u8]) -> bool {
    is_list(value) && sample(value).next().is_none()
}

/// Whether an object holds several puzzles, under keys that may be ids though they are no numbers.
pub(super) fn is_by_name(value: &[u8]) -> bool {
    let is_puzzle = |item: &&[u8]| value::grid_of(item).is_some_and(|grid| !grid.is_filled());
    value.starts_with(b"{")
        && !keys(value).take(SAMPLE).any(|key| names::is_known_name(&name_of(key)))
        && sample(value).filter(is_puzzle).count() > 1
}

/// Whether a value that the head of a document cuts off, or a whole one, may be a column of a table.
pub(super) fn may_be_column(value: &[u8]) -> bool {
    let is_plain =
        |item: &[u8]| !item.starts_with(b"{") && (value::is_attempt(item) || !value::is_record(item));
    lists_grids(value) || (!is_whole(value) && items(value).nth(1).is_some() && sample(value).all(is_plain))
}

/// A list's item for each of the `puzzles`, if it is as long, or has just their ids. Those may be fewer, or in another order.
pub(super) fn beside<'a>(puzzles: &'a [u8], list: &'a [u8]) -> Option<Items<'a>> {
    if matches!(list, [b'[' | b'{', ..]) && keys(list).eq(keys(puzzles)) {
        return Some(Box::new(items(list)));
    }
    let by_id: HashMap<_, _> =
        Members::of(list).take_while(|(key, _)| !key.is_empty() && puzzles.starts_with(b"{")).collect();
    if by_id.is_empty() || keys(puzzles).filter(|id| by_id.contains_key(id)).count() != by_id.len() {
        return None;
    }
    Some(Box::new(keys(puzzles).map(move |id| by_id.get(id).copied().unwrap_or(b"null"))))
}

pub(super) fn is_grid(value: &[u8]) -> bool {
    // Many nulls at the start of a list look like blank cells.
    let hides_grids = || items(value).next() == Some(b"null") && sample(value).any(value::is_attempt);
    value.len() <= MAX_LINE && value::is_attempt(value) && !hides_grids()
}

/// Whether there is a grid anywhere inside a whole value, whose nesting is therefore limited.
pub(super) fn holds_grid(value: &[u8]) -> bool {
    items(value).any(|item| is_grid(item) || holds_grid(item))
}
