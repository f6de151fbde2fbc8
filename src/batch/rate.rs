//! Rating and explaining.

use super::{Batch, room_for};
use crate::error::Error;
use crate::jobs::explain::Explain;
use crate::jobs::rate::Rate;
use crate::jobs::{Job, Puzzles, Worker};
use lanedoku_core::any_grid::Kind;
use lanedoku_core::grid::Grid;
use lanedoku_core::rating::Rating;
use lanedoku_core::status::Status;
use lanedoku_core::steps::{Explanation, FullRating, MAX_WORK, RatingRange, SolvingOrder};

/// For each puzzle a result, or the status that says why it has not exactly one solution.
type Each<T> = Result<Vec<Result<T, Status>>, Error>;

impl Batch {
    /// The most trials that a full rating or an explanation may spend on one puzzle: 20 million by default,
    /// and 0 for no limit. A trial follows one assumption.
    #[must_use]
    pub fn max_work(self, trials: u64) -> Batch {
        Batch { max_work: Some(trials), ..self }
    }

    /// Rates each puzzle that has exactly one solution.
    pub fn rate(&self, puzzles: &[Grid]) -> Each<Rating> {
        self.each(&Rate::default(), Rate::ratings, puzzles, |rated| rated.quick)
    }

    /// The resistance of each puzzle that has exactly one solution: the wrong candidates that are left after
    /// each of three rounds of trials, added up. It is what [`Batch::search`] climbs.
    pub fn resistance(&self, puzzles: &[Grid]) -> Each<u16> {
        let job = Rate { resistance: true, ..Rate::default() };
        self.each(&job, Rate::ratings, puzzles, |rated| rated.resistance.expect("every puzzle is kept").1)
    }

    /// Rates each puzzle that has exactly one solution on the whole scale, up to 11.9.
    pub fn rate_full(&self, puzzles: &[Grid]) -> Each<FullRating> {
        let job = self.rating_within(RatingRange::ALL);
        self.each(&job, Rate::ratings, puzzles, |rated| rated.full.expect("the range holds every rating"))
    }

    /// As [`Batch::rate_full`], but gives `None` for a rating outside `range`, as soon as that is clear.
    pub fn rate_within(&self, puzzles: &[Grid], range: RatingRange) -> Each<Option<FullRating>> {
        self.each(&self.rating_within(range), Rate::ratings, puzzles, |rated| rated.full)
    }

    /// The steps that a person would take in each puzzle that has exactly one solution.
    ///
    /// ```
    /// use lanedoku::Batch;
    ///
    /// let puzzle = ".6..57...1...829.4..4...8..........1.4.5...3.5.8.4.6....3.2.......7......8...312.".parse()?;
    /// let explanation = Batch::new().explain(&[puzzle])?.remove(0).expect("it has one solution");
    /// for step in &explanation.steps {
    ///     println!("{step}");
    /// }
    /// let placed: usize = explanation.steps.iter().map(|step| step.places.len()).sum();
    /// assert_eq!(placed, 81 - puzzle.clues());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(&self, puzzles: &[Grid]) -> Each<Explanation> {
        self.each(&self.explaining(false), Explain::explanations, puzzles, |explanation| explanation)
    }

    /// As [`Batch::explain`], but only the first step: a hint.
    pub fn explain_next(&self, puzzles: &[Grid]) -> Each<Explanation> {
        self.each(&self.explaining(true), Explain::explanations, puzzles, |explanation| explanation)
    }

    /// The order in which [`Batch::explain`] fills the cells. It keeps no reasons, and so needs little memory.
    pub fn solving_order(&self, puzzles: &[Grid]) -> Each<SolvingOrder> {
        self.each(&self.explaining(false), Explain::explanations, puzzles, |explanation| {
            explanation.solving_order()
        })
    }

    fn rating_within(&self, range: RatingRange) -> Rate {
        Rate { full: Some(range), max_work: self.max_work.unwrap_or(MAX_WORK), ..Rate::default() }
    }

    fn explaining(&self, next: bool) -> Explain {
        Explain { next, max_work: self.max_work.unwrap_or(MAX_WORK) }
    }

    /// Runs a job, and keeps a part of each result.
    fn each<J: Job, R: Send, T: Send>(
        &self,
        job: &J,
        results: fn(&J, &mut Worker<'_>, &[Grid]) -> Each<R>,
        puzzles: &[Grid],
        part: fn(R) -> T,
    ) -> Each<T> {
        let mut all = room_for(puzzles.len())?;
        let work = |worker: &mut Worker<'_>, some: Puzzles<'_>| {
            let parts: Vec<_> =
                results(job, worker, some.grids)?.into_iter().map(|result| result.map(part)).collect();
            let finished = parts.len();
            Ok((parts, finished))
        };
        self.each_chunk(Puzzles::new(puzzles), job.chunk_sizes(Kind::default()), work, |parts| {
            all.extend(parts);
            Ok(())
        })?;
        Ok(all)
    }
}
