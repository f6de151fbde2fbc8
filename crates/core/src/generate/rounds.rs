//! Runs attempts in *rounds*: lists that are known beforehand, and so can fill the lanes of an engine.

use super::Attempted;
use crate::cancel::Cancelled;
use std::ops::Range;

/// For each index, what `judge` makes of the earliest of its `attempts` that it accepts.
///
/// `make` runs a round, whose attempts are given by index and number. A round has `room` for so many, or for one at
/// each missing puzzle if that is more.
pub(crate) fn earliest<R, T: Clone>(
    indices: Range<u64>,
    mut attempts: Range<u64>,
    room: u64,
    attempted: Attempted<'_>,
    mut make: impl FnMut(&[(u64, u64)]) -> Result<Vec<R>, Cancelled>,
    mut judge: impl FnMut(u64, &R) -> Result<Option<T>, Cancelled>,
) -> Result<Vec<Option<T>>, Cancelled> {
    let mut missing: Vec<u64> = indices.clone().collect();
    let mut made = vec![None; missing.len()];
    while !missing.is_empty() && !attempts.is_empty() {
        // No puzzle gets more attempts than it has had, so at most half of them turn out to be needless.
        let each = (room / missing.len() as u64).min(attempts.start).clamp(1, attempts.end - attempts.start);
        let numbers = attempts.start..attempts.start + each;
        let round: Vec<_> =
            missing.iter().flat_map(|&index| numbers.clone().map(move |at| (index, at))).collect();
        attempts.start += each;

        let (mut judged, mut fitted) = (0, 0);
        for (&(index, _), result) in round.iter().zip(&make(&round)?) {
            let made = &mut made[(index - indices.start) as usize];
            if made.is_none() {
                *made = judge(index, result)?;
                (judged, fitted) = (judged + 1, fitted + u64::from(made.is_some()));
            }
        }
        attempted(judged, fitted);
        missing.retain(|index| made[(index - indices.start) as usize].is_none());
    }
    Ok(made)
}
