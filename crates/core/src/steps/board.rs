//! The pencil marks of one puzzle.

use super::set::CandidateSet;
use super::step::{Premise, Scope, Step};
use super::terms::{Candidate, Cell, Constraint, Digit};
use crate::bits::Ones;
use crate::grid::Grid;
use crate::table::table;

/// The candidates that are left. Each is held five times: among the *options* of its four constraints, and
/// in one set. A constraint that has been met has no options.
#[derive(Clone, Copy)]
pub(super) struct Board {
    options: [u16; Constraint::COUNT],
    candidates: CandidateSet,
    /// The cells that are not filled, a bit each.
    open: u128,
}

impl Board {
    pub fn new(puzzle: &Grid) -> Board {
        let mut board = Board { options: [0; _], candidates: CandidateSet::EMPTY, open: 0 };
        let mut excluded = CandidateSet::EMPTY;
        for (cell, &clue) in puzzle.cells().iter().enumerate() {
            match usize::from(clue).checked_sub(1) {
                Some(digit) => excluded |= *Candidate::new(Cell::new(cell), Digit::new(digit)).rivals(),
                None => board.open |= 1 << cell,
            }
        }
        let in_open_cells = Ones(board.open).flat_map(|cell| 9 * cell..9 * cell + 9);
        board.candidates =
            in_open_cells.map(|index| Candidate(index as u16)).collect::<CandidateSet>() - excluded;
        for candidate in board.candidates.iter() {
            for &(constraint, bit) in candidate.constraints() {
                board.options[constraint.index()] |= bit;
            }
        }
        board
    }

    pub fn candidates(&self) -> CandidateSet {
        self.candidates
    }

    pub fn has(&self, candidate: Candidate) -> bool {
        self.candidates.contains(candidate)
    }

    pub fn open(&self) -> u128 {
        self.open
    }

    /// The candidates of a constraint, a bit each.
    pub fn options(&self, constraint: Constraint) -> u16 {
        self.options[constraint.index()]
    }

    /// The candidates of a constraint.
    pub fn members(&self, constraint: Constraint) -> impl Iterator<Item = Candidate> + use<> {
        Ones(self.options(constraint)).map(move |bit| constraint.member(bit))
    }

    /// The digits that a cell can take, a bit each.
    pub fn digits(&self, cell: Cell) -> u16 {
        self.options(Constraint::of_cell(cell))
    }

    /// The cells whose digits pass a test, a bit each.
    pub fn cells_where(&self, test: impl Fn(u16) -> bool) -> u128 {
        Ones(self.open).fold(0, |cells, cell| cells | u128::from(test(self.options[cell])) << cell)
    }

    /// The candidates of these digits in these cells.
    pub fn select(&self, cells: u128, digits: u16) -> CandidateSet {
        let in_cell =
            |cell: Cell| Ones(self.digits(cell) & digits).map(move |d| Candidate::new(cell, Digit::new(d)));
        Ones(cells).map(Cell::new).flat_map(in_cell).collect()
    }

    /// The candidates that are rivals of every one of `candidates`.
    pub fn common_rivals(&self, candidates: impl IntoIterator<Item = Candidate>) -> CandidateSet {
        candidates.into_iter().fold(self.candidates, |common, candidate| common & *candidate.rivals())
    }

    /// States that one of the constraint's candidates is true.
    pub fn premise(&self, constraint: Constraint) -> Premise {
        Premise { scope: Scope::Constraint(constraint), candidates: self.members(constraint).collect() }
    }

    pub fn remove(&mut self, candidate: Candidate) {
        self.candidates.remove(candidate);
        for &(constraint, bit) in candidate.constraints() {
            self.options[constraint.index()] &= !bit;
        }
    }

    pub fn apply(&mut self, step: &Step) {
        for &placed in &step.places {
            (self.candidates & *placed.rivals()).iter().for_each(|rival| self.remove(rival));
            self.remove(placed);
            self.open &= !placed.cell().bit();
        }
        step.removes.iter().for_each(|&removed| self.remove(removed));
    }
}

/// The number of options in a mask. A table is quicker than `count_ones` where that is no instruction.
pub(super) fn count(options: u16) -> usize {
    static COUNTS: [u8; 512] = table!(512, |mask| mask.count_ones() as u8);
    COUNTS[usize::from(options & 511)].into()
}

/// The lowest bit of a mask that is not empty.
pub(super) fn lowest(options: u16) -> usize {
    options.trailing_zeros() as usize
}
