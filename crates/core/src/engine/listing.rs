//! Lists solutions in depth-first order and in bounded memory, for the lanes of every size.
//!
//! Each lane searches one *stretch* of a puzzle's depth-first order. The stretches stand in a queue, in that order.
//! The solutions of the front one are handed on, and the others wait for their turn.
//!
//! ```text
//!   handed on ◄── [ lane 3: a b ] [ ended: c d e ] [ lane 0: ] [ lane 5: f ]     put off: [ part ] [ g h ] [ part ]
//! ```
//!
//! In a long list, most lanes would soon be far ahead of the front, and their solutions would pile up. So after
//! some thousands of solutions the search pauses. What the lanes have left is put off, and they begin again with
//! the earliest parts of it.

use super::crew::{AfterSolution, Stack};
use super::driver::{Driver, Node};
use crate::cancel::Cancelled;
use crate::grid::Grid;
use fearless_simd::Simd;
use std::collections::VecDeque;

/// No further puzzle is begun while the queue holds so many stretches, or so many solutions.
const MOST_STRETCHES: usize = 512;
const MOST_WAITING: usize = 1 << 15;
/// The search pauses after so many solutions.
const SOLUTIONS_PER_RUN: usize = 4096;
/// Under this limit it never pauses: the solutions of later parts would mostly not be wanted.
const SMALL_LIMIT: u64 = 1024;

/// What a listing hands on.
pub enum Listed<'a, G = Grid> {
    /// The next solutions of a puzzle.
    Solutions(&'a [G]),
    /// The end of a puzzle's list: how long it was, and whether the limit cut it.
    End { count: u64, cut: bool },
}

/// Shows `take` up to `limit` solutions of each puzzle in turn, with the puzzle's index. `run` runs the lanes.
pub(super) fn list<N: Node, E: From<Cancelled>>(
    puzzles: &[N::Grid],
    limit: u64,
    mut take: impl FnMut(usize, Listed<'_, N::Grid>) -> Result<(), E>,
    mut run: impl FnMut(&mut Listing<'_, N>) -> Result<(), Cancelled>,
) -> Result<(), E> {
    let mut error = None;
    let mut listing = Listing {
        puzzles,
        limit,
        take: &mut |at, listed| take(at, listed).map_err(|why| error = Some(why)).ok(),
        has_failed: false,
        front: 0,
        front_count: 0,
        begun: 0,
        queue: VecDeque::new(),
        put_off: Vec::new(),
        places: [None; 64],
        waiting: 0,
        found_in_run: 0,
    };
    while listing.front < puzzles.len() && !listing.has_failed {
        let ran = run(&mut listing);
        if !listing.has_failed {
            ran?;
            listing.put_off_leftovers();
            listing.review(0);
        }
    }
    error.map_or(Ok(()), Err)
}

struct Stretch<N: Node> {
    puzzle: usize,
    /// The lane that searches it, until that ends.
    lane: Option<usize>,
    found: Vec<N::Grid>,
    /// What a pause left of its search, in order.
    leftovers: Vec<N>,
}

impl<N: Node> Stretch<N> {
    fn of(puzzle: usize) -> Stretch<N> {
        Stretch { puzzle, lane: None, found: Vec::new(), leftovers: Vec::new() }
    }
}

/// Returns `None` to end the listing.
type Take<'a, G> = &'a mut dyn FnMut(usize, Listed<'_, G>) -> Option<()>;

/// The driver. A ticket is the number of the lane itself.
pub(super) struct Listing<'a, N: Node> {
    puzzles: &'a [N::Grid],
    limit: u64,
    take: Take<'a, N::Grid>,
    has_failed: bool,
    /// The puzzle whose solutions are being handed on, and how many have been. One past the limit marks a cut list.
    front: usize,
    front_count: u64,
    /// How many puzzles have been begun.
    begun: usize,
    queue: VecDeque<Stretch<N>>,
    /// The stretches that follow the queue, the earliest last. Each is searched already, or comes with its grid.
    put_off: Vec<(Stretch<N>, Option<N>)>,
    /// Where each lane's stretch stands in the queue. A busy lane has none once it is known to be past the limit.
    places: [Option<usize>; 64],
    /// The solutions in the queue at the last review.
    waiting: usize,
    found_in_run: usize,
}

impl<N: Node> Listing<'_, N> {
    /// Hears that a lane's last stretch has ended, and gives it the one at `place`.
    fn assign(&mut self, lane: usize, place: Option<usize>) {
        if let Some(ended) = std::mem::replace(&mut self.places[lane], place) {
            self.queue[ended].lane = None;
        }
        if let Some(place) = place {
            self.queue[place].lane = Some(lane);
        }
    }

    /// Puts off the queue from the first stretch that a pause has cut short.
    fn put_off_leftovers(&mut self) {
        self.found_in_run = 0;
        let Some(first) = self.queue.iter().position(|stretch| !stretch.leftovers.is_empty()) else { return };
        for Stretch { puzzle, found, leftovers, .. } in self.queue.drain(first..).rev() {
            self.put_off.extend(leftovers.into_iter().rev().map(|part| (Stretch::of(puzzle), Some(part))));
            self.put_off.push((Stretch { found, ..Stretch::of(puzzle) }, None));
        }
    }

    /// Drops the stretches that are spent or past the limit, and hands on what is ready. `busy` is a set of lanes.
    fn review(&mut self, busy: u64) {
        let (mut puzzle, mut count) = (self.front, self.front_count);
        self.queue.retain_mut(|stretch| {
            let before = if stretch.puzzle == puzzle { count } else { 0 };
            (puzzle, count) = (stretch.puzzle, before + stretch.found.len() as u64);
            stretch.lane.take_if(|lane| busy >> *lane & 1 == 0 || count > self.limit);
            before <= self.limit && (stretch.lane.is_some() || !stretch.found.is_empty())
        });
        self.has_failed = self.hand_on().is_none();
        (self.places, self.waiting) = ([None; 64], 0);
        for (place, stretch) in self.queue.iter().enumerate() {
            self.waiting += stretch.found.len();
            if let Some(lane) = stretch.lane {
                self.places[lane] = Some(place);
            }
        }
    }

    /// Hands on all solutions up to the first stretch that is unfinished.
    fn hand_on(&mut self) -> Option<()> {
        while self.front < self.begun {
            while let Some(stretch) = self.queue.front_mut().filter(|stretch| stretch.puzzle == self.front) {
                let wanted = (self.limit - self.front_count).min(stretch.found.len() as u64) as usize;
                (self.take)(self.front, Listed::Solutions(&stretch.found[..wanted]))?;
                self.front_count += stretch.found.drain(..).len() as u64;
                if stretch.lane.is_some() {
                    return Some(());
                }
                self.queue.pop_front();
            }
            let cut = self.front_count > self.limit;
            while self.put_off.last().is_some_and(|(stretch, _)| stretch.puzzle == self.front) {
                if !cut {
                    return Some(());
                }
                self.put_off.pop();
            }
            (self.take)(self.front, Listed::End { count: self.front_count.min(self.limit), cut })?;
            (self.front, self.front_count) = (self.front + 1, 0);
        }
        Some(())
    }
}

impl<N: Node> Driver<N> for Listing<'_, N> {
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, first: &mut N, stack: &mut Stack<'_, N>) -> Option<usize> {
        loop {
            if let Some((stretch, part)) = self.put_off.pop() {
                self.queue.push_back(stretch);
                let Some(part) = part else { continue };
                *first = part;
                break;
            } else if self.queue.len() >= MOST_STRETCHES || self.waiting >= MOST_WAITING {
                return None;
            }
            first.set_to(simd, self.puzzles.get(self.begun)?);
            self.queue.push_back(Stretch::of(self.begun));
            self.begun += 1;
            break;
        }
        self.assign(stack.lane, Some(self.queue.len() - 1));
        Some(stack.lane)
    }

    #[inline(always)]
    fn solution<S: Simd>(&mut self, simd: S, lane: usize, solution: &N) -> AfterSolution {
        let Some(place) = self.places[lane] else { return AfterSolution::OnlyEarlier };
        let Stretch { puzzle, found, .. } = &mut self.queue[place];
        let mut grid = self.puzzles[*puzzle];
        solution.write_solution(simd, &mut grid);
        found.push(grid);
        self.found_in_run += 1;
        // One solution past the limit shows that the list is cut, and nothing after it matters.
        if found.len() as u64 > self.limit { AfterSolution::OnlyEarlier } else { AfterSolution::Continue }
    }

    #[inline(always)]
    fn guess(&mut self, lane: usize) -> bool {
        self.places[lane].is_some()
    }

    fn split(&mut self, giver: usize, taker: usize) -> usize {
        let place = self.places[giver].map(|place| place + 1);
        if let Some(place) = place {
            self.queue.insert(place, Stretch::of(self.queue[place - 1].puzzle));
            self.places.iter_mut().flatten().for_each(|other| *other += usize::from(*other >= place));
        }
        self.assign(taker, place);
        taker
    }

    fn pause(&mut self, busy: &[u64]) -> bool {
        self.review(busy[0]);
        self.has_failed || (self.limit >= SMALL_LIMIT && self.found_in_run >= SOLUTIONS_PER_RUN)
    }

    fn leftover(&mut self, lane: usize, part: &N) {
        if let Some(place) = self.places[lane] {
            self.queue[place].leftovers.push(*part);
        }
    }
}
