//! What the backtracker asks of whoever feeds it, and the driver that feeds it puzzles to solve.

use super::Goal;
use super::crew::AfterSolution;
use crate::grid::Grid;
use crate::status::Status;
use fearless_simd::Simd;

/// An engine's form of a grid that is being searched.
pub(crate) trait Node: Copy {
    fn of<S: Simd>(simd: S, puzzle: &Grid) -> Self;

    /// Writes the digits of one that is solved.
    fn write_solution<S: Simd>(&self, simd: S, grid: &mut Grid);
}

/// A search to begin.
pub(crate) struct Start<N> {
    /// The number by which the driver knows it, under 2^32.
    pub ticket: usize,
    pub first: N,
    /// Another grid to search after the first.
    pub second: Option<N>,
}

/// Feeds the lanes and takes what they find.
pub(crate) trait Driver<N> {
    /// Whether lanes that get no search of their own take over parts of the others.
    /// If so, a search's solutions come in any order.
    const SHARE: bool = true;

    /// The next search. After `None`, it is asked again in the next round.
    fn start<S: Simd>(&mut self, simd: S) -> Option<Start<N>>;

    fn solution<S: Simd>(&mut self, simd: S, ticket: usize, solution: &N) -> AfterSolution;

    /// Hears that a search has no lane left.
    #[inline(always)]
    fn ended(&mut self, _ticket: usize) {}

    /// Whether to stop now. It is asked about every tenth of a millisecond.
    fn pause(&mut self) -> bool {
        false
    }

    /// Takes what a pause leaves undone, and, if nothing is shared, what [`AfterSolution::Stop`] does.
    /// A lane's parts come in depth-first order.
    #[inline(always)]
    fn leftover(&mut self, _ticket: usize, _part: &N) {}

    /// Hears of each guess.
    #[inline(always)]
    fn guessed(&mut self, _ticket: usize) {}
}

/// The status of a puzzle that [`Solve`] is to take. It passes over the others.
pub(super) const UNSETTLED: Status = Status::Multiple;

/// Gives puzzles their statuses. A conflict is left as `Unsolvable`, and only a success has a solution.
/// With `COUNT`, each puzzle has one lane to itself, and its guesses are counted.
pub(super) struct Solve<'a, const COUNT: bool = false> {
    goal: Goal,
    puzzles: &'a [Grid],
    solutions: &'a mut [Grid],
    statuses: &'a mut [Status],
    guesses: &'a mut [u64],
    next: usize,
}

impl<'a> Solve<'a> {
    pub fn new(
        goal: Goal,
        puzzles: &'a [Grid],
        solutions: &'a mut [Grid],
        statuses: &'a mut [Status],
    ) -> Self {
        Solve { goal, puzzles, solutions, statuses, guesses: &mut [], next: 0 }
    }
}

/// The guesses that each puzzle takes when `run` gives it one lane.
pub(super) fn guesses(goal: Goal, puzzles: &[Grid], run: impl FnOnce(&mut Solve<'_, true>)) -> Vec<u64> {
    let (solutions, statuses) = (&mut puzzles.to_vec(), &mut vec![UNSETTLED; puzzles.len()]);
    let mut guesses = vec![0; puzzles.len()];
    run(&mut Solve { goal, puzzles, solutions, statuses, guesses: &mut guesses, next: 0 });
    guesses
}

impl<N: Node, const COUNT: bool> Driver<N> for Solve<'_, COUNT> {
    const SHARE: bool = !COUNT;

    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S) -> Option<Start<N>> {
        while *self.statuses.get(self.next)? != UNSETTLED {
            self.next += 1;
        }
        let ticket = self.next;
        (self.statuses[ticket], self.next) = (Status::Unsolvable, ticket + 1);
        Some(Start { ticket, first: N::of(simd, &self.puzzles[ticket]), second: None })
    }

    #[inline(always)]
    fn solution<S: Simd>(&mut self, simd: S, puzzle: usize, solution: &N) -> AfterSolution {
        solution.write_solution(simd, &mut self.solutions[puzzle]);
        self.goal.record_solution(&mut self.statuses[puzzle])
    }

    #[inline(always)]
    fn guessed(&mut self, puzzle: usize) {
        if COUNT {
            self.guesses[puzzle] += 1;
        }
    }
}
