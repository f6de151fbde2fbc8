//! Documents that hold a table in another way than as a list of records. pandas writes all of these.
//!
//! Each is rewritten as such a list, which is then read like any other:
//!
//! ```text
//! {"puzzle": [P, Q], "n": [2, 5]}                                 [{"puzzle": P, "n": 2}, {"puzzle": Q, "n": 5}]
//! {"puzzle": {"7": P}, "n": {"7": 2}}                             [{"puzzle": P, "n": 2, "index": 7}]
//! {"7": {"puzzle": P, "n": 2}}                                    the same
//! {"columns": ["puzzle", "n"], "index": [7], "data": [[P, 2]]}    the same
//! ```

mod lists;

use super::document::{MOST_REMARKS, not_kept};
use super::record::MAX_COLUMNS;
use super::scan::{Flaw, Member, Members, name_of, value_end};
use super::{has_numbers_for_keys, is_numbered};
use crate::read::error::excerpt;
use crate::read::schema::names;
use crate::read::source::Source;
use crate::read::{FIRST_HEAD, MAX_HEAD, ReadError, ReadOptions, SAMPLE, cells};
use lists::{Items, has_ids, holds_grid, is_grid, items, keys, lists_grids};
use std::collections::BTreeSet;
use std::io::{self, BufWriter, Seek, Write};
use tempfile::SpooledTempFile;

/// Puts the rows in the place of such documents. Gives a warning for each key that is no column.
pub(super) fn as_rows(source: &mut Source, options: &ReadOptions) -> Result<Vec<String>, ReadError> {
    if !may_be_table(source, options)? {
        return Ok(Vec::new());
    }
    source.hold_whole()?;
    let (mut rest, mut warnings) = (cells::trim(source.window()), None);
    let mut out = BufWriter::new(SpooledTempFile::new(MAX_HEAD));
    let (mut opener, failed) = (b'[', |error| source.spooling_failure(error));
    // `cat` may have joined several documents, and a Markdown fence may end them.
    while !matches!(rest, b"" | b"```") {
        let document = value_end(rest, 0).ok().and_then(|end| rest.split_off(..end));
        let table = document.and_then(|document| Table::of(document, options));
        let Some(table) = table.filter(|table| table.is_needed || warnings.is_some()) else {
            return Ok(Vec::new());
        };
        warnings.get_or_insert(table.check(options).map_err(|cause| source.needs_option(cause))?);
        table.write(&mut opener, &mut out).map_err(failed)?;
        rest = cells::trim(rest);
    }
    let mut rows = out.write_all(b"]").and_then(|()| Ok(out.into_inner()?)).map_err(failed)?;
    rows.rewind().map_err(failed)?;
    *source = Source::stream(source.name.clone(), rows);
    Ok(warnings.filter(|_| options.wanted.minds_losses()).unwrap_or_default())
}

/// Whether the start of the input gives reason to look at all of it.
fn may_be_table(source: &mut Source, options: &ReadOptions) -> Result<bool, ReadError> {
    let start = cells::trim(source.peek(FIRST_HEAD)?);
    if !start.starts_with(b"{") {
        return Ok(false);
    } else if is_numbered(start) {
        // If more objects follow, each is a record whose columns have numbers for names.
        let is_alone = !value_end(start, 0).is_ok_and(|end| cells::trim(&start[end..]).starts_with(b"{"));
        return Ok(options.wanted.minds_losses() && has_ids(start) && is_alone);
    }
    // A long document that opens with all that is wanted of it is read as it comes.
    let shows_puzzles = Members::of(start).any(|(key, value)| !is_answers(key) && lists_grids(value));
    let needs_rest = options.wanted.minds_losses() || options.wanted.solutions || options.answers;
    let is_promising = Members::of(start).any(|(key, value)| key == COLUMNS || lists::may_be_column(value));
    if shows_puzzles && !needs_rest && source.peek(MAX_HEAD + 1)?.len() > MAX_HEAD {
        return Ok(false);
    }
    let head = cells::trim(source.peek(if is_promising { MAX_HEAD } else { FIRST_HEAD })?);
    Ok(match value_end(head, 0) {
        Ok(end) => Table::of(&head[..end], options).is_some_and(|table| table.is_needed),
        Err(flaw) => is_promising && flaw == Flaw::CutOff,
    })
}

/// The key under which a document names the values of its rows.
const COLUMNS: &[u8] = b"\"columns\"";

/// The table in one document.
struct Table<'a> {
    /// Each row's id, which is empty if it has none.
    ids: Items<'a>,
    content: Content<'a>,
    /// The document's members that are no part of it.
    others: Vec<Member<'a>>,
    /// Whether reading just its list of puzzles would miss something that is wanted.
    is_needed: bool,
}

enum Content<'a> {
    /// The key and the values of each column.
    Columns(Vec<(&'a [u8], Items<'a>)>),
    /// A list of rows, and the keys for the values of those that are arrays.
    Rows(&'a [u8], Vec<Vec<u8>>),
}

impl<'a> Table<'a> {
    fn of(document: &'a [u8], options: &ReadOptions) -> Option<Table<'a>> {
        if is_numbered(document) {
            let (ids, content): (Items, _) = (Box::new(keys(document)), Content::Rows(document, Vec::new()));
            return (!items(document).any(is_array)).then(|| Table {
                ids,
                content,
                others: Vec::new(),
                is_needed: true,
            });
        }
        let members = Some(Vec::from_iter(Members::of(document))).filter(|all| all.len() <= MAX_COLUMNS)?;
        let table =
            Table::of_named_rows(members.clone(), options).or_else(|| Table::of_columns(members, options))?;
        // With a grid of its own, the document may be one record.
        (!table.others.iter().any(|(_, value)| is_grid(value))).then_some(table)
    }

    fn of_named_rows(mut others: Vec<Member<'a>>, options: &ReadOptions) -> Option<Table<'a>> {
        let mut take = |name: &[u8]| {
            let at = others.iter().position(|(key, value)| *key == name && value.starts_with(b"["))?;
            (!names::is_asked_for(&name_of(name), options)).then(|| others.remove(at).1)
        };
        let (names, rows) = (take(COLUMNS)?, take(b"\"data\"").or_else(|| take(b"\"rows\""))?);
        if is_grid(rows) || items(names).any(|name| name.starts_with(b"{")) {
            return None;
        }
        let names = Vec::from_iter(items(names).map(name_of));
        let names = names::unique_names(names.clone(), names.len());
        let ids: Items = match take(b"\"index\"") {
            Some(index) if items(index).count() != items(rows).count() => return None,
            Some(index) => Box::new(items(index)),
            None => Box::new(keys(rows)),
        };
        let is_needed = items(rows).next().is_some();
        Some(Table {
            ids,
            content: Content::Rows(rows, names.iter().map(quoted).collect()),
            others,
            is_needed,
        })
    }

    fn of_columns(members: Vec<Member<'a>>, options: &ReadOptions) -> Option<Table<'a>> {
        let may_lead = |(key, value): &&Member| match names::is_puzzle_name(&name_of(key)) {
            true => lists_grids(value) || lists::has_only_nulls(value) || lists::is_by_name(value),
            false => lists_grids(value) && (options.answers || !is_answers(key)),
        };
        let rank = |(key, _): &&Member| (!names::is_asked_for(&name_of(key), options), is_answers(key));
        let &(_, puzzles) = members.iter().filter(may_lead).min_by_key(rank)?;
        let (mut columns, mut others, mut of_grids) = (Vec::new(), Vec::new(), 0);
        for (key, value) in members {
            match lists::beside(puzzles, value) {
                Some(values) => columns.push((key, values)),
                None => others.push((key, value)),
            }
            of_grids += usize::from(lists_grids(value));
        }
        // Keys that are no numbers are ids only if several columns have them, and there is nothing else.
        let is_open = options.column.is_none()
            || columns.iter().any(|(key, _)| names::is_asked_for(&name_of(key), options));
        if !has_numbers_for_keys(puzzles)
            && puzzles.starts_with(b"{")
            && !(columns.len() > 1 && others.is_empty() && is_open)
        {
            return None;
        }
        // Two lists of puzzles, such as `train` and `test`, are two tables even if they are equally long.
        let has_more = of_grids <= 1 && (columns.len() > 1 || has_ids(puzzles));
        // In a long document, or under names, the puzzles might not be found in any other way.
        let is_hidden = !lists_grids(puzzles) || puzzles.len() > FIRST_HEAD;
        let has_answers = columns.len() > 1 && columns.iter().any(|(key, _)| is_answers(key));
        let is_needed = items(puzzles).next().is_some()
            && (has_answers || (has_more && (options.wanted.minds_losses() || is_hidden)));
        Some(Table { ids: Box::new(keys(puzzles)), content: Content::Columns(columns), others, is_needed })
    }

    /// Fails if the other members hold puzzles, answers or rules. Otherwise it gives the warnings about them.
    fn check(&self, options: &ReadOptions) -> Result<Vec<String>, String> {
        let is_guess = options.column.is_none() && !options.answers;
        let seeks_answers = (options.wanted.solutions || options.answers) && options.answer_column.is_none();
        for &(key, value) in &self.others {
            let is_lost = match is_answers(key) {
                true => seeks_answers && matches!(value, [b'[' | b'{', ..]),
                false => is_guess && holds_grid(value),
            };
            if is_guess && names::is_rule(&name_of(key), value) {
                return Err(names::other_rules(&name_of(key)));
            } else if is_lost {
                return Err(unequal(&name_of(key)));
            }
        }
        Ok(self.others.iter().take(MOST_REMARKS).map(|(key, _)| not_kept(&name_of(key))).collect())
    }

    /// Appends the rows to a JSON list. The first follows `opener`, which then becomes a comma.
    fn write(self, opener: &mut u8, out: &mut impl Write) -> io::Result<()> {
        let (mut columns, rows, names) = match self.content {
            Content::Columns(columns) => (columns, &b""[..], Vec::new()),
            Content::Rows(rows, names) => (Vec::new(), rows, names),
        };
        let mut rows = items(rows);
        let mut next_row = || -> Vec<Member<'_>> {
            match rows.next() {
                None => columns.iter_mut().filter_map(|(key, values)| Some((*key, values.next()?))).collect(),
                Some(record @ ([b'{', ..] | b"null")) => Members::of(record).collect(),
                // With a value too few or too many, the others may be under the wrong names. The row is left without a puzzle.
                Some(row) if is_array(row) && items(row).count() != names.len() => Vec::new(),
                Some(row) if is_array(row) => names.iter().map(Vec::as_slice).zip(items(row)).collect(),
                Some(grid) => vec![(b"\"puzzle\"", grid)],
            }
        };
        let mut rows = self.ids.map(|id| (id, next_row()));
        let first: Vec<_> = rows.by_ref().take(SAMPLE).collect();
        let taken: BTreeSet<_> = first.iter().flat_map(|(_, row)| row).map(|(key, _)| name_of(key)).collect();
        let index = quoted(names::unused("index", |name| taken.contains(name)));
        for (id, row) in first.into_iter().chain(rows) {
            out.write_all(&[std::mem::replace(opener, b','), b'\n', b'{'])?;
            let id = (!id.is_empty()).then(|| (&index[..], as_number(id)));
            for (at, (key, value)) in row.into_iter().chain(id).enumerate() {
                let comma = if at == 0 { &b""[..] } else { b"," };
                [comma, key, b":", value].iter().try_for_each(|part| out.write_all(part))?;
            }
            out.write_all(b"}")?;
        }
        Ok(())
    }
}

/// Why a list beside the puzzles is refused.
pub(super) fn unequal(key: &str) -> String {
    format!(
        "{} cannot be read beside the puzzles, as that takes lists of one length at the top of a whole document: name \
         the puzzles' list with --column, and to check, give the file as --answers too, with its --answer-column",
        excerpt(key)
    )
}

/// Whether a row is an array of values, and no grid.
fn is_array(row: &[u8]) -> bool {
    row.starts_with(b"[") && !is_grid(row)
}

fn is_answers(key: &[u8]) -> bool {
    names::hints_at_answer(&name_of(key))
}

fn quoted(name: impl AsRef<str>) -> Vec<u8> {
    serde_json::Value::from(name.as_ref()).to_string().into_bytes()
}

/// An id without its quotes, if that leaves a whole number. A key cannot be written in any other way.
fn as_number(id: &[u8]) -> &[u8] {
    match id {
        [b'"', digits @ .., b'"']
            if matches!(digits, b"0" | [b'1'..=b'9', ..]) && digits.iter().all(u8::is_ascii_digit) =>
        {
            digits
        }
        _ => id,
    }
}
