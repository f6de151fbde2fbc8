//! The steps of a whole puzzle, and the order in which they fill it.

use super::step::Step;
use super::technique::Technique;
use super::terms::Candidate;
use crate::any_grid::AnyGrid;

/// The steps that solve a puzzle.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// Whether the limit of work was reached before the last step that was asked for.
    pub unfinished: bool,
    /// The pencilmarks after the last step, unless the grid is then full. Explaining them gives the next steps.
    pub position: Option<AnyGrid>,
}

/// A cell as it is filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// The cell and its digit.
    pub candidate: Candidate,
    /// The technique of the hardest step since the last cell was filled.
    pub technique: Technique,
}

/// An [`Explanation`] cut down to the order in which it fills the cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolvingOrder {
    /// The cells, in order.
    pub placements: Vec<Placement>,
    /// Whether the limit of work was reached before the grid was full.
    pub unfinished: bool,
}

impl SolvingOrder {
    /// A row for each placement: its cell, its digit and its [`Technique::code`]. The rows left over hold -1.
    pub fn to_array(&self) -> [[i8; 3]; 81] {
        let mut rows = [[-1; 3]; 81];
        for (row, Placement { candidate, technique }) in rows.iter_mut().zip(&self.placements) {
            *row = [candidate.cell().0, candidate.digit().get(), technique.code()].map(u8::cast_signed);
        }
        rows
    }
}

impl Explanation {
    /// The cells in the order in which they are filled.
    pub fn solving_order(&self) -> SolvingOrder {
        let placement = |steps: &[Step]| {
            let hardest = steps.iter().rev().max_by_key(|step| step.tenths)?;
            Some(Placement { candidate: *steps.last()?.places.first()?, technique: hardest.technique })
        };
        let placements = self.steps.split_inclusive(|step| !step.places.is_empty()).filter_map(placement);
        SolvingOrder { placements: placements.collect(), unfinished: self.unfinished }
    }
}
