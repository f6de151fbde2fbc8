//! Hunts for grids that stall the search, by a hill-climb on the work that they take.
//!
//! ```text
//! cargo run --release -p lanedoku-core --example hunt -- [KIND] [TARGET] [SECONDS] [SEED] [GRID...]
//! ```
//!
//! KIND is a size such as `9` or `16`, or `pencilmarks`. TARGET is `guesses`, which is the quickest to climb at 9x9, or
//! an operation whose work is counted: `solve`, `unique`, `count` or `enumerate`, and at 9x9 also `batch`, `one` or
//! `minimize`. `batch` proves uniqueness in a long list, and `one` on the lanes. The climbs start from the grids given,
//! or from random ones. The worst grids are then timed in every operation and in many equivalent forms.
//!
//! The exit code is 1 if one took over 10 ms at 9x9, or 2 s otherwise. Add it to `stalls.txt` in `src/engine/crew/` or
//! `src/engine/any_lanes/`, and mend the search.

use lanedoku_core::any_grid::{AnyGrid, AnyTransform, Kind, Notation, Symbols};
use lanedoku_core::cancel::{Cancel, Cancelled};
use lanedoku_core::engine::planes::Reduction;
use lanedoku_core::engine::{Goal, Solver, Solvers};
use lanedoku_core::random::{Purpose, Random};
use lanedoku_core::{Grid, Recipe, Status, Symmetry};
use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};

/// Only 9x9 has those after the fourth.
const OPERATIONS: [&str; 7] = ["solve", "unique", "count", "enumerate", "batch", "one", "minimize"];
/// The most solutions to count or list. More would take time without any stall.
const LIMIT: u64 = 100;
/// How many grids a climb keeps, and how many changed copies it tries in a step.
const KEPT: usize = 8;
const TRIED: usize = 128;
/// A climb ends after so many steps without a new record.
const PLATEAU: u32 = 40;
/// How many of the worst grids are timed, and in how many forms each.
const TIMED: usize = 5;
const FORMS: usize = 40;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let kind = match args.next().as_deref().unwrap_or("9") {
        "pencilmarks" => Kind::Pencilmarks,
        size => Kind::Clues(size.parse()?),
    };
    let (operations, stall, target) = if kind.is_ordinary() {
        (&OPERATIONS[..], Duration::from_millis(10), "guesses")
    } else {
        (&OPERATIONS[..4], Duration::from_secs(2), "unique")
    };
    let target = args.next().unwrap_or(target.into());
    if target != "guesses" && !operations.contains(&target.as_str()) {
        return Err(format!("the target must be guesses or one of {}", operations.join(", ")).into());
    }
    let seconds = args.next().map_or(Ok(60), |text| text.parse())?;
    let seed = args.next().map_or(Ok(1), |text| text.parse())?;
    let notation = Notation::new(kind, Symbols::default());
    let starts: Vec<_> = args.map(|text| notation.parse(text.as_bytes())).collect::<Result<_, _>>()?;

    let solvers = Solvers::new(fearless_simd::Level::new(), &Cancel::default());
    let mut hunt = Hunt { kind, solvers, random: Random::new(Purpose::Permute, seed, 0, 0) };
    let end = Instant::now() + Duration::from_secs(seconds);
    let mut peaks: Vec<_> = hunt.score(&target, &starts)?.into_iter().zip(starts.clone()).collect();
    let mut starts = starts.into_iter().cycle();
    while Instant::now() < end {
        let start = starts.next().map_or_else(|| hunt.fresh_start(end), Ok)?;
        peaks.push(hunt.climb(&target, start, end)?);
    }
    peaks.sort_by(|a, b| b.cmp(a));
    peaks.dedup();

    let width = kind.values();
    println!("{:width$} {target:>9}  worst ms (and work) of {}", "grid", operations.join(", "));
    let mut worst = Duration::ZERO;
    for (score, grid) in peaks.into_iter().take(TIMED) {
        print!("{grid} {score:9}");
        for operation in operations {
            let (time, work) = hunt.worst_form(operation, &grid)?;
            print!(" {:6.2} ({work:5})", time.as_secs_f64() * 1e3);
            worst = worst.max(time);
        }
        println!();
    }
    println!("worst: {:.2} ms", worst.as_secs_f64() * 1e3);
    Ok(if worst > stall { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

struct Hunt {
    kind: Kind,
    solvers: Solvers,
    random: Random,
}

impl Hunt {
    /// Returns the highest score that it reached, and the grid.
    fn climb(&mut self, target: &str, start: AnyGrid, end: Instant) -> Result<(u64, AnyGrid), Cancelled> {
        let (mut kept, mut level_steps) = (vec![(0, start)], 0);
        while level_steps < PLATEAU && Instant::now() < end {
            let record = kept[0].0;
            let tried: Vec<_> = (0..TRIED).map(|index| self.changed(kept[index % kept.len()].1)).collect();
            kept.extend(self.score(target, &tried)?.into_iter().zip(tried));
            kept.sort_by(|a, b| b.cmp(a));
            // Grids with one score mostly differ in a clue that does not matter.
            kept.dedup_by_key(|(score, _)| *score);
            kept.truncate(KEPT);
            level_steps = if kept[0].0 > record { 0 } else { level_steps + 1 };
        }
        Ok(kept[0])
    }

    fn score(&mut self, target: &str, grids: &[AnyGrid]) -> Result<Vec<u64>, Cancelled> {
        if target == "guesses" {
            let mut scores = match grids.iter().map(AnyGrid::to_grid).collect::<Option<Vec<_>>>() {
                Some(grids) => self.solvers.planes.guesses(Goal::Unique, &grids)?,
                None => self.solvers.any_lanes.guesses(Goal::Unique, grids)?,
            };
            // Just filling a grid takes up to a guess a cell, which would lead every climb to the empty one.
            for (score, count) in scores.iter_mut().zip(self.solvers.any_lanes.count(grids, 1)?) {
                if *score <= self.kind.size().cells() as u64 && count > 0 {
                    *score = 0;
                }
            }
            return Ok(scores);
        }
        let so_far = |solvers: &Solvers| solvers.planes.work() + solvers.any_lanes.work();
        let work = |grid| {
            let before = so_far(&self.solvers);
            self.run(target, grid).map(|()| so_far(&self.solvers) - before)
        };
        grids.iter().map(work).collect()
    }

    fn run(&mut self, operation: &str, grid: &AnyGrid) -> Result<(), Cancelled> {
        let (lanes, grids, goal) = (&mut self.solvers.any_lanes, &[*grid], Goal::new(operation != "solve"));
        match (grid.to_grid(), operation) {
            (Some(grid), _) => self.run_ordinary(operation, goal, &grid),
            (None, "count") => lanes.count(grids, LIMIT).map(drop),
            (None, "enumerate") => lanes.enumerate(grids, LIMIT, |_, _| Ok(())),
            (None, _) => lanes.solve(goal, grids, &mut [*grid], &mut [Status::Ok]),
        }
    }

    fn run_ordinary(&mut self, operation: &str, goal: Goal, grid: &Grid) -> Result<(), Cancelled> {
        let (planes, grids) = (&mut self.solvers.planes, &[*grid]);
        match operation {
            "solve" | "unique" => planes.solve(goal, grids, &mut [Grid::EMPTY], &mut [Status::Ok]),
            "batch" => {
                let mut batch = [Grid::UNREADABLE; 512];
                batch[0] = *grid;
                planes.solve(goal, &batch, &mut [Grid::EMPTY; 512], &mut [Status::Ok; 512])
            }
            "one" => planes.lanes.solve_one(grid, 1).map(drop),
            "count" => planes.count(grids, LIMIT, u64::MAX).map(drop),
            "enumerate" => planes.lanes.enumerate(grids, LIMIT, |_, _| Ok(())),
            _ => {
                let Some(solution) = planes.lanes.solve_one(grid, 1)?.solution else { return Ok(()) };
                // Trying the grid's own clues last leads to a puzzle that is as like it as can be.
                let mut reduction = Reduction::new(solution, solution);
                reduction.order.sort_by_key(|&cell| grid.cells()[usize::from(cell)] != 0);
                planes.reduce_each(&Symmetry::None.orbits(), &mut [reduction].into_iter()).map(drop)
            }
        }
    }

    /// Of the grid and its equivalents, the one that takes the most work: its best time of ten, and its work.
    fn worst_form(&mut self, operation: &str, grid: &AnyGrid) -> Result<(Duration, u64), Cancelled> {
        let mut forms = vec![*grid];
        forms.extend((1..FORMS).map(|_| AnyTransform::random(grid.size(), &mut self.random).apply(grid)));
        let (work, form) = self.score(operation, &forms)?.into_iter().zip(forms).max().unwrap_or((0, *grid));
        let mut best = Duration::MAX;
        for _ in 0..10 {
            let began = Instant::now();
            self.run(operation, &form)?;
            best = best.min(began.elapsed());
        }
        Ok((best, work))
    }

    /// At 9x9, a sparse grid that takes many guesses. Otherwise a generated puzzle.
    fn fresh_start(&mut self, end: Instant) -> Result<AnyGrid, Cancelled> {
        if !self.kind.is_ordinary() {
            let generator = Recipe::new(self.random.bits()).for_kind(self.kind).expect("it asks for nothing");
            return Ok(generator.generate(&mut self.solvers.any_lanes, 0..1, &|_, _| ())?.0[0][0]);
        }
        let clues = 16 + self.random.below(8);
        let sparse = (0..clues).fold(AnyGrid::empty(self.kind), |grid, _| self.with_clue(grid, true));
        Ok(self.climb("guesses", sparse, end)?.1)
    }

    /// The grid with a clue or two added, dropped or moved, or now and then an equivalent of it.
    fn changed(&mut self, mut grid: AnyGrid) -> AnyGrid {
        if self.random.below(16) == 0 {
            return AnyTransform::random(grid.size(), &mut self.random).apply(&grid);
        }
        for _ in 0..=self.random.below(2) {
            let changes: [&[bool]; 3] = [&[true], &[false], &[false, true]];
            for &adds in changes[self.random.below(3) as usize] {
                grid = self.with_clue(grid, adds);
            }
        }
        grid
    }

    /// Adds or drops a random clue, so that none repeats. A clue of pencilmarks is a candidate that is struck out.
    fn with_clue(&mut self, grid: AnyGrid, adds: bool) -> AnyGrid {
        let mut tries = (0..100).filter_map(|_| {
            let (at, mut values) = (self.random.below(self.kind.values() as u64) as usize, Vec::new());
            grid.write_values(&mut values);
            values[at] = match (self.kind, adds) {
                (Kind::Pencilmarks, false) => (at % 9) as u8 + 1,
                (Kind::Clues(size), true) => self.random.below(size.side() as u64) as u8 + 1,
                _ => 0,
            };
            AnyGrid::from_values(self.kind, &values).ok()
        });
        tries.find(|changed| *changed != grid && !changed.has_conflict()).unwrap_or(grid)
    }
}
