//! The calls that go record by record. Each is a job of the library, and gives a table.

use crate::arrays::{FromCells, GridsIn, all_parsed, grids_in, one_of, refused, table_out};
use crate::gpu::Hardware;
use crate::interrupt::run;
use crate::kind::Kind;
use lanedoku::jobs::table::{Malformed, Table};
use lanedoku::jobs::{self, Job, Puzzles};
use lanedoku::{AnyGrid, Engine, Grid, Neighborhood, Standard};
use lanedoku_core::engine::Goal;
use lanedoku_core::steps::StepRules;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// Finding so many solutions takes about as long as solving one hard puzzle.
const SOLUTIONS_PER_PUZZLE: u64 = 1000;
/// The cost of work that may take long enough on one puzzle for someone to interrupt it.
const LONG: u64 = u64::MAX;

/// Runs the job of this name.
#[pyfunction]
pub fn job<'py>(name: &str, options: &Bound<'py, PyDict>, call: Call<'py>) -> PyResult<Bound<'py, PyDict>> {
    let option = |name: &str| options.as_any().get_item(name);
    let (flag, number) = (|name| option(name)?.is_truthy(), |name| option(name)?.extract::<u64>());
    let rules = || {
        let max_work = option("max_work")?.extract::<Option<u64>>()?.unwrap_or(StepRules::default().max_work);
        PyResult::Ok(StepRules { max_work, uniqueness: flag("uniqueness")? })
    };
    let table = match name {
        "solve" => {
            let engine =
                one_of("engine", &Engine::ALL, Engine::name, &option("engine")?.extract::<String>()?)?;
            call.run(jobs::solve::Solve { engine, goal: Goal::new(flag("unique")?) }, 1)
        }
        "count" => {
            let limit = number("limit")?;
            call.run(
                jobs::count::Count::new(limit),
                if limit == 0 { LONG } else { limit.div_ceil(SOLUTIONS_PER_PUZZLE) },
            )
        }
        "enumerate" => call.run(jobs::enumerate::Enumerate::new(number("limit")?), LONG),
        "check" => {
            let standard = Standard::from_flags(flag("unique")?, flag("minimal")?);
            call.run(jobs::check::Check { standard, shows_marks: true }, 1)
        }
        "rate" => {
            let range = option("rating")?.extract::<Option<String>>()?.map(|range| range.parse());
            let range = range.transpose().map_err(|error| refused(format!("rating: {error}")))?;
            let (grades, resistance) =
                (all_parsed(&option("grade")?.extract::<Vec<_>>()?)?, flag("resistance")?);
            let job =
                jobs::rate::Rate { grades, resistance, rules: rules()?, ranks: flag("ranks")?, full: None };
            let job =
                job.fully(flag("full")?, range, all_parsed(&option("technique")?.extract::<Vec<_>>()?)?);
            let cost = if job.full.is_some() { LONG } else { 1 };
            call.run(job, cost)
        }
        "explain" => call.run(jobs::explain::Explain { next: flag("next")?, rules: rules()? }, LONG),
        "split" => {
            let shares: Vec<(String, f64)> = option("into")?.extract()?;
            call.run(lanedoku::Split::new(&shares, number("seed")?).map_err(refused)?, 1)
        }
        "minimize" => call.run(jobs::minimize::Minimize { seed: number("seed")? }, 1),
        "canon" => call.run(jobs::canon::Canon { automorphisms: flag("automorphisms")? }, 1),
        "augment" => {
            let copies = number("copies")?;
            call.run(jobs::augment::Augment { seed: number("seed")?, copies }, copies.max(1))
        }
        "neighbors" => {
            let near = Neighborhood::new(number("off")? as u8, number("on")? as u8);
            let near = near.minimal(flag("minimal")?).keep_pattern(flag("keep_pattern")?);
            call.run(jobs::neighbors::ListNeighbors::new(near).map_err(refused)?, LONG)
        }
        _ => Err(refused(format!("{name} is no job"))),
    };
    table_out(options.py(), table?)
}

/// What a job works on: the attributes of the Python class of this name.
#[derive(FromPyObject)]
pub struct Call<'py> {
    kind: Bound<'py, Kind>,
    puzzles: GridsIn<'py>,
    answers: Option<GridsIn<'py>>,
    /// Which puzzles, and which answers, could not be read. Each is empty if all could.
    malformed: [PyReadonlyArray1<'py, bool>; 2],
    /// Each puzzle's number in the run, unless they count up from 0.
    numbers: Vec<u64>,
    /// The columns to give.
    wanted: Vec<String>,
    hardware: Hardware,
}

impl Call<'_> {
    /// `each` is the cost of one puzzle at worst, in puzzles to solve.
    fn run<J: Job>(&self, job: J, each: u64) -> PyResult<Table> {
        match self.kind.get().0.kind() {
            kind if kind.is_ordinary() => self.run_on::<Grid>(&job, each),
            kind if J::takes(kind) => {
                self.run_on::<AnyGrid>(&job, if kind.size().side() > 8 { LONG } else { each })
            }
            kind => Err(refused(format!("puzzles: {}", jobs::refusal(kind)))),
        }
    }

    fn run_on<P: FromCells>(&self, job: &impl Job, each: u64) -> PyResult<Table> {
        let kind = self.kind.get().0.kind();
        let grids = grids_in::<P>(kind, &self.puzzles, "puzzles")?;
        let answers =
            self.answers.as_ref().map(|it| grids_in::<P>(kind.of_solutions(), it, "answers")).transpose()?;
        let puzzles = Puzzles::with_answers(&grids, answers.as_deref()).map_err(refused)?;
        let puzzles = Puzzles { numbers: &self.numbers, ..puzzles };
        let malformed =
            Malformed { puzzles: self.malformed[0].as_slice()?, answers: self.malformed[1].as_slice()? };
        let (size, wanted) = (each.saturating_mul(grids.len() as u64), &self.wanted);
        run(self.kind.py(), &self.hardware, size, |batch| batch.table(job, kind, puzzles, malformed, wanted))
    }
}

/// The indices, in rising order, of the `size` records out of `len` that `--sample` draws.
#[pyfunction]
pub fn sample(len: u64, size: usize, seed: u64) -> Vec<u64> {
    let mut drawn = Vec::from_iter(0..len);
    drawn.sort_by_cached_key(|&number| jobs::augment::ticket(seed, number));
    drawn.truncate(size);
    drawn.sort_unstable();
    drawn
}
