//! What `score` needs: the grids in replies, and a mark for each answer.

use crate::arrays::{Column, GridsIn, GridsOut, Statuses, grids_in, grids_out, statuses_out};
use crate::interrupt::run;
use lanedoku::{Grid, Standard};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use std::borrow::Cow;

/// The answer in each text, and which texts have none. Their cells are blank.
#[pyfunction]
pub fn extract<'py>(
    py: Python<'py>,
    items: Vec<Bound<'py, PyAny>>,
    threads: usize,
) -> PyResult<(GridsOut<'py>, Column<'py, bool>)> {
    let held: Vec<_> = items.iter().map(bytes_of).collect();
    let texts: Vec<&[u8]> = held.iter().map(AsRef::as_ref).collect();
    // Searching 2 KB takes about as long as solving one hard puzzle.
    let size = texts.iter().map(|text| 1 + text.len() as u64 / 2048).sum();
    let found = run(py, threads, size, |batch| batch.extract(&texts))?;
    let missing = PyArray1::from_iter(py, found.iter().map(Option::is_none));
    Ok((grids_out(py, found.into_iter().map(|grid| grid.unwrap_or(Grid::EMPTY)).collect()), missing))
}

/// Half a surrogate pair, as a reply that was cut off may hold, is replaced. What is no text is empty.
pub fn bytes_of<'a>(item: &'a Bound<'_, PyAny>) -> Cow<'a, [u8]> {
    match item.cast::<PyString>().map(PyStringMethods::to_string_lossy) {
        Ok(Cow::Borrowed(text)) => text.as_bytes().into(),
        Ok(Cow::Owned(text)) => text.into_bytes().into(),
        Err(_) => item.cast::<PyBytes>().map_or(&[][..], PyBytesMethods::as_bytes).into(),
    }
}

/// Whether each answer is correct, its share of right blanks, and the clues that it changes.
pub type Marks<'py> = (Column<'py, bool>, Column<'py, f64>, Column<'py, i64>);

#[pyfunction]
pub fn marks<'py>(
    py: Python<'py>,
    puzzles: GridsIn<'py>,
    answers: GridsIn<'py>,
    threads: usize,
) -> PyResult<(Marks<'py>, Statuses<'py>)> {
    let (puzzles, answers) = (grids_in(&puzzles, "puzzles")?, grids_in(&answers, "answers")?);
    let size = puzzles.len() as u64;
    let checked = run(py, threads, size, |batch| batch.check(puzzles, Some(answers), Standard::Solvable))?;
    Ok(marks_out(py, checked))
}

pub fn marks_out(py: Python<'_>, checked: lanedoku::Checked) -> (Marks<'_>, Statuses<'_>) {
    let marks = checked.marks.iter();
    let correct = PyArray1::from_iter(py, marks.clone().map(|mark| mark.correct));
    let cell_accuracy = PyArray1::from_iter(py, marks.clone().map(|mark| mark.cell_accuracy()));
    let clues_changed = PyArray1::from_iter(py, marks.map(|mark| mark.clues_changed.into()));
    ((correct, cell_accuracy, clues_changed), statuses_out(py, checked.statuses))
}
