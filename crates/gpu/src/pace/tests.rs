use super::*;

const CARD: Capacity = Capacity { threads: 1 << 16, jobs: 1 << 20, deadline: u32::MAX };

/// Runs a full batch on a model device, which takes 5 ms and so long for each sweep, and keeps the deadline.
fn run(pace: &mut Pace, sweeps_of_a_job: u64, nanos_of_a_sweep: f64) -> Duration {
    let turns = u64::from(pace.settings().deadline).div_ceil(sweeps_of_a_job);
    let answered = pace.jobs.min(turns as usize * CARD.threads as usize);
    let sweeps = answered as u64 * sweeps_of_a_job;
    let time = Duration::from_secs_f64(0.005 + sweeps as f64 * nanos_of_a_sweep * 1e-9);
    pace.record(answered, sweeps, time);
    time
}

#[test]
fn batches_grow_to_the_limit_or_to_the_target_time() {
    let (mut fast, mut slow) = (Pace::new(CARD), Pace::new(CARD));
    for _ in 0..8 {
        assert!(run(&mut fast, 300, 0.1) <= TARGET && run(&mut slow, 300, 5.0) <= TARGET);
    }
    assert_eq!(fast.jobs, 1 << 20);
    assert!((29_000..=30_000).contains(&slow.jobs), "{slow:?}");
}

#[test]
fn harder_puzzles_do_not_make_a_batch_run_long() {
    let mut pace = Pace::new(CARD);
    for sweeps in [[10; 8], [400; 8]].concat() {
        assert!(run(&mut pace, sweeps, 1.0) < LONGEST * 5 / 4, "{pace:?}");
    }
    assert!((110_000..=113_000).contains(&pace.jobs), "{pace:?}");
}

#[test]
fn a_small_batch_does_not_shrink_the_next() {
    let mut pace = Pace::new(CARD);
    pace.record(10, 100, Duration::from_millis(5));
    assert_eq!(pace.jobs, FIRST_BATCH);
}
