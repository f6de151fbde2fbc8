//! `lanedoku neighbors`

use crate::Neighborhood;
use crate::cli::{Common, Ended, Results, results::PUZZLE_FORMATS};
use crate::jobs::neighbors::ListNeighbors;
use anyhow::Result;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
pub(crate) struct Args {
    /// Take N clues out, in every way; 0 to 2
    #[arg(long, value_name = "N", default_value_t = 1)]
    off: u8,
    /// Then put up to M clues in, in every way; 0 to 2
    #[arg(long, value_name = "M", default_value_t = 1)]
    on: u8,
    /// List only the puzzles from which no clue can go
    #[arg(long)]
    minimal: bool,
    /// Change only the digits, not the cells that hold clues; --off and --on must be equal, and may be up to 4
    #[arg(long)]
    keep_pattern: bool,
    #[command(flatten)]
    common: Common,
}

const RESULTS: Results =
    Results { command: "neighbors", formats: PUZZLE_FORMATS, lacks: &["size", "symbols", "drop_failed"] };

pub(super) fn run(args: &Args) -> Result<Ended> {
    let near = Neighborhood::new(args.off, args.on).minimal(args.minimal).keep_pattern(args.keep_pattern);
    let mut listed = 0;
    let mut session = RESULTS.run(&args.common, &ListNeighbors::new(near)?, |more| listed += more)?;
    session.summary.count(listed, "neighbor");
    session.end("searched around")
}
