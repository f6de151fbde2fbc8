//! The sentence that leads from a pattern's premises to its conclusion.

use super::sentence::list;
use super::step::{Premise, Scope, Step};
use super::technique::Technique::*;
use super::terms::{Candidate, Cell, Demand, Digit, Unit};
use std::collections::BTreeSet;

/// Why a step's premises give its conclusion. `None` for most singles and for chains, which need no such sentence.
pub(super) fn argument(step: &Step) -> Option<String> {
    let (first, others) = step.premises.split_first()?;
    let all = &step.premises[..];
    Some(match step.technique {
        LastCell => "It is the last open cell there".into(),
        Pointing | Claiming => {
            let (own, digit, crossing) = locked(first)?;
            format!("The {digit} of {crossing} is therefore in {own}")
        }
        DirectPointing => {
            let ruled_out = cells(others).into_iter().filter(|&cell| cell != step.places[0].cell());
            let (own, digit, crossing) = locked(first)?;
            format!("As {own} needs the {digit} of {crossing}, it cannot be in {}", list(ruled_out, "or"))
        }
        DirectHiddenPair | DirectHiddenTriple => hidden(all.split_last()?.1),
        HiddenPair | HiddenTriple | HiddenQuad => hidden(all),
        NakedPair | NakedTriple | NakedQuad => {
            let (unit, digits) = (unit_of(step, cells(all))?, list(digits(all), "and"));
            format!("Between them, these cells use up the {digits} of {unit}")
        }
        XWing | Swordfish | Jellyfish => fish(all)?,
        XyWing | XyzWing => wing(first, others, &step.removes)?,
        AlignedPair | AlignedTriple => {
            let (base, seeing) = all.split_at(if step.technique == AlignedPair { 2 } else { 3 });
            let (base, seeing) = (list(cells(base), "and"), list(cells(seeing), "or"));
            let fails = list(step.removes.iter().map(|it| format!("{} is {}", it.cell(), it.digit())), "or");
            format!(
                "If {fails}, each way to fill {base} repeats a digit in a unit or leaves none for {seeing}"
            )
        }
        UniqueRectangle | UniqueLoop | Bug if !others.is_empty() => with_extras(step, first, others)?,
        _ => return None,
    })
}

/// The unit and the digit of a premise, and the other unit that holds all its places.
fn locked(premise: &Premise) -> Option<(Unit, Digit, Unit)> {
    let (own, digit) = unit_and_digit(premise)?;
    let holds_all = |unit: &Unit| premise.candidates.iter().all(|it| it.cell().units().contains(unit));
    let crossing = Unit::all().filter(holds_all).find(|&unit| unit != own)?;
    Some((own, digit, crossing))
}

fn hidden(subset: &[Premise]) -> String {
    let (digits, cells) = (list(digits(subset), "and"), list(cells(subset), "and"));
    format!("Between them, {digits} fill {cells}, and leave no room there for another digit")
}

fn fish(lines: &[Premise]) -> Option<String> {
    let (first, digit) = unit_and_digit(&lines[0])?;
    let (rows, columns): (BTreeSet<_>, BTreeSet<_>) =
        cells(lines).into_iter().map(|cell| (cell.index() / 9 + 1, cell.index() % 9 + 1)).unzip();
    let (rows, columns) =
        (format!("rows {}", list(rows, "and")), format!("columns {}", list(columns, "and")));
    let (own, crossing) = if first.index() < 9 { (rows, columns) } else { (columns, rows) };
    Some(format!("Between them, {own} use up the {digit}s of {crossing}"))
}

/// Goes through the digits of the pivot, each of which puts the digit to remove into one of the three cells.
fn wing(pivot: &Premise, pincers: &[Premise], removes: &[Candidate]) -> Option<String> {
    let (shared, seeing) = (removes[0].digit(), list(removes.iter().map(|it| it.cell()), "and"));
    let case = |pincer: &Premise| {
        let own = pincer.candidates.iter().find(|it| it.digit() != shared)?;
        Some(format!("is {}, then {} is {shared}", own.digit(), own.cell()))
    };
    let (cell, first, second) = (pivot.candidates[0].cell(), case(&pincers[0])?, case(&pincers[1])?);
    let last =
        if pivot.candidates.len() == 3 { format!(". Or else it is {shared} itself") } else { String::new() };
    Some(format!(
        "If {cell} {first}. If it {second}{last}. Whichever it is, {seeing} would see that {shared}"
    ))
}

/// A uniqueness step whose `extras`, one of which is true, work together with other premises.
fn with_extras(step: &Step, extras: &Premise, others: &[Premise]) -> Option<String> {
    let roofs = cells(std::slice::from_ref(extras));
    let (named, digits_of_others) = (list(&roofs, "and"), list(digits(others), "and"));
    Some(match unit_and_digit(&others[0]) {
        Some((_, digit)) if cells(others) == roofs && others.len() == 1 => {
            format!("One of {named} takes such a digit, and the other takes the {digit}")
        }
        Some(_) => {
            let rest = list(cells(others).difference(&roofs), "and");
            format!(
                "At most one of {named} takes {}, so the rest of {digits_of_others} fill {rest}",
                list(digits(others), "or")
            )
        }
        None => {
            let (unit, digits) = (unit_of(step, cells(&step.premises))?, list(digits(&step.premises), "and"));
            let (roofs, rest) = (list(&roofs, "or"), list(cells(others), "and"));
            format!("Together with {rest}, that digit in {roofs} uses up the {digits} of {unit}")
        }
    })
}

fn unit_and_digit(premise: &Premise) -> Option<(Unit, Digit)> {
    let Scope::Constraint(constraint) = premise.scope else { return None };
    let Demand::Unit(unit, digit) = constraint.demand() else { return None };
    Some((unit, digit))
}

/// The unit that holds these cells and all that the step removes.
fn unit_of(step: &Step, mut cells: BTreeSet<Cell>) -> Option<Unit> {
    cells.extend(step.removes.iter().map(|it| it.cell()));
    Unit::all().find(|unit| cells.iter().all(|cell| cell.units().contains(unit)))
}

fn candidates(premises: &[Premise]) -> impl Iterator<Item = Candidate> {
    premises.iter().flat_map(|premise| premise.candidates.iter().copied())
}

fn cells(premises: &[Premise]) -> BTreeSet<Cell> {
    candidates(premises).map(Candidate::cell).collect()
}

fn digits(premises: &[Premise]) -> BTreeSet<Digit> {
    candidates(premises).map(Candidate::digit).collect()
}
