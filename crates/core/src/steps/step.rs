//! One step of a solution, with its reason.

use super::json::as_true;
use super::set::CandidateSet;
use super::technique::Technique;
use super::terms::{Candidate, Cell, Constraint};
use serde::Serialize;

/// One deduction: what it places or removes, and why. It prints as sentences.
///
/// The reason is a pattern, chains, or both. A *pattern* is a few [`Premise`]s that cannot all be met unless
/// the conclusion holds. A *chain* follows an assumption. If there is one chain, it ends in a contradiction.
/// If there are several, their assumptions cover all cases, and each case leads to the conclusion.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The kind of deduction.
    pub technique: Technique,
    /// Its rating in tenths. For chains and uniqueness patterns this grows with their size.
    pub tenths: u8,
    /// The digit that it places, if any. That digit's rivals go too, without being listed in `removes`.
    pub places: Vec<Candidate>,
    /// The candidates that it rules out.
    pub removes: Vec<Candidate>,
    /// The facts that it starts from.
    pub premises: Vec<Premise>,
    /// Its chains. Each starts with its assumption, and each link follows from the links before it.
    pub chains: Vec<Vec<Link>>,
}

impl Step {
    pub(super) fn placing(technique: Technique, placed: Candidate, premises: Vec<Premise>) -> Step {
        Step { places: vec![placed], ..Step::removing(technique, CandidateSet::EMPTY, premises) }
    }

    pub(super) fn removing(technique: Technique, removes: CandidateSet, premises: Vec<Premise>) -> Step {
        let removes = removes.iter().collect();
        Step { technique, tenths: technique.tenths(), places: vec![], removes, premises, chains: vec![] }
    }

    /// The same step, rated higher by some tenths.
    pub(super) fn harder_by(self, tenths: usize) -> Step {
        Step { tenths: self.tenths + tenths as u8, ..self }
    }
}

/// The fact that at least one of some candidates is true.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Premise {
    /// The candidates.
    #[serde(rename = "one_of")]
    pub candidates: Vec<Candidate>,
    /// Why one of them is true.
    pub scope: Scope,
}

/// Why one of a [`Premise`]'s candidates is true.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    /// Without them these cells would hold just two digits, which could swap to give a second solution.
    Loop(Vec<Cell>),
    /// Without them every open constraint would have two options, which never leaves exactly one solution.
    #[serde(serialize_with = "as_true")]
    Grave,
    /// They are all that is left to meet this constraint.
    #[serde(untagged)]
    Constraint(Constraint),
}

/// One statement of a chain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// The candidate that it is about.
    pub candidate: Candidate,
    /// Whether that candidate is true or false.
    pub holds: bool,
    /// How it follows.
    #[serde(flatten)]
    pub cause: Cause,
}

/// How a [`Link`] follows from those before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// It is the chain's assumption.
    #[serde(serialize_with = "as_true")]
    Assumed,
    /// It is false because this candidate is true: another digit of its cell, or its digit in one of its units.
    Rival(Candidate),
    /// It is true because all other options of this constraint are false.
    LastOption(Constraint),
    /// It follows by this step, once the candidates that the chain has found false are gone.
    Step(Box<Step>),
}
