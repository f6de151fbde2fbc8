//! The results as text.

use super::measurement::{Group, Measurement, Run};
use crate::cli::console::thousands;
use crate::read::printable;

pub(super) fn table(run: &Run) -> String {
    let labels =
        run.groups.iter().flat_map(|group| &group.measurements).map(|one| one.label().chars().count());
    let width = labels.max().unwrap_or(0).max("solver".len());
    let mut lines = vec![run.heading()];
    for group in &run.groups {
        let header =
            columns(["puzzles/s", "per puzzle", "spread", "no guess", "guesses", "ratio", "puzzles"]);
        lines.extend([String::new(), group.title(), format!("{:width$}{header}", "solver")]);
        lines.extend(
            group.measurements.iter().map(|one| format!("{:width$}{}", one.label(), row(group, one))),
        );
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn row(group: &Group, one: &Measurement) -> String {
    let time = match one.time() {
        Ok(time) => time,
        Err(trouble) => return format!("  {trouble}"),
    };
    let puzzles = thousands(one.puzzles as u64);
    columns([
        &rate(time.median),
        &duration(time.median),
        &format!("±{:.1}%", 100.0 * time.spread / time.median),
        &one.guesses.map_or("-".into(), |guesses| format!("{:.1}%", 100.0 * guesses.share_without)),
        &one.guesses.map_or("-".into(), |guesses| format!("{:.2}", guesses.per_puzzle)),
        &format!("{:.1}x", group.ratio_to_slowest(time)),
        &if one.puzzles < one.out_of { format!("{puzzles} (sample)") } else { puzzles },
    ])
}

fn columns([rate, time, spread, no_guess, guesses, ratio, puzzles]: [&str; 7]) -> String {
    format!("  {rate:>11} {time:>11} {spread:>7} {no_guess:>9} {guesses:>11} {ratio:>10}  {puzzles}")
}

/// Puzzles a second.
pub(super) fn rate(seconds: f64) -> String {
    if seconds > 0.1 { format!("{:.2}", 1.0 / seconds) } else { thousands((1.0 / seconds).round() as u64) }
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.1} ns", seconds * 1e9),
        ..1e-3 => format!("{:.2} µs", seconds * 1e6),
        ..1.0 => format!("{:.2} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}
