//! An HTML table of cells, as the rows of a drawn grid.

use std::borrow::Cow;

/// The text with each table of cells replaced by its rows. They end in the `\n` of a string literal, which does not
/// count as a line, and the table's own line ends follow them.
pub(super) fn with_plain_tables(text: &[u8]) -> Cow<'_, [u8]> {
    let (mut plain, mut rest) = (Vec::new(), text);
    while let Some(start) = find(rest, b"<table")
        && let Some(len) = find(&rest[start..], b"</table")
    {
        let table = &rest[start..start + len];
        plain.extend_from_slice(&rest[..start]);
        match rows_of(table) {
            Some(rows) => plain.extend(rows.iter().chain(table.iter().filter(|&&byte| byte == b'\n'))),
            None => plain.extend_from_slice(table),
        }
        rest = &rest[start + len..];
    }
    if rest.len() == text.len() { text.into() } else { [&plain, rest].concat().into() }
}

/// Whether a text ends inside a table, given whether it starts in one.
pub(super) fn ends_in_table(text: &[u8], starts_in_one: bool) -> bool {
    tags(text).fold(starts_in_one, |is_in, (tag, _)| {
        is_named(tag, b"table") || (is_in && !is_named(tag, b"/table"))
    })
}

/// `None` unless every `<td>` holds one cell or nothing, and some hold one. A `<th>` is a label.
fn rows_of(table: &[u8]) -> Option<Vec<u8>> {
    let (mut rows, mut cell) = (br"\n".to_vec(), None::<Vec<u8>>);
    for (tag, text) in tags(table).chain([(&b"tr"[..], &b""[..])]) {
        if [&b"td"[..], b"th", b"tr", b"/td"].iter().any(|name| is_named(tag, name)) {
            match cell.take().as_deref().map(<[u8]>::trim_ascii) {
                Some(b"" | b"&nbsp;" | b"\xc2\xa0") => rows.extend_from_slice(b". "),
                Some(symbol @ ([_] | [_, _])) => rows.extend(symbol.iter().chain(b" ")),
                Some(_) => return None,
                None => {}
            }
            rows.extend(
                br"\n".iter().filter(|_| is_named(tag, b"tr") && rows.ends_with(b" ")).collect::<Vec<_>>(),
            );
            cell = is_named(tag, b"td").then(Vec::new);
        }
        if let Some(cell) = &mut cell {
            // A form has its clues in `<input value="5">`.
            let value = find(tag, b" value=")
                .filter(|_| is_named(tag, b"input"))
                .map_or(&[][..], |at| &tag[at + 7..]);
            let value = value.strip_prefix(b"\\").unwrap_or(value);
            let value = value.strip_prefix(b"\"").or(value.strip_prefix(b"'")).unwrap_or(value);
            cell.extend(
                value.iter().take_while(|byte| byte.is_ascii_alphanumeric()).chain(text.trim_ascii()),
            );
        }
    }
    rows.iter().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase()).then_some(rows)
}

/// Each tag without its angle brackets, and the text after it.
fn tags(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    text.split(|&byte| byte == b'<').skip(1).map(|piece| match memchr::memchr(b'>', piece) {
        Some(end) => (&piece[..end], &piece[end + 1..]),
        None => (piece, &[][..]),
    })
}

fn is_named(tag: &[u8], name: &[u8]) -> bool {
    tag.split(u8::is_ascii_whitespace).next().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// Where a word stands, in either case. Its first byte is no letter.
pub(super) fn find(text: &[u8], word: &[u8]) -> Option<usize> {
    let is_at =
        |&at: &usize| text[at..].get(..word.len()).is_some_and(|there| there.eq_ignore_ascii_case(word));
    memchr::memchr_iter(word[0], text).find(is_at)
}
