//! The depth of trial and error.
//!
//! A puzzle has depth 0 if singles solve it, and depth `d` if they do once every candidate whose trial fails
//! at depth `d - 1` is eliminated, over and over. A trial fails when it leaves a cell without a digit, or a
//! digit without a place in a unit. A trial that fails on one board fails on any with fewer candidates, so
//! the order of the trials changes the time and never the depth.

mod constraints;
mod resistance;
#[cfg(test)]
mod tests;
mod trials;

pub use constraints::MAX_CANDIDATES;
pub use resistance::{Resistance, resistance, resistance_after_techniques};

use super::board::Board;
use super::techniques::singles;
use crate::bits::Ones;
use crate::grid::Grid;
use constraints::Constraints;
use fearless_simd::prelude::*;
use fearless_simd::{u64x4, u64x8};
use fearless_simd_macros::simd;
use trials::{TrialSet, Trials};

/// The depth that stands for itself and all greater ones.
pub(super) const DEEPEST: u8 = 3;

/// Whether the depth is 0.
#[simd]
pub(super) fn singles_solve<S: Simd>(simd: S, mut board: Board<S>) -> bool {
    singles::all(simd, &mut board);
    board.is_solved()
}

/// The depth of a puzzle that singles do not solve, or `limit` (2 or 3) if it is that or more.
///
/// `board` has no singles, and has lost only candidates that one level of trials eliminates.
#[simd]
pub(super) fn beyond_singles<S: Simd>(simd: S, board: &Board<S>, solution: &Grid, limit: u8) -> u8 {
    let mut board = *board;
    try_pairs(simd, &mut board, solution);
    if board.is_solved() { 1 } else { try_all(simd, &board, solution, limit) }
}

/// Tries the wrong digit of each cell that has two, one trial at a time. A few such trials solve most puzzles,
/// in less time than it takes to set up all of them.
#[inline(always)]
fn try_pairs<S: Simd>(simd: S, board: &mut Board<S>, solution: &Grid) {
    let mut held = 0u128;
    loop {
        let [mut one, mut two, mut three] = [0; 3];
        let bitboards = board.bitboards();
        for cells in bitboards {
            (one, two, three) = (one | cells, two | (one & cells), three | (two & cells));
        }
        let mut refuted = None;
        for cell in Ones(two & !three & !held) {
            let right = usize::from(solution.0[cell] - 1);
            let others = (0..9)
                .map(|digit| if digit != right && bitboards[digit] >> cell & 1 != 0 { digit } else { 0 });
            let mut trial = *board;
            trial.place(simd, cell, others.sum());
            // With a wrong digit, a grid can only be filled against the rules.
            singles::all(simd, &mut trial);
            if trial.has_empty_cell() || trial.is_solved() {
                refuted = Some((cell, right));
                break;
            }
            held |= 1 << cell;
        }
        let Some((cell, right)) = refuted else { return };
        board.place(simd, cell, right);
        singles::all(simd, board);
    }
}

#[simd]
#[inline(never)] // Its frame has many pages, which easy puzzles should not have to touch.
fn try_all<S: Simd>(simd: S, board: &Board<S>, solution: &Grid, limit: u8) -> u8 {
    let constraints = Constraints::new(&board.bitboards(), solution);
    if constraints.candidates <= 256 {
        search::<S, u64x4<S>, 256>(simd, &constraints, limit)
    } else {
        search::<S, u64x8<S>, MAX_CANDIDATES>(simd, &constraints, limit)
    }
}

#[simd]
#[inline(never)]
fn search<S: Simd, T: TrialSet<S>, const N: usize>(simd: S, constraints: &Constraints, limit: u8) -> u8 {
    let wrong = T::from_slice(simd, &constraints.wrong[..T::LEN]);
    let mut trials = Trials::<S, T, N>::new(simd, constraints);
    if trials.refute(simd, constraints, wrong) {
        1
    } else if limit == 2 || nested_trials_solve(simd, constraints, &mut trials, wrong) {
        2
    } else {
        DEEPEST
    }
}

/// Whether trials within trials eliminate all the `wrong` candidates, where plain `trials` are stuck.
/// The solution's own candidates need no outer trial, since theirs cannot fail.
#[simd]
#[inline(never)]
fn nested_trials_solve<S: Simd, T: TrialSet<S>, const N: usize>(
    simd: S,
    constraints: &Constraints,
    trials: &mut Trials<S, T, N>,
    wrong: T,
) -> bool {
    // The candidates whose outer trial is known to hold on the board as it is.
    let mut holding = T::splat(simd, 0);
    while !(trials.left & wrong & !holding).is_empty() {
        let mut tried = T::splat(simd, 0);
        // Small groups come first: an elimination there is the nearest to placing a digit.
        for &candidate in (2..=9).flat_map(|size| constraints.groups(size)).flatten() {
            let candidate = usize::from(candidate);
            if !(trials.left & wrong & !holding & !tried).contains(candidate) {
                continue;
            }
            tried.insert(candidate);
            let mut inner = *trials;
            inner.place(candidate);
            // On a board with a contradiction every trial fails.
            if inner.refute(simd, constraints, inner.left) {
                trials.eliminate(candidate);
                if trials.refute(simd, constraints, wrong) {
                    return true;
                }
                holding = T::splat(simd, 0);
            } else {
                // The trial of anything that this one has placed would find no more than this one did.
                for placed in (0..constraints.candidates).filter(|&other| inner.is_placed(other)) {
                    holding.insert(placed);
                }
            }
        }
    }
    false
}
