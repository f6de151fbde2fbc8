//! The calls that do not go record by record: `generate`, `dedupe`, `stats` and `search`.

use crate::arrays::{Column, FromCells, GridsIn, grids_in, refused, table_out, words_out};
use crate::gpu::Hardware;
use crate::interrupt::{LONG, run};
use crate::kind::Kind;
use crate::options::{Options, one_of, parsed};
use lanedoku::{AnyGrid, DedupeBy, Grid, Recipe, Search, Verdict};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use std::time::Duration;

fn recipe(options: &Options<'_>) -> PyResult<Recipe> {
    let mut recipe = Recipe::new(options.get("seed")?)
        .symmetry(options.word("symmetry")?.unwrap_or_default())
        .climb(options.flag("climb")?)
        .uniform(options.flag("uniform")?)
        .techniques(options.words("technique")?)
        .uniqueness(options.flag("uniqueness")?);
    // Each grade is a word, or each is a word with its share: `easy=9`.
    let grades: Vec<String> = options.words("grade")?;
    let shares = grades.iter().filter_map(|word| word.split_once('='));
    let shares = shares.map(|(word, share)| Ok((parsed("grade", word)?, parsed("grade", share)?)));
    let shares: Vec<_> = shares.collect::<PyResult<_>>()?;
    recipe =
        if shares.is_empty() { recipe.grades(options.words("grade")?) } else { recipe.grade_shares(shares) };
    if let Some(range) = options.word("rating")? {
        recipe = recipe.rating(range);
    }
    if let Some(pattern) = options.word("pattern")? {
        recipe = recipe.pattern(pattern);
    }
    if let Some((least, most)) = options.get::<Option<(u8, u8)>>("clues")? {
        recipe = recipe.clues(least..=most);
    }
    if let Some(attempts) = options.get("max_attempts")? {
        recipe = recipe.max_attempts(attempts);
    }
    Ok(recipe)
}

#[pyfunction]
pub fn generate<'py>(
    py: Python<'py>,
    kind: &Kind,
    indices: (u64, u64),
    options: Options<'py>,
    hardware: Hardware,
) -> PyResult<Bound<'py, PyDict>> {
    let (kind, recipe) = (kind.0.kind(), recipe(&options)?);
    // Even one puzzle may take any number of attempts.
    table_out(
        py,
        run(py, &hardware, LONG, |batch| batch.generated_table(kind, &recipe, indices.0..indices.1))?,
    )
}

/// For each puzzle its twin or -1, its status word, and whether it has a class. Then the number of puzzles of `against`
/// that have none.
type Twins<'py> = (Column<'py, i64>, Column<'py, Py<PyAny>>, Column<'py, bool>, u64);

#[pyfunction]
pub fn dedupe<'py>(
    kind: &Kind,
    puzzles: GridsIn<'py>,
    against: GridsIn<'py>,
    by: &str,
    hardware: Hardware,
) -> PyResult<Twins<'py>> {
    let compare = if kind.0.kind().is_ordinary() { compare::<Grid> } else { compare::<AnyGrid> };
    compare(kind, &puzzles, &against, one_of("by", &DedupeBy::ALL, DedupeBy::name, by)?, &hardware)
}

fn compare<'py, P: FromCells>(
    kind: &Kind,
    puzzles: &GridsIn<'py>,
    against: &GridsIn<'py>,
    by: DedupeBy,
    hardware: &Hardware,
) -> PyResult<Twins<'py>> {
    let (py, kind) = (puzzles.py(), kind.0.kind());
    let (puzzles, against) = (grids_in::<P>(kind, puzzles, "puzzles")?, grids_in(kind, against, "against")?);
    let size = (puzzles.len() + against.len()) as u64;
    let found = run(py, hardware, size, |batch| batch.clone().of_type::<P>().dedupe(&puzzles, &against, by))?;
    let each = found.verdicts.iter().map(|verdict| match *verdict {
        Ok(Verdict::Kept) => (-1, "kept"),
        Ok(Verdict::Duplicate(twin)) => (twin.cast_signed(), "duplicate"),
        Ok(Verdict::Leaked(twin)) => (twin.cast_signed(), "leaked"),
        Err(status) => (-1, status.word()),
    });
    let twins = PyArray1::from_iter(py, each.clone().map(|it| it.0));
    let have_class = PyArray1::from_iter(py, found.verdicts.iter().map(Result::is_ok));
    Ok((twins, words_out(py, each.map(|it| it.1)), have_class, found.against_failures))
}

#[pyfunction]
pub fn stats<'py>(
    kind: &Kind,
    puzzles: GridsIn<'py>,
    solutions: Option<GridsIn<'py>>,
    options: Options<'py>,
    hardware: Hardware,
) -> PyResult<Bound<'py, PyDict>> {
    let describe = if kind.0.kind().is_ordinary() { describe::<Grid> } else { describe::<AnyGrid> };
    describe(kind, &puzzles, solutions.as_ref(), &options, &hardware)
}

fn describe<'py, P: FromCells>(
    kind: &Kind,
    puzzles: &GridsIn<'py>,
    solutions: Option<&GridsIn<'py>>,
    options: &Options<'py>,
    hardware: &Hardware,
) -> PyResult<Bound<'py, PyDict>> {
    let (py, kind, rules, full) = (puzzles.py(), kind.0.kind(), options.rules()?, options.flag("full")?);
    let puzzles = grids_in::<P>(kind, puzzles, "puzzles")?;
    let solutions = solutions.map(|it| grids_in::<P>(kind.of_solutions(), it, "solutions")).transpose()?;
    let stats = run(py, hardware, LONG, |batch| {
        let batch = batch.clone().of_type::<P>().max_work(rules.max_work).uniqueness(rules.uniqueness);
        batch.stats(&puzzles, solutions.as_deref(), full)
    })?;
    let all = stats.numbers().into_py_dict(py)?;
    for (name, counts) in stats.histograms(full) {
        all.set_item(name, counts.into_py_dict(py)?)?;
    }
    Ok(all)
}

fn search_of(options: &Options<'_>) -> PyResult<Search> {
    let mut search = Search::new(parsed("goal", &options.get::<String>("goal")?)?, options.get("seed")?)
        .keep_pattern(options.flag("keep_pattern")?)
        .uniqueness(options.flag("uniqueness")?)
        .symmetry(options.word("symmetry")?.unwrap_or_default());
    if let Some(top) = options.get("top")? {
        search = search.top(top);
    }
    if let Some(steps) = options.get("steps")? {
        search = search.steps(steps);
    }
    if let Some(seconds) = options.get("seconds")? {
        let time = Duration::try_from_secs_f64(seconds);
        search = search.time(time.map_err(|_| refused("seconds must be a finite number, and not negative"))?);
    }
    Ok(search)
}

/// The rows, the solution classes, the steps, and the starts that were passed over. Last comes what a signal handler has
/// raised, so that the caller can save the puzzles before raising it.
type Searched<'py> = (Bound<'py, PyDict>, u64, u64, usize, Option<PyErr>);

#[pyfunction]
pub fn search<'py>(
    starts: GridsIn<'py>,
    against: GridsIn<'py>,
    options: Options<'py>,
    hardware: Hardware,
) -> PyResult<Searched<'py>> {
    let (py, search) = (starts.py(), search_of(&options)?);
    let starts = grids_in::<Grid>(Default::default(), &starts, "puzzles")?;
    let against = grids_in::<Grid>(Default::default(), &against, "against")?;
    let mut found = None;
    let ended = run(py, &hardware, LONG, |batch| {
        batch.search(&search, &starts, &against).map(|all| found = Some(all))
    });
    let Some(found) = found else { return Err(ended.expect_err("a search that gives nothing has failed")) };
    let passed_over = found.start_statuses.iter().filter(|status| !status.is_success()).count();
    let table = table_out(py, found.table(search.goal()).map_err(refused)?)?;
    Ok((table, found.solution_classes, found.steps, passed_over, ended.err()))
}
