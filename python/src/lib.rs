//! `lanedoku._native`: the library's public API on `uint8` arrays of shape (N, 81).
//!
//! Shapes, integer types, options and result classes belong to the Python code beside it.

mod any_kind;
mod arrays;
mod calls;
mod gpu;
mod interrupt;
mod lists;
mod reader;
mod score;
mod search;
mod single;
mod steps;
mod text;
mod writer;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;
    use std::ffi::OsString;

    #[pymodule_export]
    use crate::any_kind::AnyKind;
    #[pymodule_export]
    use crate::calls::{augment, canon, check, count, generate, minimize, rate, solve};
    #[pymodule_export]
    use crate::gpu::Gpu;
    #[pymodule_export]
    use crate::lists::{dedupe, enumerate};
    #[pymodule_export]
    use crate::reader::{Reader, parts_among};
    #[pymodule_export]
    use crate::score::{extract, marks};
    #[pymodule_export]
    use crate::search::{neighbors, resistance, search};
    #[pymodule_export]
    use crate::single::solve_text;
    #[pymodule_export]
    use crate::steps::{explain, rate_full, solving_order, techniques};
    #[pymodule_export]
    use crate::text::{parse, strings};
    #[pymodule_export]
    use crate::writer::write;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, which takes over the signal handlers, and returns its exit code.
    #[pyfunction]
    fn run(py: Python<'_>, args: Vec<OsString>, launcher: Vec<OsString>) -> u8 {
        py.detach(|| lanedoku::cli::run(args, &launcher))
    }
}
