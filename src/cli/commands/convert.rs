//! `lanedoku convert`

use crate::ColumnRef;
use crate::cli::{Common, Ended, Results, Session, opening, results::PUZZLE_FORMATS};
use crate::jobs::{Job, convert::Convert};
use anyhow::{Error, Result, ensure};
use lanedoku_formats::write::{Keep, RowEncoder};

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
pub(crate) struct Args {
    /// The column that holds the solutions [default: recognised from the content]
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<ColumnRef>,
    #[command(flatten)]
    common: Common,
}

const RESULTS: Results = Results { command: "convert", formats: PUZZLE_FORMATS, lacks: &["gpu"] };

pub(super) fn run(Args { answer_column, common }: &Args) -> Result<Ended> {
    let mut style = RESULTS.style(&common.output)?;
    if style.keep == Keep::None {
        style.keep = Keep::Others;
    }
    let mut session = Session::new(&common.run, &common.input.paths_with(&[])?, &[&common.output.output])?;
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
    let encoder = RowEncoder::new(style, &job.columns(), &schema).map_err(Error::msg)?;
    session.create(&common.output.output, &encoder, &[], 1)?;
    session.pass(&mut inputs, &job, &encoder, |session, out, ()| {
        ensure!(
            has_solutions || out.chunk.answers().is_none(),
            "{} has solutions and the first input has none: convert them apart, or give it first",
            out.chunk.records.schema.name
        );
        session.write(&out.pending.rows)
    })?;
    session.end("converted")
}
