//! What the host asks of a device. Tests put a faulty one behind this interface.

use std::time::Duration;

/// A program in `kernels/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kernel {
    /// Counts a puzzle's solutions up to a limit, and keeps the first.
    Solve,
    /// Drops the clues that can go, in a given order.
    Reduce,
}

impl Kernel {
    /// The 32-bit words of one job.
    pub const fn job_words(self) -> usize {
        match self {
            Kernel::Solve => 12,
            Kernel::Reduce => 36,
        }
    }

    /// The 32-bit words of one result.
    pub const fn result_words(self) -> usize {
        match self {
            Kernel::Solve => 16,
            Kernel::Reduce => 4,
        }
    }

    /// The sweeps that a result took. A job that was handed back has none.
    pub(crate) fn sweeps(self, result: &[u32]) -> u32 {
        match self {
            Kernel::Solve => result[13],
            Kernel::Reduce => result[3],
        }
    }

    pub(crate) fn source(self) -> String {
        let work = match self {
            Kernel::Solve => include_str!("kernels/solve.wgsl"),
            Kernel::Reduce => include_str!("kernels/reduce.wgsl"),
        };
        [include_str!("kernels/deduce.wgsl"), include_str!("kernels/search.wgsl"), work].concat()
    }
}

/// What all the jobs of a batch share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    /// The program to run.
    pub kernel: Kernel,
    /// The most solutions to look for; at least 1.
    pub limit: u32,
}

/// When a kernel gives up. Both are counted in sweeps, the passes of its deductions over a grid.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// A search that needs more is handed back.
    pub patience: u32,
    /// A device thread starts no job after so many. The jobs that no thread starts are handed back.
    pub deadline: u32,
}

/// What a device can take.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    /// The device threads that work on a batch.
    pub threads: u32,
    /// The most jobs in a batch.
    pub jobs: usize,
    /// The latest [`Settings::deadline`].
    pub deadline: u32,
}

/// Something that runs the kernels.
pub trait Device: Send + Sync {
    /// What the driver calls it.
    fn name(&self) -> &str;

    /// What it can take.
    fn capacity(&self) -> Capacity;

    /// Runs one batch, and replaces the jobs in each parcel with their results. Returns how long the device
    /// worked on it. Several threads call this at once.
    fn run(&self, task: Task, settings: Settings, parcels: &mut [Vec<u32>]) -> Result<Duration, Failure>;
}

/// Why a GPU is not used, or no longer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// There is none, or only a software driver.
    #[error("no GPU was found{}", if cfg!(target_os = "linux") { LINUX_ADVICE } else { "" })]
    NotFound,
    /// The driver refused an allocation.
    #[error("the GPU has too little free memory")]
    OutOfMemory,
    /// The driver failed, or the device went away, for this reason.
    #[error("the GPU was lost ({0})")]
    Lost(String),
    /// An answer failed the host's check.
    #[error("the GPU gave a grid that breaks the rules or the clues")]
    WrongGrid,
    /// The planes answered a job of the sample otherwise.
    #[error("the GPU disagreed with the CPU on a puzzle")]
    Disagreed,
    /// This process is a copy of one that had loaded a driver.
    #[error("a GPU cannot be used after a fork (start the process with `spawn`)")]
    Forked,
}

const LINUX_ADVICE: &str =
    " (it needs a Vulkan driver; on a server, NVIDIA's also needs the packages libvulkan1 and libegl1)";
