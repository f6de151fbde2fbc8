//! What a command's rows hold, and the formats that fit them.

use super::options::OutputArgs;
use crate::record::Schema;
use crate::write::{Format, Shape};
use anyhow::{Result, bail};

/// What a command's rows hold.
#[derive(Clone, Copy)]
pub(super) struct Results {
    /// The command, for messages.
    pub command: &'static str,
    /// The summary's first word.
    pub verb: &'static str,
    pub columns: &'static [&'static str],
    /// The formats that it can write, its default first.
    pub formats: &'static [Format],
}

/// For results whose row in `lines` is words, and for those whose row is a grid.
pub(super) const WORD_FORMATS: &[Format] = &[Format::Lines, Format::Csv, Format::Tsv, Format::Jsonl];
pub(super) const GRID_FORMATS: &[Format] =
    &[Format::Lines, Format::Csv, Format::Tsv, Format::Jsonl, Format::Grid, Format::Npy];
/// For those that make training data.
pub(super) const CORPUS_FORMATS: &[Format] =
    &[Format::Csv, Format::Lines, Format::Tsv, Format::Jsonl, Format::Grid, Format::Npy, Format::Hrm];

impl Results {
    /// The format to write, if the options fit this command.
    pub fn format(&self, args: &OutputArgs) -> Result<Format> {
        let format = args.asked_format()?.unwrap_or(self.formats[0]);
        if !self.formats.contains(&format) {
            let names: Vec<_> = self.formats.iter().map(|format| format.name()).collect();
            bail!("{} cannot write {}: -f takes {}", self.command, format.name(), names.join(", "));
        }
        if args.keep && !WORD_FORMATS.contains(&format) {
            bail!("{} has no room for --keep: use -f lines, csv, tsv or jsonl", format.name());
        }
        Ok(format)
    }

    /// How rows are written, for an input with this schema.
    pub fn shape(&self, args: &OutputArgs, format: Format, schema: &Schema) -> Shape {
        let blank = if format == Format::Golf { b'0' } else { args.blank.as_bytes()[0] };
        let mut shape = Shape::new(format, self.columns, args.keep.then_some(&schema.columns), blank);
        shape.drop_failed = args.drop_failed;
        shape
    }
}
