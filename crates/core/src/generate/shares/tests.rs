use super::*;
use Grade::*;

#[test]
fn every_run_of_indices_has_the_mix() {
    let shares = Shares::new(&[(Hard, 0.3), (Easy, 0.6), (Medium, 0.0), (Extreme, 0.1)]).unwrap();
    let whole = Shares::new(&[(Easy, 6.0), (Hard, 3.0), (Extreme, 1.0)]).unwrap();
    for start in (0..30).chain([u64::MAX - 9]) {
        let count = |grade| (start..=start + 9).filter(|&index| *shares.grade(index) == grade).count();
        assert_eq!([Easy, Medium, Hard, Extreme].map(count), [6, 0, 3, 1]);
        assert_eq!(shares.grade(start), whole.grade(start));
    }
}

#[test]
fn bad_shares_are_refused() {
    for share in [-1.0, f64::NAN, f64::INFINITY, 0.0] {
        assert!(Shares::new(&[(Easy, share)]).is_err());
    }
    assert_eq!(Shares::new(&[(Easy, 1.0), (Easy, 2.0)]), Err("easy has two shares".into()));
}
