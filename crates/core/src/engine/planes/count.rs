//! Counts solutions on the planes, in parts that threads can share.

use super::Planes;
use super::kernel::Pace;
use super::state::State;
use crate::cancel::Cancelled;
use crate::engine::driver::{self, Count};
use crate::grid::Grid;

/// In a shorter list, the lanes try each puzzle first. They settle one that has fewer solutions than `FEW`.
const FEWEST: usize = 128;
const FEW: u64 = 128;

/// A part of one puzzle's search, which any thread may count.
pub type Part = driver::Part<State>;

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
        let mut driver = Count::new(puzzles, parts, counts, limit, patience);
        self.run(Pace::Short, &mut driver)?;
        let mut left = driver.left;
        left.extend(parts);
        Ok(left)
    }
}
