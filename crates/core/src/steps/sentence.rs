//! A step in words.

use super::argument::argument;
use super::rating::Tenths;
use super::step::{Cause, Link, Premise, Scope, Step};
use super::terms::{Candidate, Demand};
use std::fmt::{self, Display, Formatter};

/// Prints as `2.3 naked-single: r1c2 can only be 7. So r1c2 is 7.`
impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: {}", Tenths(self.tenths), self.technique, self.sentences())
    }
}

impl Step {
    /// The reason and the conclusion in words, on one line.
    pub fn sentences(&self) -> String {
        let mut sentences: Vec<String> = self.premises.iter().map(premise).collect();
        sentences.extend(argument(self));
        let ending = if self.chains.len() == 1 { ": a contradiction" } else { "" };
        for links in self.chains.iter().filter(|links| links.len() > 1) {
            let rest: Vec<String> = links[1..].iter().map(link).collect();
            sentences.push(format!("If {}, then {}{ending}", link(&links[0]), rest.join(", ")));
        }
        let plain_cases = self.chains.iter().filter(|links| links.len() == 1);
        sentences.extend(plain_cases.map(|links| format!("Otherwise {}", link(&links[0]))));
        let opening = match self.chains.len() {
            0 | 1 => "So",
            2 => "Either way,",
            _ => "In every case,",
        };
        sentences.push(format!("{opening} {}.", self.conclusion()));
        sentences.join(". ")
    }

    /// Cells that lose the same digits are named together.
    fn conclusion(&self) -> String {
        let mut groups: Vec<(Vec<String>, String)> = vec![];
        for in_cell in self.removes.chunk_by(|a, b| a.cell() == b.cell()) {
            let (cell, digits) =
                (in_cell[0].cell().to_string(), list(in_cell.iter().map(|c| c.digit()), "or"));
            match groups.iter_mut().find(|group| group.1 == digits) {
                Some(group) => group.0.push(cell),
                None => groups.push((vec![cell], digits)),
            }
        }
        let removals =
            groups.iter().map(|(cells, digits)| format!("{} cannot be {digits}", list(cells, "and")));
        self.places.iter().map(is).chain(removals).collect::<Vec<_>>().join("; ")
    }
}

fn premise(Premise { scope, candidates }: &Premise) -> String {
    let extras = || list(candidates.iter().map(is), "or");
    match scope {
        Scope::Constraint(constraint) => match constraint.demand() {
            Demand::Cell(cell) => {
                format!("{cell} can only be {}", list(candidates.iter().map(|c| c.digit()), "or"))
            }
            Demand::Unit(unit, digit) => {
                format!(
                    "In {unit}, {digit} can only go in {}",
                    list(candidates.iter().map(|c| c.cell()), "or")
                )
            }
        },
        Scope::Loop(cells) => {
            format!(
                "Unless {}, two digits could swap in {}, giving two solutions",
                extras(),
                list(cells, "and")
            )
        }
        Scope::Grave => format!(
            "Unless {}, each open cell has two digits and each digit two places in a unit, giving two solutions or none",
            extras()
        ),
    }
}

fn link(Link { candidate, holds, cause }: &Link) -> String {
    let claim =
        if *holds { is(candidate) } else { format!("{} is not {}", candidate.cell(), candidate.digit()) };
    match cause {
        Cause::Assumed | Cause::Rival(_) => claim,
        Cause::LastOption(constraint) => match constraint.demand() {
            Demand::Cell(_) => format!("{claim} (its last digit)"),
            Demand::Unit(unit, _) => format!("{claim} (the last place in {unit})"),
        },
        Cause::Step(inner) => format!("{claim} [{}: {}]", inner.technique, inner.sentences()),
    }
}

fn is(candidate: &Candidate) -> String {
    format!("{} is {}", candidate.cell(), candidate.digit())
}

/// `a`, `a or b`, `a, b or c`.
pub(super) fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}
