//! What a command writes, and the whole run of one that has just a job.

use super::files::create_for_job;
use super::gpu::GpuArgs;
use super::options::{Common, OutputArgs};
use super::session::Session;
use super::summary::Summary;
use super::{Ended, opening};
use crate::jobs::Job;
use anyhow::{Result, anyhow, bail};
use clap::Arg;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use lanedoku_formats::write::OutputFormat::{self, *};
use lanedoku_formats::write::Style;

/// How a command's results are named and written.
#[derive(Clone, Copy)]
pub(super) struct Results {
    /// The command, for messages.
    pub command: &'static str,
    /// The summary's first word.
    pub verb: &'static str,
    /// The formats that it can write, its default first.
    pub formats: &'static [OutputFormat],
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
    /// Fits an option's help to this command's formats. Another format is refused later, with its reason.
    pub fn fit(self, option: Arg) -> Arg {
        match option.get_id().as_str() {
            "format" => {}
            "per_page" | "paper" => return option.hide(!self.formats.contains(&Pdf)),
            _ => return option,
        }
        let value =
            |format: OutputFormat| PossibleValue::new(format.name()).hide(!self.formats.contains(&format));
        let named = |name: String| OutputFormat::named(&name);
        option.value_parser(PossibleValuesParser::new(OutputFormat::ALL.map(value)).try_map(named))
    }

    /// How to write, if the options fit this command.
    pub fn style(&self, args: &OutputArgs) -> Result<Style> {
        let format = args.asked_format()?.unwrap_or(self.formats[0]);
        if !self.formats.contains(&format) {
            let names: Vec<_> = self.formats.iter().map(|format| format.name()).collect();
            bail!("{} cannot write {}: -f takes {}", self.command, format.name(), names.join(", "));
        }
        let style = args.style(format);
        style.check().map_err(|cause| anyhow!(cause))?;
        Ok(style)
    }

    /// Runs a command that has no other files and no stages of its own. `summarize` adds to its summary.
    pub fn run(
        &self,
        common: &Common,
        gpu: &GpuArgs,
        job: &impl Job,
        summarize: impl FnOnce(&mut Summary),
    ) -> Result<Ended> {
        let style = self.style(&common.output)?;
        let session = Session::reading(common, gpu)?;
        let mut inputs = opening::for_job(&session, common, &style, job, common.input.read_options())?;
        let (mut output, encoder) = create_for_job(common, style, job, &inputs.schema())?;
        let tally = session
            .run_job(&mut inputs, job, &encoder, |out| session.write(&mut output, &out.pending.rows))?;
        let mut summary = Summary::new(self.verb, tally);
        summarize(&mut summary);
        session.end(summary, &mut [&mut output])
    }
}
