//! A set of candidates, a bit each.

use super::terms::Candidate;
use crate::bits::Ones;
use std::ops::{BitAnd, BitOrAssign, Sub};

const WORDS: usize = Candidate::COUNT.div_ceil(64);

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(16))]
pub(super) struct CandidateSet([u64; WORDS]);

impl CandidateSet {
    pub const EMPTY: CandidateSet = CandidateSet([0; WORDS]);

    pub const fn insert(&mut self, candidate: Candidate) {
        self.0[candidate.index() / 64] |= 1 << (candidate.index() % 64);
    }

    pub fn remove(&mut self, candidate: Candidate) {
        self.0[candidate.index() / 64] &= !(1 << (candidate.index() % 64));
    }

    pub fn contains(&self, candidate: Candidate) -> bool {
        self.0[candidate.index() / 64] >> (candidate.index() % 64) & 1 != 0
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The members, rising.
    pub fn iter(self) -> impl Iterator<Item = Candidate> {
        // Most words are empty, and a branch on each would often be guessed wrongly.
        let occupied =
            (0..WORDS).fold(0u16, |occupied, word| occupied | u16::from(self.0[word] != 0) << word);
        Ones(occupied)
            .flat_map(move |word| Ones(self.0[word]).map(move |bit| Candidate((word * 64 + bit) as u16)))
    }
}

impl FromIterator<Candidate> for CandidateSet {
    fn from_iter<I: IntoIterator<Item = Candidate>>(candidates: I) -> CandidateSet {
        let mut set = CandidateSet::EMPTY;
        candidates.into_iter().for_each(|candidate| set.insert(candidate));
        set
    }
}

impl BitOrAssign for CandidateSet {
    fn bitor_assign(&mut self, other: CandidateSet) {
        (0..WORDS).for_each(|word| self.0[word] |= other.0[word]);
    }
}

impl BitAnd for CandidateSet {
    type Output = CandidateSet;

    fn bitand(mut self, other: CandidateSet) -> CandidateSet {
        (0..WORDS).for_each(|word| self.0[word] &= other.0[word]);
        self
    }
}

impl Sub for CandidateSet {
    type Output = CandidateSet;

    fn sub(mut self, other: CandidateSet) -> CandidateSet {
        (0..WORDS).for_each(|word| self.0[word] &= !other.0[word]);
        self
    }
}
