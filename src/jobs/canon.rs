//! Minlex forms.

use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Value, Worker};
use crate::batch::Batch;
use crate::error::{Error, Result};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::status::Status;

/// The minlex form of each puzzle, in the puzzles' order.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormsOf<P> {
    /// The forms; a grid of blanks for a conflict.
    pub grids: Vec<P>,
    /// `Ok` or `Conflict`.
    pub statuses: Vec<Status>,
    /// How many arrangements leave each puzzle as it is; 0 for a conflict. Empty unless asked for.
    pub automorphisms: Vec<u32>,
}

impl<P> Default for FormsOf<P> {
    fn default() -> FormsOf<P> {
        FormsOf { grids: Vec::new(), statuses: Vec::new(), automorphisms: Vec::new() }
    }
}

pub struct Canon {
    pub automorphisms: bool,
}

impl Job for Canon {
    fn columns(&self) -> Columns {
        Columns::new(
            Holds::Puzzle,
            &[("puzzle", Holds::Puzzle), ("original", Holds::Given), ("status", Holds::Status)],
        )
        .and_if(self.automorphisms, &[("automorphisms", Holds::Integer)])
    }

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Result<()> {
        for (at, puzzle) in puzzles.grids.iter().enumerate() {
            let (status, form, count) = canon(worker, puzzle, self.automorphisms)?;
            let status = out.count(at, status);
            let fields = [form.value(), Value::count(count)].map(|value| value.only_if(status.is_success()));
            let line = if self.automorphisms { Value::Pair(&fields[0], &fields[1]) } else { fields[0] };
            out.row(at, status, line, &fields);
        }
        Ok(())
    }
}

/// A puzzle's status, its form, and if asked its automorphisms.
#[inline]
fn canon<P: Puzzle>(worker: &mut Worker, puzzle: &P, automorphisms: bool) -> Result<(Status, P, u32)> {
    worker.setup.cancel.check()?;
    let kind = puzzle.kind();
    if puzzle.has_conflict() && kind.has_minlex() {
        return Ok((Status::Conflict, puzzle.no_solution(), 0));
    }
    let refusal = || format!("canon is for sizes up to 9x9 only, and these are {kind} puzzles");
    let (form, count) = puzzle.minlex(worker, automorphisms).ok_or_else(|| Error::Impossible(refusal()))?;
    Ok((Status::Ok, form, count))
}

impl<P: Puzzle> Batch<P> {
    /// Finds each puzzle's minlex form, which equivalent puzzles share, and if asked its automorphisms.
    pub fn canon(&self, puzzles: &[P], automorphisms: bool) -> Result<FormsOf<P>> {
        let mut all = FormsOf::default();
        let work = |worker: &mut Worker, some: Puzzles<P>| {
            some.grids.iter().map(|puzzle| canon(worker, puzzle, automorphisms)).collect()
        };
        self.each_chunk(Puzzles::new(puzzles), ChunkSizes::QUICK, work, |some: Vec<_>| {
            for (status, form, count) in some {
                all.statuses.push(status);
                all.grids.push(form);
                all.automorphisms.extend(automorphisms.then_some(count));
            }
            Ok(())
        })?;
        Ok(all)
    }
}
