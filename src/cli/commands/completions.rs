//! `lanedoku completions`

use crate::cli::{Cli, Ended};
use anyhow::Result;
use clap::{Command, CommandFactory};
use clap_complete::Shell;
use lanedoku_formats::write::Destination;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell that is to load the script
    shell: Shell,
}

pub(super) fn run(args: &Args) -> Result<Ended> {
    let (mut script, all) = (Vec::new(), Box::leak(Box::new(Cli::command())));
    all.build();
    clap_complete::generate(args.shell, &mut visible(all), "lanedoku", &mut script);
    Destination::create("-".as_ref())?.put(&script)?;
    Ok(Ended::Well)
}

/// A command without its hidden options, which the scripts would offer too.
fn visible(command: &'static Command) -> Command {
    let bare = Command::new(command.get_name()).version(command.get_version());
    // A command that is built has these among its own.
    let bare = bare.disable_help_flag(true).disable_version_flag(true).disable_help_subcommand(true);
    let options = command.get_arguments().filter(|option| !option.is_hide_set());
    let about = command.get_about().cloned().unwrap_or_default();
    bare.about(about).args(options).subcommands(command.get_subcommands().map(visible))
}
