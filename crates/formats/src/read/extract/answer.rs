//! Which of the grids in a model's reply is its answer.

use super::html::find;
use crate::read::field::read_grid;
use lanedoku_core::any_grid::{AnyGrid, Notation, Symbols};

/// The marks that open and close an answer.
const MARKS: [(&[u8], &[u8]); 2] = [(b"<answer>", b"</answer>"), (br"\boxed{", b"}")];

/// The answer in a model's reply: the grid in the last `<answer>` or `\boxed{}` that has one, or else the last filled
/// grid, or else the last grid. It takes time linear in the reply's length.
///
/// ```
/// # mod lanedoku { pub use {lanedoku_core::any_grid::*, lanedoku_formats::read::*}; }
/// use lanedoku::{AnyGrid, Kind, Notation, Size, Symbols, find_answer};
///
/// let notation = Notation::new(Kind::Clues(Size::FOUR), Symbols::default());
/// let reply = b"<answer>1243342143122134</answer> keeps the clues of 1.....2..3.....4";
/// assert_eq!(find_answer(notation, reply), "1243342143122134".parse::<AnyGrid>().ok());
/// ```
pub fn find_answer(notation: Notation, reply: &[u8]) -> Option<AnyGrid> {
    let best = |text: &[u8]| {
        let grids = grids_in(notation, text);
        grids.iter().max_by_key(|grid| (!has_equal_rows(grid), grid.is_filled())).copied()
    };
    let mut marked = Vec::new();
    for (open, close) in MARKS {
        let mut at = 0;
        while let Some(start) = find(&reply[at..], open).map(|offset| at + offset + open.len()) {
            let rest = &reply[start..];
            let rest = &rest[..find(rest, open).unwrap_or(rest.len())];
            let len = if close == b"}" { closing_brace(rest) } else { find(rest, close) };
            marked.push((start, &rest[..len.unwrap_or(rest.len())]));
            at = start + rest.len();
        }
    }
    marked.sort_unstable_by_key(|&(start, _)| start);
    marked.iter().rev().find_map(|(_, inside)| best(inside)).or_else(|| best(reply))
}

/// A model may verify its answer by listing the digits of each row, sorted. That list is no answer.
fn has_equal_rows(grid: &AnyGrid) -> bool {
    let mut rows = grid.cells().chunks(grid.size().side());
    grid.is_filled() && rows.next().is_some_and(|first| rows.all(|row| row == first))
}

/// The grids in a text, in order. A model may answer in numbers where its puzzle had letters, or the other way round.
fn grids_in(notation: Notation, text: &[u8]) -> Vec<AnyGrid> {
    if let Some(grid) = read_grid(notation, text) {
        return vec![grid];
    }
    let symbols = if notation.has_words() { Symbols::default() } else { Symbols::Numbers };
    let other =
        Some(Notation::new(notation.kind(), symbols)).filter(|other| other.symbols() != notation.symbols());
    let mut found: Vec<_> =
        other.into_iter().chain([notation]).flat_map(|it| super::runs(it, text)).collect();
    found.sort_by_key(|run| run.line);
    found.into_iter().filter_map(|run| run.grid.ok()).collect()
}

/// Where a group of LaTeX ends that is open at the start of the text.
fn closing_brace(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    text.iter().position(|&byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth < 0
    })
}
