//! `lanedoku solve`

use crate::cli::{Common, Ended, Results, one_of};
use crate::jobs::solve::Solve;
use crate::{Engine, OutputFormat::*};
use anyhow::Result;
use lanedoku_core::engine::Goal;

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
}

const RESULTS: Results = Results {
    command: "solve",
    formats: &[Lines, Csv, Tsv, Jsonl, Grid, Npy, Boxed, Sdm, Golf, Parquet, Npz],
    lacks: &[],
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    let job = Solve { engine: args.engine, goal: Goal::new(args.unique) };
    let mut session = RESULTS.run(&args.common, &job, drop)?;
    if !args.engine.is_vectorised() {
        session.summary.simd = "scalar";
    }
    session.summary.figure("engine", args.engine.name());
    session.end("solved")
}
