//! Which columns hold the puzzles and the answers. The reader decides that for data frames and for the cluster too.

use crate::arrays::refused;
use crate::kind::bytes_of;
use crate::options::Options;
use crate::reader::{options_of, raised};
use lanedoku_formats::read::{self, ColumnRef, Input, InputList, ReadOptions};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::path::PathBuf;

/// The places of a frame's puzzles and solutions, and any warnings. A column is its name and its first values:
/// `str` for a string, and JSON as `bytes` for any other.
#[pyfunction]
pub fn choose_columns(
    columns: Vec<(String, Vec<Bound<'_, PyAny>>)>,
    given: Options<'_>,
) -> PyResult<(Option<usize>, Option<usize>, Vec<String>)> {
    let named = |option| given.get::<Option<String>>(option).map(|name| name.map(ColumnRef::Name));
    let mut options = ReadOptions::default();
    (options.column, options.answer_column) = (named("column")?, named("answer_column")?);
    (options.stated.size, options.stated.symbols) = (given.word("size")?, given.word("symbols")?);
    (options.wanted.solutions, options.scored) = (given.flag("solutions")?, given.flag("scored")?);
    (options.answers, options.extract) = (given.flag("answers")?, given.flag("extract")?);
    let value = |item: &Bound<'_, PyAny>| (bytes_of(item).into_owned(), item.is_instance_of::<PyBytes>());
    let table = columns.into_iter().map(|(name, items)| (name, items.iter().map(value).collect())).collect();
    let choice = read::choose_columns(table, &options).map_err(refused)?;
    Ok((choice.puzzle, choice.solution, choice.notes))
}

/// A file's columns of puzzles and answers, whether its column `status` is the user's own, and its warnings.
type Chosen = ([Option<String>; 2], bool, Vec<String>);

/// Opens every file of these inputs as a command would, and says what it chooses.
#[pyfunction]
pub fn columns_by_file(py: Python<'_>, inputs: Vec<PathBuf>, given: Options<'_>) -> PyResult<Vec<Chosen>> {
    let mut options = options_of(&given, false)?.for_input();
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
    py.detach(open).map_err(raised)
}
