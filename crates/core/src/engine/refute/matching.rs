//! Finds cells of one unit that have too few digits between them.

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Purpose, Random};

    #[test]
    fn a_shortage_is_found_exactly_where_some_cells_have_too_few_digits() {
        let mut random = Random::new(Purpose::Permute, 1, 0, 0);
        let mut found = 0;
        for _ in 0..2000 {
            let masks: [u16; 9] = std::array::from_fn(|_| {
                (random.bits() & random.bits()) as u16 & 0x1FF | 1 << random.below(9)
            });
            let digits_of = |cells: u16| Ones(cells).fold(0, |digits, cell| digits | masks[cell]);
            let is_short = |cells: u16| digits_of(cells).count_ones() < cells.count_ones();
            match shortage(&masks) {
                Some(Shortage { cells, digits }) => {
                    assert!(is_short(cells) && digits == digits_of(cells), "{masks:?}");
                    found += 1;
                }
                None => assert!(!(0..512).any(is_short), "{masks:?}"),
            }
        }
        assert!((200..1800).contains(&found), "{found}");
    }
}
