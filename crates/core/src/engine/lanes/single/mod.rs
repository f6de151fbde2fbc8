//! The lanes' search for one puzzle alone, with the whole vector to itself.
//!
//! A grid is nine vectors, one for each place within a box. A vector has an element for each box:
//!
//! ```text
//!  a b c | a b c | a b c      vector a:  band 0        band 1        band 0        band 2
//!  d e f | d e f | d e f                ┌─┬─┬─┬─┐     ┌─┬─┬─┬─┐     ┌─┬─┬─┬─┐     ┌─┬─┬─┬─┐
//!  g h i | g h i | g h i           box  │0│1│0│2│     │3│4│3│5│     │0│1│0│2│     │6│7│6│8│
//!  ------+-------+------                └─┴─┴─┴─┘     └─┴─┴─┴─┘     └─┴─┴─┴─┘     └─┴─┴─┴─┘
//!  a b c | ...                vectors b to i: the same
//! ```
//!
//! So `a | b | c` is the top triad of every box, and only a step from box to box takes a shuffle. The first
//! band and the first stack are held twice, which leaves no element unused and most shuffles within a block.
//!
//! The invariant: every deduction and every guess is the one that a lane would make in the same grid. So the
//! solutions come in the lanes' order, and the lanes can take over a search at any point.

mod board;
mod guess;
mod round;

use super::MAX_DEPTH;
use super::candidates::Candidates;
use crate::grid::Grid;
use board::{Board, read_puzzle, write_solution};
use fearless_simd::Simd;
use fearless_simd_macros::simd;
use guess::guess;
use round::{State, round};

/// What a search for up to so many solutions found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// The number of solutions, up to the limit.
    pub count: u64,
    /// The first of them, which is the one that `lanedoku::solve` gives.
    pub solution: Option<Grid>,
    /// The guesses that the search made. For a hard puzzle the number may differ between CPUs.
    pub guesses: u64,
}

impl Found {
    pub(super) const NOTHING: Found = Found { count: 0, solution: None, guesses: 0 };
}

/// The memory of a search: the grids that wait, the latest on top.
pub(super) struct Single {
    stack: Box<[Board; MAX_DEPTH]>,
    depth: usize,
    /// All the rounds that it has run.
    pub rounds: u64,
}

impl Single {
    pub fn new() -> Single {
        Single { stack: Box::new([Board::BLANK; _]), depth: 0, rounds: 0 }
    }

    /// What is left of a search that was broken off, from the last part in depth-first order to the first.
    pub fn rest(&self) -> impl DoubleEndedIterator<Item = Candidates> {
        self.stack[..self.depth].iter().map(Board::candidates)
    }
}

/// Looks for up to `limit` solutions, which is at least 1, and adds them to `found`. Returns whether it came to
/// the end: after so many `backtracks` it breaks off, and [`Single::rest`] has the rest. `struck` is a cell and a
/// digit that it may not hold.
#[simd]
pub(super) fn search<S: Simd>(
    simd: S,
    single: &mut Single,
    puzzle: &Grid,
    struck: Option<(usize, u8)>,
    limit: u64,
    mut backtracks: u32,
    found: &mut Found,
) -> bool {
    let mut cells = read_puzzle(simd, puzzle);
    if let Some((cell, digit)) = struck {
        single.stack[0].store(&cells);
        single.stack[0].strike(cell, digit);
        cells = single.stack[0].load(simd);
    }
    single.depth = 0;
    loop {
        single.rounds += 1;
        match round(simd, &mut cells) {
            State::Progressing => continue,
            State::Stalled => {
                // With nothing to guess, the grid is filled but breaks a rule: a dead end.
                if let Some(others) = guess(simd, &mut cells) {
                    single.stack[single.depth].store(&others);
                    single.depth += 1;
                    found.guesses += 1;
                    continue;
                }
            }
            State::Solved => {
                if found.count == 0 {
                    write_solution(simd, &cells, found.solution.insert(Grid::EMPTY));
                }
                found.count += 1;
            }
            State::Dead => {}
        }
        if found.count == limit || single.depth == 0 {
            return true;
        }
        if backtracks == 0 {
            return false;
        }
        backtracks -= 1;
        single.depth -= 1;
        cells = single.stack[single.depth].load(simd);
    }
}
