//! `lanedoku convert`

use crate::cli::Ended;
use crate::cli::flow::Done;
use crate::cli::options::Common;
use crate::cli::results::{PUZZLE_FORMATS, Results};
use crate::cli::rows::RowWriter;
use crate::cli::session::{Session, Target};
use crate::jobs::convert::Convert;
use crate::jobs::{Job, Worker};
use anyhow::{Result, ensure};
use lanedoku_core::engine::ChunkSizes;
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
    let session = Session::reading(common, &[], None)?;
    let mut options = common.input.read_options();
    options.any_kind = true;
    let shows_solutions = style.columns.is_empty() || style.columns.iter().any(|name| name == "solution");
    (options.wanted.solutions, options.answer_column) =
        (style.format.is_table() && shows_solutions, answer_column.clone());
    let mut inputs =
        session.open_inputs(common, &style, &Convert { with_solutions: true }.columns(), options)?;
    let schema = inputs.schema();
    // With `--keep`, a column of solutions is among the input's own.
    let is_kept =
        style.keep == Keep::All && !schema.grids.solution.is_empty() && !schema.grids.are_among_text;
    let has_solutions = schema.has_solution || inputs.has_solutions;
    let job = Convert { with_solutions: has_solutions && !is_kept };
    let mut target = Target::create(common, style, &job.columns(), &inputs, 1)?;
    let work = |worker: &mut Worker<'_>, out: &mut RowWriter<'_>| {
        ensure!(
            has_solutions || out.chunk.answers().is_none(),
            "{} has solutions and the first input has none: convert them apart, or give it first",
            out.chunk.records.schema.name
        );
        out.run(worker, &job).map(Done::Records)
    };
    let summary = session.run(&RESULTS, &mut inputs, ChunkSizes::QUICK, &work, &mut target)?;
    session.end(summary, &mut [&mut target.output])
}
