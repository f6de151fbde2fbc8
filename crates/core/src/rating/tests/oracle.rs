//! The definitions of rating and depth, written out plainly, for the fast code to be tested against.
//!
//! It takes one step at a time, always the easiest, and shares no code with the rest of the module.

use crate::grid::{Grid, UNITS, box_of};
use std::array::from_fn;
use std::ops::Range;

/// The rating in tenths, and whether what the techniques leave needs trials within trials.
pub fn tenths(puzzle: &Grid) -> (u8, bool) {
    let mut marks = Marks::new(puzzle);
    let mut hardest = 0;
    while !marks.is_full() {
        let Some((tenths, step)) = marks.easiest_step() else {
            return (45, !(marks.survives(1) && marks.is_full()));
        };
        hardest = hardest.max(tenths);
        match step {
            Step::Place(cell, digit) => marks.place(cell, digit),
            Step::Eliminate(candidates) => candidates.iter().for_each(|&(c, d)| marks.eliminate(c, d)),
        }
    }
    (hardest, false)
}

/// The depth of trial and error, up to 3.
pub fn depth(puzzle: &Grid) -> u8 {
    let mut marks = Marks::new(puzzle);
    (0..3).find(|&depth| marks.survives(depth) && marks.is_full()).unwrap_or(3)
}

/// The wrong candidates that are left after each of three rounds of trials, added up.
pub fn resistance(puzzle: &Grid) -> u16 {
    let mut marks = Marks::new(puzzle);
    let mut round = || {
        let board = marks;
        for (cell, digit) in (0..81).flat_map(|cell| members(board.open[cell]).map(move |d| (cell, d))) {
            let mut trial = board;
            trial.place(cell, digit);
            if !trial.survives_singles() {
                marks.eliminate(cell, digit);
            }
        }
        marks.open.iter().map(|digits| digits.count_ones().saturating_sub(1) as u16).sum::<u16>()
    };
    round() + round() + round()
}

/// A cell and a digit, from 0.
type Candidate = (usize, usize);

enum Step {
    Place(usize, usize),
    Eliminate(Vec<Candidate>),
}

fn unit(index: usize) -> [usize; 9] {
    UNITS[index].map(usize::from)
}

fn sees(a: usize, b: usize) -> bool {
    a != b && (a / 9 == b / 9 || a % 9 == b % 9 || box_of(a) == box_of(b))
}

fn members(set: u16) -> impl Iterator<Item = usize> + Clone {
    (0..9).filter(move |member| set >> member & 1 != 0)
}

/// The subsets of `size` among nine `sets`: which sets they are, and their union.
fn subsets(sets: [u16; 9], size: u32) -> impl Iterator<Item = (u16, u16)> {
    (0..512u16)
        .filter(move |chosen| chosen.count_ones() == size && members(*chosen).all(|i| sets[i] != 0))
        .map(move |chosen| (chosen, members(chosen).fold(0, |union, i| union | sets[i])))
        .filter(move |(_, union)| union.count_ones() == size)
}

#[derive(Clone, Copy)]
struct Marks {
    /// The candidates of each cell; none once it is filled.
    open: [u16; 81],
    /// The digit of each filled cell, as a set.
    filled: [u16; 81],
}

impl Marks {
    fn new(puzzle: &Grid) -> Marks {
        let mut marks = Marks { open: [0x1FF; 81], filled: [0; 81] };
        for (cell, &clue) in puzzle.0.iter().enumerate().filter(|&(_, &clue)| clue != 0) {
            marks.place(cell, usize::from(clue) - 1);
        }
        marks
    }

    fn is_full(&self) -> bool {
        !self.filled.contains(&0)
    }

    fn has(&self, cell: usize, digit: usize) -> bool {
        self.open[cell] >> digit & 1 != 0
    }

    fn places(&self, cells: [usize; 9], digit: usize) -> u16 {
        (0..9).map(|place| u16::from(self.has(cells[place], digit)) << place).sum()
    }

    fn eliminate(&mut self, cell: usize, digit: usize) {
        self.open[cell] &= !(1 << digit);
    }

    fn place(&mut self, cell: usize, digit: usize) {
        (self.open[cell], self.filled[cell]) = (0, 1 << digit);
        for peer in [cell / 9, 9 + cell % 9, 18 + box_of(cell)].map(unit).as_flattened() {
            self.eliminate(*peer, digit);
        }
    }

    /// Solves as far as trials of `depth` go, and says whether that met no contradiction.
    fn survives(&mut self, depth: u8) -> bool {
        loop {
            if !self.survives_singles() {
                return false;
            }
            if depth == 0 {
                return true;
            }
            let before = self.open;
            for (cell, digit) in (0..81).flat_map(|cell| members(before[cell]).map(move |d| (cell, d))) {
                let mut trial = *self;
                trial.place(cell, digit);
                if !trial.survives(depth - 1) {
                    self.eliminate(cell, digit);
                }
            }
            if self.open == before {
                return true;
            }
        }
    }

    fn survives_singles(&mut self) -> bool {
        loop {
            let before = self.open;
            for cell in 0..81 {
                if self.open[cell] | self.filled[cell] == 0 {
                    return false;
                }
                if self.open[cell].is_power_of_two() {
                    self.place(cell, self.open[cell].trailing_zeros() as usize);
                }
            }
            for cells in (0..27).map(unit) {
                let (mut once, mut twice, mut filled) = (0, 0, 0);
                for cell in cells {
                    twice |= once & self.open[cell];
                    once |= self.open[cell];
                    filled |= self.filled[cell];
                }
                if once | filled != 0x1FF {
                    return false;
                }
                if let Some(cell) = cells.into_iter().find(|&cell| self.open[cell] & !twice != 0) {
                    self.place(cell, (self.open[cell] & !twice).trailing_zeros() as usize);
                }
            }
            if self.open == before {
                return true;
            }
        }
    }

    fn easiest_step(&self) -> Option<(u8, Step)> {
        type Search = fn(&Marks) -> Option<Step>;
        let scale: [(u8, Search); 18] = [
            (10, Marks::last_cell),
            (12, |marks| marks.hidden_single(18..27)),
            (15, |marks| marks.hidden_single(0..18)),
            (17, |marks| marks.locked(18..27, 0..18, true)),
            (19, |marks| marks.locked(0..18, 18..27, true)),
            (20, |marks| marks.hidden_subset(2, true)),
            (23, Marks::naked_single),
            (25, |marks| marks.hidden_subset(3, true)),
            (26, |marks| marks.locked(18..27, 0..18, false)),
            (28, |marks| marks.locked(0..18, 18..27, false)),
            (30, |marks| marks.naked_subset(2)),
            (32, |marks| marks.fish(2)),
            (34, |marks| marks.hidden_subset(2, false)),
            (36, |marks| marks.naked_subset(3)),
            (38, |marks| marks.fish(3)),
            (40, |marks| marks.hidden_subset(3, false)),
            (42, |marks| marks.wing(2)),
            (44, |marks| marks.wing(3)),
        ];
        scale.into_iter().find_map(|(tenths, search)| Some((tenths, search(self)?)))
    }

    /// The step that eliminates those of `candidates` that are still there, if any is.
    fn eliminating(&self, candidates: impl Iterator<Item = Candidate>) -> Option<Step> {
        let present: Vec<_> = candidates.filter(|&(cell, digit)| self.has(cell, digit)).collect();
        (!present.is_empty()).then_some(Step::Eliminate(present))
    }

    /// The step that places `digit`, if exactly one of `cells` has it.
    fn only_place(&self, cells: impl Iterator<Item = usize>, digit: usize) -> Option<Step> {
        let mut places = cells.filter(|&cell| self.has(cell, digit));
        places.next().filter(|_| places.next().is_none()).map(|cell| Step::Place(cell, digit))
    }

    fn last_cell(&self) -> Option<Step> {
        let open = |index: &usize| unit(*index).iter().filter(|&&cell| self.filled[cell] == 0).count();
        self.hidden_single((0..27).filter(|index| open(index) == 1))
    }

    fn hidden_single(&self, mut units: impl Iterator<Item = usize>) -> Option<Step> {
        units.find_map(|index| (0..9).find_map(|digit| self.only_place(unit(index).into_iter(), digit)))
    }

    fn naked_single(&self) -> Option<Step> {
        let cell = (0..81).find(|&cell| self.open[cell].is_power_of_two())?;
        members(self.open[cell]).next().map(|digit| Step::Place(cell, digit))
    }

    /// A digit's places in one of the `bases` all lie in one of the `covers`.
    fn locked(&self, bases: Range<usize>, covers: Range<usize>, direct: bool) -> Option<Step> {
        let crosses = |a: usize, b: usize| unit(a).iter().filter(|cell| unit(b).contains(cell)).count() == 3;
        let pairs = bases.clone().flat_map(|base| covers.clone().map(move |cover| (base, cover)));
        pairs.filter(|&(base, cover)| crosses(base, cover)).find_map(|(base, cover)| {
            let outside = |index| unit(index).into_iter().filter(|cell| !unit(cover).contains(cell));
            let mut locked = (0..9).filter(|&digit| {
                self.places(unit(base), digit) != 0 && !outside(base).any(|cell| self.has(cell, digit))
            });
            locked.find_map(|digit| {
                if direct {
                    let mut others =
                        bases.clone().filter(|&other| other / 9 == base / 9 && crosses(other, cover));
                    others.find_map(|other| self.only_place(outside(other), digit))
                } else {
                    let rest = unit(cover).into_iter().filter(|cell| !unit(base).contains(cell));
                    self.eliminating(rest.map(|cell| (cell, digit)))
                }
            })
        })
    }

    fn naked_subset(&self, size: u32) -> Option<Step> {
        (0..27).map(unit).find_map(|cells| {
            subsets(cells.map(|cell| self.open[cell]), size).find_map(|(places, digits)| {
                self.eliminating(members(!places).flat_map(|p| members(digits).map(move |d| (cells[p], d))))
            })
        })
    }

    fn hidden_subset(&self, size: u32, direct: bool) -> Option<Step> {
        (0..27).map(unit).find_map(|cells| {
            subsets(from_fn(|digit| self.places(cells, digit)), size).find_map(|(digits, places)| {
                let mut others = members(!digits);
                if direct {
                    others.find_map(|digit| self.only_place(members(!places).map(|p| cells[p]), digit))
                } else {
                    self.eliminating(others.flat_map(|d| members(places).map(move |p| (cells[p], d))))
                }
            })
        })
    }

    fn fish(&self, size: u32) -> Option<Step> {
        (0..9).flat_map(|digit| [(digit, 0), (digit, 9)]).find_map(|(digit, first_line)| {
            let line = |index| unit(first_line + index);
            subsets(from_fn(|index| self.places(line(index), digit)), size).find_map(|(lines, places)| {
                let others = members(!lines).map(line);
                self.eliminating(others.flat_map(|cells| members(places).map(move |p| (cells[p], digit))))
            })
        })
    }

    /// An XY-wing if the pivot has 2 candidates, an XYZ-wing if it has 3.
    fn wing(&self, in_pivot: u32) -> Option<Step> {
        let with = |count| (0..81).filter(move |&cell| self.open[cell].count_ones() == count);
        with(in_pivot).find_map(|pivot| {
            let pincers = || with(2).filter(|&cell| sees(cell, pivot));
            pincers().flat_map(|a| pincers().map(move |b| (a, b))).find_map(|(a, b)| {
                let (z, xy) = (self.open[a] & self.open[b], self.open[a] ^ self.open[b]);
                if !z.is_power_of_two() || self.open[pivot] & !z != xy {
                    return None;
                }
                let holders = [a, b, pivot].into_iter().filter(|&cell| self.open[cell] & z != 0);
                let targets = (0..81).filter(|&cell| holders.clone().all(|holder| sees(cell, holder)));
                self.eliminating(targets.map(|cell| (cell, z.trailing_zeros() as usize)))
            })
        })
    }
}
