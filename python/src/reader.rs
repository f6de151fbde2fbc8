//! [`lanedoku::Reader`], giving arrays.

use crate::arrays::{GridsOut, cells_out, refused};
use crate::kind::Kind;
use crate::options::Options;
use lanedoku::{AnyGrid, InputFormat, Notation, ReadError, ReaderOptions};
use lanedoku_formats::write::Datum;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::collections::{HashMap, TryReserveError};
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
    damaged: Damaged,
    others: Vec<OtherColumn>,
}

/// By row: the texts that stand in place of puzzles, and those in place of solutions.
type Damaged = [HashMap<usize, String>; 2];

/// A column's name, and each row's text with whether it is JSON.
type OtherColumn = (String, Vec<(String, bool)>);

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
            self.others.push((name.into(), Vec::new()));
            self.others.len() - 1
        });
        self.others[at].1.resize(self.rows - 1, (String::new(), true));
        self.others[at].1.push((text_of(field), is_json));
    }
}

/// Bytes that are no UTF-8 are spelled like `\xe9`.
fn text_of(field: &[u8]) -> String {
    field.utf8_chunks().map(|it| format!("{}{}", it.valid(), it.invalid().escape_ascii())).collect()
}

/// A field as a Python value, of the type that a Parquet output would give it. JSON that has none stays `bytes`.
fn field_out(py: Python<'_>, (text, is_json): (String, bool)) -> PyResult<Py<PyAny>> {
    match is_json.then(|| Datum::of_literal(&text)) {
        None => text.into_py_any(py),
        Some(Datum::Null) => Ok(py.None()),
        Some(Datum::Flag(flag)) => flag.into_py_any(py),
        Some(Datum::Integer(number)) => number.into_py_any(py),
        Some(Datum::Float(number)) => number.into_py_any(py),
        Some(Datum::Text(json) | Datum::Grid(json)) => json.into_py_any(py),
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

pub fn options_of(layout: &Options<'_>, keep: bool) -> PyResult<ReaderOptions> {
    let mut options = ReaderOptions::default();
    options.format = layout.choice("input_format", InputFormat::ALL, InputFormat::name)?;
    (options.size, options.symbols) = (layout.word("size")?, layout.word("symbols")?);
    (options.column, options.answer_column) = (layout.word("column")?, layout.word("answer_column")?);
    (options.header, options.encoding) = (layout.get("header")?, layout.word("encoding")?);
    (options.tokens, options.extract) = (layout.flag("tokens")?, layout.flag("extract")?);
    (options.pairs, options.any_kind, options.keep) = (layout.flag("pairs")?, true, keep);
    options.keep_damaged = layout.flag("keep_damaged")?;
    Ok(options)
}

#[pymethods]
impl Reader {
    #[new]
    fn open(py: Python<'_>, path: PathBuf, layout: Options<'_>, keep: bool) -> PyResult<Reader> {
        let options = options_of(&layout, keep)?;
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

    /// Up to `limit` more records. What is missing is blank.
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
        let mut others = Vec::new();
        for (name, fields) in taken.others {
            others
                .push((name, fields.into_iter().map(|field| field_out(py, field)).collect::<PyResult<_>>()?));
        }
        Ok((cells_out(py, taken.puzzles, widths[0]), taken.faults, solutions, taken.damaged, others))
    }
}

/// The puzzles and their faults, the solutions, what is damaged, and the other columns by name.
type Records<'py> =
    (GridsOut<'py>, Vec<Fault>, Option<GridsOut<'py>>, Damaged, Vec<(String, Vec<Py<PyAny>>)>);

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
            for (texts, text) in taken.damaged.iter_mut().zip(reader.damaged()) {
                texts.extend(text.map(|text| (taken.rows, text_of(&text))));
            }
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
    let parts = lanedoku_formats::read::parts_among(files, manifest).map_err(refused)?;
    Ok(parts.iter().map(|part| part.to_string_lossy().into_owned()).collect())
}

pub fn raised(error: ReadError) -> PyErr {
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
        _ => refused(error),
    }
}
