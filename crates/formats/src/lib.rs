//! Files in, records out, and back. The `lanedoku` crate offers what users need of this.
//!
//! A *record* is one puzzle with whatever belongs to it, such as a row of a table. [`read`] turns an input into runs of
//! [`record::Records`], and [`write`](mod@write) turns rows of results into a file.

mod files;
pub mod read;
pub mod record;
pub mod stored;
pub mod threads;
pub mod write;

/// A Parquet file starts and ends with these bytes.
const PARQUET_MAGIC: &[u8] = b"PAR1";

/// Why a build without the feature `parquet` refuses that format.
const NO_PARQUET: &str = "this build has no Parquet: turn on the feature `parquet` of lanedoku";
