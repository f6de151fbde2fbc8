//! The batch calls: slices of grids in, results in the same order out, on every core.
//!
//! This file has the settings, and what the calls share. Each call is in the file of its operation, in `jobs/`.

use crate::error::{Error, Result, check_headroom};
use crate::jobs::{Puzzle, Puzzles, Setup, Worker};
use crate::{AnyGrid, Engine, Gpu, Grid, SimdLevel, pipeline};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::steps::StepRules;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Arc, atomic::AtomicBool};

/// Works on slices of puzzles, in parallel. No result depends on the threads or the SIMD level.
///
/// Each call starts its own threads and waits for them to end. A call with little work starts none.
///
/// ```
/// use lanedoku::{Batch, Grid, Recipe, Status};
///
/// let batch = Batch::new().threads(2);
/// let corpus = batch.generate(&Recipe::new(1), 0..100)?;
/// let mut puzzles = corpus.puzzles;
/// puzzles.push(Grid::EMPTY);
///
/// let solved = batch.solve_unique(&puzzles)?;
/// assert_eq!(solved.grids[..100], corpus.solutions);
/// assert_eq!(solved.statuses[100], Status::Multiple);
/// # Ok::<(), lanedoku::Error>(())
/// ```
///
/// # Errors
/// Every call fails with [`Error::Simd`], [`Error::Threads`] or [`Error::Cancelled`] where its settings
/// say so. A bad puzzle is no error.
#[derive(Clone, Debug)]
pub struct Batch<P = Grid> {
    pub(crate) engine: Engine,
    simd: Option<SimdLevel>,
    threads: usize,
    cancel: Option<Arc<AtomicBool>>,
    gpu: Option<Gpu>,
    pub(crate) rules: StepRules,
    puzzles: PhantomData<fn(&P)>,
}

impl Default for Batch {
    fn default() -> Batch {
        Batch {
            engine: Engine::default(),
            simd: None,
            threads: 0,
            cancel: None,
            gpu: None,
            rules: StepRules::default(),
            puzzles: PhantomData,
        }
    }
}

impl Batch {
    /// The engine `planes` at the best SIMD level, on every core.
    pub fn new() -> Batch {
        Batch::default()
    }

    /// The same settings for puzzles of any size, and for pencilmarks.
    ///
    /// ```
    /// use lanedoku::{AnyGrid, Batch};
    ///
    /// let puzzle: AnyGrid = "1... ..2. .3.. ...4".parse()?;
    /// let solved = Batch::new().any_kind().solve_unique(&[puzzle])?;
    /// assert_eq!(solved.grids[0].to_string(), "1243342143122134");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn any_kind(self) -> Batch<AnyGrid> {
        self.of_type()
    }

    #[doc(hidden)]
    pub fn of_type<P>(self) -> Batch<P> {
        let Batch { engine, simd, threads, cancel, gpu, rules, puzzles: _ } = self;
        Batch { engine, simd, threads, cancel, gpu, rules, puzzles: PhantomData }
    }
}

impl<P> Batch<P> {
    /// The engine for [`Batch::solve`] and [`Batch::solve_unique`]. It changes no other work.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Batch<P> {
        Batch { engine, ..self }
    }

    /// A SIMD level other than the best.
    #[must_use]
    pub fn simd(self, level: SimdLevel) -> Batch<P> {
        Batch { simd: Some(level), ..self }
    }

    /// The number of threads; 0 for one on each core. With 1, the calling thread does all the work.
    #[must_use]
    pub fn threads(self, threads: usize) -> Batch<P> {
        Batch { threads, ..self }
    }

    /// A GPU to share the work of solving, counting, checking, minimizing, generating and searching.
    #[must_use]
    pub fn gpu(self, gpu: Gpu) -> Batch<P> {
        Batch { gpu: Some(gpu), ..self }
    }

    /// A flag that ends a call within milliseconds of being set.
    #[must_use]
    pub fn cancel_flag(self, flag: Arc<AtomicBool>) -> Batch<P> {
        Batch { cancel: Some(flag), ..self }
    }

    /// The most trials that a full rating or an explanation may spend on one puzzle: 20 million by default,
    /// and 0 for no limit. A trial follows one assumption.
    #[must_use]
    pub fn max_work(self, trials: u64) -> Batch<P> {
        Batch { rules: StepRules { max_work: trials, ..self.rules }, ..self }
    }

    /// Whether full ratings and explanations use unique rectangles, unique loops and BUG, as they do by default.
    /// A [`Recipe`](crate::Recipe) and a [`Search`](crate::Search) have this setting themselves.
    #[must_use]
    pub fn uniqueness(self, uniqueness: bool) -> Batch<P> {
        Batch { rules: StepRules { uniqueness, ..self.rules }, ..self }
    }

    pub(crate) fn setup(&self) -> Result<Setup> {
        let simd = self.simd.unwrap_or_else(SimdLevel::best);
        Ok(Setup { gpu: self.gpu.clone(), ..Setup::new(simd, self.threads, self.cancel.clone())? })
    }

    /// Runs `work` on ranges that make up `indices`, and hands its results to `gather` in order.
    pub(crate) fn each_range<T: Send>(
        &self,
        indices: Range<u64>,
        mut sizes: ChunkSizes,
        work: impl Fn(&mut Worker, Range<u64>) -> Result<T> + Sync,
        gather: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let setup = self.setup()?;
        if setup.threads.count() == 1 {
            // Chunks start small only to reach every thread.
            sizes.first = sizes.largest;
        }
        pipeline::over_indices(&setup, indices, sizes, work, gather)
    }

    /// The same for chunks of puzzles.
    pub(crate) fn each_chunk<Q: Puzzle, T: Send>(
        &self,
        puzzles: Puzzles<Q>,
        sizes: ChunkSizes,
        work: impl Fn(&mut Worker, Puzzles<Q>) -> Result<T> + Sync,
        gather: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let work = |worker: &mut Worker, at: Range<u64>| {
            work(worker, puzzles.slice(at.start as usize..at.end as usize))
        };
        self.each_range(0..puzzles.grids.len() as u64, sizes, work, gather)
    }

    /// For work that gives one result for each puzzle. A tuple of lists collects results that are tuples.
    pub(crate) fn collect<Q: Puzzle, T: Send, C: Default + Extend<T> + Send>(
        &self,
        puzzles: &[Q],
        sizes: ChunkSizes,
        work: impl Fn(&mut Worker, &[Q]) -> Result<Vec<T>> + Sync,
    ) -> Result<C> {
        let (mut all, work) =
            (C::default(), |worker: &mut Worker, some: Puzzles<Q>| work(worker, some.grids));
        self.each_chunk(Puzzles::new(puzzles), sizes, work, |part| {
            all.extend(part);
            Ok(check_headroom()?)
        })?;
        Ok(all)
    }
}

pub(crate) fn room_for<T>(rows: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(rows)
        .map_err(|_| Error::Impossible(format!("{rows} rows do not fit in memory")))?;
    Ok(list)
}

/// Fails if there is not the memory for it.
pub(crate) fn append<T: Copy>(all: &mut Vec<T>, some: &[T]) -> Result<()> {
    all.try_reserve(some.len())?;
    all.extend(some);
    Ok(())
}
