//! Sources and layouts: bytes in, records out.
