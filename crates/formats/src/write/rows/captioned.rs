//! The rows of a [book](crate::write::pdf): a puzzle and its caption.

use super::{Columns, Holds, Place, ResultRow, RowEncoder, Style, Value, input_field};
use crate::record::Schema;
use crate::write::join::{Joined, Keep, Origin, join};
use crate::write::pdf::NO_PUZZLE;

/// The columns that a caption shows unasked, if the results or the input have them.
const USUAL: [&str; 6] = ["title", "name", "grade", "difficulty", "rating", "technique"];

/// The columns of a caption: those of `--columns`, or with `--keep` all the input's own too.
pub(super) fn captions(results: &Columns, input: &Schema, style: &Style) -> Result<Joined, String> {
    let Schema { columns: names, grids, .. } = input;
    if !style.columns.is_empty() {
        return join(results, input, Keep::None, &style.columns);
    }
    let is_usual = |name: &str| USUAL.iter().any(|usual| usual.eq_ignore_ascii_case(name));
    // Python gives a frame's own columns as results.
    let is_text = |holds| !matches!(holds, Holds::Given | Holds::Puzzle | Holds::Solution | Holds::Answer);
    let own = results.headings.iter().enumerate().filter(|(_, it)| is_usual(&it.name) && is_text(it.holds));
    let own: Joined = own.map(|(at, heading)| (heading.name.clone(), Origin::Job(at))).collect();
    // A job that changes the puzzle may change its grade too.
    let is_same_puzzle = results.fields().all(|heading| heading.holds != Holds::Puzzle);
    let is_shown = |name: &String| {
        style.keep == Keep::All
            || (is_same_puzzle && is_usual(name) && own.iter().all(|it| !it.0.eq_ignore_ascii_case(name)))
    };
    let others = grids.others(names.len()).filter(|&at| is_shown(&names[at]));
    let mut all: Joined = others.map(|at| (names[at].clone(), Origin::Input(at))).collect();
    all.extend(own);
    Ok(all)
}

impl RowEncoder {
    pub(super) fn captioned(&self, out: &mut Vec<u8>, row: &ResultRow<'_>) {
        match self.puzzle.map_or(row.given(), |at| row.fields[at]) {
            Value::Grid(grid) => out.extend_from_slice(grid.cells()),
            Value::AnyGrid(grid) => grid.write_values(out),
            _ => out.resize(out.len() + self.notation.kind().values(), NO_PUZZLE),
        }
        let mut texts = Vec::new();
        for &(_, place) in &self.columns {
            let mut text = Vec::new();
            match place {
                Place::Input(at) => text.extend_from_slice(input_field(row, at).0),
                _ => self.plain(&mut text, self.value(row, place)),
            }
            texts.extend(Some(text).filter(|text| !text.is_empty()));
        }
        out.extend(texts.join(" · ".as_bytes()));
    }
}
