//! Following one assumption as far as it goes, and counting the claims that a result needs.
//!
//! Claims are followed breadth first, the true ones before the false. Each keeps the first cause that is found
//! for it, and the trial ends at the first contradiction. That order decides the lengths, and so the ratings.

use super::Claim;
use super::nested::{Inner, Nested};
use crate::bits::Ones;
use crate::steps::board::{Board, count, lowest};
use crate::steps::set::CandidateSet;
use crate::steps::step::{Cause, Link};
use crate::steps::technique::Technique;
use crate::steps::terms::{Candidate, Constraint};
use crate::steps::work::{Stop, Work};

#[derive(Clone, Copy)]
enum Why {
    Assumed,
    Rival(Candidate),
    LastOption(Constraint),
    /// By the inner step of this number.
    Inner(u16),
}

#[derive(Clone, Copy)]
struct Node {
    claim: Claim,
    why: Why,
    /// The claims on one path to here. The length is no less.
    depth: u16,
    /// The length of its proof, once that has been counted.
    length: Option<u32>,
}

/// What is shared by all trials on one board.
pub(super) struct Context<'a> {
    pub board: &'a Board,
    pub technique: Technique,
    pub nested: &'a mut Nested,
    pub work: &'a mut Work,
}

#[derive(Default)]
pub(super) struct Trial {
    nodes: Vec<Node>,
    /// For each claim that has been made, its node.
    places: Vec<u16>,
    /// The candidates found false, and those found true. The claim that ends the trial is not among them.
    pub found: [CandidateSet; 2],
    /// Two claims that contradict each other.
    pub contradiction: Option<[Claim; 2]>,
    inner: Inner,
    /// The nodes that the last proof traced needs, as a list and as marks.
    needed: Vec<u16>,
    is_needed: Vec<bool>,
}

impl Trial {
    pub fn run(&mut self, context: &mut Context, assumption: Claim) -> Result<(), Stop> {
        context.work.spend(1)?;
        self.places.resize(Claim::COUNT, 0);
        self.nodes.clear();
        self.inner.clear();
        (self.found, self.contradiction) = ([CandidateSet::EMPTY; 2], None);
        self.add(assumption, Why::Assumed, 1);

        let mut board = *context.board;
        // Nishio stays on one digit, so it leaves out each candidate's first constraint, the cell.
        let skipped = usize::from(context.technique == Technique::Nishio);
        let (mut next_true, mut next_false) = (0, 0);
        loop {
            while self.contradiction.is_none() && next_false < self.nodes.len() {
                let takes_true = next_true < self.nodes.len();
                let next = if takes_true { &mut next_true } else { &mut next_false };
                let Node { claim, depth, .. } = self.nodes[*next];
                *next += 1;
                if claim.holds() == takes_true {
                    self.follow(&mut board, claim, skipped, depth + 1);
                }
            }
            if self.contradiction.is_some() || context.technique < Technique::DynamicPlus {
                return Ok(());
            }
            let known = self.inner.len();
            self.inner.extend(&board, context)?;
            for number in known..self.inner.len() {
                self.add(self.inner.claim(number), Why::Inner(number as u16), 2);
            }
            if next_false == self.nodes.len() {
                return Ok(());
            }
        }
    }

    fn follow(&mut self, board: &mut Board, claim: Claim, skipped: usize, depth: u16) {
        let candidate = claim.candidate();
        if !claim.holds() {
            board.remove(candidate);
        }
        for &(constraint, bit) in &candidate.constraints()[skipped..] {
            let others = board.options(constraint) & !bit;
            if claim.holds() {
                for other in Ones(others) {
                    self.add(Claim::new(constraint.member(other), false), Why::Rival(candidate), depth);
                }
            } else if count(others) == 1 {
                let last = constraint.member(lowest(others));
                self.add(Claim::new(last, true), Why::LastOption(constraint), depth);
            }
        }
    }

    #[inline]
    fn add(&mut self, claim: Claim, why: Why, depth: u16) {
        if self.has(claim) || self.contradiction.is_some() {
            return;
        }
        if self.has(!claim) {
            self.contradiction = Some([!claim, claim]);
        } else {
            self.found[usize::from(claim.holds())].insert(claim.candidate());
        }
        self.places[claim.index()] = self.nodes.len() as u16;
        self.nodes.push(Node { claim, why, depth, length: None });
    }

    fn has(&self, claim: Claim) -> bool {
        self.found[usize::from(claim.holds())].contains(claim.candidate())
    }

    /// A quick lower bound on the length of a claim, if it has been made.
    pub fn depth(&self, claim: Claim) -> Option<u32> {
        self.has(claim).then(|| self.nodes[usize::from(self.places[claim.index()])].depth.into())
    }

    /// The length of the contradiction, if there is one within `most`. As in Sudoku Explainer, a claim that
    /// both of its sides need counts twice, and an inner step once.
    pub fn length_of_contradiction(&mut self, context: &mut Context, most: u32) -> Result<Option<u32>, Stop> {
        let Some(sides) = self.contradiction else { return Ok(None) };
        let Some(together) = self.trace(context, &sides, most)? else { return Ok(None) };
        let mut length = together - self.needed.len() as u32;
        for side in sides {
            self.trace(context, &[side], u32::MAX)?;
            length += self.needed.len() as u32;
        }
        Ok(Some(length).filter(|&length| length <= most))
    }

    /// The claims that a claim needs, itself and those of inner steps included, unless they are over `most`.
    pub fn length(&mut self, context: &mut Context, claim: Claim, most: u32) -> Result<Option<u32>, Stop> {
        let place = usize::from(self.places[claim.index()]);
        if self.nodes[place].length.is_none() {
            self.nodes[place].length = self.trace(context, &[claim], most)?;
        }
        Ok(self.nodes[place].length.filter(|&length| length <= most))
    }

    /// The chain from the assumption to these claims.
    pub fn chain(&mut self, context: &mut Context, claims: &[Claim]) -> Result<Vec<Link>, Stop> {
        self.trace(context, claims, u32::MAX)?;
        self.needed.sort_unstable();
        let link = |&place: &u16| {
            let Node { claim, why, .. } = self.nodes[usize::from(place)];
            Ok(claim.link(match why {
                Why::Assumed => Cause::Assumed,
                Why::Rival(rival) => Cause::Rival(rival),
                Why::LastOption(constraint) => Cause::LastOption(constraint),
                Why::Inner(number) => {
                    Cause::Step(Box::new(self.inner.support(number.into(), context)?.step.clone()))
                }
            }))
        };
        self.needed.iter().map(link).collect()
    }

    /// Collects the nodes that these claims need, and gives their length, unless it is over `most`.
    fn trace(&mut self, context: &mut Context, claims: &[Claim], most: u32) -> Result<Option<u32>, Stop> {
        let Trial { nodes, places, inner, needed, is_needed, .. } = self;
        needed.clear();
        is_needed.clear();
        is_needed.resize(nodes.len(), false);
        let mut need = |needed: &mut Vec<u16>, claim: Claim| {
            let place = places[claim.index()];
            if !std::mem::replace(&mut is_needed[usize::from(place)], true) {
                needed.push(place);
            }
        };
        claims.iter().for_each(|&claim| need(needed, claim));
        let (mut next, mut within_inner_steps) = (0, 0);
        while let Some(&place) = needed.get(next) {
            let Node { claim, why, .. } = nodes[usize::from(place)];
            match why {
                Why::Assumed => {}
                Why::Rival(rival) => need(needed, Claim::new(rival, true)),
                Why::LastOption(constraint) => (context.board.members(constraint))
                    .filter(|&other| other != claim.candidate())
                    .for_each(|other| need(needed, Claim::new(other, false))),
                Why::Inner(number) => {
                    let support = inner.support(number.into(), context)?;
                    within_inner_steps += support.length;
                    support.absent.iter().for_each(|&absent| need(needed, Claim::new(absent, false)));
                }
            }
            if needed.len() as u32 + within_inner_steps > most {
                return Ok(None);
            }
            next += 1;
        }
        Ok(Some(needed.len() as u32 + within_inner_steps))
    }
}
