//! Takes a job's rows for one chunk of records: formats them and counts them.

use super::inputs::RecordChunk;
use super::summary::Tally;
use crate::error::Result;
use crate::jobs::{Answers, Job, Puzzle, Puzzles, Rows, Value, Worker};
use crate::pipeline::HandOn;
use crate::{AnyGrid, Grid, Kind, Status};
use lanedoku_formats::record::Fault;
use lanedoku_formats::write::{EncodedRows, ResultRow, RowEncoder};
use std::borrow::Cow;
use std::ops::Range;

/// A job that multiplies its input tries to deliver its rows whenever they have grown by this many bytes.
const OFFER_ROWS: usize = 1 << 20;
/// With this many, it waits for its chunk's turn. That bounds the memory.
const MOST_ROWS_HELD: usize = 10 << 20;

/// What a chunk has produced and not yet delivered.
#[derive(Default)]
pub(super) struct Pending<T> {
    /// What the job has found, once it has ended.
    pub found: Option<T>,
    pub rows: EncodedRows,
    /// The key of each row, if the job gives keys.
    pub keys: Vec<u64>,
    pub tally: Tally,
    /// The records worked on: all of the chunk, unless a job has stopped early in it before. A job's place `at` counts
    /// from the first of these.
    pub places: Range<usize>,
    /// Once it is being delivered: the line of its input on which the chunk starts.
    pub first_line: u64,
    /// Whether nothing of its chunk has been delivered yet.
    pub opens_chunk: bool,
    /// The size of the rows at the last try to deliver them, which failed because earlier chunks were not done.
    offered: usize,
}

impl<T> Pending<T> {
    /// Drops the rows, which have been delivered, and takes out their tally.
    pub fn clear(&mut self) -> Tally {
        self.rows.clear();
        self.keys.clear();
        self.offered = 0;
        std::mem::take(&mut self.tally)
    }
}

pub(super) struct RowWriter<'a, J: Job> {
    pub chunk: &'a RecordChunk,
    pub pending: &'a mut Pending<J::Found>,
    pub encoder: &'a RowEncoder,
    pub hand_on: &'a mut HandOn<'a, Pending<J::Found>>,
}

impl<J: Job> RowWriter<'_, J> {
    pub fn run(mut self, worker: &mut Worker, job: &J) -> Result<J::Found> {
        match self.chunk.records.other_kind().filter(|_| J::takes(Kind::Pencilmarks)) {
            Some(_) => self.run_on::<AnyGrid>(worker, job),
            None => self.run_on::<Grid>(worker, job),
        }
    }

    /// Gives the job the puzzles to do, with their answers as it needs them.
    fn run_on<P: Puzzle>(&mut self, worker: &mut Worker, job: &J) -> Result<J::Found> {
        let is_blanked = |fault: &Fault| J::ANSWERS != Answers::Optional || *fault == Fault::Missing;
        let answers = self.chunk.answers().map(|answers| {
            let mut grids = Cow::from(P::all_in(answers));
            for &(at, _) in answers.faults.iter().filter(|(_, fault)| is_blanked(fault)) {
                grids.to_mut()[at] = grids[at].no_solution();
            }
            grids
        });
        let (grids, numbers) = (P::all_in(&self.chunk.records.puzzles), &self.chunk.numbers);
        let puzzles = Puzzles { answers: answers.as_deref(), numbers, ..Puzzles::new(grids) };
        job.run(worker, puzzles.slice(self.pending.places.clone()), self)
    }
}

impl<J: Job> Rows for RowWriter<'_, J> {
    #[inline]
    fn is_readable(&self, at: usize) -> bool {
        self.chunk.records.puzzles.fault(self.pending.places.start + at).is_none()
    }

    #[inline]
    fn has_answer(&self, at: usize) -> bool {
        self.chunk.answers().is_none_or(|answers| answers.fault(self.pending.places.start + at).is_none())
    }

    #[inline(always)]
    fn count(&mut self, at: usize, status: Status) -> Status {
        let at = self.pending.places.start + at;
        let lacks_answer = match self.chunk.answers().and_then(|answers| answers.fault(at)) {
            Some(Fault::Missing) => J::ANSWERS == Answers::Required,
            fault => fault.is_some() && J::ANSWERS != Answers::Advisory,
        };
        self.pending.tally.add(&self.chunk.records, at, if lacks_answer { Status::Malformed } else { status })
    }

    fn count_because(&mut self, at: usize, status: Status, cause: String) -> Status {
        self.pending.tally.fail(&self.chunk.records, self.pending.places.start + at, status, Some(cause))
    }

    #[inline]
    fn key(&mut self, key: u64) {
        // This adds nothing if the options have dropped the row.
        self.pending.keys.resize(self.pending.rows.count() as usize, key);
    }

    #[inline(always)]
    fn row(&mut self, at: usize, status: Status, line: Value<'_>, fields: &[Value<'_>]) {
        let at = self.pending.places.start + at;
        let origin = Some((&self.chunk.records, at));
        let record = self.chunk.numbers.get(at).map_or(0, |number| number + 1);
        self.encoder.push(&mut self.pending.rows, ResultRow { origin, record, status, line, fields });
    }

    fn all_at_once(&mut self, grids: &[Grid], statuses: &[Status]) -> bool {
        let Some(&status) = statuses.first().filter(|status| status.is_success()) else { return false };
        let all_alike = statuses.iter().fold(true, |alike, &other| alike & (other == status));
        let written = all_alike && self.encoder.push_grids(&mut self.pending.rows, grids);
        if written {
            self.pending.tally.add_many(status, statuses.len() as u64);
        }
        written
    }

    fn cut(&mut self, at: usize, warning: impl FnOnce() -> String) {
        self.pending.tally.warn(self.chunk.records.lines[self.pending.places.start + at], warning);
    }

    #[inline]
    fn hand_on(&mut self) -> Result<()> {
        let size = self.pending.rows.size();
        if size >= self.pending.offered + OFFER_ROWS {
            self.pending.offered = size;
            (self.hand_on)(self.pending, size >= MOST_ROWS_HELD)?;
        }
        Ok(())
    }
}
