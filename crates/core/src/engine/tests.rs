//! Every engine and SIMD level against `dfs`.

use super::lanes::Lanes;
use super::*;
use crate::any_grid::AnyGrid;
use crate::equivalence::Transform;
use crate::random::{Purpose, Random};
use crate::rules::judge;
use crate::simd::SimdLevel;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::ops::ControlFlow;

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(81), failure_persistence: None, ..Config::default() }
}

/// Every level that this CPU has. The first test below says which they are.
pub(crate) fn levels() -> impl Iterator<Item = Level> {
    SimdLevel::ALL.into_iter().filter_map(SimdLevel::detect)
}

fn fast_engines() -> impl Iterator<Item = (Level, Engine)> {
    levels().flat_map(|level| [(level, Engine::Planes), (level, Engine::Lanes)])
}

/// Up to `limit` solutions by the oracle, in rising order.
pub(crate) fn oracle(puzzle: &Grid, limit: usize) -> Vec<Grid> {
    let mut found = Vec::new();
    if AnyGrid::from(*puzzle).conflict().is_none() {
        let _ = dfs::search(puzzle, &mut || false, &mut |solution| {
            found.push(*solution);
            if found.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
    found
}

/// One of our sample puzzles with its solution, transformed. It is minimal and needs guesses.
pub(crate) fn sample(random: &mut Random) -> (Grid, Grid) {
    let lines: Vec<&str> = include_str!("../../../../data/fiendish.csv").lines().skip(1).collect();
    let line = lines[random.below(lines.len() as u64) as usize];
    let transform = Transform::random(random);
    (transform.apply(&line[..81].parse().unwrap()), transform.apply(&line[82..163].parse().unwrap()))
}

/// A puzzle of any kind: clues are added, taken away and spoiled. Its top rows stay full enough for `dfs`.
pub(crate) fn any_puzzle(random: &mut Random) -> Grid {
    let (mut puzzle, solution) = sample(random);
    for _ in 0..random.below(12) {
        let cell = random.below(18) as usize;
        puzzle.0[cell] = solution.0[cell];
    }
    for _ in 0..random.below(3) * 4 {
        puzzle.0[27 + random.below(54) as usize] = 0;
    }
    if random.below(3) == 0 {
        puzzle.0[random.below(81) as usize] = 1 + random.below(9) as u8;
    }
    puzzle
}

pub(crate) fn solve(level: Level, engine: Engine, goal: Goal, puzzles: &[Grid]) -> (Vec<Grid>, Vec<Status>) {
    let (mut solutions, mut statuses) =
        (vec![Grid::UNREADABLE; puzzles.len()], vec![Status::Ok; puzzles.len()]);
    Solvers::new(level, &Cancel::default())
        .get(engine)
        .solve(goal, puzzles, &mut solutions, &mut statuses)
        .unwrap();
    // A small batch is solved in another way. Side by side, the answers must be the same.
    if engine == Engine::Lanes {
        let mut lanes = (vec![Grid::UNREADABLE; puzzles.len()], vec![Status::Ok; puzzles.len()]);
        Lanes::new(level, Cancel::default()).settle_side_by_side(goal, puzzles, &mut lanes.0, &mut lanes.1);
        explain_failures(puzzles, &mut lanes.0, &mut lanes.1);
        assert_eq!((&solutions, &statuses), (&lanes.0, &lanes.1));
    } else if engine == Engine::Planes {
        let mut planes = Planes::new(level, Cancel::default()).solve_side_by_side(goal, puzzles);
        explain_failures(puzzles, &mut planes.0, &mut planes.1);
        assert_eq!((&solutions, &statuses), (&planes.0, &planes.1));
    }
    (solutions, statuses)
}

/// What `dfs` says of a puzzle, for each goal.
#[derive(Clone, Copy)]
struct Case {
    puzzle: Grid,
    first: Status,
    unique: Status,
}

impl Case {
    fn new(puzzle: Grid) -> Case {
        let verdict = |goal| solve(Level::new(), Engine::Dfs, goal, &[puzzle]).1[0];
        Case { puzzle, first: verdict(Goal::First), unique: verdict(Goal::Unique) }
    }
}

fn hold(level: Level, engine: Engine, cases: &[Case]) {
    let puzzles: Vec<Grid> = cases.iter().map(|case| case.puzzle).collect();
    for goal in [Goal::First, Goal::Unique] {
        let (solutions, statuses) = solve(level, engine, goal, &puzzles);
        for ((case, solution), status) in cases.iter().zip(solutions).zip(statuses) {
            let expected = if goal == Goal::First { case.first } else { case.unique };
            assert_eq!(status, expected, "{engine} at {level:?} on {}", case.puzzle);
            match status.is_success() {
                true => assert_eq!(judge(&case.puzzle, &solution), Status::Ok),
                false => assert_eq!(solution, Grid::EMPTY),
            }
        }
    }
}

/// An unsolvable, an ambiguous, an empty, a full and a conflicting grid.
fn special_cases(random: &mut Random) -> [Case; 5] {
    let full = sample(random).1;
    let mut cases = std::iter::repeat_with(|| Case::new(any_puzzle(random)));
    let mut find = |status| cases.find(|case| case.unique == status).unwrap();
    [
        find(Status::Unsolvable),
        find(Status::Multiple),
        Case::new(Grid::EMPTY),
        Case::new(full),
        find(Status::Conflict),
    ]
}

#[test]
fn the_levels_under_test_include_the_best_and_the_baseline() {
    let names: Vec<_> = SimdLevel::available().map(SimdLevel::name).collect();
    // Past the test harness, which would hide it.
    std::io::Write::write_all(
        &mut std::io::stderr(),
        format!("SIMD levels under test: {names:?}\n").as_bytes(),
    )
    .unwrap();
    assert_eq!(format!("{:?}", levels().next().unwrap()), format!("{:?}", Level::new()));
    assert!(!cfg!(target_arch = "x86_64") || names.contains(&"sse2"));
    assert!(!cfg!(target_arch = "aarch64") || names == ["neon"]);
}

#[test]
fn the_oracle_knows_the_verdicts() {
    let (puzzle, solution) = sample(&mut Random::new(Purpose::Permute, 0, 0, 0));
    let blank = puzzle.0.iter().position(|&digit| digit == 0).unwrap();
    let spoiled = (1..=9).filter(|&digit| digit != solution.0[blank]).map(|digit| {
        let mut spoiled = puzzle;
        spoiled.0[blank] = digit;
        spoiled
    });
    let (conflicts, unsolvable): (Vec<_>, Vec<_>) =
        spoiled.partition(|&grid| AnyGrid::from(grid).conflict().is_some());
    let puzzles = [puzzle, Grid::EMPTY, unsolvable[0], conflicts[0]];
    let (solutions, statuses) = solve(Level::new(), Engine::Dfs, Goal::Unique, &puzzles);
    assert_eq!(statuses, [Status::Unique, Status::Multiple, Status::Unsolvable, Status::Conflict]);
    assert_eq!(solutions[0], solution);
}

#[test]
fn a_cancelled_engine_gives_no_verdict() {
    let cancel = Cancel::default();
    cancel.set();
    for engine in Engine::ALL {
        let mut solver = Solvers::new(Level::new(), &cancel);
        let result =
            solver.get(engine).solve(Goal::First, &[Grid::EMPTY], &mut [Grid::EMPTY], &mut [Status::Ok]);
        assert_eq!(result, Err(Cancelled));
    }
}

#[test]
fn any_repeated_clue_is_a_conflict() {
    let pairs = (0..81).flat_map(|a| (0..a).map(move |b| (a, b)));
    let grids =
        pairs.map(|(a, b)| Grid(std::array::from_fn(|cell| if cell == a || cell == b { 5 } else { 0 })));
    let conflicts: Vec<Grid> = grids.filter(|&grid| AnyGrid::from(grid).conflict().is_some()).collect();
    assert_eq!(conflicts.len(), 810);
    for (level, engine) in fast_engines() {
        assert_eq!(solve(level, engine, Goal::First, &conflicts).1, [Status::Conflict; 810]);
    }
}

proptest! {
    #![proptest_config(seeded(2))]

    #[test]
    fn special_grids_are_right_in_a_long_run_of_easy_puzzles(seed: u64) {
        let mut random = Random::new(Purpose::Permute, seed, 0, 0);
        let special = special_cases(&mut random);
        let case = |at: usize| {
            let (mut puzzle, solution) = sample(&mut random);
            (0..45).map(|_| random.below(81) as usize).for_each(|cell| puzzle.0[cell] = solution.0[cell]);
            if at % 11 == 10 { special[at % 5] } else { Case::new(puzzle) }
        };
        let mut cases: Vec<Case> = (0..1801).map(case).collect();
        // Filled, but wrong.
        cases[40] = Case::new(Grid::UNREADABLE);
        fast_engines().for_each(|(level, engine)| hold(level, engine, &cases));
    }

    #[test]
    fn special_grids_are_right_in_every_lane_of_every_batch_size(seed: u64) {
        let mut random = Random::new(Purpose::Permute, seed, 0, 0);
        let others: Vec<Case> = (0..33).map(|_| Case::new(any_puzzle(&mut random))).collect();
        let special = special_cases(&mut random);
        hold(Level::new(), Engine::Masks, &[&others[..], &special].concat());
        hold(Level::new(), Engine::Masks, &[]);
        for level in levels() {
            hold(level, Engine::Lanes, &[]);
            // One, and one under, at and over each number of lanes.
            for size in [1, 7, 8, 9, 15, 16, 17, 31, 32, 33] {
                for (lane, case) in (0..size).flat_map(|lane| special.map(|case| (lane, case))) {
                    let mut batch = others[..size].to_vec();
                    batch[lane] = case;
                    hold(level, Engine::Lanes, &batch);
                }
            }
        }
    }

    #[test]
    fn special_grids_are_right_at_the_edges_of_the_planes(seed: u64) {
        let mut random = Random::new(Purpose::Permute, seed, 0, 0);
        let others: Vec<Case> = (0..67).map(|_| Case::new(any_puzzle(&mut random))).collect();
        let special = special_cases(&mut random);
        // Around each number of lanes, and each length at which a list takes another way.
        let sizes = [1, 32, 48, 64, 112, 128, 224, 256, 448, 512, 1024].into_iter().flat_map(|edge| edge - 1..edge + 4);
        for (level, size) in sizes.flat_map(|size| levels().map(move |level| (level, size))) {
            let mut batch: Vec<Case> = others.iter().cycle().take(size).copied().collect();
            for at in (0..size).filter(|at| [0, 63].contains(&(at % 64)) || at + 1 == size) {
                batch[at] = special[(at + size) % 5];
            }
            hold(level, Engine::Planes, &batch);
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn every_engine_agrees_with_the_oracle(seed: u64, size in 0..70usize) {
        let mut random = Random::new(Purpose::Permute, seed, 0, 0);
        let cases: Vec<Case> = (0..size).map(|_| Case::new(any_puzzle(&mut random))).collect();
        hold(Level::new(), Engine::Masks, &cases);
        fast_engines().for_each(|(level, engine)| hold(level, engine, &cases));
    }
}
