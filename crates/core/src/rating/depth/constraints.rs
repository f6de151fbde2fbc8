//! What is left of a puzzle, as an exact cover: numbered candidates, in groups of which one member is true.
//!
//! A candidate is in four groups: that of its cell, and those of its digit in its row, column and box.
//! A naked single and a hidden single are then the same thing, the last member of a group.

use crate::bits::Ones;
use crate::grid::{Grid, UNITS_OF};

/// No puzzle with one solution has more candidates.
///
/// It has 17 clues or more, of 8 digits or more. A digit with `k` clues has at most `(9 - k)²` places, and
/// one with none at most the 64 open cells. The sum is highest when one digit has all its nine clues.
pub const MAX_CANDIDATES: usize = 8 * 64;

/// The 81 cells, then each digit's 27 units.
const GROUPS: usize = 81 + 9 * 27;

/// The candidates and groups of a board.
pub(super) struct Constraints {
    /// The number of candidates.
    pub candidates: usize,
    /// The candidates that are not the solution's, a bit each.
    pub wrong: [u64; MAX_CANDIDATES / 64],
    members: [[u16; 9]; GROUPS],
    /// The groups of each size, as indices into `members`. Loops over groups of one size can be unrolled.
    by_size: [[u16; GROUPS]; 10],
    of_size: [usize; 10],
}

impl Constraints {
    /// Takes the cells in which each digit is a candidate.
    #[inline(always)]
    pub fn new(bitboards: &[u128; 9], solution: &Grid) -> Constraints {
        let mut this = Constraints {
            candidates: 0,
            wrong: [0; _],
            members: [[0; _]; _],
            by_size: [[0; _]; _],
            of_size: [0; _],
        };
        let mut sizes = [0u8; GROUPS];
        for (digit, &cells) in bitboards.iter().enumerate() {
            for cell in Ones(cells) {
                let candidate = this.candidates;
                this.candidates += 1;
                let wrong = usize::from(solution.0[cell]) != digit + 1;
                this.wrong[candidate / 64] |= u64::from(wrong) << (candidate % 64);
                let [row, column, in_box] = UNITS_OF[cell].map(|unit| 81 + 27 * digit + usize::from(unit));
                for group in [cell, row, column, in_box] {
                    this.members[group][usize::from(sizes[group])] = candidate as u16;
                    sizes[group] += 1;
                }
            }
        }
        for (group, size) in (0..).zip(sizes.map(usize::from)) {
            this.by_size[size][this.of_size[size]] = group;
            this.of_size[size] += 1;
        }
        debug_assert_eq!(this.of_size[1], 0, "the board has a single");
        this
    }

    /// The members of each group that has `size` of them.
    #[inline(always)]
    pub fn groups(&self, size: usize) -> impl Iterator<Item = &[u16]> {
        let groups = &self.by_size[size][..self.of_size[size]];
        groups.iter().map(move |&group| &self.members[usize::from(group)][..size])
    }
}
