//! A search from its start to its end, on every thread and against the clock.

use super::rate::{FULL, full_values};
use super::solve::only_solutions;
use super::table::Table;
use super::{ChunkSizes, Columns, Holds, Result, Setup, Value, Worker};
use crate::{Batch, Error, FullRating, Grid, Kind, Search, SearchGoal, Status};
use lanedoku_core::search::{Kept, SearchEnd, SearchProgress, Searcher};
use std::time::Instant;

/// Starting puzzles are queued in lots of this size, so that nothing depends on how the input was cut.
const LOT: usize = 4096;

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

/// The columns of a search's rows.
pub fn columns(goal: SearchGoal) -> Columns {
    use Holds::{Float, Integer, Puzzle, Solution};
    let found = [("puzzle", Puzzle), ("solution", Solution), ("clues", Integer), ("resistance", Integer)];
    Columns::new(Puzzle, &found)
        .and_if(goal == SearchGoal::Rating, &[("rating", Float)])
        .and_if(goal == SearchGoal::Rating, &FULL)
}

/// The values of those columns.
pub fn fields([puzzle, solution]: [&Grid; 2], resistance: u16, rating: Option<FullRating>) -> Vec<Value<'_>> {
    let clues = Value::count(puzzle.clues() as u64);
    let mut fields = vec![Value::Grid(puzzle), Value::Grid(solution), clues, Value::count(resistance)];
    if let Some(full) = rating {
        fields.push(Value::Tenths(full.tenths()).only_if(!full.or_more()));
        fields.extend(full_values(full));
    }
    fields
}

pub(crate) struct SearchRun {
    pub searcher: Searcher,
    worker: Worker,
    /// The starting puzzles that are not queued yet, with their solutions.
    starts: Vec<(Grid, Grid)>,
    /// Whether it still lacks a puzzle to start from.
    needs_start: bool,
}

impl SearchRun {
    /// It starts from random puzzles unless it `has_input`.
    pub fn new(search: &Search, setup: &Setup, has_input: bool) -> Result<SearchRun> {
        let searcher =
            Searcher::new(search, setup.level, !has_input).map_err(|why| Error::Impossible(why.into()))?;
        Ok(SearchRun { searcher, worker: setup.worker(), starts: Vec::new(), needs_start: has_input })
    }

    /// Adds puzzles to start from. Gives each `Ok`, or the status that says why it was passed over.
    pub fn start_from(&mut self, puzzles: &[Grid]) -> Result<Vec<Status>> {
        let solutions = only_solutions(&mut self.worker, puzzles)?;
        for (puzzle, solution) in puzzles.iter().zip(solutions.iter()) {
            self.starts.extend(solution.map(|solution| (*puzzle, *solution)));
            self.needs_start &= solution.is_err();
            if self.starts.len() == LOT {
                self.queue_starts();
            }
        }
        Ok(solutions.statuses)
    }

    fn queue_starts(&mut self) {
        self.searcher.start_from(&mut self.worker, &self.starts);
        self.starts.clear();
    }

    /// Fails if the input had no puzzle to start from.
    pub fn require_start(&self) -> Result<()> {
        let reason = "the input has no puzzle with exactly one solution to start from";
        if self.needs_start { Err(Error::Impossible(reason.into())) } else { Ok(()) }
    }

    /// Searches, and gives `take` the puzzles of each round. Its time runs from now. If it is cancelled,
    /// `take` first gets what the last round had found.
    pub fn run<E: From<Error>>(
        &mut self,
        mut take: impl FnMut(&[Kept], SearchProgress) -> Result<(), E>,
    ) -> Result<SearchEnd, E> {
        self.require_start()?;
        self.queue_starts();
        let limit = self.searcher.time_limit();
        self.worker.no_task_after = limit.and_then(|time| Instant::now().checked_add(time));
        let mut kept = Vec::new();
        loop {
            kept.clear();
            let end = self.searcher.round(&mut self.worker, &mut kept);
            if end.is_some() || self.worker.setup.cancel.is_set() {
                self.searcher.finish(&mut kept);
            }
            take(&kept, self.searcher.progress())?;
            self.worker.setup.cancel.check().map_err(Error::from)?;
            if let Some(end) = end {
                return Ok(end);
            }
        }
    }
}

impl Batch {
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
    pub fn search(&self, search: &Search, starts: &[Grid], against: &[Grid]) -> Result<Searched> {
        let (mut run, mut all) =
            (SearchRun::new(search, &self.setup()?, !starts.is_empty())?, Searched::default());
        run.searcher.exclude(against);
        let mut search = || {
            for some in starts.chunks(ChunkSizes::QUICK.largest) {
                all.start_statuses.extend(run.start_from(some)?);
            }
            run.run(|kept, progress| {
                all.puzzles.extend(kept.iter().map(|kept| kept.puzzle));
                all.solutions.extend(kept.iter().map(|kept| kept.solution));
                all.resistances.extend(kept.iter().map(|kept| kept.resistance));
                all.full_ratings.extend(kept.iter().filter_map(|kept| kept.rating));
                (all.solution_classes, all.steps) = (progress.solution_classes, progress.steps);
                Ok(())
            })
        };
        match search() {
            Err(Error::Cancelled) => Ok(Searched { cancelled: true, ..all }),
            ended => ended.map(|_| all),
        }
    }
}

#[doc(hidden)]
impl Searched {
    /// All the columns of `search`.
    pub fn table(&self, goal: SearchGoal) -> Result<Table> {
        let mut all = Table::whole(&columns(goal), Kind::default(), self.puzzles.len())?;
        for (at, (puzzle, solution)) in self.puzzles.iter().zip(&self.solutions).enumerate() {
            let rating = self.full_ratings.get(at).copied();
            all.push(0, Status::Ok, true, &fields([puzzle, solution], self.resistances[at], rating));
        }
        Ok(all)
    }
}
