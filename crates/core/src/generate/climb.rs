//! Reaching a rare request by a search. Each constant here is part of every seed's stream.

use super::{Attempted, BLOCK, Generator, Made, pattern};
use crate::cancel::Cancelled;
use crate::random::{Purpose, Random};
use crate::rating::Grade;
use crate::search::climber::{Climber, Clues, Rules};
use crate::workers::Workers;

/// Steps that run side by side.
const STEPS_IN_A_ROUND: usize = 8;
/// A climb that has not arrived after so many rounds gives way to a fresh one.
const ROUNDS: usize = 1024;
/// 4 MiB.
const RECENT_BITS: u32 = 19;

impl Generator {
    /// Climbs from random puzzles that belong to this index and block alone, until one fits.
    pub(super) fn climb(
        &self,
        workers: &mut dyn Workers,
        index: u64,
        block: u64,
        attempted: Attempted<'_>,
    ) -> Result<Option<Made>, Cancelled> {
        let (recipe, grades) = (&self.recipe, self.grades(index));
        let rules = Rules {
            seed: Random::new(Purpose::Climb, recipe.seed, index, block).bits(),
            clues: self.targets.last().map_or(Clues::Any, |&most| Clues::DownTo(most)),
            by_resistance: grades.iter().min().is_some_and(|&least| least >= Grade::Fiendish)
                || recipe.rates_from(45),
            keep_pattern: recipe.pattern.is_some(),
            orbits: self.orbits.clone(),
            floor: self.targets.first().copied(),
            random_starts: recipe.pattern.is_none(),
        };
        let mut climber = Climber::new(rules, 1, RECENT_BITS);
        if let Some(pattern) = recipe.pattern {
            let first = block * BLOCK;
            let starts = pattern::descend(workers.planes(), &self.cut(pattern, index, first..first + 16))?;
            climber.start_from(workers, &starts, &|_| false).ended?;
        }
        let (level, only_extreme) = (workers.planes().level(), self.needs_extreme(index));
        for _ in 0..ROUNDS {
            let round = climber.round(workers, STEPS_IN_A_ROUND, &|_| false);
            round.ended?;
            let mut made = None;
            for scored in round.scored.iter().filter(|scored| scored.resistance.extreme || !only_extreme) {
                // A round's full ratings may take seconds.
                workers.planes().check()?;
                made = self.judge(level, index, &scored.puzzle, &scored.solution);
                if made.is_some() {
                    break;
                }
            }
            attempted(round.scored.len() as u64, made.is_some().into());
            if made.is_some() || round.steps == 0 {
                return Ok(made);
            }
        }
        Ok(None)
    }
}
