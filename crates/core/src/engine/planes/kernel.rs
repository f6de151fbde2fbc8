//! The planes as the backtracker sees them: states, a round, and a guess.

use super::board::{Board, Plane, lanes};
use super::choose::choose;
use super::state::State;
use super::sweep::{Findings, narrow, survey};
use crate::cancel::{Cancel, Cancelled};
use crate::engine::Goal;
use crate::engine::backtrack::{self, Kernel, Outcome};
use crate::engine::crew::{Crew, Stack};
use crate::engine::driver::Driver;
use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

/// The words of a set of up to 512 lanes.
pub(super) const WORDS: usize = 8;
/// The guesses in one box stack at most 8 + 7 + … + 1 states. A search may start with one more, and the lane's own
/// state may lie on top.
pub(super) const MAX_DEPTH: usize = 9 * 36 + 2;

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

/// How many lanes the planes have at a SIMD level.
pub(super) fn lanes_at(level: Level) -> usize {
    fn of<S: Simd>(_: S) -> usize {
        lanes::<S>()
    }
    dispatch!(level, simd => of(simd))
}

/// Runs the searches of `driver`. The board lies on the thread's stack, since its type depends on the SIMD level.
#[simd]
pub(super) fn run<S: Simd, D: Driver<State>>(
    simd: S,
    crew: &mut Crew<State, WORDS>,
    pace: Pace,
    cancel: &Cancel,
    driver: &mut D,
) -> Result<(), Cancelled> {
    let (board, found) = (&mut Board::new(simd), &mut Findings::new(simd));
    backtrack::run(simd, &mut PlaneKernel { simd, pace, board, found }, crew, cancel, driver)
}

struct PlaneKernel<'a, S: Simd> {
    simd: S,
    pace: Pace,
    board: &'a mut Board<S>,
    found: &'a mut Findings<S>,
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
    fn get(&self, lane: usize, state: &mut State) {
        *state = self.board.get(lane);
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, state: &State) {
        self.board.set(lane, state);
    }

    #[inline(always)]
    fn deduce(&mut self, busy: [u64; WORDS]) -> Outcome<WORDS> {
        round(self.simd, self.board, self.found, self.pace, busy)
    }

    /// Tries a cell's lowest digit. "Any other digit" is no state, so each of the others is stacked by itself.
    #[inline(always)]
    fn guess(&mut self, lane: usize, stack: &mut Stack<'_, State>) {
        let state = self.board.get(lane);
        let (code, mut digits) = (state.chosen(), state.digits(state.chosen()));
        while digits & digits.wrapping_sub(1) != 0 {
            let highest = digits.ilog2();
            *stack.push() = state.with(self.simd, code, highest as usize);
            digits ^= 1 << highest;
        }
        self.board.set(lane, &state.with(self.simd, code, (digits | 256).trailing_zeros() as usize));
    }
}
