//! The techniques that a person solves with, and what each one costs on Sudoku Explainer's scale.

mod locked;
pub(super) mod singles;
mod subsets;
mod wings;

use super::board::{ALL_UNITS, BOXES, Board, View};
use fearless_simd::Simd;

pub(super) use crate::steps::Technique;
use Technique::*;

/// The techniques that this rater knows, the easiest first: those up to 4.4.
///
/// Direct claiming (1.9) is absent because direct pointing makes all of its placements: see [`locked`].
pub(super) const RUNGS: &[Technique] = Technique::ALL.split_at(XyzWing as usize + 1).0;

impl Technique {
    /// Whether it is a single. [`Technique::apply`] leaves none of that kind.
    pub(super) const fn is_single(self) -> bool {
        matches!(self, LastCell | HiddenSingleInBox | HiddenSingleInLine | NakedSingle)
    }

    /// Whether trials with singles are sure to find whatever this technique finds.
    ///
    /// Trying a candidate that a triple forbids can leave three cells with the same two digits, where
    /// singles see nothing wrong. Against every other technique the trial ends in a contradiction.
    pub(super) const fn follows_from_trials(self) -> bool {
        !matches!(self, DirectHiddenTriple | NakedTriple | Swordfish | HiddenTriple)
    }

    /// Takes steps of this technique, and says whether there was one.
    ///
    /// A direct hidden subset counts on hidden singles and smaller hidden subsets having nothing to place.
    #[inline(always)]
    pub(super) fn apply<S: Simd>(self, simd: S, board: &mut Board<S>) -> bool {
        match self {
            LastCell => singles::last_cells(simd, board),
            HiddenSingleInBox => singles::hidden(simd, board, BOXES),
            HiddenSingleInLine => singles::hidden(simd, board, ALL_UNITS),
            DirectPointing => locked::direct_pointing(simd, board),
            DirectHiddenPair => subsets::direct_hidden::<S, 2>(simd, board),
            NakedSingle => singles::all(simd, board),
            DirectHiddenTriple => subsets::direct_hidden::<S, 3>(simd, board),
            Pointing => locked::pointing(simd, board),
            Claiming => locked::claiming(simd, board),
            NakedPair => subsets::eliminate::<S, 2>(simd, board, View::Cells),
            XWing => subsets::eliminate::<S, 2>(simd, board, View::Lines),
            HiddenPair => subsets::eliminate::<S, 2>(simd, board, View::Digits),
            NakedTriple => subsets::eliminate::<S, 3>(simd, board, View::Cells),
            Swordfish => subsets::eliminate::<S, 3>(simd, board, View::Lines),
            HiddenTriple => subsets::eliminate::<S, 3>(simd, board, View::Digits),
            XyWing => wings::eliminate::<S, 2>(simd, board),
            XyzWing => wings::eliminate::<S, 3>(simd, board),
            _ => unreachable!("{self:?} is past the last rung"),
        }
    }
}
