//! One field as a grid of any kind: reading it, or saying why it is none. Every container brings its fields here.

use super::cells::{self, trim};
use super::numbers::Coding;
use super::schema::survey::is_number;
use super::{OVERLONG, ReadOptions, account, drawing, extract, unsupported};
use crate::record::{Fault, Layout, Records, Schema, Wanted};
use lanedoku_core::any_grid::{AnyGrid, Kind, Notation, Size};
use lanedoku_core::grid::Grid;
use lanedoku_core::status::Status;
use memchr::{memchr3, memmem};
use std::borrow::Cow;

/// A grid, or why there is none.
pub(super) type Reading = Result<AnyGrid, Fault>;

/// How the cause of a fault opens if the field is a status, such as `unsolvable`.
pub(super) const STATUS_CAUSE: &str = "the status";

/// Reads text that is one grid and nothing else: its cells in a run, over several lines, or as a list.
/// To find a grid among other text, use [`find_answer`](super::find_answer).
#[inline]
pub fn read_grid(notation: Notation, text: &[u8]) -> Option<AnyGrid> {
    let text = trim(text);
    match cells::exact(text) {
        Some(grid) if notation.kind().is_ordinary() => Some(grid.into()),
        _ if text.len() < notation.kind().size().cells() => None,
        _ => set_out(notation, text),
    }
}

/// [`read_grid`] for an ordinary 9x9 grid.
pub fn plain_grid(text: &[u8]) -> Option<Grid> {
    read_grid(Notation::default(), text)?.to_grid()
}

fn set_out(notation: Notation, text: &[u8]) -> Option<AnyGrid> {
    match respelled(notation, text) {
        Some(plain) => notation.read(&plain).or_else(|| drawing::grid(notation, &plain)),
        None => notation.read(text).or_else(|| drawing::grid(notation, text)),
    }
}

/// Rewrites three spellings that [`Notation`] does not read: `?` for a blank, `+` before a placed digit, and an empty
/// string for a blank in a list. Gives `None` if the text has none of them.
pub(super) fn respelled(notation: Notation, text: &[u8]) -> Option<Vec<u8>> {
    memchr3(b'?', b'+', b'"', text)?;
    let placed = text.windows(2).filter(|two| matches!(two, [b'+', b'1'..=b'9' | b'A'..=b'P'])).count();
    if cells::has_question_blanks(notation, text) {
        Some(text.iter().map(|&byte| if byte == b'?' { b'.' } else { byte }).collect())
    } else if placed > 0 && Size::ALL.iter().any(|size| size.cells() == text.len() - placed) {
        // HoDoKu writes a plus before each digit that a player has placed.
        Some(text.iter().copied().filter(|&byte| byte != b'+').collect())
    } else if text.starts_with(b"[")
        && [&b"\"\""[..], b"\" \""].iter().any(|it| memmem::find(text, it).is_some())
    {
        let mut pieces: Vec<_> = text.split(|&byte| byte == b'"').collect();
        pieces
            .iter_mut()
            .skip(1)
            .step_by(2)
            .filter(|string| trim(string).is_empty())
            .for_each(|it| *it = b".");
        Some(pieces.join(&b'"'))
    } else {
        None
    }
}

/// As [`read_grid`], for a puzzle or a solution. Only for pencilmarks do the two look different.
pub(super) fn puzzle_or_solution(notation: Notation, text: &[u8]) -> Option<AnyGrid> {
    let solution =
        || (notation.kind() == Kind::Pencilmarks).then(|| read_grid(notation.of_solutions(), text));
    read_grid(notation, text).or_else(|| solution().flatten())
}

/// The grid that a text is, of whatever kind its length shows.
pub(super) fn grid_of_any_kind(text: &[u8]) -> Option<AnyGrid> {
    str::from_utf8(text).ok().filter(|text| (16..4096).contains(&text.len()))?.parse().ok()
}

/// As [`read_grid`], with the cause of a failure.
#[inline]
pub(super) fn parse(notation: Notation, text: &[u8]) -> Reading {
    read_grid(notation, text).ok_or_else(|| fault_of(notation, trim(text)))
}

#[cold]
fn fault_of(notation: Notation, text: &[u8]) -> Fault {
    let kind = notation.kind();
    let cause = match (Status::from_word(text), unsupported::kind_of(notation, text), notation.parse(text)) {
        _ if text.is_empty() => return Fault::Missing,
        (Some(status), ..) => format!("{STATUS_CAUSE} '{status}' in place of a grid"),
        (_, Some(cause), _) => cause,
        (.., Ok(_)) => "the grid stands among other marks".to_owned(),
        (.., Err(error)) => {
            let is_number = text.iter().all(u8::is_ascii_digit) && text[0] != b'0' && text.contains(&b'0');
            let is_stripped = is_number && (5 * kind.values() / 8..kind.values()).contains(&text.len());
            format!(
                "{error}{}",
                if is_stripped { ": a spreadsheet may have stripped its leading zeros" } else { "" }
            )
        }
    };
    // The start of a 9x9 puzzle can be a smaller grid too, but hardly one that keeps the rules.
    let is_other = grid_of_any_kind(text).is_some_and(|other| {
        other.kind().values() != kind.values()
            && other.clues() >= other.size().side()
            && !other.has_conflict()
    });
    if is_other { Fault::OtherKind(cause) } else { Fault::Malformed(cause) }
}

/// What a field holds.
#[derive(Clone)]
pub(super) enum Value<'a> {
    Text(Cow<'a, [u8]>),
    /// A list of numbers, which may be the cells of a grid.
    Numbers(Vec<f64>),
}

impl<'a> Value<'a> {
    /// A value of JSON, Parquet or NumPy, given as text. A long fraction such as 0.333… becomes `0.5`, since its digits
    /// and its dot could pass for the cells of a grid.
    pub fn typed(text: Cow<'a, [u8]>, is_literal: bool) -> Value<'a> {
        let is_fraction = is_literal && text.len() > 3 && text.contains(&b'.') && is_number(&text);
        Value::Text(if is_fraction { Cow::Borrowed(b"0.5") } else { text })
    }
}

/// Reads the fields of one column.
#[derive(Clone, Copy, Debug)]
pub(super) struct FieldReader {
    pub notation: Notation,
    pub coding: Coding,
    /// Whether to look inside a field that is more than a grid.
    pub extracts: bool,
    holds_answers: bool,
    /// Under `--pairs`, an answer with blanks may stand among pencilmarks. A filled grid always may.
    is_mixed: bool,
}

impl FieldReader {
    #[inline(always)]
    pub fn text(&self, text: &[u8]) -> Reading {
        match cells::exact(text) {
            Some(grid) if self.notation.kind().is_ordinary() => Ok(grid.into()),
            _ => self.look_inside(trim(text)),
        }
    }

    #[inline]
    pub fn value(&self, value: &Value) -> Reading {
        match value {
            Value::Text(text) => self.text(text),
            Value::Numbers(numbers) => self.coding.grid(self.notation.kind(), numbers),
        }
    }

    fn look_inside(&self, text: &[u8]) -> Reading {
        let notation = self.notation;
        let fits = |grid: &AnyGrid| grid.kind() == notation.kind() || grid.is_filled() || self.is_mixed;
        if let Some(grid) = puzzle_or_solution(notation, text).filter(fits) {
            return Ok(if grid.kind() == notation.kind() { grid } else { grid.as_kind(notation.kind()) });
        } else if let Some(answer) =
            (self.extracts && self.holds_answers).then(|| extract::find_answer(notation, text)).flatten()
        {
            return Ok(answer);
        }
        let cause = match fault_of(notation, text) {
            Fault::Malformed(cause) => cause,
            fault => return Err(fault),
        };
        let (runs, damaged): (Vec<_>, Vec<_>) =
            extract::runs(notation, text).map(|run| run.grid).partition(Result::is_ok);
        let grids: Vec<_> = runs.into_iter().flatten().collect();
        let mut puzzles = grids.iter().filter(|grid| !grid.is_filled());
        let malformed = |cause: &str| Err(Fault::malformed(cause));
        match (puzzles.next(), damaged.into_iter().next(), grids.first()) {
            (.., Some(_)) if !self.extracts => malformed(&(cause + account::GRID_HINT)),
            _ if !self.extracts => malformed(&cause),
            // A later grid that keeps the clues is a step towards the solution.
            (Some(first), ..) if puzzles.all(|other| account::keeps_clues(other, first)) => Ok(*first),
            (Some(_), ..) => malformed("the field holds several puzzles, and does not say which is meant"),
            // A filled grid beside a damaged one is the solution of the latter.
            (_, Some(damaged), _) => damaged,
            (.., Some(first)) => Ok(*first),
            _ if cells::is_attempt(notation, text) || Status::from_word(text).is_some() => malformed(&cause),
            _ => malformed("no grid in the text"),
        }
    }
}

/// Makes a record of the puzzle's field and the solution's.
#[derive(Clone, Copy, Debug)]
pub(super) struct RecordReader {
    pub puzzle: FieldReader,
    pub solution: FieldReader,
    pub wanted: Wanted,
    is_scored: bool,
    /// Puzzle and answer share a field, so an answer that equals the puzzle means that there is none.
    shares_field: bool,
}

impl RecordReader {
    pub fn new(schema: &Schema, options: &ReadOptions) -> RecordReader {
        let (notation, grids, wanted) = (schema.notation, &schema.grids, options.wanted);
        // Without fields, reading is quicker. A part below its folder may gain columns from its path.
        let has_use =
            !wanted.only_others || schema.has_other_columns() || options.within.components().count() > 1;
        let reader = |notation, holds_answers, is_scored| FieldReader {
            notation,
            coding: Coding { blank: options.tokens.into(), forgiving: is_scored },
            extracts: options.extract,
            holds_answers,
            is_mixed: options.pairs,
        };
        RecordReader {
            puzzle: reader(notation, options.answers, options.answers),
            solution: reader(notation.of_solutions(), true, options.scored),
            wanted: Wanted { fields: wanted.fields && has_use, typed: wanted.typed && has_use, ..wanted },
            is_scored: options.scored,
            shares_field: options.extract && !grids.puzzle.is_empty() && grids.puzzle == grids.solution,
        }
    }

    /// Whether a record's solution must be read. Beside a filled puzzle, it may be the true puzzle.
    #[inline]
    pub fn needs_solution(&self, puzzle: &Reading) -> bool {
        self.wanted.solutions || puzzle.as_ref().is_ok_and(AnyGrid::is_filled)
    }

    /// Whether the records' own solutions are scored, so that none may be overlooked.
    pub fn scores_solutions(&self) -> bool {
        self.is_scored && self.wanted.solutions
    }

    /// Whether the solution's field holds a grid with blanks, or pencilmarks. An answer that is scored fails by its blanks.
    fn may_be_puzzle(&self, solution: &Reading) -> bool {
        match solution {
            Ok(grid) => !self.is_scored && !grid.is_filled(),
            Err(fault) => *fault != Fault::Missing && self.puzzle.notation.kind() == Kind::Pencilmarks,
        }
    }

    /// Appends a record that starts on this line.
    #[inline(always)]
    pub fn push(&self, records: &mut Records, line: u64, puzzle: &Reading, solution: Option<&Reading>) {
        let kind = records.other_kind();
        records.lines.push(line);
        match (puzzle, solution) {
            (Ok(puzzle), Some(solution)) if puzzle.is_filled() && self.may_be_puzzle(solution) => {
                let cause =
                    "the puzzle is filled and its solution has blanks: the two may have swapped places";
                records.puzzles.push(kind, &Err(Fault::malformed(cause)));
            }
            _ => records.puzzles.push(kind, puzzle),
        }
        if let Some(solution) = solution.filter(|_| self.wanted.solutions) {
            let is_puzzle =
                self.shares_field && solution == puzzle && puzzle.as_ref().is_ok_and(|it| !it.is_filled());
            records
                .solutions
                .push(kind.map(Kind::of_solutions), if is_puzzle { &Err(Fault::Missing) } else { solution });
        }
    }

    /// Gives the last record its text and its fields, as far as they are wanted. `field` writes that of one column. In
    /// a container that has types, it also says whether that is [a literal](Records::is_literal).
    #[inline(always)]
    pub fn keep(
        &self,
        records: &mut Records,
        text: impl FnOnce(&mut Vec<u8>),
        mut field: impl FnMut(usize, &mut Vec<u8>) -> Option<bool>,
    ) {
        if self.wanted.texts {
            records.texts.push_with(text);
        }
        if self.wanted.fields {
            for column in 0..records.schema.columns.len() {
                records.is_literal.extend(records.fields.push_with(|out| field(column, out)));
            }
        }
    }

    /// Makes `records` the one malformed record that stands for a line over the limit.
    pub fn push_overlong(&self, records: &mut Records) {
        let (solution, is_json) = (Err(Fault::Missing), records.schema.layout == Layout::JsonLines);
        self.push(
            records,
            0,
            &Err(Fault::malformed(OVERLONG)),
            records.schema.has_solution.then_some(&solution),
        );
        self.keep(records, |out| out.extend_from_slice(b"malformed\n"), |_, _| is_json.then_some(true));
        records.lines_spanned = 1;
    }
}

/// A grid as one line, for a record that has no text of its own.
pub(super) fn write(notation: Notation, grid: &Reading, out: &mut Vec<u8>) {
    match grid {
        Ok(grid) => notation.write(grid, b'.', out),
        Err(_) => out.extend_from_slice(Status::Malformed.word().as_bytes()),
    }
}
