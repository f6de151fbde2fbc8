//! These lanes as the backtracker sees them: grids, a round, and a guess.

use super::choose::{Census, Choice, choose, filled};
use super::deduce::deduce;
use super::{Cell, LANES};
use crate::any_grid::{AnyGrid, MAX_CELLS, Size};
use crate::engine::backtrack::{Kernel, Outcome};
use crate::engine::crew::Stack;
use crate::engine::driver::Node;
use fearless_simd::{Level, Simd, dispatch};

/// One puzzle's candidates: a mask for each cell, in which digit `d` is bit `d - 1`.
/// Those past the puzzle's last cell mean nothing.
#[derive(Clone, Copy)]
pub(super) struct Masks {
    pub cells: [u16; MAX_CELLS],
    /// Only a solution needs to know it.
    size: Size,
}

impl Node for Masks {
    type Grid = AnyGrid;
    const BLANK: Masks = Masks { cells: [0; MAX_CELLS], size: Size::NINE };

    #[inline(always)]
    fn set_to<S: Simd>(&mut self, _: S, puzzle: &AnyGrid) {
        puzzle.write_masks(&mut self.cells[..puzzle.size().cells()]);
    }

    #[inline(always)]
    fn write_solution<S: Simd>(&self, _: S, grid: &mut AnyGrid) {
        grid.fill(self.size, &self.cells);
    }

    fn unite<'a>(grids: impl Iterator<Item = &'a Masks>, masks: &mut [u16]) {
        masks.fill(0);
        grids.for_each(|grid| masks.iter_mut().zip(&grid.cells).for_each(|(all, own)| *all |= own));
    }
}

/// The grids of all lanes, which have one size.
pub(super) struct AnyKernel {
    level: Level,
    pub size: Size,
    cells: Vec<Cell>,
    census: Census,
    /// The guesses that the last round chose.
    choice: Choice,
}

impl AnyKernel {
    pub fn new(level: Level, size: Size) -> AnyKernel {
        let cells = vec![Cell([0; LANES]); size.cells()];
        AnyKernel { level, size, cells, census: Census::new(size), choice: Choice::default() }
    }
}

impl Kernel<1> for AnyKernel {
    type Node = Masks;
    const LANES: usize = LANES;
    const ROUNDS_PER_POLL: u32 = 16;
    const MOST_WASTED_LANES: usize = 1;

    #[inline]
    fn get(&self, lane: usize, masks: &mut Masks) {
        masks.size = self.size;
        masks.cells.iter_mut().zip(&self.cells).for_each(|(mask, cell)| *mask = cell.0[lane % LANES]);
    }

    #[inline]
    fn set(&mut self, lane: usize, masks: &Masks) {
        self.cells.iter_mut().zip(&masks.cells).for_each(|(cell, &mask)| cell.0[lane % LANES] = mask);
    }

    fn deduce(&mut self, [busy]: [u64; 1]) -> Outcome<1> {
        dispatch!(self.level, simd => {
            let deduced = deduce(simd, self.size, &mut self.cells, busy as u16);
            let solved = deduced.settled & filled(simd, &self.cells);
            let (over, stalled) = (solved | deduced.dead, deduced.settled & !solved);
            if stalled != 0 {
                self.choice = choose(simd, &self.cells, &mut self.census);
            }
            Outcome { solved: [solved.into()], over: [over.into()], stalled: [stalled.into()] }
        })
    }

    /// Tries a digit in a cell, and stacks a copy of the grid without that candidate.
    #[inline(always)]
    fn guess(&mut self, lane: usize, stack: &mut Stack<'_, Masks>) {
        let (cell, digit) = (usize::from(self.choice.cells[lane]), self.choice.digits[lane]);
        let others = stack.push();
        self.get(lane, others);
        others.cells[cell] ^= digit;
        self.cells[cell].0[lane] = digit;
    }
}
