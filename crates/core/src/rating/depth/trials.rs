//! The trials of all candidates at once, one trial to a bit.
//!
//! Trial `t` assumes candidate `t` and follows singles. For each candidate, two wide masks say which trials
//! have placed it and which have eliminated it:
//!
//! ```text
//!                   placed          eliminated
//!           trial   0 1 2 3 ...     0 1 2 3 ...
//!   candidate 0     1 . . 1         . 1 . .
//!   candidate 1     . 1 . .         1 . . 1
//!   candidate 2     . . 1 1         . . . 1     <- both in trial 3, which therefore fails
//!   candidate 3     . . . 1         1 1 1 1     <- so candidate 3 is eliminated in every trial
//! ```
//!
//! In a group, a member is placed once all the others are eliminated, and eliminated once any other is
//! placed. That is a few ANDs and ORs for hundreds of trials.
//!
//! Bits are only ever set. What a trial has found stays true when the board under it loses candidates, so
//! no trial starts over, and the final state does not depend on the order of the work.

use super::constraints::Constraints;
use crate::bits::Ones;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use std::ops::{BitAnd, BitOr};

/// A set of trials, or of the candidates that they assume: a vector taken as one long mask.
pub(super) trait TrialSet<S: Simd>: SimdInt<S, Element = u64> {
    #[inline(always)]
    fn contains(&self, trial: usize) -> bool {
        self.as_slice()[trial / 64] >> (trial % 64) & 1 != 0
    }

    #[inline(always)]
    fn insert(&mut self, trial: usize) {
        self.as_mut_slice()[trial / 64] |= 1 << (trial % 64);
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.simd_eq(0).all_true()
    }
}

impl<S: Simd, T: SimdInt<S, Element = u64>> TrialSet<S> for T {}

/// What the trials know of one candidate.
#[derive(Clone, Copy)]
struct Known<T> {
    placed: T,
    eliminated: T,
}

/// One level of trial and error over at most `N` candidates. `T` has `N` bits.
#[derive(Clone, Copy)]
pub(super) struct Trials<S, T, const N: usize> {
    known: [Known<T>; N],
    /// The trials that have not failed, which are the candidates that are left.
    pub left: T,
    simd: S,
}

impl<S: Simd, T: TrialSet<S>, const N: usize> Trials<S, T, N> {
    #[inline(always)]
    pub fn new(simd: S, constraints: &Constraints) -> Self {
        const { assert!(N == 64 * T::LEN) };
        let none = T::splat(simd, 0);
        let mut trials = Trials { known: [Known { placed: none, eliminated: none }; N], left: none, simd };
        for candidate in 0..constraints.candidates {
            trials.known[candidate].placed.insert(candidate);
            trials.left.insert(candidate);
        }
        trials
    }

    /// Places a candidate on the board, under every trial.
    #[inline(always)]
    pub fn place(&mut self, candidate: usize) {
        self.known[candidate].placed = T::splat(self.simd, u64::MAX);
    }

    /// Eliminates a candidate from the board, under every trial.
    #[inline(always)]
    pub fn eliminate(&mut self, candidate: usize) {
        self.known[candidate].eliminated = T::splat(self.simd, u64::MAX);
    }

    /// Whether a candidate is placed on the board itself.
    #[inline(always)]
    pub fn is_placed(&self, candidate: usize) -> bool {
        (self.left & !self.known[candidate].placed).is_empty()
    }

    /// Eliminates every candidate whose trial fails, over and over. Says whether that rids the board of
    /// the `targets`, and stops as soon as it has.
    #[simd]
    pub fn refute(&mut self, simd: S, constraints: &Constraints, targets: T) -> bool {
        self.follow::<true>(simd, constraints, targets)
    }

    /// Follows every trial to its end, and only then eliminates the candidates whose trial failed.
    /// Says whether any did. It stops early once none of the `targets` is left.
    #[inline(always)]
    pub fn round(&mut self, simd: S, constraints: &Constraints, targets: T) -> bool {
        let at_start = self.left;
        self.follow::<false>(simd, constraints, targets);
        let failed = at_start & !self.left;
        self.eliminate_all(failed);
        !failed.is_empty()
    }

    /// Sweeps until none of the `targets` is left, which gives `true`, or until no trial learns anything more.
    /// With `AT_ONCE`, a trial that fails has its candidate eliminated before the next sweep.
    #[inline(always)]
    fn follow<const AT_ONCE: bool>(&mut self, simd: S, constraints: &Constraints, targets: T) -> bool {
        let mut before = None;
        loop {
            let (failed, progress) = self.advance(simd, constraints);
            self.left &= !failed;
            if (self.left & targets).is_empty() {
                return true;
            }
            if failed.is_empty() && before == Some(progress) {
                return false;
            }
            before = failed.is_empty().then_some(progress);
            if AT_ONCE {
                self.eliminate_all(failed);
            }
        }
    }

    #[inline(always)]
    fn eliminate_all(&mut self, candidates: T) {
        for (word, &bits) in candidates.as_slice().iter().enumerate() {
            for bit in Ones(bits) {
                self.eliminate(64 * word + bit);
            }
        }
    }

    /// A sweep, which visits every group, and its census. They are most of the code, so they are compiled once.
    #[simd]
    #[inline(never)]
    fn advance(&mut self, simd: S, constraints: &Constraints) -> (T, u64) {
        self.visit::<2>(constraints);
        self.visit::<3>(constraints);
        self.visit::<4>(constraints);
        self.visit::<5>(constraints);
        self.visit::<6>(constraints);
        self.visit::<7>(constraints);
        self.visit::<8>(constraints);
        self.visit::<9>(constraints);
        self.census(constraints)
    }

    /// Draws the conclusions of each group of `SIZE` members.
    #[inline(always)]
    fn visit<const SIZE: usize>(&mut self, constraints: &Constraints) {
        let nobody =
            Others { any_placed: T::splat(self.simd, 0), all_eliminated: T::splat(self.simd, u64::MAX) };
        for group in constraints.groups(SIZE) {
            // The remainder changes no index, but spares a bounds check.
            let member = |index: usize| usize::from(group[index]) % N;
            let mut earlier = [nobody; SIZE];
            for index in 1..SIZE {
                earlier[index] = earlier[index - 1].and(self.known[member(index - 1)]);
            }
            let mut later = nobody;
            for index in (0..SIZE).rev() {
                let known = &mut self.known[member(index)];
                let old = *known;
                known.placed |= earlier[index].all_eliminated & later.all_eliminated;
                known.eliminated |= earlier[index].any_placed | later.any_placed;
                later = later.and(old);
            }
        }
    }

    /// The trials that have newly failed, and a number that grows whenever one that is left learns something.
    #[inline(always)]
    fn census(&self, constraints: &Constraints) -> (T, u64) {
        let mut failed = T::splat(self.simd, 0);
        let mut sum = failed;
        for known in &self.known[..constraints.candidates] {
            failed |= known.placed & known.eliminated;
            // Setting a bit raises its half of the word, and halves are too small to overflow the sum.
            let decided = (known.placed | known.eliminated) & self.left;
            sum += (decided >> 32) + (decided & u64::from(u32::MAX));
        }
        (failed & self.left, sum.reduce_sum())
    }
}

/// What the trials know of some of a group's members.
#[derive(Clone, Copy)]
struct Others<T> {
    any_placed: T,
    all_eliminated: T,
}

impl<T: BitAnd<Output = T> + BitOr<Output = T>> Others<T> {
    #[inline(always)]
    fn and(self, member: Known<T>) -> Self {
        Others {
            any_placed: self.any_placed | member.placed,
            all_eliminated: self.all_eliminated & member.eliminated,
        }
    }
}
