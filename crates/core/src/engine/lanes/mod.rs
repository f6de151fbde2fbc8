//! The engine for one puzzle or a few: a search in each 16-bit lane of a vector. It also lists solutions.
//! `docs/design.md` walks through it.

pub(crate) mod candidates;
mod choose;
mod examine;
mod kernel;
mod one;
mod ops;
mod propagate;
mod single;
mod solve;
#[cfg(test)]
pub(super) mod tests;
mod tiles;

pub use super::listing::Listed;
pub use single::Found;

use super::driver::Driver;
use crate::cancel::{Cancel, Cancelled};
use candidates::Candidates;
use fearless_simd::{Level, prelude::*};
use kernel::Memory;
use ops::{LaneOps, with_ops};
use single::Single;

/// The lane engine and its memory, for one thread. It allocates when it is made, and never to solve.
pub struct Lanes {
    pub(super) level: Level,
    pub(super) cancel: Cancel,
    memory: Box<Memory>,
    /// The search of one puzzle alone.
    single: Single,
}

impl Lanes {
    pub fn new(level: Level, cancel: Cancel) -> Lanes {
        Lanes { level, cancel, memory: Box::new(Memory::new()), single: Single::new() }
    }

    /// The work done so far, in about microseconds: a measure of time that is the same in every run.
    pub fn work(&self) -> u64 {
        self.memory.crew.rounds + self.single.rounds / 12 + self.memory.crew.refuter.work
    }

    fn run(&mut self, driver: &mut impl Driver<Candidates>) {
        let (memory, nothing) = (&mut *self.memory, &mut std::iter::empty());
        with_ops!(self.level, ops => kernel::run(ops, memory, nothing, &self.cancel, driver));
    }

    pub(super) fn check(&self) -> Result<(), Cancelled> {
        self.cancel.check()
    }
}

/// All ones where the comparison holds, else zero: what x86 and Arm comparisons give anyway.
#[inline(always)]
fn minus_one_if<B: LaneOps>(holds: <B::V as SimdBase<B::S>>::Mask) -> B::V {
    let simd = holds.token();
    holds.select(B::V::splat(simd, u16::MAX), B::V::splat(simd, 0))
}
