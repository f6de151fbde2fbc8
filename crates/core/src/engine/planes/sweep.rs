//! Deduction in all lanes at once. A *sweep* visits the nine boxes in turn, and each sees what the last one found.
//!
//! A visit has three steps:
//!
//! 1. **Across boxes.** A digit can stay in a triad only if the two other boxes of the band or stack can hold it in
//!    the two other lines. This covers all that rows and columns say, locked candidates included. A digit that is
//!    left with one row triad and one column triad is *placed*, where the two cross.
//! 2. **Cells.** A cell's candidates are the digits that both its triads may hold. They are counted, not stored.
//! 3. **Within the box.** A digit that is not placed loses the triads in which it has no free cell. One that is the
//!    only candidate of a cell loses all other triads. A triad that three digits need is *crowded*, and loses the rest.
//!
//! [`narrow`] takes all three steps. [`survey`] takes the first two, and tells how each lane stands.

use super::board::{Board, Nine, Plane, no_lanes};
use super::state::{COLUMNS, ROWS, bit_of};
use crate::engine::each;
use crate::table::table;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

/// Boxes that follow each other share no line, so the CPU can start on one before the last is done.
const ORDER: [usize; 9] = [0, 4, 8, 1, 5, 6, 2, 3, 7];

/// For each box, the two others of its band, and the two others of its stack.
pub(super) const BESIDE: [[usize; 4]; 9] =
    table!(9, |at| [at / 3 * 3 + (at + 1) % 3, at / 3 * 3 + (at + 2) % 3, (at + 3) % 9, (at + 6) % 9]);

/// For each box and direction, the first byte of the trio in a state.
static STARTS: [[u8; 2]; 9] = table!(9, |place| table!(2, |way| (bit_of(place, way, 0, 0) / 8) as u8));

/// The planes of the three row triads or column triads of a box, by line and digit.
type Trio<S> = [Nine<S>; 3];

/// What the last sweep saw of each cell, by box and then in reading order.
pub(super) struct Findings<S: Simd> {
    /// It has several candidates, and none of them is placed.
    pub open: [[Plane<S>; 9]; 9],
    /// It is open and has two. Only [`survey`] tells.
    pub pair: [[Plane<S>; 9]; 9],
}

impl<S: Simd> Findings<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Findings { open: [[no_lanes(simd); 9]; 9], pair: [[no_lanes(simd); 9]; 9] }
    }
}

/// Sets of lanes, by what holds of their grids.
pub(super) struct Survey<S: Simd> {
    /// No contradiction was seen. If it is filled too, it is a solution.
    pub sound: Plane<S>,
    /// Every cell has a placed digit.
    pub filled: Plane<S>,
    /// Some cell is open.
    pub open: Plane<S>,
    /// Two or more cells have ceased to be open since the sweep before.
    pub progressing: Plane<S>,
}

/// One sweep. Crowded triads are dear to find, so only some sweeps look for them.
#[inline(never)]
#[simd]
pub(super) fn narrow<S: Simd, const CROWDED: bool>(simd: S, board: &mut Board<S>, found: &mut Findings<S>) {
    let (zero, planes, digits) = (no_lanes(simd), board.planes(), digits::<S>());
    let [unplaced, several, filled, loose @ ..]: &[_; 5] =
        planes.last_chunk().expect("a board has scratch memory");
    for place in ORDER {
        let [rows, columns] = trios::<S>(planes, place);
        let mut crowded = [[zero; 3]; 2];
        if CROWDED {
            each!(way < 2 {
                // The triads that one digit needs, and two, and three.
                let mut needed = [[zero; 3]; 3];
                for digit in 0..digits {
                    let lines = match_lines::<S>([rows, columns][way], digit);
                    let is_loose = two_of(lines);
                    loose[way][digit].set(is_loose);
                    if way == COLUMNS {
                        unplaced[digit].set(is_loose | loose[ROWS][digit].get());
                    }
                    each!(i < 3 { needed[i] = tally(needed[i], lines[i] & !is_loose) });
                }
                each!(i < 3 { crowded[way][i] = needed[i][2] });
            });
        } else {
            match_box(simd, [rows, columns], unplaced, digits);
        }

        each!(i < 3 {
            let cells = count_cells(simd, [rows[0], columns[0]], unplaced, i);
            each!(j < 3 {
                let ([_, two, _], full) = cells[j];
                filled[3 * i + j].set(full);
                several[3 * i + j].set(two);
                found.open[place][3 * i + j] = two & !full;
            });
        });

        for digit in 0..digits {
            let (r, c) = (get::<S>(rows[0], digit), get::<S>(columns[0], digit));
            let is_unplaced = unplaced[digit].get();
            let (mut free, mut forced) = ([[zero; 3]; 2], [[zero; 3]; 2]);
            each!(i < 3 {
                each!(j < 3 {
                    let here = r[i] & c[j];
                    let usable = here & !(filled[3 * i + j].get() & is_unplaced);
                    let alone = here & !several[3 * i + j].get();
                    (free[ROWS][i], free[COLUMNS][j]) = (free[ROWS][i] | usable, free[COLUMNS][j] | usable);
                    (forced[ROWS][i], forced[COLUMNS][j]) = (forced[ROWS][i] | alone, forced[COLUMNS][j] | alone);
                });
            });
            each!(way < 2 {
                each!(i < 3 {
                    free[way][i] &= !(forced[way][(i + 1) % 3] | forced[way][(i + 2) % 3]);
                    if CROWDED {
                        free[way][i] &= !(crowded[way][i] & loose[way][digit].get());
                    }
                });
            });
            set::<S>(rows[0], digit, free[ROWS]);
            set::<S>(columns[0], digit, free[COLUMNS]);
        }
    }
}

/// The last sweep of a round.
#[inline(never)]
#[simd]
pub(super) fn survey<S: Simd>(simd: S, board: &mut Board<S>, found: &mut Findings<S>) -> Survey<S> {
    let (zero, planes, digits) = (no_lanes(simd), board.planes(), digits::<S>());
    let unplaced = planes.last().expect("a board has scratch memory");
    let (mut sound, mut filled, mut any_open, mut closed) = (!zero, !zero, zero, [zero; 3]);
    for place in ORDER {
        let [rows, columns] = trios::<S>(planes, place);
        // Unplaced digits and filled cells make nine, unless two digits share a cell or one has none.
        // The parity of the sum shows nearly all such faults, and a box with one can never be filled.
        let mut parity = match_box(simd, [rows, columns], unplaced, digits);
        each!(i < 3 {
            let cells = count_cells(simd, [rows[0], columns[0]], unplaced, i);
            each!(j < 3 {
                let ([one, two, three], full) = cells[j];
                let open = two & !full;
                closed = tally(closed, found.open[place][3 * i + j] & !open);
                (found.open[place][3 * i + j], found.pair[place][3 * i + j]) = (open, open & !three);
                (sound, filled, any_open, parity) = (sound & one, filled & full, any_open | open, parity ^ full);
            });
        });
        sound &= parity;
    }
    Survey { sound, filled, open: any_open, progressing: closed[1] }
}

/// Nine, hidden from the compiler. Unrolled, the loops over the digits spill registers and outgrow the CPU's cache
/// of decoded instructions.
#[inline(always)]
fn digits<S: Simd>() -> usize {
    if Plane::<S>::LEN == 64 { 9 } else { std::hint::black_box(9).clamp(1, 9) }
}

/// For each direction, a box's own trio and those of the two boxes that share its lines.
#[inline(always)]
fn trios<S: Simd>(planes: &[Nine<S>], place: usize) -> [[&Trio<S>; 3]; 2] {
    let trio = |of: usize, way: usize| {
        planes[STARTS[of][way].into()..].first_chunk().expect("a trio is on the board")
    };
    let [left, right, above, below] = BESIDE[place];
    [
        [trio(place, ROWS), trio(left, ROWS), trio(right, ROWS)],
        [trio(place, COLUMNS), trio(above, COLUMNS), trio(below, COLUMNS)],
    ]
}

/// Step 1 for one digit and direction. Returns the triads that it keeps.
#[inline(always)]
fn match_lines<S: Simd>([own, p, q]: [&Trio<S>; 3], digit: usize) -> [Plane<S>; 3] {
    let (mut lines, p, q) = (get::<S>(own, digit), get::<S>(p, digit), get::<S>(q, digit));
    each!(i < 3 { lines[i] &= (p[(i + 1) % 3] & q[(i + 2) % 3]) | (p[(i + 2) % 3] & q[(i + 1) % 3]) });
    set::<S>(own, digit, lines);
    lines
}

/// Step 1 for a box. Notes which digits are unplaced, and returns the parity of their number.
#[inline(always)]
fn match_box<S: Simd>(simd: S, trios: [[&Trio<S>; 3]; 2], unplaced: &Nine<S>, digits: usize) -> Plane<S> {
    let mut parity = no_lanes(simd);
    for (digit, unplaced) in unplaced[..digits].iter().enumerate() {
        let is_unplaced =
            two_of(match_lines::<S>(trios[ROWS], digit)) | two_of(match_lines::<S>(trios[COLUMNS], digit));
        unplaced.set(is_unplaced);
        parity ^= is_unplaced;
    }
    parity
}

/// Step 2 for one row of a box: each cell's [`tally`] of candidates, and whether one of them is placed.
#[inline(always)]
fn count_cells<S: Simd>(
    simd: S,
    [rows, columns]: [&Trio<S>; 2],
    unplaced: &Nine<S>,
    row: usize,
) -> [([Plane<S>; 3], Plane<S>); 3] {
    let zero = no_lanes(simd);
    let mut cells = [([zero; 3], zero); 3];
    for digit in 0..9 {
        let (r, c) = (rows[row][digit].get(), get::<S>(columns, digit));
        let is_unplaced = unplaced[digit].get();
        each!(j < 3 { cells[j] = (tally(cells[j].0, r & c[j]), cells[j].1 | (r & c[j] & !is_unplaced)) });
    }
    cells
}

/// Counts up to three: the lanes with at least one, two and three. The compiler drops what nobody reads.
#[inline(always)]
fn tally<S: Simd, P: SimdInt<S>>([one, two, three]: [P; 3], more: P) -> [P; 3] {
    [one | more, two | (one & more), three | (two & more)]
}

#[inline(always)]
fn two_of<S: Simd, P: SimdInt<S>>([a, b, c]: [P; 3]) -> P {
    (a & b) | (c & (a | b))
}

#[inline(always)]
fn get<S: Simd>(trio: &Trio<S>, digit: usize) -> [Plane<S>; 3] {
    [trio[0][digit].get(), trio[1][digit].get(), trio[2][digit].get()]
}

#[inline(always)]
fn set<S: Simd>(trio: &Trio<S>, digit: usize, lines: [Plane<S>; 3]) {
    each!(i < 3 { trio[i][digit].set(lines[i]) });
}
