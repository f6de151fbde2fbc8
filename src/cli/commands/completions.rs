//! `lanedoku completions`

use crate::cli::{Cli, Ended};
use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;
use lanedoku_formats::write::Destination;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell that is to load the script
    shell: Shell,
}

pub(super) fn run(args: &Args) -> Result<Ended> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "lanedoku", &mut script);
    Destination::create("-".as_ref())?.put(&script)?;
    Ok(Ended::Well)
}
