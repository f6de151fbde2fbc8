//! Which full ratings are wanted.

use super::rating::{FullRating, RatingRange};
use super::technique::Technique;
use std::ops::RangeInclusive;

/// A range of full ratings, and the techniques of which the hardest step must be one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RatingFilter {
    pub range: RatingRange,
    /// With none, any will do.
    pub techniques: Vec<Technique>,
}

impl RatingFilter {
    /// Lets every rating pass.
    pub const ALL: RatingFilter = RatingFilter { range: RatingRange::ALL, techniques: Vec::new() };

    /// Whether a rating is sure to pass.
    pub fn accepts(&self, rating: FullRating) -> bool {
        let is_named = |technique| self.techniques.contains(&technique);
        self.range.contains(rating)
            && (self.techniques.is_empty() || rating.technique().is_some_and(is_named))
    }

    /// Each technique that can be the hardest of a puzzle that passes, with the ratings that it may then have.
    pub(crate) fn outcomes(&self) -> impl Iterator<Item = (Technique, RangeInclusive<u8>)> {
        let named = if self.techniques.is_empty() { Technique::ALL } else { &self.techniques };
        let within = |&it: &Technique| {
            (it, it.tenths().max(self.range.lowest())..=it.highest_tenths().min(self.range.highest()))
        };
        named.iter().map(within).filter(|(_, ratings)| !ratings.is_empty())
    }

    /// No rating under the first or over the second passes.
    pub(crate) fn bounds(&self) -> (u8, u8) {
        if self.techniques.is_empty() {
            return (self.range.lowest(), self.range.highest());
        }
        self.outcomes().fold((u8::MAX, 0), |(lowest, highest), (_, ratings)| {
            (lowest.min(*ratings.start()), highest.max(*ratings.end()))
        })
    }
}
