//! Decides which rows make one grid, so that a missing or extra row spoils that grid alone.
//!
//! Rows with nothing between them form a block. In a 9x9 file, a block of nine is a grid. Shorter ones, such as bands,
//! are joined across empty lines and rules for as long as that brings them nearer to nine. Much longer ones are left
//! to [`unseparated`]. Both go by repeated clues where they are in doubt, so puzzles with too few are [`counted`].

use super::{Row, counted, row, unseparated};
use crate::read::field::Reading;
use crate::record::Fault;
use lanedoku_core::any_grid::{AnyGrid, Kind, MAX_CELLS};
use std::cell::OnceCell;

/// So many rows in a block are more than one grid.
pub(super) fn long_block(side: usize) -> usize {
    side + side / 2 + 1
}

fn is_counted(kind: Kind) -> bool {
    kind == Kind::Pencilmarks || kind.size().side() < 9
}

/// How many rows [`Frame::next`] needs, unless the input ends sooner.
pub(in crate::read) fn lookahead(kind: Kind) -> usize {
    if is_counted(kind) { counted::LOOKAHEAD } else { unseparated::lookahead(kind.size().side()) }
}

/// A grid, or a run of cells that is meant as one and cannot be read.
pub(in crate::read) struct Found {
    pub grid: Reading,
    /// The line that it starts on, from 0.
    pub line: u64,
    /// For a drawn grid whose text is wanted: that text, and whether it opens with a title.
    pub text: Vec<u8>,
    pub is_titled: bool,
}

/// A row of a grid, and what lies between it and the row before.
#[derive(Default)]
pub(in crate::read) struct GridRow {
    pub kind: Kind,
    pub content: Content,
    /// From 0, at the first line after the preamble.
    pub line: u64,
    /// What lies above it: 1 for each rule, and 2 for each empty line.
    pub gap: u32,
    /// How many titles are above it.
    pub titles: u32,
    /// Whether the last of them announces a solution.
    pub is_solution: bool,
    /// Whether one of them holds the cells of a row, which may be one of this grid.
    pub title_holds_row: bool,
    /// If wanted: its line, with the titles above and the rule below.
    pub text: Vec<u8>,
    /// What [`is_clean`] found.
    pub opens_clean_grid: OnceCell<bool>,
}

pub(in crate::read) enum Content {
    Cells(Result<Row, String>),
    /// The line is a whole record.
    Record(Box<Reading>),
}

impl Content {
    pub fn record(grid: Reading) -> Content {
        Content::Record(Box::new(grid))
    }
}

impl Default for Content {
    fn default() -> Content {
        Content::Cells(Ok(Row::default()))
    }
}

impl GridRow {
    pub fn side(&self) -> usize {
        self.kind.size().side()
    }

    fn is_record(&self) -> bool {
        matches!(self.content, Content::Record(_))
    }

    /// Whether it has a title or is a record, and so is no part of a run of grids above.
    pub fn ends_run(&self) -> bool {
        self.titles > 0 || self.is_record()
    }

    /// Whether it may go on with the block above.
    pub fn is_joined(&self) -> bool {
        self.gap == 0 && !self.ends_run()
    }
}

/// Which rows make the first record.
#[derive(Clone, Copy, Default)]
pub(in crate::read) struct Frame {
    /// How many rows. 0 if a grid is missing.
    pub len: usize,
    /// A row is missing or extra here or soon after, so they may be of two grids.
    pub is_doubtful: bool,
    /// They are part of a run of grids with nothing between them.
    pub is_in_run: bool,
    /// For [`counted`] rows: how many of their paragraph follow.
    pub rows_left: usize,
}

impl Frame {
    /// So many rows, in no run and in no doubt.
    fn plain(len: usize) -> Frame {
        Frame { len, ..Frame::default() }
    }

    /// The grid in this frame, which starts at the first of `rows`.
    pub fn grid(self, rows: &[GridRow]) -> Reading {
        match self {
            Frame { len: 0, .. } => Err(Fault::Missing),
            Frame { is_doubtful: true, .. } => {
                Err(Fault::malformed("this grid or one soon after it has a missing or extra row"))
            }
            Frame { len, .. } => assemble(&rows[..len]),
        }
    }

    /// Whether the first of the `rows` after this frame only heads a grid: the rest of its paragraph is just one.
    /// It may number the columns, or be the empty header of a Markdown table. In text that `is_free`, it may also be
    /// a title such as `No. 1231`.
    pub fn meets_heading(self, rows: &[GridRow], is_free: bool) -> bool {
        let ([first, second, ..], side) = (rows, rows[0].side()) else { return false };
        let Content::Cells(Ok(cells)) = &first.content else { return false };
        let opens_paragraph = |row: &GridRow| row.gap >= 2 || row.ends_run();
        let is_title = is_free && first.title_holds_row && !second.title_holds_row;
        // A grid's own first row is often 1 to 9.
        let is_labels =
            row::is_column_labels(first.kind, cells) && (is_free || cells[0] == 0 || second.gap > 0);
        (is_title || is_labels || (*cells == Row::default() && second.gap == 1))
            && self.rows_left == 0
            && rows
                .get(1..=side)
                .is_some_and(|others| !others[0].ends_run() && !others[1..].iter().any(opens_paragraph))
            && rows.get(side + 1).is_none_or(opens_paragraph)
    }

    /// The frame of the first record in `rows`, which follows this one.
    pub fn next(self, rows: &[GridRow]) -> Frame {
        let (side, band) = (rows[0].side(), rows[0].kind.size().box_rows());
        if rows[0].is_record() {
            return Frame::plain(1);
        } else if is_counted(rows[0].kind) {
            return counted::frame(self, rows);
        }
        let long = long_block(side);
        let block = block_len(&rows[..rows.len().min(long)]);
        let is_before_run = || {
            let below = &rows[block..rows.len().min(block + long)];
            block_len(below) == long && !below[0].ends_run()
        };
        let frame = match block {
            _ if block == side => Frame::plain(side),
            _ if block == long || (self.is_in_run && rows[0].is_joined()) || is_before_run() => {
                unseparated::frame(rows)
            }
            _ => join_blocks(rows, side, band),
        };
        // After a short grid, rows that repeat a clue may open with its missing bands. The frame then takes
        // in the rest of the grid that they cut, so that the next one is in step again.
        let follows_short = !self.is_in_run && ((2..side).contains(&self.len) || self.is_doubtful);
        let is_attached = rows[0].gap < 2 && !rows[0].ends_run();
        if follows_short && is_attached && frame.len == side && !frame.is_in_run && !is_clean(rows, 0) {
            let missing = (band..side).step_by(band).find(|&missing| is_clean(rows, missing));
            return Frame { is_doubtful: true, ..Frame::plain(side + missing.unwrap_or(0)) };
        }
        frame
    }
}

fn join_blocks(rows: &[GridRow], side: usize, band: usize) -> Frame {
    let rows = &rows[..rows.len().min(2 * side + 2)];
    let rows = &rows[..rows.iter().position(GridRow::is_record).unwrap_or(rows.len())];
    let (mut len, all_but_a_band) = (block_len(rows), side - band);
    let mut widest_gap = 0;
    while let Some(next) = rows.get(len).filter(|_| len < side) {
        if next.titles > 0 {
            return Frame::plain(len_across_title(rows, len));
        }
        if is_set_apart(rows, len) {
            break;
        }
        let more = block_len(&rows[len..]);
        let is_between_grids = len >= all_but_a_band && widest_gap > 0 && next.gap > widest_gap;
        if len.abs_diff(all_but_a_band) <= 1 && more.abs_diff(2 * band) <= 1 && next.gap == widest_gap {
            // Gaps stand between bands but not between grids. So the next block holds the last band of this
            // grid and the first band of the next.
            return Frame {
                is_doubtful: len == all_but_a_band && more != 2 * band,
                ..Frame::plain(len + band)
            };
        }
        if more >= side - 1 || (len + more).abs_diff(side) >= side - len || is_between_grids {
            break;
        }
        widest_gap = widest_gap.max(next.gap);
        len += more;
    }
    // Where grids are marked no more than bands are, only repeated clues can show that one is short.
    let is_in_doubt = len == side && widest_gap > 0 && !is_clean(rows, 0) && !is_clean(rows, side);
    let is_short = |&len: &usize| is_in_doubt && rows[len].gap >= widest_gap && is_clean(rows, len);
    Frame::plain([all_but_a_band, side - 1].into_iter().find(is_short).unwrap_or(len))
}

/// Whether a grid's worth of rows from `start` have wider gaps around them than among them, and so are one grid.
fn is_set_apart(rows: &[GridRow], start: usize) -> bool {
    let end = start + rows[0].side();
    let Some([first, others @ ..]) = rows.get(start..end) else { return false };
    let inner = others.iter().map(|row| row.gap).max().unwrap_or(0);
    first.gap > inner
        && others.iter().all(|row| row.titles == 0)
        && rows.get(end).is_none_or(|next| next.gap > inner || next.titles > 0)
}

fn block_len(rows: &[GridRow]) -> usize {
    rows.iter().enumerate().take_while(|&(at, row)| at == 0 || row.is_joined()).count()
}

/// The length of a grid that meets a title after `len` rows. That title may be a garbled row of this grid.
fn len_across_title(rows: &[GridRow], len: usize) -> usize {
    let (below, side) = (&rows[len..], rows[0].side());
    let ends_block = |count: usize| {
        (1..=below.len()).contains(&count)
            && below[1..count].iter().all(|row| row.titles == 0)
            && below.get(count).is_none_or(|row| row.gap > 0 || row.titles > 0)
    };
    match (side - len).checked_sub(below[0].titles as usize) {
        _ if rows[0].titles > 0 && ends_block(side) => len,
        Some(rest) if ends_block(rest) => len + rest,
        _ => len,
    }
}

/// Whether the rows from `start` are a grid in which no clue repeats.
pub(super) fn is_clean(rows: &[GridRow], start: usize) -> bool {
    let is_clean = |grid: &[GridRow]| assemble(grid).is_ok_and(|grid| !grid.has_conflict());
    let grid = rows.get(start..start + rows[0].side());
    grid.is_some_and(|grid| *grid[0].opens_clean_grid.get_or_init(|| is_clean(grid)))
}

/// The grid that these rows make.
pub(super) fn assemble(rows: &[GridRow]) -> Reading {
    let (mut cells, side) = ([0; MAX_CELLS], rows[0].side());
    for (at, row) in rows.iter().enumerate() {
        match &row.content {
            Content::Record(record) => return (**record).clone(),
            Content::Cells(Err(cause)) => return Err(Fault::Malformed(format!("row {} {cause}", at + 1))),
            // All of a row is quicker to copy than its first cells, and the next row overwrites the rest.
            Content::Cells(Ok(row)) if at < side => cells[side * at..][..row.len()].copy_from_slice(row),
            Content::Cells(Ok(_)) => {}
        }
    }
    match rows.len() {
        len if len == side => Ok(AnyGrid::from_cells(rows[0].kind, &cells[..side * side])),
        1 => Err(Fault::Malformed(format!("1 row, expected {side}"))),
        len => Err(Fault::Malformed(format!("{len} rows, expected {side}"))),
    }
}
