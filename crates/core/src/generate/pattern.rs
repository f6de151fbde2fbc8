//! Puzzles whose clues stand in given cells.
//!
//! An attempt keeps those cells of a random filled grid. With few cells, that hardly ever leaves one solution.
//! A *descent* then changes one digit at a time, always the one that leaves the fewest solutions.

#[cfg(test)]
mod tests;

use crate::bits::Ones;
use crate::cancel::Cancelled;
use crate::engine::planes::{CandidateSet, Planes};
use crate::engine::{Goal, Solver};
use crate::grid::{Grid, UNITS};
use crate::search::{Neighborhood, every_neighbor};
use crate::status::Status;
use crate::symmetry::Symmetry;
use std::fmt;
use std::str::FromStr;

/// A descent does not start from a grid with this many solutions.
const TOO_MANY: u64 = 1 << 16;

/// The cells in which a puzzle has its clues.
///
/// It parses from 81 characters, row by row: `.`, `0`, `_` or `-` for a blank, and anything else for a clue.
/// Spaces and line ends are passed over. It prints with `x` for a clue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pattern(u128);

/// The text is no [`Pattern`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a pattern has 81 cells, not {0}: write . for a blank and x for a clue")]
pub struct PatternError(usize);

impl Pattern {
    pub(super) fn clues(self) -> u8 {
        self.0.count_ones() as u8
    }

    fn has(self, cell: u8) -> bool {
        self.0 >> cell & 1 != 0
    }

    pub(super) fn has_symmetry(self, symmetry: Symmetry) -> bool {
        let is_whole = |cells: &[u8]| cells.iter().all(|&cell| self.has(cell) == self.has(cells[0]));
        symmetry.orbits().iter().all(|orbit| is_whole(orbit.cells()))
    }

    /// Whether two rows of a band or two columns of a stack are blank. They could always trade places.
    pub(super) fn has_blank_twins(self) -> bool {
        let is_blank = |line: &&[u8; 9]| !line.iter().any(|&cell| self.has(cell));
        UNITS[..18].chunks(3).any(|lines| lines.iter().filter(is_blank).count() > 1)
    }

    pub(super) fn cut_from(self, filled: &Grid) -> Grid {
        let mut puzzle = Grid::EMPTY;
        Ones(self.0).for_each(|cell| puzzle.0[cell] = filled.0[cell]);
        puzzle
    }
}

/// The pattern of a puzzle's clues.
impl From<&Grid> for Pattern {
    fn from(puzzle: &Grid) -> Pattern {
        Pattern(puzzle.0.iter().rfold(0, |cells, &digit| cells << 1 | u128::from(digit != 0)))
    }
}

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Pattern, PatternError> {
        let cells: Vec<char> = text.chars().filter(|cell| !cell.is_whitespace()).collect();
        if cells.len() != 81 {
            return Err(PatternError(cells.len()));
        }
        let is_blank = |cell: char| ".0_-".contains(cell);
        // Among digits, and with no other blank, `x` and `*` are the blanks of a puzzle.
        if !cells.iter().any(|&cell| is_blank(cell))
            && cells.iter().any(char::is_ascii_digit)
            && let Ok(puzzle) = String::from_iter(&cells).parse::<Grid>()
        {
            return Ok(Pattern::from(&puzzle));
        }
        Ok(Pattern(cells.iter().rfold(0, |cells, &cell| cells << 1 | u128::from(!is_blank(cell)))))
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&(0..81).map(|cell| if self.has(cell) { 'x' } else { '.' }).collect::<String>())
    }
}

/// Those of the grids that have exactly one solution, each with it.
pub(super) fn unique(planes: &mut Planes, grids: &[Grid]) -> Result<Vec<(Grid, Grid)>, Cancelled> {
    let (mut solutions, mut statuses) =
        (vec![Grid::EMPTY; grids.len()], vec![Status::Unsolvable; grids.len()]);
    Solver::solve(planes, Goal::Unique, grids, &mut solutions, &mut statuses)?;
    let solved = (0..grids.len()).filter(|&at| statuses[at] == Status::Unique);
    Ok(solved.map(|at| (grids[at], solutions[at])).collect())
}

/// Descends from the best of these grids. Gives the puzzles that it ends on, each with its solution.
pub(super) fn descend(planes: &mut Planes, starts: &[Grid]) -> Result<Vec<(Grid, Grid)>, Cancelled> {
    let Some((mut grid, mut solutions)) = fewest(planes, starts, TOO_MANY)? else { return Ok(Vec::new()) };
    while solutions > 1 {
        let Some(better) = fewest(planes, &with_one_digit_changed(&grid), solutions)? else {
            let near = every_neighbor(planes, &[grid], Neighborhood::new(2, 2).keep_pattern(true))?;
            return Ok(near.iter().map(|near| (near.puzzle, near.solution)).collect());
        };
        (grid, solutions) = better;
    }
    unique(planes, &[grid])
}

fn with_one_digit_changed(grid: &Grid) -> Vec<Grid> {
    let mut changed = Vec::new();
    for cell in (0..81).filter(|&cell| grid.0[cell] != 0) {
        let mut other = *grid;
        let old = std::mem::take(&mut other.0[cell]);
        for bit in Ones(CandidateSet::of(&other).0[cell] & !(1 << (old - 1))) {
            other.0[cell] = bit as u8 + 1;
            changed.push(other);
        }
    }
    changed
}

/// The first grid with the fewest solutions, and their number, if that is from 1 to under `bound`.
fn fewest(planes: &mut Planes, grids: &[Grid], bound: u64) -> Result<Option<(Grid, u64)>, Cancelled> {
    // Counting is slow, so the limit rises only while every grid reaches it.
    let mut limit = 1;
    while limit < bound {
        limit = bound.min(4 * limit);
        let (counts, _) = planes.count(grids, limit, u64::MAX)?;
        let counted = grids.iter().copied().zip(counts).filter(|(_, count)| (1..limit).contains(count));
        if let Some(best) = counted.min_by_key(|&(_, count)| count) {
            return Ok(Some(best));
        }
    }
    Ok(None)
}
