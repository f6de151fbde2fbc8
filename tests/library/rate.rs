use lanedoku::{Batch, Grid, Obstacle, Recipe, Status};

fn puzzles() -> Vec<Grid> {
    Batch::new().generate(&Recipe::new(1), 0..40).unwrap().puzzles
}

#[test]
fn the_top_and_a_technique_choose_among_the_full_ratings() {
    let (batch, puzzles) = (Batch::new(), puzzles());
    let all: Vec<_> = batch.rate_full(&puzzles).unwrap().into_iter().map(Result::unwrap).collect();
    let mut tenths: Vec<_> = all.iter().map(|rating| rating.tenths()).collect();
    tenths.sort_unstable_by(|a, b| b.cmp(a));
    let top = batch.rate_top(&puzzles, 3).unwrap();
    assert_eq!(Vec::from_iter(top.iter().map(|(_, rating)| rating.tenths())), tenths[..3]);
    assert!(top.iter().all(|&(at, rating)| all[at] == rating));

    let technique = all[0].technique().unwrap();
    let expected = all.iter().map(|&rating| Ok((rating.technique() == Some(technique)).then_some(rating)));
    assert_eq!(batch.rate_by_technique(&puzzles, &[technique]).unwrap(), Vec::from_iter(expected));
}

#[test]
fn a_hint_is_the_first_step_and_an_obstacle_says_why_there_is_none() {
    let (batch, puzzles) = (Batch::new(), [puzzles()[0], Grid::EMPTY]);
    let (hints, whole) = (batch.explain_next(&puzzles).unwrap(), batch.explain(&puzzles).unwrap());
    assert_eq!(hints[0].as_ref().unwrap().steps, whole[0].as_ref().unwrap().steps[..1]);
    assert_eq!(hints[1], Err(Status::Multiple));
    assert_eq!(batch.obstacles(&puzzles).unwrap(), [None, Some(Obstacle::Status(Status::Multiple))]);
}
