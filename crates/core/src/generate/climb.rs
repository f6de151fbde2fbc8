//! Reaching a rare request by a search. Each constant here is part of every seed's stream.

use super::{Attempted, BLOCK, Generator, Made, pattern};
use crate::cancel::Cancelled;
use crate::random::{Purpose, Random};
use crate::rating::Grade;
use crate::search::climber::{Climber, Clues, Measure, Rules};
use crate::search::lines::{LINES, Lines, STEPS_IN_A_ROUND};
use crate::steps::StepSolver;
use crate::steps::Technique::DynamicChains;
use crate::workers::Workers;

/// A climb that has not arrived after so many rounds gives way to a fresh one.
const ROUNDS: usize = 1024;
/// A climb remembers `2^19` classes of puzzles, which takes 4 MiB.
const RECENT_BITS: u32 = 19;
/// What counts towards the limit of attempts. These bound the work, and change no puzzle.
const ATTEMPTS_IN_A_CLIMB: u64 = 1 << 16;
const TRIALS_IN_AN_ATTEMPT: u64 = 1000;
const TRIALS_IN_A_SCORE: u64 = 250;

impl Generator {
    /// One climb after another, until one arrives or the attempts have run out.
    pub(super) fn climbs(
        &self,
        workers: &mut dyn Workers,
        index: u64,
        attempted: Attempted<'_>,
    ) -> Result<Option<Made>, Cancelled> {
        let mut solver = self.step_solver(workers.planes());
        for block in 1..=self.recipe.max_attempts.saturating_sub(BLOCK).div_ceil(ATTEMPTS_IN_A_CLIMB) {
            let made = self.climb(workers, &mut solver, index, block, attempted)?;
            if made.is_some() || self.has_overspent(&solver) {
                return Ok(made);
            }
        }
        Ok(None)
    }

    /// One climb may take very long: with full ratings of hard puzzles, or with many clues and so many neighbors.
    fn has_overspent(&self, solver: &StepSolver) -> bool {
        solver.spent / TRIALS_IN_AN_ATTEMPT > self.recipe.max_attempts.max(ATTEMPTS_IN_A_CLIMB)
    }

    /// Climbs from random puzzles that belong to this index and block alone, until one fits.
    fn climb(
        &self,
        workers: &mut dyn Workers,
        solver: &mut StepSolver,
        index: u64,
        block: u64,
        attempted: Attempted<'_>,
    ) -> Result<Option<Made>, Cancelled> {
        let (recipe, grades) = (&self.recipe, self.grades(index));
        let mut lines = recipe.climbs_by_rating().then(|| Lines::new(solver.rules, recipe.pattern.is_none()));
        let measure = if lines.is_some() || recipe.easiest_technique().is_some_and(|it| it > DynamicChains) {
            Measure::ResistanceAfterTechniques
        } else if grades.iter().min().is_some_and(|&least| least >= Grade::Fiendish) || recipe.rates_from(45)
        {
            Measure::Resistance
        } else {
            Measure::Siblings
        };
        let rules = Rules {
            seed: Random::new(Purpose::Climb, recipe.seed, index, block).bits(),
            clues: self.targets.last().map_or(Clues::Any, |&most| Clues::DownTo(most)),
            measure,
            keep_pattern: recipe.pattern.is_some(),
            orbits: self.orbits.clone(),
            floor: self.targets.first().copied(),
            random_starts: recipe.pattern.is_none(),
        };
        let mut climber = Climber::new(rules, if lines.is_some() { LINES } else { 1 }, RECENT_BITS);
        if let Some(pattern) = recipe.pattern {
            let first = block * BLOCK;
            let starts = pattern::descend(workers.planes(), &self.cut(pattern, index, first..first + 16))?;
            climber.start_from(workers, &starts).ended?;
        }
        let only_extreme = recipe.needs_extreme(grades);
        for _ in 0..ROUNDS {
            let mut round = climber.round(workers, STEPS_IN_A_ROUND, &|_| false);
            round.ended?;
            let (mut made, met) = (None, round.scored.len() as u64);
            solver.spent += TRIALS_IN_A_SCORE * met;
            if let Some((lines, filter)) = lines.as_mut().zip(recipe.filter.as_ref()) {
                let (rated, ended) = lines.rate(workers, &mut climber, round.scored);
                ended?;
                // An extreme puzzle's rating takes about so many trials.
                solver.spent += 50_000 * rated.len() as u64;
                round.scored = rated.into_iter().filter(|it| filter.accepts(it.1)).map(|it| it.0).collect();
            }
            for scored in round.scored.iter().filter(|scored| scored.resistance.holds_out || !only_extreme) {
                // A round's full ratings may take seconds.
                workers.planes().cancel().check()?;
                made = self.judge(solver, index, &scored.puzzle, &scored.solution);
                if made.is_some() || self.has_overspent(solver) {
                    break;
                } else if only_extreme && recipe.filter.is_none() && self.has_its_clues(&scored.puzzle) {
                    // It holds out against trials, yet is not extreme: a technique opens it, as it would its neighbors.
                    climber.rules.measure = Measure::ResistanceAfterTechniques;
                }
            }
            attempted(met, made.is_some().into());
            if made.is_some() || round.steps == 0 || self.has_overspent(solver) {
                return Ok(made);
            }
        }
        Ok(None)
    }
}
