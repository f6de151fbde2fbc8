//! What the processes of peers have in common.

use super::{Arena, watchdog::within};
use crate::os::process::{in_own_group, kill_group};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;
use tempfile::TempDir;

impl Arena<'_> {
    /// The words that start this program again.
    pub(super) fn ourselves(&self) -> Result<Vec<OsString>> {
        let own_file = || std::env::current_exe().context("cannot find this program, to start it again");
        Ok(if self.launcher.is_empty() { vec![own_file()?.into()] } else { self.launcher.to_vec() })
    }

    /// Waits for a peer's process, and ends that if it takes too long. Also returns whether it did.
    pub(super) fn wait_for<T>(&self, process: u32, wait: impl FnOnce() -> T) -> (T, bool) {
        within(self.args.peer_timeout, &self.session.setup.cancel, || kill_group(process), wait)
    }

    /// The most work to give a peer at once: so little that only a hang, not a slow speed, times it out.
    pub(super) fn longest_peer_task(&self) -> Duration {
        self.args.peer_timeout / 4
    }
}

/// A temporary folder for the files through which we talk to a peer.
pub(super) struct Folder(TempDir);

impl Folder {
    pub fn new() -> io::Result<Folder> {
        TempDir::with_prefix("lanedoku-").map(Folder)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Empty if there is no such file.
    pub fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.file(name)).unwrap_or_default()).into_owned()
    }

    /// Starts a process in a group of its own, so that whatever it starts can be ended with it. Its standard error goes
    /// to `errors.txt`.
    pub fn start(&self, command: &mut Command) -> io::Result<Child> {
        in_own_group(command).stderr(File::create(self.file("errors.txt"))?).spawn()
    }

    /// How the last process ended, and its last words.
    pub fn failure(&self, status: ExitStatus) -> String {
        format!("failed ({status}) {}", self.last_words()).trim_end().into()
    }

    pub fn last_words(&self) -> String {
        self.text("errors.txt").lines().last().unwrap_or_default().chars().take(200).collect()
    }
}
