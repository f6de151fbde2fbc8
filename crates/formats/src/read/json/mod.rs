//! JSON and JSON Lines. The records are the lines, the top-level values, or the items of one list in a document.

mod list;
mod others;
mod recognise;
mod record;
mod scan;
mod table;
mod value;
mod walk;

pub(super) use recognise::{is_followed_by_text, is_json, is_json_records};

use super::account::UsualRow;
use super::container::Opened;
use super::field::RecordReader;
use super::line_splitter::LineSplitter;
use super::schema::Plan;
use super::source::Source;
use super::{
    ColumnRef, FIRST_HEAD, InputFormat, MAX_HEAD, MAX_LINE, ReadError, ReadOptions, SAMPLE, cells, lines,
};
use crate::record::{Layout, Schema};
use others::Others;
use record::{Columns, JsonParser, Step};
use scan::{Flaw, is_whole, value_end};
use walk::Walk;

/// How many keys deep a list of records, or a grid in a record, is looked for.
const MAX_PATH: usize = 8;

pub(super) fn open(source: &mut Source, options: &ReadOptions) -> Result<Opened, ReadError> {
    let (start, mut notes, options) = (source.peek(FIRST_HEAD)?, Vec::new(), &mut options.clone());
    if cells::trim(start).starts_with(b"{") && !Structure::of(start, options).is_lines {
        notes = table::as_rows(source, options)?;
    }
    let name =
        options.column.as_ref().filter(|it| matches!(it, ColumnRef::Name(_))).map(ColumnRef::to_string);
    let head_len = source.head(|head| {
        let Structure { path, sample, .. } = Structure::of(head, options);
        // The list that is named may come late, and so may puzzles that follow their solutions.
        name.iter().all(|name| memchr::memmem::find(head, name.as_bytes()).is_some())
            && (options.answers || !path.is_some_and(|path| list::is_of_answers(&path)))
            && sample.iter().filter(|record| value::is_record(record)).nth(3).is_some()
    })?;
    let head = &source.window()[..head_len];
    let Structure { is_lines, mut path, sample } = Structure::of(head, options);
    if is_lines && lines::first_len(head) > MAX_LINE + 1 {
        return Err(source.overlong());
    }
    let Columns { mut paths, sampled, fields } = Columns::of(&sample);

    // A name that is neither this list nor one of its columns means another list, past the head.
    let is_named = path.as_ref().is_some_and(|path| list::is_asked_for(path, options));
    let mut is_unseen = false;
    if let (Some(name), Some(key)) = (name, path.iter_mut().flatten().last())
        && !is_named
        && (paths[0].is_empty() || !is_whole(cells::trim(head)))
        && !sampled.iter().any(|column| column.name.eq_ignore_ascii_case(&name))
    {
        (*key, is_unseen) = (name, true);
    }
    let is_chosen = is_named || is_unseen;
    let options = &ReadOptions { column: options.column.clone().filter(|_| !is_chosen), ..options.clone() };

    let plan = Plan::new(source, &sampled, false, options)?;
    let has_attempt = sample.iter().any(|record| *record == b"null" || value::is_attempt(record));
    if plan.choice.puzzle.is_none() && !has_attempt && !options.answers && (!sample.is_empty() || is_lines) {
        return Err(match value_end(head, scan::pass_space(head, 0)) {
            Err(flaw) if flaw != Flaw::CutOff || head_len < MAX_HEAD => walk::failure(source, flaw),
            _ => source.unsupported(
                "nothing like a puzzle in the JSON: expected one value with 81 cells, or with 9 rows of 9",
            ),
        });
    }
    let puzzle = paths[plan.choice.puzzle.unwrap_or(0)].clone();
    let solution = plan.choice.solution.map(|solution| paths[solution].clone());
    paths.truncate(fields);
    let rows = sample.iter().map(|&record| (record, list::items(record).count()));
    let usual = matches!(puzzle[..], [Step::Index(_)])
        .then(|| UsualRow::of(plan.notation, &plan.surveys[..fields], fields, rows));
    let mut schema = plan.schema(Layout::JsonLines, fields, options);
    if let Some(path) = &path {
        let objects = path.iter().map(|key| format!("{{{}:", serde_json::Value::from(key.as_str())));
        let opening = (objects.collect::<String>() + "[").into_bytes();
        schema = Schema { opening, layout: Layout::Json { objects: path.len() as u8 }, ..schema };
    }
    let (reader, is_guess) =
        (RecordReader::new(&schema, options), options.column.is_none() && !is_chosen && !options.answers);
    let parser = JsonParser { puzzle, solution, fields: paths, usual, reader, is_guess };
    notes.splice(..0, plan.choice.notes);
    if is_lines {
        return Ok(Opened::new(schema, LineSplitter::new(parser, &sample, None), notes));
    }
    let others = Others::new(path.as_deref().unwrap_or_default(), is_chosen, options);
    Ok(Opened::new(schema, Walk::new(path, is_unseen, others, parser), notes))
}

/// Where the records of a head are.
struct Structure<'a> {
    is_lines: bool,
    /// The keys that lead to their list, if they are in one.
    path: Option<Vec<String>>,
    sample: Vec<&'a [u8]>,
}

impl<'a> Structure<'a> {
    fn of(head: &'a [u8], options: &ReadOptions) -> Structure<'a> {
        let lines = lines::split(head).filter(|line| !cells::is_comment(line)).map(cells::trim);
        let mut rest = head.trim_ascii_start();
        let list = list::find(rest, options);
        let is_lines = match options.format {
            Some(format) => format == InputFormat::Jsonl,
            None => recognise::is_json_lines(lines.clone(), list.as_ref().map(|(path, _)| &path[..])),
        };
        let next_value = || {
            let value = rest.split_off(..value_end(rest, 0).ok()?);
            rest = rest.trim_ascii_start();
            value
        };
        let (path, sample) = match list {
            _ if is_lines => (None, sample(lines)),
            Some((path, list)) => (Some(path), sample(list::items(list))),
            None => (None, sample(std::iter::from_fn(next_value))),
        };
        Structure { is_lines, path, sample }
    }
}

/// The first whole values, and if none of those has a grid, the first that do.
fn sample<'a>(values: impl Iterator<Item = &'a [u8]>) -> Vec<&'a [u8]> {
    let mut values = values.filter(|value| is_whole(value));
    let mut sample: Vec<_> = values.by_ref().take(SAMPLE).collect();
    if !sample.iter().any(|value| value::is_record(value)) {
        sample.extend(values.filter(|value| value::is_record(value)).take(SAMPLE));
    }
    sample
}
