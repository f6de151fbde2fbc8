use super::*;
use std::collections::{HashMap, HashSet};

#[test]
fn nearby_keys_share_no_number() {
    let mut seen = HashSet::new();
    for key in 0..4096 {
        let mut random = Random::new(Purpose::Generate, key & 15, key >> 4 & 15, key >> 8);
        assert!((0..4).all(|_| seen.insert(random.bits())));
    }
}

#[test]
fn shuffles_are_even() {
    let mut random = Random::new(Purpose::Sample, 1, 0, 0);
    let mut counts = HashMap::new();
    for _ in 0..720_000 {
        let mut items = [0u8, 1, 2, 3, 4, 5];
        random.shuffle(&mut items);
        *counts.entry(items).or_insert(0) += 1;
    }
    assert_eq!(counts.len(), 720);
    assert!(counts.values().all(|count| (850..1150).contains(count)));
}
