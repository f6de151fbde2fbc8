//! What only the planes do: the first solution in any company, counting, and dropping clues.

use super::*;
use crate::engine::driver::{Solve, UNSETTLED};
use crate::engine::lanes::tests::puzzles;
use crate::engine::tests::{levels, oracle, sample, seeded, solve};
use crate::engine::{Engine, Goal, Solver, explain_failures};
use crate::grid::Grid;
use crate::random::{Purpose, Random};
use crate::status::Status;
use crate::symmetry::Symmetry;
use proptest::prelude::*;

/// Ways into the planes themselves, for lists so short that they would go to the lanes.
impl Planes {
    pub(in crate::engine) fn solve_side_by_side(
        &mut self,
        goal: Goal,
        puzzles: &[Grid],
    ) -> (Vec<Grid>, Vec<Status>) {
        let (mut solutions, mut statuses) =
            (vec![Grid::EMPTY; puzzles.len()], vec![UNSETTLED; puzzles.len()]);
        self.run(Pace::of(goal), &mut Solve::new(goal, puzzles, &mut solutions, &mut statuses)).unwrap();
        (solutions, statuses)
    }

    pub(in crate::engine) fn count_side_by_side(
        &mut self,
        puzzles: &[Grid],
        limit: u64,
        patience: u64,
    ) -> (Vec<u64>, Vec<Part>) {
        let (mut counts, parts) = (vec![0; puzzles.len()], &mut (0..puzzles.len()).map(Part::whole));
        let left = self.count_parts(puzzles, parts, &mut counts, limit, patience).unwrap();
        (counts, left)
    }

    pub(in crate::engine) fn set_first_patience(&mut self, patience: u8) {
        (self.crew.first_patience, self.lanes.crew.first_patience) = (patience, patience);
    }

    /// That of the planes, and that of the lanes.
    pub(in crate::engine) fn refuter_work(&mut self) -> [u64; 2] {
        [self.crew.refuter.work, self.lanes.crew.refuter.work]
    }
}

fn easy_puzzles(count: usize) -> Vec<Grid> {
    let mut random = Random::new(Purpose::Permute, 2, 0, 0);
    let mut easy: Vec<Grid> = (0..count).map(|_| sample(&mut random).1).collect();
    easy.iter_mut().for_each(|puzzle| puzzle.0[..9].fill(0));
    easy
}

#[test]
fn the_empty_grid_gets_one_solution_in_every_lane() {
    for level in levels() {
        let mut planes = Planes::new(level, Cancel::default());
        let (solutions, statuses) = planes.solve_side_by_side(Goal::First, &[Grid::EMPTY; 600]);
        assert_eq!((solutions[0].clues(), solutions[0].has_conflict()), (81, false));
        assert_eq!((&solutions[..], &statuses[..]), (&[solutions[0]; 600][..], &[Status::Solved; 600][..]));
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn the_first_solution_is_the_same_alone_in_company_and_at_any_level(seed: u64) {
        let mut puzzles = puzzles(seed, 1100);
        puzzles.iter_mut().step_by(3).for_each(|puzzle| puzzle.0[..20].fill(0));
        let (mut expected, mut statuses) = Planes::new(Level::new(), Cancel::default()).solve_side_by_side(Goal::First, &puzzles);
        explain_failures(&puzzles, &mut expected, &mut statuses);
        let easy = easy_puzzles(600);
        for level in levels() {
            let mut planes = Planes::new(level, Cancel::default());
            for (size, after_easy) in [(1, false), (3, false), (100, false), (550, false), (550, true), (1100, false)] {
                for (some, expected) in puzzles.chunks(size).zip(expected.chunks(size)).take(100) {
                    if after_easy {
                        planes.solve(Goal::First, &easy, &mut easy.clone(), &mut [Status::Ok; 600]).unwrap();
                        prop_assert!(planes.was_easy);
                    }
                    let mut found = some.to_vec();
                    planes.solve(Goal::First, some, &mut found, &mut statuses[..some.len()]).unwrap();
                    prop_assert!(found == expected, "{size} at {level:?}");
                }
            }
        }
    }

    #[test]
    fn counts_are_the_oracles(seed: u64, limit in 1..3000u64) {
        let puzzles = puzzles(seed, 40);
        let known: Vec<u64> = puzzles.iter().map(|puzzle| oracle(puzzle, limit as usize).len() as u64).collect();
        for level in levels() {
            let mut planes = Planes::new(level, Cancel::default());
            prop_assert_eq!(&planes.count(&puzzles, limit, u64::MAX).unwrap().0, &known);
            prop_assert_eq!(planes.count(&puzzles.repeat(15), limit, u64::MAX).unwrap().0, known.repeat(15));
            // With little patience the count pauses again and again.
            let (mut counts, mut parts) = planes.count_side_by_side(&puzzles, limit, 1);
            while !parts.is_empty() {
                parts = planes.count_parts(&puzzles, &mut parts.into_iter(), &mut counts, limit, 1).unwrap();
            }
            prop_assert_eq!(&counts, &known);
        }
    }

    #[test]
    fn reducing_drops_what_a_plain_loop_drops(seed: u64) {
        let mut random = Random::new(Purpose::Permute, seed, 0, 0);
        for symmetry in Symmetry::ALL {
            let (orbits, mut reductions, mut expected) = (symmetry.orbits(), Vec::new(), Vec::new());
            for _ in 0..7 {
                let solution = sample(&mut random).1;
                let (mut reduction, mut left) = (Reduction::new(solution, solution), solution);
                random.shuffle(&mut reduction.order[..orbits.len()]);
                for &orbit in &reduction.order[..orbits.len()] {
                    let mut trial = left;
                    orbits[usize::from(orbit)].cells().iter().for_each(|&cell| trial.0[usize::from(cell)] = 0);
                    if solve(Level::new(), Engine::Masks, Goal::Unique, &[trial]).1 == [Status::Unique] {
                        left = trial;
                    }
                }
                reductions.push(reduction);
                expected.push(left);
            }
            // A short list is reduced one by one, and a long one has more than any level has lanes.
            for (level, times) in levels().flat_map(|level| [(level, 1), (level, 80)]) {
                let list = &mut reductions.repeat(times).into_iter();
                let found = Planes::new(level, Cancel::default()).reduce_each(&orbits, list).unwrap();
                prop_assert!(found == expected.repeat(times));
            }
        }
    }
}
