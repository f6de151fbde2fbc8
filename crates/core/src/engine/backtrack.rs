//! Stack-copy backtracking with one search in each lane, for every SIMD engine.
//!
//! In a *round*, a [`Kernel`] deduces in all lanes at once. Then each lane that is done with that takes one step:
//! it guesses, hands in a solution, or goes back to the top of its stack.

use super::crew::{Crew, Stacks, all_in, lanes_in};
use super::driver::{Driver, Node};
use crate::cancel::Cancel;
use fearless_simd::Simd;
use fearless_simd_macros::simd;
use std::borrow::Borrow;
use std::cell::RefCell;

/// Sets of busy lanes, by what a round left in them. A lane in none of them is still making progress.
pub(crate) struct Outcome<const WORDS: usize> {
    pub solved: [u64; WORDS],
    /// A solution or a contradiction: this branch is done.
    pub over: [u64; WORDS],
    /// Open cells, and little hope from another round.
    pub stalled: [u64; WORDS],
}

/// The vector half of an engine, with its grids and stacks.
pub(crate) trait Kernel<const WORDS: usize>: Stacks {
    type Node: Node;
    /// Under 64, or a multiple of it.
    const LANES: usize;
    /// So many rounds take about a tenth of a millisecond.
    const ROUNDS_PER_POLL: u32;
    /// If searches are not shared, idle lanes wait for a stuck one. Its time then counts up to this many times over
    /// towards pruning it.
    const MOST_WASTED_LANES: usize = 4;

    /// A lane's grid. One that is too large to return cheaply is lent.
    fn get(&mut self, lane: usize) -> impl Borrow<Self::Node>;

    fn set(&mut self, lane: usize, node: &Self::Node);

    fn entry(&mut self, lane: usize, depth: usize) -> &mut Self::Node;

    fn deduce(&mut self, busy: [u64; WORDS]) -> Outcome<WORDS>;

    /// Tries one digit in a stalled lane, and stacks the other ways from `top` on. Returns the new top.
    fn guess(&mut self, lane: usize, top: u16) -> u16;
}

/// Runs until `driver` has no more searches, or pauses. Lanes that are busy already go on.
#[inline(always)]
pub(crate) fn run<S: Simd, K: Kernel<WORDS>, D: Driver<K::Node>, const WORDS: usize>(
    simd: S,
    kernel: &mut K,
    crew: &mut Crew<WORDS>,
    cancel: &Cancel,
    driver: &mut D,
) {
    for until_poll in (0..K::ROUNDS_PER_POLL).rev().cycle() {
        let is_drained = !fill(simd, kernel, crew, driver);
        if crew.busy == [0; WORDS] {
            return;
        }
        if D::SHARE && is_drained {
            crew.share(K::LANES, kernel, |ticket, taker| driver.split(ticket, taker));
        }
        crew.rounds += 1;
        let outcome = kernel.deduce(crew.busy);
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
            // Pruning both asks the driver and tells it, but never at once.
            let driver = RefCell::new(&mut *driver);
            crew.free_stuck_lanes(
                wasted_lanes as u32 * K::ROUNDS_PER_POLL,
                kernel,
                &|ticket| !cancel.is_set() && RefCell::borrow(&driver).may_prune(ticket),
                &mut |ticket| driver.borrow_mut().ended(ticket),
            );
        }
    }
    for lane in all_in(crew.busy) {
        driver.leftover(crew.ticket(lane), kernel.get(lane).borrow());
        for depth in (crew.lane(lane).bottom..crew.lane(lane).top).rev() {
            driver.leftover(crew.ticket(lane), kernel.entry(lane, depth.into()));
        }
    }
    crew.dismiss();
}

/// Starts a search in each idle lane. Returns whether there were enough.
///
/// Each loop over the lanes is a function of its own, so that it has the registers to itself.
#[inline(never)]
#[simd]
fn fill<S: Simd, K: Kernel<WORDS>, D: Driver<K::Node>, const WORDS: usize>(
    simd: S,
    kernel: &mut K,
    crew: &mut Crew<WORDS>,
    driver: &mut D,
) -> bool {
    let mut first = K::Node::BLANK;
    for word in 0..K::LANES.div_ceil(64) {
        for lane in lanes_in(word, crew.idle(word, K::LANES)) {
            let Some(start) = &driver.start(simd, lane, &mut first) else { return false };
            kernel.set(lane, &first);
            crew.begin(lane, start.ticket);
            if let Some(second) = &start.second {
                *kernel.entry(lane, 0) = *second;
                crew.lane(lane).top = 1;
            }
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
    crew: &mut Crew<WORDS>,
    driver: &mut D,
    solved: &[u64; WORDS],
) -> [u64; WORDS] {
    let mut ended = [0; WORDS];
    for word in 0..K::LANES.div_ceil(64) {
        let mut goes_on = 0;
        for lane in lanes_in(word, solved[word]) {
            if crew.is_busy(lane) {
                let next = driver.solution(simd, crew.ticket(lane), kernel.get(lane).borrow());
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
    crew: &mut Crew<WORDS>,
    driver: &mut D,
    stalled: &[u64; WORDS],
) {
    for (word, stalled) in stalled[..K::LANES.div_ceil(64)].iter().enumerate() {
        for lane in lanes_in(word, stalled & crew.busy[word]) {
            if driver.guess(crew.ticket(lane)) {
                crew.lane(lane).top = kernel.guess(lane, crew.lane(lane).top);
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
    crew: &mut Crew<WORDS>,
    driver: &mut D,
    over: &[u64; WORDS],
    ended: &[u64; WORDS],
) {
    for word in 0..K::LANES.div_ceil(64) {
        let spent = crew.backtrack(word, over[word] & crew.busy[word] & !ended[word], kernel);
        crew.end(word, ended[word] | spent, |ticket| driver.ended(ticket));
    }
}

/// An entry of stacks that have room for all their levels, but touch only the memory that they use.
#[inline(always)]
pub(crate) fn entry<N: Node>(stacks: &mut Vec<N>, at: usize) -> &mut N {
    #[cold]
    fn grow<N: Node>(stacks: &mut Vec<N>, length: usize) {
        stacks.resize(length, N::BLANK);
    }
    if at >= stacks.len() {
        grow(stacks, at + 1);
    }
    &mut stacks[at]
}
