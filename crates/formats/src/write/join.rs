//! Joins a job's columns to those of its input, and chooses among them.
//!
//! | Input | Job | With [`Keep::All`] |
//! |---|---|---|
//! | `id,puzzle` | `solve` | `id,puzzle,solution,status`: the puzzle stands once |
//! | `puzzle,solution,status` | `solve` | `puzzle,solution,solution_2,status`: only an earlier status gives way |
//! | `puzzle,status`, with values such as `draft` | `solve` | `puzzle,status,solution,status_2` |
//! | `id,puzzle` | `minimize` | `id,original,puzzle,status`: the next command must take the new puzzle |

use super::columns::{Columns, Holds};
use crate::read::{ORIGINAL_SOLUTION, unused};
use crate::record::Schema;

/// Which of the input's columns a row has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    #[default]
    None,
    /// All, before those of the job.
    All,
    /// All, but the job's `puzzle` and `solution` stand in the place of the input's.
    Others,
}

/// Where a column of the output comes from: a place among the input's columns, or among the job's headings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Input(usize),
    Job(usize),
}

/// The columns of an output, in order.
pub type Joined = Vec<(String, Origin)>;

/// `chosen` is the list of `--columns`, or empty.
///
/// # Errors
/// If a chosen name is no column, or is given twice.
pub fn join(results: &Columns, input: &Schema, keep: Keep, chosen: &[String]) -> Result<Joined, String> {
    let own = |all: bool| -> Joined {
        let headings = results.headings.iter().enumerate().filter(|(_, heading)| all || heading.is_shown);
        headings.map(|(at, heading)| (heading.name.clone(), Origin::Job(at))).collect()
    };
    let joined = match keep {
        Keep::None if chosen.is_empty() => return Ok(own(false)),
        Keep::Others => with_others(results, input),
        _ => with_all(results, input),
    };
    if chosen.is_empty() {
        return Ok(joined);
    }
    let inputs = input.columns.iter().enumerate().filter(|&(at, _)| !is_stale(results, input, at));
    let inputs = inputs.map(|(at, name)| (name.clone(), Origin::Input(at))).collect();
    // Whoever asks for `solution_2` means the names of `--keep`, where `solution` is the input's.
    let is_renamed = |(name, origin): &(String, Origin)| matches!(origin, &Origin::Job(at) if results.headings[at].name != *name);
    let has_names_of_keep =
        keep != Keep::None || joined.iter().any(|it| is_renamed(it) && chosen.contains(&it.0));
    let all =
        if has_names_of_keep { [joined, own(true), inputs] } else { [own(true), joined, inputs] }.concat();
    let find = |(at, name): (usize, &String)| match all.iter().find(|(known, _)| known == name) {
        Some(_) if chosen[..at].contains(name) => Err(format!("--columns names '{name}' twice")),
        Some(column) => Ok(column.clone()),
        None => {
            let firsts =
                all.iter().enumerate().filter(|(at, it)| all[..*at].iter().all(|other| other.0 != it.0));
            let known: Vec<_> = firsts.map(|(_, (name, _))| name.as_str()).collect();
            Err(format!("--columns '{name}' is none of the columns: {}", known.join(", ")))
        }
    };
    chosen.iter().enumerate().map(find).collect()
}

/// Whether one of the input's columns holds solutions that do not fit the job's new puzzles.
fn is_stale(results: &Columns, input: &Schema, at: usize) -> bool {
    let name = &input.columns[at];
    let stem = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '_');
    let holds_solutions =
        input.grids.solution == (at..at + 1) || ["solution", "answer", "prediction"].contains(&stem);
    holds_solutions && !results.keeps_solution && results.fields().any(|it| it.holds == Holds::Puzzle)
}

fn with_all(results: &Columns, input: &Schema) -> Joined {
    let Schema { columns: names, grids, has_own_status, .. } = input;
    let shown = || results.headings.iter().enumerate().filter(|(_, heading)| heading.is_shown);
    let has = |holds| shown().any(|(_, heading)| heading.holds == holds);
    let has_puzzle = !grids.puzzle.is_empty() && !grids.are_among_text;
    let mut joined = Joined::new();
    for (at, name) in names.iter().enumerate() {
        let is_whole = |columns: &std::ops::Range<usize>| *columns == (at..at + 1);
        let new_name = match has(Holds::Puzzle) {
            true if is_whole(&grids.puzzle) || name == "puzzle" => Some("original"),
            true if is_stale(results, input, at) => Some(ORIGINAL_SOLUTION),
            false if is_whole(&grids.puzzle) && has_puzzle && has(Holds::Given) && is_unnamed(name, at) => {
                Some("puzzle")
            }
            _ if name == "status" && has(Holds::Status) && !has_own_status => continue,
            _ => None,
        };
        let is_taken = |name: &String| names.contains(name) || joined.iter().any(|it| it.0 == *name);
        joined.push((new_name.map_or(name.clone(), |name| unused(name, is_taken)), Origin::Input(at)));
    }
    for (at, heading) in shown().filter(|(_, heading)| !(has_puzzle && heading.holds == Holds::Given)) {
        joined.push((unused(&heading.name, |name| joined.iter().any(|it| it.0 == *name)), Origin::Job(at)));
    }
    joined
}

fn with_others(results: &Columns, Schema { columns: names, grids, .. }: &Schema) -> Joined {
    // Each column with the place that it has in the input.
    let mut placed = Vec::new();
    for (at, heading) in results.headings.iter().enumerate() {
        let columns = if heading.holds == Holds::Given { &grids.puzzle } else { &grids.solution };
        placed.push((columns.start, heading.name.clone(), Origin::Job(at)));
    }
    for at in grids.others(names.len()) {
        let is_taken =
            |name: &String| placed.iter().any(|it| it.1 == *name) || names[at + 1..].contains(name);
        placed.push((at, unused(&names[at], is_taken), Origin::Input(at)));
    }
    if grids.others(names.len()).next().is_some() {
        placed.sort_by_key(|column| column.0);
    }
    placed.into_iter().map(|(_, name, origin)| (name, origin)).collect()
}

/// The reader calls a column without a name `field1`, `field2` and so on.
fn is_unnamed(name: &str, at: usize) -> bool {
    name.strip_prefix("field") == Some(&(at + 1).to_string())
}
