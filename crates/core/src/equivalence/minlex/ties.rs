//! The part of the column order that the form so far leaves open.
//!
//! Columns of one stack are tied while they are blank, and so are stacks. Blanks sort first, so the tied
//! columns are the first of their stack and the tied stacks the first of the form. Ties depend on the form
//! alone: all candidates share them.

use super::candidate::{IDENTITY, Row, UNLABELLED, shuffle};
use crate::bits::Ones;
use fearless_simd::{mask8x16, prelude::*, u8x16};

/// The ties before one row of the form.
pub(super) struct Ties<S: Simd> {
    /// The columns that are still blank.
    blank: mask8x16<S>,
    /// How many stacks are still blank.
    blank_stacks: usize,
    /// Sorts the first two cells of each triad, where they are tied.
    left: Exchange<S>,
    /// Sorts the last two.
    right: Exchange<S>,
}

impl<S: Simd> Ties<S> {
    /// `highest` is the highest label in each column of the form so far.
    #[inline(always)]
    pub fn new(highest: u8x16<S>) -> Self {
        let blank = highest.simd_eq(0);
        Ties {
            blank,
            blank_stacks: (blank.to_bitmask() & 0o777).trailing_ones() as usize / 3,
            left: Exchange::new(highest, shuffle([1, 0, 2, 4, 3, 5, 7, 6, 8])),
            right: Exchange::new(highest, shuffle([0, 2, 1, 3, 5, 4, 6, 8, 7])),
        }
    }

    /// Tagged cells in the smallest order that the ties allow, and a key that compares as their labels do.
    #[inline(always)]
    pub fn sort(&self, cells: u8x16<S>) -> (u8x16<S>, u64) {
        let mut cells = self.left.apply(self.right.apply(self.left.apply(cells)));
        if self.blank_stacks >= 2 {
            let [a, b, c] = triads(key(cells >> 4));
            let c = if self.blank_stacks == 3 { c } else { u64::MAX };
            let inversions = usize::from(a > b) | usize::from(a > c) << 1 | usize::from(b > c) << 2;
            cells = cells.swizzle_dyn(STACK_SORTS[inversions]);
        }
        (cells, key(cells >> 4))
    }

    /// Lists the shuffles of tied columns and stacks that leave the sorted `row` of labels as it is, but
    /// put other digits under its new labels. The first is the identity.
    #[inline(always)]
    pub fn branches(&self, row: u8x16<S>, branches: &mut Vec<Row>) {
        branches.clear();
        branches.push(IDENTITY);
        let open = (self.blank & row.simd_eq(UNLABELLED)).to_bitmask() as u32;
        // The columns that have an equal to their left in the same stack.
        for column in Ones(open & (open << 1) & 0o666) {
            let equals = if column % 3 == 2 && open & (1 << (column - 2)) != 0 { 2 } else { 1 };
            insert(row.simd, branches, &COLUMN_SWAPS[column][..equals]);
        }
        if self.blank_stacks >= 2 {
            let triads = triads(key(row));
            for stack in 1..self.blank_stacks {
                if triads[stack] != 0 && triads[stack] == triads[stack - 1] {
                    let equals = if stack == 2 && triads[0] == triads[2] { 2 } else { 1 };
                    insert(row.simd, branches, &STACK_SWAPS[stack][..equals]);
                }
            }
        }
    }
}

/// One layer of a sorting network: each lane meets a partner, and the lower lane gets the smaller cell.
struct Exchange<S: Simd> {
    /// A lane that is not tied is its own partner.
    partners: u8x16<S>,
    is_lower: mask8x16<S>,
}

impl<S: Simd> Exchange<S> {
    #[inline(always)]
    fn new(highest: u8x16<S>, pairs: Row) -> Self {
        let pairs = u8x16::from_slice(highest.simd, &pairs);
        let identity = u8x16::from_slice(highest.simd, &IDENTITY);
        let tied = (highest | highest.swizzle_dyn(pairs)).simd_eq(0);
        Exchange { partners: tied.select(pairs, identity), is_lower: identity.simd_lt(pairs) }
    }

    #[inline(always)]
    fn apply(&self, cells: u8x16<S>) -> u8x16<S> {
        let others = cells.swizzle_dyn(self.partners);
        self.is_lower.select(cells.min(others), cells.max(others))
    }
}

/// Nine labels as nine hexadecimal digits, the first the most significant.
#[inline(always)]
fn key<S: Simd>(labels: u8x16<S>) -> u64 {
    // Lane 15 is padding, so its label is 0.
    let low = labels.swizzle_dyn([8, 6, 4, 2, 0, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15]);
    let high = labels.swizzle_dyn([7, 5, 3, 1, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15]);
    u128::from_le_bytes(low.into()) as u64 | (u128::from_le_bytes(high.into()) as u64) << 4
}

/// The keys of a row's three triads.
#[inline(always)]
fn triads(key: u64) -> [u64; 3] {
    [key >> 24, key >> 12 & 0xFFF, key & 0xFFF]
}

/// Extends all orders of some equal things by one more, given its swaps with each of them.
#[inline(always)]
fn insert<S: Simd>(simd: S, orders: &mut Vec<Row>, swaps: &[Row]) {
    let known = orders.len();
    for &swap in swaps {
        for index in 0..known {
            orders.push(u8x16::from_slice(simd, &orders[index]).swizzle_dyn(swap).into());
        }
    }
}

/// For each column, its swaps with the one before it and the one before that.
static COLUMN_SWAPS: [[Row; 2]; 9] = swaps(1);

/// The same for each stack.
static STACK_SWAPS: [[Row; 2]; 3] = swaps(3);

/// The shuffle that sorts triads `a`, `b` and `c`, indexed by the bits `a > b`, `a > c` and `b > c`.
static STACK_SORTS: [Row; 8] = [
    stacks(0, 1, 2),
    stacks(1, 0, 2),
    IDENTITY, // Cannot occur.
    stacks(1, 2, 0),
    stacks(0, 2, 1),
    IDENTITY, // Cannot occur.
    stacks(2, 0, 1),
    stacks(2, 1, 0),
];

/// For each run of `width` columns, its swaps with the two runs before it, where there are such.
const fn swaps<const RUNS: usize>(width: usize) -> [[Row; 2]; RUNS] {
    let mut swaps = [[IDENTITY; 2]; RUNS];
    let mut column = 0;
    while column < 9 {
        let mut back = 1;
        while back <= 2 && back * width <= column {
            swaps[column / width][back - 1].swap(column, column - back * width);
            back += 1;
        }
        column += 1;
    }
    swaps
}

const fn stacks(first: u8, second: u8, third: u8) -> Row {
    let [a, b, c] = [3 * first, 3 * second, 3 * third];
    shuffle([a, a + 1, a + 2, b, b + 1, b + 2, c, c + 1, c + 2])
}
