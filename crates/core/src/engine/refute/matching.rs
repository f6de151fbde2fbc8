//! Finds cells of one unit that have too few digits between them.

#[cfg(test)]
mod tests;

use crate::bits::Ones;

/// Some of a unit's cells, by their positions in it, and all their candidates. There are more cells than digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shortage {
    pub cells: u16,
    pub digits: u16,
}

/// Tries to give each cell a digit of its own. `masks` has bit `digit - 1` for each candidate.
pub(super) fn shortage(masks: &[u16]) -> Option<Shortage> {
    let mut matching = Matching { masks, owners: [0; 16], taken: 0 };
    (0..masks.len()).find_map(|cell| {
        if let Some(free) = Ones(masks[cell] & !matching.taken).next() {
            matching.give(free, cell);
            return None;
        }
        let mut tried = Shortage { cells: 0, digits: 0 };
        (!matching.serve(cell, &mut tried)).then_some(tried)
    })
}

struct Matching<'a> {
    masks: &'a [u16],
    /// The cell that has each of the digits `taken`.
    owners: [usize; 16],
    taken: u16,
}

impl Matching<'_> {
    /// Finds the cell a free digit, or one whose owner can be served with another.
    /// If there is none, `tried` ends up with one cell more than digits.
    fn serve(&mut self, cell: usize, tried: &mut Shortage) -> bool {
        let untried = self.masks[cell] & !tried.digits;
        tried.cells |= 1 << cell;
        tried.digits |= untried;
        let free = Ones(untried & !self.taken).next();
        let digit = free.or_else(|| Ones(untried).find(|&digit| self.serve(self.owners[digit], tried)));
        digit.map(|digit| self.give(digit, cell)).is_some()
    }

    fn give(&mut self, digit: usize, cell: usize) {
        self.owners[digit] = cell;
        self.taken |= 1 << digit;
    }
}
