//! The calls that go record by record. Each is a job of the library, and gives a table.

use crate::arrays::{FromCells, GridsIn, grids_in, refused, table_out};
use crate::gpu::Hardware;
use crate::interrupt::{LONG, run};
use crate::kind::Kind;
use crate::options::{Options, one_of};
use lanedoku::jobs::table::{Malformed, Table};
use lanedoku::jobs::{self, Job, Puzzles};
use lanedoku::{AnyGrid, Engine, Grid, Neighborhood, Standard};
use lanedoku_core::engine::Goal;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::collections::BinaryHeap;

/// Finding so many solutions takes about as long as solving one hard puzzle.
const SOLUTIONS_PER_PUZZLE: u64 = 1000;

/// Runs the job of this name.
#[pyfunction]
pub fn job<'py>(name: &str, options: Options<'py>, call: Call<'py>) -> PyResult<Bound<'py, PyDict>> {
    let flag = |name| options.flag(name);
    let limit = options.get::<Option<u64>>("limit")?.unwrap_or(0);
    let table = match name {
        "solve" => {
            let engine = one_of("engine", &Engine::ALL, Engine::name, &options.get::<String>("engine")?)?;
            call.run(&jobs::solve::Solve { engine, goal: Goal::new(flag("unique")?) }, 1)
        }
        "count" => {
            let cost = if limit == 0 { LONG } else { limit.div_ceil(SOLUTIONS_PER_PUZZLE) };
            call.run(&jobs::count::Count::new(limit), cost)
        }
        "enumerate" => call.run(&jobs::enumerate::Enumerate::new(limit), LONG),
        "check" => {
            let standard = Standard::from_flags(flag("unique")?, flag("minimal")?);
            call.run(&jobs::check::Check { standard, shows_marks: true }, 1)
        }
        "rate" => {
            let (grades, resistance, rules) =
                (options.words("grade")?, flag("resistance")?, options.rules()?);
            let job = jobs::rate::Rate { grades, resistance, rules, ranks: flag("ranks")?, full: None };
            let job = job.fully(flag("full")?, options.word("rating")?, options.words("technique")?);
            call.run(&job, if job.full.is_some() { LONG } else { 1 })
        }
        "explain" => call.run(&jobs::explain::Explain { next: flag("next")?, rules: options.rules()? }, LONG),
        "split" => {
            let shares: Vec<(String, f64)> = options.get("into")?;
            let job = lanedoku::Split::new(&shares, options.get("seed")?).map_err(refused)?;
            let (table, mut sizes) = (call.run(&job, 1)?, vec![0; shares.len()]);
            table.keys.iter().for_each(|&part| sizes[part as usize] += 1);
            job.require_all_parts(&sizes).map(|()| table).map_err(refused)
        }
        "minimize" => call.run(&jobs::minimize::Minimize { seed: options.get("seed")? }, 1),
        "canon" => call.run(&jobs::canon::Canon { automorphisms: flag("automorphisms")? }, 1),
        "augment" => {
            let copies = options.get("copies")?;
            call.run(&jobs::augment::Augment { seed: options.get("seed")?, copies }, copies.max(1))
        }
        "neighbors" => {
            let near = Neighborhood::new(options.get("off")?, options.get("on")?);
            let near = near.minimal(flag("minimal")?).keep_pattern(flag("keep_pattern")?);
            call.run(&jobs::neighbors::ListNeighbors::new(near).map_err(refused)?, LONG)
        }
        _ => Err(refused(format!("{name} is no job"))),
    };
    table_out(call.kind.py(), table?)
}

/// What a job works on: a dictionary with these keys.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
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
    fn run<J: Job>(&self, job: &J, each: u64) -> PyResult<Table> {
        match self.kind.get().0.kind() {
            kind if kind.is_ordinary() => self.run_on::<Grid>(job, each),
            kind if J::takes(kind) => {
                self.run_on::<AnyGrid>(job, if kind.size().side() > 8 { LONG } else { each })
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
pub fn sample(py: Python<'_>, len: u64, size: usize, seed: u64) -> Vec<u64> {
    py.detach(|| {
        let mut tickets = (0..len).map(|number| jobs::augment::ticket(seed, number));
        let mut lowest: BinaryHeap<_> = tickets.by_ref().take(size).collect();
        for ticket in tickets {
            if let Some(mut highest) = lowest.peek_mut().filter(|highest| ticket < **highest) {
                *highest = ticket;
            }
        }
        let mut drawn: Vec<_> = lowest.into_iter().map(|(_, number)| number).collect();
        drawn.sort_unstable();
        drawn
    })
}
