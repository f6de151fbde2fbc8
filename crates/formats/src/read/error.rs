//! Why an input cannot be read to its end. A fault in one record is no error: see `record::Fault`.

/// Why an input cannot be read. The message names the file, the cause and any flag that mends it, and
/// holds no control character.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The system failed to open or read it.
    #[error("{name}: {source}")]
    #[non_exhaustive]
    Io {
        /// The input's name.
        name: String,
        /// What the system said.
        source: std::io::Error,
    },
    /// It holds something other than 9 by 9 puzzles in a known layout, or passes a limit.
    #[error("{name}{}: {cause}", at(*line))]
    #[non_exhaustive]
    Unsupported {
        /// The input's name.
        name: String,
        /// The line that shows it, from 1.
        line: Option<u64>,
        /// What it holds instead.
        cause: String,
    },
    /// An archive, array or JSON document is cut off or corrupt.
    #[error("{name}{}: {cause}", at(*line))]
    #[non_exhaustive]
    Damaged {
        /// The input's name.
        name: String,
        /// The line that shows it, from 1.
        line: Option<u64>,
        /// What is wrong.
        cause: String,
    },
    /// An option is needed to read it, or does not fit it.
    #[error("{name}: {cause}")]
    #[non_exhaustive]
    Options {
        /// The input's name.
        name: String,
        /// What is unclear or wrong, and the flag that settles it.
        cause: String,
    },
    /// The file became shorter while it was read.
    #[error("{name}: the file shrank from {before} to {now} bytes while it was read")]
    #[non_exhaustive]
    Shrunk {
        /// The input's name.
        name: String,
        /// Its size when it was opened.
        before: u64,
        /// Its size now.
        now: u64,
    },
    /// Text is no [`ColumnRef`](super::ColumnRef).
    #[error("a column is a name, or a number from 1")]
    ColumnNumber,
    /// Text names no [`Encoding`](super::Encoding).
    #[error("no such encoding: use a label such as windows-1252, windows-1251, shift_jis or utf-16le")]
    Encoding,
}

impl ReadError {
    /// Names the line that follows so many others.
    pub(super) fn at_line(mut self, before: u64) -> ReadError {
        if let ReadError::Unsupported { line, .. } | ReadError::Damaged { line, .. } = &mut self {
            *line = Some(before + 1);
        }
        self
    }
}

fn at(line: Option<u64>) -> String {
    line.map(|line| format!(":{line}")).unwrap_or_default()
}

/// Text from outside, made safe for a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        // XML and YAML forbid the last two.
        if character.is_control() || reorders || matches!(character, '\u{fffe}' | '\u{ffff}') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// The start of a name or value from an input, safe and in quotes.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((cut, _)) => format!("'{}...'", printable(&text[..cut])),
        None => format!("'{}'", printable(text)),
    }
}
