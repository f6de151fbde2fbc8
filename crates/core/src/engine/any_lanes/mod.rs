//! The engine for an [`AnyGrid`](crate::any_grid::AnyGrid): any size, or pencilmarks. Like `lanes`, it gives
//! each 16-bit lane of a vector a search of its own. Unlike it, it takes the shape of a box as a value.
//!
//! ```text
//!              lane 0   lane 1       lane 15
//!   cell 0   [ 0b0110 | 0b0001 | … | 0b1111 ]     a cell's candidates: digit d is bit d - 1
//!   cell 1   [ 0b1000 | 0b1110 | … | 0b1111 ]
//!     …
//! ```
//!
//! A round deduces in all lanes (`deduce.rs`), chooses a guess for each (`choose.rs`), and then lets each lane
//! guess, go back or hand in a solution (`engine::backtrack`).
//!
//! A lane guesses only when no deduction is left, and the deductions end in the same grid in whatever order they
//! are made. So the tree of a search depends on its puzzle alone: not on the SIMD level, nor on the other lanes.

mod choose;
mod deduce;
mod kernel;
mod reduce;
mod solve;
#[cfg(test)]
mod tests;

pub(crate) use reduce::{AnyReduction, orbits};

use super::backtrack;
use super::crew::Crew;
use super::driver::Driver;
use crate::any_grid::Size;
use crate::cancel::{Cancel, Cancelled};
use fearless_simd::{Level, dispatch, prelude::*, u16x16};
use kernel::{AnyKernel, Masks};

/// The same at every SIMD level: narrower vectors go in pairs.
const LANES: usize = 16;

/// One cell's candidates in every lane.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Cell([u16; LANES]);

impl Cell {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u16x16<S> {
        u16x16::simd_from(simd, self.0)
    }
}

/// The engine and its memory, for one thread. It allocates when the size changes, and never to search.
pub struct AnyLanes {
    level: Level,
    cancel: Cancel,
    search: Option<Search>,
}

/// All the memory that searches of one size need.
struct Search {
    kernel: AnyKernel,
    crew: Box<Crew<Masks, 1>>,
}

impl Search {
    fn new(level: Level, size: Size) -> Search {
        // A guess fills a cell, so a stack needs room for one grid for each cell, and for the lane's own.
        let crew = Crew::new(size, (size.cells() + 1) * LANES, if size.side() > 9 { 64 } else { 256 });
        Search { kernel: AnyKernel::new(level, size), crew }
    }
}

impl AnyLanes {
    pub fn new(level: Level, cancel: Cancel) -> AnyLanes {
        AnyLanes { level, cancel, search: None }
    }

    /// The work done on grids of the latest size, in about microseconds. A round takes up to one for 25 cells.
    pub fn work(&self) -> u64 {
        let Some(Search { kernel, crew }) = &self.search else { return 0 };
        crew.rounds * kernel.size.cells().div_ceil(25) as u64 + crew.refuter.work
    }

    fn run(&mut self, size: Size, driver: &mut impl Driver<Masks>) -> Result<(), Cancelled> {
        self.search.take_if(|search| search.kernel.size != size);
        let Search { kernel, crew } = self.search.get_or_insert_with(|| Search::new(self.level, size));
        // Only the kernel's rounds use vectors, so the rest is compiled once and not for each SIMD level.
        dispatch!(Level::baseline(), simd => backtrack::run(simd, kernel, crew, &self.cancel, driver))
    }
}

/// The digits that stand in some of a number of masks, and in several.
#[derive(Clone, Copy)]
struct Seen<S: Simd> {
    once: u16x16<S>,
    twice: u16x16<S>,
}

impl<S: Simd> Seen<S> {
    #[inline(always)]
    fn none(simd: S) -> Seen<S> {
        Seen { once: u16x16::splat(simd, 0), twice: u16x16::splat(simd, 0) }
    }

    #[inline(always)]
    fn add(&mut self, mask: u16x16<S>) {
        self.twice |= self.once & mask;
        self.once |= mask;
    }

    /// The digits of all the masks but `own`, which is one of them.
    #[inline(always)]
    fn besides(&self, own: u16x16<S>) -> u16x16<S> {
        self.twice | (self.once & !own)
    }
}
