//! [`lanedoku::Writer`], taking columns.

use crate::arrays::{GridsIn, grids_in};
use crate::options::Options;
use crate::refused;
use lanedoku::jobs::{Columns, Holds, Value};
use lanedoku::{AnyGrid, Grid, OutputFormat, Status, WriteError, Writer, WriterOptions};
use lanedoku_formats::record::{GridColumns, Schema};
use lanedoku_formats::write::{Keep, Origin, ResultRow};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use std::borrow::Cow;
use std::collections::HashMap;
use std::io;
use std::path::PathBuf;

/// So many rows are written between looks at the signals.
const STRIDE: usize = 1 << 16;

/// The values of a column, as Python holds them.
#[derive(FromPyObject)]
pub enum Held<'py> {
    Grids(GridsIn<'py>),
    Integers(PyReadonlyArray1<'py, i64>),
    Floats(PyReadonlyArray1<'py, f64>),
    Flags(PyReadonlyArray1<'py, bool>),
    Texts(Vec<Option<PyBackedStr>>),
}

/// The same values, which can be read without the GIL.
enum Viewed<'a> {
    Grids(Cow<'a, [Grid]>),
    AnyGrids(Cow<'a, [AnyGrid]>),
    Integers(&'a [i64]),
    Floats(&'a [f64]),
    Flags(&'a [bool]),
    Texts(&'a [Option<PyBackedStr>]),
}

impl Viewed<'_> {
    fn of<'a>(held: &'a Held<'_>, kind: lanedoku::Kind, name: &str) -> PyResult<Viewed<'a>> {
        Ok(match held {
            Held::Grids(cells) if kind.is_ordinary() => Viewed::Grids(grids_in(kind, cells, name)?),
            Held::Grids(cells) => Viewed::AnyGrids(grids_in(kind, cells, name)?),
            Held::Integers(numbers) => Viewed::Integers(numbers.as_slice()?),
            Held::Floats(numbers) => Viewed::Floats(numbers.as_slice()?),
            Held::Flags(flags) => Viewed::Flags(flags.as_slice()?),
            Held::Texts(texts) => Viewed::Texts(texts),
        })
    }

    fn get(&self, at: usize) -> Value<'_> {
        match self {
            Viewed::Grids(grids) => Value::Grid(&grids[at]),
            Viewed::AnyGrids(grids) => Value::AnyGrid(&grids[at]),
            Viewed::Integers(numbers) => Value::Integer(numbers[at]),
            Viewed::Floats(numbers) => Value::Float(numbers[at]),
            Viewed::Flags(flags) => Value::Flag(flags[at]),
            Viewed::Texts(texts) => texts[at].as_deref().map_or(Value::Missing, Value::Text),
        }
    }
}

/// The name of the output's format, which its file's name gives unless it is `named`.
#[pyfunction]
pub fn format_name(path: PathBuf, named: Option<&str>) -> PyResult<&'static str> {
    let format = match named {
        Some(name) => Some(OutputFormat::named(name).map_err(refused)?),
        None => OutputFormat::of_file(&path).map_err(|cause| refused(WriteError::refusal(&path, cause)))?,
    };
    Ok(format.unwrap_or(OutputFormat::Lines).name())
}

fn heading<'a>(name: &'a str, holds: &str) -> (&'a str, Holds) {
    (name, Holds::ALL.into_iter().find(|known| known.name() == holds).unwrap_or(Holds::Text))
}

/// A column's name, what it holds, its values, which are missing, and by row the texts that stand in for those.
type Written<'py> = (String, String, Held<'py>, PyReadonlyArray1<'py, bool>, HashMap<usize, String>);

/// Writes a whole file. After an error or Ctrl-C, nothing of it is left.
///
/// The column at `line` is a row of `lines`. Where it is missing, the row has failed, and that at `status` may say how.
#[pyfunction]
pub fn write(py: Python<'_>, path: PathBuf, table: Vec<Written<'_>>, given: Options<'_>) -> PyResult<()> {
    let (line, status): (usize, Option<usize>) = (given.get("line")?, given.get("status")?);
    let (notation, mut headings, mut viewed) = (given.notation()?, Vec::new(), Vec::new());
    for (name, holds, held, missing, texts) in &table {
        let kind = if holds == "puzzle" { notation } else { notation.of_solutions() }.kind();
        headings.push(heading(name, holds));
        viewed.push((Viewed::of(held, kind, name)?, missing.as_slice()?, texts));
    }
    let mut options = WriterOptions::default();
    options.format = given.choice("format", &OutputFormat::ALL, OutputFormat::name)?;
    (options.zero_for_blank, options.sync) = (given.flag("zero_for_blank")?, given.flag("sync")?);
    (options.excel, options.verbatim) = (given.flag("excel")?, given.flag("verbatim")?);
    (options.per_page, options.paper) = (given.get("per_page")?, given.word("paper")?);
    (options.columns, options.notation) = (given.get("columns")?, notation);
    options.solutions = headings.iter().any(|it| it.1 == Holds::Solution);
    let columns = Columns::new(headings[line].1, &headings);
    let mut writer = py.detach(|| Writer::of_columns(&path, &options, &columns)).map_err(raised)?;
    let failed = viewed[line].1;
    for start in (0..failed.len()).step_by(STRIDE) {
        let write = || {
            let mut fields = Vec::new();
            (start..failed.len().min(start + STRIDE)).try_for_each(|at| {
                fields.clear();
                for (values, missing, texts) in &viewed {
                    let text = || texts.get(&at).map_or(Value::Missing, |text| Value::Text(text));
                    fields.push(if missing[at] { text() } else { values.get(at) });
                }
                let status = if failed[at] { failure(status.map(|it| fields[it])) } else { Status::Ok };
                writer.push(ResultRow { line: fields[line], status, ..ResultRow::new(&fields) })
            })
        };
        py.detach(write).map_err(raised)?;
        py.check_signals()?;
    }
    py.detach(|| writer.finish()).map_err(raised)
}

/// The status of a row that lacks its grid, given what its column of statuses says.
fn failure(said: Option<Value<'_>>) -> Status {
    let Some(Value::Text(word)) = said else { return Status::Malformed };
    Status::from_word(word.as_bytes()).filter(|status| !status.is_success()).unwrap_or(Status::Malformed)
}

/// The columns that `--keep` gives for these results and this input: each one's name, whether it is the input's, and
/// its place there. `grids` are the places of the input's puzzle and solution, and `statuses` the values of its `status`.
#[pyfunction]
pub fn join(
    results: Vec<(String, String)>,
    keeps_solution: bool,
    names: Vec<String>,
    grids: (Option<usize>, Option<usize>),
    statuses: Vec<String>,
) -> PyResult<Vec<(String, bool, usize)>> {
    let headings: Vec<_> = results.iter().map(|(name, holds)| heading(name, holds)).collect();
    let results = Columns { keeps_solution, ..Columns::new(Holds::Text, &headings) };
    let grids = GridColumns::at(grids.0, grids.1, false);
    let has_own_status = statuses.iter().any(|word| Status::from_word(word.as_bytes()).is_none());
    let input = Schema { columns: names, grids, has_own_status, ..Schema::default() };
    let joined = lanedoku_formats::write::join(&results, &input, Keep::All, &[]);
    let column = |(name, origin)| match origin {
        Origin::Input(at) => (name, true, at),
        Origin::Job(at) => (name, false, at),
    };
    Ok(joined.map_err(refused)?.into_iter().map(column).collect())
}

fn raised(error: WriteError) -> PyErr {
    match error.cause.kind() {
        io::ErrorKind::InvalidInput => refused(error),
        // The kind chooses the subclass of `OSError`.
        kind => io::Error::new(kind, error.to_string()).into(),
    }
}
