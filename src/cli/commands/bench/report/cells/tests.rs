use super::*;

#[test]
fn speeds_that_differ_a_million_times_are_readable() {
    assert_eq!([1.0, 45.23, 2_031_710.6].map(times), ["1.0x", "45.2x", "2,030,000x"]);
    assert_eq!([800.0, 0.3, 2e-7].map(rate), ["0.00125", "3.33", "5,000,000"]);
    assert_eq!([0.01, 1e4, 1e7].map(short), ["0.01", "10k", "10M"]);
}
