//! `lanedoku enumerate`

use crate::cli::Ended;
use crate::cli::console::counted;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::{Common, count};
use crate::cli::results::{Results, SOLUTION_FORMATS};
use crate::jobs::enumerate::Enumerate;
use anyhow::Result;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
pub(crate) struct Args {
    /// List at most N solutions of a puzzle; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = count::<u64>)]
    limit: u64,
    #[command(flatten)]
    common: Common,
}

const RESULTS: Results = Results { command: "enumerate", verb: "enumerated", formats: SOLUTION_FORMATS };

pub(super) fn run(args: &Args) -> Result<Ended> {
    RESULTS.run(&args.common, GpuArgs::NONE, &Enumerate::new(args.limit), |summary| {
        let (listed, cut) = (summary.total("solutions"), summary.total("capped"));
        summary.notes.push(counted(listed, "solution"));
        summary.notes.extend((cut > 0).then(|| format!("{} cut at the limit", counted(cut, "list"))));
    })
}
