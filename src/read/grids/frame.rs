//! Decides which rows make one grid, so that a missing or extra row spoils that grid alone.
//!
//! Rows with nothing between them form a block. A block of nine is a grid. Shorter ones, such as bands,
//! are joined across empty lines and rules for as long as that brings them nearer to nine.

use crate::grid::Grid;
use crate::record::Fault;

/// How many rows [`grid_len`] looks at.
const REACH: usize = 20;

/// How many rows this module needs to see, unless the input ends sooner.
pub(super) const LOOKAHEAD: usize = 9 + REACH;

/// A row of a grid, and what lies between it and the row before.
pub(super) struct Row {
    pub content: Content,
    /// From 0, at the first line after the preamble.
    pub line: u64,
    /// The weight of the empty lines and rules above it.
    pub gap: u32,
    /// How many titles are above it.
    pub titles: u32,
    /// Whether the last of them announces a solution.
    pub is_solution: bool,
    /// If wanted: its line, with the titles above and the rule below.
    pub text: Vec<u8>,
}

pub(super) enum Content {
    Cells(Result<[u8; 9], String>),
    /// The line is a whole record.
    Record(Box<Result<Grid, Fault>>),
}

impl Row {
    fn is_record(&self) -> bool {
        matches!(self.content, Content::Record(_))
    }
}

/// How many of the rows belong to the first record. There is at least one.
pub(super) fn grid_len(rows: &[Row]) -> usize {
    let rows = &rows[..rows.len().min(REACH)];
    let rows = &rows[..rows.iter().position(Row::is_record).unwrap_or(rows.len())];
    let mut len = block_len(rows);
    if len >= 14 {
        return regain_step(&rows[..len], [8, 10]);
    }
    let mut widest_gap = 0;
    while let Some(next) = rows.get(len).filter(|_| len < 9) {
        if next.titles > 0 {
            return len_across_title(rows, len);
        }
        let more = block_len(&rows[len..]);
        let is_between_grids = len >= 6 && widest_gap > 0 && next.gap > widest_gap;
        if more >= 8 || (len + more).abs_diff(9) >= 9 - len || is_between_grids {
            break;
        }
        widest_gap = widest_gap.max(next.gap);
        len += more;
    }
    match len {
        0 => 1,
        9 if widest_gap > 0 => {
            regain_step(rows, [6, 8].into_iter().filter(|&len| rows[len].gap >= widest_gap))
        }
        _ => len,
    }
}

fn block_len(rows: &[Row]) -> usize {
    rows.iter().enumerate().take_while(|&(at, row)| at == 0 || (row.gap == 0 && row.titles == 0)).count()
}

/// The length of a grid that meets a title after `len` rows. A row that is garbled enough looks like one.
fn len_across_title(rows: &[Row], len: usize) -> usize {
    let below = &rows[len..];
    let ends_block = |count: usize| {
        (1..=below.len()).contains(&count)
            && below[1..count].iter().all(|row| row.titles == 0)
            && below.get(count).is_none_or(|row| row.gap > 0 || row.titles > 0)
    };
    match (9 - len).checked_sub(below[0].titles as usize) {
        _ if rows[0].titles > 0 && ends_block(9) => len,
        Some(rest) if ends_block(rest) => len + rest,
        _ => len,
    }
}

/// Where nothing marks the end of a grid, only repeated clues can show that it has some other length.
fn regain_step(rows: &[Row], others: impl IntoIterator<Item = usize>) -> usize {
    if is_clean(rows, 0) || is_clean(rows, 9) {
        return 9;
    }
    others.into_iter().find(|&len| is_clean(rows, len)).unwrap_or(9)
}

fn is_clean(rows: &[Row], start: usize) -> bool {
    rows.get(start..start + 9).is_some_and(|rows| assemble(rows).is_ok_and(|grid| !grid.has_conflict()))
}

/// Whether the ninth row may be the first of the next grid, which would otherwise be a row short.
pub(super) fn may_lack_a_row(rows: &[Row]) -> bool {
    block_len(rows) >= 17 && grid_len(&rows[9..]) == 8 && is_clean(rows, 8)
}

/// The grid that these rows make.
pub(super) fn assemble(rows: &[Row]) -> Result<Grid, Fault> {
    let mut grid = Grid::EMPTY;
    for (at, row) in rows.iter().enumerate() {
        match &row.content {
            Content::Record(record) => return (**record).clone(),
            Content::Cells(Err(cause)) => return Err(Fault::Malformed(format!("row {} {cause}", at + 1))),
            Content::Cells(Ok(cells)) if at < 9 => grid.0[9 * at..][..9].copy_from_slice(cells),
            Content::Cells(Ok(_)) => {}
        }
    }
    match rows.len() {
        9 => Ok(grid),
        1 => Err(Fault::Malformed("1 row, expected 9".to_owned())),
        len => Err(Fault::Malformed(format!("{len} rows, expected 9"))),
    }
}
