use super::*;
use crate::equivalence::tests::{filled_grid, keep_clues, levels, stream};
use std::collections::HashMap;
use std::hash::Hash;

/// Checks that `draw` gives each of `kinds` values about 100 times in `100 * kinds` draws.
fn assert_even<T: Hash + Eq>(kinds: usize, draw: impl Fn(Transform) -> T) {
    let mut random = stream(1);
    let mut counts = HashMap::new();
    for _ in 0..100 * kinds {
        *counts.entry(draw(Transform::random(&mut random))).or_insert(0.0) += 1.0;
    }
    assert_eq!(counts.len(), kinds);
    let chi_squared: f64 = counts.values().map(|count: &f64| (count - 100.0).powi(2) / 100.0).sum();
    assert!((chi_squared - kinds as f64).abs() < 4.0 * (2.0 * kinds as f64).sqrt(), "{chi_squared}");
}

#[test]
fn the_stream_is_frozen() {
    let text = "614.357985.219836.389476.252465.783973.649251.953824.696172.583457.639128.395164.";
    let grid: Grid = text.parse().unwrap();
    let mut random = stream(2026);
    let copies = [(); 4].map(|()| Transform::random(&mut random).apply(&grid).to_string());
    let expected = [
        "1548.2679269.17358.736954.15.2378146.179465.2486.5179364158.23773.124.6592576381.",
        ".5397426127.1384959145.638.38765.1.91.2893576569741.23.312896544983.571.625.17938",
        "347891.268295.31746.57429.829.135487.3468721.78142.365158.7469247291.853.6325874.",
        "849.1756236.42598757298.31.9.4863725.251798437835.26.11587.42.6436258.792.7631458",
    ];
    assert_eq!(copies, expected);

    let mut digest = 0u64;
    for _ in 0..10_000 {
        for cell in Transform::random(&mut random).apply(&grid).0 {
            digest = digest.wrapping_mul(31).wrapping_add(cell.into());
        }
    }
    assert_eq!(digest, 17_522_064_059_313_192_382);
}

#[test]
fn arrangements_are_even() {
    assert_even(2 * 1296, |transform| transform.rows);
    assert_even(2 * 1296, |transform| transform.columns);
    assert_even(2 * 9 * 9 * 9, |transform| {
        let transposes = transform.columns.contains(&9);
        (transposes, transform.rows[8], transform.columns[0], transform.digits[1])
    });
}

#[test]
fn relabellings_are_even() {
    assert_even(9 * 8 * 7 * 6, |Transform { digits, .. }| [digits[1], digits[2], digits[3], digits[4]]);
    assert_even(9 * 8 * 7 * 6, |Transform { digits, .. }| [digits[6], digits[7], digits[8], digits[9]]);
    let mut orders = ORDERS_OF_SIX.to_vec();
    orders.sort_unstable();
    orders.dedup();
    assert_eq!(orders.len(), 720);
}

#[test]
fn a_solution_stays_the_solution_of_its_puzzle_at_every_level() {
    let mut random = stream(2);
    for clues in (0..=81).cycle().take(1000) {
        let solution = filled_grid(&mut random);
        let puzzle = keep_clues(&solution, clues, &mut random);
        let before = random.clone();
        let transform = Transform::random(&mut random);
        let (new_puzzle, new_solution) = (transform.apply(&puzzle), transform.apply(&solution));

        assert_eq!((new_puzzle.clues(), new_solution.clues()), (clues, 81));
        assert!(!new_solution.has_conflict());
        assert!(new_puzzle.0.iter().zip(new_solution.0).all(|(&clue, digit)| clue == 0 || clue == digit));
        for level in levels() {
            let copy = |pair| {
                let mut copies = [[Grid::EMPTY; 2]];
                Transform::copy_pair(level, &mut before.clone(), &pair, &mut copies);
                copies[0]
            };
            assert_eq!(copy([puzzle, solution]), [new_puzzle, new_solution]);
            assert_eq!(copy([solution, puzzle]), [new_solution, new_puzzle]);
        }
    }
}
