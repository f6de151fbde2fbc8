//! A record a line: plain puzzles, lines with other fields, and tables with or without a header.
//!
//! Opening settles the [`Dialect`], then the header, then the columns. After that every row is read by
//! position, so that a damaged puzzle is never made up for by the solution beside it.

mod fast;
mod header;
mod parse;
mod sample;

use super::account::{self, UsualRow};
use super::container::Opened;
use super::dialect::{Dialect, holds_grid};
use super::field::RecordReader;
use super::line_splitter::LineSplitter;
use super::schema::columns::{self, Choice};
use super::schema::survey::Survey;
use super::schema::{Plan, names};
use super::source::Source;
use super::{InputFormat, ReadError, ReadOptions, SAMPLE, cells, extract, field, lines};
use crate::record::{Layout, Schema};
use header::Header;
use lanedoku_core::any_grid::Notation;
use parse::{Table, WordSearch};
use sample::Sample;

/// Recognises the table in the first `head_len` bytes of the source, and passes its header.
pub(super) fn open(
    source: &mut Source,
    head_len: usize,
    notation: Notation,
    dialect: Dialect,
    given: &[u8],
    options: &ReadOptions,
) -> Result<Opened, ReadError> {
    let head = &source.window()[..head_len];
    let mut header = match options.header {
        Some(_) => Header::given(notation, given, dialect),
        None => Header::find(notation, head, dialect, options),
    };
    let rows = sample_rows(notation, &head[header.len..], dialect);
    let in_header = account::passed_over(notation, &head[..header.len], "the header")
        .filter(|&(line, _)| lines::split(head).nth(line as usize).is_none_or(|line| !header.is_names(line)));
    if rows.is_empty() && !options.answers && (in_header.is_some() || !header.can_stand_alone(dialect)) {
        return Err(source.unsupported(account::no_puzzle(notation, head)));
    }
    if let Some(cause) = foreign_rows(notation, &rows).filter(|_| !options.answers) {
        return Err(source.unsupported(cause));
    }

    let sample = Sample::new(notation, &rows, dialect, &header.names, options)
        .map_err(|cause| source.needs_option(cause))?;
    let is_plain_answers = options.answers && is_plain(&sample, &header, dialect, options);
    if is_plain_answers && options.header.is_none() {
        header = Header::default();
    }
    let is_loose = options.column.is_none() && (header.names.is_empty() || !dialect.is_table());
    let can_search = is_loose && (is_plain_answers || sample.most_open < 2);
    let mut choice = match columns::choose(&sample.columns, options) {
        _ if is_plain_answers && is_loose => Choice { puzzle: sample.fullest(), ..Choice::default() },
        Ok(choice) => choice,
        // No column need be chosen if there are no rows, or if each row is searched for its puzzle.
        Err(_) if rows.is_empty() || (can_search && sample.drifts) => Choice::default(),
        Err(cause) if is_loose && !options.extract && sample.most_open > 1 => {
            return Err(source.needs_option(cause + ", or take them all with --extract"));
        }
        Err(cause) => return Err(source.needs_option(cause)),
    };
    if let Some(cause) = foreign_column(&sample, choice.puzzle, rows.len()).filter(|_| !options.answers) {
        return Err(source.unsupported(cause));
    }

    let is_by_name = !matches!(options.answer_column, Some(super::ColumnRef::Number(_)));
    if let Some(answers) =
        choice.solution.filter(|_| options.wanted.solutions && is_by_name && dialect.is_table())
        && let Some(cause) =
            account::shifted_columns(&sample.columns, rows.len(), header.names.len(), answers)
    {
        return Err(source.needs_option(cause));
    }

    let search = match choice.solution {
        _ if !can_search || options.extract => WordSearch::Never,
        _ if sample.drifts => WordSearch::Always,
        None => WordSearch::OnFailure,
        Some(_) => WordSearch::Never,
    };
    let has_solution = !options.answers
        && if search == WordSearch::Always { sample.paired > 0 } else { choice.solution.is_some() };
    choice.solution = has_solution.then(|| choice.solution.unwrap_or(1));
    let width = sample.columns.len();
    let layout = match dialect {
        _ if header.count.is_some() => Layout::Counted,
        Dialect::Table(separator) if !header.names.is_empty() || head.contains(&b'"') => {
            Layout::Table(separator)
        }
        _ if !header.names.is_empty() && width == 1 => Layout::Table(b','),
        _ => Layout::Lines,
    };
    let plan = Plan { notation, choice, surveys: sample.columns, spreads: sample.spreads };
    let mut schema = Schema {
        header_lines: header.lines(),
        opening: header.opening(),
        ..plan.schema(layout, width, options)
    };
    let (puzzle, solution) =
        (schema.grids.puzzle.clone(), has_solution.then(|| schema.grids.solution.clone()));
    if search == WordSearch::Always {
        (schema.grids.puzzle, schema.grids.solution) = (0..0, 0..0);
    }
    let widths = rows.iter().map(|&row| (row, dialect.values(row).count()));
    let named_width = header.names.len();
    let table = Table {
        dialect,
        puzzle,
        solution,
        is_chosen: options.column.is_some(),
        checks_solution: options.wanted.solutions || options.answer_column.is_some(),
        width,
        usual: UsualRow::of(
            notation,
            &plan.surveys,
            if named_width > 0 { named_width } else { width },
            widths,
        ),
        search,
        reader: RecordReader::new(&schema, options),
        trusts_quotes: matches!(options.format, Some(InputFormat::Csv | InputFormat::Tsv)),
        named_width,
        is_plain_answers,
        repeats: header.repeats(),
    };
    let quoting = dialect.is_table() && !is_plain_answers && options.format != Some(InputFormat::Lines);
    let in_header = in_header.filter(|_| header.len > 0);
    let in_header = in_header.map(|(line, warning)| format!("line {}: {warning}", source.line + line + 1));
    let notes = in_header.into_iter().chain(plan.choice.notes).collect();
    let (splitter, header_len) = (LineSplitter::new(table, &rows, quoting.then_some(dialect)), header.len);
    source.pass(header_len);
    Ok(Opened::new(schema, splitter, notes))
}

/// The dialect of a head that is a table even though its fields may be free text. Prose has commas too, so it
/// takes a known name in the header, or rows that are nearly all alike.
pub(super) fn dialect_around_text(
    notation: Notation,
    head: &[u8],
    header: &[u8],
    options: &ReadOptions,
) -> Option<Dialect> {
    let is_name = |value: &[u8]| {
        let name = String::from_utf8_lossy(cells::trim(value));
        let is_word = name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
        names::is_asked_for(&name, options)
            || (is_word
                && (names::is_known_name(&name)
                    || names::hints_at_answer(&name)
                    || names::is_reply_name(&name)
                    || name == "prompt"))
    };
    let rows_in = |dialect: Dialect| {
        dialect.rows(header).chain(dialect.rows(head)).filter(move |row| !dialect.is_comment(row))
    };
    let holds_run = |row: &[u8]| extract::runs(notation, row).next().is_some();
    let fits = |&dialect: &Dialect| {
        let width = |row: &[u8]| dialect.values(row).count();
        let titles = rows_in(dialect).take(8).take_while(|row| width(row) < 2 && !holds_run(row)).count();
        let rows: Vec<_> = rows_in(dialect).skip(titles).take(SAMPLE).collect();
        let Some((&first, below)) = rows.split_first() else { return false };
        let alike: Vec<_> = below.iter().filter(|row| width(row).wrapping_sub(width(first)) <= 1).collect();
        let is_uniform = alike.iter().filter(|row| holds_run(row)).count() * 10 >= below.len() * 9;
        if dialect.values(first).filter(|value| !cells::trim(value).is_empty()).count() < 2 {
            false
        } else if holds_run(first) {
            is_uniform && dialect.values(first).any(|value| field::read_grid(notation, &value).is_some())
        } else if dialect.values(first).any(|value| is_name(&value)) {
            alike.len() * 2 >= below.len()
        } else {
            is_uniform && !below.is_empty() && !options.answers
        }
    };
    let names_one_column = |row: &[u8]| is_name(row) && !row.iter().any(u8::is_ascii_uppercase);
    let separated = [b'\t', b',', b';', b'|'].map(Dialect::Table).into_iter().find(fits);
    separated
        .or_else(|| rows_in(Dialect::COMMA).next().is_some_and(names_one_column).then_some(Dialect::COMMA))
}

/// The first rows, and if those are mostly bad, the first good ones after them.
fn sample_rows(notation: Notation, body: &[u8], dialect: Dialect) -> Vec<&[u8]> {
    let mut rows = dialect.rows(body).filter(|row| !dialect.is_comment(row));
    let mut sample: Vec<_> = rows.by_ref().take(SAMPLE).collect();
    let good = sample.iter().filter(|row| holds_grid(notation, row)).take(SAMPLE / 2).count();
    sample.extend(rows.filter(|row| holds_grid(notation, row)).take(SAMPLE / 2 - good));
    sample
}

/// Whether answers are plain lines, in which nothing is a header or a comment.
fn is_plain(sample: &Sample, header: &Header, dialect: Dialect, options: &ReadOptions) -> bool {
    let is_golf = header.count.is_some() && dialect == Dialect::COMMA;
    let is_declared = matches!(options.format, Some(InputFormat::Csv | InputFormat::Tsv));
    header.names.is_empty() && sample.paired <= sample.single && !is_golf && !is_declared
}

/// What the rows are instead of puzzles, if they are of a known kind.
fn foreign_rows(notation: Notation, rows: &[&[u8]]) -> Option<String> {
    if rows
        .iter()
        .flat_map(|row| cells::words(row))
        .any(|word| field::puzzle_or_solution(notation, word).is_some())
    {
        return None;
    }
    let mut survey = Survey::new(String::new(), notation);
    rows.iter().for_each(|row| survey.add(cells::trim(row), field::read_grid(notation, row)));
    survey.refusal(rows.len())
}

/// What the puzzles' column holds instead, or any column if none has a grid.
fn foreign_column(sample: &Sample, puzzle: Option<usize>, rows: usize) -> Option<String> {
    let suspects = match puzzle {
        Some(puzzle) if sample.single + sample.paired > 0 => &sample.columns[puzzle..=puzzle],
        _ => &sample.columns,
    };
    suspects.iter().find_map(|column| column.refusal(rows))
}
