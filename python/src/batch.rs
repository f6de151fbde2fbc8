//! Running a batch without the GIL, so that Ctrl-C can end it.
//!
//! Python runs signal handlers only on its main thread, and only when asked. So the work moves to a thread
//! of its own, while the caller waits and asks. That thread ends with the call, which keeps `fork` safe.

use crate::gpu::Gpu;
use crate::options::Options;
use crate::refused;
use lanedoku::{Batch, Error, SimdLevel};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

const POLL: Duration = Duration::from_millis(20);

/// Work on so few puzzles is over before anyone could interrupt it, and a thread would cost more than it.
const FEW: u64 = 16;

/// The cost of work that may take long enough on one puzzle for someone to interrupt it.
pub const LONG: u64 = u64::MAX;

/// Runs `work` as the options `threads`, `simd` and `gpu` say. `size` is its cost at worst, in puzzles to solve.
pub fn run<T: Send>(
    options: &Options<'_>,
    size: u64,
    work: impl FnOnce(Batch) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let (py, mut batch) = (options.py(), Batch::new());
    if let Some(level) = options.choice("simd", &SimdLevel::ALL, SimdLevel::name)? {
        batch = batch.simd(level);
    }
    if size <= FEW {
        return py.detach(|| work(batch.threads(1))).map_err(raised);
    }
    if let Some(gpu) = options.get::<Option<Py<Gpu>>>("gpu")? {
        batch = batch.gpu(gpu.get().0.clone());
    }
    let cancel = Arc::new(AtomicBool::new(false));
    let batch = batch.threads(options.get::<Option<_>>("threads")?.unwrap_or(0)).cancel_flag(cancel.clone());
    thread::scope(|scope| {
        // Nothing is sent: the channel closes when the work ends, even by a panic.
        let (running, mut ended) = mpsc::channel::<Infallible>();
        let worker = thread::Builder::new().spawn_scoped(scope, move || {
            let _running = running;
            work(batch)
        })?;
        let mut signals = Ok(());
        while signals.is_ok() && still_running(py, &mut ended) {
            signals = py.check_signals();
        }
        cancel.store(true, Ordering::Relaxed);
        let result = py.detach(|| worker.join()).unwrap_or_else(|cause| panic::resume_unwind(cause));
        signals.and_then(|()| result.map_err(raised))
    })
}

fn still_running(py: Python<'_>, ended: &mut mpsc::Receiver<Infallible>) -> bool {
    py.detach(move || ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout))
}

fn raised(error: Error) -> PyErr {
    match error {
        Error::Lengths { .. } | Error::Impossible(_) | Error::Simd(_) => {
            refused(error.to_string().replace("--by text", "by=\"text\""))
        }
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}
