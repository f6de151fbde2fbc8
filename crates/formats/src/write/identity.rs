//! Telling whether two names mean one file.

use super::destination::{folder_of, follow_links};
use crate::files::is_regular;
use same_file::Handle;
use std::path::{Path, PathBuf};

/// The same for all names of one regular file.
#[derive(Debug, PartialEq, Eq)]
pub enum Identity {
    File(Handle),
    /// Where a file will be that does not exist yet.
    Path(PathBuf),
}

impl Identity {
    /// `None` for a device, a pipe or the like, which may well be both read and written.
    pub fn of(path: &Path, as_output: bool) -> Option<Identity> {
        let handle = match (path == Path::new("-"), path.metadata()) {
            (true, _) if as_output => Handle::stdout(),
            (true, _) => Handle::stdin(),
            // Opening a FIFO would wait for its other end.
            (_, Ok(metadata)) if !metadata.is_file() => return None,
            _ => Handle::from_path(path),
        };
        match handle {
            Ok(handle) => is_regular(handle.as_file()).then_some(Identity::File(handle)),
            Err(_) if path == Path::new("-") => None,
            Err(_) => {
                let target = follow_links(path).ok()??;
                Some(Identity::Path(folder_of(&target).canonicalize().ok()?.join(target.file_name()?)))
            }
        }
    }
}
