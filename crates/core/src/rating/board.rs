//! The pencil marks of one puzzle.
//!
//! For each digit, one vector holds its places in all 27 units, as nine bits a unit:
//!
//! ```text
//!             lane 0 .. 8     9 .. 17      18 .. 26    27 .. 31
//!                  rows       columns      boxes       empty
//!   digit 0   [ places ... | places ... | places ... | 0 ... ]
//!     ...
//!   digit 8   [ places ... | places ... | places ... | 0 ... ]
//! ```
//!
//! So every candidate is held three times, and a filled cell holds none. Digits count from 0 here.
//!
//! One lane of the nine vectors is a 9 by 9 matrix of bits, of which the solution takes one bit in each row
//! and each column. A [`View`] lays the same candidates out as other such matrices, so that one piece of
//! vector code finds naked subsets, hidden subsets and fish, in all units or for all digits at once.

use super::sets::{NINE, Sets, if_single, occupied};
use crate::bits::Ones;
use crate::grid::{Grid, PEERS, UNITS};
use crate::position::Position;
use crate::table::table;
use fearless_simd::prelude::*;
use fearless_simd::u8x16;
use fearless_simd_macros::simd;

/// A 9 by 9 matrix of bits in each lane, row by row.
pub(super) type Matrices<S> = [Sets<S>; 9];

/// A way to lay out the candidates as [`Matrices`].
#[derive(Clone, Copy)]
pub(super) enum View {
    /// A lane is a unit, a row is a digit, and its bits are that digit's places.
    Digits,
    /// A lane is a unit, a row is one of its cells, and the bits are that cell's digits.
    Cells,
    /// A lane is a digit, a row is a line, and its bits are the digit's places in the line.
    /// The lines are the grid's rows in lanes 0 to 8 and its columns in lanes 9 to 17.
    Lines,
}

impl View {
    /// The cell and the digit that a bit stands for.
    #[inline(always)]
    fn candidate(self, lane: usize, row: usize, bit: usize) -> (usize, usize) {
        let (unit, place, digit) = match self {
            View::Digits => (lane, bit, row),
            View::Cells => (lane, row, bit),
            View::Lines => (lane / 9 * 9 + row, bit, lane % 9),
        };
        (UNITS[unit][place].into(), digit)
    }
}

/// The lanes of a board that hold boxes, a bit each.
pub(super) const BOXES: u32 = (NINE as u32) << 18;
/// The lanes that hold any unit.
pub(super) const ALL_UNITS: u32 = (1 << 27) - 1;

/// A set of cells as places in each unit.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Places([u16; 32]);

impl Places {
    const fn of(cells: u128) -> Places {
        let mut places = [0; 32];
        let mut index = 0;
        while index < 27 * 9 {
            let (unit, place) = (index / 9, index % 9);
            places[unit] |= ((cells >> UNITS[unit][place]) as u16 & 1) << place;
            index += 1;
        }
        Places(places)
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> Sets<S> {
        Sets::load_array_ref(simd, &self.0)
    }
}

/// The places that a cell leaves to others.
#[derive(Clone, Copy)]
struct Leaves {
    /// To any digit, once the cell is filled.
    other_cells: Places,
    /// To the digit that fills it.
    unseen_cells: Places,
}

const EVERYWHERE: Places = Places::of(u128::MAX);

static LEAVES: [Leaves; 81] = table!(81, |cell| Leaves {
    other_cells: Places::of(!(1 << cell)),
    unseen_cells: Places::of(!(PEERS[cell] | 1 << cell)),
});

/// The candidates of a puzzle's open cells. The solution's digits are always among them, except in a trial.
#[derive(Clone, Copy)]
pub(super) struct Board<S: Simd> {
    /// The view [`View::Digits`].
    pub places: Matrices<S>,
    /// The open cells of each unit.
    pub open: Sets<S>,
}

impl<S: Simd> Board<S> {
    #[inline(always)]
    pub fn new(simd: S, puzzle: &Grid) -> Board<S> {
        let mut clues = u128::from(puzzle.0[80] != 0) << 80;
        for (index, cells) in puzzle.0.as_chunks::<16>().0.iter().enumerate() {
            let filled = u8x16::load_array_ref(simd, cells).simd_ne(0).to_bitmask();
            clues |= u128::from(filled) << (16 * index);
        }
        let mut open = EVERYWHERE.load(simd);
        let mut places = [open; 9];
        for cell in Ones(clues) {
            open &= LEAVES[cell].other_cells.load(simd);
            places[usize::from(puzzle.0[cell]) - 1] &= LEAVES[cell].unseen_cells.load(simd);
        }
        for places in &mut places {
            *places &= open;
        }
        Board { places, open }
    }

    #[inline(always)]
    pub fn of(simd: S, position: &Position) -> Board<S> {
        let mut board = Board::new(simd, &position.filled);
        for (cell, digit) in position.struck() {
            board.eliminate(simd, cell, digit);
        }
        board
    }

    #[inline(always)]
    pub fn view(&self, simd: S, view: View) -> Matrices<S> {
        match view {
            View::Digits => self.places,
            View::Cells => self.cells(simd),
            View::Lines => self.lines(simd),
        }
    }

    #[simd]
    fn cells(&self, simd: S) -> Matrices<S> {
        let mut cells = [Sets::splat(simd, 0); 9];
        for (place, digits) in (0u32..).zip(&mut cells) {
            for (digit, &places) in (0u32..).zip(&self.places) {
                *digits |= ((places >> place) & 1) << digit;
            }
        }
        cells
    }

    #[simd]
    fn lines(&self, simd: S) -> Matrices<S> {
        let mut lines = [Sets::splat(simd, 0); 9];
        for (line, by_digit) in lines.iter_mut().enumerate() {
            for (digit, places) in self.places.iter().enumerate() {
                by_digit[digit] = places[line];
                by_digit[9 + digit] = places[9 + line];
            }
        }
        lines
    }

    /// For each digit, the cells in which it is a candidate.
    #[inline(always)]
    pub fn bitboards(&self) -> [u128; 9] {
        let mut bitboards = [0; 9];
        for (cells, places) in bitboards.iter_mut().zip(&self.places) {
            for row in 0..9 {
                *cells |= u128::from(places[row]) << (9 * row);
            }
        }
        bitboards
    }

    #[inline(always)]
    pub fn is_solved(&self) -> bool {
        self.open.simd_eq(0).all_true()
    }

    /// Whether an open cell has no candidate.
    #[inline(always)]
    pub fn has_empty_cell(&self) -> bool {
        let mut empty = self.open;
        for &places in &self.places {
            empty &= !places;
        }
        occupied(empty) != 0
    }

    /// Fills a cell. Doing so twice does no harm.
    #[inline(always)]
    pub fn place(&mut self, simd: S, cell: usize, digit: usize) {
        let other_cells = LEAVES[cell].other_cells.load(simd);
        for places in &mut self.places {
            *places &= other_cells;
        }
        self.open &= other_cells;
        self.places[digit] &= LEAVES[cell].unseen_cells.load(simd);
    }

    /// Places one single in each of `units` that has any, and says whether one had. A single is the one candidate of
    /// one of the `cells` or, with `HIDDEN`, the one place of a digit.
    #[inline(always)]
    pub fn place_singles<const HIDDEN: bool>(&mut self, simd: S, cells: Sets<S>, units: u32) -> bool {
        // Each is sixteen times a set of places, plus a digit.
        let mut singles = Sets::splat(simd, 0);
        for (digit, &places) in (0u16..).zip(&self.places) {
            let forced = if HIDDEN { if_single(places) | (places & cells) } else { places & cells };
            singles = singles.max((forced << 4) | digit);
        }
        let (found, mut open) = (occupied(singles >> 4) & units & ALL_UNITS, self.open);
        if found == 0 {
            return false;
        }
        for unit in Ones(found) {
            let leaves = &LEAVES[usize::from(UNITS[unit][(singles[unit] >> 4).trailing_zeros() as usize])];
            self.places[usize::from(singles[unit] & 15)] &= leaves.unseen_cells.load(simd);
            open &= leaves.other_cells.load(simd);
        }
        for places in &mut self.places {
            *places &= open;
        }
        self.open = open;
        true
    }

    #[inline(always)]
    pub fn eliminate(&mut self, simd: S, cell: usize, digit: usize) {
        self.places[digit] &= LEAVES[cell].other_cells.load(simd);
    }

    /// Places the candidates that are `marked` in a view, and says whether there were any.
    #[inline(always)]
    pub fn place_all(&mut self, simd: S, view: View, marked: &Matrices<S>) -> bool {
        self.apply::<true>(simd, view, marked)
    }

    /// Eliminates the candidates that are `marked` in a view, and says whether there were any.
    #[inline(always)]
    pub fn eliminate_all(&mut self, simd: S, view: View, marked: &Matrices<S>) -> bool {
        self.apply::<false>(simd, view, marked)
    }

    #[simd]
    fn apply<const PLACE: bool>(&mut self, simd: S, view: View, marked: &Matrices<S>) -> bool {
        let mut any = false;
        for (row, sets) in marked.iter().enumerate() {
            for lane in Ones(occupied(*sets)) {
                any = true;
                for bit in Ones(sets[lane]) {
                    let (cell, digit) = view.candidate(lane, row, bit);
                    if PLACE { self.place(simd, cell, digit) } else { self.eliminate(simd, cell, digit) }
                }
            }
        }
        any
    }
}
