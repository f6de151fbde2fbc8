//! Rating.

use super::position::{Each, Obstacle, Reached, each_position, parts};
use super::{ChunkSizes, Columns, Holds, Job, Puzzle, Puzzles, Ran, Result, Rows, Value, Worker};
use crate::{Batch, FullRating, Grade, Kind, Rating, RatingRange, Size, Status};
use lanedoku_core::rating::{self, MAX_CANDIDATES};
use lanedoku_core::steps::{RatingFilter, StepRules, Technique, Tenths};
use lanedoku_core::top::Top;
use std::fmt::{self, Display};

/// The columns that a full rating adds.
pub(super) const FULL: [(&str, Holds); 3] =
    [("pearl", Holds::Float), ("diamond", Holds::Float), ("technique", Holds::Word)];

/// Gives each puzzle its ratings, or the status that says why it has not exactly one solution.
#[derive(Default)]
pub struct Rate {
    /// The grades to keep. With none, all are kept.
    pub grades: Vec<Grade>,
    /// The full ratings to keep, if full ratings are wanted at all.
    pub full: Option<RatingFilter>,
    /// Whether only the best rows are wanted. Each row then has its rank as its key.
    pub ranks: bool,
    pub rules: StepRules,
    pub resistance: bool,
}

#[derive(Clone, Copy)]
struct Rated {
    quick: Rating,
    /// If it was asked for and the puzzle is kept.
    full: Option<FullRating>,
    /// The number of clues and the resistance, if that was asked for.
    resistance: Option<[u16; 2]>,
    is_kept: bool,
}

impl Rate {
    /// Settles whether ratings are full ones: each of these options asks for that.
    pub fn fully(self, full: bool, range: Option<RatingRange>, techniques: Vec<Technique>) -> Rate {
        let filters = range.is_some() || !techniques.is_empty();
        let filter = RatingFilter { range: range.unwrap_or(RatingRange::ALL), techniques };
        Rate { full: (full || filters || self.ranks || !self.rules.uniqueness).then_some(filter), ..self }
    }

    /// Whether it leaves any puzzles out. A puzzle that cannot be rated is then left out too.
    fn filters(&self) -> bool {
        let is_narrowed = self.full.as_ref().is_some_and(|filter| *filter != RatingFilter::ALL);
        is_narrowed || self.ranks || !self.grades.is_empty()
    }

    fn ratings<P: Puzzle>(&self, worker: &mut Worker, puzzles: &[P]) -> Reached<Rated> {
        let are_marks = puzzles.first().is_some_and(|first| !first.kind().is_ordinary());
        each_position(worker, puzzles, |worker, position, solution| {
            if are_marks && position.candidates() as usize > MAX_CANDIDATES {
                return Ok(Err(Obstacle::Candidates(position.candidates())));
            }
            let quick = rating::rate(worker.setup.level, position, solution);
            let has_grade = self.grades.is_empty() || self.grades.contains(&quick.grade());
            let full = match self.full.as_ref().filter(|_| has_grade) {
                Some(filter) => worker.step_solver(self.rules).rate_within(position, solution, filter)?,
                None => None,
            };
            let is_kept = has_grade && full.is_some() == self.full.is_some();
            let total = || rating::resistance(worker.setup.level, position, solution).total;
            let resistance = (self.resistance && is_kept).then(|| [position.filled.clues() as u16, total()]);
            Ok(Ok(Rated { quick, full, resistance, is_kept }))
        })
    }
}

impl Job for Rate {
    /// The number of puzzles of each grade.
    type Found = [u64; Grade::ALL.len()];

    fn takes(kind: Kind) -> bool {
        kind.size() == Size::NINE
    }

    fn columns(&self) -> Columns {
        use Holds::{Float, Given, Integer, Status, Text, Word};
        let columns =
            Columns::new(Text, &[("puzzle", Given), ("grade", Word), ("rating", Float), ("depth", Integer)])
                .and_if(self.full.is_some(), &FULL)
                .and_if(self.resistance, &[("clues", Integer), ("resistance", Integer)]);
        Columns { filters: self.filters(), ..columns.and(true, &[("status", Status)]) }
    }

    fn chunk_sizes(&self, _: Kind) -> ChunkSizes {
        if self.full.is_some() { ChunkSizes::SLOW } else { ChunkSizes::QUICK }
    }

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Ran<Self> {
        let (ratings, mut fields) = (self.ratings(worker, puzzles.grids)?, Vec::new());
        let mut grades = [0; Grade::ALL.len()];
        for (at, rated) in ratings.iter().enumerate() {
            let status = match rated {
                Ok(_) => out.count(at, Status::Ok),
                Err(obstacle) => obstacle.count(at, out),
            };
            let rated = rated.as_ref().ok();
            let full = rated.and_then(|rated| rated.full);
            fields.clear();
            fields.extend(rated.map_or([Value::Missing; 3], |&Rated { quick, .. }| {
                grades[quick.grade() as usize] += 1;
                let rating = rating_value(quick, full).only_if(full.is_some() == self.full.is_some());
                [Value::Word(quick.grade().word()), rating, Value::count(quick.depth())]
            }));
            if self.full.is_some() {
                fields.extend(full.map_or([Value::Missing; 3], full_values));
            }
            if self.resistance {
                let numbers = rated.and_then(|rated| rated.resistance);
                fields.extend(numbers.map_or([Value::Missing; 2], |numbers| numbers.map(Value::count)));
            }
            if full.is_some_and(FullRating::or_more) {
                out.cut(at, || super::explain::UNFINISHED.into());
            }
            match rated {
                Some(rated) if rated.is_kept => out.row(at, status, Value::Shown(rated), &fields),
                None if !self.filters() => out.row(at, status, Value::Missing, &fields),
                _ => out.left_out(at, status, &fields),
            }
            if let Some(full) = full.filter(|_| self.ranks) {
                out.key(full.rank());
            }
        }
        Ok(grades)
    }
}

/// The column `rating`. It is empty where only a lower bound is known, which would pass for the true number.
pub(super) fn rating_value(quick: Rating, full: Option<FullRating>) -> Value<'static> {
    match full {
        Some(full) => Value::Tenths(full.tenths()).only_if(!full.or_more()),
        None => Value::Tenths(quick.tenths()).only_if(!quick.or_more()),
    }
}

/// The columns of [`FULL`]. Of an unfinished rating, only what lies below its lower bound is known.
pub(super) fn full_values<'a>(full: FullRating) -> [Value<'a>; 3] {
    let known = |tenths| Value::Tenths(tenths).only_if(!full.or_more() || tenths < full.tenths());
    [known(full.pearl()), known(full.diamond()), Value::Word(full.technique_name())]
}

/// A row in `lines`, with the values in the order of the columns.
impl Display for Rated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(full) = self.full {
            let plus = |or_more| if or_more { "+" } else { "" };
            let [rating, pearl, diamond] = [full.tenths(), full.pearl(), full.diamond()].map(Tenths);
            let (grade, depth) = (self.quick.grade(), self.quick.depth());
            write!(f, "{grade} {rating}{} {depth}{}", plus(full.or_more()), plus(depth == 3))?;
            write!(f, " {pearl} {diamond} {}", full.technique_name())?;
        } else {
            self.quick.fmt(f)?;
        }
        self.resistance.map_or(Ok(()), |[clues, resistance]| write!(f, " {clues} {resistance}"))
    }
}

/// With [`Batch::any_kind`], these calls take 9x9 games under way, as pencilmarks.
impl<P: Puzzle> Batch<P> {
    /// Rates each puzzle that has exactly one solution.
    pub fn rate(&self, puzzles: &[P]) -> Each<Rating> {
        self.rated(&Rate::default(), puzzles, |rated| rated.quick)
    }

    /// The resistance of each puzzle that has exactly one solution: the wrong candidates that are left after
    /// each of three rounds of trials, added up.
    pub fn resistance(&self, puzzles: &[P]) -> Each<u16> {
        let job = Rate { resistance: true, ..Rate::default() };
        self.rated(&job, puzzles, |rated| rated.resistance.expect("every puzzle is kept")[1])
    }

    /// Rates each puzzle that has exactly one solution on the whole scale, up to 11.9.
    pub fn rate_full(&self, puzzles: &[P]) -> Each<FullRating> {
        let job = self.rating_within(RatingRange::ALL, &[]);
        self.rated(&job, puzzles, |rated| rated.full.expect("the range holds every rating"))
    }

    /// As [`Batch::rate_full`], but gives `None` for a rating outside `range`, as soon as that is clear.
    pub fn rate_within(&self, puzzles: &[P], range: RatingRange) -> Each<Option<FullRating>> {
        self.rated(&self.rating_within(range, &[]), puzzles, |rated| rated.full)
    }

    /// As [`Batch::rate_full`], but gives `None` unless the hardest step is one of these.
    pub fn rate_by_technique(&self, puzzles: &[P], techniques: &[Technique]) -> Each<Option<FullRating>> {
        self.rated(&self.rating_within(RatingRange::ALL, techniques), puzzles, |rated| rated.full)
    }

    /// The indices and full ratings of the `most` hardest puzzles, the hardest first.
    pub fn rate_top(&self, puzzles: &[P], most: usize) -> Result<Vec<(usize, FullRating)>> {
        let (mut top, rated) = (Top::new(most), self.rate_full(puzzles)?.into_iter().enumerate());
        for (at, rating) in rated.filter_map(|(at, rating)| Some((at, rating.ok()?))) {
            top.push(rating.rank(), (at, rating));
        }
        Ok(top.drain().collect())
    }

    fn rating_within(&self, range: RatingRange, techniques: &[Technique]) -> Rate {
        Rate { rules: self.rules, ..Rate::default() }.fully(true, Some(range), techniques.into())
    }

    fn rated<T: Send>(&self, job: &Rate, puzzles: &[P], part: fn(Rated) -> T) -> Each<T> {
        let sizes = job.chunk_sizes(Kind::default());
        self.collect(puzzles, sizes, |worker, some| Ok(parts(job.ratings(worker, some)?, part)))
    }
}
