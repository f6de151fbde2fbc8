//! What every command does before and after its work.

use super::Ended;
use super::console::{self, Progress, counted};
use super::files::{create_file, refuse_clashes};
use super::gpu::GpuArgs;
use super::options::{Common, RunArgs};
use super::summary::Summary;
use crate::gpu::{Gpu, GpuReport};
use crate::jobs::Setup;
use crate::os::signals;
use crate::pipeline::lock;
use anyhow::Result;
use lanedoku_core::simd::SimdLevel;
use lanedoku_formats::write::{Destination, EncodedRows, Output};
use serde_json::json;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, Once};
use std::time::Instant;

/// One run of one command.
pub(super) struct Session {
    pub setup: Setup,
    pub progress: Progress,
    simd: SimdLevel,
    quiet: bool,
    sync: bool,
    report: Mutex<Option<Destination>>,
    rows_reach_terminal: bool,
    started: Instant,
    /// The fields that got an apostrophe.
    guarded: AtomicU64,
    gpu_warning: Once,
}

impl Session {
    /// `reads` and `writes` are all the files that the command touches, but for the report.
    pub fn new(args: &RunArgs, gpu: &GpuArgs, reads: &[PathBuf], writes: &[&Path]) -> Result<Session> {
        let started = Instant::now();
        let setup = Setup::new(args.simd, args.threads.unwrap_or(0), Some(signals::cancel_flag()))?;
        refuse_clashes(reads, &[writes, args.report.as_deref().as_slice()].concat())?;
        Ok(Session {
            report: Mutex::new(args.report.as_deref().map(create_file).transpose()?),
            setup: Setup { gpu: gpu.open()?, ..setup },
            progress: Progress::new(args.quiet),
            simd: args.simd,
            quiet: args.quiet,
            sync: args.sync,
            rows_reach_terminal: !args.quiet
                && writes.contains(&Path::new("-"))
                && io::stdout().is_terminal(),
            started,
            guarded: AtomicU64::new(0),
            gpu_warning: Once::new(),
        })
    }

    /// For a command that reads `INPUT` and writes one output.
    pub fn reading(common: &Common, gpu: &GpuArgs) -> Result<Session> {
        Session::new(&common.run, gpu, &common.input.paths_with(&[])?, &[&common.output.output])
    }

    /// Tells the user, once, if the GPU has failed.
    pub fn warn_of_gpu(&self) {
        if let Some(failure) = self.setup.gpu.as_ref().and_then(|gpu| gpu.report().failure) {
            self.gpu_warning
                .call_once(|| self.progress.warn(None, &format!("{failure}; the CPU does the work")));
        }
    }

    pub fn write(&self, output: &mut Output, rows: &EncodedRows) -> Result<()> {
        self.warn_of_gpu();
        self.guarded.fetch_add(rows.guarded, Ordering::Relaxed);
        let mut write = || output.write(rows, &self.setup.threads);
        Ok(if self.rows_reach_terminal { self.progress.aside(write) } else { write() }?)
    }

    /// Keeps the whole rows of a run that was cut short. Returns how many they are, and where if that is a file of ours.
    pub fn salvage(&self, output: &mut Output) -> (u64, Option<PathBuf>) {
        if output.is_staged() {
            // Once more, since `timeout` sends its one signal twice.
            signals::take_time();
        }
        self.progress.clear();
        output.salvage(&self.setup.threads)
    }

    /// Finishes the outputs and the report. Only when all are whole does any get its name.
    pub fn end(&self, mut summary: Summary, outputs: &mut [&mut Output]) -> Result<Ended> {
        self.warn_of_gpu();
        self.progress.clear();
        outputs.iter_mut().try_for_each(|output| output.finish(&self.setup.threads))?;
        outputs.iter().flat_map(|output| output.warnings()).for_each(|it| self.progress.warn(None, &it));
        if self.sync {
            outputs.iter_mut().try_for_each(|output| output.sync())?;
        }
        self.setup.cancel.check()?;
        if let guarded @ 1.. = self.guarded.load(Ordering::Relaxed) {
            let fields = counted(guarded, "field");
            summary
                .notes
                .push(format!("an apostrophe before {fields} that a spreadsheet would run (see --verbatim)"));
            summary.figure("apostrophes", guarded);
        }
        summary.figure("warnings", self.progress.warnings());
        let gpu = self.setup.gpu.as_ref().map(Gpu::report);
        if let Some(GpuReport { name, answered, handed_back, failure, .. }) = &gpu {
            let figures =
                json!({"name": name, "answered": answered, "handed_back": handed_back, "failure": failure});
            summary.figure("gpu", figures);
        }
        let seconds = self.started.elapsed().as_secs_f64();
        let simd = if summary.scalar { "scalar" } else { self.simd.name() };
        let mut report = lock(&self.report).take();
        if let Some(report) = &mut report {
            report.write(summary.report(seconds, self.setup.threads.count(), simd).as_bytes())?;
            if self.sync {
                report.sync()?;
            }
        }
        outputs.iter_mut().try_for_each(|output| output.commit())?;
        report.iter_mut().try_for_each(Destination::commit)?;
        if !self.quiet {
            console::say(&summary.line(seconds, self.setup.threads.count(), simd));
            gpu.iter().for_each(|report| console::say(&report.to_string()));
            summary.lines.iter().for_each(|line| console::say(line));
        }
        Ok(if summary.tally.failures == 0 { Ended::Well } else { Ended::WithFailures })
    }
}
