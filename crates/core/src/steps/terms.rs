//! Cells, digits, units, candidates and constraints, each as a type of its own.

use super::set::CandidateSet;
use crate::grid::{PEERS, PLACES_OF, UNIT_CELLS, UNITS, box_of};
use crate::table::table;
use serde::Serialize;
use std::fmt;
use std::ops::Range;

/// One of the 81 cells. It prints as `r2c8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Cell(pub(super) u8);

impl Cell {
    pub(super) const fn new(index: usize) -> Cell {
        Cell(index as u8)
    }

    /// 0 to 80, in reading order.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its box, its row and its column.
    pub(super) const fn units(self) -> [Unit; 3] {
        [Unit(18 + box_of(self.index()) as u8), Unit(self.0 / 9), Unit(9 + self.0 % 9)]
    }

    /// The 20 other cells of its units, a bit each.
    pub(super) fn peers(self) -> u128 {
        PEERS[self.index()]
    }

    pub(super) const fn bit(self) -> u128 {
        1 << self.0
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.0 / 9 + 1, self.0 % 9 + 1)
    }
}

/// A digit from 1 to 9.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Digit(u8);

impl Digit {
    /// The digit of this bit in a mask: 0 stands for the digit 1.
    pub(super) const fn new(index: usize) -> Digit {
        Digit(index as u8 + 1)
    }

    pub(super) const fn index(self) -> usize {
        self.0 as usize - 1
    }

    /// 1 to 9.
    pub const fn get(self) -> u8 {
        self.0
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A row, a column or a box. It prints as `row 2`, `column 8` or `box 3`, counting from 1 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unit(pub(super) u8);

impl Unit {
    /// The boxes, the rows and the columns: the order in which a person looks.
    pub(super) fn all() -> impl Iterator<Item = Unit> {
        (18..27).chain(0..18).map(Unit)
    }

    /// The rows are 0 to 8, the columns 9 to 17 and the boxes 18 to 26.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its cells, in reading order.
    pub fn cells(self) -> [Cell; 9] {
        UNITS[self.index()].map(Cell)
    }

    /// Its cells, a bit each.
    pub(super) fn cell_bits(self) -> u128 {
        UNIT_CELLS[self.index()]
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", ["row", "column", "box"][self.index() / 9], self.0 % 9 + 1)
    }
}

/// A digit in a cell: one pencil mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Candidate(pub(super) u16);

impl Candidate {
    pub(super) const COUNT: usize = 729;

    pub(super) const fn new(cell: Cell, digit: Digit) -> Candidate {
        Candidate((cell.index() * 9 + digit.index()) as u16)
    }

    /// The cell.
    pub const fn cell(self) -> Cell {
        Cell((self.0 / 9) as u8)
    }

    /// The digit.
    pub const fn digit(self) -> Digit {
        Digit::new(self.index() % 9)
    }

    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }

    /// Its four constraints, the cell's first, each with the bit that stands for this candidate there.
    pub(super) fn constraints(self) -> &'static [(Constraint, u16); 4] {
        &CONSTRAINTS[self.index()]
    }

    /// The 28 candidates that share a constraint with it, and so cannot be true together with it.
    pub(super) fn rivals(self) -> &'static CandidateSet {
        &RIVALS[self.index()]
    }
}

/// One of the 324 demands on a solution: a cell takes one digit, or a unit takes a certain digit once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Constraint(pub(super) u16);

impl Constraint {
    pub(super) const COUNT: usize = 324;
    /// The numbers of those of cells, of digits in rows and columns, and of digits in boxes.
    pub(super) const OF_CELLS: Range<u16> = 0..81;
    pub(super) const IN_LINES: Range<u16> = 81..243;
    pub(super) const IN_BOXES: Range<u16> = 243..324;

    pub(super) fn all() -> impl Iterator<Item = Constraint> {
        (0..Constraint::COUNT as u16).map(Constraint)
    }

    pub(super) const fn of_cell(cell: Cell) -> Constraint {
        Constraint(cell.0 as u16)
    }

    pub(super) const fn of_unit(unit: Unit, digit: Digit) -> Constraint {
        Constraint((81 + unit.index() * 9 + digit.index()) as u16)
    }

    /// What must be filled.
    pub const fn demand(self) -> Demand {
        match self.index().checked_sub(81) {
            None => Demand::Cell(Cell(self.0 as u8)),
            Some(index) => Demand::Unit(Unit((index / 9) as u8), Digit::new(index % 9)),
        }
    }

    pub(super) const fn is_cell(self) -> bool {
        self.0 < 81
    }

    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }

    /// The candidate that a bit of this constraint's options stands for.
    pub(super) fn member(self, bit: usize) -> Candidate {
        MEMBERS[self.index()][bit]
    }
}

/// What a [`Constraint`] asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// A digit for this cell.
    Cell(Cell),
    /// A place for this digit in this unit.
    Unit(Unit, Digit),
}

static MEMBERS: [[Candidate; 9]; Constraint::COUNT] = table!(Constraint::COUNT, |constraint| {
    table!(9, |bit| match Constraint(constraint as u16).demand() {
        Demand::Cell(cell) => Candidate::new(cell, Digit::new(bit)),
        Demand::Unit(unit, digit) => Candidate::new(Cell(UNITS[unit.index()][bit]), digit),
    })
});

static CONSTRAINTS: [[(Constraint, u16); 4]; Candidate::COUNT] = table!(Candidate::COUNT, |index| {
    let (cell, digit) = (Cell::new(index / 9), Digit::new(index % 9));
    let (units, [in_row, in_column, in_box]) = (cell.units(), PLACES_OF[cell.index()]);
    let [a, b, c] =
        table!(3, |at| (Constraint::of_unit(units[at], digit), 1 << [in_box, in_row, in_column][at]));
    [(Constraint::of_cell(cell), 1 << digit.index()), a, b, c]
});

static RIVALS: [CandidateSet; Candidate::COUNT] = {
    let mut rivals = [CandidateSet::EMPTY; Candidate::COUNT];
    let mut index = 0;
    while index < Constraint::COUNT * 81 {
        let (members, a, b) = (&MEMBERS[index / 81], index / 9 % 9, index % 9);
        if a != b {
            rivals[members[a].index()].insert(members[b]);
        }
        index += 1;
    }
    rivals
};
