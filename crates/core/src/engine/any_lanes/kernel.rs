//! These lanes as the backtracker sees them: grids, stacks, a round, and a guess.

use super::choose::{Census, Choice, choose, filled};
use super::deduce::deduce;
use super::{Cell, LANES};
use crate::any_grid::{AnyGrid, MAX_CELLS, Size};
use crate::engine::backtrack::{self, Kernel, Outcome};
use crate::engine::crew::Stacks;
use crate::engine::driver::Node;
use fearless_simd::{Level, Simd, dispatch};
use std::borrow::Borrow;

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
}

/// The grids of all lanes, which have one size.
pub(super) struct AnyKernel {
    level: Level,
    pub size: Size,
    cells: Vec<Cell>,
    /// Grids by depth, then lane. It grows within its capacity.
    stacks: Vec<Masks>,
    census: Census,
    /// The last grid that `get` gave.
    lent: Masks,
    /// The guesses that the last round chose.
    choice: Choice,
}

impl AnyKernel {
    pub fn new(level: Level, size: Size) -> AnyKernel {
        AnyKernel {
            level,
            size,
            cells: vec![Cell([0; LANES]); size.cells()],
            // A guess fills a cell, so a stack needs room for one grid for each cell, and for the lane's own.
            stacks: Vec::with_capacity((size.cells() + 1) * LANES),
            census: Census::new(size),
            lent: Masks { size, ..Masks::BLANK },
            choice: Choice::default(),
        }
    }
}

impl Kernel<1> for AnyKernel {
    type Node = Masks;
    const LANES: usize = LANES;
    const ROUNDS_PER_POLL: u32 = 16;
    const MOST_WASTED_LANES: usize = 1;

    #[inline(always)]
    fn get(&mut self, lane: usize) -> impl Borrow<Masks> {
        copy_from_lane(&self.cells, lane, &mut self.lent);
        &self.lent
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, masks: &Masks) {
        copy_to_lane(masks, &mut self.cells, lane);
    }

    #[inline(always)]
    fn entry(&mut self, lane: usize, depth: usize) -> &mut Masks {
        backtrack::entry(&mut self.stacks, depth * LANES + lane)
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
    fn guess(&mut self, lane: usize, top: u16) -> u16 {
        let (cell, digit) = (usize::from(self.choice.cells[lane]), self.choice.digits[lane]);
        self.save(lane, top.into());
        self.entry(lane, top.into()).cells[cell] ^= digit;
        self.cells[cell].0[lane] = digit;
        top + 1
    }
}

impl Stacks for AnyKernel {
    #[inline(always)]
    fn save(&mut self, lane: usize, depth: usize) {
        let entry = backtrack::entry(&mut self.stacks, depth * LANES + lane);
        copy_from_lane(&self.cells, lane, entry);
    }

    fn restore(&mut self, lane: usize, owner: usize, depth: usize) {
        copy_to_lane(&self.stacks[depth * LANES + owner], &mut self.cells, lane);
    }

    fn unite(&mut self, entries: &mut dyn Iterator<Item = (usize, usize)>, masks: &mut [u16]) {
        masks.fill(0);
        for (lane, depth) in entries {
            masks.iter_mut().zip(&self.entry(lane, depth).cells).for_each(|(all, own)| *all |= own);
        }
    }
}

fn copy_from_lane(cells: &[Cell], lane: usize, masks: &mut Masks) {
    masks.cells.iter_mut().zip(cells).for_each(|(mask, cell)| *mask = cell.0[lane % LANES]);
}

fn copy_to_lane(masks: &Masks, cells: &mut [Cell], lane: usize) {
    cells.iter_mut().zip(&masks.cells).for_each(|(cell, &mask)| cell.0[lane % LANES] = mask);
}
