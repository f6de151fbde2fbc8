//! Feeds the planes searches whose solutions are only counted.

use super::Planes;
use super::kernel::Pace;
use super::state::State;
use crate::cancel::Cancelled;
use crate::engine::crew::AfterSolution;
use crate::engine::driver::{Driver, Node, Start};
use crate::grid::Grid;
use fearless_simd::Simd;

/// In a shorter list, the lanes try each puzzle first. They settle one that has fewer solutions than `FEW`.
const FEWEST: usize = 128;
const FEW: u64 = 128;

/// A part of one puzzle's search. Parts share no solution, so their counts add up.
#[derive(Clone, Copy)]
pub struct Part {
    puzzle: usize,
    /// What is left of it; `None` for all of it.
    rest: Option<State>,
}

impl Part {
    pub(super) fn whole(puzzle: usize) -> Part {
        Part { puzzle, rest: None }
    }
}

impl Planes {
    /// Each puzzle's number of solutions, up to `limit`. After `patience` tenths of a millisecond or so it stops,
    /// and also returns the parts that are left for [`Planes::count_parts`].
    pub fn count(
        &mut self,
        puzzles: &[Grid],
        limit: u64,
        patience: u64,
    ) -> Result<(Vec<u64>, Vec<Part>), Cancelled> {
        let mut counts = vec![0; puzzles.len()];
        let mut tried = 0;
        while puzzles.len() < FEWEST && tried < puzzles.len() {
            let count = self.lanes.find(&puzzles[tried], None, limit.min(FEW)).count;
            if count == FEW && limit > FEW {
                break;
            }
            (counts[tried], tried) = (count, tried + 1);
        }
        let mut parts = (tried..puzzles.len()).map(Part::whole);
        self.count_parts(puzzles, &mut parts, &mut counts, limit, patience).map(|left| (counts, left))
    }

    /// Goes on with a count: adds the solutions of `parts` to `counts`, and returns the parts that are left.
    pub fn count_parts(
        &mut self,
        puzzles: &[Grid],
        parts: &mut dyn Iterator<Item = Part>,
        counts: &mut [u64],
        limit: u64,
        patience: u64,
    ) -> Result<Vec<Part>, Cancelled> {
        let mut driver =
            Count { puzzles, parts, counts, limit, patience, has_found: false, left: Vec::new() };
        self.run(Pace::Short, &mut driver);
        driver.left.extend(driver.parts);
        self.check().map(|()| driver.left)
    }
}

struct Count<'a> {
    puzzles: &'a [Grid],
    parts: &'a mut dyn Iterator<Item = Part>,
    counts: &'a mut [u64],
    limit: u64,
    patience: u64,
    /// Whether there was a solution since the last question of a pause.
    has_found: bool,
    left: Vec<Part>,
}

impl Driver<State> for Count<'_> {
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S) -> Option<Start<State>> {
        loop {
            let Part { puzzle, rest } = self.parts.next()?;
            if self.counts[puzzle] < self.limit {
                let first = match rest {
                    Some(rest) => rest,
                    None => State::of(simd, &self.puzzles[puzzle]),
                };
                return Some(Start { ticket: puzzle, first, second: None });
            }
        }
    }

    #[inline(always)]
    fn solution<S: Simd>(&mut self, _: S, puzzle: usize, _: &State) -> AfterSolution {
        self.has_found = true;
        let count = &mut self.counts[puzzle];
        *count += u64::from(*count < self.limit);
        if *count < self.limit { AfterSolution::Continue } else { AfterSolution::Stop }
    }

    /// Time without any solution does not count. A pause then would keep stuck lanes from ever being pruned.
    fn pause(&mut self) -> bool {
        self.patience = self.patience.saturating_sub(std::mem::take(&mut self.has_found).into());
        self.patience == 0
    }

    fn leftover(&mut self, puzzle: usize, part: &State) {
        self.left.push(Part { puzzle, rest: Some(*part) });
    }
}
