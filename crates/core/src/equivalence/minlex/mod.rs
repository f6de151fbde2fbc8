//! The minlex form: the smallest row-by-row string among a grid's equivalents, a blank sorting first.
//!
//! The form is built a row at a time. A [`Candidate`] is one way to read the grid that gives the rows built
//! so far. Each candidate offers every line that may come next; the smallest offer is the form's next row,
//! and only the candidates that made it go on.
//!
//! ```text
//!                  the form so far     . . . | . . . | . . 1
//!                                      . . . | . . 2 | . 3 .
//!   columns that are still blank       a a a | b b   | c        tied: any order within a letter will do
//!
//!   a line as a candidate reads it     * . * | 3 . . | . * 2    * is a digit with no label yet
//!   its offer: tied columns sorted     . * * | . 3 . | . * 2
//!   the next row, if that wins         . 4 5 | . 3 . | . 6 2    two candidates: either tied * may be the 4
//! ```
//!
//! No digit repeats in a line, and new labels count up from the left. So offers compare as their rows
//! would if every `*` is simply larger than any label, and only the winners need labelling.
//!
//! **Invariant.** The candidates are exactly the arrangements that give the form so far, each once, up to
//! the order of tied columns and of wholly blank rows. After nine rows they are the automorphisms.
//!
//! Leaving those orders open keeps sparse grids cheap. Filled grids have no blank to tell their first rows
//! apart, so [`filled`] picks their first candidates by the second row.

mod candidate;
mod filled;
mod lines;
#[cfg(test)]
mod tests;
mod ties;

use crate::bits::Ones;
use crate::grid::Grid;
use candidate::{Candidate, Offer, Row, UNLABELLED};
use fearless_simd::{Level, dispatch, prelude::*, u8x16};
use lines::Lines;
use std::hint::select_unpredictable;
use ties::Ties;

/// Finds minlex forms. It holds buffers for reuse, so keep one per thread.
#[derive(Debug)]
pub struct Minlex {
    level: Level,
    candidates: Vec<Candidate>,
    /// The candidates for the next row, while they are being made.
    successors: Vec<Candidate>,
    /// Starts with the smallest offers for the current row; the rest is stale.
    offers: Vec<Offer>,
    /// The column orders into which each winning offer branches.
    branches: Vec<Row>,
}

impl Minlex {
    /// Allocates nothing. Every level gives the same results.
    pub fn new(level: Level) -> Minlex {
        Minlex { level, candidates: vec![], successors: vec![], offers: vec![], branches: vec![] }
    }

    /// The minlex form of a grid that has no conflict. It need not be solvable.
    pub fn form(&mut self, grid: &Grid) -> Grid {
        debug_assert!(!grid.has_conflict());
        dispatch!(self.level, simd => self.search(simd, grid))
    }

    /// The minlex form, and how many of the 3,359,232 arrangements give it after relabelling.
    pub fn form_and_automorphisms(&mut self, grid: &Grid) -> (Grid, u32) {
        let form = self.form(grid);
        (form, self.candidates.len() as u32 * Lines::new(grid).orders_of_blank_lines())
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, grid: &Grid) -> Grid {
        let lines = Lines::new(grid);
        let mut form = Form::new(simd);
        self.candidates.clear();
        if grid.clues() == 81 {
            filled::first_candidates(simd, &lines, &mut self.candidates);
            form.push(u8x16::from_slice(simd, &filled::FIRST_ROW));
        } else {
            self.candidates.extend(Candidate::START);
        }
        while form.rows < 9 {
            let ties = Ties::new(form.highest);
            let winners = self.collect_offers(simd, &lines, &ties);
            self.accept_offers(simd, &lines, &ties, winners, &mut form);
        }
        form.into_grid()
    }

    /// Puts the smallest offers at the start of `self.offers`, and gives their number.
    #[inline(always)]
    fn collect_offers<S: Simd>(&mut self, simd: S, lines: &Lines, ties: &Ties<S>) -> usize {
        // All candidates have placed equally many lines, so they have equally many choices.
        let most = self.candidates.len() * self.candidates[0].choices.count_ones() as usize;
        if self.offers.len() < most {
            self.offers.resize(most, Offer::default());
        }
        let offers = self.offers.as_mut_slice();
        let (mut smallest, mut winners) = (u64::MAX, 0);
        for (parent, candidate) in (0..).zip(&self.candidates) {
            for line in Ones(candidate.choices) {
                let (cells, key) = ties.sort(candidate.read(lines.cells(simd, line)));
                // Which offer wins is close to a coin toss, so every offer is written and none branches.
                winners = select_unpredictable(key < smallest, 0, winners);
                offers[winners] = Offer { cells: cells.into(), parent, line: line as u32 };
                winners += usize::from(key <= smallest);
                smallest = smallest.min(key);
            }
        }
        winners
    }

    /// Adds the winning row to the form, and replaces the candidates by those that continue with it.
    #[inline(always)]
    fn accept_offers<S: Simd>(
        &mut self,
        simd: S,
        lines: &Lines,
        ties: &Ties<S>,
        winners: usize,
        form: &mut Form<S>,
    ) {
        let row = self.offers[0].labels(simd);
        let unlabelled = row.simd_eq(UNLABELLED).to_bitmask() as u32;
        let is_blank = row.simd_eq(0).all_true();
        let last_label = form.highest.reduce_max();
        ties.branches(row, &mut self.branches);

        self.successors.clear();
        for offer in &self.offers[..winners] {
            let (parent, line) = (&self.candidates[offer.parent as usize], offer.line as usize);
            if is_blank && lines.has_earlier_twin(line, parent.unplaced) {
                continue;
            }
            for branch in &self.branches {
                let columns = offer.columns(simd).swizzle_dyn(*branch);
                let mut successor = parent.place(line, columns.into());
                successor.label(lines.cells(simd, line), unlabelled, last_label);
                self.successors.push(successor);
            }
        }
        std::mem::swap(&mut self.candidates, &mut self.successors);

        form.push(self.candidates[0].read(lines.cells(simd, self.offers[0].line as usize)) >> 4);
    }
}

/// The rows of the form that are settled.
struct Form<S: Simd> {
    /// Has room for the padding of the last row.
    cells: [u8; 8 * 9 + 16],
    rows: usize,
    /// The highest label in each column.
    highest: u8x16<S>,
}

impl<S: Simd> Form<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Form { cells: [0; _], rows: 0, highest: u8x16::splat(simd, 0) }
    }

    #[inline(always)]
    fn push(&mut self, row: u8x16<S>) {
        row.store_slice(&mut self.cells[9 * self.rows..][..16]);
        self.rows += 1;
        self.highest = self.highest.max(row);
    }

    #[inline(always)]
    fn into_grid(self) -> Grid {
        Grid(std::array::from_fn(|cell| self.cells[cell]))
    }
}
