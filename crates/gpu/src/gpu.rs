//! One GPU for any number of runs: it is opened when first needed, and stopped at its first fault.

use crate::adapter::Adapter;
use crate::device::{Device, Failure, Kernel};
use crate::lock;
use crate::queue::{FEEDERS, Queue};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, JoinHandle};

/// A device that was asked for by name gets this many jobs even where the planes would be quicker.
const JOBS_FOR_A_NAMED_DEVICE: u64 = 1 << 16;

/// The process that first loaded a driver. Neither drivers nor our threads survive a `fork`.
static OWNER: OnceLock<u32> = OnceLock::new();

type Opener = Box<dyn FnOnce(Kernel) -> Result<Box<dyn Device>, Failure> + Send>;

/// A GPU, which may turn out not to exist. Dropping it waits for its threads.
pub struct Gpu {
    shared: Arc<Shared>,
    opener: Mutex<Option<Opener>>,
    thread: OnceLock<JoinHandle<()>>,
    /// Jobs that must still go to the device, whether or not that pays.
    owed: AtomicU64,
    answered: AtomicU64,
    handed_back: AtomicU64,
    suited: AtomicBool,
}

/// The state that a [`Gpu`] shares with its feeder threads.
#[derive(Default)]
struct Shared {
    name: OnceLock<String>,
    /// Set once the device is open.
    queue: OnceLock<Queue>,
    failure: OnceLock<Failure>,
    closed: Mutex<bool>,
}

/// What a [`Gpu`] has done so far.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// Known once the device is chosen.
    pub name: Option<String>,
    /// The jobs whose answer came from the device.
    pub answered: u64,
    /// The jobs that were sent to it, and then done on the planes.
    pub handed_back: u64,
    /// Why it is no longer used.
    pub failure: Option<Failure>,
    /// Whether there was any job that a kernel can do, sent or not.
    pub suited: bool,
}

/// No device has the name that was asked for. The second text says which there are.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no GPU has {0:?} in its name; {1}")]
pub struct NoSuchDevice(String, String);

impl Gpu {
    /// The best device that is not a software driver. It is looked for in the background, once a run
    /// turns out to need it.
    pub fn best() -> Gpu {
        Gpu::opened_by(|kernel| {
            let best = Adapter::all().into_iter().find(|adapter| !adapter.is_software());
            best.ok_or(Failure::NotFound)?.open(kernel)
        })
    }

    /// The best device whose name contains `name`, in either case, or the one with this number in the list of
    /// [`Gpu::devices`]. The first run waits for it to open.
    pub fn named(name: &str) -> Result<Gpu, NoSuchDevice> {
        if !claim_drivers() {
            return Ok(Gpu::best());
        }
        let mut all = Adapter::all();
        let wanted = name.to_lowercase();
        let by_name = || all.iter().position(|adapter| adapter.name().to_lowercase().contains(&wanted));
        // A longer number is part of a name, such as 4090.
        let number = name.parse::<usize>().ok().filter(|_| name.len() <= 2);
        let Some(at) = number.or_else(by_name).filter(|&at| at < all.len()) else {
            let numbered = all.iter().enumerate().map(|(number, it)| format!("{number}: {}", it.name()));
            let listed = format!("the devices are: {}", Vec::from_iter(numbered).join("; "));
            let there_are = if all.is_empty() { Failure::NotFound.to_string() } else { listed };
            return Err(NoSuchDevice(name.into(), there_are));
        };
        let adapter = all.swap_remove(at);
        let name = adapter.name().to_owned();
        let gpu = Gpu::opened_by(move |kernel| adapter.open(kernel));
        gpu.shared.name.get_or_init(|| name);
        gpu.insist(JOBS_FOR_A_NAMED_DEVICE);
        Ok(gpu)
    }

    /// The name of each device, the best first, and whether it is a software driver.
    pub fn devices() -> Vec<(String, bool)> {
        let all = if claim_drivers() { Adapter::all() } else { Vec::new() };
        all.iter().map(|adapter| (adapter.name().to_owned(), adapter.is_software())).collect()
    }

    /// The device that `open` gives, when it is told which kernel is needed first.
    pub fn opened_by(open: impl FnOnce(Kernel) -> Result<Box<dyn Device>, Failure> + Send + 'static) -> Gpu {
        Gpu {
            shared: Arc::default(),
            opener: Mutex::new(Some(Box::new(open))),
            thread: OnceLock::new(),
            owed: AtomicU64::new(0),
            answered: AtomicU64::new(0),
            handed_back: AtomicU64::new(0),
            suited: AtomicBool::new(false),
        }
    }

    /// Sends the next `jobs` to the device and waits for it, even where the planes would be quicker.
    pub fn insist(&self, jobs: u64) {
        self.owed.store(jobs, Relaxed);
    }

    /// What it has done so far.
    pub fn report(&self) -> Report {
        Report {
            name: self.shared.name.get().cloned(),
            answered: self.answered.load(Relaxed),
            handed_back: self.handed_back.load(Relaxed),
            suited: self.suited.load(Relaxed),
            failure: if is_forked() { Some(Failure::Forked) } else { self.shared.failure.get().cloned() },
        }
    }

    /// Starts to open the device, unless that has been done.
    pub(crate) fn open(&self, first: Kernel) {
        let Some(opener) = lock(&self.opener).take().filter(|_| claim_drivers()) else { return };
        let shared = Arc::clone(&self.shared);
        let serve = move || shared.guard(|| shared.serve(&*opener(first)?));
        match thread::Builder::new().name("gpu".into()).spawn(serve) {
            Ok(thread) => drop(self.thread.set(thread)),
            Err(error) => self.stop(Failure::Lost(error.to_string())),
        }
    }

    /// Where to send parcels, once the device is open.
    pub(crate) fn queue(&self) -> Option<&Queue> {
        self.shared.queue.get()
    }

    pub(crate) fn stop(&self, failure: Failure) {
        self.shared.stop(failure);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.shared.failure.get().is_some()
    }

    pub(crate) fn is_owed_jobs(&self) -> bool {
        self.owed.load(Relaxed) > 0
    }

    pub(crate) fn note_suited_work(&self) {
        // Writing each time would make the threads fight over the cache line.
        if !self.suited.load(Relaxed) {
            self.suited.store(true, Relaxed);
        }
    }

    pub(crate) fn count_sent(&self, jobs: usize) {
        let _ = self.owed.fetch_update(Relaxed, Relaxed, |owed| Some(owed.saturating_sub(jobs as u64)));
    }

    pub(crate) fn count_outcome(&self, answered: usize, handed_back: usize) {
        self.answered.fetch_add(answered as u64, Relaxed);
        self.handed_back.fetch_add(handed_back as u64, Relaxed);
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        if is_forked() {
            // The threads and the driver's objects belong to the parent.
            return std::mem::forget((self.thread.take(), std::mem::take(&mut self.opener)));
        }
        self.shared.close();
        // A driver that has lost its device may never return.
        let may_hang = matches!(self.shared.failure.get(), Some(Failure::Lost(_)));
        if let Some(thread) = self.thread.take().filter(|_| !may_hang) {
            let _ = thread.join();
        }
    }
}

impl Shared {
    fn serve(&self, device: &dyn Device) -> Result<(), Failure> {
        self.name.get_or_init(|| device.name().to_owned());
        let queue = self.queue.get_or_init(|| Queue::new(device.capacity()));
        // `close` may have come before there was a queue.
        if !*lock(&self.closed) {
            thread::scope(|scope| {
                for _ in 0..FEEDERS {
                    let feed = || self.guard(|| queue.feed(device));
                    if let Err(error) = thread::Builder::new().spawn_scoped(scope, feed) {
                        self.stop(Failure::Lost(error.to_string()));
                    }
                }
            });
        }
        Ok(())
    }

    /// Stops the device if `work` fails. `wgpu` panics on some errors of a driver.
    fn guard(&self, work: impl FnOnce() -> Result<(), Failure>) {
        let outcome = catch_unwind(AssertUnwindSafe(work));
        if let Err(failure) = outcome.unwrap_or_else(|_| Err(Failure::Lost("its driver failed".into()))) {
            self.stop(failure);
        }
    }

    fn stop(&self, failure: Failure) {
        self.failure.get_or_init(|| failure);
        self.close();
    }

    fn close(&self) {
        *lock(&self.closed) = true;
        if let Some(queue) = self.queue.get() {
            queue.close();
        }
    }
}

/// Returns whether this process may load drivers.
fn claim_drivers() -> bool {
    *OWNER.get_or_init(std::process::id) == std::process::id()
}

pub(crate) fn is_forked() -> bool {
    OWNER.get().is_some_and(|&owner| owner != std::process::id())
}
