//! The bivalue universal grave (BUG).
//!
//! If every open constraint has exactly two options, the candidates that one solution leaves out make a
//! second one. So where a few *extras* are all that keeps a board from that state, one of them is true.

use super::unique::Extras;
use crate::steps::board::{Board, count};
use crate::steps::set::CandidateSet;
use crate::steps::step::{Scope, Step};
use crate::steps::technique::Technique;
use crate::steps::terms::Constraint;

pub fn find(board: &Board) -> Option<Step> {
    let extras = Extras { board, technique: Technique::Bug, scope: Scope::Grave, candidates: extras(board)? };
    extras.in_one_cell().or_else(|| {
        let step = extras.of_one_digit().or_else(|| extras.with_locked_digit(0x1FF & !extras.digits()));
        Some(step.or_else(|| (2..=6).find_map(|size| extras.with_naked_subset(size)))?.harder_by(1))
    })
}

/// An extra shows where a digit has over two places in a unit, and just one of them has over two digits.
fn extras(board: &Board) -> Option<CandidateSet> {
    let mut extras = CandidateSet::EMPTY;
    for constraint in Constraint::all().filter(|&c| !c.is_cell() && count(board.options(c)) > 2) {
        let mut crowded = board.members(constraint).filter(|member| count(board.digits(member.cell())) > 2);
        if let (only, None) = (crowded.next()?, crowded.next()) {
            extras.insert(only);
        }
    }
    let mut grave = *board;
    extras.iter().for_each(|extra| grave.remove(extra));
    let is_grave = Constraint::all().all(|c| board.options(c) == 0 || count(grave.options(c)) == 2);
    (is_grave && !extras.is_empty()).then_some(extras)
}
