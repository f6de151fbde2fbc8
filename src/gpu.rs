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

#[cfg(feature = "gpu")]
type Handle = std::sync::Arc<lanedoku_gpu::Gpu>;
/// Without the feature there is no device, so no method of one is ever called.
#[cfg(not(feature = "gpu"))]
type Handle = std::convert::Infallible;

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

#[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
impl Gpu {
    /// The best GPU. It is opened in the background once a call turns out to be long and hard enough, and
    /// no call waits for that. A driver that imitates a GPU on the CPU is never chosen.
    ///
    /// # Errors
    /// [`Error::Gpu`] if lanedoku was built without the feature `gpu`.
    pub fn best() -> Result<Gpu, Error> {
        Gpu::open(None)
    }

    /// The device whose name contains `name`, in either case, or with `"0"`, `"1"`... that one of [`Gpu::devices`].
    /// Calls wait for it to open, and it gets their first 65,536 jobs even where the CPU would be quicker.
    ///
    /// # Errors
    /// As [`Gpu::best`], and if no device has that name. The message then lists the devices.
    pub fn named(name: &str) -> Result<Gpu, Error> {
        Gpu::open(Some(name))
    }

    fn open(name: Option<&str>) -> Result<Gpu, Error> {
        #[cfg(feature = "gpu")]
        let opened =
            name.map_or_else(|| Ok(lanedoku_gpu::Gpu::best()), lanedoku_gpu::Gpu::named).map(Gpu::from);
        #[cfg(not(feature = "gpu"))]
        let opened =
            Err("this build has no GPU support: build it with `cargo build --release --features gpu`, \
            or install the Python package, which has it");
        opened.map_err(|error| Error::Gpu(error.to_string()))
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
        #[cfg(feature = "gpu")]
        {
            let lanedoku_gpu::Report { name, answered, handed_back, failure, suited } = self.0.report();
            GpuReport { name, answered, handed_back, failure: failure.map(|it| it.to_string()), suited }
        }
        #[cfg(not(feature = "gpu"))]
        match self.0 {}
    }

    /// What lets one thread's planes share their work with it.
    pub(crate) fn accelerator(&self, level: Level, cancel: &Cancel) -> Box<dyn Accelerator> {
        #[cfg(feature = "gpu")]
        return Box::new(lanedoku_gpu::Offload::new(self.0.clone(), level, cancel.clone()));
        #[cfg(not(feature = "gpu"))]
        match self.0 {}
    }

    /// Sends it every job from now on, so that its own speed can be measured.
    #[cfg(feature = "cli")]
    pub(crate) fn insist(&self) {
        #[cfg(feature = "gpu")]
        self.0.insist(u64::MAX);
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
