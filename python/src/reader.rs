//! Files as arrays, and the reader's choice of columns and parts, which data frames and the cluster follow too.

use crate::arrays::cells_out;
use crate::kind::{Kind, bytes_of};
use crate::options::Options;
use crate::refused;
use lanedoku::{InputFormat, ReadError, Reader, ReaderOptions};
use lanedoku_formats::read::{ColumnRef, Input, InputList, ReadOptions};
use lanedoku_formats::write::Datum;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::collections::{HashMap, TryReserveError};
use std::io::{self, Read};
use std::path::PathBuf;

/// So many records are read between looks at the signals.
const STRIDE: usize = 1 << 14;

/// So much memory must be free before a stride: the reader's own buffers cannot fail gently.
const HEADROOM: usize = 32 << 20;

/// The puzzles or the solutions of the records so far. A missing one is blank.
#[derive(Default)]
struct Grids {
    width: usize,
    cells: Vec<u8>,
    /// By row, the texts that stand in place of grids.
    damaged: HashMap<usize, String>,
}

#[derive(Default)]
struct Taken {
    rows: usize,
    grids: [Grids; 2],
    /// Each malformed record's row, its line in the file, and the cause.
    faults: Vec<(usize, u64, String)>,
    /// Each other column's name, and each row's text with whether it is JSON.
    others: Vec<(String, Vec<(String, bool)>)>,
}

impl Taken {
    /// Makes room for a stride.
    fn reserve(&mut self) -> Result<(), TryReserveError> {
        self.grids.iter_mut().try_for_each(|grids| grids.cells.try_reserve(STRIDE * grids.width))?;
        self.faults.try_reserve(STRIDE)?;
        std::hint::black_box(&mut Vec::<u8>::new()).try_reserve(HEADROOM)
    }

    /// Reads on until there are `rows` records. Returns whether there were so many.
    fn read(&mut self, reader: &mut Reader, rows: usize) -> Result<bool, ReadError> {
        for row in self.rows..rows {
            let Some(record) = reader.next_any().transpose()? else { return Ok(false) };
            self.rows += 1;
            let both = [record.puzzle.as_ref().ok(), record.solution.as_ref()];
            for ((grids, grid), text) in self.grids.iter_mut().zip(both).zip(reader.damaged()) {
                grid.inspect(|grid| grid.write_values(&mut grids.cells));
                grids.cells.resize(self.rows * grids.width, 0);
                grids.damaged.extend(text.map(|text| (row, text_of(&text))));
            }
            self.faults.extend(record.puzzle.err().map(|cause| (row, record.line, cause)));
            for (name, field, is_json) in reader.fields() {
                // The parts of a folder may differ in their columns.
                let at = self.others.iter().position(|column| column.0 == name).unwrap_or(self.others.len());
                self.others.resize_with(self.others.len().max(at + 1), || (name.into(), Vec::new()));
                self.others[at].1.resize(row, (String::new(), true));
                self.others[at].1.push((text_of(field), is_json));
            }
        }
        Ok(true)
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
        Some(_) => text.as_bytes().into_py_any(py),
    }
}

/// An open file that may stall. Python reads it, because Ctrl-C ends Python's waits and not Rust's.
struct Pipe(Py<PyAny>);

impl Read for Pipe {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let read = |py: Python<'_>| -> PyResult<Vec<u8>> {
            // A signal that came between two reads would not end the next one.
            py.check_signals()?;
            self.0.bind(py).call_method1("read", (out.len(),))?.extract()
        };
        Python::attach(read).map_err(io::Error::other)?.as_slice().read(out)
    }
}

fn options_of(layout: &Options<'_>) -> PyResult<ReaderOptions> {
    let mut options = ReaderOptions::default();
    options.format = layout.choice("input_format", InputFormat::ALL, InputFormat::name)?;
    (options.size, options.symbols) = (layout.word("size")?, layout.word("symbols")?);
    (options.column, options.answer_column) = (layout.word("column")?, layout.word("answer_column")?);
    (options.header, options.encoding) = (layout.get("header")?, layout.word("encoding")?);
    (options.tokens, options.extract) = (layout.flag("tokens")?, layout.flag("extract")?);
    (options.keep, options.keep_damaged) = (layout.flag("fields")?, layout.flag("damaged")?);
    (options.pairs, options.any_kind) = (layout.flag("pairs")?, true);
    options.only_puzzles = layout.flag("only_puzzles")?;
    Ok(options)
}

/// Up to `limit` records of a file, or of the `pipe` that has this name. `_native.pyi` describes the result.
#[pyfunction]
pub fn read(path: PathBuf, pipe: Option<Py<PyAny>>, layout: Options, limit: usize) -> PyResult<Py<PyAny>> {
    let (py, options) = (layout.py(), options_of(&layout)?);
    let open = || match pipe {
        Some(pipe) => Reader::from_stream(&path.to_string_lossy(), Pipe(pipe), &options),
        None => Reader::open_with(&path, &options),
    };
    let (mut reader, mut taken) = (py.detach(open).map_err(raised)?, Taken::default());
    let notation = reader.notation();
    taken.grids[0].width = notation.kind().values();
    taken.grids[1].width = if reader.has_solutions() { notation.of_solutions().kind().values() } else { 0 };
    for rows in (0..limit).step_by(STRIDE) {
        py.check_signals()?;
        if taken.reserve().is_err() {
            drop(taken);
            return Err(PyMemoryError::new_err(format!("out of memory after {rows} records")));
        } else if !py.detach(|| taken.read(&mut reader, limit.min(rows + STRIDE))).map_err(raised)? {
            break;
        }
    }
    let grids = taken.grids.map(|Grids { width, mut cells, damaged }| {
        // A small file must not hold on to the room for a whole stride.
        cells.shrink_to_fit();
        (width > 0).then(|| (cells_out(py, cells, width), damaged))
    });
    let mut others = Vec::new();
    for (name, mut fields) in taken.others {
        fields.resize(taken.rows, (String::new(), true));
        others.push((name, fields.into_iter().map(|it| field_out(py, it)).collect::<PyResult<Vec<_>>>()?));
    }
    (Kind(notation), grids, taken.faults, others, reader.warnings()).into_py_any(py)
}

/// The places of a frame's puzzles and solutions, and any warnings. A column is its name and its first values:
/// `str` for a string, and JSON as `bytes` for any other.
#[pyfunction]
pub fn choose_columns(columns: Vec<(String, Vec<Bound<'_, PyAny>>)>, given: Options) -> PyResult<Py<PyAny>> {
    let named = |option| given.word(option).map(|name| name.map(ColumnRef::Name));
    let mut options = ReadOptions { stated: given.stated()?, ..ReadOptions::default() };
    (options.column, options.answer_column) = (named("column")?, named("answer_column")?);
    (options.wanted.solutions, options.scored) = (given.flag("solutions")?, given.flag("scored")?);
    (options.answers, options.extract) = (given.flag("answers")?, given.flag("extract")?);
    let value = |item: &Bound<'_, PyAny>| (bytes_of(item).into_owned(), item.is_instance_of::<PyBytes>());
    let table = columns.into_iter().map(|(name, items)| (name, items.iter().map(value).collect())).collect();
    let choice = lanedoku_formats::read::choose_columns(table, &options).map_err(refused)?;
    (choice.puzzle, choice.solution, choice.notes).into_py_any(given.py())
}

/// Opens every file of these inputs as a command would. Gives the columns of puzzles and answers that it chooses in each,
/// whether its column `status` is the user's own, and its warnings.
#[pyfunction]
pub fn columns_by_file(py: Python<'_>, inputs: Vec<PathBuf>, given: Options<'_>) -> PyResult<Py<PyAny>> {
    let mut options = options_of(&given)?.for_input();
    (options.wanted.solutions, options.scored) = (given.flag("solutions")?, given.flag("scored")?);
    let of = |input: &Input| (input.chosen.clone(), input.schema().has_own_status, input.notes().to_vec());
    let open = || {
        let mut list = InputList::open(&inputs, &options)?;
        let mut chosen = vec![of(list.input())];
        while list.open_next()? {
            chosen.push(of(list.input()));
        }
        Ok(chosen)
    };
    py.detach(open).map_err(raised)?.into_py_any(py)
}

/// The parts among the files below a folder, by the rules that hold for a folder on disk.
#[pyfunction]
pub fn parts_among(files: Vec<PathBuf>, manifest: &[u8]) -> PyResult<Vec<String>> {
    let parts = lanedoku_formats::read::parts_among(files, manifest).map_err(refused)?;
    Ok(parts.iter().map(|part| part.to_string_lossy().into_owned()).collect())
}

fn raised(error: ReadError) -> PyErr {
    match &error {
        ReadError::Io { source, .. } => match source.get_ref().and_then(|it| it.downcast_ref::<PyErr>()) {
            // What a pipe raised, such as `KeyboardInterrupt`, goes on as it is.
            Some(raised) => Python::attach(|py| raised.clone_ref(py)),
            // The kind chooses the subclass of `OSError`.
            None => io::Error::new(source.kind(), error.to_string()).into(),
        },
        ReadError::Shrunk { .. } => io::Error::other(error.to_string()).into(),
        _ => refused(error),
    }
}
