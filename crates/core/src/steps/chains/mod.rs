//! The techniques that follow assumptions.
//!
//! A *claim* says that a candidate is true or that it is false. Two rules lead from claim to claim:
//!
//! ```text
//!   a is true                          ──►  each rival of a is false
//!   all other options of a constraint
//!   are false                          ──►  its last option is true
//! ```
//!
//! A *static* chain uses the second rule only where a constraint has two options on the board, a *strong
//! link*, so each claim has one cause and the chain is a path ([`simple`], [`multiple`]). A *dynamic* chain
//! remembers what it has found false ([`trial`], [`forcing`]), and a *nested* one may call on other techniques.
//!
//! The *length* of a step is the number of claims that it needs, and its rating grows with the length.

pub(super) mod forcing;
mod links;
pub(super) mod multiple;
mod nested;
pub(super) mod simple;
mod trial;

use super::set::CandidateSet;
use super::step::{Cause, Link, Premise, Step};
use super::technique::Technique;
use super::terms::Candidate;
use std::ops::Not;

/// That a candidate is true, or that it is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Claim(u16);

impl Claim {
    const COUNT: usize = 2 * Candidate::COUNT;

    fn new(candidate: Candidate, holds: bool) -> Claim {
        Claim(candidate.0 << 1 | u16::from(holds))
    }

    fn candidate(self) -> Candidate {
        Candidate(self.0 >> 1)
    }

    fn holds(self) -> bool {
        self.0 & 1 != 0
    }

    fn index(self) -> usize {
        self.0.into()
    }

    fn link(self, cause: Cause) -> Link {
        Link { candidate: self.candidate(), holds: self.holds(), cause }
    }
}

impl Not for Claim {
    type Output = Claim;

    fn not(self) -> Claim {
        Claim(self.0 ^ 1)
    }
}

/// A step made of chains, and its length.
pub(super) struct Proof {
    pub step: Step,
    length: u32,
}

impl Proof {
    fn new(
        technique: Technique,
        claim: Claim,
        premises: Vec<Premise>,
        chains: Vec<Vec<Link>>,
        length: u32,
    ) -> Proof {
        let mut step = Step { chains, ..Step::removing(technique, CandidateSet::EMPTY, premises) };
        let conclusions = if claim.holds() { &mut step.places } else { &mut step.removes };
        conclusions.push(claim.candidate());
        Proof { step: step.harder_by(tenths_for_length(length)), length }
    }
}

/// The greatest length that adds this many tenths to a rating: 2 more than 4, 6, 8, 12, 16, 24, 32 and so on.
fn longest_within(tenths: usize) -> u32 {
    2 + ([4, 6][tenths % 2] << (tenths / 2).min(24))
}

/// What a step's length adds to its rating.
fn tenths_for_length(length: u32) -> usize {
    (0..48).take_while(|&tenths| length > longest_within(tenths)).count()
}
