//! The set of the classes seen so far. Adding to it is the serial part of `dedupe`.
//!
//! ```text
//! key ──> shard ──> bucket: [ tag × 8 | index × 8 ] ──> classes[index]: [ packed grid | place ]
//! ```
//!
//! A general hash set is slower here: it touches two cache lines for each key, cannot fetch
//! them ahead, and reads every key again when it grows. Shards grow one at a time, which keeps the peak of
//! memory at 40 bytes for a class in the list and 10 to 20 for its slots.

use crate::error::{Error, Result, check_headroom};
use crate::jobs::Puzzle;
use crate::{AnyGrid, Grid};
use foldhash::quality::FixedState;
use std::collections::TryReserveError;
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher};

/// A grid in 34 bytes. Different ordinary grids never share a key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key {
    packed: [u8; 34],
    /// Two parts of its hash, worked out where the work is not serial. No tag is 0.
    shard: u8,
    tag: u32,
}

impl Key {
    pub fn of_puzzle(grid: &impl Puzzle) -> Key {
        grid.view().either(Key::of, Key::of_any)
    }

    /// A cell from each band makes a number of ten bits. The low bytes come first, then the rest, packed.
    fn of(grid: &Grid) -> Key {
        let (mut key, mut high) = ([0; 34], [0; 28]);
        for i in 0..27 {
            let number = u16::from(grid.cells()[i])
                + 10 * u16::from(grid.cells()[27 + i])
                + 100 * u16::from(grid.cells()[54 + i]);
            [key[i], high[i]] = number.to_le_bytes();
        }
        for i in 0..7 {
            key[27 + i] = high[i] | high[7 + i] << 2 | high[14 + i] << 4 | high[21 + i] << 6;
        }
        let hash = FixedState::default().hash_one(grid);
        Key { packed: key, shard: hash as u8, tag: (hash >> 32) as u32 | 1 }
    }

    /// Most such grids do not fit, so this is 256 bits of a hash: too many for two grids to share by chance.
    fn of_any(grid: &AnyGrid) -> Key {
        let (mut packed, mut hasher) = ([0; 34], DefaultHasher::new());
        grid.hash(&mut hasher);
        for word in packed.as_chunks_mut::<8>().0 {
            *word = hasher.finish().to_le_bytes();
            hasher.write_u64(0);
        }
        Key { packed, shard: packed[0], tag: hasher.finish() as u32 | 1 }
    }
}

/// Classes, each with the place of its first record.
pub(crate) struct Seen {
    classes: Vec<([u8; 34], [u8; 6])>,
    shards: Vec<Shard>,
}

impl Default for Seen {
    fn default() -> Seen {
        Seen { classes: Vec::new(), shards: vec![Shard { buckets: vec![Bucket::default()], used: 0 }; 256] }
    }
}

impl Seen {
    /// How many keys to [`Seen::expect`] at a time. The pages of more would not stay in the TLB.
    pub const AHEAD: usize = 32;

    /// Fetches the slots of keys that are about to be added. In a loop of their own, the cache misses overlap.
    pub fn expect<'a>(&self, keys: impl Iterator<Item = &'a Key>) {
        let slots = keys.map(|key| {
            let shard = &self.shards[usize::from(key.shard)];
            shard.buckets[shard.home(key.tag)].tags[0]
        });
        std::hint::black_box(slots.fold(0, |all, slot| all | slot));
    }

    /// The place that a class was added with, if it was.
    pub fn find(&self, key: &Key) -> Option<u64> {
        let shard = &self.shards[usize::from(key.shard)];
        let twin = shard.find(key.tag, |old| self.classes[old as usize].0 == key.packed).ok()?;
        Some(self.place_of(twin))
    }

    fn place_of(&self, index: u32) -> u64 {
        let [a, b, c, d, e, f] = self.classes[index as usize].1;
        u64::from_le_bytes([a, b, c, d, e, f, 0, 0])
    }

    /// Adds a class, or returns the place that it was added with. A place has at most 48 bits.
    pub fn add(&mut self, key: &Key, place: u64) -> Result<Option<u64>> {
        let too_many = |_| Error::Impossible("more than 4,294,967,296 classes: split the input".into());
        let index = u32::try_from(self.classes.len()).map_err(too_many)?;
        let shard = &mut self.shards[usize::from(key.shard)];
        if let Some(twin) =
            shard.find_or_insert(key.tag, index, |old| self.classes[old as usize].0 == key.packed)
        {
            return Ok(Some(self.place_of(twin)));
        }
        let no_memory = |_| {
            Error::Impossible(format!(
                "out of memory after {index} classes, at 60 bytes each: split the input"
            ))
        };
        if shard.is_crowded() {
            shard.grow().map_err(no_memory)?;
        }
        self.classes.try_reserve(1).map_err(no_memory)?;
        if index % 1024 == 1023 {
            check_headroom().map_err(no_memory)?;
        }
        let [a, b, c, d, e, f, ..] = place.to_le_bytes();
        self.classes.push((key.packed, [a, b, c, d, e, f]));
        Ok(None)
    }
}

/// A hash table. A key that finds its bucket full goes on to the next. A fifth of the slots or more are free.
#[derive(Clone)]
struct Shard {
    buckets: Vec<Bucket>,
    used: usize,
}

/// Eight slots in one cache line, filled from the front. A free slot's tag is 0.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    tags: [u32; 8],
    indices: [u32; 8],
}

impl Bucket {
    /// Counting takes no branch, where searching would take one that cannot be predicted.
    fn count(&self, tag: u32) -> usize {
        self.tags.iter().map(|&other| u32::from(other == tag)).sum::<u32>() as usize
    }
}

impl Shard {
    fn home(&self, tag: u32) -> usize {
        ((u64::from(tag) * self.buckets.len() as u64) >> 32) as usize
    }

    /// The index that has this tag and `matches`, or else the bucket and the slot where it would go.
    #[inline(always)]
    fn find(&self, tag: u32, matches: impl Fn(u32) -> bool) -> Result<u32, (usize, usize)> {
        let mut at = self.home(tag);
        loop {
            let bucket = &self.buckets[at];
            if bucket.count(tag) > 0 {
                let mut slots = bucket.tags.into_iter().zip(bucket.indices);
                if let Some((_, found)) = slots.find(|&(other, index)| other == tag && matches(index)) {
                    return Ok(found);
                }
            }
            let slot = 8 - bucket.count(0);
            if slot < 8 {
                return Err((at, slot));
            }
            at = (at + 1) % self.buckets.len();
        }
    }

    /// Returns the index that has this tag and `matches`, or else stores `index`.
    #[inline(always)]
    fn find_or_insert(&mut self, tag: u32, index: u32, matches: impl Fn(u32) -> bool) -> Option<u32> {
        let (at, slot) = match self.find(tag, matches) {
            Ok(found) => return Some(found),
            Err(free) => free,
        };
        (self.buckets[at].tags[slot], self.buckets[at].indices[slot]) = (tag, index);
        self.used += 1;
        None
    }

    fn is_crowded(&self) -> bool {
        5 * self.used > 4 * 8 * self.buckets.len()
    }

    #[cold]
    fn grow(&mut self) -> Result<(), TryReserveError> {
        let mut larger = Shard { buckets: Vec::new(), used: 0 };
        larger.buckets.try_reserve_exact(2 * self.buckets.len())?;
        larger.buckets.resize(2 * self.buckets.len(), Bucket::default());
        for bucket in std::mem::replace(self, larger).buckets {
            for (tag, index) in bucket.tags.into_iter().zip(bucket.indices).take(8 - bucket.count(0)) {
                self.find_or_insert(tag, index, |_| false);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests;
