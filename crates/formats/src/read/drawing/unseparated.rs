//! Finds where grids start in a *run*: grids that have nothing between them.
//!
//! In a 9x9 file, one normally starts every nine rows, which is called being *in step*. After a missing or extra row, the
//! nines are made of two puzzles each. One such nine often repeats no clue, but eight in a row seldom do. So
//! at a grid that repeats a clue, each length that it could have is judged by the eight grids that would
//! follow. If the best length is not nine, the row may have been lost in an earlier grid that happened to
//! look right. Every grid that reads well both ways is then in doubt, and is reported.

use super::frame::{Frame, GridRow, is_clean, long_block};

/// How many grids are looked at for a fault, and how many after it.
const AHEAD: usize = 8;

pub(super) fn lookahead(side: usize) -> usize {
    side * (2 * AHEAD + 1)
}

/// The frame of the first grid of a run.
pub(super) fn frame(rows: &[GridRow]) -> Frame {
    let side = rows[0].side();
    let rows = &rows[..rows.len().min(lookahead(side))];
    let end = rows[1..].iter().position(GridRow::ends_run).map_or(rows.len(), |at| at + 1);
    let run = Run(&rows[..end], side);
    let whole = Frame { len: end.min(side), is_in_run: true, ..Frame::default() };
    // A gap at a multiple of the side shows that no row is missing above it, so the search ends there.
    let mut starts =
        (0..AHEAD).map(|grid| side * grid).take_while(|&start| start == 0 || !run.is_marked(start));
    let Some(fault) = starts.find(|&start| !run.is_good(start)) else { return whole };
    match run.len_of(fault) {
        len if len == side => whole,
        len if fault == 0 => Frame { len, ..whole },
        len => Frame {
            is_doubtful: 2 * len > side && (len..fault + len).step_by(side).all(|start| run.is_good(start)),
            ..whole
        },
    }
}

/// Rows up to the next title, or as many as are looked at, and the side of their grids.
struct Run<'a>(&'a [GridRow], usize);

impl Run<'_> {
    /// Whether a gap or the end comes before this row.
    fn is_marked(&self, at: usize) -> bool {
        self.0.get(at).map_or(at == self.0.len(), |row| row.gap > 0)
    }

    fn is_good(&self, start: usize) -> bool {
        is_clean(self.0, start) && self.0[start + 1..start + self.1].iter().all(GridRow::is_joined)
    }

    /// How many of the grids from `start` on are good. Those past the end are, if it comes in step.
    fn score(&self, start: usize) -> usize {
        let ends_in_step = self.0.len().checked_sub(start).is_some_and(|left| left % self.1 == 0);
        let is_good = |&start: &usize| self.is_good(start) || (ends_in_step && start >= self.0.len());
        (start..).step_by(self.1).take(AHEAD).filter(is_good).count()
    }

    /// The length of the grid at `start`. It takes clear evidence to leave the step.
    fn len_of(&self, start: usize) -> usize {
        let side = self.1;
        let usual = self.score(start + side);
        // If every grid is clean as it is, a gap inside this one is a stray, such as a page break.
        if usual + 2 >= AHEAD && (0..=AHEAD).all(|grid| is_clean(self.0, start + side * grid)) {
            return side;
        }
        let marked = (1..long_block(side)).filter(|len| self.is_marked(start + len));
        // Where no gap speaks for a length, the nearest is the likeliest.
        let unmarked = (0..=side / 2).flat_map(|off| [side - off, side + off]);
        let mut best = (side, usual);
        for len in marked.chain(unmarked) {
            let score = self.score(start + len);
            if score > best.1 && (score == AHEAD || score > usual + 2) {
                best = (len, score);
            }
        }
        best.0
    }
}
