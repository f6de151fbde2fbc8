use super::*;
use crate::any_grid::AnyGrid;
use crate::engine::lanes::tests::puzzles;
use crate::engine::tests::oracle;

#[test]
fn the_refuter_agrees_with_the_oracle() {
    let (mut refuter, mut seen, mut masks) = (Refuter::new(Size::NINE), [0; 2], [0; 81]);
    for puzzle in puzzles(4, 300) {
        let solvable = !oracle(&puzzle, 1).is_empty();
        refuter.forget();
        AnyGrid::from(puzzle).write_masks(&mut masks);
        let verdict = refuter.judge(&masks, 128);
        assert_eq!(verdict, if solvable { Verdict::Solvable } else { Verdict::Unsolvable }, "{puzzle}");
        seen[usize::from(solvable)] += 1;
    }
    assert!(seen[0] > 20 && seen[1] > 20 && refuter.work > 300 * 23);
}
