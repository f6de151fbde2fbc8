//! What the jobs need of a puzzle, so that each is written once for every kind.
//!
//! There are two types. A [`Grid`] is the ordinary 9x9 puzzle, with engines made for it alone. An [`AnyGrid`]
//! is any size, or pencilmarks, and carries its kind as a value.

use super::solve::{GridsOf, Solve};
use super::{Result, Value, Worker};
use crate::{AnyGrid, Error, Grid, Kind, Status, Symmetry};
use either::Either::{self, Left, Right};
use lanedoku_core::any_grid::AnyTransform;
use lanedoku_core::engine::{lanes::Listed, planes::Reduction};
use lanedoku_core::equivalence::Transform;
use lanedoku_core::random::Random;
use lanedoku_formats::record::Column;

/// A place for the solution of each puzzle, and one for its status.
type Places<'a, P> = (&'a mut [P], &'a mut [Status]);
/// Takes a part of a list of solutions, with the place of their puzzle.
pub(super) type Take<'a, P> = &'a mut dyn FnMut(usize, Listed<P>) -> Result<()>;
/// Gives the puzzle at each place the random order in which its clues are tried.
type Order<'a> = Option<&'a dyn Fn(usize) -> Random>;

pub trait Puzzle: Copy + Default + PartialEq + From<Grid> + Into<AnyGrid> + Send + Sync + 'static {
    /// `Left` for `Grid`, and `Right` for `AnyGrid`. That is known at compile time, so matching on it costs nothing.
    fn typed(grids: &[Self]) -> Either<&[Grid], &[AnyGrid]>;

    /// The grids of a column of records.
    fn all_in(column: &Column) -> &[Self];

    /// What stands for the solution of a puzzle that has failed.
    fn no_solution(&self) -> Self;

    /// `Ok`, or the first thing that is wrong with an answer.
    fn judge(&self, answer: &Self) -> Status;

    fn solve(worker: &mut Worker, puzzles: &[Self], job: Solve, out: Places<Self>) -> Result<()>;

    /// Shows `take` up to `limit` solutions of each puzzle in turn.
    fn enumerate(worker: &mut Worker, puzzles: &[Self], limit: u64, take: Take<Self>) -> Result<()>;

    /// Replaces each solution in `solved` with what is left of its puzzle, once as many clues as can go have gone in
    /// `order`. Without an order, only one goes.
    fn reduce(worker: &mut Worker, puzzles: &[Self], solved: &mut GridsOf<Self>, order: Order) -> Result<()>;

    /// The minlex form, and its automorphisms if they are asked for. Not every kind has one.
    fn minlex(&self, worker: &mut Worker, automorphisms: bool) -> Option<(Self, u32)>;

    /// Fills `copies` with a puzzle and its solution under one random transform after another.
    fn copy_pair(worker: &Worker, random: &mut Random, pair: &[Self; 2], copies: &mut [[Self; 2]]);

    /// [`Puzzle::typed`] for one grid.
    #[inline(always)]
    fn view(&self) -> Either<&Grid, &AnyGrid> {
        Self::typed(std::slice::from_ref(self)).map_either(|one| &one[0], |one| &one[0])
    }

    fn kind(&self) -> Kind {
        self.view().either(|_| Kind::default(), AnyGrid::kind)
    }

    /// The digit of each cell, or 0.
    fn cells(&self) -> &[u8] {
        either::for_both!(self.view(), grid => grid.cells())
    }

    fn clues(&self) -> usize {
        self.view().either(Grid::clues, AnyGrid::clues)
    }

    fn has_conflict(&self) -> bool {
        self.view().either(Grid::has_conflict, AnyGrid::has_conflict)
    }

    /// The grid as a field of a result.
    #[inline(always)]
    fn value(&self) -> Value<'_> {
        self.view().either(Value::Grid, Value::AnyGrid)
    }

    /// Like [`Puzzle::judge`], but a puzzle that no answer could fit is blamed for its conflict.
    fn judge_pair(&self, answer: &Self) -> Status {
        let status = self.judge(answer);
        if status != Status::Ok && self.has_conflict() { Status::Conflict } else { status }
    }
}

impl Puzzle for Grid {
    #[inline(always)]
    fn typed(grids: &[Grid]) -> Either<&[Grid], &[AnyGrid]> {
        Left(grids)
    }

    fn all_in(column: &Column) -> &[Grid] {
        &column.grids
    }

    fn no_solution(&self) -> Grid {
        Grid::EMPTY
    }

    #[inline]
    fn judge(&self, answer: &Grid) -> Status {
        lanedoku_core::rules::judge(self, answer)
    }

    fn solve(worker: &mut Worker, puzzles: &[Grid], job: Solve, out: Places<Grid>) -> Result<()> {
        Ok(worker.solvers.solve(job.engine, job.goal, puzzles, out.0, out.1)?)
    }

    fn enumerate(worker: &mut Worker, puzzles: &[Grid], limit: u64, take: Take<Grid>) -> Result<()> {
        worker.solvers.planes.lanes.enumerate(puzzles, limit, take)
    }

    fn reduce(worker: &mut Worker, puzzles: &[Grid], solved: &mut GridsOf<Grid>, order: Order) -> Result<()> {
        let places = || (0..puzzles.len()).filter(|&at| solved.statuses[at].is_success());
        let mut reductions = places().map(|at| {
            let mut reduction = Reduction::new(puzzles[at], solved.grids[at]);
            match order {
                Some(order) => order(at).shuffle(&mut reduction.order),
                None => reduction.target = Some(reduction.puzzle.clues() as u8 - 1),
            }
            reduction
        });
        let reduced = worker.solvers.planes.reduce_each(&Symmetry::None.orbits(), &mut reductions)?;
        places().zip(reduced).for_each(|(at, puzzle)| solved.grids[at] = puzzle);
        Ok(())
    }

    #[inline]
    fn minlex(&self, worker: &mut Worker, automorphisms: bool) -> Option<(Grid, u32)> {
        let minlex = worker.minlex();
        Some(if automorphisms { minlex.form_and_automorphisms(self) } else { (minlex.form(self), 0) })
    }

    #[inline]
    fn copy_pair(worker: &Worker, random: &mut Random, pair: &[Grid; 2], copies: &mut [[Grid; 2]]) {
        Transform::copy_pair(worker.setup.level, random, pair, copies);
    }
}

impl Puzzle for AnyGrid {
    fn typed(grids: &[AnyGrid]) -> Either<&[Grid], &[AnyGrid]> {
        Right(grids)
    }

    fn all_in(column: &Column) -> &[AnyGrid] {
        &column.any_grids
    }

    fn no_solution(&self) -> AnyGrid {
        AnyGrid::empty(self.kind().of_solutions())
    }

    fn judge(&self, answer: &AnyGrid) -> Status {
        AnyGrid::judge(self, answer)
    }

    fn solve(worker: &mut Worker, puzzles: &[AnyGrid], job: Solve, out: Places<AnyGrid>) -> Result<()> {
        let Solve { engine, goal } = job;
        if !engine.is_vectorised() {
            return Err(Error::Impossible(format!("the engine {engine} is for ordinary 9x9 puzzles only")));
        }
        Ok(worker.solvers.any_lanes.solve(goal, puzzles, out.0, out.1)?)
    }

    fn enumerate(worker: &mut Worker, puzzles: &[AnyGrid], limit: u64, take: Take<AnyGrid>) -> Result<()> {
        worker.solvers.any_lanes.enumerate(puzzles, limit, take)
    }

    fn reduce(worker: &mut Worker, puzzles: &[Self], solved: &mut GridsOf<Self>, order: Order) -> Result<()> {
        Ok(worker.solvers.any_lanes.reduce_each(puzzles, &mut solved.grids, &solved.statuses, order)?)
    }

    fn minlex(&self, worker: &mut Worker, automorphisms: bool) -> Option<(AnyGrid, u32)> {
        match self.to_grid() {
            Some(grid) => grid.minlex(worker, automorphisms).map(|(form, count)| (form.into(), count)),
            None => AnyGrid::minlex(self),
        }
    }

    fn copy_pair(_: &Worker, random: &mut Random, pair: &[AnyGrid; 2], copies: &mut [[AnyGrid; 2]]) {
        for copy in copies {
            let transform = AnyTransform::random(pair[0].size(), random);
            *copy = pair.each_ref().map(|grid| transform.apply(grid));
        }
    }
}
