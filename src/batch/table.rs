//! Any job's results as named columns. The Python package is made of these two calls.

use super::Batch;
use crate::error::Error;
use crate::jobs::generate::Generate;
use crate::jobs::table::{Collector, Malformed, Table};
use crate::jobs::{Job, Puzzle, Puzzles, Worker};
use lanedoku_core::any_grid::Kind;
use lanedoku_core::generate::Recipe;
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
        let columns = Generate::columns(recipe);
        let names: Vec<_> = columns.fields().map(|heading| heading.name.clone()).collect();
        let mut all = Table::new(&columns, &names, kind, super::generate::len(&indices))?;
        self.make(kind, recipe, indices, |made| {
            made.rows(|fields| all.push(0, Status::Ok, true, fields));
            Ok(())
        })?;
        Ok(all)
    }
}
