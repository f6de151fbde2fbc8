//! `lanedoku._native`: the library's jobs on `uint8` arrays with a grid in each row.
//!
//! Shapes, integer types, options and the class of results belong to the Python code beside it.

mod arrays;
mod calls;
mod columns;
mod gpu;
mod interrupt;
mod jobs;
mod kind;
mod options;
mod reader;
mod single;
mod writer;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;
    use std::ffi::OsString;

    #[pymodule_export]
    use crate::calls::{dedupe, generate, search, stats};
    #[pymodule_export]
    use crate::columns::{choose_columns, columns_by_file};
    #[pymodule_export]
    use crate::gpu::Gpu;
    #[pymodule_export]
    use crate::jobs::{job, sample};
    #[pymodule_export]
    use crate::kind::Kind;
    #[pymodule_export]
    use crate::reader::{Reader, parts_among};
    #[pymodule_export]
    use crate::single::solve_text;
    #[pymodule_export]
    use crate::writer::{format_name, join, write};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The name of each technique, by its code.
    #[pyfunction]
    fn techniques() -> Vec<&'static str> {
        lanedoku::steps::Technique::ALL.iter().map(|technique| technique.name()).collect()
    }

    /// See [`lanedoku::cli::options_of`].
    #[pyfunction]
    fn options_of(command: &str) -> (String, Vec<(String, Option<String>, String)>) {
        lanedoku::cli::options_of(command)
    }

    /// A count as the command line takes it, such as `10k`.
    #[pyfunction]
    fn count(text: &str) -> PyResult<u64> {
        lanedoku::cli::count(text).map_err(crate::arrays::refused)
    }

    /// Runs the command line, which takes over the signal handlers, and returns its exit code.
    #[pyfunction]
    fn run(py: Python<'_>, args: Vec<OsString>, launcher: Vec<OsString>) -> u8 {
        py.detach(|| lanedoku::cli::run(args, &launcher))
    }
}
