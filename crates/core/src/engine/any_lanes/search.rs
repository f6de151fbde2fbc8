//! Stack-copy backtracking with one search in each lane. A search is known by its *slot*, a number under 16.
//! It may run as several parts, which the [`Crew`] hands to idle lanes.
//!
//! It does not run on `engine::backtrack`, since the size of its grids is known only at run time, and its drivers may
//! refuse a guess or put off a solution.

use super::choose::{Census, choose, filled};
use super::deduce::deduce;
use super::{Cell, LANES};
use crate::any_grid::{MAX_CELLS, Size};
use crate::bits::Ones;
use crate::cancel::{Cancel, Cancelled};
use crate::engine::crew::{AfterSolution, Crew, Stacks};
use fearless_simd::{Level, dispatch};

/// Feeds the lanes and takes what they find. A grid is a mask of candidates for each cell.
pub(super) trait Driver {
    /// Writes the next search for a slot that has none, to start in `lane`. Returns whether there is one.
    fn start(&mut self, slot: usize, lane: usize, grid: &mut [u16]) -> bool;

    /// Takes a solution. The parts of a search find theirs in any order.
    /// `None` says that it was not taken, and is to be offered again in the next round.
    fn solution(&mut self, slot: usize, lane: usize, grid: &[u16]) -> Option<AfterSolution>;

    /// Hears of each guess, and says whether the search may go on.
    fn guess(&mut self, _slot: usize) -> bool {
        true
    }

    /// Whether a slot's search must make all its guesses, because their number decides something.
    fn counts_guesses(&self, _slot: usize) -> bool {
        false
    }

    /// Whether idle lanes may take parts of its searches.
    fn allows_sharing(&self) -> bool {
        true
    }

    /// Hears that `taker` has taken the end of the part in `giver`.
    fn split(&mut self, _giver: usize, _taker: usize) {}

    /// Hears which lanes have ended their parts in a round, and may end the searches of a set of slots.
    fn round_ended(&mut self, _lanes: u16) -> u16 {
        0
    }
}

/// So many rounds take a tenth of a millisecond or more.
const ROUNDS_PER_POLL: u32 = 16;

/// All the memory that searches of one size need.
pub(super) struct Search {
    pub size: Size,
    grids: Grids,
    census: Census,
    pub crew: Crew<1>,
    /// The slots that have a search.
    held: u16,
}

struct Grids {
    cells: Vec<Cell>,
    /// Grids by depth, then lane. A guess fills a cell, so a stack has room for one grid for each, and its own.
    stacks: Vec<u16>,
}

impl Search {
    pub fn new(size: Size) -> Search {
        let (cells, stacks) =
            (vec![Cell([0; LANES]); size.cells()], vec![0; (size.cells() + 1) * LANES * size.cells()]);
        Search {
            size,
            grids: Grids { cells, stacks },
            census: Census::new(size),
            crew: Crew::new(size, if size.side() > 9 { 64 } else { 256 }),
            held: 0,
        }
    }

    /// Runs until `driver` has no more searches.
    pub fn run(&mut self, level: Level, cancel: &Cancel, driver: &mut dyn Driver) -> Result<(), Cancelled> {
        let grid = &mut [0; MAX_CELLS][..self.size.cells()];
        self.held = 0;
        self.crew.dismiss();
        for until_poll in (0..ROUNDS_PER_POLL).rev().cycle() {
            cancel.check()?;
            for slot in Ones(!self.held) {
                if let Some(lane) = Ones(!self.busy()).next()
                    && driver.start(slot, lane, grid)
                {
                    self.grids.cells.iter_mut().zip(&*grid).for_each(|(cell, &mask)| cell.0[lane] = mask);
                    self.crew.begin(lane, slot);
                    self.held |= 1 << slot;
                }
            }
            if self.held == 0 {
                break;
            }
            if driver.allows_sharing() {
                self.crew.share(LANES, &mut self.grids, |giver, taker| driver.split(giver, taker));
            }
            let before = self.busy();
            self.round(level, driver, grid);
            if until_poll == 0 {
                let may_prune = |slot| !driver.counts_guesses(slot) && !cancel.is_set();
                let ended = &mut |slot: usize| self.held ^= 1 << slot;
                self.crew.free_stuck_lanes(ROUNDS_PER_POLL, &mut self.grids, &may_prune, ended);
            }
            let cut = driver.round_ended(before & !self.busy());
            let lanes = Ones(self.busy()).filter(|&lane| cut >> self.crew.ticket(lane) & 1 != 0);
            let lanes = lanes.fold(0, |set, lane| set | 1 << lane);
            self.end(lanes);
        }
        Ok(())
    }

    /// Deduces, and then takes each lane that is done with that one step on.
    fn round(&mut self, level: Level, driver: &mut dyn Driver, grid: &mut [u16]) {
        let (busy, cells) = (self.busy(), &mut self.grids.cells);
        let (deduced, solved, choice) = dispatch!(level, simd => {
            let deduced = deduce(simd, self.size, cells, busy);
            let solved = deduced.settled & filled(simd, cells);
            let choice = if solved == deduced.settled { None } else { Some(choose(simd, cells, &mut self.census)) };
            (deduced, solved, choice)
        });
        self.crew.rounds += 1;
        let mut backtrack = deduced.dead;
        for lane in Ones(solved) {
            if !self.crew.is_busy(lane) {
                continue;
            }
            grid.iter_mut().zip(&self.grids.cells).for_each(|(mask, cell)| *mask = cell.0[lane]);
            match driver.solution(self.crew.ticket(lane), lane, grid) {
                Some(next) if self.crew.has_ended(lane, next) => self.end(1 << lane),
                Some(_) => backtrack |= 1 << lane,
                None => self.crew.lane(lane).fruitful = true,
            }
        }
        for lane in Ones(deduced.settled & !solved) {
            if !self.crew.is_busy(lane) {
                continue;
            } else if let Some(choice) = choice.as_ref().filter(|_| driver.guess(self.crew.ticket(lane))) {
                let top = &mut self.crew.lane(lane).top;
                self.grids.guess(lane, (*top).into(), choice.cells[lane].into(), choice.digits[lane]);
                *top += 1;
            } else {
                self.crew.end_others(lane, true);
                self.end(1 << lane);
            }
        }
        let spent = self.crew.backtrack(0, (backtrack & self.busy()).into(), &mut self.grids);
        self.end(spent);
    }

    fn busy(&self) -> u16 {
        self.crew.busy[0] as u16
    }

    fn end(&mut self, lanes: u64) {
        self.crew.end(0, lanes, |slot| self.held ^= 1 << slot);
    }
}

impl Grids {
    /// Where a stack entry starts in `stacks`.
    fn entry(&self, lane: usize, depth: usize) -> usize {
        (depth * LANES + lane) * self.cells.len()
    }

    /// Tries a digit in a cell, and stacks a copy of the grid without that candidate.
    fn guess(&mut self, lane: usize, top: usize, cell: usize, digit: u16) {
        self.save(lane, top);
        let entry = self.entry(lane, top);
        self.stacks[entry + cell] ^= digit;
        self.cells[cell].0[lane] = digit;
    }
}

impl Stacks for Grids {
    fn save(&mut self, lane: usize, depth: usize) {
        let entry = self.entry(lane, depth);
        self.stacks[entry..]
            .iter_mut()
            .zip(&self.cells)
            .for_each(|(mask, cell)| *mask = cell.0[lane % LANES]);
    }

    fn restore(&mut self, lane: usize, owner: usize, depth: usize) {
        let entry = self.entry(owner, depth);
        self.cells
            .iter_mut()
            .zip(&self.stacks[entry..])
            .for_each(|(cell, &mask)| cell.0[lane % LANES] = mask);
    }

    fn unite(&mut self, entries: &mut dyn Iterator<Item = (usize, usize)>, masks: &mut [u16]) {
        masks.fill(0);
        for (lane, depth) in entries {
            masks.iter_mut().zip(&self.stacks[self.entry(lane, depth)..]).for_each(|(all, own)| *all |= own);
        }
    }
}
