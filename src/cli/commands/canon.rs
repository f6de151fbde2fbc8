//! `lanedoku canon`

use crate::cli::results::{PUZZLE_FORMATS, WORD_FORMATS};
use crate::cli::{Common, Ended, Results};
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

const FORMS: Results = Results { command: "canon", formats: PUZZLE_FORMATS, lacks: &["gpu"] };
const COUNTED_FORMS: Results = Results { command: "canon --automorphisms", formats: WORD_FORMATS, ..FORMS };

pub(super) fn run(args: &Args) -> Result<Ended> {
    let results = if args.automorphisms { COUNTED_FORMS } else { FORMS };
    results.run(&args.common, &Canon { automorphisms: args.automorphisms }, drop)?.end("canonized")
}
