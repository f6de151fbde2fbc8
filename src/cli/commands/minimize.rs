//! `lanedoku minimize`

use crate::cli::Ended;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::{Common, seed_or_fresh};
use crate::cli::results::{PUZZLE_FORMATS, Results};
use crate::jobs::minimize::Minimize;
use anyhow::Result;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
pub(crate) struct Args {
    /// Fixes the order in which clues are tried [default: a fresh one, which the summary gives]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    gpu: GpuArgs,
}

const RESULTS: Results = Results { command: "minimize", verb: "minimized", formats: PUZZLE_FORMATS };

pub(super) fn run(args: &Args) -> Result<Ended> {
    let seed = seed_or_fresh(args.seed);
    RESULTS.run(&args.common, &args.gpu, &Minimize { seed }, |summary| summary.seed = Some(seed))
}
