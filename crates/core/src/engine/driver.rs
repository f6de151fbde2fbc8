//! What the backtracker asks of whoever feeds it, and the drivers that solve and count in every engine.

use super::Goal;
use super::crew::{AfterSolution, Stack};
use crate::cancel::Cancelled;
use crate::status::Status;
use fearless_simd::Simd;

/// An engine's form of a grid that is being searched.
pub(crate) trait Node: Copy + 'static {
    /// The form of its puzzles and solutions.
    type Grid: Copy;
    /// A grid to overwrite; what it holds does not matter.
    const BLANK: Self;

    fn set_to<S: Simd>(&mut self, simd: S, puzzle: &Self::Grid);

    /// Writes the digits of one that is solved.
    fn write_solution<S: Simd>(&self, simd: S, grid: &mut Self::Grid);

    /// Writes the candidates that each cell has in any of these grids, or more. Digit `d` is bit `d - 1`.
    fn unite<'a>(grids: impl Iterator<Item = &'a Self>, masks: &mut [u16]);
}

/// Feeds the lanes and takes what they find.
pub(crate) trait Driver<N> {
    /// Whether lanes that get no search of their own take over parts of the others.
    /// If so, a search's solutions come in any order.
    const SHARE: bool = true;

    /// Begins the next search in an idle lane: writes its `first` grid, and stacks any others. Returns its *ticket*, a
    /// number under 2^32 by which the driver knows it. After `None`, it is asked again in the next round.
    fn start<S: Simd>(&mut self, simd: S, first: &mut N, stack: &mut Stack<'_, N>) -> Option<usize>;

    fn solution<S: Simd>(&mut self, simd: S, ticket: usize, solution: &N) -> AfterSolution;

    /// Hears that a search has no lane left.
    #[inline(always)]
    fn ended(&mut self, _ticket: usize) {}

    /// Hears of each guess that a lane is about to make. `false` ends that lane instead.
    #[inline(always)]
    fn guess(&mut self, _ticket: usize) -> bool {
        true
    }

    /// Hears that the lane `taker` takes over the end of another lane's part. Returns the ticket for it.
    fn split(&mut self, ticket: usize, _taker: usize) -> usize {
        ticket
    }

    /// Whether the refuter may drop hopeless branches of a search, which saves it guesses.
    fn may_prune(&self, _ticket: usize) -> bool {
        true
    }

    /// Whether to stop now, with this set of lanes busy. It is asked about every tenth of a millisecond.
    fn pause(&mut self, _busy: &[u64]) -> bool {
        false
    }

    /// Takes what a pause leaves undone. A lane's parts come in depth-first order.
    #[inline(always)]
    fn leftover(&mut self, _ticket: usize, _part: &N) {}
}

/// The status of a puzzle that [`Solve`] is to take. It passes over the others.
pub(super) const UNSETTLED: Status = Status::Multiple;

/// Gives puzzles their statuses. A conflict is left as `Unsolvable`, and only a success has a solution.
/// With `COUNT`, each puzzle has one lane to itself, and its guesses are counted.
pub(super) struct Solve<'a, G, const COUNT: bool = false> {
    goal: Goal,
    puzzles: &'a [G],
    solutions: &'a mut [G],
    statuses: &'a mut [Status],
    guesses: &'a mut [u64],
    next: usize,
}

impl<'a, G> Solve<'a, G> {
    pub fn new(goal: Goal, puzzles: &'a [G], solutions: &'a mut [G], statuses: &'a mut [Status]) -> Self {
        Solve { goal, puzzles, solutions, statuses, guesses: &mut [], next: 0 }
    }
}

/// The guesses that each puzzle takes when `run` gives it one lane.
pub(super) fn guesses<G: Copy>(
    goal: Goal,
    puzzles: &[G],
    run: impl FnOnce(&mut Solve<'_, G, true>) -> Result<(), Cancelled>,
) -> Result<Vec<u64>, Cancelled> {
    let (solutions, statuses) = (&mut puzzles.to_vec(), &mut vec![UNSETTLED; puzzles.len()]);
    let mut guesses = vec![0; puzzles.len()];
    run(&mut Solve { goal, puzzles, solutions, statuses, guesses: &mut guesses, next: 0 })?;
    Ok(guesses)
}

impl<N: Node, const COUNT: bool> Driver<N> for Solve<'_, N::Grid, COUNT> {
    const SHARE: bool = !COUNT;

    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, first: &mut N, _: &mut Stack<'_, N>) -> Option<usize> {
        while *self.statuses.get(self.next)? != UNSETTLED {
            self.next += 1;
        }
        let ticket = self.next;
        (self.statuses[ticket], self.next) = (Status::Unsolvable, ticket + 1);
        first.set_to(simd, &self.puzzles[ticket]);
        Some(ticket)
    }

    #[inline(always)]
    fn solution<S: Simd>(&mut self, simd: S, puzzle: usize, solution: &N) -> AfterSolution {
        solution.write_solution(simd, &mut self.solutions[puzzle]);
        self.goal.record_solution(&mut self.statuses[puzzle])
    }

    #[inline(always)]
    fn guess(&mut self, puzzle: usize) -> bool {
        if COUNT {
            self.guesses[puzzle] += 1;
        }
        true
    }
}

/// A part of one puzzle's search. Parts share no solution, so their counts add up.
#[derive(Clone, Copy)]
pub struct Part<N> {
    puzzle: usize,
    /// What is left of it; `None` for all of it.
    rest: Option<N>,
}

impl<N> Part<N> {
    pub(super) fn whole(puzzle: usize) -> Part<N> {
        Part { puzzle, rest: None }
    }
}

/// Adds the solutions of some parts to their puzzles' counts, up to a limit.
pub(super) struct Count<'a, N: Node> {
    puzzles: &'a [N::Grid],
    parts: &'a mut dyn Iterator<Item = Part<N>>,
    counts: &'a mut [u64],
    limit: u64,
    /// It pauses after about so many tenths of a millisecond.
    patience: u64,
    /// Whether there was a solution since it was last asked whether to pause.
    has_found: bool,
    /// What the pause left of the parts that were begun.
    pub left: Vec<Part<N>>,
}

impl<'a, N: Node> Count<'a, N> {
    pub fn new(
        puzzles: &'a [N::Grid],
        parts: &'a mut dyn Iterator<Item = Part<N>>,
        counts: &'a mut [u64],
        limit: u64,
        patience: u64,
    ) -> Self {
        Count { puzzles, parts, counts, limit, patience, has_found: false, left: Vec::new() }
    }
}

impl<N: Node> Driver<N> for Count<'_, N> {
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, first: &mut N, _: &mut Stack<'_, N>) -> Option<usize> {
        loop {
            let Part { puzzle, rest } = self.parts.next()?;
            if self.counts[puzzle] < self.limit {
                match rest {
                    Some(rest) => *first = rest,
                    None => first.set_to(simd, &self.puzzles[puzzle]),
                }
                return Some(puzzle);
            }
        }
    }

    #[inline(always)]
    fn solution<S: Simd>(&mut self, _: S, puzzle: usize, _: &N) -> AfterSolution {
        self.has_found = true;
        let count = &mut self.counts[puzzle];
        *count += u64::from(*count < self.limit);
        if *count < self.limit { AfterSolution::Continue } else { AfterSolution::Stop }
    }

    /// Time without any solution does not count. A pause then would keep stuck lanes from ever being pruned.
    fn pause(&mut self, _: &[u64]) -> bool {
        self.patience = self.patience.saturating_sub(std::mem::take(&mut self.has_found).into());
        self.patience == 0
    }

    fn leftover(&mut self, puzzle: usize, part: &N) {
        self.left.push(Part { puzzle, rest: Some(*part) });
    }
}
