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
fn every_band_with_given_columns_can_come_out() {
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
    for band in std::iter::repeat_with(|| band_with_columns(&stacks, &mut random)).take(400 * partial.len()) {
        *counts.entry(band).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), partial.len());
    assert!(counts.values().all(|count| (80..1000).contains(count)));
}
