use super::*;
use crate::generate::filled_grid;
use crate::random::Purpose;
use std::collections::HashMap;

/// The number of grids is Felgenhauer and Jarvis's (2005). A wrong weight anywhere would miss it.
#[test]
fn the_weights_of_all_plans_add_up_to_the_number_of_grids() {
    let (tables, mut start, mut grids) = (&*TABLES, 0, 0);
    for &Kind { end, .. } in &tables.kinds {
        let top = tables.top(start);
        assert_eq!(top, tables.top(end - 1));
        let deals = (0..56 * 56 * 56).map(|ways| [ways / (56 * 56), ways / 56 % 56, ways % 56]);
        grids += u128::from(deals.map(|deals| tables.completions(top, deals)).sum::<u64>())
            * (end - start) as u128;
        start = end;
    }
    // The first split could be any, and each stack's columns could stand in any order.
    assert_eq!(grids * 280 * 6 * 6 * 6, 6_670_903_752_021_072_936_960);
    assert_eq!(tables.bands.as_flattened().iter().max(), Some(&(MOST_BANDS as u16)));
}

#[test]
fn bands_with_given_columns_come_out_evenly() {
    let (splits, mut random) = ([17, 111, 250], Random::new(Purpose::Uniform, 1, 0, 0));
    let bands = all_bands(&splits.map(|split| TABLES.splits[usize::from(split)]));
    let mut counts = HashMap::new();
    (0..1000 * bands.len()).for_each(|_| *counts.entry(TABLES.band(splits, &mut random)).or_insert(0) += 1);
    assert!(bands.iter().all(|band| counts.contains_key(band)));
    assert_eq!(counts.len(), bands.len());
    assert!(counts.values().all(|count| (870..1130).contains(count)), "{:?}", counts.values());
}

/// Four cells in two boxes whose two digits can trade places.
fn rectangles(grid: &Grid) -> usize {
    let pairs = || (0..9).flat_map(|second| (0..second).map(move |first| (first, second)));
    let at = |row: usize, column: usize| grid.0[9 * row + column];
    let in_rows = |(a, b): (usize, usize)| {
        let swaps = |&(c, d): &(usize, usize)| at(a, c) == at(b, d) && at(a, d) == at(b, c);
        pairs().filter(swaps).filter(|&(c, d)| a / 3 == b / 3 || c / 3 == d / 3).count()
    };
    pairs().map(in_rows).sum()
}

/// A Gibbs sampler gives 11.59 ± 0.06 for uniform grids. These means are good to ± 0.03.
#[test]
fn uniform_grids_have_as_many_swappable_rectangles_as_they_should() {
    let mean = |fill: fn(&mut Random) -> Grid| {
        let grids = (0..20_000).map(|index| fill(&mut Random::new(Purpose::Uniform, 1, index, 0)));
        let valid = grids.inspect(|grid| assert!(grid.clues() == 81 && !grid.has_conflict()));
        valid.map(|grid| rectangles(&grid)).sum::<usize>() as f64 / 20_000.0
    };
    let (uniform, default) = (mean(uniform_grid), mean(filled_grid));
    assert!((uniform - 11.59).abs() < 0.1 && (default - 10.91).abs() < 0.1, "{uniform}, {default}");
}
