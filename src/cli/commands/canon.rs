//! `lanedoku canon`

use crate::cli::Ended;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::Common;
use crate::cli::results::{PUZZLE_FORMATS, Results, WORD_FORMATS};
use crate::jobs::canon::Canon;
use anyhow::Result;

#[derive(clap::Args)]
#[command(mut_args(|option| FORMS.fit(option)))]
pub(crate) struct Args {
    /// Add the number of symmetries: ways to shuffle the puzzle that give it again
    #[arg(long)]
    automorphisms: bool,
    #[command(flatten)]
    common: Common,
}

const FORMS: Results = Results { command: "canon", verb: "canonized", formats: PUZZLE_FORMATS };
const COUNTED_FORMS: Results = Results { command: "canon --automorphisms", formats: WORD_FORMATS, ..FORMS };

pub(super) fn run(args: &Args) -> Result<Ended> {
    let results = if args.automorphisms { COUNTED_FORMS } else { FORMS };
    results.run(&args.common, GpuArgs::NONE, &Canon { automorphisms: args.automorphisms }, |_| ())
}
