//! The rules that every solver is timed by.
//!
//! A *pass* is one timed run over the whole set. A solver that is too slow for passes gets a *sample*: it
//! goes through the set once, in *slices* of one size, until its time is up. The warm-up decides which.
//!
//! ```text
//!            warm-up, in growing steps            timed
//!   quick    [.][....][................]          [ whole set ][ whole set ][ whole set ]
//!   slow     [.][....][..] out of patience        [slice 1][slice 2][slice 3] ...
//! ```
//!
//! The set is in random order, so the slices are independent draws, and their spread gives the sample's
//! confidence interval.

use super::contestants::Arena;
use super::measurement::{Measurement, Timing, Trouble};
use super::set::Set;
use anyhow::Result;
use std::ops::Range;
use std::time::Duration;

/// Each step of the warm-up is at most so many times the last.
const GROWTH: usize = 4;
/// A sample's time is cut into about so many slices.
const SLICES: u32 = 64;
/// Fewer passes show no spread, and fewer slices give an interval too wide to use.
const FEWEST_PASSES: usize = 2;
const FEWEST_SLICES: usize = 4;
/// Verifying a pass can take longer than the pass, and the raw timings are kept.
const MOST_PASSES: usize = 10_000;

/// A solver that can be timed. Another kind of solver needs this, and a line in [`super::contestants`].
pub(super) trait Contestant {
    /// Solves some puzzles of the set, and verifies the answers outside the time that it reports.
    fn solve(&mut self, set: &Set, task: &Task) -> Result<Solved, Unsolved>;

    /// How often it goes through the puzzles in the time that it reports. This is fixed after the warm-up.
    fn repeats(&self, _set: &Set) -> usize {
        1
    }

    /// Whether the time for a single puzzle tells anything about that puzzle.
    fn takes_single_calls(&self) -> bool {
        true
    }
}

pub(super) struct Task {
    pub puzzles: Range<usize>,
    /// The time will not be reported, so this is the moment to count guesses.
    pub warming_up: bool,
    /// When to give up, for a solver that can be interrupted. Peers have `--peer-timeout` instead.
    pub limit: Option<Duration>,
}

pub(super) struct Solved {
    pub time: Duration,
    /// For each puzzle, in the warm-up; empty if the solver does not tell.
    pub guesses: Vec<u64>,
}

impl Solved {
    pub fn after(time: Duration) -> Solved {
        Solved { time, guesses: Vec::new() }
    }
}

pub(super) enum Unsolved {
    /// It was stopped after so long. That time counts, for no puzzle.
    OutOfTime(Duration),
    Failed(String),
}

impl From<String> for Unsolved {
    fn from(cause: String) -> Unsolved {
        Unsolved::Failed(cause)
    }
}

/// A contestant, its row of the table, and its terms.
pub(super) struct Entry<'a> {
    pub contestant: Box<dyn Contestant + 'a>,
    pub measurement: Measurement,
    /// How long it may need for the whole set before it gets a sample. With `None` it never does.
    pub patience: Option<Duration>,
    /// A slice takes at least this long, so that the cost of starting one is small beside it.
    pub shortest_slice: Duration,
}

/// Warms each contestant up, then times them in turns, so that all meet the same noise.
pub(super) fn hold(mut entries: Vec<Entry<'_>>, set: &Set, arena: &Arena<'_>) -> Result<Vec<Measurement>> {
    let (args, cancel) = (arena.args, &arena.session.setup.cancel);
    for entry in entries.iter_mut().filter(|entry| entry.measurement.trouble.is_none()) {
        entry.measurement.out_of = set.len();
        entry.warm_up(set, args.seconds);
        entry.measurement.out_of *= entry.contestant.repeats(set);
        while entry.measurement.slice.is_none() && entry.is_due(args.warm_up(), 0) && !cancel.is_set() {
            entry.take_turn(set);
        }
        (entry.measurement.timings, entry.measurement.spent) = Default::default();
        cancel.check()?;
    }
    loop {
        let fewest = |entry: &Entry<'_>| entry.measurement.slice.map_or(FEWEST_PASSES, |_| FEWEST_SLICES);
        let due = entries.iter_mut().filter(|entry| entry.is_due(args.seconds, fewest(entry)));
        let Some(next) = due.min_by_key(|entry| entry.measurement.spent) else { break };
        next.take_turn(set);
        cancel.check()?;
    }
    for entry in &mut entries {
        let takes_calls = entry.measurement.time().is_ok() && entry.contestant.takes_single_calls();
        if let Some(most) = arena.args.slowest.filter(|_| takes_calls) {
            entry.time_calls(set, most, cancel)?;
        }
    }
    Ok(entries.into_iter().map(|entry| entry.measurement).collect())
}

impl<'a> Entry<'a> {
    /// One that always gets the whole set.
    pub fn new(name: &str, contestant: impl Contestant + 'a) -> Entry<'a> {
        let measurement = Measurement { solver: name.into(), ..Measurement::default() };
        Entry {
            contestant: Box::new(contestant),
            measurement,
            patience: None,
            shortest_slice: Duration::ZERO,
        }
    }

    /// Goes once through the set, or as far as patience lasts and then sizes the slices of a sample.
    fn warm_up(&mut self, set: &Set, seconds: Duration) {
        let patience = self.patience.unwrap_or(Duration::MAX);
        let (mut done, mut spent, mut guesses) = (0, Duration::ZERO, Vec::new());
        let mut step = if self.patience.is_some() { 1 } else { set.len() };
        // The puzzles that would be done in some time, at the speed so far.
        let reach = |time: Duration, done: usize, spent: Duration| {
            ((done as f64 * time.div_duration_f64(spent)) as usize).max(1)
        };
        while done < set.len() && spent < patience {
            let puzzles = done..set.len().min(done + step);
            let limit = self.patience.map(|patience| patience - spent);
            match self.contestant.solve(set, &Task { puzzles: puzzles.clone(), warming_up: true, limit }) {
                Ok(solved) => {
                    (done, spent) = (puzzles.end, spent + solved.time);
                    guesses.extend(solved.guesses);
                }
                Err(Unsolved::OutOfTime(time)) => {
                    spent += time;
                    break;
                }
                Err(Unsolved::Failed(cause)) => return self.measurement.fail(cause),
            }
            step = (GROWTH * step).min(reach(patience.saturating_sub(spent), done, spent));
        }
        self.measurement.count_guesses(&guesses);
        if done == 0 {
            self.measurement.trouble = Some(Trouble::TooSlow(format!("finished no puzzle in {spent:.1?}")));
        } else if done < set.len() {
            self.measurement.slice = Some(reach(self.shortest_slice.max(seconds / SLICES), done, spent));
        }
    }

    fn is_due(&self, time: Duration, fewest_turns: usize) -> bool {
        let measurement = &self.measurement;
        let turns = measurement.timings.len();
        measurement.trouble.is_none()
            && measurement.slice.is_none_or(|slice| turns * slice < measurement.out_of)
            && (turns < fewest_turns || (measurement.spent < time && turns < MOST_PASSES))
    }

    /// Times a pass, or the next slice.
    fn take_turn(&mut self, set: &Set) {
        let measurement = &mut self.measurement;
        let (puzzles, limit) = match measurement.slice {
            Some(slice) => {
                let start = measurement.timings.len() * slice;
                (start..set.len().min(start + slice), self.patience)
            }
            None => (0..set.len(), None),
        };
        let count = puzzles.len() * self.contestant.repeats(set);
        match self.contestant.solve(set, &Task { puzzles, warming_up: false, limit }) {
            Ok(solved) => measurement.record(Timing { puzzles: count, time: solved.time }),
            Err(Unsolved::OutOfTime(time)) if limit.is_some() => {
                measurement.record(Timing { puzzles: 0, time })
            }
            Err(Unsolved::OutOfTime(time)) => measurement.fail(format!("timed out after {time:.1?}")),
            Err(Unsolved::Failed(cause)) => measurement.fail(cause),
        }
    }
}
