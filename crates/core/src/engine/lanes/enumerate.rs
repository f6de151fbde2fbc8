//! Lists solutions in depth-first order, in bounded memory.
//!
//! The searches wait in a queue, in order. Those at its front run side by side, each until it has found
//! its share of solutions; the entries of its stack then take its place. So one puzzle soon fills all lanes,
//! and only the solutions found behind an unfinished part have to wait.

use super::Lanes;
use super::candidates::Candidates;
use crate::cancel::Cancelled;
use crate::engine::crew::AfterSolution;
use crate::engine::driver::{Driver, Node, Start};
use crate::grid::Grid;
use fearless_simd::Simd;
use std::collections::VecDeque;

/// How many parts run at a time.
const WINDOW: usize = 128;
/// How many solutions a part may find before it is split.
const SOLUTIONS_PER_PART: usize = 128;
/// Under this limit no search is split, since the solutions of its later parts would mostly not be wanted.
const SMALL_LIMIT: u64 = 1024;

/// What [`Lanes::enumerate`] hands on.
pub enum Listed<'a, G = Grid> {
    /// The next solutions of a puzzle.
    Solutions(&'a [G]),
    /// The end of a puzzle's list: how long it was, and whether the limit cut it.
    End { count: u64, cut: bool },
}

/// A part of one puzzle's search.
enum Part {
    Whole,
    Rest(Candidates),
}

/// A stretch of one puzzle's depth-first order: solutions found, then perhaps a part not yet searched.
struct Stretch {
    puzzle: usize,
    found: Vec<Grid>,
    open: Option<Part>,
    /// The parts that the last run split off.
    split: Vec<Candidates>,
}

impl Stretch {
    fn new(puzzle: usize, part: Part) -> Stretch {
        Stretch { puzzle, found: Vec::new(), open: Some(part), split: Vec::new() }
    }
}

impl Lanes {
    /// Shows `take` up to `limit` solutions of each puzzle in turn, with the puzzle's index.
    pub fn enumerate<E: From<Cancelled>>(
        &mut self,
        puzzles: &[Grid],
        limit: u64,
        mut take: impl FnMut(usize, Listed<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut queue = VecDeque::new();
        let mut waiting = (0..puzzles.len()).map(|puzzle| Stretch::new(puzzle, Part::Whole));
        for puzzle in 0..puzzles.len() {
            let (mut count, mut cut) = (0, false);
            loop {
                queue.extend(waiting.by_ref().take(WINDOW.saturating_sub(queue.len())));
                let Some(front) = queue.front_mut().filter(|front| front.puzzle == puzzle) else { break };
                if front.open.is_some() && !cut {
                    self.advance(puzzles, &mut queue, limit)?;
                    continue;
                }
                let room = usize::try_from(limit - count).unwrap_or(usize::MAX);
                cut |= front.found.len() > room;
                front.found.truncate(room);
                count += front.found.len() as u64;
                take(puzzle, Listed::Solutions(&front.found))?;
                queue.pop_front();
            }
            take(puzzle, Listed::End { count, cut })?;
        }
        Ok(())
    }

    /// Runs the first open parts of the queue.
    fn advance(
        &mut self,
        puzzles: &[Grid],
        queue: &mut VecDeque<Stretch>,
        limit: u64,
    ) -> Result<(), Cancelled> {
        let mut driver = Enumerate {
            puzzles,
            queue: queue.make_contiguous(),
            share: if limit < SMALL_LIMIT { limit as usize + 1 } else { SOLUTIONS_PER_PART },
            passed: 0,
            started: 0,
        };
        self.run(&mut driver);
        let passed = driver.passed;
        let ran: Vec<Stretch> = queue.drain(..passed).collect();
        for mut stretch in ran.into_iter().rev() {
            for rest in std::mem::take(&mut stretch.split).into_iter().rev() {
                queue.push_front(Stretch::new(stretch.puzzle, Part::Rest(rest)));
            }
            queue.push_front(stretch);
        }
        self.check()
    }
}

struct Enumerate<'a> {
    puzzles: &'a [Grid],
    queue: &'a mut [Stretch],
    share: usize,
    /// How many stretches were looked at, and how many of those were open.
    passed: usize,
    started: usize,
}

impl Driver<Candidates> for Enumerate<'_> {
    const SHARE: bool = false;

    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S) -> Option<Start<Candidates>> {
        while self.started < WINDOW {
            let (ticket, stretch) = (self.passed, self.queue.get_mut(self.passed)?);
            self.passed += 1;
            let first = match stretch.open.take() {
                Some(Part::Whole) => Candidates::of(simd, &self.puzzles[stretch.puzzle]),
                Some(Part::Rest(rest)) => rest,
                None => continue,
            };
            self.started += 1;
            return Some(Start { ticket, first, second: None });
        }
        None
    }

    #[inline(always)]
    fn solution<S: Simd>(&mut self, simd: S, stretch: usize, solution: &Candidates) -> AfterSolution {
        let mut grid = Grid::EMPTY;
        solution.write_solution(simd, &mut grid);
        let found = &mut self.queue[stretch].found;
        found.push(grid);
        if found.len() < self.share { AfterSolution::Continue } else { AfterSolution::Stop }
    }

    fn leftover(&mut self, stretch: usize, part: &Candidates) {
        self.queue[stretch].split.push(*part);
    }
}
