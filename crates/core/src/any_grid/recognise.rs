//! Telling the kind and the symbols of puzzles from a sample of their texts.
//!
//! A length proves little, since a 9x9 puzzle that is cut short can have 16, 36 or 64 cells. So most texts must
//! also read as grids of that size, and a good share must *vouch* for it: be something that no start of a 9x9
//! puzzle is.

use super::parse::{groups, without_rules};
use super::{AnyGrid, AnyGridError, Kind, Notation, Size, Symbols};
use crate::cancel::Cancel;
use crate::engine::Goal;
use crate::engine::any_lanes::AnyLanes;
use crate::grid::Grid;
use crate::status::Status;
use fearless_simd::Level;
use std::str::FromStr;

/// What the user says of an input, where its content does not tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stated {
    pub size: Option<Size>,
    pub symbols: Option<Symbols>,
    /// The grids come from an array, so none can have been cut short.
    pub are_whole: bool,
}

/// The size and symbols that a sample was found to have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recognised {
    pub notation: Notation,
    /// Warnings about choices that the content left open. Each names its option.
    pub notes: Vec<String>,
}

/// The notation of most of these texts, or `None` if they are ordinary puzzles or nothing known.
///
/// # Errors
/// If they read as small grids, and could as well be 9x9 puzzles that were cut short, or if their boxes could lie
/// either way.
pub fn recognise(texts: &[&[u8]], stated: Stated) -> Result<Option<Recognised>, AnyGridError> {
    let sizes = stated.size.map_or(Size::ALL.to_vec(), |size| vec![size]);
    for kind in
        sizes.into_iter().map(|size| if size == Size::NINE { Kind::Pencilmarks } else { Kind::Clues(size) })
    {
        let fitting: Vec<&[u8]> = texts.iter().copied().filter(|text| has_length(kind, text)).collect();
        let is_stated = stated.size.is_some() && kind != Kind::Pencilmarks;
        if fitting.is_empty() || (!is_stated && 2 * fitting.len() <= texts.len()) {
            continue;
        }
        let (mut notes, plain) = (Vec::new(), Vec::from_iter(fitting.iter().map(|text| with_dots(text))));
        let mut notation =
            Notation::new(kind, stated.symbols.unwrap_or_else(|| symbols(kind, &plain, &mut notes)));
        let letters = || plain.iter().flatten().filter(|byte| matches!(**byte | 0x20, b'a'..=b'p'));
        let lowercase = letters().next().is_some() && letters().all(u8::is_ascii_lowercase);
        let grids: Vec<AnyGrid> = fitting.iter().filter_map(|text| notation.parse(text).ok()).collect();
        let mut is_either_way = false;
        if stated.size.is_none() && kind != Kind::Pencilmarks {
            let kind = Kind::Clues(way_of_boxes(kind.size(), &grids, &mut notes).unwrap_or_else(|| {
                is_either_way = true;
                kind.size()
            }));
            notation = Notation::new(kind, notation.symbols());
        }
        notation.lowercase = lowercase;
        if is_stated {
            return Ok(Some(Recognised { notation, notes }));
        } else if 3 * grids.len() < 2 * fitting.len() {
            continue;
        }
        let is_sure = stated.are_whole
            || is_vouched_for(notation.kind(), &grids, fitting.iter().all(|text| text.len() == 729));
        if is_either_way && is_sure {
            let (flat, upright) = (kind.size(), kind.size().turned());
            return Err(AnyGridError(format!(
                "the boxes could lie either way: for {} rows by {} columns give --size {flat}, and otherwise --size {upright}",
                flat.box_rows(),
                flat.box_columns()
            )));
        } else if is_sure {
            return Ok(Some(Recognised { notation, notes }));
        } else if kind.size().side() < 9 {
            let (cells, side) = (kind.values(), kind.size().side());
            return Err(AnyGridError(format!(
                "{cells} cells could be a {kind} puzzle, or a 9x9 one that is cut short: for {kind}, add --size {side}"
            )));
        }
    }
    Ok(None)
}

/// Whether a text has the cells of one grid of this kind, whatever they hold.
fn has_length(kind: Kind, text: &[u8]) -> bool {
    let (count, characters) =
        groups(&without_rules(text)).fold((0, 0), |(count, total), group| (count + 1, total + group.len()));
    let is_listed = count == kind.size().cells();
    if kind == Kind::Pencilmarks {
        characters == 729 || (is_listed && characters > count)
    } else {
        characters == kind.values() || (is_listed && characters <= 4 * count)
    }
}

/// A grid's groups, with a dot for each blank that is a word. The `1` of `-1` and the `N` of `None` are no symbols.
fn with_dots(text: &[u8]) -> Vec<u8> {
    let is_blank =
        |word: &[u8]| word.len() > 1 && Notation::default().cell(word) == Some(0) && word[0] != b'0';
    let text = without_rules(text);
    groups(&text).map(|word| if is_blank(word) { b"." } else { word }).collect::<Vec<_>>().join(&b' ')
}

fn symbols(kind: Kind, texts: &[Vec<u8>], notes: &mut Vec<String>) -> Symbols {
    let side = kind.size().side();
    if side <= 9 {
        return Symbols::default();
    }
    let most =
        |test: &dyn Fn(&[u8]) -> bool| 2 * texts.iter().filter(|text| test(text)).count() > texts.len();
    let has = |text: &[u8], bytes: &[u8]| text.iter().any(|byte| bytes.contains(&byte.to_ascii_uppercase()));
    let count = |bytes: &[u8]| texts.iter().filter(|text| has(text, bytes)).count();
    let (letters, top) = (count(b"ABCDEFGHIJKLMNOP"), [b'A' + side as u8 - 10]);
    if 2 * letters <= texts.len() && most(&|text| groups(text).count() == kind.values()) {
        return Symbols::Numbers;
    } else if 2 * count(b"123456789") < letters {
        return Symbols::Letters;
    } else if count(&top) >= count(b"0").max(1) || 2 * count(&top) > texts.len() {
        return Symbols::DigitsAndLetters;
    }
    let top = char::from(top[0]);
    if count(b"0") == 0 {
        notes.extend((letters > 0).then(|| {
            format!(
                "neither 0 nor {top} stands in the puzzles: reading 1 to {top}, unless you give --symbols 0-F"
            )
        }));
        Symbols::DigitsAndLetters
    } else if most(&|text| has(text, b"._-*X")) {
        Symbols::Hex
    } else if most(&|text| text.iter().filter(|&&byte| byte == b'0').count() > side) {
        Symbols::DigitsAndLetters
    } else {
        notes.push(
            "0 could be a blank or a digit: reading it as a digit, unless you give --symbols 1-G".into(),
        );
        Symbols::Hex
    }
}

/// Boxes lie flat, unless more puzzles fit upright ones, or only those give each one solution. `None` if neither way is
/// better, and they give different solutions.
fn way_of_boxes(flat: Size, grids: &[AnyGrid], notes: &mut Vec<String>) -> Option<Size> {
    let upright = flat.turned();
    let fits = |grid: &AnyGrid, size| !grid.as_kind(Kind::Clues(size)).has_conflict();
    let fitting_only =
        |size: Size| grids.iter().filter(|grid| fits(grid, size) && !fits(grid, size.turned())).count();
    let (rows, columns) = (flat.box_rows(), flat.box_columns());
    let reading = format!("reading boxes of {rows} rows and {columns} columns");
    if flat == upright {
        // Square boxes lie one way.
    } else if fitting_only(upright) > fitting_only(flat) {
        notes.push(format!(
            "the clues fit only boxes of {columns} rows and {rows} columns: reading those, unless you give --size {flat}"
        ));
        return Some(upright);
    } else if fitting_only(upright) > 0 {
        notes.push(format!(
            "{reading}, but some puzzles fit only the other way: for that, give --size {upright}"
        ));
    } else if fitting_only(flat) == 0 && grids.iter().any(|grid| grid.clues() > 0 && fits(grid, flat)) {
        let mut lanes = AnyLanes::new(Level::new(), Cancel::default());
        let [one, other] = [flat, upright].map(|size| {
            let puzzles: Vec<_> = grids
                .iter()
                .filter(|grid| fits(grid, flat))
                .take(16)
                .map(|grid| grid.as_kind(Kind::Clues(size)))
                .collect();
            let (mut solutions, mut statuses) = (puzzles.clone(), vec![Status::Ok; puzzles.len()]);
            let solved = lanes.solve(Goal::Unique, &puzzles, &mut solutions, &mut statuses);
            let are_unique = solved.is_ok() && statuses.iter().all(|&status| status == Status::Unique);
            are_unique.then(|| solutions.iter().map(|solution| solution.bytes).collect::<Vec<_>>())
        });
        return match (one, other) {
            (Some(_), None) => Some(flat),
            (None, Some(_)) => Some(upright),
            (one, other) => (one.is_some() && one == other).then_some(flat),
        };
    }
    Some(flat)
}

/// Pencilmarks `are_spelled_out` if each cell has nine places, and no list of its digits.
fn is_vouched_for(kind: Kind, grids: &[AnyGrid], are_spelled_out: bool) -> bool {
    let side = kind.size().side();
    let mut lanes = AnyLanes::new(Level::new(), Cancel::default());
    let vouches = |grid: &&AnyGrid| match kind {
        // In a 9x9 grid with spaces, a slip could make one list of two digits, but not so many.
        Kind::Pencilmarks => {
            let with = |counts: std::ops::RangeInclusive<u32>| {
                (0..81).filter(|&cell| counts.contains(&grid.candidates(cell).count_ones())).count()
            };
            (are_spelled_out && with(0..=0) < 81) || (with(2..=9) >= 4 && with(0..=0) <= 4)
        }
        _ if grids.len() == 1 && grid.clues() == 0 => true,
        _ if side > 9 => {
            grid.cells().iter().any(|&digit| digit > 9) || (grids.len() == 1 && grid.clues() <= side)
        }
        _ => {
            let mut start = Grid::EMPTY;
            start.0[..side * side].copy_from_slice(grid.cells());
            start.has_conflict() || lanes.count(&[grid.as_kind(kind)], 2).is_ok_and(|counts| counts == [1])
        }
    };
    grids.iter().filter(vouches).nth(grids.len().saturating_sub(1) / 4).is_some()
}

/// Reads one grid, whose size is the one that its cells make. Boxes that are not square lie flat, and `0` is a
/// digit only beside another blank or in a filled grid. [`Notation::parse`] reads any other.
impl FromStr for AnyGrid {
    type Err = AnyGridError;

    fn from_str(text: &str) -> Result<AnyGrid, AnyGridError> {
        let text = text.as_bytes();
        let kinds = [Kind::Pencilmarks].into_iter().chain(Size::ALL.into_iter().rev().map(Kind::Clues));
        match kinds.into_iter().find(|&kind| has_length(kind, text)) {
            Some(kind) => Notation::new(kind, symbols(kind, &[with_dots(text)], &mut Vec::new())).parse(text),
            None => Err(AnyGridError("expected 16, 36, 64, 81, 144 or 256 cells, or 729 pencilmarks".into())),
        }
    }
}
