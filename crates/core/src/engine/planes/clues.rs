//! Two quick tests of whether a puzzle still has one solution after a clue is dropped.
//!
//! It has if the other clues force the digit back into its cell. It has not if that digit and another can
//! trade places among blank cells. Together they settle two cases in three without a search.

use crate::grid::{Grid, PLACES_OF, UNITS_OF};
use crate::table::table;
use fearless_simd::{prelude::*, u32x8};

/// Where a cell lies.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Place {
    /// The numbers of its row, column and box among the 27 units, and the same as bits.
    units: [u8; 3],
    unit_bits: u32,
    /// Its position in each of them.
    within: [u8; 3],
    band: u8,
    stack: u8,
}

static PLACES: [Place; 81] = table!(81, |cell| {
    let (units, within) = (UNITS_OF[cell], PLACES_OF[cell]);
    let unit_bits = 1 << units[0] | 1 << units[1] | 1 << units[2];
    Place { units, unit_bits, within, band: cell as u8 / 27, stack: cell as u8 % 9 / 3 }
});

/// From a bit for each of three triads to a bit for each of their nine cells: `0b101` gives `0b111_000_111`.
const TRIPLED: [u32; 8] = [0o000, 0o007, 0o070, 0o077, 0o700, 0o707, 0o770, 0o777];

/// A set of units for each digit, at index 1 to 9 and again at 10 to 18. The eight entries after a digit's own
/// are then those of all the other digits, and load as one vector.
type ByDigit = [u32; 19];

/// A solution and which of its cells are clues.
pub(super) struct Clues {
    /// For each unit, the positions of its blanks, and from bit 16 on the digits that belong in them.
    blanks: [u32; 32],
    /// The units that have each digit as a clue.
    given: ByDigit,
    /// For each row and digit, the three units of the cell where the solution has that digit in that row.
    homes: [ByDigit; 9],
}

impl Clues {
    #[inline(always)]
    pub fn all_of(solution: &Grid) -> Clues {
        let mut homes = [[0; 19]; 9];
        for (row, digits) in solution.0.as_chunks::<9>().0.iter().enumerate() {
            for (place, &digit) in PLACES[9 * row..].iter().zip(digits) {
                (homes[row][usize::from(digit)], homes[row][usize::from(digit) + 9]) =
                    (place.unit_bits, place.unit_bits);
            }
        }
        Clues { blanks: [0; 32], given: [(1 << 27) - 1; 19], homes }
    }

    /// Drops a clue, or puts it back.
    #[inline(always)]
    pub fn toggle(&mut self, cell: usize, digit: u8) {
        let (place, digit) = (&PLACES[cell], usize::from(digit));
        for (unit, within) in place.units.into_iter().zip(place.within) {
            self.blanks[usize::from(unit & 31)] ^= 1 << within | 1 << 16 << digit;
        }
        self.given[digit] ^= place.unit_bits;
        self.given[digit + 9] = self.given[digit];
    }

    /// The other places in its box that a dropped clue's digit may take, a bit each in reading order.
    /// There are none if it is a naked or hidden single in its cell. Then there is no second solution.
    #[inline(always)]
    pub fn other_places(&self, cell: usize, digit: u8) -> u32 {
        let Place { units, within, band, stack, .. } = PLACES[cell];
        let blanks = |kind: usize| self.blanks[usize::from(units[kind] & 31)];
        // The digits that its row, column and box all lack.
        let naked = (blanks(0) & blanks(1) & blanks(2)) >> 16;
        // The units without a clue of this digit; then the blanks of each of the cell's units that lie in those.
        let rows = !self.given[usize::from(digit)];
        let (columns, boxes) = (rows >> 9, rows >> 18);
        let tripled = |bits: u32| TRIPLED[bits as usize & 7];
        let in_row = blanks(0) & columns & tripled(boxes >> (3 * band));
        let in_column = blanks(1) & rows & ((boxes >> stack & 0o111) * 7);
        let in_box = blanks(2) & tripled(rows >> (3 * band)) & ((columns >> (3 * stack) & 7) * 0o111);
        let single = |set: u32| set & (set - 1) == 0;
        if single(naked) | single(in_row) | single(in_column) { 0 } else { in_box ^ 1 << within[2] }
    }

    /// Whether the digit in this blank cell can trade places with another digit, in a few rows, and touch
    /// no clue. That is a second solution. The eight other digits are tried side by side.
    #[inline(always)]
    pub fn allow_swap<S: Simd>(&self, simd: S, cell: usize, digit: u8) -> bool {
        let digit = usize::from(digit);
        // For each row, the units of the pair of cells that hold the two digits.
        let mut pairs = [u32x8::splat(simd, 0); 9];
        for (pair, homes) in pairs.iter_mut().zip(&self.homes) {
            *pair = with_each_other(simd, homes, digit);
        }
        // A swap in one row forces one in each row whose pair shares a column or a box with it.
        // `touched` gathers the units of those rows' pairs. The swap is proved if the last step added none,
        // and none of them has either digit as a clue.
        let (mut touched, mut before) = (pairs[cell / 9], pairs[cell / 9]);
        for _ in 0..3 {
            before = touched;
            for pair in pairs {
                touched |= (pair & before).simd_eq(0).select(u32x8::splat(simd, 0), pair);
            }
        }
        let clues = with_each_other(simd, &self.given, digit);
        ((touched & clues) | (touched ^ before)).simd_eq(0).any_true()
    }
}

/// The digit's units together with those of each other digit.
#[inline(always)]
fn with_each_other<S: Simd>(simd: S, units: &ByDigit, digit: usize) -> u32x8<S> {
    u32x8::from_slice(simd, &units[digit + 1..][..8]) | units[digit]
}
