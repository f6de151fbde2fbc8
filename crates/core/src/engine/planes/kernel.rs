//! The planes as the backtracker sees them: states, stacks, a round, and a guess.

use super::board::{Board, Plane, lanes};
use super::choose::choose;
use super::state::{CODES, State};
use super::sweep::{Findings, narrow, survey};
use crate::any_grid::Size;
use crate::cancel::Cancel;
use crate::engine::Goal;
use crate::engine::backtrack::{self, Kernel, Outcome};
use crate::engine::crew::{Crew, Stacks};
use crate::engine::driver::Driver;
use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use std::borrow::Borrow;

const MAX_LANES: usize = 512;
const WORDS: usize = MAX_LANES / 64;
/// The guesses in one box stack at most 8 + 7 + … + 1 states. A search may start with one more, and the lane's own
/// state may lie on top.
const MAX_DEPTH: usize = 9 * 36 + 2;

/// How much a round deduces.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pace {
    /// Two sweeps, which is quickest where most rounds follow a guess, and for very easy puzzles.
    Short,
    /// Three. The first solution of a puzzle is the first that this pace finds.
    Long,
}

impl Pace {
    pub fn of(goal: Goal) -> Pace {
        if goal == Goal::First { Pace::Long } else { Pace::Short }
    }
}

/// What outlasts a run. The board lies on the thread's stack, since its type depends on the SIMD level.
pub(super) struct Memory {
    /// States by depth, then lane, so that the shallow levels stay together in cache. It grows within its capacity.
    stacks: Vec<State>,
    pub crew: Crew<WORDS>,
    /// All the guesses that have been made.
    pub guesses: u64,
}

impl Memory {
    pub fn new() -> Memory {
        let stacks = Vec::with_capacity(MAX_DEPTH * MAX_LANES);
        Memory { stacks, crew: Crew::new(Size::NINE, 64), guesses: 0 }
    }

    /// Runs the searches of `driver`.
    pub fn run(&mut self, level: Level, pace: Pace, cancel: &Cancel, driver: &mut impl Driver<State>) {
        dispatch!(level, simd => run(simd, self, pace, cancel, driver));
    }
}

/// How many lanes the planes have at a SIMD level.
pub(super) fn lanes_at(level: Level) -> usize {
    fn of<S: Simd>(_: S) -> usize {
        lanes::<S>()
    }
    dispatch!(level, simd => of(simd))
}

#[simd]
fn run<S: Simd, D: Driver<State>>(simd: S, memory: &mut Memory, pace: Pace, cancel: &Cancel, driver: &mut D) {
    let Memory { stacks, crew, guesses } = memory;
    let (board, found) = (&mut Board::new(simd), &mut Findings::new(simd));
    backtrack::run(
        simd,
        &mut PlaneKernel { simd, pace, board, stacks, found, guesses },
        crew,
        cancel,
        driver,
    );
}

struct PlaneKernel<'a, S: Simd> {
    simd: S,
    pace: Pace,
    board: &'a mut Board<S>,
    stacks: &'a mut Vec<State>,
    found: &'a mut Findings<S>,
    guesses: &'a mut u64,
}

/// This is the same for all drivers, so it is compiled once for each SIMD level.
#[inline(never)]
#[simd]
fn round<S: Simd>(
    simd: S,
    board: &mut Board<S>,
    found: &mut Findings<S>,
    pace: Pace,
    busy: [u64; WORDS],
) -> Outcome<WORDS> {
    board.turn_to_planes(simd);
    if pace == Pace::Long {
        narrow::<S, false>(simd, board, found);
    }
    narrow::<S, true>(simd, board, found);
    narrow::<S, false>(simd, board, found);
    let seen = survey(simd, board, found);
    let busy: Plane<S> = S::u64s::from_slice(simd, &busy[..S::u64s::LEN]).bitcast();
    let alive = busy & seen.sound;
    let (solved, stalled) = (alive & seen.filled, alive & seen.open & !seen.progressing);
    let outcome = Outcome {
        solved: words::<S>(solved),
        over: words::<S>((busy ^ alive) | solved),
        stalled: words::<S>(stalled),
    };
    let choice = if outcome.stalled == [0; WORDS] { [stalled; 8] } else { choose(simd, found) };
    board.turn_to_lanes(simd, &choice);
    outcome
}

#[inline(always)]
fn words<S: Simd>(plane: Plane<S>) -> [u64; WORDS] {
    let mut words = [0; WORDS];
    plane.bitcast::<S::u64s>().store_slice(&mut words[..S::u64s::LEN]);
    words
}

impl<S: Simd> Kernel<WORDS> for PlaneKernel<'_, S> {
    type Node = State;
    const LANES: usize = lanes::<S>();
    const ROUNDS_PER_POLL: u32 = 12;

    #[inline(always)]
    fn get(&mut self, lane: usize) -> impl Borrow<State> {
        self.board.get(lane)
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, state: &State) {
        self.board.set(lane, state);
    }

    #[inline(always)]
    fn entry(&mut self, lane: usize, depth: usize) -> &mut State {
        backtrack::entry(self.stacks, depth * lanes::<S>() + lane)
    }

    #[inline(always)]
    fn deduce(&mut self, busy: [u64; WORDS]) -> Outcome<WORDS> {
        let outcome = round(self.simd, self.board, self.found, self.pace, busy);
        *self.guesses += outcome.stalled.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        outcome
    }

    /// Tries a cell's lowest digit. "Any other digit" is no state, so each of the others is stacked by itself.
    #[inline(always)]
    fn guess(&mut self, lane: usize, mut top: u16) -> u16 {
        let state = self.board.get(lane);
        let (code, mut digits) = (state.chosen(), state.digits(state.chosen()));
        while digits & digits.wrapping_sub(1) != 0 {
            let highest = digits.ilog2();
            *self.entry(lane, top.into()) = state.with(self.simd, code, highest as usize);
            (top, digits) = (top + 1, digits ^ 1 << highest);
        }
        self.board.set(lane, &state.with(self.simd, code, (digits | 256).trailing_zeros() as usize));
        top
    }
}

impl<S: Simd> Stacks for PlaneKernel<'_, S> {
    fn save(&mut self, lane: usize, depth: usize) {
        *self.entry(lane, depth) = self.board.get(lane);
    }

    #[inline(always)]
    fn restore(&mut self, lane: usize, owner: usize, depth: usize) {
        self.board.set(lane, &self.stacks[depth * lanes::<S>() + owner]);
    }

    fn unite(&mut self, entries: &mut dyn Iterator<Item = (usize, usize)>, masks: &mut [u16]) {
        let mut union = State([[0; 16]; 4]);
        for (lane, depth) in entries {
            let bytes = union.0.as_flattened_mut().iter_mut().zip(self.entry(lane, depth).0.as_flattened());
            bytes.for_each(|(all, own)| *all |= own);
        }
        masks.iter_mut().zip(CODES).for_each(|(mask, code)| *mask = union.digits(code.into()));
    }
}
