//! A second way to search, which only answers whether a grid of any size has a solution.
//!
//! A sparse grid may be hopeless because of a few cells, such as six in a box that have five digits between
//! them. The lanes guess elsewhere first, and meet the same contradiction under every way to fill the rest.
//! This search tests every unit for such a shortage, and learns from its dead ends as a SAT solver does
//! (conflict-driven clause learning): it traces each back to its causes, forbids those for good, and guesses
//! next among the candidates involved. A guess costs far more than in the lanes, but very few are needed.
//!
//! A *literal* says of a candidate that it is placed, or that it is struck out. A *clause* is a list of literals
//! of which at least one must hold: at the start, that a cell has some digit and that a unit has each digit
//! somewhere. That a placed candidate strikes out its rivals is built in. The *trail* lists the literals that
//! hold, in the order in which they were found, and the *level* of each is the number of guesses before it.
//!
//! ```text
//! level     0        1              2
//! trail   [ a  b ] [ GUESS  c  d ] [ GUESS  e  f  g ]    If f and g clash, and both follow from e and c, it
//!                                                        learns "not e, or not c", and goes back to level 1.
//! ```

mod clauses;
mod matching;
#[cfg(test)]
mod tests;
mod trail;

use crate::any_grid::Size;
use crate::bits::Ones;
use clauses::Clauses;
use matching::shortage;
use std::cmp::Reverse;
use trail::{Literal, Reason, Trail};

/// How much more each dead end counts than the one before, in choosing a guess.
const RECENCY: f64 = 1.15;

/// After so many dead ends it takes back all its guesses, and keeps what it has learned.
const RESTART: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    Solvable,
    Unsolvable,
    /// It met as many dead ends as it was allowed, or the room for clauses ran out.
    Unknown,
}

/// Its lists never grow past what `new` reserves.
pub(crate) struct Refuter {
    size: Size,
    trail: Trail,
    /// How much of the trail has had its consequences drawn.
    drawn: usize,
    clauses: Clauses,
    /// The clause that is being learned.
    learned: Vec<Literal>,
    /// How much each candidate had to do with dead ends, and what the next one adds.
    activity: Vec<f64>,
    reward: f64,
    /// The candidates that a dead end has been traced to.
    is_cause: Vec<bool>,
    /// How many of them are of the last level, and not yet replaced by their own causes.
    of_last_level: u32,
    /// All that it has done, in about microseconds.
    pub work: u64,
}

impl Refuter {
    pub fn new(size: Size) -> Refuter {
        let candidates = 16 * size.cells();
        Refuter {
            size,
            trail: Trail::new(size),
            drawn: 0,
            clauses: Clauses::new(size.cells()),
            learned: Vec::with_capacity(candidates),
            activity: Vec::with_capacity(candidates),
            reward: 1.0,
            is_cause: Vec::with_capacity(candidates),
            of_last_level: 0,
            work: 0,
        }
    }

    /// Forgets where the dead ends were. For a few grids that are much alike, it pays to remember.
    pub(super) fn forget(&mut self) {
        self.activity.clear();
        self.reward = 1.0;
    }

    /// `masks` has bit `digit - 1` for each candidate of each cell.
    pub(super) fn judge(&mut self, masks: &[u16], most_dead_ends: u64) -> Verdict {
        self.set_up(masks);
        let mut dead_ends = 0;
        while dead_ends < most_dead_ends && !self.clauses.is_full() {
            self.propagate();
            if !self.is_dead_end() {
                let Some(guess) = self.most_active() else { return Verdict::Solvable };
                self.work += self.size.side() as u64 / 3;
                self.trail.level += 1;
                self.trail.imply(guess, Reason::GivenOrGuessed);
            } else if self.trail.level == 0 {
                return Verdict::Unsolvable;
            } else {
                dead_ends += 1;
                self.learn(dead_ends % RESTART == 0);
            }
        }
        Verdict::Unknown
    }

    fn set_up(&mut self, masks: &[u16]) {
        let (side, cells) = (self.size.side(), self.size.cells());
        self.work += cells as u64 / 4;
        self.trail.start(masks);
        self.clauses.clear(cells);
        self.activity.resize(16 * cells, 0.0);
        self.is_cause.resize(16 * cells, false);
        self.drawn = 0;
        for cell in 0..cells {
            self.require_one(|_, digit| 16 * cell + digit);
        }
        for (unit, digit) in (0..3 * side).flat_map(|unit| (0..side).map(move |digit| (unit, digit))) {
            self.require_one(|trail, at| 16 * usize::from(trail.unit(unit)[at]) + digit);
        }
    }

    /// Adds the clause of a cell, or of a unit and a digit. It leaves out the candidates that the grid lacks.
    fn require_one(&mut self, candidate: impl Fn(&Trail, usize) -> usize) {
        let (mut open, mut count) = ([Literal::placed(0); 16], 0);
        for at in 0..self.size.side() {
            open[count] = Literal::placed(candidate(&self.trail, at));
            count += usize::from(!self.trail.holds(open[count].opposite()));
        }
        if count >= 2 {
            self.clauses.add(&open[..count]);
        } else {
            // With none open this one is struck out too, and clashes.
            self.trail.imply(open[0], Reason::GivenOrGuessed);
        }
    }

    /// Draws the consequences of the trail, until there are no more or two clash.
    fn propagate(&mut self) {
        while let (None, Some(&literal)) = (self.trail.clash, self.trail.literals.get(self.drawn)) {
            self.drawn += 1;
            if literal.is_placed() {
                self.trail.strike_rivals(literal);
            }
            self.clauses.replace_watcher(literal.opposite(), &mut self.trail);
        }
    }

    /// Whether there is a clash or a shortage. If so, it blames the direct causes.
    fn is_dead_end(&mut self) -> bool {
        self.learned.clear();
        self.of_last_level = 0;
        if let Some((literal, reason)) = self.trail.clash {
            self.is_cause.fill(false);
            self.blame(literal);
            self.blame_reason(reason);
            return true;
        }
        for unit in Ones(self.trail.untested) {
            let (mut masks, cells) = ([0; 16], self.trail.unit(unit));
            masks.iter_mut().zip(cells).for_each(|(mask, &cell)| *mask = self.trail.masks[usize::from(cell)]);
            let Some(short) = shortage(&masks[..cells.len()]) else {
                self.trail.untested ^= 1 << unit;
                continue;
            };
            // One of those cells would have to take another digit.
            self.is_cause.fill(false);
            for at in Ones(short.cells) {
                let cell = usize::from(self.trail.unit(unit)[at]);
                Ones(self.size.all_digits() ^ short.digits)
                    .for_each(|digit| self.blame(Literal::placed(16 * cell + digit)));
            }
            return true;
        }
        false
    }

    /// Replaces causes by their own causes, the latest first, until only one of the last level is left. Learns
    /// that the causes cannot all hold, and goes back to the first level at which that rules out this one.
    fn learn(&mut self, restart: bool) {
        for at in (0..self.trail.literals.len()).rev() {
            let cause = self.trail.literals[at];
            if !self.is_cause[cause.candidate()] {
                continue;
            }
            self.of_last_level -= 1;
            if self.of_last_level == 0 {
                self.learned.push(cause.opposite());
                break;
            }
            self.blame_reason(self.trail.reason_for(cause));
        }
        self.reward *= RECENCY;
        if self.reward > 1e100 {
            self.activity.iter_mut().for_each(|activity| *activity /= self.reward);
            self.reward = 1.0;
        }

        // The two literals of the highest levels become the watchers, as they are the first to be taken back.
        self.learned.sort_unstable_by_key(|&literal| Reverse(self.trail.level_of(literal)));
        let (level, reason) = match self.learned.get(1) {
            Some(&second) => (self.trail.level_of(second), Reason::Clause(self.clauses.add(&self.learned))),
            None => (0, Reason::GivenOrGuessed),
        };
        self.trail.go_back_to(if restart { 0 } else { level });
        self.drawn = self.trail.literals.len();
        if self.trail.level == level {
            self.trail.imply(self.learned[0], reason);
        }
    }

    fn blame_reason(&mut self, reason: Reason) {
        match reason {
            Reason::GivenOrGuessed => {}
            Reason::Rival(rival) => self.blame(rival.opposite()),
            Reason::Clause(clause) => {
                for at in 0..self.clauses.literals(clause).len() {
                    self.blame(self.clauses.literals(clause)[at]);
                }
            }
        }
    }

    /// Notes as a cause that a literal is false. One of an earlier level goes into the learned clause.
    fn blame(&mut self, literal: Literal) {
        let level = self.trail.level_of(literal);
        if level == 0 || std::mem::replace(&mut self.is_cause[literal.candidate()], true) {
            return;
        }
        self.activity[literal.candidate()] += self.reward;
        if level == self.trail.level {
            self.of_last_level += 1;
        } else {
            self.learned.push(literal);
        }
    }

    /// The placing of the open candidate that had most to do with recent dead ends.
    fn most_active(&self) -> Option<Literal> {
        let (mut best, mut most) = (None, -1.0);
        for (cell, &mask) in self.trail.masks.iter().enumerate().filter(|(_, mask)| !mask.is_power_of_two()) {
            for candidate in Ones(mask).map(|digit| 16 * cell + digit) {
                if self.activity[candidate] > most {
                    (best, most) = (Some(candidate), self.activity[candidate]);
                }
            }
        }
        best.map(Literal::placed)
    }
}
