//! `lanedoku solve`

use super::{as_read, if_success};
use crate::cli::Ended;
use crate::cli::flow::{AnyKindCommand, RowWriter};
use crate::cli::gpu::GpuArgs;
use crate::cli::inputs::RecordChunk;
use crate::cli::options::{Common, one_of};
use crate::cli::results::ResultTable;
use crate::cli::session::run_with_gpu;
use crate::jobs::solve::{GridsOf, Solve};
use crate::jobs::{Job, Puzzle, Worker};
use anyhow::Result;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::engine::{Engine, Goal};
use lanedoku_formats::write::{OutputFormat, Value};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Also prove that there is no second solution
    #[arg(long)]
    unique: bool,
    /// The method: planes is the fastest, then lanes; masks and dfs are plain ones to compare it with
    #[arg(long, default_value = "planes", value_parser = one_of(&Engine::ALL, Engine::name))]
    engine: Engine,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    gpu: GpuArgs,
}

const RESULTS: ResultTable = ResultTable {
    command: "solve",
    verb: "solved",
    columns: &["puzzle", "solution", "status"],
    formats: &[
        OutputFormat::Lines,
        OutputFormat::Csv,
        OutputFormat::Tsv,
        OutputFormat::Jsonl,
        OutputFormat::Grid,
        OutputFormat::Npy,
        OutputFormat::Boxed,
        OutputFormat::Sdm,
        OutputFormat::Golf,
    ],
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    run_with_gpu(
        &args.common,
        &args.gpu,
        &RESULTS,
        &Solve { engine: args.engine, goal: Goal::new(args.unique) },
        |summary| {
            summary.scalar = !args.engine.is_vectorised();
            summary.figure("engine", args.engine.name());
        },
    )
}

impl AnyKindCommand for Solve {
    type Scratch<P: Puzzle> = GridsOf<P>;
    const WRITES_SOLUTIONS: bool = true;

    fn chunk_sizes(&self) -> ChunkSizes {
        <Self as Job>::chunk_sizes(self)
    }

    fn work<P: Puzzle>(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        solved: &mut GridsOf<P>,
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        let puzzles = &chunk.records.puzzles;
        self.run(worker, chunk.puzzles(), solved)?;
        if P::ordinary(&solved.grids).is_some_and(|solutions| out.all_solved(solutions, &solved.statuses)) {
            return Ok(());
        }
        for (at, (solution, &status)) in solved.grids.iter().zip(&solved.statuses).enumerate() {
            let status = out.count(at, status);
            let solution = if_success(status, solution);
            out.row(at, status, solution, &[as_read(puzzles, at), solution, Value::Text(status.word())]);
        }
        Ok(())
    }
}
