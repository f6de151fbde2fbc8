//! For the layouts that are not read from start to end: Parquet, zip archives, arrays in Fortran order, and
//! JSON that holds a table by its columns.

use super::{Backing, Source};
use crate::read::{MAX_LINE, ReadError};
use bytes::Bytes;
use memmap2::Mmap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering;

impl Source {
    /// A file that ends with what is left of the input, and the size of that. A pipe or an archive is first copied to
    /// a temporary file that has no name. The copy stops soon after `enough` bytes.
    pub fn seekable(&mut self, enough: u64) -> Result<(Arc<File>, u64), ReadError> {
        if let (Some(watched), None) = (&self.guard.0, self.decoding) {
            return Ok((Arc::clone(&watched.file), watched.size.saturating_sub(self.consumed())));
        }
        self.copy(enough).map(|(file, size)| (Arc::new(file), size))
    }

    /// Makes the window reach the end of the input. One that is not mapped is first copied to a temporary file.
    pub fn hold_whole(&mut self) -> Result<(), ReadError> {
        if self.is_whole() {
            return Ok(());
        }
        let (file, _) = self.copy(u64::MAX)?;
        // SAFETY: the file has no name, so no other program can change it.
        let map = unsafe { Mmap::map(&file) }.map_err(|error| self.spooling_failure(error))?;
        // A source that decodes another adds nothing to the progress, which the copying has already brought to its end.
        (self.backing, self.start, self.decoding) =
            (Backing::Mapped(Bytes::from_owner(map)), 0, Some("text"));
        Ok(())
    }

    fn copy(&mut self, enough: u64) -> Result<(File, u64), ReadError> {
        let mut file = tempfile::tempfile().map_err(|error| self.spooling_failure(error))?;
        let mut copied = 0;
        while copied < enough
            && let block @ [_, ..] = self.peek(MAX_LINE)?
        {
            let len = block.len();
            file.write_all(block).map_err(|error| self.spooling_failure(error))?;
            self.advance(len);
            copied += len as u64;
        }
        Ok((file, copied))
    }

    pub fn spooling_failure(&self, error: io::Error) -> ReadError {
        self.io(io::Error::new(error.kind(), format!("cannot use a temporary file: {error}")))
    }

    /// The source of one member of this archive. `what` names the archive in messages.
    pub fn member(&self, what: &'static str, bytes: impl Read + Send + 'static) -> Source {
        Source { decoding: Some(what), ..Source::stream(self.name.clone(), bytes) }
    }

    /// Counts as much of the file as consumed as `done` is of `all`, which is not 0.
    pub fn set_progress(&self, done: u64, all: u64) {
        if let (Some(size), None) = (self.guard.size(), self.decoding) {
            self.consumed
                .store((u128::from(size) * u128::from(done) / u128::from(all)) as u64, Ordering::Relaxed);
        }
    }
}
