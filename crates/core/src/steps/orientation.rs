//! The way back from a puzzle's minlex form to the puzzle.

use super::set::CandidateSet;
use super::step::{Cause, Scope, Step};
use super::terms::{Candidate, Cell, Constraint, Digit};
use crate::grid::Grid;

/// For each cell and each digit of the form, the puzzle's.
pub(super) struct Orientation {
    cells: [Cell; 81],
    /// Indexed by the digit itself. A blank stays 0.
    digits: [u8; 10],
}

impl Orientation {
    /// Finds a transform that turns `form` into `puzzle`. The two are equivalent.
    pub fn between(form: &Grid, puzzle: &Grid) -> Orientation {
        let clues = |grid: &Grid, start: usize, step: usize| {
            (0..9).filter(|i| grid.cells()[start + i * step] != 0).count()
        };
        let form_clues: [usize; 9] = std::array::from_fn(|row| clues(form, 9 * row, 1));
        let search = |(row_step, column_step): (usize, usize)| {
            let puzzle_clues: [usize; 9] =
                std::array::from_fn(|row| clues(puzzle, row * row_step, column_step));
            let row_fits =
                |(), place: usize, row: usize| (form_clues[place] == puzzle_clues[row]).then_some(());
            order_lines(&mut [0; 9], 0, (), &row_fits, &|rows, ()| {
                let cell = |row: usize, column: usize| rows[row] * row_step + column * column_step;
                let column_fits = |digits, place: usize, column: usize| {
                    (0..9).try_fold(digits, |digits, row| {
                        pair(digits, form.cells()[9 * row + place], puzzle.cells()[cell(row, column)])
                    })
                };
                order_lines(&mut [0; 9], 0, [0; 10], &column_fits, &|columns, digits| {
                    let cells = std::array::from_fn(|index| Cell::new(cell(index / 9, columns[index % 9])));
                    Some(Orientation { cells, digits })
                })
            })
        };
        let mut found =
            [(9, 1), (1, 9)].into_iter().find_map(search).expect("a grid is equivalent to its form");
        // A digit that is no clue takes the label that is left.
        for digit in 1..=9 {
            if found.digits[digit] == 0 {
                found.digits[digit] = (1..=9).find(|label| !found.digits.contains(label)).unwrap_or_default();
            }
        }
        found
    }

    /// The form's candidates that stand for these digits, a bit each, in each cell of the puzzle.
    pub fn in_form(&self, digits: impl Fn(usize) -> u16) -> CandidateSet {
        let in_cell = |cell: usize| {
            let digits = digits(self.cells[cell].index());
            let labels = (0..9).filter(move |label| digits >> (self.digits[label + 1] - 1) & 1 != 0);
            labels.map(move |label| Candidate::new(Cell::new(cell), Digit::new(label)))
        };
        (0..81).flat_map(in_cell).collect()
    }

    /// Turns a step on the form into the same step on the puzzle.
    pub fn restore(&self, step: &mut Step) {
        self.restore_all(&mut step.places);
        self.restore_all(&mut step.removes);
        for premise in &mut step.premises {
            self.restore_all(&mut premise.candidates);
            match &mut premise.scope {
                Scope::Constraint(constraint) => *constraint = self.constraint(*constraint),
                Scope::Loop(cells) => {
                    cells.iter_mut().for_each(|cell| *cell = self.cells[cell.index()]);
                    cells.sort();
                }
                Scope::Grave => {}
            }
        }
        for link in step.chains.iter_mut().flatten() {
            link.candidate = self.candidate(link.candidate);
            match &mut link.cause {
                Cause::Assumed => {}
                Cause::Rival(rival) => *rival = self.candidate(*rival),
                Cause::LastOption(constraint) => *constraint = self.constraint(*constraint),
                Cause::Step(inner) => self.restore(inner),
            }
        }
    }

    fn restore_all(&self, candidates: &mut [Candidate]) {
        candidates.iter_mut().for_each(|candidate| *candidate = self.candidate(*candidate));
        candidates.sort();
    }

    pub fn candidate(&self, candidate: Candidate) -> Candidate {
        let digit = self.digits[usize::from(candidate.digit().get())];
        Candidate::new(self.cells[candidate.cell().index()], Digit::new(usize::from(digit) - 1))
    }

    /// A constraint's first and last member share no other constraint.
    fn constraint(&self, constraint: Constraint) -> Constraint {
        let [first, last] = [0, 8].map(|bit| self.candidate(constraint.member(bit)).constraints());
        first.iter().zip(last).find(|(a, b)| a.0 == b.0).map_or(constraint, |(shared, _)| shared.0)
    }
}

/// Extends a relabelling by one pair of cells, if they agree with it.
fn pair(mut digits: [u8; 10], in_form: u8, in_puzzle: u8) -> Option<[u8; 10]> {
    let label = usize::from(in_form);
    if in_form != 0 && digits[label] == 0 && !digits.contains(&in_puzzle) {
        digits[label] = in_puzzle;
    }
    (digits[label] == in_puzzle && (in_form == 0) == (in_puzzle == 0)).then_some(digits)
}

/// Tries the orders of nine lines that keep the bands whole, from `place` on, until `finish` accepts one.
/// `fits` says whether a line may take a place, and carries a state along.
fn order_lines<S: Copy>(
    lines: &mut [usize; 9],
    place: usize,
    state: S,
    fits: &dyn Fn(S, usize, usize) -> Option<S>,
    finish: &dyn Fn(&[usize; 9], S) -> Option<Orientation>,
) -> Option<Orientation> {
    if place == 9 {
        return finish(lines, state);
    }
    let band = (!place.is_multiple_of(3)).then(|| lines[place - 1] / 3);
    band.map_or(0..9, |band| 3 * band..3 * band + 3).find_map(|line| {
        if lines[..place].contains(&line) {
            return None;
        }
        lines[place] = line;
        order_lines(lines, place + 1, fits(state, place, line)?, fits, finish)
    })
}
