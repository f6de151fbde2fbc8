//! The few vector operations that differ between instruction sets. All else is written once.

use fearless_simd::{prelude::*, u16x16};

/// The most lanes that any back end has.
pub(crate) const MAX_LANES: usize = 32;

/// An instruction set as the lanes use it. The provided methods are right everywhere;
/// a back end replaces those that it can do in fewer instructions.
pub(crate) trait LaneOps: Copy + ExtractToken {
    /// One cell's mask in every lane.
    type V: SimdInt<Self::S, Element = u16>;

    /// [`LaneOps::tally`] counts in steps of `1 << TALLY_SHIFT`.
    const TALLY_SHIFT: u32 = 0;

    #[inline(always)]
    fn splat(self, value: u16) -> Self::V {
        Self::V::splat(self.token(), value)
    }

    /// The number of digits in a mask, shifted left by [`LaneOps::TALLY_SHIFT`].
    #[inline(always)]
    fn tally(self, mask: Self::V) -> Self::V {
        mask.count_ones()
    }

    /// `mask` without `digits` in the lanes where `test` is not zero. Bit 15 of `test` is clear.
    #[inline(always)]
    fn remove_if(self, mask: Self::V, digits: Self::V, test: Self::V) -> Self::V {
        test.simd_eq(0).select(mask, mask & !digits)
    }

    /// Interleaves the low halves, and the high halves, of each block of eight.
    fn zip_blocks(self, a: Self::V, b: Self::V) -> (Self::V, Self::V);
}

/// A back end whose vectors are one block wide, with nothing special to offer.
#[derive(Clone, Copy)]
pub(crate) struct Narrow<S>(pub S);

impl<S: Simd> ExtractToken for Narrow<S> {
    type S = S;

    #[inline(always)]
    fn token(&self) -> S {
        self.0
    }
}

impl<S: Simd> LaneOps for Narrow<S> {
    type V = fearless_simd::u16x8<S>;

    #[inline(always)]
    fn zip_blocks(self, a: Self::V, b: Self::V) -> (Self::V, Self::V) {
        a.interleave(b)
    }
}

/// Evaluates `$body` with `$ops` bound to the back end of a [`fearless_simd::Level`].
macro_rules! with_ops {
    ($level:expr, $ops:ident => $body:expr) => {
        match $level {
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx512($ops) => $body,
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Avx2($ops) => $body,
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Sse4_2($ops) => $body,
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::Sse2(token) => {
                let $ops = $crate::engine::lanes::ops::Narrow(token);
                $body
            }
            #[cfg(target_arch = "x86_64")]
            level => unreachable!("{level:?} is no x86-64 level"),
            #[cfg(not(target_arch = "x86_64"))]
            level => fearless_simd::dispatch!(level, token => {
                let $ops = $crate::engine::lanes::ops::Narrow(token);
                $body
            }),
        }
    };
}
pub(super) use with_ops;

/// Counts the digits in one byte of a mask, in steps of 16: look up the byte's low four bits, and add the byte.
///
/// Entry `n` is 16 times the number of bits in `n`, less `n`. Adding the byte cancels that `n`, and adds 16
/// if the fifth bit is set. For the byte `0b1_0011`, entry 3 is 29, and 29 + 19 is 3 times 16.
#[cfg(target_arch = "x86_64")]
const NIBBLE_TALLY: [u8; 16] = [0, 15, 14, 29, 12, 27, 26, 41, 8, 23, 22, 37, 20, 35, 34, 49];

/// The number of digits in each mask, times 16.
#[inline(always)]
pub(super) fn tally<S: Simd>(masks: u16x16<S>) -> u16x16<S> {
    match masks.simd.level() {
        #[cfg(target_arch = "x86_64")]
        fearless_simd::Level::Avx2(_) | fearless_simd::Level::Sse4_2(_) => {
            use fearless_simd::{u8x16, u8x32};
            let table = u8x32::block_splat(u8x16::simd_from(masks.simd, NIBBLE_TALLY));
            let bytes: u8x32<S> = masks.bitcast();
            (table.swizzle_dyn_within_blocks(bytes) + bytes).pairwise_widening_add()
        }
        _ => masks.count_ones() << 4,
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::{LaneOps, NIBBLE_TALLY, tally};
    use fearless_simd::x86::{Avx2, Avx512, Sse4_2};
    use fearless_simd::{kernel, prelude::*, u8x16, u16x8, u16x16, u16x32};
    use std::arch::x86_64::*;

    impl LaneOps for Sse4_2 {
        type V = u16x8<Sse4_2>;
        const TALLY_SHIFT: u32 = 4;

        #[inline(always)]
        fn tally(self, mask: Self::V) -> Self::V {
            let bytes: u8x16<Sse4_2> = mask.bitcast();
            let table = u8x16::simd_from(self, NIBBLE_TALLY);
            (table.swizzle_dyn_within_blocks(bytes) + bytes).pairwise_widening_add()
        }

        #[inline(always)]
        fn remove_if(self, mask: Self::V, digits: Self::V, test: Self::V) -> Self::V {
            kernel!(
                #[inline(always)]
                fn remove_if(sse: Sse4_2, mask: __m128i, digits: __m128i, test: __m128i) -> __m128i {
                    _mm_andnot_si128(_mm_sign_epi16(digits, test), mask)
                }
            );
            remove_if(self, mask.into(), digits.into(), test.into()).simd_into(self)
        }

        #[inline(always)]
        fn zip_blocks(self, a: Self::V, b: Self::V) -> (Self::V, Self::V) {
            a.interleave(b)
        }
    }

    impl LaneOps for Avx2 {
        type V = u16x16<Avx2>;
        const TALLY_SHIFT: u32 = 4;

        #[inline(always)]
        fn tally(self, mask: Self::V) -> Self::V {
            tally(mask)
        }

        #[inline(always)]
        fn remove_if(self, mask: Self::V, digits: Self::V, test: Self::V) -> Self::V {
            kernel!(
                #[inline(always)]
                fn remove_if(avx2: Avx2, mask: __m256i, digits: __m256i, test: __m256i) -> __m256i {
                    _mm256_andnot_si256(_mm256_sign_epi16(digits, test), mask)
                }
            );
            remove_if(self, mask.into(), digits.into(), test.into()).simd_into(self)
        }

        #[inline(always)]
        fn zip_blocks(self, a: Self::V, b: Self::V) -> (Self::V, Self::V) {
            kernel!(
                #[inline(always)]
                fn zip(avx2: Avx2, a: __m256i, b: __m256i) -> (__m256i, __m256i) {
                    (_mm256_unpacklo_epi16(a, b), _mm256_unpackhi_epi16(a, b))
                }
            );
            let (low, high) = zip(self, a.into(), b.into());
            (low.simd_into(self), high.simd_into(self))
        }
    }

    impl LaneOps for Avx512 {
        type V = u16x32<Avx512>;

        #[inline(always)]
        fn zip_blocks(self, a: Self::V, b: Self::V) -> (Self::V, Self::V) {
            kernel!(
                #[inline(always)]
                fn zip(avx512: Avx512, a: __m512i, b: __m512i) -> (__m512i, __m512i) {
                    (_mm512_unpacklo_epi16(a, b), _mm512_unpackhi_epi16(a, b))
                }
            );
            let (low, high) = zip(self, a.into(), b.into());
            (low.simd_into(self), high.simd_into(self))
        }
    }
}
