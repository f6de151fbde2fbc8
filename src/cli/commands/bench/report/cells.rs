//! The cells of a row, for the tables that people read.

use super::{Group, Measurement};
use crate::cli::console::{counted, duration, thousands};

/// The columns after the solver's name.
pub(super) const HEADER: [&str; 8] =
    ["timed", "puzzles/s", "per puzzle", "spread", "no guess", "guesses", "ratio", "puzzles"];

/// The cells under [`HEADER`], or what stands in their place. The last holds the notes.
pub(super) fn cells(group: &Group, one: &Measurement) -> Result<[String; 8], String> {
    let time = one.time()?;
    let stopped = one.timings.iter().filter(|timing| timing.puzzles == 0).count() as u64;
    let notes = [
        one.slice.map(|_| "sample".into()),
        time.interval.map(|[quick, slow]| format!("95% interval {} to {}/s", rate(slow), rate(quick))),
        (stopped > 0).then(|| format!("{} timed out", counted(stopped, "slice"))),
        one.unproven.then(|| "unproven".into()),
        one.note.clone(),
    ];
    let notes = notes.into_iter().flatten().collect::<Vec<String>>().join("; ");
    let puzzles = thousands(one.puzzles() as u64);
    Ok([
        one.setting().into(),
        rate(time.mean),
        duration(time.mean),
        format!("±{:.1}%", 100.0 * time.spread / time.mean),
        one.no_guess.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share)),
        one.guesses.map_or("-".into(), |guesses| format!("{guesses:.2}")),
        times(group.ratio_to_slowest(time)),
        if notes.is_empty() { puzzles } else { format!("{puzzles} ({notes})") },
    ])
}

/// What `--slowest` found: a sentence, and each slow puzzle after its time.
pub(super) fn calls(one: &Measurement) -> Option<(String, Vec<[String; 2]>)> {
    let calls = one.calls.as_ref()?;
    let (median, high) = (duration(calls.median), duration(calls.percentile_99));
    let count = counted(calls.count as u64, "call");
    let sentence = format!("{}, {count}: median {median}, 99th percentile {high}", one.label());
    let slow = calls.slowest.iter().map(|(puzzle, call)| {
        let over = if call.puzzles == 0 { "over " } else { "" };
        [format!("{over}{}", duration(call.time.as_secs_f64())), puzzle.clone()]
    });
    Some((sentence, slow.collect()))
}

/// Puzzles a second.
pub(super) fn rate(seconds: f64) -> String {
    if seconds > 0.1 { short(1.0 / seconds) } else { thousands((1.0 / seconds).round() as u64) }
}

/// A ratio: `1.0x`, `45.2x`, `2,030,000x`.
pub(super) fn times(ratio: f64) -> String {
    if ratio < 100.0 { format!("{ratio:.1}x") } else { format!("{}x", thousands(rounded(ratio) as u64)) }
}

/// `0.00125`, `12.5`, `10k`, `2.03M`.
pub(super) fn short(number: f64) -> String {
    let (unit, name) =
        [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|it| number >= it.0).unwrap_or((1.0, ""));
    format!("{}{name}", rounded(number / unit))
}

/// To three significant digits.
fn rounded(number: f64) -> f64 {
    format!("{number:.2e}").parse().unwrap_or(number)
}

#[cfg(test)]
mod tests;
