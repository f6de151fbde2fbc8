//! The commands, a file each.

mod augment;
mod bench;
mod canon;
mod check;
mod completions;
mod convert;
mod count;
mod dedupe;
mod enumerate;
mod explain;
mod generate;
mod minimize;
mod neighbors;
mod rate;
mod search;
mod solve;
mod split;
mod stats;

use super::Ended;
use anyhow::Result;
use clap::Subcommand;
use std::ffi::OsString;

// Building every command's options would take longer than solving a small file.
#[derive(Subcommand)]
#[command(defer = true)]
pub(super) enum Command {
    /// Find a solution of each puzzle
    #[command(after_help = "Example:\n  lanedoku solve puzzles.txt --unique -o solutions.csv")]
    Solve(solve::Args),
    /// Count each puzzle's solutions
    #[command(after_help = "Example:\n  lanedoku count puzzles.txt --limit 100")]
    Count(count::Args),
    /// List each puzzle's solutions
    #[command(after_help = "Example:\n  lanedoku enumerate puzzles.txt --limit 10 -f csv")]
    Enumerate(enumerate::Args),
    /// Judge answers by the rules and the clues, or check that puzzles can be solved
    #[command(
        after_help = "Example:\n  lanedoku check puzzles.txt --answers answers.txt --report score.json"
    )]
    Check(check::Args),
    /// Write the same puzzles in another format
    #[command(after_help = "Example:\n  lanedoku convert puzzles.txt -o puzzles.npy")]
    Convert(convert::Args),
    /// Say how hard each puzzle is, by the techniques that a person needs
    #[command(after_help = "Example:\n  lanedoku rate puzzles.txt --grade hard,fiendish -o hard.csv")]
    Rate(rate::Args),
    /// Give the steps that a person would take, each with its reason
    #[command(after_help = "Example:\n  lanedoku explain puzzles.txt --next")]
    Explain(explain::Args),
    /// Remove clues for as long as the solution stays unique
    #[command(after_help = "Example:\n  lanedoku minimize puzzles.txt --seed 1")]
    Minimize(minimize::Args),
    /// Give each puzzle's minlex form, which all its disguised copies share
    #[command(after_help = "Example:\n  lanedoku canon puzzles.txt --automorphisms -f csv")]
    Canon(canon::Args),
    /// Remove repeated puzzles, also relabelled or shuffled ones
    #[command(after_help = "Example:\n  lanedoku dedupe test.csv --against train.csv -o clean.csv")]
    Dedupe(dedupe::Args),
    /// Describe a corpus: its statuses, repeats, clues and grades
    #[command(after_help = "Example:\n  lanedoku stats train.csv --full -o stats.svg")]
    Stats(stats::Args),
    /// Deal records into training and test sets that do not leak into each other
    #[command(
        after_help = "Example:\n  lanedoku split train.csv --into train=8,val=1,test=1 -o 'data/{part}.parquet'"
    )]
    Split(split::Args),
    /// Follow each puzzle with relabelled and shuffled copies, all with solutions
    #[command(after_help = "Example:\n  lanedoku augment train.csv --copies 100 --seed 1 -f hrm -o train")]
    Augment(augment::Args),
    /// Make puzzles that have exactly one solution
    #[command(after_help = "Example:\n  lanedoku generate -n 1000 --seed 1 --grade hard -o corpus.csv")]
    Generate(generate::Args),
    /// List the puzzles that differ from each puzzle by a few clues
    #[command(after_help = "Example:\n  lanedoku neighbors puzzles.txt --off 1 --on 1 --minimal -o near.csv")]
    Neighbors(neighbors::Args),
    /// Hunt for the hardest puzzles, or those with the fewest or most clues
    #[command(after_help = "Example:\n  lanedoku search --goal hard --steps 64 --seed 1 -o found.csv")]
    Search(search::Args),
    /// Time the engines, and other solvers
    #[command(after_help = "Example:\n  lanedoku bench puzzles.txt --engine planes,masks --seconds 0.2")]
    Bench(bench::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  lanedoku completions bash")]
    Completions(completions::Args),
}

impl Command {
    /// `words` is the whole command line.
    pub fn run(self, words: &[OsString], launcher: &[OsString]) -> Result<Ended> {
        match self {
            Command::Solve(args) => solve::run(&args),
            Command::Count(args) => count::run(&args),
            Command::Enumerate(args) => enumerate::run(&args),
            Command::Check(args) => check::run(&args),
            Command::Convert(args) => convert::run(&args),
            Command::Rate(args) => rate::run(&args),
            Command::Explain(args) => explain::run(&args),
            Command::Minimize(args) => minimize::run(&args),
            Command::Canon(args) => canon::run(&args),
            Command::Dedupe(args) => dedupe::run(&args, words),
            Command::Stats(args) => stats::run(&args),
            Command::Split(args) => split::run(&args),
            Command::Augment(args) => augment::run(&args),
            Command::Generate(args) => generate::run(&args, words),
            Command::Neighbors(args) => neighbors::run(&args),
            Command::Search(args) => search::run(&args, words),
            Command::Bench(args) => bench::run(&args, launcher),
            Command::Completions(args) => completions::run(&args),
        }
    }
}
