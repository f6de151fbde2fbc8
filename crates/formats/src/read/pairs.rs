//! Puzzles that are each followed by their solution, in any container and at any size.
//!
//! Counting alone would shift every later pair after one lost grid. So a grid that plainly belongs on the other
//! side is put there: a puzzle may lack its solution, and a solution without a puzzle is a malformed record.

use super::container::{Container, Opened, Piece, parsed};
use super::field::{self, Reading};
use super::schema::names::unique_names;
use super::source::Source;
use super::{ReadError, ReadOptions, account};
use crate::record::{Fault, GridColumns, Layout, Records, Schema, Wanted};
use lanedoku_core::any_grid::{AnyGrid, Kind};
use std::sync::Arc;

/// So many records at the start of an input are looked at for a pair.
const WATCHED: usize = 16;

const SOME_PAIRS: &str = "a grid solves the one before it: give --pairs to read such grids as solutions, or name the \
                          --input-format to read every grid as a puzzle";

const WRONG_PAIRS: &str = "every second grid may be an answer to the one before it: give --pairs to score them, or name \
                           the --input-format to read every grid as a puzzle";

/// Makes one record of every two, if `--pairs` says so or the first grids are puzzles and their solutions in turn.
pub(super) fn open(opened: Opened, source: &mut Source, options: &ReadOptions) -> Result<Opened, ReadError> {
    // Whoever names the layout has said how to read it.
    if options.answers || opened.schema.has_solution || (options.format.is_some() && !options.pairs) {
        return Ok(opened);
    }
    let (held, schema) = (Records::new(Arc::new(opened.schema.clone())), &opened.schema);
    let mut singles = Singles { container: opened.container, held, first: Vec::new() };
    if !options.pairs {
        // A piece from among comments may hold no record, and memory must stay bounded.
        for _ in 0..if source.is_awaited { 0 } else { 4 * WATCHED } {
            if singles.first.len() == WATCHED || !singles.hold(source, WATCHED - singles.first.len())? {
                break;
            }
        }
        if singles.first.is_empty() || !singles.first.chunks(2).all(is_pair) {
            singles.refuse_pairs(source)?;
            let (twos, _) = singles.first.as_chunks();
            if options.scored && options.wanted.solutions && twos.len() > 1 && twos.iter().all(is_answered) {
                return Err(source.needs_option(WRONG_PAIRS));
            }
            return Ok(Opened { container: Box::new(singles), ..opened });
        }
    }
    if schema.stored.is_some() || (schema.layout == Layout::Npz && options.wanted.texts) {
        let cause = "--pairs cannot keep two of its rows as one: first `convert --pairs` it";
        return Err(source.needs_option(cause));
    }
    // The columns are those of the puzzle, then those of the solution.
    let (puzzle, width) = (&schema.grids.puzzle, schema.columns.len());
    let is_unnamed = schema.columns == unique_names(Vec::new(), width);
    let names = if is_unnamed { Vec::new() } else { [&schema.columns[..], &schema.columns].concat() };
    let grids = GridColumns { solution: puzzle.start + width..puzzle.end + width, ..schema.grids.clone() };
    let schema =
        Schema { columns: unique_names(names, 2 * width), grids, has_solution: true, ..opened.schema };
    Ok(Opened { schema, container: Box::new(Pairs { singles, wanted: options.wanted }), ..opened })
}

fn is_pair(two: &[Option<AnyGrid>]) -> bool {
    matches!(two, [Some(puzzle), Some(next)] if account::is_solution_of(next, puzzle))
}

/// Whether the second grid has far more digits than the first, and is [its answer](is_answer), right or wrong.
fn is_answered(two: &[Option<AnyGrid>; 2]) -> bool {
    matches!(two, [Some(puzzle), Some(next)] if is_fuller(next, puzzle) && is_answer(&Ok(*next), &Ok(*puzzle), Wanted::default()))
}

fn is_fuller(next: &AnyGrid, puzzle: &AnyGrid) -> bool {
    next.clues() > puzzle.clues() + puzzle.size().side()
}

/// A container whose records are each one grid. It fails if one of the first solves the one before.
struct Singles {
    container: Box<dyn Container>,
    /// Parsed, and not yet given out.
    held: Records,
    /// The first [`WATCHED`] grids.
    first: Vec<Option<AnyGrid>>,
}

impl Singles {
    /// Parses about so many more records, or gives `false` at the end.
    fn hold(&mut self, source: &mut Source, records: usize) -> Result<bool, ReadError> {
        let Some(piece) = self.container.cut(source, records)? else { return Ok(false) };
        let mut next = Records::new(Arc::clone(&self.held.schema));
        piece(&mut next).map_err(|cause| source.unsupported(cause))?;
        let watched = 0..next.len().min(WATCHED - self.first.len());
        self.first.extend(watched.map(|at| next.puzzles.get_any(at).ok()));
        self.held.append(next);
        Ok(true)
    }

    fn take_held(&mut self) -> Records {
        let empty = Records::new(Arc::clone(&self.held.schema));
        std::mem::replace(&mut self.held, empty)
    }

    fn holds_none(&self) -> bool {
        self.held.is_empty() && self.held.lines_spanned == 0 && self.held.remarks.is_empty()
    }

    fn refuse_pairs(&self, source: &Source) -> Result<(), ReadError> {
        let readable: Vec<_> = self.first.iter().copied().filter(Option::is_some).collect();
        if readable.windows(2).any(is_pair) { Err(source.needs_option(SOME_PAIRS)) } else { Ok(()) }
    }
}

impl Container for Singles {
    fn cut(&mut self, source: &mut Source, records: usize) -> Result<Option<Piece>, ReadError> {
        if self.holds_none() {
            if self.first.len() == WATCHED {
                return self.container.cut(source, records);
            } else if !self.hold(source, records)? {
                return Ok(None);
            }
            self.refuse_pairs(source)?;
        }
        Ok(Some(parsed(self.take_held())))
    }

    fn is_done(&self, source: &Source) -> bool {
        self.holds_none() && self.container.is_done(source)
    }
}

struct Pairs {
    singles: Singles,
    wanted: Wanted,
}

impl Container for Pairs {
    fn cut(&mut self, source: &mut Source, records: usize) -> Result<Option<Piece>, ReadError> {
        let has_more = self.singles.hold(source, records.saturating_mul(2))?;
        if !has_more && self.singles.holds_none() {
            return Ok(None);
        }
        let singles = self.singles.take_held();
        let grid = |at: usize| singles.puzzles.get_any(at).map_err(Fault::clone);
        let (mut pairs, mut at) = (Records { remarks: singles.remarks.clone(), ..Records::default() }, 0);
        while at + usize::from(has_more) < singles.len() {
            let (puzzle, next) = (grid(at), grid((at + 1).min(singles.len() - 1)));
            let solution =
                (at + 1 < singles.len() && is_answer(&next, &puzzle, self.wanted)).then_some(&next);
            self.push(&singles, at, &puzzle, solution, &mut pairs);
            at += 1 + usize::from(solution.is_some());
        }
        pairs.lines_spanned = singles.lines.get(at).copied().unwrap_or(singles.lines_spanned);
        // A last puzzle waits for its solution, and so opens the next piece.
        if at < singles.len() {
            let held = &mut self.singles.held;
            held.copy_from(&singles, at, 0);
            (held.lines[0], held.lines_spanned) = (0, singles.lines_spanned - pairs.lines_spanned);
        }
        Ok(Some(parsed(pairs)))
    }

    fn is_done(&self, source: &Source) -> bool {
        self.singles.is_done(source)
    }
}

impl Pairs {
    /// Appends the record that the one of `singles` at `first` makes, with the next one if that is its solution.
    fn push(
        &self,
        singles: &Records,
        first: usize,
        puzzle: &Reading,
        solution: Option<&Reading>,
        pairs: &mut Records,
    ) {
        let (kind, second) = (singles.other_kind(), solution.map(|_| first + 1));
        pairs.lines.push(singles.lines[first]);
        match puzzle {
            Ok(lone) if solution.is_none() && lone.is_filled() => {
                pairs.puzzles.push(kind, &Err(Fault::malformed("a solution, but no puzzle before it")))
            }
            grid => pairs.puzzles.push(kind, grid),
        }
        if self.wanted.solutions {
            pairs.solutions.push(kind.map(Kind::of_solutions), solution.unwrap_or(&Err(Fault::Missing)));
        }
        if self.wanted.texts {
            let texts: Vec<_> = [first].into_iter().chain(second).map(|at| singles.texts.get(at)).collect();
            let is_list = matches!(singles.schema.layout, Layout::Json { .. });
            pairs.texts.push(&texts.join(if is_list { &b","[..] } else { b"" }));
        }
        if !singles.fields.is_empty() {
            for at in [Some(first), second] {
                // A solution that is missing has a null for each field.
                let (fields, literals) =
                    (singles.fields_of(at.unwrap_or(first)), singles.literals_of(at.unwrap_or(first)));
                fields.for_each(|field| pairs.fields.push(if at.is_some() { field } else { b"" }));
                pairs.is_literal.extend(literals.iter().map(|&is_literal| is_literal || at.is_none()));
            }
        }
    }
}

/// Whether the record after a puzzle is its answer, right or wrong, and not the next puzzle.
fn is_answer(next: &Reading, puzzle: &Reading, wanted: Wanted) -> bool {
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
            account::keeps_clues(next, puzzle)
                || (is_fuller(next, puzzle) && account::keeps_most_clues(next, puzzle))
        }
    }
}
