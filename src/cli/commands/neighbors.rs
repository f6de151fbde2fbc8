//! `lanedoku neighbors`

use crate::cli::Ended;
use crate::cli::console::counted;
use crate::cli::flow::{RecordCommand, RowWriter};
use crate::cli::gpu::GpuArgs;
use crate::cli::inputs::RecordChunk;
use crate::cli::options::Common;
use crate::cli::results::{GRID_FORMATS, ResultTable};
use crate::cli::session::run_with_gpu;
use crate::jobs::neighbors::{ListNeighbors, Neighbors};
use crate::jobs::{Job, Worker};
use anyhow::Result;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::search::Neighborhood;
use lanedoku_formats::write::Value;
use std::sync::atomic::{AtomicU64, Ordering};

#[derive(clap::Args)]
#[command(mut_arg("drop_failed", |drop| drop.hide(true)))]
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

const RESULTS: ResultTable = ResultTable {
    command: "neighbors",
    verb: "searched around",
    columns: &["record", "puzzle", "clues"],
    formats: GRID_FORMATS,
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    let neighborhood =
        Neighborhood::new(args.off, args.on).minimal(args.minimal).keep_pattern(args.keep_pattern);
    let command = NeighborsCommand { job: ListNeighbors::new(neighborhood)?, listed: AtomicU64::new(0) };
    run_with_gpu(&args.common, &args.gpu, &RESULTS, &command, |summary| {
        let listed = command.listed.load(Ordering::Relaxed);
        summary.notes.push(counted(listed, "neighbor"));
        summary.figure("neighbors", listed);
    })
}

struct NeighborsCommand {
    job: ListNeighbors,
    listed: AtomicU64,
}

impl RecordCommand for NeighborsCommand {
    type Scratch = Neighbors;
    const NUMBERED: bool = true;

    fn chunk_sizes(&self) -> ChunkSizes {
        self.job.chunk_sizes()
    }

    fn work(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        found: &mut Neighbors,
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        out.stop_after(self.job.run(worker, chunk.puzzles().slice(out.to_do.clone()), found)?);
        let mut neighbors = found.puzzles.iter().zip(&found.sources).peekable();
        for (at, &status) in out.to_do.clone().zip(&found.statuses) {
            let status = out.count(at, status);
            while let Some((puzzle, source)) = neighbors.next_if(|&(_, &source)| source == chunk.numbers[at])
            {
                let (line, clues) = (Value::Grid(puzzle), Value::Number(puzzle.clues() as u64));
                out.row(at, status, line, &[Value::Number(source + 1), line, clues]);
                out.hand_on()?;
            }
        }
        self.listed.fetch_add(found.puzzles.len() as u64, Ordering::Relaxed);
        Ok(())
    }
}
