//! `lanedoku explain`

use crate::OutputFormat::*;
use crate::cli::{Common, Ended, Results, options::WorkArgs};
use crate::jobs::explain::Explain;
use anyhow::Result;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
pub(crate) struct Args {
    /// Give only the first step, as a hint; a table also gets the position after it
    #[arg(long)]
    next: bool,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    common: Common,
}

/// An `.npz` file would give every puzzle's steps as much room as the longest.
const RESULTS: Results = Results {
    command: "explain",
    formats: &[Lines, Jsonl, Csv, Tsv, Npy, Parquet],
    lacks: &["size", "symbols", "gpu"],
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    let job = Explain { next: args.next, rules: args.work.rules() };
    RESULTS.run(&args.common, &job, drop)?.end("explained")
}
