//! `lanedoku convert`

use crate::cli::files::create_for_job;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::Common;
use crate::cli::results::{PUZZLE_FORMATS, Results};
use crate::cli::session::Session;
use crate::cli::summary::Summary;
use crate::cli::{Ended, opening};
use crate::jobs::convert::Convert;
use anyhow::{Result, ensure};
use lanedoku_formats::read::ColumnRef;
use lanedoku_formats::write::Keep;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
pub(crate) struct Args {
    /// The column that holds the solutions [default: recognised from the content]
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<ColumnRef>,
    #[command(flatten)]
    common: Common,
}

const RESULTS: Results = Results { command: "convert", verb: "converted", formats: PUZZLE_FORMATS };

pub(super) fn run(Args { answer_column, common }: &Args) -> Result<Ended> {
    let mut style = RESULTS.style(&common.output)?;
    if style.keep == Keep::None {
        style.keep = Keep::Others;
    }
    let session = Session::reading(common, GpuArgs::NONE)?;
    let mut options = common.input.with_solutions(answer_column);
    let shows_solutions = style.columns.is_empty() || style.columns.iter().any(|name| name == "solution");
    options.wanted.solutions = style.format.is_table() && shows_solutions;
    let mut inputs = opening::for_job(&session, common, &style, &Convert { with_solutions: true }, options)?;
    let schema = inputs.schema();
    // With `--keep`, a column of solutions is among the input's own.
    let is_kept =
        style.keep == Keep::All && !schema.grids.solution.is_empty() && !schema.grids.are_among_text;
    let has_solutions = schema.has_solution || inputs.has_solutions;
    let job = Convert { with_solutions: has_solutions && !is_kept };
    let (mut output, encoder) = create_for_job(common, style, &job, &schema)?;
    let tally = session.run_job(&mut inputs, &job, &encoder, |out| {
        ensure!(
            has_solutions || out.chunk.answers().is_none(),
            "{} has solutions and the first input has none: convert them apart, or give it first",
            out.chunk.records.schema.name
        );
        session.write(&mut output, &out.pending.rows)
    })?;
    session.end(Summary::new(RESULTS.verb, tally), &mut [&mut output])
}
