//! Feeds the lanes the uniqueness tests that drop clues from puzzles.
//!
//! A clue can go when the puzzle, with that digit forbidden in that cell, has no solution. Only that
//! yes or no comes from the search, so the result does not depend on how the engine guesses.

use super::Lanes;
use super::backend::MAX_LANES;
use super::candidates::{ALL, Candidates, MASK_OF};
use super::clues::Clues;
use super::work::{Then, Work};
use crate::engine::{Cancel, Cancelled};
use crate::grid::Grid;
use crate::pattern::Orbit;
use fearless_simd::Simd;

/// A puzzle with one solution, and the order in which to try its clues.
#[derive(Clone, Copy)]
pub(crate) struct Dig {
    /// For the [`Quarry`] to know it by.
    pub tag: (usize, u64),
    pub puzzle: Grid,
    pub solution: Grid,
    /// The orbits' indices. Those that hold no clue are passed over.
    pub order: [u8; 81],
    /// Stop at exactly this many clues, if they can be reached.
    pub target: Option<u8>,
}

impl Dig {
    /// A dig that tries every clue, in reading order.
    pub fn new(tag: (usize, u64), puzzle: Grid, solution: Grid) -> Dig {
        Dig { tag, puzzle, solution, order: std::array::from_fn(|orbit| orbit as u8), target: None }
    }
}

/// Hands out digs and takes them back, in any order.
pub(crate) trait Quarry {
    /// A lane that gets `None` does not ask again.
    fn next(&mut self) -> Option<Dig>;
    fn done(&mut self, dig: &Dig);
}

impl Lanes {
    /// Drops from each dig, orbit by orbit, the clues that can go.
    pub fn dig(&mut self, orbits: &[Orbit], quarry: &mut dyn Quarry) -> Result<(), Cancelled> {
        let sizes = || orbits.iter().map(|orbit| orbit.cells().len() as u8);
        let shape = Shape {
            orbits,
            largest: sizes().max().unwrap_or(1),
            loners: sizes().filter(|&size| size == 1).count() as u8,
        };
        let mut work = Digging { shape, quarry, cancel: &self.cancel, pits: [const { None }; MAX_LANES] };
        Lanes::run(&mut self.search, self.level, &mut work);
        self.check()
    }
}

struct Shape<'a> {
    orbits: &'a [Orbit],
    /// Every orbit has this many cells, but for the `loners`, which have one.
    largest: u8,
    loners: u8,
}

struct Digging<'a> {
    shape: Shape<'a>,
    quarry: &'a mut dyn Quarry,
    cancel: &'a Cancel,
    pits: [Option<Pit>; MAX_LANES],
}

impl Work for Digging<'_> {
    const SHARE: bool = false;

    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, slot: usize) -> Option<Candidates> {
        loop {
            let pit = match &mut self.pits[slot] {
                Some(pit) => pit,
                empty => empty.insert(Pit::new(self.quarry.next()?, &self.shape)),
            };
            if let Some(cell) = pit.next_test(simd, &self.shape) {
                let mut test = Candidates::of(simd, &pit.dig.puzzle);
                *test.cell(cell) = ALL ^ MASK_OF[usize::from(pit.dig.solution.0[cell])];
                return Some(test);
            }
            self.quarry.done(&pit.dig);
            self.pits[slot] = None;
        }
    }

    #[inline(always)]
    fn solution<S: Simd>(&mut self, _: S, slot: usize, _: &Candidates) -> Then {
        if let Some(pit) = &mut self.pits[slot] {
            pit.restore_orbit();
        }
        Then::Stop
    }

    fn pause(&mut self) -> bool {
        self.cancel.is_set()
    }
}

/// A dig under way.
struct Pit {
    dig: Dig,
    clues: Clues,
    /// The number of clues, counting those of an orbit that is being tried.
    count: u8,
    /// How many orbits were begun.
    begun: usize,
    /// The one that is being tried, and how many of its cells are gone.
    orbit: Orbit,
    gone: usize,
    loners_left: u8,
}

impl Pit {
    #[inline(always)]
    fn new(dig: Dig, shape: &Shape<'_>) -> Pit {
        let mut clues = Clues::all_of(&dig.solution);
        if dig.puzzle != dig.solution {
            for cell in (0..81).filter(|&cell| dig.puzzle.0[cell] == 0) {
                clues.toggle(cell, dig.solution.0[cell]);
            }
        }
        Pit {
            dig,
            clues,
            count: dig.puzzle.clues() as u8,
            begun: 0,
            orbit: Orbit::NONE,
            gone: 0,
            loners_left: shape.loners,
        }
    }

    /// Drops clues until it has dropped one that takes a search to justify, and returns its cell.
    #[inline(always)]
    fn next_test<S: Simd>(&mut self, simd: S, shape: &Shape<'_>) -> Option<usize> {
        loop {
            while let Some(&cell) = self.orbit.cells().get(self.gone) {
                let cell = usize::from(cell);
                let digit = std::mem::take(&mut self.dig.puzzle.0[cell]);
                self.gone += 1;
                self.clues.toggle(cell, digit);
                if self.clues.force(cell, digit) {
                    continue;
                } else if !self.clues.allow_swap(simd, cell, digit) {
                    return Some(cell);
                }
                self.restore_orbit();
            }
            self.count -= self.gone as u8;
            if self.begun == shape.orbits.len() || self.dig.target == Some(self.count) {
                return None;
            }
            let next = shape.orbits[usize::from(self.dig.order[self.begun])];
            let size = next.cells().len() as u8;
            self.begun += 1;
            self.loners_left -= u8::from(size == 1);
            let worth_trying =
                self.dig.puzzle.0[usize::from(next.cells()[0])] != 0 && self.may_drop(size, shape);
            (self.orbit, self.gone) = (if worth_trying { next } else { Orbit::NONE }, 0);
        }
    }

    /// Whether whole orbits could still lead to the target if one of this size went.
    #[inline(always)]
    fn may_drop(&self, size: u8, shape: &Shape<'_>) -> bool {
        self.dig.target.is_none_or(|target| {
            let excess = self.count.checked_sub(target + size);
            excess.is_some_and(|excess| excess & (shape.largest - 1) <= self.loners_left)
        })
    }

    #[inline(always)]
    fn restore_orbit(&mut self) {
        for &cell in &self.orbit.cells()[..self.gone] {
            let cell = usize::from(cell);
            self.dig.puzzle.0[cell] = self.dig.solution.0[cell];
            self.clues.toggle(cell, self.dig.solution.0[cell]);
        }
        (self.orbit, self.gone) = (Orbit::NONE, 0);
    }
}
