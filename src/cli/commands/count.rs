//! `lanedoku count`

use super::{as_read, readable};
use crate::cli::Ended;
use crate::cli::flow::{AnyKindCommand, RowWriter};
use crate::cli::gpu::GpuArgs;
use crate::cli::inputs::RecordChunk;
use crate::cli::options::Common;
use crate::cli::results::{ResultTable, WORD_FORMATS};
use crate::cli::session::run_with_gpu;
use crate::jobs::count::{Count, Counts};
use crate::jobs::{Job, Puzzle, Worker};
use anyhow::Result;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_formats::write::Value;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Stop counting a puzzle's solutions at N; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 1000)]
    limit: u64,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    gpu: GpuArgs,
}

const RESULTS: ResultTable = ResultTable {
    command: "count",
    verb: "counted",
    columns: &["puzzle", "count", "capped", "status"],
    formats: WORD_FORMATS,
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    run_with_gpu(&args.common, &args.gpu, &RESULTS, &Count::new(args.limit), |_| ())
}

impl AnyKindCommand for Count {
    type Scratch<P: Puzzle> = Counts;

    fn chunk_sizes(&self) -> ChunkSizes {
        <Self as Job>::chunk_sizes(self)
    }

    fn work<P: Puzzle>(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        found: &mut Counts,
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        let puzzles = &chunk.records.puzzles;
        self.run(worker, chunk.puzzles::<P>(), found)?;
        for (at, (&count, &capped)) in found.counts.iter().zip(&found.capped).enumerate() {
            let status = out.count(at, readable(puzzles, at));
            let or_more = format_args!("{count}+");
            let line = if capped { Value::Shown(&or_more) } else { Value::Number(count) };
            let [count, capped] = if status.is_success() {
                [Value::Number(count), Value::Flag(capped)]
            } else {
                [Value::Missing; 2]
            };
            out.row(at, status, line, &[as_read(puzzles, at), count, capped, Value::Text(status.word())]);
        }
        Ok(())
    }
}
