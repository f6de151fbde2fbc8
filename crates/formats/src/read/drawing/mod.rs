//! Grids drawn over several lines: what each line is, and which rows make one grid.
//!
//! ```text
//! Grid 01          a title
//! 53.|.7.|...      a row
//! 6..|195|...
//! .98|...|.6.      three rows with nothing between them: a block
//! ---+---+---      a rule. Rules and empty lines make the gap above the next row
//! 8..|.6.|..3
//! ```

mod counted;
mod frame;
mod line;
mod row;
mod text;
mod unseparated;

pub(super) use frame::{Content, Found, Frame, GridRow, lookahead};
pub(super) use line::{Style, grid, is_any_row, is_heading, is_row, opens_with_pair};
pub(super) use row::{Row, by_count, by_position};
pub(super) use text::{Drawn, sample};
