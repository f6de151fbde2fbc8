//! Numbers that stand for a class of equivalent grids. `split` deals by them, so they must not change.

use crate::any_grid::Size;
use crate::random::scramble;
use fearless_simd::{Level, dispatch, prelude::*, u8x16};

/// A number that equivalent filled grids share, at every size. From 8x8 up, other grids hardly ever share it.
///
/// Two rows hold the same digits, so going from each cell of one to the cell below it permutes the digits. No transform
/// changes the lengths of that permutation's cycles. This adds up those of all pairs of rows, and of columns.
pub fn of_solution(level: Level, size: Size, cells: &[u8]) -> u64 {
    let side = size.side();
    let [rows, columns] = [([side, 1], size.box_rows()), ([1, side], size.box_columns())]
        .map(|(steps, lines_in_a_box)| dispatch!(level, simd => of_lines(simd, cells, side, steps, lines_in_a_box)));
    rows.wrapping_add(columns)
}

/// `steps` lead to the next line, and to the next cell of a line.
#[inline(always)]
fn of_lines<S: Simd>(simd: S, cells: &[u8], side: usize, steps: [usize; 2], lines_in_a_box: usize) -> u64 {
    // For each line, the digit at each place and the place of each digit, from 0. The padding stays where it is.
    let identity: [u8; 16] = std::array::from_fn(|place| place as u8);
    let (mut digits, mut places) = ([identity; 16], [identity; 16]);
    for line in 0..side {
        for place in 0..side {
            let digit = (cells[line * steps[0] + place * steps[1]] - 1) % 16;
            (digits[line][place], places[line][usize::from(digit)]) = (digit, place as u8);
        }
    }
    let mut sum = 0u64;
    for first in 0..side {
        for (second, &below) in digits[..first].iter().enumerate() {
            let permutation = u8x16::from_slice(simd, &places[first]).swizzle_dyn(below);
            // The cycles' lengths follow from how many places each power of the permutation leaves alone.
            let (mut power, mut shape) =
                (permutation, u64::from(first / lines_in_a_box == second / lines_in_a_box));
            for _ in 2..=side / 2 {
                power = power.swizzle_dyn(permutation);
                shape = shape << 8 | u64::from(power.simd_eq(identity).to_bitmask().count_ones());
            }
            sum = sum.wrapping_add(scramble(shape));
        }
    }
    scramble(sum)
}

/// A number for the class that has this minlex form.
pub fn of_form(cells: &[u8]) -> u64 {
    cells.iter().fold(0, |hash, &digit| scramble(hash ^ u64::from(digit)).wrapping_add(1))
}
