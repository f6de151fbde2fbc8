//! A kind of puzzle, and the way between its texts and rows of cells.

use crate::arrays::{Column, GridsIn, GridsOut, cells_out, grids_in};
use crate::options::{Options, parsed};
use lanedoku::{AnyGrid, Grid, Notation};
use lanedoku_core::any_grid::recognise;
use numpy::{IntoPyArray, PyArray1, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString};
use std::borrow::Cow;

/// Objects can be touched only under the GIL. Between so many, other threads and signals get a turn.
const TURN: usize = 1 << 16;

/// A size, or pencilmarks, with its symbols.
#[pyclass(frozen, module = "lanedoku._native")]
pub struct Kind(pub Notation);

#[pymethods]
impl Kind {
    #[new]
    #[pyo3(signature = (size, symbols=None, pencilmarks=false))]
    fn new(size: &str, symbols: Option<&str>, pencilmarks: bool) -> PyResult<Kind> {
        use lanedoku::Kind::{Clues, Pencilmarks};
        let kind = if pencilmarks { Pencilmarks } else { Clues(parsed("size", size)?) };
        Ok(Kind(Notation::new(kind, symbols.map_or(Ok(Default::default()), |it| parsed("symbols", it))?)))
    }

    /// The kind of most of these texts, unless they are ordinary puzzles or nothing known, and any warnings.
    #[staticmethod]
    fn recognise(items: Vec<Bound<'_, PyAny>>, given: Options<'_>) -> PyResult<(Option<Kind>, Vec<String>)> {
        let held: Vec<_> = items.iter().map(bytes_of).collect();
        let texts = Vec::from_iter(held.iter().map(|text| text.trim_ascii()).filter(|text| !text.is_empty()));
        Ok(match recognise(&texts, given.stated()?) {
            Ok(Some(known)) => (Some(Kind(known.notation)), known.notes),
            Ok(None) => (None, Vec::new()),
            Err(doubt) => (None, vec![doubt.to_string()]),
        })
    }

    /// For `pickle`.
    fn __getnewargs__(&self) -> (String, &'static str, bool) {
        (self.size(), self.symbols(), self.0.kind() == lanedoku::Kind::Pencilmarks)
    }

    /// The kind of its solutions.
    fn of_solutions(&self) -> Kind {
        Kind(self.0.of_solutions())
    }

    #[getter]
    fn name(&self) -> String {
        self.0.kind().to_string()
    }

    /// As `--size` takes it, which tells which way the boxes lie.
    #[getter]
    fn size(&self) -> String {
        self.0.kind().size().to_string()
    }

    #[getter]
    fn symbols(&self) -> &'static str {
        self.0.symbols().name()
    }

    #[getter]
    fn side(&self) -> usize {
        self.0.kind().size().side()
    }

    /// The length of a row of an array.
    #[getter]
    fn values(&self) -> usize {
        self.0.kind().values()
    }

    /// The cells of each text, and which texts are no grid. Their cells are blank.
    fn parse<'py>(&self, items: &Bound<'py, PyList>) -> PyResult<(GridsOut<'py>, Column<'py, bool>)> {
        let (py, width) = (items.py(), self.values());
        let (mut cells, mut malformed) = (Vec::with_capacity(items.len() * width), Vec::new());
        for (at, item) in items.iter().enumerate() {
            give_way(py, at)?;
            let text = bytes_of(&item);
            let text = str::from_utf8(&text).map_or(&text[..], |text| text.trim().as_bytes());
            let read = if self.0.kind().is_ordinary() {
                lanedoku::plain_grid(text).map(|grid: Grid| cells.extend(grid.cells()))
            } else {
                lanedoku::read_grid(self.0, text).map(|grid| grid.write_values(&mut cells))
            };
            malformed.push(read.is_none());
            cells.resize((at + 1) * width, 0);
        }
        Ok((cells_out(py, cells, width), malformed.into_pyarray(py)))
    }

    /// An array of objects, with a `str` for each grid. The grids are puzzles or their solutions.
    fn strings<'py>(&self, py: Python<'py>, grids: GridsIn<'py>) -> PyResult<Column<'py, Py<PyAny>>> {
        let kind =
            if grids.shape()[1] == self.values() { self.0.kind() } else { self.0.kind().of_solutions() };
        let (mut strings, mut text) = (Vec::new(), Vec::new());
        let mut push = |write: &dyn Fn(&mut Vec<u8>)| {
            text.clear();
            write(&mut text);
            strings.push(PyString::new(py, &String::from_utf8_lossy(&text)).into_any().unbind());
            give_way(py, strings.len())
        };
        if kind.is_ordinary() {
            let grids = grids_in::<Grid>(kind, &grids, "grids")?;
            grids.iter().try_for_each(|grid| push(&|text| grid.write_text(b'.', text)))?;
        } else {
            let grids = grids_in::<AnyGrid>(kind, &grids, "grids")?;
            grids.iter().try_for_each(|grid| push(&|text| self.0.write(grid, b'.', text)))?;
        }
        Ok(PyArray1::from_vec(py, strings))
    }
}

/// Half a surrogate pair, as a reply that was cut off may hold, is replaced. What is no text is empty.
pub fn bytes_of<'a>(item: &'a Bound<'_, PyAny>) -> Cow<'a, [u8]> {
    match item.cast::<PyString>().map(PyStringMethods::to_string_lossy) {
        Ok(Cow::Borrowed(text)) => text.as_bytes().into(),
        Ok(Cow::Owned(text)) => text.into_bytes().into(),
        Err(_) => item.cast::<PyBytes>().map_or(&[][..], PyBytesMethods::as_bytes).into(),
    }
}

fn give_way(py: Python<'_>, at: usize) -> PyResult<()> {
    if at % TURN == TURN - 1 {
        py.detach(|| ());
        py.check_signals()?;
    }
    Ok(())
}
