//! Rating and explaining.

use super::{Batch, room_for};
use crate::error::Error;
use crate::jobs::explain::Explain;
use crate::jobs::position::{Obstacle, each_position};
use crate::jobs::rate::Rate;
use crate::jobs::{Job, Puzzle, Puzzles, Worker};
use lanedoku_core::any_grid::Kind;
use lanedoku_core::rating::Rating;
use lanedoku_core::status::Status;
use lanedoku_core::steps::{Explanation, FullRating, RatingRange, SolvingOrder, StepRules, Technique};
use lanedoku_core::top::Top;

/// For each puzzle a result, or the status that says why it has not exactly one solution.
type Each<T, E = Status> = Result<Vec<Result<T, E>>, Error>;

/// With [`Batch::any_kind`], these calls take 9x9 games under way, as pencilmarks.
impl<P: Puzzle> Batch<P> {
    /// The most trials that a full rating or an explanation may spend on one puzzle: 20 million by default,
    /// and 0 for no limit. A trial follows one assumption.
    #[must_use]
    pub fn max_work(self, trials: u64) -> Batch<P> {
        Batch { rules: StepRules { max_work: trials, ..self.rules }, ..self }
    }

    /// Whether full ratings and explanations use unique rectangles, unique loops and BUG, as they do by default.
    /// A [`Recipe`](crate::Recipe) and a [`Search`](crate::Search) have this setting themselves.
    #[must_use]
    pub fn uniqueness(self, uniqueness: bool) -> Batch<P> {
        Batch { rules: StepRules { uniqueness, ..self.rules }, ..self }
    }

    /// Rates each puzzle that has exactly one solution.
    pub fn rate(&self, puzzles: &[P]) -> Each<Rating> {
        self.each(&Rate::default(), Rate::ratings, puzzles, |rated| rated.quick)
    }

    /// The resistance of each puzzle that has exactly one solution: the wrong candidates that are left after
    /// each of three rounds of trials, added up.
    pub fn resistance(&self, puzzles: &[P]) -> Each<u16> {
        let job = Rate { resistance: true, ..Rate::default() };
        self.each(&job, Rate::ratings, puzzles, |rated| rated.resistance.expect("every puzzle is kept").1)
    }

    /// Rates each puzzle that has exactly one solution on the whole scale, up to 11.9.
    pub fn rate_full(&self, puzzles: &[P]) -> Each<FullRating> {
        let job = self.rating_within(RatingRange::ALL, &[]);
        self.each(&job, Rate::ratings, puzzles, |rated| rated.full.expect("the range holds every rating"))
    }

    /// As [`Batch::rate_full`], but gives `None` for a rating outside `range`, as soon as that is clear.
    pub fn rate_within(&self, puzzles: &[P], range: RatingRange) -> Each<Option<FullRating>> {
        self.each(&self.rating_within(range, &[]), Rate::ratings, puzzles, |rated| rated.full)
    }

    /// As [`Batch::rate_full`], but gives `None` unless the hardest step is one of these.
    pub fn rate_by_technique(&self, puzzles: &[P], techniques: &[Technique]) -> Each<Option<FullRating>> {
        self.each(&self.rating_within(RatingRange::ALL, techniques), Rate::ratings, puzzles, |rated| {
            rated.full
        })
    }

    /// The indices and full ratings of the `most` hardest puzzles, the hardest first.
    pub fn rate_top(&self, puzzles: &[P], most: usize) -> Result<Vec<(usize, FullRating)>, Error> {
        let (mut top, rated) = (Top::new(most), self.rate_full(puzzles)?.into_iter().enumerate());
        rated
            .filter_map(|(at, it)| Some((at, it.ok()?)))
            .for_each(|rated| _ = top.push(rated.1.rank(), rated));
        Ok(top.drain().collect())
    }

    /// For each position that has no steps, the reason: such as the cell from which a player has struck the right digit.
    pub fn obstacles(&self, positions: &[P]) -> Result<Vec<Option<Obstacle>>, Error> {
        let look: fn(&Rate, &mut Worker<'_>, &[P]) -> _ = |_, worker, positions| {
            let found = each_position(worker, positions, |_, _, _| Ok(Ok(())))?;
            Ok(found.into_iter().map(|found| Ok(found.err())).collect())
        };
        Ok(self.each(&Rate::default(), look, positions, |found| found)?.into_iter().flatten().collect())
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
    pub fn explain(&self, puzzles: &[P]) -> Each<Explanation> {
        self.each(&self.explaining(false), Explain::explanations, puzzles, |explanation| explanation)
    }

    /// As [`Batch::explain`], but only the first step: a hint.
    pub fn explain_next(&self, puzzles: &[P]) -> Each<Explanation> {
        self.each(&self.explaining(true), Explain::explanations, puzzles, |explanation| explanation)
    }

    /// The order in which [`Batch::explain`] fills the cells. It keeps no reasons, and so needs little memory.
    pub fn solving_order(&self, puzzles: &[P]) -> Each<SolvingOrder> {
        self.each(&self.explaining(false), Explain::explanations, puzzles, |explanation| {
            explanation.solving_order()
        })
    }

    fn rating_within(&self, range: RatingRange, techniques: &[Technique]) -> Rate {
        Rate { rules: self.rules, ..Rate::default() }.fully(true, Some(range), techniques.into())
    }

    fn explaining(&self, next: bool) -> Explain {
        Explain { next, rules: self.rules }
    }

    /// Runs a job, and keeps a part of each result.
    fn each<J: Job, R: Send, T: Send>(
        &self,
        job: &J,
        results: fn(&J, &mut Worker<'_>, &[P]) -> Each<R, Obstacle>,
        puzzles: &[P],
        part: fn(R) -> T,
    ) -> Each<T> {
        let mut all = room_for(puzzles.len())?;
        let work = |worker: &mut Worker<'_>, some: Puzzles<'_, P>| {
            let parts: Vec<_> = results(job, worker, some.grids)?
                .into_iter()
                .map(|result| result.map(part).map_err(Obstacle::status))
                .collect();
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
