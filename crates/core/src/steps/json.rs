//! A step as JSON. The parts whose JSON has the shape of their type derive it where they are declared.

use super::explanation::Explanation;
use super::step::{Link, Premise, Step};
use super::terms::{Candidate, Cell, Constraint, Demand, Digit};
use serde::{Serialize, Serializer};

impl Explanation {
    /// The steps as a JSON array, as `explain -f jsonl` writes them.
    pub fn steps_as_json(&self) -> String {
        serde_json::to_string(&self.steps).expect("every key is a string")
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Object<'a> {
    Step {
        technique: &'a str,
        rating: f64,
        places: &'a [Candidate],
        removes: &'a [Candidate],
        because: &'a Object<'a>,
    },
    Because {
        text: String,
        premises: &'a [Premise],
        chains: &'a [Vec<Link>],
    },
    Cell {
        cell: Cell,
    },
    Unit {
        unit: String,
        digit: Digit,
    },
}

impl Serialize for Step {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let Step { technique, tenths, places, removes, premises, chains } = self;
        let (technique, rating) = (technique.name(), f64::from(*tenths) / 10.0);
        let because = &Object::Because { text: self.sentences(), premises, chains };
        Object::Step { technique, rating, places, removes, because }.serialize(to)
    }
}

impl Serialize for Constraint {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.demand() {
            Demand::Cell(cell) => Object::Cell { cell }.serialize(to),
            Demand::Unit(unit, digit) => Object::Unit { unit: unit.to_string(), digit }.serialize(to),
        }
    }
}

impl Serialize for Candidate {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (self.cell(), self.digit()).serialize(to)
    }
}

/// Writes a variant that holds nothing as `"name": true`.
pub(super) fn as_true<S: Serializer>(to: S) -> Result<S::Ok, S::Error> {
    to.serialize_bool(true)
}
