//! What the name of a column says about it.

use super::survey::{Survey, says_no};
use crate::read::error::excerpt;
use crate::read::{ColumnRef, ReadOptions};
use std::collections::HashSet;

const PUZZLE_NAMES: [&str; 9] =
    ["puzzle", "puzzles", "quiz", "quizzes", "question", "questions", "problem", "sudoku", "board"];

/// With `--keep`, a command that makes new puzzles gives this name to the solutions of the old ones.
pub(crate) const ORIGINAL_SOLUTION: &str = "original_solution";

/// Names of an answer column whatever it holds, also as the end of a longer name.
const ANSWER_NAMES: [&str; 6] = ["solution", "solutions", "answer", "answers", "prediction", "predictions"];

/// Parts of names that mean an answer if the column holds grids.
const ANSWER_HINTS: [&str; 9] =
    ["sol", "answer", "pred", "output", "response", "completion", "label", "target", "guess"];

/// Last words of names that mean a model's answers, even if none of them is a grid.
const REPLY_NAMES: [&str; 7] = ["output", "response", "completion", "reply", "generation", "pred", "guess"];

/// Names of columns that hold the rules of a variant, such as killer or jigsaw Sudoku.
const RULE_NAMES: &str = "cages cage killer regions jigsaw rules constraints visual_elements thermos thermometers arrows \
                          kropki inequalities sandwich diagonal diagonals antiknight anti_knight";

impl Survey {
    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// Whether this is a value inside the JSON object that `outer` holds, as `input.board` is inside `input`.
    pub(super) fn lies_in(&self, outer: &Survey) -> bool {
        self.name.strip_prefix(&outer.name).is_some_and(|rest| rest.starts_with('.'))
    }

    pub(super) fn is_named_for_puzzles(&self) -> bool {
        self.is_named("original")
            || self.name.to_ascii_lowercase().contains("puzzle")
            || is_puzzle_name(&self.name)
    }

    pub(super) fn is_of_old_puzzles(&self) -> bool {
        self.name.to_ascii_lowercase().starts_with(ORIGINAL_SOLUTION)
    }

    pub(super) fn is_answer(&self) -> bool {
        if self.attempts() > 0 {
            hints_at_answer(&self.name) || is_reply_name(&self.name)
        } else {
            self.numbers == 0 && is_answer_name(&self.name)
        }
    }
}

pub(in crate::read) fn is_puzzle_name(name: &str) -> bool {
    PUZZLE_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub(in crate::read) fn is_answer_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_flag = ["has_", "is_", "unique_", "num_", "n_"].iter().any(|prefix| name.starts_with(prefix));
    !is_flag && ANSWER_NAMES.contains(&name.rsplit(['_', '.', '-']).next().unwrap_or_default())
}

/// Whether a name is like `model_output`, `responses` or `generated_text`.
pub(in crate::read) fn is_reply_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let last = name.rsplit(|mark: char| !mark.is_alphabetic()).find(|word| !matches!(*word, "" | "text"));
    matches!(name.as_str(), "generated_text" | "predicted")
        || last.is_some_and(|last| {
            REPLY_NAMES.iter().any(|known| matches!(last.strip_prefix(known), Some("" | "s")))
        })
}

/// Whether a key and its JSON value switch on the rules of a variant.
pub(in crate::read) fn is_rule(key: &str, value: &[u8]) -> bool {
    is_rule_name(key) && !says_no(value)
}

pub(super) fn is_rule_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    RULE_NAMES.split(' ').any(|known| known == name) || name.ends_with("cages") || name.ends_with("_regions")
}

/// Why a record with such a column is refused.
pub(in crate::read) fn other_rules(name: &str) -> String {
    format!(
        "{} holds rules that lanedoku does not apply: to read the grids as plain Sudoku all the same, name their column with --column",
        excerpt(name)
    )
}

pub(in crate::read) fn is_known_name(name: &str) -> bool {
    is_puzzle_name(name) || is_answer_name(name)
}

/// Whether `--column` or `--answer-column` gives this name.
pub(in crate::read) fn is_asked_for(name: &str, options: &ReadOptions) -> bool {
    let mut asked = [&options.column, &options.answer_column].into_iter().flatten();
    asked.any(|column| matches!(column, ColumnRef::Name(asked) if asked.eq_ignore_ascii_case(name)))
}

pub(in crate::read) fn is_asked_for_answers(name: &str, options: &ReadOptions) -> bool {
    options.answer_column.as_ref().is_some_and(|column| column.place_among(&[name], 0).is_some())
}

pub(in crate::read) fn hints_at_answer(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    !name.contains("unsol") && ANSWER_HINTS.iter().any(|hint| name.contains(hint))
}

/// Names for `width` columns: `field3` for a third without one, and `_2` after one that repeats.
pub(in crate::read) fn unique_names(given: Vec<String>, width: usize) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut given = given.into_iter();
    let name = |number: usize| {
        let stem = given.next().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("field{number}"));
        let mut name = stem.clone();
        // Past a few tries, the column's own number ends the search at once.
        let mut suffixes = (2..10).chain(number.max(10)..);
        while !taken.insert(name.clone()) {
            name = format!("{stem}_{}", suffixes.next().unwrap_or_default());
        }
        name
    };
    (1..=width).map(name).collect()
}

/// The first of `name`, `name_2`, `name_3`... that is free.
pub(crate) fn unused(name: &str, is_taken: impl Fn(&String) -> bool) -> String {
    let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}_{number}")));
    names.find(|name| !is_taken(name)).expect("there is no end of names")
}
