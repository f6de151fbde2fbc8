//! Names the things that are not read, so that a refusal gives its true cause: other file types, 25x25
//! puzzles, and puzzles of another kind than the rest of their input.

use super::cells::{self, groups, is_rounded, symbol_count};
use super::{MAX_HEAD, MAX_LINE, field, lines};
use lanedoku_core::any_grid::Notation;

/// Files that are known by a signature at some offset, and what to say about them.
const SIGNATURES: [(usize, &[u8], &str); 16] = [
    (0, b"\x1f\x8b", "an archive inside an archive: unpack one of them"),
    (0, b"\x28\xb5\x2f\xfd", "an archive inside an archive: unpack one of them"),
    (0, b"PK\x03\x04", "a zip archive (such as .zip or .xlsx): unpack it, or save it as CSV"),
    (0, b"PK\x05\x06", "an empty zip archive"),
    (0, b"ARROW1", "an Arrow file: export it as Parquet, CSV or JSON Lines"),
    (0, b"SQLite format 3\0", "an SQLite database: export it as CSV"),
    (0, b"\x89HDF", "an HDF5 file: save the array as .npy"),
    (0, b"\xd0\xcf\x11\xe0", "an Excel or Word file: save it as CSV"),
    (0, b"%PDF-", "a PDF file, not text"),
    (0, b"\xfd7zXZ\0", "an xz archive: unpack it, as only gzip and zstd are read"),
    (4, b"1AY&SY", "a bzip2 archive: unpack it, as only gzip and zstd are read"),
    (0, b"7z\xbc\xaf", "a 7z archive: unpack it, as only gzip and zstd are read"),
    (257, b"ustar", "a tar archive: unpack it"),
    (0, b"\xff\xfe\0\0", "UTF-32 text: save it as UTF-8"),
    (0, b"\0\0\xfe\xff", "UTF-32 text: save it as UTF-8"),
    (0, b"version https://git-lfs", "a Git LFS pointer, not the data: run `git lfs pull`"),
];

/// What a file is, if its first bytes show a type that is not read.
pub(super) fn file_type(start: &[u8]) -> Option<&'static str> {
    let is_signed = |at: usize, signature| start.get(at..).is_some_and(|rest| rest.starts_with(signature));
    SIGNATURES.iter().find(|&&(at, signature, _)| is_signed(at, signature)).map(|&(.., what)| what)
}

/// Names what a field holds, if it is a well-known thing other than a puzzle of this notation.
pub(super) fn kind_of(notation: Notation, text: &[u8]) -> Option<String> {
    let expected = notation.kind().values();
    let is_prose = || groups(text).count() > 1 && groups(text).flatten().any(|byte| b"hiorst".contains(byte));
    if is_rounded(text) {
        Some("a number such as 4.3E+78: a spreadsheet lost the digits, so export the column as text".into())
    } else if symbol_count(text) == Some(625) && !is_prose() {
        Some("625 cells, a 25x25 puzzle: the largest that is read is 16x16".into())
    } else {
        let kind = field::grid_of_any_kind(text)?.kind();
        let values = kind.values();
        (values != expected)
            .then(|| format!("{values} cells, a {kind} puzzle, where {expected} are expected"))
    }
}

/// Says what a text is, given that none of its lines is an attempt at a puzzle of this notation.
pub(super) fn no_puzzle(notation: Notation, head: &[u8]) -> String {
    let sample: Vec<_> = lines::split(head).filter(|line| !cells::is_comment(line)).take(64).collect();
    let most =
        |test: &dyn Fn(&[u8]) -> bool| sample.iter().filter(|line| test(line)).count() * 2 >= sample.len();
    let foreign =
        |line: &[u8]| [line].into_iter().chain(cells::words(line)).find_map(|text| kind_of(notation, text));
    let is_row_of = |side, line: &[u8]| {
        // Symbols that stand apart may be anything. Among those that touch, small letters are words.
        let is_set_apart = groups(line).count() == side && groups(line).all(|symbol| symbol.len() <= 2);
        let is_prose = line.iter().filter(|byte| byte.is_ascii_lowercase()).count() >= 3;
        // With more separators, empty fields are cells too.
        let separators = line.iter().filter(|byte| b",;\t".contains(byte)).count();
        separators <= side && (is_set_apart || (symbol_count(line) == Some(side) && !is_prose))
    };
    if let Some(cause) = sample.iter().find_map(|line| foreign(line))
        && most(&|line| foreign(line).is_some())
    {
        cause
    } else if let Some(side) =
        [4, 6, 16, 25].into_iter().find(|&side| sample.len() >= side && most(&|line| is_row_of(side, line)))
    {
        let cause = if side == 25 {
            "the largest that is read is 16x16"
        } else {
            "they make no whole grids of that size"
        };
        format!("rows of {side} cells, as in a {side}x{side} puzzle: {cause}")
    } else if head.contains(&0) {
        "this is binary data, not text".to_owned()
    } else {
        let scope = if head.len() + MAX_LINE >= MAX_HEAD { " in the first 4 MiB" } else { "" };
        let (cells, side) = (notation.kind().values(), notation.kind().size().side());
        format!(
            "nothing like a puzzle{scope}: expected lines of {cells} cells, or grids of {side} rows of {side}"
        )
    }
}
