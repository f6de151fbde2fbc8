//! The header of an `.npy` file: the type, order and shape of its values.
//!
//! The `npyz` crate cannot serve: it refuses the `81L` that Python 2 wrote, and its time doubles with each open
//! bracket, so that a header of 100 bytes took it 1.2 s.

use crate::read::ReadError;
use crate::read::error::excerpt;
use crate::read::source::Source;
use crate::read::value::ValueType;
use lanedoku_core::any_grid::Size;

pub(in crate::read) const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) const CUT_OFF: &str = "the .npy array is cut off";

const MAX_HEADER: usize = 64 << 10;

pub(super) struct Header {
    /// The type as NumPy names it, such as `<i4`.
    descr: String,
    pub is_fortran: bool,
    pub shape: Vec<u64>,
}

impl Header {
    /// Reads the header, and leaves the source at the first value.
    pub fn read(source: &mut Source) -> Result<Header, ReadError> {
        let (start, len) = match source.peek(12)?.strip_prefix(MAGIC) {
            Some(&[1, _, low, high, ..]) => (10, usize::from(u16::from_le_bytes([low, high]))),
            Some(&[2 | 3, _, a, b, c, d]) => (12, u32::from_le_bytes([a, b, c, d]) as usize),
            Some(&[0 | 4.., ..]) => return Err(source.unsupported("the .npy version is not 1, 2 or 3")),
            Some(_) => return Err(source.damaged(CUT_OFF)),
            None => return Err(source.unsupported("this is no .npy file: leave out --input-format")),
        };
        if len > MAX_HEADER {
            return Err(source.unsupported("the .npy header is longer than 64 KiB"));
        }
        let Some(text) = source.peek(start + len)?.get(start..start + len) else {
            return Err(source.damaged(CUT_OFF));
        };
        let header = Header::parse(&String::from_utf8_lossy(text).replace('"', "'"));
        source.advance(start + len);
        header.ok_or_else(|| source.unsupported("the .npy header is unreadable"))
    }

    /// Reads the Python dictionary that a header holds.
    fn parse(text: &str) -> Option<Header> {
        let entry = |key: &str| Some(text.split_once(key)?.1.trim_start().strip_prefix(':')?.trim_start());
        let descr = entry("'descr'")?.strip_prefix('\'').and_then(|descr| descr.split('\'').next());
        let is_fortran = match entry("'fortran_order'")? {
            value if value.starts_with("True") => true,
            value if value.starts_with("False") => false,
            _ => return None,
        };
        let sides = entry("'shape'")?.strip_prefix('(')?.split_once(')')?.0.split(',').map(str::trim);
        let shape = sides.filter(|side| !side.is_empty()).map(|side| side.trim_end_matches('L').parse().ok());
        Some(Header {
            descr: descr.unwrap_or("structured").to_owned(),
            is_fortran,
            shape: shape.collect::<Option<_>>()?,
        })
    }

    /// The type of the values, if it is one that is read.
    pub fn item_type(&self) -> Option<ItemType> {
        let &[order @ (b'<' | b'>' | b'|' | b'='), kind, ..] = self.descr.as_bytes() else { return None };
        let (meaning, size) = match (kind, self.descr.get(2..)?.parse().ok()?) {
            (b'i', size @ (1 | 2 | 4 | 8)) => (ValueType::Signed, size),
            (b'u', size @ (1 | 2 | 4 | 8)) => (ValueType::Unsigned, size),
            (b'f', size @ (2 | 4 | 8)) => (ValueType::Float, size),
            (b'b', 1) => (ValueType::Flag, 1),
            (b'S', size @ 1..=0x10_0000) => (ValueType::Padded { is_wide: false }, size),
            (b'U', characters @ 1..=0x10_0000) => (ValueType::Padded { is_wide: true }, 4 * characters),
            _ => return None,
        };
        let is_big_endian = order == b'>' || (order == b'=' && cfg!(target_endian = "big"));
        Some(ItemType { meaning, size, is_big_endian })
    }

    /// Why the array holds no grids.
    pub fn refusal(&self) -> String {
        if !self.item_type().is_some_and(|item| item.meaning.is_number()) {
            return format!(
                "the .npy type is {}, not a number: save it with astype('uint8')",
                excerpt(&self.descr)
            );
        }
        let kind = match self.shape[..] {
            [.., 25, 25] | [_, 625] => ", as for 25x25 puzzles",
            [_, 81, 9..=11] | [_, 9, 9, 9..=11] => ", as for one-hot digits or logits",
            _ => "",
        };
        let sides: Vec<_> = self.shape.iter().take(8).map(u64::to_string).collect();
        let fits = |size: &Size| {
            [size.cells(), size.side()].iter().any(|&len| self.shape.last() == Some(&(len as u64)))
        };
        let size = Size::ALL.into_iter().find(fits).unwrap_or(Size::NINE);
        let (cells, side) = (size.cells(), size.side());
        format!(
            "the .npy shape is ({}){kind}: expected (N, {cells}) or (N, {side}, {side})",
            sides.join(", ")
        )
    }
}

/// How one value is stored.
#[derive(Clone, Copy)]
pub(super) struct ItemType {
    pub meaning: ValueType,
    pub size: usize,
    pub is_big_endian: bool,
}

impl ItemType {
    /// The size of the number or character within which the order of bytes holds.
    pub fn unit(self) -> usize {
        match self.meaning {
            ValueType::Padded { is_wide: true } => 4,
            ValueType::Padded { is_wide: false } => 1,
            _ => self.size,
        }
    }
}
