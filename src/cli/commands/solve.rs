//! `lanedoku solve`

use super::{as_read, if_success};
use crate::cli::Ended;
use crate::cli::feed::Load;
use crate::cli::flow::{Job, Out};
use crate::cli::options::{Common, one_of};
use crate::cli::results::Results;
use crate::cli::session::run_plain;
use crate::engine::{Engine, Goal};
use crate::jobs::Worker;
use crate::jobs::solve::{Grids, solve};
use crate::write::{Format, Value};
use anyhow::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Also prove that there is no second solution
    #[arg(long)]
    unique: bool,
    /// The method: SIMD lanes, scalar masks, or the textbook search
    #[arg(long, default_value = "lanes", value_parser = one_of(&Engine::ALL, Engine::name))]
    engine: Engine,
    #[command(flatten)]
    common: Common,
}

const RESULTS: Results = Results {
    command: "solve",
    verb: "solved",
    columns: &["puzzle", "solution", "status"],
    formats: &[
        Format::Lines,
        Format::Csv,
        Format::Tsv,
        Format::Jsonl,
        Format::Grid,
        Format::Npy,
        Format::Golf,
    ],
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    run_plain(&args.common, &RESULTS, args, |summary| {
        summary.scalar = args.engine != Engine::Lanes;
        summary.figure("engine", args.engine.name());
    })
}

impl Job for Args {
    type Scratch = Grids;

    fn may_be_slow(&self) -> bool {
        self.engine != Engine::Lanes
    }

    fn work(
        &self,
        worker: &mut Worker<'_>,
        load: &Load,
        solved: &mut Grids,
        out: &mut Out<'_>,
    ) -> Result<()> {
        let puzzles = &load.records.puzzles;
        solve(worker, self.engine, Goal::new(self.unique), &puzzles.grids, solved)?;
        if out.all_solved(&solved.grids, &solved.statuses) {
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
