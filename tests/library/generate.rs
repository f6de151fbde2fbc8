use crate::every_batch;
use lanedoku::{Batch, Error, Grade, Pattern, Recipe, Standard, Status, Symmetry};

type Image = fn(usize, usize) -> (usize, usize);

const SYMMETRIES: [(Symmetry, Image); 9] = [
    (Symmetry::None, |row, column| (row, column)),
    (Symmetry::Rotate180, |row, column| (8 - row, 8 - column)),
    (Symmetry::Rotate90, |row, column| (column, 8 - row)),
    (Symmetry::Mirror, |row, column| (row, 8 - column)),
    (Symmetry::Flip, |row, column| (8 - row, column)),
    (Symmetry::Diagonal, |row, column| (column, row)),
    (Symmetry::AntiDiagonal, |row, column| (8 - column, 8 - row)),
    (Symmetry::Dihedral, |row, column| (column, 8 - row)),
    (Symmetry::Dihedral, |row, column| (column, row)),
];

#[test]
fn puzzles_are_minimal_with_the_published_mean_of_clues() {
    let corpus = Batch::new().generate(&Recipe::new(1), 0..20_000).unwrap();
    let checked = Batch::new().check(&corpus.puzzles, Some(&corpus.solutions), Standard::Minimal).unwrap();
    assert!(checked.statuses.iter().all(|&status| status == Status::Ok));
    let mean = corpus.puzzles.iter().map(|puzzle| puzzle.clues()).sum::<usize>() as f64 / 20_000.0;
    assert!((mean - 24.38).abs() < 0.03, "{mean}");
}

#[test]
fn clue_counts_and_symmetries_are_met_exactly() {
    for (symmetry, image) in SYMMETRIES {
        for clues in [28, 29, 44, 45, 80, 81] {
            let corpus = Batch::new()
                .generate(&Recipe::new(2).symmetry(symmetry).clues(clues..=clues), 0..10)
                .unwrap();
            assert_eq!(Batch::new().solve_unique(&corpus.puzzles).unwrap().grids, corpus.solutions);
            for puzzle in corpus.puzzles {
                let given = |(row, column): (usize, usize)| puzzle.cells()[9 * row + column] != 0;
                assert_eq!(puzzle.clues(), usize::from(clues));
                assert!((0..81).all(|cell| given((cell / 9, cell % 9)) == given(image(cell / 9, cell % 9))));
            }
        }
    }
}

#[test]
fn a_range_of_clues_is_covered() {
    let corpus = Batch::new().generate(&Recipe::new(3).clues(30..=35), 0..200).unwrap();
    let counts: std::collections::BTreeSet<_> = corpus.puzzles.iter().map(|puzzle| puzzle.clues()).collect();
    assert!(counts.into_iter().eq(30..=35));
}

#[test]
fn grades_are_those_that_rate_gives() {
    for grades in [&[Grade::Easy][..], &[Grade::Medium, Grade::Fiendish], &[Grade::Hard]] {
        let corpus = Batch::new().generate(&Recipe::new(4).grades(grades.to_vec()), 0..20).unwrap();
        assert!(corpus.ratings.iter().all(|rating| grades.contains(&rating.grade())));
        assert!(
            Batch::new().rate(&corpus.puzzles).unwrap().into_iter().eq(corpus.ratings.into_iter().map(Ok))
        );
    }
}

#[test]
fn shards_join_to_the_whole_on_any_batch() {
    for recipe in [Recipe::new(5), Recipe::new(5).clues(22..=23).grades([Grade::Hard])] {
        let whole = Batch::new().generate(&recipe, 0..40).unwrap().puzzles;
        for batch in every_batch() {
            let shards =
                [0..1, 1..1, 1..18, 18..40].map(|shard| batch.generate(&recipe, shard).unwrap().puzzles);
            assert_eq!(shards.concat(), whole);
        }
    }
}

#[test]
fn nearby_seeds_share_no_grid() {
    let grids = (0..20)
        .flat_map(|seed| Batch::new().generate(&Recipe::new(seed).clues(81..=81), 0..200).unwrap().puzzles);
    let forms = Batch::new().canon(&grids.collect::<Vec<_>>(), false).unwrap().grids;
    assert_eq!(forms.into_iter().collect::<std::collections::HashSet<_>>().len(), 4000);
}

#[test]
fn impossible_and_hopeless_requests_say_why() {
    let message = |recipe: Recipe| Batch::new().generate(&recipe, 3..50).unwrap_err().to_string();
    let recipe = || Recipe::new(0);
    assert_eq!(message(recipe().clues(10..=16)), "no puzzle with under 17 clues has one solution");
    assert_eq!(message(recipe().clues(30..=82)), "a grid has 81 cells, so it cannot have 82 clues");
    let odd = recipe().clues(30..=31).symmetry(Symmetry::Rotate90);
    assert_eq!(message(odd), "rotate90 symmetry needs a multiple of 4 clues, or one more");
    let hopeless = recipe().clues(17..=17).max_attempts(20);
    assert!(message(hopeless.clone()).ends_with("allow a wider range of clues, or allow more attempts"));
    for batch in every_batch() {
        assert!(matches!(
            batch.generate(&hopeless, 3..50),
            Err(Error::GaveUp { index: 3, attempts: 20, .. })
        ));
    }
}

#[test]
fn shares_are_met_exactly() {
    let recipe = Recipe::new(6).grade_shares([(Grade::Hard, 1.0), (Grade::Medium, 3.0)]);
    let ratings = Batch::new().generate(&recipe, 7..47).unwrap().ratings;
    let count = |grade| ratings.iter().filter(|rating| rating.grade() == grade).count();
    assert_eq!([Grade::Medium, Grade::Hard].map(count), [30, 10]);
}

#[test]
fn a_pattern_is_met_even_where_chance_fails() {
    for clues in [22, 40] {
        let model = Batch::new().generate(&Recipe::new(7).clues(clues..=clues), 0..1).unwrap().puzzles[0];
        let pattern = Pattern::from(&model);
        let corpus = Batch::new().generate(&Recipe::new(8).pattern(pattern), 0..4).unwrap();
        assert!(corpus.puzzles.iter().all(|puzzle| Pattern::from(puzzle) == pattern));
        assert_eq!(Batch::new().solve_unique(&corpus.puzzles).unwrap().grids, corpus.solutions);
    }
}

#[test]
fn a_climb_reaches_what_chance_does_not() {
    let few = Recipe::new(9).clues(19..=19);
    let corpus = Batch::new().generate(&few.climb(true), 0..2).unwrap();
    assert!(corpus.puzzles.iter().all(|puzzle| puzzle.clues() == 19));
    assert_eq!(Batch::new().solve_unique(&corpus.puzzles).unwrap().grids, corpus.solutions);

    let symmetric = Recipe::new(9).clues(21..=22).symmetry(Symmetry::Rotate180).climb(true);
    let puzzle = Batch::new().generate(&symmetric, 0..1).unwrap().puzzles[0];
    let blanks = puzzle.cells().map(|digit| digit == 0);
    assert!(puzzle.clues() <= 22 && blanks.iter().eq(blanks.iter().rev()));
}
