//! The job that changes nothing, for writing records in another format.

use super::{Columns, Holds, Job, Puzzle, Puzzles, Result, Rows, Value, Worker};
use crate::Status;

pub struct Convert {
    pub with_solutions: bool,
}

impl Job for Convert {
    type Found = ();

    fn columns(&self) -> Columns {
        Columns::new(Holds::Given, &[("puzzle", Holds::Given)])
            .and_if(self.with_solutions, &[("solution", Holds::Answer)])
    }

    fn run<P: Puzzle>(&self, _: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Result<()> {
        let status_at = |at| if out.is_readable(at) { Status::Ok } else { Status::Malformed };
        let statuses = Vec::from_iter((0..puzzles.grids.len()).map(status_at));
        let alone = P::typed(puzzles.grids).left().filter(|_| puzzles.answers.is_none());
        if alone.is_some_and(|grids| out.all_at_once(grids, &statuses)) {
            return Ok(());
        }
        for (at, puzzle) in puzzles.grids.iter().enumerate() {
            let solution =
                puzzles.answers.map_or(Value::Missing, |all| all[at].value().only_if(out.has_answer(at)));
            let status = out.count(at, statuses[at]);
            out.row(at, status, puzzle.value(), &[solution]);
        }
        Ok(())
    }
}
