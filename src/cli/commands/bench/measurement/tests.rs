use super::*;

fn timings(each: &[(usize, u64)]) -> Vec<Timing> {
    each.iter().map(|&(puzzles, seconds)| Timing { puzzles, time: Duration::from_secs(seconds) }).collect()
}

#[test]
fn passes_give_their_mean_and_standard_deviation() {
    let time = Time::of_passes(&timings(&[(2, 2), (2, 2), (2, 2), (2, 10)]));
    assert_eq!(time, Time { mean: 2.0, best: 1.0, spread: 2.0, interval: None });
}

#[test]
fn the_interval_is_students() {
    // The mean is 100, with a standard error of 1 and one degree of freedom.
    let time = Time::of_sample(&timings(&[(1, 99), (1, 101)]));
    assert_eq!((time.mean, time.spread), (100.0, 1.0));
    assert_eq!(time.interval.unwrap().map(f64::round), [88.0, 114.0]);
}

#[test]
fn a_slice_that_was_stopped_costs_time_and_gives_no_puzzle() {
    assert_eq!(Time::of_sample(&timings(&[(5, 1), (5, 1), (0, 8)])).mean, 1.0);
}
