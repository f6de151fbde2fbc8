//! Documents that hold a table by its columns, or its rows under their ids. pandas writes both.
//!
//! Each is rewritten as a list of rows, which is then read like any other:
//!
//! ```text
//! {"puzzle": [P, Q], "solution": [S, T]}       [{"puzzle": P, "solution": S}, {"puzzle": Q, "solution": T}]
//! {"puzzle": {"7": P}, "grade": {"7": 2}}      [{"puzzle": P, "grade": 2, "index": "7"}]
//! {"7": {"puzzle": P, "grade": 2}}             [{"puzzle": P, "grade": 2, "index": "7"}]
//! ```

use super::document::not_kept;
use super::scan::{Flaw, Member, Members, name_of, value_end};
use super::{is_index, is_numbered, is_whole, value};
use crate::read::error::excerpt;
use crate::read::schema::names;
use crate::read::source::Source;
use crate::read::{FIRST_HEAD, MAX_HEAD, MAX_LINE, ReadError, ReadOptions, SAMPLE, cells};
use std::collections::BTreeSet;
use std::io::{self, BufWriter, Seek, Write};
use tempfile::SpooledTempFile;

/// Puts the rows in the place of such a document. Gives a warning for each key that is no column.
pub(super) fn as_rows(source: &mut Source, options: &ReadOptions) -> Result<Vec<String>, ReadError> {
    let minds_losses = options.wanted.minds_losses();
    let start = cells::trim(source.peek(FIRST_HEAD)?);
    let is_by_id = minds_losses && has_ids(start) && is_numbered(start);
    // A long column of ids may stand before the puzzles.
    let may_be_columns = Members::of(start).any(|(_, value)| {
        lists_grids(value) || (!is_whole(value) && is_list(value) && !value::is_record(first_item(value)))
    });
    if !start.starts_with(b"{") || !(is_by_id || may_be_columns) {
        return Ok(Vec::new());
    }
    // A long document that opens with all that is wanted of it is read as it comes.
    let shows_puzzles = Members::of(start).any(|(key, value)| !is_answers(key) && lists_grids(value));
    let needs_rest = !shows_puzzles || minds_losses || options.wanted.solutions || options.answers;
    if value_end(cells::trim(source.peek(MAX_HEAD)?), 0) == Err(Flaw::CutOff) && needs_rest {
        source.hold_whole()?;
    } else if source.peek(MAX_HEAD + 1)?.len() > MAX_HEAD {
        return Ok(Vec::new());
    }
    let document = cells::trim(source.window());
    let (rows, beside) = match is_whole(document) {
        false => return Ok(Vec::new()),
        true if is_by_id && !first_item(document).starts_with(b"[") => (rows_by_id(document), Vec::new()),
        true => match Table::of(document, options) {
            None => return Ok(Vec::new()),
            Some(table) => (table.rows(), table.check(options).map_err(|cause| source.needs_option(cause))?),
        },
    };
    let rows = rows.map_err(|error| source.spooling_failure(error))?;
    *source = Source::stream(source.name.clone(), rows);
    Ok(if minds_losses { beside } else { Vec::new() })
}

/// The members of a document of columns.
struct Table<'a> {
    puzzles: &'a [u8],
    /// The lists that are as long as that of the puzzles, or have its keys. It is one of them.
    columns: Vec<Member<'a>>,
    others: Vec<Member<'a>>,
}

impl<'a> Table<'a> {
    /// `None` if nothing that is wanted is lost by reading the list of puzzles alone.
    fn of(document: &'a [u8], options: &ReadOptions) -> Option<Table<'a>> {
        let members: Vec<_> = Members::of(document).collect();
        let puzzles = members.iter().filter(|(key, value)| !is_answers(key) && lists_grids(value));
        let &(_, puzzles) = puzzles.min_by_key(|(key, _)| !names::is_asked_for(&name_of(key), options))?;
        let (columns, others): (Vec<_>, Vec<_>) =
            members.into_iter().partition(|&(_, value)| is_list(value) && keys(value).eq(keys(puzzles)));
        // Two lists of puzzles, such as `train` and `test`, are two tables even if they are equally long.
        let is_one_table = columns.iter().filter(|(_, value)| lists_grids(value)).count() == 1;
        let has_more = is_one_table && (columns.len() > 1 || has_ids(puzzles));
        // In a long document, the puzzles may start too late to be found in any other way.
        let is_gain = columns.iter().any(|(key, _)| is_answers(key))
            || (has_more && (options.wanted.minds_losses() || document.len() > MAX_HEAD));
        // With a grid of its own, the document may be one record.
        let is_record = others.iter().any(|(_, value)| is_grid(value));
        (is_gain && !is_record).then_some(Table { puzzles, columns, others })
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
        Ok(self.others.iter().take(10).map(|(key, _)| not_kept(&name_of(key))).collect())
    }

    fn rows(&self) -> io::Result<SpooledTempFile> {
        let mut columns: Vec<_> = self.columns.iter().map(|&(key, list)| (key, Members::of(list))).collect();
        let row = |id| {
            let values = columns.iter_mut().filter_map(|(key, list)| Some((*key, list.next()?.1)));
            (id, values.collect())
        };
        write_rows(keys(self.puzzles).map(row))
    }
}

/// Why a list beside the puzzles is refused.
pub(super) fn unequal(key: &str) -> String {
    format!(
        "{} cannot be read beside the puzzles, as that takes lists of one length: choose the lists with --column and \
         --answer-column",
        excerpt(key)
    )
}

fn rows_by_id(document: &[u8]) -> io::Result<SpooledTempFile> {
    write_rows(Members::of(document).map(|(id, record)| match record {
        [b'{', ..] | b"null" => (id, Members::of(record).collect()),
        grid => (id, vec![(&b"\"puzzle\""[..], grid)]),
    }))
}

/// Writes a JSON list of the rows. A row's id, unless it is empty, becomes its last member.
fn write_rows<'a>(
    mut rows: impl Iterator<Item = (&'a [u8], Vec<Member<'a>>)>,
) -> io::Result<SpooledTempFile> {
    let first: Vec<_> = rows.by_ref().take(SAMPLE).collect();
    let taken: BTreeSet<_> = first.iter().flat_map(|(_, row)| row).map(|(key, _)| name_of(key)).collect();
    let index = format!("{:?}", names::unused("index", |name| taken.contains(name)));
    let mut out = BufWriter::new(SpooledTempFile::new(MAX_HEAD));
    out.write_all(b"[")?;
    for (at, (id, row)) in first.into_iter().chain(rows).enumerate() {
        out.write_all(if at == 0 { b"{" } else { b",\n{" })?;
        let id = (!id.is_empty()).then_some((index.as_bytes(), id));
        for (at, (key, value)) in row.iter().copied().chain(id).enumerate() {
            [if at == 0 { &b""[..] } else { b"," }, key, b":", value]
                .iter()
                .try_for_each(|it| out.write_all(it))?;
        }
        out.write_all(b"}")?;
    }
    out.write_all(b"]")?;
    let mut rows = out.into_inner()?;
    rows.rewind().map(|()| rows)
}

/// The keys of a list. Those of an array are empty, so comparing them compares the lengths.
fn keys(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    Members::of(list).map(|(key, _)| key)
}

/// Whether a list has other keys than 0, 1, 2 and so on.
fn has_ids(list: &[u8]) -> bool {
    keys(list).enumerate().any(|(at, key)| !key.is_empty() && name_of(key).parse() != Ok(at))
}

fn is_list(value: &[u8]) -> bool {
    value.starts_with(b"[") || (value.starts_with(b"{") && keys(value).all(|key| is_index(&name_of(key))))
}

/// The first item that is not null, or nothing.
fn first_item(list: &[u8]) -> &[u8] {
    Members::of(list).take(SAMPLE).map(|(_, item)| item).find(|&item| item != b"null").unwrap_or_default()
}

fn lists_grids(value: &[u8]) -> bool {
    value::is_attempt(first_item(value)) && is_list(value) && !is_grid(value)
}

fn is_grid(value: &[u8]) -> bool {
    value.len() <= MAX_LINE && value::is_attempt(value)
}

/// Whether there is a grid anywhere inside a whole value, whose nesting is therefore limited.
fn holds_grid(value: &[u8]) -> bool {
    Members::of(value).any(|(_, member)| is_grid(member) || holds_grid(member))
}

fn is_answers(key: &[u8]) -> bool {
    names::hints_at_answer(&name_of(key))
}
