//! The results as Markdown: a table for each input, after an overview if there are several.

use super::cells::{HEADER, calls, cells, times};
use super::{Group, Run};
use crate::cli::commands::bench::measurement::Measurement;
use crate::cli::console::thousands;
use crate::cli::markup::{escaped, row};

pub(super) fn tables(run: &Run) -> String {
    let mut blocks = vec![escaped(&run.heading()) + "\n"];
    if run.groups.len() > 1 {
        blocks.extend(["**Nanoseconds a puzzle**\n".into(), overview(&run.groups)]);
    }
    for group in &run.groups {
        let mut table = row(["solver"].into_iter().chain(HEADER)) + "|---|---|--:|--:|--:|--:|--:|--:|---|\n";
        for one in &group.measurements {
            let in_last_column = |trouble| [one.setting(), "", "", "", "", "", "", trouble].map(String::from);
            table += &row([one.label()].into_iter().chain(cells(group, one).unwrap_or_else(in_last_column)));
        }
        blocks.extend([format!("**{}**\n", escaped(group.input.trim())), table]);
        for (sentence, slowest) in group.measurements.iter().filter_map(calls) {
            let rows: String =
                slowest.iter().map(|[time, puzzle]| format!("| {time} | `{puzzle}` |\n")).collect();
            blocks.push(format!("{}\n\n| time | puzzle |\n|--:|---|\n{rows}", escaped(&sentence)));
        }
    }
    blocks.join("\n")
}

/// A row for each input, and a column for each solver. Not every solver takes every size.
fn overview(groups: &[Group]) -> String {
    let all = || groups.iter().flat_map(|group| &group.measurements);
    let has_peers = all().any(|one| one.is_peer) && all().any(|one| !one.is_peer);
    let name = |one: &Measurement| one.label() + if one.whole_process { " (whole process)" } else { "" };
    let mut names = Vec::new();
    for name in all().map(name) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    let mut table =
        row(["input"].into_iter().chain(names.iter().map(String::as_str)).chain(has_peers.then_some("lead")));
    table += &format!("|---|{}\n", "--:|".repeat(names.len() + usize::from(has_peers)));
    for group in groups {
        let time = |of: &String| {
            group.measurements.iter().find(|one| name(one) == *of).map_or("-".into(), nanoseconds)
        };
        let times = names.iter().map(time).chain(has_peers.then(|| lead(group)));
        table += &row([group.input.clone()].into_iter().chain(times));
    }
    table
}

fn nanoseconds(one: &Measurement) -> String {
    let Ok(time) = one.time() else { return "-".into() };
    let written = |seconds: f64| thousands((seconds * 1e9).round() as u64);
    let interval = time.interval.map(|[low, high]| format!(" ({} to {})", written(low), written(high)));
    let unproven = if one.unproven { " (unproven)" } else { "" };
    format!("{}{}{unproven}", written(time.mean), interval.unwrap_or_default())
}

/// How many times faster our first solver is than the fastest peer that did the same work and was timed alike.
fn lead(group: &Group) -> String {
    let over = |peer: &Measurement| {
        let ours =
            group.measurements.iter().find(|one| !one.is_peer && one.whole_process == peer.whole_process)?;
        Some(peer.time().ok()?.mean / ours.time().ok()?.mean)
    };
    let peers = group.measurements.iter().filter(|one| one.is_peer && !one.unproven);
    peers.filter_map(over).min_by(f64::total_cmp).map_or("-".into(), times)
}
