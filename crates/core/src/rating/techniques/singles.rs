//! Singles: the one open cell of a unit, the one place of a digit, the one digit of a cell.
//!
//! Each function goes on until its kind of single is used up, and says whether it found any.

use crate::rating::board::{ALL_UNITS, Board};
use crate::rating::sets::{Sets, if_single, occupied};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// Fills each cell that is the last open one of a unit.
#[simd]
pub(super) fn last_cells<S: Simd>(simd: S, board: &mut Board<S>) -> bool {
    let mut any = false;
    while occupied(if_single(board.open)) != 0 {
        any |= board.place_singles::<false>(simd, if_single(board.open), ALL_UNITS);
    }
    any
}

/// Places each digit that has one place in one of `units`, which has a bit for each lane of the board.
#[simd]
pub(super) fn hidden<S: Simd>(simd: S, board: &mut Board<S>, units: u32) -> bool {
    let mut any = false;
    while board.place_singles::<true>(simd, Sets::splat(simd, 0), units) {
        any = true;
    }
    any
}

/// Fills each cell that has one candidate, and places hidden singles too. On a board that a trial has led astray,
/// it stops at the first cell without a candidate.
#[simd]
pub(in crate::rating) fn all<S: Simd>(simd: S, board: &mut Board<S>) -> bool {
    let mut any = false;
    loop {
        let (mut once, mut twice) = (Sets::splat(simd, 0), Sets::splat(simd, 0));
        for &places in &board.places {
            twice |= once & places;
            once |= places;
        }
        if occupied(board.open ^ once) != 0 || !board.place_singles::<true>(simd, !twice, ALL_UNITS) {
            return any;
        }
        any = true;
    }
}
