//! `lanedoku solve`

use crate::cli::Ended;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::{Common, one_of};
use crate::cli::results::Results;
use crate::jobs::solve::Solve;
use anyhow::Result;
use lanedoku_core::engine::{Engine, Goal};
use lanedoku_formats::write::OutputFormat::*;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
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

const RESULTS: Results = Results {
    command: "solve",
    verb: "solved",
    formats: &[Lines, Csv, Tsv, Jsonl, Grid, Npy, Boxed, Sdm, Golf, Parquet, Npz],
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    let job = Solve { engine: args.engine, goal: Goal::new(args.unique) };
    RESULTS.run(&args.common, &args.gpu, &job, |summary| {
        summary.scalar = !args.engine.is_vectorised();
        summary.figure("engine", args.engine.name());
    })
}
