//! Formats and sinks: rows in, files out.

mod columnar;
mod columns;
mod compress;
mod destination;
mod drawing;
pub mod escape;
mod file;
mod format;
mod hrm;
mod identity;
mod join;
mod npy;
mod pdf;
mod rows;

pub use columns::{Columns, Heading, Holds, Value};
pub use compress::Compression;
pub use destination::Destination;
pub use file::Opening;
pub use format::OutputFormat;
pub use identity::Identity;
pub use join::{Keep, Origin, join};
pub use pdf::Paper;
pub use rows::{EncodedRows, ResultRow, RowEncoder, Style};

use crate::threads::Threads;
use file::FileWriter;
use hrm::Split;
use std::io;
use std::path::{Path, PathBuf};

/// An output could not be written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", output_name(path))]
#[non_exhaustive]
pub struct WriteError {
    /// The output, or `-` for standard output.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: io::Error,
}

impl WriteError {
    /// The error for a request that cannot be written.
    #[doc(hidden)]
    pub fn refusal(path: &Path, cause: String) -> WriteError {
        WriteError { path: path.into(), cause: io::Error::new(io::ErrorKind::InvalidInput, cause) }
    }
}

fn output_name(path: &Path) -> std::path::Display<'_> {
    if path == Path::new("-") { Path::new("<stdout>").display() } else { path.display() }
}

/// Where a command's rows go. Dropped unfinished, it leaves no file behind.
pub enum Output {
    File(Box<FileWriter>),
    Split(Box<Split>),
}

impl Output {
    pub fn file(
        destination: Destination,
        compression: Option<Compression>,
        opening: Opening,
    ) -> Result<Output, WriteError> {
        Ok(Output::File(Box::new(FileWriter::new(destination, compression, opening)?)))
    }

    /// `own_opening` is for records as they came, and `group` for `hrm`: the rows of a puzzle and its copies.
    pub fn create(
        path: &Path,
        encoder: &RowEncoder,
        own_opening: &[u8],
        group: u64,
    ) -> Result<Output, WriteError> {
        match encoder.format() {
            OutputFormat::Hrm => {
                Ok(Output::Split(Box::new(Split::create(path, group, encoder.notation().kind())?)))
            }
            _ => {
                Output::file(Destination::create(path)?, Compression::of(path), encoder.opening(own_opening))
            }
        }
    }

    pub fn write(&mut self, rows: &EncodedRows, threads: &Threads) -> Result<(), WriteError> {
        match self {
            Output::File(sink) => sink.write(&rows.bytes, &rows.ends, threads),
            Output::Split(split) => split.write(rows, threads),
        }
    }

    /// The files, then the folders, that must go if the process cannot end in an orderly way.
    pub fn temporary_files(&self) -> Vec<&Path> {
        match self {
            Output::File(sink) => sink.destination().temporary_file().into_iter().collect(),
            Output::Split(split) => split.temporary_files(),
        }
    }

    /// Writes what is left. The output does not have its name yet.
    pub fn finish(&mut self, threads: &Threads) -> Result<(), WriteError> {
        match self {
            Output::File(sink) => sink.finish(threads),
            Output::Split(split) => split.finish(threads),
        }
    }

    /// What the user should know of a finished output.
    pub fn warnings(&self) -> Vec<String> {
        match self {
            Output::File(sink) => sink.warnings(),
            Output::Split(_) => Vec::new(),
        }
    }

    /// Makes a finished output outlast a power cut once it is committed.
    pub fn sync(&mut self) -> Result<(), WriteError> {
        match self {
            Output::File(file) => file.destination_mut().sync(),
            Output::Split(split) => split.destinations().try_for_each(Destination::sync),
        }
    }

    /// Gives a finished output its name.
    pub fn commit(&mut self) -> Result<(), WriteError> {
        match self {
            Output::File(sink) => sink.destination_mut().commit(),
            Output::Split(split) => split.commit(),
        }
    }

    /// The files that an output at `path` would replace.
    pub fn files_at(path: &Path) -> Vec<PathBuf> {
        if path.is_dir() { hrm::FILES.map(|name| path.join(name)).into() } else { vec![path.into()] }
    }

    /// Whether it goes to files of our own, where no reader can hold up a write.
    pub fn is_staged(&self) -> bool {
        match self {
            Output::File(sink) => sink.destination().folder().is_some(),
            Output::Split(_) => true,
        }
    }

    /// After a failure, keeps the whole rows under a name that says they are not all.
    /// Returns how many rows reached the output, and where they are if that is a file of ours.
    pub fn salvage(&mut self, threads: &Threads) -> (u64, Option<PathBuf>) {
        match self {
            Output::File(sink) => {
                let rows = sink.salvage(threads);
                (rows, sink.keep_partial(rows > 0))
            }
            Output::Split(split) => split.salvage(),
        }
    }
}

/// `corpus.csv.gz` with `.{label}` before its extensions.
pub fn labelled(path: &Path, label: &str) -> PathBuf {
    let compressed = Compression::of(path).and_then(|_| path.extension());
    let plain = if compressed.is_some() { path.with_extension("") } else { path.to_owned() };
    let mut name = plain.file_stem().unwrap_or_default().to_owned();
    for part in [Some(label.as_ref()), plain.extension(), compressed].into_iter().flatten() {
        name.push(".");
        name.push(part);
    }
    path.with_file_name(name)
}

/// The first of `corpus.partial.csv`, `corpus.partial-2.csv`... that holds no earlier run's work.
fn unused_partial_name(path: &Path) -> PathBuf {
    let mut name = labelled(path, "partial");
    for number in 2.. {
        if name.symlink_metadata().is_err() {
            break;
        }
        name = labelled(path, &format!("partial-{number}"));
    }
    name
}
