//! A local pool of threads, started only when there is work for more than one.

use crate::error::Error;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::num::NonZero;
use std::sync::OnceLock;

/// The threads of one run. No pool outlives its run, so a process may fork between runs.
pub(crate) struct Threads {
    count: usize,
    pool: OnceLock<Result<ThreadPool, String>>,
}

impl Threads {
    /// So many threads, or one for each core if `count` is 0.
    pub fn new(count: usize) -> Threads {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        Threads { count: if count == 0 { cores() } else { count }, pool: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The pool, or `None` if the calling thread is to do everything.
    pub fn pool(&self) -> Result<Option<&ThreadPool>, Error> {
        if self.count == 1 {
            return Ok(None);
        }
        let build = || ThreadPoolBuilder::new().num_threads(self.count).build().map_err(|e| e.to_string());
        let pool = self.pool.get_or_init(build).as_ref();
        pool.map(Some).map_err(|cause| Error::Threads { count: self.count, cause: cause.clone() })
    }
}
