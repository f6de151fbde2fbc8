//! The search against the plain one, and against itself on equivalent grids, at every SIMD level.

mod plain;

use super::Minlex;
use crate::equivalence::Transform;
use crate::equivalence::tests::{filled_grid, keep_clues, levels, stream};
use crate::grid::{Grid, UNITS};
use crate::random::Random;
use fearless_simd::Level;

/// A filled grid with no pure band or stack and no rectangle.
const ONLY_MIXED: &str = "614235798572198364389476125246517839738649251195382476961724583457863912823951647";

fn grid_of(digit: impl Fn(usize, usize) -> usize) -> Grid {
    Grid(std::array::from_fn(|cell| digit(cell / 9, cell % 9) as u8))
}

/// The filled grid with the most automorphisms.
fn most_symmetric() -> Grid {
    grid_of(|row, column| (row + column / 3) % 3 * 3 + (row / 3 + column) % 3 + 1)
}

fn keep_where(grid: &Grid, keep: impl Fn(usize, usize) -> bool) -> Grid {
    grid_of(|row, column| if keep(row, column) { grid.0[9 * row + column].into() } else { 0 })
}

/// Blanks whole units and whole digits, which leaves many ties.
fn erode(grid: &Grid, random: &mut Random) -> Grid {
    let mut eroded = *grid;
    for _ in 0..random.below(16) {
        for cell in UNITS[random.below(27) as usize] {
            eroded.0[usize::from(cell)] = 0;
        }
    }
    let highest = 9 - random.below(2) * random.below(9);
    Grid(eroded.0.map(|digit| if u64::from(digit) > highest { 0 } else { digit }))
}

/// Checks the grid and a few equivalents at every level.
#[track_caller]
fn assert_finds(grid: &Grid, expected: (Grid, u32)) {
    let mut random = stream(0);
    for level in levels() {
        let mut minlex = Minlex::new(level);
        assert_eq!(minlex.form_and_automorphisms(grid), expected, "{grid} at {level:?}");
        for _ in 0..3 {
            let copy = Transform::random(&mut random).apply(grid);
            assert_eq!(minlex.form_and_automorphisms(&copy), expected, "{copy} at {level:?}");
        }
    }
}

#[track_caller]
fn assert_matches_plain(grid: &Grid) {
    assert_finds(grid, plain::form_and_automorphisms(grid));
}

#[test]
fn known_forms_and_counts() {
    assert_finds(&Grid::EMPTY, (Grid::EMPTY, 3_359_232));

    let one_clue = |cell, digit| grid_of(|row, column| if 9 * row + column == cell { digit } else { 0 });
    assert_finds(&one_clue(13, 7), (one_clue(80, 1), 3_359_232 / 81));

    // Any order of the columns will do, and any of the rows that keeps the last one last.
    let last_row = grid_of(|row, column| if row == 8 { column + 1 } else { 0 });
    assert_finds(&keep_where(&most_symmetric(), |_, column| column == 4), (last_row, 1296 * 1296 / 9));

    let (form, automorphisms) = Minlex::new(Level::new()).form_and_automorphisms(&most_symmetric());
    assert!(form.to_string().starts_with("123456789456789123789123456231564897"));
    assert_eq!(automorphisms, 648);
}

#[test]
fn every_number_of_clues_matches_the_plain_search() {
    let mut random = stream(1);
    for clues in 1..=81 {
        assert_matches_plain(&keep_clues(&filled_grid(&mut random), clues, &mut random));
    }
}

#[test]
fn grids_that_come_from_no_solution_match_the_plain_search() {
    let mut random = stream(2);
    for attempts in [10, 30, 60, 120, 500, 5000] {
        let mut grid = Grid::EMPTY;
        for _ in 0..attempts {
            let mut next = grid;
            next.0[random.below(81) as usize] = 1 + random.below(9) as u8;
            if !next.has_conflict() {
                grid = next;
            }
        }
        assert_matches_plain(&grid);
    }
}

#[test]
fn filled_grids_with_each_opening_match_the_plain_search() {
    let mut random = stream(3);
    let mut grids = vec![most_symmetric(), ONLY_MIXED.parse().unwrap()];
    grids.extend((0..12).map(|_| filled_grid(&mut random)));
    grids.iter().for_each(assert_matches_plain);

    let mut minlex = Minlex::new(Level::new());
    let second_rows: Vec<_> = grids.iter().map(|grid| minlex.form(grid).to_string().split_off(9)).collect();
    for opening in ["456789", "4571", "4572"] {
        assert!(second_rows.iter().any(|row| row.starts_with(opening)), "no grid opens with {opening}");
    }
}

#[test]
fn symmetric_grids_match_the_plain_search_with_few_candidates() {
    let patterns: [fn(usize, usize) -> bool; 10] = [
        |row, column| row == column,
        |row, column| row != column,
        |row, column| (row, column) != (0, 0),
        |row, column| column == row % 3 * 3 + row / 3,
        |row, column| row / 3 == column / 3,
        |row, column| row / 3 != column / 3,
        |row, column| row % 3 == 0 && column % 3 == 0,
        |row, _| row % 3 == 0,
        |row, _| row % 3 != 0,
        |row, _| row >= 3,
    ];
    let mut minlex = Minlex::new(Level::new());
    for pattern in patterns {
        let grid = keep_where(&most_symmetric(), pattern);
        assert_matches_plain(&grid);
        minlex.form(&grid);
    }
    assert!(minlex.candidates.capacity().max(minlex.successors.capacity()) <= 1 << 15);
}

#[test]
fn eroded_grids_match_the_plain_search() {
    let mut random = stream(4);
    for _ in 0..8 {
        assert_matches_plain(&erode(&filled_grid(&mut random), &mut random));
        assert_matches_plain(&erode(&most_symmetric(), &mut random));
    }
}

/// Needs no plain search, so it can afford many more grids.
#[test]
fn a_form_is_its_own_form_and_that_of_its_equivalents() {
    let mut random = stream(5);
    let mut minlex = Minlex::new(Level::new());
    for round in 0..400 {
        let filled = if round % 4 == 0 { most_symmetric() } else { filled_grid(&mut random) };
        for grid in [filled, keep_clues(&filled, round % 81, &mut random), erode(&filled, &mut random)] {
            let (form, automorphisms) = minlex.form_and_automorphisms(&grid);
            assert!(form <= grid && 3_359_232 % automorphisms == 0, "{grid}");
            assert_finds(&form, (form, automorphisms));
        }
    }
}
