//! Small sets as bit masks, alone and side by side in a vector.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

/// 32 sets of up to nine members each.
pub(super) type Sets<S> = u16x32<S>;

/// The set of all nine.
pub(super) const NINE: u16 = 0x1FF;

/// Each set without its lowest member.
#[inline(always)]
pub(super) fn without_lowest<S: Simd>(sets: Sets<S>) -> Sets<S> {
    sets & (sets - 1)
}

/// Each set where it has one member, and the empty set elsewhere.
#[inline(always)]
pub(super) fn if_single<S: Simd>(sets: Sets<S>) -> Sets<S> {
    without_lowest(sets).simd_eq(0).select(sets, Sets::splat(sets.simd, 0))
}

/// The lanes whose set is not empty, a bit each.
#[inline(always)]
pub(super) fn occupied<S: Simd>(sets: Sets<S>) -> u32 {
    !(sets.simd_eq(0).to_bitmask() as u32)
}

/// The indices of a mask's set bits, rising.
pub(super) struct Ones<T>(pub T);

macro_rules! iterate_ones {
    ($($mask:ty),*) => {$(
        impl Iterator for Ones<$mask> {
            type Item = usize;

            #[inline(always)]
            fn next(&mut self) -> Option<usize> {
                if self.0 == 0 {
                    return None;
                }
                let index = self.0.trailing_zeros() as usize;
                self.0 &= self.0 - 1;
                Some(index)
            }
        }
    )*};
}

iterate_ones!(u16, u32, u64, u128);
