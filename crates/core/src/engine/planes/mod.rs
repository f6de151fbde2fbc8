//! The engine for many puzzles: a search in each bit of a vector. `docs/design.md` walks through it.
//!
//! A *plane* is a vector that holds one fact, such as "this triad may hold a 7", about 128 to 512 searches.
//! A round of deduction is plain logic on planes, and costs the same however few of them are in use. So work that
//! would leave most of them idle goes to the lanes.

mod accelerator;
mod additions;
mod board;
mod choose;
mod clues;
mod count;
mod kernel;
mod reduce;
mod solve;
mod state;
mod sweep;
#[cfg(test)]
mod tests;

pub use accelerator::{Accelerator, CountOnCpu};
pub use additions::{Additions, CandidateSet, Query};
pub use count::Part;
pub use reduce::Reduction;

use super::driver::Driver;
use super::lanes::Lanes;
use crate::cancel::{Cancel, Cancelled};
use fearless_simd::Level;
use kernel::{Memory, Pace};
use state::State;

/// The plane engine and its memory, for one thread. It allocates when it is made, and never to solve.
pub struct Planes {
    pub lanes: Lanes,
    memory: Box<Memory>,
    /// Whether the last list of puzzles took hardly a guess. It decides how fast the next goes, and nothing else.
    was_easy: bool,
    accelerator: Option<Box<dyn Accelerator>>,
}

impl Planes {
    pub fn new(level: Level, cancel: Cancel) -> Planes {
        let (lanes, memory) = (Lanes::new(level, cancel), Box::new(Memory::new()));
        Planes { lanes, memory, was_easy: false, accelerator: None }
    }

    pub fn level(&self) -> Level {
        self.lanes.level
    }

    /// See [`Lanes::work`].
    pub fn work(&self) -> u64 {
        self.lanes.work() + 8 * self.memory.crew.rounds + self.memory.crew.refuter.work
    }

    fn run(&mut self, pace: Pace, driver: &mut impl Driver<State>) {
        self.memory.run(self.lanes.level, pace, &self.lanes.cancel, driver);
    }

    pub(crate) fn cancel(&self) -> &Cancel {
        &self.lanes.cancel
    }

    pub(crate) fn check(&self) -> Result<(), Cancelled> {
        self.lanes.check()
    }
}

/// Unrolls its body for each index under a bound, or in a list, so that the compiler keeps arrays in registers.
macro_rules! each {
    ($index:ident in [$($value:expr),*] $body:block) => {{ $({ let $index: usize = $value; $body })* }};
    ($index:ident < 2 $body:block) => { each!($index in [0, 1] $body) };
    ($index:ident < 3 $body:block) => { each!($index in [0, 1, 2] $body) };
    ($index:ident < 4 $body:block) => { each!($index in [0, 1, 2, 3] $body) };
    ($index:ident < 7 $body:block) => { each!($index in [0, 1, 2, 3, 4, 5, 6] $body) };
    ($index:ident < 8 $body:block) => { each!($index in [0, 1, 2, 3, 4, 5, 6, 7] $body) };
    ($index:ident < 16 $body:block) => { each!($index in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15] $body) };
}
use each;
