//! Unique rectangles and loops.
//!
//! A *loop* is a set of open cells, all with the same two digits, that has two cells in every unit that it
//! touches. Filled with just those digits, it could be filled the other way round too. The puzzle has one
//! solution, so one of the loop's other candidates, its *extras*, is true. A cell with extras is a *roof*.
//!
//! ```text
//!    12  .  . | 12   .  .       the extras are 5 and 7: one of them is true
//!    12  .  . | 1257 .  .
//! ```

use super::subsets::Matrix;
use crate::bits::Ones;
use crate::steps::board::{Board, count};
use crate::steps::set::CandidateSet;
use crate::steps::step::{Premise, Scope, Step};
use crate::steps::technique::Technique;
use crate::steps::terms::{Cell, Constraint, Digit, Unit};
use std::ops::ControlFlow;

/// The easiest step of any loop that has a cell without extras.
pub fn find(board: &Board) -> Option<Step> {
    let mut easiest = None;
    let mut done = 0;
    for start in Ones(board.cells_where(|digits| count(digits) == 2)).map(Cell::new) {
        let digits = board.digits(start);
        let eligible = board.cells_where(|others| others & digits == digits) & !done;
        let empty = Loop { digits, cells: 0, units: [0; 2], roofs: 0, extra_digits: 0 };
        empty.with(board, start, 0)?.close(board, eligible, &mut easiest);
        done |= start.bit();
    }
    easiest
}

/// A loop, or the start of one. Its cells take the two digits in turn, which puts each on one of two sides.
#[derive(Clone, Copy)]
struct Loop {
    digits: u16,
    cells: u128,
    /// The units that have a cell of each side. The loop is closed when both are the same.
    units: [u32; 2],
    roofs: u128,
    extra_digits: u16,
}

impl Loop {
    /// Adds a cell, unless that leaves no loop that a step could come of.
    fn with(mut self, board: &Board, cell: Cell, side: usize) -> Option<Loop> {
        let units = cell.units().iter().fold(0, |units, unit| units | 1 << unit.index());
        if self.units[side] & units != 0 {
            return None;
        }
        self.units[side] |= units;
        self.cells |= cell.bit();
        if board.digits(cell) != self.digits {
            self.roofs |= cell.bit();
            self.extra_digits |= board.digits(cell) & !self.digits;
        }
        (count(self.extra_digits) == 1 || self.roofs.count_ones() <= 2).then_some(self)
    }

    /// Tries every way to close the loop.
    fn close(self, board: &Board, eligible: u128, easiest: &mut Option<Step>) {
        let Some(unit) = Ones(self.units[0] ^ self.units[1]).next() else {
            if let Some(step) = self.step(board)
                && easiest.as_ref().is_none_or(|easiest| step.tenths < easiest.tenths)
            {
                *easiest = Some(step);
            }
            return;
        };
        let side = (self.units[0] >> unit & 1) as usize;
        for cell in Ones(eligible & !self.cells & Unit(unit as u8).cell_bits()).map(Cell::new) {
            if let Some(longer) = self.with(board, cell, side) {
                longer.close(board, eligible, easiest);
            }
        }
    }

    fn step(&self, board: &Board) -> Option<Step> {
        let (technique, for_size) = match self.cells.count_ones() {
            4 => (Technique::UniqueRectangle, 0),
            6 => (Technique::UniqueLoop, 0),
            8 => (Technique::UniqueLoop, 1),
            _ => (Technique::UniqueLoop, 4),
        };
        let scope = Scope::Loop(Ones(self.cells).map(Cell::new).collect());
        let extras = Extras { board, technique, scope, candidates: board.select(self.roofs, !self.digits) };
        let step = extras.in_one_cell().or_else(|| extras.of_one_digit()).or_else(|| {
            if self.roofs.count_ones() != 2 {
                return None;
            }
            extras.with_locked_digit(self.digits).or_else(|| {
                (2..=4).find_map(|size| {
                    self.hidden_subset(&extras, size).or_else(|| extras.with_naked_subset(size))
                })
            })
        })?;
        Some(step.harder_by(for_size))
    }

    /// The two roofs hold at most one of the loop's digits, so for those digits they count as one cell.
    fn hidden_subset(&self, extras: &Extras, size: usize) -> Option<Step> {
        extras.shared_units().find_map(|unit| {
            let mut matrix = Matrix::of_digits(extras.board, unit);
            let eligible = matrix.rows_within(size - 1) & !self.digits & !self.extra_digits;
            matrix.rows.iter_mut().for_each(|row| *row &= !extras.places_in(unit));
            let start = (self.digits, Ones(self.digits).fold(0, |places, digit| places | matrix.rows[digit]));
            let search = matrix.grow(start, eligible, size - 2, size - 1, &mut |rows, columns| {
                let step = extras.step(matrix.outside(rows, columns), matrix.constraints(rows));
                step.map_or(ControlFlow::Continue(()), |step| ControlFlow::Break(step.harder_by(size - 2)))
            });
            search.break_value()
        })
    }
}

/// Candidates of which one must be true for the solution to be unique, and the steps that follow from that.
pub(super) struct Extras<'a> {
    pub board: &'a Board,
    pub technique: Technique,
    pub scope: Scope,
    pub candidates: CandidateSet,
}

impl Extras<'_> {
    /// The cells that have extras.
    pub fn roofs(&self) -> u128 {
        self.candidates.iter().fold(0, |roofs, extra| roofs | extra.cell().bit())
    }

    pub fn digits(&self) -> u16 {
        self.candidates.iter().fold(0, |digits, extra| digits | 1 << extra.digit().index())
    }

    fn shared_units(&self) -> impl Iterator<Item = Unit> {
        let roofs = self.roofs();
        Unit::all().filter(move |unit| roofs & !unit.cell_bits() == 0)
    }

    /// Where the roofs stand in a unit.
    fn places_in(&self, unit: Unit) -> u16 {
        let (roofs, cells) = (self.roofs(), unit.cells());
        (0..9).fold(0, |places, place| places | u16::from(roofs & cells[place].bit() != 0) << place)
    }

    fn step(&self, removes: CandidateSet, also: impl IntoIterator<Item = Constraint>) -> Option<Step> {
        if removes.is_empty() {
            return None;
        }
        let mut premises =
            vec![Premise { scope: self.scope.clone(), candidates: self.candidates.iter().collect() }];
        premises.extend(also.into_iter().map(|constraint| self.board.premise(constraint)));
        Some(Step::removing(self.technique, removes, premises))
    }

    /// Type 1: the only roof takes an extra.
    pub fn in_one_cell(&self) -> Option<Step> {
        let roof = Some(self.roofs()).filter(|roofs| roofs.is_power_of_two())?;
        self.step(self.board.select(roof, !self.digits()), [])
    }

    /// Type 2: all extras are one digit, which leaves the cells that see them all.
    pub fn of_one_digit(&self) -> Option<Step> {
        (count(self.digits()) == 1)
            .then(|| self.step(self.board.common_rivals(self.candidates.iter()), []))?
    }

    /// Type 3: the extras count as one cell of a naked subset.
    pub fn with_naked_subset(&self, size: usize) -> Option<Step> {
        let digits = Some(self.digits()).filter(|&digits| count(digits) >= 2)?;
        self.shared_units().find_map(|unit| {
            let (matrix, roofs) = (Matrix::of_cells(self.board, unit), self.places_in(unit));
            let eligible = matrix.rows_within(size) & !roofs;
            let search = matrix.grow((0, digits), eligible, size - 1, size, &mut |rows, columns| {
                let step = self.step(matrix.outside(rows | roofs, columns), matrix.constraints(rows));
                step.map_or(ControlFlow::Continue(()), |step| ControlFlow::Break(step.harder_by(size - 1)))
            });
            search.break_value()
        })
    }

    /// Type 4: one of two roofs takes an extra, and the other one of `digits` that has no other place.
    pub fn with_locked_digit(&self, digits: u16) -> Option<Step> {
        let roofs = Some(self.roofs()).filter(|roofs| roofs.count_ones() == 2)?;
        self.shared_units().find_map(|unit| {
            Ones(digits).find_map(|digit| {
                let constraint = Constraint::of_unit(unit, Digit::new(digit));
                let removes = self.board.select(roofs, !(1 << digit)) - self.candidates;
                (self.board.options(constraint) == self.places_in(unit))
                    .then(|| self.step(removes, [constraint]))?
            })
        })
    }
}
