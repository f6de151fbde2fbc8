//! Making puzzles of any kind: fill a grid, drop clues in random order, and keep the first attempt that fits.
//!
//! Everything that is drawn here is part of every seed's stream.

use super::{AnyGrid, AnyTransform, Kind, MAX_CELLS, Size};
use crate::bits::Ones;
use crate::cancel::Cancelled;
use crate::engine::any_lanes::{AnyLanes, AnyReduction, Orbits};
use crate::generate::{GenerateError, Recipe};
use crate::random::{Purpose, Random};
use crate::symmetry::Symmetry;
use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

/// A request that some puzzle can meet, as far as can be told at once.
pub struct AnyGenerator {
    kind: Kind,
    seed: u64,
    clues: Option<RangeInclusive<usize>>,
    max_attempts: u64,
    orbits: Orbits,
}

impl AnyGenerator {
    /// Without `clues`, as many are dropped as can be.
    pub fn new(
        kind: Kind,
        seed: u64,
        clues: Option<RangeInclusive<usize>>,
        symmetry: Symmetry,
        max_attempts: u64,
    ) -> Result<AnyGenerator, GenerateError> {
        let refuse = |reason: String| Err(GenerateError::Impossible(reason));
        if max_attempts == 0 {
            return refuse("at least one attempt is needed".into());
        } else if kind == Kind::Pencilmarks && (clues.is_some() || symmetry != Symmetry::None) {
            return refuse(
                "pencilmark puzzles are made minimal, with no number of clues and no symmetry".into(),
            );
        }
        let orbits = Orbits::new(kind, symmetry);
        if let Some((least, most)) = clues.clone().map(RangeInclusive::into_inner) {
            kind.check_clues(least, most).map_err(GenerateError::Impossible)?;
            if !(least..=most).any(|clues| clues.is_multiple_of(orbits.step())) {
                let step = orbits.step();
                return refuse(format!(
                    "{symmetry} symmetry needs a multiple of {step} clues in a {kind} grid"
                ));
            }
        }
        let clues = clues.map(|range| kind.size().fewest_clues().max(*range.start())..=*range.end());
        Ok(AnyGenerator { kind, seed, clues, max_attempts, orbits })
    }

    /// The puzzles with these indices, each with its solution, and the error if one could not be made and the
    /// list ends before it. `attempted` hears how many more attempts have ended, and how many of them fitted.
    pub fn generate(
        &self,
        lanes: &mut AnyLanes,
        indices: Range<u64>,
        attempted: &dyn Fn(u64, u64),
    ) -> Result<(Vec<[AnyGrid; 2]>, Option<GenerateError>), Cancelled> {
        let (first, wanted) = (indices.start, indices.end.saturating_sub(indices.start) as usize);
        let mut attempts = Attempts {
            generator: self,
            first,
            wanted,
            made: Vec::new(),
            again: Vec::new(),
            missed: 0,
            misses: HashMap::new(),
            attempted,
        };
        lanes.reduce(self.kind, &self.orbits, &mut |done| {
            if let Some(done) = done {
                attempts.done(done);
            }
            attempts.next()
        })?;
        let made: Vec<_> = attempts.made.into_iter().map_while(|made| made).collect();
        attempted(attempts.missed + made.len() as u64, made.len() as u64);
        let gave_up = attempts.misses.get(&made.len()).filter(|_| made.len() < wanted).map(|misses| {
            let advice = format!(
                "they ended with {:.0} clues on average, and {} at best, so ask for more clues, or allow more attempts",
                misses.mean(),
                misses.fewest
            );
            GenerateError::GaveUp { index: first + made.len() as u64, attempts: misses.count, advice }
        });
        Ok((made, gave_up))
    }

    /// Whether one puzzle may take long.
    pub fn is_slow(&self) -> bool {
        self.kind.size().side() > 8 || self.clues.is_some()
    }

    fn attempt(&self, index: u64, tag: (usize, u64)) -> AnyReduction {
        let mut random = Random::new(Purpose::Generate, self.seed, index, tag.1);
        let (size, mut puzzle) = (self.kind.size(), AnyGrid::empty(self.kind));
        let solution = filled_grid(size, &mut random);
        (0..size.cells()).for_each(|cell| puzzle.set_candidates(cell, solution.candidates(cell)));
        let mut reduction = AnyReduction::shuffled(tag, puzzle, solution, &self.orbits, &mut random);
        if let Some(range) = &self.clues {
            let targets: Vec<_> =
                range.clone().filter(|clues| clues.is_multiple_of(self.orbits.step())).collect();
            reduction.target = targets.get(random.below(targets.len() as u64) as usize).copied().unwrap_or(0);
        }
        reduction
    }
}

/// Each index has one attempt under way at a time, so the one that fits is its first.
struct Attempts<'a> {
    generator: &'a AnyGenerator,
    first: u64,
    /// How many puzzles to make. If the attempts at one run out, only those before it are still wanted.
    wanted: usize,
    made: Vec<Option<[AnyGrid; 2]>>,
    /// The attempts to make next, each a puzzle's place and the attempt's number.
    again: Vec<(usize, u64)>,
    /// The failed attempts that have not yet been reported to `attempted`.
    missed: u64,
    /// The failed attempts at each puzzle that is still missing.
    misses: HashMap<usize, Misses>,
    attempted: &'a dyn Fn(u64, u64),
}

/// The numbers of clues at which the failed attempts at one puzzle ended.
struct Misses {
    count: u64,
    fewest: usize,
    sum: f64,
    sum_of_squares: f64,
}

impl Misses {
    const NONE: Misses = Misses { count: 0, fewest: usize::MAX, sum: 0.0, sum_of_squares: 0.0 };

    fn add(&mut self, clues: usize) {
        (self.count, self.fewest) = (self.count + 1, self.fewest.min(clues));
        self.sum += clues as f64;
        self.sum_of_squares += (clues * clues) as f64;
    }

    fn mean(&self) -> f64 {
        self.sum / self.count as f64
    }

    /// Whether `most` clues lie over five standard deviations under the mean, where not one attempt in a million
    /// ends. While the attempts are few, the deviation is uncertain, and it must be further.
    fn rule_out(&self, most: usize) -> bool {
        let (count, mean) = (self.count as f64, self.mean());
        let deviation = (self.sum_of_squares / count - mean * mean).max(1.0).sqrt();
        self.count >= 16 && mean - most as f64 > (5.0 + 20.0 / count.sqrt()) * deviation
    }
}

impl Attempts<'_> {
    fn next(&mut self) -> Option<AnyReduction> {
        self.again.retain(|&(at, _)| at < self.wanted);
        if self.again.is_empty() && self.made.len() < self.wanted {
            self.again.push((self.made.len(), 0));
            self.made.push(None);
        }
        self.again.pop().map(|tag| self.generator.attempt(self.first + tag.0 as u64, tag))
    }

    fn done(&mut self, reduction: &AnyReduction) {
        let (at, attempt) = reduction.tag;
        let (AnyGenerator { kind, clues, max_attempts, .. }, reached) =
            (self.generator, reduction.puzzle.clues());
        let Some(range) = clues.as_ref().filter(|range| !range.contains(&reached)) else {
            self.made[at] = Some([reduction.puzzle, reduction.solution]);
            self.misses.remove(&at);
            return;
        };
        let misses = self.misses.entry(at).or_insert(Misses::NONE);
        misses.add(reached);
        // A million attempts at a large grid take hours, so by default it gets a minute or two.
        let most_misses = if kind.size().side() > 12 { 5000 } else { 200_000 };
        let is_hopeless = *max_attempts == Recipe::MAX_ATTEMPTS
            && kind.size().side() > 9
            && (misses.rule_out(*range.end()) || misses.count >= most_misses);
        if attempt + 1 < *max_attempts && !is_hopeless {
            self.again.push((at, attempt + 1));
        } else {
            self.wanted = self.wanted.min(at);
        }
        self.missed += 1;
        if self.missed == 256 {
            (self.attempted)(std::mem::take(&mut self.missed), 0);
        }
    }
}

/// A random filled grid. Every grid can come out, and equivalent grids equally often.
pub(super) fn filled_grid(size: Size, random: &mut Random) -> AnyGrid {
    let mut open = [[0; 3]; MAX_CELLS];
    for (cell, units) in open[..size.cells()].iter_mut().enumerate() {
        *units = size.units_of(cell).map(|unit| unit as u8);
    }
    loop {
        // An early mistake can take very long to undo, and starting afresh does not.
        let mut filling =
            Filling { size, used: [[0; 16]; 3], masks: [0; MAX_CELLS], steps: 2 * size.cells() };
        if filling.fill(&mut open[..size.cells()], random) {
            let mut grid = AnyGrid::empty(Kind::Clues(size));
            grid.fill(size, &filling.masks);
            return AnyTransform::random(size, random).apply(&grid);
        }
    }
}

/// A plain search of its own, so that tuning the engine changes no filled grid.
struct Filling {
    size: Size,
    /// The digits of each row, column and box.
    used: [[u16; 16]; 3],
    masks: [u16; MAX_CELLS],
    /// How many more digits it may try.
    steps: usize,
}

impl Filling {
    /// Fills the `open` cells, each given by its row, column and box, the one with the fewest digits first.
    fn fill(&mut self, open: &mut [[u8; 3]], random: &mut Random) -> bool {
        let free = |units: &[u8; 3]| {
            let used = |way: usize| self.used[way][usize::from(units[way] & 15)];
            self.size.all_digits() & !(used(0) | used(1) | used(2))
        };
        let Some(best) = (0..open.len()).min_by_key(|&at| free(&open[at]).count_ones()) else { return true };
        open.swap(0, best);
        let (mut digits, units) = (free(&open[0]), open[0].map(usize::from));
        while self.steps > 0
            && let Some(bit) = Ones(digits).nth(random.below(digits.count_ones().into()) as usize)
        {
            self.steps -= 1;
            digits ^= 1 << bit;
            self.masks[units[0] * self.size.side() + units[1]] = 1 << bit;
            (0..3).for_each(|way| self.used[way][units[way]] ^= 1 << bit);
            if self.fill(&mut open[1..], random) {
                return true;
            }
            (0..3).for_each(|way| self.used[way][units[way]] ^= 1 << bit);
        }
        false
    }
}
