//! Steps that place a digit: singles, and *direct* patterns, which leave a hidden single at once.

use super::each_cover;
use crate::steps::board::{Board, count};
use crate::steps::step::Step;
use crate::steps::technique::Technique;
use crate::steps::terms::{Constraint, Demand, Digit, Unit};
use std::ops::ControlFlow;

pub fn last_cell(board: &Board) -> Option<Step> {
    let unit = Unit::all().find(|unit| (board.open() & unit.cell_bits()).is_power_of_two())?;
    first(board, Technique::LastCell, (0..9).map(|digit| Constraint::of_unit(unit, Digit::new(digit))))
}

/// The first of these constraints that has one option left.
pub fn first(
    board: &Board,
    technique: Technique,
    mut among: impl Iterator<Item = Constraint>,
) -> Option<Step> {
    let constraint = among.find(|&constraint| count(board.options(constraint)) == 1)?;
    Some(Step::placing(technique, board.members(constraint).next()?, vec![board.premise(constraint)]))
}

/// A step of `pattern` after which a digit has one place left: in another box for pointing, in the same unit
/// for a hidden subset. Only the digit is placed; the pattern's removals are not kept.
///
/// There is no direct claiming (1.9), since direct pointing makes all of its placements.
pub fn direct(board: &Board, technique: Technique, pattern: Technique) -> Option<Step> {
    each_cover(board, pattern, &mut |cover| {
        for removed in cover.removes.iter() {
            let unit = match cover.base[0].demand() {
                Demand::Unit(unit, _) if pattern != Technique::Pointing => unit,
                _ => removed.cell().units()[0],
            };
            let constraint = Constraint::of_unit(unit, removed.digit());
            let mut left = board.members(constraint).filter(|&candidate| !cover.removes.contains(candidate));
            if let (Some(placed), None) = (left.next(), left.next()) {
                let premises = cover.base().iter().chain([&constraint]).map(|&c| board.premise(c)).collect();
                return ControlFlow::Break(Step::placing(technique, placed, premises));
            }
        }
        ControlFlow::Continue(())
    })
}
