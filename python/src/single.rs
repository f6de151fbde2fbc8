//! One puzzle as text, without arrays or a batch: those would take many times as long as solving it.

use lanedoku::{Grid, Status};
use pyo3::prelude::*;
use pyo3::types::PyString;

/// The status word and the solution if there is one. `None` leaves the text to a batch: it is not 81 cells, or one
/// of several solutions must be chosen, as in any other batch.
#[pyfunction]
pub fn solve_text(text: &Bound<'_, PyString>, unique: bool) -> Option<(&'static str, Option<String>)> {
    let puzzle: Grid = text.to_str().ok()?.trim().parse().ok()?;
    let success = if unique { Status::Unique } else { Status::Solved };
    match text.py().detach(|| lanedoku::solve_unique(&puzzle)) {
        Ok(solution) => Some((success.word(), Some(solution.to_string()))),
        Err(Status::Multiple) if !unique => None,
        Err(failure) => Some((failure.word(), None)),
    }
}
