//! Finds where grids start by counting their rows, for puzzles whose clues would not show a shift.
//!
//! Rows of two small grids often make a grid that repeats no clue, and those of pencilmarks always do. So here a
//! *paragraph*, which ends at a title, an empty line or a second rule, must hold a whole number of grids. If it does
//! not, none of them is read: there is no telling where the row is missing.

use super::frame::{Frame, GridRow};

/// A longer paragraph is taken to be in step until its end is this near.
pub(super) const LOOKAHEAD: usize = 12_000;

/// The frame of the first grid in `rows`, which follow the frame `last`.
pub(super) fn frame(last: Frame, rows: &[GridRow]) -> Frame {
    let (rows, side) = (&rows[..rows.len().min(LOOKAHEAD)], rows[0].side());
    let (left, is_doubtful) = match last.rows_left {
        0 => match paragraph_len(rows) {
            LOOKAHEAD => (LOOKAHEAD / 2 / side * side, false),
            len => (len, !len.is_multiple_of(side) && 2 * len >= 3 * side),
        },
        left => (left, last.is_doubtful),
    };
    let len = if 2 * left < 3 * side { left } else { side };
    Frame { len, is_doubtful, is_in_run: false, rows_left: left - len }
}

/// Empty lines may also stand between the bands of one grid, or between all its rows.
fn paragraph_len(rows: &[GridRow]) -> usize {
    let (size, ends) = (rows[0].kind.size(), |row: &GridRow| row.gap >= 2 || row.ends_run());
    let spaced = 1 + rows[1..].iter().take_while(|row| matches!(row.gap, 2 | 3) && !row.ends_run()).count();
    let spaced = spaced - usize::from(rows.get(spaced).is_some_and(GridRow::is_joined));
    if spaced >= size.side() {
        return spaced;
    }
    let piece = |start: usize| rows[start + 1..].iter().take_while(|row| !ends(row)).count() + 1;
    let is_band = |len: usize| len <= size.box_rows() + 1;
    let mut len = piece(0);
    for _ in 1..if is_band(len) { size.box_columns() } else { 1 } {
        match rows.get(len) {
            Some(next) if next.gap < 4 && !next.ends_run() && is_band(piece(len)) => len += piece(len),
            _ => break,
        }
    }
    len
}
