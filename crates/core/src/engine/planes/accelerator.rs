//! Lets a device share the planes' work, without their callers knowing.

use super::{Planes, Reduction};
use crate::cancel::Cancelled;
use crate::engine::{Goal, Solver};
use crate::grid::Grid;
use crate::status::Status;
use crate::symmetry::Orbit;

/// A way to count each puzzle's solutions on the CPU.
pub type CountOnCpu<'a> = dyn FnMut(&[Grid]) -> Result<Vec<u64>, Cancelled> + 'a;

/// Takes over the calls of [`Planes`] that have the same names, and gives the same results. The planes that it
/// is handed have no accelerator, so it can leave any part of a call to them.
pub trait Accelerator: Send + Sync {
    /// Whether a device is taking part of the work. Lists should then be as long as memory allows.
    fn wants_long_lists(&self) -> bool;

    fn solve(
        &mut self,
        solver: &mut dyn Solver,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) -> Result<(), Cancelled>;

    /// Each puzzle's number of solutions up to `limit`, as `on_cpu` gives it.
    fn count(
        &mut self,
        puzzles: &[Grid],
        limit: u64,
        on_cpu: &mut CountOnCpu<'_>,
    ) -> Result<Vec<u64>, Cancelled>;

    fn reduce_each(
        &mut self,
        planes: &mut Planes,
        orbits: &[Orbit],
        reductions: &mut dyn Iterator<Item = Reduction>,
    ) -> Result<Vec<Grid>, Cancelled>;
}

impl Planes {
    pub fn set_accelerator(&mut self, accelerator: Option<Box<dyn Accelerator>>) {
        self.accelerator = accelerator;
    }

    /// See [`Accelerator::wants_long_lists`].
    pub fn wants_long_lists(&self) -> bool {
        self.accelerator.as_ref().is_some_and(|accelerator| accelerator.wants_long_lists())
    }

    /// Calls `work` with the accelerator and the bare planes, if there is an accelerator.
    pub fn accelerate<T>(&mut self, work: impl FnOnce(&mut dyn Accelerator, &mut Planes) -> T) -> Option<T> {
        let mut accelerator = self.accelerator.take()?;
        let result = work(&mut *accelerator, self);
        self.accelerator = Some(accelerator);
        Some(result)
    }
}
