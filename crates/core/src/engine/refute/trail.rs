//! What is known so far, in what order it was found, and why.

use crate::any_grid::Size;
use crate::bits::Ones;

/// Twice a candidate's number, plus 1 for "struck out". A candidate is numbered `16 * cell + digit - 1`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Literal(u16);

impl Literal {
    pub fn placed(candidate: usize) -> Literal {
        Literal(2 * candidate as u16)
    }

    pub fn is_placed(self) -> bool {
        self.0 & 1 == 0
    }

    pub fn opposite(self) -> Literal {
        Literal(self.0 ^ 1)
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    pub fn candidate(self) -> usize {
        self.index() / 2
    }
}

/// Why a literal holds.
#[derive(Clone, Copy)]
pub(super) enum Reason {
    GivenOrGuessed,
    /// This rival is placed.
    Rival(Literal),
    /// All the other literals of this clause are false.
    Clause(u16),
}

/// Its lists never grow past what `new` reserves.
pub(super) struct Trail {
    size: Size,
    /// The cells of the rows, then of the columns, then of the boxes; and which three of those each cell is in.
    units: Vec<u8>,
    units_of: Vec<[u8; 3]>,
    pub literals: Vec<Literal>,
    /// Whether each literal holds. Of an open candidate's two, neither does.
    holds: Vec<bool>,
    /// For each cell, bit `digit - 1` of the candidates that are not struck out.
    pub masks: Vec<u16>,
    /// The units that have lost a candidate since they were last tested for a shortage.
    pub untested: u64,
    /// For each candidate, the reason and the level of its literal.
    origins: Vec<(Reason, u16)>,
    pub level: u16,
    /// A literal that is false, though it has a reason to hold.
    pub clash: Option<(Literal, Reason)>,
}

impl Trail {
    pub fn new(size: Size) -> Trail {
        let (side, cells) = (size.side(), size.cells());
        let (mut units, mut units_of) = (vec![0; 3 * cells], Vec::with_capacity(cells));
        for cell in 0..cells {
            let [row, column, in_box] = size.units_of(cell);
            let within_box = row % size.box_rows() * size.box_columns() + column % size.box_columns();
            let places = [(row, column), (side + column, row), (2 * side + in_box, within_box)];
            places.iter().for_each(|(unit, at)| units[unit * side + at] = cell as u8);
            units_of.push(places.map(|(unit, _)| unit as u8));
        }
        Trail {
            size,
            units,
            units_of,
            literals: Vec::with_capacity(16 * cells),
            holds: Vec::with_capacity(32 * cells),
            masks: Vec::with_capacity(cells),
            untested: 0,
            origins: Vec::with_capacity(16 * cells),
            level: 0,
            clash: None,
        }
    }

    /// Starts afresh from a grid. The candidates that it lacks are struck out, but not listed.
    pub fn start(&mut self, masks: &[u16]) {
        self.literals.clear();
        self.masks.clear();
        self.masks.extend_from_slice(masks);
        self.holds.clear();
        self.holds.resize(32 * masks.len(), false);
        for (holds, mask) in self.holds.chunks_mut(32).zip(masks) {
            Ones(self.size.all_digits() & !mask).for_each(|digit| holds[2 * digit + 1] = true);
        }
        self.origins.clear();
        self.origins.resize(16 * masks.len(), (Reason::GivenOrGuessed, 0));
        (self.untested, self.level, self.clash) = ((1 << (3 * self.size.side())) - 1, 0, None);
    }

    #[inline]
    pub fn unit(&self, unit: usize) -> &[u8] {
        &self.units[unit * self.size.side()..][..self.size.side()]
    }

    #[inline]
    pub fn holds(&self, literal: Literal) -> bool {
        self.holds[literal.index()]
    }

    #[inline]
    pub fn level_of(&self, literal: Literal) -> u16 {
        self.origins[literal.candidate()].1
    }

    #[inline]
    pub fn reason_for(&self, literal: Literal) -> Reason {
        self.origins[literal.candidate()].0
    }

    /// Makes a literal hold, or notes the clash.
    #[inline]
    pub fn imply(&mut self, literal: Literal, reason: Reason) {
        if self.holds(literal) {
            return;
        }
        if self.holds(literal.opposite()) {
            self.clash.get_or_insert((literal, reason));
            return;
        }
        self.toggle(literal);
        self.origins[literal.candidate()] = (reason, self.level);
        self.units_of[literal.candidate() / 16].iter().for_each(|unit| self.untested |= 1 << unit);
        self.literals.push(literal);
    }

    /// Strikes out the other digits of a placed candidate's cell, and its digit from the rest of its units.
    pub fn strike_rivals(&mut self, placed: Literal) {
        let (cell, digit, side) = (placed.candidate() / 16, placed.candidate() % 16, self.size.side());
        for other in Ones(self.masks[cell] & !(1 << digit)) {
            self.imply(Literal::placed(16 * cell + other).opposite(), Reason::Rival(placed));
        }
        for unit in self.units_of[cell].map(usize::from) {
            for at in unit * side..(unit + 1) * side {
                let peer = usize::from(self.units[at]);
                if self.masks[peer] >> digit & 1 != 0 && peer != cell {
                    self.imply(Literal::placed(16 * peer + digit).opposite(), Reason::Rival(placed));
                }
            }
        }
    }

    /// Takes back all that came after a level.
    pub fn go_back_to(&mut self, level: u16) {
        while let Some(literal) = self.literals.pop_if(|literal| self.origins[literal.candidate()].1 > level)
        {
            self.toggle(literal);
        }
        (self.level, self.clash) = (level, None);
    }

    #[inline]
    fn toggle(&mut self, literal: Literal) {
        self.holds[literal.index()] ^= true;
        self.masks[literal.candidate() / 16] ^= u16::from(!literal.is_placed()) << (literal.candidate() % 16);
    }
}
