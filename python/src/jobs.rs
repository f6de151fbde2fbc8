//! The calls that go record by record. Each is a job of the library, and gives a table.

use crate::arrays::table_out;
use crate::batch::{LONG, run};
use crate::calls::Found;
use crate::options::Options;
use crate::refused;
use lanedoku::jobs::table::{Malformed, Table};
use lanedoku::jobs::{self, Job, Puzzle, Puzzles};
use lanedoku::{Engine, Grid, Neighborhood, Standard, Status};
use lanedoku_core::engine::Goal;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::collections::BinaryHeap;

/// Finding so many solutions takes about as long as solving one hard puzzle.
const SOLUTIONS_PER_PUZZLE: u64 = 1000;

/// Runs the job of this name.
pub fn table<'py, P: Puzzle>(name: &str, options: &Options<'py>, puzzles: Puzzles<'_, P>) -> Found<'py> {
    let (py, call) = (options.py(), Call(options, puzzles));
    let flag = |name| options.flag(name);
    let limit = options.get::<Option<u64>>("limit")?.unwrap_or(0);
    match name {
        "solve" => {
            let engine = options.choice("engine", &Engine::ALL, Engine::name)?.unwrap_or_default();
            call.run(&jobs::solve::Solve { engine, goal: Goal::new(flag("unique")?) }, 1)
        }
        "count" => {
            let cost = if limit == 0 { LONG } else { limit.div_ceil(SOLUTIONS_PER_PUZZLE) };
            call.run(&jobs::count::Count::new(limit), cost)
        }
        "enumerate" => call.run(&jobs::enumerate::Enumerate::new(limit), LONG),
        "check" => {
            let standard = Standard::from_flags(flag("unique")?, flag("minimal")?);
            let (table, found) = call.table(&jobs::check::Check { standard, shows_marks: true }, 1)?;
            let (out, marks) = (table_out(py, table)?, found.iter().flat_map(|checked| &checked.marks));
            let marks = marks.flat_map(|mark| [mark.correct.into(), mark.blanks, mark.right_blanks]);
            out.set_item("marks", PyArray1::from_iter(py, marks)).map(|()| out)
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
            let (table, mut sizes) = (call.table(&job, 1)?.0, vec![0; shares.len()]);
            table.keys.iter().for_each(|&part| sizes[part as usize] += 1);
            job.require_all_parts(&sizes).map_err(refused)?;
            table_out(py, table)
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
    }
}

/// The options and the puzzles of a job.
struct Call<'a, 'py, P>(&'a Options<'py>, Puzzles<'a, P>);

impl<'py, P: Puzzle> Call<'_, 'py, P> {
    fn run(&self, job: &impl Job, each: u64) -> Found<'py> {
        table_out(self.0.py(), self.table(job, each)?.0)
    }

    /// `each` is the cost of one 9x9 puzzle at worst, in puzzles to solve.
    fn table<J: Job>(&self, job: &J, each: u64) -> PyResult<(Table, Vec<J::Found>)> {
        let (&Call(options, puzzles), kind) = (self, self.0.notation()?.kind());
        if !J::takes(kind) {
            return Err(refused(format!("puzzles: {}", jobs::refusal(kind))));
        }
        let each = if kind.is_ordinary() || kind.size().side() <= 8 { each } else { LONG };
        let (wanted, numbers): (Vec<String>, Vec<u64>) = (options.get("wanted")?, options.get("numbers")?);
        let masks: [PyReadonlyArray1<'_, bool>; 2] = options.get("malformed")?;
        let malformed = Malformed { puzzles: masks[0].as_slice()?, answers: masks[1].as_slice()? };
        run(options, each.saturating_mul(puzzles.grids.len() as u64), |batch| {
            batch.table(job, kind, Puzzles { numbers: &numbers, ..puzzles }, malformed, &wanted)
        })
    }
}

/// Solves one puzzle without arrays or a batch, which would take many times as long. Gives the status word and any solution.
///
/// `None` leaves the text to a batch: it is not 81 cells, or one of several solutions must be chosen.
#[pyfunction]
pub fn solve_text(text: &Bound<'_, PyString>, unique: bool) -> Option<(&'static str, Option<String>)> {
    let puzzle: Grid = text.to_str().ok()?.trim().parse().ok()?;
    let success = if unique { Status::Unique } else { Status::Solved };
    match text.py().detach(|| lanedoku::solve_unique(&puzzle)) {
        Ok(solution) => Some((success.word(), Some(solution.to_string()))),
        Err(Status::Multiple) if !unique => None,
        Err(failure) => Some((failure.word(), None)),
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
