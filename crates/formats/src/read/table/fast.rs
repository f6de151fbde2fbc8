//! A shortcut for the usual lines: the cells of each grid in their place, checked byte for byte. For 9x9 it is vector code.
//!
//! It never judges a line. At the first one that is anything else, it stops and the general reader
//! takes that line, so the two cannot disagree about what is malformed.

use super::parse::{Table, WordSearch};
use crate::read::account::UsualRow;
use crate::read::cells;
use crate::read::dialect::{Dialect, pass_spaces};
use crate::record::{Column, Records};
use fearless_simd::{Level, Simd, dispatch, prelude::*, u8x16, u8x32};
use lanedoku_core::any_grid::{Kind, Notation};
use lanedoku_core::grid::Grid;

pub(super) struct FastPath<'a> {
    dialect: Dialect,
    /// Set unless the puzzles are ordinary.
    other_size: Option<Notation>,
    /// Every column of grids, read or not, in order. A line that lacks one may have its fields shifted.
    steps: Vec<Step>,
    usual: &'a UsualRow,
    /// Each cell is a field.
    is_spread: bool,
    /// A filled puzzle may then have swapped places with its solution.
    has_solution: bool,
    keeps_texts: bool,
    /// Nothing may follow the last grid.
    ends_with_grid: bool,
}

/// The way to the next grid of a line.
struct Step {
    /// How many other fields come first.
    passed: usize,
    target: Target,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    Puzzles,
    Solutions,
    /// The grid is only checked.
    Neither,
}

impl<'t> FastPath<'t> {
    /// The fast path for a table, if it has one.
    pub fn new(table: &'t Table) -> Option<FastPath<'t>> {
        let (is_spread, wanted) = (table.puzzle.len() > 1, table.reader.wanted);
        let checked = table.solution.as_ref().filter(|_| table.checks_solution);
        let (puzzle, solution) = (table.puzzle.start, checked.map(|place| place.start));
        let usual = table.usual.grid_columns.iter().map(|&(column, _)| column);
        let mut columns: Vec<_> = usual.chain([puzzle]).chain(solution).collect();
        columns.sort_unstable();
        columns.dedup();
        let (mut steps, mut next) = (Vec::new(), 0);
        for column in columns {
            let target = match column {
                _ if column == puzzle => Target::Puzzles,
                _ if Some(column) == solution && wanted.solutions => Target::Solutions,
                _ => Target::Neither,
            };
            steps.push(Step { passed: column.checked_sub(next)?, target });
            next = column + table.puzzle.len();
        }
        // A row of one-cell columns is judged by its number of fields, so nothing may follow its grids.
        let is_regular = checked
            .is_none_or(|place| place.len() == table.puzzle.len() && place.start != puzzle)
            && (!is_spread || next == table.width);
        let other_size = Some(table.reader.puzzle.notation).filter(|it| !it.kind().is_ordinary());
        let fits = other_size.is_none_or(|notation| notation.kind() != Kind::Pencilmarks && !is_spread)
            && match table.dialect {
                Dialect::Table(_) | Dialect::Spaces => true,
                Dialect::Mixed => next == 1,
                Dialect::Whole => false,
            };
        (fits && is_regular && table.search != WordSearch::Always && !wanted.fields).then_some(FastPath {
            dialect: table.dialect,
            other_size,
            steps,
            usual: &table.usual,
            is_spread,
            has_solution: table.solution.is_some(),
            keeps_texts: wanted.texts,
            ends_with_grid: is_spread || table.loses_surplus(),
        })
    }

    /// Reads lines while they are usual, and gives the rest of the text.
    pub fn read<'a>(&self, text: &'a [u8], records: &mut Records) -> &'a [u8] {
        let known = records.len();
        // With a loop of their own, ordinary lines take a sixth fewer instructions.
        let rest = match self.other_size {
            None => dispatch!(Level::new(), simd => self.read_with(simd, None, text, records)),
            other => dispatch!(Level::new(), simd => self.read_with(simd, other, text, records)),
        };
        let first = records.lines_spanned;
        records.lines_spanned += (records.len() - known) as u64;
        records.lines.extend(first..records.lines_spanned);
        rest
    }

    #[inline(always)]
    fn read_with<'a, S: Simd>(
        &self,
        simd: S,
        other_size: Option<Notation>,
        mut text: &'a [u8],
        records: &mut Records,
    ) -> &'a [u8] {
        let mut known = records.len();
        loop {
            let Some(rest) = self.line(simd, other_size, text, records) else {
                for Column { grids, any_grids, .. } in [&mut records.puzzles, &mut records.solutions] {
                    grids.truncate(known);
                    any_grids.truncate(known);
                }
                return text;
            };
            if self.keeps_texts {
                records.texts.push(&text[..text.len() - rest.len()]);
            }
            (text, known) = (rest, known + 1);
        }
    }

    /// Pushes the grids of the first line and gives the text after it. On failure, some may be pushed.
    #[inline(always)]
    fn line<'a, S: Simd>(
        &self,
        simd: S,
        other_size: Option<Notation>,
        line: &'a [u8],
        records: &mut Records,
    ) -> Option<&'a [u8]> {
        let mut text = line;
        let mut unread = Grid::EMPTY;
        for (at, step) in self.steps.iter().enumerate() {
            if at > 0 {
                text = self.pass_separator(text)?;
            } else if step.passed > 0 && !matches!(text.first()?, b'$'..=b'~' | b'"') {
                // This may be a comment, or space before one.
                return None;
            }
            text = self.pass_fields(simd, text, step.passed)?;
            let column = match step.target {
                Target::Puzzles => Some(&mut records.puzzles),
                Target::Solutions => Some(&mut records.solutions),
                Target::Neither => None,
            };
            let needs_blank = self.has_solution && step.target == Target::Puzzles;
            if let Some(notation) = other_size {
                let grid = notation.read_run(text.split_off(..notation.kind().values())?);
                let grid = grid.filter(|grid| !needs_blank || !grid.is_filled())?;
                column.into_iter().for_each(|column| column.any_grids.push(grid));
                continue;
            }
            // Decoding in place avoids a copy whose loads would straddle the overlapping stores.
            let grid = column.map_or(Some(&mut unread), |column| push_empty(&mut column.grids))?;
            text = match self.dialect {
                _ if !self.is_spread => read_grid(simd, text, grid),
                Dialect::Table(separator) => read_spread(text, separator, grid),
                _ => read_spread(text, b' ', grid),
            }?;
            if needs_blank && !has_blank(simd, grid) {
                return None;
            }
        }
        let rest = match text {
            [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => rest,
            _ if self.ends_with_grid => return None,
            _ => {
                let rest = self.pass_separator(text)?;
                rest.get(find(simd, rest, [b'\n'])? + 1..)?
            }
        };
        (self.is_spread || !self.usual.has_room(&line[..line.len() - rest.len()])).then_some(rest)
    }

    #[inline(always)]
    fn pass_separator<'a>(&self, text: &'a [u8]) -> Option<&'a [u8]> {
        let (&byte, rest) = text.split_first()?;
        match self.dialect {
            Dialect::Table(separator) => (byte == separator).then_some(rest),
            Dialect::Spaces if byte == b' ' || byte == b'\t' => Some(&rest[pass_spaces(rest, 0)..]),
            Dialect::Mixed if cells::is_separator(byte) => Some(rest),
            _ => None,
        }
    }

    #[inline(always)]
    fn pass_fields<'a, S: Simd>(&self, simd: S, mut text: &'a [u8], count: usize) -> Option<&'a [u8]> {
        for _ in 0..count {
            let end = match (self.dialect, text) {
                (Dialect::Table(_), [b'"', inside @ ..]) => {
                    let close = find(simd, inside, [b'"', b'\n'])?;
                    if inside[close] == b'"' { close + 2 } else { return None }
                }
                (Dialect::Table(separator), _) => find(simd, text, [separator, b'"', b'\n'])?,
                _ => find(simd, text, [b' ', b'\t', b'\n'])?,
            };
            text = self.pass_separator(&text[end..])?;
        }
        Some(text)
    }
}

/// The first cells nearly always settle it.
#[inline(always)]
fn has_blank<S: Simd>(simd: S, grid: &Grid) -> bool {
    u8x32::from_slice(simd, &grid.cells()[..32]).simd_eq(0).any_true() || grid.clues() < 81
}

#[inline(always)]
fn push_empty(grids: &mut Vec<Grid>) -> Option<&mut Grid> {
    grids.push(Grid::EMPTY);
    grids.last_mut()
}

/// Reads the grid that the text opens with, in quotes or bare, and gives the text after it.
#[inline(always)]
fn read_grid<'a, S: Simd>(simd: S, text: &'a [u8], grid: &mut Grid) -> Option<&'a [u8]> {
    let (cells, rest) = match text {
        [b'"', b'=', b'"', b'"', for_excel @ ..] => {
            let (cells, rest) = for_excel.split_first_chunk::<81>()?;
            (cells, rest.strip_prefix(b"\"\"\"")?)
        }
        [b'"', quoted @ ..] => {
            let (cells, rest) = quoted.split_first_chunk::<81>()?;
            (cells, rest.strip_prefix(b"\"")?)
        }
        _ => text.split_first_chunk::<81>()?,
    };
    if !decode(simd, cells, grid) {
        *grid = cells::exact(cells)?;
    }
    Some(rest)
}

/// Reads the 81 cells that the text opens with, a separator apart, and gives the text after them.
#[inline(always)]
fn read_spread<'a>(text: &'a [u8], separator: u8, grid: &mut Grid) -> Option<&'a [u8]> {
    let (fields, rest) = text.split_first_chunk::<161>()?;
    let (mut cells, mut strays) = ([fields[160]; 81], 0);
    for (cell, &[byte, after]) in cells.iter_mut().zip(fields.as_chunks::<2>().0) {
        *cell = byte;
        strays |= after ^ separator;
    }
    *grid = cells::exact(&cells).filter(|_| strays == 0)?;
    Some(rest)
}

/// Decodes digits and dots as three vectors, the last two overlapping. Tells whether there was nothing else.
#[inline(always)]
fn decode<S: Simd>(simd: S, text: &[u8; 81], grid: &mut Grid) -> bool {
    let mut highest = u8x32::splat(simd, 0);
    for at in [0, 32, 49] {
        let bytes = u8x32::from_slice(simd, &text[at..at + 32]);
        let cells = bytes.simd_eq(b'.').select(u8x32::splat(simd, 0), bytes - b'0');
        cells.store_slice(&mut grid.cells_mut()[at..at + 32]);
        highest = highest.max(cells);
    }
    highest.min(9).simd_eq(highest).all_true()
}

/// Where the first of the needles is. Fields are too short to pay for a call to `memchr`.
#[inline(always)]
fn find<S: Simd, const N: usize>(simd: S, text: &[u8], needles: [u8; N]) -> Option<usize> {
    let (blocks, tail) = text.as_chunks::<16>();
    for (index, block) in blocks.iter().enumerate() {
        let bytes = u8x16::from_slice(simd, block);
        let mut hits = bytes.simd_eq(needles[0]);
        for &needle in &needles[1..] {
            hits |= bytes.simd_eq(needle);
        }
        let bits = hits.to_bitmask();
        if bits != 0 {
            return Some(16 * index + bits.trailing_zeros() as usize);
        }
    }
    tail.iter().position(|byte| needles.contains(byte)).map(|at| 16 * blocks.len() + at)
}
