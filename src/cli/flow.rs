//! The pipeline of a command that reads records: parse, work, format, and write in order.

use super::inputs::{RecordChunk, RecordSource};
use super::session::Session;
use super::summary::Tally;
use crate::jobs::{Puzzle, Worker};
use crate::pipeline::{self, Deliver, Flow, Taken};
use anyhow::Result;
use lanedoku_core::any_grid::AnyGrid;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::grid::Grid;
use lanedoku_core::status::Status;
use lanedoku_formats::record::{LineCounter, Records};
use lanedoku_formats::write::{EncodedRows, Output, ResultRow, RowEncoder, Value};
use std::ops::Range;
use std::sync::Arc;

/// A command that multiplies its input offers its rows to the output whenever they have grown by this many bytes.
const OFFER_ROWS: usize = 1 << 20;
/// With this many, it waits for its chunk's turn. That bounds the memory.
const MOST_ROWS_HELD: usize = 10 << 20;

/// What a command does with each chunk: it runs its job, and turns the results into rows.
pub(super) trait RecordCommand: Sync {
    /// Buffers that travel with a chunk and are used again.
    type Scratch: Default + Send;

    /// Whether it needs [`RecordChunk::numbers`].
    const NUMBERED: bool = false;

    /// Whether it takes other sizes and pencilmarks. An [`AnyKindCommand`] does.
    const ANY_KIND: bool = false;

    /// Whether the grid in a row of an array is a solution, which for pencilmarks is shorter than a puzzle.
    const WRITES_SOLUTIONS: bool = false;

    /// Those of its job.
    fn chunk_sizes(&self) -> ChunkSizes;

    /// Runs on any thread, in any order. A command whose job may stop early works on [`RowWriter::to_do`].
    fn work(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        scratch: &mut Self::Scratch,
        out: &mut RowWriter<'_>,
    ) -> Result<()>;

    /// Runs after `work`, for one chunk at a time, in order. `first_line` makes the records' lines true.
    fn in_order(
        &self,
        _first_line: u64,
        _scratch: &mut Self::Scratch,
        _out: &mut RowWriter<'_>,
    ) -> Result<()> {
        Ok(())
    }
}

/// A [`RecordCommand`] that is written once for puzzles of every kind.
pub(super) trait AnyKindCommand: Sync {
    type Scratch<P: Puzzle>: Default + Send;
    const NUMBERED: bool = false;
    const WRITES_SOLUTIONS: bool = false;

    fn chunk_sizes(&self) -> ChunkSizes;

    fn work<P: Puzzle>(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        scratch: &mut Self::Scratch<P>,
        out: &mut RowWriter<'_>,
    ) -> Result<()>;
}

impl<C: AnyKindCommand> RecordCommand for C {
    type Scratch = (C::Scratch<Grid>, C::Scratch<AnyGrid>);
    const NUMBERED: bool = C::NUMBERED;
    const ANY_KIND: bool = true;
    const WRITES_SOLUTIONS: bool = C::WRITES_SOLUTIONS;

    fn chunk_sizes(&self) -> ChunkSizes {
        AnyKindCommand::chunk_sizes(self)
    }

    fn work(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        (ordinary, other): &mut Self::Scratch,
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        if chunk.is_ordinary() {
            AnyKindCommand::work::<Grid>(self, worker, chunk, ordinary, out)
        } else {
            AnyKindCommand::work::<AnyGrid>(self, worker, chunk, other, out)
        }
    }
}

/// What a chunk has produced and not yet delivered.
#[derive(Default)]
struct ChunkOutput {
    rows: EncodedRows,
    tally: Tally,
    /// Whether nothing of its chunk has been delivered yet.
    opens_chunk: bool,
    /// The size of the rows when they were last offered in vain.
    offered: usize,
}

/// Takes a job's results.
pub(super) struct RowWriter<'a> {
    pub records: &'a Records,
    /// The records to work on: all of the chunk, unless the job has stopped early in it before.
    pub to_do: Range<usize>,
    finished: usize,
    encoder: &'a RowEncoder,
    pending: &'a mut ChunkOutput,
    deliver: Option<&'a mut Deliver<'a, ChunkOutput, anyhow::Error>>,
}

impl RowWriter<'_> {
    /// Counts a record and returns its status: `status`, unless it could not be read.
    #[inline(always)]
    pub fn count(&mut self, at: usize, status: Status) -> Status {
        self.count_because(at, status, || None)
    }

    /// The same, for a failure whose cause is not in the puzzle.
    #[inline(always)]
    pub fn count_because(
        &mut self,
        at: usize,
        status: Status,
        cause: impl FnOnce() -> Option<String>,
    ) -> Status {
        self.pending.tally.add(self.records, at, status, cause)
    }

    /// Tells the user something about a record that is no failure.
    pub fn warn(&mut self, at: usize, warning: impl FnOnce() -> String) {
        self.pending.tally.warn(self.records.lines[at], warning);
    }

    #[inline(always)]
    pub fn row(&mut self, at: usize, status: Status, line: Value<'_>, fields: &[Value<'_>]) {
        self.encoder.push(
            &mut self.pending.rows,
            ResultRow { origin: Some((self.records, at)), status, line, fields },
        );
    }

    /// Counts and writes a whole chunk of solutions at once, where that is possible. Returns whether it was.
    pub fn all_solved(&mut self, solutions: &[Grid], statuses: &[Status]) -> bool {
        let Some(&status) = statuses.first().filter(|status| status.is_success()) else { return false };
        let all_alike = statuses.iter().fold(true, |alike, &other| alike & (other == status));
        let written = all_alike && self.encoder.push_filled(&mut self.pending.rows, solutions);
        if written {
            self.pending.tally.add_successes(status, statuses.len() as u64);
        }
        written
    }

    /// Says that the job has finished only so many of [`RowWriter::to_do`]. The others come again.
    pub fn stop_after(&mut self, finished: usize) {
        self.finished = finished;
    }

    /// Hands on the rows so far if they are many, which may wait for this chunk's turn.
    #[inline]
    pub fn hand_on(&mut self) -> Result<()> {
        let size = self.pending.rows.size();
        match &mut self.deliver {
            Some(deliver) if size >= self.pending.offered + OFFER_ROWS => {
                self.pending.offered = size;
                deliver(self.pending, size >= MOST_ROWS_HELD)
            }
            _ => Ok(()),
        }
    }
}

/// Runs a job on every record of a source. Without an output, the job must write no rows.
pub(super) fn run<J: RecordCommand>(
    session: &Session,
    source: &mut dyn RecordSource,
    job: &J,
    encoder: &RowEncoder,
    output: Option<&mut Output>,
) -> Result<Tally> {
    session.progress.start(source.total());
    let mut sink = Delivery { output, tally: Tally::default(), lines: LineCounter::default(), first_line: 0 };
    let flow = Chunks { session, job, encoder };
    pipeline::run(
        &flow,
        &mut (source as &mut dyn RecordSource),
        &mut sink,
        &session.threads,
        &session.cancel,
    )?;
    Ok(sink.tally)
}

struct Chunks<'a, J> {
    session: &'a Session,
    job: &'a J,
    encoder: &'a RowEncoder,
}

#[derive(Default)]
struct Task<S> {
    /// Tasks share a chunk if a job has stopped early in it.
    chunk: Arc<RecordChunk>,
    /// `None` until the chunk has been parsed.
    to_do: Option<Range<usize>>,
    scratch: S,
    pending: ChunkOutput,
    /// Whether the job is done with it.
    whole: bool,
}

struct Delivery<'a> {
    output: Option<&'a mut Output>,
    tally: Tally,
    lines: LineCounter,
    /// That of the chunk being delivered.
    first_line: u64,
}

impl<'a, J: RecordCommand> Flow for Chunks<'a, J> {
    type Task = Task<J::Scratch>;
    type Worker = Worker<'a>;
    type Source = &'a mut dyn RecordSource;
    type Sink = Delivery<'a>;
    type Error = anyhow::Error;

    fn chunk_sizes(&self) -> ChunkSizes {
        self.job.chunk_sizes()
    }

    fn take(&self, source: &mut Self::Source, size: usize, task: &mut Self::Task) -> Result<Taken> {
        task.to_do = None;
        source.take(size, unshared(&mut task.chunk))
    }

    fn worker(&self) -> Worker<'a> {
        self.session.worker()
    }

    fn work(
        &self,
        worker: &mut Worker<'a>,
        task: &mut Self::Task,
        deliver: &mut Deliver<'_, Self::Task, anyhow::Error>,
    ) -> Result<()> {
        let Task { chunk, to_do, scratch, pending, whole } = task;
        worker.begin_chunk();
        if to_do.is_none() {
            unshared(chunk).parse()?;
            pending.opens_chunk = true;
            chunk
                .records
                .remarks
                .iter()
                .for_each(|(line, remark)| pending.tally.warn(*line, || remark.clone()));
        }
        let to_do = to_do.get_or_insert(0..chunk.records.len());
        // Early rows travel in a task of their own, since the job is still using this one.
        let mut deliver_early = |pending: &mut ChunkOutput, wait| {
            let mut early = Task::of(chunk, None);
            std::mem::swap(pending, &mut early.pending);
            let delivered = deliver(&mut early, wait);
            *pending = early.pending;
            delivered
        };
        let mut out = RowWriter {
            records: &chunk.records,
            to_do: to_do.clone(),
            finished: to_do.len(),
            encoder: self.encoder,
            pending,
            deliver: Some(&mut deliver_early),
        };
        *whole = true;
        self.job.work(worker, chunk, scratch, &mut out)?;
        to_do.start += out.finished;
        Ok(())
    }

    fn split(&self, task: &mut Self::Task, keep: usize) -> Option<(usize, Self::Task)> {
        let to_do = task.to_do.as_mut().filter(|to_do| to_do.len() > keep)?;
        let rest = to_do.start + keep..to_do.end;
        to_do.end = rest.start;
        Some((rest.start, Task::of(&task.chunk, Some(rest))))
    }

    fn deliver(&self, sink: &mut Delivery<'a>, task: &mut Self::Task) -> Result<()> {
        let Task { chunk, scratch, pending, whole, .. } = task;
        let records = &chunk.records;
        if std::mem::take(&mut pending.opens_chunk) {
            sink.first_line = sink.lines.first_line(records);
        }
        let first_line = sink.first_line;
        if *whole {
            let (to_do, encoder) = (0..records.len(), self.encoder);
            let mut out = RowWriter { records, finished: to_do.end, to_do, encoder, pending, deliver: None };
            self.job.in_order(first_line, scratch, &mut out)?;
        }
        if let Some(output) = &mut sink.output {
            self.session.write(output, &pending.rows)?;
        }
        pending.rows.clear();
        pending.offered = 0;
        let progress = &self.session.progress;
        sink.tally.absorb(&mut pending.tally, |line, message| {
            progress.say(&format!("{}:{}: {message}", records.schema.name, first_line + line));
        });
        if *whole {
            progress.advance(chunk.position, sink.tally.records(), String::new);
        }
        Ok(())
    }
}

impl<S: Default> Task<S> {
    fn of(chunk: &Arc<RecordChunk>, to_do: Option<Range<usize>>) -> Task<S> {
        Task {
            chunk: Arc::clone(chunk),
            to_do,
            scratch: S::default(),
            pending: ChunkOutput::default(),
            whole: false,
        }
    }
}

/// A chunk to fill: this one, or a new one if another task still holds it.
fn unshared(chunk: &mut Arc<RecordChunk>) -> &mut RecordChunk {
    if Arc::strong_count(chunk) > 1 {
        *chunk = Arc::default();
    }
    Arc::get_mut(chunk).expect("no other task holds it")
}
