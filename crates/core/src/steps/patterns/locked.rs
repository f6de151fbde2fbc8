//! Locked candidates: a digit's places in one unit all lie where it crosses another.

use super::{Cover, Visit};
use crate::steps::board::{Board, count, lowest};
use crate::steps::step::Step;
use crate::steps::technique::Technique;
use crate::steps::terms::Constraint;
use crate::table::table;
use std::ops::ControlFlow;

/// For the places of a digit in a unit: 1 if they lie in one run of three (a box's row, or a line's box), 2 if
/// they lie three apart (a box's column), and 0 if they do neither or are fewer than two.
static ALIGNMENT: [u8; 512] = table!(512, |places| match places.trailing_zeros() {
    _ if places.count_ones() < 2 => 0,
    first if places & !(0o7 << (first / 3 * 3)) == 0 => 1,
    first if places & !(0o111 << (first % 3)) == 0 => 2,
    _ => 0,
});

/// Pointing starts from a box, and claiming from a line.
pub(super) fn each(board: &Board, technique: Technique, visit: Visit) -> ControlFlow<Step> {
    let pointing = technique == Technique::Pointing;
    for base in if pointing { Constraint::IN_BOXES } else { Constraint::IN_LINES }.map(Constraint) {
        let places = board.options(base);
        // A candidate lists its constraints as cell, box, row, column.
        let crossing = match ALIGNMENT[usize::from(places)] {
            0 => continue,
            alignment if pointing => 1 + usize::from(alignment),
            1 => 1,
            _ => continue,
        };
        let (crossing, _) = base.member(lowest(places)).constraints()[crossing];
        if count(board.options(crossing)) > count(places) {
            let removes = board.common_rivals(board.members(base));
            visit(&Cover { technique, base: [base; 4], size: 1, removes })?;
        }
    }
    ControlFlow::Continue(())
}
