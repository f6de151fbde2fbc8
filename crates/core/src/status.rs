//! The word that says how a record fared.

use crate::named_enum;

named_enum! {
    /// How a record fared. Its [word](Status::word) is what the command line prints.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Status {
        /// Has this solution; others were not looked for.
        Solved = "solved",
        /// Has this solution and no other.
        Unique = "unique",
        /// Succeeded, in work other than solving.
        Ok = "ok",
        /// Has several solutions where one is needed.
        Multiple = "multiple",
        /// No clue repeats, yet there is no solution.
        Unsolvable = "unsolvable",
        /// A clue repeats in a row, column or box.
        Conflict = "conflict",
        /// Is not 81 cells.
        Malformed = "malformed",
        /// The answer has a blank.
        Incomplete = "incomplete",
        /// The answer differs from a clue.
        ChangesClue = "changes-clue",
        /// The answer repeats a digit in a row, column or box.
        BreaksRules = "breaks-rules",
        /// A clue can go and the solution stays unique.
        NotMinimal = "not-minimal",
    }
    /// The status word, such as `solved` or `changes-clue`.
    pub const fn word;
}

impl Status {
    /// Whether this is `solved`, `unique` or `ok`.
    pub const fn is_success(self) -> bool {
        matches!(self, Status::Solved | Status::Unique | Status::Ok)
    }

    /// The status that has this word.
    #[doc(hidden)]
    pub fn from_word(word: &[u8]) -> Option<Status> {
        Status::ALL.into_iter().find(|status| status.word().as_bytes() == word)
    }
}
