//! Solving one puzzle at a time.

use crate::{Found, Grid, Status};
use fearless_simd::Level;
use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::{Goal, Solver, lanes::Lanes};
use std::cell::RefCell;
use std::slice;

const NEVER_CANCELLED: &str = "nobody else holds this solver's cancel flag";

thread_local! {
    /// Scratch memory only: getting it anew would take longer than solving most puzzles.
    static SOLVER: RefCell<Lanes> = RefCell::new(Lanes::new(Level::new(), Cancel::default()));
}

/// Finds a solution, on the calling thread. For many puzzles, [`Batch`](crate::Batch) uses every core.
///
/// Of several solutions, it gives the one that [`Engine::Lanes`](crate::Engine::Lanes) gives.
///
/// ```
/// use lanedoku::{Grid, Status};
///
/// assert_eq!(lanedoku::solve(&Grid::EMPTY).map(|solution| solution.clues()), Ok(81));
///
/// let twice: Grid = format!("11{}", ".".repeat(79)).parse()?;
/// assert_eq!(lanedoku::solve(&twice), Err(Status::Conflict));
/// # Ok::<(), lanedoku::GridError>(())
/// ```
///
/// # Errors
/// [`Status::Unsolvable`] or [`Status::Conflict`].
pub fn solve(puzzle: &Grid) -> Result<Grid, Status> {
    solve_to(Goal::First, puzzle)
}

/// Finds the solution and proves that there is no other.
///
/// ```
/// use lanedoku::{Grid, Status};
///
/// assert_eq!(lanedoku::solve_unique(&Grid::EMPTY), Err(Status::Multiple));
/// ```
///
/// # Errors
/// [`Status::Multiple`], [`Status::Unsolvable`] or [`Status::Conflict`].
pub fn solve_unique(puzzle: &Grid) -> Result<Grid, Status> {
    solve_to(Goal::Unique, puzzle)
}

/// Looks for up to `limit` solutions, and tells how many it found, the first one, and the guesses that it took.
///
/// ```
/// use lanedoku::Grid;
///
/// let found = lanedoku::solve_up_to(&Grid::EMPTY, 10);
/// assert_eq!(found.count, 10);
/// assert_eq!(found.solution, lanedoku::solve(&Grid::EMPTY).ok());
/// ```
pub fn solve_up_to(puzzle: &Grid, limit: u64) -> Found {
    SOLVER.with_borrow_mut(|solver| solver.solve_one(puzzle, limit)).expect(NEVER_CANCELLED)
}

fn solve_to(goal: Goal, puzzle: &Grid) -> Result<Grid, Status> {
    let (mut solution, mut status) = ([Grid::EMPTY], [Status::Unsolvable]);
    SOLVER
        .with_borrow_mut(|solver| solver.solve(goal, slice::from_ref(puzzle), &mut solution, &mut status))
        .expect(NEVER_CANCELLED);
    if status[0].is_success() { Ok(solution[0]) } else { Err(status[0]) }
}
