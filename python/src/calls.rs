//! The calls that do not go record by record: `generate`, `dedupe`, `stats` and `search`.

use crate::arrays::{
    Column, FromCells, GridsIn, all_parsed, grids_in, one_of, parsed, refused, table_out, words_out,
};
use crate::gpu::Hardware;
use crate::interrupt::run;
use crate::kind::Kind;
use lanedoku::{AnyGrid, DedupeBy, Deduped, Grid, Recipe, Search, Stats, Verdict};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use std::time::Duration;

/// The attributes of the Python class of this name.
#[derive(FromPyObject)]
pub struct Request {
    seed: u64,
    clues: Option<(u8, u8)>,
    symmetry: String,
    /// Each a word, or each a word with its share: `easy=9`.
    grades: Vec<String>,
    max_attempts: Option<u64>,
    rating: Option<String>,
    pattern: Option<String>,
    climb: bool,
    uniform: bool,
    techniques: Vec<String>,
    uniqueness: bool,
}

impl Request {
    pub fn recipe(&self) -> PyResult<Recipe> {
        let mut recipe =
            Recipe::new(self.seed).symmetry(parsed(&self.symmetry)?).climb(self.climb).uniform(self.uniform);
        recipe = recipe.techniques(all_parsed(&self.techniques)?).uniqueness(self.uniqueness);
        let shares: Option<Vec<_>> = self.grades.iter().map(|word| word.split_once('=')).collect();
        recipe = match shares.filter(|shares| !shares.is_empty()) {
            Some(shares) => {
                let shares = shares.into_iter().map(|(word, share)| Ok((parsed(word)?, parsed(share)?)));
                recipe.grade_shares(shares.collect::<PyResult<Vec<_>>>()?)
            }
            None => recipe.grades(all_parsed(&self.grades)?),
        };
        if let Some(range) = &self.rating {
            recipe = recipe.rating(parsed(range)?);
        }
        if let Some(pattern) = &self.pattern {
            recipe = recipe.pattern(parsed(pattern)?);
        }
        if let Some((least, most)) = self.clues {
            recipe = recipe.clues(least..=most);
        }
        if let Some(attempts) = self.max_attempts {
            recipe = recipe.max_attempts(attempts);
        }
        Ok(recipe)
    }
}

#[pyfunction]
pub fn generate<'py>(
    py: Python<'py>,
    kind: &Kind,
    request: Request,
    start: u64,
    stop: u64,
    hardware: Hardware,
) -> PyResult<Bound<'py, PyDict>> {
    let (kind, recipe) = (kind.0.kind(), request.recipe()?);
    // Even one puzzle may take any number of attempts.
    table_out(py, run(py, &hardware, u64::MAX, |batch| batch.generated_table(kind, &recipe, start..stop))?)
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
    fn compare<P: FromCells>(
        kind: lanedoku::Kind,
        lists: [&GridsIn<'_>; 2],
        by: DedupeBy,
        hardware: &Hardware,
    ) -> PyResult<Deduped> {
        let (puzzles, against) =
            (grids_in::<P>(kind, lists[0], "puzzles")?, grids_in::<P>(kind, lists[1], "against")?);
        let size = (puzzles.len() + against.len()) as u64;
        run(lists[0].py(), hardware, size, |batch| {
            batch.clone().of_type::<P>().dedupe(&puzzles, &against, by)
        })
    }
    let (py, kind, by) = (puzzles.py(), kind.0.kind(), one_of("by", &DedupeBy::ALL, DedupeBy::name, by)?);
    let compare = if kind.is_ordinary() { compare::<Grid> } else { compare::<AnyGrid> };
    let found = compare(kind, [&puzzles, &against], by, &hardware)?;
    let each = || {
        found.verdicts.iter().map(|verdict| match *verdict {
            Ok(Verdict::Kept) => (-1, "kept"),
            Ok(Verdict::Duplicate(twin)) => (twin.cast_signed(), "duplicate"),
            Ok(Verdict::Leaked(twin)) => (twin.cast_signed(), "leaked"),
            Err(status) => (-1, status.word()),
        })
    };
    let (twins, words) =
        (PyArray1::from_iter(py, each().map(|it| it.0)), words_out(py, each().map(|it| it.1)));
    Ok((
        twins,
        words,
        PyArray1::from_iter(py, found.verdicts.iter().map(Result::is_ok)),
        found.against_failures,
    ))
}

/// `rules` are the limit of work, and whether to use the uniqueness techniques.
#[pyfunction]
pub fn stats<'py>(
    kind: &Kind,
    puzzles: GridsIn<'py>,
    solutions: Option<GridsIn<'py>>,
    full: bool,
    rules: (Option<u64>, bool),
    hardware: Hardware,
) -> PyResult<Bound<'py, PyDict>> {
    fn describe<P: FromCells>(
        kind: lanedoku::Kind,
        (puzzles, solutions): (&GridsIn<'_>, Option<&GridsIn<'_>>),
        (full, max_work, uniqueness): (bool, Option<u64>, bool),
        hardware: &Hardware,
    ) -> PyResult<Stats> {
        let grids = grids_in::<P>(kind, puzzles, "puzzles")?;
        let solutions =
            solutions.map(|it| grids_in::<P>(kind.of_solutions(), it, "solutions")).transpose()?;
        run(puzzles.py(), hardware, u64::MAX, |batch| {
            let batch = max_work.into_iter().fold(batch.clone().of_type::<P>(), lanedoku::Batch::max_work);
            batch.uniqueness(uniqueness).stats(&grids, solutions.as_deref(), full)
        })
    }
    let (py, kind) = (puzzles.py(), kind.0.kind());
    let describe = if kind.is_ordinary() { describe::<Grid> } else { describe::<AnyGrid> };
    let stats = describe(kind, (&puzzles, solutions.as_ref()), (full, rules.0, rules.1), &hardware)?;
    let all = stats.numbers().into_py_dict(py)?;
    stats
        .histograms(full)
        .into_iter()
        .try_for_each(|(name, counts)| all.set_item(name, counts.into_py_dict(py)?))?;
    Ok(all)
}

/// The attributes of the Python class of this name.
#[derive(FromPyObject)]
pub struct SearchRequest {
    goal: String,
    seed: u64,
    steps: Option<u64>,
    seconds: Option<f64>,
    keep_pattern: bool,
    symmetry: String,
    top: Option<usize>,
    uniqueness: bool,
}

impl SearchRequest {
    fn search(&self) -> PyResult<Search> {
        let time = self.seconds.map(Duration::try_from_secs_f64).transpose();
        let time = time.map_err(|_| refused("seconds must be a finite number, and not negative"))?;
        let search = Search::new(parsed(&self.goal)?, self.seed)
            .keep_pattern(self.keep_pattern)
            .uniqueness(self.uniqueness)
            .symmetry(parsed(&self.symmetry)?);
        let search = self.top.into_iter().fold(search, Search::top);
        Ok(time.into_iter().fold(self.steps.into_iter().fold(search, Search::steps), Search::time))
    }
}

/// The rows, the solution classes, the steps, and the starts that were passed over.
type Searched<'py> = (Bound<'py, PyDict>, u64, u64, usize);

/// Also gives what a signal handler has raised, so that the caller can save the puzzles before raising it.
#[pyfunction]
pub fn search<'py>(
    py: Python<'py>,
    request: SearchRequest,
    starts: GridsIn<'py>,
    against: GridsIn<'py>,
    hardware: Hardware,
) -> PyResult<(Searched<'py>, Option<PyErr>)> {
    let (search, starts, against) = (
        request.search()?,
        grids_in::<Grid>(Default::default(), &starts, "puzzles")?,
        grids_in::<Grid>(Default::default(), &against, "against")?,
    );
    let mut found = None;
    let ended = run(py, &hardware, u64::MAX, |batch| {
        batch.search(&search, &starts, &against).map(|all| found = Some(all))
    });
    let Some(found) = found else { return Err(ended.expect_err("a search that gives nothing has failed")) };
    let passed_over = found.start_statuses.iter().filter(|status| !status.is_success()).count();
    let searched = (
        table_out(py, found.table(search.goal()).map_err(refused)?)?,
        found.solution_classes,
        found.steps,
        passed_over,
    );
    Ok((searched, ended.err()))
}
