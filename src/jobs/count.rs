//! Counting solutions. A count that takes long is spread over the threads that are idle.

use super::{ChunkSizes, Columns, Holds, Job, Puzzle, Puzzles, Result, Rows, Setup, Value, Worker};
use crate::{Batch, Error, Grid, Status};
use either::Either::{Left, Right};
use lanedoku_core::cancel::Cancelled;
use lanedoku_core::engine::planes::{Part, Planes};
use std::sync::atomic::{AtomicU64, Ordering};

/// How long a thread counts alone before it offers half of what is left, in tenths of a millisecond or so.
const PATIENCE: u64 = 100;

/// Each puzzle's number of solutions, in the puzzles' order. A puzzle with a conflict has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The solutions counted.
    pub counts: Vec<u64>,
    /// Whether the count reached the limit, so that there may be more.
    pub capped: Vec<bool>,
}

pub struct Count {
    limit: u64,
}

impl Count {
    /// Counts up to `limit` solutions of each puzzle, or all of them if it is 0.
    pub fn new(limit: u64) -> Count {
        Count { limit: super::limit_or_none(limit) }
    }
}

impl Job for Count {
    type Found = ();

    fn columns(&self) -> Columns {
        use Holds::{Flag, Given, Integer, Status, Text};
        Columns::new(Text, &[("puzzle", Given), ("count", Integer), ("capped", Flag), ("status", Status)])
    }

    fn run<P: Puzzle>(&self, worker: &mut Worker, puzzles: Puzzles<P>, out: &mut impl Rows) -> Result<()> {
        for (at, count) in count(worker, puzzles.grids, self.limit)?.into_iter().enumerate() {
            let capped = count == self.limit;
            let status = out.count(at, if out.is_readable(at) { Status::Ok } else { Status::Malformed });
            let or_more = format_args!("{count}+");
            let line = if capped { Value::Shown(&or_more) } else { Value::count(count) };
            let fields = [Value::count(count), Value::Flag(capped)].map(|it| it.only_if(status.is_success()));
            out.row(at, status, line, &fields);
        }
        Ok(())
    }
}

impl<P: Puzzle> Batch<P> {
    /// Counts each puzzle's solutions as `lanedoku count --limit` does: up to `limit`, or all if it is 0.
    pub fn count_up_to(&self, puzzles: &[P], limit: u64) -> Result<Counts> {
        let Count { limit } = Count::new(limit);
        let counts: Vec<_> =
            self.collect(puzzles, ChunkSizes::QUICK, |worker, some| count(worker, some, limit))?;
        Ok(Counts { capped: counts.iter().map(|&count| count == limit).collect(), counts })
    }
}

/// Each puzzle's number of solutions, or `limit` if it has that many or more.
fn count<P: Puzzle>(worker: &mut Worker, puzzles: &[P], limit: u64) -> Result<Vec<u64>> {
    let puzzles = match P::typed(puzzles) {
        Left(ordinary) => ordinary,
        Right(others) => return Ok(worker.solvers.any_lanes.count(others, limit)?),
    };
    let (setup, planes) = (&worker.setup, &mut worker.solvers.planes);
    let mut failure = None;
    let shared = planes.accelerate(|gpu, planes| {
        // The callback can only report that it was cancelled, so any other error waits in `failure`.
        gpu.count(puzzles, limit, &mut |some| {
            count_on_cpu(planes, setup, some, limit).map_err(|error| {
                failure = Some(error);
                Cancelled
            })
        })
    });
    match shared {
        Some(counts) => counts.map_err(|_| failure.unwrap_or(Error::Cancelled)),
        None => count_on_cpu(planes, setup, puzzles, limit),
    }
}

fn count_on_cpu(planes: &mut Planes, setup: &Setup, puzzles: &[Grid], limit: u64) -> Result<Vec<u64>> {
    let patience = if setup.threads.count() == 1 { u64::MAX } else { PATIENCE };
    let (counts, left) = planes.count(puzzles, limit, patience)?;
    let pool = if left.is_empty() { None } else { setup.threads.pool()? };
    let Some(pool) = pool else { return Ok(counts) };

    let shared = Shared { puzzles, limit, setup, totals: counts.into_iter().map(AtomicU64::new).collect() };
    pool.scope(|scope| shared.spread(scope, &left));
    setup.cancel.check()?;
    Ok(shared.totals.into_iter().map(|total| total.into_inner().min(limit)).collect())
}

struct Shared<'a> {
    puzzles: &'a [Grid],
    limit: u64,
    setup: &'a Setup,
    totals: Vec<AtomicU64>,
}

impl Shared<'_> {
    /// Neighbouring parts are of like size, so dealing them out in turn makes even halves.
    fn spread<'scope>(&'scope self, scope: &rayon::Scope<'scope>, parts: &[Part]) {
        for hand in 0..parts.len().min(2) {
            let parts: Vec<Part> = parts[hand..].iter().step_by(2).copied().collect();
            scope.spawn(move |scope| {
                if let Ok(left) = self.count(parts) {
                    self.spread(scope, &left);
                }
            });
        }
    }

    fn count(&self, parts: Vec<Part>) -> Result<Vec<Part>, Cancelled> {
        let before: Vec<u64> = self.totals.iter().map(|total| total.load(Ordering::Relaxed)).collect();
        let mut counts = before.clone();
        let mut planes = Planes::new(self.setup.level, self.setup.cancel.clone());
        let left =
            planes.count_parts(self.puzzles, &mut parts.into_iter(), &mut counts, self.limit, PATIENCE)?;
        for ((total, after), before) in self.totals.iter().zip(counts).zip(before) {
            total.fetch_add(after - before, Ordering::Relaxed);
        }
        Ok(left)
    }
}
