use super::*;

#[test]
fn keys_with_one_hash_stay_apart() {
    let keys = (0..100).map(|n| Key { packed: [n; 34], shard: 0, tag: u32::MAX });
    let mut seen = Seen::default();
    assert!(keys.clone().zip(0..).all(|(key, place)| seen.add(&key, place) == Ok(None)));
    assert!(keys.zip(0..).all(|(key, place)| seen.add(&key, 0) == Ok(Some(place))));
}

#[test]
fn grids_that_differ_in_any_cell_are_different_classes() {
    let grids = (0..81 * 9 * 2).map(|n| {
        let mut grid = Grid::from_cells([if n < 729 { 0 } else { 9 }; 81]).unwrap();
        grid.cells_mut()[n % 81] = (n / 81 % 9) as u8 + u8::from(n < 729);
        grid
    });
    let mut seen = Seen::default();
    for (place, grid) in (1 << 47..).zip(grids.clone()) {
        assert_eq!(seen.add(&Key::of(&grid), place), Ok(None));
    }
    for (place, grid) in (1 << 47..).zip(grids) {
        assert_eq!(seen.add(&Key::of(&grid), 0), Ok(Some(place)));
    }
}
