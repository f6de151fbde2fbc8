//! The options of an output, and which formats they fit.

use super::pdf::MOST_PER_PAGE;
use super::{Keep, OutputFormat, Paper};

#[derive(Clone, Debug, Default)]
pub struct Style {
    pub format: OutputFormat,
    /// The character for a blank cell.
    pub blank: u8,
    pub keep: Keep,
    /// The only columns to write, or none for the usual ones.
    pub columns: Vec<String>,
    pub drop_failed: bool,
    /// The opposite: only a failed record gets a row.
    pub drop_passed: bool,
    /// Whether CSV and TSV fields are written as `="text"`.
    pub excel: bool,
    /// Whether CSV and TSV fields that look like formulas are written as they are.
    pub verbatim: bool,
    /// For PDF.
    pub per_page: Option<usize>,
    pub paper: Option<Paper>,
}

impl Style {
    pub fn of(format: OutputFormat) -> Style {
        Style { format, blank: b'.', ..Style::default() }
    }

    /// # Errors
    /// If an option does not fit the format.
    pub fn check(&self) -> Result<(), String> {
        let (format, tables) = (self.format, "csv, tsv, jsonl, parquet or npz");
        Err(if format == OutputFormat::Parquet && !cfg!(feature = "parquet") {
            crate::NO_PARQUET.into()
        } else if self.keep == Keep::All && format != OutputFormat::Lines && !format.has_fields() {
            format!("{} has no room for --keep: use -f lines, {tables}", format.name())
        } else if !self.columns.is_empty() && !format.has_fields() {
            format!("--columns is for tables: use -f {tables}")
        } else if self.excel && !matches!(format, OutputFormat::Csv | OutputFormat::Tsv) {
            "--excel is for tables: name a .csv file, or add -f csv".into()
        } else if (self.per_page.is_some() || self.paper.is_some()) && format != OutputFormat::Pdf {
            "--per-page and --paper are for PDF: name a .pdf file, or add -f pdf".into()
        } else if self.per_page.is_some_and(|puzzles| !(1..=MOST_PER_PAGE).contains(&puzzles)) {
            format!("--per-page must be from 1 to {MOST_PER_PAGE}")
        } else {
            return Ok(());
        })
    }
}
