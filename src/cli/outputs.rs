//! The files that a run writes: none may clash with another, and none may outlive a run that fails.

use super::options::Common;
use crate::jobs::Job;
use crate::os::signals;
use anyhow::{Result, anyhow, bail, ensure};
use lanedoku_formats::read::parts;
use lanedoku_formats::record::Schema;
use lanedoku_formats::write::{Destination, Identity, Output, OutputFormat, RowEncoder, Style};
use std::path::{Path, PathBuf};

/// As [`Output::create`], for a process that a signal may end.
pub(super) fn create_output(
    path: &Path,
    encoder: &RowEncoder,
    own_opening: &[u8],
    group: u64,
) -> Result<Output> {
    let output = Output::create(path, encoder, own_opening, group)?;
    output.temporary_files().into_iter().for_each(signals::remove_on_abort);
    Ok(output)
}

/// The output for a job's rows, and how they are written.
pub(super) fn create_for_job(
    common: &Common,
    style: Style,
    job: &impl Job,
    input: &Schema,
) -> Result<(Output, RowEncoder)> {
    let encoder = RowEncoder::new(style, &job.columns(), input).map_err(|cause| anyhow!(cause))?;
    Ok((create_output(&common.output.output, &encoder, &[], job.rows_each() as u64)?, encoder))
}

/// An output for new puzzles, whose rows so far are kept if the run is cut short.
pub(super) fn create_partial_output(path: &Path, encoder: &RowEncoder) -> Result<Output> {
    let output = match encoder.format() {
        OutputFormat::Hrm => create_output(path, encoder, &[], 1)?,
        _ => Output::create_as_partial(path, encoder)?,
    };
    if output.is_staged() {
        signals::take_time();
    }
    Ok(output)
}

/// A small file that is written at the end. Creating it first finds a bad path before any work is done.
pub(super) fn create_file(path: &Path) -> Result<Destination> {
    let destination = Destination::create(path)?;
    destination.temporary_file().into_iter().for_each(signals::remove_on_abort);
    Ok(destination)
}

/// Refuses to write a file that is also read, or written twice, and to read standard input twice.
pub(super) fn refuse_clashes(reads: &[PathBuf], writes: &[&Path]) -> Result<()> {
    if reads.iter().filter(|path| *path == Path::new("-")).count() > 1 {
        bail!("standard input can be read only once");
    }
    if writes.iter().filter(|path| **path == Path::new("-")).count() > 1 {
        bail!("standard output can take only one output: send the results elsewhere with -o");
    }
    let name = |path: &Path| {
        if path == Path::new("-") { "standard output".into() } else { path.display().to_string() }
    };
    let mut written: Vec<(Identity, String)> = Vec::new();
    for path in writes.iter().copied().flat_map(Output::files_at) {
        let Some(identity) = Identity::of(&path, true) else { continue };
        ensure!(
            written.iter().all(|(other, _)| *other != identity),
            "{} is also another output: write to another file",
            name(&path)
        );
        written.push((identity, name(&path)));
    }
    // An identity holds its file open, so those of the inputs are made one at a time.
    for read in reads
        .iter()
        .flat_map(|path| parts(path).unwrap_or_default())
        .filter_map(|it| Identity::of(&it, false))
    {
        if let Some((_, name)) = written.iter().find(|(identity, _)| *identity == read) {
            bail!("{name} is also an input: write to another file");
        }
    }
    Ok(())
}
