//! Forcing chains and cycles: one path of strong links, each starting at a rival of the last one's end.
//!
//! ```text
//!   a false ══► b true ──► c false ══► d true        so a or d is true, and their common rivals are false
//! ```
//!
//! If `d` is a rival of `a`, the path closes into a cycle. Then `a` and `c` are true, or `b` and `d` are.

use super::links::{Kind, Links, Strong};
use super::{Claim, tenths_for_length};
use crate::steps::board::Board;
use crate::steps::set::CandidateSet;
use crate::steps::step::{Cause, Link, Step};
use crate::steps::technique::Technique;
use crate::steps::terms::Candidate;

/// The search for simple chains. It holds buffers for reuse.
#[derive(Default)]
pub struct Simple {
    links: Links,
    /// The breadth-first search from one start.
    queue: Vec<Visit>,
}

#[derive(Clone, Copy)]
struct Visit {
    link: Strong,
    /// The place in the queue of the link before.
    parent: Option<u16>,
    /// The claims of the path up to here: two for each link.
    claims: u32,
}

struct Found {
    /// Its rating and its length. The least is the easiest.
    cost: (usize, u32),
    technique: Technique,
    path: Vec<Strong>,
    removes: CandidateSet,
}

fn cost(technique: Technique, length: u32) -> (usize, u32) {
    (usize::from(technique.tenths()) + tenths_for_length(length), length)
}

impl Simple {
    /// The easiest chain or cycle. One end of any path is true in the `solution`, so only those are tried.
    pub fn find(&mut self, board: &Board, solution: CandidateSet) -> Option<Step> {
        let mut best: Option<Found> = None;
        for (kind, cycle, chain) in [
            (Kind::X, Technique::XCycle, Some(Technique::XChain)),
            (Kind::Y, Technique::YCycle, None),
            (Kind::Any, Technique::Cycle, Some(Technique::ForcingChain)),
        ] {
            if best.as_ref().is_some_and(|best| best.cost <= cost(cycle, 4)) {
                continue;
            }
            self.links.build(board, kind);
            for start in (self.links.ends & solution).iter() {
                self.search(board, start, kind, cycle, chain, &mut best);
            }
        }
        best.map(Found::step)
    }

    fn search(
        &mut self,
        board: &Board,
        start: Candidate,
        kind: Kind,
        cycle: Technique,
        chain: Option<Technique>,
        best: &mut Option<Found>,
    ) {
        let beats = |best: &Option<Found>, cost| best.as_ref().is_none_or(|best| cost < best.cost);
        let rivals = board.candidates() & *start.rivals();
        self.queue.clear();
        self.queue.extend(self.links.from(start).iter().map(|&link| Visit { link, parent: None, claims: 2 }));
        let mut reached: CandidateSet = self.queue.iter().map(|visit| visit.link.to).collect();
        let (mut place, mut checked) = (0, 0);
        while let Some(&Visit { link: Strong { to: end, .. }, claims, .. }) = self.queue.get(place) {
            if claims > checked && !beats(best, cost(cycle, claims)) {
                return;
            }
            checked = claims;
            let mut offer = |technique, length, removes: CandidateSet| {
                if !removes.is_empty() && beats(best, cost(technique, length)) {
                    let path = self.path(place);
                    *best = Some(Found { cost: cost(technique, length), technique, path, removes });
                }
            };
            if claims >= 4 && rivals.contains(end) {
                offer(cycle, claims, cycle_removes(board, self.ancestors(place)));
            }
            if let Some(chain) = chain {
                // Sudoku Explainer starts and ends the chain at the candidate that it removes.
                let mut removes = rivals & *end.rivals();
                if kind == Kind::X && end == start {
                    removes = removes.iter().filter(|rival| rival.digit() == start.digit()).collect();
                }
                offer(chain, claims + 2, removes);
            }
            for &link in self.links.after(end) {
                if !reached.contains(link.to) {
                    reached.insert(link.to);
                    self.queue.push(Visit { link, parent: Some(place as u16), claims: claims + 2 });
                }
            }
            place += 1;
        }
    }

    /// The path to a place in the queue, backwards.
    fn ancestors(&self, place: usize) -> impl Iterator<Item = Strong> {
        let parent = |visit: &&Visit| Some(&self.queue[usize::from(visit.parent?)]);
        std::iter::successors(Some(&self.queue[place]), parent).map(|visit| visit.link)
    }

    fn path(&self, place: usize) -> Vec<Strong> {
        let mut path: Vec<Strong> = self.ancestors(place).collect();
        path.reverse();
        path
    }
}

/// The candidates outside a cycle's cells that lose their digit in both of its cases.
fn cycle_removes(board: &Board, cycle: impl Iterator<Item = Strong>) -> CandidateSet {
    let (mut if_starts, mut if_ends, mut cells) = (CandidateSet::EMPTY, CandidateSet::EMPTY, 0);
    for link in cycle {
        if_starts |= *link.from.rivals();
        if_ends |= *link.to.rivals();
        cells |= link.from.cell().bit() | link.to.cell().bit();
    }
    (board.candidates() & if_starts & if_ends)
        .iter()
        .filter(|removed| cells & removed.cell().bit() == 0)
        .collect()
}

impl Found {
    /// The two cases are that the start is false, and that it is true.
    fn step(self) -> Step {
        let start = self.path[0].from;
        let mut if_false = vec![Claim::new(start, false).link(Cause::Assumed)];
        follow(&mut if_false, self.path.iter().copied());
        let mut if_true = vec![Claim::new(start, true).link(Cause::Assumed)];
        if !matches!(self.technique, Technique::XChain | Technique::ForcingChain) {
            let backwards =
                self.path[1..].iter().rev().map(|&link| Strong { from: link.to, to: link.from, ..link });
            follow(&mut if_true, backwards);
        }
        let step = Step::removing(self.technique, self.removes, vec![]);
        Step { tenths: self.cost.0 as u8, chains: vec![if_false, if_true], ..step }
    }
}

fn follow(chain: &mut Vec<Link>, path: impl Iterator<Item = Strong>) {
    for link in path {
        if let Some(&Link { candidate, holds: true, .. }) = chain.last() {
            chain.push(Claim::new(link.from, false).link(Cause::Rival(candidate)));
        }
        chain.push(Claim::new(link.to, true).link(Cause::LastOption(link.constraint)));
    }
}
