//! A local pool of threads, started only when there is work for more than one.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::io;
use std::num::NonZero;
use std::sync::OnceLock;
use std::thread::{self, JoinHandle};

/// The threads of one run. No thread outlives its run, so a process may fork between runs.
pub struct Threads {
    count: usize,
    pool: OnceLock<Result<Pool, String>>,
}

/// The system refused to start the threads.
#[derive(Debug, thiserror::Error)]
#[error("cannot start {count} threads: {cause}")]
pub struct ThreadsError {
    pub count: usize,
    pub cause: String,
}

/// Dropping `rayon` only asks its threads to end. `_handles` is dropped after it, and waits for them.
struct Pool {
    rayon: ThreadPool,
    _handles: Handles,
}

struct Handles(Vec<JoinHandle<()>>);

impl Drop for Handles {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|handle| drop(handle.join()));
    }
}

impl Pool {
    fn new(count: usize) -> Result<Pool, String> {
        let mut handles = Handles(Vec::new());
        let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|worker| {
            handles.0.push(thread::Builder::new().spawn(|| worker.run())?);
            Ok(())
        });
        let rayon = builder.build().map_err(|error| error.to_string())?;
        Ok(Pool { rayon, _handles: handles })
    }
}

impl Threads {
    /// So many threads, or one for each core if `count` is 0.
    pub fn new(count: usize) -> Threads {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        Threads { count: if count == 0 { cores() } else { count }, pool: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// The pool, or `None` if the calling thread is to do everything.
    pub fn pool(&self) -> Result<Option<&ThreadPool>, ThreadsError> {
        if self.count == 1 {
            return Ok(None);
        }
        match self.pool.get_or_init(|| Pool::new(self.count)) {
            Ok(pool) => Ok(Some(&pool.rayon)),
            Err(cause) => Err(ThreadsError { count: self.count, cause: cause.clone() }),
        }
    }

    /// The results of `work` on each item, in their order. A single item starts no thread.
    pub(crate) fn map<T: Send, U: Send>(
        &self,
        items: &mut [T],
        work: impl Fn(&mut T) -> io::Result<U> + Send + Sync,
    ) -> io::Result<Vec<U>> {
        match if items.len() > 1 { self.pool().map_err(io::Error::other)? } else { None } {
            Some(pool) => pool.install(|| items.par_iter_mut().map(work).collect()),
            None => items.iter_mut().map(work).collect(),
        }
    }
}

#[cfg(test)]
mod tests;
