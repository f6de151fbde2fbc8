//! A search from its start to its end, on every thread and against the clock.

use super::rate::{FULL, full_values};
use super::spread::Spread;
use super::{Columns, Holds, Value, Worker};
use crate::error::Error;
use lanedoku_core::grid::Grid;
use lanedoku_core::search::{Kept, Search, SearchEnd, SearchGoal, SearchProgress, Searcher};
use lanedoku_core::steps::FullRating;
use std::time::Instant;

/// Starting puzzles are queued in lots of this size, so that nothing depends on how the input was cut.
const LOT: usize = 4096;

/// The columns of a search's rows.
pub fn columns(goal: SearchGoal) -> Columns {
    use Holds::{Float, Integer, Puzzle, Solution};
    Columns::new(
        Puzzle,
        &[("puzzle", Puzzle), ("solution", Solution), ("clues", Integer), ("resistance", Integer)],
    )
    .and_if(goal == SearchGoal::Rating, &[("rating", Float)])
    .and_if(goal == SearchGoal::Rating, &FULL)
}

/// The values of those columns.
pub fn fields<'a>(
    puzzle: &'a Grid,
    solution: &'a Grid,
    resistance: u16,
    rating: Option<FullRating>,
) -> Vec<Value<'a>> {
    let clues = Value::count(puzzle.clues() as u64);
    let mut fields = vec![Value::Grid(puzzle), Value::Grid(solution), clues, Value::count(resistance)];
    if let Some(full) = rating {
        fields.push(Value::Tenths(full.tenths()).only_if(!full.or_more()));
        fields.extend(full_values(full));
    }
    fields
}

pub(crate) struct SearchRun {
    searcher: Searcher,
    /// The starting puzzles that are not queued yet, with their solutions.
    starts: Vec<(Grid, Grid)>,
    /// Whether it still lacks a puzzle to start from.
    needs_start: bool,
}

impl SearchRun {
    /// It starts from random puzzles unless it `has_input`.
    pub fn new(search: &Search, worker: &Worker<'_>, has_input: bool) -> Result<SearchRun, Error> {
        let searcher =
            Searcher::new(search, worker.level, !has_input).map_err(|why| Error::Impossible(why.into()))?;
        Ok(SearchRun { searcher, starts: Vec::new(), needs_start: has_input })
    }

    /// No puzzle of these classes will be kept.
    pub fn exclude(&mut self, puzzles: &[Grid]) {
        self.searcher.exclude(puzzles);
    }

    /// Adds a puzzle to start from, with its one solution.
    pub fn start_from(&mut self, worker: &mut Worker<'_>, puzzle: &Grid, solution: &Grid) {
        self.starts.push((*puzzle, *solution));
        self.needs_start = false;
        if self.starts.len() == LOT {
            self.queue_starts(worker);
        }
    }

    fn queue_starts(&mut self, worker: &mut Worker<'_>) {
        self.searcher.start_from(&mut Spread { worker, until: None }, &self.starts);
        self.starts.clear();
    }

    /// Fails if the input had no puzzle to start from.
    pub fn require_start(&self) -> Result<(), Error> {
        let reason = "the input has no puzzle with exactly one solution to start from";
        if self.needs_start { Err(Error::Impossible(reason.into())) } else { Ok(()) }
    }

    #[cfg(feature = "cli")]
    pub fn progress(&self) -> SearchProgress {
        self.searcher.progress()
    }

    /// Searches, and gives `take` the puzzles of each round. Its time runs from now. If it is cancelled,
    /// `take` first gets what the last round had found.
    pub fn run<E: From<Error>>(
        &mut self,
        worker: &mut Worker<'_>,
        mut take: impl FnMut(&[Kept], SearchProgress) -> Result<(), E>,
    ) -> Result<SearchEnd, E> {
        self.require_start()?;
        self.queue_starts(worker);
        let until = self.searcher.time_limit().and_then(|time| Instant::now().checked_add(time));
        let (mut threads, mut kept) = (Spread { worker, until }, Vec::new());
        loop {
            kept.clear();
            let end = self.searcher.round(&mut threads, &mut kept);
            if end.is_some() || threads.worker.cancel.is_set() {
                self.searcher.finish(&mut kept);
            }
            take(&kept, self.searcher.progress())?;
            threads.worker.cancel.check().map_err(Error::from)?;
            if let Some(end) = end {
                return Ok(end);
            }
        }
    }
}
