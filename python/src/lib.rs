//! `lanedoku._native`: the library's jobs on `uint8` arrays with a grid in each row.
//!
//! Shapes, integer types and the class of results belong to the Python code beside it.

mod arrays;
mod batch;
mod calls;
mod gpu;
mod jobs;
mod kind;
mod options;
mod reader;
mod writer;

/// The `ValueError` for a bad argument.
fn refused(cause: impl ToString) -> pyo3::PyErr {
    pyo3::exceptions::PyValueError::new_err(cause.to_string())
}

#[pyo3::pymodule]
mod _native {
    use pyo3::prelude::*;
    use std::ffi::OsString;

    #[pymodule_export]
    use crate::{
        calls::call,
        gpu::Gpu,
        jobs::{sample, solve_text},
        kind::Kind,
        reader::{choose_columns, columns_by_file, parts_among, read},
        writer::{format_name, join, write},
    };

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
        lanedoku::cli::count(text).map_err(crate::refused)
    }

    /// Runs the command line, which takes over the signal handlers, and returns its exit code.
    #[pyfunction]
    fn run(py: Python<'_>, args: Vec<OsString>, launcher: Vec<OsString>) -> u8 {
        py.detach(|| lanedoku::cli::run(args, &launcher))
    }
}
