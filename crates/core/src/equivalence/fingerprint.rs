//! A quick number that equivalent grids share, and others hardly ever. It saves most calls of minlex.

#[cfg(test)]
mod tests;

use crate::grid::{Grid, UNITS_OF};

/// Grids with different fingerprints are not equivalent.
///
/// A clue is described by how many clues share its row, column, box and digit. Each of those is then described by
/// its clues. Only sums join them, so no order matters, and rows and columns enter alike.
pub(crate) fn fingerprint(grid: &Grid) -> u64 {
    // Each clue as its four groups: three units, and its digit as one of 27 to 35.
    let (mut clues, mut count) = ([[0u8; 4]; 82], 0);
    for (&digit, &[row, column, in_box]) in grid.0.iter().zip(&UNITS_OF) {
        clues[count] = [row, column, in_box, 26 + digit];
        count += usize::from(digit != 0);
    }
    let (mut sizes, mut sums) = ([0u8; 64], [0u64; 64]);
    clues[..count].as_flattened().iter().for_each(|&group| sizes[usize::from(group % 64)] += 1);
    let mix = |value: u64| (value ^ value >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    for clue in &clues[..count] {
        let [row, column, in_box, digit] = clue.map(|group| u64::from(sizes[usize::from(group % 64)]));
        let own = mix(mix((row + column) | (row * column) << 8 | in_box << 16 | digit << 24));
        clue.iter().for_each(|&group| {
            sums[usize::from(group % 64)] = sums[usize::from(group % 64)].wrapping_add(own)
        });
    }
    sums[..36].iter().fold(0, |all, &sum| all.wrapping_add(mix(sum)))
}
