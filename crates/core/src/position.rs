//! A 9x9 game as it stands: the cells that are filled, and the pencil marks of the others.

use crate::any_grid::{AnyGrid, Kind};
use crate::bits::Ones;
use crate::grid::{FEWEST_CLUES, Grid, UNITS, UNITS_OF};

const ALL_DIGITS: u16 = 0x1FF;

/// What the raters start from. A puzzle is a position in which nothing has been struck out yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// The clues and the digits placed.
    pub filled: Grid,
    /// The digits that each cell may take, a bit each, unless `filled` rules them out. `None` is all of them.
    marks: Option<[u16; 81]>,
}

impl From<&Grid> for Position {
    #[inline]
    fn from(puzzle: &Grid) -> Position {
        Position { filled: *puzzle, marks: None }
    }
}

impl From<&Position> for Position {
    #[inline]
    fn from(position: &Position) -> Position {
        *position
    }
}

impl Position {
    /// The position that a 9x9 grid or pencilmarks show.
    ///
    /// Pencilmarks write a filled cell and a cell with one candidate alike. A player who strikes each placed digit
    /// from the cells that see it shows the difference, and then a cell whose digit is not struck yet is still open.
    /// We take a player to do so if it was done for enough cells to make a puzzle.
    pub fn of(grid: &AnyGrid) -> Option<Position> {
        if grid.kind() != Kind::Pencilmarks {
            return grid.to_grid().as_ref().map(Position::from);
        }
        let marks: [u16; 81] = std::array::from_fn(|cell| grid.candidates(cell));
        let singles = Grid(grid.cells().try_into().ok()?);
        let is_struck = |cell: usize| peers(cell).all(|peer| marks[peer] & marks[cell] == 0);
        let tidy = Grid(std::array::from_fn(|cell| if is_struck(cell) { singles.0[cell] } else { 0 }));
        let filled = if tidy.clues() >= FEWEST_CLUES.into() { tidy } else { singles };
        Some(Position { filled, marks: Some(marks) })
    }

    /// The digits that a cell may take, a bit each, without regard to the filled cells that it sees.
    pub(crate) fn marks(&self, cell: usize) -> u16 {
        self.marks.as_ref().map_or(ALL_DIGITS, |marks| marks[cell])
    }

    /// Each cell and digit, from 0, that has been struck out.
    #[inline]
    pub(crate) fn struck(&self) -> impl Iterator<Item = (usize, usize)> {
        let cells = self.marks.iter().flat_map(|marks| marks.iter().enumerate());
        cells.flat_map(|(cell, &marks)| Ones(!marks & ALL_DIGITS).map(move |digit| (cell, digit)))
    }

    /// The candidates of the open cells.
    pub fn candidates(&self) -> u32 {
        let bit = |cell: usize| 1 << self.filled.0[cell] >> 1;
        let left = |cell| peers(cell).fold(self.marks(cell), |left, peer| left & !bit(peer));
        (0..81).filter(|&cell| self.filled.0[cell] == 0).map(|cell| left(cell).count_ones()).sum()
    }

    /// The first cell from which the digit of this solution has been struck.
    pub fn mistake(&self, solution: &Grid) -> Option<usize> {
        (0..81).find(|&cell| self.marks(cell) & 1 << solution.0[cell] >> 1 == 0)
    }
}

/// The other cells of a cell's row, column and box, some of them twice.
fn peers(cell: usize) -> impl Iterator<Item = usize> {
    let cells = UNITS_OF[cell].into_iter().flat_map(|unit| UNITS[usize::from(unit)]);
    cells.map(usize::from).filter(move |&peer| peer != cell)
}
