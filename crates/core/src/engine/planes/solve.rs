//! Solves lists of puzzles on the planes.
//!
//! The *first* solution of a puzzle is the first that the planes find at [`Pace::Long`]. Any other way to search
//! may stand in for that, if it proves that there is no second solution.

use super::Planes;
use super::kernel::{Pace, lanes_at};
use crate::cancel::Cancelled;
use crate::engine::driver::{self, Solve, UNSETTLED};
use crate::engine::{Goal, Solver, explain_failures};
use crate::grid::Grid;
use crate::status::Status;

/// A list of hard puzzles fills the planes if it is longer than this.
const FEWEST_HARD: usize = 32;
/// A puzzle is hard if it takes the lanes more [`work`](Planes::work) than this.
const HARD: u64 = 4;

impl Solver for Planes {
    fn solve(
        &mut self,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) -> Result<(), Cancelled> {
        if let Some(done) =
            self.accelerate(|gpu, planes| gpu.solve(planes, goal, puzzles, solutions, statuses))
        {
            return done;
        }
        let (settled, guesses) = (self.settle_few(puzzles, solutions, statuses)?, self.crew.guesses);
        statuses[settled..].fill(UNSETTLED);
        if settled < puzzles.len() && (goal == Goal::Unique || self.was_easy) {
            let (solutions, statuses) = (&mut solutions[settled..], &mut statuses[settled..]);
            self.run(Pace::Short, &mut Solve::new(Goal::Unique, &puzzles[settled..], solutions, statuses))?;
        }
        if goal == Goal::First {
            for status in statuses.iter_mut() {
                *status = if *status == Status::Unique { Status::Solved } else { *status };
            }
            if statuses.contains(&UNSETTLED) {
                self.run(Pace::Long, &mut Solve::new(Goal::First, puzzles, solutions, statuses))?;
            }
        }
        self.was_easy = settled == 0 && 16 * (self.crew.guesses - guesses) < puzzles.len() as u64;
        explain_failures(puzzles, solutions, statuses);
        self.cancel().check()
    }

    fn guesses(&mut self, goal: Goal, puzzles: &[Grid]) -> Result<Vec<u64>, Cancelled> {
        driver::guesses(goal, puzzles, |driver| self.run(Pace::of(goal), driver))
    }
}

impl Planes {
    /// Tells on the lanes whether each puzzle is unique, if the list would leave part of the planes idle from the start.
    /// It stops after two puzzles if they show that the list is hard. Returns how many it has settled.
    fn settle_few(
        &mut self,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) -> Result<usize, Cancelled> {
        if puzzles.len() >= lanes_at(self.level()) * 7 / 8 {
            return Ok(0);
        }
        let (tried, before) = (if puzzles.len() > FEWEST_HARD { 2 } else { 0 }, self.lanes.work());
        self.lanes.solve(Goal::Unique, &puzzles[..tried], &mut solutions[..tried], &mut statuses[..tried])?;
        if self.lanes.work() - before > 2 * HARD {
            return Ok(tried);
        }
        self.lanes.solve(Goal::Unique, &puzzles[tried..], &mut solutions[tried..], &mut statuses[tried..])?;
        Ok(puzzles.len())
    }
}
