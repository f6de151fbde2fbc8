//! How fast one thread's planes have lately been, which decides whether its jobs are worth sending.

use std::time::{Duration, Instant};

/// The first few chunks of a run are too small to fill the planes, and seem slow.
const TOO_SHORT_TO_TELL: Duration = Duration::from_millis(3);
/// What lies further back counts for less and less.
const MEMORY: Duration = Duration::from_millis(160);

/// The time that the last jobs of one kind took.
#[derive(Clone, Copy, Default)]
pub(crate) struct CpuSpeed {
    time: Duration,
    jobs: f64,
}

impl CpuSpeed {
    /// Runs `work`, which does so many jobs on the planes.
    pub fn time<T>(&mut self, jobs: usize, work: impl FnOnce() -> T) -> T {
        if self.time > MEMORY {
            (self.time, self.jobs) = (self.time / 2, self.jobs / 2.0);
        }
        let began = Instant::now();
        let result = work();
        (self.time, self.jobs) = (self.time + began.elapsed(), self.jobs + jobs as f64);
        result
    }

    /// The time that the estimate rests on.
    pub fn measured(&self) -> Duration {
        self.time
    }

    pub fn jobs_in(&self, time: Duration) -> usize {
        (self.jobs * time.div_duration_f64(self.time)) as usize
    }

    /// Whether a job takes the planes several times what it costs to send. That cost is mostly the traffic to
    /// memory of chunks that no longer fit the cache.
    pub fn is_worth_sending(&self) -> bool {
        let worth = Duration::from_nanos(1500);
        self.time > TOO_SHORT_TO_TELL && self.time > worth.mul_f64(self.jobs)
    }
}
