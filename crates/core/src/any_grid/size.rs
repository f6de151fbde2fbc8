//! The sizes of grids, and the kinds of puzzle.

use std::fmt;
use std::str::FromStr;

/// The most cells that a grid has.
pub const MAX_CELLS: usize = 256;

/// The size of a grid, and which way its boxes lie.
///
/// A 6x6 grid usually has boxes of two rows and three columns. Its text is `6`, and `3x2` if they stand upright.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Size {
    box_rows: u8,
    box_columns: u8,
}

/// The text names no [`Size`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no size: use 4, 6, 8, 9, 12 or 16, or for upright boxes 3x2, 4x2 or 4x3")]
pub struct SizeError(String);

impl Size {
    /// 4x4, with boxes of 2x2.
    pub const FOUR: Size = Size { box_rows: 2, box_columns: 2 };
    /// 6x6, with boxes of two rows and three columns.
    pub const SIX: Size = Size { box_rows: 2, box_columns: 3 };
    /// 8x8, with boxes of two rows and four columns.
    pub const EIGHT: Size = Size { box_rows: 2, box_columns: 4 };
    /// 9x9, with boxes of 3x3.
    pub const NINE: Size = Size { box_rows: 3, box_columns: 3 };
    /// 12x12, with boxes of three rows and four columns.
    pub const TWELVE: Size = Size { box_rows: 3, box_columns: 4 };
    /// 16x16, with boxes of 4x4.
    pub const SIXTEEN: Size = Size { box_rows: 4, box_columns: 4 };

    #[doc(hidden)]
    pub const ALL: [Size; 6] = [Size::FOUR, Size::SIX, Size::EIGHT, Size::NINE, Size::TWELVE, Size::SIXTEEN];

    /// The size whose rows have `side` cells, if there is one.
    pub fn with_side(side: usize) -> Option<Size> {
        Size::ALL.into_iter().find(|size| size.side() == side)
    }

    /// The same size with the rows and columns of its boxes exchanged.
    #[must_use]
    pub const fn turned(self) -> Size {
        Size { box_rows: self.box_columns, box_columns: self.box_rows }
    }

    /// The rows of a box.
    pub const fn box_rows(self) -> usize {
        self.box_rows as usize
    }

    /// The columns of a box.
    pub const fn box_columns(self) -> usize {
        self.box_columns as usize
    }

    /// The cells of a row, which is also the number of digits.
    pub const fn side(self) -> usize {
        self.box_rows() * self.box_columns()
    }

    /// The cells of a grid.
    pub const fn cells(self) -> usize {
        self.side() * self.side()
    }

    /// The mask of all digits. Digit `d` is bit `d - 1`.
    pub(crate) const fn all_digits(self) -> u16 {
        u16::MAX >> (16 - self.side())
    }

    /// The row, column and box of a cell, each counted from 0.
    pub(crate) const fn units_of(self, cell: usize) -> [usize; 3] {
        let (row, column) = (cell / self.side(), cell % self.side());
        [row, column, row / self.box_rows() * self.box_rows() + column / self.box_columns()]
    }

    /// A cell's name, such as `r2c8`.
    #[doc(hidden)]
    pub fn cell_name(self, cell: usize) -> String {
        format!("r{}c{}", cell / self.side() + 1, cell % self.side() + 1)
    }

    /// No puzzle with fewer clues has one solution. It is the true least for 4x4, 6x6 and 9x9. For the rest it
    /// says only that two digits without a clue could be exchanged.
    pub(crate) const fn fewest_clues(self) -> usize {
        match self.side() {
            4 => 4,
            6 => 8,
            9 => 17,
            side => side - 1,
        }
    }
}

/// What `--size` takes.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.box_rows > self.box_columns {
            write!(f, "{}x{}", self.box_rows, self.box_columns)
        } else {
            write!(f, "{}", self.side())
        }
    }
}

/// Reads a side such as `6`, or the rows and columns of a box that is not square, such as `3x2`.
impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Size, SizeError> {
        let is_named = |size: &Size| {
            let boxes = format!("{}x{}", size.box_rows, size.box_columns);
            // `4x4` could mean a grid or a box.
            text == size.to_string() || (text == boxes && *size != size.turned())
        };
        let mut sizes = Size::ALL.into_iter().flat_map(|size| [size, size.turned()]);
        sizes.find(is_named).ok_or_else(|| SizeError(text.to_owned()))
    }
}

/// What a puzzle is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A digit or a blank in each cell.
    Clues(Size),
    /// A 9x9 grid with a set of candidates in each cell.
    Pencilmarks,
}

impl Default for Kind {
    fn default() -> Kind {
        Kind::Clues(Size::NINE)
    }
}

impl Kind {
    /// The size of the grid.
    pub const fn size(self) -> Size {
        match self {
            Kind::Clues(size) => size,
            Kind::Pencilmarks => Size::NINE,
        }
    }

    /// The kind of this kind's solutions.
    #[must_use]
    pub const fn of_solutions(self) -> Kind {
        Kind::Clues(self.size())
    }

    /// How many values spell one puzzle: one for each cell, or for each of the 729 candidates.
    pub const fn values(self) -> usize {
        match self {
            Kind::Clues(size) => size.cells(),
            Kind::Pencilmarks => 729,
        }
    }

    /// Whether this is the ordinary 9x9 puzzle, which a [`Grid`](crate::Grid) holds.
    #[inline]
    pub fn is_ordinary(self) -> bool {
        self == Kind::default()
    }

    /// Says why no puzzle of this kind with one solution has from `least` to `most` clues.
    pub(crate) fn check_clues(self, least: usize, most: usize) -> Result<(), String> {
        let (fewest, cells) = (self.size().fewest_clues(), self.size().cells());
        let kind = if self.is_ordinary() { String::new() } else { format!("{self} ") };
        if least > most {
            Err(format!("the range of clues {least}..{most} is empty: put the smaller number first"))
        } else if most > cells {
            Err(format!("a {kind}grid has {cells} cells, so it cannot have {most} clues"))
        } else if most < fewest {
            Err(format!("no {kind}puzzle with under {fewest} clues has one solution"))
        } else {
            Ok(())
        }
    }
}

/// The word before "puzzles": `6x6` or `pencilmark`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Kind::Clues(size) if size.box_rows > size.box_columns => {
                write!(f, "{0}x{0} (boxes {size})", size.side())
            }
            Kind::Clues(size) => write!(f, "{0}x{0}", size.side()),
            Kind::Pencilmarks => f.write_str("pencilmark"),
        }
    }
}
