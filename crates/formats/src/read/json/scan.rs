//! Finds where JSON values end, and checks their syntax, without building them.
//!
//! `serde_json` cannot serve here. It refuses `{"a": NaN}`, which Python writes for a missing number, and it cannot
//! list the members of a value that is cut off, as the head of a long document is.

use memchr::{memchr, memchr2};
use std::borrow::Cow;

/// How many arrays and objects may be inside one another.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    /// The text ends inside the value.
    CutOff,
    /// The byte at this offset cannot be there.
    Syntax(usize),
    TooDeep,
}

impl Flaw {
    pub fn cause(self) -> &'static str {
        match self {
            Flaw::CutOff => "the JSON is cut off",
            Flaw::Syntax(_) => "the JSON is not valid",
            Flaw::TooDeep => "the JSON is nested more than 64 deep",
        }
    }
}

#[inline]
pub(super) fn pass_space(text: &[u8], at: usize) -> usize {
    at + text[at..].iter().take_while(|byte| byte.is_ascii_whitespace()).count()
}

/// Where the value that starts at `at` ends. A number or word ends with the text, if not before.
#[inline]
pub(super) fn value_end(text: &[u8], at: usize) -> Result<usize, Flaw> {
    nested_end(text, at, 0)
}

pub(super) fn is_whole(value: &[u8]) -> bool {
    value_end(value, 0) == Ok(value.len())
}

#[inline]
fn nested_end(text: &[u8], at: usize, depth: usize) -> Result<usize, Flaw> {
    match text.get(at).ok_or(Flaw::CutOff)? {
        b'"' => string_end(text, at),
        b'[' | b'{' => container_end(text, at, depth),
        _ => word_end(text, at),
    }
}

fn container_end(text: &[u8], at: usize, depth: usize) -> Result<usize, Flaw> {
    if depth == MAX_DEPTH {
        return Err(Flaw::TooDeep);
    }
    let mut members = Members { depth, ..Members::at(text, at) };
    members.by_ref().for_each(drop);
    members.flaw.map_or(Ok(members.at), Err)
}

fn string_end(text: &[u8], open: usize) -> Result<usize, Flaw> {
    if let [b'"', b' ' | b'!' | b'#'..=b'[' | b']'.., b'"', ..] = text[open..] {
        return Ok(open + 3);
    }
    let mut at = open + 1;
    loop {
        at += text.get(at..).and_then(|rest| memchr2(b'"', b'\\', rest)).ok_or(Flaw::CutOff)?;
        if text[at] == b'"' {
            return Ok(at + 1);
        }
        at += 2;
    }
}

#[inline]
fn word_end(text: &[u8], at: usize) -> Result<usize, Flaw> {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-');
    let end = at + text[at..].iter().take_while(is_part).count();
    match &text[at..end] {
        [b'0'..=b'9'] | b"null" | b"true" | b"false" => Ok(end),
        word if str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok()) => Ok(end),
        _ if end == text.len() => Err(Flaw::CutOff),
        _ => Err(Flaw::Syntax(at)),
    }
}

/// A key and its value. The key has its quotes, and in an array is empty.
pub(super) type Member<'a> = (&'a [u8], &'a [u8]);

/// The members of an array or object.
///
/// The member in which a flaw lies comes last, with all the rest of the text for its value.
#[derive(Clone)]
pub(super) struct Members<'a> {
    text: &'a [u8],
    /// After the last member that was given, or at the end after the closing bracket.
    pub at: usize,
    /// The closing bracket, until it is passed.
    closer: Option<u8>,
    is_first: bool,
    depth: usize,
    pub flaw: Option<Flaw>,
}

impl<'a> Members<'a> {
    /// There are none unless the value is an array or object.
    pub fn of(value: &'a [u8]) -> Members<'a> {
        Members::at(value, 0)
    }

    fn at(text: &'a [u8], open: usize) -> Members<'a> {
        let closer = text.get(open).copied().and_then(closer_of);
        Members { text, at: open + 1, closer, is_first: true, depth: 0, flaw: None }
    }

    #[inline]
    fn expect(&self, at: usize, byte: u8) -> Result<usize, Flaw> {
        match self.text.get(at) {
            Some(&found) if found == byte => Ok(pass_space(self.text, at + 1)),
            Some(_) => Err(Flaw::Syntax(at)),
            None => Err(Flaw::CutOff),
        }
    }

    /// Passes the comma and the key before a value. Gives the key and the start of the value.
    #[inline]
    fn key(&mut self, mut at: usize) -> Result<(&'a [u8], usize), Flaw> {
        if !std::mem::take(&mut self.is_first) {
            at = self.expect(at, b',')?;
        }
        if self.closer == Some(b']') {
            return Ok((b"", at));
        }
        self.expect(at, b'"')?;
        let end = string_end(self.text, at)?;
        Ok((&self.text[at..end], self.expect(pass_space(self.text, end), b':')?))
    }

    fn stop(&mut self, flaw: Flaw) {
        (self.closer, self.flaw) = (None, Some(flaw));
    }
}

impl<'a> Iterator for Members<'a> {
    type Item = Member<'a>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let closer = self.closer?;
        let at = pass_space(self.text, self.at);
        if self.text.get(at) == Some(&closer) {
            (self.at, self.closer) = (at + 1, None);
            return None;
        }
        let (key, start) = self.key(at).map_err(|flaw| self.stop(flaw)).ok()?;
        self.at = nested_end(self.text, start, self.depth + 1)
            .map_err(|flaw| self.stop(flaw))
            .unwrap_or(self.text.len());
        Some((key, &self.text[start..self.at]))
    }
}

#[inline]
pub(super) fn closer_of(opener: u8) -> Option<u8> {
    match opener {
        b'[' => Some(b']'),
        b'{' => Some(b'}'),
        _ => None,
    }
}

/// A value as text: a string's content, nothing for `null`, and anything else as it is written.
#[inline]
pub(super) fn text_of(value: &[u8]) -> Cow<'_, [u8]> {
    match value {
        b"null" => Cow::Borrowed(b""),
        [b'"', inside @ .., b'"'] if memchr(b'\\', inside).is_some() => {
            serde_json::from_slice::<String>(value)
                .map_or(Cow::Borrowed(inside), |text| Cow::Owned(text.into_bytes()))
        }
        [b'"', inside @ .., b'"'] => Cow::Borrowed(inside),
        _ => Cow::Borrowed(value),
    }
}

pub(super) fn name_of(key: &[u8]) -> String {
    String::from_utf8_lossy(&text_of(key)).into_owned()
}
