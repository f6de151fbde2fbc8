use super::*;
use fearless_simd::dispatch;
use lanedoku_core::{SimdLevel, Status, rules};

fn check<S: Simd>(simd: S) {
    let cells = std::array::from_fn(|i| ((i % 9 + i / 9 * 3 + i / 27) % 9 + 1) as u8);
    let grid = Grid::from_cells(cells).unwrap();
    let (empty, right) = (pack(simd, &Grid::EMPTY), pack(simd, &grid));
    let mut back = Grid::EMPTY;
    unpack(simd, &right, &mut back);
    assert_eq!(back, grid);
    for (cell, digit) in (0..81).flat_map(|cell| (0..16).map(move |digit| (cell, digit))) {
        let mut other = grid;
        other.cells_mut()[cell] = digit;
        assert_eq!(solves(simd, &empty, &pack(simd, &other)), other == grid);
        assert_eq!(solves(simd, &pack(simd, &other), &right), other == grid || digit == 0);
    }
    // Swapping two cells, rows or columns keeps the count of each digit, and breaks only some units.
    let swaps = |length: usize, step: usize, places: usize, apart: usize| {
        (0..places * places).map(move |pair| {
            let mut other = grid;
            for along in (0..length).map(|i| i * step) {
                other.cells_mut().swap(pair / places * apart + along, pair % places * apart + along);
            }
            other
        })
    };
    for other in swaps(1, 1, 81, 1).chain(swaps(9, 1, 9, 9)).chain(swaps(9, 9, 9, 1)) {
        assert_eq!(
            solves(simd, &empty, &pack(simd, &other)),
            rules::judge(&Grid::EMPTY, &other) == Status::Ok
        );
    }
}

#[test]
fn only_a_solution_passes_the_check() {
    for level in SimdLevel::available().filter_map(SimdLevel::detect) {
        dispatch!(level, simd => check(simd));
    }
}
