//! Rows on their way into one file: what goes around them, and compression.

use super::compress::Compressor;
use super::spool::Spool;
use super::{Compression, Destination, RowEncoder, WriteError};
use crate::threads::Threads;
use std::io::{self, Seek, SeekFrom, Write};

/// The start of a file of so many rows.
pub(super) type Header = Box<dyn Fn(u64) -> Vec<u8> + Send>;

/// What makes a file of the rows.
pub(super) enum Frame {
    /// This text comes before them.
    Text(Vec<u8>),
    /// This text opens an array inside so many objects. Each row starts with a comma, which the first loses.
    Json { text: Vec<u8>, objects: u8 },
    /// This header comes before them, and is written over when their number is known. It is as long for any number.
    Patched(Header),
    /// They wait until their number is known, and then follow this header.
    Counted(Header, Spool),
    /// The file is what this makes of them. No row counts as written until the file is whole.
    Encoded(Box<dyn Encoder>),
}

/// Turns rows into a file. Its bytes do not depend on how the rows arrive, nor on the threads.
pub(super) trait Encoder: Send {
    /// Takes whole rows, which end at `ends`.
    fn write(&mut self, rows: &[u8], ends: &[usize], out: &mut Out<'_>) -> io::Result<()>;

    /// Ends the file. Returns what the user should know of it.
    fn finish(&mut self, out: &mut Out<'_>) -> io::Result<Vec<String>>;
}

/// How much has reached a file in whole writes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Written {
    bytes: u64,
    pub rows: u64,
}

/// Takes the next bytes of a file, and compresses them if its name says so.
pub(super) struct Out<'a> {
    pub threads: &'a Threads,
    compressor: Option<&'a mut Compressor>,
    destination: &'a mut Destination,
    written: &'a mut Written,
}

impl Out<'_> {
    /// Takes bytes in which rows end at `ends`.
    fn write_rows(&mut self, bytes: &[u8], ends: &[usize]) -> io::Result<()> {
        let Some(compressor) = &mut self.compressor else { return self.put(bytes, ends.len() as u64) };
        compressor.push(bytes, ends);
        self.put_members(false)
    }

    fn put_members(&mut self, is_end: bool) -> io::Result<()> {
        let Some(compressor) = &mut self.compressor else { return Ok(()) };
        let members = compressor.members(self.threads, is_end)?;
        members.iter().try_for_each(|(member, rows)| self.put(member, *rows))
    }

    fn put(&mut self, bytes: &[u8], rows: u64) -> io::Result<()> {
        self.destination.file.write_all(bytes)?;
        self.written.bytes += bytes.len() as u64;
        self.written.rows += rows;
        Ok(())
    }

    /// The header for the rows written, as the file holds it.
    fn header(&self, header: &Header) -> io::Result<Vec<u8>> {
        let header = header(self.written.rows);
        self.compressor.as_ref().map_or(Ok(header.clone()), |it| it.compression.stored(&header))
    }

    /// Puts the number of rows into the header, if that is written over.
    fn mend_header(&mut self, frame: &Frame) -> io::Result<()> {
        let Frame::Patched(header) = frame else { return Ok(()) };
        let (header, mut file) = (self.header(header)?, &self.destination.file);
        file.rewind()?;
        file.write_all(&header)?;
        file.seek(SeekFrom::End(0)).map(drop)
    }
}

impl Write for Out<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_rows(bytes, &[]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) struct FileWriter {
    pub destination: Destination,
    pub written: Written,
    frame: Frame,
    compressor: Option<Compressor>,
    /// The rows handed in.
    rows: u64,
    /// A write failed, so what follows would leave a gap.
    broken: bool,
    /// Once it is finished: what the user should know of it.
    pub warnings: Option<Vec<String>>,
}

impl FileWriter {
    /// `own` is the opening of the input, for records as they came.
    pub fn new(destination: Destination, encoder: &RowEncoder, own: &[u8]) -> Result<FileWriter, WriteError> {
        let (frame, written) = (encoder.frame(own, destination.folder()), Written::default());
        let compressor = Compression::of(&destination.path).map(Compressor::new);
        let mut file =
            FileWriter { destination, written, frame, compressor, rows: 0, broken: false, warnings: None };
        file.attempt(&Threads::new(1), |frame, out| match frame {
            Frame::Text(text) | Frame::Json { text, .. } => out.write_all(text),
            Frame::Patched(header) => out.put(&out.header(header)?, 0),
            Frame::Counted(..) | Frame::Encoded(_) => Ok(()),
        })?;
        Ok(file)
    }

    /// Takes whole rows, which end at `ends`.
    pub fn write(&mut self, bytes: &[u8], ends: &[usize], threads: &Threads) -> Result<(), WriteError> {
        let has_first_row = self.rows == 0 && !ends.is_empty();
        self.rows += ends.len() as u64;
        self.attempt(threads, |frame, out| {
            match frame {
                Frame::Encoded(encoder) => encoder.write(bytes, ends, out)?,
                Frame::Counted(_, spool) => spool.push(bytes)?,
                Frame::Json { .. } if has_first_row => {
                    out.write_rows(&bytes[1..], &ends.iter().map(|end| end - 1).collect::<Vec<_>>())?
                }
                _ => out.write_rows(bytes, ends)?,
            }
            if out.destination.is_partial() { out.mend_header(frame) } else { Ok(()) }
        })
    }

    /// Writes what is left. The file does not have its name yet.
    pub fn finish(&mut self, threads: &Threads) -> Result<(), WriteError> {
        let (rows, mut warnings) = (self.rows, Vec::new());
        self.attempt(threads, |frame, out| {
            match frame {
                Frame::Encoded(encoder) => warnings = encoder.finish(out)?,
                Frame::Counted(header, spool) => {
                    out.write_all(&header(rows))?;
                    spool.replay(|rows| out.write_all(rows))?;
                }
                Frame::Json { objects, .. } => writeln!(out, "\n]{}", "}".repeat(usize::from(*objects)))?,
                Frame::Text(_) | Frame::Patched(_) => {}
            }
            out.put_members(true)?;
            out.mend_header(frame)
        })?;
        (self.written.rows, self.warnings) = (rows, Some(warnings));
        Ok(())
    }

    /// Ends the file after its last whole row, and returns the number of rows in it.
    pub fn salvage(&mut self, threads: &Threads) -> u64 {
        let is_whole = self.warnings.is_some() || (!self.broken && self.finish(threads).is_ok());
        let is_lost =
            !is_whole && self.destination.folder().is_some() && self.cut_back(self.written).is_err();
        if is_lost { 0 } else { self.written.rows }
    }

    /// Ends a file of our own where `self.written` once stood.
    pub fn cut_back(&mut self, written: Written) -> Result<(), WriteError> {
        self.written = written;
        self.attempt(&Threads::new(1), |frame, out| {
            out.destination.file.set_len(written.bytes)?;
            out.mend_header(frame)
        })
    }

    fn attempt(
        &mut self,
        threads: &Threads,
        work: impl FnOnce(&mut Frame, &mut Out<'_>) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        let FileWriter { destination, written, frame, compressor, .. } = self;
        let done = work(frame, &mut Out { threads, compressor: compressor.as_mut(), destination, written });
        self.broken |= done.is_err();
        done.map_err(|cause| self.destination.error(cause))
    }
}
