//! A file that appears whole or not at all.
//!
//! A regular file is written under another name in its folder and renamed at the end. Anything else, such as
//! a device, a FIFO or standard output, is written in place. A symbolic link is followed, never replaced.

use super::{WriteError, unused_partial_name};
use crate::files::{duplicate, holds_descriptors, inherit_access, is_regular, sync_folder};
use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// More links in a row than a system follows.
const MOST_LINKS: usize = 64;

pub struct Destination {
    pub(super) file: File,
    pub(super) path: PathBuf,
    staged: Option<Staged>,
    /// Whether its bytes are on the disk, so that its name must be too.
    synced: bool,
}

struct Staged {
    temporary: TempPath,
    target: PathBuf,
    /// Whether `temporary` has a name that is fit to keep.
    partial: bool,
}

impl Destination {
    /// `-` is standard output.
    pub fn create(path: &Path) -> Result<Destination, WriteError> {
        Destination::open(path, false)
    }

    /// If `partial`, the file is staged as `NAME.partial.EXT`, so that what is written outlives even a killed process.
    pub(super) fn open(path: &Path, partial: bool) -> Result<Destination, WriteError> {
        let to_stdout = || duplicate(io::stdout()).map(|file| (file, None));
        match if path == Path::new("-") { to_stdout() } else { stage(path, partial) } {
            Ok((file, staged)) => Ok(Destination { file, path: path.into(), staged, synced: false }),
            Err(cause) => Err(WriteError { path: path.into(), cause }),
        }
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<(), WriteError> {
        io::Write::write_all(&mut self.file, bytes).map_err(|cause| self.error(cause))
    }

    /// Writes all there is to write and commits.
    pub fn put(&mut self, bytes: &[u8]) -> Result<(), WriteError> {
        self.write(bytes)?;
        self.commit()
    }

    pub(super) fn error(&self, cause: io::Error) -> WriteError {
        WriteError { path: self.path.clone(), cause }
    }

    /// The folder of a file of our own, in which we can seek and truncate.
    pub(super) fn folder(&self) -> Option<&Path> {
        self.staged.as_ref().map(|staged| folder_of(&staged.target))
    }

    /// Whether it is staged under a name that stays if the process is killed.
    pub(super) fn is_partial(&self) -> bool {
        self.staged.as_ref().is_some_and(|staged| staged.partial)
    }

    /// The file to remove if the process cannot end in an orderly way.
    pub fn temporary_file(&self) -> Option<&Path> {
        self.staged.as_ref().filter(|staged| !staged.partial).map(|staged| &*staged.temporary)
    }

    /// Waits until the bytes of a file of our own are on the disk. The commit then does so for its name.
    pub fn sync(&mut self) -> Result<(), WriteError> {
        self.synced = self.staged.is_some();
        if self.synced { self.file.sync_all().map_err(|cause| self.error(cause)) } else { Ok(()) }
    }

    /// Syncs a file that is to replace another. Otherwise a power cut could lose both versions.
    pub(super) fn sync_if_replacing(&mut self) -> Result<(), WriteError> {
        let replaces = self.staged.as_ref().is_some_and(|staged| staged.target.exists());
        if replaces && !self.synced { self.sync() } else { Ok(()) }
    }

    /// Gives the file its name.
    pub fn commit(&mut self) -> Result<(), WriteError> {
        self.sync_if_replacing()?;
        match &self.staged {
            Some(staged) => self.commit_as(&staged.target.clone()),
            None => Ok(()),
        }
    }

    pub(super) fn commit_as(&mut self, path: &Path) -> Result<(), WriteError> {
        let Some(staged) = self.staged.take() else { return Ok(()) };
        staged.temporary.persist(path).map_err(|failed| {
            self.staged = Some(Staged { temporary: failed.path, ..staged });
            self.error(failed.error)
        })?;
        if self.synced { sync_folder(folder_of(path)).map_err(|cause| self.error(cause)) } else { Ok(()) }
    }

    /// Leaves a file that was staged as partial under that name.
    pub(super) fn keep_partial(&mut self) -> Option<PathBuf> {
        self.staged.take().filter(|staged| staged.partial)?.temporary.keep().ok()
    }
}

fn stage(path: &Path, partial: bool) -> io::Result<(File, Option<Staged>)> {
    // On Windows, a device such as `NUL` has no metadata.
    if cfg!(windows)
        && let Ok(device) = OpenOptions::new().write(true).open(path)
        && !is_regular(&device)
    {
        return Ok((device, None));
    }
    let existing = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        other => Some(other?),
    };
    let target = follow_links(path)?;
    let Some(target) = target.filter(|_| existing.as_ref().is_none_or(Metadata::is_file)) else {
        let regular = existing.as_ref().is_some_and(Metadata::is_file);
        return Ok((OpenOptions::new().write(true).append(regular).open(path)?, None));
    };
    if existing.is_some() {
        // Renaming would get round a file's write protection.
        OpenOptions::new().write(true).open(&target)?;
    } else if path.as_os_str().as_encoded_bytes().last().is_none_or(|&last| last == b'/') {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
    let (file, temporary) = if partial {
        let name = unused_partial_name(&target);
        (create(&name)?, TempPath::try_from_path(name)?)
    } else {
        tempfile::Builder::new()
            .prefix(".lanedoku-")
            .suffix(".tmp")
            .make_in(folder_of(&target), create)?
            .into_parts()
    };
    if let Some(existing) = existing {
        inherit_access(&file, &existing);
    }
    Ok((file, Some(Staged { temporary, target, partial })))
}

/// The path that the links lead to, even if nothing is there. `None` if they lead to an open descriptor,
/// as `/dev/stdout` does: whoever opened it expects the bytes in that very file.
pub(super) fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let folder = folder_of(&path).canonicalize()?;
        if holds_descriptors(&folder) {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(link) => path = folder.join(link),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("the symbolic links form a loop"))
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
