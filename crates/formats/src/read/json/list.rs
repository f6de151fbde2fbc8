//! Finds the list of records in a document. A *list* is an array, or an object whose keys are the ids of its items.

use super::MAX_PATH;
use super::scan::{Member, Members, is_whole, name_of, value_end};
use super::value::{grid_of, has_lone_grid, is_grid, is_record, quotes_puzzle};
use crate::read::schema::names;
use crate::read::{ColumnRef, MAX_HEAD, ReadOptions, SAMPLE, cells};
use std::collections::HashMap;

pub(super) type Items<'a> = Box<dyn Iterator<Item = &'a [u8]> + 'a>;

/// The keys that lead to a list, and the list.
pub(super) type Found<'a> = (Vec<String>, &'a [u8]);

/// The list of a document that may be cut off. `None` if the document is one record, or has none.
pub(super) fn find<'a>(document: &'a [u8], options: &ReadOptions) -> Option<Found<'a>> {
    find_below(document, options, MAX_PATH).or_else(|| options.extract.then(|| of_texts(document)).flatten())
}

fn find_below<'a>(value: &'a [u8], options: &ReadOptions, depth: usize) -> Option<Found<'a>> {
    if value.starts_with(b"[") {
        let is_list = depth == MAX_PATH
            || (items(&value[..value.len().min(MAX_HEAD)]).any(is_record)
                && !(options.extract && is_chat(value)));
        return (is_list && !is_grid(value)).then(|| (Vec::new(), value));
    } else if has_numbers_for_keys(value) && items(value).take(SAMPLE).any(is_record) {
        return Some((Vec::new(), value));
    }
    let is_filled = |item: &[u8]| grid_of(item).is_some_and(|grid| grid.is_filled());
    let has_puzzle = |member: &[u8]| is_whole(member) && has_lone_grid(member) && quotes_puzzle(member);
    let (mut lists, mut empty, mut has_grid, mut has_answer) = (Vec::new(), None, false, false);
    for (key, member) in Members::of(value).map(|(key, member)| (name_of(key), member)) {
        if is_grid(member) {
            // The object is itself a record, and any list in it holds its steps or solutions.
            if names::is_puzzle_name(&key) || key == "grid" {
                return None;
            }
            (has_grid, has_answer) = (true, has_answer || is_filled(member));
        } else if let Some((path, list)) = depth.checked_sub(1).and_then(|it| find_below(member, options, it))
        {
            lists.push(([vec![key], path].concat(), list));
        } else if depth == MAX_PATH && is_list_by_its_key(value, &key, member, options) {
            lists.push((vec![key], member));
        } else if depth == MAX_PATH && member == b"[]" {
            empty = empty.or(Some((vec![key], member)));
        }
    }
    lists.retain(|(path, list)| {
        // Beside a solution, a list with one puzzle in it is a part of the record, such as the messages of a chat.
        let is_part = has_answer && items(list).filter(|item| is_record(item)).nth(1).is_none();
        // Beside a puzzle, a list of filled grids holds a model's tries, if its key says so or more records follow.
        let is_named = is_of_answers(path) || path.iter().any(|key| key.contains("sample"));
        let is_tries = !options.answers
            && sample(list).all(is_filled)
            && items(value).any(has_puzzle)
            && (is_named || has_more_values(value));
        is_asked_for(path, options) || !(is_part || is_tries || (has_grid && is_of_answers(path)))
    });
    let rank = |(path, _): &Found| {
        (!is_asked_for(path, options), is_of_answers(path) != options.answers, path == &["index"])
    };
    lists.into_iter().min_by_key(rank).or(empty.filter(|_| !is_record(value)))
}

/// Whether a list holds the turns of a chat with one question, in OpenAI's or ShareGPT's form. It is then one value.
fn is_chat(list: &[u8]) -> bool {
    let is_user = |member: Member| matches!(member, (b"\"role\"", b"\"user\"") | (b"\"from\"", b"\"human\""));
    let is_turn = |turn| keys(turn).any(|key| matches!(key, b"\"content\"" | b"\"value\""));
    sample(list).all(is_turn) && sample(list).filter(|turn| Members::of(turn).any(is_user)).count() == 1
}

/// Whether a member of a document is its list though it shows no record: the rows under `columns`, puzzles that are all
/// null, or puzzles under ids that are no numbers. Those count as ids only if all the other members have them too.
fn is_list_by_its_key(document: &[u8], key: &str, member: &[u8], options: &ReadOptions) -> bool {
    if !names::is_puzzle_name(key) {
        return member.starts_with(b"[") && names_of_rows(document, key, options).is_some();
    } else if member.starts_with(b"[") || has_numbers_for_keys(member) {
        return matches!(member, [b'[' | b'{', ..]) && sample(member).next().is_none();
    }
    let is_puzzle = |item: &&[u8]| grid_of(item).is_some_and(|grid| !grid.is_filled());
    !keys(member).take(SAMPLE).any(|key| names::is_known_name(&name_of(key)))
        && sample(member).filter(is_puzzle).count() > 1
        && items(document).nth(1).is_some()
        && items(document).all(|other| beside(member, other).is_some())
        && (options.column.is_none() || keys(document).any(|key| names::is_asked_for(&name_of(key), options)))
}

/// The list `columns` of an object, if it names the values of the rows under `key`.
pub(super) fn names_of_rows<'a>(object: &'a [u8], key: &str, options: &ReadOptions) -> Option<&'a [u8]> {
    let holds_rows = matches!(key, "data" | "rows") && !names::is_asked_for(key, options);
    let (_, names) = Members::of(object).take_while(|_| holds_rows).find(|(key, _)| key == b"\"columns\"")?;
    (names.starts_with(b"[") && !items(names).any(|name| name.starts_with(b"{"))).then_some(names)
}

/// For `--extract`: an array of a lone object, if several of its elements quote puzzles.
fn of_texts(document: &[u8]) -> Option<Found<'_>> {
    let is_lone = !has_more_values(document);
    let is_list =
        |list: &[u8]| list.starts_with(b"[") && sample(list).filter(|item| quotes_puzzle(item)).count() > 1;
    let (key, list) =
        Members::of(document).find(|(key, list)| is_lone && !key.is_empty() && is_list(list))?;
    Some((vec![name_of(key)], list))
}

/// Whether there is more after the first value.
fn has_more_values(text: &[u8]) -> bool {
    value_end(text, 0).is_ok_and(|end| !cells::trim(&text[end..]).is_empty())
}

/// Whether `--column` gives one of the keys that lead to a list.
pub(super) fn is_asked_for(path: &[String], options: &ReadOptions) -> bool {
    matches!(&options.column, Some(ColumnRef::Name(name)) if path.contains(name))
}

pub(super) fn is_of_answers(path: &[String]) -> bool {
    path.iter().any(|key| names::hints_at_answer(key))
}

/// The keys of an array are empty, so comparing them compares the lengths.
pub(super) fn keys(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    Members::of(list).map(|(key, _)| key)
}

pub(super) fn items(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    Members::of(list).map(|(_, item)| item)
}

/// The first items that are not null.
pub(super) fn sample(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    items(list).filter(|&item| item != b"null").take(SAMPLE)
}

pub(super) fn has_numbers_for_keys(object: &[u8]) -> bool {
    keys(object).take(SAMPLE).all(|key| name_of(key).parse::<u64>().is_ok())
}

/// Whether a list has other keys than 0, 1, 2 and so on.
pub(super) fn has_ids(list: &[u8]) -> bool {
    list.starts_with(b"{") && keys(list).enumerate().any(|(at, key)| name_of(key).parse() != Ok(at))
}

/// Whether a list holds one value of each row, and not whole records.
pub(super) fn is_column(list: &[u8]) -> bool {
    sample(list).any(is_grid) || sample(list).all(|item| !matches!(item, [b'[' | b'{', ..]))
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
