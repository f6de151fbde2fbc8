use super::*;
use crate::rating::ladder::Ladder;
use crate::rating::rate;
use crate::rating::techniques::Technique;
use crate::rating::tests::{known, levels};
use fearless_simd::dispatch;

/// Few puzzles have enough candidates to get the wide masks by themselves.
#[test]
fn wide_masks_give_the_same_depth() {
    for (puzzle, solution, _) in known() {
        for level in levels() {
            let depth = dispatch!(level, simd => with_wide_masks(simd, &puzzle, &solution));
            assert_eq!(depth, rate(level, &puzzle, &solution).depth(), "{puzzle}");
        }
    }
}

fn with_wide_masks<S: Simd>(simd: S, puzzle: &Grid, solution: &Grid) -> u8 {
    let mut ladder = Ladder::new(Board::new(simd, puzzle));
    ladder.climb(simd, Technique::NakedSingle);
    if singles_solve(simd, Board::new(simd, puzzle)) {
        return 0;
    }
    let constraints = Constraints::new(&ladder.board.bitboards(), solution);
    search::<S, u64x8<S>, MAX_CANDIDATES>(simd, &constraints, DEEPEST)
}
