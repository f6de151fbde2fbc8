//! Nishio, and dynamic chains at every level of nesting.
//!
//! A search runs two [`Trial`]s for each candidate, as true and as false. A claim is proved if its opposite ends
//! in a contradiction, or if it turns up in each of some cases that leave no other.

#[cfg(test)]
mod tests;

use super::nested::Nested;
use super::trial::{Context, Trial};
use super::{Claim, Proof, longest_within, tenths_for_length};
use crate::steps::board::{Board, count};
use crate::steps::technique::Technique;
use crate::steps::terms::{Candidate, Constraint};
use crate::steps::work::{Stop, Work};

/// Where a proof starts.
#[derive(Clone, Copy)]
enum Source {
    /// At the opposite of its claim.
    Contradiction,
    /// At a candidate's being true, and at its being false.
    Either(Candidate),
    /// At each option of a constraint.
    Options(Constraint),
}

/// A step that a search has seen, without its chains. It can be proved again on a later board.
#[derive(Clone, Copy)]
pub struct Lead {
    technique: Technique,
    pub(super) claim: Claim,
    source: Source,
    length: u32,
}

/// The search for dynamic chains. It holds buffers for reuse.
#[derive(Default)]
pub struct Forcing {
    trials: Trials,
    nested: Nested,
}

/// The trials that have been run on one board.
#[derive(Default)]
struct Trials {
    /// The first `used` are current.
    trials: Vec<Trial>,
    used: usize,
    /// For each assumption that has been tried, its trial.
    places: Vec<Option<u16>>,
}

impl Trials {
    fn clear(&mut self) {
        self.used = 0;
        self.places.clear();
        self.places.resize(Claim::COUNT, None);
    }

    /// The trial of an assumption, which is run the first time that it is asked for.
    fn of(&mut self, context: &mut Context, assumption: Claim) -> Result<&mut Trial, Stop> {
        if let Some(place) = self.places[assumption.index()] {
            return Ok(&mut self.trials[usize::from(place)]);
        }
        if self.used == self.trials.len() {
            self.trials.push(Trial::default());
        }
        self.places[assumption.index()] = Some(self.used as u16);
        let trial = &mut self.trials[self.used];
        self.used += 1;
        trial.run(context, assumption)?;
        Ok(trial)
    }

    /// The length of a claim's proof from these cases, if there is one within `most`. One case is a contradiction.
    fn length(
        &mut self,
        context: &mut Context,
        cases: &[Claim],
        claim: Claim,
        most: u32,
    ) -> Result<Option<u32>, Stop> {
        if let &[assumption] = cases {
            return self.of(context, assumption)?.length_of_contradiction(context, most);
        }
        // The sum starts from a lower bound for each case, and takes in their true lengths one by one.
        let mut sum = 0;
        for &case in cases {
            let Some(depth) = self.of(context, case)?.depth(claim) else { return Ok(None) };
            sum += depth;
        }
        for &case in cases {
            if sum > most {
                return Ok(None);
            }
            let trial = self.of(context, case)?;
            sum -= trial.depth(claim).unwrap_or_default();
            let Some(length) = trial.length(context, claim, most - sum)? else { return Ok(None) };
            sum += length;
        }
        Ok(Some(sum))
    }
}

impl Source {
    fn cases(self, board: &Board, claim: Claim, cases: &mut Vec<Claim>) {
        cases.clear();
        match self {
            Source::Contradiction => cases.push(!claim),
            Source::Either(candidate) => {
                cases.extend([true, false].map(|holds| Claim::new(candidate, holds)))
            }
            Source::Options(constraint) => {
                cases.extend(board.members(constraint).map(|c| Claim::new(c, true)))
            }
        }
    }
}

/// The shortest lead to each claim, among those that rate no higher than is allowed or than the easiest.
struct Leads {
    technique: Technique,
    by_claim: Vec<Option<Lead>>,
    /// The greatest length that is taken whatever else is found, and the greatest that may yet be taken.
    allowed: u32,
    wanted: u32,
}

impl Leads {
    fn consider(
        &mut self,
        trials: &mut Trials,
        context: &mut Context,
        source: Source,
        cases: &[Claim],
        claim: Claim,
    ) -> Result<(), Stop> {
        let known = &mut self.by_claim[claim.index()];
        let most = known.map_or(self.wanted, |known| self.wanted.min(known.length - 1));
        if let Some(length) = trials.length(context, cases, claim, most)? {
            *known = Some(Lead { technique: self.technique, claim, source, length });
            self.wanted = self.wanted.min(longest_within(tenths_for_length(length))).max(self.allowed);
        }
        Ok(())
    }
}

impl Forcing {
    /// Finds the steps of a technique that rate at most `tenths`, or else its easiest ones. The shortest is first.
    pub fn search(
        &mut self,
        board: &Board,
        technique: Technique,
        tenths: u8,
        work: &mut Work,
    ) -> Result<Vec<Lead>, Stop> {
        let Forcing { trials, nested } = self;
        let context = &mut Context { board, technique, nested, work };
        trials.clear();
        let allowed = tenths.checked_sub(technique.tenths()).map_or(0, |spare| longest_within(spare.into()));
        let mut leads = Leads { technique, by_claim: vec![None; Claim::COUNT], allowed, wanted: u32::MAX };

        let mut sources = vec![];
        for candidate in board.candidates().iter() {
            let digits = count(board.digits(candidate.cell()));
            for claim in
                [false, true].map(|holds| Claim::new(candidate, holds)).into_iter().filter(|_| digits > 1)
            {
                leads.consider(trials, context, Source::Contradiction, &[!claim], claim)?;
            }
            sources.extend((digits > 2).then_some(Source::Either(candidate)));
        }
        sources.extend(Constraint::all().filter(|&c| count(board.options(c)) > 1).map(Source::Options));

        let mut cases = vec![];
        for source in sources.into_iter().filter(|_| technique != Technique::Nishio) {
            source.cases(board, Claim(0), &mut cases);
            let mut common = [board.candidates(); 2];
            for &case in &cases {
                let found = &trials.of(context, case)?.found;
                common = [common[0] & found[0], common[1] & found[1]];
            }
            for holds in [true, false] {
                for candidate in common[usize::from(holds)].iter() {
                    leads.consider(trials, context, source, &cases, Claim::new(candidate, holds))?;
                }
            }
        }
        let mut found: Vec<Lead> =
            leads.by_claim.into_iter().flatten().filter(|lead| lead.length <= leads.wanted).collect();
        found.sort_by_key(|lead| lead.length);
        Ok(found)
    }

    /// Makes a lead's step, if it still has one. It always has on the board where it was found.
    pub fn prove(&mut self, board: &Board, lead: Lead, work: &mut Work) -> Result<Option<Proof>, Stop> {
        let Lead { technique, claim, source, .. } = lead;
        let mut cases = vec![];
        source.cases(board, claim, &mut cases);
        let is_open = |claim: &Claim| board.has(claim.candidate());
        if !is_open(&claim)
            || !cases.iter().all(is_open)
            || cases.len() < 2 && !matches!(source, Source::Contradiction)
        {
            return Ok(None);
        }
        let Forcing { trials, nested } = self;
        let context = &mut Context { board, technique, nested, work };
        trials.clear();
        let Some(length) = trials.length(context, &cases, claim, u32::MAX)? else { return Ok(None) };
        let mut chains = vec![];
        for &case in &cases {
            let trial = trials.of(context, case)?;
            chains.push(match (source, trial.contradiction) {
                (Source::Contradiction, Some(both)) => trial.chain(context, &both)?,
                _ => trial.chain(context, &[claim])?,
            });
        }
        let premises =
            if let Source::Options(constraint) = source { vec![board.premise(constraint)] } else { vec![] };
        Ok(Some(Proof::new(technique, claim, premises, chains, length)))
    }
}
