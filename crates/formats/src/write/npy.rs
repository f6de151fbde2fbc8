//! The header of a NumPy array file, format version 1.0.

/// The header has this length for any number of rows, so it can be written over when the number is known.
const HEADER: usize = 128;

/// The header of a C-order array. `shape` is the inside of a Python tuple.
pub(super) fn header(dtype: &str, shape: &str) -> Vec<u8> {
    let fields = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}");
    let mut header = b"\x93NUMPY\x01\x00".to_vec();
    header.extend((HEADER as u16 - 10).to_le_bytes());
    header.extend(format!("{fields:width$}\n", width = HEADER - 11).bytes());
    header
}
