//! Reading a grid of any kind from a text that holds nothing else.
//!
//! A *group* is a run of characters between punctuation. The cells come in equal groups, as in `530 070 000`, or each is a
//! group of its own, as in `5, 3, None` or `12 0 7`. Were unequal groups allowed, 80 cells and a rating would be a puzzle.

use super::{AnyGrid, AnyGridError, Kind, MAX_CELLS, Notation, Symbols};
use crate::table::table;

impl Notation {
    /// Reads one grid: in a run, or set out evenly with spaces, commas, bars, brackets and rules.
    /// Pencilmarks are 729 characters, or 81 lists of candidates.
    ///
    /// # Errors
    /// If the text is no grid of this kind and these symbols.
    pub fn parse(self, text: &[u8]) -> Result<AnyGrid, AnyGridError> {
        let text = &without_rules(text);
        self.read(text).ok_or_else(|| self.why_not(text))
    }

    /// As [`Notation::parse`] for a text without rules. A failure costs little.
    #[doc(hidden)]
    pub fn read(self, text: &[u8]) -> Option<AnyGrid> {
        if text.len() < self.kind().size().cells() || !text.is_ascii() {
            return None;
        }
        self.read_run(text).or_else(|| self.read_groups(text)).or_else(|| self.read_words(text))
    }

    /// Reads a character for each value, with nothing between them.
    #[doc(hidden)]
    pub fn read_run(self, text: &[u8]) -> Option<AnyGrid> {
        if text.len() != self.kind().values() {
            return None;
        }
        if self.kind() != Kind::Pencilmarks {
            let (mut grid, mut is_valid) = (AnyGrid { kind: self.kind(), bytes: [0; MAX_CELLS] }, true);
            for (cell, digit) in grid.bytes.iter_mut().zip(text.iter().map(|&byte| self.symbol(byte))) {
                (*cell, is_valid) = (digit.unwrap_or(0), is_valid & digit.is_some());
            }
            return is_valid.then_some(grid);
        }
        let mut values = [0; 729];
        values.iter_mut().zip(text).for_each(|(value, &byte)| *value = self.symbol(byte).unwrap_or(u8::MAX));
        AnyGrid::from_values(self.kind(), &values[..text.len()]).ok()
    }

    fn read_groups(self, text: &[u8]) -> Option<AnyGrid> {
        let (mut run, mut len, mut size) = ([0; 729], 0, None);
        for row in rows(text) {
            for group in groups(row) {
                (*size.get_or_insert(group.len()) == group.len()).then_some(())?;
                group.iter().try_for_each(|&byte| {
                    *run.get_mut(len)? = byte;
                    len += 1;
                    Some(())
                })?;
            }
            // A row that is short and another that is long would move the cells between them.
            len.is_multiple_of(self.kind().size().side()).then_some(())?;
        }
        self.read_run(&run[..len])
    }

    fn read_words(self, text: &[u8]) -> Option<AnyGrid> {
        let (mut cells, mut len) = ([0; MAX_CELLS], 0);
        for row in rows(text) {
            for word in groups(row) {
                *cells.get_mut(len)? = self.cell(word)?;
                len += 1;
            }
            len.is_multiple_of(self.kind().size().side()).then_some(())?;
        }
        (len == self.kind().size().cells()).then(|| AnyGrid::from_cells(self.kind(), &cells[..len]))
    }

    /// The digit that a word stands for, or 0 for a blank. `5.0` is how floats are saved, and a missing value is a
    /// blank. For pencilmarks, this is the mask of the word's candidates.
    #[doc(hidden)]
    #[inline]
    pub fn cell(self, word: &[u8]) -> Option<u16> {
        let is_numbers = self.symbols() == Symbols::Numbers;
        match word {
            _ if self.kind() == Kind::Pencilmarks => candidates(word),
            [b'a'..=b'p' | b'A'..=b'P'] if is_numbers => None,
            &[byte] => self.symbol(byte).map(u16::from),
            b"" | b"-1" | b"-1.0" | b"None" | b"null" | b"NaN" | b"nan" | b"NA" => Some(0),
            b".." | b"--" | b"__" if is_numbers => Some(0),
            [b'0'..=b'9', second, ..] if is_numbers || matches!(second, b'.' | b'e' | b'E') => {
                let number: f64 = str::from_utf8(word).ok()?.parse().ok()?;
                (0..=self.kind().size().side() as u16).find(|&digit| f64::from(digit) == number)
            }
            _ => None,
        }
    }

    fn why_not(self, text: &[u8]) -> AnyGridError {
        let (kind, words) = (self.kind(), Vec::from_iter(groups(text)));
        let (side, cells) = (kind.size().side(), kind.size().cells());
        let has_words = self.has_words() && words.len() > cells / 2;
        if has_words || words.len() == cells {
            if let Some(at) = words.iter().position(|word| self.cell(word).is_none()) {
                return self.stray(at, &String::from_utf8_lossy(&words[at][..words[at].len().min(12)]));
            } else if words.len() != cells {
                return AnyGridError::length(kind.of_solutions(), words.len());
            }
        }
        let is_set_out =
            words.len() >= side && words.concat().iter().all(|&byte| self.symbol(byte).is_some());
        let run = if is_set_out { words.concat() } else { text.to_vec() };
        // A digit that is too high may be that of another size, and then the length says more.
        let is_stray = |&(_, mark): &(usize, char)| {
            u8::try_from(mark).ok().and_then(|byte| self.symbol(byte)).is_none()
                && (run.len() == kind.values() || !mark.is_ascii_digit())
        };
        let uneven = AnyGridError(format!("the cells are not {side} rows of {side}"));
        match String::from_utf8_lossy(&run).chars().enumerate().find(is_stray) {
            _ if has_words && words.len() == cells => uneven,
            Some((at, mark)) => self.stray(at * cells / kind.values(), &mark.to_string()),
            None => {
                let values: Vec<_> = run.iter().filter_map(|&byte| self.symbol(byte)).collect();
                AnyGrid::from_values(kind, &values).err().unwrap_or(uneven)
            }
        }
    }

    fn stray(self, cell: usize, found: &str) -> AnyGridError {
        let (found, side) = (found.escape_debug(), self.kind().size().side() as u8);
        let symbols = format!("{} to {}", self.symbol_of(1), self.symbol_of(side));
        let range = match side {
            9 if self.has_words() => "candidates".into(),
            9 => "a digit".into(),
            _ if self.lowercase => symbols.to_ascii_lowercase(),
            _ => symbols,
        };
        AnyGridError(format!("'{found}' in cell {} is neither {range} nor a blank", cell + 1))
    }
}

/// The mask of a list such as `138`. `0` is the empty list.
fn candidates(list: &[u8]) -> Option<u16> {
    // `.sdx` marks a placed digit with `u`, and people on the forums mark the cells and digits of a pattern.
    let mut digits = list.iter().filter(|mark| !b"u*#-+^@".contains(mark));
    let add = |mask: u16, digit: &u8| {
        let bit = 1 << digit.checked_sub(b'1').filter(|&bit| bit < 9)?;
        (mask & bit == 0).then_some(mask | bit)
    };
    digits.try_fold(0, add).filter(|&mask| mask != 0).or((list == b"0").then_some(0))
}

/// A row ends at a bracket, or else at a line end. A list may be wrapped anywhere, as NumPy does.
fn rows(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let end = if text.contains(&b']') { b']' } else { b'\n' };
    text.split(move |&byte| byte == end)
}

/// Whether a line of a drawing is a rule between rows, such as `+---+---+` or `.-----.`.
pub fn is_rule(line: &[u8]) -> bool {
    let has = |stroke: &str| line.windows(stroke.len()).any(|part| part == stroke.as_bytes());
    !line.iter().any(u8::is_ascii_alphanumeric) && ["---", "--+", "==", "─", "━", "═"].into_iter().any(has)
}

/// A drawing without its rules and its bars of box characters. A single line stays as it is.
pub(super) fn without_rules(text: &[u8]) -> Vec<u8> {
    if !text.contains(&b'\n') {
        return text.to_vec();
    }
    let rows = text.split_inclusive(|&byte| byte == b'\n').filter(|line| !is_rule(line));
    rows.flatten().map(|&byte| if byte.is_ascii() { byte } else { b' ' }).collect()
}

/// The runs of text between punctuation, spaces and characters that are not ASCII.
#[inline]
pub fn groups(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    static IS_GAP: [bool; 256] = table!(256, |byte| match byte as u8 {
        b',' | b';' | b'|' | b'/' | b'[' | b']' | b'(' | b')' | b'"' | b'\'' | b'=' | 128.. => true,
        other => other.is_ascii_whitespace(),
    });
    text.split(|&byte| IS_GAP[usize::from(byte)]).filter(|group| !group.is_empty())
}
