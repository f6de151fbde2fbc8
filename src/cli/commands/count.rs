//! `lanedoku count`

use crate::cli::{Common, Ended, Results, count, results::WORD_FORMATS};
use crate::jobs::count::Count;
use anyhow::Result;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
pub(crate) struct Args {
    /// Stop counting a puzzle's solutions at N; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = count::<u64>)]
    limit: u64,
    #[command(flatten)]
    common: Common,
}

const RESULTS: Results = Results { command: "count", formats: WORD_FORMATS, lacks: &[] };

pub(super) fn run(args: &Args) -> Result<Ended> {
    RESULTS.run(&args.common, &Count::new(args.limit), drop)?.end("counted")
}
