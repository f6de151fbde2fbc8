//! Static chains from every option of one constraint to the same claim.
//!
//! Finding what they remove is kept apart from proving it, since a nested search needs proofs for only a few
//! of its removals. Both use the fact that a static chain also holds backwards: "if a, then not b" has the
//! same links as "if b, then not a".

use super::links::{Kind, Links};
use super::{Claim, Proof};
use crate::bits::Ones;
use crate::steps::board::{Board, count, lowest};
use crate::steps::set::CandidateSet;
use crate::steps::step::{Cause, Link, Step};
use crate::steps::technique::Technique;
use crate::steps::terms::{Candidate, Constraint};

/// The search for static chains by cases. It holds buffers for reuse.
#[derive(Default)]
pub struct Multiple {
    links: Links,
    ends: Vec<Candidate>,
    /// For each candidate, those that are false by a static chain if it is true.
    excludes: Vec<CandidateSet>,
    /// The backward search: how each claim was reached, and the claims in that order.
    visits: Vec<Visit>,
    queue: Vec<Claim>,
}

#[derive(Clone, Copy)]
struct Visit {
    parent: Claim,
    /// The constraint that the two claims share.
    constraint: Constraint,
    /// The claims of the path up to here, or 0 if this one has not been reached.
    claims: u16,
}

/// Two cases make one forcing chain, and more make multiple chains.
fn has_cases(technique: Technique, options: u16) -> bool {
    if technique == Technique::ForcingChain { count(options) == 2 } else { count(options) > 2 }
}

impl Multiple {
    /// The shortest step of multiple chains.
    pub fn find(&mut self, board: &Board) -> Option<Step> {
        const TECHNIQUE: Technique = Technique::MultipleChains;
        self.survey(board);
        let removable = self.removable(board, TECHNIQUE);
        let forced =
            self.links.ends.iter().filter(|&end| (board.common_rivals([end]) - removable).is_empty());
        let claims =
            forced.map(|end| Claim::new(end, true)).chain(removable.iter().map(|c| Claim::new(c, false)));
        let mut best: Option<Proof> = None;
        for claim in claims {
            let shorter_than = best.as_ref().map_or(u32::MAX, |best| best.length);
            best = self.prove(board, TECHNIQUE, claim, shorter_than).or(best);
        }
        best.map(|proof| proof.step)
    }

    /// Finds what each end of a strong link excludes.
    pub(super) fn survey(&mut self, board: &Board) {
        self.excludes.resize(Candidate::COUNT, CandidateSet::EMPTY);
        self.visits.resize(Claim::COUNT, Visit { parent: Claim(0), constraint: Constraint(0), claims: 0 });
        self.links.build(board, Kind::Any);
        self.ends.clear();
        self.ends.extend(self.links.ends.iter());
        self.ends.iter().for_each(|end| self.excludes[end.index()] = *end.rivals());
        self.ends.retain(|&end| !self.links.after(end).is_empty());
        loop {
            let mut gained = CandidateSet::EMPTY;
            for &end in &self.ends {
                let mut excludes = self.excludes[end.index()];
                self.links.after(end).iter().for_each(|link| excludes |= self.excludes[link.to.index()]);
                gained |= excludes - self.excludes[end.index()];
                self.excludes[end.index()] = excludes;
            }
            if gained.is_empty() {
                return;
            }
            self.ends.reverse();
        }
    }

    /// What forcing chains, or multiple chains, remove from the board that was surveyed last.
    pub(super) fn removable(&mut self, board: &Board, technique: Technique) -> CandidateSet {
        if technique == Technique::MultipleChains {
            for candidate in (board.candidates() - self.links.ends).iter() {
                let mut excludes = *candidate.rivals();
                for rival in (self.links.ends & *candidate.rivals()).iter() {
                    self.links.from(rival).iter().for_each(|link| excludes |= self.excludes[link.to.index()]);
                }
                self.excludes[candidate.index()] = excludes;
            }
        }
        let mut removable = CandidateSet::EMPTY;
        for constraint in Constraint::all().filter(|&c| has_cases(technique, board.options(c))) {
            removable |=
                board.members(constraint).fold(board.candidates(), |all, c| all & self.excludes[c.index()]);
        }
        removable
    }

    /// The shortest proof of a claim. It assumes the opposite, and looks for a constraint that loses all options.
    pub(super) fn prove(
        &mut self,
        board: &Board,
        technique: Technique,
        claim: Claim,
        shorter_than: u32,
    ) -> Option<Proof> {
        self.queue.drain(..).for_each(|claim| self.visits[claim.index()].claims = 0);
        self.reach(!claim, Visit { parent: !claim, constraint: Constraint(0), claims: 1 });
        let other_cases = if technique == Technique::ForcingChain { 2 } else { 4 };
        let (mut shortest, mut source) = (shorter_than, None);
        let mut place = 0;
        while let Some(&parent) = self.queue.get(place) {
            let claims = self.visits[parent.index()].claims;
            if u32::from(claims) + other_cases >= shortest {
                break;
            }
            for &(constraint, bit) in parent.candidate().constraints() {
                let visit = Visit { parent, constraint, claims: claims + 1 };
                let others = board.options(constraint) & !bit;
                if parent.holds() {
                    Ones(others)
                        .for_each(|other| self.reach(Claim::new(constraint.member(other), false), visit));
                    continue;
                }
                if count(others) == 1 {
                    self.reach(Claim::new(constraint.member(lowest(others)), true), visit);
                }
                if has_cases(technique, others | bit)
                    && let Some(length) =
                        self.length_of_cases(board, constraint).filter(|&length| length < shortest)
                {
                    (shortest, source) = (length, Some(constraint));
                }
            }
            place += 1;
        }
        let chains = board.members(source?).map(|case| self.chain_from(case)).collect();
        Some(Proof::new(technique, claim, vec![board.premise(source?)], chains, shortest))
    }

    fn reach(&mut self, claim: Claim, visit: Visit) {
        if self.visits[claim.index()].claims == 0 {
            self.visits[claim.index()] = visit;
            self.queue.push(claim);
        }
    }

    /// The claims of all paths to a constraint's options, if each has been found false.
    fn length_of_cases(&self, board: &Board, constraint: Constraint) -> Option<u32> {
        let claims = |case| u32::from(self.visits[Claim::new(case, false).index()].claims);
        board.members(constraint).map(|case| Some(claims(case)).filter(|&claims| claims != 0)).sum()
    }

    /// Turns round the path that found a candidate false.
    fn chain_from(&self, case: Candidate) -> Vec<Link> {
        let mut claim = Claim::new(case, false);
        let mut chain = Vec::with_capacity(self.visits[claim.index()].claims.into());
        chain.push((!claim).link(Cause::Assumed));
        while let Visit { parent, constraint, claims: 2.. } = self.visits[claim.index()] {
            let cause =
                if claim.holds() { Cause::LastOption(constraint) } else { Cause::Rival(claim.candidate()) };
            chain.push((!parent).link(cause));
            claim = parent;
        }
        chain
    }
}
