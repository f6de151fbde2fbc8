//! Stack-copy backtracking with one search in each lane.
//!
//! What a lane does in a round depends on its own grid alone. So a search takes the same path whatever
//! the width of the vectors and whatever the other lanes hold, and any stack entry can go on in any lane.

use super::backend::{Backend, MAX_LANES};
use super::candidates::{ALL, BLOCKS, Block, Candidates};
use super::choose::{Census, choose, count, covered};
use super::propagate::propagate;
use super::tiles::{Cells, Tiles, load, store};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// A lane guesses when its last sweep narrowed at most this many triads.
const STALLED: u16 = 2;
/// Rounds between two calls of [`Work::pause`]: about a tenth of a millisecond.
const ROUNDS_PER_POLL: u32 = 64;
/// A guess fills a cell, so no stack is deeper than this.
const MAX_DEPTH: usize = 81;

/// Feeds the lanes and takes what they find. A search is known by its slot, a number under [`MAX_LANES`].
pub(crate) trait Work {
    /// Whether lanes that get no search of their own take over parts of the others. If so, `start` is
    /// not called again once it has given `None`, and a slot's solutions come in any order.
    const SHARE: bool;

    /// The next search for a slot, whose last one has ended.
    fn start<S: Simd>(&mut self, simd: S, slot: usize) -> Option<Candidates>;

    fn solution<S: Simd>(&mut self, simd: S, slot: usize, solution: &Candidates) -> Then;

    /// Whether to stop now, and hand all that is unfinished to `leftover`.
    fn pause(&mut self) -> bool;

    /// Takes a part of a search that will not be run. A lane's parts come in depth-first order.
    fn leftover(&mut self, _slot: usize, _part: &Candidates) {}

    /// Picks the digit to try first among a cell's candidates.
    #[inline(always)]
    fn guess(&mut self, _slot: usize, _cell: usize, mask: u16) -> u16 {
        mask & mask.wrapping_neg()
    }
}

/// What follows a solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Then {
    Continue,
    /// Look only for solutions that come before this one in depth-first order.
    /// The last to be found is then the first, however the search was shared.
    OnlyEarlier,
    Stop,
    /// Stop, and hand the rest of this lane's search to [`Work::leftover`].
    Suspend,
}

/// Iterates over a set of lanes.
struct Each(u64);

impl Iterator for Each {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then(|| self.0.trailing_zeros() as usize % MAX_LANES);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}

/// All the memory that searches need.
pub(crate) struct Search {
    tiles: Tiles,
    /// Grids by depth, then lane, so that the shallow levels in use stay together in cache.
    /// Plain blocks let the allocator hand out zeroed pages, of which few are ever touched.
    stacks: Vec<Block>,
    /// A lane's stack holds the entries from `bottom` up to `top`. Other lanes took those below.
    bottom: [u8; MAX_LANES],
    top: [u8; MAX_LANES],
    /// How many guesses lie above the grid that a lane started from.
    height: [u8; MAX_LANES],
    /// The search that each lane works for.
    slot: [u8; MAX_LANES],
    /// The lanes whose parts of the same search come later in depth-first order, and the lanes that have
    /// any other part of it.
    later: [u32; MAX_LANES],
    team: [u32; MAX_LANES],
}

impl Search {
    pub fn new() -> Search {
        Search {
            tiles: Tiles::new(),
            stacks: vec![[0; 8]; MAX_DEPTH * MAX_LANES * BLOCKS],
            bottom: [0; MAX_LANES],
            top: [0; MAX_LANES],
            height: [0; MAX_LANES],
            slot: [0; MAX_LANES],
            later: [0; MAX_LANES],
            team: [0; MAX_LANES],
        }
    }

    /// Runs until `work` has no more searches, or pauses.
    #[inline(always)]
    pub fn run<B: Backend, W: Work>(&mut self, backend: B, work: &mut W) {
        run(backend, self, work);
    }

    /// Sweeps, then takes each busy lane one step on: a guess, a backtrack or a solution.
    /// Returns the lanes that have nothing left to do.
    #[inline(always)]
    fn round<B: Backend>(
        &mut self,
        backend: B,
        vectors: &mut Vectors<B>,
        busy: u64,
        work: &mut impl Work,
    ) -> u64 {
        let found = examine(backend, &mut self.tiles, vectors, busy);
        for lane in Each(found.stalled) {
            self.guess::<B>(lane, usize::from(found.choice[lane] & 127), work);
        }
        let mut ended = 0;
        for lane in Each(found.solved) {
            if ended & 1 << lane != 0 {
                continue;
            }
            let slot = usize::from(self.slot[lane]) % MAX_LANES;
            match work.solution(backend.token(), slot, &self.tiles.get::<B>(lane)) {
                Then::Continue => continue,
                Then::OnlyEarlier => ended |= u64::from(self.later[lane]),
                Then::Stop => ended |= u64::from(self.team[lane]),
                Then::Suspend => self.hand_over_stack::<B>(lane, work),
            }
            ended |= 1 << lane;
        }
        for lane in Each(found.over & !ended) {
            if self.top[lane] == self.bottom[lane] {
                ended |= 1 << lane;
            } else {
                self.top[lane] -= 1;
                let saved = Candidates(*self.entry::<B>(lane, self.top[lane]));
                self.tiles.set::<B>(lane, &saved);
            }
        }
        ended
    }

    #[inline(always)]
    fn entry<B: Backend>(&mut self, lane: usize, depth: u8) -> &mut [Block; BLOCKS] {
        &mut self.stacks.as_chunks_mut().0[usize::from(depth) * B::V::LEN + lane]
    }

    /// Tries one of a cell's digits, and stacks a copy of the grid with the others.
    #[inline(always)]
    fn guess<B: Backend>(&mut self, lane: usize, cell: usize, work: &mut impl Work) {
        let mask = *self.tiles.cell::<B>(lane, cell);
        let tried = work.guess(usize::from(self.slot[lane]) % MAX_LANES, cell, mask);
        let copy = self.tiles.get::<B>(lane);
        *self.tiles.cell::<B>(lane, cell) = tried;
        let saved = self.entry::<B>(lane, self.top[lane]);
        *saved = copy.0;
        saved[cell / 8][cell % 8] = mask ^ tried;
        // A filled cell can win the choice over cells of nine candidates. Then there is nothing to keep.
        self.top[lane] += u8::from(mask != tried);
    }

    #[inline(always)]
    fn begin<B: Backend>(&mut self, lane: usize, slot: u8, grid: &Candidates) {
        self.tiles.set::<B>(lane, grid);
        (self.bottom[lane], self.top[lane], self.height[lane], self.slot[lane]) = (0, 0, 0, slot);
        (self.later[lane], self.team[lane]) = (0, 0);
    }

    /// Gives idle lanes the oldest stack entries of busy ones, the largest parts first.
    /// Returns the lanes that are busy afterwards.
    #[inline(always)]
    fn share<B: Backend>(&mut self, mut busy: u64, idle: u64) -> u64 {
        for lane in 0..MAX_LANES {
            self.later[lane] &= busy as u32;
            self.team[lane] &= busy as u32;
        }
        for taker in Each(idle) {
            let mut best = u16::MAX;
            for lane in 0..B::V::LEN {
                let spare = (busy >> lane & 1 != 0) & (self.bottom[lane] < self.top[lane]);
                let key = u16::from(self.height[lane].saturating_add(self.bottom[lane])) << 8 | lane as u16;
                best = best.min(if spare { key } else { u16::MAX });
            }
            if best == u16::MAX {
                break;
            }
            let giver = usize::from(best) % MAX_LANES;
            let part = Candidates(*self.entry::<B>(giver, self.bottom[giver]));
            self.bottom[giver] += 1;
            self.begin::<B>(taker, self.slot[giver], &part);
            self.height[taker] = self.height[giver].saturating_add(self.bottom[giver]);
            // The part follows all that the giver keeps, and precedes all that followed the giver.
            let (later, team) = (self.later[giver], self.team[giver] | 1 << giver);
            for lane in 0..B::V::LEN {
                self.team[lane] |= (team >> lane & 1) << taker;
                self.later[lane] |= ((team & !later) >> lane & 1) << taker;
            }
            (self.later[taker], self.team[taker]) = (later, team);
            busy |= 1 << taker;
        }
        busy
    }

    #[inline(always)]
    fn hand_over_stack<B: Backend>(&mut self, lane: usize, work: &mut impl Work) {
        for depth in (self.bottom[lane]..self.top[lane]).rev() {
            work.leftover(usize::from(self.slot[lane]), &Candidates(*self.entry::<B>(lane, depth)));
        }
    }
}

#[simd]
fn run<B: Backend, W: Work>(backend: B, search: &mut Search, work: &mut W) {
    let every_lane = (1 << B::V::LEN) - 1;
    let mut vectors = Vectors { cells: [backend.splat(ALL); _], census: Census::new(backend.splat(0)) };
    let (mut busy, mut ended, mut drained) = (0, every_lane, false);
    for round in (0..ROUNDS_PER_POLL).cycle() {
        for lane in Each(ended) {
            if W::SHARE && drained {
                break;
            }
            if let Some(grid) = work.start(backend.token(), lane) {
                search.begin::<B>(lane, lane as u8, &grid);
                busy |= 1 << lane;
            } else {
                drained = true;
            }
        }
        if busy == 0 {
            return;
        }
        if W::SHARE && drained && busy != every_lane {
            busy = search.share::<B>(busy, every_lane ^ busy);
        }
        if round == 0 && work.pause() {
            break;
        }
        ended = search.round(backend, &mut vectors, busy, work);
        busy &= !ended;
    }
    for lane in Each(busy) {
        work.leftover(usize::from(search.slot[lane]), &search.tiles.get::<B>(lane));
        search.hand_over_stack::<B>(lane, work);
    }
}

/// The scratch vectors of a round.
struct Vectors<B: Backend> {
    cells: Cells<B>,
    census: Census<B::V>,
}

/// Sets of lanes, by what the sweeps left in them. A busy lane in none of them is still making progress.
struct Found<V> {
    /// A solution.
    solved: u64,
    /// A solution or a contradiction: this branch is done.
    over: u64,
    /// Open cells, and little hope from another round.
    stalled: u64,
    choice: V,
}

/// The vector half of a round. It is the same for all work, so it is compiled once for each back end.
#[inline(never)]
#[simd]
fn examine<B: Backend>(backend: B, tiles: &mut Tiles, vectors: &mut Vectors<B>, busy: u64) -> Found<B::V> {
    let Vectors { cells, census } = vectors;
    load(backend, tiles, cells);
    let swept = propagate(backend, cells);
    let (empty, filled) = count(backend, cells, census);
    let sound = swept.fit.simd_eq(ALL) & swept.most.simd_le(3 << B::TALLY_SHIFT);
    let alive = busy & sound.to_bitmask() & !empty;
    let solved = if alive & filled == 0 { 0 } else { alive & filled & covered(backend, cells) };
    let stalled = alive & !filled & swept.narrowed.simd_le(STALLED).to_bitmask();
    let choice = if stalled == 0 { swept.fit } else { choose(backend, census) };
    store(backend, cells, tiles);
    Found { solved, over: busy & (!alive | filled), stalled, choice }
}
