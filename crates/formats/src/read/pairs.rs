//! Puzzles that are each followed by their solution, in any layout and at any size.
//!
//! Counting alone would shift every later pair after one lost grid. So a grid that plainly belongs on the other
//! side is put there: a puzzle may lack its solution, and a solution without a puzzle is a malformed record.

use super::layout::{AlreadyParsed, OpenLayout, Parser, RawChunk, Splitter};
use super::schema::columns;
use super::source::Source;
use super::{ReadError, account, field};
use crate::record::{Fault, GridColumns, Layout, Records, Schema, Wanted};
use lanedoku_core::any_grid::{AnyGrid, Kind};
use std::collections::VecDeque;
use std::sync::Arc;

/// So many records at the start of an input are looked at for a pair.
const WATCHED: usize = 16;

pub(super) const SOME_PAIRS: &str = "a grid solves the one before it: give --pairs to read such grids as solutions, or name the \
                                     --input-format to read every grid as a puzzle";

/// Whether the first grids are puzzles and their solutions in turn. The layout then gives them once more.
pub(super) fn are_shown(
    mut single: OpenLayout,
    source: &mut Source,
) -> Result<(OpenLayout, bool), ReadError> {
    let (mut held, mut grids) = (VecDeque::new(), Vec::new());
    let mut records = Records { schema: Arc::new(single.schema.clone()), ..Records::default() };
    // A chunk from among comments may hold no record, and memory must stay bounded.
    while grids.len() < WATCHED && held.len() < 4 * WATCHED {
        let mut raw = RawChunk::default();
        if !single.splitter.split_off(source, WATCHED - grids.len(), &mut raw)? {
            break;
        }
        records.clear();
        single.parser.parse(&raw, &mut records).map_err(|cause| source.unsupported(None, cause))?;
        grids.extend((0..records.len()).map(|at| records.puzzles.get_any(at).ok()));
        held.push_back(raw);
    }
    grids.truncate(WATCHED);
    let is_pair = |two: &[Option<AnyGrid>]| matches!(two, [Some(puzzle), Some(next)] if account::is_solution_of(next, puzzle));
    let are_pairs = !grids.is_empty() && grids.chunks(2).all(is_pair);
    Ok((OpenLayout { splitter: Box::new(Replay { held, splitter: single.splitter }), ..single }, are_pairs))
}

/// Gives the chunks that were looked at, and then the rest.
struct Replay {
    held: VecDeque<RawChunk>,
    splitter: Box<dyn Splitter>,
}

impl Splitter for Replay {
    fn split_off(
        &mut self,
        source: &mut Source,
        records: usize,
        raw: &mut RawChunk,
    ) -> Result<bool, ReadError> {
        let Some(held) = self.held.pop_front() else { return self.splitter.split_off(source, records, raw) };
        *raw = held;
        Ok(true)
    }

    fn is_done(&self, source: &Source) -> bool {
        self.held.is_empty() && self.splitter.is_done(source)
    }
}

/// Makes one record of every two. Its columns are those of the puzzle, then those of the solution.
pub(super) fn open(single: OpenLayout, wanted: Wanted) -> OpenLayout {
    let OpenLayout { schema, splitter, parser, lines_before, notes } = single;
    let is_unnamed = schema.columns == columns::unique_names(Vec::new(), schema.columns.len());
    let names = if is_unnamed { Vec::new() } else { [&schema.columns[..], &schema.columns].concat() };
    let columns = columns::unique_names(names, 2 * schema.columns.len());
    let (puzzle, width) = (&schema.grids.puzzle, schema.columns.len());
    let grids = GridColumns { solution: puzzle.start + width..puzzle.end + width, ..schema.grids.clone() };
    let paired = Schema { columns, grids, has_solution: true, ..schema.clone() };
    let singles = Records { schema: Arc::new(schema), ..Records::default() };
    let (raw, puzzle) = Default::default();
    let pairs = Pairs { splitter, parser, wanted, raw, singles, puzzle, line: 0, chunk_line: 0 };
    OpenLayout {
        schema: paired,
        splitter: Box::new(pairs),
        parser: Arc::new(AlreadyParsed),
        lines_before,
        notes,
    }
}

struct Pairs {
    splitter: Box<dyn Splitter>,
    parser: Arc<dyn Parser>,
    wanted: Wanted,
    raw: RawChunk,
    singles: Records,
    /// The puzzle that waits for its solution.
    puzzle: Option<Half>,
    /// The lines at which the next single records, and the next chunk of pairs, start.
    line: u64,
    chunk_line: u64,
}

/// One record of the layout below.
struct Half {
    grid: Result<AnyGrid, Fault>,
    line: u64,
    text: Vec<u8>,
    fields: Vec<Vec<u8>>,
    is_literal: Vec<bool>,
}

impl Splitter for Pairs {
    fn split_off(
        &mut self,
        source: &mut Source,
        records: usize,
        raw: &mut RawChunk,
    ) -> Result<bool, ReadError> {
        let pairs = &mut raw.parsed;
        self.raw.clear();
        self.singles.clear();
        if !self.splitter.split_off(source, records.saturating_mul(2), &mut self.raw)? {
            let Some(last) = self.puzzle.take() else { return Ok(false) };
            self.push(last, None, pairs);
            return Ok(true);
        }
        self.parser.parse(&self.raw, &mut self.singles).map_err(|cause| source.unsupported(None, cause))?;
        let offset = self.line - self.chunk_line;
        pairs.remarks.extend(self.singles.remarks.drain(..).map(|(line, remark)| (line + offset, remark)));
        for at in 0..self.singles.len() {
            let next = self.half(at);
            match self.puzzle.take() {
                Some(puzzle) if is_answer(&next.grid, &puzzle.grid, self.wanted) => {
                    self.push(puzzle, Some(next), pairs)
                }
                waiting => {
                    waiting.into_iter().for_each(|puzzle| self.push(puzzle, None, pairs));
                    self.puzzle = Some(next);
                }
            }
        }
        self.line += self.singles.lines_spanned;
        let next_line = self.puzzle.as_ref().map_or(self.line, |puzzle| puzzle.line);
        pairs.lines_spanned = next_line - std::mem::replace(&mut self.chunk_line, next_line);
        Ok(true)
    }

    fn is_done(&self, source: &Source) -> bool {
        self.puzzle.is_none() && self.splitter.is_done(source)
    }
}

impl Pairs {
    fn half(&self, at: usize) -> Half {
        let singles = &self.singles;
        Half {
            grid: singles.puzzles.get_any(at).map_err(Fault::clone),
            line: self.line + singles.lines[at],
            text: if self.wanted.texts { singles.texts.get(at).to_vec() } else { Vec::new() },
            fields: if !singles.fields.is_empty() {
                singles.fields_of(at).map(<[u8]>::to_vec).collect()
            } else {
                Vec::new()
            },
            is_literal: singles.literals_of(at).to_vec(),
        }
    }

    fn push(&self, mut puzzle: Half, solution: Option<Half>, pairs: &mut Records) {
        pairs.lines.push(puzzle.line - self.chunk_line);
        if solution.is_none() && puzzle.grid.as_ref().is_ok_and(AnyGrid::is_filled) {
            puzzle.grid = Err(Fault::Malformed("a solution, but no puzzle before it".to_owned()));
        }
        if self.wanted.texts {
            let is_array = matches!(self.singles.schema.layout, Layout::Json { .. });
            if let Some(solution) = &solution {
                puzzle.text.extend(is_array.then_some(b','));
                puzzle.text.extend_from_slice(&solution.text);
            }
            pairs.texts.push(&puzzle.text);
        }
        let width = puzzle.fields.len();
        puzzle.fields.iter().for_each(|field| pairs.fields.push(field));
        (0..width).for_each(|at| pairs.fields.push(solution.as_ref().map_or(&[], |half| &half.fields[at])));
        pairs.is_literal.extend(&puzzle.is_literal);
        pairs.is_literal.extend(
            (0..puzzle.is_literal.len()).map(|at| solution.as_ref().is_none_or(|half| half.is_literal[at])),
        );
        let kind = self.singles.other_kind();
        pairs.puzzles.push(kind, &puzzle.grid);
        if self.wanted.solutions {
            pairs
                .solutions
                .push(kind.map(Kind::of_solutions), &solution.map_or(Err(Fault::Missing), |half| half.grid));
        }
    }
}

/// Whether the record after a puzzle is its answer, right or wrong, and not the next puzzle.
fn is_answer(next: &Result<AnyGrid, Fault>, puzzle: &Result<AnyGrid, Fault>, wanted: Wanted) -> bool {
    match (next, puzzle) {
        // A filled grid is a puzzle only if it is its own solution.
        (next, Ok(puzzle)) if puzzle.is_filled() => next.as_ref() == Ok(puzzle),
        // A damaged grid may be the next puzzle. Where answers are not read, it needs a row of its own to be reported.
        (Err(fault), _) => {
            wanted.solutions || *fault == Fault::Missing || fault.cause().starts_with(field::STATUS_CAUSE)
        }
        (Ok(next), _) if next.is_filled() => true,
        (Ok(_), Err(_)) => false,
        // An unfinished answer keeps the clues, and adds to them. Puzzles of one family only share most.
        (Ok(next), Ok(puzzle)) => {
            let is_fuller = next.clues() > puzzle.clues() + puzzle.size().side();
            account::keeps_clues(next, puzzle) || (is_fuller && account::keeps_most_clues(next, puzzle))
        }
    }
}

/// Looks for a solution that follows its puzzle among the first records of an input that is not read in pairs.
#[derive(Default)]
pub(super) struct PairWatch {
    seen: usize,
    last: Option<AnyGrid>,
}

impl PairWatch {
    pub fn is_over(&self) -> bool {
        self.seen >= WATCHED
    }

    /// Takes the next records, and says whether such a solution is among them.
    pub fn find(&mut self, records: &Records) -> bool {
        for at in 0..records.len().min(WATCHED - self.seen) {
            self.seen += 1;
            let Ok(grid) = records.puzzles.get_any(at) else { continue };
            if self.last.replace(grid).is_some_and(|last| account::is_solution_of(&grid, &last)) {
                return true;
            }
        }
        false
    }
}
