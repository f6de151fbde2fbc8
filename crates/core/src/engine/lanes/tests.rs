//! What only the lanes do: listing, and their own first solution.

use super::*;
use crate::engine::Engine;
use crate::engine::tests::{any_puzzle, levels, oracle, sample, seeded, solve};
use crate::random::{Purpose, Random};
use fearless_simd::{dispatch, u16x32};
use proptest::prelude::*;

/// AVX-512's 32 lanes and its plain tally, on any CPU.
#[derive(Clone, Copy)]
pub(super) struct Wide<S>(pub S);

impl<S: Simd> ExtractToken for Wide<S> {
    type S = S;

    fn token(&self) -> S {
        self.0
    }
}

impl<S: Simd> LaneOps for Wide<S> {
    type V = u16x32<S>;

    fn zip_blocks(self, a: Self::V, b: Self::V) -> (Self::V, Self::V) {
        let half = |from: usize| u16x32::from_fn(self.0, |i| [a, b][i % 2][i / 8 * 8 + from + i % 8 / 2]);
        (half(0), half(4))
    }
}

/// A way into the lanes themselves, for lists so short that they would be solved one by one.
impl Lanes {
    pub(in crate::engine) fn settle_side_by_side(
        &mut self,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) {
        statuses.fill(UNSETTLED);
        self.run(&mut Solve::new(goal, puzzles, solutions, statuses)).unwrap();
    }
}

pub(in crate::engine) fn puzzles(seed: u64, count: usize) -> Vec<Grid> {
    let mut random = Random::new(Purpose::Permute, seed, 0, 0);
    (0..count).map(|_| any_puzzle(&mut random)).collect()
}

/// Each puzzle's list, and whether it was cut.
pub(super) fn enumerate(level: Level, puzzles: &[Grid], limit: u64) -> Vec<(Vec<Grid>, bool)> {
    enumerate_on(&mut Lanes::new(level, Cancel::default()), puzzles, limit)
}

pub(in crate::engine) fn enumerate_on(
    lanes: &mut Lanes,
    puzzles: &[Grid],
    limit: u64,
) -> Vec<(Vec<Grid>, bool)> {
    let mut lists = vec![(Vec::new(), false); puzzles.len()];
    let mut ended = 0;
    let take = |puzzle: usize, listed: Listed<'_>| {
        assert_eq!(puzzle, ended);
        match listed {
            Listed::Solutions(some) => lists[puzzle].0.extend(some),
            Listed::End { count, cut } => {
                assert_eq!(count, lists[puzzle].0.len() as u64);
                (lists[puzzle].1, ended) = (cut, ended + 1);
            }
        }
        Ok::<(), Cancelled>(())
    };
    lanes.enumerate(puzzles, limit, take).unwrap();
    assert_eq!(ended, puzzles.len());
    lists
}

#[test]
fn splitting_a_list_keeps_its_order() {
    let mut sparse = sample(&mut Random::new(Purpose::Permute, 1, 0, 0)).0;
    sparse.0[..40].fill(0);
    let short = enumerate(Level::new(), &[sparse], 1000).remove(0);
    let long = enumerate(Level::new(), &[sparse, Grid::EMPTY], 20_000);
    assert_eq!((short.0.len(), short.1, long[0].0.len(), long[1].1), (1000, true, 20_000, true));
    assert_eq!(short.0, long[0].0[..1000]);
    assert_eq!(long[1].0.iter().collect::<std::collections::HashSet<_>>().len(), 20_000);
    levels().for_each(|level| assert!(enumerate(level, &[sparse], 20_000)[0] == long[0]));
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn the_first_solution_is_the_same_alone_in_company_and_at_any_width(seed: u64) {
        let mut puzzles = puzzles(seed, 100);
        puzzles.iter_mut().step_by(3).for_each(|puzzle| puzzle.0[..20].fill(0));
        // A search that is never handed over to the lanes is never shared.
        let mut lanes = super::Lanes::new(Level::new(), Cancel::default());
        let alone = |puzzle| {
            let mut found = super::Found::NOTHING;
            lanes.search_one(puzzle, None, 1, u32::MAX, &mut found);
            found.solution.unwrap_or(Grid::EMPTY)
        };
        let expected: Vec<Grid> = puzzles.iter().map(alone).collect();
        let lists = enumerate(Level::new(), &puzzles, 1);
        prop_assert!(lists.iter().map(|list| list.0.first().unwrap_or(&Grid::EMPTY)).eq(&expected));
        for level in levels() {
            for size in [1, 3, 100] {
                let found = puzzles.chunks(size).flat_map(|some| solve(level, Engine::Lanes, Goal::First, some).0);
                prop_assert_eq!(&found.collect::<Vec<_>>(), &expected);
            }
        }
        for size in [1, 31, 32, 33] {
            let (mut found, mut statuses, cancel) = (vec![Grid::EMPTY; size], vec![UNSETTLED; size], Cancel::default());
            let mut driver = Solve::new(Goal::First, &puzzles[..size], &mut found, &mut statuses);
            dispatch!(Level::baseline(), simd => kernel::run(Wide(simd), &mut lanes.tiles, &mut lanes.crew, &cancel, &mut driver)).unwrap();
            prop_assert_eq!(&found[..], &expected[..size]);
        }
    }

    #[test]
    fn lists_are_the_oracles(seed: u64, limit in 1..3000u64) {
        let puzzles = puzzles(seed, 20);
        let known: Vec<_> = puzzles.iter().map(|puzzle| oracle(puzzle, limit as usize + 1)).collect();
        for level in levels() {
            for ((mut list, cut), all) in enumerate(level, &puzzles, limit).into_iter().zip(&known) {
                list.sort();
                prop_assert_eq!((cut, list.len()), (all.len() as u64 > limit, all.len().min(limit as usize)));
                prop_assert!(cut || list == *all);
            }
        }
    }
}
