//! What stands in a document beside its list of records. It is not read, so it must hold nothing that is wanted.

use super::list::{self, has_numbers_for_keys};
use super::scan::{Members, name_of};
use super::value::{has_lone_grid, is_record};
use crate::read::ReadOptions;
use crate::read::error::excerpt;
use crate::read::schema::names;

/// So many warnings are given.
const MOST_WARNINGS: usize = 10;

pub(super) struct Others {
    /// The list's key, for messages.
    pub list: String,
    /// Nothing has chosen the list among others, so a further one may be meant as well.
    is_guess: bool,
    /// The list is read as answers to another input's puzzles.
    holds_answers: bool,
    /// A list of answers beside it would have to be read.
    pub seeks_answers: bool,
    minds_losses: bool,
    pub warnings: Vec<String>,
}

impl Others {
    /// For the list at the end of these keys, which the user may have `chosen`.
    pub fn new(path: &[String], is_chosen: bool, options: &ReadOptions) -> Others {
        let is_guess = !(is_chosen || (options.answers && list::is_of_answers(path)));
        Others {
            list: excerpt(path.last().map_or("", |key| key)),
            is_guess,
            holds_answers: options.answers,
            seeks_answers: is_guess && (options.wanted.solutions || options.answers),
            minds_losses: options.wanted.minds_losses(),
            warnings: Vec::new(),
        }
    }

    /// Fails if a member holds puzzles, rules, or answers that are wanted.
    pub fn pass(&mut self, key: &str, value: &[u8]) -> Result<(), String> {
        if self.is_guess && !self.holds_answers && names::is_rule(key, value) {
            return Err(names::other_rules(key));
        }
        self.search(key, value)?;
        if self.is_guess && has_lone_grid(value) {
            self.warn(format!("reading the list {}, and not the grid beside it", self.list));
        }
        self.warn_of_loss(format!("{} stands beside the list of records, and is not kept", excerpt(key)));
        Ok(())
    }

    /// The value is whole, so its nesting is limited.
    fn search(&self, key: &str, value: &[u8]) -> Result<(), String> {
        if key.is_empty() || key.parse::<u64>().is_ok() {
            let (list, flag) = (&self.list, if self.holds_answers { "--answer-column" } else { "--column" });
            if self.is_guess && is_record(value) {
                return Err(format!("{list} is not the only list of puzzles; choose one with {flag}"));
            }
        } else if names::hints_at_answer(key) {
            let has_ids =
                value.starts_with(b"{") && (names::is_answer_name(key) || has_numbers_for_keys(value));
            if self.seeks_answers && (has_ids || value.starts_with(b"[")) {
                return Err(format!(
                    "{} cannot be read beside the puzzles, as that takes lists of one length in one object: name the \
                     puzzles' list with --column, and to check, give the file as --answers too, with its --answer-column",
                    excerpt(key)
                ));
            }
        } else if self.is_guess {
            return Members::of(value).try_for_each(|(key, member)| self.search(&name_of(key), member));
        }
        Ok(())
    }

    /// Warns, if the records are to keep all that they came with.
    pub fn warn_of_loss(&mut self, warning: String) {
        if self.minds_losses {
            self.warn(warning);
        }
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
