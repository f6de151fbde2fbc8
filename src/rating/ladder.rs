//! The rating: the hardest step of a solver who always takes the easiest one.
//!
//! # Why the order of steps does not matter
//!
//! Progress never spoils a step. When other steps have taken candidates out of a pattern, what is left is
//! the same pattern or an easier one with the same conclusion: a triple decays into a pair and a single, an
//! XYZ-wing into an XY-wing or a pair. This holds for direct steps too, because one only places a digit:
//! keeping its eliminations would make the outcome depend on which of two such steps came first.
//!
//! So the techniques up to any rung get stuck on one and the same board, in whatever order their steps are
//! taken, and the rating is the lowest rung on which that board is full. No step is tied to a digit, a
//! direction or a position, so equivalent puzzles rate the same. It also lets a technique take all of its
//! steps at once.

use super::board::Board;
use super::techniques::Technique;
use crate::grid::Grid;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// A puzzle being solved with ever harder techniques.
pub(super) struct Ladder<S: Simd> {
    board: Board<S>,
    /// The hardest technique that was needed so far.
    hardest: Option<Technique>,
    /// How many techniques, from the easiest on, are known to be stuck on this board.
    stuck: usize,
    /// The board before the first step that trials might not have found.
    before_triples: Option<Board<S>>,
}

impl<S: Simd> Ladder<S> {
    #[inline(always)]
    pub fn new(simd: S, puzzle: &Grid) -> Ladder<S> {
        Ladder { board: Board::new(simd, puzzle), hardest: None, stuck: 0, before_triples: None }
    }

    /// Goes on with the techniques up to `top`, and says whether they solve the puzzle.
    #[simd]
    pub fn climb(&mut self, simd: S, top: Technique) -> bool {
        while !self.board.is_solved() {
            loop {
                let Some(&technique) = Technique::ALL.get(self.stuck).filter(|&&next| next <= top) else {
                    return false;
                };
                if self.step(simd, technique) {
                    break;
                }
                self.stuck += 1;
            }
            // Hidden singles include the two easier techniques, which then no longer need telling apart.
            self.stuck = if self.hardest >= Some(Technique::HiddenSingle) { 2 } else { 0 };
        }
        true
    }

    #[inline(always)]
    fn step(&mut self, simd: S, technique: Technique) -> bool {
        let first_triple = !technique.follows_from_trials() && self.before_triples.is_none();
        if first_triple {
            self.before_triples = Some(self.board);
        }
        let moved = technique.apply(simd, &mut self.board);
        if moved {
            self.hardest = self.hardest.max(Some(technique));
        } else if first_triple {
            self.before_triples = None;
        }
        moved
    }

    /// The rating of the hardest step so far, or 0 before the first.
    #[inline(always)]
    pub fn tenths(&self) -> u8 {
        self.hardest.map_or(0, Technique::tenths)
    }

    #[inline(always)]
    pub fn board(&self) -> &Board<S> {
        &self.board
    }

    /// The furthest board that one level of trials is sure to reach too, so that they may start from it.
    #[inline(always)]
    pub fn start_for_trials(&self) -> &Board<S> {
        self.before_triples.as_ref().unwrap_or(&self.board)
    }
}
