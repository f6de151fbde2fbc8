//! The batch calls: slices of grids in, results in the same order out, on every core.
//!
//! This file has the settings. The calls are in the files beside it, by topic.

mod augment;
mod check;
mod corpus;
mod equivalence;
mod generate;
mod rate;
mod search;
mod solve;
mod table;

pub use equivalence::Deduped;
pub use search::Searched;

use crate::error::Error;
use crate::gpu::Gpu;
use crate::jobs::solve::GridsOf;
use crate::jobs::{Puzzle, Puzzles, Worker};
use crate::pipeline::ranges::{Gather, Ranges, Work};
use lanedoku_core::any_grid::{AnyGrid, Kind};
use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::{ChunkSizes, Engine};
use lanedoku_core::grid::Grid;
use lanedoku_core::simd::SimdLevel;
use lanedoku_core::steps::StepRules;
use lanedoku_formats::threads::Threads;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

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
    engine: Engine,
    simd: Option<SimdLevel>,
    threads: usize,
    cancel: Option<Arc<AtomicBool>>,
    gpu: Option<Gpu>,
    rules: StepRules,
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

    /// Runs `work` on chunks of the puzzles, and hands its results to `gather` in order. With its results, `work` says
    /// how many of the puzzles it has finished.
    fn each_chunk<T: Default + Send>(
        &self,
        puzzles: Puzzles<'_, P>,
        sizes: ChunkSizes,
        work: impl Fn(&mut Worker<'_>, Puzzles<'_, P>) -> Result<(T, usize), Error> + Sync,
        mut gather: impl FnMut(T) -> Result<(), Error> + Send,
    ) -> Result<(), Error>
    where
        P: Puzzle,
    {
        let work = |worker: &mut Worker<'_>, at: Range<u64>| {
            work(worker, puzzles.slice(at.start as usize..at.end as usize))
        };
        self.run(0..puzzles.len() as u64, sizes, &work, &mut gather)
    }

    /// Runs work on ranges that make up `indices`.
    fn run<T: Default + Send>(
        &self,
        indices: Range<u64>,
        mut sizes: ChunkSizes,
        work: &Work<'_, T, Error>,
        gather: &mut Gather<'_, T, Error>,
    ) -> Result<(), Error> {
        let simd = self.simd.unwrap_or_else(SimdLevel::best);
        let level = simd.detect().ok_or(Error::Simd(simd))?;
        let (threads, cancel) = (&Threads::new(self.threads), &Cancel::following(self.cancel.clone()));
        if threads.count() == 1 {
            // Chunks start small only to reach every thread.
            sizes.first = sizes.largest;
        }
        Ranges { level, cancel, threads, gpu: self.gpu.as_ref(), sizes, work }.run(indices, gather)
    }

    /// For work that gives a grid for each puzzle.
    fn grids(
        &self,
        puzzles: &[P],
        sizes: ChunkSizes,
        work: impl Fn(&mut Worker<'_>, Puzzles<'_, P>) -> Result<GridsOf<P>, Error> + Sync,
    ) -> Result<GridsOf<P>, Error>
    where
        P: Puzzle,
    {
        let mut all = GridsOf { grids: room_for(puzzles.len())?, statuses: room_for(puzzles.len())? };
        self.each_chunk(
            Puzzles::new(puzzles),
            sizes,
            |worker, some| Ok((work(worker, some)?, some.len())),
            |part| {
                all.grids.extend(&part.grids);
                all.statuses.extend(&part.statuses);
                Ok(())
            },
        )?;
        Ok(all)
    }
}

/// The kind of the first puzzle.
fn kind_of<P: Puzzle>(puzzles: &[P]) -> Kind {
    puzzles.first().map_or(Kind::default(), P::kind)
}

fn room_for<T>(rows: usize) -> Result<Vec<T>, Error> {
    let mut list = Vec::new();
    list.try_reserve_exact(rows)
        .map_err(|_| Error::Impossible(format!("{rows} rows do not fit in memory")))?;
    Ok(list)
}
