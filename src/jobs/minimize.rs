//! Dropping clues from given puzzles.

use super::Worker;
use super::solve::{Grids, only_solutions};
use crate::engine::Cancelled;
use crate::engine::lanes::{Dig, Quarry};
use crate::grid::Grid;
use crate::pattern::Symmetry;
use crate::random::{Purpose, Random};

/// Drops clues in an order that depends on the seed and on `index` of a puzzle's place in `puzzles`.
pub(crate) fn minimize(
    worker: &mut Worker<'_>,
    puzzles: &[Grid],
    seed: u64,
    index: impl Fn(usize) -> u64,
) -> Result<Grids, Cancelled> {
    let mut out = only_solutions(worker, puzzles)?;
    dig_each(worker, puzzles, &mut out, |dig| {
        Random::new(Purpose::Minimize, seed, index(dig.tag.0), 0).shuffle(&mut dig.order);
    })?;
    Ok(out)
}

/// Replaces each solution in `solved` with what is left of its puzzle after a dig that `plan` has set up.
pub(super) fn dig_each(
    worker: &mut Worker<'_>,
    puzzles: &[Grid],
    solved: &mut Grids,
    plan: impl Fn(&mut Dig),
) -> Result<(), Cancelled> {
    worker.solver.lanes.dig(&Symmetry::None.orbits(), &mut Given { puzzles, solved, plan, taken: 0 })
}

struct Given<'a, P> {
    puzzles: &'a [Grid],
    solved: &'a mut Grids,
    plan: P,
    taken: usize,
}

impl<P: Fn(&mut Dig)> Quarry for Given<'_, P> {
    fn next(&mut self) -> Option<Dig> {
        let at = (self.taken..self.puzzles.len()).find(|&at| self.solved.statuses[at].is_success())?;
        self.taken = at + 1;
        let mut dig = Dig::new((at, 0), self.puzzles[at], self.solved.grids[at]);
        (self.plan)(&mut dig);
        Some(dig)
    }

    fn done(&mut self, dig: &Dig) {
        self.solved.grids[dig.tag.0] = dig.puzzle;
    }
}
