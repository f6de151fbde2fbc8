//! Random filled grids, without a search. What is drawn here is part of every seed's stream.
//!
//! The top band is drawn evenly from all bands. In each stack, the six digits that a column still lacks are
//! then dealt evenly between the middle and the bottom band. Shuffling the bands and transposing at random
//! treats all six bands and stacks alike.
//!
//! A band with given columns starts with one row, drawn evenly. That leaves each digit two columns and each
//! column two digits, so they form rings, and each ring can be laid into the other two rows in two ways.
//! Nothing can fail, and every valid grid can come out, but not equally often. Every deal has the same chance, yet some
//! leave 96 ways to order a band and others 1,728, and the grids of one deal share its chance.
//! `docs/generating.md` gives the size of that bias.

#[cfg(test)]
mod tests;

use crate::grid::Grid;
use crate::random::Random;

/// Digits 0 to 8, by row and column.
type Band = [[u8; 9]; 3];
/// A box's digits as three lines of three.
pub(super) type Triads = [[u8; 3]; 3];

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

pub(crate) fn filled_grid(random: &mut Random) -> Grid {
    let top = top_band(random);
    let (mut middle, mut bottom) = ([[[0; 3]; 3]; 3], [[[0; 3]; 3]; 3]);
    let mut dice = random.dice();
    for stack in 0..3 {
        let by_column = std::array::from_fn(|i| top[i % 3][3 * stack + i / 3]);
        (middle[stack], bottom[stack]) = deal(&by_column, dice.roll(56));
    }
    let mut bands = [top, band_with_columns(&middle, random), band_with_columns(&bottom, random)];
    random.shuffle(&mut bands);
    let (down, across) = if dice.roll(2) == 0 { (9, 1) } else { (1, 9) };
    let mut grid = Grid::EMPTY;
    for (row, digits) in bands.as_flattened().iter().enumerate() {
        for (column, digit) in digits.iter().enumerate() {
            grid.0[row * down + column * across] = digit + 1;
        }
    }
    grid
}

/// The lines of the two boxes that follow a box, whose digits are given line by line.
#[inline(always)]
pub(super) fn deal(digits: &[u8; 9], way: usize) -> (Triads, Triads) {
    let (mut second, mut third) = (DEALS[way], RESTS[way]);
    for place in second.as_flattened_mut().iter_mut().chain(third.as_flattened_mut()) {
        *place = digits[usize::from(*place)];
    }
    (second, third)
}

fn top_band(random: &mut Random) -> Band {
    let mut first = [0, 1, 2, 3, 4, 5, 6, 7, 8];
    random.shuffle(&mut first);
    let (mut second, mut third) = deal(&first, random.below(56) as usize);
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

/// A band that has these columns, given by stack. There always is one.
fn band_with_columns(stacks: &[Triads; 3], random: &mut Random) -> Band {
    let columns = stacks.as_flattened();
    let first = first_row(stacks, random);
    // For each digit, the sum of the two columns that it may still take: one of them gives the other.
    let mut column_sums = [0; 9];
    let mut pairs = [[0; 2]; 9];
    for (column, &[a, b, c]) in columns.iter().enumerate() {
        pairs[column] = [if a == first[column] { c } else { a }, if b == first[column] { c } else { b }];
        pairs[column].iter().for_each(|&digit| column_sums[usize::from(digit)] += column);
    }
    let mut dice = random.dice();
    let (mut rows, mut open) = ([first; 3], 0x1FFu16);
    while open != 0 {
        let mut column = open.trailing_zeros() as usize;
        let mut upper = pairs[column][dice.roll(2)];
        while open & 1 << column != 0 {
            open ^= 1 << column;
            let lower = pairs[column][0] + pairs[column][1] - upper;
            (rows[1][column], rows[2][column]) = (upper, lower);
            (column, upper) = (column_sums[usize::from(lower)] - column, lower);
        }
    }
    rows.swap(0, dice.roll(3));
    rows
}

/// Nine different digits, one from each column, drawn evenly.
#[inline(always)]
fn first_row(stacks: &[Triads; 3], random: &mut Random) -> [u8; 9] {
    // The 27 ways to take a digit from each column of a stack, as sets.
    let mut picks = [[0u16; 27]; 2];
    for (picks, [a, b, c]) in picks.iter_mut().zip(stacks) {
        for (way, pick) in picks.iter_mut().enumerate() {
            *pick = 1 << a[way / 9] | 1 << b[way / 3 % 3] | 1 << c[way % 3];
        }
    }
    let sets: [u16; 9] =
        std::array::from_fn(|i| stacks[i / 3][i % 3].iter().fold(0, |set, digit| set | 1 << digit));
    let taken = loop {
        let mut dice = random.dice();
        let (left, middle) = (picks[0][dice.roll(27)], picks[1][dice.roll(27)]);
        // The last stack has no choice: it must offer the three digits that are left, one in each column.
        let right = 0x1FF & !(left | middle);
        if (left & middle == 0) & (right & sets[6] != 0) & (right & sets[7] != 0) & (right & sets[8] != 0) {
            break [left, middle, right];
        }
    };
    std::array::from_fn(|column| (taken[column / 3] & sets[column]).trailing_zeros() as u8)
}
