//! `--gpu`: the option, its messages, and its part of the report.

use crate::gpu::Gpu;
use anyhow::Result;
use serde_json::{Value, json};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// Keeps the GPU until the process ends. Closing it would wait for a driver that may still be loading.
static KEPT: OnceLock<Gpu> = OnceLock::new();

// A doc comment would become the help of each command that has it.
#[derive(clap::Args, Default)]
pub(super) struct GpuArgs {
    /// Let the best GPU share the work, or the one with that name or number, from 0; the output is the same
    #[arg(long, value_name = "NAME|N", require_equals = true)]
    gpu: Option<Option<String>>,
}

impl GpuArgs {
    /// For a command that has no `--gpu`.
    pub const NONE: &GpuArgs = &GpuArgs { gpu: None };

    pub fn is_given(&self) -> bool {
        self.gpu.is_some()
    }

    pub fn open(&self) -> Result<Option<RunGpu>> {
        let Some(name) = &self.gpu else { return Ok(None) };
        let gpu = name.as_deref().map_or_else(Gpu::best, Gpu::named)?;
        KEPT.get_or_init(|| gpu.clone());
        Ok(Some(RunGpu { gpu, has_warned: AtomicBool::new(false) }))
    }
}

/// Whether a thread may be inside a GPU driver. A normal exit would unload that driver under it.
pub(super) fn must_exit_at_once() -> bool {
    KEPT.get().is_some()
}

/// The GPU of one run.
pub(super) struct RunGpu {
    pub gpu: Gpu,
    has_warned: AtomicBool,
}

impl RunGpu {
    /// What to tell the user, once, if the device has failed.
    pub fn warning(&self) -> Option<String> {
        let failure = self.gpu.report().failure.filter(|_| !self.has_warned.swap(true, Ordering::Relaxed))?;
        Some(format!("{failure}; the CPU does the work"))
    }

    /// The line under the summary.
    pub fn line(&self) -> String {
        self.gpu.report().to_string()
    }

    pub fn json(&self) -> Value {
        let report = self.gpu.report();
        json!({
            "name": report.name,
            "answered": report.answered,
            "handed_back": report.handed_back,
            "failure": report.failure,
        })
    }
}
