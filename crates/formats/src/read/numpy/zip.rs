//! The members of an `.npz` archive, read side by side.
//!
//! The `zip` crate lists them. Its own reader of a member borrows the whole archive, so each gets a decoder here.

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

/// The name and the bytes of each member. Reading them to their end verifies the checksum.
pub(super) fn members(file: &Arc<File>) -> io::Result<Vec<(String, impl Read + Send + use<>)>> {
    // The list of members is at the end of the file, so without one it is most likely cut off.
    let mut archive = ZipArchive::new(&**file).map_err(|error| match error {
        ZipError::InvalidArchive(cause) if cause.contains("EOCD") => io::ErrorKind::UnexpectedEof.into(),
        other => io::Error::from(other),
    })?;
    let archive_len = archive.len();
    let open = |at: usize| {
        let member = archive.by_index_raw(at)?;
        let position = member.data_start().filter(|_| !member.encrypted());
        let position = position.ok_or_else(|| io::Error::other("a member is encrypted"))?;
        let packed = Cursor { file: Arc::clone(file), position }.take(member.compressed_size());
        let bytes: Box<dyn Read + Send> = match member.compression() {
            CompressionMethod::STORE => Box::new(packed),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed)),
            _ => return Err(io::Error::other("a member is packed in a way that NumPy does not use")),
        };
        Ok((member.name()?.into_owned(), Verified { bytes: CrcReader::new(bytes), checksum: member.crc32() }))
    };
    (0..archive_len).map(open).collect()
}

/// A position of its own in a file that others read too, though never at the same time.
struct Cursor {
    file: Arc<File>,
    position: u64,
}

impl Read for Cursor {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.position))?;
        self.file.read(out).inspect(|&len| self.position += len as u64)
    }
}

struct Verified {
    bytes: CrcReader<Box<dyn Read + Send>>,
    checksum: u32,
}

impl Read for Verified {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        match self.bytes.read(out)? {
            0 if !out.is_empty() && self.bytes.crc().sum() != self.checksum => {
                Err(io::Error::other("an array does not match its checksum"))
            }
            len => Ok(len),
        }
    }
}
