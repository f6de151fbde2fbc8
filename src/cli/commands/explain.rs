//! `lanedoku explain`

use crate::cli::Ended;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::{Common, count, hiding};
use crate::cli::results::Results;
use crate::jobs::explain::Explain;
use anyhow::Result;
use lanedoku_core::steps::StepRules;
use lanedoku_formats::write::OutputFormat::*;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
#[command(mut_args(hiding(&["size", "symbols"])))]
pub(crate) struct Args {
    /// Give only the first step, as a hint; a table also gets the position after it
    #[arg(long)]
    next: bool,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    common: Common,
}

// The options that `rate` has too. A doc comment would become the help of both.
#[derive(clap::Args)]
pub(super) struct WorkArgs {
    /// Leave a puzzle unfinished once its steps have taken this many trials; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = StepRules::default().max_work, value_parser = count::<u64>)]
    max_work: u64,
    #[command(flatten)]
    uniqueness: Uniqueness,
}

impl WorkArgs {
    pub fn rules(&self) -> StepRules {
        StepRules { max_work: self.max_work, uniqueness: self.uniqueness.is_used() }
    }
}

// An option of every command that makes full ratings.
#[derive(clap::Args)]
pub(super) struct Uniqueness {
    /// Use no unique rectangles, unique loops or BUG, as in published lists of the hardest puzzles
    #[arg(long)]
    no_uniqueness: bool,
}

impl Uniqueness {
    pub fn is_used(&self) -> bool {
        !self.no_uniqueness
    }
}

/// An `.npz` file would give every puzzle's steps as much room as the longest.
const RESULTS: Results =
    Results { command: "explain", verb: "explained", formats: &[Lines, Jsonl, Csv, Tsv, Npy, Parquet] };

pub(super) fn run(args: &Args) -> Result<Ended> {
    let job = Explain { next: args.next, rules: args.work.rules() };
    RESULTS.run(&args.common, GpuArgs::NONE, &job, |_| ())
}
