//! Any job's results as named columns. The Python package is made of these calls.

use super::{Batch, Searched};
use crate::error::Error;
use crate::jobs::generate::Generate;
use crate::jobs::search;
use crate::jobs::table::{Collector, Malformed, Table};
use crate::jobs::{Columns, Job, Puzzle, Puzzles, Worker};
use lanedoku_core::any_grid::Kind;
use lanedoku_core::generate::Recipe;
use lanedoku_core::search::SearchGoal;
use lanedoku_core::status::Status;
use std::ops::Range;

#[doc(hidden)]
impl Batch {
    /// The `wanted` columns of a job's rows, for puzzles of this kind.
    pub fn table<P: Puzzle>(
        &self,
        job: &impl Job,
        kind: Kind,
        puzzles: Puzzles<'_, P>,
        malformed: Malformed<'_>,
        wanted: &[String],
    ) -> Result<Table, Error> {
        let columns = job.columns();
        let table =
            |puzzles: usize| Table::new(&columns, wanted, kind, puzzles.saturating_mul(job.rows_each()));
        let work = |worker: &mut Worker<'_>, at: Range<u64>| {
            let some = puzzles.slice(at.start as usize..at.end as usize);
            let mut rows = Collector { table: table(some.len())?, first: at.start as usize, malformed };
            job.run(worker, some, &mut rows).map(|finished| (rows.table, finished))
        };
        let mut all = table(puzzles.len())?;
        self.run(0..puzzles.len() as u64, job.chunk_sizes(kind), &work, &mut |part| all.append(part))?;
        Ok(all)
    }

    /// All the columns of `generate`.
    pub fn generated_table(&self, kind: Kind, recipe: &Recipe, indices: Range<u64>) -> Result<Table, Error> {
        let mut all = whole_table(&Generate::columns(recipe), kind, super::generate::len(&indices))?;
        self.make(kind, recipe, indices, |made| {
            made.rows(|fields| all.push(0, Status::Ok, true, fields));
            Ok(())
        })?;
        Ok(all)
    }
}

#[doc(hidden)]
impl Searched {
    /// All the columns of `search`.
    pub fn table(&self, goal: SearchGoal) -> Result<Table, Error> {
        let mut all = whole_table(&search::columns(goal), Kind::default(), self.puzzles.len())?;
        for (at, (puzzle, solution)) in self.puzzles.iter().zip(&self.solutions).enumerate() {
            let rating = self.full_ratings.get(at).copied();
            all.push(0, Status::Ok, true, &search::fields(puzzle, solution, self.resistances[at], rating));
        }
        Ok(all)
    }
}

fn whole_table(columns: &Columns, kind: Kind, rows: usize) -> Result<Table, Error> {
    Table::new(columns, &Vec::from_iter(columns.fields().map(|heading| heading.name.clone())), kind, rows)
}
