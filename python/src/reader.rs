//! [`lanedoku::Reader`], giving arrays.

use crate::any_kind::{self, AnyKind};
use crate::arrays::{GridsOut, grids_out};
use crate::calls::parsed;
use lanedoku::{AnyGrid, Grid, InputFormat, Notation, ReadError, ReaderOptions};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::collections::TryReserveError;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// So many records are read between looks at the signals.
const STRIDE: usize = 1 << 14;

/// So much memory must be free before a stride: the reader's own buffers cannot fail gently.
const HEADROOM: usize = 32 << 20;

/// A malformed record's row among those taken, its line in the file, and the cause.
type Fault = (usize, u64, String);

/// An open file of puzzles.
#[pyclass(frozen, module = "lanedoku._native")]
pub struct Reader {
    records: Mutex<lanedoku::Reader>,
    has_solutions: bool,
    notation: Notation,
}

#[derive(Default)]
struct Taken {
    puzzles: Vec<Grid>,
    solutions: Vec<Grid>,
    faults: Vec<Fault>,
}

impl Taken {
    /// Makes room for so many more records.
    fn reserve(&mut self, records: usize, with_solutions: bool) -> Result<(), TryReserveError> {
        self.puzzles.try_reserve(records)?;
        self.solutions.try_reserve(if with_solutions { records } else { 0 })?;
        self.faults.try_reserve(records)?;
        let mut probe = Vec::<u8>::new();
        std::hint::black_box(&mut probe).try_reserve(HEADROOM)
    }
}

/// A pipe, FIFO or device. Python opens and reads it, because Ctrl-C ends Python's waits and not Rust's.
struct Pipe(Py<PyAny>);

impl Pipe {
    /// `None` for anything that cannot stall.
    fn open(py: Python<'_>, path: &Path) -> PyResult<Option<(String, Pipe)>> {
        let file_io = py.import("io")?.getattr("FileIO")?;
        let (name, file) = match path.metadata() {
            _ if path == Path::new("-") => ("<stdin>".into(), file_io.call1((0, "rb", false))?),
            Ok(metadata) if !metadata.is_file() && !metadata.is_dir() => {
                (path.to_string_lossy().into_owned(), file_io.call1((path.as_os_str(), "rb"))?)
            }
            _ => return Ok(None),
        };
        Ok(Some((name, Pipe(file.unbind()))))
    }
}

impl Read for Pipe {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let read = |py: Python<'_>| -> PyResult<usize> {
            // A signal that came between two reads would not end the next one.
            py.check_signals()?;
            let bytes = self.0.bind(py).call_method1("read", (out.len(),))?;
            let bytes = bytes.cast::<PyBytes>()?.as_bytes();
            out[..bytes.len()].copy_from_slice(bytes);
            Ok(bytes.len())
        };
        Python::attach(read).map_err(io::Error::other)
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        // Left to the garbage collector, the file would give a `ResourceWarning`.
        Python::attach(|py| drop(self.0.call_method0(py, "close")));
    }
}

#[pymethods]
impl Reader {
    /// With a `stated` size and symbols, even if neither is known, the file may hold puzzles of any kind.
    #[new]
    #[expect(clippy::too_many_arguments, reason = "they are the options of `lanedoku.read`")]
    fn open(
        py: Python<'_>,
        path: PathBuf,
        format: Option<&str>,
        column: Option<&str>,
        header: Option<u64>,
        tokens: bool,
        extract: bool,
        pairs: bool,
        stated: Option<(Option<String>, Option<String>)>,
        encoding: Option<&str>,
    ) -> PyResult<Reader> {
        let mut options = ReaderOptions::default();
        if let Some((size, symbols)) = stated {
            options.any_kind = true;
            options.size = size.as_deref().map(parsed).transpose()?;
            options.symbols = symbols.as_deref().map(parsed).transpose()?;
        }
        options.format = format.map(input_format).transpose()?;
        options.encoding = encoding.map(str::parse).transpose().map_err(raised)?;
        options.column = column.map(str::parse).transpose().map_err(raised)?;
        (options.header, options.tokens, options.extract, options.pairs) = (header, tokens, extract, pairs);
        let pipe = Pipe::open(py, &path)?;
        let open = || match pipe {
            Some((name, pipe)) => lanedoku::Reader::from_stream(&name, pipe, &options),
            None => lanedoku::Reader::open_with(path, &options),
        };
        let records = py.detach(open).map_err(raised)?;
        Ok(Reader {
            notation: records.notation(),
            has_solutions: records.has_solutions(),
            records: Mutex::new(records),
        })
    }

    /// The kind of its puzzles, unless they are ordinary ones.
    #[getter]
    fn kind(&self) -> Option<AnyKind> {
        (!self.notation.kind().is_ordinary()).then_some(AnyKind(self.notation))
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
        if !self.notation.kind().is_ordinary() {
            return self.take_any(py, limit);
        }
        let mut taken = Taken::default();
        loop {
            let wanted = STRIDE.min(limit - taken.puzzles.len());
            if taken.reserve(wanted, self.has_solutions).is_err() {
                let count = std::mem::take(&mut taken).puzzles.len();
                return Err(PyMemoryError::new_err(format!("out of memory after {count} records")));
            }
            if py.detach(|| self.read(wanted, &mut taken)).map_err(raised)? < STRIDE {
                break;
            }
            py.check_signals()?;
        }
        // A small file must not hold on to the room for a whole stride.
        taken.puzzles.shrink_to_fit();
        taken.solutions.shrink_to_fit();
        let solutions = self.has_solutions.then(|| grids_out(py, taken.solutions));
        Ok((grids_out(py, taken.puzzles), solutions, taken.faults))
    }
}

impl Reader {
    /// As `take`, for another size or for pencilmarks.
    fn take_any<'py>(
        &self,
        py: Python<'py>,
        limit: usize,
    ) -> PyResult<(GridsOut<'py>, Option<GridsOut<'py>>, Vec<Fault>)> {
        let (kind, mut puzzles, mut solutions, mut faults) =
            (self.notation.kind(), Vec::new(), Vec::new(), Vec::new());
        while puzzles.len() < limit {
            let wanted = STRIDE.min(limit - puzzles.len());
            if puzzles.try_reserve(wanted).and(solutions.try_reserve(wanted)).is_err() {
                return Err(PyMemoryError::new_err(format!("out of memory after {} records", puzzles.len())));
            }
            let read = || {
                let mut reader = self.records.lock().unwrap_or_else(PoisonError::into_inner);
                std::iter::from_fn(|| reader.next_any()).take(wanted).collect::<Result<Vec<_>, _>>()
            };
            let records = py.detach(read).map_err(raised)?;
            if records.is_empty() {
                break;
            }
            for record in records {
                let row = puzzles.len();
                puzzles.push(record.puzzle.unwrap_or_else(|cause| {
                    faults.push((row, record.line, cause));
                    AnyGrid::empty(kind)
                }));
                solutions.push(record.solution.unwrap_or_else(|| AnyGrid::empty(kind.of_solutions())));
            }
            py.check_signals()?;
        }
        let solutions = self.has_solutions.then(|| any_kind::grids_out(py, kind.of_solutions(), &solutions));
        Ok((any_kind::grids_out(py, kind, &puzzles), solutions, faults))
    }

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

/// The parts among the files below a folder, by the rules that hold for a folder on disk.
#[pyfunction]
pub fn parts_among(files: Vec<PathBuf>, manifest: &[u8]) -> PyResult<Vec<String>> {
    let parts = lanedoku::parts_among(files, manifest).map_err(PyValueError::new_err)?;
    Ok(parts.iter().map(|part| part.to_string_lossy().into_owned()).collect())
}

fn input_format(name: &str) -> PyResult<InputFormat> {
    InputFormat::ALL.iter().copied().find(|format| format.name() == name).ok_or_else(|| {
        let names = InputFormat::ALL.iter().map(|format| format.name()).collect::<Vec<_>>().join(", ");
        PyValueError::new_err(format!("{name:?} is not an input format; the formats are {names}"))
    })
}

fn raised(error: ReadError) -> PyErr {
    // What a pipe raised, such as `KeyboardInterrupt`, goes on as it is.
    if let ReadError::Io { source, .. } = &error
        && let Some(raised) = source.get_ref().and_then(|inner| inner.downcast_ref::<PyErr>())
    {
        return Python::attach(|py| raised.clone_ref(py));
    }
    match &error {
        // The kind chooses the subclass of `OSError`.
        ReadError::Io { source, .. } => io::Error::new(source.kind(), error.to_string()).into(),
        ReadError::Shrunk { .. } => io::Error::other(error.to_string()).into(),
        _ => PyValueError::new_err(error.to_string()),
    }
}
