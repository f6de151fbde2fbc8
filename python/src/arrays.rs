//! Between NumPy's arrays and the library's slices and tables.

use crate::refused;
use lanedoku::jobs::Puzzle;
use lanedoku::jobs::table::{Table, Values};
use lanedoku::{AnyGrid, Grid, Kind, Status};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use std::borrow::Cow;

pub type GridsIn<'py> = PyReadonlyArray2<'py, u8>;
pub type GridsOut<'py> = Bound<'py, PyArray2<u8>>;
pub type Column<'py, T> = Bound<'py, PyArray1<T>>;

/// A type of grid that rows of cells can be read as.
pub trait FromCells: Puzzle {
    fn from_cells(kind: Kind, cells: &[u8]) -> Result<Cow<'_, [Self]>, String>;
}

/// Ordinary grids are not copied.
impl FromCells for Grid {
    fn from_cells(_: Kind, cells: &[u8]) -> Result<Cow<'_, [Grid]>, String> {
        Grid::from_rows(cells.as_chunks().0).map(Cow::from).ok_or_else(|| {
            let at = cells.iter().position(|&value| value > 9).unwrap_or(0);
            format!("{} in r{}c{} of grid {} is not 0 to 9", cells[at], at % 81 / 9 + 1, at % 9 + 1, at / 81)
        })
    }
}

/// A row of ones stands for a record that could not be read.
impl FromCells for AnyGrid {
    fn from_cells(kind: Kind, cells: &[u8]) -> Result<Cow<'_, [AnyGrid]>, String> {
        let grid = |(at, row): (usize, &[u8])| match AnyGrid::from_values(kind, row) {
            Err(_) if row.iter().all(|&value| value == 1) => Ok(AnyGrid::unreadable(kind)),
            grid => grid.map_err(|cause| format!("in grid {at}, {cause}")),
        };
        cells.chunks(kind.values()).enumerate().map(grid).collect()
    }
}

/// Views an array as grids of a kind. `name` is the argument that an error blames.
pub fn grids_in<'a, P: FromCells>(kind: Kind, array: &'a GridsIn<'_>, name: &str) -> PyResult<Cow<'a, [P]>> {
    let width = kind.values();
    // `as_slice` alone would accept Fortran order.
    if !array.is_c_contiguous() || array.shape()[1] != width {
        return Err(refused(format!("{name} must have {width} values in a row, as {kind} grids do")));
    }
    let cells = array.as_slice()?;
    array.py().detach(|| P::from_cells(kind, cells)).map_err(|cause| refused(format!("{name}: {cause}")))
}

pub fn cells_out(py: Python<'_>, cells: Vec<u8>, width: usize) -> GridsOut<'_> {
    Array2::from_shape_vec((cells.len() / width, width), cells)
        .expect("the rows have one length")
        .into_pyarray(py)
}

/// An array of objects. Equal words are one object, so a row costs a pointer. An empty word is `None`.
pub fn words_out<'py>(py: Python<'py>, words: impl Iterator<Item = &'static str>) -> Column<'py, Py<PyAny>> {
    let mut known = vec![("", py.None())];
    let object = |word: &'static str| {
        let at = known.iter().rposition(|it| std::ptr::eq(it.0, word) || it.0 == word).unwrap_or_else(|| {
            known.push((word, PyString::new(py, word).into_any().unbind()));
            known.len() - 1
        });
        known[at].1.clone_ref(py)
    };
    PyArray1::from_iter(py, words.map(object))
}

/// A table as the dictionary that `_native.pyi` describes.
pub fn table_out(py: Python<'_>, table: Table) -> PyResult<Bound<'_, PyAny>> {
    let (out, columns) = (PyDict::new(py), PyDict::new(py));
    let statuses_out = |statuses: &[Status]| {
        let successes = PyArray1::from_iter(py, statuses.iter().map(|status| status.is_success()));
        (words_out(py, statuses.iter().map(|status| status.word())), successes)
    };
    for array in table.arrays {
        let values = match array.values {
            Values::Cells(cells, width) => cells_out(py, cells, width).into_any(),
            Values::Words(words) => words_out(py, words.into_iter()).into_any(),
            Values::Texts(texts) => {
                let text = |(text, &is_missing): (String, _)| {
                    if is_missing { py.None() } else { PyString::new(py, &text).into_any().unbind() }
                };
                PyArray1::from_iter(py, texts.into_iter().zip(&array.missing).map(text)).into_any()
            }
            Values::Integers(numbers) => numbers.into_pyarray(py).into_any(),
            Values::Floats(numbers) => numbers.into_pyarray(py).into_any(),
            Values::Flags(flags) => flags.into_pyarray(py).into_any(),
        };
        let holds = array.heading.holds.name();
        columns.set_item(array.heading.name, (holds, values, array.missing.into_pyarray(py)))?;
    }
    out.set_item("columns", columns)?;
    out.set_item("statuses", statuses_out(&table.statuses))?;
    let of_puzzles = Some(&table.puzzle_statuses[..]).filter(|&statuses| statuses != table.statuses);
    out.set_item("puzzle_statuses", of_puzzles.map(statuses_out))?;
    out.set_item("sources", table.sources.into_pyarray(py))?;
    out.set_item("kept", table.kept.into_pyarray(py))?;
    out.set_item("keys", table.keys.into_pyarray(py))?;
    out.set_item("cut", table.cut)?;
    Ok(out.into_any())
}
