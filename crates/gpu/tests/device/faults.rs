//! Whatever the device does wrong, the answers are the planes' and none is lost.

use super::*;
use lanedoku_gpu::{Capacity, Failure, Settings, Task};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

#[derive(Clone)]
pub enum Fault {
    None,
    /// The kernel gives up sooner.
    Settings(Settings),
    /// The third batch fails.
    Fails(Failure),
    /// The driver panics in the third batch.
    Panics,
    /// The third batch's results are changed, each with its place in the parcel.
    Lies(fn(usize, &mut [u32])),
    /// The first batch never ends, and the run is cancelled.
    Hangs(Cancel),
}

/// The real device, with a fault.
struct Faulty {
    fault: Fault,
    batches: AtomicUsize,
}

pub fn gpu_with(fault: Fault) -> Arc<Gpu> {
    Arc::new(Gpu::opened_by(|_| Ok(Box::new(Faulty { fault, batches: AtomicUsize::new(0) }))))
}

impl Device for Faulty {
    fn name(&self) -> &str {
        DEVICE.name()
    }

    /// Small batches, so that a few jobs make many.
    fn capacity(&self) -> Capacity {
        Capacity { jobs: 256, ..DEVICE.capacity() }
    }

    fn run(&self, task: Task, settings: Settings, parcels: &mut [Vec<u32>]) -> Result<Duration, Failure> {
        match (&self.fault, self.batches.fetch_add(1, Ordering::Relaxed)) {
            (Fault::Settings(other), _) => DEVICE.run(task, *other, parcels),
            (Fault::Fails(failure), 2) => Err(failure.clone()),
            (Fault::Panics, 2) => panic!("injected"),
            (Fault::Lies(change), 2) => {
                let time = DEVICE.run(task, settings, parcels)?;
                for words in parcels {
                    let results = words.chunks_exact_mut(task.kernel.result_words());
                    results.enumerate().for_each(|(place, result)| change(place, result));
                }
                Ok(time)
            }
            (Fault::Hangs(cancel), _) => {
                cancel.set();
                loop {
                    std::thread::park();
                }
            }
            _ => DEVICE.run(task, settings, parcels),
        }
    }
}

fn assert_solving_survives(gpu: &Arc<Gpu>, failure: Failure) {
    // The second call meets a device that is already stopped.
    for _ in 0..2 {
        assert_solves_as_the_planes(gpu, Goal::Unique, &proper_puzzles(1500).0);
    }
    assert_eq!((gpu.report().failure, gpu.report().answered), (Some(failure), 0));
}

#[test]
fn a_device_that_does_not_open() {
    for failure in [Failure::NotFound, Failure::OutOfMemory] {
        let outcome = Err(failure.clone());
        assert_solving_survives(&Arc::new(Gpu::opened_by(|_| outcome)), failure);
    }
}

#[test]
fn a_device_that_is_lost_or_runs_out_of_memory() {
    for failure in [Failure::Lost("unplugged".into()), Failure::OutOfMemory] {
        assert_solving_survives(&gpu_with(Fault::Fails(failure.clone())), failure.clone());
        assert_counts_as_the_planes(&gpu_with(Fault::Fails(failure.clone())), 10, &mixed_puzzles(1500));
        assert_reduces_as_the_planes(&gpu_with(Fault::Fails(failure)), &reductions(1000));
    }
    assert_solving_survives(&gpu_with(Fault::Panics), Failure::Lost("its driver failed".into()));
}

#[test]
fn one_wrong_grid() {
    let one_bit = |place, result: &mut [u32]| result[5] ^= u32::from(place == 7) << 20;
    assert_solving_survives(&gpu_with(Fault::Lies(one_bit)), Failure::WrongGrid);
}

#[test]
fn wrong_counts_that_only_the_sample_can_find() {
    assert_solving_survives(&gpu_with(Fault::Lies(|_, result| result[12] = 0)), Failure::Disagreed);
    assert_solving_survives(&gpu_with(Fault::Lies(|_, result| result[12] = 2)), Failure::Disagreed);
}

#[test]
fn wrong_clues() {
    let mut reductions = reductions(3000);
    reductions.retain(|reduction| reduction.puzzle == reduction.solution && reduction.target.is_none());
    let reductions = reductions.repeat(2);
    let too_few: fn(usize, &mut [u32]) = |_, result| result[..3].fill(1);
    let too_many: fn(usize, &mut [u32]) = |_, result| result[0] = (1 << 27) - 1;
    for (lie, failure) in [(too_few, Failure::WrongGrid), (too_many, Failure::Disagreed)] {
        let gpu = gpu_with(Fault::Lies(lie));
        assert_reduces_as_the_planes(&gpu, &reductions);
        assert_eq!(gpu.report().failure, Some(failure));
    }
}

#[test]
fn jobs_that_the_kernel_gives_up_on_or_never_starts() {
    for settings in [Settings { patience: 12, deadline: 1000 }, Settings { patience: 2000, deadline: 0 }] {
        let gpu = gpu_with(Fault::Settings(settings));
        assert_solves_as_the_planes(&gpu, Goal::Unique, &mixed_puzzles(600));
        assert_counts_as_the_planes(&gpu, 10, &mixed_puzzles(600));
        assert_reduces_as_the_planes(&gpu, &reductions(300));
        let report = gpu.report();
        assert!(report.handed_back > 300 && report.failure.is_none(), "{report:?}");
    }
}

#[test]
fn cancelling_does_not_wait_for_the_device() {
    let cancel = Cancel::default();
    let gpu = gpu_with(Fault::Hangs(cancel.clone()));
    gpu.insist(1);
    let mut offload = Offload::new(Arc::clone(&gpu), planes().level(), cancel);
    let outcome =
        offload.solve(&mut planes(), Goal::First, &[Grid::EMPTY], &mut [Grid::EMPTY], &mut [Status::Ok]);
    assert_eq!(outcome, Err(Cancelled));
    // Dropping it would wait for the batch.
    std::mem::forget(gpu);
}
