//! Making puzzles of any kind: fill a grid, drop clues in random order, and keep the first attempt that fits.
//!
//! Everything that is drawn here is part of every seed's stream.

use super::{AnyGrid, AnyTransform, Kind, MAX_CELLS, Size};
use crate::bits::Ones;
use crate::cancel::Cancelled;
use crate::engine::any_lanes::{AnyLanes, AnyReduction, orbits};
use crate::generate::{Attempted, GenerateError, Recipe, rounds};
use crate::random::{Purpose, Random};
use crate::symmetry::Symmetry;
use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

/// A round has room for an attempt in each lane.
const ROUND: u64 = 16;

/// A request that some puzzle can meet, as far as can be told at once.
pub struct AnyGenerator {
    kind: Kind,
    seed: u64,
    /// The clue counts to aim for, and the most that fit. Without them, as many clues are dropped as can be.
    targets: Vec<usize>,
    most_clues: Option<usize>,
    max_attempts: u64,
    orbits: Vec<Vec<usize>>,
}

impl AnyGenerator {
    pub fn new(
        kind: Kind,
        seed: u64,
        clues: Option<RangeInclusive<usize>>,
        symmetry: Symmetry,
        max_attempts: u64,
    ) -> Result<AnyGenerator, GenerateError> {
        let refuse = |reason: &str| Err(GenerateError::Impossible(reason.into()));
        if max_attempts == 0 {
            return refuse("at least one attempt is needed");
        } else if kind == Kind::Pencilmarks && (clues.is_some() || symmetry != Symmetry::None) {
            return refuse("pencilmark puzzles are made minimal, with no number of clues and no symmetry");
        }
        let (orbits, mut targets, mut most_clues) = (orbits(kind, symmetry), Vec::new(), None);
        if let Some((least, most)) = clues.map(RangeInclusive::into_inner) {
            kind.check_clues(least, most).map_err(GenerateError::Impossible)?;
            let step = orbits.iter().map(Vec::len).min().unwrap_or(1);
            if least.next_multiple_of(step) > most {
                return refuse(&format!(
                    "{symmetry} symmetry needs a multiple of {step} clues in a {kind} grid"
                ));
            }
            let least = least.max(kind.size().fewest_clues()).next_multiple_of(step);
            (targets, most_clues) = ((least..=most).step_by(step).collect(), Some(most));
        }
        Ok(AnyGenerator { kind, seed, targets, most_clues, max_attempts, orbits })
    }

    /// The puzzles with these indices, each with its solution, and the error if one could not be made and the
    /// list ends before it.
    pub fn generate(
        &self,
        lanes: &mut AnyLanes,
        indices: Range<u64>,
        attempted: Attempted<'_>,
    ) -> Result<(Vec<[AnyGrid; 2]>, Option<GenerateError>), Cancelled> {
        let make = |round: &[(u64, u64)]| {
            let mut reductions: Vec<_> =
                round.iter().map(|&(index, number)| self.attempt(index, number)).collect();
            lanes.reduce(self.kind.size(), &mut reductions).map(|()| reductions)
        };
        let mut misses: HashMap<u64, Misses> = HashMap::new();
        // An index is settled by a puzzle that fits, or by giving up.
        let judge = |index, done: &AnyReduction| {
            let Some(most) = self.most_clues.filter(|&most| done.puzzle.clues() > most) else {
                return Ok(Some(Ok([done.puzzle, done.solution])));
            };
            let misses = misses.entry(index).or_insert(Misses::NONE);
            misses.add(done.puzzle.clues());
            Ok(self.gives_up(misses, most).then(|| Err(misses.error(index))))
        };
        let settled = rounds::earliest(indices, 0..self.max_attempts, ROUND, attempted, make, judge)?;
        let mut made = Vec::with_capacity(settled.len());
        let gave_up =
            settled.into_iter().flatten().try_for_each(|pair| pair.map(|pair| made.push(pair))).err();
        Ok((made, gave_up))
    }

    /// Whether one puzzle may take long.
    pub fn is_slow(&self) -> bool {
        self.kind.size().side() > 8 || self.most_clues.is_some()
    }

    fn attempt(&self, index: u64, attempt: u64) -> AnyReduction<'_> {
        let random = &mut Random::new(Purpose::Generate, self.seed, index, attempt);
        let solution = filled_grid(self.kind.size(), random);
        let mut reduction =
            AnyReduction::new(solution.as_kind(self.kind), solution, &self.orbits, Some(random));
        reduction.spare -= self.targets.get(random.below(self.targets.len() as u64) as usize).unwrap_or(&0);
        reduction
    }

    /// A million attempts at a large grid take hours, so by default it gets a minute or two.
    fn gives_up(&self, misses: &Misses, most_clues: usize) -> bool {
        let (side, max_attempts) = (self.kind.size().side(), self.max_attempts);
        let is_hopeless =
            misses.rule_out(most_clues) || misses.count >= if side > 12 { 5000 } else { 200_000 };
        misses.count == max_attempts || (max_attempts == Recipe::MAX_ATTEMPTS && side > 9 && is_hopeless)
    }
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

    fn error(&self, index: u64) -> GenerateError {
        let (mean, fewest) = (self.mean(), self.fewest);
        let advice = format!(
            "they ended with {mean:.0} clues on average, and {fewest} at best, so ask for more clues, or allow more attempts"
        );
        GenerateError::GaveUp { index, attempts: self.count, advice }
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
