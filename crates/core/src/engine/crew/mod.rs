//! What each lane works on, how idle lanes help busy ones, and how stuck ones are freed. Every engine with lanes
//! keeps a [`Crew`].
//!
//! A lane has a grid, and a stack of the grids that it has put off. An idle lane takes the oldest entry of a busy
//! one. So a search may run as several *parts*, and the lanes that hold them are its *team*. A team is a linked
//! list in depth-first order:
//!
//! ```text
//!  lane 7             lane 2           lane 9          In depth-first order: a b c d e f g.
//!  grid   a    <=>    grid   d   <=>   grid   e        If lane 4 is idle, it takes c, and
//!  stack  b                            stack  f        joins the list between 7 and 2.
//!         c                                   g
//! ```
//!
//! What a lane does with a grid depends on that grid alone. So a search has one tree, however it is shared.

mod prune;
#[cfg(test)]
mod tests;

use super::backtrack::Kernel;
use super::driver::Node;
use super::refute::Refuter;
use crate::any_grid::Size;
use crate::bits::Ones;

/// One lane's stack, to push on.
pub(crate) struct Stack<'a, N> {
    /// The entries of all stacks, and the number of lanes among which they are dealt.
    entries: &'a mut Vec<N>,
    lanes: usize,
    pub lane: usize,
    pub top: u16,
}

impl<N: Node> Stack<'_, N> {
    /// Adds an entry, which the caller must overwrite.
    #[inline(always)]
    pub fn push(&mut self) -> &mut N {
        #[cold]
        fn grow<N: Node>(entries: &mut Vec<N>, length: usize) {
            entries.resize(length, N::BLANK);
        }
        let at = usize::from(self.top) * self.lanes + self.lane;
        if at >= self.entries.len() {
            grow(self.entries, at + 1);
        }
        self.top += 1;
        &mut self.entries[at]
    }
}

/// What follows a solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AfterSolution {
    Continue,
    /// Look only for solutions that come before this one in depth-first order.
    /// The last to be found is then the first, however the search was shared.
    OnlyEarlier,
    Stop,
}

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(crate) struct Lane {
    /// The number by which the driver knows its search.
    pub ticket: u32,
    /// Its stack holds the entries from `bottom` up to `top`. Other lanes took those below.
    pub bottom: u16,
    pub top: u16,
    /// Its neighbours in its team. Where it has none, it names itself.
    before: u16,
    after: u16,
    /// Whether it has found a solution since the last look for stuck lanes.
    pub fruitful: bool,
    /// How long it may go without a solution before it is pruned, and how long it has: see `prune.rs`.
    patience: u8,
    wasted: u16,
}

/// The lanes of one engine. A set of them is `WORDS` words, with a bit for each.
pub(crate) struct Crew<N, const WORDS: usize> {
    lanes: [[Lane; 64]; WORDS],
    /// The stacks' entries by depth, then lane, so that the shallow levels stay together in cache. It grows within its
    /// capacity, and so touches only the memory that it uses.
    entries: Vec<N>,
    pub busy: [u64; WORDS],
    /// The lanes that may have neighbours.
    teamed: [u64; WORDS],
    size: Size,
    /// How many rounds of one lane earn the refuter one dead end. If they cost more, the lanes get more of the time.
    rounds_per_dead_end: u32,
    pub first_patience: u8,
    pub refuter: Refuter,
    /// All the rounds that have been run, and the guesses made in them.
    pub rounds: u64,
    pub guesses: u64,
}

/// The lanes in one word of a set.
#[inline(always)]
pub(crate) fn lanes_in(word: usize, set: u64) -> impl Iterator<Item = usize> {
    Ones(set).map(move |bit| 64 * word + bit % 64)
}

pub(crate) fn all_in<const WORDS: usize>(set: [u64; WORDS]) -> impl Iterator<Item = usize> {
    (0..WORDS).flat_map(move |word| lanes_in(word, set[word]))
}

impl<N: Node, const WORDS: usize> Crew<N, WORDS> {
    /// The stacks never hold more than so many `entries` together.
    pub fn new(size: Size, entries: usize, rounds_per_dead_end: u32) -> Box<Self> {
        Box::new(Crew {
            lanes: [[Lane::default(); 64]; WORDS],
            entries: Vec::with_capacity(entries),
            busy: [0; WORDS],
            teamed: [0; WORDS],
            size,
            rounds_per_dead_end,
            first_patience: prune::FIRST_PATIENCE,
            refuter: Refuter::new(size),
            rounds: 0,
            guesses: 0,
        })
    }

    /// Makes every lane idle.
    pub fn dismiss(&mut self) {
        (self.busy, self.teamed) = ([0; WORDS], [0; WORDS]);
    }

    #[inline(always)]
    pub fn lane(&mut self, lane: usize) -> &mut Lane {
        &mut self.lanes[lane / 64 % WORDS][lane % 64]
    }

    #[inline(always)]
    pub fn ticket(&mut self, lane: usize) -> usize {
        self.lane(lane).ticket as usize
    }

    /// A lane's stack above `top`, if there are so many `lanes` in all.
    #[inline(always)]
    pub fn stack(&mut self, lanes: usize, lane: usize, top: u16) -> Stack<'_, N> {
        Stack { entries: &mut self.entries, lanes, lane, top }
    }

    /// The entries of a lane's stack, the latest first.
    pub fn stacked(&self, lanes: usize, lane: usize) -> impl Iterator<Item = &N> {
        let Lane { bottom, top, .. } = self.lanes.as_flattened()[lane];
        (bottom..top).rev().map(move |depth| &self.entries[usize::from(depth) * lanes + lane])
    }

    /// Makes the top of a lane's stack its grid.
    #[inline(always)]
    fn pop<K: Kernel<WORDS, Node = N>>(&mut self, kernel: &mut K, lane: usize) {
        self.lane(lane).top -= 1;
        let depth = usize::from(self.lane(lane).top);
        kernel.set(lane, &self.entries[depth * K::LANES + lane]);
    }

    #[inline(always)]
    pub fn is_busy(&self, lane: usize) -> bool {
        self.busy[lane / 64 % WORDS] >> (lane % 64) & 1 != 0
    }

    /// One word of the set of idle lanes, if there are so many `lanes` in all.
    #[inline(always)]
    pub fn idle(&self, word: usize, lanes: usize) -> u64 {
        !self.busy[word] & !u64::MAX.unbounded_shl(lanes.saturating_sub(64 * word) as u32)
    }

    /// Gives an idle lane a search of its own, with a stack up to `top`.
    #[inline(always)]
    pub fn begin(&mut self, lane: usize, ticket: usize, top: u16) {
        let (before, after, patience) = (lane as u16, lane as u16, self.first_patience);
        *self.lane(lane) = Lane { ticket: ticket as u32, top, before, after, patience, ..Lane::default() };
        self.busy[lane / 64 % WORDS] |= 1 << (lane % 64);
    }

    /// Acts on a lane's solution, and returns whether the lane has ended. Otherwise it must backtrack.
    #[inline(always)]
    pub fn has_ended(&mut self, lane: usize, next: AfterSolution) -> bool {
        if next == AfterSolution::Continue {
            self.lane(lane).fruitful = true;
        } else if self.teamed[lane / 64 % WORDS] >> (lane % 64) & 1 != 0 {
            self.end_others(lane, next == AfterSolution::Stop);
        }
        next != AfterSolution::Continue
    }

    /// Ends the later lanes of a lane's team, and perhaps the earlier ones too.
    pub fn end_others(&mut self, lane: usize, earlier_too: bool) {
        while let Some(later) = self.after(lane) {
            self.leave(later);
        }
        while let Some(earlier) = self.before(lane).filter(|_| earlier_too) {
            self.leave(earlier);
        }
    }

    /// Gives each lane in one word of a set its next grid. Returns those that have none.
    #[inline(always)]
    pub fn backtrack(&mut self, word: usize, set: u64, kernel: &mut impl Kernel<WORDS, Node = N>) -> u64 {
        // Two loops take the place of a branch that no CPU could predict.
        let mut spent = 0;
        for lane in lanes_in(word, set) {
            spent |= u64::from(self.lane(lane).top == self.lane(lane).bottom) << (lane % 64);
        }
        for lane in lanes_in(word, set & !spent) {
            self.pop(kernel, lane);
        }
        spent
    }

    /// Makes the lanes in one word of a set idle. `ended` hears the ticket of each search that has no lane left.
    #[inline(always)]
    pub fn end(&mut self, word: usize, set: u64, mut ended: impl FnMut(usize)) {
        let (alone, teamed) = (set & self.busy[word] & !self.teamed[word], set & self.teamed[word]);
        self.busy[word] &= !alone;
        // With a count, the compiler sees that the loop ends, and drops it where `ended` does nothing.
        let mut rest = alone;
        for _ in 0..alone.count_ones() {
            ended(self.ticket(64 * word + rest.trailing_zeros() as usize));
            rest &= rest.wrapping_sub(1);
        }
        for lane in lanes_in(word, teamed) {
            if self.leave(lane) {
                ended(self.ticket(lane));
            }
        }
    }

    /// Gives idle lanes the oldest stack entries of busy ones. The front of a team gives first, since a search may
    /// end before it needs the rest. `split` gives the taker's ticket, from the giver's ticket and the taker.
    pub fn share<K: Kernel<WORDS, Node = N>>(
        &mut self,
        kernel: &mut K,
        mut split: impl FnMut(usize, usize) -> usize,
    ) {
        let mut takers = all_in::<WORDS>(std::array::from_fn(|word| self.idle(word, K::LANES)));
        for first in all_in(self.busy) {
            let mut next = Some(first).filter(|_| self.before(first).is_none());
            while let Some(giver) = next {
                next = self.after(giver);
                while self.lane(giver).bottom < self.lane(giver).top {
                    let Some(taker) = takers.next() else { return };
                    let depth = usize::from(self.lane(giver).bottom);
                    kernel.set(taker, &self.entries[depth * K::LANES + giver]);
                    self.lane(giver).bottom += 1;
                    let ticket = split(self.ticket(giver), taker);
                    self.join(giver, taker, ticket as u32);
                }
                (self.lane(giver).bottom, self.lane(giver).top) = (0, 0);
            }
        }
    }

    fn before(&mut self, lane: usize) -> Option<usize> {
        Some(usize::from(self.lane(lane).before)).filter(|&other| other != lane)
    }

    fn after(&mut self, lane: usize) -> Option<usize> {
        Some(usize::from(self.lane(lane).after)).filter(|&other| other != lane)
    }

    /// Puts an idle lane into a team, right after `giver`.
    fn join(&mut self, giver: usize, taker: usize, ticket: u32) {
        let (patience, later) = (self.lane(giver).patience, self.after(giver));
        let (before, after) = (giver as u16, later.unwrap_or(taker) as u16);
        *self.lane(taker) = Lane { ticket, before, after, patience, ..Lane::default() };
        self.lane(giver).after = taker as u16;
        if let Some(later) = later {
            self.lane(later).before = taker as u16;
        }
        self.busy[taker / 64 % WORDS] |= 1 << (taker % 64);
        for lane in [giver, taker] {
            self.teamed[lane / 64 % WORDS] |= 1 << (lane % 64);
        }
    }

    /// Makes a lane idle. Returns whether it was the last of its team.
    fn leave(&mut self, lane: usize) -> bool {
        let (earlier, later) = (self.before(lane), self.after(lane));
        if let Some(earlier) = earlier {
            self.lane(earlier).after = later.unwrap_or(earlier) as u16;
        }
        if let Some(later) = later {
            self.lane(later).before = earlier.unwrap_or(later) as u16;
        }
        self.busy[lane / 64 % WORDS] &= !(1 << (lane % 64));
        self.teamed[lane / 64 % WORDS] &= !(1 << (lane % 64));
        let Some(heir) = earlier.or(later) else { return true };
        if !self.lane(lane).fruitful {
            self.lane(heir).wasted = self.lane(heir).wasted.saturating_add(self.lane(lane).wasted);
        }
        false
    }
}
