//! The results as Markdown: a table for each input, after an overview if there are several.

use super::cells::{HEADER, cells};
use super::{Group, Run};
use crate::cli::commands::bench::measurement::Measurement;
use crate::cli::console::thousands;
use lanedoku_formats::read::printable;

pub(super) fn tables(run: &Run) -> String {
    let mut blocks = vec![escaped(&run.heading()) + "\n"];
    for whole_process in [false, true] {
        let groups: Vec<&Group> =
            run.groups.iter().filter(|group| group.whole_process == whole_process).collect();
        if groups.len() > 1 {
            blocks
                .extend([format!("**Nanoseconds a puzzle, {}**\n", groups[0].setting()), overview(&groups)]);
        }
    }
    for group in &run.groups {
        let mut table = row(["solver"].into_iter().chain(HEADER)) + "|---|--:|--:|--:|--:|--:|--:|---|\n";
        for one in &group.measurements {
            let in_last_column = |trouble| ["", "", "", "", "", "", trouble].map(String::from);
            table += &row([one.label()].into_iter().chain(cells(group, one).unwrap_or_else(in_last_column)));
        }
        blocks.extend([format!("**{}**\n", escaped(group.title().trim_start())), table]);
    }
    blocks.join("\n")
}

/// A row for each input, and a column for each solver. All groups have the same solvers.
fn overview(groups: &[&Group]) -> String {
    let solvers = &groups[0].measurements;
    let has_peers = solvers.iter().any(|one| one.is_peer);
    let names = solvers.iter().map(Measurement::label).chain(has_peers.then(|| "lead".into()));
    let mut table = row(["input".into()].into_iter().chain(names));
    table += &format!("|---|{}\n", "--:|".repeat(solvers.len() + usize::from(has_peers)));
    for group in groups {
        let times = group.measurements.iter().map(nanoseconds).chain(has_peers.then(|| lead(group)));
        table += &row([group.input.clone()].into_iter().chain(times));
    }
    table
}

fn nanoseconds(one: &Measurement) -> String {
    let Ok(time) = one.time() else { return "-".into() };
    let written = |seconds: f64| thousands((seconds * 1e9).round() as u64);
    let interval = time.interval.map(|[low, high]| format!(" ({} to {})", written(low), written(high)));
    let unproven = if one.unproven { " (unproven)" } else { "" };
    format!("{}{}{unproven}", written(time.typical), interval.unwrap_or_default())
}

/// How many times faster the first solver is than the fastest peer that did the same work.
fn lead(group: &Group) -> String {
    let peers = group.measurements.iter().filter(|one| one.is_peer && !one.unproven);
    let fastest = peers.filter_map(|one| Some(one.time().ok()?.typical)).min_by(f64::total_cmp);
    let both = fastest.zip(group.measurements[0].time().ok());
    both.map_or("-".into(), |(peer, ours)| format!("{:.1}x", peer / ours.typical))
}

fn row(cells: impl Iterator<Item = impl AsRef<str>>) -> String {
    cells.map(|cell| format!("| {} ", escaped(cell.as_ref()))).collect::<String>() + "|\n"
}

/// Text that shows as it is. An underscore inside a word, as in `17_clue`, is no markup.
fn escaped(text: &str) -> String {
    let (mut safe, mut in_word) = (String::new(), false);
    for character in printable(text).chars() {
        if "\\|*`<[&~$".contains(character) || (character == '_' && !in_word) {
            safe.push('\\');
        }
        safe.push(character);
        in_word = character.is_alphanumeric();
    }
    safe
}
