//! The solvers that can be timed. Each kind has a file, and implements [`super::contest::Contestant`].

mod command;
mod engines;
pub(super) mod host;
mod library;
mod probes;
mod process;
mod program;

pub(super) use command::PeerProgram;
pub(super) use engines::OurSolver;
pub(super) use library::PeerLibrary;
pub(super) use program::whole_processes;

use super::args::Args;
use super::contest::Entry;
use super::set::Set;
use super::watchdog::within;
use crate::cli::session::Session;
use crate::os::process::kill_group;
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::time::Duration;

/// What the contestants of one run share.
pub(super) struct Arena<'a> {
    pub session: &'a Session,
    pub args: &'a Args,
    /// That of `--seed`, or a fresh one.
    pub seed: u64,
    /// See [`crate::cli::run`].
    pub launcher: &'a [OsString],
}

/// Those that solve puzzles which are already in memory, in the order of their rows.
pub(super) fn in_memory<'a>(arena: &'a Arena<'a>, set: &Set) -> Result<Vec<Entry<'a>>> {
    let mut entries = engines::enter(arena, set)?;
    for peer in &arena.args.peer_lib {
        entries.push(library::enter(arena, peer, set)?);
    }
    Ok(entries)
}

impl Arena<'_> {
    /// The words that start this program again.
    fn ourselves(&self) -> Result<Vec<OsString>> {
        if !self.launcher.is_empty() {
            return Ok(self.launcher.to_vec());
        }
        Ok(vec![std::env::current_exe().context("cannot find this program, to start it again")?.into()])
    }

    /// Waits for a peer's process, and ends that if it takes too long. Also returns whether it did.
    fn wait_for<T>(&self, process: u32, wait: impl FnOnce() -> T) -> (T, bool) {
        within(self.args.peer_timeout, &self.session.setup.cancel, || kill_group(process), wait)
    }

    /// How long a solver may need for the whole set before it gets a sample.
    fn patience(&self) -> Duration {
        self.args.seconds.max(self.args.warm_up()).max(Duration::from_millis(100))
    }

    /// The most work to give a peer at once: so little that only a hang, not a slow speed, times it out.
    fn longest_peer_task(&self) -> Duration {
        self.args.peer_timeout / 4
    }
}
