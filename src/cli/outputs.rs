//! The files that a run writes: none may clash with another, and none may outlive a run that fails.

use super::{Session, is_closed_pipe};
use crate::OutputFormat;
use crate::os::signals;
use anyhow::{Error, Result, bail, ensure};
use lanedoku_formats::read::parts;
use lanedoku_formats::write::{Destination, EncodedRows, Identity, Output, RowEncoder};
use std::path::{Path, PathBuf};

impl Session {
    /// Adds an output, as [`Output::create`] makes it.
    pub fn create(
        &mut self,
        path: &Path,
        encoder: &RowEncoder,
        own_opening: &[u8],
        group: u64,
    ) -> Result<()> {
        let output = Output::create(path, encoder, own_opening, group)?;
        output.temporary_files().into_iter().for_each(signals::remove_on_abort);
        self.outputs.push(output);
        Ok(())
    }

    /// Creates the only output, for new puzzles. Its rows so far can be [salvaged](Session::salvage).
    pub fn create_partial(&mut self, path: &Path, encoder: &RowEncoder) -> Result<()> {
        match encoder.format() {
            OutputFormat::Hrm => self.create(path, encoder, &[], 1)?,
            _ => self.outputs.push(Output::create_as_partial(path, encoder)?),
        }
        if self.outputs[0].is_staged() {
            signals::take_time();
        }
        Ok(())
    }

    /// Writes rows to the first output.
    pub fn write(&mut self, rows: &EncodedRows) -> Result<()> {
        self.write_to(0, rows)
    }

    pub fn write_to(&mut self, output: usize, rows: &EncodedRows) -> Result<()> {
        self.warn_of_gpu();
        self.guarded += rows.guarded;
        let mut write = || self.outputs[output].write(rows, &self.setup.threads);
        Ok(if self.rows_reach_terminal { self.progress.aside(write) } else { write() }?)
    }

    /// Keeps the whole rows of a run that `error` has cut short. Returns how many they are, and where if that is a file of
    /// ours. It is `None` if there are none, or if their reader has left.
    pub fn salvage(&mut self, path: &Path, error: &Error) -> Option<(u64, Option<PathBuf>)> {
        let output = self.outputs.first_mut().filter(|_| !is_closed_pipe(error, path))?;
        if output.is_staged() {
            // Once more, since `timeout` sends its one signal twice.
            signals::take_time();
        }
        self.progress.clear();
        Some(output.salvage(&self.setup.threads)).filter(|&(rows, _)| rows > 0)
    }
}

/// A small file that is written at the end. Creating it first finds a bad path before any work is done.
pub(super) fn create_file(path: &Path) -> Result<Destination> {
    let destination = Destination::create(path)?;
    destination.temporary_file().into_iter().for_each(signals::remove_on_abort);
    Ok(destination)
}

/// Refuses to write a file that is also read, or written twice, and to read standard input twice.
pub(super) fn refuse_clashes(reads: &[PathBuf], writes: &[&Path]) -> Result<()> {
    let stream = Path::new("-");
    ensure!(reads.iter().filter(|path| *path == stream).count() < 2, "standard input can be read only once");
    if writes.iter().filter(|path| **path == stream).count() > 1 {
        bail!("standard output can take only one output: send the results elsewhere with -o");
    }
    let mut written: Vec<(Identity, String)> = Vec::new();
    for path in writes.iter().copied().flat_map(Output::files_at) {
        let Some(identity) = Identity::of(&path, true) else { continue };
        let name = if path == stream { "standard output".into() } else { path.display().to_string() };
        ensure!(
            written.iter().all(|it| it.0 != identity),
            "{name} is also another output: write to another file"
        );
        written.push((identity, name));
    }
    // An identity holds its file open, so those of the inputs are made one at a time.
    let files = reads.iter().flat_map(|path| parts(path).unwrap_or_default());
    for read in files.filter_map(|file| Identity::of(&file, false)) {
        if let Some((_, name)) = written.iter().find(|(identity, _)| *identity == read) {
            bail!("{name} is also an input: write to another file");
        }
    }
    Ok(())
}
