//! Seeded random numbers.
//!
//! A seed gives the same puzzles in every release, so nothing here may change what it draws. That is why
//! ranges and shuffles are our own: those of `rand` may change between its releases.

#[cfg(test)]
mod tests;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng as _, SeedableRng};

/// What a stream is for. Two uses of one seed share nothing. The numbers are part of the streams.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Generate = 1,
    Minimize = 2,
    Augment = 3,
    Sample = 4,
    Permute = 5,
    Uniform = 6,
    Climb = 7,
    SearchStart = 8,
    SearchReduce = 9,
    Split = 10,
}

/// One stream of random numbers.
#[derive(Clone, Debug)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream for one `item` (a puzzle's index) and one `part` of it (an attempt, a copy).
    pub fn new(purpose: Purpose, seed: u64, item: u64, part: u64) -> Random {
        // Each step can be undone, so different keys give different states, and after two passes every
        // word depends on the whole key.
        let mut words = [seed, item, part, purpose as u64];
        let mut carry = words[3];
        for _ in 0..2 {
            for word in &mut words {
                *word = scramble(*word ^ carry);
                carry = *word;
            }
        }
        let mut bytes = [0; 32];
        for (slot, word) in bytes.as_chunks_mut::<8>().0.iter_mut().zip(words) {
            *slot = word.to_le_bytes();
        }
        Random(Xoshiro256PlusPlus::from_seed(bytes))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number under `bound`, even to within `bound / 2^64`.
    #[inline]
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.bits()) * u128::from(bound)) >> 64) as u64
    }

    /// One draw, to be cut into several small numbers.
    #[inline]
    pub fn dice(&mut self) -> Dice {
        Dice(self.bits())
    }

    /// Puts up to 256 items in random order.
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        debug_assert!(items.len() <= 256);
        let mut dice = Dice(0);
        for last in 1..items.len() {
            if last % 4 == 1 {
                dice = self.dice();
            }
            items.swap(last, dice.roll(last + 1));
        }
    }
}

/// 64 random bits read as a fraction, digit by digit in a mixed radix.
/// The rolls are even to within the product of their sides over 2^64: keep that product under 2^40.
pub struct Dice(u64);

impl Dice {
    /// A number under `sides`.
    #[inline]
    pub fn roll(&mut self, sides: usize) -> usize {
        let product = u128::from(self.0) * sides as u128;
        self.0 = product as u64;
        (product >> 64) as usize
    }
}

/// The SplitMix64 step: a bijection in which every bit of the input moves every bit of the output.
#[inline]
pub(crate) fn scramble(word: u64) -> u64 {
    let word = word.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ (word >> 31)
}
