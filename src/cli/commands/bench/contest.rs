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

use super::measurement::{Calls, Measurement, Timing};
use super::{Arena, set::Set};
use anyhow::Result;
use std::cmp::{Reverse, min_by_key};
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
/// With `--slowest`, a solver's single calls may take this many times `Entry::patience` in all.
const PATIENCES: u32 = 10;

/// Solves some puzzles of the set, and verifies the answers outside the time that it reports. An error is the solver's
/// fault, and stands in its row.
pub(super) type Solver<'a> = Box<dyn FnMut(&Set, Task) -> Result<Timing, String> + 'a>;

pub(super) struct Task<'a> {
    pub puzzles: Range<usize>,
    /// When to give up, for a solver that can be interrupted. Peers have `--peer-timeout` instead.
    pub limit: Option<Duration>,
    /// Only in the warm-up, whose time is not reported: where to add each puzzle's guesses, if the solver tells them.
    pub guesses: Option<&'a mut Vec<u64>>,
}

/// A solver, its row of the table, and its terms.
pub(super) struct Entry<'a> {
    solver: Solver<'a>,
    pub row: Measurement,
    /// How long it may need for the whole set before it gets a sample. With `None` it never does.
    pub patience: Option<Duration>,
    /// A slice takes at least this long, so that the cost of starting one is small beside it.
    pub shortest_slice: Duration,
    /// Whether the time for a single puzzle tells anything about that puzzle.
    pub takes_calls: bool,
}

/// Warms each solver up, then times them in turns, so that all meet the same noise.
pub(super) fn hold(mut entries: Vec<Entry>, set: &Set, arena: &Arena) -> Result<Vec<Measurement>> {
    let (args, cancel) = (arena.args, &arena.session.setup.cancel);
    for entry in entries.iter_mut().filter(|entry| entry.row.failure.is_none()) {
        entry.row.failure = entry.warm_up(set, arena).err();
        cancel.check()?;
    }
    let is_due = |entry: &&mut Entry| entry.is_due(args.seconds);
    while let Some(next) = entries.iter_mut().filter(is_due).min_by_key(|entry| entry.row.spent) {
        next.row.failure = next.take_turn(set).map(|timing| next.row.record(timing)).err();
        cancel.check()?;
    }
    for entry in entries.iter_mut().filter(|entry| entry.takes_calls && entry.row.time().is_ok()) {
        entry.row.failure = args.slowest.and_then(|most| entry.time_calls(set, most, arena).err());
        cancel.check()?;
    }
    Ok(entries.into_iter().map(|entry| entry.row).collect())
}

impl<'a> Entry<'a> {
    /// One that always gets the whole set.
    pub fn new(name: &str, solver: Solver<'a>) -> Entry<'a> {
        let row = Measurement { solver: name.into(), ..Measurement::default() };
        Entry { solver, row, patience: None, shortest_slice: Duration::ZERO, takes_calls: true }
    }

    /// Goes once through the set and on for `--warm-up`, or as far as patience lasts and then sizes the slices of a sample.
    fn warm_up(&mut self, set: &Set, arena: &Arena) -> Result<(), String> {
        let patience = self.patience.unwrap_or(Duration::MAX);
        let (mut done, mut spent, mut guesses) = (0, Duration::ZERO, Vec::new());
        let mut step = if self.patience.is_some() { 1 } else { set.len() };
        // The puzzles that would be done in some time, at the speed so far.
        let reach =
            |time: Duration, done, spent| ((done as f64 * time.div_duration_f64(spent)) as usize).max(1);
        self.row.out_of = set.len();
        while done < set.len() && spent < patience {
            let (puzzles, limit) = (done..set.len().min(done + step), self.patience.map(|all| all - spent));
            let timing = (self.solver)(set, Task { puzzles, limit, guesses: Some(&mut guesses) })?;
            (done, spent) = (done + timing.puzzles, spent + timing.time);
            if timing.puzzles == 0 {
                break;
            }
            step = (GROWTH * step).min(reach(patience.saturating_sub(spent), done, spent));
        }
        self.row.count_guesses(&guesses);
        if done == 0 {
            // This counts as its whole sample: one slice, which was stopped.
            self.row.slice = Some(set.len());
            self.row.record(Timing { puzzles: 0, time: spent });
        } else if done < set.len() {
            self.row.slice = Some(reach(self.shortest_slice.max(arena.args.seconds / SLICES), done, spent));
        } else {
            // A GPU goes through the set many times in a pass.
            self.row.out_of = done;
            let (mut left, mut turns) = (arena.args.warm_up(), 0);
            while !left.is_zero() && turns < MOST_PASSES && !arena.session.setup.cancel.is_set() {
                (left, turns) = (left.saturating_sub(self.take_turn(set)?.time), turns + 1);
            }
        }
        Ok(())
    }

    fn is_due(&self, time: Duration) -> bool {
        let Measurement { slice, out_of, spent, .. } = self.row;
        let (turns, fewest) = (self.row.timings.len(), slice.map_or(FEWEST_PASSES, |_| FEWEST_SLICES));
        self.row.failure.is_none()
            && slice.is_none_or(|slice| turns * slice < out_of)
            && (turns < fewest || (spent < time && turns < MOST_PASSES))
    }

    /// Times a pass, or the next slice.
    fn take_turn(&mut self, set: &Set) -> Result<Timing, String> {
        let (start, size, limit) = match self.row.slice {
            Some(slice) => (self.row.timings.len() * slice, slice, self.patience),
            None => (0, set.len(), None),
        };
        let puzzles = start..set.len().min(start + size);
        match (self.solver)(set, Task { puzzles, limit, guesses: None })? {
            Timing { puzzles: 0, time } if limit.is_none() => Err(format!("timed out after {time:.1?}")),
            timing => Ok(timing),
        }
    }

    /// For `--slowest`: times a call for each puzzle, and notes the `most` slowest.
    fn time_calls(&mut self, set: &Set, most: usize, arena: &Arena) -> Result<(), String> {
        let (limit, mut calls) = (self.patience, Vec::new());
        let mut call = |at: usize| {
            arena.session.setup.cancel.check().map_err(|cancelled| cancelled.to_string())?;
            (self.solver)(set, Task { puzzles: at..at + 1, limit, guesses: None })
        };
        let mut left = limit.map_or(Duration::MAX, |patience| PATIENCES * patience);
        while calls.len() < set.len() && !left.is_zero() {
            let timing = call(calls.len())?;
            left = left.saturating_sub(timing.time);
            calls.push((calls.len(), timing));
        }
        // One of many calls is always held up by something else on the machine. So those that seem slowest, and those that
        // would take their places, are made twice more, and their best time counts.
        calls.sort_by_key(|(_, timing)| Reverse(timing.time));
        let suspects = most.saturating_mul(2).saturating_add(calls.len() / 50);
        for (at, timing) in calls.iter_mut().take(suspects).filter(|it| it.1.time.as_millis() < 100) {
            for again in [call(*at)?, call(*at)?] {
                *timing = min_by_key(*timing, again, |it| it.time);
            }
        }
        calls.sort_by_key(|(_, timing)| Reverse(timing.time));
        let [median, percentile_99] = [2, 100].map(|part| calls[calls.len() / part].1.time.as_secs_f64());
        let slowest =
            calls.iter().take(most).map(|&(at, timing)| (set.get(at).to_string(), timing)).collect();
        self.row.calls = Some(Calls { count: calls.len(), median, percentile_99, slowest });
        Ok(())
    }
}
