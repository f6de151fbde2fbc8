//! What a search remembers, in bounded space.

use crate::equivalence::Minlex;
use crate::grid::Grid;
use crate::random::scramble;

/// A class of equivalent grids, known by 64 bits of hash of their minlex form. Two classes that share a hash
/// count as one, which costs a search one puzzle and no more. The hash is part of every seed's stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Class(pub u64);

impl Class {
    pub fn of(minlex: &mut Minlex, grid: &Grid) -> Class {
        let form = minlex.form(grid);
        let (words, last) = form.0.as_chunks::<8>();
        Class(words.iter().fold(last[0].into(), |hash, word| scramble(hash ^ u64::from_le_bytes(*word))))
    }
}

/// The classes that were scored lately. Each has one place, and takes it over from the class that had it.
/// To forget one only means that it may be scored again.
pub(super) struct Recent(Vec<u64>);

impl Recent {
    /// Has `2^bits` places of 8 bytes.
    pub fn new(bits: u32) -> Recent {
        Recent(vec![0; 1 << bits])
    }

    pub fn contains(&self, class: Class) -> bool {
        self.0[self.place(class)] == class.0
    }

    pub fn insert(&mut self, class: Class) {
        let place = self.place(class);
        self.0[place] = class.0;
    }

    fn place(&self, class: Class) -> usize {
        class.0 as usize & (self.0.len() - 1)
    }
}
