//! One search's state: made from a puzzle, narrowed by a guess, and read as a solution.
//!
//! A state has a bit for each triad and digit, which is set if the triad may hold the digit. A *trio* is the three
//! row triads of a box, or its three column triads. Digits 1 to 8 take a byte for each triad:
//!
//! ```text
//!            byte 0      3          6          9          12         15
//! quarter 0  [ rows of  | rows of  | rows of  | columns  | columns  | cell to ]      Quarters 1 and 2 are the
//!            [ box 0    | box 1    | box 2    | of box 0 | of box 1 | guess   ]      same for the other bands.
//!
//! quarter 3  [ columns  | columns  | columns  | digit 9: a bit for each of    ]
//!            [ of box 2 | of box 5 | of box 8 | the 54 triads, in this order  ]
//! ```
//!
//! Digits count from 0 here. A cell is known by its *code*: 16 times its box, plus 4 times its column in the
//! box, plus its row in the box.

use crate::engine::driver::Node;
use crate::engine::each;
use crate::grid::{Grid, box_of};
use crate::table::table;
use fearless_simd::{prelude::*, u8x16, u8x32};

pub(super) type Quarter = [u8; 16];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct State(pub(super) [Quarter; 4]);

/// The first bit of the code of the cell to guess in.
pub(super) const GUESS_BIT: usize = 8 * 15;
/// The first bit of digit 9.
pub(super) const NINES_BIT: usize = 8 * 57;

/// A direction within a box.
pub(super) const ROWS: usize = 0;
pub(super) const COLUMNS: usize = 1;

/// The bit that says whether a line of a box may hold a digit.
pub(super) const fn bit_of(in_box: usize, direction: usize, line: usize, digit: usize) -> usize {
    let (band, stack) = (in_box / 3, in_box % 3);
    let trio = if direction == COLUMNS && stack == 2 { 15 + band } else { 5 * band + 3 * direction + stack };
    if digit < 8 {
        128 * (trio / 5) + 24 * (trio % 5) + 8 * line + digit
    } else {
        NINES_BIT + 3 * trio + line
    }
}

const fn code_of(cell: usize) -> usize {
    16 * box_of(cell) + 4 * (cell % 3) + cell / 9 % 3
}

/// What a guess needs to know of a cell.
#[derive(Clone, Copy)]
struct Place {
    /// For its row triad and its column triad: the byte of digits 1 to 8, and the bit of digit 9 in the last word.
    bytes: [u8; 2],
    nines: [u8; 2],
    /// Where in `OTHER_TRIADS` it is.
    cell: u8,
}

/// By code.
static PLACES: [Place; 256] = {
    let (mut places, mut cell) = ([Place { bytes: [0; 2], nines: [0; 2], cell: 0 }; 256], 0);
    while cell < 81 {
        let (code, lines) = (code_of(cell), [cell / 9 % 3, cell % 3]);
        let bytes = table!(2, |way| (bit_of(code / 16, way, lines[way], 0) / 8) as u8);
        let nines = table!(2, |way| (bit_of(code / 16, way, lines[way], 8) % 64) as u8);
        places[code] = Place { bytes, nines, cell: cell as u8 };
        cell += 1;
    }
    places
};

/// By cell.
pub(super) static CODES: [u8; 81] = table!(81, |cell| code_of(cell) as u8);

/// The bits of each triad, by box: its three rows, then its three columns.
static TRIADS: [[State; 6]; 9] = table!(9, |place| table!(6, |triad| bits(1 << place, 1 << triad, 0x1FF)));
/// For each cell, the bits of the four triads of its box that it is not in.
static OTHER_TRIADS: [State; 81] =
    table!(81, |cell| bits(1 << box_of(cell), 0o77 ^ 0o01 << (cell / 9 % 3) ^ 0o10 << (cell % 3), 0x1FF));
/// For each digit, all its bits.
static OF_DIGIT: [State; 9] = table!(9, |digit| bits(0x1FF, 0o77, 1 << digit));

/// The state that has only these digits, in these triads of these boxes. Each argument is a set of bits.
const fn bits(boxes: u16, triads: u16, digits: u16) -> State {
    let (mut state, mut index) = (State([[0; 16]; 4]), 0);
    while index < 9 * 6 * 9 {
        let (place, triad, digit) = (index / 54, index / 9 % 6, index % 9);
        if boxes >> place & triads >> triad & digits >> digit & 1 != 0 {
            let bit = bit_of(place, triad / 3, triad % 3, digit);
            state.0[bit / 128][bit / 8 % 16] |= 1 << (bit % 8);
        }
        index += 1;
    }
    state
}

impl Node for State {
    type Grid = Grid;
    const BLANK: State = State::OPEN;

    #[inline(always)]
    fn set_to<S: Simd>(&mut self, simd: S, puzzle: &Grid) {
        *self = State::of(simd, puzzle);
    }

    /// Writes the digits of a solved state, in which the two triads of a cell have one digit in common.
    #[inline(always)]
    fn write_solution<S: Simd>(&self, simd: S, grid: &mut Grid) {
        // A band is written as its cells 0 to 15, from the low half of a vector, and 11 to 26.
        const fn by_cell(by_row: [u8; 3], by_column: [u8; 9]) -> [u8; 32] {
            let cells = table!(32, |at| if at < 16 { at } else { at - 5 });
            table!(32, |at| by_row[cells[at] / 9] + by_column[cells[at] % 9])
        }
        // A mask without a bit is digit 9.
        let low = twice(simd, &[9, 1, 2, 0, 3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0]);
        let high = twice(simd, &[9, 5, 6, 0, 7, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0, 0]);
        each!(band < 3 {
            let quarter = twice(simd, &self.0[band]);
            let rows = quarter.swizzle_dyn_within_blocks(const { by_cell([0, 1, 2], [0, 0, 0, 3, 3, 3, 6, 6, 6]) });
            let columns = bytes_where(simd, 0x1FF).select(twice(simd, &self.0[3]), quarter);
            let order = u8x32::simd_from(simd, const { by_cell([0; 3], [9, 10, 11, 12, 13, 14, 0, 1, 2]) })
                + u8x32::simd_from(simd, const { by_cell([0; 3], [0, 0, 0, 0, 0, 0, 3, 3, 3]) }) * band as u8;
            let masks = rows & columns.swizzle_dyn_within_blocks(order);
            let digits = low.swizzle_dyn_within_blocks(masks & 15).min(high.swizzle_dyn_within_blocks(masks >> 4));
            let (front, back) = digits.split();
            front.store_slice(&mut grid.0[27 * band..][..16]);
            back.store_slice(&mut grid.0[27 * band + 11..][..16]);
        });
    }

    fn unite<'a>(states: impl Iterator<Item = &'a State>, masks: &mut [u16]) {
        let mut union = State([[0; 16]; 4]);
        for state in states {
            union
                .0
                .as_flattened_mut()
                .iter_mut()
                .zip(state.0.as_flattened())
                .for_each(|(all, own)| *all |= own);
        }
        masks.iter_mut().zip(CODES).for_each(|(mask, code)| *mask = union.digits(code.into()));
    }
}

impl State {
    /// Every digit in every triad.
    pub const OPEN: State = State([[0xFF; 16]; 4]);

    /// The code of the cell to guess in, which the last round has chosen.
    #[inline(always)]
    pub fn chosen(&self) -> usize {
        self.0[0][GUESS_BIT / 8].into()
    }

    /// The digits that both triads of a cell may hold, a bit each.
    #[inline(always)]
    pub fn digits(&self, code: usize) -> u16 {
        let Place { bytes, nines, .. } = PLACES[code];
        let byte = |at: u8| self.0.as_flattened()[usize::from(at % 64)];
        let last = u64::from_le_bytes(self.0[3].as_chunks().0[1]);
        u16::from(byte(bytes[0]) & byte(bytes[1])) | ((last >> nines[0] & last >> nines[1] & 1) as u16) << 8
    }

    /// The state in which a digit has no other cell in this one's box.
    #[inline(always)]
    pub fn with<S: Simd>(&self, simd: S, code: usize, digit: usize) -> State {
        self.without(simd, [&OTHER_TRIADS[usize::from(PLACES[code].cell)]], digit)
    }

    /// The states in which a digit is not in a cell, but in one of some other `places` of its box, which are bits in
    /// reading order. It may take two: the digit is in another row, or it is in this row and another column.
    #[inline(always)]
    pub fn elsewhere<S: Simd>(
        &self,
        simd: S,
        cell: usize,
        digit: usize,
        places: u32,
    ) -> (State, Option<State>) {
        let code = usize::from(CODES[cell]);
        let (triads, row, column) = (&TRIADS[code / 16], code & 3, code >> 2 & 3);
        let (in_row, in_column) = (places & 0o7 << (3 * row) != 0, places & 0o111 << column != 0);
        let first = self.without(simd, [&triads[if in_row & !in_column { 3 + column } else { row }]], digit);
        let rest = [&triads[3 + column], &triads[[1, 2, 0, 0][row]], &triads[[2, 0, 1, 0][row]]];
        (first, if in_row & in_column { Some(self.without(simd, rest, digit)) } else { None })
    }

    /// Takes a digit from some sets of triads.
    #[inline(always)]
    fn without<S: Simd, const N: usize>(&self, simd: S, triads: [&State; N], digit: usize) -> State {
        let mut state = *self;
        each!(i < 4 {
            let mut struck = u8x16::splat(simd, 0);
            for set in triads {
                struck |= u8x16::simd_from(simd, set.0[i]);
            }
            struck &= u8x16::simd_from(simd, OF_DIGIT[digit].0[i]);
            state.0[i] = *(u8x16::simd_from(simd, self.0[i]) & !struck);
        });
        state
    }

    /// Takes each clue's digit from the other triads of its box. The sweeps do the rest.
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, puzzle: &Grid) -> State {
        // The low half of each vector has the digits 1 to 8 that are no clues. In the high half, it is digit 9.
        let mut not_given = [0xFF; 32];
        each!(digit < 8 { not_given[digit + 1] = !(1 << digit) });
        not_given[16 + 9] = 0;
        let not_given = u8x32::simd_from(simd, not_given);
        let (mut state, mut last, mut nines) = (State::OPEN, not_given, 0);
        each!(band < 3 {
            // Cells 0 to 15 of the band, 9 to 24, and 11 to 26.
            let mut cells = [not_given; 3];
            each!(i < 3 {
                cells[i] = not_given.swizzle_dyn_within_blocks(twice(simd, &puzzle.0[27 * band + [0, 9, 11][i]..]));
            });
            let [front, middle, back] = cells;
            // Step 1: the digits that a triad has no clue of. The row triads of a box end up in the bytes
            // (0, 9, 7), (3, 12, 10) or (6, 4, 13), and the column triads in bytes 0 to 8.
            let in_front = front & front.slide_within_blocks::<1>(front) & front.slide_within_blocks::<2>(front);
            let in_back = back & back.slide_within_blocks::<1>(back) & back.slide_within_blocks::<2>(back);
            let rows = bytes_where(simd, 0b0010_0100_1001_0000).select(in_back, in_front);
            let columns = front & middle & back.slide_within_blocks::<7>(back);
            // Step 2: a triad may hold the digits that the two others of its trio have no clue of.
            let rows = shuffle(rows, [9, 7, 0, 12, 10, 3, 4, 13, 6, 0, 0, 0, 0, 0, 0, 0])
                & shuffle(rows, [7, 0, 9, 10, 3, 12, 13, 6, 4, 0, 0, 0, 0, 0, 0, 0]);
            let columns = shuffle(columns, [7, 8, 6, 7, 8, 6, 7, 8, 6, 1, 2, 0, 4, 5, 3, 0])
                & shuffle(columns, [8, 6, 7, 8, 6, 7, 8, 6, 7, 2, 0, 1, 5, 3, 4, 0]);
            // Step 3: put them in their places.
            let quarter = bytes_where(simd, 0x1FF).select(rows, columns);
            last = if band == 0 { columns } else { bytes_where(simd, 7 << (3 * band)).select(columns, last) };
            state.0[band] = *quarter.split().0;
            nines |= (high_bits(quarter) & 0x7FFF) << (15 * band);
        });
        nines |= high_bits(last) << 45;
        state.0[3] = *last.split().0;
        let ninth_byte = u64::from(state.0[3][8]);
        state.0[3][8..].copy_from_slice(&(nines << 8 | ninth_byte).to_le_bytes());
        state
    }
}

/// Sixteen bytes, in both halves of a vector.
#[inline(always)]
fn twice<S: Simd>(simd: S, bytes: &[u8]) -> u8x32<S> {
    u8x32::block_splat(u8x16::from_slice(simd, &bytes[..16]))
}

#[inline(always)]
fn shuffle<S: Simd>(bytes: u8x32<S>, order: Quarter) -> u8x32<S> {
    bytes.swizzle_dyn_within_blocks(twice(bytes.simd, &order))
}

/// Selects the same bytes in both halves of a vector.
#[inline(always)]
fn bytes_where<S: Simd>(simd: S, set: u16) -> fearless_simd::mask8x32<S> {
    let mut bytes = [0; 16];
    each!(i < 16 { bytes[i] = (set >> i & 1) as u8 });
    twice(simd, &bytes).simd_eq(1)
}

/// The top bit of each byte in the high half of a vector.
#[inline(always)]
fn high_bits<S: Simd>(bytes: u8x32<S>) -> u64 {
    bytes.bitcast::<fearless_simd::i8x32<S>>().simd_lt(0).to_bitmask() >> 16
}
