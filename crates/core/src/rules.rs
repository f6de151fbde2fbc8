//! Judging an answer by the rules and the clues. This shares no code with the engines, so it can audit them.

use crate::grid::Grid;
use crate::status::Status;

/// `Ok`, or the first thing that is wrong with the answer.
pub fn judge(puzzle: &Grid, answer: &Grid) -> Status {
    let (clues, cells) = (puzzle.cells(), answer.cells());
    let (mut lowest, mut changed) = (9, 0);
    for (&clue, &digit) in clues.iter().zip(cells) {
        lowest = digit.min(lowest);
        changed |= clue.min(clue ^ digit);
    }
    if lowest == 0 {
        Status::Incomplete
    } else if changed != 0 {
        Status::ChangesClue
    } else if !has_every_digit_in_every_unit(cells) {
        Status::BreaksRules
    } else {
        Status::Ok
    }
}

/// For a filled grid, this is quicker than [`Grid::has_conflict`].
fn has_every_digit_in_every_unit(cells: &[u8; 81]) -> bool {
    const BIT: [u32; 16] = [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0];
    let (mut everywhere, mut columns) = (0x1FF, [0; 9]);
    for band in cells.as_chunks::<27>().0 {
        let mut boxes = [0; 3];
        for row in band.as_chunks::<9>().0 {
            let mut in_row = 0;
            for (column, &digit) in row.iter().enumerate() {
                let bit = BIT[usize::from(digit & 15)];
                in_row |= bit;
                columns[column] |= bit;
                boxes[column / 3] |= bit;
            }
            everywhere &= in_row;
        }
        everywhere &= boxes[0] & boxes[1] & boxes[2];
    }
    columns.iter().fold(everywhere, |everywhere, column| everywhere & column) == 0x1FF
}
