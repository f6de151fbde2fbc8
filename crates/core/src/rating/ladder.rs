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
//! steps at once, and the quickest technique go first among those that the puzzle is known to need.

use super::board::Board;
use super::techniques::RUNGS;
use super::techniques::Technique::{self, *};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// Every technique, the quickest to look for first, with the harder one that makes all of its placements.
const QUICKEST_FIRST: [(Technique, Option<Technique>); RUNGS.len()] = [
    (HiddenSingleInLine, Some(NakedSingle)),
    (HiddenSingleInBox, Some(HiddenSingleInLine)),
    (LastCell, Some(HiddenSingleInLine)),
    (NakedSingle, None),
    (DirectPointing, Some(Pointing)),
    (Pointing, None),
    (Claiming, None),
    (DirectHiddenPair, Some(HiddenPair)),
    (HiddenPair, None),
    (NakedPair, None),
    (XWing, None),
    (XyWing, None),
    (XyzWing, None),
    (DirectHiddenTriple, Some(HiddenTriple)),
    (HiddenTriple, None),
    (NakedTriple, None),
    (Swordfish, None),
];

/// A puzzle being solved with ever harder techniques.
pub(super) struct Ladder<S: Simd> {
    pub board: Board<S>,
    /// The techniques not yet tried. All easier ones are stuck.
    rungs: &'static [Technique],
    /// The hardest technique that was needed so far.
    hardest: Option<Technique>,
    /// The board before the first step that trials might not have found.
    before_triples: Option<Board<S>>,
}

impl<S: Simd> Ladder<S> {
    #[inline(always)]
    pub fn new(board: Board<S>) -> Ladder<S> {
        Ladder { board, rungs: RUNGS, hardest: None, before_triples: None }
    }

    /// Goes on with the techniques up to `top`, and says whether they solve the puzzle.
    #[simd]
    pub fn climb(&mut self, simd: S, top: Technique) -> bool {
        while !self.board.is_solved() {
            let Some((&rung, higher)) = self.rungs.split_first().filter(|&(&rung, _)| rung <= top) else {
                return false;
            };
            self.rungs = higher;
            if self.step(simd, rung) {
                self.hardest = Some(rung);
                let mut last = Some(rung);
                while let Some(technique) = last.filter(|_| !self.board.is_solved()) {
                    last = self.step_up_to(simd, rung, technique);
                }
            }
        }
        true
    }

    /// Takes steps of one technique no harder than `rung`, and returns it, unless all of those are stuck.
    #[inline(always)]
    fn step_up_to(&mut self, simd: S, rung: Technique, last: Technique) -> Option<Technique> {
        for (technique, covered_by) in QUICKEST_FIRST {
            let is_spent = technique == last && technique.is_single();
            let is_due = technique <= rung && covered_by.is_none_or(|harder| harder > rung) && !is_spent;
            if is_due && self.step(simd, technique) {
                return Some(technique);
            }
        }
        None
    }

    #[simd]
    fn step(&mut self, simd: S, technique: Technique) -> bool {
        if technique.follows_from_trials() || self.before_triples.is_some() {
            return technique.apply(simd, &mut self.board);
        }
        let before = self.board;
        let moved = technique.apply(simd, &mut self.board);
        if moved {
            self.before_triples = Some(before);
        }
        moved
    }

    /// The rating of the hardest step so far, or 0 before the first.
    #[inline(always)]
    pub fn tenths(&self) -> u8 {
        self.hardest.map_or(0, Technique::tenths)
    }

    /// Whether it has taken a step that one level of trials might not have found.
    #[inline(always)]
    pub fn has_outdone_trials(&self) -> bool {
        self.before_triples.is_some()
    }

    /// The furthest board that one level of trials is sure to reach too, so that they may start from it.
    #[inline(always)]
    pub fn start_for_trials(&self) -> &Board<S> {
        self.before_triples.as_ref().unwrap_or(&self.board)
    }
}
