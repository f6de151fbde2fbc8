//! A record's *form* is the grid that all of its class share. `dedupe` compares forms, on one machine and on a cluster.

use super::DedupeBy;
use crate::Status;
use crate::jobs::solve::{GridsOf, only_solutions};
use crate::jobs::{Answers, Columns, Holds, Job, Puzzle, Puzzles, Result, Rows, Worker};

/// Gives each record its form. A record without a class fails.
pub(crate) struct Forms(pub DedupeBy);

impl Forms {
    pub(super) fn of<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>) -> Result<GridsOf<P>> {
        let mut forms = match self.0 {
            DedupeBy::Solution => only_solutions(worker, puzzles.grids)?,
            _ => GridsOf { grids: puzzles.grids.to_vec(), statuses: vec![Status::Ok; puzzles.grids.len()] },
        };
        let all = forms.grids.iter_mut().zip(&mut forms.statuses).enumerate();
        for (at, (grid, status)) in all.filter(|_| self.0 != DedupeBy::Text) {
            worker.setup.cancel.check()?;
            if *status == Status::Multiple
                && let Some(stored) = puzzles.right_answer(at)
            {
                (*grid, *status) = (*stored, Status::Ok);
            } else if self.0 != DedupeBy::Solution && grid.has_conflict() {
                *status = Status::Conflict;
            }
            if status.is_success() {
                *grid = form_of(worker, grid);
            }
        }
        Ok(forms)
    }
}

impl Job for Forms {
    type Found = ();
    const ANSWERS: Answers = Answers::Advisory;

    fn columns(&self) -> Columns {
        let holds = if self.0 == DedupeBy::Solution { Holds::Solution } else { Holds::Puzzle };
        Columns::new(holds, &[("form", holds)])
    }

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Result<()> {
        let mut forms = self.of(worker, puzzles)?;
        let unreadable = forms.statuses.iter_mut().enumerate().filter(|(at, _)| !out.is_readable(*at));
        unreadable.for_each(|(_, status)| *status = Status::Malformed);
        forms.rows(out);
        Ok(())
    }
}

/// A grid's minlex form, or the grid itself if its kind has none.
#[inline]
pub(crate) fn form_of<P: Puzzle>(worker: &mut Worker, grid: &P) -> P {
    grid.minlex(worker, false).map_or(*grid, |(form, _)| form)
}
