//! Minlex forms.

use super::{ChunkSizes, Columns, Holds, Job, Puzzle, Puzzles, Result, Rows, Value, Worker};
use crate::{Batch, Error, Status};

/// The minlex form of each puzzle, in the puzzles' order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormsOf<P> {
    /// The forms; a grid of blanks for a conflict.
    pub grids: Vec<P>,
    /// `Ok` or `Conflict`.
    pub statuses: Vec<Status>,
    /// How many arrangements leave each puzzle as it is; 0 for a conflict. Empty unless asked for.
    pub automorphisms: Vec<u32>,
}

pub struct Canon {
    pub automorphisms: bool,
}

impl Job for Canon {
    type Found = ();

    fn columns(&self) -> Columns {
        use Holds::{Given, Integer, Puzzle, Status};
        Columns::new(Puzzle, &[("puzzle", Puzzle), ("original", Given), ("status", Status)])
            .and_if(self.automorphisms, &[("automorphisms", Integer)])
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
        let (statuses, grids, counts) = self.collect(puzzles, ChunkSizes::QUICK, |worker, some| {
            some.iter().map(|puzzle| canon(worker, puzzle, automorphisms)).collect()
        })?;
        Ok(FormsOf { grids, statuses, automorphisms: if automorphisms { counts } else { Vec::new() } })
    }
}
