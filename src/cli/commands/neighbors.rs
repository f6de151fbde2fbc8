//! `lanedoku neighbors`

use crate::cli::Ended;
use crate::cli::console::counted;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::{Common, hiding};
use crate::cli::results::{PUZZLE_FORMATS, Results};
use crate::jobs::neighbors::ListNeighbors;
use anyhow::Result;
use lanedoku_core::search::Neighborhood;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
#[command(mut_args(hiding(&["size", "symbols", "drop_failed"])))]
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
    #[command(flatten)]
    gpu: GpuArgs,
}

const RESULTS: Results = Results { command: "neighbors", verb: "searched around", formats: PUZZLE_FORMATS };

pub(super) fn run(args: &Args) -> Result<Ended> {
    let neighborhood =
        Neighborhood::new(args.off, args.on).minimal(args.minimal).keep_pattern(args.keep_pattern);
    RESULTS.run(&args.common, &args.gpu, &ListNeighbors::new(neighborhood)?, |summary| {
        let listed = summary.total("neighbors");
        summary.notes.push(counted(listed, "neighbor"));
    })
}
