//! The minlex form by its definition: the oracle that the search is tested against.

use crate::equivalence::ORDERS_OF_THREE;
use crate::grid::Grid;
use std::cmp::Ordering;

/// Tries all 3,359,232 arrangements.
pub(super) fn form_and_automorphisms(grid: &Grid) -> (Grid, u32) {
    let transposed = Grid(std::array::from_fn(|cell| grid.0[cell % 9 * 9 + cell / 9]));
    let orders = line_orders();
    let (mut smallest, mut count) = (Grid([9; 81]), 0);
    for grid in [grid, &transposed] {
        for rows in &orders {
            for columns in &orders {
                match compare(grid, rows, columns, &mut smallest) {
                    Ordering::Less => count = 1,
                    Ordering::Equal => count += 1,
                    Ordering::Greater => {}
                }
            }
        }
    }
    (smallest, count)
}

/// Compares an arrangement, labelled in order of appearance, with `smallest`, which keeps the lesser.
fn compare(grid: &Grid, rows: &[u8; 9], columns: &[u8; 9], smallest: &mut Grid) -> Ordering {
    let (mut labels, mut last_label) = ([0; 10], 0);
    let mut ordering = Ordering::Equal;
    for (row, smallest_row) in rows.iter().zip(smallest.0.as_chunks_mut::<9>().0) {
        for (column, smallest_cell) in columns.iter().zip(smallest_row) {
            let digit = usize::from(grid.0[usize::from(9 * row + column)]);
            if digit != 0 && labels[digit] == 0 {
                last_label += 1;
                labels[digit] = last_label;
            }
            ordering = ordering.then(labels[digit].cmp(smallest_cell));
            if ordering == Ordering::Greater {
                return ordering;
            }
            *smallest_cell = labels[digit];
        }
    }
    ordering
}

/// The 1,296 orders of nine lines that keep the bands whole.
fn line_orders() -> Vec<[u8; 9]> {
    let order = |index: usize| {
        let [bands, within @ ..] = [216, 36, 6, 1].map(|weight| ORDERS_OF_THREE[index / weight % 6]);
        std::array::from_fn(|place| 3 * bands[place / 3] + within[place / 3][place % 3])
    };
    (0..1296).map(order).collect()
}
