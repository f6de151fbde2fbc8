//! What the jobs need of a puzzle, so that each is written once for every kind.
//!
//! There are two types. A [`Grid`] is the ordinary 9x9 puzzle, with engines made for it alone. An [`AnyGrid`]
//! is any size, or pencilmarks, and carries its kind as a value.

use super::Worker;
use super::dedupe::Key;
use super::solve::GridsOf;
use crate::error::{Error, Result};
use lanedoku_core::any_grid::{AnyGrid, AnyTransform, Kind};
use lanedoku_core::cancel::Cancelled;
use lanedoku_core::engine::lanes::Listed;
use lanedoku_core::engine::planes::Reduction;
use lanedoku_core::engine::{Engine, Goal};
use lanedoku_core::equivalence::Transform;
use lanedoku_core::grid::Grid;
use lanedoku_core::position::Position;
use lanedoku_core::random::Random;
use lanedoku_core::rules;
use lanedoku_core::status::Status;
use lanedoku_core::symmetry::Symmetry;
use lanedoku_formats::record::Column;
use lanedoku_formats::write::Value;

/// Gives the puzzle at each place the random order in which its clues are tried.
type Order<'a> = &'a dyn Fn(usize) -> Random;

pub trait Puzzle: Copy + PartialEq + From<Grid> + Into<AnyGrid> + Send + Sync + 'static {
    fn kind(&self) -> Kind;

    /// The digit of each cell, or 0.
    fn cells(&self) -> &[u8];

    fn clues(&self) -> usize;

    /// What stands for the solution of a puzzle that has failed.
    fn no_solution(&self) -> Self;

    fn has_conflict(&self) -> bool;

    /// `Ok`, or the first thing that is wrong with an answer.
    fn judge(&self, answer: &Self) -> Status;

    /// Like [`Puzzle::judge`], but a puzzle that no answer could fit is blamed for its conflict.
    fn judge_pair(&self, answer: &Self) -> Status {
        match self.judge(answer) {
            Status::Ok => Status::Ok,
            _ if self.has_conflict() => Status::Conflict,
            fault => fault,
        }
    }

    /// The grids of a column of records.
    fn all_in(column: &Column) -> &[Self];

    /// The grid as a field of a result.
    fn value(&self) -> Value<'_>;

    /// The grids, if they are ordinary ones.
    fn ordinary(grids: &[Self]) -> Option<&[Grid]>;

    /// The grid as the raters take it.
    fn position(&self) -> Result<Position>;

    /// Fills in a solution and a status for each puzzle.
    fn solve(
        worker: &mut Worker,
        engine: Engine,
        goal: Goal,
        puzzles: &[Self],
        solutions: &mut [Self],
        statuses: &mut [Status],
    ) -> Result<()>;

    /// Each puzzle's number of solutions, or `limit` if it has that many or more.
    fn count(worker: &mut Worker, puzzles: &[Self], limit: u64) -> Result<Vec<u64>>;

    /// Shows `take` up to `limit` solutions of each puzzle in turn.
    fn enumerate(
        worker: &mut Worker,
        puzzles: &[Self],
        limit: u64,
        take: impl FnMut(usize, Listed<'_, Self>) -> Result<()>,
    ) -> Result<()>;

    /// Replaces each solution in `solved` with what is left of its puzzle, once as many clues as can go have gone in
    /// `order`. Without an order, only one goes.
    fn reduce(
        worker: &mut Worker,
        puzzles: &[Self],
        solved: &mut GridsOf<Self>,
        order: Option<Order>,
    ) -> Result<(), Cancelled>;

    /// The minlex form, and its automorphisms if they are asked for. Not every kind has one.
    fn minlex(&self, worker: &mut Worker, automorphisms: bool) -> Option<(Self, u32)>;

    /// Fills `copies` with a puzzle and its solution under one random transform after another.
    fn copy_pair(worker: &Worker, random: &mut Random, pair: &[Self; 2], copies: &mut [[Self; 2]]);

    fn key(&self) -> Key;
}

impl Puzzle for Grid {
    #[inline]
    fn kind(&self) -> Kind {
        Kind::default()
    }

    #[inline]
    fn cells(&self) -> &[u8] {
        Grid::cells(self)
    }

    #[inline]
    fn clues(&self) -> usize {
        Grid::clues(self)
    }

    #[inline]
    fn no_solution(&self) -> Grid {
        Grid::EMPTY
    }

    #[inline]
    fn has_conflict(&self) -> bool {
        Grid::has_conflict(self)
    }

    #[inline]
    fn judge(&self, answer: &Grid) -> Status {
        rules::judge(self, answer)
    }

    #[inline]
    fn all_in(column: &Column) -> &[Grid] {
        &column.grids
    }

    #[inline]
    fn value(&self) -> Value<'_> {
        Value::Grid(self)
    }

    #[inline]
    fn ordinary(grids: &[Grid]) -> Option<&[Grid]> {
        Some(grids)
    }

    #[inline]
    fn position(&self) -> Result<Position> {
        Ok(self.into())
    }

    fn solve(
        worker: &mut Worker,
        engine: Engine,
        goal: Goal,
        puzzles: &[Grid],
        solutions: &mut [Grid],
        statuses: &mut [Status],
    ) -> Result<()> {
        Ok(worker.solvers.solve(engine, goal, puzzles, solutions, statuses)?)
    }

    fn count(worker: &mut Worker, puzzles: &[Grid], limit: u64) -> Result<Vec<u64>> {
        super::count::count(worker, puzzles, limit)
    }

    fn enumerate(
        worker: &mut Worker,
        puzzles: &[Grid],
        limit: u64,
        take: impl FnMut(usize, Listed<'_>) -> Result<()>,
    ) -> Result<()> {
        worker.solvers.planes.lanes.enumerate(puzzles, limit, take)
    }

    fn reduce(
        worker: &mut Worker,
        puzzles: &[Grid],
        solved: &mut GridsOf<Grid>,
        order: Option<Order>,
    ) -> Result<(), Cancelled> {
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

    #[inline]
    fn key(&self) -> Key {
        Key::of(self)
    }
}

impl Puzzle for AnyGrid {
    fn kind(&self) -> Kind {
        AnyGrid::kind(self)
    }

    fn cells(&self) -> &[u8] {
        AnyGrid::cells(self)
    }

    fn clues(&self) -> usize {
        AnyGrid::clues(self)
    }

    fn no_solution(&self) -> AnyGrid {
        AnyGrid::empty(self.kind().of_solutions())
    }

    fn has_conflict(&self) -> bool {
        AnyGrid::has_conflict(self)
    }

    fn judge(&self, answer: &AnyGrid) -> Status {
        AnyGrid::judge(self, answer)
    }

    fn all_in(column: &Column) -> &[AnyGrid] {
        &column.any_grids
    }

    fn value(&self) -> Value<'_> {
        Value::AnyGrid(self)
    }

    fn ordinary(_: &[AnyGrid]) -> Option<&[Grid]> {
        None
    }

    fn position(&self) -> Result<Position> {
        Position::of(self).ok_or_else(|| Error::Impossible(super::refusal(self.kind())))
    }

    fn solve(
        worker: &mut Worker,
        engine: Engine,
        goal: Goal,
        puzzles: &[AnyGrid],
        solutions: &mut [AnyGrid],
        statuses: &mut [Status],
    ) -> Result<()> {
        if !engine.is_vectorised() {
            return Err(Error::Impossible(format!("the engine {engine} is for ordinary 9x9 puzzles only")));
        }
        Ok(worker.solvers.any_lanes.solve(goal, puzzles, solutions, statuses)?)
    }

    fn count(worker: &mut Worker, puzzles: &[AnyGrid], limit: u64) -> Result<Vec<u64>> {
        Ok(worker.solvers.any_lanes.count(puzzles, limit)?)
    }

    fn enumerate(
        worker: &mut Worker,
        puzzles: &[AnyGrid],
        limit: u64,
        take: impl FnMut(usize, Listed<'_, AnyGrid>) -> Result<()>,
    ) -> Result<()> {
        worker.solvers.any_lanes.enumerate(puzzles, limit, take)
    }

    fn reduce(
        worker: &mut Worker,
        puzzles: &[AnyGrid],
        solved: &mut GridsOf<AnyGrid>,
        order: Option<Order>,
    ) -> Result<(), Cancelled> {
        worker.solvers.any_lanes.reduce_each(puzzles, &mut solved.grids, &solved.statuses, order)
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

    fn key(&self) -> Key {
        Key::of_any(self)
    }
}
