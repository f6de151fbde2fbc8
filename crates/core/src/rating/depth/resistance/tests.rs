use super::*;
use crate::engine::tests::sample;
use crate::equivalence::Transform;
use crate::random::{Purpose, Random};
use crate::rating::tests::{known, levels, oracle};
use crate::rating::{Grade, rate};

#[test]
fn it_follows_its_definition_in_every_equivalent_form() {
    let mut random = Random::new(Purpose::Permute, 12, 0, 0);
    let samples: Vec<_> = (0..20).map(|_| sample(&mut random)).collect();
    for (puzzle, solution) in known().map(|(puzzle, solution, _)| (puzzle, solution)).chain(samples) {
        let rating = rate(Level::new(), &puzzle, &solution);
        let after = resistance_after_techniques(Level::new(), &puzzle, &solution);
        assert_eq!(after.holds_out, rating.grade() == Grade::Extreme, "{puzzle}");
        let expected = Resistance { total: oracle::resistance(&puzzle), holds_out: rating.depth() >= 2 };
        for level in levels() {
            let transform = Transform::random(&mut random);
            let found = resistance(level, &transform.apply(&puzzle), &transform.apply(&solution));
            assert_eq!(found, expected, "{puzzle}");
        }
    }
}
