//! Feeds the lanes the uniqueness tests that drop clues from puzzles.
//!
//! A clue can go when the puzzle, with that digit forbidden in that cell, has no solution. Only that
//! yes or no comes from the search, so the result does not depend on how the engine guesses.

use super::Lanes;
use super::backend::MAX_LANES;
use super::candidates::{ALL, Candidates, MASK_OF};
use super::search::{Then, Work};
use crate::engine::{Cancel, Cancelled};
use crate::grid::{Grid, box_of};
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
            if let Some(cell) = pit.next_test(&self.shape) {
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
            pit.restore_orbit(&self.shape);
        }
        Then::Stop
    }

    fn pause(&mut self) -> bool {
        self.cancel.is_set()
    }

    /// A second solution, if there is one, mostly agrees with the first.
    #[inline(always)]
    fn guess(&mut self, slot: usize, cell: usize, mask: u16) -> u16 {
        let known = self.pits[slot].as_ref().map_or(0, |pit| MASK_OF[usize::from(pit.dig.solution.0[cell])]);
        if mask & known != 0 { known } else { mask & mask.wrapping_neg() }
    }
}

/// A dig under way.
struct Pit {
    dig: Dig,
    clues: Clues,
    /// How many orbits were begun, and how many cells of the last one are gone and still to go.
    begun: usize,
    gone: usize,
    to_go: usize,
    loners_left: u8,
}

impl Pit {
    #[inline(always)]
    fn new(dig: Dig, shape: &Shape<'_>) -> Pit {
        let mut clues = Clues::FULL;
        if dig.puzzle != dig.solution {
            for cell in (0..81).filter(|&cell| dig.puzzle.0[cell] == 0) {
                clues.toggle(cell, dig.solution.0[cell]);
            }
        }
        Pit { dig, clues, begun: 0, gone: 0, to_go: 0, loners_left: shape.loners }
    }

    #[inline(always)]
    fn orbit<'a>(&self, shape: &Shape<'a>) -> &'a [u8] {
        shape.orbits[usize::from(self.dig.order[self.begun - 1])].cells()
    }

    /// Drops clues until it has dropped one that takes a search to justify, and returns its cell.
    #[inline(always)]
    fn next_test(&mut self, shape: &Shape<'_>) -> Option<usize> {
        loop {
            while self.to_go == 0 {
                if self.begun == shape.orbits.len() || self.dig.target == Some(self.clues.count) {
                    return None;
                }
                self.begun += 1;
                let orbit = self.orbit(shape);
                self.loners_left -= u8::from(orbit.len() == 1);
                if self.dig.puzzle.0[usize::from(orbit[0])] != 0 && self.may_drop(orbit.len() as u8, shape) {
                    (self.gone, self.to_go) = (0, orbit.len());
                }
            }
            let cell = usize::from(self.orbit(shape)[self.gone]);
            let digit = std::mem::take(&mut self.dig.puzzle.0[cell]);
            (self.gone, self.to_go) = (self.gone + 1, self.to_go - 1);
            self.clues.toggle(cell, digit);
            if !self.clues.force(cell, digit) {
                return Some(cell);
            }
        }
    }

    /// Whether whole orbits could still lead to the target if one of this size went.
    #[inline(always)]
    fn may_drop(&self, size: u8, shape: &Shape<'_>) -> bool {
        self.dig.target.is_none_or(|target| {
            let excess = self.clues.count.checked_sub(target + size);
            excess.is_some_and(|excess| excess & (shape.largest - 1) <= self.loners_left)
        })
    }

    #[inline(always)]
    fn restore_orbit(&mut self, shape: &Shape<'_>) {
        for &cell in &self.orbit(shape)[..self.gone] {
            let cell = usize::from(cell);
            self.dig.puzzle.0[cell] = self.dig.solution.0[cell];
            self.clues.toggle(cell, self.dig.solution.0[cell]);
        }
        self.to_go = 0;
    }
}

/// The cells of each cell's row, column and box, a bit for each.
const AROUND: [[u128; 3]; 81] = {
    let mut around = [[0; 3]; 81];
    let mut at = 0;
    while at < 81 * 81 {
        let (cell, other) = (at / 81, at % 81);
        around[cell][0] |= ((cell / 9 == other / 9) as u128) << other;
        around[cell][1] |= ((cell % 9 == other % 9) as u128) << other;
        around[cell][2] |= ((box_of(cell) == box_of(other)) as u128) << other;
        at += 1;
    }
    around
};

/// What the clues leave open. It settles most tests without a search.
struct Clues {
    count: u8,
    blanks: u128,
    /// For each digit, the cells of the rows, the columns and the boxes that have no such clue.
    lacking: [[u128; 3]; 10],
    /// The digits that are no clue in each row, column and box.
    missing: [[u16; 9]; 3],
}

impl Clues {
    const FULL: Clues = Clues { count: 81, blanks: 0, lacking: [[0; 3]; 10], missing: [[0; 9]; 3] };

    /// Drops a clue, or puts it back.
    #[inline(always)]
    fn toggle(&mut self, cell: usize, digit: u8) {
        let around = &AROUND[cell];
        let only = around[0] & around[1];
        self.count = if self.blanks & only == 0 { self.count - 1 } else { self.count + 1 };
        self.blanks ^= only;
        for (kind, unit) in [cell / 9, cell % 9, box_of(cell)].into_iter().enumerate() {
            self.lacking[usize::from(digit)][kind] ^= around[kind];
            self.missing[kind][unit] ^= 1 << digit;
        }
    }

    /// Whether the digit is a naked or hidden single in this blank cell.
    #[inline(always)]
    fn force(&self, cell: usize, digit: u8) -> bool {
        let [rows, columns, boxes] = &self.missing;
        let naked = rows[cell / 9] & columns[cell % 9] & boxes[box_of(cell)] == 1 << digit;
        let ([rows, columns, boxes], around) = (&self.lacking[usize::from(digit)], &AROUND[cell]);
        let elsewhere = self.blanks & rows & columns & boxes & !(around[0] & around[1]);
        naked | (elsewhere & around[0] == 0) | (elsewhere & around[1] == 0) | (elsewhere & around[2] == 0)
    }
}
