//! The results as plain text.

use super::Run;
use super::cells::{HEADER, calls, cells};
use lanedoku_formats::read::printable;

pub(super) fn tables(run: &Run) -> String {
    let labels = run.rows().map(|(_, one)| one.label().chars().count());
    let width = labels.max().unwrap_or(0).max("solver".len());
    let mut lines = vec![run.heading()];
    for group in &run.groups {
        lines.extend([String::new(), group.input.clone(), format!("{:width$}{}", "solver", columns(HEADER))]);
        for one in &group.rows {
            let row = match cells(group, one) {
                Ok(cells) => columns(cells.each_ref().map(String::as_str)),
                Err(trouble) => format!("  {trouble}"),
            };
            lines.push(format!("{:width$}{row}", one.label()));
        }
        for (sentence, slowest) in group.rows.iter().filter_map(calls) {
            lines.extend([String::new(), sentence]);
            lines.extend(slowest.iter().map(|[time, puzzle]| format!("{time:>14}  {puzzle}")));
        }
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn columns([timed, rate, time, spread, no_guess, guesses, ratio, puzzles]: [&str; 8]) -> String {
    format!(
        "  {timed:13} {rate:>11} {time:>11} {spread:>7} {no_guess:>9} {guesses:>11} {ratio:>11}  {puzzles}"
    )
}
