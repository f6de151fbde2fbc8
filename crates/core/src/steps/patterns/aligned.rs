//! Aligned pair and triple exclusion.
//!
//! Take two or three *base* cells, and the *excluders*: the cells that see them all and have no more digits
//! than the base has cells. A choice of digits for the base is ruled out if it repeats a digit in a unit or
//! uses up an excluder. A candidate of the base that is in no choice left is false.

use crate::bits::Ones;
use crate::steps::board::{Board, count};
use crate::steps::set::CandidateSet;
use crate::steps::step::Step;
use crate::steps::technique::Technique;
use crate::steps::terms::{Cell, Constraint};

pub fn find(board: &Board, technique: Technique) -> Option<Step> {
    let size = if technique == Technique::AlignedPair { 2 } else { 3 };
    let small = board.cells_where(|digits| count(digits) <= size);
    let near: [u128; 81] = std::array::from_fn(|cell| small & Cell::new(cell).peers());
    let mut later = board.open();
    for a in Ones(later) {
        later &= later - 1;
        for b in Ones(later).filter(|&b| has_two(near[a] & near[b])) {
            let shared = near[a] & near[b];
            let step = if size == 2 {
                exclude(board, technique, &[a, b].map(Cell::new), shared)
            } else {
                // As in Sudoku Explainer, one cell of a triple could itself be an excluder of another.
                // Where several could, the last of them plays that part.
                let yields_to =
                    |c: usize, one: usize, other: usize| one > c && (near[other] | near[c]) >> one & 1 != 0;
                Ones((near[a] | near[b]) & !(1 << a | 1 << b))
                    .filter(|&c| has_two(shared & near[c]) && !yields_to(c, a, b) && !yields_to(c, b, a))
                    .find_map(|c| exclude(board, technique, &[a, b, c].map(Cell::new), shared & near[c]))
            };
            if step.is_some() {
                return step;
            }
        }
    }
    None
}

fn has_two(cells: u128) -> bool {
    cells & cells.wrapping_sub(1) != 0
}

fn exclude(board: &Board, technique: Technique, base: &[Cell], excluders: u128) -> Option<Step> {
    // Within one unit this finds only what subsets have found.
    let all = base.iter().fold(excluders, |all, cell| all | cell.bit());
    if base[0].units().iter().any(|unit| all & !unit.cell_bits() == 0) {
        return None;
    }
    let removes = excluded(board, base, excluders);
    if removes.is_empty() {
        return None;
    }
    let needed = Ones(excluders).fold(excluders, |needed, cell| {
        let fewer = needed & !(1 << cell);
        if (removes - excluded(board, base, fewer)).is_empty() { fewer } else { needed }
    });
    let cells = base.iter().copied().chain(Ones(needed).map(Cell::new));
    Some(Step::removing(
        technique,
        removes,
        cells.map(|cell| board.premise(Constraint::of_cell(cell))).collect(),
    ))
}

/// The base's candidates that are in no choice left.
fn excluded(board: &Board, base: &[Cell], excluders: u128) -> CandidateSet {
    // A pair is a triple whose first cell has one digit that matters to no other cell.
    const NO_DIGIT: u16 = 1 << 9;
    let (first, second, last) = (base[0], base[base.len() - 2], base[base.len() - 1]);
    let firsts = if base.len() == 3 { board.digits(first) } else { NO_DIGIT };
    let if_seen = |a: Cell, b: Cell| if a.peers() & b.bit() != 0 { u16::MAX } else { 0 };
    let (first_second, first_last, second_last) =
        (if_seen(first, second), if_seen(first, last), if_seen(second, last));

    let mut buffer = [0; 20];
    for (slot, cell) in buffer.iter_mut().zip(Ones(excluders)) {
        *slot = board.digits(Cell::new(cell));
    }
    let excluders = &buffer[..excluders.count_ones() as usize];

    let mut used = [0; 3];
    for x in Ones(firsts).map(|digit| 1u16 << digit) {
        for y in Ones(board.digits(second) & !(x & first_second)).map(|digit| 1u16 << digit) {
            let mut lasts = board.digits(last) & !(x & first_last) & !(y & second_last);
            for digits in excluders {
                let left = digits & !(x | y);
                lasts &= [0, !left, u16::MAX][count(left).min(2)];
            }
            if lasts != 0 {
                used = [used[0] | x, used[1] | y, used[2] | lasts];
            }
        }
    }
    let mut removes = CandidateSet::EMPTY;
    for (&cell, used) in base.iter().rev().zip(used.into_iter().rev()) {
        if board.digits(cell) & !used != 0 {
            removes |= board.select(cell.bit(), !used);
        }
    }
    removes
}
