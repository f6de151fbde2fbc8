//! Stack-copy backtracking with one search in each lane, for every SIMD engine.
//!
//! In a *round*, a [`Kernel`] deduces in all lanes at once. Then each lane that is done with that takes one step:
//! it guesses, hands in a solution, or goes back to the top of its stack.

use super::crew::{Crew, Stack, all_in, lanes_in};
use super::driver::{Driver, Node};
use crate::cancel::{Cancel, Cancelled};
use fearless_simd::Simd;
use fearless_simd_macros::simd;

/// Sets of busy lanes, by what a round left in them. A lane in none of them is still making progress.
pub(crate) struct Outcome<const WORDS: usize> {
    pub solved: [u64; WORDS],
    /// A solution or a contradiction: this branch is done.
    pub over: [u64; WORDS],
    /// Open cells, and little hope from another round.
    pub stalled: [u64; WORDS],
}

/// The vector half of an engine, with a grid in each lane.
pub(crate) trait Kernel<const WORDS: usize> {
    type Node: Node;
    /// Under 64, or a multiple of it.
    const LANES: usize;
    /// So many rounds take about a tenth of a millisecond.
    const ROUNDS_PER_POLL: u32;
    /// If searches are not shared, idle lanes wait for a stuck one. Its time then counts up to this many times over
    /// towards pruning it.
    const MOST_WASTED_LANES: usize = 4;

    /// Copies a lane's grid out.
    fn get(&self, lane: usize, grid: &mut Self::Node);

    fn set(&mut self, lane: usize, grid: &Self::Node);

    fn deduce(&mut self, busy: [u64; WORDS]) -> Outcome<WORDS>;

    /// Tries one digit in a stalled lane, and stacks the other ways.
    fn guess(&mut self, lane: usize, stack: &mut Stack<'_, Self::Node>);
}

/// Runs until `driver` has no more searches, or pauses.
#[inline(always)]
pub(crate) fn run<S: Simd, K: Kernel<WORDS>, D: Driver<K::Node>, const WORDS: usize>(
    simd: S,
    kernel: &mut K,
    crew: &mut Crew<K::Node, WORDS>,
    cancel: &Cancel,
    driver: &mut D,
) -> Result<(), Cancelled> {
    for until_poll in (0..K::ROUNDS_PER_POLL).rev().cycle() {
        let is_drained = !fill(simd, kernel, crew, driver);
        if crew.busy == [0; WORDS] {
            break;
        }
        if D::SHARE && is_drained {
            crew.share(kernel, |ticket, taker| driver.split(ticket, taker));
        }
        let outcome = kernel.deduce(crew.busy);
        crew.rounds += 1;
        crew.guesses += outcome.stalled.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        let ended = hand_in(simd, kernel, crew, driver, &outcome.solved);
        guess(simd, kernel, crew, driver, &outcome.stalled);
        go_back(simd, kernel, crew, driver, &outcome.over, &ended);
        if until_poll == 0 {
            if cancel.is_set() || driver.pause(&crew.busy) {
                break;
            }
            let wasted_lanes = if D::SHARE {
                1
            } else {
                (K::LANES / all_in(crew.busy).count().max(1)).min(K::MOST_WASTED_LANES)
            };
            let may_prune = |ticket| !cancel.is_set() && driver.may_prune(ticket);
            let ended = crew.free_stuck_lanes(wasted_lanes as u32 * K::ROUNDS_PER_POLL, kernel, &may_prune);
            all_in(ended).for_each(|lane| driver.ended(crew.ticket(lane)));
        }
    }
    for lane in all_in(crew.busy) {
        let (ticket, mut grid) = (crew.ticket(lane), K::Node::BLANK);
        kernel.get(lane, &mut grid);
        driver.leftover(ticket, &grid);
        crew.stacked(K::LANES, lane).for_each(|part| driver.leftover(ticket, part));
    }
    crew.dismiss();
    cancel.check()
}

/// Starts a search in each idle lane. Returns whether there were enough.
///
/// Each loop over the lanes is a function of its own, so that it has the registers to itself.
#[inline(never)]
#[simd]
fn fill<S: Simd, K: Kernel<WORDS>, D: Driver<K::Node>, const WORDS: usize>(
    simd: S,
    kernel: &mut K,
    crew: &mut Crew<K::Node, WORDS>,
    driver: &mut D,
) -> bool {
    let mut first = K::Node::BLANK;
    for word in 0..K::LANES.div_ceil(64) {
        for lane in lanes_in(word, crew.idle(word, K::LANES)) {
            let mut stack = crew.stack(K::LANES, lane, 0);
            let Some(ticket) = driver.start(simd, &mut first, &mut stack) else { return false };
            let top = stack.top;
            kernel.set(lane, &first);
            crew.begin(lane, ticket, top);
        }
    }
    true
}

/// Returns the lanes that end with their solution. A solution may end other lanes too, so later steps ask who is busy.
#[inline(never)]
#[simd]
fn hand_in<S: Simd, K: Kernel<WORDS>, D: Driver<K::Node>, const WORDS: usize>(
    simd: S,
    kernel: &mut K,
    crew: &mut Crew<K::Node, WORDS>,
    driver: &mut D,
    solved: &[u64; WORDS],
) -> [u64; WORDS] {
    let (mut ended, mut solution) = ([0; WORDS], K::Node::BLANK);
    for word in 0..K::LANES.div_ceil(64) {
        let mut goes_on = 0;
        for lane in lanes_in(word, solved[word]) {
            if crew.is_busy(lane) {
                kernel.get(lane, &mut solution);
                let next = driver.solution(simd, crew.ticket(lane), &solution);
                if !crew.has_ended(lane, next) {
                    goes_on |= 1 << (lane % 64);
                }
            }
        }
        ended[word] = solved[word] ^ goes_on;
    }
    ended
}

#[inline(never)]
#[simd]
fn guess<S: Simd, K: Kernel<WORDS>, D: Driver<K::Node>, const WORDS: usize>(
    _simd: S,
    kernel: &mut K,
    crew: &mut Crew<K::Node, WORDS>,
    driver: &mut D,
    stalled: &[u64; WORDS],
) {
    for (word, stalled) in stalled[..K::LANES.div_ceil(64)].iter().enumerate() {
        for lane in lanes_in(word, stalled & crew.busy[word]) {
            if driver.guess(crew.ticket(lane)) {
                let top = crew.lane(lane).top;
                let mut stack = crew.stack(K::LANES, lane, top);
                kernel.guess(lane, &mut stack);
                crew.lane(lane).top = stack.top;
            } else {
                crew.end(word, 1 << (lane % 64), |ticket| driver.ended(ticket));
            }
        }
    }
}

#[inline(never)]
#[simd]
fn go_back<S: Simd, K: Kernel<WORDS>, D: Driver<K::Node>, const WORDS: usize>(
    _simd: S,
    kernel: &mut K,
    crew: &mut Crew<K::Node, WORDS>,
    driver: &mut D,
    over: &[u64; WORDS],
    ended: &[u64; WORDS],
) {
    for word in 0..K::LANES.div_ceil(64) {
        let spent = crew.backtrack(word, over[word] & crew.busy[word] & !ended[word], kernel);
        crew.end(word, ended[word] | spent, |ticket| driver.ended(ticket));
    }
}
