//! The results as Markdown: a table for each input, after an overview if there are several.

use super::cells::{HEADER, calls, cells, times};
use super::{Group, Measurement, Run};
use crate::cli::markup::{escaped, table};
use crate::cli::thousands;

pub(super) fn tables(run: &Run) -> String {
    let mut blocks = vec![escaped(&run.heading()) + "\n"];
    if run.groups.len() > 1 {
        blocks.extend(["**Nanoseconds a puzzle**\n".into(), overview(run)]);
    }
    for group in &run.groups {
        let mut rows = vec![["solver"].into_iter().chain(HEADER).map(String::from).collect()];
        for one in &group.rows {
            let in_last_column =
                |cause: String| [one.setting(), "", "", "", "", "", "", &cause].map(String::from);
            rows.push(
                [one.label()].into_iter().chain(cells(group, one).unwrap_or_else(in_last_column)).collect(),
            );
        }
        blocks.extend([format!("**{}**\n", escaped(group.input.trim())), table(&rows, 2..8)]);
        for (sentence, slowest) in group.rows.iter().filter_map(calls) {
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
    let names = columns.iter().map(|(name, _)| name.clone()).chain(has_peers.then(|| "lead".into()));
    let mut rows = vec![["input".into()].into_iter().chain(names).collect()];
    for group in &run.groups {
        let own = columns_of(group);
        let place = |column| own.iter().position(|it| it == column);
        let times = columns.iter().map(|it| place(it).map_or("-".into(), |at| nanoseconds(&group.rows[at])));
        rows.push(
            [group.input.clone()].into_iter().chain(times).chain(has_peers.then(|| lead(group))).collect(),
        );
    }
    table(&rows, 1..usize::MAX)
}

/// Each solver's column of the overview: its name, and how many before it have the same one.
fn columns_of(group: &Group) -> Vec<(String, usize)> {
    let mut columns = Vec::<(String, usize)>::new();
    for one in &group.rows {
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
        let ours = group.rows.iter().find(|one| !one.is_peer && one.whole_process == peer.whole_process)?;
        Some(peer.time().ok()?.mean / ours.time().ok()?.mean)
    };
    let peers = group.rows.iter().filter(|one| one.is_peer && !one.unproven);
    peers.filter_map(over).min_by(f64::total_cmp).map_or("-".into(), times)
}
