//! Climbing by the full rating.
//!
//! A full rating takes as long as scoring hundreds of puzzles by resistance. So each queue of the climber is a *line of
//! descent* that goes by resistance, and only its best few puzzles in each round are rated. Those that rate high are
//! moved to the head of the queue. A line whose best rating has stopped rising starts afresh, unless it leads.
//!
//! Each constant here is part of every seed's stream.

use super::climber::{Climber, Scored};
use crate::cancel::Cancelled;
use crate::equivalence::Minlex;
use crate::steps::{FullRating, StepRules, StepSolver};
use crate::workers::{self, Workers};
use std::cmp::Reverse;

/// The lines, which are the climber's queues, and the steps of all of them in a round.
pub(crate) const LINES: usize = 4;
pub(crate) const STEPS_IN_A_ROUND: usize = 8;
/// The rank of the puzzles to start from, which are not rated: each gets its step before any puzzle under 11.0.
pub(super) const RANK_OF_STARTS: u8 = 110;
/// A line from random puzzles goes by resistance alone for so many rounds.
const WARM_UP: u64 = 60;
/// A line starts afresh after so many rounds without a higher rating.
const PATIENCE: u64 = 40;
/// Lower ratings say less about a puzzle's neighbors than its resistance does.
const TELLING: u8 = 99;
/// A line has so many puzzles rated in a round, and the second number once it has reached this rating.
const RATED: [usize; 2] = [3, 16];
const PROMISING: u8 = 102;

/// A puzzle with its details and its rating.
pub(crate) type Rated = (Scored, FullRating);

#[derive(Clone, Copy, Default)]
struct Line {
    /// The rounds since its start.
    age: u64,
    /// The highest rating, and the resistance of the first puzzle that had it.
    best: (u8, u16),
    /// Its age when it reached that.
    best_since: u64,
    /// The highest resistance.
    record: u16,
}

pub(crate) struct Lines {
    rules: StepRules,
    /// Whether they start from random puzzles, and so can start again.
    are_random: bool,
    lines: [Line; LINES],
}

impl Lines {
    pub fn new(rules: StepRules, are_random: bool) -> Lines {
        Lines { rules, are_random, lines: Default::default() }
    }

    /// Rates the most resistant of what a round has `found`, and steers the climber by that. If the workers stop, the
    /// ratings that were finished are still returned.
    pub fn rate(
        &mut self,
        workers: &mut dyn Workers,
        climber: &mut Climber,
        mut found: Vec<Scored>,
    ) -> (Vec<Rated>, Result<(), Cancelled>) {
        let mut room = self.lines.map(|line| RATED[usize::from(line.best.0 >= PROMISING)]);
        found.sort_by_key(|scored| Reverse(scored.resistance.total));
        found.retain(|scored| {
            let steers = self.steers(scored) && room[scored.queue] > 0;
            room[scored.queue] -= usize::from(steers);
            // The best on the way up are rated too, so that a short search has something to show.
            let line = &mut self.lines[scored.queue];
            let is_record = scored.resistance.total > line.record;
            line.record = line.record.max(scored.resistance.total);
            steers || is_record
        });
        let results = workers::results(workers, found.len(), |planes, at| {
            let (mut scored, level) = (found[at], planes.level());
            scored.add_details(level, &mut Minlex::new(level));
            let mut solver = StepSolver::new(level, self.rules, planes.cancel());
            Ok((scored, solver.rate(&scored.puzzle, &scored.solution)?))
        });
        let ended = results.iter().try_for_each(|result| result.map(drop));
        let rated: Vec<Rated> = results.into_iter().flatten().collect();
        self.steer(climber, &rated);
        (rated, ended)
    }

    /// Whether a puzzle's rating may change the course of its line.
    fn steers(&self, scored: &Scored) -> bool {
        scored.resistance.holds_out && (self.lines[scored.queue].age >= WARM_UP || !self.are_random)
    }

    fn steer(&mut self, climber: &mut Climber, rated: &[Rated]) {
        for (scored, rating) in rated {
            if !self.steers(scored) {
                continue;
            }
            let (line, tenths) = (&mut self.lines[scored.queue], rating.tenths());
            if tenths >= TELLING {
                climber.promote(scored, tenths);
            }
            if tenths > line.best.0 {
                (line.best, line.best_since) = ((tenths, scored.resistance.total), line.age);
            }
        }
        let leader = self.lines.iter().map(|line| line.best).max().unwrap_or_default();
        for (queue, line) in self.lines.iter_mut().enumerate() {
            line.age += 1;
            if self.are_random && line.age > line.best_since.max(WARM_UP) + PATIENCE && line.best < leader {
                climber.restart(queue);
                *line = Line::default();
            }
        }
    }
}
