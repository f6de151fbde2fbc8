//! Counting solutions. A count that takes long is spread over the threads that are idle.

use super::{Columns, Holds, Job, Puzzle, Puzzles, Rows, Value, Worker};
use crate::error::Error;
use fearless_simd::Level;
use lanedoku_core::cancel::{Cancel, Cancelled};
use lanedoku_core::engine::planes::{Part, Planes};
use lanedoku_core::grid::Grid;
use lanedoku_core::status::Status;
use lanedoku_formats::threads::Threads;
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

    pub(crate) fn counts<P: Puzzle>(&self, worker: &mut Worker<'_>, puzzles: &[P]) -> Result<Counts, Error> {
        let counts = P::count(worker, puzzles, self.limit)?;
        Ok(Counts { capped: counts.iter().map(|&count| count == self.limit).collect(), counts })
    }
}

impl Job for Count {
    fn columns(&self) -> Columns {
        use Holds::{Flag, Given, Integer, Status, Text};
        Columns::new(Text, &[("puzzle", Given), ("count", Integer), ("capped", Flag), ("status", Status)])
    }

    fn run<P: Puzzle, R: Rows>(
        &self,
        worker: &mut Worker<'_>,
        puzzles: Puzzles<'_, P>,
        out: &mut R,
    ) -> Result<usize, R::Error> {
        let Counts { counts, capped } = self.counts(worker, puzzles.grids)?;
        for (at, (count, capped)) in counts.into_iter().zip(capped).enumerate() {
            let status = out.count(at, if out.is_readable(at) { Status::Ok } else { Status::Malformed });
            let or_more = format_args!("{count}+");
            let line = if capped { Value::Shown(&or_more) } else { Value::count(count) };
            let fields = [Value::count(count), Value::Flag(capped)].map(|it| it.only_if(status.is_success()));
            out.row(at, status, line, &fields);
        }
        Ok(puzzles.len())
    }
}

/// Each puzzle's number of solutions, or `limit` if it has that many or more.
pub(super) fn count(worker: &mut Worker<'_>, puzzles: &[Grid], limit: u64) -> Result<Vec<u64>, Error> {
    let (threads, cancel, planes) = (worker.threads, worker.cancel, &mut worker.solvers.planes);
    let mut failure = None;
    let shared = planes.accelerate(|gpu, planes| {
        // The callback can only report that it was cancelled, so any other error waits in `failure`.
        gpu.count(puzzles, limit, &mut |some| {
            count_on_cpu(planes, threads, cancel, some, limit).map_err(|error| {
                failure = Some(error);
                Cancelled
            })
        })
    });
    match shared {
        Some(counts) => counts.map_err(|_| failure.unwrap_or(Error::Cancelled)),
        None => count_on_cpu(planes, threads, cancel, puzzles, limit),
    }
}

fn count_on_cpu(
    planes: &mut Planes,
    threads: &Threads,
    cancel: &Cancel,
    puzzles: &[Grid],
    limit: u64,
) -> Result<Vec<u64>, Error> {
    let patience = if threads.count() == 1 { u64::MAX } else { PATIENCE };
    let (counts, left) = planes.count(puzzles, limit, patience)?;
    let pool = if left.is_empty() { None } else { threads.pool()? };
    let Some(pool) = pool else { return Ok(counts) };

    let level = planes.level();
    let shared =
        Shared { puzzles, limit, level, cancel, totals: counts.into_iter().map(AtomicU64::new).collect() };
    pool.scope(|scope| shared.spread(scope, &left));
    cancel.check()?;
    Ok(shared.totals.into_iter().map(|total| total.into_inner().min(limit)).collect())
}

struct Shared<'a> {
    puzzles: &'a [Grid],
    limit: u64,
    level: Level,
    cancel: &'a Cancel,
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
        let mut planes = Planes::new(self.level, self.cancel.clone());
        let left =
            planes.count_parts(self.puzzles, &mut parts.into_iter(), &mut counts, self.limit, PATIENCE)?;
        for ((total, after), before) in self.totals.iter().zip(counts).zip(before) {
            total.fetch_add(after - before, Ordering::Relaxed);
        }
        Ok(left)
    }
}
