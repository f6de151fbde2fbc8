//! `lanedoku convert`

use super::{as_read, readable};
use crate::cli::Ended;
use crate::cli::files::create_output;
use crate::cli::flow::{AnyKindCommand, RowWriter};
use crate::cli::inputs::RecordChunk;
use crate::cli::options::Common;
use crate::cli::results::{GRID_FORMATS, ResultTable};
use crate::cli::session::Session;
use crate::jobs::{Puzzle, Worker};
use anyhow::{Result, bail};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_formats::read::ColumnRef;
use lanedoku_formats::record::Fault;
use lanedoku_formats::write::Value;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The column that holds the solutions [default: recognised from the content]
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<ColumnRef>,
    #[command(flatten)]
    common: Common,
}

const RESULTS: ResultTable =
    ResultTable { command: "convert", verb: "converted", columns: &["puzzle"], formats: GRID_FORMATS };

pub(super) fn run(Args { answer_column, common }: &Args) -> Result<Ended> {
    let format = RESULTS.format(&common.output)?;
    let session = Session::reading(common, &[], None)?;
    let mut options = common.input.read_options();
    options.any_kind = true;
    (options.wanted.solutions, options.answer_column) = (format.is_table(), answer_column.clone());
    let mut inputs = session.open_inputs(common, format, options)?;
    let job = Convert {
        table: format.is_table(),
        with_solution: format.is_table() && inputs.schema().has_solution,
    };
    let results =
        if job.with_solution { ResultTable { columns: &["puzzle", "solution"], ..RESULTS } } else { RESULTS };
    let encoder = results.encoder(&common.output, format, &inputs.schema());
    let mut output = create_output(&common.output.output, &encoder, &[], 1)?;
    let summary = session.run(&results, &mut inputs, &job, &encoder, &mut output)?;
    session.end(&summary, &mut [&mut output])
}

struct Convert {
    table: bool,
    with_solution: bool,
}

impl AnyKindCommand for Convert {
    type Scratch<P: Puzzle> = ();

    fn chunk_sizes(&self) -> ChunkSizes {
        ChunkSizes::QUICK
    }

    fn work<P: Puzzle>(
        &self,
        _: &mut Worker<'_>,
        chunk: &RecordChunk,
        (): &mut (),
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        let records = &chunk.records;
        let has_solution = self.table && records.schema.has_solution;
        if has_solution && !self.with_solution {
            bail!(
                "{} has solutions and the first input has none: convert them apart, or give it first",
                records.schema.name
            );
        }
        for at in 0..records.len() {
            let status = out.count(at, readable(&records.puzzles, at));
            let fault = if has_solution { records.solutions.fault(at) } else { Some(&Fault::Missing) };
            if let (Some(Fault::Malformed(cause)), true) = (fault, status.is_success()) {
                out.warn(at, || format!("the solution is left out: {cause}"));
            }
            let solution =
                if fault.is_none() { P::all_in(&records.solutions)[at].value() } else { Value::Missing };
            let fields = [as_read(&records.puzzles, at), solution];
            out.row(at, status, fields[0], &fields[..=usize::from(self.with_solution)]);
        }
        Ok(())
    }
}
