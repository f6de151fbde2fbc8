//! Running a batch without the GIL, so that Ctrl-C can end it.
//!
//! Python runs signal handlers only on its main thread, and only when asked. So the work moves to a thread
//! of its own, while the caller waits and asks. That thread ends with the call, which keeps `fork` safe.

use crate::arrays::refused;
use crate::gpu::Hardware;
use lanedoku::{Batch, Error};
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

/// Runs `work` on this hardware. `size` is its cost at worst, in puzzles to solve.
pub fn run<T: Send>(
    py: Python<'_>,
    hardware: &Hardware,
    size: u64,
    work: impl FnOnce(&Batch) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let batch = hardware.batch(size <= FEW)?;
    if size <= FEW {
        return py.detach(|| work(&batch)).map_err(raised);
    }
    let cancel = Arc::new(AtomicBool::new(false));
    let batch = batch.cancel_flag(Arc::clone(&cancel));
    thread::scope(|scope| {
        // Nothing is sent: the channel closes when the work ends, even by a panic.
        let (running, mut ended) = mpsc::channel::<Infallible>();
        let worker = thread::Builder::new().spawn_scoped(scope, move || {
            let _running = running;
            work(&batch)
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
