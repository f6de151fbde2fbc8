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

use super::crew::Crew;
use super::driver::Driver;
use super::lanes::Lanes;
use crate::any_grid::Size;
use crate::cancel::{Cancel, Cancelled};
use fearless_simd::{Level, dispatch};
use kernel::{MAX_DEPTH, Pace, WORDS};
use state::State;

/// The plane engine and its memory, for one thread. It allocates when it is made, and never to solve.
pub struct Planes {
    pub lanes: Lanes,
    crew: Box<Crew<State, WORDS>>,
    /// Whether the last list of puzzles took hardly a guess. It decides how fast the next goes, and nothing else.
    was_easy: bool,
    accelerator: Option<Box<dyn Accelerator>>,
}

impl Planes {
    pub fn new(level: Level, cancel: Cancel) -> Planes {
        let crew = Crew::new(Size::NINE, MAX_DEPTH * 64 * WORDS, 64);
        Planes { lanes: Lanes::new(level, cancel), crew, was_easy: false, accelerator: None }
    }

    pub fn level(&self) -> Level {
        self.lanes.level
    }

    /// See [`Lanes::work`].
    pub fn work(&self) -> u64 {
        self.lanes.work() + 8 * self.crew.rounds + self.crew.refuter.work
    }

    fn run(&mut self, pace: Pace, driver: &mut impl Driver<State>) -> Result<(), Cancelled> {
        dispatch!(self.lanes.level, simd => kernel::run(simd, &mut self.crew, pace, &self.lanes.cancel, driver))
    }

    pub(crate) fn cancel(&self) -> &Cancel {
        &self.lanes.cancel
    }
}
