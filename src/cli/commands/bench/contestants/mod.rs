//! The solvers that can be timed. Each kind has a file, which makes its [entries](super::contest::Entry).

pub(super) mod command;
pub(super) mod engines;
pub(super) mod host;
pub(super) mod library;
mod probes;
mod process;
pub(super) mod program;
