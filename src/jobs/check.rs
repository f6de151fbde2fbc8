//! Judging answers by the rules and the clues.

use super::solve::Solve;
use super::{Answers, ChunkSizes, Columns, Holds, Job, Puzzle, Puzzles, Ran, Result, Rows, Value, Worker};
use crate::batch::append;
use crate::{AnyGrid, Batch, Engine, Grid, Notation, Status, find_answer};
use lanedoku_core::engine::Goal;
use std::ops::{AddAssign, Range};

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

impl Standard {
    /// The level that the flags `--unique` and `--minimal` ask for.
    pub const fn from_flags(unique: bool, minimal: bool) -> Standard {
        match (minimal, unique) {
            (true, _) => Standard::Minimal,
            (false, true) => Standard::Unique,
            (false, false) => Standard::Solvable,
        }
    }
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

impl AddAssign<Mark> for Score {
    fn add_assign(&mut self, mark: Mark) {
        self.answers += 1;
        self.right_answers += u64::from(mark.correct);
        self.blanks += u64::from(mark.blanks);
        self.right_blanks += u64::from(mark.right_blanks);
    }
}

/// How good one answer is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// Whether it fills the grid, keeps the clues and obeys the rules.
    pub correct: bool,
    /// The blank cells of its puzzle.
    pub blanks: u16,
    /// All the blanks if it is correct, and otherwise those in which it agrees with the solution.
    pub right_blanks: u16,
    /// The clues for which it has another digit, or a blank. This is 0 if the answer is an empty grid,
    /// which stands for no answer, or if the puzzle has a conflict.
    pub clues_changed: u16,
}

impl Mark {
    /// The share of the blanks that are right, from 0 to 1.
    pub fn cell_accuracy(self) -> f64 {
        match self.blanks {
            0 => u8::from(self.correct).into(),
            blanks => f64::from(self.right_blanks) / f64::from(blanks),
        }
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
    /// One for each answer, if there were any.
    pub marks: Vec<Mark>,
}

/// Judges the answers, if there are any, and then the puzzles.
pub struct Check {
    pub standard: Standard,
    /// Whether each answer's marks are written unasked.
    pub shows_marks: bool,
}

impl Job for Check {
    type Found = Checked;
    const ANSWERS: Answers = Answers::Required;

    fn columns(&self) -> Columns {
        use Holds::{Answer, Flag, Float, Given, Integer, Status, Text};
        let marks =
            [("correct", Flag), ("found", Flag), ("cell_accuracy", Float), ("clues_changed", Integer)];
        let given = Columns::new(Text, &[("puzzle", Given), ("answer", Answer)]);
        given.and(self.shows_marks, &marks).and(true, &[("status", Status)])
    }

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Ran<Self> {
        let checked = check(worker, puzzles, self.standard)?;
        for (at, &status) in checked.statuses.iter().enumerate() {
            let (status, is_found) = (out.count(at, status), out.has_answer(at));
            let marked = puzzles.answers.zip(checked.marks.get(at));
            let fields = marked.map_or([Value::Missing; 5], |(answers, mark)| {
                let [correct, found] = [mark.correct, is_found].map(Value::Flag);
                let answer = answers[at].value().only_if(is_found);
                [answer, correct, found, Value::Float(mark.cell_accuracy()), Value::count(mark.clues_changed)]
            });
            out.row(at, status, Value::Word(status.word()), &fields);
        }
        Ok(checked)
    }
}

fn check<P: Puzzle>(worker: &mut Worker, puzzles: Puzzles<P>, standard: Standard) -> Result<Checked> {
    let Puzzles { grids: puzzles, answers, .. } = puzzles;
    let mut out = Checked { statuses: vec![Status::Ok; puzzles.len()], ..Checked::default() };
    if let Some(answers) = answers {
        (out.statuses, out.marks) = marks(worker, puzzles, answers)?;
        out.marks.iter().for_each(|&mark| out.score += mark);
        if standard == Standard::Solvable {
            return Ok(out);
        }
    }
    let job = Solve { engine: Engine::Planes, goal: Goal::new(standard >= Standard::Unique) };
    let mut solved = job.solutions(worker, puzzles)?;
    for ((status, puzzle), solution) in out.statuses.iter_mut().zip(puzzles).zip(solved.iter()) {
        if status.is_success() {
            *status = solution.map_or_else(|failure| failure, |solution| puzzle.judge(solution));
        }
    }
    if standard == Standard::Minimal {
        P::reduce(worker, puzzles, &mut solved, None)?;
        for ((status, puzzle), reduced) in out.statuses.iter_mut().zip(puzzles).zip(&solved.grids) {
            if status.is_success() && reduced != puzzle {
                *status = Status::NotMinimal;
            }
        }
    }
    Ok(out)
}

fn marks<P: Puzzle>(worker: &mut Worker, puzzles: &[P], answers: &[P]) -> Result<(Vec<Status>, Vec<Mark>)> {
    let statuses = Vec::from_iter(puzzles.iter().zip(answers).map(|(puzzle, it)| puzzle.judge_pair(it)));
    let mut marks = Vec::with_capacity(puzzles.len());
    // The puzzles to solve, and for each wrong answer its place and that of its puzzle among those.
    let (mut missed, mut wrong) = (Vec::new(), Vec::new());
    for (at, (puzzle, &status)) in puzzles.iter().zip(&statuses).enumerate() {
        let blanks = puzzle.cells().iter().map(|&digit| u16::from(digit == 0)).sum();
        let correct = status.is_success();
        let right_blanks = if correct { blanks } else { 0 };
        marks.push(Mark { correct, blanks, right_blanks, clues_changed: 0 });
        if !correct && status != Status::Conflict && answers[at].cells().iter().any(|&digit| digit != 0) {
            // Many answers to one puzzle need only one solution.
            if missed.last() != Some(puzzle) {
                missed.push(*puzzle);
            }
            wrong.push((at, missed.len() - 1));
        }
    }
    // Scores stay the same from release to release, so the lanes choose among several solutions.
    let solved = Solve { engine: Engine::Lanes, goal: Goal::First }.solutions(worker, &missed)?;
    for (at, puzzle) in wrong {
        let is_solved = solved.statuses[puzzle].is_success();
        let cells = puzzles[at].cells().iter().zip(answers[at].cells()).zip(solved.grids[puzzle].cells());
        for ((&clue, &given), &digit) in cells {
            marks[at].right_blanks += u16::from(is_solved && clue == 0 && given == digit);
            marks[at].clues_changed += u16::from(clue != 0 && given != clue);
        }
    }
    Ok((statuses, marks))
}

impl<P: Puzzle> Batch<P> {
    /// Judges the answers by the rules and the clues, if there are any, and the puzzles by `standard`.
    ///
    /// # Errors
    /// [`Error::Lengths`](crate::Error::Lengths) unless there is one answer for each puzzle.
    pub fn check(&self, puzzles: &[P], answers: Option<&[P]>, standard: Standard) -> Result<Checked> {
        let mut all = Checked::default();
        let work = |worker: &mut Worker, some: Puzzles<P>| check(worker, some, standard);
        self.each_chunk(Puzzles::with_answers(puzzles, answers)?, ChunkSizes::QUICK, work, |part| {
            all.score += part.score;
            append(&mut all.statuses, &part.statuses)?;
            append(&mut all.marks, &part.marks)
        })?;
        Ok(all)
    }
}

impl Batch {
    /// Finds the answer in each of a model's replies, as `check --extract` does: see [`find_answer`].
    ///
    /// ```
    /// use lanedoku::{Batch, Grid, Recipe, Standard};
    ///
    /// let made = Batch::new().generate(&Recipe::new(1), 0..2)?;
    /// let reply = format!("Let me see... <answer>{}</answer>", made.solutions[0]);
    /// let found = Batch::new().extract(&[reply.as_bytes(), b"I give up."])?;
    /// let answers: Vec<Grid> = found.iter().map(|grid| grid.unwrap_or(Grid::EMPTY)).collect();
    /// let marks = Batch::new().check(&made.puzzles, Some(&answers), Standard::Solvable)?.marks;
    /// assert_eq!((marks[0].correct, marks[1].cell_accuracy()), (true, 0.0));
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    pub fn extract(&self, texts: &[&[u8]]) -> Result<Vec<Option<Grid>>> {
        let found = self.extract_any(Notation::default(), texts)?;
        Ok(found.into_iter().map(|grid| grid?.to_grid()).collect())
    }

    /// As [`Batch::extract`], for answers of any size.
    pub fn extract_any(&self, notation: Notation, texts: &[&[u8]]) -> Result<Vec<Option<AnyGrid>>> {
        let find = |at: u64| find_answer(notation, texts[at as usize]);
        let (mut all, work) =
            (Vec::new(), |_: &mut Worker, some: Range<u64>| Ok(Vec::from_iter(some.map(find))));
        self.each_range(0..texts.len() as u64, ChunkSizes::QUICK, work, |found| append(&mut all, &found))?;
        Ok(all)
    }
}
