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
use crate::rating::board::{Board, Matrices, View};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// The pivot is `x` or `y`, which makes one pincer or the other `z`.
#[simd]
pub(super) fn xy<S: Simd>(simd: S, board: &mut Board<S>) -> bool {
    let marks = Marks::of(simd, board);
    let mut any = false;
    for pivot in Ones(marks.with_two) {
        let [x, y] = marks.digits(pivot);
        let pincers = PEERS[pivot] & marks.with_two & (marks.with[x] ^ marks.with[y]);
        for pincer in Ones(pincers & marks.with[x]) {
            let [low, high] = marks.digits(pincer);
            let z = if low == x { high } else { low };
            for other in Ones(pincers & marks.with[y] & marks.with[z]) {
                any |= eliminate(simd, board, &marks, z, [pincer, other]);
            }
        }
    }
    any
}

/// As an XY-wing, but the pivot may also be `z` itself.
#[simd]
pub(super) fn xyz<S: Simd>(simd: S, board: &mut Board<S>) -> bool {
    let marks = Marks::of(simd, board);
    let mut any = false;
    for pivot in Ones(marks.with_three) {
        let [a, b, c] = marks.digits(pivot);
        for [x, y, z] in [[a, b, c], [b, c, a], [c, a, b]] {
            let pincers = PEERS[pivot] & marks.with_two & marks.with[z];
            let (with_x, with_y) = (pincers & marks.with[x], pincers & marks.with[y]);
            if with_x == 0 || with_y == 0 {
                continue;
            }
            for pincer in Ones(with_x) {
                for other in Ones(with_y) {
                    any |= eliminate(simd, board, &marks, z, [pivot, pincer, other]);
                }
            }
        }
    }
    any
}

/// Eliminates `digit` from the cells that see all the `holders`, and says whether there were any.
#[inline(always)]
fn eliminate<S: Simd, const N: usize>(
    simd: S,
    board: &mut Board<S>,
    marks: &Marks<S>,
    digit: usize,
    holders: [usize; N],
) -> bool {
    let mut targets = marks.with[digit];
    for holder in holders {
        targets &= PEERS[holder];
    }
    for cell in Ones(targets) {
        board.eliminate(simd, cell, digit);
    }
    targets != 0
}

/// The board as it was before the search.
struct Marks<S: Simd> {
    cells: Matrices<S>,
    /// The cells with each digit.
    with: [u128; 9],
    /// The cells with exactly two candidates.
    with_two: u128,
    /// The cells with exactly three.
    with_three: u128,
}

impl<S: Simd> Marks<S> {
    #[inline(always)]
    fn of(simd: S, board: &Board<S>) -> Marks<S> {
        let with = board.bitboards();
        let [mut one, mut two, mut three, mut four] = [0; 4];
        for cells in with {
            four |= three & cells;
            three |= two & cells;
            two |= one & cells;
            one |= cells;
        }
        Marks {
            cells: board.view(simd, View::Cells),
            with,
            with_two: two & !three,
            with_three: three & !four,
        }
    }

    /// The digits of a cell that has `N`.
    #[inline(always)]
    fn digits<const N: usize>(&self, cell: usize) -> [usize; N] {
        let mut set = self.cells[cell % 9][cell / 9];
        [(); N].map(|()| {
            let digit = set.trailing_zeros() as usize;
            set &= set - 1;
            digit
        })
    }
}
