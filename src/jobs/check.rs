//! Judging answers by the rules and the clues.

use super::Worker;
use super::minimize::dig_each;
use super::solve::{Grids, solve};
use crate::engine::{Cancelled, Engine, Goal};
use crate::grid::Grid;
use crate::status::Status;
use std::ops::AddAssign;

/// How much a check asks of the puzzles themselves. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Standard {
    /// The puzzle has a solution.
    #[default]
    Solvable,
    /// It has no other.
    Unique,
    /// No clue can go without letting in another.
    Minimal,
}

/// How good a list of answers is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The answers judged.
    pub answers: u64,
    /// Those that fill the grid, keep the clues and obey the rules.
    pub right_answers: u64,
    /// The blank cells of the puzzles.
    pub blanks: u64,
    /// All the blanks of a right answer, and those in which a wrong one agrees with the solution.
    pub right_blanks: u64,
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Score) {
        self.answers += other.answers;
        self.right_answers += other.right_answers;
        self.blanks += other.blanks;
        self.right_blanks += other.right_blanks;
    }
}

/// The verdicts of a check, in the puzzles' order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    /// `Ok`, or the first test that failed.
    pub statuses: Vec<Status>,
    /// All zeros if there were no answers.
    pub score: Score,
}

/// Judges an answer. This shares no code with the engines, so that it can audit them too.
pub(crate) fn judge(puzzle: &Grid, answer: &Grid) -> Status {
    let (clues, cells) = (puzzle.cells(), answer.cells());
    let (mut lowest, mut changed) = (9, 0);
    for (&clue, &digit) in clues.iter().zip(cells) {
        lowest = digit.min(lowest);
        changed |= clue.min(clue ^ digit);
    }
    if lowest == 0 {
        Status::Incomplete
    } else if changed != 0 {
        Status::ChangesClue
    } else if !has_every_digit_in_every_unit(cells) {
        Status::BreaksRules
    } else {
        Status::Ok
    }
}

fn has_every_digit_in_every_unit(cells: &[u8; 81]) -> bool {
    const BIT: [u32; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];
    let (mut everywhere, mut columns) = (0x1FF, [0; 9]);
    for band in cells.as_chunks::<27>().0 {
        let mut boxes = [0; 3];
        for row in band.as_chunks::<9>().0 {
            let mut in_row = 0;
            for (column, &digit) in row.iter().enumerate() {
                let bit = BIT[usize::from(digit & 15)];
                in_row |= bit;
                columns[column] |= bit;
                boxes[column / 3] |= bit;
            }
            everywhere &= in_row;
        }
        everywhere &= boxes[0] & boxes[1] & boxes[2];
    }
    columns.iter().fold(everywhere, |everywhere, column| everywhere & column) == 0x1FF
}

/// Like [`judge`], but a puzzle that no answer could fit is blamed for its conflict.
pub(crate) fn judge_pair(puzzle: &Grid, answer: &Grid) -> Status {
    match judge(puzzle, answer) {
        Status::Ok => Status::Ok,
        _ if puzzle.has_conflict() => Status::Conflict,
        fault => fault,
    }
}

/// Judges the answers, if there are any, and then the puzzles. The slices have one length.
pub(crate) fn check(
    worker: &mut Worker<'_>,
    puzzles: &[Grid],
    answers: Option<&[Grid]>,
    standard: Standard,
) -> Result<Checked, Cancelled> {
    let mut out = Checked { statuses: vec![Status::Ok; puzzles.len()], score: Score::default() };
    if let Some(answers) = answers {
        out.statuses =
            puzzles.iter().zip(answers).map(|(puzzle, answer)| judge_pair(puzzle, answer)).collect();
        out.score = score(worker, puzzles, answers, &out.statuses)?;
        if standard == Standard::Solvable {
            return Ok(out);
        }
    }
    let mut solved = Grids::default();
    let goal = Goal::new(standard >= Standard::Unique);
    solve(worker, Engine::Lanes, goal, puzzles, &mut solved)?;
    for ((status, puzzle), solution) in out.statuses.iter_mut().zip(puzzles).zip(solved.iter()) {
        if status.is_success() {
            *status = solution.map_or_else(|failure| failure, |solution| judge(puzzle, solution));
        }
    }
    if standard == Standard::Minimal {
        dig_each(worker, puzzles, &mut solved, |dig| dig.target = Some(dig.puzzle.clues() as u8 - 1))?;
        for ((status, puzzle), dug) in out.statuses.iter_mut().zip(puzzles).zip(&solved.grids) {
            if status.is_success() && dug != puzzle {
                *status = Status::NotMinimal;
            }
        }
    }
    Ok(out)
}

fn score(
    worker: &mut Worker<'_>,
    puzzles: &[Grid],
    answers: &[Grid],
    statuses: &[Status],
) -> Result<Score, Cancelled> {
    let mut score = Score { answers: puzzles.len() as u64, ..Score::default() };
    let (mut missed, mut wrong) = (Vec::new(), Vec::new());
    for ((puzzle, answer), status) in puzzles.iter().zip(answers).zip(statuses) {
        let blanks = 81 - puzzle.clues() as u64;
        score.blanks += blanks;
        if status.is_success() {
            score.right_answers += 1;
            score.right_blanks += blanks;
        } else {
            missed.push(*puzzle);
            wrong.push(answer);
        }
    }
    let mut solved = Grids::default();
    solve(worker, Engine::Lanes, Goal::First, &missed, &mut solved)?;
    for ((puzzle, answer), solution) in missed.iter().zip(wrong).zip(solved.iter()) {
        if let Ok(solution) = solution {
            let right = (0..81).filter(|&cell| puzzle.0[cell] == 0 && answer.0[cell] == solution.0[cell]);
            score.right_blanks += right.count() as u64;
        }
    }
    Ok(score)
}
