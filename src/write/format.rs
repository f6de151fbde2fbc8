//! The output formats, and which one a file's name asks for.

use super::Compression;
use crate::record::Layout;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Lines,
    Grid,
    Csv,
    Tsv,
    Jsonl,
    Npy,
    Golf,
    Hrm,
    /// Records as they came.
    Verbatim(Layout),
}

/// What a file's extension says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Named {
    Format(Format),
    /// A format that people expect of this extension, and that we do not write.
    Refused(String),
    Nothing,
}

impl Format {
    /// Those that `--format` takes.
    pub const CHOICES: [Format; 8] = [
        Format::Lines,
        Format::Grid,
        Format::Csv,
        Format::Tsv,
        Format::Jsonl,
        Format::Npy,
        Format::Golf,
        Format::Hrm,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Format::Lines => "lines",
            Format::Grid => "grid",
            Format::Csv => "csv",
            Format::Tsv => "tsv",
            Format::Jsonl => "jsonl",
            Format::Npy => "npy",
            Format::Golf => "golf",
            Format::Hrm => "hrm",
            Format::Verbatim(_) => "the input's own",
        }
    }

    /// Whether it has named columns.
    pub fn is_table(self) -> bool {
        matches!(self, Format::Csv | Format::Tsv | Format::Jsonl)
    }

    /// Reads the extension, or the one before `.gz` or `.zst`.
    pub fn named_by(path: &Path) -> Named {
        let plain = if Compression::of(path).is_some() { path.with_extension("") } else { path.to_owned() };
        let extension = plain.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        match extension.as_str() {
            "csv" => Named::Format(Format::Csv),
            "tsv" => Named::Format(Format::Tsv),
            "jsonl" => Named::Format(Format::Jsonl),
            "npy" => Named::Format(Format::Npy),
            "json" | "parquet" | "xlsx" | "npz" | "bz2" | "xz" | "zip" | "zstd" => Named::Refused(extension),
            _ => Named::Nothing,
        }
    }
}
