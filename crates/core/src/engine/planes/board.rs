//! The states of all lanes, and the transposition between their two shapes.
//!
//! A state is four *quarters* of 128 bits. The board has 128 vectors for each quarter, and every 128-bit block of a
//! vector is a row of a square of 128 by 128 bits. With AVX2, a vector has two blocks:
//!
//! ```text
//!                 by lane, to copy a state                   as planes, to deduce
//! vector 0      [ lane 0   | lane 128 ]                  [ bit 0 of lanes 0 to 255   ]
//! vector 1      [ lane 1   | lane 129 ]       <=>        [ bit 1 of lanes 0 to 255   ]
//!   ...                                                    ...
//! vector 127    [ lane 127 | lane 255 ]                  [ bit 127 of lanes 0 to 255 ]
//! ```
//!
//! So no bit ever leaves its block, which would be slow on x86.

use super::state::{GUESS_BIT, NINES_BIT, Quarter, State};
use crate::engine::each;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use std::cell::Cell;

/// One bit for each lane.
pub(super) type Plane<S> = <S as Simd>::u8s;

/// 128, 256 or 512.
pub(super) const fn lanes<S: Simd>() -> usize {
    8 * Plane::<S>::LEN
}

#[inline(always)]
pub(super) fn no_lanes<S: Simd>(simd: S) -> Plane<S> {
    Plane::<S>::splat(simd, 0)
}

/// The planes of a byte of a state, or of the cells of a box. They can be written through several references.
pub(super) type Nine<S> = [Cell<Plane<S>>; 9];

/// Nine vectors for each byte of a state. Eight are transposed, and the ninth is room for the plane of digit 9.
/// The last five groups of nine are a sweep's scratch memory.
#[repr(align(64))]
pub(super) struct Board<S: Simd>([Plane<S>; 9 * 69]);

impl<S: Simd> Board<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Board<S> {
        Board([no_lanes(simd); _])
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> State {
        let mut state = State::OPEN;
        each!(quarter < 4 {
            let blocks: &[Quarter] = self.0[place(lane % 128) + place(128 * quarter)].as_slice().as_chunks().0;
            state.0[quarter] = blocks[lane / 128 % blocks.len()];
        });
        state
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, state: &State) {
        each!(quarter < 4 {
            let blocks = self.0[place(lane % 128) + place(128 * quarter)].as_mut_slice().as_chunks_mut().0;
            blocks[lane / 128 % blocks.len()] = state.0[quarter];
        });
    }

    /// The planes, by byte and digit.
    #[inline(always)]
    pub fn planes(&mut self) -> &[Nine<S>] {
        Cell::from_mut(&mut self.0[..]).as_slice_of_cells().as_chunks().0
    }

    #[inline(always)]
    pub fn turn_to_planes(&mut self, simd: S) {
        transpose(simd, self);
        for (nine, beside) in nines() {
            self.0[beside] = self.0[nine];
        }
    }

    /// `guess` has the planes of the code of the cell to guess in.
    #[inline(always)]
    pub fn turn_to_lanes(&mut self, simd: S, guess: &[Plane<S>; 8]) {
        for (nine, beside) in nines() {
            self.0[nine] = self.0[beside];
        }
        each!(bit < 8 { self.0[place(GUESS_BIT + bit)] = guess[bit] });
        transpose(simd, self);
    }
}

/// Where a row of the transposition lies.
#[inline(always)]
const fn place(row: usize) -> usize {
    row + row / 8
}

/// Where each plane of digit 9 is after transposing, and where it goes to be beside those of the other digits.
#[inline(always)]
fn nines() -> impl Iterator<Item = (usize, usize)> {
    (0..54).map(|triad| (place(NINES_BIT + triad), 9 * (triad + triad / 15) + 8))
}

/// Turns either shape into the other. A bit's row and column are numbers of seven bits, which trade places:
/// the low three in the first loop, and the high four in the second.
#[inline(never)]
#[simd]
fn transpose<S: Simd>(simd: S, board: &mut Board<S>) {
    let zero = no_lanes(simd);
    // x86 has more units that multiply than that shift. The compiler would turn a known factor back into a shift.
    let factors: [u16; 3] = std::hint::black_box([2, 4, 16]);
    for quarter in board.0.as_chunks_mut::<9>().0.as_chunks_mut::<16>().0 {
        for eight in quarter.iter_mut() {
            let mut rows = [zero.bitcast::<S::u16s>(); 8];
            each!(i < 8 { rows[i] = eight[i].bitcast() });
            each!(k < 3 {
                let (step, mask) = (1 << k, [0x5555, 0x3333, 0x0F0F][k]);
                each!(i < 8 {
                    if i & step == 0 {
                        let (low, high) = (rows[i], rows[i | step]);
                        if lanes::<S>() == 512 {
                            let up = if k == 0 { high + high } else { high << step as u32 };
                            (rows[i], rows[i | step]) = (up ^ ((up ^ low) & mask), high ^ ((high ^ (low >> step as u32)) & mask));
                        } else {
                            let moved = ((low >> step as u32) ^ high) & mask;
                            rows[i | step] ^= moved;
                            rows[i] ^= if k == 0 { moved + moved } else { moved * factors[k] };
                        }
                        if k == 2 {
                            (eight[i | step], eight[i]) = (rows[i | step].bitcast(), rows[i].bitcast());
                        }
                    }
                });
            });
        }
        #[expect(clippy::needless_range_loop, reason = "it is the inner index")]
        for first in 0..8 {
            let mut halves = [[zero; 8]; 2];
            each!(i < 8 { (halves[0][i], halves[1][i]) = zip_bytes(simd, quarter[i][first], quarter[i + 8][first]) });
            each!(half < 2 {
                let mut rows = halves[half];
                each!(i < 4 { (rows[i], rows[i + 4]) = zip_bytes(simd, rows[i], rows[i + 4]) });
                each!(i in [0, 4] {
                    let (a, c) = zip_bytes(simd, rows[i], rows[i + 2]);
                    let (b, d) = zip_bytes(simd, rows[i + 1], rows[i + 3]);
                    each!(k < 2 {
                        let (low, high) = zip_bytes(simd, [a, c][k], [b, d][k]);
                        quarter[8 * half + i + 2 * k][first] = low;
                        quarter[8 * half + i + 2 * k + 1][first] = high;
                    });
                });
            });
        }
    }
}

/// Interleaves the first eight bytes, and the last eight, of each block of two vectors.
#[inline(always)]
#[cfg_attr(not(any(target_arch = "x86", target_arch = "x86_64")), expect(unused_variables))]
fn zip_bytes<S: Simd>(simd: S, a: Plane<S>, b: Plane<S>) -> (Plane<S>, Plane<S>) {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        #[cfg(target_arch = "x86")]
        use std::arch::x86::*;
        #[cfg(target_arch = "x86_64")]
        use std::arch::x86_64::*;
        macro_rules! in_blocks {
            ($level:ident, $bytes:ident, $raw:ident, $low:ident, $high:ident) => {
                if let fearless_simd::Level::$level(token) = simd.level() {
                    fearless_simd::kernel!(
                        #[inline(always)]
                        fn zip(token: $level, a: $raw, b: $raw) -> [$raw; 2] {
                            [$low(a, b), $high(a, b)]
                        }
                    );
                    let raw =
                        |plane: Plane<S>| fearless_simd::$bytes::from_slice(token, plane.as_slice()).into();
                    let plane = |raw| {
                        Plane::<S>::from_slice(simd, fearless_simd::$bytes::simd_from(token, raw).as_slice())
                    };
                    let [low, high] = zip(token, raw(a), raw(b));
                    return (plane(low), plane(high));
                }
            };
        }
        in_blocks!(Avx512, u8x64, __m512i, _mm512_unpacklo_epi8, _mm512_unpackhi_epi8);
        in_blocks!(Avx2, u8x32, __m256i, _mm256_unpacklo_epi8, _mm256_unpackhi_epi8);
    }
    assert_eq!(lanes::<S>(), 128, "only x86 has vectors of several blocks");
    a.interleave(b)
}
