//! [`lanedoku::Reader`], giving arrays.

use crate::arrays::{GridsOut, cells_out, one_of, parsed};
use crate::kind::Kind;
use lanedoku::{AnyGrid, InputFormat, Notation, ReadError, ReaderOptions};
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
    rows: usize,
    puzzles: Vec<u8>,
    solutions: Vec<u8>,
    faults: Vec<Fault>,
    others: Vec<OtherColumn>,
}

/// A column's name, and each row's text with whether it is JSON. Bytes that are no UTF-8 are spelled like `\xe9`.
type OtherColumn = (String, Vec<String>, Vec<bool>);

impl Taken {
    /// Makes room for so many more records, whose grids have these numbers of values.
    fn reserve(&mut self, records: usize, [puzzle, solution]: [usize; 2]) -> Result<(), TryReserveError> {
        self.puzzles.try_reserve(records * puzzle)?;
        self.solutions.try_reserve(records * solution)?;
        self.faults.try_reserve(records)?;
        let mut probe = Vec::<u8>::new();
        std::hint::black_box(&mut probe).try_reserve(HEADROOM)
    }

    /// Notes a field of the last row. The parts of a folder may differ in their columns.
    fn push_field(&mut self, name: &str, field: &[u8], is_json: bool) {
        let at = self.others.iter().position(|column| column.0 == name).unwrap_or_else(|| {
            self.others.push((name.into(), Vec::new(), Vec::new()));
            self.others.len() - 1
        });
        let (_, texts, are_json) = &mut self.others[at];
        texts.resize(self.rows - 1, String::new());
        are_json.resize(self.rows - 1, true);
        texts.push(
            field.utf8_chunks().map(|it| format!("{}{}", it.valid(), it.invalid().escape_ascii())).collect(),
        );
        are_json.push(is_json);
    }
}

/// The options of `lanedoku.read`: the attributes of the Python class of this name.
#[derive(FromPyObject)]
pub struct Layout {
    input_format: Option<String>,
    column: Option<String>,
    answer_column: Option<String>,
    header: Option<u64>,
    tokens: bool,
    extract: bool,
    pairs: bool,
    size: Option<String>,
    symbols: Option<String>,
    encoding: Option<String>,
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
    #[new]
    fn open(py: Python<'_>, path: PathBuf, layout: Layout, keep: bool) -> PyResult<Reader> {
        let mut options = ReaderOptions::default();
        let format = |name: &str| one_of("input_format", InputFormat::ALL, InputFormat::name, name);
        options.format = layout.input_format.as_deref().map(format).transpose()?;
        options.size = layout.size.as_deref().map(parsed).transpose()?;
        options.symbols = layout.symbols.as_deref().map(parsed).transpose()?;
        options.encoding = layout.encoding.as_deref().map(parsed).transpose()?;
        options.column = layout.column.as_deref().map(parsed).transpose()?;
        options.answer_column = layout.answer_column.as_deref().map(parsed).transpose()?;
        (options.header, options.tokens, options.extract) = (layout.header, layout.tokens, layout.extract);
        (options.pairs, options.any_kind, options.keep) = (layout.pairs, true, keep);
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

    #[getter]
    fn kind(&self) -> Kind {
        Kind(self.notation)
    }

    /// The warnings about what has been read so far.
    #[getter]
    fn warnings(&self, py: Python<'_>) -> Vec<String> {
        py.detach(|| self.records.lock().unwrap_or_else(PoisonError::into_inner).warnings().to_vec())
    }

    /// The puzzles, solutions, faults and other columns of up to `limit` more records. What is missing is blank.
    fn take<'py>(&self, py: Python<'py>, limit: usize) -> PyResult<Records<'py>> {
        let (mut taken, kind) = (Taken::default(), self.notation.kind());
        let widths = [kind.values(), if self.has_solutions { kind.of_solutions().values() } else { 0 }];
        loop {
            let wanted = STRIDE.min(limit - taken.rows);
            if taken.reserve(wanted, widths).is_err() {
                let count = std::mem::take(&mut taken).rows;
                return Err(PyMemoryError::new_err(format!("out of memory after {count} records")));
            }
            if py.detach(|| self.read(wanted, widths, &mut taken)).map_err(raised)? < STRIDE {
                break;
            }
            py.check_signals()?;
        }
        // A small file must not hold on to the room for a whole stride.
        taken.puzzles.shrink_to_fit();
        taken.solutions.shrink_to_fit();
        let solutions = self.has_solutions.then(|| cells_out(py, taken.solutions, widths[1]));
        Ok((cells_out(py, taken.puzzles, widths[0]), solutions, taken.faults, taken.others))
    }
}

type Records<'py> = (GridsOut<'py>, Option<GridsOut<'py>>, Vec<Fault>, Vec<OtherColumn>);

impl Reader {
    /// Appends up to `wanted` records, and says how many there were.
    fn read(&self, wanted: usize, widths: [usize; 2], taken: &mut Taken) -> Result<usize, ReadError> {
        let mut reader = self.records.lock().unwrap_or_else(PoisonError::into_inner);
        for count in 0..wanted {
            let Some(record) = reader.next_any().transpose()? else { return Ok(count) };
            match record.puzzle {
                Ok(puzzle) => puzzle.write_values(&mut taken.puzzles),
                Err(cause) => taken.faults.push((taken.rows, record.line, cause)),
            }
            record.solution.iter().for_each(|solution: &AnyGrid| solution.write_values(&mut taken.solutions));
            taken.rows += 1;
            taken.puzzles.resize(taken.rows * widths[0], 0);
            taken.solutions.resize(taken.rows * widths[1], 0);
            reader.fields().for_each(|(name, field, is_json)| taken.push_field(name, field, is_json));
        }
        Ok(wanted)
    }
}

/// The parts among the files below a folder, by the rules that hold for a folder on disk.
#[pyfunction]
pub fn parts_among(files: Vec<PathBuf>, manifest: &[u8]) -> PyResult<Vec<String>> {
    let parts = lanedoku_formats::read::parts_among(files, manifest).map_err(PyValueError::new_err)?;
    Ok(parts.iter().map(|part| part.to_string_lossy().into_owned()).collect())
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
