//! The full rating of a puzzle, and ranges of ratings.

use super::step::Step;
use super::technique::Technique;
use std::fmt;
use std::str::FromStr;

/// A puzzle's ratings on the whole scale of Sudoku Explainer 1.2.1. Equivalent puzzles have equal ones.
///
/// It prints as its rating, pearl, diamond and technique: `7.2 1.2 1.2 forcing-chain`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FullRating {
    tenths: u8,
    pearl: u8,
    diamond: u8,
    technique: Option<Technique>,
    or_more: bool,
}

impl FullRating {
    pub(super) const FULL_GRID: FullRating =
        FullRating { tenths: 0, pearl: 0, diamond: 0, technique: None, or_more: false };

    /// The rating of the hardest step (ER), in tenths. It is 0 for a full grid.
    pub fn tenths(self) -> u8 {
        self.tenths
    }

    /// The rating of the hardest step up to the first digit placed (EP), in tenths.
    pub fn pearl(self) -> u8 {
        self.pearl
    }

    /// The rating of the first step (ED), in tenths.
    pub fn diamond(self) -> u8 {
        self.diamond
    }

    /// The technique of the hardest step. There is none for a full grid, or if [`FullRating::or_more`].
    pub fn technique(self) -> Option<Technique> {
        self.technique
    }

    /// Whether the limit of work was reached. The three ratings may then be higher than they say.
    pub fn or_more(self) -> bool {
        self.or_more
    }

    /// The technique's name, or else `unfinished` at the limit of work and `none` for a full grid.
    pub fn technique_name(self) -> &'static str {
        self.technique.map_or(if self.or_more { "unfinished" } else { "none" }, Technique::name)
    }

    /// A number that grows with the rating, then with the pearl, and then with the diamond.
    #[doc(hidden)]
    pub fn rank(self) -> u64 {
        u32::from_be_bytes([0, self.tenths, self.pearl, self.diamond]).into()
    }

    pub(super) fn record(&mut self, step: &Step) {
        if step.tenths > self.tenths {
            (self.tenths, self.technique) = (step.tenths, Some(step.technique));
        }
        if self.diamond == 0 {
            self.diamond = self.tenths;
        }
        if self.pearl == 0 && !step.places.is_empty() {
            self.pearl = self.tenths;
        }
    }

    /// The rating of a puzzle that was left unsolved, where the next step would have made it `tenths` or more.
    pub(super) fn at_least(self, tenths: u8) -> FullRating {
        let or_bound = |known| if known == 0 { tenths } else { known };
        let (pearl, diamond) = (or_bound(self.pearl), or_bound(self.diamond));
        FullRating { tenths, pearl, diamond, technique: None, or_more: true }
    }
}

impl fmt::Display for FullRating {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rating, plus) = (Tenths(self.tenths), if self.or_more { "+" } else { "" });
        write!(f, "{rating}{plus} {} {} {}", Tenths(self.pearl), Tenths(self.diamond), self.technique_name())
    }
}

/// Prints tenths as `10.2`.
pub struct Tenths(pub u8);

impl fmt::Display for Tenths {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

/// The full ratings from one to another, both included.
///
/// It parses from `7.0..8.5`, from `9..` or `..4.4` with an open end, and from `7.2` for that rating alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RatingRange {
    lowest: u8,
    highest: u8,
}

impl RatingRange {
    /// Every rating.
    pub const ALL: RatingRange = RatingRange { lowest: 0, highest: u8::MAX };

    /// The lowest rating in it, in tenths.
    pub fn lowest(self) -> u8 {
        self.lowest
    }

    /// The highest rating in it, in tenths. It is 255 where that end is open.
    pub fn highest(self) -> u8 {
        self.highest
    }

    /// Whether a rating is sure to be in it. One that is "or more" needs a range without an upper end.
    pub fn contains(self, rating: FullRating) -> bool {
        self.lowest <= rating.tenths && if rating.or_more { u8::MAX } else { rating.tenths } <= self.highest
    }
}

impl fmt::Display for RatingRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..", Tenths(self.lowest))?;
        if self.highest == u8::MAX { Ok(()) } else { Tenths(self.highest).fmt(f) }
    }
}

/// Why text is no [`RatingRange`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RatingRangeError {
    /// An end is no number from 0 to 20 with at most one decimal.
    #[error(
        "{0:?} is not a rating; write a range as 7.0..8.5, 9.. or ..4.4, with ratings such as 7.2 or 11.0"
    )]
    NotARating(String),
    /// The first end is over the second.
    #[error("the range is empty; write the lower rating first")]
    Empty,
}

impl FromStr for RatingRange {
    type Err = RatingRangeError;

    fn from_str(text: &str) -> Result<RatingRange, RatingRangeError> {
        let end = |text: &str, open| if text.is_empty() { Ok(open) } else { parse_tenths(text) };
        let (lowest, highest) = match text.split_once("..") {
            Some((lowest, highest)) => (end(lowest, 0)?, end(highest, u8::MAX)?),
            None => (parse_tenths(text)?, parse_tenths(text)?),
        };
        if lowest <= highest { Ok(RatingRange { lowest, highest }) } else { Err(RatingRangeError::Empty) }
    }
}

fn parse_tenths(text: &str) -> Result<u8, RatingRangeError> {
    let (whole, tenth) = text.split_once('.').unwrap_or((text, "0"));
    let is_decimal = !whole.is_empty() && tenth.len() == 1;
    let tenths = format!("{whole}{tenth}").parse().ok().filter(|&tenths| is_decimal && tenths <= 200);
    tenths.ok_or_else(|| RatingRangeError::NotARating(text.to_owned()))
}
