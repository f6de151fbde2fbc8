//! Checks on a chunk of parsed records: arrays' rows of zeros, puzzles of two kinds, and text that is not UTF-8.

use super::error::excerpt;
use crate::record::{Fault, Layout, Records};
use lanedoku_core::any_grid::Kind;

/// Which checks apply to an input.
#[derive(Clone, Copy, Default)]
pub(super) struct Checks {
    /// The input holds answers, among which a row of zeros is a wrong answer and no failed record.
    pub answers: bool,
    /// Answers are scored, and one score must not mix two kinds of puzzle.
    pub scored: bool,
    /// The fields go to an output that holds only Unicode.
    pub unicode: bool,
}

impl Checks {
    /// Marks the records that cannot be right. An error says why the run cannot go on.
    pub fn apply(self, records: &mut Records) -> Result<(), String> {
        let Records { schema, puzzles, fields, .. } = records;
        if matches!(schema.layout, Layout::Npy | Layout::Npz) && !self.answers {
            let is_marks = schema.notation.kind() == Kind::Pencilmarks;
            for record in 0..puzzles.len() {
                let is_zeros = match puzzles.any_grids.get(record) {
                    Some(marks) if is_marks => marks.clues() == 729,
                    _ => puzzles.cells(record).iter().fold(0, |any, cell| any | cell) == 0,
                };
                if is_zeros {
                    puzzles.spoil(
                        record,
                        "the row is all blank, which is how an array holds a record that failed",
                    );
                }
            }
        }
        let mut faults = puzzles.faults.iter().map(|(_, fault)| fault).filter(|_| self.scored);
        if let Some(Fault::OtherKind(cause)) = faults.find(|fault| matches!(fault, Fault::OtherKind(_))) {
            return Err(format!(
                "there are puzzles of two kinds ({cause}): check each kind in a file of its own"
            ));
        }
        match self.unicode.then(|| fields.first_invalid()).flatten() {
            Some(field) => Err(not_unicode(&String::from_utf8_lossy(field))),
            None => Ok(()),
        }
    }
}

pub(super) fn not_unicode(text: &str) -> String {
    format!("{} is not UTF-8: name the input's encoding, as in --encoding windows-1252", excerpt(text))
}
