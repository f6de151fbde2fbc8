//! Hunts for grids that stall the search, by a hill-climb on the work that they take.
//!
//! ```text
//! cargo run --release -p lanedoku-core --example hunt -- [TARGET] [SECONDS] [SEED] [GRID...]
//! ```
//!
//! TARGET is `guesses`, which is the quickest to climb, or an operation whose work is counted: `solve`,
//! `unique`, `batch`, `one`, `count`, `enumerate` or `minimize`. `batch` proves uniqueness in a long list, and `one` on the
//! lanes. The climbs start from the grids given, or from random ones.
//! The worst grids are then timed in every operation and in many equivalent forms.
//! The exit code is 1 if one took over 10 ms; add it to `src/engine/crew/stalls.txt` and mend the search.

use lanedoku_core::cancel::{Cancel, Cancelled};
use lanedoku_core::engine::planes::{Planes, Reduction};
use lanedoku_core::engine::{Goal, Solver};
use lanedoku_core::equivalence::Transform;
use lanedoku_core::random::{Purpose, Random};
use lanedoku_core::{Grid, Status, Symmetry};
use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const OPERATIONS: [&str; 7] = ["solve", "unique", "batch", "one", "count", "enumerate", "minimize"];
/// The most solutions to count or list. More would take time without any stall.
const LIMIT: u64 = 100;
const STALL: Duration = Duration::from_millis(10);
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
    let target = args.next().unwrap_or("guesses".into());
    if target != "guesses" && !OPERATIONS.contains(&target.as_str()) {
        return Err(format!("the target must be guesses or one of {}", OPERATIONS.join(", ")).into());
    }
    let seconds = args.next().map_or(Ok(60), |text| text.parse())?;
    let seed = args.next().map_or(Ok(1), |text| text.parse())?;
    let starts: Vec<Grid> = args.map(|text| text.parse()).collect::<Result<_, _>>()?;

    let planes = Planes::new(fearless_simd::Level::new(), Cancel::default());
    let mut hunt = Hunt { planes, random: Random::new(Purpose::Permute, seed, 0, 0) };
    let end = Instant::now() + Duration::from_secs(seconds);
    let mut peaks: Vec<(u64, Grid)> = hunt.score(&target, &starts)?.into_iter().zip(starts.clone()).collect();
    let mut starts = starts.into_iter().cycle();
    while Instant::now() < end {
        let start = starts.next().map_or_else(|| hunt.fresh_start(end), Ok)?;
        peaks.push(hunt.climb(&target, start, end)?);
    }
    peaks.sort_by(|a, b| b.cmp(a));
    peaks.dedup();

    println!("{:81} {target:>9}  worst ms (and work) of {}", "grid", OPERATIONS.join(", "));
    let mut worst = Duration::ZERO;
    for (score, grid) in peaks.into_iter().take(TIMED) {
        print!("{grid} {score:9}");
        for operation in OPERATIONS {
            let (time, work) = hunt.worst_form(operation, &grid)?;
            print!(" {:6.2} ({work:5})", time.as_secs_f64() * 1e3);
            worst = worst.max(time);
        }
        println!();
    }
    println!("worst: {:.2} ms", worst.as_secs_f64() * 1e3);
    Ok(if worst > STALL { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

struct Hunt {
    planes: Planes,
    random: Random,
}

impl Hunt {
    /// Returns the highest score that it reached, and the grid.
    fn climb(&mut self, target: &str, start: Grid, end: Instant) -> Result<(u64, Grid), Cancelled> {
        let (mut kept, mut level_steps) = (vec![(0, start)], 0);
        while level_steps < PLATEAU && Instant::now() < end {
            let record = kept[0].0;
            let tried: Vec<Grid> = (0..TRIED).map(|index| self.changed(kept[index % kept.len()].1)).collect();
            kept.extend(self.score(target, &tried)?.into_iter().zip(tried));
            kept.sort_by(|a, b| b.cmp(a));
            // Grids with one score mostly differ in a clue that does not matter.
            kept.dedup_by_key(|(score, _)| *score);
            kept.truncate(KEPT);
            level_steps = if kept[0].0 > record { 0 } else { level_steps + 1 };
        }
        Ok(kept[0])
    }

    fn score(&mut self, target: &str, grids: &[Grid]) -> Result<Vec<u64>, Cancelled> {
        if target == "guesses" {
            let mut scores = self.planes.guesses(Goal::Unique, grids)?;
            // Just filling a grid takes up to 81 guesses, which would lead every climb to the empty one.
            for (score, grid) in scores.iter_mut().zip(grids) {
                if *score <= 81 && self.planes.lanes.solve_one(grid, 1)?.count > 0 {
                    *score = 0;
                }
            }
            return Ok(scores);
        }
        let work = |grid| {
            let before = self.planes.work();
            self.run(target, grid).map(|()| self.planes.work() - before)
        };
        grids.iter().map(work).collect()
    }

    fn run(&mut self, operation: &str, grid: &Grid) -> Result<(), Cancelled> {
        let (planes, grids) = (&mut self.planes, &[*grid]);
        match operation {
            "solve" => planes.solve(Goal::First, grids, &mut [Grid::EMPTY], &mut [Status::Ok]),
            "unique" => planes.solve(Goal::Unique, grids, &mut [Grid::EMPTY], &mut [Status::Ok]),
            "batch" => {
                let mut batch = [Grid::UNREADABLE; 512];
                batch[0] = *grid;
                planes.solve(Goal::Unique, &batch, &mut [Grid::EMPTY; 512], &mut [Status::Ok; 512])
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
    fn worst_form(&mut self, operation: &str, grid: &Grid) -> Result<(Duration, u64), Cancelled> {
        let mut forms = vec![*grid];
        forms.extend((1..FORMS).map(|_| Transform::random(&mut self.random).apply(grid)));
        let (work, form) = self.score(operation, &forms)?.into_iter().zip(forms).max().unwrap_or((0, *grid));
        let mut best = Duration::MAX;
        for _ in 0..10 {
            let began = Instant::now();
            self.run(operation, &form)?;
            best = best.min(began.elapsed());
        }
        Ok((best, work))
    }

    /// A sparse grid that takes many guesses.
    fn fresh_start(&mut self, end: Instant) -> Result<Grid, Cancelled> {
        let random = (0..16 + self.random.below(8)).fold(Grid::EMPTY, |grid, _| self.with_new_clue(grid));
        Ok(self.climb("guesses", random, end)?.1)
    }

    /// The grid with a clue or two added, dropped or moved, or now and then an equivalent of it.
    fn changed(&mut self, mut grid: Grid) -> Grid {
        if self.random.below(16) == 0 {
            return Transform::random(&mut self.random).apply(&grid);
        }
        for _ in 0..=self.random.below(2) {
            let kind = self.random.below(3);
            if kind != 0 {
                let index = self.random.below(grid.clues() as u64) as usize;
                if let Some(cell) = (0..81).filter(|&cell| grid.cells()[cell] != 0).nth(index) {
                    grid.cells_mut()[cell] = 0;
                }
            }
            if kind != 1 {
                grid = self.with_new_clue(grid);
            }
        }
        grid
    }

    fn with_new_clue(&mut self, grid: Grid) -> Grid {
        let mut tries = (0..100).map(|_| {
            let mut changed = grid;
            changed.cells_mut()[self.random.below(81) as usize] = 1 + self.random.below(9) as u8;
            changed
        });
        tries.find(|changed| !changed.has_conflict()).unwrap_or(grid)
    }
}
