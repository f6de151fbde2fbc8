//! The public handle of a GPU. Only this file knows whether the feature `gpu` is on.

use crate::error::Error;
use fearless_simd::Level;
use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::planes::Accelerator;
use std::fmt;

/// A graphics card that works beside the CPU, for [`Batch::gpu`](crate::Batch::gpu). It changes no result,
/// and if it is missing or fails, the CPU does the work and [`Gpu::report`] says why.
///
/// Opening a device takes about a second, so keep one `Gpu` for many calls. Its clones share the device,
/// which closes with the last of them.
///
/// ```
/// use lanedoku::{Batch, Gpu, Recipe};
///
/// # if cfg!(feature = "gpu") {
/// let gpu = Gpu::best()?;
/// let corpus = Batch::new().gpu(gpu.clone()).generate(&Recipe::new(1), 0..100)?;
/// assert_eq!(corpus, Batch::new().generate(&Recipe::new(1), 0..100)?);
/// println!("{}", gpu.report());
/// # }
/// # Ok::<(), lanedoku::Error>(())
/// ```
#[derive(Clone)]
pub struct Gpu(Handle);

/// What a [`Gpu`] has done so far. It prints as one line for a person.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuReport {
    /// The device's name, once one is chosen.
    pub name: Option<String>,
    /// The jobs whose answer came from the device. A job is one puzzle to solve, count or minimize.
    pub answered: u64,
    /// The jobs that were sent to the device, and then done by the CPU.
    pub handed_back: u64,
    /// Why the device cannot be used, or no longer.
    pub failure: Option<String>,
    /// Whether any of the work was of a kind that the device can do.
    suited: bool,
}

impl fmt::Display for GpuReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let GpuReport { name, answered, handed_back, failure, suited } = self;
        let name = name.as_deref().unwrap_or("the GPU");
        match failure {
            _ if answered + handed_back > 0 => {
                write!(f, "{name} answered {answered} jobs and handed back {handed_back}")
            }
            Some(_) => write!(f, "{name} was not used: it failed or is missing"),
            None if *suited => {
                write!(f, "{name} was not used: this work is too short or too easy to gain from it")
            }
            None => write!(f, "{name} was not used: only the CPU can do this kind of work"),
        }
    }
}

impl fmt::Debug for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Gpu").field(&self.report()).finish()
    }
}

impl Gpu {
    /// The best GPU. It is opened in the background once a call turns out to be long and hard enough, and
    /// no call waits for that. A driver that imitates a GPU on the CPU is never chosen.
    ///
    /// # Errors
    /// [`Error::Gpu`] if lanedoku was built without the feature `gpu`.
    pub fn best() -> Result<Gpu, Error> {
        host::open(None).map(Gpu)
    }

    /// The device whose name contains `name`, in either case, or with `"0"`, `"1"`... that one of [`Gpu::devices`].
    /// Calls wait for it to open, and it gets their first 65,536 jobs even where the CPU would be quicker.
    ///
    /// # Errors
    /// As [`Gpu::best`], and if no device has that name. The message then lists the devices.
    pub fn named(name: &str) -> Result<Gpu, Error> {
        host::open(Some(name)).map(Gpu)
    }

    /// The name of each device, the best first, and whether it is a software driver. A build without the feature
    /// `gpu` has none.
    pub fn devices() -> Vec<(String, bool)> {
        #[cfg(feature = "gpu")]
        return lanedoku_gpu::Gpu::devices();
        #[cfg(not(feature = "gpu"))]
        Vec::new()
    }

    /// What it has done so far, in all calls.
    pub fn report(&self) -> GpuReport {
        host::report(&self.0)
    }

    /// What lets one thread's planes share their work with it.
    pub(crate) fn accelerator(&self, level: Level, cancel: &Cancel) -> Box<dyn Accelerator> {
        host::accelerator(&self.0, level, cancel)
    }

    /// Sends it every job from now on, so that its own speed can be measured.
    #[cfg(feature = "cli")]
    pub(crate) fn insist(&self) {
        host::insist(&self.0);
    }
}

/// For tests and benchmarks, which bring a device of their own.
#[cfg(feature = "gpu")]
#[doc(hidden)]
impl From<lanedoku_gpu::Gpu> for Gpu {
    fn from(gpu: lanedoku_gpu::Gpu) -> Gpu {
        Gpu(gpu.into())
    }
}

use host::Handle;

#[cfg(feature = "gpu")]
mod host {
    use super::{Accelerator, Cancel, Error, GpuReport, Level};
    use lanedoku_gpu::{Gpu, Offload, Report};
    use std::sync::Arc;

    pub type Handle = Arc<Gpu>;

    pub fn open(name: Option<&str>) -> Result<Handle, Error> {
        let gpu = name.map_or_else(|| Ok(Gpu::best()), Gpu::named);
        gpu.map(Arc::new).map_err(|error| Error::Gpu(error.to_string()))
    }

    pub fn report(gpu: &Handle) -> GpuReport {
        let Report { name, answered, handed_back, failure, suited } = gpu.report();
        GpuReport { name, answered, handed_back, failure: failure.map(|failure| failure.to_string()), suited }
    }

    pub fn accelerator(gpu: &Handle, level: Level, cancel: &Cancel) -> Box<dyn Accelerator> {
        Box::new(Offload::new(Arc::clone(gpu), level, cancel.clone()))
    }

    #[cfg(feature = "cli")]
    pub fn insist(gpu: &Handle) {
        gpu.insist(u64::MAX);
    }
}

#[cfg(not(feature = "gpu"))]
mod host {
    use super::{Accelerator, Cancel, Error, GpuReport, Level};

    /// There is none, so only `open` is ever called.
    pub type Handle = std::convert::Infallible;

    pub fn open(_: Option<&str>) -> Result<Handle, Error> {
        Err(Error::Gpu(
            "this build has no GPU support: build it with `cargo build --release --features gpu`, \
             or install the Python package, which has it"
                .into(),
        ))
    }

    pub fn report(gpu: &Handle) -> GpuReport {
        match *gpu {}
    }

    pub fn accelerator(gpu: &Handle, _: Level, _: &Cancel) -> Box<dyn Accelerator> {
        match *gpu {}
    }

    #[cfg(feature = "cli")]
    pub fn insist(gpu: &Handle) {
        match *gpu {}
    }
}
