//! The puzzles to time, and what the right answers are.

use super::args::Method;
use crate::cli::inputs::{InputFiles, RecordChunk, RecordSource};
use crate::cli::session::Session;
use crate::jobs::generate::Generate;
use crate::pipeline::Taken;
use anyhow::{Result, ensure};
use lanedoku_core::any_grid::{AnyGrid, AnyTransform};
use lanedoku_core::engine::any_lanes::AnyLanes;
use lanedoku_core::engine::lanes::Lanes;
use lanedoku_core::engine::{Goal, Solver};
use lanedoku_core::equivalence::Transform;
use lanedoku_core::generate::Recipe;
use lanedoku_core::grid::Grid;
use lanedoku_core::random::{Purpose, Random};
use lanedoku_core::rating::Grade;
use lanedoku_core::rules::judge;
use lanedoku_core::status::Status;
use lanedoku_formats::read::ReadOptions;
use lanedoku_formats::record::LineCounter;
use std::path::Path;

/// A smaller input is filled up with more equivalents, so that no branch predictor can learn it.
const SMALLEST: usize = 2000;

pub(super) const BUILT_IN: [&str; 4] = ["40 clues", "minimal", "fiendish", "extreme"];
/// These would take too long to make on the spot.
const EXTREME: &str = include_str!("../../../../data/extreme.csv");

/// One of our own sets.
pub(super) fn built_in(session: &Session, index: usize) -> Result<(String, Vec<Grid>)> {
    let recipe = Recipe::new(1);
    let recipes = [recipe.clone().clues(40..=40), recipe.clone(), recipe.grades([Grade::Fiendish])];
    let puzzles = match recipes.get(index) {
        Some(recipe) => {
            Generate::new(Default::default(), recipe)?
                .make(&mut session.worker(), 0..5000, &|_, _| ())?
                .ordinary
                .puzzles
        }
        None => EXTREME.lines().skip(1).map(|row| row[..81].parse()).collect::<Result<_, _>>()?,
    };
    Ok((format!("built-in: {}", BUILT_IN[index]), puzzles))
}

/// An input's name, and its puzzles: ordinary ones or others. Records that cannot be read are counted and left out.
pub(super) fn read(
    session: &Session,
    path: &Path,
    options: ReadOptions,
    unreadable: &mut u64,
) -> Result<(String, Vec<Grid>, Vec<AnyGrid>)> {
    let mut inputs =
        InputFiles::open(vec![path.into()], ReadOptions { any_kind: true, ..options }, &session.progress)?;
    let (mut chunk, mut lines, mut puzzles) = (RecordChunk::default(), LineCounter::default(), Vec::new());
    let (name, mut others) = (inputs.schema().name.clone(), Vec::new());
    while inputs.take(2048, &mut chunk)? != Taken::Nothing {
        session.cancel.check()?;
        chunk.parse()?;
        let (records, first_line) = (&chunk.records, lines.first_line(&chunk.records));
        let readable = (0..records.len()).filter(|&at| records.puzzles.fault(at).is_none());
        puzzles.extend(readable.clone().filter_map(|at| records.puzzles.grids.get(at)));
        others.extend(readable.filter_map(|at| records.puzzles.any_grids.get(at)));
        for (at, fault) in &records.puzzles.faults {
            *unreadable += 1;
            if *unreadable <= 10 {
                session.progress.say(&format!(
                    "{name}:{}: malformed: {}",
                    first_line + records.lines[*at],
                    fault.cause()
                ));
            }
        }
    }
    ensure!(puzzles.len() + others.len() > 0, "{name}: no puzzle to time");
    Ok((name, puzzles, others))
}

/// Puzzles in random order, so that any stretch of them is a fair sample.
pub(super) struct Set {
    pub puzzles: Vec<Grid>,
    /// These take the place of `puzzles` in a set of another size, or of pencilmarks.
    pub others: Vec<AnyGrid>,
    pub goal: Goal,
    /// The verdicts to expect. Only those with a solution can be proved by the rules alone.
    pub verdicts: Vec<Status>,
}

impl Set {
    /// `size` puzzles of an input, which is repeated if it has fewer.
    pub fn draw(session: &Session, input: &[Grid], size: Option<usize>, method: &Method) -> Result<Set> {
        let permute = |puzzle: &Grid, random: &mut Random| Transform::random(random).apply(puzzle);
        Set::of(session, shuffled(input, size, method, permute), method.goal)
    }

    /// The same for puzzles of another size, or pencilmarks.
    pub fn draw_others(
        session: &Session,
        input: &[AnyGrid],
        size: Option<usize>,
        method: &Method,
    ) -> Result<Set> {
        let permute =
            |puzzle: &AnyGrid, random: &mut Random| AnyTransform::random(puzzle.size(), random).apply(puzzle);
        // One of these may take a thousand times as long as an ordinary puzzle, so a small input is not filled up.
        let others = shuffled(input, size.or(Some(input.len())), method, permute);
        let (mut solutions, mut verdicts) = (others.clone(), vec![Status::Ok; others.len()]);
        AnyLanes::new(session.level, session.cancel.clone()).solve(
            method.goal,
            &others,
            &mut solutions,
            &mut verdicts,
        )?;
        Ok(Set { puzzles: Vec::new(), others, goal: method.goal, verdicts })
    }

    /// A puzzle, of whatever kind.
    pub fn get(&self, at: usize) -> AnyGrid {
        self.puzzles.get(at).map_or_else(|| self.others[at], |&puzzle| puzzle.into())
    }

    pub fn of(session: &Session, puzzles: Vec<Grid>, goal: Goal) -> Result<Set> {
        let (mut solutions, mut verdicts) = (puzzles.clone(), vec![Status::Ok; puzzles.len()]);
        let mut lanes = Lanes::new(session.level, session.cancel.clone());
        lanes.solve(goal, &puzzles, &mut solutions, &mut verdicts)?;
        Ok(Set { puzzles, others: Vec::new(), goal, verdicts })
    }

    pub fn len(&self) -> usize {
        self.verdicts.len()
    }

    /// The puzzles that can be solved as asked.
    pub fn solvable(&self) -> Vec<Grid> {
        let pairs = self.puzzles.iter().zip(&self.verdicts);
        pairs.filter(|(_, verdict)| verdict.is_success()).map(|(puzzle, _)| *puzzle).collect()
    }

    /// Describes the first wrong answer to the puzzles from `start` on, if there is one.
    pub fn verify(&self, start: usize, solutions: &[Grid], statuses: &[Status]) -> Result<(), String> {
        for (at, (solution, &status)) in (start..).zip(solutions.iter().zip(statuses)) {
            if status != self.verdicts[at] {
                return Err(wrong_answer(&self.puzzles[at], status));
            } else if status.is_success() {
                verify(&self.puzzles[at], solution)?;
            }
        }
        Ok(())
    }
}

fn shuffled<P: Copy>(
    input: &[P],
    size: Option<usize>,
    method: &Method,
    permute: impl Fn(&P, &mut Random) -> P,
) -> Vec<P> {
    let least = size.unwrap_or(if method.permute { SMALLEST } else { 1 });
    let mut puzzles = input.repeat(least.div_ceil(input.len()));
    let mut random = Random::new(Purpose::Permute, method.seed, 0, 0);
    if method.permute {
        puzzles.iter_mut().for_each(|puzzle| *puzzle = permute(puzzle, &mut random));
    }
    for last in 1..puzzles.len() {
        puzzles.swap(last, random.below(last as u64 + 1) as usize);
    }
    puzzles.truncate(size.unwrap_or(usize::MAX));
    puzzles
}

pub(super) fn verify(puzzle: &Grid, answer: &Grid) -> Result<(), String> {
    match judge(puzzle, answer) {
        Status::Ok => Ok(()),
        fault => Err(wrong_answer(puzzle, fault)),
    }
}

pub(super) fn wrong_answer(puzzle: &impl std::fmt::Display, status: Status) -> String {
    format!("wrong answer ({status}) to {puzzle}")
}
