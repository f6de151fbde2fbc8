//! The classic fast method, scalar: a 9-bit mask of used digits for each row, column and box.
//! Naked singles spread to their peers; then it guesses in the cell with the fewest candidates,
//! on a stack copy of the state.

use crate::grid::{Grid, PEERS, box_of};
use std::ops::ControlFlow;

const ALL: u16 = 0x1FF;

#[derive(Clone, Copy)]
struct State {
    grid: Grid,
    rows: [u16; 9],
    columns: [u16; 9],
    boxes: [u16; 9],
    /// The blank cells, a bit for each.
    blanks: u128,
}

/// Shows `visit` the solutions until it breaks. `stop` is asked at every guess.
/// The puzzle has no conflict.
pub(crate) fn search(
    puzzle: &Grid,
    stop: &mut impl FnMut() -> bool,
    visit: &mut impl FnMut(&Grid) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut state =
        State { grid: *puzzle, rows: [0; 9], columns: [0; 9], boxes: [0; 9], blanks: (1 << 81) - 1 };
    for (cell, &digit) in puzzle.0.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
        state.place(cell, 1 << (digit - 1));
    }
    descend(state, state.blanks, stop, visit)
}

/// `touched` holds the cells that may have become singles.
fn descend(
    mut state: State,
    touched: u128,
    stop: &mut impl FnMut() -> bool,
    visit: &mut impl FnMut(&Grid) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if !state.spread_singles(touched) {
        return ControlFlow::Continue(());
    }
    let Some(cell) = state.fewest_candidates() else {
        return visit(&state.grid);
    };
    let mut untried = state.candidates(cell);
    while untried != 0 {
        let digit = untried & untried.wrapping_neg();
        untried ^= digit;
        // The last digit left is no guess.
        if untried != 0 && stop() {
            return ControlFlow::Break(());
        }
        let mut copy = state;
        copy.place(cell, digit);
        descend(copy, PEERS[cell], stop, visit)?;
    }
    ControlFlow::Continue(())
}

impl State {
    fn candidates(&self, cell: usize) -> u16 {
        ALL & !(self.rows[cell / 9] | self.columns[cell % 9] | self.boxes[box_of(cell)])
    }

    fn place(&mut self, cell: usize, digit: u16) {
        self.grid.0[cell] = digit.trailing_zeros() as u8 + 1;
        self.rows[cell / 9] |= digit;
        self.columns[cell % 9] |= digit;
        self.boxes[box_of(cell)] |= digit;
        self.blanks &= !(1 << cell);
    }

    /// Places naked singles until none is left. Returns `false` if a cell has no candidate.
    fn spread_singles(&mut self, mut touched: u128) -> bool {
        loop {
            touched &= self.blanks;
            if touched == 0 {
                return true;
            }
            let cell = touched.trailing_zeros() as usize;
            touched &= touched - 1;
            match self.candidates(cell) {
                0 => return false,
                digit if digit.is_power_of_two() => {
                    self.place(cell, digit);
                    touched |= PEERS[cell];
                }
                _ => {}
            }
        }
    }

    fn fewest_candidates(&self) -> Option<usize> {
        let (mut best, mut fewest, mut blanks) = (None, u32::MAX, self.blanks);
        while blanks != 0 && fewest > 2 {
            let cell = blanks.trailing_zeros() as usize;
            blanks &= blanks - 1;
            let count = self.candidates(cell).count_ones();
            if count < fewest {
                (best, fewest) = (Some(cell), count);
            }
        }
        best
    }
}
