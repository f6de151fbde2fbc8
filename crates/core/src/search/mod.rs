//! Finding puzzles that chance does not give: the hardest, and those with the fewest or the most clues.
//!
//! [`neighbors()`] lists the puzzles that lie a few clues away from a given one. The climber moves from the best
//! puzzle that it knows to its neighbors, over and over. A [`Searcher`] decides what to keep of all that it meets.

pub(crate) mod climber;
pub(crate) mod lines;
mod memory;
mod neighbors;
mod options;
#[cfg(test)]
mod tests;

pub(crate) use neighbors::every_neighbor;
pub use neighbors::{Neighbor, Neighborhood, neighbors, refusal};
pub use options::{Search, SearchGoal, SearchGoalError};

use crate::equivalence::Minlex;
use crate::grid::Grid;
use crate::steps::FullRating;
use crate::symmetry::Symmetry;
use crate::top::Top;
use crate::workers::Workers;
use climber::{Climber, Clues, Details, Measure, Round, Rules, Scored};
use fearless_simd::Level;
use lines::{LINES, Lines};
use memory::Class;
use std::collections::HashSet;
use std::time::Duration;

/// A search ends when it has kept so many puzzles, since it must remember them all to keep none twice.
pub const MOST_KEPT: u64 = 10_000_000;
/// A search remembers `2^23` classes of puzzles, which takes 64 MiB.
const RECENT_BITS: u32 = 23;

/// A puzzle that a search keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kept {
    pub puzzle: Grid,
    pub solution: Grid,
    pub resistance: u16,
    /// The full rating, if that is the goal.
    pub rating: Option<FullRating>,
    is_extreme: bool,
    classes: [Class; 2],
}

/// Why a search cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SearchEnd {
    /// It has taken all its steps.
    Steps,
    /// Its [`Workers`] stopped.
    Stopped,
    /// It has listed the neighbors of every puzzle that it knows.
    Exhausted,
    /// It has kept [`MOST_KEPT`] puzzles.
    Full,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SearchProgress {
    pub steps: u64,
    pub kept: u64,
    /// How many of the kept puzzles are extreme.
    pub extreme: u64,
    /// The classes among their solutions.
    pub solution_classes: u64,
    /// Among all puzzles that it has met: the highest resistance after the techniques, the highest rating in tenths, or
    /// the best number of clues.
    pub best: Option<u16>,
}

/// One run of a [`Search`].
pub struct Searcher {
    search: Search,
    climber: Climber,
    minlex: Minlex,
    /// The classes that were kept, or are never to be.
    known: HashSet<Class>,
    solution_classes: HashSet<Class>,
    progress: SearchProgress,
    /// If only the best are wanted, they wait here until the end.
    top: Option<Top<Kept>>,
    lines: Option<Lines>,
}

impl Searcher {
    /// Without `random_starts`, it goes on only from what [`Searcher::start_from`] is given.
    /// The error says why no such search can be made.
    pub fn new(search: &Search, level: Level, random_starts: bool) -> Result<Searcher, &'static str> {
        let is_for_hardness = matches!(search.goal, SearchGoal::Hard | SearchGoal::Rating);
        if search.keep_pattern && !is_for_hardness {
            return Err("a kept pattern fixes the number of clues, so the goal can only be hard or rating");
        } else if search.keep_pattern && search.symmetry != Symmetry::None {
            return Err("a kept pattern has the symmetry that it came with: ask for one or the other");
        }
        let rules = Rules {
            seed: search.seed,
            clues: match search.goal {
                SearchGoal::Hard | SearchGoal::Rating => Clues::Any,
                SearchGoal::FewClues => Clues::DownTo(0),
                SearchGoal::ManyClues => Clues::Most,
            },
            measure: if is_for_hardness { Measure::ResistanceAfterTechniques } else { Measure::Siblings },
            keep_pattern: search.keep_pattern,
            orbits: search.symmetry.orbits(),
            floor: None,
            random_starts,
        };
        Ok(Searcher {
            search: *search,
            climber: Climber::new(rules, LINES, RECENT_BITS),
            minlex: Minlex::new(level),
            known: HashSet::new(),
            solution_classes: HashSet::new(),
            progress: SearchProgress::default(),
            top: search.top.map(Top::new),
            lines: (search.goal == SearchGoal::Rating).then(|| Lines::new(search.rules, random_starts)),
        })
    }

    pub fn progress(&self) -> SearchProgress {
        self.progress
    }

    /// How long to search. This crate has no clock, so the caller must stop it.
    pub fn time_limit(&self) -> Option<Duration> {
        self.search.time
    }

    /// No puzzle of these classes will be kept, though the search may pass through them.
    pub fn exclude(&mut self, puzzles: &[Grid]) {
        let valid = puzzles.iter().filter(|puzzle| !puzzle.has_conflict());
        self.known.extend(valid.map(|puzzle| Class::of(&mut self.minlex, puzzle)));
    }

    /// Queues puzzles to start from, each with its one solution. They are not new, so none is kept.
    pub fn start_from(&mut self, workers: &mut dyn Workers, starts: &[(Grid, Grid)]) {
        self.known.extend(starts.iter().map(|(puzzle, _)| Class::of(&mut self.minlex, puzzle)));
        let scored = self.climber.start_from(workers, starts).scored;
        if self.lines.is_none() {
            scored.iter().for_each(|scored| _ = self.note(scored, None));
        } else {
            scored.iter().for_each(|scored| self.climber.promote(scored, lines::RANK_OF_STARTS));
        }
    }

    /// Takes a round of steps, and appends the puzzles to keep. Says why if it was the last.
    pub fn round(&mut self, workers: &mut dyn Workers, kept: &mut Vec<Kept>) -> Option<SearchEnd> {
        let SearchProgress { steps: taken, best, .. } = self.progress;
        let (goal, left) = (self.search.goal, self.search.steps.map_or(u64::MAX, |steps| steps - taken));
        // Small rounds climb fastest, and large ones keep many threads busy.
        let most =
            if self.lines.is_some() { lines::STEPS_IN_A_ROUND as u64 } else { (taken / 8).clamp(16, 1024) };
        let Round { scored, steps, mut ended } =
            self.climber
                .round(workers, most.min(left) as usize, &|scored| is_worth_keeping(goal, best, scored));
        self.progress.steps += steps as u64;
        let found: Vec<_> = match &mut self.lines {
            None => scored.into_iter().map(|scored| (scored, None)).collect(),
            // A round that the limit of steps cuts short is not rated, so that a longer run begins with the same rows.
            Some(_) if left < most => Vec::new(),
            Some(lines) => {
                let (rated, all_rated) = lines.rate(workers, &mut self.climber, scored);
                ended = ended.and(all_rated);
                rated.into_iter().map(|(scored, rating)| (scored, Some(rating))).collect()
            }
        };
        for (scored, rating) in found {
            if self.progress.kept == MOST_KEPT {
                return Some(SearchEnd::Full);
            }
            kept.extend(self.keep(&scored, rating));
        }
        match steps as u64 {
            _ if ended.is_err() => Some(SearchEnd::Stopped),
            steps if steps == left => Some(SearchEnd::Steps),
            0 => Some(SearchEnd::Exhausted),
            _ => None,
        }
    }

    /// Appends the puzzles that have waited for the end, the best first.
    pub fn finish(&mut self, kept: &mut Vec<Kept>) {
        for best in self.top.iter_mut().flat_map(Top::drain) {
            self.solution_classes.insert(best.classes[1]);
            kept.push(best);
        }
        self.progress.solution_classes = self.solution_classes.len() as u64;
    }

    /// Counts a puzzle in the best figure so far, and returns that figure as it was.
    fn note(&mut self, scored: &Scored, rating: Option<FullRating>) -> Option<u16> {
        let (best, clues) = (self.progress.best, scored.puzzle.clues() as u16);
        self.progress.best.replace(match self.search.goal {
            SearchGoal::Hard => best.unwrap_or(0).max(scored.resistance.total),
            SearchGoal::Rating => best.unwrap_or(0).max(rating.map_or(0, FullRating::tenths).into()),
            SearchGoal::FewClues => best.unwrap_or(81).min(clues),
            SearchGoal::ManyClues => best.unwrap_or(0).max(clues),
        })
    }

    /// The puzzle, if it is to be handed on now.
    fn keep(&mut self, scored: &Scored, rating: Option<FullRating>) -> Option<Kept> {
        let (before, &Scored { puzzle, solution, class, .. }) = (self.note(scored, rating), scored);
        let is_worth_it = rating.is_some() || is_worth_keeping(self.search.goal, before, scored);
        let score = rating.map_or(self.climber.rules.score(scored).into(), FullRating::rank);
        let Details { solution_class, resistance, is_extreme } = scored.details.filter(|_| is_worth_it)?;
        if self.top.as_ref().is_some_and(|top| !top.admits(score)) || !self.known.insert(class) {
            return None;
        }
        let classes = [class, solution_class];
        let (kept, progress) =
            (Kept { puzzle, solution, resistance, rating, is_extreme, classes }, &mut self.progress);
        progress.kept += 1;
        progress.extreme += u64::from(is_extreme);
        let Some(top) = &mut self.top else {
            self.solution_classes.insert(solution_class);
            progress.solution_classes = self.solution_classes.len() as u64;
            return Some(kept);
        };
        // A puzzle that has lost its place cannot win it back, so its class need not be remembered.
        if let Some(worst) = top.push(score, kept) {
            self.known.remove(&worst.classes[0]);
            progress.kept -= 1;
            progress.extreme -= u64::from(worst.is_extreme);
        }
        None
    }
}

/// A puzzle that this refuses stays refused when `best` improves.
fn is_worth_keeping(goal: SearchGoal, best: Option<u16>, scored: &Scored) -> bool {
    let (clues, resistance) = (scored.puzzle.clues() as u16, scored.resistance);
    match (goal, best) {
        (SearchGoal::Rating, _) => false,
        (_, None) => true,
        (SearchGoal::Hard, Some(best)) => resistance.holds_out || resistance.total > best,
        (SearchGoal::FewClues, Some(best)) => clues <= best + 1,
        (SearchGoal::ManyClues, Some(best)) => clues + 1 >= best,
    }
}
