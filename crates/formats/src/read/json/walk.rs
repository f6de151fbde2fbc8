//! Walks through JSON documents of any length, and cuts out their records.

use super::others::Others;
use super::record::JsonParser;
use super::scan::{self, Flaw, name_of};
use crate::read::container::{Container, Piece};
use crate::read::error::excerpt;
use crate::read::source::Source;
use crate::read::{MAX_LINE, ReadError, cells, lines};
use std::sync::Arc;

pub(super) struct Walk {
    /// The keys that lead to the list of records. `None` if the top-level values are the records.
    path: Option<Vec<String>>,
    /// The list is known by its name alone, so there may be none.
    is_unseen: bool,
    others: Others,
    /// How many of its warnings have gone into a piece.
    warned: usize,
    parser: Arc<JsonParser>,
    place: Place,
}

/// Where a walk stands.
#[derive(Default)]
struct Place {
    /// The first byte of the first document.
    opener: Option<u8>,
    /// The closing brackets of the values along the path that are open.
    closers: Vec<u8>,
    /// A member of the innermost has been passed, so a comma is due.
    is_after_member: bool,
    is_at_record: bool,
    records: u64,
}

impl Walk {
    pub fn new(path: Option<Vec<String>>, is_unseen: bool, others: Others, parser: JsonParser) -> Walk {
        Walk { path, is_unseen, others, warned: 0, parser: Arc::new(parser), place: Place::default() }
    }

    /// What messages call the next record: its number in a list, and otherwise its line.
    fn position(&self, source: &Source) -> u64 {
        if self.path.is_some() { self.place.records } else { source.line }
    }

    /// Walks to the start of the next record, or gives `false` at the end of the input.
    fn seek_record(&mut self, source: &mut Source) -> Result<bool, ReadError> {
        let Walk { path, others, place, .. } = self;
        loop {
            match (next_byte(source)?, place.closers.last()) {
                (None, Some(_)) => return Err(failure(source, Flaw::CutOff)),
                (None, None) if self.is_unseen && place.records == 0 => {
                    return Err(source.needs_option(format!("no list of grids is named {}", others.list)));
                }
                (None, None) => return Ok(false),
                // The fence that closes a Markdown code block.
                (Some(b'`'), None) if source.peek(3)? == b"```" => {
                    source.advance(3);
                    continue;
                }
                (Some(_), None) if path.is_none() => return Ok(true),
                // Documents may follow one another. One of another shape must not be passed in silence.
                (Some(next), None) if next == *place.opener.get_or_insert(next) => {}
                (Some(_), None) => return Err(failure(source, Flaw::Syntax(0))),
                (Some(next), Some(&closer)) if next == closer => {
                    place.is_after_member = place.closers.pop().is_some();
                    source.advance(1);
                    continue;
                }
                (Some(_), Some(&closer)) => {
                    if std::mem::replace(&mut place.is_after_member, true) {
                        expect(source, b',')?;
                    }
                    let key = (closer == b'}').then(|| pass_key(source)).transpose()?;
                    next_byte(source)?;
                    let Some(on_path) = path.iter().flatten().nth(place.closers.len() - 1) else {
                        if key.is_some_and(|key| key.parse() != Ok(place.records)) {
                            others.warn_of_loss(
                                "the records' keys are not kept: put each inside its record".into(),
                            );
                        }
                        return Ok(true);
                    };
                    if key.as_ref() != Some(on_path) {
                        let len = other_len(source)?;
                        let passed = others.pass(&key.unwrap_or_default(), &source.window()[..len]);
                        passed.map_err(|cause| source.needs_option(cause))?;
                        source.pass(len);
                        continue;
                    }
                }
            }
            let closer = source.window().first().copied().and_then(scan::closer_of);
            place.closers.extend(closer);
            place.is_after_member = closer.is_none();
            let len = if closer.is_some() { 1 } else { value_len(source)? };
            source.pass(len);
        }
    }
}

/// Passes white space, and gives the byte after it.
fn next_byte(source: &mut Source) -> Result<Option<u8>, ReadError> {
    loop {
        let ahead = source.peek(64)?;
        let len = match ahead {
            [] => return Ok(None),
            _ if ahead.starts_with(cells::BOM) => cells::BOM.len(),
            [0x1a] => 1,
            [next, ..] if !next.is_ascii_whitespace() => return Ok(Some(*next)),
            _ => scan::pass_space(ahead, 0),
        };
        source.pass(len);
    }
}

fn expect(source: &mut Source, byte: u8) -> Result<(), ReadError> {
    match next_byte(source)? {
        Some(next) if next == byte => source.advance(1),
        next => return Err(failure(source, next.map_or(Flaw::CutOff, |_| Flaw::Syntax(0)))),
    }
    Ok(())
}

/// Passes a key and its colon, and gives the key.
fn pass_key(source: &mut Source) -> Result<String, ReadError> {
    if next_byte(source)?.is_some_and(|next| next != b'"') {
        return Err(failure(source, Flaw::Syntax(0)));
    }
    let len = value_len(source)?;
    let key = name_of(&source.window()[..len]);
    source.pass(len);
    expect(source, b':').map(|()| key)
}

/// The length of the value that the source stands at, which is then in its window.
fn value_len(source: &mut Source) -> Result<usize, ReadError> {
    let ahead = source.peek(MAX_LINE + 1)?;
    match scan::value_end(ahead, 0) {
        Ok(len @ ..=MAX_LINE) => Ok(len),
        Ok(_) | Err(Flaw::CutOff) if ahead.len() > MAX_LINE => {
            Err(source.unsupported("a JSON record or string is longer than 1 MiB").at_line(source.line))
        }
        end => end.map_err(|flaw| failure(source, flaw)),
    }
}

/// The same for a value beside the list, which may be a list of any length.
fn other_len(source: &mut Source) -> Result<usize, ReadError> {
    match value_len(source) {
        Err(ReadError::Unsupported { .. }) if matches!(source.window(), [b'[' | b'{', ..]) => {
            source.hold_whole()?;
            scan::value_end(source.window(), 0).map_err(|flaw| failure(source, flaw))
        }
        len => len,
    }
}

/// The error for a flaw in the value that the source stands at.
pub(super) fn failure(source: &Source, flaw: Flaw) -> ReadError {
    match flaw {
        Flaw::CutOff => source.damaged(flaw.cause()),
        Flaw::TooDeep => source.unsupported(flaw.cause()).at_line(source.line),
        Flaw::Syntax(at) => {
            let (before, after) = source.window().split_at(at);
            let near = excerpt(&String::from_utf8_lossy(&after[..after.len().min(1)]));
            source.damaged(format!("{} at {near}", flaw.cause())).at_line(source.line + lines::ends(before))
        }
    }
}

impl Container for Walk {
    fn cut(&mut self, source: &mut Source, records: usize) -> Result<Option<Piece>, ReadError> {
        // Each record's place in `text`, and its line.
        let (mut text, mut places, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
        let start = self.position(source);
        loop {
            // Seeking one record ahead lets `is_done` know the end.
            self.place.is_at_record = self.place.is_at_record || self.seek_record(source)?;
            let line = places.last().map_or(0, |&(_, line)| line);
            remarks.extend(self.others.warnings[self.warned..].iter().map(|text| (line, text.clone())));
            self.warned = self.others.warnings.len();
            if !self.place.is_at_record
                || places.len() >= records.min(MAX_LINE / 64)
                || text.len() >= MAX_LINE
            {
                break;
            }
            let len = value_len(source)?;
            places.push((text.len()..text.len() + len, self.position(source) - start));
            text.extend_from_slice(&source.window()[..len]);
            source.pass(len);
            (self.place.records, self.place.is_at_record) = (self.place.records + 1, false);
        }
        let (parser, lines_spanned) = (Arc::clone(&self.parser), self.position(source) - start);
        if places.is_empty() {
            return Ok(None);
        }
        Ok(Some(Box::new(move |records| {
            (records.remarks, records.lines_spanned) = (remarks.clone(), lines_spanned);
            let mut members = Vec::new();
            places
                .iter()
                .try_for_each(|(at, line)| parser.read(&text[at.clone()], *line, &mut members, records))
        })))
    }

    fn is_done(&self, source: &Source) -> bool {
        !self.place.is_at_record && self.place.closers.is_empty() && source.is_drained()
    }
}
