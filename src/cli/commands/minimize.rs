//! `lanedoku minimize`

use super::{as_read, if_success};
use crate::cli::Ended;
use crate::cli::flow::{AnyKindCommand, RowWriter};
use crate::cli::gpu::GpuArgs;
use crate::cli::inputs::RecordChunk;
use crate::cli::options::{Common, seed_or_fresh};
use crate::cli::results::{GRID_FORMATS, ResultTable};
use crate::cli::session::run_with_gpu;
use crate::jobs::minimize::Minimize;
use crate::jobs::solve::GridsOf;
use crate::jobs::{Job, Puzzle, Worker};
use anyhow::Result;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_formats::write::Value;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Fixes the order in which clues are tried [default: a fresh one, which the summary gives]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    gpu: GpuArgs,
}

const RESULTS: ResultTable = ResultTable {
    command: "minimize",
    verb: "minimized",
    columns: &["puzzle", "original", "status"],
    formats: GRID_FORMATS,
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    let seed = seed_or_fresh(args.seed);
    run_with_gpu(&args.common, &args.gpu, &RESULTS, &Minimize { seed }, |summary| summary.seed = Some(seed))
}

impl AnyKindCommand for Minimize {
    type Scratch<P: Puzzle> = GridsOf<P>;
    const NUMBERED: bool = true;

    fn chunk_sizes(&self) -> ChunkSizes {
        <Self as Job>::chunk_sizes(self)
    }

    fn work<P: Puzzle>(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        minimal: &mut GridsOf<P>,
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        let puzzles = &chunk.records.puzzles;
        self.run(worker, chunk.puzzles(), minimal)?;
        for (at, (puzzle, &status)) in minimal.grids.iter().zip(&minimal.statuses).enumerate() {
            let status = out.count(at, status);
            let puzzle = if_success(status, puzzle);
            out.row(at, status, puzzle, &[puzzle, as_read(puzzles, at), Value::Text(status.word())]);
        }
        Ok(())
    }
}
