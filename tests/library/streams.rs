//! A seed gives the same puzzles in every release. If one of these fails, mend the code, never the digest.

use crate::every_batch;
use lanedoku::{Batch, Grade, Grid, Reader, Recipe, Symmetry};
use sha2::{Digest, Sha256};

fn digest(grids: &[Grid]) -> String {
    let text: String = grids.iter().map(|grid| format!("{grid}\n")).collect();
    Sha256::digest(text)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn generate() {
    let recipe = || Recipe::new(1);
    let streams = [
        (recipe(), 0, "49ba5de47f319178"),
        (Recipe::new(u64::MAX), u64::MAX - 100, "2bb4d8eb3cbbee52"),
        (recipe().clues(81..=81), 0, "11066d903d289702"),
        (recipe().clues(23..=23), 0, "efd228be7c6dbcd1"),
        (recipe().clues(17..=40), 0, "82acc39d45c721ee"),
        (recipe().symmetry(Symmetry::Rotate180), 0, "7c125414329adbe7"),
        (recipe().symmetry(Symmetry::Rotate90).clues(28..=33), 0, "eaea053ba708656b"),
        (recipe().symmetry(Symmetry::Mirror).clues(31..=31), 0, "2059ed6cbf2f46af"),
        (recipe().symmetry(Symmetry::Flip), 0, "0e30871acebc0bff"),
        (recipe().symmetry(Symmetry::Diagonal).clues(30..=30), 0, "33fed45c227c7143"),
        (recipe().grades([Grade::Hard, Grade::Easy]), 0, "2133666b364217e8"),
    ];
    for batch in every_batch() {
        let found = streams.each_ref().map(|(recipe, start, _)| {
            let corpus = batch.generate(recipe, *start..start + 100).unwrap();
            digest(&[corpus.puzzles, corpus.solutions].concat())
        });
        assert_eq!(found, streams.each_ref().map(|stream| stream.2));
    }
}

#[test]
fn minimize_and_augment() {
    let corpus = Batch::new().generate(&Recipe::new(1), 0..100).unwrap();
    for batch in every_batch() {
        let minimal = batch.minimize(&corpus.solutions, 1).unwrap().grids;
        let copies = batch.augment(&corpus.puzzles, None, 5, 1).unwrap().puzzles;
        assert_eq!([digest(&minimal), digest(&copies)], ["dc21efbe27659542", "6a5ff582f79a5916"]);
    }
}

#[test]
fn the_sample_data_is_what_its_script_makes() {
    let graded = [Grade::Easy, Grade::Medium, Grade::Hard, Grade::Fiendish].into_iter().zip(1..);
    let files = graded.map(|(grade, seed)| (format!("{grade}.csv"), Recipe::new(seed).grades([grade]), 200));
    for (name, recipe, count) in files.chain([("puzzles.txt".into(), Recipe::new(5), 1000)]) {
        let stored =
            Reader::open(format!("data/{name}")).unwrap().map(|record| record.unwrap().puzzle.unwrap());
        assert!(stored.eq(Batch::new().generate(&recipe, 0..count).unwrap().puzzles), "{name}");
    }
}
