//! Pruning bounds the work on the grids that were found to stall, and changes no result.

use crate::cancel::Cancel;
use crate::engine::Goal;
use crate::engine::lanes::tests::{enumerate_on, puzzles};
use crate::engine::planes::{Planes, Reduction};
use crate::engine::tests::levels;
use crate::equivalence::Transform;
use crate::grid::Grid;
use crate::random::{Purpose, Random};
use crate::status::Status;
use crate::symmetry::Symmetry;
use fearless_simd::Level;

/// About 8 ms.
const MOST_WORK: u64 = 8000;

/// The known stalls, each followed by so many equivalents.
fn stalls(equivalents: usize) -> Vec<Grid> {
    let mut random = Random::new(Purpose::Permute, 1, 0, 0);
    let mut grids = Vec::new();
    for line in include_str!("stalls.txt").lines().filter(|line| !line.starts_with('#')) {
        let grid: Grid = line.parse().unwrap();
        grids.push(grid);
        grids.extend((0..equivalents).map(|_| Transform::random(&mut random).apply(&grid)));
    }
    grids
}

fn count(planes: &mut Planes, grid: Grid, limit: u64) -> u64 {
    planes.count_side_by_side(&[grid], limit, u64::MAX).0[0]
}

fn lanes_side_by_side(planes: &mut Planes, goal: Goal, grid: Grid) -> Grid {
    let mut solutions = [Grid::EMPTY];
    planes.lanes.settle_side_by_side(goal, &[grid], &mut solutions, &mut [Status::Ok]);
    solutions[0]
}

fn planes_alone(planes: &mut Planes, goal: Goal, grid: Grid) -> Grid {
    planes.solve_side_by_side(goal, &[grid]).0[0]
}

#[test]
fn no_operation_stalls_on_a_known_grid_or_its_equivalents() {
    type Operation = fn(&mut Planes, Grid) -> bool;
    let operations: [(&str, Operation); 8] = [
        ("solve", |planes, grid| planes_alone(planes, Goal::First, grid) != Grid::EMPTY),
        ("unique", |planes, grid| planes_alone(planes, Goal::Unique, grid) != Grid::EMPTY),
        ("solve on lanes", |planes, grid| lanes_side_by_side(planes, Goal::First, grid) != Grid::EMPTY),
        ("unique on lanes", |planes, grid| lanes_side_by_side(planes, Goal::Unique, grid) != Grid::EMPTY),
        ("solve alone", |planes, grid| planes.lanes.solve_one(&grid, 1).unwrap().count > 0),
        ("unique alone", |planes, grid| planes.lanes.solve_one(&grid, 2).unwrap().count > 0),
        ("count", |planes, grid| count(planes, grid, 100) > 0),
        ("enumerate", |planes, grid| !enumerate_on(&mut planes.lanes, &[grid], 100)[0].0.is_empty()),
    ];
    let mut planes = Planes::new(Level::new(), Cancel::default());
    for forms in stalls(3).chunks(4) {
        let solvable = planes.lanes.solve_one(&forms[0], 1).unwrap().count > 0;
        for (grid, (name, operation)) in forms.iter().flat_map(|grid| operations.map(|each| (*grid, each))) {
            let before = planes.work();
            assert_eq!(operation(&mut planes, grid), solvable, "{name} {grid}");
            assert!(planes.work() - before < MOST_WORK, "{name} {grid}: {}", planes.work() - before);
        }
    }
}

#[test]
fn no_reduction_stalls() {
    let (mut planes, orbits) = (Planes::new(Level::new(), Cancel::default()), Symmetry::None.orbits());
    let mut reductions = Vec::new();
    for puzzle in stalls(3) {
        let Some(solution) = planes.lanes.solve_one(&puzzle, 1).unwrap().solution else { continue };
        // Such a sparse grid has many solutions, so its tests are harsher than any in a real reduction.
        let (reduction, before) = (Reduction::new(puzzle, solution), planes.work());
        planes.reduce_each(&orbits, &mut [reduction].into_iter()).unwrap();
        assert!(planes.work() - before < 4 * MOST_WORK, "{puzzle}: {}", planes.work() - before);
        reductions.extend([reduction; 4]);
    }
    let before = planes.work();
    planes.reduce_each(&orbits, &mut reductions.iter().copied()).unwrap();
    assert!(planes.work() - before < reductions.len() as u64 * MOST_WORK, "{}", planes.work() - before);
    assert!(planes.refuter_work()[1] > 0);
}

#[test]
fn pruning_keeps_every_solution_and_their_order() {
    let with_patience = |level, patience| {
        let mut planes = Planes::new(level, Cancel::default());
        planes.set_first_patience(patience);
        planes
    };
    // The stalls that the search gets out of by itself, soon enough for a test.
    let mut patient = with_patience(Level::new(), 10);
    let mut ends_soon = |grid: &Grid| {
        let before = patient.refuter_work();
        count(&mut patient, *grid, 1);
        lanes_side_by_side(&mut patient, Goal::First, *grid);
        patient.refuter_work() == before
    };
    let mut grids: Vec<Grid> = stalls(1).into_iter().filter(&mut ends_soon).collect();
    grids.extend(puzzles(3, 60));
    let mut patient = with_patience(Level::new(), 12);
    let lists = enumerate_on(&mut patient.lanes, &grids, 200);
    let firsts: Vec<Grid> = grids.iter().map(|&grid| planes_alone(&mut patient, Goal::First, grid)).collect();
    for (level, patience) in levels().zip([0, 1, 0, 1]) {
        let mut planes = with_patience(level, patience);
        assert!(enumerate_on(&mut planes.lanes, &grids, 200) == lists);
        for ((&grid, (list, _)), first) in grids.iter().zip(&lists).zip(&firsts) {
            assert_eq!(count(&mut planes, grid, 200), list.len() as u64);
            assert_eq!(
                lanes_side_by_side(&mut planes, Goal::First, grid),
                *list.first().unwrap_or(&Grid::EMPTY)
            );
            assert_eq!(planes_alone(&mut planes, Goal::First, grid), *first);
        }
        assert!(planes.refuter_work().iter().all(|&work| work > 1000), "{:?}", planes.refuter_work());
    }
}
