//! Best-first search over neighbors: what `search` and `generate --climb` share.
//!
//! A *step* takes the best waiting puzzle, lists its neighbors, drops their spare clues, and scores and queues
//! those whose class is new. A *round* is some steps that run side by side.
//!
//! ```text
//!   queue 0 ──► best ──► neighbors ──► reduced ──► new classes ──► scored ──► queue 0
//!   queue 1 ──► best ──► ...                                              ──► queue 1
//! ```
//!
//! Each queue gets as many steps as any other, so one lucky family of puzzles cannot take over the search.
//!
//! **Invariant.** The steps of a round read only what was known when it began, and their results are entered
//! in the order of the steps. So the search takes one course, however the steps are dealt out to threads.
//! That course is part of every seed's stream, and so is each constant here.

use super::memory::{Class, Recent};
use super::neighbors::{Neighborhood, every_neighbor};
use crate::cancel::Cancelled;
use crate::engine::planes::{Planes, Reduction};
use crate::equivalence::Minlex;
use crate::generate::filled_grid;
use crate::grid::Grid;
use crate::random::{Purpose, Random, scramble};
use crate::rating::{Resistance, resistance, resistance_after_techniques};
use crate::symmetry::Orbit;
use crate::workers::{self, Workers};
use fearless_simd::Level;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A step that finds no puzzle waiting makes so many random ones instead.
const RANDOM_PUZZLES: u64 = 64;
/// A queue holds so many puzzles, and drops the worst for a better one.
const QUEUE_ROOM: usize = 1 << 15;

/// What a score makes of the number of clues.
#[derive(Clone, Copy)]
pub(crate) enum Clues {
    Any,
    /// The fewer the better, down to this many.
    DownTo(u8),
    Most,
}

/// What decides between puzzles that the clues do not.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    /// How many puzzles the same step found. Where neighbors are plentiful, a step finds about four times as many
    /// puzzles of 17 clues.
    Siblings,
    Resistance,
    ResistanceAfterTechniques,
}

/// What a search looks for, and how it may move.
pub(crate) struct Rules {
    pub seed: u64,
    /// The score goes by the clues first, and then by the measure.
    pub clues: Clues,
    pub measure: Measure,
    /// Only the digits change. Otherwise each puzzle is made of whole `orbits`, and loses those that can go.
    pub keep_pattern: bool,
    pub orbits: Vec<Orbit>,
    /// No puzzle is reduced to fewer clues.
    pub floor: Option<u8>,
    /// Whether to start from random puzzles when none is waiting.
    pub random_starts: bool,
}

/// A puzzle that a search has come upon.
#[derive(Clone, Copy)]
pub(crate) struct Scored {
    pub puzzle: Grid,
    pub solution: Grid,
    pub class: Class,
    /// The resistance that the [`Measure`] asks for, or zero if it asks for none.
    pub resistance: Resistance,
    /// Found out only for a puzzle that the caller may want: see [`Interest`].
    pub details: Option<Details>,
    /// How many puzzles the step that found it came upon.
    siblings: u16,
    pub queue: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Details {
    pub solution_class: Class,
    /// The resistance without any techniques first.
    pub resistance: u16,
    pub is_extreme: bool,
}

impl Scored {
    pub fn add_details(&mut self, level: Level, minlex: &mut Minlex) {
        let (Scored { puzzle, solution, .. }, is_known) = (&*self, self.resistance.holds_out);
        let plain = resistance(level, puzzle, solution);
        let is_extreme =
            is_known || (plain.holds_out && resistance_after_techniques(level, puzzle, solution).holds_out);
        self.details = Some(Details {
            solution_class: Class::of(minlex, solution),
            resistance: plain.total,
            is_extreme,
        });
    }
}

/// Says whether the caller may want a puzzle. Finding out more about it then is part of the step.
pub(crate) type Interest<'a> = &'a (dyn Fn(&Scored) -> bool + Sync);

/// The puzzles of new classes that a round came upon, in order, and whether all its steps were run.
pub(crate) struct Round {
    pub scored: Vec<Scored>,
    pub steps: usize,
    pub ended: Result<(), Cancelled>,
}

/// A puzzle and its solution on their way into a queue, with the number of the step that found them.
#[derive(Clone, Copy)]
struct Offer {
    step: u64,
    puzzle: Grid,
    solution: Grid,
}

pub(crate) struct Climber {
    pub rules: Rules,
    /// The best puzzles whose neighbors are still to be listed, by [`Rules::key`].
    queues: Vec<BTreeMap<(u32, u64), Grid>>,
    recent: Recent,
    /// The steps begun, and the starting puzzles offered. Step `n` feeds queue `n % queues.len()`.
    steps: u64,
}

impl Climber {
    /// It remembers `2^recent_bits` classes.
    pub fn new(rules: Rules, queues: usize, recent_bits: u32) -> Climber {
        Climber { rules, queues: vec![BTreeMap::new(); queues], recent: Recent::new(recent_bits), steps: 0 }
    }

    /// Queues puzzles to start from, each with its one solution.
    pub fn start_from(&mut self, workers: &mut dyn Workers, starts: &[(Grid, Grid)]) -> Round {
        let numbered = starts.iter().zip(self.steps..);
        let offers: Vec<_> =
            numbered.map(|(&(puzzle, solution), step)| Offer { step, puzzle, solution }).collect();
        self.steps += starts.len() as u64;
        let tasks: Vec<&[Offer]> = offers.chunks(256).collect();
        let scored = workers::results(workers, tasks.len(), |planes, task| {
            self.score(planes, tasks[task].to_vec(), &|_| false)
        });
        self.enter(scored.into_iter().map(|scored| (0, scored)))
    }

    /// Takes up to `most` steps; none once no puzzle is left to go on from.
    pub fn round(&mut self, workers: &mut dyn Workers, most: usize, interest: Interest) -> Round {
        let mut steps = Vec::new();
        while steps.len() < most {
            let (count, own) = (self.queues.len(), self.queue_of(self.steps));
            // With given puzzles only, an empty queue borrows from the next.
            let reach = if self.rules.random_starts { 1 } else { count };
            let parent = (own..own + reach).find_map(|queue| self.queues[queue % count].pop_last());
            if parent.is_none() && !self.rules.random_starts {
                break;
            }
            steps.push((self.steps, parent.map(|(_, puzzle)| puzzle)));
            self.steps += 1;
        }
        let tasks: Vec<_> =
            steps.chunks((steps.len() / workers.count().pow(2).min(256)).clamp(1, 8)).collect();
        let scored = workers::results(workers, tasks.len(), |planes, task| {
            let offers = self.offers(planes, tasks[task])?;
            self.score(planes, offers, interest)
        });
        self.enter(tasks.iter().map(|task| task.len()).zip(scored))
    }

    fn queue_of(&self, step: u64) -> usize {
        (step % self.queues.len() as u64) as usize
    }

    /// The neighbors of each step's puzzle, or random filled grids where it has none.
    fn offers(&self, planes: &mut Planes, steps: &[(u64, Option<Grid>)]) -> Result<Vec<Offer>, Cancelled> {
        let neighborhood = match self.rules {
            // Few puzzles stay unique when just one digit changes.
            Rules { keep_pattern: true, .. } => Neighborhood::new(2, 2).keep_pattern(true),
            Rules { clues: Clues::Most, .. } => Neighborhood::new(1, 2).minimal(true),
            _ => Neighborhood::new(1, 1),
        };
        let (numbers, parents): (Vec<u64>, Vec<Grid>) =
            steps.iter().filter_map(|&(step, parent)| Some((step, parent?))).unzip();
        let mut offers: Vec<Offer> = every_neighbor(planes, &parents, neighborhood)?
            .into_iter()
            .map(|near| Offer { step: numbers[near.of], puzzle: near.puzzle, solution: near.solution })
            .collect();
        for &(step, _) in steps.iter().filter(|(_, parent)| parent.is_none()) {
            let mut random = Random::new(Purpose::SearchStart, self.rules.seed, step, 0);
            let grids = (0..RANDOM_PUZZLES).map(|_| filled_grid(&mut random));
            offers.extend(grids.map(|grid| Offer { step, puzzle: grid, solution: grid }));
        }
        offers.sort_by_key(|offer| offer.step);
        Ok(offers)
    }

    /// Makes the offers obey the rules, and scores those whose class is new.
    fn score(
        &self,
        planes: &mut Planes,
        mut offers: Vec<Offer>,
        interest: Interest,
    ) -> Result<Vec<Scored>, Cancelled> {
        let (rules, level) = (&self.rules, planes.level());
        let mut minlex = Minlex::new(level);
        let mut reductions = Vec::new();
        let by_step = offers.chunk_by(|a, b| a.step == b.step);
        let siblings: HashMap<u64, u16> =
            by_step.map(|same| (same[0].step, same.len().try_into().unwrap_or(u16::MAX))).collect();
        offers.retain(|offer| {
            let puzzle = whole_orbits(&rules.orbits, offer);
            let class = Class::of(&mut minlex, &puzzle);
            let is_new = !self.recent.contains(class);
            if is_new {
                let mut reduction = Reduction::new(puzzle, offer.solution);
                let mut random = Random::new(Purpose::SearchReduce, rules.seed, offer.step, class.0);
                random.shuffle(&mut reduction.order[..rules.orbits.len()]);
                let keeps_all = rules.keep_pattern && puzzle != offer.solution;
                reduction.target = if keeps_all { Some(puzzle.clues() as u8) } else { rules.floor };
                reductions.push((reduction, class));
            }
            is_new
        });
        let reduced =
            planes.reduce_each(&rules.orbits, &mut reductions.iter().map(|&(reduction, _)| reduction))?;

        let (mut all, mut classes) = (Vec::new(), HashSet::new());
        for ((Offer { step, solution, .. }, (before, class)), puzzle) in
            offers.into_iter().zip(reductions).zip(reduced)
        {
            let class = if puzzle == before.puzzle { class } else { Class::of(&mut minlex, &puzzle) };
            if self.recent.contains(class) || !classes.insert(class) {
                continue;
            }
            let measured = match rules.measure {
                Measure::Siblings => Resistance::default(),
                Measure::Resistance => resistance(level, &puzzle, &solution),
                Measure::ResistanceAfterTechniques => resistance_after_techniques(level, &puzzle, &solution),
            };
            let (siblings, queue) = (siblings[&step], self.queue_of(step));
            let mut scored =
                Scored { puzzle, solution, class, resistance: measured, details: None, siblings, queue };
            if interest(&scored) {
                scored.add_details(level, &mut minlex);
            }
            all.push(scored);
        }
        Ok(all)
    }

    /// Queues what the tasks of a round have scored. Each comes with its number of steps.
    fn enter(&mut self, tasks: impl Iterator<Item = (usize, Result<Vec<Scored>, Cancelled>)>) -> Round {
        let (mut round, mut classes) =
            (Round { scored: Vec::new(), steps: 0, ended: Ok(()) }, HashSet::new());
        for (steps, result) in tasks {
            let Ok(scored) = result else {
                round.ended = Err(Cancelled);
                continue;
            };
            round.steps += steps;
            for scored in scored.into_iter().filter(|scored| classes.insert(scored.class)) {
                self.recent.insert(scored.class);
                self.push(&scored, self.rules.key(&scored));
                round.scored.push(scored);
            }
        }
        round
    }

    /// Moves a waiting puzzle ahead of all that have a lower `rank`, or none.
    pub fn promote(&mut self, scored: &Scored, rank: u8) {
        let (score, lot) = self.rules.key(scored);
        self.queues[scored.queue].remove(&(score, lot));
        self.push(scored, (u32::from(rank) << 24 | score, lot));
    }

    fn push(&mut self, scored: &Scored, key: (u32, u64)) {
        let queue = &mut self.queues[scored.queue];
        queue.insert(key, scored.puzzle);
        if queue.len() > QUEUE_ROOM {
            queue.pop_first();
        }
    }

    /// Drops the puzzles of one queue, so that it starts afresh.
    pub fn restart(&mut self, queue: usize) {
        self.queues[queue].clear();
    }
}

impl Rules {
    /// A puzzle's place in a queue. Chance decides between equal scores.
    fn key(&self, scored: &Scored) -> (u32, u64) {
        (self.score(scored), scramble(scored.class.0 ^ self.seed))
    }

    /// Higher is better. It is under `1 << 24`.
    pub fn score(&self, scored: &Scored) -> u32 {
        let clues = scored.puzzle.clues() as u32;
        let by_clues = match self.clues {
            Clues::Any => 0,
            Clues::DownTo(enough) => 81 - clues.max(enough.into()),
            Clues::Most => clues,
        };
        let Resistance { total, holds_out } = scored.resistance;
        let measured = if self.measure == Measure::Siblings { scored.siblings } else { total };
        by_clues << 17 | u32::from(holds_out) << 16 | u32::from(measured)
    }
}

/// The puzzle with more clues from its solution, so that each orbit that has one is full.
fn whole_orbits(orbits: &[Orbit], offer: &Offer) -> Grid {
    let mut puzzle = offer.puzzle;
    for cells in orbits.iter().map(Orbit::cells).filter(|cells| cells.len() > 1) {
        if cells.iter().any(|&cell| puzzle.0[usize::from(cell)] != 0) {
            cells.iter().for_each(|&cell| puzzle.0[usize::from(cell)] = offer.solution.0[usize::from(cell)]);
        }
    }
    puzzle
}
