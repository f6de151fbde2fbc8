//! A record a line: plain puzzles, lines with other fields, and tables with or without a header.
//!
//! Opening settles the [`Dialect`], then the header, then the columns. After that every row is read by
//! position, so that a damaged puzzle is never made up for by the solution beside it.

mod dialect;
mod fast;
mod header;
mod parse;
mod survey;

pub(super) use dialect::{Dialect, holds_grid};

use super::columns::{self, Survey};
use super::format::Format;
use super::lines::{self, LineCutter};
use super::sniff::{self, Preamble};
use super::source::Source;
use super::{InputFormat, ReadError, ReadOptions, SAMPLE, cells};
use crate::record::{Layout, Schema};
use header::Header;
use parse::{Search, Table};
use std::sync::Arc;
use survey::Sample;

/// Recognises the table in the first `head_len` bytes of the source, and passes its header.
pub(super) fn open(
    source: &mut Source,
    head_len: usize,
    preamble: Preamble,
    options: &ReadOptions,
) -> Result<Format, ReadError> {
    let head = &source.window()[..head_len];
    let dialect = Dialect::recognise(head, &preamble.header, options.format);
    let mut header = match options.header {
        Some(_) => Header::given(&preamble.header, dialect),
        None => Header::find(head, dialect, options),
    };
    let rows = sample_rows(&head[header.len..], dialect);
    if rows.is_empty() && !options.answers && !header.can_stand_alone(dialect) {
        return Err(sniff::no_puzzle(source, head));
    }

    let sample =
        Sample::new(&rows, dialect, &header.names, options).map_err(|cause| source.needs_option(cause))?;
    let is_plain_answers = options.answers
        && header.names.is_empty()
        && sample.most_grids < 2
        && !matches!(options.format, Some(InputFormat::Csv | InputFormat::Tsv));
    if is_plain_answers && options.header.is_none() {
        header = Header::default();
    }
    let is_loose = options.column.is_none() && (header.names.is_empty() || !dialect.is_table());
    let search = match sample.drifts {
        _ if !is_loose || sample.most_open > 1 => Search::Never,
        true => Search::Always,
        false => Search::OnFailure,
    };
    let choice = match columns::choose(&sample.columns, options) {
        Ok(choice) => choice,
        // With no rows, or none that keep their columns, there is nothing to be unclear about.
        Err(_) if rows.is_empty() || search == Search::Always => columns::Choice::default(),
        Err(cause) => return Err(source.needs_option(cause)),
    };
    if !options.answers
        && let Some(cause) = refusal(&sample.columns, choice.puzzle, &rows)
    {
        return Err(source.unsupported(None, cause));
    }

    let has_solution =
        if search == Search::Always { sample.most_grids > 1 } else { choice.solution.is_some() };
    let table = Table {
        dialect,
        puzzle: sample.place(choice.puzzle.unwrap_or(0)),
        solution: (has_solution && options.wanted.solutions)
            .then(|| sample.place(choice.solution.unwrap_or(1))),
        width: sample.columns.len(),
        search,
        is_named: !header.names.is_empty(),
        is_plain_answers,
        repeats: header.repeats(),
        wanted: options.wanted,
    };
    let layout = match dialect {
        _ if header.count.is_some() => Layout::Counted,
        Dialect::Table(separator) if table.is_named || head.contains(&b'"') => Layout::Table(separator),
        _ if table.is_named && table.width == 1 => Layout::Table(b','),
        _ => Layout::Lines,
    };
    let quoting = dialect.is_table() && !is_plain_answers && options.format != Some(InputFormat::Lines);
    let format = Format {
        cutter: Box::new(LineCutter::new(&rows, quoting.then_some(dialect))),
        parser: Arc::new(table),
        lines_before: preamble.lines + lines::count(&head[..header.len]),
        notes: choice.notes,
        schema: Schema {
            name: String::new(),
            layout,
            columns: sample.columns.into_iter().map(|column| column.name).collect(),
            has_solution,
            header_lines: header.lines(),
            opening: header.opening(),
        },
    };
    let header_len = header.len;
    source.advance(header_len);
    Ok(format)
}

/// The first rows, and if those are mostly bad, the first good ones after them.
fn sample_rows(body: &[u8], dialect: Dialect) -> Vec<&[u8]> {
    let mut rows = dialect.rows(body).filter(|row| !dialect.is_comment(row));
    let mut sample: Vec<_> = rows.by_ref().take(SAMPLE).collect();
    let good = sample.iter().filter(|row| holds_grid(row)).take(SAMPLE / 2).count();
    sample.extend(rows.filter(|row| holds_grid(row)).take(SAMPLE / 2 - good));
    sample
}

/// What the input holds instead of puzzles, if it is of a known kind.
fn refusal(columns: &[Survey], puzzle: Option<usize>, rows: &[&[u8]]) -> Option<&'static str> {
    if let Some(cause) = puzzle.and_then(|puzzle| columns[puzzle].refusal(rows.len())) {
        return Some(cause);
    }
    if rows.iter().any(|row| holds_grid(row)) {
        return None;
    }
    let mut whole_rows = Survey::default();
    rows.iter().for_each(|row| whole_rows.add(cells::trim(row), None));
    columns.iter().chain([&whole_rows]).find_map(|column| column.refusal(rows.len()))
}
