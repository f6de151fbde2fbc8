//! The graph that static chains walk.

use crate::steps::board::{Board, count, lowest};
use crate::steps::set::CandidateSet;
use crate::steps::terms::{Candidate, Constraint};

/// Which links a chain may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// It stays on one digit.
    X,
    /// Its strong links are cells with two digits.
    Y,
    Any,
}

/// A strong link, in one direction: if `from` is false, `to` is true.
#[derive(Clone, Copy)]
pub(super) struct Strong {
    pub from: Candidate,
    pub to: Candidate,
    pub constraint: Constraint,
}

/// For each candidate, the strong links that its truth sets off: those that start at one of its rivals.
#[derive(Default)]
pub(super) struct Links {
    /// The candidates that have a strong link.
    pub ends: CandidateSet,
    /// For each of those, how many it has, and which.
    strong: Vec<(u8, [Strong; 4])>,
    /// For each candidate that has been connected, its part of `next`.
    ranges: Vec<(u32, u32)>,
    next: Vec<Strong>,
}

impl Links {
    /// Finds the strong links of a board, and connects their ends.
    pub fn build(&mut self, board: &Board, kind: Kind) {
        let unused = Strong { from: Candidate(0), to: Candidate(0), constraint: Constraint(0) };
        self.strong.resize(Candidate::COUNT, (0, [unused; 4]));
        self.ranges.resize(Candidate::COUNT, (0, 0));
        self.ends = CandidateSet::EMPTY;
        self.next.clear();
        let constraints = match kind {
            Kind::X => 81..324,
            Kind::Y => 0..81,
            Kind::Any => 0..324,
        };
        for constraint in constraints.map(Constraint).filter(|&c| count(board.options(c)) == 2) {
            let options = board.options(constraint);
            let [a, b] = [options, options & (options - 1)].map(|options| constraint.member(lowest(options)));
            self.add(Strong { from: a, to: b, constraint });
            self.add(Strong { from: b, to: a, constraint });
        }
        self.ends.iter().for_each(|end| self.connect(end, kind));
    }

    fn add(&mut self, link: Strong) {
        let (known, links) = &mut self.strong[link.from.index()];
        if !self.ends.contains(link.from) {
            self.ends.insert(link.from);
            *known = 0;
        }
        // Two cells of a triad can be linked by both their box and their line.
        if links[..usize::from(*known)].iter().all(|other| other.to != link.to) {
            links[usize::from(*known)] = link;
            *known += 1;
        }
    }

    fn connect(&mut self, candidate: Candidate, kind: Kind) {
        let start = self.next.len() as u32;
        for rival in (self.ends & *candidate.rivals()).iter() {
            if kind != Kind::X || rival.digit() == candidate.digit() {
                let (known, links) = &self.strong[rival.index()];
                self.next.extend(links[..usize::from(*known)].iter().filter(|link| link.to != candidate));
            }
        }
        self.ranges[candidate.index()] = (start, self.next.len() as u32);
    }

    /// The strong links that start at an end.
    pub fn from(&self, end: Candidate) -> &[Strong] {
        let (known, links) = &self.strong[end.index()];
        &links[..usize::from(*known)]
    }

    /// The strong links that follow if an end is true.
    pub fn after(&self, end: Candidate) -> &[Strong] {
        let (start, end) = self.ranges[end.index()];
        &self.next[start as usize..end as usize]
    }
}
