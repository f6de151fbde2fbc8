//! What the columns of a table hold, going by a sample of its rows.

use crate::read::dialect::Dialect;
use crate::read::schema::survey::Survey;
use crate::read::schema::{names::unique_names, spread};
use crate::read::{ReadOptions, cells};
use lanedoku_core::any_grid::Notation;
use std::ops::Range;

/// Fields past so many stay together in the last column.
const MAX_COLUMNS: usize = 4096;

pub(super) struct Sample {
    pub columns: Vec<Survey>,
    /// The columns of each grid that has a column for each cell.
    pub spreads: Vec<Range<usize>>,
    /// How many rows hold one grid, and how many hold more.
    pub single: usize,
    pub paired: usize,
    /// The most grids with blanks in one row.
    pub most_open: usize,
    /// Whether the puzzles stand in different columns from row to row, as after a name of several words.
    pub drifts: bool,
}

impl Sample {
    pub fn new(
        notation: Notation,
        rows: &[&[u8]],
        dialect: Dialect,
        names: &[String],
        options: &ReadOptions,
    ) -> Result<Sample, String> {
        let rows: Vec<spread::Row> =
            rows.iter().map(|row| dialect.values(row).take(MAX_COLUMNS).collect()).collect();
        let grid_in = |text: &[u8]| Survey::new(String::new(), notation).grid_in(text, options);
        let spreads = match spread::find(notation, &rows, names, options) {
            // Beside a column of whole grids, columns of small numbers need not be cells.
            Err(_) if rows.iter().flatten().any(|value| grid_in(cells::trim(value)).is_some()) => Vec::new(),
            spreads => spreads?,
        };
        let widest = rows.iter().map(Vec::len).max().unwrap_or(0).max(names.len()).clamp(1, MAX_COLUMNS);

        let columns = unique_names(names.to_vec(), widest)
            .into_iter()
            .map(|name| Survey::new(name, notation))
            .collect();
        let mut sample = Sample { columns, spreads, single: 0, paired: 0, most_open: 0, drifts: false };

        let mut first_open = None;
        let mut widths = Vec::new();
        for row in &rows {
            let (mut grids, mut open) = (0, 0);
            for (at, value) in row.iter().enumerate() {
                let text = cells::trim(value);
                let grid = if sample.spreads.iter().any(|spread| spread.start == at) {
                    spread::grid(notation, row[at..].iter()).ok()
                } else {
                    grid_in(text)
                };
                sample.columns[at].add(text, grid);
                grids += usize::from(grid.is_some());
                if grid.is_some_and(|grid| options.answers || !grid.is_filled()) {
                    let (column, width) = *first_open.get_or_insert((at, row.len()));
                    sample.drifts |= open == 0 && at != column && row.len() != width;
                    open += 1;
                }
            }
            sample.single += usize::from(grids == 1);
            sample.paired += usize::from(grids > 1);
            sample.most_open = sample.most_open.max(open);
            if grids > 0 {
                widths.push(row.len());
            }
        }
        if widths.is_empty() && !options.answers {
            widths.extend(rows.iter().map(Vec::len));
        }

        let last_grid = sample.columns.iter().rposition(|column| column.attempts() * 4 > rows.len());
        let grids_end =
            last_grid.map_or(1, |last| last + 1).max(sample.spreads.last().map_or(0, |spread| spread.end));
        let width = if names.is_empty() { sample.usual_width(widths, dialect) } else { names.len() };
        sample.columns.truncate(width.max(grids_end));
        Ok(sample)
    }

    /// How many columns a table without names has, given the widths of its rows.
    fn usual_width(&self, mut widths: Vec<usize>, dialect: Dialect) -> usize {
        widths.sort_unstable();
        match widths[..] {
            [] => 1,
            _ if !self.spreads.is_empty() => widths[widths.len() / 2],
            // Words past those that every line has are one remark.
            [narrowest, .., widest] if !dialect.is_table() => widest.min(narrowest + 1),
            [.., widest] => widest,
        }
    }

    /// The column with the most grids.
    pub fn fullest(&self) -> Option<usize> {
        (0..self.columns.len()).rev().max_by_key(|&at| self.columns[at].attempts())
    }
}
