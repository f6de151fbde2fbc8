//! `lanedoku enumerate`

use crate::cli::Ended;
use crate::cli::console::{counted, thousands};
use crate::cli::flow::{AnyKindCommand, RowWriter};
use crate::cli::inputs::RecordChunk;
use crate::cli::options::Common;
use crate::cli::results::{GRID_FORMATS, ResultTable};
use crate::cli::session::run_plain;
use crate::jobs::enumerate::{Enumerate, ListPart};
use crate::jobs::{Job, Puzzle, Worker};
use anyhow::Result;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::status::Status;
use lanedoku_formats::write::Value;
use std::sync::atomic::{AtomicU64, Ordering};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// List at most N solutions of a puzzle; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 1000)]
    limit: u64,
    #[command(flatten)]
    common: Common,
}

const RESULTS: ResultTable = ResultTable {
    command: "enumerate",
    verb: "enumerated",
    columns: &["record", "solution", "status"],
    formats: GRID_FORMATS,
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    let (listed, capped) = Default::default();
    let command = EnumerateCommand { job: Enumerate::new(args.limit), listed, capped };
    run_plain(&args.common, &RESULTS, &command, |summary| {
        let [listed, cut] = [&command.listed, &command.capped].map(|count| count.load(Ordering::Relaxed));
        summary.notes.push(counted(listed, "solution"));
        summary.notes.extend((cut > 0).then(|| format!("{} cut at the limit", counted(cut, "list"))));
        summary.figure("solutions", listed);
        summary.figure("capped", cut);
    })
}

struct EnumerateCommand {
    job: Enumerate,
    listed: AtomicU64,
    capped: AtomicU64,
}

impl AnyKindCommand for EnumerateCommand {
    type Scratch<P: Puzzle> = ();
    const NUMBERED: bool = true;
    const WRITES_SOLUTIONS: bool = true;

    fn chunk_sizes(&self) -> ChunkSizes {
        <Enumerate as Job>::chunk_sizes(&self.job)
    }

    fn work<P: Puzzle>(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        (): &mut (),
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        let (first, puzzles) = (out.to_do.start, &P::all_in(&chunk.records.puzzles)[out.to_do.clone()]);
        let (mut listed, mut cut) = (0, 0);
        let finished = self.job.stream(worker, puzzles, |at, part| {
            let at = first + at;
            let record = Value::Number(chunk.numbers[at] + 1);
            match part {
                ListPart::Solutions(solutions) => {
                    for solution in solutions.iter().map(P::value) {
                        out.row(
                            at,
                            Status::Ok,
                            solution,
                            &[record, solution, Value::Text(Status::Ok.word())],
                        );
                        out.hand_on()?;
                    }
                }
                ListPart::End { count, capped, status } => {
                    let status = out.count(at, status);
                    (listed, cut) = (listed + count, cut + u64::from(capped));
                    if !status.is_success() {
                        out.row(
                            at,
                            status,
                            Value::Missing,
                            &[record, Value::Missing, Value::Text(status.word())],
                        );
                    } else if capped {
                        out.warn(at, || {
                            format!(
                                "more solutions than the limit of {}; --limit 0 lists all",
                                thousands(count)
                            )
                        });
                    }
                }
            }
            anyhow::Ok(())
        })?;
        out.stop_after(finished);
        self.listed.fetch_add(listed, Ordering::Relaxed);
        self.capped.fetch_add(cut, Ordering::Relaxed);
        Ok(())
    }
}
