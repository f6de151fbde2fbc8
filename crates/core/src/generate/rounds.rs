//! Runs attempts in rounds, each a list that is known beforehand.

use super::{Attempted, Generator, Made};
use crate::cancel::Cancelled;
use crate::engine::planes::Planes;
use std::ops::Range;

/// A round has room for this many attempts, or for one at each missing puzzle if that is more.
const SHORT_ROUND: u64 = 1024;
/// The room of a round while a GPU takes part.
pub(super) const LONG_ROUND: u64 = 1 << 14;

impl Generator {
    /// For each index, the puzzle of the earliest of these attempts that fits.
    pub(super) fn reduce(
        &self,
        planes: &mut Planes,
        indices: Range<u64>,
        mut attempts: Range<u64>,
        attempted: Attempted<'_>,
    ) -> Result<Vec<Option<Made>>, Cancelled> {
        let mut missing: Vec<u64> = indices.clone().collect();
        let mut made = vec![None; missing.len()];
        let mut solutions = Vec::with_capacity(missing.len());
        let mut solver = self.step_solver(planes);
        while !missing.is_empty() && !attempts.is_empty() {
            // No puzzle gets more attempts than it has had, so at most half of them turn out to be needless.
            let room = if planes.wants_long_lists() { LONG_ROUND } else { SHORT_ROUND };
            let each =
                (room / missing.len() as u64).min(attempts.start).clamp(1, attempts.end - attempts.start);
            let first = attempts.start;
            attempts.start += each;

            solutions.clear();
            // Unlike a `flat_map`, this knows its length, so `reduce_each` takes its memory at once.
            let tries =
                (0..missing.len() as u64 * each).map(|at| (missing[(at / each) as usize], first + at % each));
            let reductions = tries.clone().map(|(index, attempt)| self.attempt(index, attempt));
            let puzzles = planes.reduce_each(
                &self.orbits,
                &mut reductions.inspect(|reduction| solutions.push(reduction.solution)),
            )?;

            let (mut judged, mut fitted) = (0, 0);
            for (((index, _), puzzle), solution) in tries.zip(&puzzles).zip(&solutions) {
                let made = &mut made[(index - indices.start) as usize];
                if made.is_none() {
                    planes.check()?;
                    *made = self.judge(&mut solver, index, puzzle, solution);
                    (judged, fitted) = (judged + 1, fitted + u64::from(made.is_some()));
                }
            }
            attempted(judged, fitted);
            missing.retain(|index| made[(index - indices.start) as usize].is_none());
        }
        Ok(made)
    }
}
