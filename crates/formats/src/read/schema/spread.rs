//! *Spreads*: grids that have a column for each cell.

use crate::read::field::Reading;
use crate::read::{ReadOptions, cells};
use crate::record::Fault;
use lanedoku_core::any_grid::{AnyGrid, MAX_CELLS, Notation, Size};
use std::borrow::Cow;
use std::ops::Range;

pub(in crate::read) type Row<'a> = Vec<Cow<'a, [u8]>>;

/// Reads a grid from the first values, a cell in each.
pub(in crate::read) fn grid(
    notation: Notation,
    values: impl ExactSizeIterator<Item = impl AsRef<[u8]>>,
) -> Reading {
    let (mut cells, count) = ([0; MAX_CELLS], notation.kind().size().cells());
    if values.len() < count {
        return Err(Fault::Malformed(format!("{} cells, expected {count}", values.len())));
    }
    let mut is_missing = true;
    for (at, (cell, value)) in cells[..count].iter_mut().zip(values).enumerate() {
        let fault = || Fault::Malformed(format!("cell {} is neither a digit nor a blank", at + 1));
        *cell = cells::one_cell(notation, value.as_ref()).ok_or_else(fault)?;
        is_missing &= value.as_ref().is_empty();
    }
    if is_missing { Err(Fault::Missing) } else { Ok(AnyGrid::from_cells(notation.kind(), &cells[..count])) }
}

/// If a row's longest run of short values has the cells of one grid or two: their size, and the first as a text.
/// An index may stand before them, and a rating after.
pub(in crate::read) fn joined(row: &[Cow<'_, [u8]>]) -> Option<(Size, Vec<u8>)> {
    let is_short = |value: &Cow<[u8]>| value.len() <= 2 || cells::one_cell(cells::NUMBERS, value).is_some();
    let run = row.split(|value| !is_short(value)).max_by_key(|run| run.len())?;
    let fits = |size: &Size| matches!(run.len() / size.cells(), 1 | 2) && run.len() % size.cells() <= 2;
    let size = Size::ALL.into_iter().rfind(fits)?;
    let values =
        run[(run.len() % size.cells()).min(1)..][..size.cells()].iter().map(|value| cells::trim(value));
    Some((
        size,
        values.map(|value| if value.is_empty() { b"." } else { value }).collect::<Vec<_>>().join(&b' '),
    ))
}

/// The columns of the grid that opens in this one: those of one of the `spreads`, or else itself.
pub(in crate::read) fn columns(spreads: &[Range<usize>], first: usize) -> Range<usize> {
    spreads.iter().find(|spread| spread.start == first).cloned().unwrap_or(first..first + 1)
}

/// The columns of each spread.
pub(in crate::read) fn find(
    notation: Notation,
    rows: &[Row],
    names: &[String],
    options: &ReadOptions,
) -> Result<Vec<Range<usize>>, String> {
    let count = notation.kind().size().cells();
    let wide: Vec<_> = rows.iter().filter(|row| row.len() >= count).collect();
    if wide.len() * 2 < rows.len() {
        return Ok(Vec::new());
    }
    let holds_cells = |column: usize| {
        let is_cell =
            |row: &&&Row| row.get(column).is_some_and(|value| cells::one_cell(notation, value).is_some());
        wide.iter().filter(is_cell).count() * 2 > wide.len()
    };
    let width = wide.iter().map(|row| row.len()).max().unwrap_or(0);
    let mut spreads = Vec::new();
    for run in runs(0..width, |column| holds_cells(column).then_some(()))
        .into_iter()
        .filter(|run| run.len() >= count)
    {
        // 625 or 729 such columns are a 25x25 puzzle or pencilmarks, and must not be cut into smaller grids.
        let is_empty =
            wide.iter().all(|row| row.iter().take(run.end).skip(run.start).all(|value| value.is_empty()));
        if !is_empty && !matches!(run.len(), 625 | 729) {
            let starts = split_run(run, count, &wide, names, options)?;
            spreads.extend(starts.into_iter().map(|start| start..start + count));
        }
    }
    match spreads.iter().find(|&spread| names.get(spread.clone()).is_some_and(|names| !is_in_order(names))) {
        Some(Range { start, .. }) => {
            Err(format!("by their names, the {count} columns from {} on are not in reading order", start + 1))
        }
        None => Ok(spreads),
    }
}

/// Where the grids start in a run of one-cell columns, which an index or a rating may have joined.
fn split_run(
    mut run: Range<usize>,
    count: usize,
    rows: &[&Row],
    names: &[String],
    options: &ReadOptions,
) -> Result<Vec<usize>, String> {
    let is_grids = |run: &Range<usize>| run.len().is_multiple_of(count);
    let stem = |column: usize| {
        let name = names.get(column).filter(|name| !name.is_empty())?;
        Some(name.replace(|character: char| character.is_ascii_digit(), ""))
    };
    let named = runs(run.clone(), stem);
    // Names such as `A1` to `I9` have many stems, and say nothing about where a grid starts.
    if let Some(longest) = named.iter().max_by_key(|run| run.len()).filter(|run| 2 * run.len() > count) {
        let starts: Vec<_> =
            named.iter().filter(|run| is_grids(run)).flat_map(|run| run.clone().step_by(count)).collect();
        if !starts.is_empty() {
            return Ok(starts);
        }
        if options.column.is_none() {
            run = longest.clone();
        }
    }
    if !is_grids(&run) && rows.iter().all(|row| row.get(run.end - 1).is_none_or(|value| value.is_empty())) {
        run.end -= 1;
    }
    let number =
        |row: &Row| str::from_utf8(cells::trim(row.get(run.start)?)).ok()?.parse::<u32>().ok().map(u64::from);
    let counts_up = |pair: &[&Row]| number(pair[0]).is_some_and(|above| number(pair[1]) == Some(above + 1));
    if !is_grids(&run) && rows.len() > 1 && rows.windows(2).all(counts_up) {
        run.start += 1;
    }
    let first = options.column.as_ref().and_then(|column| column.place_among(names, usize::MAX));
    match first {
        _ if is_grids(&run) => Ok(run.step_by(count).collect()),
        Some(first) if first >= run.start && first + count <= run.end => {
            Ok((first..=run.end - count).step_by(count).collect())
        }
        _ if run.len() < count => {
            Err(format!("only {} columns hold a cell each, expected {count}", run.len()))
        }
        _ => Err(format!(
            "columns {} to {} hold a cell each, which is not {count}: give the first cell's number with --column",
            run.start + 1,
            run.end
        )),
    }
}

/// Whether names rise, as in `c9`, `c10`, or `r1c9`, `r2c1`, or `A9`, `B1`.
fn is_in_order(names: &[String]) -> bool {
    let numbers = |name: &String| -> Vec<u64> {
        name.split(|character: char| !character.is_ascii_digit())
            .filter_map(|number| number.parse().ok())
            .collect()
    };
    let is_lettered = |name: &String| name.len() == 2 && name.starts_with(char::is_alphabetic);
    if names.iter().all(is_lettered) { names.is_sorted() } else { names.iter().map(numbers).is_sorted() }
}

/// The runs of neighbouring columns that have the same key.
fn runs<K: PartialEq>(columns: Range<usize>, key: impl Fn(usize) -> Option<K>) -> Vec<Range<usize>> {
    let keys: Vec<_> = columns.map(|column| (column, key(column))).collect();
    let runs = keys.chunk_by(|left, right| left.1 == right.1).filter(|run| run[0].1.is_some());
    runs.map(|run| run[0].0..run[0].0 + run.len()).collect()
}
