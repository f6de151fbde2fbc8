//! Feeds the lanes the uniqueness tests that drop clues from puzzles.
//!
//! A clue can go when no solution contradicts it once it is gone. For a digit in a cell, that is a search with
//! the digit forbidden there. A clue of pencilmarks is a candidate that is struck out, and its test is a search
//! with that candidate placed.

use super::kernel::Masks;
use super::solve::runs;
use super::{AnyLanes, LANES};
use crate::any_grid::{AnyGrid, Kind};
use crate::cancel::Cancelled;
use crate::engine::crew::AfterSolution;
use crate::engine::driver::{Driver, Node, Start};
use crate::random::Random;
use crate::status::Status;
use crate::symmetry::{Orbit, Symmetry};
use fearless_simd::Simd;

/// In a 12x12 or 16x16 puzzle, a clue stays if its test takes more guesses than this.
///
/// A test that finds no solution makes the same guesses however its lanes share it, so the verdict is the same on
/// every machine. The number is part of every seed's stream.
pub const GUESS_LIMIT: u64 = 1000;

/// The sets of clues that stay or go together. A clue is a cell, or for pencilmarks nine times a cell plus a bit.
pub struct Orbits(Vec<Vec<usize>>);

impl Orbits {
    pub fn new(kind: Kind, symmetry: Symmetry) -> Orbits {
        if kind == Kind::Pencilmarks {
            return Orbits((0..kind.values()).map(|clue| vec![clue]).collect());
        }
        // The order of an orbit's tests is part of every seed's stream, through `GUESS_LIMIT`.
        let sorted = |orbit: &Orbit| {
            let mut cells: Vec<_> = orbit.cells().iter().map(|&cell| usize::from(cell)).collect();
            cells.sort_unstable();
            cells
        };
        Orbits(symmetry.orbits_in(kind.size().side()).iter().map(sorted).collect())
    }

    /// Whole orbits add up to a multiple of this.
    pub(crate) fn step(&self) -> usize {
        self.0.iter().map(Vec::len).min().unwrap_or(1)
    }
}

/// A puzzle with one solution, and the order in which to try its clues.
pub struct AnyReduction {
    /// The puzzle's place in the caller's list, and the number of the attempt.
    pub tag: (usize, u64),
    pub puzzle: AnyGrid,
    pub solution: AnyGrid,
    /// No fewer clues than this are left.
    pub target: usize,
    /// The orbits' indices, the first to try last.
    order: Vec<u16>,
    guess_limit: u64,
}

impl AnyReduction {
    /// A reduction that drops as many clues as it can, in random order.
    pub fn shuffled(
        tag: (usize, u64),
        puzzle: AnyGrid,
        solution: AnyGrid,
        orbits: &Orbits,
        random: &mut Random,
    ) -> AnyReduction {
        let mut order: Vec<_> = (0..orbits.0.len() as u16).collect();
        for last in 1..order.len() {
            order.swap(last, random.below(last as u64 + 1) as usize);
        }
        let guess_limit = if puzzle.size().side() > 9 { GUESS_LIMIT } else { u64::MAX };
        AnyReduction { tag, puzzle, solution, target: 0, order, guess_limit }
    }

    /// A reduction that drops a single clue if any can go, however long it takes to tell.
    fn of_one_clue(tag: (usize, u64), puzzle: AnyGrid, solution: AnyGrid, orbits: &Orbits) -> AnyReduction {
        let (target, order) = (puzzle.clues().saturating_sub(1), (0..orbits.0.len() as u16).collect());
        AnyReduction { tag, puzzle, solution, target, order, guess_limit: u64::MAX }
    }

    /// A clue's cell, and the candidates that it strikes out there.
    fn struck_by(&self, clue: usize) -> (usize, u16) {
        match self.puzzle.kind() {
            Kind::Pencilmarks => (clue / 9, 1 << (clue % 9)),
            Kind::Clues(size) => (clue, size.all_digits() ^ self.solution.candidates(clue)),
        }
    }

    fn has(&self, clue: usize) -> bool {
        let (cell, struck) = self.struck_by(clue);
        self.puzzle.candidates(cell) & struck == 0
    }

    fn toggle(&mut self, clue: usize) {
        let (cell, struck) = self.struck_by(clue);
        self.puzzle.set_candidates(cell, self.puzzle.candidates(cell) ^ struck);
    }
}

/// Takes back a reduction that is done, if there is one, and hands out the next. They come back in any order.
type Exchange<'a> = &'a mut dyn FnMut(Option<&AnyReduction>) -> Option<AnyReduction>;

impl AnyLanes {
    /// Drops from each reduction, orbit by orbit, the clues that can go. All the puzzles are of one kind.
    pub fn reduce(&mut self, kind: Kind, orbits: &Orbits, exchange: Exchange<'_>) -> Result<(), Cancelled> {
        let (slots, ready) = ([const { None }; LANES], (0..LANES).rev().collect());
        self.run(kind.size(), &mut Reduce { orbits, exchange, slots, ready })
    }

    /// Replaces the solution of each puzzle that has succeeded with what is left of the puzzle. Clues go in the
    /// random `order` of the puzzle's place. Without one, a single clue goes if any can.
    pub fn reduce_each(
        &mut self,
        puzzles: &[AnyGrid],
        solutions: &mut [AnyGrid],
        statuses: &[Status],
        order: Option<&dyn Fn(usize) -> Random>,
    ) -> Result<(), Cancelled> {
        for (mut waiting, kind) in runs(puzzles) {
            let orbits = &Orbits::new(kind, Symmetry::None);
            self.reduce(kind, orbits, &mut |done| {
                if let Some(done) = done {
                    solutions[done.tag.0] = done.puzzle;
                }
                let at = waiting.find(|&at| statuses[at].is_success())?;
                let (tag, puzzle, solution) = ((at, 0), puzzles[at], solutions[at]);
                Some(match order {
                    Some(random) => AnyReduction::shuffled(tag, puzzle, solution, orbits, &mut random(at)),
                    None => AnyReduction::of_one_clue(tag, puzzle, solution, orbits),
                })
            })?;
        }
        Ok(())
    }
}

struct Reduce<'a> {
    orbits: &'a Orbits,
    exchange: Exchange<'a>,
    /// The reductions under way, by ticket, and the slots that have no test running.
    slots: [Option<Progress<'a>>; LANES],
    ready: Vec<usize>,
}

/// A reduction under way.
struct Progress<'a> {
    reduction: AnyReduction,
    /// The number of clues, counting all those of `orbit`.
    clues: usize,
    /// The orbit that is being tried, and how many of its clues are gone. The last of those is under test.
    orbit: &'a [usize],
    gone: usize,
    guesses: u64,
}

impl<'a> Progress<'a> {
    /// Drops the next clue that is to be tested, and returns it.
    fn next_clue(&mut self, orbits: &'a Orbits) -> Option<usize> {
        while self.gone == self.orbit.len() {
            self.clues -= self.gone;
            let next = orbits.0[usize::from(self.reduction.order.pop()?)].as_slice();
            let may_go = self.reduction.has(next[0]) && self.clues >= self.reduction.target + next.len();
            (self.orbit, self.gone) = (if may_go { next } else { &[] }, 0);
        }
        let clue = self.orbit[self.gone];
        self.reduction.toggle(clue);
        (self.gone, self.guesses) = (self.gone + 1, 0);
        Some(clue)
    }

    fn restore_orbit(&mut self) {
        self.orbit[..self.gone].iter().for_each(|&clue| self.reduction.toggle(clue));
        (self.orbit, self.gone) = (&[], 0);
    }
}

impl Driver<Masks> for Reduce<'_> {
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, _: usize, first: &mut Masks) -> Option<Start<Masks>> {
        loop {
            let ticket = *self.ready.last()?;
            let held = &mut self.slots[ticket];
            if let Some(progress) = held
                && let Some(clue) = progress.next_clue(self.orbits)
            {
                let (cell, struck) = progress.reduction.struck_by(clue);
                first.set_to(simd, &progress.reduction.puzzle);
                first.cells[cell] = struck;
                self.ready.pop();
                return Some(Start { ticket, second: None });
            }
            // A reduction that comes back leads to at most one more, so a slot that gets none is not needed again.
            let Some(reduction) = (self.exchange)(held.as_ref().map(|done| &done.reduction)) else {
                self.ready.pop();
                continue;
            };
            *held = Some(Progress {
                clues: reduction.puzzle.clues(),
                reduction,
                orbit: &[],
                gone: 0,
                guesses: 0,
            });
        }
    }

    fn solution<S: Simd>(&mut self, _: S, slot: usize, _: &Masks) -> AfterSolution {
        self.slots[slot].iter_mut().for_each(Progress::restore_orbit);
        AfterSolution::Stop
    }

    fn ended(&mut self, slot: usize) {
        self.ready.push(slot);
    }

    /// Pruning saves guesses, so it would change which tests reach their limit.
    fn may_prune(&self, slot: usize) -> bool {
        self.slots[slot].as_ref().is_none_or(|progress| progress.reduction.guess_limit == u64::MAX)
    }

    fn guess(&mut self, slot: usize) -> bool {
        let Some(progress) = &mut self.slots[slot] else { return false };
        progress.guesses += 1;
        let is_within_limit = progress.guesses <= progress.reduction.guess_limit;
        if !is_within_limit {
            progress.restore_orbit();
        }
        is_within_limit
    }
}
