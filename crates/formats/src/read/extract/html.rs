//! An HTML table of cells, as the rows of a drawn grid.

use lanedoku_core::any_grid::Size;
use std::borrow::Cow;

/// The line that stands for a table that has the shape of a grid, and cells that cannot be read.
pub(super) const UNREADABLE: &[u8] = b"\0table";

/// What stands for a picture in the text of a cell.
const PICTURE: u8 = 0;

/// The texts of a table's cells, row by row.
type Table = Vec<Vec<Vec<u8>>>;

/// Replaces each table of cells by plain rows. Tables that each hold one box, inside another table, make one grid.
///
/// Line numbers must not change. So the rows end in the two characters `\n`, which the scanner takes for a line end
/// but does not count, and the table's real line ends are put after them.
pub(super) fn with_plain_tables(size: Size, text: &[u8]) -> Cow<'_, [u8]> {
    let (mut plain, mut rest, mut boxes) = (Vec::new(), text, Vec::new());
    while let Some(mut start) = find(rest, b"<table")
        && let Some(end) = find(&rest[start..], b"</table").map(|len| start + len)
    {
        while let Some(inner) = find(&rest[start + 1..end], b"<table") {
            start += inner + 1;
        }
        let (before, own) = (&rest[..start], &rest[start..end]);
        let mut table = cells_of(own);
        let is_box =
            table.len() == size.box_rows() && table.iter().all(|row| row.len() == size.box_columns());
        if is_box && find(before, b"<td").is_some() {
            boxes.push(std::mem::take(&mut table));
        } else {
            boxes.clear();
        }
        if boxes.len() == size.side() {
            let rows = |band: &[Table]| {
                Vec::from_iter(
                    (0..size.box_rows()).map(|row| band.iter().flat_map(|it| it[row].clone()).collect()),
                )
            };
            table = std::mem::take(&mut boxes).chunks(size.box_rows()).flat_map(rows).collect();
        }
        plain.extend_from_slice(before);
        match plain_rows(size, &table) {
            Some(rows) => plain.extend(rows.iter().chain(own.iter().filter(|&&byte| byte == b'\n'))),
            None => plain.extend_from_slice(own),
        }
        rest = &rest[end..];
    }
    if rest.len() == text.len() { text.into() } else { [&plain, rest].concat().into() }
}

/// How many tables are open after a text, given how many were before it.
pub(super) fn depth_after(text: &[u8], depth: usize) -> usize {
    tags(text).fold(depth, |depth, (tag, _)| {
        (depth + usize::from(is_named(tag, b"table"))).saturating_sub(is_named(tag, b"/table").into())
    })
}

/// `None` if the table is not meant as a grid, or has no clue.
fn plain_rows(size: Size, table: &Table) -> Option<Vec<u8>> {
    let cells = || table.iter().flatten();
    let is_short = |cell: &Vec<u8>| cell.len() <= 2;
    if cells().all(|cell| is_short(cell) && !cell.contains(&PICTURE)) {
        let rows = table.iter().flat_map(|row| [row.join(&b' '), br"\n".to_vec()].concat());
        let has_clue = cells().flatten().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
        return has_clue.then(|| br"\n".iter().copied().chain(rows).collect());
    }
    // Rows and columns may have labels.
    let is_shaped = (size.cells()..=(size.side() + 1).pow(2)).contains(&cells().count());
    let has_long_text = cells().any(|cell| cell.len() >= size.cells());
    let is_plain = |cell: &&Vec<u8>| is_short(cell) || cell.starts_with(b"&");
    (is_shaped && !has_long_text && 2 * cells().filter(is_plain).count() > size.cells())
        .then(|| [br"\n", UNREADABLE, br"\n"].concat())
}

/// The `<td>` cells of a table, with a dot for an empty one. A `<th>` is a label.
fn cells_of(table: &[u8]) -> Table {
    let (mut rows, mut row, mut cell) = (Vec::new(), Vec::new(), None::<Vec<u8>>);
    for (tag, text) in tags(table).chain([(&b"tr"[..], &b""[..])]) {
        let is_among = |names: &[&str]| names.iter().any(|name| is_named(tag, name.as_bytes()));
        if is_among(&["td", "th", "tr", "/td"]) {
            let spaces = ["", "&nbsp;", "&#160;", "&#xa0;", "\u{a0}", "&ensp;", "&emsp;"];
            let is_space =
                |text: &[u8]| spaces.iter().any(|space| text.eq_ignore_ascii_case(space.as_bytes()));
            row.extend(cell.take().map(|text| if is_space(&text) { b".".to_vec() } else { text }));
            if is_named(tag, b"tr") && !row.is_empty() {
                rows.push(std::mem::take(&mut row));
            }
            cell = is_named(tag, b"td").then(Vec::new);
        }
        if let Some(cell) = &mut cell {
            cell.extend(is_among(&["img", "svg", "canvas", "object"]).then_some(PICTURE));
            // A page may keep a blank cell's digit in a hidden field.
            let is_shown = || {
                let bare = Vec::from_iter(
                    tag.iter().filter(|it| !b"\"'\\/".contains(it)).map(u8::to_ascii_lowercase),
                );
                !bare.split(u8::is_ascii_whitespace).any(|it| matches!(it, b"hidden" | b"type=hidden"))
            };
            cell.extend(
                value_of(tag).filter(|_| is_named(tag, b"input") && is_shown()).into_iter().flatten(),
            );
            cell.extend(text.trim_ascii());
        }
    }
    rows
}

/// The clue in a form's `<input value="5">`. Inside a string literal, its quotes are escaped.
fn value_of(tag: &[u8]) -> Option<&[u8]> {
    let is_value = |&at: &usize| {
        let name = tag[..at]
            .trim_ascii_end()
            .rsplit(|byte| byte.is_ascii_whitespace() || b"\"'".contains(byte))
            .next();
        name.is_some_and(|name| {
            name.eq_ignore_ascii_case(b"value") || name.ends_with(br"\nvalue") || name.ends_with(br"\tvalue")
        })
    };
    let value = tag[memchr::memchr_iter(b'=', tag).take(64).find(is_value)? + 1..].trim_ascii_start();
    let value = value.strip_prefix(b"\\").unwrap_or(value);
    let value = value.strip_prefix(b"\"").or(value.strip_prefix(b"'")).unwrap_or(value);
    value.trim_ascii_start().split(|byte| !byte.is_ascii_alphanumeric()).next()
}

/// Each tag without its angle brackets, and the text after it.
fn tags(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let first = memchr::memchr(b'<', text).unwrap_or(text.len());
    text[first..].split(|&byte| byte == b'<').skip(1).map(|piece| match memchr::memchr(b'>', piece) {
        Some(end) => (&piece[..end], &piece[end + 1..]),
        None => (piece, &[][..]),
    })
}

fn is_named(tag: &[u8], name: &[u8]) -> bool {
    let tag = tag.strip_suffix(b"/").unwrap_or(tag);
    tag.split(|byte| byte.is_ascii_whitespace() || *byte == b'\\')
        .next()
        .is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// Where a word stands, in either case. Its first byte is no letter.
pub(super) fn find(text: &[u8], word: &[u8]) -> Option<usize> {
    let is_at =
        |&at: &usize| text[at..].get(..word.len()).is_some_and(|there| there.eq_ignore_ascii_case(word));
    memchr::memchr_iter(word[0], text).find(is_at)
}
