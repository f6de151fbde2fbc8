//! Puzzles other than the ordinary one: grids of 4x4 to 16x16, and pencilmarks.
//!
//! Their [`Kind`] is a value and not a type, so that all the code for them is compiled once.
//! `engine::any_lanes` solves them.

mod equivalence;
mod generate;
mod notation;
mod parse;
mod recognise;
mod rules;
mod size;
#[cfg(test)]
pub(crate) mod tests;

pub use equivalence::AnyTransform;
pub use generate::AnyGenerator;
pub use notation::{Notation, Symbols};
pub use parse::{groups, is_rule};
pub use recognise::{Recognised, Stated, recognise};
pub use size::{Kind, MAX_CELLS, Size, SizeError};

use crate::grid::Grid;
use crate::table::table;

/// A grid of any [`Size`], or a pencilmark puzzle. Like a [`Grid`], it may break the rules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AnyGrid {
    kind: Kind,
    /// Each cell's digit, or 0. For pencilmarks that is the digit of a cell with one candidate, and each cell's
    /// mask of candidates follows in two bytes. The rest is zero.
    bytes: [u8; MAX_CELLS],
}

/// Why text or numbers are no [`AnyGrid`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AnyGridError(String);

impl AnyGrid {
    /// The grid of blanks, or the pencilmarks with every candidate.
    pub fn empty(kind: Kind) -> AnyGrid {
        let mut grid = AnyGrid { kind, bytes: [0; MAX_CELLS] };
        if kind == Kind::Pencilmarks {
            (0..81).for_each(|cell| grid.set_candidates(cell, Size::NINE.all_digits()));
        }
        grid
    }

    /// Stands in for a record that could not be read. Its clues repeat, so every job fails it at once.
    #[doc(hidden)]
    pub fn unreadable(kind: Kind) -> AnyGrid {
        let mut grid = AnyGrid::empty(kind);
        (0..kind.size().cells()).for_each(|cell| grid.set_candidates(cell, 1));
        grid
    }

    /// Makes a grid from its cells, row by row, with 0 for a blank. Pencilmarks take nine values for each cell:
    /// the first is 1 if 1 is a candidate, the second is 2 if 2 is, and so on, and the others are 0.
    ///
    /// # Errors
    /// If there are not [`Kind::values`] of them, or one is out of range.
    pub fn from_values(kind: Kind, values: &[u8]) -> Result<AnyGrid, AnyGridError> {
        if values.len() != kind.values() {
            return Err(AnyGridError::length(kind, values.len()));
        }
        let (mut grid, side) = (AnyGrid { kind, bytes: [0; MAX_CELLS] }, kind.size().side());
        if kind == Kind::Pencilmarks {
            for (cell, values) in values.chunks(9).enumerate() {
                let mut mask = 0;
                for (digit, &value) in (1..).zip(values) {
                    if value != 0 && value != digit {
                        let cell = Size::NINE.cell_name(cell);
                        return Err(AnyGridError(format!(
                            "{value} stands in the place of {digit} in {cell}"
                        )));
                    }
                    mask |= u16::from(value != 0) << (digit - 1);
                }
                grid.set_candidates(cell, mask);
            }
        } else if usize::from(values.iter().fold(0, |highest, &value| highest.max(value))) > side {
            let cell = values.iter().take_while(|&&value| usize::from(value) <= side).count();
            return Err(AnyGridError(format!("{} in cell {} is not 0 to {side}", values[cell], cell + 1)));
        } else {
            grid.bytes[..values.len()].copy_from_slice(values);
        }
        Ok(grid)
    }

    /// Makes a grid from what [`Notation::cell`] gives for each cell.
    #[doc(hidden)]
    pub fn from_cells(kind: Kind, cells: &[u16]) -> AnyGrid {
        let mut grid = AnyGrid { kind, bytes: [0; MAX_CELLS] };
        if kind == Kind::Pencilmarks {
            cells.iter().enumerate().for_each(|(cell, &mask)| grid.set_candidates(cell, mask));
        } else {
            grid.bytes.iter_mut().zip(cells).for_each(|(byte, &digit)| *byte = digit as u8);
        }
        grid
    }

    /// The same cells as a grid of another kind with as many. A blank of pencilmarks has every candidate.
    #[doc(hidden)]
    pub fn as_kind(&self, kind: Kind) -> AnyGrid {
        let mut grid = AnyGrid { kind, bytes: [0; MAX_CELLS] };
        (0..self.size().cells()).for_each(|cell| grid.set_candidates(cell, self.candidates(cell)));
        grid
    }

    /// Whether no cell is blank.
    #[inline]
    pub fn is_filled(&self) -> bool {
        // Without an early exit, this is vector code.
        self.cells().iter().fold(true, |all, &digit| all & (digit != 0))
    }

    /// Appends the values that [`AnyGrid::from_values`] takes.
    pub fn write_values(&self, out: &mut Vec<u8>) {
        if self.kind == Kind::Pencilmarks {
            for mask in (0..81).map(|cell| self.candidates(cell)) {
                out.extend((0..9).map(|bit| (mask >> bit & 1) as u8 * (bit + 1)));
            }
        } else {
            out.extend_from_slice(self.cells());
        }
    }

    /// What it is made of.
    pub const fn kind(&self) -> Kind {
        self.kind
    }

    /// Its size.
    pub const fn size(&self) -> Size {
        self.kind.size()
    }

    /// The cells, row by row, with 0 for a blank. Of pencilmarks, a cell is blank unless it has one candidate.
    #[inline]
    pub fn cells(&self) -> &[u8] {
        &self.bytes[..self.size().cells()]
    }

    /// The digits that a cell may hold, by itself: digit `d` is bit `d - 1`.
    ///
    /// # Panics
    /// If the grid has no such cell.
    #[inline]
    pub fn candidates(&self, cell: usize) -> u16 {
        match (self.kind, self.cells()[cell]) {
            (Kind::Pencilmarks, _) => {
                u16::from_le_bytes([self.bytes[81 + 2 * cell], self.bytes[82 + 2 * cell]])
            }
            (Kind::Clues(size), 0) => size.all_digits(),
            (Kind::Clues(_), digit) => 1 << (digit - 1),
        }
    }

    /// The number of cells that are not blank. A clue of pencilmarks is a candidate that is struck out.
    pub fn clues(&self) -> usize {
        match self.kind {
            Kind::Pencilmarks => (0..81).map(|cell| 9 - self.candidates(cell).count_ones() as usize).sum(),
            Kind::Clues(_) => self.cells().iter().filter(|&&digit| digit != 0).count(),
        }
    }

    /// The same grid as a [`Grid`], if it is an ordinary 9x9 one.
    #[inline]
    pub fn to_grid(&self) -> Option<Grid> {
        self.cells().try_into().ok().filter(|_| self.kind.is_ordinary()).map(Grid)
    }

    /// Where there are no pencilmarks, several candidates make a blank.
    #[inline]
    pub(crate) fn set_candidates(&mut self, cell: usize, mask: u16) {
        self.bytes[cell] = if mask.is_power_of_two() { mask.trailing_zeros() as u8 + 1 } else { 0 };
        if self.kind == Kind::Pencilmarks {
            self.bytes[81 + 2 * cell..][..2].copy_from_slice(&mask.to_le_bytes());
        }
    }

    /// Writes every cell's candidates.
    #[inline(always)]
    pub(crate) fn write_masks(&self, masks: &mut [u16]) {
        if self.kind == Kind::Pencilmarks {
            return masks.iter_mut().enumerate().for_each(|(cell, mask)| *mask = self.candidates(cell));
        }
        // A table, since a branch on the blanks would be mispredicted.
        let mut mask_of = const { table!(32, |digit| (1u32 << digit >> 1) as u16) };
        mask_of[0] = self.size().all_digits();
        masks
            .iter_mut()
            .zip(self.cells())
            .for_each(|(mask, &digit)| *mask = mask_of[usize::from(digit & 31)]);
    }

    /// Becomes the filled grid that has one candidate in each of these masks.
    #[inline(always)]
    pub(crate) fn fill(&mut self, size: Size, masks: &[u16]) {
        (self.kind, self.bytes) = (Kind::Clues(size), [0; MAX_CELLS]);
        let cells = self.bytes[..size.cells()].iter_mut().zip(masks);
        cells.for_each(|(digit, mask)| *digit = mask.trailing_zeros() as u8 + 1);
    }
}

/// The empty 9x9 grid.
impl Default for AnyGrid {
    fn default() -> AnyGrid {
        Grid::EMPTY.into()
    }
}

impl From<Grid> for AnyGrid {
    #[inline]
    fn from(grid: Grid) -> AnyGrid {
        let mut any = AnyGrid { kind: Kind::default(), bytes: [0; MAX_CELLS] };
        any.bytes[..81].copy_from_slice(grid.cells());
        any
    }
}

impl AnyGridError {
    fn length(kind: Kind, found: usize) -> AnyGridError {
        let noun = if kind == Kind::Pencilmarks { "pencilmark" } else { "cell" };
        AnyGridError(format!(
            "{found} {noun}{}, expected {}",
            if found == 1 { "" } else { "s" },
            kind.values()
        ))
    }
}
