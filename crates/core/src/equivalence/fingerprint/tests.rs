use super::*;
use crate::engine::tests::any_puzzle;
use crate::equivalence::Transform;
use crate::random::{Purpose, Random};
use std::collections::HashSet;

#[test]
fn equivalent_grids_share_it_and_others_hardly_ever() {
    let (mut random, mut seen) = (Random::new(Purpose::Permute, 1, 0, 0), HashSet::new());
    for _ in 0..500 {
        let puzzle = any_puzzle(&mut random);
        assert_eq!(fingerprint(&Transform::random(&mut random).apply(&puzzle)), fingerprint(&puzzle));
        seen.insert(fingerprint(&puzzle));
    }
    assert!(seen.len() > 480, "{}", seen.len());
}
