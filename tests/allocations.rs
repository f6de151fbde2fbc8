//! The search allocates nothing. This is a binary of its own, since it replaces the allocator.

use lanedoku::{Batch, Engine, Grid, Recipe, SimdLevel, Status};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

struct Counting;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

// SAFETY: it hands every call on to the system's allocator. The provided `realloc` and `alloc_zeroed` call `alloc`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations<T>(work: impl FnOnce() -> T) -> (u64, T) {
    let before = ALLOCATIONS.get();
    let result = work();
    (ALLOCATIONS.get() - before, result)
}

#[test]
fn solving_one_puzzle_after_another_allocates_nothing() {
    let corpus = Batch::new().generate(&Recipe::new(1), 0..200).unwrap();
    let (set_up, _) = allocations(|| lanedoku::solve(&Grid::EMPTY));
    assert!(set_up > 0, "the counter must see the thread's scratch memory being made");
    for (puzzle, solution) in corpus.puzzles.iter().zip(corpus.solutions) {
        assert_eq!(allocations(|| lanedoku::solve_unique(puzzle)), (0, Ok(solution)));
    }
    assert_eq!(allocations(|| lanedoku::solve_unique(&Grid::EMPTY)), (0, Err(Status::Multiple)));
}

#[test]
fn a_batch_that_searches_allocates_no_more_than_one_that_need_not() {
    let corpus = Batch::new().generate(&Recipe::new(2), 0..16).unwrap();
    for engine in [Engine::Planes, Engine::Lanes, Engine::Masks, Engine::Dfs] {
        for level in SimdLevel::available() {
            let batch = Batch::new().engine(engine).simd(level).threads(1);
            let searching = allocations(|| batch.solve_unique(&corpus.puzzles).unwrap());
            assert_eq!(searching, allocations(|| batch.solve_unique(&corpus.solutions).unwrap()));
        }
    }
}
