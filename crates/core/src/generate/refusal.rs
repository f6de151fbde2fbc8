//! Finding out at once that no puzzle has the difficulty that a recipe asks for.

use super::Recipe;
use crate::rating::Grade;
use crate::steps::Technique::{self, *};
use crate::steps::{RatingFilter, Tenths};
use std::ops::RangeInclusive;

/// The highest full rating that is known, in tenths.
const HIGHEST_RATING: u8 = 119;
/// Each last cell completes one of the 27 units, so last cells alone fill at most so many cells.
const MOST_LAST_CELLS: u8 = 27;
/// With so many clues, too few cells are open for a climb to reach an extreme puzzle.
const TOO_MANY_FOR_EXTREME: u8 = 60;
/// With at most three blanks, one of them is always the last cell of a unit.
const ALWAYS_EASY: u8 = 78;

impl Recipe {
    /// Says why no puzzle with so many `clues` fits the grades, ratings and techniques. `None` is minimal puzzles.
    pub(super) fn check_difficulty(&self, clues: Option<&RangeInclusive<u8>>) -> Result<(), String> {
        let (least, most) = clues.map_or((0, 0), |clues| (*clues.start(), *clues.end()));
        let all_are_easy = format!("every puzzle with {least} clues or more is easy");
        // With shares each grade must be possible, and otherwise any one of them.
        let groups = self.grades.chunks(if self.shares.is_some() { 1 } else { usize::MAX });
        for grades in groups.chain(self.grades.is_empty().then_some(&Grade::ALL[..])) {
            if least >= ALWAYS_EASY && !grades.contains(&Grade::Easy) {
                return Err(all_are_easy);
            } else if self.needs_extreme(grades)
                && !grades.contains(&Grade::Extreme)
                && self.easiest_technique().is_none()
            {
                return Err("hardly any puzzle rates 9.5 or more and is not extreme: allow that grade".into());
            } else if least >= TOO_MANY_FOR_EXTREME && self.needs_extreme(grades) {
                return Err(format!(
                    "{least} clues leave too few cells for so hard a puzzle: ask for under {TOO_MANY_FOR_EXTREME}"
                ));
            }
            let is_full_grid = |filter: &&RatingFilter| most == 81 && filter.bounds().0 == 0;
            if let Some(filter) = self.filter.as_ref().filter(|filter| !is_full_grid(filter)) {
                if least >= ALWAYS_EASY {
                    let checked = self.check_filter(filter, &[Grade::Easy], most);
                    checked.map_err(|why| format!("{all_are_easy}, and {why}"))?;
                } else {
                    self.check_filter(filter, grades, most)?;
                }
            }
        }
        Ok(())
    }

    fn check_filter(&self, filter: &RatingFilter, grades: &[Grade], most_clues: u8) -> Result<(), String> {
        let mut reason = match filter.techniques.first() {
            None => format!("no technique has a rating in {}", filter.range),
            Some(named) => {
                format!("{named} is rated {}, which is not in {}", ratings_of(*named), filter.range)
            }
        };
        for (technique, ratings) in filter.outcomes() {
            let meets = |grade: &Grade| {
                let own = grade.ratings();
                // Dynamic chains solve whatever one level of trials does.
                let is_too_hard = *grade == Grade::Fiendish && technique > DynamicChains;
                own.start() <= ratings.end() && ratings.start() <= own.end() && !is_too_hard
            };
            reason = if *ratings.start() > HIGHEST_RATING {
                "no puzzle is known to rate over 11.9".into()
            } else if !grades.iter().any(meets) {
                let asked = if filter.techniques.is_empty() {
                    format!("a rating in {}", filter.range)
                } else {
                    format!("{technique} as its hardest step")
                };
                format!("no {} puzzle has {asked}: see the table of grades", grades[0])
            } else if technique.needs_uniqueness() && !self.uniqueness {
                format!("only {technique} would fit, and that is a uniqueness technique")
            } else if technique == LastCell && most_clues < 81 - MOST_LAST_CELLS {
                format!("{technique} alone fills at most {MOST_LAST_CELLS} cells: ask for about 70 clues")
            } else if technique >= NestedDynamic && !filter.techniques.is_empty() {
                format!(
                    "only the hardest puzzles known need {technique}, and a climb from random ones does not reach them: \
                     search by rating from such puzzles"
                )
            } else {
                return Ok(());
            };
        }
        Err(reason)
    }
}

fn ratings_of(technique: Technique) -> String {
    let (lowest, highest) = (technique.tenths(), technique.highest_tenths());
    match highest {
        u8::MAX => format!("{} and up", Tenths(lowest)),
        _ if highest > lowest => format!("{} to {} at most", Tenths(lowest), Tenths(highest)),
        _ => Tenths(lowest).to_string(),
    }
}
