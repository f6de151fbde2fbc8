//! Feeds the lanes the uniqueness tests that drop clues from puzzles.
//!
//! A clue can go when no solution contradicts it once it is gone. For a digit in a cell, that is a search with
//! the digit forbidden there. A clue of pencilmarks is a candidate that is struck out, and its test is a search
//! with that candidate placed.

use super::AnyLanes;
use super::kernel::Masks;
use super::solve::runs;
use crate::any_grid::{AnyGrid, Kind, Size};
use crate::cancel::Cancelled;
use crate::engine::crew::{AfterSolution, Stack};
use crate::engine::driver::{Driver, Node};
use crate::random::Random;
use crate::status::Status;
use crate::symmetry::{Orbit, Symmetry};
use fearless_simd::Simd;

/// In a 12x12 or 16x16 puzzle, a clue stays if its test takes more guesses than this.
///
/// A test that finds no solution makes the same guesses however its lanes share it, so the verdict is the same on
/// every machine. The number is part of every seed's stream.
const GUESS_LIMIT: u64 = 1000;

/// The sets of clues that stay or go together. A clue is a cell, or for pencilmarks nine times a cell plus a bit.
pub(crate) fn orbits(kind: Kind, symmetry: Symmetry) -> Vec<Vec<usize>> {
    let cells = |orbit: &Orbit| orbit.cells().iter().map(|&cell| cell.into()).collect();
    match kind {
        Kind::Pencilmarks => (0..kind.values()).map(|clue| vec![clue]).collect(),
        Kind::Clues(size) => symmetry.orbits_in(size.side()).iter().map(cells).collect(),
    }
}

/// A puzzle with one solution, on its way to fewer clues.
pub(crate) struct AnyReduction<'a> {
    pub puzzle: AnyGrid,
    pub solution: AnyGrid,
    /// How many more clues may go, counting those of `orbit`.
    pub spare: usize,
    /// The orbits that are still to try, the next one last.
    waiting: Vec<&'a [usize]>,
    /// The orbit that is being tried, and how many of its clues are gone. The last of those is under test.
    orbit: &'a [usize],
    gone: usize,
    /// The guesses of that test, and the most that a test may take.
    guesses: u64,
    guess_limit: u64,
}

impl<'a> AnyReduction<'a> {
    /// With a `random` order, it drops as many clues as it can. Without, it drops a single clue if any can go, however
    /// long it takes to tell.
    pub fn new(
        puzzle: AnyGrid,
        solution: AnyGrid,
        orbits: &'a [Vec<usize>],
        random: Option<&mut Random>,
    ) -> Self {
        let (mut waiting, mut spare, mut guess_limit) =
            (Vec::from_iter(orbits.iter().map(Vec::as_slice)), 1, u64::MAX);
        if let Some(random) = random {
            (1..waiting.len()).for_each(|last| waiting.swap(last, random.below(last as u64 + 1) as usize));
            spare = puzzle.clues();
            guess_limit = if puzzle.size().side() > 9 { GUESS_LIMIT } else { u64::MAX };
        }
        AnyReduction { puzzle, solution, spare, waiting, orbit: &[], gone: 0, guesses: 0, guess_limit }
    }

    /// A clue's cell, and the candidates that it strikes out there.
    fn struck_by(&self, clue: usize) -> (usize, u16) {
        match self.puzzle.kind() {
            Kind::Pencilmarks => (clue / 9, 1 << (clue % 9)),
            Kind::Clues(size) => (clue, size.all_digits() ^ self.solution.candidates(clue)),
        }
    }

    /// Drops a clue, or puts it back.
    fn toggle(&mut self, clue: usize) {
        let (cell, struck) = self.struck_by(clue);
        self.puzzle.set_candidates(cell, self.puzzle.candidates(cell) ^ struck);
    }

    /// Drops the next clue that is to be tested, and returns it.
    fn next_clue(&mut self) -> Option<usize> {
        while self.gone == self.orbit.len() {
            self.spare -= self.gone;
            let next = self.waiting.pop()?;
            let (cell, struck) = self.struck_by(next[0]);
            let may_go = self.puzzle.candidates(cell) & struck == 0 && self.spare >= next.len();
            (self.orbit, self.gone) = (if may_go { next } else { &[] }, 0);
        }
        let clue = self.orbit[self.gone];
        self.toggle(clue);
        (self.gone, self.guesses) = (self.gone + 1, 0);
        Some(clue)
    }

    fn restore_orbit(&mut self) {
        self.orbit[..self.gone].iter().for_each(|&clue| self.toggle(clue));
        (self.orbit, self.gone) = (&[], 0);
    }
}

impl AnyLanes {
    /// Drops from each puzzle, orbit by orbit, the clues that can go.
    pub(crate) fn reduce(&mut self, size: Size, reductions: &mut [AnyReduction]) -> Result<(), Cancelled> {
        self.run(size, &mut Reduce { ready: (0..reductions.len()).rev().collect(), reductions })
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
        for (run, kind) in runs(puzzles) {
            let (orbits, places) =
                (orbits(kind, Symmetry::None), run.filter(|&at| statuses[at].is_success()));
            let new = |at: usize| {
                AnyReduction::new(puzzles[at], solutions[at], &orbits, order.map(|of| of(at)).as_mut())
            };
            let mut reductions: Vec<_> = places.clone().map(new).collect();
            self.reduce(kind.size(), &mut reductions)?;
            places.zip(&reductions).for_each(|(at, reduction)| solutions[at] = reduction.puzzle);
        }
        Ok(())
    }
}

/// The driver. A ticket is a reduction's index.
struct Reduce<'a, 'b> {
    reductions: &'a mut [AnyReduction<'b>],
    /// The reductions that are unfinished and have no test running, the next one last.
    ready: Vec<usize>,
}

impl Driver<Masks> for Reduce<'_, '_> {
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, first: &mut Masks, _: &mut Stack<'_, Masks>) -> Option<usize> {
        loop {
            let ticket = self.ready.pop()?;
            let reduction = &mut self.reductions[ticket];
            if let Some(clue) = reduction.next_clue() {
                let (cell, struck) = reduction.struck_by(clue);
                first.set_to(simd, &reduction.puzzle);
                first.cells[cell] = struck;
                return Some(ticket);
            }
        }
    }

    fn solution<S: Simd>(&mut self, _: S, ticket: usize, _: &Masks) -> AfterSolution {
        self.reductions[ticket].restore_orbit();
        AfterSolution::Stop
    }

    fn ended(&mut self, ticket: usize) {
        self.ready.push(ticket);
    }

    /// Pruning saves guesses, so it would change which tests reach their limit.
    fn may_prune(&self, ticket: usize) -> bool {
        self.reductions[ticket].guess_limit == u64::MAX
    }

    fn guess(&mut self, ticket: usize) -> bool {
        let reduction = &mut self.reductions[ticket];
        reduction.guesses += 1;
        let is_within_limit = reduction.guesses <= reduction.guess_limit;
        if !is_within_limit {
            reduction.restore_orbit();
        }
        is_within_limit
    }
}
