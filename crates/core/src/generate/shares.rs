//! A mix of grades in given shares. The grade of a puzzle follows from its index, so shards join.

#[cfg(test)]
mod tests;

use crate::rating::Grade;

/// Grades with their weights in millionths, the easiest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Shares(Vec<(Grade, u64)>);

impl Shares {
    /// The error says what is wrong with the shares.
    pub fn new(shares: &[(Grade, f64)]) -> Result<Shares, String> {
        let mut weights = Vec::new();
        for &(grade, share) in shares {
            if share != 0.0 && !(1e-6..=1e12).contains(&share) {
                return Err(format!(
                    "the share of {grade} is {share}, but must be 0, or from 0.000001 to 10^12"
                ));
            } else if weights.iter().any(|&(other, _)| other == grade) {
                return Err(format!("{grade} has two shares"));
            }
            weights.push((grade, (share * 1e6).round() as u64));
        }
        weights.retain(|&(_, weight)| weight > 0);
        weights.sort_unstable();
        if weights.is_empty() { Err("some grade needs a share above 0".into()) } else { Ok(Shares(weights)) }
    }

    pub fn grades(&self) -> Vec<Grade> {
        self.0.iter().map(|&(grade, _)| grade).collect()
    }

    /// The first grade takes an index whenever its rounded share of the indices so far goes up. The others
    /// share the remaining indices in the same way. So any run of indices has nearly the right mix.
    pub fn grade(&self, index: u64) -> &Grade {
        let mut index = u128::from(index);
        let mut total: u128 = self.0.iter().map(|&(_, weight)| u128::from(weight)).sum();
        for (grade, weight) in &self.0 {
            let due = |indices: u128| (2 * indices * u128::from(*weight) + total) / (2 * total);
            if due(index + 1) > due(index) {
                return grade;
            }
            index -= due(index);
            total -= u128::from(*weight);
        }
        unreachable!("the last grade takes every index that is left")
    }
}
