//! What the bytes of one stored value mean, in Parquet or in a NumPy array. The lowest byte of a number is first.

use chrono::{DateTime, NaiveTime};
use num_bigint::BigInt;
use std::io::Write;

const NANOS_PER_SECOND: i128 = 1_000_000_000;
const NANOS_PER_DAY: i128 = 86_400 * NANOS_PER_SECOND;

/// The Julian day of 1970-01-01.
const EPOCH_DAY: i128 = 2_440_588;

/// The type of a leaf or an array. A `unit` is in nanoseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(feature = "parquet"), expect(dead_code, reason = "arrays have only some of these"))]
pub(super) enum ValueType {
    Flag,
    Signed,
    Unsigned,
    Float,
    Decimal {
        scale: usize,
        is_big_endian: bool,
    },
    Date,
    Time {
        unit: i128,
    },
    Timestamp {
        unit: i128,
        is_utc: bool,
    },
    /// Spark's timestamp of 12 bytes: the nanosecond, and the Julian day.
    JulianTimestamp,
    Uuid,
    Text,
    /// NumPy's text, which is filled up with zeros, in bytes or in UTF-32.
    Padded {
        is_wide: bool,
    },
    /// Bytes of unknown meaning, such as a hash. They are shown in hexadecimal.
    Bytes,
}

impl ValueType {
    pub fn is_number(self) -> bool {
        matches!(self, ValueType::Signed | ValueType::Unsigned | ValueType::Float)
    }

    /// Whether JSON holds its text without quotes.
    pub fn is_literal(self) -> bool {
        self.is_number() || matches!(self, ValueType::Flag | ValueType::Decimal { .. })
    }

    /// A value of a type that [is a number](ValueType::is_number).
    #[inline(always)]
    pub fn number(self, bytes: &[u8]) -> f64 {
        match (self, bytes) {
            (ValueType::Float, &[a, b]) => half::f16::from_le_bytes([a, b]).into(),
            (ValueType::Float, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]).into(),
            (ValueType::Float, _) => bytes.try_into().map_or(f64::NAN, f64::from_le_bytes),
            (ValueType::Unsigned, _) => unsigned(bytes) as f64,
            (_, &[a, b, c, d]) => i32::from_le_bytes([a, b, c, d]).into(),
            _ => bytes.try_into().map_or_else(|_| signed(bytes) as i64, i64::from_le_bytes) as f64,
        }
    }

    /// The same for values of this size, one after another. The usual sizes get a loop of their own, which is vector code.
    pub fn numbers(self, bytes: &[u8], size: usize) -> Vec<f64> {
        match size {
            4 => bytes.as_chunks::<4>().0.iter().map(|value| self.number(value)).collect(),
            8 => bytes.as_chunks::<8>().0.iter().map(|value| self.number(value)).collect(),
            _ => bytes.chunks_exact(size).map(|value| self.number(value)).collect(),
        }
    }

    /// Appends a value as text. Dates and times follow ISO 8601.
    pub fn write(self, bytes: &[u8], out: &mut Vec<u8>) {
        let integer = || signed(bytes);
        match self {
            ValueType::Text => out.extend_from_slice(bytes),
            ValueType::Padded { is_wide } => {
                let unit = if is_wide { 4 } else { 1 };
                let used =
                    bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| (last / unit + 1) * unit);
                let character =
                    |unit| char::from_u32(unsigned(unit) as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
                match is_wide {
                    true => out.extend(bytes[..used].chunks(unit).map(character).collect::<String>().bytes()),
                    false => out.extend_from_slice(&bytes[..used]),
                }
            }
            ValueType::Bytes => bytes.iter().for_each(|byte| show(out, format_args!("{byte:02x}"))),
            ValueType::Flag => show(out, format_args!("{}", bytes != [0])),
            ValueType::Signed => show(out, format_args!("{}", integer() as i64)),
            ValueType::Unsigned => show(out, format_args!("{}", unsigned(bytes))),
            ValueType::Float if bytes.len() < 8 => show(out, format_args!("{:?}", self.number(bytes) as f32)),
            ValueType::Float => show(out, format_args!("{:?}", self.number(bytes))),
            ValueType::Decimal { scale, is_big_endian } => decimal(
                if is_big_endian { BigInt::from_signed_bytes_be(bytes) } else { integer().into() },
                scale,
                out,
            ),
            ValueType::Date => match instant(integer() * NANOS_PER_DAY) {
                Some(midnight) => show(out, format_args!("{}", midnight.date())),
                None => ValueType::Signed.write(bytes, out),
            },
            ValueType::Time { unit } => show(
                out,
                format_args!("{}", instant(integer() * unit).map_or(NaiveTime::MIN, |it| it.time())),
            ),
            ValueType::Timestamp { unit, is_utc } => timestamp(integer() * unit, is_utc, out),
            ValueType::JulianTimestamp => {
                let (nanos, day) = bytes.split_at(bytes.len().min(8));
                let midnight = (signed(day) - EPOCH_DAY) * NANOS_PER_DAY;
                timestamp(midnight + signed(nanos), false, out)
            }
            ValueType::Uuid => {
                for (at, byte) in bytes.iter().enumerate() {
                    show(
                        out,
                        format_args!("{}{byte:02x}", if matches!(at, 4 | 6 | 8 | 10) { "-" } else { "" }),
                    );
                }
            }
        }
    }
}

/// A number in two's complement.
#[inline]
fn signed(bytes: &[u8]) -> i128 {
    let Some((highest, lower)) = bytes.split_last() else { return 0 };
    lower.iter().rfold(highest.cast_signed().into(), |sum, &byte| sum << 8 | i128::from(byte))
}

#[inline]
fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |sum, &byte| sum << 8 | u64::from(byte))
}

fn show(out: &mut Vec<u8>, text: std::fmt::Arguments<'_>) {
    out.write_fmt(text).expect("memory can be written to");
}

fn decimal(unscaled: BigInt, scale: usize, out: &mut Vec<u8>) {
    let digits = format!("{:0width$}", unscaled.magnitude(), width = scale + 1);
    let (whole, fraction) = digits.split_at(digits.len() - scale);
    let (sign, point) = (if unscaled < BigInt::ZERO { "-" } else { "" }, if scale > 0 { "." } else { "" });
    show(out, format_args!("{sign}{whole}{point}{fraction}"));
}

/// The time so many nanoseconds after the start of 1970, if the calendar reaches that far.
fn instant(nanos: i128) -> Option<chrono::NaiveDateTime> {
    let seconds = nanos.div_euclid(NANOS_PER_SECOND).try_into().ok()?;
    Some(DateTime::from_timestamp(seconds, nanos.rem_euclid(NANOS_PER_SECOND) as u32)?.naive_utc())
}

fn timestamp(nanos: i128, is_utc: bool, out: &mut Vec<u8>) {
    match instant(nanos) {
        Some(time) => show(out, format_args!("{time:?}{}", if is_utc { "Z" } else { "" })),
        None => show(out, format_args!("{nanos}")),
    }
}
