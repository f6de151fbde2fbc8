//! The puzzles to time, and what the right answers are.

use super::contestants::Arena;
use crate::cli::inputs::{InputFiles, RecordChunk};
use crate::cli::session::Session;
use crate::cli::summary::SHOWN;
use crate::jobs::generate::Generate;
use crate::jobs::solve::solve;
use crate::jobs::{Puzzle, Setup};
use anyhow::{Result, ensure};
use lanedoku_core::any_grid::{AnyGrid, Kind};
use lanedoku_core::engine::Engine;
use lanedoku_core::generate::Recipe;
use lanedoku_core::grid::Grid;
use lanedoku_core::random::{Purpose, Random};
use lanedoku_core::rating::Grade;
use lanedoku_core::status::Status;
use lanedoku_formats::read::ReadOptions;
use lanedoku_formats::record::Column;
use std::path::Path;

/// A smaller input is filled up with more equivalents, so that no branch predictor can learn it.
const SMALLEST: usize = 2000;

pub(super) const BUILT_IN: [&str; 4] = ["40 clues", "minimal", "fiendish", "extreme"];
/// These would take too long to make on the spot.
const EXTREME: &str = include_str!("../../../../data/extreme.csv");

/// The name and the puzzles of one of our own sets.
pub(super) fn built_in(session: &Session, index: usize) -> Result<(String, Column)> {
    let recipe = Recipe::new(1);
    let recipes = [recipe.clone().clues(40..=40), recipe.clone(), recipe.grades([Grade::Fiendish])];
    let puzzles = match recipes.get(index) {
        Some(recipe) => {
            let job = Generate::new(Kind::default(), recipe)?;
            job.make(&mut session.setup.worker(), 0..5000, &|_, _| ())?.ordinary.puzzles
        }
        None => EXTREME.lines().skip(1).map(|row| row[..81].parse()).collect::<Result<_, _>>()?,
    };
    Ok((format!("built-in: {}", BUILT_IN[index]), ordinary(puzzles)))
}

/// An input's name, and its puzzles. Records that cannot be read are counted and left out.
pub(super) fn read(
    session: &Session,
    path: &Path,
    options: ReadOptions,
    unreadable: &mut u64,
) -> Result<(String, Column)> {
    let mut inputs = InputFiles::open(vec![path.into()], options, &session.progress)?;
    let (name, mut chunk, mut puzzles) =
        (inputs.schema().name.clone(), RecordChunk::default(), Column::default());
    while let Some(first_line) = inputs.read(&mut chunk)? {
        session.setup.cancel.check()?;
        for (at, line) in chunk.records.lines.iter().enumerate() {
            let Some(fault) = chunk.records.puzzles.fault(at) else {
                puzzles.copy_from(&chunk.records.puzzles, at);
                continue;
            };
            *unreadable += 1;
            if *unreadable <= SHOWN {
                session.progress.say(&format!("{name}:{}: malformed: {}", first_line + line, fault.cause()));
            }
        }
    }
    ensure!(!puzzles.is_empty(), "{name}: no puzzle to time");
    Ok((name, puzzles))
}

pub(super) fn ordinary(grids: Vec<Grid>) -> Column {
    Column { grids, ..Column::default() }
}

/// Puzzles in random order, so that any stretch of them is a fair sample.
pub(super) struct Set {
    /// They are all of one kind, so either the ordinary grids or the others are empty.
    pub puzzles: Column,
    /// The verdicts to expect. Only those with a solution can be proved by the rules alone.
    pub verdicts: Vec<Status>,
}

impl Set {
    /// `size` puzzles of an input, which is repeated if it has fewer.
    pub fn draw(arena: &Arena, input: &Column, size: Option<usize>) -> Result<Set> {
        let puzzles = match input.any_grids.len() {
            0 => ordinary(shuffled(arena, &input.grids, size)),
            // One of these may take a thousand times as long as an ordinary puzzle, so a small input is not filled up.
            others => {
                let any_grids = shuffled(arena, &input.any_grids, size.or(Some(others)));
                Column { any_grids, ..Column::default() }
            }
        };
        Set::of(arena, puzzles)
    }

    pub fn of(arena: &Arena, puzzles: Column) -> Result<Set> {
        let (mut worker, goal) =
            (Setup { gpu: None, ..arena.session.setup.clone() }.worker(), arena.args.goal());
        let mut verdicts = solve(&mut worker, Engine::Lanes, goal, &puzzles.grids)?.statuses;
        verdicts.extend(solve(&mut worker, Engine::Lanes, goal, &puzzles.any_grids)?.statuses);
        Ok(Set { puzzles, verdicts })
    }

    pub fn get(&self, at: usize) -> AnyGrid {
        self.puzzles.get_any(at).expect("a set has no faults")
    }

    pub fn len(&self) -> usize {
        self.verdicts.len()
    }

    /// Describes the first wrong answer to the puzzles from `start` on, if there is one.
    pub fn verify<P: Puzzle>(
        &self,
        start: usize,
        solutions: &[P],
        statuses: &[Status],
    ) -> Result<(), String> {
        let expected = P::all_in(&self.puzzles).iter().zip(&self.verdicts).skip(start);
        for ((puzzle, &verdict), (solution, &status)) in expected.zip(solutions.iter().zip(statuses)) {
            if status != verdict {
                return Err(wrong_answer(puzzle, status));
            } else if status.is_success() {
                verify(puzzle, solution)?;
            }
        }
        Ok(())
    }
}

fn shuffled<P: Puzzle>(arena: &Arena, input: &[P], size: Option<usize>) -> Vec<P> {
    let (worker, permutes) = (arena.session.setup.worker(), !arena.args.no_permute);
    let least = size.unwrap_or(if permutes { SMALLEST } else { 1 });
    let mut puzzles = input.repeat(least.div_ceil(input.len()));
    let mut random = Random::new(Purpose::Permute, arena.seed, 0, 0);
    for puzzle in puzzles.iter_mut().filter(|_| permutes) {
        let mut copies = [[*puzzle; 2]];
        P::copy_pair(&worker, &mut random, &[*puzzle; 2], &mut copies);
        *puzzle = copies[0][0];
    }
    for last in 1..puzzles.len() {
        puzzles.swap(last, random.below(last as u64 + 1) as usize);
    }
    puzzles.truncate(size.unwrap_or(usize::MAX));
    puzzles
}

pub(super) fn verify<P: Puzzle>(puzzle: &P, answer: &P) -> Result<(), String> {
    match puzzle.judge(answer) {
        Status::Ok => Ok(()),
        fault => Err(wrong_answer(puzzle, fault)),
    }
}

pub(super) fn wrong_answer(puzzle: &impl Puzzle, status: Status) -> String {
    format!("wrong answer ({status}) to {}", Into::<AnyGrid>::into(*puzzle))
}
