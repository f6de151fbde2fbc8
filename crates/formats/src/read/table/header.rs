//! Tells the titles, the row of names and the count line from the first record.

use crate::read::dialect::{Dialect, holds_grid, opens_with_commented_names};
use crate::read::schema::names::{
    is_answer_name, is_asked_for, is_known_name, is_puzzle_name, is_reply_name,
};
use crate::read::schema::survey::is_number;
use crate::read::{MAX_LINE, ReadOptions, cells, lines};
use lanedoku_core::any_grid::{Notation, is_rule};
use lanedoku_core::status::Status;

#[derive(Default)]
pub(super) struct Header<'a> {
    /// How many bytes of the head come before the first record.
    pub len: usize,
    /// The titles and the row of names, without comments.
    rows: Vec<&'a [u8]>,
    /// Empty if no row names the columns.
    pub names: Vec<String>,
    /// The last line, if it only holds the number of puzzles. It is not among `rows`.
    pub count: Option<&'a [u8]>,
    is_given: bool,
    notation: Notation,
}

impl<'a> Header<'a> {
    /// The header that `--header` counted out. Its last row names the columns.
    pub fn given(notation: Notation, text: &'a [u8], dialect: Dialect) -> Header<'a> {
        let mut header =
            Header { rows: lines::split(text).collect(), is_given: true, notation, ..Header::default() };
        header.split_off_count();
        if header.count.is_none()
            && let Some(row) = header.rows.iter().rfind(|row| !cells::trim(row).is_empty() && !is_rule(row))
            && !is_record(notation, row)
        {
            let names = names_in(row, dialect);
            if dialect.is_table() || names.len() == 1 || names.iter().any(|name| is_known_name(name)) {
                header.names = names;
            }
        }
        header
    }

    /// Takes the rows before the first attempt at a puzzle, less those that a row of names shows to be data.
    pub fn find(notation: Notation, head: &'a [u8], dialect: Dialect, options: &ReadOptions) -> Header<'a> {
        let mut above = Vec::new();
        let mut len = 0;
        for row in dialect.rows(head) {
            if !dialect.is_comment(row) || (len == 0 && opens_with_commented_names(head)) {
                if is_record(notation, row) {
                    break;
                }
                above.push((len, row));
            }
            len += row.len();
        }
        if let Some(at) = above.iter().position(|(_, row)| is_cut_short(row)).filter(|_| len < head.len()) {
            len = above[at].0;
            above.truncate(at);
        }
        while let Some(next) = dialect.rows(&head[len..]).next()
            && let Some((start, _)) = above.pop_if(|(_, row)| is_row_before(row, next, dialect))
        {
            len = start;
        }
        let below = dialect.rows(&head[len..]).filter(|row| !dialect.is_comment(row));
        let widths: Vec<_> = below.take(16).flat_map(|row| widths(row, dialect)).collect();

        let mut names = Vec::new();
        if let Some(at) = row_of_names(&above, &widths, dialect, options) {
            names = names_in(above[at].1, dialect);
            // A first row whose puzzle is empty or garbage must keep its place.
            let is_data = |&(_, row): &(usize, &[u8])| {
                let is_split = dialect.is_table() && names.len() > 1 && dialect.values(row).count() > 1;
                // `Sudoku` above a line of prose is a title, but `puzzle` above a word is a column.
                let is_value = matches!(&names[..], [name] if *name == name.to_ascii_lowercase())
                    && cells::words(row).count() == 1
                    && !is_count(row);
                (is_split || is_value || options.answers) && !is_rule(row)
            };
            if let Some(first) = above[at + 1..].iter().position(is_data).map(|offset| at + 1 + offset) {
                len = above[first].0;
                above.truncate(first);
            }
        }
        let mut header = Header {
            len,
            rows: above.into_iter().map(|(_, row)| row).collect(),
            names,
            notation,
            ..Header::default()
        };
        if header.names.is_empty() {
            header.split_off_count();
        }
        header
    }

    fn split_off_count(&mut self) {
        self.count = self.rows.pop_if(|row| is_count(row));
    }

    /// Whether this is a header even though no record follows, rather than some other text.
    pub fn can_stand_alone(&self, dialect: Dialect) -> bool {
        let is_identifier =
            |name: &[u8]| name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_names = |row: &[u8]| {
            let row = cells::trim(row);
            let dialect = if dialect.is_table() { dialect } else { Dialect::COMMA };
            row.iter().any(u8::is_ascii_lowercase)
                && dialect.values(row).count() > 1
                && dialect.values(row).all(|name| is_identifier(&name))
        };
        self.is_given
            || self.names.iter().any(|name| is_known_name(name))
            || self.rows.is_empty()
            || matches!(self.rows[..], [only] if is_names(only))
    }

    /// Whether this line names the columns. Its names may be numbers, and then look like cells.
    pub fn is_names(&self, line: &[u8]) -> bool {
        self.names.len() >= self.notation.kind().size().cells() && self.rows.contains(&line)
    }

    pub fn lines(&self) -> u64 {
        self.rows.iter().map(|row| lines::count(row)).sum::<u64>() + u64::from(self.count.is_some())
    }

    pub fn opening(&self) -> Vec<u8> {
        let mut opening = self.rows.concat();
        if opening.last().is_some_and(|&last| last != b'\n') {
            opening.push(b'\n');
        }
        opening
    }

    /// The rows that are no records when `cat` has put them further down: the [`without_quotes`] of each, sorted.
    pub fn repeats(&self) -> Vec<Vec<u8>> {
        let rows = self.rows.iter().chain(&self.count).filter(|row| !is_record(self.notation, row));
        let mut repeats: Vec<_> =
            rows.map(|row| without_quotes(row).collect::<Vec<u8>>()).filter(|row| !row.is_empty()).collect();
        repeats.sort_unstable();
        repeats
    }
}

/// A header row without its quotes, which differ from one program to the next.
pub(super) fn without_quotes(row: &[u8]) -> impl Iterator<Item = u8> {
    cells::trim(row).iter().copied().filter(|&byte| byte != b'"')
}

/// Whether a row is the header of another table, whose rows would be misread under these columns.
///
/// It takes two names, since one may be a value in a damaged row.
#[cold]
pub(super) fn names_in_other_order(row: &[u8], dialect: Dialect, columns: &[String]) -> bool {
    let place = |name: &str| {
        let is_alike = |kind: fn(&str) -> bool| columns.iter().position(|column| kind(name) && kind(column));
        let same = columns.iter().position(|column| column.eq_ignore_ascii_case(name));
        same.or_else(|| is_alike(is_puzzle_name)).or_else(|| is_alike(is_answer_name))
    };
    if !row.iter().any(u8::is_ascii_alphabetic) || cells::is_any_attempt(row) {
        return false;
    }
    let names = names_in(row, dialect);
    let is_moved = |(at, name): (usize, &String)| {
        // A further column, such as a prediction after the solution, moves nothing.
        place(name).is_some_and(|old| old != at && names.get(old).and_then(|there| place(there)) != Some(old))
    };
    names.iter().filter(|name| is_known_name(name) || place(name).is_some()).count() > 1
        && names.iter().enumerate().any(is_moved)
}

/// Whether a row is a record wherever it stands.
fn is_record(notation: Notation, row: &[u8]) -> bool {
    let text = cells::trim(row);
    row.len() > MAX_LINE
        || matches!(text, b"\"\"" | b"null" | b"NULL" | b"None" | b"NaN" | b"nan" | b"NA" | b"N/A")
        || cells::opens_with_error(text)
        || cells::words(text).last() == Some(Status::Malformed.word().as_bytes())
        || Status::from_word(text).is_some()
        || cells::is_attempt(notation, text)
        || (holds_grid(notation, row) && text.iter().any(u8::is_ascii_alphanumeric))
}

/// Whether a row is the start of a puzzle: five cells or more that are no count, date or numbering of columns.
fn is_cut_short(row: &[u8]) -> bool {
    let is_cells = |word: &[u8]| word.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.'));
    let is_dotted = |word: &[u8]| {
        word.len() >= 5
            && is_cells(word)
            && word.windows(2).any(|two| two == b"..")
            && word.iter().any(u8::is_ascii_digit)
    };
    let words: Vec<_> = cells::words(row).flat_map(cells::groups).collect();
    let numbers: Option<Vec<u32>> =
        words.iter().map(|word| str::from_utf8(word).ok()?.parse().ok()).collect();
    let counts_up = |numbers: Vec<u32>| {
        let steps = numbers.windows(2).filter(|two| two[0].checked_add(1) == Some(two[1])).count();
        steps > 0 && steps * 4 >= (numbers.len() - 1) * 3
    };
    words.iter().any(|word| is_dotted(word))
        || (words.iter().all(|word| is_cells(word) && !cells::is_date(word))
            && words.iter().map(|word| word.len()).sum::<usize>() >= 5
            && !is_count(row)
            && !cells::is_date(cells::trim(row))
            && !numbers.is_some_and(counts_up))
}

/// Whether a row is a number of puzzles. Longer numbers, and those with leading zeros, are more likely small
/// or broken puzzles.
fn is_count(row: &[u8]) -> bool {
    let mut words = cells::words(row);
    let is_whole_number =
        |word: &[u8]| matches!(word, b"0" | [b'1'..=b'9', ..]) && word.iter().all(u8::is_ascii_digit);
    words.next().is_some_and(|word| word.len() <= 12 && is_whole_number(word)) && words.next().is_none()
}

/// Whether a row without a puzzle has the index before that of the next row, and as many fields.
fn is_row_before(row: &[u8], next: &[u8], dialect: Dialect) -> bool {
    let index = |row: &[u8]| str::from_utf8(&dialect.values(row).next()?).ok()?.parse::<u32>().ok();
    // The columns that pandas leaves unnamed are `0,1`.
    let is_numbers = dialect.values(row).all(|value| is_number(&value));
    index(row).is_some_and(|own| own.checked_add(1) == index(next))
        && dialect.values(row).count() == dialect.values(next).count()
        && !is_numbers
}

/// The fields of a row as names, without the empty ones at its end.
fn names_in(row: &[u8], dialect: Dialect) -> Vec<String> {
    let name = |value: &[u8]| String::from_utf8_lossy(cells::trim(value)).into_owned();
    let row = row.strip_prefix(b"# ").unwrap_or(row);
    let mut names: Vec<_> = dialect.values(row).map(|value| name(&value)).collect();
    while names.pop_if(|name| name.is_empty()).is_some() {}
    names
}

/// How many fields a row has, with and without the empty ones at its end.
fn widths(row: &[u8], dialect: Dialect) -> [usize; 2] {
    let count = |[all, used]: [usize; 2], is_empty| [all + 1, if is_empty { used } else { all + 1 }];
    dialect.values(row).map(|value| cells::trim(&value).is_empty()).fold([0, 0], count)
}

/// Which of the rows above the first record names the columns, given the widths of the records.
fn row_of_names(
    above: &[(usize, &[u8])],
    widths: &[usize],
    dialect: Dialect,
    options: &ReadOptions,
) -> Option<usize> {
    let rank = |row: &[u8]| {
        let names = names_in(row, dialect);
        let fits = widths.contains(&names.len());
        let is_table = dialect.is_table() && names.len() > 1;
        let has_known = names.iter().any(|name| {
            let is_of_replies = options.answers && is_reply_name(name) && !name.contains([' ', ':']);
            is_known_name(name) || is_asked_for(name, options) || is_of_replies
        });
        let is_words = || {
            names.iter().skip(1).all(|name| !name.is_empty())
                && !names.iter().any(|name| is_number(name.as_bytes()))
        };
        if has_known && (fits || (widths.is_empty() && names.iter().all(|name| is_known_name(name)))) {
            4
        } else if has_known && is_table {
            3
        } else if fits && is_table && !is_rule(row) {
            1 + u8::from(is_words())
        } else {
            0
        }
    };
    let ranks: Vec<_> = above.iter().map(|(_, row)| rank(row)).collect();
    // Titles stand above the names, and rows of numbers below them.
    match ranks.iter().copied().max()? {
        0 => None,
        1 => ranks.iter().position(|&rank| rank == 1),
        best => ranks.iter().rposition(|&rank| rank == best),
    }
}
