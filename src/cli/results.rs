//! What a command writes, and the whole run of one that has just a job.

use super::options::{Common, OutputArgs};
use super::{Session, opening};
use crate::OutputFormat::{self, *};
use crate::jobs::Job;
use anyhow::{Error, Result, bail};
use clap::Arg;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser, UnknownArgumentValueParser};
use lanedoku_formats::write::Style;

/// Which of the shared options a command has a use for.
#[derive(Clone, Copy)]
pub(super) struct Results {
    /// The command, for messages.
    pub command: &'static str,
    /// The formats that it can write, its default first.
    pub formats: &'static [OutputFormat],
    /// The options that it has no use for. Its help hides them, and `gpu` is refused.
    pub lacks: &'static [&'static str],
}

/// For results whose row in `lines` is words.
pub(super) const WORD_FORMATS: &[OutputFormat] = &[Lines, Csv, Tsv, Jsonl, Parquet, Npz];
/// For those whose row is a solution. A PDF would show its puzzle instead.
pub(super) const SOLUTION_FORMATS: &[OutputFormat] =
    &[Lines, Csv, Tsv, Jsonl, Grid, Npy, Boxed, Sdm, Parquet, Npz];
/// For those whose row is a puzzle.
pub(super) const PUZZLE_FORMATS: &[OutputFormat] =
    &[Lines, Csv, Tsv, Jsonl, Grid, Npy, Boxed, Sdm, Parquet, Npz, Pdf];
/// For those that make training data.
pub(super) const CORPUS_FORMATS: &[OutputFormat] =
    &[Csv, Lines, Tsv, Jsonl, Grid, Npy, Boxed, Sdm, Hrm, Parquet, Npz, Pdf];

impl Results {
    /// Fits an option to this command. A format that it cannot write is refused later, with its reason.
    pub fn fit(self, option: Arg) -> Arg {
        let value =
            |format: OutputFormat| PossibleValue::new(format.name()).hide(!self.formats.contains(&format));
        let formats = || PossibleValuesParser::new(OutputFormat::ALL.map(value));
        match option.get_id().as_str() {
            "format" => option.value_parser(formats().try_map(|name| OutputFormat::named(&name))),
            "per_page" | "paper" => option.hide(!self.formats.contains(&Pdf)),
            id if !self.lacks.contains(&id) => option,
            "gpu" => {
                let refusal = UnknownArgumentValueParser::suggest("only the CPU can do this work");
                option.hide(true).default_missing_value("").value_parser(refusal)
            }
            _ => option.hide(true),
        }
    }

    /// How to write, if the options fit this command.
    pub fn style(&self, args: &OutputArgs) -> Result<Style> {
        let format = args.asked_format()?.unwrap_or(self.formats[0]);
        if !self.formats.contains(&format) {
            let names: Vec<_> = self.formats.iter().map(|format| format.name()).collect();
            bail!("{} cannot write {}: -f takes {}", self.command, format.name(), names.join(", "));
        }
        let style = args.style(format);
        style.check().map_err(Error::msg)?;
        Ok(style)
    }

    /// Runs a command that has no other files and no stages of its own, all but its [end](Session::end). `gather` gets what
    /// the job has found in each chunk.
    pub fn run<J: Job>(
        &self,
        common: &Common,
        job: &J,
        mut gather: impl FnMut(J::Found) + Send,
    ) -> Result<Session> {
        let (style, options) = (self.style(&common.output)?, common.input.read_options());
        let (mut session, mut inputs, encoder) = opening::begin(common, &[], style, job, options)?;
        session.pass(&mut inputs, job, &encoder, |session, out, found| {
            gather(found);
            session.write(&out.pending.rows)
        })?;
        Ok(session)
    }
}
