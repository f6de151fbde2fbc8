//! The steps that a trial takes on its own board when singles have run out.
//!
//! The trial asks one technique after another, and takes all that the first to answer can remove. Proofs of
//! those *inner* steps are made later, and only for the few that turn out to be needed.

use super::forcing::{Forcing, Lead};
use super::multiple::Multiple;
use super::trial::Context;
use super::{Claim, Proof};
use crate::steps::board::Board;
use crate::steps::patterns::{Cover, each_cover};
use crate::steps::set::CandidateSet;
use crate::steps::step::{Cause, Scope, Step};
use crate::steps::technique::Technique::{self, *};
use crate::steps::terms::Candidate;
use crate::steps::work::Stop;
use std::ops::ControlFlow;

/// A look at a whole board for patterns, and one for static chains, cost as much as this many plain trials.
const WORK_OF_PATTERNS: u64 = 2;
const WORK_OF_STATIC_CHAINS: u64 = 10;

/// The searches that inner steps come from.
#[derive(Default)]
pub(super) struct Nested {
    multiple: Multiple,
    forcing: Option<Box<Forcing>>,
}

/// The inner steps of one trial.
#[derive(Default)]
pub(super) struct Inner {
    steps: Vec<InnerStep>,
    covers: Vec<Cover>,
    /// The trial's board at each time that it found some.
    boards: Vec<Board>,
}

struct InnerStep {
    claim: Claim,
    origin: Origin,
    board: usize,
    support: Option<Box<Support>>,
}

#[derive(Clone, Copy)]
enum Origin {
    Cover(usize),
    Static(Technique),
    Dynamic(Lead),
}

/// The proof of an inner step.
pub(super) struct Support {
    pub step: Step,
    /// The length of its chains.
    pub length: u32,
    /// The candidates that the trial had to find false first.
    pub absent: Vec<Candidate>,
}

impl Inner {
    pub fn clear(&mut self) {
        self.steps.clear();
        self.covers.clear();
        self.boards.clear();
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    pub fn claim(&self, number: usize) -> Claim {
        self.steps[number].claim
    }

    /// Adds the steps of the easiest inner technique that has any on the trial's `board`.
    pub fn extend(&mut self, board: &Board, context: &mut Context) -> Result<(), Stop> {
        let known = self.len();
        context.work.spend(WORK_OF_PATTERNS)?;
        for techniques in [&[Pointing, Claiming][..], &[HiddenPair], &[NakedPair], &[XWing]] {
            if self.len() == known {
                techniques.iter().for_each(|&technique| self.add_covers(board, technique));
            }
        }
        match context.technique {
            _ if self.len() > known => {}
            NestedChains | NestedMultiple => self.add_static(board, context)?,
            NestedDynamic | NestedPlus => {
                let inner = if context.technique == NestedPlus { DynamicPlus } else { DynamicChains };
                let forcing = context.nested.forcing.get_or_insert_default();
                for lead in forcing.search(board, inner, u8::MAX, context.work)? {
                    self.add(lead.claim, Origin::Dynamic(lead));
                }
            }
            _ => {}
        }
        if self.len() > known {
            self.boards.push(*board);
        }
        Ok(())
    }

    fn add(&mut self, claim: Claim, origin: Origin) {
        self.steps.push(InnerStep { claim, origin, board: self.boards.len(), support: None });
    }

    fn add_removals(&mut self, removes: CandidateSet, origin: Origin) {
        removes.iter().for_each(|removed| self.add(Claim::new(removed, false), origin));
    }

    fn add_covers(&mut self, board: &Board, technique: Technique) {
        each_cover(board, technique, &mut |cover| {
            self.add_removals(cover.removes, Origin::Cover(self.covers.len()));
            self.covers.push(*cover);
            ControlFlow::Continue(())
        });
    }

    /// Tries forcing chains, and then multiple chains if the outer technique allows them.
    fn add_static(&mut self, board: &Board, context: &mut Context) -> Result<(), Stop> {
        context.nested.multiple.survey(board);
        for technique in [ForcingChain, MultipleChains] {
            context.work.spend(WORK_OF_STATIC_CHAINS)?;
            let removes = context.nested.multiple.removable(board, technique);
            self.add_removals(removes, Origin::Static(technique));
            if !removes.is_empty() || context.technique == NestedChains {
                break;
            }
        }
        Ok(())
    }

    /// Proves an inner step, unless that has been done.
    pub fn support(&mut self, number: usize, context: &mut Context) -> Result<&Support, Stop> {
        let InnerStep { claim, origin, board, support } = &mut self.steps[number];
        if let Some(support) = support {
            return Ok(support);
        }
        let board = &self.boards[*board];
        let proof = match *origin {
            Origin::Cover(cover) => Some(Proof { step: self.covers[cover].step(board), length: 0 }),
            Origin::Static(technique) => context.nested.multiple.prove(board, technique, *claim, u32::MAX),
            Origin::Dynamic(lead) => {
                context.nested.forcing.get_or_insert_default().prove(board, lead, context.work)?
            }
        };
        let Proof { step, length } = proof.expect("it was found on this very board");
        let mut options = CandidateSet::EMPTY;
        collect_options(context.board, &step, &mut options);
        let absent = (options - board.candidates()).iter().collect();
        Ok(support.insert(Box::new(Support { step, length, absent })))
    }
}

/// Adds the options on `board` of every constraint that a step counts the options of.
fn collect_options(board: &Board, step: &Step, options: &mut CandidateSet) {
    for premise in &step.premises {
        if let Scope::Constraint(constraint) = premise.scope {
            board.members(constraint).for_each(|option| options.insert(option));
        }
    }
    for link in step.chains.iter().flatten() {
        match link.cause {
            Cause::LastOption(of) => board.members(of).for_each(|option| options.insert(option)),
            Cause::Step(ref inner) => collect_options(board, inner, options),
            Cause::Assumed | Cause::Rival(_) => {}
        }
    }
}
