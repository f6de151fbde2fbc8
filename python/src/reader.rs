//! [`lanedoku::Reader`], giving arrays.

use crate::arrays::{GridsOut, grids_out};
use lanedoku::{Grid, InputFormat, ReadError, ReaderOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

/// So many records are read between looks at the signals.
const STRIDE: usize = 1 << 14;

/// A malformed record's row among those taken, its line in the file, and the cause.
type Fault = (usize, u64, String);

/// An open file of puzzles.
#[pyclass(frozen, module = "lanedoku._native")]
pub struct Reader {
    records: Mutex<lanedoku::Reader>,
    has_solutions: bool,
}

#[derive(Default)]
struct Taken {
    puzzles: Vec<Grid>,
    solutions: Vec<Grid>,
    faults: Vec<Fault>,
}

#[pymethods]
impl Reader {
    #[new]
    fn open(
        py: Python<'_>,
        path: PathBuf,
        format: Option<&str>,
        column: Option<&str>,
        header: Option<u64>,
        tokens: bool,
    ) -> PyResult<Reader> {
        let mut options = ReaderOptions::default();
        options.format = format.map(input_format).transpose()?;
        options.column = column.map(str::parse).transpose().map_err(raised)?;
        (options.header, options.tokens) = (header, tokens);
        let records = py.detach(|| lanedoku::Reader::open_with(path, &options)).map_err(raised)?;
        Ok(Reader { has_solutions: records.has_solutions(), records: Mutex::new(records) })
    }

    /// Those about what has been read so far.
    #[getter]
    fn warnings(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| self.records.lock().unwrap_or_else(PoisonError::into_inner).warnings().to_vec())
    }

    /// The puzzles, solutions and faults of up to `limit` more records. What is missing is blank.
    fn take<'py>(
        &self,
        py: Python<'py>,
        limit: usize,
    ) -> PyResult<(GridsOut<'py>, Option<GridsOut<'py>>, Vec<Fault>)> {
        let mut taken = Taken::default();
        loop {
            let wanted = STRIDE.min(limit - taken.puzzles.len());
            if py.detach(|| self.read(wanted, &mut taken)).map_err(raised)? < STRIDE {
                break;
            }
            py.check_signals()?;
        }
        let solutions = self.has_solutions.then(|| grids_out(py, taken.solutions));
        Ok((grids_out(py, taken.puzzles), solutions, taken.faults))
    }
}

impl Reader {
    /// Appends up to `wanted` records, and says how many there were.
    fn read(&self, wanted: usize, taken: &mut Taken) -> Result<usize, ReadError> {
        let before = taken.puzzles.len();
        for record in self.records.lock().unwrap_or_else(PoisonError::into_inner).by_ref().take(wanted) {
            let record = record?;
            let puzzle = record.puzzle.unwrap_or_else(|cause| {
                taken.faults.push((taken.puzzles.len(), record.line, cause));
                Grid::EMPTY
            });
            taken.puzzles.push(puzzle);
            taken.solutions.extend(self.has_solutions.then(|| record.solution.unwrap_or(Grid::EMPTY)));
        }
        Ok(taken.puzzles.len() - before)
    }
}

fn input_format(name: &str) -> PyResult<InputFormat> {
    InputFormat::ALL.iter().copied().find(|format| format.name() == name).ok_or_else(|| {
        let names = InputFormat::ALL.iter().map(|format| format.name()).collect::<Vec<_>>().join(", ");
        PyValueError::new_err(format!("{name:?} is not an input format; the formats are {names}"))
    })
}

fn raised(error: ReadError) -> PyErr {
    match &error {
        // The kind chooses the subclass of `OSError`.
        ReadError::Io { source, .. } => io::Error::new(source.kind(), error.to_string()).into(),
        ReadError::Shrunk { .. } => io::Error::other(error.to_string()).into(),
        _ => PyValueError::new_err(error.to_string()),
    }
}
