//! Takes off what is around the content: compression, an encoding, a byte-order mark and CR line ends.

use super::cells::{self, BOM};
use super::source::Source;
use super::{FIRST_HEAD, ReadError, ReadOptions};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use memchr::memchr_iter;
use std::io::{self, Read};

/// So many bytes show what type a file has.
pub(super) const SIGNATURE: usize = 512;

/// Unpacks gzip and zstd with any number of members.
pub(super) fn unpack(mut source: Source) -> Result<Source, ReadError> {
    match source.peek(SIGNATURE)? {
        [0x1f, 0x8b, ..] => source.decoded("gzip archive", |packed| Ok(MultiGzDecoder::new(packed))),
        // The second is a skippable frame, which `pzstd` writes first.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            source.decoded("zstd archive", zstd_decoder)
        }
        _ => Ok(source),
    }
}

/// Allows the largest window of `zstd --long`. Memory is used only as far as the content fills it.
fn zstd_decoder(packed: Source) -> io::Result<impl Read + Send> {
    let mut decoder = zstd::Decoder::with_buffer(packed)?;
    decoder.window_log_max(if usize::BITS > 32 { 31 } else { 30 })?;
    Ok(decoder)
}

/// Gives text with no byte-order mark, whose lines end in LF or CRLF. A mark or the option names its encoding.
/// Without either, its bytes pass through, so that a mapped file is not copied.
pub(super) fn text(mut source: Source, options: &ReadOptions) -> Result<Source, ReadError> {
    let marked = Encoding::for_bom(source.peek(BOM.len())?).map(|(encoding, _)| encoding);
    if let Some(encoding) =
        marked.or(options.encoding.map(|named| named.0)).filter(|&encoding| encoding != UTF_8)
    {
        source = source.decoded("text", |bytes| {
            Ok(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes))
        })?;
    }
    while source.peek(BOM.len())? == BOM {
        source.advance(BOM.len());
    }
    if is_binary(source.peek(1024)?) {
        let cause =
            "this is binary data, not text; for UTF-16 without a byte-order mark, give --encoding utf-16le";
        return Err(source.unsupported(cause));
    }
    if has_cr_line_ends(source.peek(FIRST_HEAD)?) {
        source = source.decoded("text", |text| Ok(CrToLf { text, after_cr: false }))?;
    }
    Ok(source)
}

/// A few control bytes are a bad line. Many, with no puzzle before them, are not text.
fn is_binary(start: &[u8]) -> bool {
    let is_control = |byte: &u8| matches!(byte, 0..=8 | 14..=25 | 28..=31);
    let controls = start.iter().filter(|byte| is_control(byte)).count();
    let text = start.split(is_control).next().unwrap_or_default();
    controls * 32 > start.len() && !cells::is_any_attempt(text)
}

/// Whether lone CRs end lines here, as opposed to straying into a field.
fn has_cr_line_ends(head: &[u8]) -> bool {
    let mut lone = 0;
    for at in memchr_iter(b'\r', head) {
        let (before, after) = (&head[..at], &head[at + 1..]);
        if matches!(after.first(), Some(b'\r' | b'\n') | None) {
            continue;
        }
        lone += 1;
        let is_grid = |text: Option<&[u8; 81]>| text.is_some_and(|text| cells::exact(text).is_some());
        if is_grid(before.last_chunk()) || is_grid(after.first_chunk()) {
            return true;
        }
    }
    lone > memchr_iter(b'\n', head).count()
}

/// Turns CR and CRLF into LF.
struct CrToLf {
    text: Source,
    after_cr: bool,
}

impl Read for CrToLf {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let (len, mut kept) = (self.text.read(out)?, 0);
            for at in 0..len {
                let byte = out[at];
                out[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(byte == b'\n' && self.after_cr));
                self.after_cr = byte == b'\r';
            }
            if kept > 0 || len == 0 {
                return Ok(kept);
            }
        }
    }
}
