//! `lanedoku enumerate`

use crate::cli::{Common, Ended, Results, count, counted, results::SOLUTION_FORMATS};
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

const RESULTS: Results = Results { command: "enumerate", formats: SOLUTION_FORMATS, lacks: &["gpu"] };

pub(super) fn run(args: &Args) -> Result<Ended> {
    let (job, mut listed, mut cut) = (Enumerate::new(args.limit), 0, 0);
    let mut session =
        RESULTS.run(&args.common, &job, |more| (listed, cut) = (listed + more.0, cut + more.1))?;
    session.summary.count(listed, "solution");
    session.summary.figure("capped", cut);
    session.summary.notes.extend((cut > 0).then(|| format!("{} cut at the limit", counted(cut, "list"))));
    session.end("enumerated")
}
