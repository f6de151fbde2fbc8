//! 81 cells: parse, print, and find a repeated clue.

#[cfg(test)]
mod tests;

use crate::table::table;
use std::fmt;
use std::str::FromStr;

/// A 9 by 9 Sudoku grid: 81 cells, row by row, each 1 to 9, or 0 for a blank.
///
/// A grid may break the rules; solving it then says so. Grids sort as their text does, blanks first.
///
/// ```
/// # use lanedoku_core as lanedoku;
/// use lanedoku::Grid;
///
/// let text = format!("53..7{}", ".".repeat(76));
/// let grid: Grid = text.parse()?;
/// assert_eq!(grid.cells()[..5], [5, 3, 0, 0, 7]);
/// assert_eq!(grid.clues(), 3);
/// assert_eq!(grid.to_string(), text);
/// # Ok::<(), lanedoku::GridError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Grid(
    /// No cell is over 9.
    pub(crate) [u8; 81],
);

/// Why text or numbers are no [`Grid`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// The text has this many cells, not 81.
    #[error("{0} cell{s}, expected 81", s = if *.0 == 1 { "" } else { "s" })]
    Length(usize),
    /// A character is neither a digit nor a blank.
    #[error("{found:?} in cell {} is neither a digit nor a blank", cell + 1)]
    #[non_exhaustive]
    Character {
        /// Its place, from 0.
        cell: usize,
        /// The character.
        found: char,
    },
    /// A number is over 9.
    #[error("{found} in cell {} is not 0 to 9", cell + 1)]
    #[non_exhaustive]
    Value {
        /// Its place, from 0.
        cell: usize,
        /// The number.
        found: u8,
    },
}

impl Grid {
    /// The grid of 81 blanks.
    pub const EMPTY: Grid = Grid([0; 81]);

    /// Stands in for a record that could not be read. Its clues repeat, so every job fails it at once.
    #[doc(hidden)]
    pub const UNREADABLE: Grid = Grid([1; 81]);

    /// Makes a grid from its cells, row by row.
    ///
    /// # Errors
    /// [`GridError::Value`] if a cell is over 9.
    pub fn from_cells(cells: [u8; 81]) -> Result<Grid, GridError> {
        match cells.iter().position(|&digit| digit > 9) {
            Some(cell) => Err(GridError::Value { cell, found: cells[cell] }),
            None => Ok(Grid(cells)),
        }
    }

    /// Views rows of cells as grids without copying them, or gives `None` if a cell is over 9.
    pub fn from_rows(rows: &[[u8; 81]]) -> Option<&[Grid]> {
        let highest = rows.as_flattened().iter().fold(0, |highest, &digit| highest.max(digit));
        // SAFETY: `Grid` is a transparent wrapper of `[u8; 81]`, and safe Rust has no such cast for slices.
        (highest <= 9).then(|| unsafe { std::slice::from_raw_parts(rows.as_ptr().cast(), rows.len()) })
    }

    /// The cells, row by row.
    #[inline]
    pub const fn cells(&self) -> &[u8; 81] {
        &self.0
    }

    /// The cells, for a reader to fill in place. It must leave none over 9.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn cells_mut(&mut self) -> &mut [u8; 81] {
        &mut self.0
    }

    /// The number of cells that are not blank.
    #[inline]
    pub fn clues(&self) -> usize {
        usize::from(self.0.iter().map(|&digit| u8::from(digit != 0)).sum::<u8>())
    }

    /// Appends the cells as ASCII, with `blank` for a blank.
    #[inline(always)]
    #[doc(hidden)]
    pub fn write_text(&self, blank: u8, out: &mut Vec<u8>) {
        self.write_mapped(out, |digit| if digit == 0 { blank } else { b'0' + digit });
    }

    /// Appends a byte for each cell.
    #[inline(always)]
    #[doc(hidden)]
    pub fn write_mapped(&self, out: &mut Vec<u8>, byte: impl Fn(u8) -> u8) {
        let start = out.len();
        out.extend_from_slice(&[0; 81]);
        self.map_into(&mut out[start..], byte);
    }

    /// Overwrites the first 81 bytes. In blocks of sixteen, the compiler leaves no slow tail to the loop.
    #[inline(always)]
    #[doc(hidden)]
    pub fn map_into(&self, bytes: &mut [u8], byte: impl Fn(u8) -> u8) {
        let bytes = &mut bytes[..81];
        for (bytes, cells) in bytes.as_chunks_mut::<16>().0.iter_mut().zip(self.0.as_chunks::<16>().0) {
            let mut block = *cells;
            block.iter_mut().for_each(|cell| *cell = byte(*cell));
            *bytes = block;
        }
        bytes[80] = byte(self.0[80]);
    }

    /// Whether a clue repeats in a row, column or box.
    #[doc(hidden)]
    pub fn has_conflict(&self) -> bool {
        // The digits' bits add up to the units' unions three times over, unless a union swallows one.
        const BIT: [u32; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];
        let (mut sum, mut unions, mut columns) = (0, 0, [0; 9]);
        for band in self.0.as_chunks::<27>().0 {
            let mut boxes = [0; 3];
            for cells in band.as_chunks::<9>().0 {
                let mut row = 0;
                for (column, &digit) in cells.iter().enumerate() {
                    let bit = BIT[usize::from(digit & 15)];
                    sum += bit;
                    row |= bit;
                    columns[column] |= bit;
                    boxes[column / 3] |= bit;
                }
                unions += row;
            }
            unions += boxes.iter().sum::<u32>();
        }
        3 * sum != unions + columns.iter().sum::<u32>()
    }
}

/// The cells of the nine rows, the nine columns and the nine boxes.
pub(crate) const UNITS: [[u8; 9]; 27] = table!(27, |unit| table!(9, |at| match unit / 9 {
    0 => 9 * unit + at,
    1 => unit % 9 + 9 * at,
    _ => unit % 9 / 3 * 27 + unit % 3 * 3 + at / 3 * 9 + at % 3,
} as u8));

/// The same cells, a bit each: the first row, column or box, moved to the unit's first cell.
pub(crate) static UNIT_CELLS: [u128; 27] = table!(27, |unit| {
    let firsts = [0o777, 0o001_001_001_001_001_001_001_001_001, 0o007_007_007];
    firsts[unit / 9] << UNITS[unit][0]
});

/// The row, the column and the box of each cell, numbered as units.
pub(crate) const UNITS_OF: [[u8; 3]; 81] =
    table!(81, |cell| [cell as u8 / 9, 9 + cell as u8 % 9, 18 + box_of(cell) as u8]);

/// The place of each cell within those three units.
pub(crate) const PLACES_OF: [[u8; 3]; 81] =
    table!(81, |cell| [cell as u8 % 9, cell as u8 / 9, (cell / 9 % 3 * 3 + cell % 3) as u8]);

/// For each cell, the 20 others that share a unit with it, a bit each.
pub(crate) static PEERS: [u128; 81] = table!(81, |cell| {
    (UNIT_CELLS[cell / 9] | UNIT_CELLS[9 + cell % 9] | UNIT_CELLS[18 + box_of(cell)]) ^ 1 << cell
});

/// The box of a cell, numbered in reading order from 0.
#[inline(always)]
pub const fn box_of(cell: usize) -> usize {
    cell / 27 * 3 + cell % 9 / 3
}

/// The value of a cell's character: 1 to 9, or 0 for any of the usual blanks.
#[inline(always)]
pub const fn cell_value(byte: u8) -> Option<u8> {
    match byte {
        b'0'..=b'9' => Some(byte - b'0'),
        b'.' | b'_' | b'-' | b'*' | b'x' | b'X' => Some(0),
        _ => None,
    }
}

/// The empty grid.
impl Default for Grid {
    fn default() -> Grid {
        Grid::EMPTY
    }
}

/// Reads exactly 81 cells: `1` to `9`, and `.`, `0`, `_`, `-`, `*`, `x` or `X` for a blank.
impl FromStr for Grid {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Grid, GridError> {
        let mut grid = Grid::EMPTY;
        for (cell, found) in text.chars().enumerate() {
            let value = u8::try_from(found).ok().and_then(cell_value);
            let value = value.ok_or(GridError::Character { cell, found })?;
            if let Some(slot) = grid.0.get_mut(cell) {
                *slot = value;
            }
        }
        if text.len() == 81 { Ok(grid) } else { Err(GridError::Length(text.len())) }
    }
}

/// One line of 81 characters, with `.` for a blank.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::with_capacity(81);
        self.write_text(b'.', &mut text);
        f.pad(&String::from_utf8_lossy(&text))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({self})")
    }
}
