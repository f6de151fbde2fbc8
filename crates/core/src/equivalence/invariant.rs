//! Numbers that stand for a class of equivalent grids. `split` deals by them, so they must not change.

use crate::any_grid::Size;
use crate::random::scramble;

/// A number that equivalent filled grids share, at every size. From 8x8 up, other grids hardly ever share it.
///
/// Two rows hold the same digits, so going from each cell of one to the cell below it permutes the digits. No transform
/// changes the lengths of that permutation's cycles. This adds up those of all pairs of rows, and of columns.
pub fn of_solution(size: Size, cells: &[u8]) -> u64 {
    let side = size.side();
    let of_lines = |line_step: usize, cell_step: usize, lines_in_a_box: usize| {
        let mut sum = 0u64;
        for (first, second) in (0..side).flat_map(|first| (0..first).map(move |second| (first, second))) {
            let mut next = [0; 32];
            for at in (0..side).map(|place| place * cell_step) {
                next[usize::from(cells[first * line_step + at] % 32)] = cells[second * line_step + at] % 32;
            }
            let share_boxes = first / lines_in_a_box == second / lines_in_a_box;
            sum = sum.wrapping_add(scramble(cycle_lengths(&next, side) << 1 | u64::from(share_boxes)));
        }
        scramble(sum)
    };
    of_lines(side, 1, size.box_rows()).wrapping_add(of_lines(1, side, size.box_columns()))
}

/// How many cycles of each length a permutation of `1..=side` has, in four bits for each length from 2.
fn cycle_lengths(next: &[u8; 32], side: usize) -> u64 {
    let (mut left, mut lengths) = ((1u32 << (side + 1)) - 2, 0);
    while left != 0 {
        let (mut digit, mut length) = (left.trailing_zeros() as usize, 0);
        while left >> digit & 1 != 0 {
            (left, length) = (left ^ 1 << digit, length + 1);
            digit = next[digit % 32].into();
        }
        lengths += 1 << (4 * (length - 2));
    }
    lengths
}

/// A number for the class that has this minlex form.
pub fn of_form(cells: &[u8]) -> u64 {
    cells.iter().fold(0, |hash, &digit| scramble(hash ^ u64::from(digit)).wrapping_add(1))
}
