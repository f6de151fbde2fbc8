//! A window that slides over the bytes of an input, mapped or streamed.

mod seek;

use super::error::printable;
use super::{FIRST_HEAD, MAX_HEAD, MAX_LINE, OVERLONG, ReadError, lines};
use crate::files::{duplicate, is_regular};
use bytes::Bytes;
use memchr::memchr;
use memmap2::Mmap;
use std::fs::File;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The least that is asked of a stream at once.
const READ_SIZE: usize = 64 << 10;

pub(super) struct Source {
    pub name: String,
    pub guard: Guard,
    backing: Backing,
    /// Where the window starts in the map or buffer.
    start: usize,
    /// How many line ends [`Source::pass`] has passed.
    pub line: u64,
    /// Bytes consumed of the file on disk. The sources that decode it share the count.
    consumed: Arc<AtomicU64>,
    /// What the stream is decoded from, such as `gzip archive`. `None` for the file itself.
    decoding: Option<&'static str>,
    /// Its writer may pause, so no more is read than is asked for.
    pub is_pipe: bool,
    /// Its writer may be waiting for the answer to its first line, so nothing may look past that.
    pub is_awaited: bool,
}

enum Backing {
    Mapped(Bytes),
    Streamed { reader: Box<dyn Read + Send>, buffer: Vec<u8>, ended: bool },
}

impl Source {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, no_mmap: bool) -> Result<Source, ReadError> {
        if path == Path::new("-") {
            // After `< FILE`, no writer is waiting.
            let is_file = duplicate(io::stdin()).is_ok_and(|input| is_regular(&input));
            let source = Source::stream("<stdin>".to_owned(), io::stdin());
            return Ok(Source { is_pipe: !is_file, ..source });
        }
        let name = printable(&path.to_string_lossy());
        let failed = |source| ReadError::Io { name: name.clone(), source };
        let file = Arc::new(File::open(path).map_err(failed)?);
        if !is_regular(&file) {
            return Ok(Source::pipe(name, file));
        }
        let size = file.metadata().map_err(failed)?.len();
        if size == 0 && path.extension().is_some_and(|it| it == "parquet" || it == "npz") {
            let cause =
                "the file is empty, so its writer did not finish: even one without rows has some bytes";
            return Err(ReadError::Options { name, cause: cause.to_owned() });
        } else if size == 0 {
            // The files of /proc are regular and claim to be empty.
            return Ok(Source::stream(name, file));
        }
        let guard = Guard(Some(Watched { name: name.clone(), file: Arc::clone(&file), size }));
        // SAFETY: the map is only read, as bytes that are all checked. No program can keep another from
        // changing the file: that garbles records, and cutting it short raises SIGBUS or fails the guard.
        let map = if no_mmap { None } else { unsafe { Mmap::map(&*file) }.ok() };
        let source = match map {
            Some(map) => Source::new(name, Backing::Mapped(Bytes::from_owner(map))),
            None => Source::stream(name, file),
        };
        Ok(Source { guard, ..source })
    }

    pub fn stream(name: String, reader: impl Read + Send + 'static) -> Source {
        Source::new(name, Backing::Streamed { reader: Box::new(reader), buffer: Vec::new(), ended: false })
    }

    /// A stream whose writer may pause, or wait for the answers to what it has written.
    pub fn pipe(name: String, reader: impl Read + Send + 'static) -> Source {
        Source { is_pipe: true, ..Source::stream(name, reader) }
    }

    fn new(name: String, backing: Backing) -> Source {
        Source {
            name,
            backing,
            start: 0,
            line: 0,
            consumed: Arc::default(),
            decoding: None,
            guard: Guard::default(),
            is_pipe: false,
            is_awaited: false,
        }
    }

    /// The source of what `decoder` makes of this one. `what` names the encoded form in messages.
    pub fn decoded<R: Read + Send + 'static>(
        self,
        what: &'static str,
        decoder: impl FnOnce(Source) -> io::Result<R>,
    ) -> Result<Source, ReadError> {
        let (name, guard, consumed) = (self.name.clone(), self.guard.clone(), Arc::clone(&self.consumed));
        match decoder(self) {
            Ok(reader) => {
                Ok(Source { guard, consumed, decoding: Some(what), ..Source::stream(name, reader) })
            }
            Err(source) => Err(ReadError::Io { name, source }),
        }
    }

    pub fn consumed(&self) -> u64 {
        self.consumed.load(Ordering::Relaxed)
    }

    /// The bytes at hand. How many there are beyond those asked for must not affect any record.
    #[inline]
    pub fn window(&self) -> &[u8] {
        match &self.backing {
            Backing::Mapped(map) => &map[self.start..],
            Backing::Streamed { buffer, .. } => &buffer[self.start..],
        }
    }

    /// Whether the window is known to reach the end of the input.
    pub fn is_whole(&self) -> bool {
        matches!(self.backing, Backing::Mapped(_) | Backing::Streamed { ended: true, .. })
    }

    pub fn is_drained(&self) -> bool {
        self.is_whole() && self.window().is_empty()
    }

    /// The next `len` bytes, or fewer at the end of the input.
    #[inline]
    pub fn peek(&mut self, len: usize) -> Result<&[u8], ReadError> {
        if self.window().len() < len {
            self.fill(len).map_err(|error| self.read_failure(error))?;
        }
        let window = self.window();
        Ok(&window[..len.min(window.len())])
    }

    /// Looks ever further ahead until the bytes are enough to go by, and gives their number.
    pub fn head(&mut self, mut is_enough: impl FnMut(&[u8]) -> bool) -> Result<usize, ReadError> {
        let mut reach = FIRST_HEAD;
        while self.peek(reach)?.len() == reach && reach < MAX_HEAD && !is_enough(&self.window()[..reach]) {
            reach *= 4;
        }
        Ok(self.window().len().min(reach))
    }

    fn fill(&mut self, len: usize) -> io::Result<()> {
        let Backing::Streamed { reader, buffer, ended: ended @ false } = &mut self.backing else {
            return Ok(());
        };
        let held = buffer.len() - self.start;
        // Moving no more than was consumed keeps the cost of a long look-ahead linear.
        if self.start >= held {
            buffer.drain(..self.start);
            self.start = 0;
        }
        if self.is_pipe {
            while !*ended && buffer.len() - self.start < len {
                *ended = read_once(reader, buffer)? == 0;
            }
            return Ok(());
        }
        let missing = (len - held).max(READ_SIZE);
        buffer.reserve(missing);
        *ended = reader.take(missing as u64).read_to_end(buffer)? < missing;
        Ok(())
    }

    pub fn advance(&mut self, len: usize) {
        self.start += len;
        if self.decoding.is_none() {
            // Only this source writes the count, so it needs no locked addition.
            self.consumed.store(self.consumed() + len as u64, Ordering::Relaxed);
        }
    }

    /// As [`Source::advance`], and counts the lines.
    pub fn pass(&mut self, len: usize) {
        self.line += lines::ends(&self.window()[..len]);
        self.advance(len);
    }

    /// As [`Source::peek`], for another thread. Bytes that are mapped are not copied.
    pub fn bytes(&mut self, len: usize) -> Result<Bytes, ReadError> {
        let len = self.peek(len)?.len();
        Ok(match &self.backing {
            Backing::Mapped(map) => map.slice(self.start..self.start + len),
            Backing::Streamed { .. } => Bytes::copy_from_slice(&self.window()[..len]),
        })
    }

    /// The length of the next line with its line end: 0 at the end, and `None` past the limit.
    pub fn line_len(&mut self) -> Result<Option<usize>, ReadError> {
        let mut searched = 0;
        while searched <= MAX_LINE {
            if self.peek(searched + 1)?.len() == searched {
                return Ok(Some(searched));
            }
            let at_hand = self.window().len().min(MAX_LINE + 1);
            if let Some(end) = memchr(b'\n', &self.window()[searched..at_hand]) {
                return Ok(Some(searched + end + 1));
            }
            searched = at_hand;
        }
        Ok(None)
    }

    /// Passes a line of any length.
    pub fn skip_line(&mut self) -> Result<(), ReadError> {
        loop {
            self.peek(1)?;
            let (len, end) = (self.window().len(), memchr(b'\n', self.window()));
            self.advance(end.map_or(len, |end| end + 1));
            if end.is_some() || len == 0 {
                return Ok(());
            }
        }
    }

    fn read_failure(&self, error: io::Error) -> ReadError {
        match (error.downcast::<ReadError>(), self.decoding) {
            (Ok(from_below), _) => from_below,
            (Err(error), None) => self.io(error),
            (Err(error), Some(what)) => self.decoding_failure(what, error),
        }
    }

    /// The error for a failure to decode what `what` names, such as a `gzip archive`.
    pub fn decoding_failure(&self, what: &str, error: io::Error) -> ReadError {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => self.damaged(format!("the {what} is cut off")),
            _ => self.damaged(format!("the {what} is corrupt: {error}")),
        }
    }

    pub fn io(&self, source: io::Error) -> ReadError {
        ReadError::Io { name: self.name.clone(), source }
    }

    pub fn unsupported(&self, cause: impl Into<String>) -> ReadError {
        ReadError::Unsupported { name: self.name.clone(), line: None, cause: cause.into() }
    }

    /// The error for a next line that is over the limit.
    pub fn overlong(&self) -> ReadError {
        self.unsupported(OVERLONG).at_line(self.line)
    }

    pub fn damaged(&self, cause: impl Into<String>) -> ReadError {
        ReadError::Damaged { name: self.name.clone(), line: None, cause: cause.into() }
    }

    pub fn needs_option(&self, cause: impl Into<String>) -> ReadError {
        ReadError::Options { name: self.name.clone(), cause: cause.into() }
    }
}

/// Appends what one read gives, and says how much that was: 0 at the end.
fn read_once(reader: &mut dyn Read, buffer: &mut Vec<u8>) -> io::Result<usize> {
    let held = buffer.len();
    loop {
        buffer.resize(held + READ_SIZE, 0);
        let read = reader.read(&mut buffer[held..]);
        buffer.truncate(held + read.as_ref().map_or(0, |&len| len));
        if !read.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::Interrupted) {
            return read;
        }
    }
}

impl Read for Source {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(out)?;
        self.advance(len);
        Ok(len)
    }
}

impl BufRead for Source {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.peek(1).map_err(io::Error::other)?;
        let window = self.window();
        Ok(&window[..window.len().min(READ_SIZE)])
    }

    fn consume(&mut self, len: usize) {
        self.advance(len);
    }
}

/// Tells whether an input file was cut short while it was read.
#[derive(Clone, Debug, Default)]
pub struct Guard(Option<Watched>);

#[derive(Clone, Debug)]
struct Watched {
    name: String,
    file: Arc<File>,
    size: u64,
}

impl Guard {
    /// Fails if the input is a regular file that is now shorter than when it was opened.
    pub fn verify(&self) -> Result<(), ReadError> {
        let Some(Watched { name, file, size }) = &self.0 else { return Ok(()) };
        let now = file.metadata().map_err(|source| ReadError::Io { name: name.clone(), source })?.len();
        if now < *size { Err(ReadError::Shrunk { name: name.clone(), before: *size, now }) } else { Ok(()) }
    }

    /// A file that shrank also looks cut off. If it did, that is the cause to report.
    pub(super) fn or_shrunk(&self, error: ReadError) -> ReadError {
        self.verify().err().unwrap_or(error)
    }

    pub(super) fn size(&self) -> Option<u64> {
        self.0.as_ref().map(|watched| watched.size)
    }
}
