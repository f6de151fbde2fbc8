//! The options that commands share.

use super::NoInput;
use crate::{ColumnRef, Encoding, InputFormat, OutputFormat, Paper, SimdLevel, Size, Symbols};
use anyhow::{Result, anyhow, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args};
use lanedoku_core::any_grid::Stated;
use lanedoku_core::steps::StepRules;
use lanedoku_formats::read::ReadOptions;
use lanedoku_formats::write::{Compression, Keep, Style};
use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(super) struct InputArgs {
    /// Files or puzzles, read as one list; `-` or none is standard input
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// How the input is laid out [default: recognised from its content]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(InputFormat::ALL, InputFormat::name))]
    pub input_format: Option<InputFormat>,
    /// The column that holds the puzzles: its name, or its number from 1
    #[arg(long, value_name = "NAME|N")]
    pub column: Option<ColumnRef>,
    /// Pass over the first N lines as a header
    #[arg(long, value_name = "N")]
    pub header: Option<u64>,
    /// Take the grids out of free text, or out of the fields of a table or JSON
    #[arg(long)]
    pub extract: bool,
    /// Every second grid is the solution of the one before
    #[arg(long)]
    pub pairs: bool,
    /// Arrays hold 1 for a blank and 2 to 10 for the digits, as -f hrm writes them
    #[arg(long)]
    pub tokens: bool,
    /// The side of a grid, where the content does not tell: 4, 6, 8, 9, 12 or 16. For upright boxes: 3x2, 4x2 or 4x3
    #[arg(long, value_name = "N")]
    pub size: Option<Size>,
    /// The digits of 12x12 and 16x16 grids, where the content does not tell
    #[arg(long, value_parser = one_of(&Symbols::ALL, Symbols::name))]
    pub symbols: Option<Symbols>,
    /// The text's encoding, such as windows-1252, if it is not UTF-8 and has no byte-order mark
    #[arg(long, value_name = "LABEL")]
    pub encoding: Option<Encoding>,
    /// The number of records before the input, where that is one shard of a cluster's run
    #[arg(long, value_name = "N", default_value_t = 0, hide = true)]
    pub records_before: u64,
    /// The column `status` is the user's own, whatever this shard of a cluster's run holds in it
    #[arg(long, hide = true)]
    pub own_status: bool,
    /// Read files in pieces, instead of mapping them into memory
    #[arg(long)]
    pub no_mmap: bool,
}

impl InputArgs {
    pub fn paths(&self) -> Vec<PathBuf> {
        if self.inputs.is_empty() { vec!["-".into()] } else { self.inputs.clone() }
    }

    /// The inputs and these other files. It fails if the input would come from a terminal unasked.
    pub fn paths_with(&self, others: &[PathBuf]) -> Result<Vec<PathBuf>> {
        ensure!(!self.inputs.is_empty() || !io::stdin().is_terminal(), NoInput);
        Ok([&self.paths(), others].concat())
    }

    /// After `--against train-*`, all files but the first are inputs, and would put the training set into the output. So
    /// this refuses an input right after the option's file among `words`, if other inputs stand before the option, or if
    /// there are several and its name opens with the same word as that file's.
    pub fn refuse_spill_of_against(&self, words: &[OsString]) -> Result<()> {
        let stem = |path: &Path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            path.with_file_name(name.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default())
        };
        let files = words.windows(2).enumerate().filter_map(|(at, two)| match two[0].to_str()? {
            "--against" => Some((two[1].as_os_str(), words.get(at + 2)?)),
            word => Some((word.strip_prefix("--against=")?.as_ref(), &two[1])),
        });
        for (known, next) in files {
            let Some(at) = self.inputs.iter().rposition(|input| input == next) else { continue };
            ensure!(
                at == 0 && (self.inputs.len() == 1 || stem(next.as_ref()) != stem(known.as_ref())),
                "{} would be an input, as --against takes one file: repeat --against before each, or name the inputs first",
                next.display()
            );
        }
        Ok(())
    }

    pub fn read_options(&self) -> ReadOptions {
        ReadOptions {
            format: self.input_format,
            column: self.column.clone(),
            header: self.header,
            pairs: self.pairs,
            encoding: self.encoding,
            has_own_status: self.own_status,
            ..self.side_options()
        }
    }

    /// The same with the solutions, from this column or else from the one that is recognised.
    pub fn with_solutions(&self, column: &Option<ColumnRef>) -> ReadOptions {
        let mut options = ReadOptions { answer_column: column.clone(), ..self.read_options() };
        options.wanted.solutions = true;
        options
    }

    /// For a file that an option names: the layout options describe `INPUT` alone.
    pub fn side_options(&self) -> ReadOptions {
        ReadOptions {
            stated: Stated { size: self.size, symbols: self.symbols, ..Stated::default() },
            any_kind: true,
            tokens: self.tokens,
            extract: self.extract,
            no_mmap: self.no_mmap,
            ..ReadOptions::default()
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputArgs {
    /// Where the results go; .gz and .zst compress
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
    /// The output's format [default: by its extension, such as .csv]
    #[arg(short, long, value_parser = one_of(&OutputFormat::ALL, OutputFormat::name))]
    pub format: Option<OutputFormat>,
    /// How blanks are written
    #[arg(long, value_name = ".|0", default_value = ".", hide_possible_values = true, value_parser = [".", "0"])]
    pub blank: String,
    /// In CSV and TSV, write grids and kept fields as ="text", so that a spreadsheet does not change them
    #[arg(long)]
    pub excel: bool,
    /// In CSV and TSV, put no apostrophe before text that a spreadsheet would run as a formula
    #[arg(long)]
    pub verbatim: bool,
    /// In a table, write just these columns in this order, from the results and the input's own
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub columns: Vec<String>,
    /// Start each row with the input's own line or columns
    #[arg(long)]
    pub keep: bool,
    /// Give failed records no row; they are still counted
    #[arg(long)]
    pub drop_failed: bool,
    /// In PDF, the number of puzzles on a page, up to 24 [default: 6, or 2 for large grids and pencilmarks]
    #[arg(long, value_name = "N")]
    pub per_page: Option<usize>,
    /// In PDF, the size of the pages [default: a4]
    #[arg(long, value_name = "a4|letter")]
    pub paper: Option<Paper>,
}

impl OutputArgs {
    /// The format that `-f` or the extension asks for, if any.
    pub fn asked_format(&self) -> Result<Option<OutputFormat>> {
        let is_no_folder = self.is_stdout() || Compression::of(&self.output).is_some();
        if self.format == Some(OutputFormat::Hrm) && is_no_folder {
            bail!("-f hrm writes a folder: name one with -o DIR");
        }
        let format =
            self.format.map_or_else(|| OutputFormat::of_file(&self.output), |format| Ok(Some(format)));
        format.map_err(|cause| anyhow!("{}: {cause}", self.output.display()))
    }

    pub fn style(&self, format: OutputFormat) -> Style {
        let OutputArgs { drop_failed, excel, verbatim, per_page, paper, .. } = *self;
        let (blank, keep) = (self.blank.as_bytes()[0], if self.keep { Keep::All } else { Keep::None });
        let columns = self.columns.clone();
        Style { blank, keep, columns, drop_failed, excel, verbatim, per_page, paper, ..Style::of(format) }
    }

    pub fn is_stdout(&self) -> bool {
        self.output == Path::new("-")
    }
}

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub(super) struct RunArgs {
    /// The number of threads [default: all cores]
    #[arg(short = 'j', long, value_name = "N", value_parser = thread_count())]
    pub threads: Option<usize>,
    /// The vector instructions to use; avx512 needs Ice Lake, Zen 4 or later
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = simd_level())]
    pub simd: SimdLevel,
    /// Also write the summary to this file, as JSON
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Wait until the output files are on the disk, also where they replace none
    #[arg(long)]
    pub sync: bool,
    /// No progress bar and no summary
    #[arg(short, long)]
    pub quiet: bool,
    /// Let the best GPU share the work, or the one with that name or number, from 0; the output is the same
    #[arg(long, value_name = "NAME|N", require_equals = true)]
    pub gpu: Option<Option<String>>,
}

// The options of the commands that find steps.
#[derive(Args)]
pub(super) struct WorkArgs {
    /// Leave a puzzle unfinished once its steps have taken this many trials; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = StepRules::default().max_work, value_parser = count::<u64>)]
    max_work: u64,
    #[command(flatten)]
    uniqueness: Uniqueness,
}

impl WorkArgs {
    pub fn rules(&self) -> StepRules {
        StepRules { max_work: self.max_work, uniqueness: self.uniqueness.is_used }
    }
}

// An option of every command that makes full ratings.
#[derive(Args)]
pub(super) struct Uniqueness {
    /// Use no unique rectangles, unique loops or BUG, as in published lists of the hardest puzzles
    #[arg(long = "no-uniqueness", action = ArgAction::SetFalse)]
    pub is_used: bool,
}

// The options of a command that reads records and writes rows. A doc comment would become its help.
#[derive(Args)]
pub(super) struct Common {
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub run: RunArgs,
}

/// Parses one of `choices` by its name.
pub(super) fn one_of<T: Copy + Send + Sync>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().copied().map(name)).try_map(move |given| {
        choices.iter().copied().find(|&choice| name(choice) == given).ok_or("no such choice")
    })
}

pub(super) fn simd_level() -> impl TypedValueParser<Value = SimdLevel> {
    let named = |name: String| SimdLevel::ALL.into_iter().find(|level| level.name() == name);
    PossibleValuesParser::new(std::iter::once("auto").chain(SimdLevel::ALL.map(SimdLevel::name)))
        .map(move |name| named(name).unwrap_or_else(SimdLevel::best))
}

pub(super) fn thread_count() -> impl TypedValueParser<Value = usize> {
    clap::value_parser!(u16).range(1..=4096).map(usize::from)
}

/// A count such as `1000`, `1_000`, `1e6`, `10k` or `1.5M`.
pub fn count<T: TryFrom<u128>>(text: &str) -> Result<T, &'static str> {
    let text = text.replace('_', "").replace(['k', 'K'], "e3").replace('M', "e6").replace('G', "e9");
    let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let value = || {
        let zeros = exponent.parse::<u32>().ok()?.checked_sub(fraction.len() as u32)?;
        format!("{whole}{fraction}").parse::<u128>().ok()?.checked_mul(10u128.checked_pow(zeros)?)
    };
    T::try_from(value().ok_or("expected a whole number, such as 1000, 10k or 1e6")?)
        .map_err(|_| "that is too many")
}

/// The seed given, or a fresh one. That has 53 bits, so that every JSON reader gets it right.
pub(super) fn seed_or_fresh(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| RandomState::new().hash_one(0u8) >> 11)
}
