//! Generation and equivalence, and the plain backtracker that the engine is tested against.

use super::*;
use crate::cancel::Cancel;
use crate::engine::any_lanes::AnyLanes;
use crate::engine::lanes::Listed;
use crate::generate::GenerateError;
use crate::random::{Purpose, Random};
use crate::simd::SimdLevel;
use crate::status::Status;
use crate::symmetry::Symmetry;
use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

/// Every size, with its boxes either way.
pub(crate) fn sizes() -> impl Iterator<Item = Size> {
    Size::ALL.into_iter().chain([Size::SIX, Size::EIGHT, Size::TWELVE].map(Size::turned))
}

/// A puzzle with few solutions. One in four has a wrong clue.
pub(crate) fn random_puzzle(kind: Kind, random: &mut Random) -> AnyGrid {
    let (size, mut puzzle) = (kind.size(), AnyGrid::empty(kind));
    let solution = generate::filled_grid(size, random);
    for cell in 0..size.cells() {
        if kind == Kind::Pencilmarks {
            puzzle.set_candidates(
                cell,
                solution.candidates(cell) | (random.bits() & random.bits() & 511) as u16,
            );
        } else if random.below(100) < 30 + 2 * size.side() as u64 {
            puzzle.set_candidates(cell, solution.candidates(cell));
        }
    }
    if random.below(4) == 0 {
        puzzle.set_candidates(
            random.below(size.cells() as u64) as usize,
            1 << random.below(size.side() as u64),
        );
    }
    puzzle
}

/// The sorted solutions, by trying each digit in the cell that has the fewest.
pub(crate) fn all_solutions(puzzle: &AnyGrid) -> Vec<AnyGrid> {
    fn search(size: Size, masks: &[u16], open: &[usize], found: &mut Vec<AnyGrid>) {
        let Some(&cell) = open.iter().min_by_key(|&&cell| masks[cell].count_ones()) else {
            let mut grid = AnyGrid::empty(Kind::Clues(size));
            grid.fill(size, masks);
            return found.push(grid);
        };
        let rest: Vec<_> = open.iter().copied().filter(|&other| other != cell).collect();
        let place = |cell: usize| (cell / size.side(), cell % size.side());
        let is_peer = |&&other: &&usize| {
            let ((a, b), (c, d)) = (place(cell), place(other));
            a == c
                || b == d
                || (a / size.box_rows(), b / size.box_columns())
                    == (c / size.box_rows(), d / size.box_columns())
        };
        for bit in crate::bits::Ones(masks[cell]) {
            let mut next = masks.to_vec();
            rest.iter().filter(is_peer).for_each(|&peer| next[peer] &= !(1 << bit));
            next[cell] = 1 << bit;
            search(size, &next, &rest, found);
        }
    }
    let (cells, mut found): (Vec<_>, _) = ((0..puzzle.size().cells()).collect(), Vec::new());
    let masks: Vec<_> = cells.iter().map(|&cell| puzzle.candidates(cell)).collect();
    search(puzzle.size(), &masks, &cells, &mut found);
    found.sort();
    found
}

fn lanes() -> AnyLanes {
    AnyLanes::new(SimdLevel::best().detect().unwrap(), Cancel::default())
}

fn generate(
    size: Size,
    clues: Option<RangeInclusive<usize>>,
    symmetry: Symmetry,
    indices: Range<u64>,
) -> Result<Vec<[AnyGrid; 2]>, GenerateError> {
    let generator = AnyGenerator::new(Kind::Clues(size), 7, clues, symmetry, 200)?;
    let (made, gave_up) = generator.generate(&mut lanes(), indices, &|_, _| ()).unwrap();
    gave_up.map_or(Ok(made), Err)
}

#[test]
fn small_generated_puzzles_are_minimal() {
    for size in sizes().filter(|size| size.side() <= 8) {
        for [puzzle, solution] in generate(size, None, Symmetry::None, 0..5).unwrap() {
            assert_eq!(all_solutions(&puzzle), [solution]);
            for cell in (0..size.cells()).filter(|&cell| puzzle.cells()[cell] != 0) {
                let mut fewer = puzzle;
                fewer.bytes[cell] = 0;
                assert_eq!(lanes().count(&[fewer], 2), Ok(vec![2]));
            }
        }
    }
}

#[test]
fn large_generated_puzzles_have_one_solution_however_the_lanes_are_shared() {
    let made = generate(Size::TWELVE, None, Symmetry::None, 0..17).unwrap();
    assert_eq!(generate(Size::TWELVE, None, Symmetry::None, 3..4).unwrap(), made[3..4]);
    for [puzzle, solution] in
        made.into_iter().chain(generate(Size::SIXTEEN, None, Symmetry::None, 0..1).unwrap())
    {
        assert_eq!((lanes().count(&[puzzle], 2), puzzle.judge(&solution)), (Ok(vec![1]), Status::Ok));
    }
}

#[test]
fn clues_and_symmetries_are_met_or_refused() {
    for [puzzle, _] in generate(Size::SIX, Some(16..=16), Symmetry::Rotate90, 0..20).unwrap() {
        let is_clue = |row: usize, column: usize| puzzle.cells()[6 * row + column] != 0;
        assert!((0..36).all(|cell| is_clue(cell / 6, cell % 6) == is_clue(cell % 6, 5 - cell / 6)));
        assert_eq!((puzzle.clues(), all_solutions(&puzzle).len()), (16, 1));
    }
    for (clues, symmetry) in [(7..=7, Symmetry::None), (15..=15, Symmetry::Mirror), (30..=37, Symmetry::None)]
    {
        assert!(matches!(
            generate(Size::SIX, Some(clues), symmetry, 0..1),
            Err(GenerateError::Impossible(_))
        ));
    }
    let hopeless = generate(Size::EIGHT, Some(9..=9), Symmetry::None, 5..9);
    assert!(matches!(hopeless, Err(GenerateError::GaveUp { index: 5, attempts: 200, .. })));
}

/// How many of these grids each class has, by its form and automorphisms.
fn classes(grids: impl Iterator<Item = AnyGrid>) -> HashMap<(AnyGrid, u32), u64> {
    let mut classes = HashMap::new();
    grids.for_each(|grid| *classes.entry(grid.minlex().unwrap()).or_default() += 1);
    classes
}

#[test]
fn the_filled_grids_fall_into_the_known_classes() {
    let fours = classes(all_solutions(&AnyGrid::empty(Kind::Clues(Size::FOUR))).into_iter());
    assert_eq!(fours.len(), 2);
    assert!(fours.iter().all(|((_, automorphisms), &grids)| grids * u64::from(*automorphisms) == 128 * 24));

    // Every class has a grid with this first row and with the rest of its first column rising.
    let mut start = AnyGrid::empty(Kind::Clues(Size::SIX));
    (0..6).for_each(|cell| start.set_candidates(cell, 1 << cell));
    let mut grids = Vec::new();
    let take = |_, listed: Listed<'_, AnyGrid>| {
        if let Listed::Solutions(found) = listed {
            let is_sorted = |cells: &[u8]| {
                cells[12] < cells[18]
                    && cells[24] < cells[30]
                    && cells[12] < cells[24]
                    && cells[6..9].is_sorted()
            };
            grids.extend(found.iter().filter(|grid| is_sorted(grid.cells())));
        }
        Ok::<(), crate::cancel::Cancelled>(())
    };
    lanes().enumerate(&[start], u64::MAX, take).unwrap();
    let sixes = classes(grids.into_iter());
    assert_eq!(sixes.len(), 49);
    assert_eq!(sixes.keys().map(|(_, automorphisms)| 3456 * 720 / automorphisms).sum::<u32>(), 28_200_960);
}

#[test]
fn transforms_keep_solutions_and_forms() {
    let random = &mut Random::new(Purpose::Sample, 2, 0, 0);
    for kind in sizes().map(Kind::Clues).chain([Kind::Pencilmarks]).flat_map(|kind| [kind; 8]) {
        let (puzzle, transform) = (random_puzzle(kind, random), AnyTransform::random(kind.size(), random));
        let copy = transform.apply(&puzzle);
        let mut solutions: Vec<_> = all_solutions(&puzzle).iter().map(|grid| transform.apply(grid)).collect();
        solutions.sort();
        assert_eq!(all_solutions(&copy), solutions);
        assert_eq!(copy.minlex(), puzzle.minlex());
        assert_eq!(puzzle.minlex().is_some(), kind.size().side() <= 8);
    }
}

#[test]
fn answers_are_judged() {
    let grid = |cells: [u8; 16]| AnyGrid::from_values(Kind::Clues(Size::FOUR), &cells).unwrap();
    let puzzle = grid([1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    let latin = grid([1, 2, 3, 4, 2, 3, 4, 1, 3, 4, 1, 2, 4, 1, 2, 3]);
    assert_eq!(puzzle.judge(&grid([1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1])), Status::Ok);
    assert_eq!(puzzle.judge(&grid([2, 1, 3, 4, 3, 4, 2, 1, 1, 2, 4, 3, 4, 3, 1, 2])), Status::ChangesClue);
    assert_eq!((puzzle.judge(&puzzle), puzzle.judge(&latin)), (Status::Incomplete, Status::BreaksRules));
    assert_eq!(latin.conflict().unwrap(), "2 twice in box 1 (r1c2, r2c1)");
    // As in a 9x9 grid, a row is named before a box that repeats earlier.
    let two_repeats = grid([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 3, 0, 0, 3]);
    assert_eq!(two_repeats.conflict().unwrap(), "3 twice in row 4 (r4c1, r4c4)");
}
