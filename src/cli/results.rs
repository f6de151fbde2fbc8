//! What a command's rows hold, and the formats that fit them.

use super::options::OutputArgs;
use anyhow::{Result, bail};
use lanedoku_formats::record::Schema;
use lanedoku_formats::write::{OutputFormat, RowEncoder};

/// What a command's rows hold.
#[derive(Clone, Copy)]
pub(super) struct ResultTable {
    /// The command, for messages.
    pub command: &'static str,
    /// The summary's first word.
    pub verb: &'static str,
    pub columns: &'static [&'static str],
    /// The formats that it can write, its default first.
    pub formats: &'static [OutputFormat],
}

/// For results whose row in `lines` is words, and for those whose row is a grid.
pub(super) const WORD_FORMATS: &[OutputFormat] =
    &[OutputFormat::Lines, OutputFormat::Csv, OutputFormat::Tsv, OutputFormat::Jsonl];
pub(super) const GRID_FORMATS: &[OutputFormat] = &[
    OutputFormat::Lines,
    OutputFormat::Csv,
    OutputFormat::Tsv,
    OutputFormat::Jsonl,
    OutputFormat::Grid,
    OutputFormat::Npy,
    OutputFormat::Boxed,
    OutputFormat::Sdm,
];
/// For those that make training data.
pub(super) const CORPUS_FORMATS: &[OutputFormat] = &[
    OutputFormat::Csv,
    OutputFormat::Lines,
    OutputFormat::Tsv,
    OutputFormat::Jsonl,
    OutputFormat::Grid,
    OutputFormat::Npy,
    OutputFormat::Boxed,
    OutputFormat::Sdm,
    OutputFormat::Hrm,
];

impl ResultTable {
    /// The format to write, if the options fit this command.
    pub fn format(&self, args: &OutputArgs) -> Result<OutputFormat> {
        let format = args.asked_format()?.unwrap_or(self.formats[0]);
        // Whatever can be written as a table can be written by columns too.
        let is_table = self.formats.iter().any(|format| format.is_table());
        let columnar = OutputFormat::CHOICES.into_iter().filter(|format| is_table && format.is_columnar());
        let formats = self.formats.iter().copied().chain(columnar);
        if !formats.clone().any(|known| known == format) {
            let names: Vec<_> = formats.map(OutputFormat::name).collect();
            bail!("{} cannot write {}: -f takes {}", self.command, format.name(), names.join(", "));
        }
        if args.keep && format != OutputFormat::Lines && !format.is_table() {
            bail!("{} has no room for --keep: use -f lines, csv, tsv, jsonl, parquet or npz", format.name());
        }
        args.check_excel(Some(format))?;
        args.warn_of_name(format.name());
        Ok(format)
    }

    /// How rows are written, for an input with this schema.
    pub fn encoder(&self, args: &OutputArgs, format: OutputFormat, schema: &Schema) -> RowEncoder {
        let blank = args.blank.as_bytes()[0];
        let mut encoder = RowEncoder::new(format, self.columns, args.keep.then_some(schema), blank);
        (encoder.drop_failed, encoder.excel) = (args.drop_failed, args.excel);
        encoder.notation = schema.notation;
        encoder
    }
}
