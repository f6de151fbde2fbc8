//! Spreads the tasks of one long piece of work over the threads that are idle.

use super::Worker;
use lanedoku_core::engine::planes::Planes;
use lanedoku_core::workers::Workers;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// A worker, and the other threads of its run.
pub(super) struct Spread<'w, 'a> {
    pub worker: &'w mut Worker<'a>,
    /// No task begins after this time.
    pub until: Option<Instant>,
}

impl Workers for Spread<'_, '_> {
    fn count(&self) -> usize {
        self.worker.threads.count()
    }

    fn planes(&mut self) -> &mut Planes {
        &mut self.worker.solvers.planes
    }

    fn run(&mut self, tasks: usize, task: &(dyn Fn(&mut Planes, usize) + Sync)) {
        let (Worker { level, cancel, threads, gpu, .. }, until) = (&*self.worker, self.until);
        let new_planes = {
            let (level, cancel, gpu) = (*level, *cancel, *gpu);
            move || {
                let mut planes = Planes::new(level, cancel.clone());
                planes.set_accelerator(gpu.map(|gpu| gpu.accelerator(level, cancel)));
                planes
            }
        };
        let (cancel, threads, taken) = (*cancel, *threads, AtomicUsize::new(0));
        let next = || {
            let goes_on = !cancel.is_set() && until.is_none_or(|until| Instant::now() < until);
            Some(taken.fetch_add(1, Ordering::Relaxed)).filter(|&number| goes_on && number < tasks)
        };
        let own_share =
            |planes: &mut Planes| std::iter::from_fn(next).for_each(|number| task(planes, number));
        // A helper that gets its turn late finds no task left, and then makes no planes.
        let help = || {
            let mut planes = None;
            for number in std::iter::from_fn(next) {
                task(planes.get_or_insert_with(new_planes), number);
            }
        };
        // If no threads can be started, this one does it all.
        match (tasks > 1).then(|| threads.pool().ok().flatten()).flatten() {
            None => own_share(self.planes()),
            Some(pool) => pool.in_place_scope(|scope| {
                (1..threads.count().min(tasks)).for_each(|_| scope.spawn(|_| help()));
                own_share(self.planes());
            }),
        }
    }
}
