//! The puzzles that lie a few clues away from a given one.
//!
//! `{-N+M}` is the field's name for taking N clues out and putting up to M in. Each way to take them out
//! leaves a grid, and [`Planes::additions`] finds all single clues that make that grid a puzzle. For more than
//! one, every candidate that leaves a solution is put in first, and the question is asked again.

use crate::cancel::Cancelled;
use crate::engine::planes::{Additions, CandidateSet, Planes, Query, Reduction};
use crate::equivalence::{Minlex, fingerprint};
use crate::grid::Grid;
use crate::symmetry::Symmetry;
use std::collections::HashSet;

/// The queries asked at once: enough to keep the planes full, and few enough to stay in the cache.
const QUERIES: usize = 1024;
/// Room for so many neighbors is taken at once. A list that grows in steps makes glibc hand its memory back after each
/// call, and the page faults then take a fifth of the time.
const ROOM: usize = 1 << 15;

/// Which neighbors of a puzzle to list: those that result when `off` clues are taken out and up to `on` are
/// put in, and that have exactly one solution. The default is one of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Neighborhood {
    off: u8,
    on: u8,
    minimal: bool,
    keep_pattern: bool,
}

impl Default for Neighborhood {
    fn default() -> Neighborhood {
        Neighborhood::new(1, 1)
    }
}

impl Neighborhood {
    /// Takes `off` clues out and puts up to `on` in. Each is at most 2, or 4 if the pattern is kept.
    pub const fn new(off: u8, on: u8) -> Neighborhood {
        Neighborhood { off, on, minimal: false, keep_pattern: false }
    }

    /// Only the neighbors from which no clue can go.
    pub const fn minimal(self, minimal: bool) -> Neighborhood {
        Neighborhood { minimal, ..self }
    }

    /// Only the neighbors whose clues stand in the same cells. `off` and `on` must then be equal.
    pub const fn keep_pattern(self, keep_pattern: bool) -> Neighborhood {
        Neighborhood { keep_pattern, ..self }
    }
}

/// Why a neighborhood cannot be listed, if it cannot.
pub fn refusal(neighborhood: Neighborhood) -> Option<String> {
    let Neighborhood { off, on, keep_pattern, .. } = neighborhood;
    if keep_pattern && off != on {
        Some(format!("to keep the pattern, put in as many clues as are taken out, not {on} for {off}"))
    } else if off.max(on) > if keep_pattern { 4 } else { 2 } {
        Some("at most 2 clues can be taken out and 2 put in, or 4 and 4 if the pattern is kept".into())
    } else if off == 0 && on == 0 {
        Some("a neighbor differs by a clue or more: take one out, or put one in".into())
    } else {
        None
    }
}

/// A puzzle near another one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Neighbor {
    /// The index of the puzzle that it is near.
    pub of: usize,
    pub puzzle: Grid,
    pub solution: Grid,
}

/// For each puzzle, in order, one neighbor of each class but the puzzle's own: the one that sorts first.
/// A puzzle may have any number of solutions, but one with a conflict gets no neighbors.
pub fn neighbors(
    planes: &mut Planes,
    puzzles: &[Grid],
    neighborhood: Neighborhood,
) -> Result<Vec<Neighbor>, Cancelled> {
    let every = every_neighbor(planes, puzzles, neighborhood)?;
    let (mut found, mut minlex) = (Vec::with_capacity(every.len()), Minlex::new(planes.level()));
    for near in every.chunk_by(|a, b| a.of == b.of) {
        let grids = || std::iter::once(&puzzles[near[0].of]).chain(near.iter().map(|near| &near.puzzle));
        let prints: Vec<u64> = grids().map(fingerprint).collect();
        let mut sorted = prints.clone();
        sorted.sort_unstable();
        let shared: Vec<u64> =
            sorted.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
        let mut classes = HashSet::new();
        let mut is_first = grids()
            .zip(prints)
            .map(|(grid, print)| shared.binary_search(&print).is_err() || classes.insert(minlex.form(grid)));
        // The puzzle's own class comes first.
        is_first.next();
        found.extend(is_first.zip(near).filter_map(|(is_first, near)| is_first.then_some(*near)));
    }
    if neighborhood.minimal {
        let drop_one = |neighbor: &Neighbor| Reduction {
            target: Some(neighbor.puzzle.clues() as u8 - 1),
            ..Reduction::new(neighbor.puzzle, neighbor.solution)
        };
        let reduced = planes.reduce_each(&Symmetry::None.orbits(), &mut found.iter().map(drop_one))?;
        let mut reduced = reduced.into_iter();
        found.retain(|neighbor| reduced.next() == Some(neighbor.puzzle));
    }
    Ok(found)
}

/// The neighbors that differ from their puzzle, sorted, whatever their class and whether minimal or not.
pub(crate) fn every_neighbor(
    planes: &mut Planes,
    puzzles: &[Grid],
    neighborhood: Neighborhood,
) -> Result<Vec<Neighbor>, Cancelled> {
    let Neighborhood { off, on, keep_pattern, .. } = neighborhood;
    let mut finder = Finder { planes, neighborhood, found: Vec::with_capacity(ROOM) };
    let mut waiting = Waiting::default();
    for (of, puzzle) in puzzles.iter().enumerate().filter(|(_, puzzle)| !puzzle.has_conflict()) {
        let clues: Vec<usize> = (0..81).filter(|&cell| puzzle.0[cell] != 0).collect();
        // A candidate that leaves several solutions with one clue out still does with more out.
        let mut alone = Vec::new();
        if off > 1 && on == 1 {
            let queries: Vec<Query> = clues.iter().map(|&cell| query(puzzle, &[cell], false)).collect();
            alone = finder.planes.additions(&queries)?;
        }
        for chosen in subsets(clues.len(), off.into()) {
            let cells: Vec<usize> = chosen.iter().map(|&at| clues[at]).collect();
            let mut query = query(puzzle, &cells, keep_pattern);
            for Additions { several, .. } in chosen.iter().filter_map(|&at| alone.get(at)) {
                query.asked.0.iter_mut().zip(several.0).for_each(|(asked, several)| *asked &= !several);
            }
            if on == 0 {
                query.asked = CandidateSet::EMPTY;
            }
            finder.queue(&mut waiting, of, query, 0)?;
        }
    }
    finder.answer(&mut waiting, 0)?;
    let mut found = finder.found;
    found.retain(|neighbor| neighbor.puzzle != puzzles[neighbor.of]);
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

/// Asks about the puzzle without these clues.
fn query(puzzle: &Grid, cells: &[usize], keep_pattern: bool) -> Query {
    let mut grid = *puzzle;
    cells.iter().for_each(|&cell| grid.0[cell] = 0);
    let mut asked = CandidateSet::of(&grid);
    if keep_pattern {
        (0..81).filter(|&cell| puzzle.0[cell] == 0).for_each(|cell| asked.0[cell] = 0);
    }
    Query { grid, asked }
}

/// Each way to choose `size` numbers under `count`.
fn subsets(count: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors((size <= count).then(|| (0..size).collect()), move |last: &Vec<usize>| {
        let at = (0..size).rfind(|&at| last[at] + size - at < count)?;
        Some(last[..at].iter().copied().chain(last[at] + 1..).take(size).collect())
    })
}

/// Queries that have had equally many clues put in, and the index of the puzzle that each comes from.
#[derive(Default)]
struct Waiting {
    queries: Vec<Query>,
    of: Vec<usize>,
}

struct Finder<'a> {
    planes: &'a mut Planes,
    neighborhood: Neighborhood,
    found: Vec<Neighbor>,
}

impl Finder<'_> {
    fn queue(&mut self, waiting: &mut Waiting, of: usize, query: Query, put_in: u8) -> Result<(), Cancelled> {
        waiting.queries.push(query);
        waiting.of.push(of);
        if waiting.queries.len() < QUERIES { Ok(()) } else { self.answer(waiting, put_in) }
    }

    /// Answers the waiting queries, which have had `put_in` clues put in, and all that follow from them.
    fn answer(&mut self, waiting: &mut Waiting, put_in: u8) -> Result<(), Cancelled> {
        let Neighborhood { on, minimal, keep_pattern, .. } = self.neighborhood;
        let answers = self.planes.additions(&waiting.queries)?;
        let mut deeper = Waiting::default();
        for ((query, of), answer) in waiting.queries.drain(..).zip(waiting.of.drain(..)).zip(answers) {
            if let Some(solution) = answer.only_solution.filter(|_| put_in == 0 && !keep_pattern) {
                self.found.push(Neighbor { of, puzzle: query.grid, solution });
            }
            let mut solvable = answer.several;
            for (cell, solution) in answer.unique {
                if !keep_pattern || put_in + 1 == on {
                    self.found.push(Neighbor {
                        of,
                        puzzle: with(&query.grid, cell, solution.0[cell]),
                        solution,
                    });
                }
                // A clue more would make this puzzle no longer minimal.
                solvable.0[cell] |= u16::from(!minimal) << (solution.0[cell] - 1);
            }
            if put_in + 1 >= on {
                continue;
            }
            // Clues go in in reading order, so that each set of them comes up once.
            for (cell, digit) in solvable.iter() {
                let grid = with(&query.grid, cell, digit);
                let legal = CandidateSet::of(&grid);
                let later = |at: usize| if at > cell { solvable.0[at] & legal.0[at] } else { 0 };
                let asked = CandidateSet(std::array::from_fn(later));
                if asked != CandidateSet::EMPTY {
                    self.queue(&mut deeper, of, Query { grid, asked }, put_in + 1)?;
                }
            }
        }
        if deeper.queries.is_empty() { Ok(()) } else { self.answer(&mut deeper, put_in + 1) }
    }
}

fn with(grid: &Grid, cell: usize, digit: u8) -> Grid {
    let mut grid = *grid;
    grid.0[cell] = digit;
    grid
}
