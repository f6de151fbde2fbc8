//! The symbols of grids of any kind, and writing them as text.

use super::{AnyGrid, AnyGridError, Kind};
use crate::bits::Ones;
use crate::grid::cell_value;
use crate::named_enum;
use crate::table::table;
use std::fmt;
use std::str::FromStr;

named_enum! {
    /// How the digits of a 12x12 or 16x16 grid are written. Smaller grids always use `1` to `9`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub enum Symbols {
        /// `1` to `9`, then `A` to `G`.
        #[default]
        DigitsAndLetters = "1-G",
        /// `0` to `9`, then `A` to `F`. Here `0` is no blank.
        Hex = "0-F",
        /// `A` to `P`.
        Letters = "A-P",
        /// `1` to `16`, set apart.
        Numbers = "1-16",
    }
    /// The name that `--symbols` takes, such as `0-F`.
    pub const fn name;
}

impl Symbols {
    const fn characters(self) -> &'static [u8; 16] {
        match self {
            Symbols::DigitsAndLetters | Symbols::Numbers => b"123456789ABCDEFG",
            Symbols::Hex => b"0123456789ABCDEF",
            Symbols::Letters => b"ABCDEFGHIJKLMNOP",
        }
    }

    /// The digit that each byte stands for, 0 for a blank, and 255 for neither.
    const fn digits(self) -> [u8; 256] {
        let mut digits = table!(256, |byte| if let Some(0) = cell_value(byte as u8) { 0 } else { u8::MAX });
        let mut digit = 1;
        while digit <= 16 {
            let character = self.characters()[digit as usize - 1];
            digits[character as usize] = digit;
            digits[character.to_ascii_lowercase() as usize] = digit;
            digit += 1;
        }
        digits
    }
}

/// [`Symbols::digits`], in order of declaration.
static DIGITS: [[u8; 256]; 4] = table!(4, |at| Symbols::ALL[at].digits());

impl FromStr for Symbols {
    type Err = AnyGridError;

    fn from_str(name: &str) -> Result<Symbols, AnyGridError> {
        let found = Symbols::ALL.into_iter().find(|symbols| symbols.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| AnyGridError(format!("{name:?} names no symbols: use 1-G, 0-F, A-P or 1-16")))
    }
}

/// The kind of the puzzles of one input, and how they are written. The default is the ordinary 9x9 puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Notation {
    kind: Kind,
    symbols: Symbols,
    pub(super) lowercase: bool,
}

impl Notation {
    /// The symbols count only for sizes over 9.
    pub const fn new(kind: Kind, symbols: Symbols) -> Notation {
        Notation {
            kind,
            symbols: if kind.size().side() > 9 { symbols } else { Symbols::DigitsAndLetters },
            lowercase: false,
        }
    }

    /// The kind of the puzzles.
    pub const fn kind(self) -> Kind {
        self.kind
    }

    /// How their digits are written.
    pub const fn symbols(self) -> Symbols {
        self.symbols
    }

    /// The notation of their solutions.
    #[must_use]
    pub const fn of_solutions(self) -> Notation {
        Notation { kind: self.kind.of_solutions(), ..self }
    }

    /// How a digit is written.
    #[doc(hidden)]
    pub fn symbol_of(self, digit: u8) -> String {
        match self.symbols {
            Symbols::Numbers => digit.to_string(),
            symbols => char::from(symbols.characters()[usize::from(digit) - 1]).into(),
        }
    }

    /// Whether a cell may take several characters, so that the cells of a row must stand apart.
    #[doc(hidden)]
    #[inline]
    pub fn has_words(self) -> bool {
        self.kind == Kind::Pencilmarks || self.symbols == Symbols::Numbers
    }

    /// The digit that one character stands for, in either case, or 0 for a blank.
    #[doc(hidden)]
    #[inline]
    pub fn symbol(self, character: u8) -> Option<u8> {
        let digit = DIGITS[self.symbols as usize][usize::from(character)];
        (usize::from(digit) <= self.kind.size().side()).then_some(digit)
    }

    /// Whether its letters are written in lower case.
    #[doc(hidden)]
    pub fn is_lowercase(self) -> bool {
        self.lowercase
    }

    /// Appends a grid as one line, with `blank` for a blank. The grid may be a puzzle or its solution.
    pub fn write(self, grid: &AnyGrid, blank: u8, out: &mut Vec<u8>) {
        if self.symbols == Symbols::Numbers {
            for &digit in grid.cells() {
                self.write_digit(digit, blank, out);
                out.push(b' ');
            }
            out.pop();
        } else {
            let (start, characters) = (out.len(), self.characters(blank));
            grid.write_values(out);
            out[start..].iter_mut().for_each(|value| *value = characters[usize::from(*value & 31)]);
        }
    }

    /// The character of each digit, and at 0 of the blank.
    fn characters(self, blank: u8) -> [u8; 32] {
        let mut characters = [if self.symbols == Symbols::Hex { b'.' } else { blank }; 32];
        characters[1..17].copy_from_slice(self.symbols.characters());
        if self.lowercase {
            characters.make_ascii_lowercase();
        }
        characters
    }

    fn write_digit(self, digit: u8, blank: u8, out: &mut Vec<u8>) {
        match digit {
            10.. if self.symbols == Symbols::Numbers => out.extend([b'1', b'0' + digit - 10]),
            _ => out.push(self.characters(blank)[usize::from(digit)]),
        }
    }

    /// Appends a grid as a line for each row, with or without the lines of its boxes.
    /// A cell of pencilmarks is the list of its candidates, or `0` if it has none.
    #[doc(hidden)]
    pub fn draw(self, grid: &AnyGrid, blank: u8, boxed: bool, out: &mut Vec<u8>) {
        let size = grid.size();
        let text = |cell: usize| {
            let mut text = Vec::new();
            match grid.kind {
                Kind::Pencilmarks if grid.candidates(cell) == 0 => text.push(b'0'),
                Kind::Pencilmarks => text.extend(Ones(grid.candidates(cell)).map(|bit| b'1' + bit as u8)),
                Kind::Clues(_) => self.write_digit(grid.cells()[cell], blank, &mut text),
            }
            String::from_utf8_lossy(&text).into_owned()
        };
        let cells: Vec<String> = (0..size.cells()).map(text).collect();
        let width = cells.iter().map(String::len).max().unwrap_or(1);
        let gap = if boxed || grid.kind == Kind::Pencilmarks || self.symbols == Symbols::Numbers {
            " "
        } else {
            ""
        };
        let rule =
            format!("+{}", "-".repeat((width + 1) * size.box_columns() + 1)).repeat(size.box_rows()) + "+\n";
        for (row, cells) in cells.chunks(size.side()).enumerate() {
            let padded: Vec<_> = cells.iter().map(|cell| format!("{cell:>width$}")).collect();
            let boxes: Vec<_> = padded.chunks(size.box_columns()).map(|cells| cells.join(gap)).collect();
            if boxed && row % size.box_rows() == 0 {
                out.extend(rule.bytes());
            }
            let line = if boxed { format!("| {} |\n", boxes.join(" | ")) } else { boxes.join(gap) + "\n" };
            out.extend(line.bytes());
        }
        if boxed {
            out.extend(rule.bytes());
        }
    }
}

/// One line, with `.` for a blank, and `A` to `G` for the digits from 10.
impl fmt::Display for AnyGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        Notation::new(self.kind, Symbols::default()).write(self, b'.', &mut text);
        f.pad(&String::from_utf8_lossy(&text))
    }
}

impl fmt::Debug for AnyGrid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "AnyGrid({}, {self})", self.kind)
    }
}
