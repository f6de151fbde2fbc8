//! Which JSON values are meant as grids. This finds the records in a document, before the kind of puzzle is known.

use super::list::{has_numbers_for_keys, items, sample};
use super::scan::text_of;
use crate::read::{MAX_LINE, cells, extract, field, unsupported};
use lanedoku_core::any_grid::{AnyGrid, Notation};

/// The grid that a value is, of any kind.
pub(super) fn grid_of(value: &[u8]) -> Option<AnyGrid> {
    let text = text_of(value);
    field::read_grid(Notation::default(), &text).or_else(|| field::grid_of_any_kind(&text))
}

/// Whether a value is meant as one grid, of any size, good or not.
pub(super) fn is_attempt(value: &[u8]) -> bool {
    let is_cell = |value: &[u8]| value.len() <= 4 && !matches!(value, [b'[' | b'{', ..]);
    let is_row = |value: &[u8]| match value {
        [b'[', ..] => (4..=25).contains(&items(value).take(26).count()) && items(value).all(is_cell),
        _ => matches!(cells::symbol_count(value), Some(8..=10)) && !value.iter().any(u8::is_ascii_lowercase),
    };
    match value.first() {
        Some(b'{') | None => false,
        Some(b'0'..=b'9') if value.len() < 32 && value.contains(&b'.') => false,
        Some(b'[') => {
            let members: Vec<_> = items(value).take(81).collect();
            let count = |test: &dyn Fn(&[u8]) -> bool| members.iter().filter(|member| test(member)).count();
            let is_list = members.iter().any(|member| member.len() > 64 && !is_row(member));
            let is_flat =
                count(&is_cell) >= 60 || (count(&is_cell) >= 16 && matches!(members.len(), 16 | 36));
            // Four 6x6 grids have the cells of a 12x12 one. Rows of sixteen are 4x4 grids, unless a digit is over 4.
            let is_list = is_list || 2 * count(&|member| grid_of(member).is_some()) > members.len();
            let grid = grid_of(value).filter(|_| members.len() > 1);
            (!is_list && (is_flat || count(&is_row) >= 4 || grid.is_some()))
                || grid.is_some_and(|it| it.kind().is_ordinary())
        }
        Some(_) => {
            let (text, ordinary) = (text_of(value), Notation::default());
            grid_of(value).is_some()
                || cells::is_damaged(ordinary, &text)
                || unsupported::kind_of(ordinary, &text).is_some()
        }
    }
}

/// The same for a value of any length, which may be a list of grids. Many nulls at its start look like blank cells.
pub(super) fn is_grid(value: &[u8]) -> bool {
    let hides_grids = || items(value).next() == Some(b"null") && sample(value).any(is_attempt);
    value.len() <= MAX_LINE && is_attempt(value) && !hides_grids()
}

/// Whether a whole value is a grid, or has one that is in no list: inside an object, or quoted in a prompt.
pub(super) fn has_lone_grid(value: &[u8]) -> bool {
    match value {
        [b'{', ..] => !has_numbers_for_keys(value) && items(value).any(has_lone_grid),
        // Any long list of small numbers is an attempt at a grid.
        [b'[', ..] => is_grid(value) && grid_of(value).is_some(),
        _ => is_grid(value) || (value.starts_with(b"\"") && quotes_puzzle(value)),
    }
}

/// Whether there is a puzzle anywhere in a text.
pub(super) fn quotes_puzzle(text: &[u8]) -> bool {
    let runs = extract::runs(Notation::default(), text).filter_map(|run| run.grid.ok());
    runs.chain(cells::words(text).filter_map(field::grid_of_any_kind)).any(|grid| !grid.is_filled())
}

/// Whether a value is a grid, a row with a grid in it, or an object with a grid under some keys.
pub(super) fn is_record(value: &[u8]) -> bool {
    fn has_grid(value: &[u8], depth: usize) -> bool {
        is_attempt(value)
            || (depth > 0
                && value.starts_with(b"{")
                && items(value).any(|member| has_grid(member, depth - 1)))
    }
    is_attempt(value) || items(value).any(|member| has_grid(member, super::MAX_PATH - 1))
}
