//! Feeds the planes the uniqueness tests that drop clues from puzzles.
//!
//! A clue can go when the puzzle, with that digit forbidden in that cell, has no solution. Only that
//! yes or no comes from the search, so the result does not depend on how the engine guesses.

use super::Planes;
use super::board::lanes;
use super::clues::Clues;
use super::kernel::{self, Pace, lanes_at};
use super::state::State;
use crate::cancel::Cancelled;
use crate::engine::crew::{AfterSolution, Stack};
use crate::engine::driver::Driver;
use crate::engine::lanes::Lanes;
use crate::grid::Grid;
use crate::symmetry::Orbit;
use fearless_simd::{Simd, dispatch};

/// The last so many reductions of a list, or those that would fill half of the planes, are finished one by one.
/// A round costs the same for few as for many.
const FEWEST: usize = 128;

/// A puzzle with one solution, and the order in which to try its clues.
#[derive(Clone, Copy)]
pub struct Reduction {
    pub puzzle: Grid,
    pub solution: Grid,
    /// The orbits' indices. Those that hold no clue are passed over.
    pub order: [u8; 81],
    /// Stop at exactly this many clues, if they can be reached.
    pub target: Option<u8>,
}

impl Reduction {
    /// A reduction that tries every clue, in reading order.
    pub fn new(puzzle: Grid, solution: Grid) -> Reduction {
        Reduction { puzzle, solution, order: std::array::from_fn(|orbit| orbit as u8), target: None }
    }
}

impl Planes {
    /// Drops from each puzzle, orbit by orbit, the clues that can go. Returns what is left of each.
    pub fn reduce_each(
        &mut self,
        orbits: &[Orbit],
        reductions: &mut dyn Iterator<Item = Reduction>,
    ) -> Result<Vec<Grid>, Cancelled> {
        if let Some(done) = self.accelerate(|gpu, planes| gpu.reduce_each(planes, orbits, reductions)) {
            return done;
        }
        let lengths = || orbits.iter().map(|orbit| orbit.cells().len() as u8);
        let sizes = OrbitSizes {
            orbits,
            step: lengths().filter(|&size| size > 1).min().unwrap_or(1),
            single_cells: lengths().filter(|&size| size == 1).count() as u8,
        };
        let (level, cancel) = (self.level(), self.lanes.cancel.clone());
        let (mut left, mut reductions) = (Vec::with_capacity(reductions.size_hint().0), reductions.fuse());
        let first = reductions.by_ref().take(lanes_at(level));
        let slots: Vec<_> =
            first.map(|reduction| ReductionState::new(&mut left, reduction, &sizes)).collect();
        let (ready, active) = ((0..slots.len()).collect(), slots.len());
        let mut driver = Reduce { sizes, lanes: &mut self.lanes, reductions, slots, ready, active, left };
        dispatch!(level, simd => kernel::run(simd, &mut self.crew, Pace::Short, &cancel, &mut driver))?;
        Ok(driver.left)
    }
}

struct OrbitSizes<'a> {
    orbits: &'a [Orbit],
    /// Every orbit's size is a multiple of this power of two, but for the `single_cells`.
    step: u8,
    single_cells: u8,
}

struct Reduce<'a, 'b> {
    sizes: OrbitSizes<'a>,
    lanes: &'a mut Lanes,
    reductions: std::iter::Fuse<&'a mut (dyn Iterator<Item = Reduction> + 'b)>,
    /// The reductions under way, by ticket, and those of them whose last test has ended.
    slots: Vec<ReductionState<'a>>,
    ready: Vec<usize>,
    /// How many of the slots are in use.
    active: usize,
    /// What is left of each puzzle.
    left: Vec<Grid>,
}

impl Driver<State> for Reduce<'_, '_> {
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, first: &mut State, stack: &mut Stack<'_, State>) -> Option<usize> {
        loop {
            let ticket = *self.ready.last()?;
            let state = &mut self.slots[ticket];
            let Some((cell, places)) = state.next_test(simd, &self.sizes) else {
                self.left[state.index] = state.reduction.puzzle;
                if let Some(next) = self.reductions.next() {
                    *state = ReductionState::new(&mut self.left, next, &self.sizes);
                } else {
                    self.ready.pop();
                    self.active -= 1;
                }
                continue;
            };
            let (puzzle, digit) = (&state.reduction.puzzle, state.reduction.solution.0[cell]);
            if self.active >= FEWEST.min(lanes::<S>() / 2) {
                self.ready.pop();
                let second;
                (*first, second) =
                    State::of(simd, puzzle).elsewhere(simd, cell, usize::from(digit - 1), places);
                if let Some(second) = second {
                    *stack.push() = second;
                }
                return Some(ticket);
            } else if self.lanes.find(puzzle, Some((cell, digit)), 1).count > 0 {
                state.restore_orbit();
            }
        }
    }

    #[inline(always)]
    fn solution<S: Simd>(&mut self, _: S, ticket: usize, _: &State) -> AfterSolution {
        self.slots[ticket].restore_orbit();
        AfterSolution::Stop
    }

    #[inline(always)]
    fn ended(&mut self, ticket: usize) {
        self.ready.push(ticket);
    }
}

/// A reduction under way.
struct ReductionState<'a> {
    /// Its place in the list.
    index: usize,
    reduction: Reduction,
    clues: Clues,
    /// The number of clues, counting those of an orbit that is being tried.
    count: u8,
    /// How many orbits were begun.
    begun: usize,
    /// The orbit that is being tried, and how many of its cells are gone.
    orbit: &'a [u8],
    gone: usize,
    single_cells_left: u8,
}

impl<'a> ReductionState<'a> {
    /// It takes the next place in `results`.
    #[inline(always)]
    fn new(results: &mut Vec<Grid>, reduction: Reduction, sizes: &OrbitSizes<'_>) -> Self {
        results.push(reduction.puzzle);
        let mut clues = Clues::all_of(&reduction.solution);
        if reduction.puzzle != reduction.solution {
            for cell in (0..81).filter(|&cell| reduction.puzzle.0[cell] == 0) {
                clues.toggle(cell, reduction.solution.0[cell]);
            }
        }
        ReductionState {
            index: results.len() - 1,
            reduction,
            clues,
            count: reduction.puzzle.clues() as u8,
            begun: 0,
            orbit: &[],
            gone: 0,
            single_cells_left: sizes.single_cells,
        }
    }

    /// Drops clues until it has dropped one that takes a search to justify.
    /// Returns its cell, and the other places of its digit in the box.
    #[inline(always)]
    fn next_test<S: Simd>(&mut self, simd: S, sizes: &OrbitSizes<'a>) -> Option<(usize, u32)> {
        loop {
            while let Some(&cell) = self.orbit.get(self.gone) {
                let cell = usize::from(cell);
                let digit = std::mem::take(&mut self.reduction.puzzle.0[cell]);
                self.gone += 1;
                self.clues.toggle(cell, digit);
                let places = self.clues.other_places(cell, digit);
                if places == 0 {
                    continue;
                } else if !self.clues.allow_swap(simd, cell, digit) {
                    return Some((cell, places));
                }
                self.restore_orbit();
            }
            self.count -= self.gone as u8;
            if self.begun == sizes.orbits.len() || self.reduction.target == Some(self.count) {
                return None;
            }
            let next = sizes.orbits[usize::from(self.reduction.order[self.begun])].cells();
            let size = next.len() as u8;
            self.begun += 1;
            self.single_cells_left -= u8::from(size == 1);
            let worth_trying =
                self.reduction.puzzle.0[usize::from(next[0])] != 0 && self.may_drop(size, sizes);
            (self.orbit, self.gone) = (if worth_trying { next } else { &[] }, 0);
        }
    }

    /// Whether whole orbits could still lead to the target if one of this size went.
    #[inline(always)]
    fn may_drop(&self, size: u8, sizes: &OrbitSizes<'_>) -> bool {
        self.reduction.target.is_none_or(|target| {
            let excess = self.count.checked_sub(target + size);
            excess.is_some_and(|excess| excess & (sizes.step - 1) <= self.single_cells_left)
        })
    }

    #[inline(always)]
    fn restore_orbit(&mut self) {
        for &cell in &self.orbit[..self.gone] {
            let cell = usize::from(cell);
            self.reduction.puzzle.0[cell] = self.reduction.solution.0[cell];
            self.clues.toggle(cell, self.reduction.solution.0[cell]);
        }
        (self.orbit, self.gone) = (&[], 0);
    }
}
