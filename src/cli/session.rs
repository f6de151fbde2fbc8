//! What every command does before and after its work.

use super::console::{self, Progress};
use super::files::{create_file, create_output, refuse_clashes};
use super::flow::{self, RecordCommand};
use super::gpu::{GpuArgs, RunGpu};
use super::inputs::{InputFiles, RecordSource};
use super::options::{Common, RunArgs};
use super::results::ResultTable;
use super::summary::Summary;
use super::{Ended, NoInput};
use crate::error::Error;
use crate::jobs::Worker;
use crate::os::signals;
use crate::pipeline::lock;
use anyhow::Result;
use fearless_simd::Level;
use lanedoku_core::cancel::Cancel;
use lanedoku_core::simd::SimdLevel;
use lanedoku_formats::read::ReadOptions;
use lanedoku_formats::threads::Threads;
use lanedoku_formats::write::{Destination, EncodedRows, Output, OutputFormat, RowEncoder};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

/// One run of one command.
pub(super) struct Session {
    pub threads: Threads,
    pub cancel: Cancel,
    pub progress: Progress,
    pub level: Level,
    pub gpu: Option<RunGpu>,
    simd: SimdLevel,
    quiet: bool,
    sync: bool,
    report: Mutex<Option<Destination>>,
    rows_reach_terminal: bool,
    started: Instant,
}

impl Session {
    /// `reads` and `writes` are all the files that the command touches, but for the report.
    pub fn new(args: &RunArgs, reads: &[PathBuf], writes: &[&Path]) -> Result<Session> {
        let started = Instant::now();
        let level = args.simd.detect().ok_or(Error::Simd(args.simd))?;
        refuse_clashes(reads, &[writes, args.report.as_deref().as_slice()].concat())?;
        Ok(Session {
            threads: Threads::new(args.threads.unwrap_or(0)),
            cancel: Cancel::following(Some(signals::cancel_flag())),
            progress: Progress::new(args.quiet),
            level,
            gpu: None,
            simd: args.simd,
            quiet: args.quiet,
            sync: args.sync,
            report: Mutex::new(args.report.as_deref().map(create_file).transpose()?),
            rows_reach_terminal: !args.quiet
                && writes.contains(&Path::new("-"))
                && io::stdout().is_terminal(),
            started,
        })
    }

    /// For a command that reads `INPUT`. The other files are those that its own options name.
    pub fn reading(common: &Common, also_reads: &[PathBuf], also_writes: Option<&Path>) -> Result<Session> {
        if common.input.inputs.is_empty() && io::stdin().is_terminal() {
            return Err(NoInput.into());
        }
        let reads = [common.input.paths(), also_reads.to_vec()].concat();
        let writes: Vec<&Path> = also_writes.into_iter().chain([&*common.output.output]).collect();
        Session::new(&common.run, &reads, &writes)
    }

    /// For a command that has `--gpu`.
    pub fn with_gpu(self, args: &GpuArgs) -> Result<Session> {
        Ok(Session { gpu: args.open()?, ..self })
    }

    /// Opens `INPUT`, to be written in `format`.
    pub fn open_inputs(
        &self,
        common: &Common,
        format: OutputFormat,
        mut options: ReadOptions,
    ) -> Result<InputFiles<'_>> {
        options.wanted.texts |= common.output.keep && !format.is_table();
        options.wanted.fields |= common.output.keep && format.is_table();
        options.wanted.typed |= common.output.keep && format == OutputFormat::Parquet;
        let same_columns = common.output.keep && format.is_table();
        (options.wanted.keeps_fields, options.wanted.unicode) =
            (same_columns, same_columns && format.is_unicode());
        let mut inputs = InputFiles::open(common.input.paths(), options, &self.progress)?;
        if same_columns {
            inputs.require_same_columns(false);
        }
        Ok(inputs)
    }

    pub fn worker(&self) -> Worker<'_> {
        Worker::new(self.level, &self.cancel, &self.threads, self.gpu.as_ref().map(|run| &run.gpu))
    }

    pub fn warn_of_gpu(&self) {
        if let Some(warning) = self.gpu.as_ref().and_then(RunGpu::warning) {
            self.progress.say(&warning);
        }
    }

    pub fn write(&self, output: &mut Output, rows: &EncodedRows) -> Result<()> {
        self.warn_of_gpu();
        let mut write = || output.write(rows, &self.threads);
        Ok(if self.rows_reach_terminal { self.progress.aside(write) } else { write() }?)
    }

    /// Runs a job on every record of a source, and returns the summary to add to.
    pub fn run(
        &self,
        results: &ResultTable,
        source: &mut dyn RecordSource,
        job: &impl RecordCommand,
        encoder: &RowEncoder,
        output: &mut Output,
    ) -> Result<Summary> {
        let tally = flow::run(self, source, job, encoder, Some(output))?;
        Ok(Summary::new(results.verb, tally, source.header_lines()))
    }

    /// Finishes the outputs and the report. Only when all are whole does any get its name.
    pub fn end(&self, summary: &Summary, outputs: &mut [&mut Output]) -> Result<Ended> {
        self.warn_of_gpu();
        self.progress.clear();
        outputs.iter_mut().try_for_each(|output| output.finish(&self.threads))?;
        if self.sync {
            outputs.iter_mut().try_for_each(|output| output.sync())?;
        }
        self.cancel.check()?;
        let seconds = self.started.elapsed().as_secs_f64();
        let simd = if summary.scalar { "scalar" } else { self.simd.name() };
        let mut report = lock(&self.report).take();
        if let Some(report) = &mut report {
            let gpu = self.gpu.as_ref().map(RunGpu::json);
            report.write(summary.report(seconds, self.threads.count(), simd, gpu).as_bytes())?;
            if self.sync {
                report.sync()?;
            }
        }
        outputs.iter_mut().try_for_each(|output| output.commit())?;
        report.iter_mut().try_for_each(Destination::commit)?;
        if !self.quiet {
            console::say(&summary.line(seconds, self.threads.count(), simd));
            self.gpu.iter().for_each(|gpu| console::say(&gpu.line()));
            summary.lines.iter().for_each(|line| console::say(line));
        }
        Ok(if summary.tally.failures == 0 { Ended::Well } else { Ended::WithFailures })
    }
}

/// The whole run of a command that has no other files and no stages of its own.
pub(super) fn run_plain<J: RecordCommand>(
    common: &Common,
    results: &ResultTable,
    job: &J,
    summarize: impl FnOnce(&mut Summary),
) -> Result<Ended> {
    run_with_gpu(common, &GpuArgs::default(), results, job, summarize)
}

/// The same for a command that has `--gpu`.
pub(super) fn run_with_gpu<J: RecordCommand>(
    common: &Common,
    gpu: &GpuArgs,
    results: &ResultTable,
    job: &J,
    summarize: impl FnOnce(&mut Summary),
) -> Result<Ended> {
    let format = results.format(&common.output)?;
    let session = Session::reading(common, &[], None)?.with_gpu(gpu)?;
    let options = ReadOptions { any_kind: J::ANY_KIND, ..common.input.read_options() };
    let mut inputs = session.open_inputs(common, format, options)?;
    if J::NUMBERED {
        inputs.number_records();
    }
    let mut encoder = results.encoder(&common.output, format, &inputs.schema());
    if J::WRITES_SOLUTIONS {
        encoder.notation = encoder.notation.of_solutions();
    }
    let mut output = create_output(&common.output.output, &encoder, &[], 1)?;
    let mut summary = session.run(results, &mut inputs, job, &encoder, &mut output)?;
    summarize(&mut summary);
    session.end(&summary, &mut [&mut output])
}
