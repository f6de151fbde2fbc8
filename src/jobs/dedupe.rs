//! Classes of equivalent records, and the set of those seen so far.

use super::Worker;
use super::canon::canon;
use super::solve::only_solutions;
use crate::engine::Cancelled;
use crate::error::Error;
use crate::grid::Grid;
use crate::status::Status;
use hashbrown::hash_table::{Entry, HashTable};
use std::hash::BuildHasher;

/// What makes two records one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum By {
    /// The same cells.
    Text,
    /// Equivalent puzzles.
    Puzzle,
    /// Equivalent solutions.
    Solution,
}

impl By {
    pub const ALL: [By; 3] = [By::Text, By::Puzzle, By::Solution];

    pub const fn name(self) -> &'static str {
        match self {
            By::Text => "text",
            By::Puzzle => "puzzle",
            By::Solution => "solution",
        }
    }
}

/// A whole grid in 34 bytes. It is no hash: different grids never share a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key([u8; 34]);

impl Key {
    /// A cell from each band makes a number of ten bits. The low bytes come first, then the rest, packed.
    fn of(grid: &Grid) -> Key {
        let (mut key, mut high) = ([0; 34], [0; 28]);
        for i in 0..27 {
            let number =
                u16::from(grid.0[i]) + 10 * u16::from(grid.0[27 + i]) + 100 * u16::from(grid.0[54 + i]);
            [key[i], high[i]] = number.to_le_bytes();
        }
        for i in 0..7 {
            key[27 + i] = high[i] | high[7 + i] << 2 | high[14 + i] << 4 | high[21 + i] << 6;
        }
        Key(key)
    }
}

/// Each puzzle's class, or why it has none.
pub(crate) fn keys(
    worker: &mut Worker<'_>,
    by: By,
    puzzles: &[Grid],
) -> Result<Vec<Result<Key, Status>>, Cancelled> {
    let (grids, statuses) = match by {
        By::Text => return Ok(puzzles.iter().map(|puzzle| Ok(Key::of(puzzle))).collect()),
        By::Puzzle => canon(worker, puzzles, false).map(|forms| (forms.grids, forms.statuses))?,
        By::Solution => {
            let mut solved = only_solutions(worker, puzzles)?;
            for (grid, _) in solved.grids.iter_mut().zip(&solved.statuses).filter(|pair| pair.1.is_success())
            {
                worker.solver.cancel.check()?;
                *grid = worker.minlex().form(grid);
            }
            (solved.grids, solved.statuses)
        }
    };
    let key =
        |(grid, status): (&Grid, Status)| if status.is_success() { Ok(Key::of(grid)) } else { Err(status) };
    Ok(grids.iter().zip(statuses).map(key).collect())
}

/// The classes seen so far, each with the place of its first record.
///
/// A class takes 40 bytes in a list, and 6 to 12 in a table of indices.
#[derive(Default)]
pub(crate) struct Seen {
    classes: Vec<(Key, [u8; 6])>,
    table: HashTable<u32>,
    hasher: hashbrown::DefaultHashBuilder,
}

impl Seen {
    /// Brings in the table's memory for keys that are about to be added. In a loop of their own,
    /// the cache misses overlap.
    pub fn expect<'a>(&self, keys: impl Iterator<Item = &'a Key>) {
        let mut keys = keys.peekable();
        while keys.peek().is_some() {
            let hashes = [(); 64].map(|()| keys.next().map_or(0, |key| self.hasher.hash_one(key)));
            for hash in hashes {
                std::hint::black_box(self.table.find(hash, |_| true));
            }
        }
    }

    /// Adds a class, or returns the place that it was added with. A place has at most 48 bits.
    pub fn add(&mut self, key: Key, place: u64) -> Result<Option<u64>, Error> {
        let Seen { classes, table, hasher } = self;
        if table.len() == table.capacity() {
            // Growing in place would visit the list in random order, and keep both tables meanwhile.
            *table = HashTable::new();
            *table = HashTable::with_capacity(2 * classes.len().max(512));
            for (index, (key, _)) in (0..).zip(&*classes) {
                table.insert_unique(hasher.hash_one(key), index, |&old| {
                    hasher.hash_one(classes[old as usize].0)
                });
            }
        }
        let same = |&index: &u32| classes[index as usize].0 == key;
        match table.entry(hasher.hash_one(key), same, |&old| hasher.hash_one(classes[old as usize].0)) {
            Entry::Occupied(entry) => {
                let mut bytes = [0; 8];
                bytes[..6].copy_from_slice(&classes[*entry.get() as usize].1);
                Ok(Some(u64::from_le_bytes(bytes)))
            }
            Entry::Vacant(entry) => {
                let too_many =
                    |_| Error::Impossible("more than 4,294,967,295 classes: split the input".into());
                entry.insert(u32::try_from(classes.len() + 1).map_err(too_many)? - 1);
                let [a, b, c, d, e, f, ..] = place.to_le_bytes();
                classes.push((key, [a, b, c, d, e, f]));
                Ok(None)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grids_that_differ_in_any_cell_are_different_classes() {
        let grids = (0..81 * 9 * 2).map(|n| {
            let mut grid = Grid([if n < 729 { 0 } else { 9 }; 81]);
            grid.0[n % 81] = (n / 81 % 9) as u8 + u8::from(n < 729);
            grid
        });
        let mut seen = Seen::default();
        for (place, grid) in (1 << 47..).zip(grids.clone()) {
            assert_eq!(seen.add(Key::of(&grid), place), Ok(None));
        }
        for (place, grid) in (1 << 47..).zip(grids) {
            assert_eq!(seen.add(Key::of(&grid), 0), Ok(Some(place)));
        }
    }
}
