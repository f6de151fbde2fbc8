//! `--gpu`: the option, and the GPU that it opens.

use crate::gpu::Gpu;
use anyhow::Result;
use std::sync::OnceLock;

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

    pub fn open(&self) -> Result<Option<Gpu>> {
        let Some(name) = &self.gpu else { return Ok(None) };
        let gpu = name.as_deref().map_or_else(Gpu::best, Gpu::named)?;
        KEPT.get_or_init(|| gpu.clone());
        Ok(Some(gpu))
    }
}

/// Whether a thread may be inside a GPU driver. A normal exit would unload that driver under it.
pub(super) fn must_exit_at_once() -> bool {
    KEPT.get().is_some()
}
