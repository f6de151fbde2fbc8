//! `lanedoku explain`

use crate::cli::Ended;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::{Common, count, hiding};
use crate::cli::results::Results;
use crate::cli::session::run_plain;
use crate::jobs::explain::Explain;
use anyhow::Result;
use lanedoku_core::steps::MAX_WORK;
use lanedoku_formats::write::OutputFormat::*;

#[derive(clap::Args)]
#[command(mut_arg("format", |option| RESULTS.format_option(option)))]
#[command(mut_args(hiding(&["size", "symbols"])))]
pub(crate) struct Args {
    /// Give only the first step, as a hint
    #[arg(long)]
    next: bool,
    #[command(flatten)]
    work: WorkArgs,
    #[command(flatten)]
    common: Common,
}

// The limit of work, which `rate` has too. A doc comment would become the help of both.
#[derive(clap::Args)]
pub(super) struct WorkArgs {
    /// Leave a puzzle unfinished once its steps have taken this many trials; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = MAX_WORK, value_parser = count::<u64>)]
    pub max_work: u64,
}

/// An `.npz` file would give every puzzle's steps as much room as the longest.
const RESULTS: Results =
    Results { command: "explain", verb: "explained", formats: &[Lines, Jsonl, Csv, Tsv, Npy, Parquet] };

pub(super) fn run(args: &Args) -> Result<Ended> {
    let job = Explain { next: args.next, max_work: args.work.max_work };
    run_plain(&args.common, GpuArgs::NONE, &RESULTS, &job, |_| ())
}
