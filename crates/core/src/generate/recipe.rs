//! What to generate.

use super::shares::Shares;
use super::{GenerateError, Pattern};
use crate::any_grid::{AnyGenerator, Kind};
use crate::rating::Grade;
use crate::steps::{RatingFilter, RatingRange, Technique};
use crate::symmetry::Symmetry;
use std::ops::RangeInclusive;

/// No puzzle with fewer clues has one solution (McGuire, Tugemann and Civario, 2012).
const FEWEST_CLUES: u8 = 17;

/// In tenths: the full rating from which chance hardly ever gives a puzzle, and that from which nearly all are extreme.
const RARE_RATING: u8 = 94;
const EXTREME_RATING: u8 = 95;

/// What `Batch::generate` makes. Puzzle *i* depends on this and on *i* alone,
/// in every release and on every machine.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Recipe {
    pub(super) seed: u64,
    pub(super) clues: Option<RangeInclusive<u8>>,
    pub(super) symmetry: Symmetry,
    pub(super) grades: Vec<Grade>,
    /// How the `grades` are mixed, or what is wrong with the shares that were given.
    pub(super) shares: Option<Result<Shares, String>>,
    pub(super) filter: Option<RatingFilter>,
    pub(super) uniqueness: bool,
    pub(super) pattern: Option<Pattern>,
    pub(super) climb: bool,
    pub(super) uniform: bool,
    pub(super) max_attempts: u64,
}

impl Recipe {
    #[doc(hidden)]
    pub const MAX_ATTEMPTS: u64 = 1_000_000;

    /// Minimal puzzles of any grade, without symmetry.
    pub fn new(seed: u64) -> Recipe {
        Recipe {
            seed,
            clues: None,
            symmetry: Symmetry::None,
            grades: Vec::new(),
            shares: None,
            filter: None,
            uniqueness: true,
            pattern: None,
            climb: false,
            uniform: false,
            max_attempts: Recipe::MAX_ATTEMPTS,
        }
    }

    /// Puzzles with this many clues, which need not be minimal.
    pub fn clues(self, clues: RangeInclusive<u8>) -> Recipe {
        Recipe { clues: Some(clues), ..self }
    }

    /// Puzzles whose clues stand in a symmetric pattern.
    pub fn symmetry(self, symmetry: Symmetry) -> Recipe {
        Recipe { symmetry, ..self }
    }

    /// Puzzles of any of these grades, with their ratings. With none, puzzles are not rated.
    pub fn grades(self, grades: impl IntoIterator<Item = Grade>) -> Recipe {
        Recipe { grades: grades.into_iter().collect(), shares: None, ..self }
    }

    /// A mix of grades in these shares, with their ratings. With 9 for easy and 1 for hard, any ten puzzles
    /// in a row are nine easy ones and a hard one. This replaces [`Recipe::grades`].
    pub fn grade_shares(self, shares: impl IntoIterator<Item = (Grade, f64)>) -> Recipe {
        let shares = Shares::new(&shares.into_iter().collect::<Vec<_>>());
        Recipe { grades: shares.as_ref().map_or(Vec::new(), Shares::grades), shares: Some(shares), ..self }
    }

    /// Puzzles whose full rating is in this range, with both their ratings and their full ratings.
    pub fn rating(self, range: RatingRange) -> Recipe {
        Recipe { filter: Some(RatingFilter { range, ..self.filter.unwrap_or(RatingFilter::ALL) }), ..self }
    }

    /// Puzzles whose hardest step is one of these, with both their ratings and their full ratings.
    pub fn techniques(mut self, techniques: impl IntoIterator<Item = Technique>) -> Recipe {
        let techniques = Vec::from_iter(techniques);
        if self.filter.is_some() || !techniques.is_empty() {
            self.filter.get_or_insert(RatingFilter::ALL).techniques = techniques;
        }
        self
    }

    /// Whether full ratings use unique rectangles, unique loops and BUG, as they do by default.
    pub fn uniqueness(self, uniqueness: bool) -> Recipe {
        Recipe { uniqueness, ..self }
    }

    /// Whether its corpus has ratings, and whether it has full ratings.
    #[doc(hidden)]
    pub fn gives_ratings(&self) -> (bool, bool) {
        (!self.grades.is_empty() || self.filter.is_some(), self.filter.is_some())
    }

    /// Of a recipe, the other kinds take the seed, the clues, the symmetry and the attempts.
    #[doc(hidden)]
    pub fn for_kind(&self, kind: Kind) -> Result<AnyGenerator, GenerateError> {
        let Recipe { seed, symmetry, max_attempts, .. } = *self;
        if *self != (Recipe { clues: self.clues.clone(), symmetry, max_attempts, ..Recipe::new(seed) }) {
            return Err(GenerateError::Impossible(format!(
                "grades, ratings, patterns, climbs and uniform grids are for ordinary 9x9 puzzles only, not {kind} ones"
            )));
        }
        let clues = self.clues.as_ref().map(|clues| usize::from(*clues.start())..=usize::from(*clues.end()));
        AnyGenerator::new(kind, seed, clues, symmetry, max_attempts)
    }

    /// Whether it asks for full ratings of at least so many tenths.
    pub(super) fn rates_from(&self, tenths: u8) -> bool {
        self.filter.as_ref().is_some_and(|filter| filter.bounds().0 >= tenths)
    }

    /// The easiest of the techniques that it names.
    pub(super) fn easiest_technique(&self) -> Option<Technique> {
        self.filter.as_ref().and_then(|filter| filter.techniques.iter().copied().min())
    }

    /// Whether a climb by resistance would hardly arrive. One that [`Recipe::climb`] asks for still goes by
    /// resistance for a range of ratings, since that is part of its seed's stream.
    pub(super) fn climbs_by_rating(&self) -> bool {
        self.easiest_technique().is_some_and(|it| it >= Technique::NestedChains)
            || (!self.climb && self.rates_from(100))
    }

    /// Whether a puzzle that fits, and has one of these grades, can only be an extreme one.
    pub(super) fn needs_extreme(&self, grades: &[Grade]) -> bool {
        grades == [Grade::Extreme]
            || self.rates_from(EXTREME_RATING)
            || self.easiest_technique().is_some_and(|it| it > Technique::DynamicChains)
    }

    /// Puzzles with clues in just these cells. They need not be minimal.
    pub fn pattern(self, pattern: Pattern) -> Recipe {
        Recipe { pattern: Some(pattern), ..self }
    }

    /// Searches for a puzzle once its first 1,024 attempts have failed. That is quicker for rare ones, such as those with
    /// 20 clues. What chance does not give at all, such as extreme puzzles, gets such a climb unasked.
    pub fn climb(self, climb: bool) -> Recipe {
        Recipe { climb, ..self }
    }

    /// Gives every filled grid exactly the same chance to start an attempt. It is a little slower.
    pub fn uniform(self, uniform: bool) -> Recipe {
        Recipe { uniform, ..self }
    }

    /// How often to try for one puzzle before giving up; a million by default. It changes no puzzle.
    /// A climb counts as 65,536 attempts.
    pub fn max_attempts(self, max_attempts: u64) -> Recipe {
        Recipe { max_attempts, ..self }
    }

    /// Whether a puzzle of one of these grades is climbed for: if that was asked, or if ordinary attempts would only run out.
    pub(super) fn climbs(&self, grades: &[Grade]) -> bool {
        let rare = if self.symmetry == Symmetry::None { 19 } else { 20 };
        let few_clues = self.clues.as_ref().is_some_and(|clues| *clues.end() <= rare);
        match self.pattern {
            _ if self.uniform => false,
            // A pattern fixes the clues, which leaves only hardness to climb for.
            Some(_) => self.needs_extreme(grades),
            None => self.climb || few_clues || self.needs_extreme(grades) || self.rates_from(RARE_RATING),
        }
    }

    /// The clue counts to aim for, or none for minimal puzzles. Refuses what no puzzle can meet.
    pub(super) fn targets(&self) -> Result<Vec<u8>, String> {
        if self.max_attempts == 0 {
            return Err("at least one attempt is needed".into());
        } else if let Some(Err(reason)) = &self.shares {
            return Err(reason.clone());
        } else if self.climb && self.uniform {
            return Err("a climb changes the filled grid, so its grids cannot be uniform".into());
        }
        let clues = match self.pattern {
            Some(pattern) => Some(self.clues_of(pattern).map(|clues| clues..=clues)?),
            None => self.clues.clone(),
        };
        let Some((least, most)) = clues.map(RangeInclusive::into_inner) else {
            return self.check_difficulty(None).map(|()| Vec::new());
        };
        Kind::default().check_clues(least.into(), most.into())?;
        // Under quarter turns, every orbit but that of the centre has four cells or eight.
        let turns_by_quarters = matches!(self.symmetry, Symmetry::Rotate90 | Symmetry::Dihedral);
        let targets: Vec<u8> =
            (least.max(FEWEST_CLUES)..=most).filter(|&n| !turns_by_quarters || n % 4 < 2).collect();
        if targets.is_empty() {
            return Err(format!("{} symmetry needs a multiple of 4 clues, or one more", self.symmetry));
        }
        self.check_difficulty(Some(&(least..=most))).map(|()| targets)
    }

    /// The number of clues of a pattern that goes with the rest of the recipe.
    fn clues_of(&self, pattern: Pattern) -> Result<u8, String> {
        let clues = pattern.clues();
        if self.clues.as_ref().is_some_and(|range| !range.contains(&clues)) {
            Err(format!("the pattern has {clues} clues, which is not the number asked for"))
        } else if !pattern.has_symmetry(self.symmetry) {
            Err(format!("the pattern lacks {} symmetry", self.symmetry))
        } else if clues >= FEWEST_CLUES && pattern.has_blank_twins() {
            Err("the pattern has two blank rows in a band or two blank columns in a stack, \
                 which could trade places in any solution"
                .into())
        } else {
            Ok(clues)
        }
    }

    /// What to relax when the attempts run out.
    pub(super) fn advice(&self) -> String {
        let mut ways = Vec::new();
        ways.extend(self.clues.is_some().then_some("allow a wider range of clues"));
        ways.extend((!self.grades.is_empty()).then_some("allow more grades"));
        if let Some(RatingFilter { range, techniques }) = &self.filter {
            ways.extend((*range != RatingRange::ALL).then_some("allow a wider range of ratings"));
            ways.extend((!techniques.is_empty()).then_some("allow more techniques"));
        }
        ways.extend(self.uniform.then_some("do without uniform grids, which rule out a climb"));
        ways.extend((self.symmetry != Symmetry::None).then_some("drop the symmetry"));
        ways.extend(self.pattern.is_some().then_some("give the pattern more clues"));
        ways.push("allow more attempts");
        ways.join(", or ")
    }
}
