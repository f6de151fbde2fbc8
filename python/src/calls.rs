//! The way into every call that works on a batch, and those calls that do not go record by record.

use crate::arrays::{FromCells, GridsIn, cells_out, grids_in, table_out, words_out};
use crate::batch::{LONG, run};
use crate::kind::bytes_of;
use crate::options::{Options, parsed};
use crate::{jobs, refused};
use lanedoku::jobs::{Puzzle, Puzzles};
use lanedoku::{AnyGrid, DedupeBy, Grid, Recipe, Search, Verdict};
use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;
use std::time::Duration;

pub type Found<'py> = PyResult<Bound<'py, PyAny>>;

/// Runs the call of this name. `_native.pyi` says what each takes and gives.
#[pyfunction]
pub fn call<'py>(name: &str, options: Options<'py>) -> Found<'py> {
    match name {
        "generate" => generate(&options),
        "extract" => extract(&options),
        "search" => with_grids(&options, |starts, against| search(&options, starts, against)),
        _ if options.notation()?.kind().is_ordinary() => of_any_kind::<Grid>(name, &options),
        _ => of_any_kind::<AnyGrid>(name, &options),
    }
}

fn of_any_kind<'py, P: FromCells>(name: &str, options: &Options<'py>) -> Found<'py> {
    with_grids::<P>(options, |puzzles, others| match name {
        "dedupe" => dedupe(options, puzzles, others),
        "stats" => stats(options, puzzles, others),
        _ => jobs::table(name, options, Puzzles::with_answers(puzzles, others).map_err(refused)?),
    })
}

/// Gives `work` the `puzzles`, and the grids of `against` or else any `answers`.
fn with_grids<'py, P: FromCells>(
    options: &Options<'py>,
    work: impl FnOnce(&[P], Option<&[P]>) -> Found<'py>,
) -> Found<'py> {
    let kind = options.notation()?.kind();
    let (name, other_kind, others) = match options.get::<Option<GridsIn<'_>>>("against")? {
        None => ("answers", kind.of_solutions(), options.get("answers")?),
        against => ("against", kind, against),
    };
    let others = others.as_ref().map(|array| grids_in(other_kind, array, name)).transpose()?;
    work(&grids_in(kind, &options.get("puzzles")?, "puzzles")?, others.as_deref())
}

fn generate<'py>(options: &Options<'py>) -> Found<'py> {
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
    let recipe = with(recipe, options.word("rating")?, Recipe::rating);
    let recipe = with(recipe, options.word("pattern")?, Recipe::pattern);
    let recipe = with(recipe, options.get("clues")?, |recipe, (least, most)| recipe.clues(least..=most));
    let recipe = with(recipe, options.get("max_attempts")?, Recipe::max_attempts);
    let (kind, (start, end)) = (options.notation()?.kind(), options.get("indices")?);
    // Even one puzzle may take any number of attempts.
    table_out(options.py(), run(options, LONG, |batch| batch.generated_table(kind, &recipe, start..end))?)
}

/// A builder with one more setting, if that is given.
fn with<B, T>(builder: B, setting: Option<T>, set: impl FnOnce(B, T) -> B) -> B {
    if let Some(setting) = setting { set(builder, setting) } else { builder }
}

fn extract<'py>(options: &Options<'py>) -> Found<'py> {
    let (py, notation) = (options.py(), options.notation()?);
    let items: Vec<Bound<'_, PyAny>> = options.get("texts")?;
    let held: Vec<_> = items.iter().map(bytes_of).collect();
    let texts: Vec<&[u8]> = held.iter().map(AsRef::as_ref).collect();
    // Searching 2 KB takes about as long as solving one hard puzzle.
    let size = texts.iter().map(|text| 1 + text.len() as u64 / 2048).sum();
    let found = run(options, size, |batch| batch.extract_any(notation, &texts))?;
    let mut cells = Vec::new();
    found.iter().for_each(|grid| grid.unwrap_or(AnyGrid::empty(notation.kind())).write_values(&mut cells));
    let missing = PyArray1::from_iter(py, found.iter().map(Option::is_none));
    (cells_out(py, cells, notation.kind().values()), missing).into_bound_py_any(py)
}

fn dedupe<'py, P: FromCells>(options: &Options<'py>, puzzles: &[P], against: Option<&[P]>) -> Found<'py> {
    let (py, against) = (options.py(), against.unwrap_or_default());
    let by = options.choice("by", &DedupeBy::ALL, DedupeBy::name)?.unwrap_or_default();
    let size = (puzzles.len() + against.len()) as u64;
    let (kind, stored) = (options.notation()?.kind(), options.get::<[Option<GridsIn<'_>>; 2]>("solutions")?);
    let [own, known] =
        stored.each_ref().map(|it| it.as_ref().map(|it| grids_in(kind.of_solutions(), it, "solutions")));
    let (own, known) = (own.transpose()?, known.transpose()?);
    let (puzzles, against) = ((puzzles, own.as_deref()), (against, known.as_deref()));
    let found = run(options, size, |batch| batch.of_type::<P>().dedupe_with_solutions(puzzles, against, by))?;
    let each = found.verdicts.iter().map(|verdict| match *verdict {
        Ok(Verdict::Kept) => (-1, "kept"),
        Ok(Verdict::Duplicate(twin)) => (twin.cast_signed(), "duplicate"),
        Ok(Verdict::Leaked(twin)) => (twin.cast_signed(), "leaked"),
        Err(status) => (-1, status.word()),
    });
    let twins = PyArray1::from_iter(py, each.clone().map(|it| it.0));
    let have_class = PyArray1::from_iter(py, found.verdicts.iter().map(Result::is_ok));
    (twins, words_out(py, each.map(|it| it.1)), have_class, found.against_failures, found.against_ambiguous)
        .into_bound_py_any(py)
}

fn stats<'py, P: Puzzle>(options: &Options<'py>, puzzles: &[P], solutions: Option<&[P]>) -> Found<'py> {
    let (py, rules, full) = (options.py(), options.rules()?, options.flag("full")?);
    let stats = run(options, LONG, |batch| {
        let batch = batch.of_type::<P>().max_work(rules.max_work).uniqueness(rules.uniqueness);
        batch.stats(puzzles, solutions, full)
    })?;
    let all = stats.numbers().into_py_dict(py)?;
    for (name, counts) in stats.histograms(full) {
        all.set_item(name, counts.into_py_dict(py)?)?;
    }
    Ok(all.into_any())
}

fn search<'py>(options: &Options<'py>, starts: &[Grid], against: Option<&[Grid]>) -> Found<'py> {
    let goal = options.word("goal")?.ok_or_else(|| refused("a search needs a goal"))?;
    let search = Search::new(goal, options.get("seed")?)
        .keep_pattern(options.flag("keep_pattern")?)
        .uniqueness(options.flag("uniqueness")?)
        .symmetry(options.word("symmetry")?.unwrap_or_default());
    let time = options.get::<Option<f64>>("seconds")?.map(Duration::try_from_secs_f64).transpose();
    let time = time.map_err(|_| refused("seconds must be a finite number, and not negative"))?;
    let search = with(search, time, Search::time);
    let search = with(search, options.get("top")?, Search::top);
    let search = with(search, options.get("steps")?, Search::steps);
    // What a signal handler has raised goes with the result, so that the caller can save the puzzles before raising it.
    let (mut found, against) = (None, against.unwrap_or_default());
    let ended = run(options, LONG, |it| it.search(&search, starts, against).map(|all| found = Some(all)));
    let Some(found) = found else { return Err(ended.expect_err("a search that gives nothing has failed")) };
    let passed_over = found.start_statuses.iter().filter(|status| !status.is_success()).count();
    let table = table_out(options.py(), found.table(goal).map_err(refused)?)?;
    (table, found.solution_classes, found.steps, passed_over, ended.err()).into_bound_py_any(options.py())
}
