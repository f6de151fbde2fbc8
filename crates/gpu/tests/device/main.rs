//! The kernels and their host against the planes, on a real driver. `scripts/test-gpu.sh` installs one.

mod answers;
mod faults;

use lanedoku_core::cancel::{Cancel, Cancelled};
use lanedoku_core::engine::planes::{Accelerator, Planes, Reduction};
use lanedoku_core::engine::{Goal, Solver};
use lanedoku_core::generate::Generator;
use lanedoku_core::random::{Purpose, Random};
use lanedoku_core::{Grid, Recipe, SimdLevel, Status, Symmetry};
use lanedoku_gpu::{Adapter, Device, Gpu, Kernel, Offload};
use std::sync::{Arc, LazyLock};

/// Opening a device and compiling its kernels takes seconds, so the tests share one.
static DEVICE: LazyLock<Box<dyn Device>> = LazyLock::new(|| {
    let best = Adapter::all().into_iter().next().expect("these tests need a device: run scripts/test-gpu.sh");
    best.open(Kernel::Solve).unwrap()
});

fn planes() -> Planes {
    Planes::new(SimdLevel::best().detect().unwrap(), Cancel::default())
}

/// Sends every job to the device.
fn offload(gpu: &Arc<Gpu>) -> Offload {
    gpu.insist(u64::MAX);
    Offload::new(Arc::clone(gpu), planes().level(), Cancel::default())
}

/// Minimal puzzles and their solutions.
fn proper_puzzles(count: u64) -> (Vec<Grid>, Vec<Grid>) {
    let generator = Generator::new(&Recipe::new(13)).unwrap();
    let corpus = generator.generate(&mut planes(), 0..count, &|_, _| ()).unwrap().0;
    (corpus.puzzles, corpus.solutions)
}

/// Puzzles with one solution, with several, with none, and with a clue that repeats.
fn mixed_puzzles(count: u64) -> Vec<Grid> {
    let (mut puzzles, solutions) = proper_puzzles(count);
    let mut random = Random::new(Purpose::Sample, 13, 0, 0);
    for (index, puzzle) in puzzles.iter_mut().enumerate() {
        for _ in 0..index / 4 % 6 + 1 {
            let cell = random.below(81) as usize;
            puzzle.cells_mut()[cell] = match index % 4 {
                0 => solutions[index].cells()[cell],
                1 => 0,
                2 => random.below(10) as u8,
                _ => break,
            };
        }
    }
    let mut wrong_grid = solutions[0];
    wrong_grid.cells_mut().swap(0, 9);
    puzzles.extend([Grid::EMPTY, Grid::UNREADABLE, solutions[0], wrong_grid]);
    puzzles
}

/// Reductions of filled grids, of puzzles with clues to spare and of minimal ones, with and without a target.
fn reductions(count: u64) -> Vec<Reduction> {
    let (puzzles, solutions) = proper_puzzles(count);
    let mut random = Random::new(Purpose::Minimize, 13, 0, 0);
    let reduction = |(index, (mut puzzle, solution)): (usize, (Grid, Grid))| {
        let filled = [81, 30, 0][index % 3];
        puzzle.cells_mut()[..filled].copy_from_slice(&solution.cells()[..filled]);
        let mut reduction = Reduction::new(puzzle, solution);
        random.shuffle(&mut reduction.order);
        let clues = puzzle.clues() as u8;
        reduction.target = [None, None, None, Some(26), Some(17), Some(clues - 1), Some(clues)][index % 7];
        reduction
    };
    puzzles.into_iter().zip(solutions).enumerate().map(reduction).collect()
}

fn assert_solves_as_the_planes(gpu: &Arc<Gpu>, goal: Goal, puzzles: &[Grid]) -> Vec<Status> {
    let blank = (vec![Grid::UNREADABLE; puzzles.len()], vec![Status::Malformed; puzzles.len()]);
    let (mut found, mut expected) = (blank.clone(), blank);
    offload(gpu).solve(&mut planes(), goal, puzzles, &mut found.0, &mut found.1).unwrap();
    Solver::solve(&mut planes(), goal, puzzles, &mut expected.0, &mut expected.1).unwrap();
    assert!(found == expected);
    found.1
}

fn assert_counts_as_the_planes(gpu: &Arc<Gpu>, limit: u64, puzzles: &[Grid]) {
    let mut on_cpu =
        |puzzles: &[Grid]| -> Result<_, Cancelled> { Ok(planes().count(puzzles, limit, u64::MAX)?.0) };
    assert_eq!(offload(gpu).count(puzzles, limit, &mut on_cpu), on_cpu(puzzles));
}

fn assert_reduces_as_the_planes(gpu: &Arc<Gpu>, reductions: &[Reduction]) {
    let (orbits, list) = (Symmetry::None.orbits(), || reductions.iter().copied());
    let found = offload(gpu).reduce_each(&mut planes(), &orbits, &mut list());
    assert!(found == planes().reduce_each(&orbits, &mut list()));
}
