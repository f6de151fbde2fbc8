//! Wings: a pivot sees two pincers, and one of the three cells must be `z`.
//!
//! ```text
//!   XY-wing    xy ---- xz      XYZ-wing   xyz ---- xz
//!               |       :                  | `.     :       A cell that sees every z of
//!              yz ..... not z             yz ... not z      the pattern is not z.
//! ```
//!
//! These patterns span units, so they are sought on bitboards: sets of cells, a bit each.

use crate::bits::Ones;
use crate::grid::PEERS;
use crate::rating::board::{Board, View};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// Takes the steps of all wings whose pivot has `PIVOT` digits: two for an XY-wing, and three for an XYZ-wing.
#[simd]
pub(super) fn eliminate<S: Simd, const PIVOT: usize>(simd: S, board: &mut Board<S>) -> bool {
    // For each digit the cells with it, and for each cell its digits, as they were before any of these steps.
    let (with, cells) = (board.bitboards(), board.view(simd, View::Cells));
    let digits = |cell: usize| cells[cell % 9][cell / 9];
    let [mut one, mut two, mut three, mut four] = [0; 4];
    for more in with {
        (one, two, three, four) =
            (one | more, two | (one & more), three | (two & more), four | (three & more));
    }
    let (pairs, mut any) = (two & !three, false);
    for pivot in Ones(if PIVOT == 2 { pairs } else { three & !four }) {
        let mut rest = Ones(digits(pivot));
        let own: [usize; PIVOT] = std::array::from_fn(|_| rest.next().unwrap_or(0));
        for turn in 0..if PIVOT == 2 { 1 } else { 3 } {
            let (x, y) = (own[turn], own[(turn + 1) % PIVOT]);
            let (mut pincers, mut seen) = (PEERS[pivot] & pairs & (with[x] ^ with[y]), u128::MAX);
            if PIVOT == 3 {
                (pincers, seen) = (pincers & with[own[(turn + 2) % PIVOT]], PEERS[pivot]);
            }
            for first in Ones(pincers & with[x]) {
                let z = (digits(first) ^ 1 << x).trailing_zeros() as usize;
                for second in Ones(pincers & with[y] & with[z]) {
                    let targets = with[z] & seen & PEERS[first] & PEERS[second];
                    Ones(targets).for_each(|cell| board.eliminate(simd, cell, z));
                    any |= targets != 0;
                }
            }
        }
    }
    any
}
