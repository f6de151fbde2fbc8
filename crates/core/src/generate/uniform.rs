//! Filled grids, each exactly as likely as any other. What is drawn here is part of every seed's stream.
//!
//! In one band, the three columns of a stack split the nine digits into three sets of three: a *split*. There
//! are 280. A *plan* gives the split of each of the nine boxes, such that every column gets each digit once:
//!
//! ```text
//!                stack 0         stack 1         stack 2       ways to order the digits into rows
//!   top        123|456|789     124|357|689     159|267|348                  n0
//!   middle     457|189|236     ...             ...                          n1
//!   bottom     689|237|145     ...             ...                          n2
//! ```
//!
//! The bands are then independent, so the plan stands for `n0 * n1 * n2` grids. We draw a plan with a chance
//! in proportion to that product, and then each band evenly. So every grid has the same chance.
//!
//! 1. The top's splits are drawn in proportion to `n0`. Up to a relabelling there are only a few *kinds*
//!    of three splits, and all bands of each kind are listed.
//! 2. In each stack, one of the 56 deals gives the middle and the bottom their splits.
//! 3. The plan is accepted with the chance `n1 * n2 / MOST_BANDS²`, about one time in 75. Otherwise back to 1.
//! 4. Each band is drawn from the list of its kind.
//! 5. A random transform at the end makes up for the fixed labels and the fixed order of the columns.

#[cfg(test)]
mod tests;

use super::fill::{Triads, deal};
use crate::bits::Ones;
use crate::equivalence::{ORDERS_OF_THREE, Transform};
use crate::grid::Grid;
use crate::random::Random;
use std::sync::LazyLock;

const SPLITS: usize = 280;
/// No columns can be ordered into more bands.
const MOST_BANDS: usize = 1728;
/// Tickets to a place in [`Tables::first_kind`].
const TICKETS: usize = 4096;

/// A split's place in [`Tables::splits`]. Split 0 is `123|456|789`.
type Split = u16;
/// What each digit becomes.
type Labels = [u8; 9];
/// A band whose columns are known: for each digit, the row that it takes in each stack.
type Band = [[u8; 3]; 9];

struct Tables {
    splits: Vec<Triads>,
    /// For each split and deal, the splits of the middle and the bottom box.
    dealt: Vec<[[Split; 2]; 56]>,
    /// `renamed[a][b]` is what `b` becomes when the digits are relabelled so that `a` becomes split 0.
    renamed: Vec<[Split; SPLITS]>,
    /// `bands[b][c]` counts the bands with the splits 0, `b` and `c`.
    bands: Vec<[u16; SPLITS]>,
    /// `kind_of[b][c]` is the kind of those splits, and the relabelling that turns the kind's own into them.
    kind_of: Vec<[(u8, Labels); SPLITS]>,
    kinds: Vec<Kind>,
    /// Where to start looking for the owner of a ticket.
    first_kind: Vec<u8>,
}

/// The splits of a band that are the same but for a relabelling.
struct Kind {
    splits: [Split; 3],
    bands: Vec<Band>,
    /// It owns the tickets from the end of the kind before up to this: one for each top band of its kind.
    end: usize,
}

static TABLES: LazyLock<Tables> = LazyLock::new(Tables::new);

pub(super) fn uniform_grid(random: &mut Random) -> Grid {
    let tables = &*TABLES;
    let (top, deals) = loop {
        let top = tables.top(random.below(tables.tickets() as u64) as usize);
        let mut dice = random.dice();
        let deals = [dice.roll(56), dice.roll(56), dice.roll(56)];
        if random.below((MOST_BANDS * MOST_BANDS) as u64) < tables.completions(top, deals) {
            break (top, deals);
        }
    };
    let mut grid = Grid::EMPTY;
    let columns = top.map(|split| tables.splits[usize::from(split)]);
    let lower: [_; 3] = std::array::from_fn(|stack| deal(&digits(&columns[stack]), deals[stack]));
    let dealt = |band: usize| (tables.dealt(top, deals, band), lower.map(|pair| [pair.0, pair.1][band]));
    for (cells, (splits, columns)) in grid.0.chunks_mut(27).zip([(top, columns), dealt(0), dealt(1)]) {
        let rows = tables.band(splits, random);
        for (column, digits) in columns.as_flattened().iter().enumerate() {
            for &digit in digits {
                cells[9 * usize::from(rows[usize::from(digit)][column / 3]) + column] = digit + 1;
            }
        }
    }
    Transform::random(random).apply(&grid)
}

fn digits(split: &Triads) -> [u8; 9] {
    std::array::from_fn(|place| split[place / 3][place % 3])
}

impl Tables {
    fn new() -> Tables {
        let sets = || (0..512u16).filter(|set| set.count_ones() == 3);
        let members = |set: u16| {
            let mut members = Ones(set);
            [(); 3].map(|()| members.next().unwrap_or(0) as u8)
        };
        let (mut splits, mut places) = (Vec::new(), vec![0; 1 << 18]);
        for (first, second) in sets().flat_map(|first| sets().map(move |second| (first, second))) {
            let third = 0x1FF & !(first | second);
            if first & second == 0 && first < second && second < third {
                places[usize::from(first) << 9 | usize::from(second)] = splits.len() as Split;
                splits.push([first, second, third].map(members));
            }
        }
        let place = |split: Triads| {
            let [a, b, c] = split.map(|[x, y, z]| 1usize << x | 1 << y | 1 << z);
            let (least, most) = (a.min(b).min(c), a.max(b).max(c));
            places[least << 9 | 0x1FF ^ least ^ most]
        };
        let relabelled = |labels: Labels| -> [Split; SPLITS] {
            std::array::from_fn(|at| place(splits[at].map(|set| set.map(|digit| labels[usize::from(digit)]))))
        };
        let to_first = |split: &Triads| {
            let mut labels = [0; 9];
            (0..).zip(digits(split)).for_each(|(label, digit)| labels[usize::from(digit)] = label);
            relabelled(labels)
        };
        let all_deals = |split: &Triads| -> [[Split; 2]; 56] {
            std::array::from_fn(|way| <[Triads; 2]>::from(deal(&digits(split), way)).map(place))
        };
        // Together these make every relabelling that leaves split 0 as it is.
        let moves = [
            [1, 0, 2, 3, 4, 5, 6, 7, 8],
            [1, 2, 0, 3, 4, 5, 6, 7, 8],
            [3, 4, 5, 0, 1, 2, 6, 7, 8],
            [3, 4, 5, 6, 7, 8, 0, 1, 2],
        ];
        let mut tables = Tables {
            dealt: splits.iter().map(all_deals).collect(),
            renamed: splits.iter().map(to_first).collect(),
            bands: vec![[0; SPLITS]; SPLITS],
            kind_of: vec![[(0, [0; 9]); SPLITS]; SPLITS],
            kinds: Vec::new(),
            first_kind: Vec::new(),
            splits: splits.clone(),
        };
        tables.list_kinds(&moves.map(|labels| (labels, relabelled(labels))));
        tables
    }

    /// Each pair of splits that has no kind yet founds one, and the `moves` lead to the rest of that kind.
    fn list_kinds(&mut self, moves: &[(Labels, [Split; SPLITS])]) {
        let mut end = 0;
        for [b, c] in (0..SPLITS * SPLITS).map(|pair| [pair / SPLITS, pair % SPLITS]) {
            if self.bands[b][c] != 0 {
                continue;
            }
            let (kind, bands) =
                (self.kinds.len() as u8, all_bands(&[0, b, c].map(|split| self.splits[split])));
            let mut pending = vec![(b, c, [0, 1, 2, 3, 4, 5, 6, 7, 8])];
            self.bands[b][c] = bands.len() as u16;
            while let Some((b, c, labels)) = pending.pop() {
                self.kind_of[b][c] = (kind, labels);
                end += bands.len();
                for (step, moved) in moves {
                    let (b, c) = (usize::from(moved[b]), usize::from(moved[c]));
                    if std::mem::replace(&mut self.bands[b][c], bands.len() as u16) == 0 {
                        pending.push((b, c, labels.map(|digit| step[usize::from(digit)])));
                    }
                }
            }
            self.first_kind.resize(end.div_ceil(TICKETS), kind);
            self.kinds.push(Kind { splits: [0, b as Split, c as Split], bands, end });
        }
    }

    fn tickets(&self) -> usize {
        self.kinds.last().map_or(0, |kind| kind.end)
    }

    #[inline]
    fn top(&self, ticket: usize) -> [Split; 3] {
        let mut at = usize::from(self.first_kind[ticket / TICKETS]);
        while self.kinds[at].end <= ticket {
            at += 1;
        }
        self.kinds[at].splits
    }

    /// The splits of the middle band (0) or the bottom band (1).
    #[inline(always)]
    fn dealt(&self, top: [Split; 3], deals: [usize; 3], band: usize) -> [Split; 3] {
        let split = |stack: usize| self.dealt[usize::from(top[stack])][deals[stack]][band];
        [split(0), split(1), split(2)]
    }

    /// The second and third split, once the first is relabelled to be split 0.
    #[inline(always)]
    fn renamed(&self, [a, b, c]: [Split; 3]) -> (usize, usize) {
        let renamed = &self.renamed[usize::from(a)];
        (renamed[usize::from(b)].into(), renamed[usize::from(c)].into())
    }

    /// The ways to fill the middle and the bottom band: `n1 * n2`.
    #[inline]
    fn completions(&self, top: [Split; 3], deals: [usize; 3]) -> u64 {
        let (middle, bottom) =
            (self.renamed(self.dealt(top, deals, 0)), self.renamed(self.dealt(top, deals, 1)));
        u64::from(self.bands[middle.0][middle.1]) * u64::from(self.bands[bottom.0][bottom.1])
    }

    /// One of the bands with these splits, each as likely as any other.
    fn band(&self, splits: [Split; 3], random: &mut Random) -> Band {
        let (b, c) = self.renamed(splits);
        let (kind, labels) = self.kind_of[b][c];
        let (bands, names) =
            (&self.kinds[usize::from(kind)].bands, digits(&self.splits[usize::from(splits[0])]));
        let mut band = Band::default();
        for (rows, label) in bands[random.below(bands.len() as u64) as usize].iter().zip(labels) {
            band[usize::from(names[usize::from(label)])] = *rows;
        }
        band
    }
}

/// The bands that have these columns. A digit takes each row once, and no two digits share a cell.
fn all_bands(stacks: &[Triads; 3]) -> Vec<Band> {
    // For each digit and order of rows, the cells that it takes.
    let mut cells = [[0u32; 6]; 9];
    for (column, digits) in stacks.as_flattened().iter().enumerate() {
        for (&digit, order) in digits.iter().flat_map(|digit| (0..6).map(move |order| (digit, order))) {
            cells[usize::from(digit)][order] |= 1 << (3 * column) << ORDERS_OF_THREE[order][column / 3];
        }
    }
    let mut bands = vec![(Band::default(), 0)];
    for (digit, cells) in cells.iter().enumerate() {
        for (mut band, taken) in std::mem::take(&mut bands) {
            for order in (0..6).filter(|&order| cells[order] & taken == 0) {
                band[digit] = ORDERS_OF_THREE[order];
                bands.push((band, taken | cells[order]));
            }
        }
    }
    bands.into_iter().map(|(band, _)| band).collect()
}
