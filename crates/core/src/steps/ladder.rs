//! Which step comes next.
//!
//! The *rungs* are tried in Sudoku Explainer's order, and the first that has a step gives its easiest one. So
//! a long forcing chain comes before a short Nishio, even where it rates higher.
//!
//! One shortcut saves most of the time on hard puzzles. A search for dynamic chains sees many steps at once.
//! Those that would not raise the rating are kept as *leads*, and are taken before any chains are searched for
//! again.

use super::board::Board;
use super::chains::forcing::{Forcing, Lead};
use super::chains::multiple::Multiple;
use super::chains::simple::Simple;
use super::patterns::{aligned, bug, first_cover, singles, unique, wings};
use super::set::CandidateSet;
use super::step::Step;
use super::technique::Technique::{self, *};
use super::terms::Constraint;
use super::work::{Stop, Work};

/// The searches for chains, with their buffers.
#[derive(Default)]
pub(super) struct Searches {
    simple: Simple,
    multiple: Multiple,
    forcing: Forcing,
}

/// A puzzle being solved.
pub(super) struct Ladder<'a> {
    pub board: Board,
    pub solution: CandidateSet,
    pub searches: &'a mut Searches,
    pub work: Work,
    pub uniqueness: bool,
    /// No rung that starts over this rating is tried.
    pub ceiling: u8,
    /// The highest rating so far. After a [`Stop::Limit`], the least that the next step would have made it.
    pub tenths: u8,
    /// The shortest is last.
    pub leads: Vec<Lead>,
}

impl Ladder<'_> {
    /// Takes the next step on a board that is not full.
    pub fn step(&mut self) -> Result<Step, Stop> {
        for &rung in Technique::ALL {
            let found = if rung.tenths() > self.ceiling { Err(Stop::Limit) } else { self.find(rung) };
            if let Some(step) = found.inspect_err(|_| self.tenths = self.tenths.max(rung.tenths()))? {
                self.tenths = self.tenths.max(step.tenths);
                self.board.apply(&step);
                return Ok(step);
            }
        }
        self.tenths = self.tenths.max(NestedPlus.tenths());
        Err(Stop::Limit)
    }

    fn find(&mut self, rung: Technique) -> Result<Option<Step>, Stop> {
        let board = &self.board;
        Ok(match rung {
            LastCell => singles::last_cell(board),
            HiddenSingleInBox => singles::first(board, rung, Constraint::IN_BOXES.map(Constraint)),
            HiddenSingleInLine => singles::first(board, rung, Constraint::IN_LINES.map(Constraint)),
            NakedSingle => singles::first(board, rung, Constraint::OF_CELLS.map(Constraint)),
            DirectPointing => singles::direct(board, rung, Pointing),
            DirectHiddenPair => singles::direct(board, rung, HiddenPair),
            DirectHiddenTriple => singles::direct(board, rung, HiddenTriple),
            Pointing | Claiming | NakedPair | XWing | HiddenPair | NakedTriple | Swordfish | HiddenTriple
            | NakedQuad | Jellyfish | HiddenQuad => first_cover(board, rung),
            XyWing | XyzWing => wings::find(board, rung),
            UniqueRectangle | Bug if !self.uniqueness => None,
            UniqueRectangle => unique::find(board),
            Bug => bug::find(board),
            AlignedPair | AlignedTriple => aligned::find(board, rung),
            XCycle => self.follow_leads()?.or_else(|| self.searches.simple.find(&self.board, self.solution)),
            // These share the rung of the technique before them.
            UniqueLoop | YCycle | XChain | Cycle | ForcingChain => None,
            MultipleChains => self.searches.multiple.find(board),
            Nishio | DynamicChains | DynamicPlus | NestedChains | NestedMultiple | NestedDynamic
            | NestedPlus => self.search(rung)?,
        })
    }

    fn search(&mut self, technique: Technique) -> Result<Option<Step>, Stop> {
        let forcing = &mut self.searches.forcing;
        self.leads = forcing.search(&self.board, technique, self.tenths, &mut self.work)?;
        self.leads.reverse();
        let Some(easiest) = self.leads.pop() else { return Ok(None) };
        Ok(forcing.prove(&self.board, easiest, &mut self.work)?.map(|proof| proof.step))
    }

    fn follow_leads(&mut self) -> Result<Option<Step>, Stop> {
        while let Some(lead) = self.leads.pop() {
            let proof = self.searches.forcing.prove(&self.board, lead, &mut self.work)?;
            if let Some(proof) = proof.filter(|proof| proof.step.tenths <= self.tenths) {
                return Ok(Some(proof.step));
            }
        }
        Ok(None)
    }
}
