//! A device that works gives the planes' answers, and does most of the work.

use super::faults::{Fault, gpu_with};
use super::*;

#[test]
fn solving_agrees_on_puzzles_with_none_one_and_many_solutions() {
    let (gpu, puzzles) = (gpu_with(Fault::None), mixed_puzzles(12_000));
    let statuses = assert_solves_as_the_planes(&gpu, Goal::Unique, &puzzles);
    let with = |wanted| statuses.iter().filter(|&&status| status == wanted).count() as u64;
    for status in [Status::Unique, Status::Multiple, Status::Unsolvable, Status::Conflict] {
        assert!(with(status) > 100, "{status}");
    }
    let unique = gpu.report();
    assert_eq!((unique.answered + unique.handed_back, &unique.failure), (puzzles.len() as u64, &None));
    assert!(unique.handed_back < 20, "{unique:?}");

    // Only the planes can choose among several solutions.
    assert_solves_as_the_planes(&gpu, Goal::First, &puzzles);
    let first = gpu.report();
    assert_eq!(first.failure, None);
    assert!(
        (0..20).contains(&(first.handed_back - unique.handed_back - with(Status::Multiple))),
        "{first:?}"
    );
}

#[test]
fn counting_agrees_at_any_limit() {
    let (gpu, mut puzzles) = (gpu_with(Fault::None), mixed_puzzles(1000));
    for limit in [0, 1, 3, 1000] {
        assert_counts_as_the_planes(&gpu, limit, &puzzles);
    }
    puzzles.retain(|puzzle| puzzle.clues() > 22);
    assert_counts_as_the_planes(&gpu, (1 << 32) + 1, &puzzles);
    let report = gpu.report();
    assert!(report.answered > 3500 && report.handed_back > 0 && report.failure.is_none(), "{report:?}");
}

#[test]
fn dropping_clues_agrees_with_any_start_and_target() {
    let gpu = gpu_with(Fault::None);
    assert_reduces_as_the_planes(&gpu, &reductions(2100));
    let report = gpu.report();
    assert!(report.answered > 1600 && report.failure.is_none(), "{report:?}");
}

#[test]
fn threads_with_different_work_share_a_device() {
    let (gpu, puzzles) = (gpu_with(Fault::None), mixed_puzzles(3000));
    std::thread::scope(|scope| {
        scope.spawn(|| assert_solves_as_the_planes(&gpu, Goal::Unique, &puzzles));
        scope.spawn(|| assert_counts_as_the_planes(&gpu, 5, &puzzles));
        scope.spawn(|| assert_reduces_as_the_planes(&gpu, &reductions(300)));
    });
    assert_eq!(gpu.report().failure, None);
}

#[test]
fn a_name_is_matched_in_either_case_and_a_wrong_one_lists_the_devices() {
    let name = DEVICE.name();
    assert_eq!(Gpu::named(&name[1..].to_uppercase()).unwrap().report().name.as_deref(), Some(name));
    let error = Gpu::named("abacus").err().unwrap().to_string();
    assert!(error.contains("\"abacus\"") && error.contains(name), "{error}");
}

#[test]
fn a_small_run_opens_no_device() {
    let gpu = Arc::new(Gpu::opened_by(|_| panic!("it was opened")));
    let mut offload = Offload::new(Arc::clone(&gpu), planes().level(), Cancel::default());
    offload
        .solve(&mut planes(), Goal::Unique, &[Grid::EMPTY], &mut [Grid::EMPTY], &mut [Status::Ok])
        .unwrap();
    assert!(!offload.wants_long_lists());
    assert_eq!((gpu.report().name, gpu.report().failure), (None, None));
}
