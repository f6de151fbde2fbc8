//! Solving allocates nothing. This is a program of its own, since it replaces the allocator.

use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::planes::Planes;
use lanedoku_core::engine::{Goal, Solver};
use lanedoku_core::{Grid, Status};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: both methods only pass their arguments on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the contract of `dealloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn solving_allocates_nothing_alone_on_the_lanes_on_the_planes_or_in_pruning() {
    let lines = include_str!("../src/engine/crew/stalls.txt").lines();
    let grids: Vec<Grid> = lines.filter_map(|line| line.parse().ok()).chain([Grid::EMPTY]).collect();
    let many = grids.repeat(600 / grids.len());
    let (mut solved, mut statuses) = (many.clone(), vec![Status::Ok; many.len()]);
    let mut planes = Planes::new(fearless_simd::Level::new(), Cancel::default());
    let before = ALLOCATIONS.get();
    let solutions: u64 = grids.iter().map(|grid| planes.lanes.solve_one(grid, 1000).unwrap().count).sum();
    for goal in [Goal::Unique, Goal::First] {
        planes.solve(goal, &many, &mut solved, &mut statuses).unwrap();
    }
    assert!(statuses.contains(&Status::Solved) && before > 0 && solutions >= 1000);
    assert_eq!(ALLOCATIONS.get(), before);
}
