//! The results as Markdown: a table for each input, after an overview if there are several.

use super::cells::{HEADER, calls, cells, times};
use super::{Group, Run};
use crate::cli::commands::bench::measurement::Measurement;
use crate::cli::console::thousands;
use crate::cli::markup::{escaped, row};

pub(super) fn tables(run: &Run) -> String {
    let mut blocks = vec![escaped(&run.heading()) + "\n"];
    if run.groups.len() > 1 {
        blocks.extend(["**Nanoseconds a puzzle**\n".into(), overview(run)]);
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
fn overview(run: &Run) -> String {
    let has_peers = run.rows().any(|(_, one)| one.is_peer) && run.rows().any(|(_, one)| !one.is_peer);
    let mut columns = Vec::new();
    for column in run.groups.iter().flat_map(columns_of) {
        if !columns.contains(&column) {
            columns.push(column);
        }
    }
    let names = columns.iter().map(|(name, _)| name.as_str());
    let mut table = row(["input"].into_iter().chain(names).chain(has_peers.then_some("lead")));
    table += &format!("|---|{}\n", "--:|".repeat(columns.len() + usize::from(has_peers)));
    for group in &run.groups {
        let own = columns_of(group);
        let time = |column| {
            own.iter()
                .position(|it| it == column)
                .map_or("-".into(), |at| nanoseconds(&group.measurements[at]))
        };
        let times = columns.iter().map(time).chain(has_peers.then(|| lead(group)));
        table += &row([group.input.clone()].into_iter().chain(times));
    }
    table
}

/// Each solver's column of the overview: its name, and how many before it have the same one.
fn columns_of(group: &Group) -> Vec<(String, usize)> {
    let mut columns = Vec::<(String, usize)>::new();
    for one in &group.measurements {
        let name = one.label() + if one.whole_process { " (whole process)" } else { "" };
        let namesakes = columns.iter().filter(|it| it.0 == name).count();
        columns.push((name, namesakes));
    }
    columns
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
