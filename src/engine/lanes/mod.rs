//! The fast engine: one puzzle in each 16-bit lane of a vector. `docs/design.md` walks through it.

mod backend;
mod candidates;
mod choose;
mod clues;
mod count;
mod enumerate;
mod examine;
mod minimize;
mod propagate;
mod search;
mod sieve;
mod solve;
#[cfg(test)]
mod tests;
mod tiles;
mod work;

pub(crate) use count::Part;
pub(crate) use enumerate::Listed;
pub(crate) use minimize::{Dig, Quarry};

use super::{Cancel, Cancelled};
use backend::{Backend, with_backend};
use fearless_simd::{Level, prelude::*};
use search::Search;
use work::Work;

/// The lane engine and its memory, for one thread. It allocates when it is made, and never to solve.
pub(crate) struct Lanes {
    level: Level,
    cancel: Cancel,
    search: Box<Search>,
}

impl Lanes {
    pub fn new(level: Level, cancel: Cancel) -> Lanes {
        Lanes { level, cancel, search: Box::new(Search::new()) }
    }

    fn run(search: &mut Search, level: Level, work: &mut impl Work) {
        with_backend!(level, backend => search.run(backend, work));
    }

    fn check(&self) -> Result<(), Cancelled> {
        self.cancel.check()
    }
}

/// Unrolls its body for 0, 1 and 2, so that every index is a constant.
macro_rules! each3 {
    ($index:ident, $body:block) => {{
        {
            const $index: usize = 0;
            $body
        }
        {
            const $index: usize = 1;
            $body
        }
        {
            const $index: usize = 2;
            $body
        }
    }};
}
use each3;

/// All ones where the comparison holds, else zero: what x86 and Arm comparisons give anyway.
#[inline(always)]
fn minus_one_if<B: Backend>(holds: <B::V as SimdBase<B::S>>::Mask) -> B::V {
    let simd = holds.token();
    holds.select(B::V::splat(simd, u16::MAX), B::V::splat(simd, 0))
}
