//! Walks a JSON document of any length, and cuts out its records.

use super::record::JsonParser;
use super::scan::{self, Flaw, MAX_DEPTH, name_of};
use super::value;
use crate::read::container::{Container, Piece};
use crate::read::error::excerpt;
use crate::read::schema::names;
use crate::read::source::Source;
use crate::read::{MAX_LINE, ReadError, cells};
use memchr::memchr_iter;
use std::sync::Arc;

/// So many keys beside the list get a warning.
pub(super) const MOST_REMARKS: usize = 10;

pub(super) struct DocumentSplitter {
    /// The keys that lead to the array of records. `None` if the top-level values are the records.
    path: Option<Vec<String>>,
    choice: ListChoice,
    /// The first byte of the first document.
    opener: Option<u8>,
    open: Vec<Open>,
    /// Lines passed, in the whole input.
    line: u64,
    /// Where the next chunk starts: a line, or in an array an element.
    chunk_start: u64,
    elements: u64,
    /// The walk stands at the start of a record.
    is_at_record: bool,
    parser: Arc<JsonParser>,
    /// The warnings about keys beside the list, and how many have gone into a chunk.
    remarks: Vec<String>,
    remarks_sent: usize,
}

/// Why that array is read, which decides what another list of grids means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ListChoice {
    /// It seemed to hold the puzzles. Only lists of answers may be passed over.
    Puzzles,
    /// It was the first list, and a later one may be the answers that are wanted.
    Answers,
    /// Its name says so, and other lists are passed over on purpose.
    Chosen,
    /// The same, but it has not been met yet.
    Unseen,
}

/// An array or object that the walk is inside.
struct Open {
    closer: u8,
    role: Role,
    is_empty: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// An object on the path, or the array at its end.
    OnPath,
    /// Beside the path, where a puzzle would be lost.
    Beside,
    /// Beside the path, and known to hold no puzzles that are wanted.
    Ignored,
}

impl DocumentSplitter {
    pub fn new(
        path: Option<Vec<String>>,
        choice: ListChoice,
        line: u64,
        parser: JsonParser,
    ) -> DocumentSplitter {
        let chunk_start = if path.is_some() { 0 } else { line };
        DocumentSplitter {
            path,
            choice,
            opener: None,
            open: Vec::new(),
            line,
            chunk_start,
            elements: 0,
            is_at_record: false,
            parser: Arc::new(parser),
            remarks: Vec::new(),
            remarks_sent: 0,
        }
    }

    fn position(&self) -> u64 {
        if self.path.is_some() { self.elements } else { self.line }
    }

    /// Walks to the start of the next record, or gives `false` at the end of the input.
    fn seek_record(&mut self, source: &mut Source) -> Result<bool, ReadError> {
        loop {
            let Some(next) = self.next_byte(source)? else {
                return if self.open.is_empty() && self.choice == ListChoice::Unseen && self.elements == 0 {
                    Err(source.needs_option(format!("no list of grids is named {}", self.list_name())))
                } else if self.open.is_empty() {
                    Ok(false)
                } else {
                    Err(self.failure(source, Flaw::CutOff))
                };
            };
            let role = match self.open.last_mut() {
                None if self.path.is_none() => return Ok(true),
                // Documents may follow one another. One of another shape must not be passed in silence.
                None if next == *self.opener.get_or_insert(next) => Role::OnPath,
                None => return Err(self.failure(source, Flaw::Syntax(0))),
                Some(open) if next == open.closer => {
                    self.open.pop();
                    source.advance(1);
                    continue;
                }
                Some(open) => {
                    let (closer, role) = (open.closer, open.role);
                    if !std::mem::take(&mut open.is_empty) {
                        self.expect(source, b',')?;
                    }
                    let key = if closer == b'}' { Some(self.pass_key(source)?) } else { None };
                    if let (Role::OnPath, Some(key)) = (role, &key) {
                        self.remark_if_beside(source, key)?;
                    }
                    let on_path = self.key_at(self.open.len() - 1);
                    match (role, key) {
                        (Role::OnPath, key) if on_path.is_none() => {
                            if key.is_some_and(|key| key.parse() != Ok(self.elements)) {
                                self.remark_if_kept("the records' keys are not kept: to keep them, put each inside its record".into());
                            }
                            return self.next_byte(source).map(|_| true);
                        }
                        (Role::OnPath, key) if key.as_ref() == on_path => Role::OnPath,
                        (Role::Ignored, _) => Role::Ignored,
                        _ if matches!(self.choice, ListChoice::Chosen | ListChoice::Unseen) => Role::Ignored,
                        (_, Some(key))
                            if self.choice == ListChoice::Puzzles && names::hints_at_answer(&key) =>
                        {
                            self.refuse_answers(source, &key)?;
                            Role::Ignored
                        }
                        (_, Some(key)) if !super::is_index(&key) => Role::Beside,
                        _ => {
                            self.pass_element(source)?;
                            continue;
                        }
                    }
                }
            };
            self.enter_value(source, role)?;
        }
    }

    /// Warns of a key beside the path whose value the user may expect in the results. Rules are an error.
    fn remark_if_beside(&mut self, source: &mut Source, key: &str) -> Result<(), ReadError> {
        if self.key_at(self.open.len() - 1).is_none_or(|on_path| on_path == key) {
            return Ok(());
        }
        self.next_byte(source)?;
        let value = source.peek(16)?;
        let value = &value[..scan::value_end(value, 0).unwrap_or(value.len())];
        if self.choice == ListChoice::Puzzles && names::is_rule(key, value) {
            return Err(source.needs_option(names::other_rules(key)));
        }
        self.remark_if_kept(not_kept(key));
        Ok(())
    }

    /// Fails if the walk stands at a list of answers, and those are wanted.
    fn refuse_answers(&mut self, source: &mut Source, key: &str) -> Result<(), ReadError> {
        let is_list = match self.next_byte(source)? {
            Some(b'{') => names::is_answer_name(key) || super::has_numbers_for_keys(source.peek(64)?),
            opener => opener == Some(b'['),
        };
        match is_list && self.parser.reader.wanted.solutions {
            true => Err(source.needs_option(super::columnar::unequal(key))),
            false => Ok(()),
        }
    }

    /// Gives a warning once, if the records are to keep all that they came with.
    fn remark_if_kept(&mut self, remark: String) {
        let is_new = self.remarks.len() < MOST_REMARKS && !self.remarks.contains(&remark);
        self.remarks.extend((is_new && self.parser.reader.wanted.minds_losses()).then_some(remark));
    }

    fn list_name(&self) -> String {
        excerpt(self.path.iter().flatten().last().map_or("", |key| key))
    }

    fn key_at(&self, depth: usize) -> Option<&String> {
        self.path.as_ref()?.get(depth)
    }

    /// Passes a key and its colon, and gives the key.
    fn pass_key(&mut self, source: &mut Source) -> Result<String, ReadError> {
        if self.next_byte(source)?.is_some_and(|next| next != b'"') {
            return Err(self.failure(source, Flaw::Syntax(0)));
        }
        let len = self.value_len(source)?;
        let key = name_of(&source.window()[..len]);
        self.pass(source, len);
        self.expect(source, b':')?;
        Ok(key)
    }

    /// Steps into an array or object, or over any other value.
    fn enter_value(&mut self, source: &mut Source, role: Role) -> Result<(), ReadError> {
        let Some(closer) = self.next_byte(source)?.and_then(scan::closer_of) else {
            let len = self.value_len(source)?;
            self.pass(source, len);
            return Ok(());
        };
        if self.open.len() == MAX_DEPTH {
            return Err(self.failure(source, Flaw::TooDeep));
        }
        self.open.push(Open { closer, role, is_empty: true });
        source.advance(1);
        Ok(())
    }

    /// Passes an element of some other array, unless that loses a puzzle.
    fn pass_element(&mut self, source: &mut Source) -> Result<(), ReadError> {
        self.next_byte(source)?;
        let len = self.value_len(source)?;
        if value::is_record(&source.window()[..len]) {
            let (key, flag) = (
                self.list_name(),
                if self.choice == ListChoice::Answers { "--answer-column" } else { "--column" },
            );
            return Err(
                source.needs_option(format!("{key} is not the only list of puzzles; choose one with {flag}"))
            );
        }
        self.pass(source, len);
        Ok(())
    }

    /// Passes white space, and gives the byte after it.
    fn next_byte(&mut self, source: &mut Source) -> Result<Option<u8>, ReadError> {
        loop {
            let ahead = source.peek(64)?;
            let len = match ahead {
                [] => return Ok(None),
                _ if ahead.starts_with(cells::BOM) => cells::BOM.len(),
                [0x1a] => 1,
                // The fence that closes a Markdown code block.
                [b'`', b'`', b'`', ..] if self.open.is_empty() => 3,
                [next, ..] if !next.is_ascii_whitespace() => return Ok(Some(*next)),
                _ => scan::pass_space(ahead, 0),
            };
            self.pass(source, len);
        }
    }

    fn expect(&mut self, source: &mut Source, byte: u8) -> Result<(), ReadError> {
        match self.next_byte(source)? {
            Some(next) if next == byte => source.advance(1),
            Some(_) => return Err(self.failure(source, Flaw::Syntax(0))),
            None => return Err(self.failure(source, Flaw::CutOff)),
        }
        Ok(())
    }

    /// The length of the value that the source stands at, which is then in its window.
    fn value_len(&self, source: &mut Source) -> Result<usize, ReadError> {
        let ahead = source.peek(MAX_LINE + 1)?;
        match scan::value_end(ahead, 0) {
            Ok(len @ ..=MAX_LINE) => Ok(len),
            Ok(_) | Err(Flaw::CutOff) if ahead.len() > MAX_LINE => {
                Err(source.unsupported(Some(self.line + 1), "a JSON record or string is longer than 1 MiB"))
            }
            Ok(_) => Err(self.failure(source, Flaw::CutOff)),
            Err(flaw) => Err(self.failure(source, flaw)),
        }
    }

    fn pass(&mut self, source: &mut Source, len: usize) {
        self.line += line_ends(&source.window()[..len]);
        source.advance(len);
    }

    fn failure(&self, source: &Source, flaw: Flaw) -> ReadError {
        failure(source, flaw, self.line)
    }
}

pub(super) fn not_kept(key: &str) -> String {
    format!("{} stands beside the list of records, and is not kept", excerpt(key))
}

/// The error for a flaw in the value that the source stands at, after so many lines.
pub(super) fn failure(source: &Source, flaw: Flaw, line: u64) -> ReadError {
    match flaw {
        Flaw::CutOff => source.damaged(None, flaw.cause()),
        Flaw::TooDeep => source.unsupported(Some(line + 1), flaw.cause()),
        Flaw::Syntax(at) => {
            let (before, after) = source.window().split_at(at);
            let near = excerpt(&String::from_utf8_lossy(&after[..after.len().min(1)]));
            source.damaged(Some(line + line_ends(before) + 1), format!("{} at {near}", flaw.cause()))
        }
    }
}

fn line_ends(text: &[u8]) -> u64 {
    memchr_iter(b'\n', text).count() as u64
}

impl Container for DocumentSplitter {
    fn cut(&mut self, source: &mut Source, records: usize) -> Result<Option<Piece>, ReadError> {
        // Each record's place in `text`, and its line.
        let (mut text, mut places, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            // Seeking one record ahead lets `is_done` know the end.
            self.is_at_record = self.is_at_record || self.seek_record(source)?;
            let line = places.last().map_or(0, |&(_, line)| line);
            remarks.extend(self.remarks[self.remarks_sent..].iter().map(|text| (line, text.clone())));
            self.remarks_sent = self.remarks.len();
            if !self.is_at_record || places.len() >= records.min(MAX_LINE / 64) || text.len() >= MAX_LINE {
                break;
            }
            let len = self.value_len(source)?;
            places.push((text.len()..text.len() + len, self.position() - self.chunk_start));
            text.extend_from_slice(&source.window()[..len]);
            self.pass(source, len);
            self.elements += 1;
            self.is_at_record = false;
        }
        let (parser, lines_spanned) = (Arc::clone(&self.parser), self.position() - self.chunk_start);
        self.chunk_start = self.position();
        if places.is_empty() {
            return Ok(None);
        }
        Ok(Some(Box::new(move |records| {
            (records.remarks, records.lines_spanned) = (remarks.clone(), lines_spanned);
            let mut members = Vec::new();
            places
                .iter()
                .try_for_each(|(place, line)| parser.read(&text[place.clone()], *line, &mut members, records))
        })))
    }

    fn is_done(&self, source: &Source) -> bool {
        !self.is_at_record && self.open.is_empty() && source.is_drained()
    }
}
