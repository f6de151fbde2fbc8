//! Describing a corpus. Any thread finds the `Facts` of a record, and one `Counter` adds them up.

use super::dedupe::{Key, Seen, form_of};
use super::solve::only_solutions;
use super::{ChunkSizes, Job, Puzzle, Puzzles, Ran, Result, Rows, Worker};
use crate::{Batch, FullRating, Grade, Kind, Status};
use either::Either::Left;
use lanedoku_core::rating;
use lanedoku_core::steps::{StepRules, Technique, Tenths};
use std::collections::BTreeMap;

/// What a corpus holds. Each map says how many records have each value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// All the records.
    pub records: u64,
    /// `Unique`, `Multiple`, `Unsolvable`, `Conflict` or `Malformed`.
    pub statuses: BTreeMap<Status, u64>,
    /// The records that come with a solution.
    pub stored_solutions: u64,
    /// Those of them whose solution does not solve the puzzle.
    pub wrong_solutions: u64,
    /// The classes of equivalent puzzles. At 12x12, at 16x16 and for pencilmarks, only equal ones count as one.
    pub classes: u64,
    /// The records whose puzzle is of the same class as an earlier one.
    pub repeats: u64,
    /// The classes of solutions, among the puzzles that have exactly one.
    pub solution_classes: u64,
    /// The records whose solution is of the same class as an earlier one.
    pub solution_repeats: u64,
    /// By the number of clues.
    pub clues: BTreeMap<usize, u64>,
    /// For ordinary 9x9 puzzles with exactly one solution.
    pub grades: BTreeMap<Grade, u64>,
    /// By the full rating in tenths, if that was asked for. It is `None` at the limit of work.
    pub ratings: BTreeMap<Option<u8>, u64>,
    /// By the technique of the hardest step, if full ratings were asked for.
    pub techniques: BTreeMap<Technique, u64>,
}

/// The name of a measure, and the number of records for each of its values.
pub type Histogram = (&'static str, Vec<(String, u64)>);

#[doc(hidden)]
impl Stats {
    /// The plain numbers, by their names in JSON and Python.
    pub fn numbers(&self) -> [(&'static str, u64); 7] {
        [
            ("records", self.records),
            ("classes", self.classes),
            ("repeats", self.repeats),
            ("solution_classes", self.solution_classes),
            ("solution_repeats", self.solution_repeats),
            ("stored_solutions", self.stored_solutions),
            ("wrong_solutions", self.wrong_solutions),
        ]
    }

    /// The others. Those of full ratings are there only if `full`.
    pub fn histograms(&self, full: bool) -> Vec<Histogram> {
        fn named<K: Copy>(counts: &BTreeMap<K, u64>, name: impl Fn(K) -> String) -> Vec<(String, u64)> {
            counts.iter().map(|(&value, &count)| (name(value), count)).collect()
        }
        let rating = |tenths: Option<u8>| tenths.map_or("unfinished".into(), |it| Tenths(it).to_string());
        let mut all = vec![
            ("statuses", named(&self.statuses, |it| it.to_string())),
            ("clues", named(&self.clues, |it| it.to_string())),
            ("grades", named(&self.grades, |it| it.to_string())),
            ("ratings", named(&self.ratings, rating)),
            ("techniques", named(&self.techniques, |it| it.to_string())),
        ];
        all.truncate(if full { 5 } else { 3 });
        all
    }
}

/// What is counted of one record. Nothing is known of one that is malformed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Facts {
    status: Option<Status>,
    /// `Ok`, or what is wrong with the solution that came with it, if one did.
    stored: Option<Status>,
    clues: Option<usize>,
    /// The classes of the puzzle and of its only solution.
    classes: [Option<Key>; 2],
    grade: Option<Grade>,
    full: Option<FullRating>,
}

/// Finds the facts of each record. One fails if it is not unique, or its stored solution is wrong.
pub(crate) struct Describe {
    /// The rules of full ratings, if those are wanted. The job may then [stop early](Worker::stops_after).
    pub full: Option<StepRules>,
}

impl Describe {
    fn facts<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>) -> Result<Vec<Facts>> {
        let (solutions, mut all) = (only_solutions(worker, puzzles.grids)?, Vec::new());
        for (at, (puzzle, solution)) in puzzles.grids.iter().zip(solutions.iter()).enumerate() {
            worker.setup.cancel.check()?;
            let judge = |stored| if solution == Ok(stored) { Status::Ok } else { puzzle.judge(stored) };
            let classed = [(solution.err() != Some(Status::Conflict)).then_some(puzzle), solution.ok()];
            let mut facts = Facts {
                status: Some(solution.err().unwrap_or(Status::Unique)),
                stored: puzzles.answer(at).map(judge),
                clues: Some(puzzle.clues()),
                classes: classed.map(|grid| grid.map(|it| Key::of_puzzle(&form_of(worker, it)))),
                ..Facts::default()
            };
            if let (Left(puzzle), Ok(Left(solution))) = (puzzle.view(), solution.map(P::view)) {
                facts.grade = Some(rating::rate(worker.setup.level, puzzle, solution).grade());
                let rate = |rules| worker.step_solver(rules).rate(puzzle, solution);
                facts.full = self.full.map(rate).transpose()?;
            }
            all.push(facts);
            if self.full.is_some() && worker.stops_after(all.len()) {
                break;
            }
        }
        Ok(all)
    }
}

impl Job for Describe {
    type Found = Vec<Facts>;

    fn chunk_sizes(&self, _: Kind) -> ChunkSizes {
        if self.full.is_some() { ChunkSizes::SLOW } else { ChunkSizes::QUICK }
    }

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Ran<Self> {
        let mut all = self.facts(worker, puzzles)?;
        for (at, facts) in all.iter_mut().enumerate() {
            let failure = facts.status.filter(|status| !status.is_success());
            out.count(at, failure.or(facts.stored).unwrap_or(Status::Ok));
            if !out.is_readable(at) {
                *facts = Facts::default();
            }
        }
        Ok(all)
    }
}

/// Adds up facts, in any order.
#[derive(Default)]
pub(crate) struct Counter {
    pub stats: Stats,
    seen: [Seen; 2],
}

impl Counter {
    pub fn add(&mut self, all: &[Facts]) -> Result<()> {
        fn count<K: Ord>(counts: &mut BTreeMap<K, u64>, value: Option<K>) {
            value.into_iter().for_each(|value| *counts.entry(value).or_default() += 1);
        }
        let Counter { stats, seen } = self;
        for facts in all {
            stats.records += 1;
            stats.stored_solutions += u64::from(facts.stored.is_some());
            stats.wrong_solutions += u64::from(facts.stored.is_some_and(|it| it != Status::Ok));
            count(&mut stats.statuses, facts.status.or(Some(Status::Malformed)));
            count(&mut stats.clues, facts.clues);
            count(&mut stats.grades, facts.grade);
            count(&mut stats.ratings, facts.full.map(|full| (!full.or_more()).then_some(full.tenths())));
            count(&mut stats.techniques, facts.full.and_then(FullRating::technique));
        }
        let totals = [
            [&mut stats.classes, &mut stats.repeats],
            [&mut stats.solution_classes, &mut stats.solution_repeats],
        ];
        for (which, (seen, totals)) in seen.iter_mut().zip(totals).enumerate() {
            for some in all.chunks(Seen::AHEAD) {
                let keys = some.iter().filter_map(|facts| facts.classes[which].as_ref());
                seen.expect(keys.clone());
                for key in keys {
                    *totals[usize::from(seen.add(key, 0)?.is_some())] += 1;
                }
            }
        }
        Ok(())
    }
}

impl<P: Puzzle> Batch<P> {
    /// Counts the statuses, classes, clues and grades of puzzles, and how many of their `solutions` are wrong.
    /// With `full`, it also counts their full ratings and hardest techniques.
    ///
    /// ```
    /// use lanedoku::{Batch, Recipe, Status};
    ///
    /// let puzzles = Batch::new().generate(&Recipe::new(1), 0..10)?.puzzles.repeat(2);
    /// let stats = Batch::new().stats(&puzzles, None, false)?;
    /// assert_eq!((stats.statuses[&Status::Unique], stats.classes, stats.repeats), (20, 10, 10));
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Lengths`](crate::Error::Lengths) unless there is a solution for each puzzle, and
    /// [`Error::Impossible`](crate::Error::Impossible) if the classes do not fit in memory.
    pub fn stats(&self, puzzles: &[P], solutions: Option<&[P]>, full: bool) -> Result<Stats> {
        let (puzzles, mut counter) = (Puzzles::with_answers(puzzles, solutions)?, Counter::default());
        let job = Describe { full: full.then_some(self.rules) };
        let work = |worker: &mut Worker, some: Puzzles<P>| job.facts(worker, some);
        self.each_chunk(puzzles, job.chunk_sizes(Kind::default()), work, |facts| counter.add(&facts))?;
        Ok(counter.stats)
    }
}
