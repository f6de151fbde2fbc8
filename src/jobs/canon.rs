//! Minlex forms.

use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Value, Worker};
use crate::error::Error;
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

    fn run<P: Puzzle, R: Rows>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
        out: &mut R,
    ) -> Result<usize, R::Error> {
        let forms = canon(worker, puzzles.grids, self.automorphisms)?;
        for (at, (form, &status)) in forms.grids.iter().zip(&forms.statuses).enumerate() {
            let status = out.count(at, status);
            let count = forms.automorphisms.get(at).map_or(Value::Missing, |&count| Value::count(count));
            let fields = [form.value(), count].map(|value| value.only_if(status.is_success()));
            let line = if self.automorphisms { Value::Pair(&fields[0], &fields[1]) } else { fields[0] };
            out.row(at, status, line, &fields);
        }
        Ok(puzzles.len())
    }
}

pub(crate) fn canon<P: Puzzle>(
    worker: &mut Worker<'_>,
    puzzles: &[P],
    automorphisms: bool,
) -> Result<FormsOf<P>, Error> {
    let mut out = FormsOf::default();
    out.grids.reserve(puzzles.len());
    for puzzle in puzzles {
        worker.cancel.check()?;
        let refusal = || {
            Error::Impossible(format!(
                "canon is for sizes up to 9x9 only, and these are {} puzzles",
                puzzle.kind()
            ))
        };
        let (status, (form, count)) = if puzzle.has_conflict() && puzzle.kind().has_minlex() {
            (Status::Conflict, (puzzle.no_solution(), 0))
        } else {
            (Status::Ok, puzzle.minlex(worker, automorphisms).ok_or_else(refusal)?)
        };
        out.grids.push(form);
        out.statuses.push(status);
        out.automorphisms.extend(automorphisms.then_some(count));
    }
    Ok(out)
}
