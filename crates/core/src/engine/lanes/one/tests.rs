use super::*;
use crate::cancel::Cancel;
use crate::engine::lanes::tests::{enumerate, puzzles};
use crate::engine::tests::levels;
use crate::engine::{Goal, Solver};

#[test]
fn alone_a_puzzle_takes_the_guesses_that_it_takes_in_a_lane() {
    let puzzles = puzzles(1, 2000);
    for level in levels() {
        let mut lanes = Lanes::new(level, Cancel::default());
        for (goal, limit) in [(Goal::First, 1), (Goal::Unique, 2)] {
            let alone: Vec<u64> =
                puzzles.iter().map(|puzzle| lanes.solve_one(puzzle, limit).unwrap().guesses).collect();
            assert_eq!(alone, lanes.guesses(goal, &puzzles).unwrap());
        }
    }
}

#[test]
fn the_lanes_can_take_over_at_any_point() {
    let mut puzzles = puzzles(2, 60);
    puzzles.iter_mut().step_by(3).for_each(|puzzle| puzzle.0[..9].fill(0));
    for level in levels() {
        let mut lanes = Lanes::new(level, Cancel::default());
        for (puzzle, (list, _)) in puzzles.iter().zip(enumerate(level, &puzzles, 50)) {
            for (limit, backtracks) in
                [1, 2, 50].into_iter().flat_map(|limit| [0, 1, 5].map(|at| (limit, at)))
            {
                let mut found = Found::NOTHING;
                let is_first = lanes.search_one(puzzle, None, limit, backtracks, &mut found);
                assert_eq!(found.count, limit.min(list.len() as u64));
                assert!(if is_first { found.solution == list.first().copied() } else { found.count > 1 });
            }
        }
    }
}

#[test]
fn any_limit_is_kept_and_gives_the_first_solution() {
    let mut lanes = Lanes::new(fearless_simd::Level::new(), Cancel::default());
    assert_eq!(lanes.solve_one(&Grid::EMPTY, 0), Ok(Found::NOTHING));
    let first = enumerate(lanes.level, &[Grid::EMPTY], 1)[0].0[0];
    for limit in [1, 2, 5000] {
        let found = lanes.solve_one(&Grid::EMPTY, limit).unwrap();
        assert_eq!((found.count, found.solution), (limit, Some(first)));
    }
    lanes.cancel.set();
    assert_eq!(lanes.solve_one(&Grid::EMPTY, u64::MAX), Err(Cancelled));
}
