//! The work on one chunk: grids in, results out. The library and the command line both call these.

pub(crate) mod augment;
pub(crate) mod canon;
pub(crate) mod check;
pub(crate) mod count;
#[cfg(feature = "cli")]
pub(crate) mod dedupe;
pub(crate) mod generate;
pub(crate) mod minimize;
pub(crate) mod rate;
pub(crate) mod solve;

use crate::engine::{Cancel, Solver};
use crate::symmetry::Minlex;
use crate::threads::Threads;
use fearless_simd::Level;

/// What one thread works with.
pub(crate) struct Worker<'a> {
    pub solver: Solver,
    pub threads: &'a Threads,
    minlex: Option<Minlex>,
}

impl<'a> Worker<'a> {
    pub fn new(level: Level, cancel: &Cancel, threads: &'a Threads) -> Worker<'a> {
        Worker { solver: Solver::new(level, cancel.clone()), threads, minlex: None }
    }

    fn minlex(&mut self) -> &mut Minlex {
        self.minlex.get_or_insert_with(|| Minlex::new(self.solver.level))
    }
}
