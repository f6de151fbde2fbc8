//! What every command does before and after its work.

use super::console::{self, Progress, counted};
use super::outputs::{create_file, refuse_clashes};
use super::{Ended, RunArgs, Summary};
use crate::jobs::Setup;
use crate::os::signals;
use crate::{Gpu, GpuReport};
use anyhow::Result;
use lanedoku_formats::write::{Destination, Output};
use serde_json::json;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once, OnceLock};
use std::time::Instant;

/// Keeps the GPU until the process ends. Closing it would wait for a driver that may still be loading.
pub(super) static KEPT_GPU: OnceLock<Gpu> = OnceLock::new();

/// One run of one command. If it is dropped before its [end](Session::end), none of its files appears.
pub(super) struct Session {
    pub setup: Setup,
    pub progress: Arc<Progress>,
    pub summary: Summary,
    /// The files that take rows, in the order of their creation.
    pub outputs: Vec<Output>,
    /// Finished temporary files, such as the report, which `end` renames.
    pub texts: Vec<Destination>,
    pub rows_reach_terminal: bool,
    /// How many fields got an apostrophe, so that a spreadsheet does not run them.
    pub guarded: u64,
    report: Option<Destination>,
    quiet: bool,
    sync: bool,
    started: Instant,
    gpu_warning: Once,
}

impl Session {
    /// `reads` and `writes` are all the files that the command touches, but for the report.
    pub fn new(args: &RunArgs, reads: &[PathBuf], writes: &[&Path]) -> Result<Session> {
        let (started, &RunArgs { quiet, sync, simd, threads, .. }) = (Instant::now(), args);
        let mut setup = Setup::new(simd, threads.unwrap_or(0), Some(signals::cancel_flag()))?;
        refuse_clashes(reads, &[writes, args.report.as_deref().as_slice()].concat())?;
        if let Some(name) = &args.gpu {
            let gpu = setup.gpu.insert(name.as_deref().map_or_else(Gpu::best, Gpu::named)?);
            KEPT_GPU.get_or_init(|| gpu.clone());
        }
        Ok(Session {
            progress: Progress::new(quiet).into(),
            summary: Summary { simd: simd.name(), threads: setup.threads.count(), ..Summary::default() },
            outputs: Vec::new(),
            texts: Vec::new(),
            rows_reach_terminal: !quiet && writes.contains(&Path::new("-")) && io::stdout().is_terminal(),
            guarded: 0,
            report: args.report.as_deref().map(create_file).transpose()?,
            gpu_warning: Once::new(),
            setup,
            quiet,
            sync,
            started,
        })
    }

    /// Tells the user, once, if the GPU has failed.
    pub fn warn_of_gpu(&self) {
        if let Some(failure) = self.setup.gpu.as_ref().and_then(|gpu| gpu.report().failure) {
            let warn = || self.progress.warn(None, &format!("{failure}; the CPU does the work"));
            self.gpu_warning.call_once(warn);
        }
    }

    /// Finishes the outputs and the report. Only when all are whole does any get its name. `verb` opens the summary.
    pub fn end(&mut self, verb: &str) -> Result<Ended> {
        self.warn_of_gpu();
        let Session { setup, progress, summary, outputs, texts, .. } = self;
        progress.clear();
        outputs.iter_mut().try_for_each(|output| output.finish(&setup.threads))?;
        outputs.iter().flat_map(Output::warnings).for_each(|warning| progress.warn(None, &warning));
        outputs.iter_mut().filter(|_| self.sync).try_for_each(Output::sync)?;
        setup.cancel.check()?;
        if self.guarded > 0 {
            let note = format!("an apostrophe before {}", counted(self.guarded, "field"));
            summary.note(note + " that a spreadsheet would run (see --verbatim)");
            summary.figure("apostrophes", self.guarded);
        }
        summary.figure("warnings", progress.warnings());
        if let Some(gpu) = setup.gpu.as_ref().map(Gpu::report) {
            summary.lines.insert(0, gpu.to_string());
            let GpuReport { name, answered, handed_back, failure, .. } = gpu;
            let gpu =
                json!({"name": name, "answered": answered, "handed_back": handed_back, "failure": failure});
            summary.figure("gpu", gpu);
        }
        let seconds = self.started.elapsed().as_secs_f64();
        if let Some(mut report) = self.report.take() {
            report.write(summary.report(seconds).as_bytes())?;
            texts.push(report);
        }
        texts.iter_mut().filter(|_| self.sync).try_for_each(Destination::sync)?;
        outputs.iter_mut().try_for_each(Output::commit)?;
        texts.iter_mut().try_for_each(Destination::commit)?;
        if !self.quiet {
            [summary.line(verb, seconds)].iter().chain(&summary.lines).for_each(|line| console::say(line));
        }
        Ok(if summary.tally.failures + summary.passed_over == 0 { Ended::Well } else { Ended::WithFailures })
    }
}
