//! The clauses, and what they imply.
//!
//! A clause is *watched* by its first two literals. It can imply nothing while neither is false, so it is
//! only looked at when one of them turns false, and taking back a guess needs no work here.

use super::trail::{Literal, Reason, Trail};

const NO_CLAUSE: u16 = u16::MAX;

struct Clause {
    /// Where its literals are.
    start: u32,
    end: u32,
    /// For each of its two watchers, the next clause that it watches.
    next: [u16; 2],
}

/// The lists never grow past what `new` reserves.
pub(super) struct Clauses {
    clauses: Vec<Clause>,
    literals: Vec<Literal>,
    /// The first clause that each literal watches.
    watched: Vec<u16>,
}

impl Clauses {
    /// A grid starts with up to four clauses for each cell. The room to learn grows with the square of the cells.
    pub fn new(cells: usize) -> Clauses {
        Clauses {
            clauses: Vec::with_capacity(4 * cells + cells * cells / 4),
            literals: Vec::with_capacity(64 * cells + 8 * cells * cells),
            watched: Vec::with_capacity(32 * cells),
        }
    }

    pub fn clear(&mut self, cells: usize) {
        self.clauses.clear();
        self.literals.clear();
        self.watched.clear();
        self.watched.resize(32 * cells, NO_CLAUSE);
    }

    /// Whether the longest clause, which names every candidate, would find no room.
    pub fn is_full(&self) -> bool {
        self.clauses.len() == self.clauses.capacity()
            || self.literals.len() + self.watched.len() / 2 > self.literals.capacity()
    }

    /// Adds a clause of at least two literals, and returns its number.
    pub fn add(&mut self, literals: &[Literal]) -> u16 {
        let (number, start) = (self.clauses.len() as u16, self.literals.len() as u32);
        let next = [0, 1].map(|side| std::mem::replace(&mut self.watched[literals[side].index()], number));
        self.literals.extend_from_slice(literals);
        self.clauses.push(Clause { start, end: self.literals.len() as u32, next });
        number
    }

    pub fn literals(&self, number: u16) -> &[Literal] {
        let clause = &self.clauses[usize::from(number)];
        &self.literals[clause.start as usize..clause.end as usize]
    }

    /// Finds another watcher for each clause that is watched by a literal which has turned false.
    /// Where there is none, the clause's other watcher must hold.
    pub fn replace_watcher(&mut self, turned: Literal, trail: &mut Trail) {
        let mut next = std::mem::replace(&mut self.watched[turned.index()], NO_CLAUSE);
        while next != NO_CLAUSE {
            let (number, clause) = (next, &mut self.clauses[usize::from(next)]);
            let literals = &mut self.literals[clause.start as usize..clause.end as usize];
            let side = usize::from(literals[1] == turned);
            if !trail.holds(literals[1 - side]) {
                match (2..literals.len()).find(|&at| !trail.holds(literals[at].opposite())) {
                    Some(at) => literals.swap(side, at),
                    None => trail.imply(literals[1 - side], Reason::Clause(number)),
                }
            }
            let first = std::mem::replace(&mut self.watched[literals[side].index()], number);
            next = std::mem::replace(&mut clause.next[side], first);
        }
    }
}
