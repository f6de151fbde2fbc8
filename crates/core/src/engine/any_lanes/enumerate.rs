//! Lists solutions in depth-first order, in bounded memory.
//!
//! The parts of all searches stand in a queue, in order. The one at the front hands its solutions on as it finds
//! them. The others keep theirs, and wait once too many are kept.

use super::search::Driver;
use super::solve::runs;
use super::{AnyLanes, LANES};
use crate::any_grid::AnyGrid;
use crate::cancel::Cancelled;
use crate::engine::crew::AfterSolution;
use crate::engine::lanes::Listed;
use std::collections::VecDeque;
use std::ops::Range;

/// How many solutions may wait for their turn, and how many parts.
const MOST_KEPT: usize = 1 << 14;
const MOST_PARTS: usize = 256;

impl AnyLanes {
    /// Shows `take` up to `limit` solutions of each puzzle in turn, with the puzzle's index.
    pub fn enumerate<E: From<Cancelled>>(
        &mut self,
        puzzles: &[AnyGrid],
        limit: u64,
        mut take: impl FnMut(usize, Listed<'_, AnyGrid>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut result = Ok(());
        for (waiting, kind) in runs(puzzles) {
            let take = &mut |at, listed: Listed<'_, AnyGrid>| {
                if result.is_ok() {
                    result = take(at, listed);
                }
                result.is_ok()
            };
            let (queue, held) = (VecDeque::new(), [0; LANES]);
            let mut driver = Enumerate { puzzles, waiting, limit, take, queue, held, kept: 0, listed: 0 };
            self.run(kind.size(), &mut driver)?;
        }
        result
    }
}

/// A stretch of one puzzle's depth-first order.
struct Part {
    puzzle: usize,
    slot: usize,
    /// Where it runs, until it has ended.
    lane: Option<usize>,
    found: Vec<AnyGrid>,
}

struct Enumerate<'a> {
    puzzles: &'a [AnyGrid],
    waiting: Range<usize>,
    limit: u64,
    /// Returns whether to go on.
    take: &'a mut dyn FnMut(usize, Listed<'_, AnyGrid>) -> bool,
    queue: VecDeque<Part>,
    /// The puzzle in each slot.
    held: [usize; LANES],
    /// The solutions in the queue.
    kept: usize,
    /// The solutions of the front puzzle that have been handed on.
    listed: u64,
}

impl Enumerate<'_> {
    fn place_of(&self, lane: usize) -> usize {
        self.queue.iter().position(|part| part.lane == Some(lane)).expect("a busy lane has a part")
    }

    /// Marks the parts in these lanes as ended, and forgets those that found nothing, unless they are the first
    /// of their puzzle. So a long search leaves no long queue.
    fn end_parts(&mut self, lanes: u16) {
        for place in (0..self.queue.len()).rev() {
            let part = &mut self.queue[place];
            part.lane.take_if(|lane| lanes & 1 << *lane != 0);
            let (puzzle, is_spent) = (part.puzzle, part.lane.is_none() && part.found.is_empty());
            if is_spent && place > 0 && self.queue[place - 1].puzzle == puzzle {
                self.queue.remove(place);
            }
        }
    }
}

impl Driver for Enumerate<'_> {
    fn start(&mut self, slot: usize, lane: usize, grid: &mut [u16]) -> bool {
        if self.queue.len() >= MOST_PARTS {
            return false;
        }
        let Some(puzzle) = self.waiting.next() else { return false };
        self.held[slot] = puzzle;
        self.puzzles[puzzle].write_masks(grid);
        self.queue.push_back(Part { puzzle, slot, lane: Some(lane), found: Vec::new() });
        true
    }

    fn solution(&mut self, slot: usize, lane: usize, grid: &[u16]) -> Option<AfterSolution> {
        let place = self.place_of(lane);
        if place > 0 && self.kept >= MOST_KEPT {
            return None;
        }
        self.kept += 1;
        let found = &mut self.queue[place].found;
        found.push(AnyGrid::filled(self.puzzles[self.held[slot]].size(), grid));
        // One solution past the limit shows that the list is cut, and nothing after it matters.
        let is_cut = found.len() as u64 > self.limit;
        Some(if is_cut { AfterSolution::OnlyEarlier } else { AfterSolution::Continue })
    }

    fn split(&mut self, giver: usize, taker: usize) {
        let place = self.place_of(giver);
        let Part { puzzle, slot, .. } = self.queue[place];
        self.queue.insert(place + 1, Part { puzzle, slot, lane: Some(taker), found: Vec::new() });
    }

    fn round_ended(&mut self, lanes: u16) -> u16 {
        if lanes != 0 {
            self.end_parts(lanes);
        }
        let mut cut_slots = 0;
        while let Some(front) = self.queue.front_mut() {
            let (puzzle, room) =
                (front.puzzle, usize::try_from(self.limit - self.listed).unwrap_or(usize::MAX));
            let (cut, is_running) = (front.found.len() > room, front.lane.is_some());
            self.kept -= front.found.len();
            front.found.truncate(room);
            self.listed += front.found.len() as u64;
            let mut goes_on = (self.take)(puzzle, Listed::Solutions(&front.found));
            front.found.clear();
            if cut {
                let parts = self.queue.partition_point(|part| part.puzzle == puzzle);
                for part in self.queue.drain(..parts) {
                    self.kept -= part.found.len();
                    cut_slots |= u16::from(part.lane.is_some()) << part.slot;
                }
            } else if !is_running {
                self.queue.pop_front();
            }
            if self.queue.front().is_none_or(|next| next.puzzle != puzzle) {
                goes_on &= (self.take)(puzzle, Listed::End { count: std::mem::take(&mut self.listed), cut });
            }
            if !goes_on {
                self.waiting = 0..0;
                return u16::MAX;
            } else if is_running && !cut {
                break;
            }
        }
        cut_slots
    }
}
