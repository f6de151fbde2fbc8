//! Frees lanes that are stuck in a large branch without a solution.
//!
//! Each lane counts the time that it has *wasted* since its last solution, and leaves that count to a neighbour
//! when it ends. A *run* is a stretch of a team in which no lane has lately found a solution. Once a run has wasted
//! more than its *patience*, the refuter is asked which of its grids are hopeless.
//!
//! Only grids without a solution are dropped. So pruning changes no result, nor the order of the solutions.

use super::{Crew, Lane, all_in, lanes_in};
use crate::any_grid::MAX_CELLS;
use crate::engine::backtrack::Kernel;
use crate::engine::driver::Node;
use crate::engine::refute::Verdict;

/// A patience of `p` lasts about as long as `2^p` dead ends of the refuter, which may then meet as many.
/// Hardly one of the hardest known puzzles uses up the first.
pub(super) const FIRST_PATIENCE: u8 = 7;
const MOST_PATIENCE: u8 = 14;
/// About the microseconds that a dead end takes the refuter.
const WORK_OF_DEAD_END: u64 = 4;

impl<N: Node, const WORDS: usize> Crew<N, WORDS> {
    /// Call it once in so many `rounds`. It prunes the runs that are stuck, if `may_prune` their ticket.
    /// Returns a set with one lane of each search that this has ended.
    #[inline(never)]
    pub fn free_stuck_lanes(
        &mut self,
        rounds: u32,
        kernel: &mut impl Kernel<WORDS, Node = N>,
        may_prune: &dyn Fn(usize) -> bool,
    ) -> [u64; WORDS] {
        let mut firsts = [0; WORDS];
        for (word, firsts) in firsts.iter_mut().enumerate() {
            for at in lanes_in(word, self.busy[word]) {
                let (least, lane) = (self.rounds_per_dead_end, self.lane(at));
                lane.wasted = if lane.fruitful { 0 } else { lane.wasted.saturating_add(1) };
                lane.fruitful = false;
                // Nearly every lane is alone and far from stuck, and needs no second look.
                let is_stuck = (u64::from(lane.wasted) * u64::from(rounds)) >> lane.patience >= least.into();
                let is_suspect =
                    (usize::from(lane.before) == at) & (is_stuck | (usize::from(lane.after) != at));
                *firsts |= u64::from(is_suspect) << (at % 64);
            }
        }
        let (mut run, mut ended) = ([0; 512], [0; WORDS]);
        for first in all_in(firsts) {
            // The refuter looks at one run of a team, the earliest: a solution there may end the search.
            let (mut length, mut wasted, mut stuck) = (0, 0u64, false);
            let mut next = Some(first);
            while let Some(at) = next {
                next = self.after(at);
                let own = self.lane(at).wasted;
                if own > 0 {
                    (run[length], length, wasted) =
                        (at as u16, length + 1, wasted + u64::from(own) * u64::from(rounds));
                    stuck |= wasted >> self.lane(run[0].into()).patience >= self.rounds_per_dead_end.into();
                } else if stuck {
                    break;
                } else {
                    (length, wasted) = (0, 0);
                }
            }
            let ticket = self.ticket(first);
            if stuck && may_prune(ticket) && self.prune(&run[..length], kernel, &|| may_prune(ticket)) {
                ended[first / 64] |= 1 << (first % 64);
            }
        }
        ended
    }

    /// Drops the hopeless grids from the front of a run. Returns whether its search has no lane left.
    #[cold]
    fn prune<K: Kernel<WORDS, Node = N>>(
        &mut self,
        run: &[u16],
        kernel: &mut K,
        goes_on: &dyn Fn() -> bool,
    ) -> bool {
        let mut patience = self.lane(run[0].into()).patience;
        let run = || run.iter().map(|&lane| usize::from(lane));
        for lane in run() {
            let top = self.lane(lane).top;
            kernel.get(lane, self.stack(K::LANES, lane, top).push());
            self.lane(lane).top += 1;
        }
        let count = run().flat_map(|lane| self.stacked(K::LANES, lane)).count();
        let (masks, dead_ends) =
            (&mut [0; MAX_CELLS][..self.size.cells()], 1 << patience.max(FIRST_PATIENCE));

        // Entries that follow each other are branches of one earlier grid, and their union is that grid or less.
        // So one question settles them all, and bisection finds how far the hopeless ones reach.
        let (mut dropped, mut gave_up, began) = (0, false, self.refuter.work);
        self.refuter.forget();
        while dropped < count && !gave_up {
            let (from, mut doubted) = (dropped, count + 1);
            while dropped + 1 < doubted && goes_on() {
                // All of the run is the most likely answer, and none of it the next.
                let end = match doubted - from {
                    _ if doubted > count => count,
                    _ if dropped == from => from + 1,
                    _ => dropped.midpoint(doubted),
                };
                N::unite(run().flat_map(|lane| self.stacked(K::LANES, lane)).take(end).skip(from), masks);
                match self.refuter.judge(masks, dead_ends) {
                    Verdict::Unsolvable => dropped = end,
                    verdict => (doubted, gave_up) = (end, verdict == Verdict::Unknown),
                }
            }
            if dropped == from {
                break;
            }
        }
        // The lanes now get about as much time as the refuter took, or several times as much: see `rounds_per_dead_end`.
        // One that is hard for the refuter too is left alone for longer and longer.
        let earned = ((self.refuter.work - began) / WORK_OF_DEAD_END).max(1).ilog2() as u8;
        patience =
            if gave_up { earned.max(patience.max(FIRST_PATIENCE) + 1) } else { earned }.min(MOST_PATIENCE);

        let mut is_over = false;
        for at in run() {
            let lane = self.lane(at);
            let gone = dropped.min((lane.top - lane.bottom).into());
            *lane = Lane { top: lane.top - gone as u16, patience, wasted: 0, ..*lane };
            dropped -= gone;
            if lane.top == lane.bottom {
                is_over = self.leave(at);
            } else {
                self.pop(kernel, at);
            }
        }
        is_over
    }
}
