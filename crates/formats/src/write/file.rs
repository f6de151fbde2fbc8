//! Rows on their way into one file: what goes around them, spooling and compression.

use super::columnar::{Emit, Encoder, Table};
use super::compress::Compressor;
use super::npy::Array;
use super::pdf::Book;
use super::{Compression, Destination, WriteError};
use crate::threads::Threads;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use tempfile::SpooledTempFile;

/// A spool stays in memory up to this size.
const SPOOL: usize = 8 << 20;

/// What comes before the rows, and after.
pub enum Opening {
    Text(Vec<u8>),
    /// This text, then the number of rows on a line.
    Count(Vec<u8>),
    /// The header of an array.
    Npy(Array),
    /// For these three, the file is what an encoder makes of the rows.
    Npz(Table),
    Parquet(Table),
    Pdf(Book),
    /// This text opens an array inside so many objects. Each row starts with a comma, which the first loses.
    Json {
        text: Vec<u8>,
        objects: u8,
    },
}

pub struct FileWriter {
    destination: Destination,
    opening: Opening,
    encoder: Option<Box<dyn Encoder>>,
    compressor: Option<Compressor>,
    /// Holds the rows until their number is known, if that comes first and cannot be written over.
    spool: Option<SpooledTempFile>,
    /// The rows handed in.
    rows: u64,
    /// The bytes and rows that have reached the file in whole writes.
    written: (u64, u64),
    /// A write failed, so what follows would leave a gap.
    broken: bool,
    finished: bool,
}

impl FileWriter {
    pub fn new(
        destination: Destination,
        compression: Option<Compression>,
        opening: Opening,
    ) -> Result<FileWriter, WriteError> {
        let (spools, first) = match &opening {
            Opening::Text(text) | Opening::Json { text, .. } => (false, text.clone()),
            Opening::Npy(_) => (destination.folder().is_none(), Vec::new()),
            Opening::Count(_) => (true, Vec::new()),
            Opening::Npz(_) | Opening::Parquet(_) | Opening::Pdf(_) => (false, Vec::new()),
        };
        let encoder = match &opening {
            Opening::Npz(table) => Some(table.clone().npz(destination.folder())),
            Opening::Parquet(table) => Some(table.clone().parquet()),
            Opening::Pdf(book) => Some(book.encoder()),
            _ => None,
        };
        let spool = spools.then(|| match destination.folder() {
            Some(folder) => SpooledTempFile::new_in(SPOOL, folder),
            None => SpooledTempFile::new(SPOOL),
        });
        let compressor = compression.map(Compressor::new);
        let mut sink = FileWriter {
            destination,
            opening,
            encoder,
            compressor,
            spool,
            rows: 0,
            written: (0, 0),
            broken: false,
            finished: false,
        };
        sink.attempt(|sink| match sink.array_header()? {
            Some(header) => sink.put(&header, 0),
            None => sink.emit(&first, &[], &Threads::new(1)),
        })?;
        Ok(sink)
    }

    pub fn destination(&self) -> &Destination {
        &self.destination
    }

    pub(super) fn destination_mut(&mut self) -> &mut Destination {
        &mut self.destination
    }

    /// Takes whole rows, which end at `ends`.
    pub fn write(&mut self, bytes: &[u8], ends: &[usize], threads: &Threads) -> Result<(), WriteError> {
        let first_in_array =
            self.rows == 0 && !ends.is_empty() && matches!(self.opening, Opening::Json { .. });
        self.rows += ends.len() as u64;
        self.attempt(|sink| match &mut sink.spool {
            Some(spool) => spool.write_all(bytes),
            None if sink.encoder.is_some() => {
                sink.encode(threads, |it, emit| it.write(bytes, ends, threads, emit))
            }
            None if first_in_array => {
                sink.emit(&bytes[1..], &ends.iter().map(|end| end - 1).collect::<Vec<_>>(), threads)
            }
            None => sink.emit(bytes, ends, threads),
        })?;
        if self.destination.is_partial() { self.attempt(FileWriter::mend_header) } else { Ok(()) }
    }

    /// Writes what is left. The file does not have its name yet.
    pub fn finish(&mut self, threads: &Threads) -> Result<(), WriteError> {
        self.attempt(|sink| {
            sink.encode(threads, |encoder, emit| encoder.finish(threads, emit))?;
            let spool = sink.spool.take();
            let text = match &sink.opening {
                Opening::Count(text) => [text, format!("{}\n", sink.rows).as_bytes()].concat(),
                Opening::Npy(array) if spool.is_some() => array.header(sink.rows),
                Opening::Json { objects, .. } => {
                    format!("\n]{}\n", "}".repeat(usize::from(*objects))).into_bytes()
                }
                Opening::Npy(_)
                | Opening::Npz(_)
                | Opening::Parquet(_)
                | Opening::Pdf(_)
                | Opening::Text(_) => Vec::new(),
            };
            sink.emit(&text, &[], threads)?;
            if let Some(spool) = spool {
                sink.unspool(spool, threads)?;
            }
            sink.emit_members(threads, true)?;
            sink.mend_header()?;
            (sink.written.1, sink.finished) = (sink.rows, true);
            Ok(())
        })
    }

    /// Ends the file after its last whole row, and returns the number of rows in it.
    pub fn salvage(&mut self, threads: &Threads) -> u64 {
        if !self.finished
            && (self.broken || self.finish(threads).is_err())
            && self.destination.folder().is_some()
        {
            return self.cut_back().map_or(0, |()| self.written.1);
        }
        self.written.1
    }

    pub fn keep_partial(&mut self, worth_keeping: bool) -> Option<PathBuf> {
        worth_keeping.then(|| self.destination.keep_partial()).flatten()
    }

    /// The bytes and rows that have reached the file.
    pub(super) fn written(&self) -> (u64, u64) {
        self.written
    }

    /// Ends an uncompressed file of our own where [`FileWriter::written`] once stood.
    pub(super) fn cut_back_to(&mut self, written: (u64, u64)) -> io::Result<()> {
        self.written = written;
        self.cut_back()
    }

    fn cut_back(&mut self) -> io::Result<()> {
        self.destination.file.set_len(self.written.0)?;
        self.mend_header()
    }

    fn attempt(&mut self, work: impl FnOnce(&mut FileWriter) -> io::Result<()>) -> Result<(), WriteError> {
        work(self).map_err(|cause| {
            self.broken = true;
            self.destination.error(cause)
        })
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        self.encoder.iter().flat_map(|encoder| encoder.warnings()).collect()
    }

    /// Runs the encoder, if there is one. No row counts as written until its file is whole.
    fn encode(
        &mut self,
        threads: &Threads,
        work: impl FnOnce(&mut dyn Encoder, Emit<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let Some(mut encoder) = self.encoder.take() else { return Ok(()) };
        let done = work(&mut *encoder, &mut |bytes| self.emit(bytes, &[], threads));
        self.encoder = Some(encoder);
        done
    }

    fn emit(&mut self, bytes: &[u8], ends: &[usize], threads: &Threads) -> io::Result<()> {
        match &mut self.compressor {
            Some(compressor) => {
                compressor.push(bytes, ends);
                self.emit_members(threads, false)
            }
            None => self.put(bytes, ends.len() as u64),
        }
    }

    fn emit_members(&mut self, threads: &Threads, end: bool) -> io::Result<()> {
        let Some(compressor) = &mut self.compressor else { return Ok(()) };
        compressor.members(threads, end)?.iter().try_for_each(|(member, rows)| self.put(member, *rows))
    }

    fn put(&mut self, bytes: &[u8], rows: u64) -> io::Result<()> {
        self.destination.file.write_all(bytes)?;
        self.written = (self.written.0 + bytes.len() as u64, self.written.1 + rows);
        Ok(())
    }

    fn unspool(&mut self, mut spool: SpooledTempFile, threads: &Threads) -> io::Result<()> {
        spool.rewind()?;
        let mut piece = Vec::new();
        while (&mut spool).take(256 << 10).read_to_end(&mut piece)? > 0 {
            self.emit(&piece, &[], threads)?;
            piece.clear();
        }
        Ok(())
    }

    /// The header of an array in a file of our own. It is as long for any number of rows.
    fn array_header(&self) -> io::Result<Option<Vec<u8>>> {
        let (Opening::Npy(array), Some(_)) = (&self.opening, self.destination.folder()) else {
            return Ok(None);
        };
        let header = array.header(self.written.1);
        match &self.compressor {
            Some(compressor) => compressor.compression.stored(&header).map(Some),
            None => Ok(Some(header)),
        }
    }

    /// Puts the number of rows into an array's header.
    fn mend_header(&mut self) -> io::Result<()> {
        let Some(header) = self.array_header()? else { return Ok(()) };
        self.destination.file.rewind()?;
        self.destination.file.write_all(&header)?;
        self.destination.file.seek(SeekFrom::End(0)).map(drop)
    }
}
