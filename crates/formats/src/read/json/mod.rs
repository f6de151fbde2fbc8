//! JSON and JSON Lines. The records are the lines, the top-level values, or the elements of one array.

mod columnar;
mod document;
mod record;
mod scan;
mod value;

use super::account::UsualRow;
use super::container::{Container, Opened, Preamble};
use super::error::excerpt;
use super::field::RecordReader;
use super::line_splitter::LineSplitter;
use super::schema::survey::has_own_status;
use super::schema::{Plan, names};
use super::source::Source;
use super::{
    ColumnRef, FIRST_HEAD, InputFormat, MAX_HEAD, MAX_LINE, OVERLONG, ReadError, ReadOptions, SAMPLE, cells,
    drawing, extract, lines,
};
use crate::record::{GridColumns, Layout, Schema};
use document::{DocumentSplitter, ListChoice};
use lanedoku_core::any_grid::Notation;
use record::{Columns, JsonParser, Step};
use scan::{Flaw, Members, name_of, value_end};

/// How many keys deep a list of records, or a grid in a record, is looked for.
const MAX_PATH: usize = 8;

/// Whether trimmed text opens as JSON, rather than as a title, section or row in brackets.
pub(super) fn is_json(start: &[u8]) -> bool {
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
    let objects = lines::split(start).skip(1).take(8).filter(is_object).count();
    // Objects that each end in a comma, cut from a list, are plain lines.
    let is_damaged = !matches!(first, [b'{', b'"', .., b'}', b','])
        && first.iter().any(|byte| b"[]{}\"".contains(byte))
        && objects * 2 > lines::split(start).skip(1).take(8).count();
    // Garbage above plain lines may look like anything.
    let is_plain = |line: &&[u8]| {
        cells::words(line).next().is_some_and(|word| {
            line.starts_with(word)
                && super::field::grid_of_any_kind(word).is_some()
                && !line.starts_with(b"[")
        })
    };
    let below = lines::split(start).skip(1).take(8);
    (opens || is_damaged) && (first == b"[" || below.clone().filter(is_plain).count() * 2 <= below.count())
}

/// Whether trimmed text is JSON that holds objects or whole grids. Under a title, other JSON may be the rows
/// of a drawn grid.
pub(super) fn is_json_records(start: &[u8]) -> bool {
    let inside = start.iter().position(|byte| !byte.is_ascii_whitespace() && *byte != b'[').unwrap_or(0);
    is_json(start)
        && matches!(start.first(), Some(b'[' | b'{'))
        && (start[inside] == b'{'
            || value_end(start, inside)
                .is_ok_and(|end| end - inside > 16 && value::is_attempt(&start[inside..end])))
}

/// Whether text other than JSON follows a first value of several lines.
pub(super) fn is_followed_by_text(start: &[u8]) -> bool {
    value_end(start, 0).is_ok_and(|end| {
        end > lines::first_len(start)
            && !matches!(cells::trim(&start[end..]), b"" | b"```" | [b'[' | b'{', ..])
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Framing {
    Lines,
    /// Values, one after another.
    Values,
    /// The elements of an array.
    Elements,
}

/// Where the records of a head are.
struct Structure<'a> {
    framing: Framing,
    /// The keys that lead to the list, for [`Framing::Elements`].
    path: Vec<String>,
    sample: Vec<&'a [u8]>,
    notes: Vec<String>,
}

pub(super) fn open(
    source: &mut Source,
    preamble: &Preamble,
    options: &ReadOptions,
) -> Result<Opened, ReadError> {
    let beside = columnar::as_rows(source, options)?;
    let head_len = gather(source, options)?;
    let head = &source.window()[..head_len];
    let Structure { framing, mut path, sample, mut notes } = Structure::of(head, options);

    if framing == Framing::Lines && lines::first_len(head) > MAX_LINE + 1 {
        return Err(source.unsupported(Some(preamble.lines + 1), OVERLONG));
    }

    let Columns { mut paths, sampled, fields } = Columns::of(&sample);

    // A name that is neither this list nor one of its columns means another list, past the head.
    let is_named = matches!(&options.column, Some(ColumnRef::Name(name)) if path.contains(name));
    let mut is_unseen = false;
    if let (Some(ColumnRef::Name(name)), Some(key)) = (&options.column, path.last_mut())
        && !is_named
        && (paths[0].is_empty() || !is_whole(cells::trim(head)))
        && !sampled.iter().any(|column| column.name.eq_ignore_ascii_case(name))
    {
        (*key, is_unseen) = (name.clone(), true);
    }
    let is_chosen = is_named || is_unseen;
    let options = &ReadOptions { column: options.column.clone().filter(|_| !is_chosen), ..options.clone() };

    let Plan { notation, choice, surveys } = Plan::new(source, &sampled, false, options)?;
    let has_attempt = sample.iter().any(|record| *record == b"null" || value::is_attempt(record));
    if choice.puzzle.is_none()
        && !has_attempt
        && !options.answers
        && (!sample.is_empty() || framing == Framing::Lines)
    {
        return Err(match value_end(head, scan::pass_space(head, 0)) {
            Err(flaw) if flaw != Flaw::CutOff || head_len < MAX_HEAD => {
                document::failure(source, flaw, preamble.lines)
            }
            _ => source.unsupported(
                None,
                "nothing like a puzzle in the JSON: expected one value with 81 cells, or with 9 rows of 9",
            ),
        });
    }

    notes.extend(choice.notes.into_iter().chain(beside));
    let puzzle = paths[choice.puzzle.unwrap_or(0)].clone();
    let solution = choice.solution.map(|solution| paths[solution].clone());
    let usual = matches!(puzzle[..], [Step::Index(_)]).then(|| {
        UsualRow::of(
            notation,
            &surveys[..fields],
            fields,
            sample.iter().map(|&record| (record, Members::of(record).count())),
        )
    });
    paths.truncate(fields);
    let column = |path: Option<usize>| path.filter(|&at| at < fields);
    let mut schema = Schema {
        layout: Layout::JsonLines,
        notation,
        has_own_status: has_own_status(&surveys),
        columns: surveys.into_iter().take(fields).map(|column| column.name).collect(),
        grids: GridColumns::at(column(choice.puzzle.or(Some(0))), column(choice.solution), options.extract),
        has_solution: choice.solution.is_some(),
        header_lines: lines::count(&preamble.header),
        ..Schema::default()
    };
    let (reader, is_guess) =
        (RecordReader::new(notation, options), options.column.is_none() && !is_chosen && !options.answers);
    let parser = JsonParser { puzzle, solution, fields: paths, usual, reader, is_guess };
    let container: Box<dyn Container> = match framing {
        Framing::Lines => Box::new(LineSplitter::new(parser, &sample, None)),
        Framing::Values => Box::new(DocumentSplitter::new(None, ListChoice::Puzzles, preamble.lines, parser)),
        Framing::Elements => {
            let objects = path.iter().map(|key| format!("{{{}:", serde_json::Value::from(key.as_str())));
            schema.opening = (objects.collect::<String>() + "[").into_bytes();
            schema.layout = Layout::Json { objects: path.len() as u8 };
            let list_choice = match options.answers {
                _ if is_unseen => ListChoice::Unseen,
                _ if is_chosen => ListChoice::Chosen,
                true if path.iter().any(|key| names::hints_at_answer(key)) => ListChoice::Chosen,
                true => ListChoice::Answers,
                false => ListChoice::Puzzles,
            };
            Box::new(DocumentSplitter::new(Some(path), list_choice, preamble.lines, parser))
        }
    };
    let lines_before = if framing == Framing::Elements { 0 } else { preamble.lines };
    Ok(Opened { schema, container, lines_before, notes })
}

/// Looks ever further ahead until some whole records show. Gives the length of that head.
fn gather(source: &mut Source, options: &ReadOptions) -> Result<usize, ReadError> {
    let mut reach = FIRST_HEAD;
    loop {
        let head = source.peek(reach)?;
        // The name of a list may come late.
        let lacks_name = matches!(&options.column, Some(ColumnRef::Name(name)) if memchr::memmem::find(head, name.as_bytes()).is_none());
        let is_enough = || {
            Structure::of(head, options)
                .sample
                .iter()
                .filter(|record| value::is_record(record))
                .nth(3)
                .is_some()
        };
        if head.len() < reach || reach >= MAX_HEAD || (!lacks_name && is_enough()) {
            return Ok(head.len());
        }
        reach *= 4;
    }
}

impl<'a> Structure<'a> {
    fn of(head: &'a [u8], options: &ReadOptions) -> Structure<'a> {
        let lines = lines::split(head).filter(|line| !cells::is_comment(line)).map(cells::trim);
        let start = &head[scan::pass_space(head, 0)..];
        let mut notes = Vec::new();
        let list = find_list(start, options, MAX_PATH, &mut notes)
            .or_else(|| options.extract.then(|| list_of_texts(start)).flatten());
        let is_lines = match options.format {
            Some(format) => format == InputFormat::Jsonl,
            None => is_json_lines(lines.clone(), list.as_ref().map(|(path, _)| &path[..])),
        };
        match list {
            _ if is_lines => Structure {
                framing: Framing::Lines,
                path: Vec::new(),
                sample: sample(lines),
                notes: Vec::new(),
            },
            Some((path, array)) => {
                let sample = sample(Members::of(array).map(|(_, element)| element));
                Structure { framing: Framing::Elements, path, sample, notes }
            }
            None => {
                let mut rest = start;
                let values = std::iter::from_fn(|| {
                    let value = rest.split_off(..value_end(rest, 0).ok()?);
                    rest = rest.trim_ascii_start();
                    value
                });
                Structure { framing: Framing::Values, path: Vec::new(), sample: sample(values), notes }
            }
        }
    }
}

/// For `--extract`: the key and the array of a lone object, if several of its elements quote puzzles.
fn list_of_texts(document: &[u8]) -> Option<(Vec<String>, &[u8])> {
    let is_lone = !value_end(document, 0).is_ok_and(|end| !cells::trim(&document[end..]).is_empty());
    let quotes_puzzle = |&(_, element): &(&[u8], &[u8])| {
        extract::runs(Notation::default(), element).any(|run| run.grid.is_ok_and(|grid| !grid.is_filled()))
            || cells::words(element).filter_map(super::field::grid_of_any_kind).any(|grid| !grid.is_filled())
    };
    let is_list = |array: &[u8]| {
        array.starts_with(b"[") && Members::of(array).take(SAMPLE).filter(quotes_puzzle).count() > 1
    };
    let (key, array) =
        Members::of(document).find(|(key, value)| is_lone && !key.is_empty() && is_list(value))?;
    Some((vec![name_of(key)], array))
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

fn is_whole(value: &[u8]) -> bool {
    value_end(value, 0) == Ok(value.len())
}

/// Whether each line is a record. `list` is the path to a list of records in the first value, if it has one.
fn is_json_lines<'a>(mut lines: impl Iterator<Item = &'a [u8]>, list: Option<&[String]>) -> bool {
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
                let grids: Vec<_> =
                    Members::of(line).filter_map(|(_, member)| value::grid_of(member)).collect();
                !grids.is_empty() && grids.iter().filter(|grid| !grid.is_filled()).count() <= 1
            };
            let is_row = |line: &[u8]| is_row(line) || value::is_attempt(line);
            is_row(first) || below.iter().filter(|line| is_row(line)).count() * 2 > below.len() + 1
        }
        Some([]) => false,
        // With a grid of its own, the list is only one of a record's values.
        Some(_) => !below.is_empty() && Members::of(first).any(|(_, member)| value::is_attempt(member)),
    }
}

/// Whether an object is a list of records under numbers, as pandas writes its columns and rows.
fn is_numbered(object: &[u8]) -> bool {
    has_numbers_for_keys(object)
        && Members::of(object).take(SAMPLE).any(|(_, member)| value::is_record(member))
}

fn has_numbers_for_keys(object: &[u8]) -> bool {
    Members::of(object).take(SAMPLE).all(|(key, _)| is_index(&name_of(key)))
}

fn is_index(key: &str) -> bool {
    key.parse::<u64>().is_ok()
}

/// The array of records in a value that may be cut off, and the keys that lead to it.
fn find_list<'a>(
    value: &'a [u8],
    options: &ReadOptions,
    depth: usize,
    notes: &mut Vec<String>,
) -> Option<(Vec<String>, &'a [u8])> {
    if value.starts_with(b"[") {
        let is_list = depth == MAX_PATH || Members::of(value).any(|(_, element)| value::is_record(element));
        return (is_list && !value::is_attempt(value)).then(|| (Vec::new(), value));
    }
    if is_numbered(value) {
        return Some((Vec::new(), value));
    }
    let mut lists = Vec::new();
    let (mut empty, mut has_grid, mut has_answer) = (None, false, false);
    for (key, member) in Members::of(value) {
        let key = name_of(key);
        if value::is_attempt(member) {
            // The object is itself a record, and any list in it holds its steps or solutions.
            if names::is_puzzle_name(&key) || key == "grid" {
                return None;
            }
            has_answer |= value::grid_of(member).is_some_and(|grid| grid.is_filled());
            has_grid = true;
        } else if let Some((mut path, array)) =
            depth.checked_sub(1).and_then(|depth| find_list(member, options, depth, notes))
        {
            path.insert(0, key);
            lists.push((path, array));
        } else if member == b"[]" {
            empty = empty.or(Some((vec![key], member)));
        }
    }
    let is_asked =
        |path: &Vec<String>| matches!(&options.column, Some(ColumnRef::Name(name)) if path.contains(name));
    let is_answers = |path: &Vec<String>| path.iter().any(|key| names::hints_at_answer(key));
    lists.retain(|(path, _)| !has_grid || !is_answers(path) || is_asked(path));
    // Beside a solution, a list with one puzzle in it is a part of the record, such as the messages of a chat.
    let has_several =
        |list: &[u8]| Members::of(list).filter(|(_, element)| value::is_record(element)).nth(1).is_some();
    lists.retain(|(path, list)| !has_answer || has_several(list) || is_asked(path));
    lists.sort_by_key(|(path, _)| (!is_asked(path), is_answers(path) != options.answers));
    if let Some((path, _)) = lists.first().filter(|(path, _)| has_grid && !is_asked(path)) {
        notes.push(format!("reading the list {}, and not the grid beside it", excerpt(&path[0])));
    }
    lists.into_iter().next().or(empty.filter(|_| depth == MAX_PATH && !value::is_record(value)))
}
