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
mod spool;
mod style;

pub use columnar::Datum;
pub use columns::{Columns, Heading, Holds, Value};
pub use compress::Compression;
pub use destination::Destination;
pub use format::OutputFormat;
pub use identity::Identity;
pub use join::{Keep, Origin, join};
pub use pdf::Paper;
pub use rows::{EncodedRows, ResultRow, RowEncoder};
pub use style::Style;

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
pub struct Output {
    file: FileWriter,
    /// For `hrm`, the folder's other files. `file` then holds the puzzles.
    split: Option<Split>,
}

impl Output {
    /// `own` is the input's header, which is repeated if records are copied unchanged. For `hrm`, `group` is the number of
    /// rows that a puzzle and its copies take.
    pub fn create(path: &Path, encoder: &RowEncoder, own: &[u8], group: u64) -> Result<Output, WriteError> {
        let is_folder = encoder.format() == OutputFormat::Hrm;
        let split = is_folder.then(|| Split::create(path, encoder, group)).transpose()?;
        let path = if is_folder { &path.join(hrm::FILES[0]) } else { path };
        Ok(Output { file: FileWriter::new(Destination::create(path)?, encoder, own)?, split })
    }

    /// A single file that is staged as `NAME.partial.EXT`, so that its rows outlive even a killed process.
    pub fn create_as_partial(path: &Path, encoder: &RowEncoder) -> Result<Output, WriteError> {
        Ok(Output { file: FileWriter::new(Destination::open(path, true)?, encoder, &[])?, split: None })
    }

    pub fn write(&mut self, rows: &EncodedRows, threads: &Threads) -> Result<(), WriteError> {
        self.split.iter_mut().try_for_each(|split| split.write_labels(rows, threads))?;
        self.file.write(&rows.bytes, &rows.ends, threads)
    }

    /// The files, then the folders, that must go if the process cannot end in an orderly way.
    pub fn temporary_files(&self) -> Vec<&Path> {
        let own = self.file.destination.temporary_file().into_iter();
        own.chain(self.split.iter().flat_map(Split::temporary_files)).collect()
    }

    /// Writes what is left. The output does not have its name yet.
    pub fn finish(&mut self, threads: &Threads) -> Result<(), WriteError> {
        self.file.finish(threads)?;
        self.split.iter_mut().try_for_each(|split| split.finish(threads))
    }

    /// What the user should know of a finished output.
    pub fn warnings(&self) -> Vec<String> {
        self.file.warnings.clone().unwrap_or_default()
    }

    /// Makes a finished output outlast a power cut once it is committed.
    pub fn sync(&mut self) -> Result<(), WriteError> {
        self.destinations().try_for_each(Destination::sync)
    }

    /// Gives a finished output its name.
    pub fn commit(&mut self) -> Result<(), WriteError> {
        self.destinations().try_for_each(Destination::sync_if_replacing)?;
        self.split.iter().try_for_each(Split::prepare_commit)?;
        self.destinations().try_for_each(Destination::commit)
    }

    fn destinations(&mut self) -> impl Iterator<Item = &mut Destination> {
        std::iter::once(&mut self.file.destination).chain(self.split.iter_mut().flat_map(Split::destinations))
    }

    /// The files that an output at `path` would replace.
    pub fn files_at(path: &Path) -> Vec<PathBuf> {
        if path.is_dir() { hrm::FILES.map(|name| path.join(name)).into() } else { vec![path.into()] }
    }

    /// Whether it goes to files of our own, where no reader can hold up a write.
    pub fn is_staged(&self) -> bool {
        self.file.destination.folder().is_some()
    }

    /// After a failure, keeps the whole rows under a name that says they are not all.
    /// Returns how many rows reached the output, and where they are if that is a file of ours.
    pub fn salvage(&mut self, threads: &Threads) -> (u64, Option<PathBuf>) {
        if let Some(split) = &mut self.split {
            return split.salvage(&mut self.file).map_or((0, None), |(rows, folder)| (rows, Some(folder)));
        }
        let rows = self.file.salvage(threads);
        (rows, if rows > 0 { self.file.destination.keep_partial() } else { None })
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
    let label = |number| if number == 1 { "partial".into() } else { format!("partial-{number}") };
    let mut names = (1u64..).map(|number| labelled(path, &label(number)));
    names.find(|name| name.symlink_metadata().is_err()).expect("there is no end of names")
}
