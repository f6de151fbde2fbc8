//! The command line. It is public only for the binary and the Python package.

mod commands;
mod console;
mod flow;
mod groups;
mod inputs;
mod markup;
mod opening;
mod options;
mod outputs;
mod results;
mod rows;
mod sample;
mod session;
mod summary;

pub use options::count;

use crate::WriteError;
use crate::os::signals;
use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser};
use commands::Command;
use console::{counted, thousands};
use inputs::InputFiles;
use options::{Common, InputArgs, RunArgs, one_of, seed_or_fresh};
use results::Results;
use session::Session;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use summary::Summary;

/// Solves, checks, generates and grades Sudoku puzzles by the million
#[derive(Parser)]
#[command(name = "lanedoku", bin_name = "lanedoku", version, max_term_width = 110)]
#[command(after_help = "Example:\n  lanedoku solve puzzles.txt -o solutions.txt

Exit codes:
  0    every record succeeded
  1    the output is whole, but some records failed
  2    the run could not finish
  130  interrupted

The manual is in the folder docs/ of the source and of each release; start with docs/guide.md.
Python has the same calls (import lanedoku), and python -m lanedoku.cluster runs them on many machines.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// How a run ended that could finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ended {
    Well = 0,
    WithFailures = 1,
}

const COULD_NOT_FINISH: u8 = 2;

/// Input would have come from a terminal, where a user more likely wants the help.
#[derive(Debug, thiserror::Error)]
#[error("no input")]
struct NoInput;

/// Runs the command line and returns its exit code. It takes over the process's signal handlers.
/// After `--gpu`, it ends the process itself.
///
/// `args` starts with the program's name. `launcher` is the command that starts this program again,
/// or empty if the running executable is the program.
pub fn run(args: impl IntoIterator<Item = OsString>, launcher: &[OsString]) -> u8 {
    let code = run_command(args, launcher);
    signals::die_of_terminal_signal();
    // A thread may be inside a GPU driver, which a normal exit would unload under it.
    if session::KEPT_GPU.get().is_some() {
        signals::exit_at_once(code);
    }
    code
}

/// A command's help, and for each of its options the long name, the name of its value if it has one, and its help.
pub fn options_of(command: &str) -> (String, Vec<(String, Option<String>, String)>) {
    let mut parser = Cli::command();
    let Some(command) = parser.find_subcommand_mut(command) else { return Default::default() };
    command.build();
    let option = |option: &clap::Arg| {
        let names = option.get_value_names().filter(|_| option.get_action().takes_values());
        let value = names.map(|names| names[0].to_string());
        Some((option.get_long()?.into(), value, option.get_help()?.to_string()))
    };
    let options = command.get_arguments().filter(|option| !option.is_hide_set()).filter_map(option);
    (command.get_about().map(ToString::to_string).unwrap_or_default(), options.collect())
}

fn run_command(args: impl IntoIterator<Item = OsString>, launcher: &[OsString]) -> u8 {
    let (words, mut parser) = (Vec::from_iter(args), Cli::command());
    let mut matches = match parser.try_get_matches_from_mut(&words) {
        Ok(matches) => matches,
        Err(error) => {
            match error.get(ContextKind::InvalidSubcommand).and_then(|word| advice(&word.to_string())) {
                Some(advice) => console::say(&advice),
                None => drop(error.print()),
            }
            let asked_for = matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion);
            return if asked_for { 0 } else { COULD_NOT_FINISH };
        }
    };
    let (name, given) = matches.subcommand().expect("the parser requires a command");
    let results = given.try_get_one::<PathBuf>("output").ok().flatten().cloned();
    let (name, results) = (name.to_owned(), results.unwrap_or("-".into()));
    // This takes the values out of the matches, which is quicker than copying them.
    let cli = Cli::from_arg_matches_mut(&mut matches).expect("the parser has checked them");
    // A peer's crash must end its host by the signal itself, which is what `bench` reports.
    if !matches!(&cli.command, Command::Bench(args) if args.hosts_a_peer()) {
        signals::install();
    }
    let error = match cli.command.run(&words, launcher) {
        Ok(ended) => return ended as u8,
        Err(error) => error,
    };
    if let Some(code) = signals::exit_code() {
        console::say("lanedoku: interrupted");
        return code;
    }
    if is_closed_pipe(&error, &results) {
        return 0;
    }
    match parser.find_subcommand_mut(&name) {
        Some(command) if error.is::<NoInput>() => {
            command.render_help().to_string().lines().for_each(console::say)
        }
        _ => console::say(&format!("lanedoku: {error}")),
    }
    COULD_NOT_FINISH
}

/// What someone probably wants whose first word is no command.
fn advice(word: &str) -> Option<String> {
    let is_cell = |byte: u8| byte.is_ascii_hexdigit() || b"._-*Gg".contains(&byte);
    let is_puzzle = word.len() >= 16 && word.bytes().all(is_cell);
    let command = match word {
        "verify" | "validate" => "check FILE".into(),
        "hint" => "explain --next PUZZLE".into(),
        "score" => "check PUZZLES --answers ANSWERS".into(),
        "describe" | "info" => "stats FILE".into(),
        "print" => "convert FILE -o book.pdf".into(),
        "grade" | "difficulty" => "rate FILE".into(),
        _ if is_puzzle || Path::new(word).is_file() => format!("solve {}", console::quoted(word.as_ref())),
        _ => return None,
    };
    Some(format!("lanedoku: '{word}' is no command; try: lanedoku {command}"))
}

/// Whether the reader of the results went away. If that of another output did, results would be lost.
fn is_closed_pipe(error: &anyhow::Error, results: &Path) -> bool {
    let error = error.downcast_ref::<WriteError>();
    error.is_some_and(|error| error.cause.kind() == io::ErrorKind::BrokenPipe && error.path == results)
}
