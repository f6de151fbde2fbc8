//! What every command does before and after its work.

use super::console::{self, Progress, counted, thousands};
use super::files::{create_file, create_output, refuse_clashes};
use super::flow::{Chunks, Done, Work};
use super::gpu::{GpuArgs, RunGpu};
use super::inputs::{Alike, InputFiles, RecordSource};
use super::options::{Common, InputArgs, RunArgs};
use super::results::Results;
use super::rows::RowWriter;
use super::summary::Summary;
use super::{Ended, NoInput};
use crate::error::Error;
use crate::jobs::{Columns, Job, Worker, refusal};
use crate::os::signals;
use crate::pipeline::lock;
use anyhow::{Result, anyhow, ensure};
use fearless_simd::Level;
use lanedoku_core::any_grid::Kind;
use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::simd::SimdLevel;
use lanedoku_core::top::Top;
use lanedoku_formats::read::ReadOptions;
use lanedoku_formats::record::Wanted;
use lanedoku_formats::threads::Threads;
use lanedoku_formats::write::{Destination, EncodedRows, Keep, Output, OutputFormat, RowEncoder, Style};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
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
    /// The fields that got an apostrophe.
    guarded: AtomicU64,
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
            guarded: AtomicU64::new(0),
        })
    }

    /// For a command that reads `INPUT`. The other files are those that its own options name.
    pub fn reading(common: &Common, also_reads: &[PathBuf], also_writes: Option<&Path>) -> Result<Session> {
        let writes: Vec<&Path> = also_writes.into_iter().chain([&*common.output.output]).collect();
        Session::of_inputs(&common.input, &common.run, also_reads, &writes)
    }

    /// The same for a command that has outputs of its own kind.
    pub fn of_inputs(
        input: &InputArgs,
        run: &RunArgs,
        also_reads: &[PathBuf],
        writes: &[&Path],
    ) -> Result<Session> {
        if input.inputs.is_empty() && io::stdin().is_terminal() {
            return Err(NoInput.into());
        }
        Session::new(run, &[input.paths(), also_reads.to_vec()].concat(), writes)
    }

    /// For a command that has `--gpu`.
    pub fn with_gpu(self, args: &GpuArgs) -> Result<Session> {
        Ok(Session { gpu: args.open()?, ..self })
    }

    /// Opens `INPUT`, and reads those of its own columns that will stand beside the `results`.
    pub fn open_inputs(
        &self,
        common: &Common,
        style: &Style,
        results: &Columns,
        mut options: ReadOptions,
    ) -> Result<InputFiles<'_>> {
        let is_result = |name: &String| results.headings.iter().any(|heading| heading.name == *name);
        let are_chosen = !style.columns.is_empty();
        let chosen_inputs = Vec::from_iter(style.columns.iter().filter(|name| !is_result(name)));
        let are_kept = style.format.is_table()
            && if are_chosen {
                style.keep == Keep::All || !chosen_inputs.is_empty()
            } else {
                style.keep != Keep::None
            };
        let has_captions = style.format == OutputFormat::Pdf;
        let only_others = style.keep == Keep::Others;
        options.wanted = Wanted {
            texts: style.keep == Keep::All && !style.format.has_fields(),
            fields: options.wanted.fields || are_kept || has_captions,
            only_others: only_others && chosen_inputs.is_empty(),
            typed: are_kept && style.format == OutputFormat::Parquet && !(only_others && options.pairs),
            keeps_fields: are_kept && !are_chosen,
            unicode: are_kept && style.format.is_unicode(),
            ..options.wanted
        };
        if (only_others && style.format.has_fields()) || (has_captions && style.keep == Keep::None) {
            let mut inputs = InputFiles::open_united(common.input.paths(), options, &self.progress)?;
            // The columns of grids are not united, so one that is chosen by its name must stand alike in all inputs.
            let schema = inputs.schema();
            if chosen_inputs.iter().any(|name| schema.other_columns().all(|other| other != *name)) {
                inputs.require(Alike::Columns);
            }
            return Ok(inputs);
        }
        let mut inputs = InputFiles::open(common.input.paths(), options, &self.progress)?;
        if are_kept || has_captions {
            inputs.require(Alike::Columns);
        }
        Ok(inputs)
    }

    pub fn worker(&self) -> Worker<'_> {
        Worker::new(self.level, &self.cancel, &self.threads, self.gpu.as_ref().map(|run| &run.gpu))
    }

    pub fn warn_of_gpu(&self) {
        if let Some(warning) = self.gpu.as_ref().and_then(RunGpu::warning) {
            self.progress.warn(None, &warning);
        }
    }

    pub fn write(&self, output: &mut Output, rows: &EncodedRows) -> Result<()> {
        self.warn_of_gpu();
        self.guarded.fetch_add(rows.guarded, Ordering::Relaxed);
        let mut write = || output.write(rows, &self.threads);
        Ok(if self.rows_reach_terminal { self.progress.aside(write) } else { write() }?)
    }

    /// Runs a job on every record of a source, and returns the summary to add to.
    pub fn run_job(
        &self,
        results: &Results,
        source: &mut dyn RecordSource,
        job: &impl Job,
        to: &mut Target,
    ) -> Result<Summary> {
        let work = |worker: &mut Worker<'_>, out: &mut RowWriter<'_>| out.run(worker, job).map(Done::Records);
        self.run(results, source, job.chunk_sizes(to.encoder.notation().kind()), &work, to)
    }

    /// The same for work that needs more of a chunk than a job gets.
    pub fn run(
        &self,
        results: &Results,
        source: &mut dyn RecordSource,
        sizes: ChunkSizes,
        work: &Work<'_>,
        Target { encoder, output, top }: &mut Target,
    ) -> Result<Summary> {
        let chunks = Chunks { session: self, sizes, work, encoder };
        let tally = match *top {
            None => chunks.run(source, &mut |rows, _| self.write(output, rows))?,
            Some(most) => {
                let mut best = Top::new(most);
                let mut tally = chunks.run(source, &mut |rows, ranks| {
                    for (at, &rank) in ranks.iter().enumerate() {
                        if best.admits(rank) {
                            let mut row = EncodedRows::default();
                            row.copy_row(rows, at);
                            best.push(rank, row);
                        }
                    }
                    Ok(())
                })?;
                tally.rows = tally.rows.min(most as u64);
                best.drain().try_for_each(|row| self.write(output, &row))?;
                tally
            }
        };
        let mut summary = Summary::new(results.verb, tally, source.header_lines());
        if encoder.is_selection() {
            summary.notes.push(format!("{} kept", thousands(summary.tally.rows)));
            summary.figure("kept", summary.tally.rows);
        }
        Ok(summary)
    }

    /// Finishes the outputs and the report. Only when all are whole does any get its name.
    pub fn end(&self, mut summary: Summary, outputs: &mut [&mut Output]) -> Result<Ended> {
        self.warn_of_gpu();
        self.progress.clear();
        outputs.iter_mut().try_for_each(|output| output.finish(&self.threads))?;
        outputs.iter().flat_map(|output| output.warnings()).for_each(|it| self.progress.warn(None, &it));
        if self.sync {
            outputs.iter_mut().try_for_each(|output| output.sync())?;
        }
        self.cancel.check()?;
        if let guarded @ 1.. = self.guarded.load(Ordering::Relaxed) {
            let fields = counted(guarded, "field");
            summary
                .notes
                .push(format!("an apostrophe before {fields} that a spreadsheet would run (see --verbatim)"));
            summary.figure("apostrophes", guarded);
        }
        summary.figure("warnings", self.progress.warnings());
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

/// An output, and how its rows are written.
pub(super) struct Target {
    pub encoder: RowEncoder,
    pub output: Output,
    /// If set, only so many rows are written: those with the highest keys, the highest first.
    pub top: Option<usize>,
}

impl Target {
    /// `group` is the number of rows that `hrm` keeps together.
    pub fn create(
        common: &Common,
        style: Style,
        results: &Columns,
        inputs: &InputFiles<'_>,
        group: u64,
    ) -> Result<Target> {
        let encoder = RowEncoder::new(style, results, &inputs.schema()).map_err(|cause| anyhow!(cause))?;
        Ok(Target { output: create_output(&common.output.output, &encoder, &[], group)?, encoder, top: None })
    }
}

/// The whole run of a command that has no other files and no stages of its own.
pub(super) fn run_plain<J: Job>(
    common: &Common,
    gpu: &GpuArgs,
    results: &Results,
    job: &J,
    summarize: impl FnOnce(&mut Summary),
) -> Result<Ended> {
    run_for_top(common, gpu, results, job, None, summarize)
}

/// The same with [`Target::top`].
pub(super) fn run_for_top<J: Job>(
    common: &Common,
    gpu: &GpuArgs,
    results: &Results,
    job: &J,
    top: Option<usize>,
    summarize: impl FnOnce(&mut Summary),
) -> Result<Ended> {
    let (style, columns) = (results.style(&common.output)?, job.columns());
    let session = Session::reading(common, &[], None)?.with_gpu(gpu)?;
    let options = ReadOptions { any_kind: J::takes(Kind::Pencilmarks), ..common.input.read_options() };
    let mut inputs = session.open_inputs(common, &style, &columns, options)?;
    let (schema, kind) = (inputs.schema(), inputs.schema().notation.kind());
    ensure!(J::takes(kind), "{}: {}", schema.name, refusal(kind));
    if J::NUMBERED {
        inputs.number_records(common.input.records_before);
    }
    let mut target = Target { top, ..Target::create(common, style, &columns, &inputs, 1)? };
    let mut summary = session.run_job(results, &mut inputs, job, &mut target)?;
    summarize(&mut summary);
    session.end(summary, &mut [&mut target.output])
}
