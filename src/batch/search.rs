//! Neighbors, and the search over them.

use super::Batch;
use crate::error::Error;
use crate::jobs::neighbors::{ListNeighbors, Neighbors};
use crate::jobs::search::SearchRun;
use crate::jobs::solve::only_solutions;
use crate::jobs::{Puzzles, Worker};
use crate::pipeline::lock;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::grid::Grid;
use lanedoku_core::search::{Neighborhood, Search};
use lanedoku_core::status::Status;
use lanedoku_core::steps::FullRating;
use std::sync::Mutex;

/// What [`Batch::search`] found: puzzles with one solution, no two of them equivalent, in the order found,
/// or the best first with [`Search::top`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Searched {
    /// The puzzles.
    pub puzzles: Vec<Grid>,
    /// Their solutions.
    pub solutions: Vec<Grid>,
    /// Their resistances.
    pub resistances: Vec<u16>,
    /// Their full ratings, if those are the goal.
    pub full_ratings: Vec<FullRating>,
    /// How many classes their solutions fall into. Few classes mean that the puzzles are closely related.
    pub solution_classes: u64,
    /// The steps taken.
    pub steps: u64,
    /// For each puzzle to start from, `Ok`, or the status that says why it was passed over.
    pub start_statuses: Vec<Status>,
    /// Whether the cancel flag ended the search.
    pub cancelled: bool,
}

impl Batch {
    /// Lists each puzzle's neighbors: one of each class, and none that is equivalent to the puzzle itself.
    ///
    /// ```
    /// use lanedoku::{Batch, Neighborhood, Recipe};
    ///
    /// let puzzles = Batch::new().generate(&Recipe::new(1), 0..1)?.puzzles;
    /// let near = Batch::new().neighbors(&puzzles, Neighborhood::new(1, 1))?;
    /// assert!(near.puzzles.iter().all(|neighbor| neighbor.clues() == puzzles[0].clues()));
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Impossible`] if the neighborhood is too large or makes no sense, or the result does not fit in memory.
    pub fn neighbors(&self, puzzles: &[Grid], neighborhood: Neighborhood) -> Result<Neighbors, Error> {
        let mut all = Neighbors::default();
        let job = ListNeighbors::new(neighborhood)?;
        let work = |worker: &mut Worker<'_>, some: Puzzles<'_>| {
            let found = job.neighbors(worker, some)?;
            let finished = found.statuses.len();
            Ok((found, finished))
        };
        self.each_chunk(Puzzles::new(puzzles), ChunkSizes::SLOW, work, |mut part| {
            all.puzzles.try_reserve(part.puzzles.len())?;
            all.solutions.try_reserve(part.solutions.len())?;
            all.puzzles.append(&mut part.puzzles);
            all.solutions.append(&mut part.solutions);
            all.sources.append(&mut part.sources);
            all.statuses.append(&mut part.statuses);
            Ok(())
        })?;
        Ok(all)
    }

    /// Climbs from the puzzles in `starts`, or from random ones if there are none. It keeps no puzzle that is
    /// equivalent to one in `starts` or `against`.
    ///
    /// The cancel flag ends a search without an error, so that what it has found is not lost.
    ///
    /// ```
    /// use lanedoku::{Batch, Search, SearchGoal};
    ///
    /// let found = Batch::new().search(&Search::new(SearchGoal::FewClues, 1).steps(48), &[], &[])?;
    /// assert!(found.puzzles.iter().any(|puzzle| puzzle.clues() <= 21));
    /// # Ok::<(), lanedoku::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Impossible`] if the options contradict each other, or none of `starts` has exactly one solution.
    pub fn search(&self, search: &Search, starts: &[Grid], against: &[Grid]) -> Result<Searched, Error> {
        let all = Mutex::new(Searched::default());
        let work = |worker: &mut Worker<'_>, _| {
            let (all, mut run) = (&mut *lock(&all), SearchRun::new(search, worker, !starts.is_empty())?);
            run.exclude(against);
            for some in starts.chunks(ChunkSizes::QUICK.largest) {
                for (puzzle, solution) in some.iter().zip(only_solutions(worker, some)?.iter()) {
                    all.start_statuses.push(solution.err().unwrap_or(Status::Ok));
                    solution.iter().for_each(|solution| run.start_from(worker, puzzle, solution));
                }
            }
            run.run::<Error>(worker, |kept, progress| {
                all.puzzles.extend(kept.iter().map(|kept| kept.puzzle));
                all.solutions.extend(kept.iter().map(|kept| kept.solution));
                all.resistances.extend(kept.iter().map(|kept| kept.resistance));
                all.full_ratings.extend(kept.iter().filter_map(|kept| kept.rating));
                (all.solution_classes, all.steps) = (progress.solution_classes, progress.steps);
                Ok(())
            })?;
            Ok(((), 1))
        };
        let cancelled = match self.run(0..1, ChunkSizes::SLOW, &work, &mut |()| Ok(())) {
            Err(Error::Cancelled) => true,
            ran => ran.map(|()| false)?,
        };
        Ok(Searched { cancelled, ..std::mem::take(&mut *lock(&all)) })
    }
}
