//! Resistance: how many wrong candidates outlast the first rounds of trials.
//!
//! A *round* tries every candidate against the same board, and then removes together those whose trial
//! failed. No order of trials enters into that, so equivalent puzzles have the same resistance. The sum over
//! three rounds grows smoothly towards the hardest puzzles, where the depth only jumps, so a search can climb it.
//!
//! A seed's climbs follow this number, so its definition must not change.

#[cfg(test)]
mod tests;

use super::constraints::{Constraints, MAX_CANDIDATES};
use super::trials::{TrialSet, Trials};
use crate::grid::Grid;
use crate::position::Position;
use crate::rating::board::Board;
use crate::rating::ladder::Ladder;
use crate::rating::techniques::{Technique, singles};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4, u64x8};
use fearless_simd_macros::simd;

const ROUNDS: u16 = 3;

/// How a puzzle stands up to trials.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Resistance {
    /// The wrong candidates that are left after each of three rounds, added up.
    pub total: u16,
    /// Whether no number of rounds solves the puzzle. After the techniques, that makes its grade extreme.
    pub holds_out: bool,
}

/// The resistance of a puzzle. It has exactly this one solution: the caller has proved it.
pub fn resistance(level: Level, position: impl Into<Position>, solution: &Grid) -> Resistance {
    at_level(level, &position.into(), solution, false)
}

/// The resistance of what the techniques up to 4.4 leave of a puzzle. Trials know only singles, so a search by the plain
/// resistance ends at puzzles that one triple opens.
pub fn resistance_after_techniques(level: Level, puzzle: &Grid, solution: &Grid) -> Resistance {
    at_level(level, &puzzle.into(), solution, true)
}

fn at_level(level: Level, position: &Position, solution: &Grid, with_techniques: bool) -> Resistance {
    dispatch!(level, simd => measure(simd, position, solution, with_techniques))
}

#[simd]
fn measure<S: Simd>(simd: S, position: &Position, solution: &Grid, with_techniques: bool) -> Resistance {
    let mut board = Board::of(simd, position);
    singles::all(simd, &mut board);
    if with_techniques && !board.is_solved() {
        let mut ladder = Ladder::new(board);
        ladder.climb(simd, Technique::XyzWing);
        board = ladder.board;
    }
    if board.is_solved() {
        return Resistance::default();
    }
    let constraints = Constraints::new(&board.bitboards(), solution);
    if constraints.candidates <= 256 {
        rounds::<S, u64x4<S>, 256>(simd, &constraints)
    } else {
        rounds::<S, u64x8<S>, MAX_CANDIDATES>(simd, &constraints)
    }
}

#[simd]
#[inline(never)]
fn rounds<S: Simd, T: TrialSet<S>, const N: usize>(simd: S, constraints: &Constraints) -> Resistance {
    let wrong = T::from_slice(simd, &constraints.wrong[..T::LEN]);
    let count = |set: T| set.as_slice().iter().map(|word| word.count_ones() as u16).sum::<u16>();
    let mut trials = Trials::<S, T, N>::new(simd, constraints);
    let mut total = 0;
    for rounds_left in (1..=ROUNDS).rev() {
        let moved = trials.round(simd, constraints, wrong);
        let left = count(trials.left & wrong);
        if left == 0 || !moved {
            return Resistance { total: total + left * rounds_left, holds_out: left > 0 };
        }
        total += left;
    }
    Resistance { total, holds_out: !trials.refute(simd, constraints, wrong) }
}
