//! What to search for.

use crate::named_enum;
use crate::steps::StepRules;
use crate::symmetry::Symmetry;
use std::str::FromStr;
use std::time::Duration;

named_enum! {
    /// What a [`Search`] climbs towards.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub enum SearchGoal {
        /// The highest resistance after the techniques up to 4.4. It keeps every extreme puzzle, and each that resists more than all before it.
        #[default]
        Hard = "hard",
        /// The highest full rating. It keeps every puzzle that it rates, which are those that resist the most.
        Rating = "rating",
        /// The fewest clues. It keeps every puzzle that is within one clue of the best so far.
        FewClues = "few-clues",
        /// Minimal puzzles with the most clues. It keeps every one that is within one clue of the best so far.
        ManyClues = "many-clues",
    }
    /// The name that `--goal` takes.
    pub const fn name;
}

/// The text names no [`SearchGoal`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no goal: use hard, rating, few-clues or many-clues")]
pub struct SearchGoalError(String);

impl FromStr for SearchGoal {
    type Err = SearchGoalError;

    fn from_str(name: &str) -> Result<SearchGoal, SearchGoalError> {
        let found = SearchGoal::ALL.into_iter().find(|goal| goal.name() == name);
        found.ok_or_else(|| SearchGoalError(name.to_owned()))
    }
}

/// What `Batch::search` looks for, and for how long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Search {
    pub(super) goal: SearchGoal,
    pub(super) seed: u64,
    pub(super) steps: Option<u64>,
    pub(super) time: Option<Duration>,
    pub(super) keep_pattern: bool,
    pub(super) symmetry: Symmetry,
    pub(super) top: Option<usize>,
    pub(super) rules: StepRules,
}

impl Search {
    /// A search that goes on until it is cancelled.
    pub fn new(goal: SearchGoal, seed: u64) -> Search {
        Search {
            goal,
            seed,
            steps: None,
            time: None,
            keep_pattern: false,
            symmetry: Symmetry::None,
            top: None,
            rules: StepRules::default(),
        }
    }

    /// Ends once it has listed the neighbors of so many puzzles. What it finds is then the same on every machine.
    pub fn steps(self, steps: u64) -> Search {
        Search { steps: Some(steps), ..self }
    }

    /// Ends after this time. What it finds then depends on the machine's speed.
    pub fn time(self, time: Duration) -> Search {
        Search { time: Some(time), ..self }
    }

    /// Changes only the digits of the puzzles that it starts from, and never the cells that hold clues.
    pub fn keep_pattern(self, keep_pattern: bool) -> Search {
        Search { keep_pattern, ..self }
    }

    /// Finds only puzzles whose clues stand in a symmetric pattern.
    pub fn symmetry(self, symmetry: Symmetry) -> Search {
        Search { symmetry, ..self }
    }

    /// Keeps only so many puzzles, and gives them at the end, the best first.
    pub fn top(self, puzzles: usize) -> Search {
        Search { top: Some(puzzles), ..self }
    }

    /// Whether full ratings use unique rectangles, unique loops and BUG, as they do by default.
    pub fn uniqueness(self, uniqueness: bool) -> Search {
        Search { rules: StepRules { uniqueness, ..self.rules }, ..self }
    }

    /// What it climbs towards.
    pub fn goal(&self) -> SearchGoal {
        self.goal
    }
}
