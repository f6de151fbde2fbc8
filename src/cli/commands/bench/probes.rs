//! Puzzles that show whether a peer proves uniqueness. One that stops at the first solution gets every proper
//! puzzle right, in about half the time.

use crate::{Batch, Grid, Recipe};
use anyhow::{Context, Result};

/// Of each kind.
const PROBES: u64 = 8;

/// They look like ordinary puzzles: no count of clues and no repeated clue gives one away.
pub(super) struct Probes {
    /// Each has one solution.
    pub proper: Vec<Grid>,
    /// The same with a clue less: the one that leaves the fewest solutions, most often two.
    pub several: Vec<Grid>,
    /// The same with a clue more, which is wrong.
    pub none: Vec<Grid>,
}

impl Probes {
    pub fn new(seed: u64) -> Result<Probes> {
        let batch = Batch::new().threads(1);
        let minimal = batch.generate(&Recipe::new(seed), 0..PROBES)?;
        let (mut several, mut none) = (Vec::new(), Vec::new());
        for (puzzle, solution) in minimal.puzzles.iter().zip(&minimal.solutions) {
            let with = |cell: usize, digit| {
                let mut changed = *puzzle;
                changed.cells_mut()[cell] = digit;
                changed
            };
            let (clues, blanks): (Vec<usize>, Vec<usize>) =
                (0..81).partition(|&cell| puzzle.cells()[cell] != 0);

            let fewer: Vec<Grid> = clues.iter().map(|&cell| with(cell, 0)).collect();
            let counted = batch.count_up_to(&fewer, 100)?.counts.into_iter().zip(fewer);
            several.push(counted.min().context("a puzzle has clues")?.1);

            let digits = blanks.iter().flat_map(|&cell| (1..=9).map(move |digit| (cell, digit)));
            let wrong = digits.filter(|&(cell, digit)| digit != solution.cells()[cell]);
            none.extend(wrong.map(|(cell, digit)| with(cell, digit)).find(|more| !more.has_conflict()));
        }
        Ok(Probes { proper: minimal.puzzles, several, none })
    }
}

#[cfg(test)]
mod tests;
