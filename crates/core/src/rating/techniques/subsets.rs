//! Subsets: `SIZE` rows of a matrix whose bits lie in `SIZE` columns, and so use those columns up.
//!
//! ```text
//!   . x . x .     The first two rows are a pair. With cells for rows and digits for columns it is naked,
//!   . x . x .     with digits for rows and places for columns it is hidden, and with lines for rows it
//!   x - x . x     is an X-wing. Either way the bits marked - go.
//!   x . x - x
//! ```

use crate::rating::board::{Board, Matrices, View};
use crate::rating::sets::{NINE, Sets, if_single, without_lowest};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// A hidden subset leaves another digit one place in the same unit. Only that digit is placed.
#[simd]
pub(super) fn direct_hidden<S: Simd, const SIZE: usize>(simd: S, board: &mut Board<S>) -> bool {
    let digits = &board.places;
    let mut marked = [Sets::splat(simd, 0); 9];
    // One subset at a time: a single that takes two subsets to uncover is not direct.
    for subset in find::<S, SIZE>(simd, digits) {
        for (marked, &places) in marked.iter_mut().zip(digits) {
            *marked |= if_single(places & !subset);
        }
    }
    board.place_all(simd, View::Digits, &marked)
}

/// Clears the columns of each subset in a view from the rows outside it.
///
/// [`View::Cells`] gives the naked subsets, [`View::Digits`] the hidden ones, and [`View::Lines`] the fish.
#[simd]
pub(super) fn eliminate<S: Simd, const SIZE: usize>(simd: S, board: &mut Board<S>, view: View) -> bool {
    let mut marked = board.view(simd, view);
    let subsets = find::<S, SIZE>(simd, &marked);
    let mut used = Sets::splat(simd, 0);
    for &subset in &subsets {
        used |= subset;
    }
    for (marked, &own) in marked.iter_mut().zip(&subsets) {
        *marked &= used & !own;
    }
    board.eliminate_all(simd, view, &marked)
}

/// For each row, the columns of the subsets that it belongs to.
///
/// It counts on singles and smaller subsets having nothing left to give. Then a row belongs to one subset at most,
/// and any two rows of a subset have all its columns between them.
#[simd]
fn find<S: Simd, const SIZE: usize>(simd: S, rows: &Matrices<S>) -> Matrices<S> {
    const { assert!(SIZE == 2 || SIZE == 3) };
    // An empty row is a digit or a cell that is done with. Filled up, it fits in no subset.
    let mut rows = *rows;
    for row in &mut rows {
        *row = row.simd_eq(0).select(Sets::splat(simd, NINE), *row);
    }
    let none = Sets::splat(simd, 0);
    let mut subsets = [none; 9];
    for first in 1..9 {
        let pair = if_at_most::<S, 2>(rows[first]);
        for second in 0..first {
            let mut found = none;
            if SIZE == 2 {
                found = rows[second].simd_eq(pair).select(pair, none);
            } else {
                let columns = if_at_most::<S, 3>(rows[first] | rows[second]);
                for third in 0..second {
                    let triple = (rows[third] & !columns).simd_eq(0).select(columns, none);
                    subsets[third] |= triple;
                    found |= triple;
                }
            }
            subsets[first] |= found;
            subsets[second] |= found;
        }
    }
    subsets
}

/// Each set where it has at most `SIZE` members, and the empty set elsewhere.
#[inline(always)]
fn if_at_most<S: Simd, const SIZE: usize>(sets: Sets<S>) -> Sets<S> {
    let mut rest = sets;
    for _ in 0..SIZE {
        rest = without_lowest(rest);
    }
    rest.simd_eq(0).select(sets, Sets::splat(sets.simd, 0))
}
