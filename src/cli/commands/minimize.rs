//! `lanedoku minimize`

use crate::cli::{Common, Ended, Results, results::PUZZLE_FORMATS, seed_or_fresh};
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
}

const RESULTS: Results = Results { command: "minimize", formats: PUZZLE_FORMATS, lacks: &[] };

pub(super) fn run(args: &Args) -> Result<Ended> {
    let seed = seed_or_fresh(args.seed);
    let mut session = RESULTS.run(&args.common, &Minimize { seed }, drop)?;
    session.summary.seed = Some(seed);
    session.end("minimized")
}
