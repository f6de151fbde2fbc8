//! Solving, counting and dropping clues on a GPU, with the same results as on the planes.
//!
//! This crate is an inner part of `lanedoku`, which is the one to depend on.
//!
//! A *job* is one puzzle for a [`Kernel`]. The device either *answers* a job or *hands it back*, and then
//! the planes do it. A *parcel* is a few thousand packed jobs from one thread. A *batch* is the parcels, from
//! any threads, that the device runs at once. A *feeder* is a thread that takes one batch at a time there
//! and back; three of them keep the device busy.
//!
//! ```text
//!  each thread's Offload                  the Queue                   the Device
//!  ┌─────────────────────────┐  parcels   ┌─────────┐   feeder 1 ─┐   ┌────────┐
//!  │ its chunk of jobs       ├───────────►│ ▪ ▪ ▪ ▪ ├── feeder 2 ─┼──►│ kernel │
//!  │ front ──►      ◄── back │            └─────────┘   feeder 3 ─┘   └───┬────┘
//!  │ to the         on the   │◄───────────────────────────────────────────┘
//!  │ device         planes   │  results: checked, sampled, or handed back
//!  └─────────────────────────┘
//! ```
//!
//! The invariant: a call returns only answers that the planes would give. The device is asked only what has
//! one right answer, whichever way a search guesses. If it fails or disagrees during a call, the planes do
//! all of that call's jobs again.

mod adapter;
mod channel;
mod cpu_speed;
mod device;
mod gpu;
mod offload;
mod pace;
mod packed;
mod queue;
mod work;

pub use adapter::Adapter;
pub use device::{Capacity, Device, Failure, Kernel, Settings, Task};
pub use gpu::{Gpu, NoSuchDevice, Report};
pub use offload::Offload;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A feeder that panics stops the device, so nothing that it left half done is used.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
