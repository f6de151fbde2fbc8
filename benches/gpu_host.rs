//! Times what the CPU does for a GPU: packing, copying, checking and sampling, and for `generate`, filling.
//!
//! `cargo bench --features gpu --bench gpu_host [-- FILE]` needs no GPU: a stand-in looks up results that were
//! made beforehand. Each line of the file starts with a puzzle that has one solution; without a file, random
//! minimal puzzles are used. Times are the CPU time of the whole process, the best of several runs.

use cpu_time::ProcessTime;
use lanedoku::{Batch, Grid, Recipe};
use lanedoku_gpu::{Capacity, Device, Failure, Gpu, Settings, Task};
use std::collections::HashMap;
use std::error::Error;
use std::sync::Mutex;
use std::time::Duration;

const SOLVED: usize = 500_000;
const GENERATED: u64 = 50_000;
const RUNS: usize = 3;

/// Knows the results of a list of jobs, which come in that order, over and over.
struct StandIn {
    /// By the grid that a job starts with.
    places: HashMap<[u32; 12], usize>,
    results: Vec<u32>,
    /// A real device's jobs are copied too.
    uploaded: Mutex<Vec<u32>>,
}

impl Device for StandIn {
    fn name(&self) -> &str {
        "stand-in"
    }

    fn capacity(&self) -> Capacity {
        Capacity { threads: 1 << 16, jobs: 1 << 20, deadline: u32::MAX }
    }

    fn run(&self, task: Task, _: Settings, parcels: &mut [Vec<u32>]) -> Result<Duration, Failure> {
        let mut uploaded = self.uploaded.lock().unwrap();
        uploaded.clear();
        parcels.iter().for_each(|parcel| uploaded.extend_from_slice(parcel));
        for parcel in parcels {
            let wanted = parcel.len() / task.kernel.job_words() * task.kernel.result_words();
            let mut results = &self.results[self.places[&parcel[..12]] * task.kernel.result_words()..];
            parcel.clear();
            while parcel.len() < wanted {
                parcel.extend_from_slice(&results[..results.len().min(wanted - parcel.len())]);
                results = &self.results;
            }
        }
        Ok(Duration::from_millis(1))
    }
}

/// The kernels' form of a grid: for each band, four words that hold one bit of each cell's digit.
fn packed(grid: &Grid) -> [u32; 12] {
    std::array::from_fn(|word| {
        let cells = grid.cells()[word / 4 * 27..][..27].iter().rev();
        cells.fold(0, |plane, digit| plane << 1 | u32::from(digit >> (word % 4) & 1))
    })
}

/// Prints the time of `work` for each of its jobs: on the CPU, and with every job sent to the stand-in.
fn compare<T: PartialEq>(
    title: &str,
    jobs: usize,
    first_grids: &[Grid],
    results: Vec<u32>,
    work: impl Fn(&Batch) -> Result<T, lanedoku::Error>,
) -> Result<(), Box<dyn Error>> {
    let places = first_grids.iter().map(packed).zip(0..).collect();
    let gpu = Gpu::opened_by(|_| Ok(Box::new(StandIn { places, results, uploaded: Mutex::default() })));
    gpu.insist(u64::MAX);
    let gpu = lanedoku::Gpu::from(gpu);
    let batches = [Batch::new().threads(1), Batch::new().threads(1).gpu(gpu.clone())];
    let mut best = [f64::MAX; 2];
    for _ in 0..RUNS {
        let mut outputs = Vec::new();
        for (batch, best) in batches.iter().zip(&mut best) {
            let began = ProcessTime::now();
            outputs.push(work(batch)?);
            *best = best.min(began.elapsed().as_secs_f64() * 1e9 / jobs as f64);
        }
        assert!(outputs[0] == outputs[1]);
    }
    assert_eq!(gpu.report().answered, (RUNS * jobs) as u64, "{gpu:?}");
    let [cpu, host] = best;
    println!("{title}: cpu {cpu:.0} ns, host {host:.0} ns, ratio {:.3}", host / cpu);
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let recipe = Recipe::new(1);
    let corpus = Batch::new().generate(&recipe, 0..GENERATED)?;
    let puzzles = match std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        Some(file) => {
            std::fs::read_to_string(file)?.lines().filter_map(|line| line.get(..81)?.parse().ok()).collect()
        }
        None => corpus.puzzles.clone(),
    };

    // One solution, found in one sweep.
    let solved = |solution: &Grid| packed(solution).into_iter().chain([1, 1, 0, 0]);
    let results = Batch::new().solve(&puzzles)?.grids.iter().flat_map(solved).collect();
    let many: Vec<Grid> = puzzles.iter().cycle().take(SOLVED).copied().collect();
    compare("solve --unique", SOLVED, &puzzles, results, |batch| batch.solve_unique(&many))?;

    // The clues that stay, found in one sweep.
    let kept = |puzzle: &Grid| {
        let planes = packed(puzzle);
        [0, 4, 8]
            .map(|band| planes[band..band + 4].iter().fold(0, |clues, plane| clues | plane))
            .into_iter()
            .chain([1])
    };
    let results = corpus.puzzles.iter().flat_map(kept).collect();
    compare("generate", GENERATED as usize, &corpus.solutions, results, |batch| {
        batch.generate(&recipe, 0..GENERATED)
    })
}
