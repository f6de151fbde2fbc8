//! The puzzles to time, and what the right answers are.

use super::Arena;
use crate::cli::{InputArgs, InputFiles, Session};
use crate::jobs::{Puzzle, Setup, solve::Solve};
use crate::{AnyGrid, Batch, Engine, Grade, Grid, GridsOf, Recipe, Status};
use anyhow::{Result, ensure};
use lanedoku_core::random::{Purpose, Random};
use lanedoku_formats::record::Column;
use std::path::Path;

/// A smaller input is filled up with more equivalents, so that no branch predictor can learn it.
const SMALLEST: usize = 2000;

/// These would take too long to make on the spot.
const EXTREME: &str = include_str!("../../../../data/extreme.csv");

/// The name of an input, and its puzzles.
type Input = (String, Column);

pub(super) fn built_in() -> Result<Vec<Input>> {
    let made = |recipe| Batch::new().generate(&recipe, 0..5000).map(|corpus| corpus.puzzles);
    let sets = [
        ("40 clues", made(Recipe::new(1).clues(40..=40))?),
        ("minimal", made(Recipe::new(1))?),
        ("fiendish", made(Recipe::new(1).grades([Grade::Fiendish]))?),
        ("extreme", EXTREME.lines().skip(1).map(|row| row[..81].parse()).collect::<Result<_, _>>()?),
    ];
    Ok(sets.map(|(name, puzzles)| (format!("built-in: {name}"), ordinary(puzzles))).into())
}

/// An input's label, if it has one, and its file. A file whose own name has a `=` is taken as it is.
pub(super) fn labelled(input: &Path) -> (Option<&str>, &Path) {
    let parts = input.to_str().and_then(|text| text.split_once('=')).filter(|_| !input.exists());
    parts.map_or((None, input), |(label, file)| (Some(label), file.as_ref()))
}

/// Records that cannot be read are passed over.
pub(super) fn read(session: &mut Session, input: &Path, args: &InputArgs) -> Result<Input> {
    let (label, path) = labelled(input);
    let mut inputs = InputFiles::open(vec![path.into()], args.read_options(), &session.progress)?;
    let (name, mut puzzles) = (inputs.schema().name.clone(), Column::default());
    session.read_all(&mut inputs, |chunk, _| {
        let read = &chunk.records.puzzles;
        (0..read.len()).filter(|&at| read.fault(at).is_none()).for_each(|at| puzzles.copy_from(read, at));
        Ok((0..read.len()).map(|at| read.fault(at).map_or(Status::Ok, |_| Status::Malformed)).collect())
    })?;
    ensure!(!puzzles.is_empty(), "{name}: no puzzle to time");
    Ok((label.map_or(name, String::from), puzzles))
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
        if input.any_grids.is_empty() {
            return Set::of(arena, ordinary(shuffled(arena, &input.grids, size)));
        }
        // One of these may take a thousand times as long as an ordinary puzzle, so a small input is not filled up.
        let any_grids = shuffled(arena, &input.any_grids, size.or(Some(input.len())));
        Set::of(arena, Column { any_grids, ..Column::default() })
    }

    pub fn of(arena: &Arena, puzzles: Column) -> Result<Set> {
        let mut worker = Setup { gpu: None, ..arena.session.setup.clone() }.worker();
        let job = Solve { engine: Engine::Lanes, goal: arena.args.goal() };
        let mut verdicts = job.solutions(&mut worker, &puzzles.grids)?.statuses;
        verdicts.extend(job.solutions(&mut worker, &puzzles.any_grids)?.statuses);
        Ok(Set { puzzles, verdicts })
    }

    pub fn get(&self, at: usize) -> AnyGrid {
        self.puzzles.get_any(at).expect("a set has no faults")
    }

    pub fn len(&self) -> usize {
        self.verdicts.len()
    }

    /// Describes the first wrong answer to the puzzles from `start` on, if there is one.
    pub fn verify<P: Puzzle>(&self, start: usize, answers: &GridsOf<P>) -> Result<(), String> {
        let expected = P::all_in(&self.puzzles).iter().zip(&self.verdicts).skip(start);
        let mut pairs = expected.zip(answers.grids.iter().zip(&answers.statuses));
        pairs.try_for_each(|((puzzle, &verdict), (solution, &status))| match status {
            _ if status != verdict => Err(wrong_answer(puzzle, status)),
            _ if status.is_success() => verify(puzzle, solution),
            _ => Ok(()),
        })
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
