//! Neighbors against brute force, and what a search promises.

use super::*;
use crate::cancel::Cancel;
use crate::engine::planes::Planes;
use crate::engine::tests::{levels, oracle, sample, solve};
use crate::engine::{Engine, Goal};
use crate::random::{Purpose, Random};
use crate::status::Status;
use std::collections::BTreeSet;

fn planes() -> Planes {
    Planes::new(Level::new(), Cancel::default())
}

fn are_unique(grids: &[Grid]) -> impl Iterator<Item = bool> + use<> {
    solve(Level::new(), Engine::Planes, Goal::Unique, grids)
        .1
        .into_iter()
        .map(|status| status == Status::Unique)
}

fn with(grid: &Grid, cell: usize, digit: u8) -> Grid {
    let mut grid = *grid;
    grid.0[cell] = digit;
    grid
}

fn one_out(grid: &Grid) -> impl Iterator<Item = Grid> + '_ {
    (0..81).filter(|&cell| grid.0[cell] != 0).map(|cell| with(grid, cell, 0))
}

/// Tries every way to take the clues out and to put clues in, and tests each result by itself.
fn brute_force(puzzle: &Grid, off: u8, on: u8, keep_pattern: bool) -> BTreeSet<Grid> {
    let mut grids = BTreeSet::from([*puzzle]);
    for _ in 0..off {
        grids = grids.iter().flat_map(one_out).collect();
    }
    let mut all = grids.clone();
    for _ in 0..on {
        let mut next = Vec::new();
        for grid in &grids {
            let blanks = (0..81).filter(|&cell| grid.0[cell] == 0 && (!keep_pattern || puzzle.0[cell] != 0));
            next.extend(blanks.flat_map(|cell| (1..=9).map(move |digit| with(grid, cell, digit))));
        }
        next.retain(|grid| !grid.has_conflict());
        grids = next.into_iter().collect();
        all.extend(&grids);
    }
    let wanted = |grid: &Grid| grid != puzzle && (!keep_pattern || grid.clues() == puzzle.clues());
    let all: Vec<Grid> = all.into_iter().filter(wanted).collect();
    all.iter().zip(are_unique(&all)).filter_map(|(grid, unique)| unique.then_some(*grid)).collect()
}

fn assert_complete(planes: &mut Planes, puzzles: &[Grid], off: u8, on: u8, keep_pattern: bool) {
    let found =
        every_neighbor(planes, puzzles, Neighborhood::new(off, on).keep_pattern(keep_pattern)).unwrap();
    assert!(!found.is_empty(), "{{-{off}+{on}}}");
    for (of, puzzle) in puzzles.iter().enumerate() {
        let own = found.iter().filter(|near| near.of == of).map(|near| near.puzzle);
        assert!(own.eq(brute_force(puzzle, off, on, keep_pattern)), "{{-{off}+{on}}} of {puzzle}");
    }
    for Neighbor { puzzle, solution, .. } in &found {
        assert_eq!(crate::rules::judge(puzzle, solution), Status::Ok);
    }
    for near in found.iter().step_by(found.len().div_ceil(5)) {
        assert_eq!(oracle(&near.puzzle, 2), [near.solution]);
    }
}

/// A minimal puzzle, one with a spare clue, one with several solutions and one with none.
fn samples() -> [Grid; 4] {
    let mut random = Random::new(Purpose::Permute, 12, 0, 0);
    let [minimal, spare, several, none] = [(); 4].map(|()| sample(&mut random));
    let blank = spare.0.0.iter().position(|&digit| digit == 0).unwrap();
    let wrong = (0..81 * 9).map(|at| with(&none.0, at / 9, at as u8 % 9 + 1));
    let wrong = wrong
        .filter(|grid| crate::rules::judge(grid, &none.1) != Status::Ok && grid.clues() > none.0.clues());
    let several = one_out(&several.0).next().unwrap();
    [
        minimal.0,
        with(&spare.0, blank, spare.1.0[blank]),
        several,
        wrong.clone().find(|grid| !grid.has_conflict()).unwrap(),
    ]
}

#[test]
fn one_off_and_one_on_is_complete_at_every_level() {
    levels().for_each(|level| {
        assert_complete(&mut Planes::new(level, Cancel::default()), &samples(), 1, 1, false)
    });
}

#[test]
fn other_neighborhoods_are_complete() {
    let (planes, samples) = (&mut planes(), samples());
    assert_complete(planes, &samples, 1, 0, false);
    assert_complete(planes, &samples, 0, 1, false);
    assert_complete(planes, &samples[..2], 2, 1, false);
    assert_complete(planes, &samples[..2], 2, 2, true);
}

#[test]
fn one_off_and_two_on_is_complete() {
    assert_complete(&mut planes(), &samples()[..1], 1, 2, false);
}

/// Brute force would take minutes on a sparse puzzle, so this one has only a few blanks.
#[test]
fn two_off_and_two_on_is_complete() {
    let mut grid = sample(&mut Random::new(Purpose::Permute, 12, 1, 0)).1;
    grid.0.iter_mut().filter(|digit| **digit <= 2).take(10).for_each(|digit| *digit = 0);
    assert_complete(&mut planes(), &[grid], 2, 2, false);
}

#[test]
fn each_class_is_listed_once_and_minimal_ones_on_request() {
    let (puzzle, mut minlex) = (samples()[0], Minlex::new(Level::new()));
    let mut listed = |minimal| {
        let found =
            neighbors(&mut planes(), &[Grid::UNREADABLE, puzzle], Neighborhood::new(1, 2).minimal(minimal));
        let mut forms: Vec<Grid> = found.unwrap().iter().map(|near| minlex.form(&near.puzzle)).collect();
        forms.sort_unstable();
        forms
    };
    let (all, minimal) = (listed(false), listed(true));
    let every = every_neighbor(&mut planes(), &[puzzle], Neighborhood::new(1, 2)).unwrap();
    let mut classes: BTreeSet<Grid> = every.iter().map(|near| minlex.form(&near.puzzle)).collect();
    classes.remove(&minlex.form(&puzzle));
    assert!(all.iter().eq(&classes));
    let is_minimal = |grid: &&Grid| !are_unique(&one_out(grid).collect::<Vec<_>>()).any(|unique| unique);
    assert!(minimal.iter().eq(all.iter().filter(is_minimal)) && !minimal.is_empty());
}

/// Says that it has so many threads, and runs the tasks backwards.
struct Backwards(Planes, usize);

impl Workers for Backwards {
    fn count(&self) -> usize {
        self.1
    }

    fn planes(&mut self) -> &mut Planes {
        &mut self.0
    }

    fn run(&mut self, tasks: usize, task: &(dyn Fn(&mut Planes, usize) + Sync)) {
        (0..tasks).rev().for_each(|number| task(&mut self.0, number));
    }
}

fn run(search: Search, workers: &mut dyn Workers, starts: &[(Grid, Grid)]) -> (Vec<Kept>, SearchEnd) {
    let (mut searcher, mut kept) =
        (Searcher::new(&search, Level::new(), starts.is_empty()).unwrap(), Vec::new());
    searcher.start_from(workers, starts);
    let end = std::iter::repeat_with(|| searcher.round(workers, &mut kept)).flatten().next().unwrap();
    (kept, end)
}

#[test]
fn a_search_takes_one_course_and_keeps_no_class_twice() {
    let search = Search::new(SearchGoal::FewClues, 3).steps(70);
    let (kept, end) = run(search, &mut planes(), &[]);
    assert_eq!(end, SearchEnd::Steps);
    assert_eq!(run(search, &mut Backwards(planes(), 5), &[]).0, kept);
    assert!(kept.starts_with(&run(search.steps(37), &mut planes(), &[]).0));

    let (mut minlex, puzzles) =
        (Minlex::new(Level::new()), kept.iter().map(|kept| kept.puzzle).collect::<Vec<_>>());
    assert_eq!(puzzles.iter().map(|puzzle| minlex.form(puzzle)).collect::<BTreeSet<_>>().len(), kept.len());
    assert!(are_unique(&puzzles).all(|unique| unique) && puzzles.iter().any(|puzzle| puzzle.clues() <= 20));
}

#[test]
fn a_search_that_keeps_the_pattern_changes_only_digits() {
    let (puzzle, solution) = sample(&mut Random::new(Purpose::Permute, 12, 2, 0));
    let search = Search::new(SearchGoal::Hard, 1).keep_pattern(true).steps(6);
    let (kept, _) = run(search, &mut planes(), &[(puzzle, solution)]);
    let at_start = crate::rating::resistance(Level::new(), &puzzle, &solution).total;
    assert!(kept.first().is_some_and(|first| first.resistance > at_start));
    let blanks = |grid: &Grid| grid.0.map(|digit| digit == 0);
    assert!(kept.iter().all(|kept| kept.puzzle != puzzle && blanks(&kept.puzzle) == blanks(&puzzle)));
}
