//! Ratings of known puzzles, and of random ones against the oracle.

pub(super) mod oracle;

use super::*;
use crate::engine::dfs;
use crate::random::{Purpose, Random};
use crate::simd::SimdLevel;
use std::ops::ControlFlow;

/// A puzzle for each rating and depth, found by random search.
#[rustfmt::skip]
const PUZZLES: &[(&str, &str)] = &[
    ("281467395934581627576923481865794213327615849419832576692378154748156932153249768", "easy 0.0 0"),
    (".........934581627.76923481865794213327615849419832576692378154748156932153249768", "easy 1.0 0"),
    ("2..46....9.4.....7....2.4....5.....3...6.5..941.........2.78.5....15.9..1....97..", "easy 1.2 0"),
    ("4.....9....51.3......4...3.1......6..92..7.....386......95.6........27.1.....85..", "medium 1.5 0"),
    ("82..34.....3.....11...89.......1...5...49.32...86.....3.156..42..5.....36........", "medium 1.7 0"),
    ("5...8.1.........8....5...9....4.13..9.8..3..53.6...9..6..7.......2.1.4....9.34...", "medium 1.7 1"),
    (".3..6........21........7..92.....5....97.4......8..43...64..1..18......55.....7.4", "medium 2.0 0"),
    (".978..4...5.3.....2.4..........51...1...93..8.......124.27....9........1....6.52.", "medium 2.0 1"),
    (".2...9...8.51...6.....7...35..8.32.....6..31.9.........4....97............2..48.5", "medium 2.3 0"),
    ("..4...8...5.1.3.........2.5......78.96...4....3.9........49....7.62...1...5...46.", "medium 2.3 1"),
    ("..1.....3......5.2..341..7..5.2..8.6....7....4.9..8.......5.23....9.7.4..8.......", "hard 2.5 1"),
    ("...895....1.2...3.8...7.42...51.....1.....8.......4.63268....4...39..2...........", "hard 2.6 1"),
    ("..435.6....3..6591.......4.37......2....3.....9.8.4...21..8.....4.....5....67....", "hard 2.8 1"),
    (".....4.....39...4..6....91.3.62.7....9.......2.1....878...6...5....3....752.1....", "hard 3.0 1"),
    ("..478............2.9...5.6..3.4......45...3.1....13..4.5..27....695............78", "hard 3.2 1"),
    ("6..42......47..8..7......1..2...9..1..3....48....6..........5..21.3..7...56..8...", "hard 3.4 1"),
    ("3.9...7.2.........587.....3..8.....12......4..6..13......947.......3..64.....59..", "hard 3.6 1"),
    ("..1......56...7.......49..5..7....5...9..5.8..3.2.6.......8..1....1..7...8....6.2", "hard 3.8 1"),
    (".213.9.......5.....678.....6......8..5....1...14.7.....7.6....92..9....4.9...75.2", "hard 4.0 1"),
    ("..4...5121....6..4.593......6..7......7.621.5....1...8..6....9....8............7.", "hard 4.2 1"),
    (".8.6....96.5.8.4....4......4..3.61....7.5......39...8..5...86...2.....3...1....2.", "hard 4.4 1"),
    ("........7.4.5..891.6...1...6........4..9.23...1..53...8.....6...5..267.3...1....5", "fiendish 4.5+ 1"),
    ("..4.59...6.........9.67.8....85....67..8.49.59...6.....6....12.8.5.....4.7.9....8", "extreme 4.5+ 2"),
    (".8....9.........56.6..4.....5.6....76.9......47..85....9...48......7.1.37.58..6..", "extreme 4.5+ 2"),
];

/// The [`PUZZLES`] with their solutions.
pub(super) fn known() -> impl Iterator<Item = (Grid, Grid, &'static str)> {
    PUZZLES.iter().map(|&(puzzle, rating)| {
        let puzzle = puzzle.parse().unwrap();
        (puzzle, solve(&puzzle), rating)
    })
}

/// The one solution of a puzzle.
fn solve(puzzle: &Grid) -> Grid {
    let mut solutions = Vec::new();
    let _ = dfs::search(puzzle, &mut || false, &mut |solution| {
        solutions.push(*solution);
        ControlFlow::Continue(())
    });
    assert_eq!(solutions.len(), 1, "{puzzle}");
    solutions[0]
}

pub(super) fn levels() -> impl Iterator<Item = Level> {
    SimdLevel::available().filter_map(SimdLevel::detect)
}

fn random() -> Random {
    Random::new(Purpose::Permute, 1, 0, 0)
}

/// One random relabelling, transposition and reordering, applied to both grids.
fn shuffled(grids: [Grid; 2], random: &mut Random) -> [Grid; 2] {
    let [rows, columns] = [(); 2].map(|()| {
        let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
        random.shuffle(&mut bands);
        bands.iter_mut().for_each(|lines| random.shuffle(lines));
        bands.concat()
    });
    let mut digits = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
    random.shuffle(&mut digits[1..]);
    let (row_step, column_step) = if random.below(2) == 0 { (9, 1) } else { (1, 9) };
    let source = |cell: usize| row_step * rows[cell / 9] + column_step * columns[cell % 9];
    grids.map(|grid| Grid(std::array::from_fn(|cell| digits[usize::from(grid.0[source(cell)])])))
}

/// The puzzle with `count` more cells copied from its solution, some of which it may have had.
fn with_hints(mut puzzle: Grid, solution: &Grid, count: u64, random: &mut Random) -> Grid {
    for _ in 0..count {
        let cell = random.below(81) as usize;
        puzzle.0[cell] = solution.0[cell];
    }
    puzzle
}

#[test]
fn known_puzzles_rate_alike_at_every_level() {
    for (puzzle, solution, expected) in known() {
        for level in levels() {
            assert_eq!(rate(level, &puzzle, &solution).to_string(), expected, "{puzzle} at {level:?}");
        }
    }
}

#[test]
fn every_technique_has_a_known_puzzle() {
    let rated: Vec<_> = known().map(|(puzzle, solution, _)| rate(Level::new(), &puzzle, &solution)).collect();
    for technique in techniques::RUNGS {
        assert!(rated.iter().any(|rating| rating.tenths() == technique.tenths()), "{technique:?}");
    }
}

#[test]
fn equivalent_puzzles_rate_the_same() {
    let mut random = random();
    for (puzzle, solution, expected) in known() {
        for _ in 0..30 {
            let [puzzle, solution] = shuffled([puzzle, solution], &mut random);
            assert_eq!(rate(Level::new(), &puzzle, &solution).to_string(), expected, "{puzzle}");
        }
    }
}

#[test]
fn the_oracle_agrees_on_known_puzzles_and_on_easier_ones_near_them() {
    let mut random = random();
    for (puzzle, solution, _) in known() {
        for hints in [0, 1, 1, 2, 2, 3, 5, 30, 120] {
            let puzzle = with_hints(puzzle, &solution, hints, &mut random);
            let [puzzle, solution] = shuffled([puzzle, solution], &mut random);
            let (tenths, is_extreme) = oracle::tenths(&puzzle);
            let expected = Rating { tenths, depth: oracle::depth(&puzzle), is_extreme };
            assert_eq!(rate(Level::new(), &puzzle, &solution), expected, "{puzzle}");
        }
    }
}

#[test]
fn rate_within_filters_and_changes_nothing_else() {
    for (puzzle, solution, _) in known() {
        let rating = rate(Level::new(), &puzzle, &solution);
        for choice in 0..1 << Grade::ALL.len() {
            let grades: Vec<_> =
                Grade::ALL.into_iter().filter(|&grade| choice >> grade as u8 & 1 != 0).collect();
            let expected = grades.contains(&rating.grade()).then_some(rating);
            assert_eq!(rate_within(Level::new(), &puzzle, &solution, &grades), expected, "{grades:?}");
        }
    }
}

#[test]
fn trials_start_from_before_the_first_triple() {
    for (puzzle, solution, _) in known() {
        let rating = rate(Level::new(), &puzzle, &solution);
        let skips_trials = dispatch!(Level::new(), simd => {
            let mut ladder = Ladder::new(Board::new(simd, &puzzle));
            ladder.climb(simd, Technique::XyzWing);
            ladder.start_for_trials().is_solved()
        });
        match rating.tenths() {
            0..25 => assert!(skips_trials, "{puzzle}"),
            25 | 36 | 38 | 40 | BEYOND => assert!(!skips_trials, "{puzzle}"),
            _ => {}
        }
    }
}

/// Puzzles of depth 3 are too rare to search for. A second solution stands in: no trial can refute it.
#[test]
fn trials_give_up_on_what_they_cannot_refute() {
    let (mut puzzle, solution, _) = known().last().unwrap();
    puzzle.0[1] = 0;
    for level in levels() {
        assert_eq!(rate(level, &puzzle, &solution).to_string(), "extreme 4.5+ 3+");
    }
}
