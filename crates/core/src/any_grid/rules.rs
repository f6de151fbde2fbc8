//! Judging a grid by the rules. This shares no code with the engine, so it can audit it.

use super::AnyGrid;
use crate::status::Status;

impl AnyGrid {
    /// Whether a clue repeats in a row, column or box.
    #[doc(hidden)]
    pub fn has_conflict(&self) -> bool {
        self.to_grid().map_or_else(|| self.first_repeat().is_some(), |grid| grid.has_conflict())
    }

    /// The first repeated clue in words, such as `3 twice in row 2 (r2c1, r2c4)`.
    #[doc(hidden)]
    pub fn conflict(&self) -> Option<String> {
        let (size, (way, unit, cell)) = (self.size(), self.first_repeat()?);
        let digit = self.cells()[cell];
        let earlier =
            (0..cell).find(|&other| self.cells()[other] == digit && size.units_of(other)[way] == unit)?;
        let (name, first, second) =
            (["row", "column", "box"][way], size.cell_name(earlier), size.cell_name(cell));
        Some(format!("{digit} twice in {name} {} ({first}, {second})", unit + 1))
    }

    /// The first repeat in the rows (way 0), else in the columns (1), else in the boxes (2): its way, unit and cell.
    fn first_repeat(&self) -> Option<(usize, usize, usize)> {
        let (mut seen, mut first) = ([[0u16; 16]; 3], None);
        for (cell, &digit) in self.cells().iter().enumerate().filter(|&(_, &digit)| digit != 0) {
            for (way, unit) in self.size().units_of(cell).into_iter().enumerate() {
                if seen[way][unit] & 1 << (digit - 1) != 0
                    && first.is_none_or(|first| (way, unit, cell) < first)
                {
                    first = Some((way, unit, cell));
                }
                seen[way][unit] |= 1 << (digit - 1);
            }
        }
        first
    }

    /// `Ok` if `answer` solves this puzzle, or else the first thing that is wrong with it.
    /// A digit that pencilmarks strike out counts as a changed clue.
    #[doc(hidden)]
    pub fn judge(&self, answer: &AnyGrid) -> Status {
        if answer.size() != self.size() {
            Status::Malformed
        } else if answer.cells().contains(&0) {
            Status::Incomplete
        } else if (0..self.size().cells()).any(|cell| self.candidates(cell) & answer.candidates(cell) == 0) {
            Status::ChangesClue
        } else if answer.has_conflict() {
            Status::BreaksRules
        } else {
            Status::Ok
        }
    }
}
