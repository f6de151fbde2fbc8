//! The header of an `.npy` file: the type, order and shape of its values.
//!
//! The `npyz` crate cannot serve: it refuses the `81L` that Python 2 wrote, and its time doubles with each open
//! bracket, so that a header of 100 bytes took it 1.2 s.

use crate::read::ReadError;
use crate::read::error::excerpt;
use crate::read::numbers::show;
use crate::read::source::Source;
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
            Some(&[0 | 4.., ..]) => return Err(source.unsupported(None, "the .npy version is not 1, 2 or 3")),
            Some(_) => return Err(source.damaged(None, CUT_OFF)),
            None => return Err(source.unsupported(None, "this is no .npy file: leave out --input-format")),
        };
        if len > MAX_HEADER {
            return Err(source.unsupported(None, "the .npy header is longer than 64 KiB"));
        }
        let Some(text) = source.peek(start + len)?.get(start..start + len) else {
            return Err(source.damaged(None, CUT_OFF));
        };
        let header = Header::parse(&String::from_utf8_lossy(text).replace('"', "'"));
        source.advance(start + len);
        header.ok_or_else(|| source.unsupported(None, "the .npy header is unreadable"))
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
        let (kind, size) = match (kind, self.descr.get(2..)?.parse().ok()?) {
            (b'i', size @ (1 | 2 | 4 | 8)) => (Kind::Signed, size),
            (b'u', size @ (1 | 2 | 4 | 8)) => (Kind::Unsigned, size),
            (b'f', size @ (2 | 4 | 8)) => (Kind::Float, size),
            (b'b', 1) => (Kind::Flag, 1),
            (b'S', size @ 1..=0x10_0000) => (Kind::Bytes, size),
            (b'U', characters @ 1..=0x10_0000) => (Kind::Unicode, 4 * characters),
            _ => return None,
        };
        Some(ItemType {
            kind,
            size,
            is_big_endian: order == b'>' || (order == b'=' && cfg!(target_endian = "big")),
        })
    }

    /// Why the array holds no grids.
    pub fn refusal(&self) -> String {
        if !self.item_type().is_some_and(ItemType::is_number) {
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

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Signed,
    Unsigned,
    Float,
    Flag,
    /// Text, filled up with zeros.
    Bytes,
    /// The same in UTF-32.
    Unicode,
}

/// How one value is stored.
#[derive(Clone, Copy)]
pub(super) struct ItemType {
    kind: Kind,
    pub size: usize,
    is_big_endian: bool,
}

impl ItemType {
    pub fn is_number(self) -> bool {
        matches!(self.kind, Kind::Signed | Kind::Unsigned | Kind::Float)
    }

    pub fn is_text(self) -> bool {
        matches!(self.kind, Kind::Bytes | Kind::Unicode)
    }

    /// A value of a type that is no text.
    #[inline]
    pub fn number(self, item: &[u8]) -> f64 {
        let bits = self.bits(item);
        match (self.kind, self.size) {
            (Kind::Float, 2) => half::f16::from_bits(bits as u16).into(),
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => f64::from_bits(bits),
            (Kind::Signed, _) => self.signed(bits) as f64,
            _ => bits as f64,
        }
    }

    /// Appends a value as text.
    pub fn write(self, item: &[u8], out: &mut Vec<u8>) {
        let start = out.len();
        match self.kind {
            Kind::Signed => show(out, format_args!("{}", self.signed(self.bits(item)))),
            Kind::Unsigned => show(out, format_args!("{}", self.bits(item))),
            Kind::Float if self.size < 8 => show(out, format_args!("{:?}", self.number(item) as f32)),
            Kind::Float => show(out, format_args!("{:?}", self.number(item))),
            Kind::Flag => show(out, format_args!("{}", item != [0])),
            Kind::Bytes => out.extend_from_slice(item),
            Kind::Unicode => {
                for unit in item.chunks_exact(4) {
                    let character =
                        char::from_u32(self.bits(unit) as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
                    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
                }
            }
        }
        out.truncate(start + out[start..].iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
    }

    #[inline]
    fn bits(self, item: &[u8]) -> u64 {
        let bits = match *item {
            [a] => return a.into(),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => item.try_into().map_or(0, u64::from_le_bytes),
        };
        if self.is_big_endian { bits.swap_bytes() >> (64 - 8 * item.len()) } else { bits }
    }

    fn signed(self, bits: u64) -> i64 {
        let unused = 64 - 8 * self.size;
        (bits << unused).cast_signed() >> unused
    }
}
