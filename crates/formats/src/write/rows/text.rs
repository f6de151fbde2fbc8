//! The rows of the tables that are text: CSV, TSV and JSON Lines.

use super::{Holds, Place, ResultRow, RowEncoder, Value, input_field};
use crate::write::{OutputFormat, escape};

/// A name as a JSON key, with its colon.
pub(super) fn key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    escape::json(&mut key, name.as_bytes());
    key.push(b':');
    key
}

impl RowEncoder {
    fn delimiter(&self) -> u8 {
        if self.style.format == OutputFormat::Tsv { b'\t' } else { b',' }
    }

    pub(super) fn header(&self) -> Vec<u8> {
        // Without the byte-order mark, Excel takes UTF-8 for an 8-bit encoding.
        let mut header = if self.style.excel { "\u{feff}".into() } else { Vec::new() };
        for (name, _) in &self.columns {
            if name.starts_with(char::is_alphabetic) {
                escape::delimited(&mut header, name.as_bytes(), self.delimiter());
            } else {
                self.users_text(&mut header, name.as_bytes());
            }
            header.push(self.delimiter());
        }
        header.pop();
        header.push(b'\n');
        header
    }

    /// Returns how many fields got an apostrophe.
    pub(super) fn delimited(&self, out: &mut Vec<u8>, row: &ResultRow<'_>) -> u64 {
        let (start, delimiter, mut guarded) = (out.len(), self.delimiter(), 0);
        for &(_, place) in &self.columns {
            match (place, self.value(row, place)) {
                (Place::Input(at), _) => guarded += u64::from(self.users_text(out, input_field(row, at).0)),
                (_, Value::Text(text)) => guarded += u64::from(self.users_text(out, text.as_bytes())),
                (_, Value::Shown(json)) => escape::delimited(out, json.to_string().as_bytes(), delimiter),
                (_, grid) if self.style.excel && grid.is_grid() => {
                    out.extend_from_slice(br#""="""#);
                    self.plain(out, grid);
                    out.extend_from_slice(br#"""""#);
                }
                (_, value) => self.plain(out, value),
            }
            out.push(delimiter);
        }
        out.pop();
        // An empty line would be no record.
        if out[start..].iter().all(|&byte| byte == b'\t') {
            out.extend_from_slice(b"\"\"");
        }
        out.push(b'\n');
        guarded
    }

    /// Writes text that a spreadsheet must not run. Returns whether it got an apostrophe.
    fn users_text(&self, out: &mut Vec<u8>, text: &[u8]) -> bool {
        if self.style.excel {
            escape::delimited(out, &escape::for_spreadsheet(text), self.delimiter());
        } else if self.style.verbatim {
            escape::delimited(out, text, self.delimiter());
        } else {
            return escape::guarded(out, text, self.delimiter());
        }
        false
    }

    pub(super) fn json(&self, out: &mut Vec<u8>, row: &ResultRow<'_>) {
        out.push(b'{');
        for (&(_, place), key) in self.columns.iter().zip(&self.keys) {
            out.extend_from_slice(key);
            match (place, self.value(row, place)) {
                (Place::Input(at), _) => match input_field(row, at) {
                    (literal, true) => escape::json_literal(out, literal),
                    (text, false) => escape::json(out, text),
                },
                (Place::Job(Holds::Json, _), Value::Text(json)) => escape::json_literal(out, json.as_bytes()),
                (_, Value::Text(text)) => escape::json(out, text.as_bytes()),
                (_, Value::Float(number)) if !number.is_finite() => {
                    escape::json(out, number.to_string().as_bytes())
                }
                (_, value @ (Value::Grid(_) | Value::AnyGrid(_) | Value::Word(_))) => {
                    out.push(b'"');
                    self.plain(out, value);
                    out.push(b'"');
                }
                (_, Value::Missing) => out.extend_from_slice(b"null"),
                (_, value) => self.plain(out, value),
            }
            out.push(b',');
        }
        out.pop();
        out.extend_from_slice(b"}\n");
    }
}
