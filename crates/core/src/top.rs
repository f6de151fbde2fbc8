//! The best few of a long list.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// Holds the items with the highest scores so far. Of two with the same score, the earlier is the better.
pub struct Top<T> {
    room: usize,
    offered: u64,
    /// The worst comes first.
    items: BTreeMap<(u64, Reverse<u64>), T>,
}

impl<T> Top<T> {
    pub fn new(room: usize) -> Top<T> {
        Top { room, offered: 0, items: BTreeMap::new() }
    }

    /// Whether an item with this score would be held. Once that is false, it stays so.
    pub fn admits(&self, score: u64) -> bool {
        self.items.len() < self.room || self.items.first_key_value().is_some_and(|(worst, _)| score > worst.0)
    }

    /// Adds an item, and returns the one that there is no more room for.
    pub fn push(&mut self, score: u64, item: T) -> Option<T> {
        self.offered += 1;
        self.items.insert((score, Reverse(self.offered)), item);
        (self.items.len() > self.room).then(|| self.items.pop_first()).flatten().map(|(_, worst)| worst)
    }

    /// Takes out the items, the best first.
    pub fn drain(&mut self) -> impl Iterator<Item = T> + use<T> {
        std::mem::take(&mut self.items).into_values().rev()
    }
}
