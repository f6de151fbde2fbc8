//! The `lanedoku` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(lanedoku::cli::run(std::env::args_os(), &[]))
}
