//! Equivalent grids of any size: random ones, and for small sizes the least one.
//!
//! Equivalence is as for 9x9, except that only a grid with square boxes may be transposed: any other would
//! come out with its boxes turned.

use super::{AnyGrid, Kind, Size};
use crate::bits::Ones;
use crate::random::Random;
use std::cmp::Ordering;
use std::sync::LazyLock;

/// An order of the rows, or of the columns.
type Lines = [u8; 16];

const IN_ORDER: Lines = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// An arrangement of the cells and a relabelling of the digits.
#[derive(Clone, Copy, Debug)]
pub struct AnyTransform {
    transposes: bool,
    rows: Lines,
    columns: Lines,
    /// Counted from 0.
    digits: [u8; 16],
}

impl AnyTransform {
    /// Draws evenly from all transforms of a size. What is drawn is part of every seed's stream.
    pub fn random(size: Size, random: &mut Random) -> AnyTransform {
        let transposes = size == size.turned() && random.below(2) == 1;
        let mut digits = IN_ORDER;
        random.shuffle(&mut digits[..size.side()]);
        AnyTransform {
            transposes,
            rows: random_lines(size, random),
            columns: random_lines(size.turned(), random),
            digits,
        }
    }

    /// The transformed grid, which must be of the transform's size.
    pub fn apply(&self, grid: &AnyGrid) -> AnyGrid {
        let (side, mut result) = (grid.size().side(), *grid);
        let (row_step, column_step) = if self.transposes { (1, side) } else { (side, 1) };
        let mut label = [0; 17];
        label[1..].copy_from_slice(&self.digits.map(|digit| digit + 1));
        for (r, &row) in self.rows[..side].iter().enumerate() {
            for (c, &column) in self.columns[..side].iter().enumerate() {
                let (to, from) =
                    (r * side + c, usize::from(row) * row_step + usize::from(column) * column_step);
                if grid.kind == Kind::Pencilmarks {
                    result.set_candidates(
                        to,
                        Ones(grid.candidates(from)).map(|bit| 1 << self.digits[bit]).sum(),
                    );
                } else {
                    result.bytes[to] = label[usize::from(grid.bytes[from])];
                }
            }
        }
        result
    }
}

/// Shuffles the bands, and the rows inside each.
fn random_lines(size: Size, random: &mut Random) -> Lines {
    let (mut bands, mut rows, height) = (IN_ORDER, [0; 16], size.box_rows());
    random.shuffle(&mut bands[..size.box_columns()]);
    for (band, rows) in bands.into_iter().zip(rows[..size.side()].chunks_mut(height)) {
        rows.copy_from_slice(&IN_ORDER[usize::from(band) * height..][..height]);
        random.shuffle(rows);
    }
    rows
}

/// Every order of the rows that keeps the bands whole.
fn all_lines(size: Size) -> Vec<Lines> {
    let band = |row: u8| usize::from(row) / size.box_rows();
    let mut orders = vec![[0; 16]];
    for place in 0..size.side() {
        let extend = |order: &Lines, row: u8| {
            let stays_in_band = place % size.box_rows() == 0 || band(row) == band(order[place - 1]);
            let mut longer = *order;
            longer[place] = row;
            (stays_in_band && !order[..place].contains(&row)).then_some(longer)
        };
        let rows = 0..size.side() as u8;
        orders = orders.iter().flat_map(|order| rows.clone().filter_map(|row| extend(order, row))).collect();
    }
    orders
}

/// The orders of the rows of the sizes that have forms. The columns of a size are the rows of the turned one.
static ORDERS: LazyLock<[(Size, Vec<Lines>); 5]> = LazyLock::new(|| {
    [Size::FOUR, Size::SIX, Size::SIX.turned(), Size::EIGHT, Size::EIGHT.turned()]
        .map(|size| (size, all_lines(size)))
});

impl Kind {
    /// Whether its grids have minlex forms. [`AnyGrid::minlex`] tries every order of the columns, and 8x8 has 1,152
    /// where 12x12 has 82,944.
    #[doc(hidden)]
    pub fn has_minlex(self) -> bool {
        self.size().side() <= 8 || self.is_ordinary()
    }
}

impl AnyGrid {
    /// The least of the grid's equivalents, and the number of arrangements that give it.
    #[doc(hidden)]
    pub fn minlex(&self) -> Option<(AnyGrid, u32)> {
        let (size, side) = (self.size(), self.size().side());
        let (_, orders) = ORDERS.iter().find(|orders| orders.0 == size.turned())?;
        let mut search = Least { size, rows: [[0; 8]; 8], least: [[u8::MAX; 8]; 9], ties: 0 };
        for (down, across) in
            [(side, 1), (1, side)].into_iter().take(if size == size.turned() { 2 } else { 1 })
        {
            for columns in orders {
                for (row, cells) in search.rows[..side].iter_mut().enumerate() {
                    for (cell, &column) in cells.iter_mut().zip(&columns[..side]) {
                        *cell = self.bytes[row * down + usize::from(column) * across];
                    }
                }
                search.place(0, 0, [0; 9], 0);
            }
        }
        let mut least = *self;
        for (row, cells) in least.bytes[..side * side].chunks_mut(side).zip(search.least) {
            row.copy_from_slice(&cells[..side]);
        }
        Some((least, search.ties))
    }
}

/// The search for the least order of some rows. Digits are labelled in the order in which they appear.
struct Least {
    size: Size,
    rows: [[u8; 8]; 8],
    /// The least rows so far. When one is lowered, the next becomes greater than any.
    least: [[u8; 8]; 9],
    ties: u32,
}

impl Least {
    /// Tries each row that may follow the `depth` rows in the set `taken`, which gave out so many `labels`.
    fn place(&mut self, depth: usize, taken: u16, labels: [u8; 9], given: u8) {
        let (side, height) = (self.size.side(), self.size.box_rows());
        if depth == side {
            self.ties += 1;
            return;
        }
        for row in Ones(!taken & ((1 << side) - 1)) {
            // A band that is begun must be finished first.
            let is_begun = (taken >> (row / height * height)) & ((1 << height) - 1) != 0;
            if !is_begun && !depth.is_multiple_of(height) {
                continue;
            }
            let (mut labels, mut given) = (labels, given);
            let labelled = self.rows[row].map(|digit| {
                let label = &mut labels[usize::from(digit)];
                if digit != 0 && *label == 0 {
                    given += 1;
                    *label = given;
                }
                *label
            });
            match u64::from_be_bytes(labelled).cmp(&u64::from_be_bytes(self.least[depth])) {
                Ordering::Greater => continue,
                Ordering::Less => {
                    (self.least[depth], self.least[depth + 1], self.ties) = (labelled, [u8::MAX; 8], 0)
                }
                Ordering::Equal => {}
            }
            self.place(depth + 1, taken | 1 << row, labels, given);
        }
    }
}
