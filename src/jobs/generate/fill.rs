//! Random filled grids, without a search. What is drawn here is part of every seed's stream.
//!
//! The top band is drawn evenly from all bands. The middle band is drawn evenly from those that fit under
//! it. That leaves three digits for each column of the bottom band, which is drawn evenly from the bands
//! with those columns. Shuffling the bands and transposing at random then treats all six alike.
//!
//! A band with given columns comes from rejection. Take one digit from each column for its first row. If
//! they differ, each digit has two stacks left and each column two digits, so the columns and digits form
//! rings. Each ring can be laid into the other two rows in two ways: a first row with `n` rings stands for
//! `2^n` bands, and is accepted in proportion.

use crate::grid::Grid;
use crate::random::Random;

/// Digits 0 to 8, by row and column.
type Band = [[u8; 9]; 3];
/// A box's digits as three lines of three.
type Triads = [[u8; 3]; 3];

/// The 56 ways to deal a box's three lines out to three new ones, so that no digit stays in its line.
/// An entry holds places in the old box: `3 * line + i`.
const DEALS: [Triads; 56] = {
    let mut deals = [[[0; 3]; 3]; 56];
    let (mut found, mut moves) = (0, 0);
    while moves < 512 {
        let (mut deal, mut filled, mut place) = ([[0; 3]; 3], [0; 3], 0);
        while place < 9 {
            let line = (place / 3 + 1 + (moves >> place & 1)) % 3;
            if filled[line] == 3 {
                break;
            }
            deal[line][filled[line]] = place as u8;
            filled[line] += 1;
            place += 1;
        }
        if place == 9 {
            deals[found] = deal;
            found += 1;
        }
        moves += 1;
    }
    deals
};

/// For each deal, the places that are in neither the old line nor the new.
const RESTS: [Triads; 56] = {
    let mut rests = [[[0; 3]; 3]; 56];
    let mut at = 0;
    while at < 56 {
        let (mut filled, mut i) = ([0; 3], 0);
        while i < 9 {
            let place = DEALS[at][i / 3][i % 3];
            let line = 3 - i / 3 - place as usize / 3;
            rests[at][line][filled[line]] = place;
            filled[line] += 1;
            i += 1;
        }
        at += 1;
    }
    rests
};

/// Nine columns make at most four rings.
const MOST_RINGS: u32 = 4;

pub(super) fn filled_grid(random: &mut Random) -> Grid {
    let top = top_band(random);
    // Each box of the top band, column by column.
    let boxes: [[u8; 9]; 3] = [0, 3, 6].map(|left| std::array::from_fn(|i| top[i % 3][left + i / 3]));
    let columns =
        |table: &[Triads; 56], deals: [usize; 3]| [0, 1, 2].map(|s| pick(&boxes[s], &table[deals[s]]));
    let (middle, deals) = loop {
        let mut dice = random.dice();
        let deals = [dice.roll(56), dice.roll(56), dice.roll(56)];
        if let Some(band) = try_band(&columns(&DEALS, deals), random) {
            break (band, deals);
        }
    };
    let rest = columns(&RESTS, deals);
    let bottom = loop {
        if let Some(band) = try_band(&rest, random) {
            break band;
        }
    };

    let mut bands = [top, middle, bottom];
    random.shuffle(&mut bands);
    let rows = bands.as_flattened();
    let transpose = random.bits() & 1 != 0;
    Grid(std::array::from_fn(|i| 1 + if transpose { rows[i % 9][i / 9] } else { rows[i / 9][i % 9] }))
}

#[inline(always)]
fn pick(digits: &[u8; 9], places: &Triads) -> Triads {
    places.map(|line| line.map(|place| digits[usize::from(place)]))
}

fn top_band(random: &mut Random) -> Band {
    let mut first = [0, 1, 2, 3, 4, 5, 6, 7, 8];
    random.shuffle(&mut first);
    let deal = random.below(56) as usize;
    let (mut second, mut third) = (pick(&first, &DEALS[deal]), pick(&first, &RESTS[deal]));
    let mut band = [[0; 9]; 3];
    for (line, row) in band.iter_mut().enumerate() {
        random.shuffle(&mut second[line]);
        random.shuffle(&mut third[line]);
        row[..3].copy_from_slice(&first[3 * line..][..3]);
        row[3..6].copy_from_slice(&second[line]);
        row[6..].copy_from_slice(&third[line]);
    }
    band
}

/// Gives each band that has these columns, by stack, with the same small chance.
#[inline(always)]
fn try_band(stacks: &[Triads; 3], random: &mut Random) -> Option<Band> {
    let columns = stacks.as_flattened();
    let mut dice = random.dice();
    let (mut first, mut used) = ([0; 9], 0u16);
    for column in 0..6 {
        first[column] = columns[column][dice.roll(3)];
        used |= 1 << first[column];
    }
    // The last stack has no choice: it must offer the three digits that are left, one in each column.
    let mut distinct = true;
    for column in 6..9 {
        let free = columns[column].iter().fold(0u16, |free, digit| free | 1 << digit) & !used;
        distinct &= free.is_power_of_two();
        first[column] = free.trailing_zeros() as u8;
    }
    if !distinct {
        return None;
    }

    // For each digit, the sum of the two columns that it still needs: one of them gives the other.
    let mut column_sums = [0; 9];
    let mut pairs = [[0; 2]; 9];
    for (column, &[a, b, c]) in columns.iter().enumerate() {
        pairs[column] = [if a == first[column] { c } else { a }, if b == first[column] { c } else { b }];
        pairs[column].iter().for_each(|&digit| column_sums[usize::from(digit)] += column);
    }
    let mut band = [first; 3];
    let (mut open, mut rings) = (0x1FFu16, 0);
    while open != 0 {
        let mut column = open.trailing_zeros() as usize;
        let mut upper = pairs[column][dice.roll(2)];
        while open & 1 << column != 0 {
            open ^= 1 << column;
            let lower = pairs[column][0] + pairs[column][1] - upper;
            (band[1][column], band[2][column]) = (upper, lower);
            (column, upper) = (column_sums[usize::from(lower)] - column, lower);
        }
        rings += 1;
    }
    (dice.roll(1 << MOST_RINGS) < 1 << rings).then_some(band)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Purpose;
    use std::collections::HashMap;

    #[test]
    fn grids_are_valid_and_cells_even() {
        let mut counts = [[0; 10]; 81];
        for index in 0..18_000 {
            let grid = filled_grid(&mut Random::new(Purpose::Generate, 1, index, 0));
            assert!(grid.clues() == 81 && !grid.has_conflict());
            (0..81).for_each(|cell| counts[cell][usize::from(grid.0[cell])] += 1);
        }
        assert!(counts.iter().all(|digits| digits[1..].iter().all(|count| (1800..2200).contains(count))));
    }

    #[test]
    fn every_band_with_given_columns_is_equally_likely() {
        let stacks = [
            [[0, 1, 2], [3, 4, 5], [6, 7, 8]],
            [[0, 1, 3], [2, 4, 6], [5, 7, 8]],
            [[0, 4, 8], [1, 5, 6], [2, 3, 7]],
        ];
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        let mut partial = vec![[0u16; 3]];
        for column in stacks.as_flattened() {
            let place = |rows: [u16; 3]| {
                let bits = orders.map(|order| order.map(|i| 1 << column[i]));
                bits.into_iter()
                    .filter(move |bits| (0..3).all(|r| rows[r] & bits[r] == 0))
                    .map(move |bits| [0, 1, 2].map(|r| rows[r] | bits[r]))
            };
            partial = partial.into_iter().flat_map(place).collect();
        }
        let mut random = Random::new(Purpose::Generate, 2, 0, 0);
        let mut counts = HashMap::new();
        for band in
            std::iter::repeat_with(|| try_band(&stacks, &mut random)).flatten().take(400 * partial.len())
        {
            *counts.entry(band).or_insert(0) += 1;
        }
        assert_eq!(counts.len(), partial.len());
        assert!(counts.values().all(|count| (320..480).contains(count)));
    }
}
