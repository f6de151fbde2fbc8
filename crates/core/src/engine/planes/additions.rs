//! Finds the clues that would give a grid exactly one solution.
//!
//! Such a clue is a candidate that stands in exactly one of the grid's solutions. So each solution that the
//! planes find is *tallied*: every candidate in it is marked as seen once, or as seen twice if it was seen before.
//!
//! 1. **Listing.** The planes list the grid's solutions. If there are few, the tally is then complete.
//! 2. **Testing.** Otherwise they take a candidate that is not yet seen twice, make it a clue, and search until
//!    it is seen twice or no solution is left. Each solution on the way counts for all of its 81 candidates,
//!    so most candidates need no test of their own.
//!
//! **Invariant.** A candidate is seen twice only if two different solutions hold it. When its test has ended,
//! either it is seen twice or all its solutions are tallied. The answer therefore follows from the rules alone,
//! whichever solutions the engine happens to find first.

use super::Planes;
use super::kernel::Pace;
use super::state::{CODES, State};
use crate::bits::Ones;
use crate::cancel::Cancelled;
use crate::engine::crew::{AfterSolution, Stack};
use crate::engine::driver::{Driver, Node};
use crate::engine::lanes::candidates::{Candidates, plain_mask};
use crate::grid::{Grid, box_of};
use fearless_simd::Simd;
use std::collections::VecDeque;

/// A set of candidates: for each cell, bit `digit - 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CandidateSet(pub [u16; 81]);

impl CandidateSet {
    pub const EMPTY: CandidateSet = CandidateSet([0; 81]);

    /// In each blank, the digits that no clue in its row, column or box has.
    pub fn of(grid: &Grid) -> CandidateSet {
        let (mut rows, mut columns, mut boxes) = ([0u16; 9], [0u16; 9], [0u16; 9]);
        for (cell, &digit) in grid.0.iter().enumerate() {
            let bit = 1 << digit >> 1;
            rows[cell / 9] |= bit;
            columns[cell % 9] |= bit;
            boxes[box_of(cell)] |= bit;
        }
        let free = |cell: usize| 0x1FF & !(rows[cell / 9] | columns[cell % 9] | boxes[box_of(cell)]);
        CandidateSet(std::array::from_fn(|cell| if grid.0[cell] == 0 { free(cell) } else { 0 }))
    }

    /// The cells and digits, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, u8)> {
        let cells = self.0.iter().enumerate();
        cells.flat_map(|(cell, &digits)| Ones(digits).map(move |bit| (cell, bit as u8 + 1)))
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|digits| digits.count_ones()).sum()
    }
}

/// A grid, and the candidates in its blanks to ask about.
#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub grid: Grid,
    pub asked: CandidateSet,
}

/// What becomes of a [`Query`]'s grid when one of the asked candidates is made a clue.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Additions {
    /// The grid's solution, if it has exactly one as it stands.
    pub only_solution: Option<Grid>,
    /// The candidates that leave several solutions.
    pub several: CandidateSet,
    /// The cell of each candidate that leaves exactly one, and that solution; in the candidates' reading order.
    pub unique: Vec<(usize, Grid)>,
}

impl Planes {
    /// Answers each query. All uniqueness tests of `neighbors` and `search` pass through here or `reduce_each`.
    pub fn additions(&mut self, queries: &[Query]) -> Result<Vec<Additions>, Cancelled> {
        let tallies = Vec::with_capacity(queries.len());
        let mut driver = Tallying { queries, tallies, ready: Vec::new(), testing: VecDeque::new() };
        self.run(Pace::Short, &mut driver)?;
        Ok(driver.tallies.iter().map(Tally::answer).collect())
    }
}

/// What is known of one grid. Candidates are masks as the lanes have them.
struct Tally {
    root: State,
    asked: [u16; 81],
    /// The asked candidates whose test has not begun.
    untested: [u16; 81],
    next_cell: usize,
    once: [u16; 81],
    twice: [u16; 81],
    /// Each solution that was the first to hold some candidate.
    witnesses: Vec<Grid>,
    /// How many more solutions to list. If any are left when the listing ends, the tally is complete.
    to_list: u32,
}

impl Tally {
    fn new(query: &Query, root: State) -> Tally {
        let asked = query.asked.0.map(|digits| digits & 0x1F | digits >> 5 << 8);
        // Solutions in a row differ little, so a long list tells less than the tests that it saves.
        let to_list = 2 + query.asked.count() / 8;
        let (once, twice, witnesses) = ([0; 81], [0; 81], Vec::with_capacity(32));
        Tally { root, asked, untested: asked, next_cell: 0, once, twice, witnesses, to_list }
    }

    /// Marks a solution's candidates.
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, grid: &Grid, may_be_repeated: bool) {
        let candidates = Candidates::of(simd, grid);
        let solution = candidates.masks();
        let (mut unseen, mut not_twice) = (0, 0);
        for (cell, mask) in solution.iter().enumerate() {
            unseen |= mask & !self.once[cell];
            not_twice |= mask & !self.twice[cell];
        }
        // A solution that was tallied before is a witness, or else all its candidates are seen twice.
        if not_twice == 0 || unseen == 0 && may_be_repeated && self.witnesses.contains(grid) {
            return;
        }
        for (cell, mask) in solution.iter().enumerate() {
            self.twice[cell] |= mask & self.once[cell];
            self.once[cell] |= mask;
        }
        if unseen != 0 {
            self.witnesses.push(*grid);
        }
    }

    /// The cell and the mask of a candidate that still needs a test.
    #[inline(always)]
    fn next_test(&mut self) -> Option<(usize, u16)> {
        while self.to_list == 0 && self.next_cell < 81 {
            let cell = self.next_cell;
            let open = self.untested[cell] & !self.twice[cell];
            if open != 0 {
                let mask = open & open.wrapping_neg();
                self.untested[cell] ^= mask;
                return Some((cell, mask));
            }
            self.next_cell += 1;
        }
        None
    }

    fn answer(&self) -> Additions {
        let mut unique = Vec::new();
        for cell in 0..81 {
            for bit in Ones(self.asked[cell] & self.once[cell] & !self.twice[cell]) {
                let digit = plain_mask(1 << bit).ilog2() as u8 + 1;
                let witness = self.witnesses.iter().find(|solution| solution.0[cell] == digit);
                unique.push((cell, *witness.expect("a candidate that was seen has a witness")));
            }
        }
        let several = std::array::from_fn(|cell| self.asked[cell] & self.twice[cell]);
        Additions {
            only_solution: if let [only] = self.witnesses[..] { Some(only) } else { None },
            several: CandidateSet(several.map(plain_mask)),
            unique,
        }
    }
}

/// A ticket is a tally's index, then a cell in seven bits, then the bit of a candidate's mask in four.
/// The listing has this in place of a cell.
const LISTING: usize = 127;

struct Tallying<'a> {
    queries: &'a [Query],
    /// One for each query that is begun.
    tallies: Vec<Tally>,
    /// The tallies whose last search has just ended.
    ready: Vec<usize>,
    /// The tallies whose listing has ended, and that may have tests left.
    testing: VecDeque<usize>,
}

impl Tallying<'_> {
    #[inline(always)]
    fn test<S: Simd>(&mut self, simd: S, tally: usize, first: &mut State) -> Option<usize> {
        let (cell, mask) = self.tallies[tally].next_test()?;
        *first = self.tallies[tally].root.with(simd, CODES[cell].into(), plain_mask(mask).ilog2() as usize);
        Some(tally << 11 | cell << 4 | mask.ilog2() as usize)
    }
}

impl Driver<State> for Tallying<'_> {
    /// A grid has one test at a time, since each profits from the one before. At the end, idle lanes join in.
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, first: &mut State, _: &mut Stack<'_, State>) -> Option<usize> {
        while let Some(tally) = self.ready.pop() {
            if let Some(ticket) = self.test(simd, tally, first) {
                return Some(ticket);
            }
        }
        if let Some(query) = self.queries.get(self.tallies.len()) {
            let ticket = self.tallies.len() << 11 | LISTING << 4;
            first.set_to(simd, &query.grid);
            self.tallies.push(Tally::new(query, *first));
            return Some(ticket);
        }
        loop {
            let tally = self.testing.pop_front()?;
            if let Some(ticket) = self.test(simd, tally, first) {
                self.testing.push_back(tally);
                return Some(ticket);
            }
        }
    }

    #[inline(always)]
    fn solution<S: Simd>(&mut self, simd: S, ticket: usize, solution: &State) -> AfterSolution {
        let (tally, cell, mut grid) = (&mut self.tallies[ticket >> 11], ticket >> 4 & 127, Grid::EMPTY);
        solution.write_solution(simd, &mut grid);
        tally.add(simd, &grid, cell != LISTING);
        let goes_on = if cell == LISTING {
            tally.to_list -= 1;
            tally.to_list > 0
        } else {
            tally.twice[cell] >> (ticket & 15) & 1 == 0
        };
        if goes_on { AfterSolution::Continue } else { AfterSolution::Stop }
    }

    #[inline(always)]
    fn ended(&mut self, ticket: usize) {
        self.ready.push(ticket >> 11);
        if ticket >> 4 & 127 == LISTING {
            self.testing.push_back(ticket >> 11);
        }
    }
}
