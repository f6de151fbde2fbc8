//! Solving and counting. A job is a puzzle.

use super::{Work, gather, scatter};
use crate::device::Failure;
use crate::packed::{self, Packed};
use fearless_simd::Simd;
use lanedoku_core::cancel::Cancelled;
use lanedoku_core::engine::planes::CountOnCpu;
use lanedoku_core::engine::{Goal, Solver, why_no_solution};
use lanedoku_core::{Grid, Status};
use std::ops::Range;

pub(crate) struct Solve<'a> {
    pub solver: &'a mut dyn Solver,
    pub goal: Goal,
    pub puzzles: &'a [Grid],
    pub solutions: &'a mut [Grid],
    pub statuses: &'a mut [Status],
}

impl Work for Solve<'_> {
    #[inline(always)]
    fn pack<S: Simd>(&self, simd: S, job: usize, words: &mut Vec<u32>) {
        words.extend_from_slice(packed::pack(simd, &self.puzzles[job]).as_flattened());
    }

    #[inline(always)]
    fn accept<S: Simd>(&mut self, simd: S, job: usize, result: &[u32]) -> Result<bool, Failure> {
        let (puzzle, solution) = (&self.puzzles[job], &mut self.solutions[job]);
        let (count, first) = checked_solutions(simd, &packed::pack(simd, puzzle), 2, result)?;
        self.statuses[job] = match (count, self.goal) {
            (0, _) => why_no_solution(puzzle),
            (1, Goal::First) => Status::Solved,
            (1, Goal::Unique) => Status::Unique,
            (_, Goal::First) => return Ok(false),
            (_, Goal::Unique) => Status::Multiple,
        };
        match count {
            1 => packed::unpack(simd, first, solution),
            _ => *solution = Grid::EMPTY,
        }
        Ok(true)
    }

    fn on_planes(&mut self, jobs: Range<usize>) -> Result<(), Cancelled> {
        let (solutions, statuses) = (&mut self.solutions[jobs.clone()], &mut self.statuses[jobs.clone()]);
        self.solver.solve(self.goal, &self.puzzles[jobs], solutions, statuses)
    }

    fn redo(&mut self, jobs: &[usize]) -> Result<bool, Cancelled> {
        let (mut solutions, mut statuses) = (vec![Grid::EMPTY; jobs.len()], vec![Status::Ok; jobs.len()]);
        self.solver.solve(self.goal, &gather(self.puzzles, jobs), &mut solutions, &mut statuses)?;
        Ok(scatter(solutions, jobs, self.solutions) | scatter(statuses, jobs, self.statuses))
    }
}

pub(crate) struct Count<'a, 'b> {
    /// The caller's way to count, which can spread a long count over its threads.
    pub on_cpu: &'a mut CountOnCpu<'b>,
    pub limit: u32,
    pub puzzles: &'a [Grid],
    pub counts: &'a mut [u64],
}

impl Work for Count<'_, '_> {
    #[inline(always)]
    fn pack<S: Simd>(&self, simd: S, job: usize, words: &mut Vec<u32>) {
        words.extend_from_slice(packed::pack(simd, &self.puzzles[job]).as_flattened());
    }

    #[inline(always)]
    fn accept<S: Simd>(&mut self, simd: S, job: usize, result: &[u32]) -> Result<bool, Failure> {
        let puzzle = packed::pack(simd, &self.puzzles[job]);
        self.counts[job] = checked_solutions(simd, &puzzle, self.limit, result)?.0.into();
        Ok(true)
    }

    fn redo(&mut self, jobs: &[usize]) -> Result<bool, Cancelled> {
        Ok(scatter((self.on_cpu)(&gather(self.puzzles, jobs))?, jobs, self.counts))
    }
}

/// The number of solutions in a `Result` of `solve.wgsl`, and the first, which is right if there is any.
#[inline(always)]
fn checked_solutions<'a, S: Simd>(
    simd: S,
    puzzle: &Packed,
    limit: u32,
    result: &'a [u32],
) -> Result<(u32, &'a Packed), Failure> {
    let (first, count) = (bytemuck::from_bytes(bytemuck::cast_slice(&result[..12])), result[12]);
    let right = count == 0 || count <= limit && packed::solves(simd, puzzle, first);
    if right { Ok((count, first)) } else { Err(Failure::WrongGrid) }
}
