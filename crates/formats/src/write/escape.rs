//! Putting any text into a field.

/// Quotes the field if it holds the delimiter, a quote or a line end, or could be taken for a comment.
pub fn delimited(out: &mut Vec<u8>, text: &[u8], delimiter: u8) {
    let plain = memchr::memchr3(delimiter, b'"', b'\n', text).is_none() && !text.contains(&b'\r');
    if plain && text.first() != Some(&b'#') {
        return out.extend_from_slice(text);
    }
    out.push(b'"');
    for piece in text.split_inclusive(|&byte| byte == b'"') {
        out.extend_from_slice(piece);
        out.extend(piece.last().filter(|&&last| last == b'"'));
    }
    out.push(b'"');
}

/// As [`delimited`], for users' text: what [is like a formula](is_like_formula) gets an apostrophe. Returns whether it did.
#[inline]
pub fn guarded(out: &mut Vec<u8>, text: &[u8], delimiter: u8) -> bool {
    let is_at_risk = is_like_formula(text);
    if is_at_risk {
        delimited(out, &[b"'", text].concat(), delimiter)
    } else {
        delimited(out, text, delimiter)
    }
    is_at_risk
}

/// Whether a spreadsheet would run this text as a formula, once any apostrophes at its start are gone. Such a field is
/// written after one more apostrophe, and read without it. A number or a grid is harmless.
pub fn is_like_formula(text: &[u8]) -> bool {
    let text = &text[text.iter().take_while(|&&byte| byte == b'\'').count()..];
    let is_number = || {
        text.iter().all(|byte| b"0123456789+-.eE".contains(byte))
            && str::from_utf8(text).is_ok_and(|text| text.parse::<f64>().is_ok())
    };
    let is_grid = || {
        [16, 36, 64, 81, 144, 256, 729].contains(&text.len())
            && text.iter().all(|byte| {
                matches!(byte, b'-' | b'.' | b'0'..=b'9') || (text.len() > 81 && byte.is_ascii_alphabetic())
            })
    };
    matches!(text.first(), Some(b'=' | b'+' | b'-' | b'@')) && !is_number() && !is_grid()
}

/// The field that a spreadsheet shows as just this text: `="007"`, where `007` would become a number and
/// `=A1` a formula.
pub(super) fn for_spreadsheet(text: &[u8]) -> Vec<u8> {
    /// Excel's longest string in a formula.
    const LONGEST: usize = 255;
    if text.len() > LONGEST || text.contains(&b'\n') || text.contains(&b'\r') {
        // Such text stays text unless it opens like a formula or a number. An apostrophe then says that it is none.
        let is_at_risk =
            text.trim_ascii_start().first().is_some_and(|first| b"=+-@.0123456789".contains(first));
        return [if is_at_risk || is_like_formula(text) { &b"'"[..] } else { b"" }, text].concat();
    } else if text.is_empty() {
        return Vec::new();
    }
    let doubled = text.iter().flat_map(|byte| std::iter::repeat_n(byte, 1 + usize::from(*byte == b'"')));
    b"=\"".iter().chain(doubled).chain(b"\"").copied().collect()
}

/// Writes a JSON string.
pub(crate) fn json(out: &mut Vec<u8>, text: &[u8]) {
    serde_json::to_writer(out, &String::from_utf8_lossy(text)).expect("a string can be written to memory");
}

/// Writes a JSON value as it came, on one line. What is not valid, such as `NaN`, becomes a string.
pub(super) fn json_literal(out: &mut Vec<u8>, value: &[u8]) {
    if value.is_empty() {
        out.extend_from_slice(b"null");
    } else if serde_json::from_slice::<&serde_json::value::RawValue>(value).is_ok() {
        // No valid string holds a line end.
        value
            .split(|byte| matches!(byte, b'\n' | b'\r'))
            .for_each(|line| out.extend_from_slice(line.trim_ascii()));
    } else {
        json(out, value);
    }
}

/// Writes a record's own text on one line.
pub(super) fn one_line(out: &mut Vec<u8>, text: &[u8]) {
    let mut lines = text.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.is_empty());
    out.extend_from_slice(lines.next().unwrap_or_default());
    for line in lines {
        out.push(b' ');
        out.extend_from_slice(line);
    }
}

#[cfg(test)]
mod tests;
