//! The output formats, and which one a file's name asks for.

use super::Compression;
use lanedoku_core::named_enum;
use std::path::Path;

named_enum! {
    /// A format of output files.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub enum OutputFormat {
        /// A result a line.
        #[default]
        Lines = "lines",
        /// Nine lines of nine cells, then an empty line.
        Grid = "grid",
        /// A table with commas.
        Csv = "csv",
        /// A table with tabs.
        Tsv = "tsv",
        /// A JSON object a line.
        Jsonl = "jsonl",
        /// A NumPy array of shape (N, 81).
        Npy = "npy",
        /// A NumPy archive with an array for each column.
        Npz = "npz",
        /// A Parquet table.
        Parquet = "parquet",
        /// The number of puzzles, then `puzzle,solution` lines.
        Golf = "golf",
        /// A folder of arrays for training the Hierarchical Reasoning Model.
        Hrm = "hrm",
        /// A grid drawn with lines around its boxes, then an empty line.
        Boxed = "boxed",
        /// A grid a line, with `0` for blanks, as puzzle apps import collections.
        Sdm = "sdm",
        /// Pages to print: numbered puzzles, and their solutions at the back.
        Pdf = "pdf",
    }
    /// The name that `--format` takes.
    pub const fn name;
}

/// The extensions of well-known formats that we do not write.
const FOREIGN: &str = "json xlsx bz2 xz zip zstd sdk sdx ss opensudoku svg png jpg jpeg html htm xml md tex rtf doc docx \
    odt xls ods yaml yml toml arrow feather orc avro h5 hdf5 pkl pickle pt mat db sqlite tar tgz 7z lz4";

impl OutputFormat {
    /// The format of this name.
    ///
    /// # Errors
    /// If there is none. The message lists the names.
    pub fn named(name: &str) -> Result<OutputFormat, String> {
        OutputFormat::ALL.into_iter().find(|format| format.name() == name).ok_or_else(|| {
            let names = OutputFormat::ALL.map(OutputFormat::name).join(", ");
            format!("{name:?} is not an output format; the formats are {names}")
        })
    }

    /// Whether it has named columns.
    pub fn is_table(self) -> bool {
        matches!(self, OutputFormat::Csv | OutputFormat::Tsv | OutputFormat::Jsonl) || self.is_columnar()
    }

    /// Whether it can show the input's own columns: as a table, or in captions.
    pub fn has_fields(self) -> bool {
        self.is_table() || self == OutputFormat::Pdf
    }

    /// Whether its text must be Unicode. Other formats take any bytes as they are.
    pub fn is_unicode(self) -> bool {
        matches!(self, OutputFormat::Jsonl | OutputFormat::Parquet | OutputFormat::Npz)
    }

    /// Whether it is a table that is stored column by column, with types.
    pub fn is_columnar(self) -> bool {
        matches!(self, OutputFormat::Npz | OutputFormat::Parquet)
    }

    /// A file's extension in lower case, or the one before `.gz` or `.zst`.
    pub fn extension_of(path: &Path) -> String {
        let plain = if Compression::of(path).is_some() { path.with_extension("") } else { path.to_owned() };
        plain.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
    }

    /// The format that a file's name asks for, if any. The error says that we do not write that format.
    pub fn of_file(path: &Path) -> Result<Option<OutputFormat>, String> {
        use OutputFormat::{Csv, Jsonl, Npy, Npz, Parquet, Pdf, Sdm, Tsv};
        let extension = OutputFormat::extension_of(path);
        if FOREIGN.split(' ').any(|known| known == extension) {
            return Err(format!(
                ".{extension} is not written; use .txt, .csv, .tsv, .jsonl, .parquet, .npy, .npz, .sdm or .pdf, and .gz or .zst \
                 to compress, or name the format"
            ));
        }
        let name = if extension == "ndjson" { "jsonl" } else { &extension };
        Ok([Csv, Tsv, Jsonl, Npy, Npz, Parquet, Pdf, Sdm].into_iter().find(|format| format.name() == name))
    }
}
