use super::*;
use crate::grid::Grid;
use crate::steps::{Cause, Cell, Digit, checker};

/// No puzzle of the other tests needs the last rung, so this asks for it outright.
#[test]
fn the_deepest_nesting_follows() {
    let puzzle = "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1";
    let solution = "174385962293467158586192734451923876928674315367851249719548623635219487842736591";
    let [puzzle, solution]: [Grid; 2] = [puzzle, solution].map(|text| text.parse().unwrap());
    let claim = Claim::new(Candidate::new(Cell::new(1), Digit::new(3)), false);
    let lead = Lead { technique: Technique::NestedPlus, claim, source: Source::Contradiction, length: 0 };
    let mut work = Work { left: u64::MAX, cancel: Default::default() };
    let step = Forcing::default().prove(&Board::new(&puzzle), lead, &mut work).unwrap().unwrap().step;
    let is_plus =
        |cause: &Cause| matches!(cause, Cause::Step(inner) if inner.technique == Technique::DynamicPlus);
    assert!(step.chains[0].iter().any(|link| is_plus(&link.cause)));
    assert_eq!(checker::replay(&puzzle, &solution, &[step]), Ok(puzzle));
}
