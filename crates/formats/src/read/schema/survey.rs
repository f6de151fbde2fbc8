//! What one column holds, going by a sample of its values.

use crate::read::drawing::Found;
use crate::read::error::excerpt;
use crate::read::{ReadOptions, SAMPLE, cells, extract, field, unsupported};
use lanedoku_core::any_grid::{AnyGrid, Notation};
use lanedoku_core::status::Status;
use memchr::memmem;

/// What a sample of one column holds.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    pub name: String,
    notation: Notation,
    /// Grids with a blank.
    pub open: usize,
    pub filled: usize,
    /// Texts in which a puzzle is followed by a filled grid, or by a model's turn in a chat.
    pub answered: usize,
    pub damaged: usize,
    /// Numbers, `true` and `false`.
    pub numbers: usize,
    /// Values that are none of these, and not empty.
    pub words: usize,
    /// Those of the words that quote a filled grid, as a model's reply does.
    pub replies: usize,
    /// Values that are no grid, yet hold something like a puzzle: among words, or with unknown blanks.
    pub unread: usize,
    /// Values that do not [say no](says_no).
    pub set: usize,
    /// Values that are no status such as `solved`.
    pub not_statuses: usize,
    pub grids: Vec<AnyGrid>,
    /// How many values are a known thing other than a puzzle, and what the first one is.
    foreign: Option<(usize, String)>,
}

impl Survey {
    pub fn new(name: String, notation: Notation) -> Survey {
        Survey { name, notation, ..Survey::default() }
    }

    /// The grid that tells what kind of column a value is in.
    pub fn grid_in(&self, text: &[u8], options: &ReadOptions) -> Option<AnyGrid> {
        let last = |notation| extract::runs(notation, text).filter_map(|run| run.grid.ok()).last();
        let inside =
            || last(self.notation).or_else(|| extract::find_answer(self.notation.of_solutions(), text));
        field::puzzle_or_solution(self.notation, text).or_else(|| options.extract.then(inside).flatten())
    }

    /// Counts a value, given as text and as the grid that it is, if any.
    pub fn add(&mut self, text: &[u8], grid: Option<AnyGrid>) {
        self.set += usize::from(!says_no(text));
        self.not_statuses += usize::from(Status::from_word(text).is_none());
        if let Some(grid) = grid {
            *(if grid.is_filled() { &mut self.filled } else { &mut self.open }) += 1;
            let is_open = |run: Found| run.grid.is_ok_and(|grid| !grid.is_filled());
            let has_reply = || {
                (grid.is_filled() && extract::runs(self.notation, text).any(is_open))
                    || ["\"assistant\"", "\"gpt\""]
                        .iter()
                        .any(|role| memmem::find(text, role.as_bytes()).is_some())
            };
            self.answered += usize::from(text.len() > grid.cells().len() && has_reply());
            self.grids.push(grid);
            return;
        }
        if let Some(cause) = unsupported::kind_of(self.notation, text) {
            self.foreign.get_or_insert((0, cause)).0 += 1;
        }
        self.unread += usize::from(cells::has_strange_blanks(self.notation, text));
        // A timestamp is as long as a small grid, but has digits that none can hold.
        let highest = b'0' + self.notation.kind().size().side() as u8;
        if cells::is_damaged(self.notation, text) && !(is_number(text) && text.iter().any(|&it| it > highest))
        {
            self.damaged += 1;
        } else if is_number(text) || text.eq_ignore_ascii_case(b"true") || text.eq_ignore_ascii_case(b"false")
        {
            self.numbers += 1;
        } else if !matches!(text, b"" | b"[]" | b"{}") {
            self.words += 1;
            let is_filled = |run: Found| run.grid.is_ok_and(|grid| grid.is_filled());
            let filled: Vec<_> = extract::runs(self.notation, text).map(is_filled).collect();
            self.replies += usize::from(filled.contains(&true));
            self.unread += usize::from(filled.contains(&false));
        }
    }

    /// Adds what the same column holds in another part of a folder.
    pub fn join(&mut self, other: &Survey) {
        (self.open, self.filled, self.damaged) =
            (self.open + other.open, self.filled + other.filled, self.damaged + other.damaged);
        (self.numbers, self.words) = (self.numbers + other.numbers, self.words + other.words);
        (self.replies, self.unread) = (self.replies + other.replies, self.unread + other.unread);
        (self.set, self.answered) = (self.set + other.set, self.answered + other.answered);
        self.grids.extend(other.grids.iter().take(SAMPLE.saturating_sub(self.grids.len())));
    }

    /// How many values are not empty.
    pub fn values(&self) -> usize {
        self.attempts() + self.numbers + self.words
    }

    /// What the column holds instead, if it has no grid and most of its `rows` values are of a known kind.
    pub fn refusal(&self, rows: usize) -> Option<String> {
        let (count, cause) = self.foreign.as_ref()?;
        (self.grids.is_empty() && count * 2 > rows).then(|| cause.clone())
    }

    pub fn attempts(&self) -> usize {
        self.open + self.filled + self.damaged
    }

    pub fn holds_puzzles(&self) -> bool {
        self.open > self.filled || (self.filled == 0 && self.damaged > 0)
    }

    /// Its number and name in a message, given its place from 0.
    pub fn label(&self, at: usize) -> String {
        format!("{} {}", at + 1, excerpt(&self.name))
    }
}

/// Whether a value is empty, or a flag that is off.
pub(super) fn says_no(text: &[u8]) -> bool {
    let words = ["", "\"\"", "[]", "{}", "0", "0.0", "false", "no", "none", "null", "nan", "na"];
    words.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
}

pub(in crate::read) fn is_number(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit)
        && text.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'+' | b'-'))
}
