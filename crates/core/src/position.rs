//! A 9x9 game as it stands: the cells that are filled, and the pencil marks of the others.

use crate::any_grid::{AnyGrid, Kind};
use crate::bits::Ones;
use crate::grid::{Grid, PEERS};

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
    /// The position that a 9x9 grid or pencilmarks show. A cell with one mark is filled, and the marks that the filled
    /// cells rule out do not count.
    pub fn of(grid: &AnyGrid) -> Option<Position> {
        let marks =
            (grid.kind() == Kind::Pencilmarks).then(|| std::array::from_fn(|cell| grid.candidates(cell)));
        Some(Position { filled: Grid(grid.cells().try_into().ok()?), marks })
    }

    /// The pencilmarks of a later position, in which the open cells have these `candidates`.
    ///
    /// An open cell with one candidate would pass for filled. So it keeps a second mark that does not count, and if it can,
    /// the one that it has just lost.
    pub(crate) fn later(&self, filled: &Grid, mut candidates: [u16; 81]) -> AnyGrid {
        for (cell, marks) in candidates.iter_mut().enumerate() {
            if filled.0[cell] != 0 {
                *marks = 1 << (filled.0[cell] - 1);
            } else if marks.is_power_of_two() {
                let (idle, had) = (ruled_out(filled, cell), self.marks(cell));
                let choices = [idle & had & !ruled_out(&self.filled, cell), idle & had, idle];
                *marks |= choices
                    .into_iter()
                    .find(|&digits| digits != 0)
                    .map_or(0, |digits| 1 << digits.trailing_zeros());
            }
        }
        AnyGrid::from_cells(Kind::Pencilmarks, &candidates)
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
        let left = |cell| self.marks(cell) & !ruled_out(&self.filled, cell);
        (0..81).filter(|&cell| self.filled.0[cell] == 0).map(|cell| left(cell).count_ones()).sum()
    }

    /// The first cell from which the digit of this solution has been struck.
    pub fn mistake(&self, solution: &Grid) -> Option<usize> {
        (0..81).find(|&cell| self.marks(cell) & 1 << solution.0[cell] >> 1 == 0)
    }
}

/// The digits that stand in an open cell's row, column or box, a bit each.
fn ruled_out(filled: &Grid, cell: usize) -> u16 {
    Ones(PEERS[cell]).fold(0, |digits, peer| digits | 1 << filled.0[peer] >> 1)
}
