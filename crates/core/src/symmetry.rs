//! Symmetries of a puzzle's pattern of clues.

use crate::named_enum;
use std::str::FromStr;

named_enum! {
    /// A symmetry of the places of a puzzle's clues.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub enum Symmetry {
        /// Clues stand anywhere.
        #[default]
        None = "none",
        /// The same after half a turn.
        Rotate180 = "rotate180",
        /// The same after a quarter turn.
        Rotate90 = "rotate90",
        /// Left mirrors right.
        Mirror = "mirror",
        /// Top mirrors bottom.
        Flip = "flip",
        /// Mirrored in the diagonal from top left to bottom right.
        Diagonal = "diagonal",
        /// Mirrored in the diagonal from top right to bottom left.
        AntiDiagonal = "anti-diagonal",
        /// All of these at once: the same after any turn or mirroring of the square.
        Dihedral = "dihedral",
    }
    /// The name that `--symmetry` takes.
    pub const fn name;
}

/// The text names no [`Symmetry`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is no symmetry: use none, rotate180, rotate90, mirror, flip, diagonal, anti-diagonal or dihedral"
)]
pub struct SymmetryError(String);

/// Cells that are clues together or not at all.
#[derive(Clone, Copy)]
pub struct Orbit {
    cells: [u8; 8],
    len: u8,
}

impl Orbit {
    /// The cells, rising. In 12x12 and 16x16 grids, that order is part of every seed's stream.
    #[inline(always)]
    pub fn cells(&self) -> &[u8] {
        &self.cells[..usize::from(self.len)]
    }
}

impl Symmetry {
    /// The cell that follows in its orbit. A dihedral orbit has its mirror image besides.
    fn image(self, side: usize, cell: u8) -> u8 {
        let (row, column, last) = (usize::from(cell) / side, usize::from(cell) % side, side - 1);
        let (row, column) = match self {
            Symmetry::None => (row, column),
            Symmetry::Rotate180 => (last - row, last - column),
            Symmetry::Rotate90 | Symmetry::Dihedral => (column, last - row),
            Symmetry::Mirror => (row, last - column),
            Symmetry::Flip => (last - row, column),
            Symmetry::Diagonal => (column, row),
            Symmetry::AntiDiagonal => (last - column, last - row),
        };
        (row * side + column) as u8
    }

    /// Every orbit of a 9x9 grid, in order of its lowest cell.
    #[doc(hidden)]
    pub fn orbits(self) -> Vec<Orbit> {
        self.orbits_in(9)
    }

    /// The same for a grid whose rows have `side` cells.
    #[inline]
    pub(crate) fn orbits_in(self, side: usize) -> Vec<Orbit> {
        let orbit = |cell: u8| {
            let mut orbit = Orbit { cells: [0; 8], len: 0 };
            let mirrored = if self == Symmetry::Dihedral { Symmetry::Mirror.image(side, cell) } else { cell };
            for mut next in [cell, mirrored] {
                while !orbit.cells().contains(&next) {
                    orbit.cells[usize::from(orbit.len)] = next;
                    orbit.len += 1;
                    next = self.image(side, next);
                }
            }
            orbit.cells[..usize::from(orbit.len)].sort_unstable();
            (orbit.cells[0] == cell).then_some(orbit)
        };
        (0..side * side).map(|cell| cell as u8).filter_map(orbit).collect()
    }
}

impl FromStr for Symmetry {
    type Err = SymmetryError;

    fn from_str(name: &str) -> Result<Symmetry, SymmetryError> {
        let found = Symmetry::ALL.into_iter().find(|symmetry| symmetry.name() == name);
        found.ok_or_else(|| SymmetryError(name.to_owned()))
    }
}
