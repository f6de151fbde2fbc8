//! What the user may say about an input, where its content does not tell.

use super::ReadError;
use super::schema::columns::FolderSurvey;
use crate::record::{Schema, Wanted};
use lanedoku_core::any_grid::Stated;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

/// The layout of an input. Without one, it is recognised by content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InputFormat {
    /// A puzzle a line, perhaps among other fields.
    Lines,
    /// A table split by commas or semicolons.
    Csv,
    /// A table split by tabs.
    Tsv,
    /// Grids of nine lines.
    Grid,
    /// A JSON document.
    Json,
    /// A JSON value a line.
    Jsonl,
    /// A NumPy array.
    Npy,
    /// Several NumPy arrays in one archive.
    Npz,
    /// A Parquet file.
    Parquet,
}

impl InputFormat {
    /// Every layout. Later releases may add to it.
    pub const ALL: &[InputFormat] = &[
        InputFormat::Lines,
        InputFormat::Csv,
        InputFormat::Tsv,
        InputFormat::Grid,
        InputFormat::Json,
        InputFormat::Jsonl,
        InputFormat::Npy,
        InputFormat::Npz,
        InputFormat::Parquet,
    ];

    /// The name that `--input-format` takes, such as `csv`.
    pub const fn name(self) -> &'static str {
        match self {
            InputFormat::Lines => "lines",
            InputFormat::Csv => "csv",
            InputFormat::Tsv => "tsv",
            InputFormat::Grid => "grid",
            InputFormat::Json => "json",
            InputFormat::Jsonl => "jsonl",
            InputFormat::Npy => "npy",
            InputFormat::Npz => "npz",
            InputFormat::Parquet => "parquet",
        }
    }
}

/// A column of a table, or a key of JSON objects.
///
/// ```
/// # use lanedoku_formats::read as lanedoku;
/// use lanedoku::ColumnRef;
///
/// assert_eq!("2".parse::<ColumnRef>()?, ColumnRef::Number(2));
/// assert_eq!("quizzes".parse::<ColumnRef>()?, ColumnRef::Name("quizzes".into()));
/// # Ok::<(), lanedoku::ReadError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColumnRef {
    /// Its name in the header. Case matters only between names that differ in nothing else.
    Name(String),
    /// Its place, from 1.
    Number(usize),
}

impl ColumnRef {
    /// Its place from 0, among `width` columns of which the first have these names.
    #[doc(hidden)]
    pub fn place_among(&self, names: &[impl AsRef<str>], width: usize) -> Option<usize> {
        let names = || names.iter().map(AsRef::as_ref);
        match self {
            ColumnRef::Number(number) => number.checked_sub(1).filter(|&at| at < width),
            ColumnRef::Name(name) => names()
                .position(|it| it == name)
                .or_else(|| names().position(|it| it.eq_ignore_ascii_case(name))),
        }
    }
}

/// Digits are a number, and anything else is a name.
impl FromStr for ColumnRef {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<ColumnRef, ReadError> {
        if !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Ok(ColumnRef::Name(text.to_owned()));
        }
        text.parse().ok().filter(|&number| number > 0).map(ColumnRef::Number).ok_or(ReadError::ColumnNumber)
    }
}

impl fmt::Display for ColumnRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ColumnRef::Name(name) => name.fmt(f),
            ColumnRef::Number(number) => number.fmt(f),
        }
    }
}

/// The encoding of a text, by one of the [labels that browsers know](https://encoding.spec.whatwg.org/#names-and-labels).
///
/// ```
/// # use lanedoku_formats::read as lanedoku;
/// assert!("windows-1251".parse::<lanedoku::Encoding>().is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = ReadError;

    fn from_str(label: &str) -> Result<Encoding, ReadError> {
        // Python spells some labels with further hyphens or underscores, and `-sig` means a byte-order mark.
        let dashed = label.to_ascii_lowercase().replace('_', "-").replace("-sig", "").replace("16-", "16");
        let known = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known(label)
            .or(known(&dashed))
            .or(known(&dashed.replace('-', "")))
            .map(Encoding)
            .ok_or(ReadError::Encoding)
    }
}

/// How to read one input.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub format: Option<InputFormat>,
    pub column: Option<ColumnRef>,
    pub answer_column: Option<ColumnRef>,
    /// How many lines come before the records, comments and empty ones included.
    pub header: Option<u64>,
    /// The numbers in arrays and lists are digit + 1.
    pub tokens: bool,
    /// Grids are looked for in free text, or inside the fields of a table or JSON.
    pub extract: bool,
    /// Every second grid is the solution of the one before.
    pub pairs: bool,
    pub no_mmap: bool,
    pub encoding: Option<Encoding>,
    /// For a part of a folder: what the columns of all the parts hold, and its path within the folder.
    pub folder: Option<Arc<FolderSurvey>>,
    pub within: PathBuf,
    /// Whether the caller takes other sizes and pencilmarks. If not, they are refused.
    pub any_kind: bool,
    pub stated: Stated,
    /// An earlier input of the run. This one must hold puzzles of its kind, or answers to them.
    pub like: Option<Arc<Schema>>,
    pub wanted: Wanted,
    /// The input holds answers to another's puzzles. They are delivered as its puzzles.
    pub answers: bool,
    /// The solutions beside the puzzles are answers that will be scored.
    pub scored: bool,
    /// The records are grouped by a field, so the fields are wanted as text whatever the output.
    pub grouped: bool,
    /// The input is a shard of one that [has its own status](Schema::has_own_status).
    pub has_own_status: bool,
}
