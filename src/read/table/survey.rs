//! What the columns of a table hold, going by a sample of its rows.

use super::Dialect;
use super::parse::{self, Place};
use crate::read::columns::{self, Survey};
use crate::read::{ColumnRef, ReadOptions, cells};
use std::borrow::Cow;
use std::ops::Range;

/// Fields past so many stay together in the last column.
const MAX_COLUMNS: usize = 4096;

type Row<'a> = Vec<Cow<'a, [u8]>>;

pub(super) struct Sample {
    pub columns: Vec<Survey>,
    /// The first of each 81 one-cell columns that make a grid.
    spreads: Vec<usize>,
    /// The most grids in one row.
    pub most_grids: usize,
    /// The most grids with blanks in one row.
    pub most_open: usize,
    /// Whether the puzzles stand in different columns from row to row, as after a name of several words.
    pub drifts: bool,
}

impl Sample {
    pub fn new(
        rows: &[&[u8]],
        dialect: Dialect,
        names: &[String],
        options: &ReadOptions,
    ) -> Result<Sample, String> {
        let rows: Vec<Row> = rows.iter().map(|row| dialect.values(row).take(MAX_COLUMNS).collect()).collect();
        let spreads = find_spreads(&rows, names, options)?;
        let widest = rows.iter().map(Vec::len).max().unwrap_or(0).max(names.len()).clamp(1, MAX_COLUMNS);
        let names_given = names.len();
        let columns = columns::unique_names(names.to_vec(), widest).into_iter().map(Survey::new).collect();
        let mut sample = Sample { columns, spreads, most_grids: 0, most_open: 0, drifts: false };

        let mut first_open = None;
        let mut widths = Vec::new();
        for row in &rows {
            let (mut grids, mut open) = (0, 0);
            for (at, value) in row.iter().enumerate() {
                let text = cells::trim(value);
                let grid = if sample.spreads.contains(&at) {
                    parse::spread_grid(row[at..].iter()).ok()
                } else {
                    cells::grid(text)
                };
                sample.columns[at].add(text, grid);
                grids += usize::from(grid.is_some());
                if grid.is_some_and(|grid| options.answers || !cells::is_filled(&grid)) {
                    sample.drifts |= open == 0 && *first_open.get_or_insert(at) != at;
                    open += 1;
                }
            }
            sample.most_grids = sample.most_grids.max(grids);
            sample.most_open = sample.most_open.max(open);
            if grids > 0 {
                widths.push(row.len());
            }
        }
        if widths.is_empty() && !options.answers {
            widths.extend(rows.iter().map(Vec::len));
        }

        widths.sort_unstable();
        let (narrowest, widest_good) =
            (widths.first().map_or(1, |&width| width), widths.last().map_or(1, |&width| width));
        let width = if names_given > 0 {
            names_given
        } else if !sample.spreads.is_empty() {
            widths.get(widths.len() / 2).map_or(1, |&usual| usual)
        } else if dialect.is_table() {
            widest_good
        } else {
            // Words past those that every line has are one remark.
            widest_good.min(narrowest + 1)
        };
        let last_grid = sample.columns.iter().rposition(|column| column.attempts() * 4 > rows.len());
        let spread_end = sample.spreads.last().map_or(0, |start| start + 81);
        sample.columns.truncate(width.max(last_grid.map_or(1, |last| last + 1)).max(spread_end));
        Ok(sample)
    }

    pub fn place(&self, column: usize) -> Place {
        Place { column, is_spread: self.spreads.contains(&column) }
    }
}

/// Finds the grids that are spread over 81 columns.
fn find_spreads(rows: &[Row], names: &[String], options: &ReadOptions) -> Result<Vec<usize>, String> {
    let wide: Vec<_> = rows.iter().filter(|row| row.len() >= 81).collect();
    if wide.len() * 2 < rows.len() {
        return Ok(Vec::new());
    }
    let holds_cells = |column: usize| {
        let is_cell = |row: &&&Row| row.get(column).is_some_and(|value| cells::one_cell(value).is_some());
        wide.iter().filter(is_cell).count() * 2 > wide.len()
    };
    let width = wide.iter().map(|row| row.len()).max().unwrap_or(0);
    let mut spreads = Vec::new();
    for run in
        runs(0..width, |column| holds_cells(column).then_some(())).into_iter().filter(|run| run.len() >= 81)
    {
        // Pencilmarks and larger puzzles are refused by name, later.
        if !matches!(run.len(), 256 | 625 | 729) {
            spreads.extend(split_run(run, &wide, names, options)?);
        }
    }
    Ok(spreads)
}

/// Where the grids start in a run of one-cell columns, which an index or a rating may have joined.
fn split_run(
    mut run: Range<usize>,
    rows: &[&Row],
    names: &[String],
    options: &ReadOptions,
) -> Result<Vec<usize>, String> {
    let is_grids = |run: &Range<usize>| run.len() % 81 == 0;
    let stem = |column: usize| {
        let name = names.get(column).filter(|name| !name.is_empty())?;
        Some(name.replace(|character: char| character.is_ascii_digit(), ""))
    };
    let by_name: Vec<_> =
        runs(run.clone(), stem).into_iter().filter(is_grids).flat_map(|run| run.step_by(81)).collect();
    if !is_grids(&run) && !by_name.is_empty() {
        return Ok(by_name);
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
    match options.column {
        _ if is_grids(&run) => Ok(run.step_by(81).collect()),
        Some(ColumnRef::Number(first)) if first > run.start && first + 80 <= run.end => {
            Ok((first - 1..run.end - 80).step_by(81).collect())
        }
        _ => Err(format!(
            "columns {} to {} hold a cell each, which is not 81: give the first cell's number with --column",
            run.start + 1,
            run.end
        )),
    }
}

/// The runs of neighbouring columns that have the same key.
fn runs<K: PartialEq>(columns: Range<usize>, key: impl Fn(usize) -> Option<K>) -> Vec<Range<usize>> {
    let keys: Vec<_> = columns.map(|column| (column, key(column))).collect();
    let runs = keys.chunk_by(|left, right| left.1 == right.1).filter(|run| run[0].1.is_some());
    runs.map(|run| run[0].0..run[0].0 + run.len()).collect()
}
