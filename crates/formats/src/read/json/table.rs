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

use super::list::{self, Items, has_ids, is_column, items, keys};
use super::others::Others;
use super::record::MAX_COLUMNS;
use super::scan::{Flaw, Member, Members, name_of, value_end};
use super::value::is_grid;
use crate::read::schema::names;
use crate::read::source::Source;
use crate::read::{MAX_HEAD, ReadError, ReadOptions, SAMPLE, cells};
use std::collections::BTreeSet;
use std::io::{self, BufWriter, Seek, Write};
use tempfile::SpooledTempFile;

/// Puts the rows in the place of such documents, and gives the warnings about the rest of the first. If `--column`
/// gives a key above the table, it has done its work and is taken out of the `options`.
pub(super) fn as_rows(source: &mut Source, options: &mut ReadOptions) -> Result<Vec<String>, ReadError> {
    let len = source.head(|head| value_end(cells::trim(head), 0) != Err(Flaw::CutOff))?;
    let head = cells::trim(&source.window()[..len]);
    match value_end(head, 0) {
        Ok(end) if Table::of(&head[..end], options).is_some_and(|table| table.is_needed) => {}
        Err(Flaw::CutOff) if may_be_table(head, options) => {}
        _ => return Ok(Vec::new()),
    }
    source.hold_whole()?;
    let (mut rest, mut warnings, mut is_key) = (cells::trim(source.window()), None, false);
    let mut out = BufWriter::new(SpooledTempFile::new(MAX_HEAD));
    let (mut opener, failed) = (b'[', |error| source.spooling_failure(error));
    // `cat` may have joined several documents, and a Markdown fence may end them.
    while !matches!(rest, b"" | b"```") {
        let document = value_end(rest, 0).ok().and_then(|end| rest.split_off(..end));
        let table = document.and_then(|document| Table::of(document, options));
        let Some(table) = table.filter(|table| table.is_needed || warnings.is_some()) else {
            return Ok(Vec::new());
        };
        let mut others = Others::new(&table.path, options.column.is_some(), options);
        others.seeks_answers =
            (options.wanted.solutions || options.answers) && options.answer_column.is_none();
        let passed = table.others.iter().try_for_each(|(key, value)| others.pass(&name_of(key), value));
        passed.map_err(|cause| source.needs_option(cause))?;
        warnings.get_or_insert(others.warnings);
        let above = table.path.len() - usize::from(!table.columns.is_empty());
        is_key |= list::is_asked_for(&table.path[..above], options);
        table.write(&mut opener, &mut out).map_err(failed)?;
        rest = cells::trim(rest);
    }
    let mut rows = out.write_all(b"]").and_then(|()| Ok(out.into_inner()?)).map_err(failed)?;
    rows.rewind().map_err(failed)?;
    *source = Source::stream(source.name.clone(), rows);
    options.column.take_if(|_| is_key);
    Ok(warnings.unwrap_or_default())
}

/// Whether the start of a long document gives reason to look at all of it. If not, its list is read as it comes.
fn may_be_table(head: &[u8], options: &ReadOptions) -> bool {
    let Some((path, list)) = list::find(head, options) else { return items(head).any(is_column) };
    let minds_losses = options.wanted.minds_losses();
    let needs_rest =
        minds_losses || options.wanted.solutions || options.answers || list::is_of_answers(&path);
    (minds_losses && has_ids(list))
        || path.last().is_some_and(|key| {
            (needs_rest && is_column(list)) || list::names_of_rows(head, key, options).is_some()
        })
}

/// The table in one document.
struct Table<'a> {
    /// The keys that lead to its puzzles.
    path: Vec<String>,
    /// Each row's id, which is empty if it has none.
    ids: Items<'a>,
    /// Either a list of rows, with the keys for the values of those that are arrays, or the key and values of each column.
    rows: &'a [u8],
    names: Vec<Vec<u8>>,
    columns: Vec<(&'a [u8], Items<'a>)>,
    /// The document's members that are no part of it.
    others: Vec<Member<'a>>,
    /// Whether reading just its list of puzzles would miss something that is wanted.
    is_needed: bool,
}

impl<'a> Table<'a> {
    fn of(document: &'a [u8], options: &ReadOptions) -> Option<Table<'a>> {
        // Answers follow the order of their puzzles' ids.
        let (path, list) = list::find(document, &ReadOptions { answers: false, ..options.clone() })?;
        // `members` becomes those of the object that holds the list, which is at `place` among them.
        let (mut others, mut members, mut object, mut place) = (Vec::new(), Vec::new(), document, 0);
        for key in &path {
            object = if members.is_empty() { object } else { (members.remove(place) as Member).1 };
            others.append(&mut members);
            members.extend(Members::of(object).take(MAX_COLUMNS + 1));
            place = members.iter().position(|(_, it)| it.as_ptr_range().contains(&list.as_ptr()))?;
            (members.len() <= MAX_COLUMNS && name_of(members[place].0) == *key).then_some(())?;
        }
        let names = path.last().and_then(|key| list::names_of_rows(object, key, options));
        let (ids, rows, minds_losses) = (Box::new(keys(list)), list, options.wanted.minds_losses());
        let mut table =
            Table { path, ids, rows, names: Vec::new(), columns: Vec::new(), others, is_needed: false };
        if let Some(names) = names {
            let names = Vec::from_iter(items(names).map(name_of));
            table.names = names::unique_names(names.clone(), names.len()).iter().map(quoted).collect();
            members.remove(place);
            members.retain(|(key, _)| key != b"\"columns\"");
            if let Some((_, index)) = members.extract_if(.., |(key, _)| key == b"\"index\"").next() {
                table.ids = Box::new((items(index).count() == items(list).count()).then(|| items(index))?);
            }
            table.is_needed = true;
        } else if members.is_empty() || !is_column(list) {
            members.retain(|(_, value)| value.as_ptr() != list.as_ptr());
            table.is_needed = minds_losses && has_ids(list) && !items(list).any(is_array);
        } else {
            // Two lists of puzzles, such as `train` and `test`, are two tables even if they are equally long.
            let lists_grids = |value: &&[u8]| !is_grid(value) && list::sample(value).any(is_grid);
            let is_alone = members.iter().map(|member| member.1).filter(lists_grids).count() <= 1;
            members.retain(|&(key, value)| {
                list::beside(list, value).map(|it| table.columns.push((key, it))).is_none()
            });
            let is_answers =
                |key: &str| names::hints_at_answer(key) || names::is_asked_for_answers(key, options);
            let has_answers =
                table.columns.len() > 1 && table.columns.iter().any(|it| is_answers(&name_of(it.0)));
            let has_more = is_alone && (table.columns.len() > 1 || has_ids(list));
            // In a long document, the puzzles might not be found in any other way.
            table.is_needed = has_answers || (has_more && (minds_losses || document.len() > MAX_HEAD));
            table.rows = b"";
        }
        table.others.append(&mut members);
        table.is_needed &= items(list).next().is_some();
        Some(table)
    }

    /// Appends the rows to a JSON list. The first follows `opener`, which then becomes a comma.
    fn write(self, opener: &mut u8, out: &mut impl Write) -> io::Result<()> {
        let (mut rows, names, mut columns) = (items(self.rows), self.names, self.columns);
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

/// Whether a row is an array of values, and no grid.
fn is_array(row: &[u8]) -> bool {
    row.starts_with(b"[") && !is_grid(row)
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
