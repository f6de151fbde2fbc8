//! The pipeline of a command that reads records: parse, work, format, and write in order.

use super::feed::{Load, Source};
use super::session::Session;
use super::summary::Tally;
use crate::grid::Grid;
use crate::jobs::Worker;
use crate::pipeline::{self, Deliver, Flow, Taken};
use crate::record::{LineCounter, Records};
use crate::status::Status;
use crate::write::{Output, Row, Rows, Shape, Value};
use anyhow::Result;

/// A job that multiplies its input hands on its rows whenever they are this many bytes.
const PIECE: usize = 1 << 20;

/// What a command does with each chunk.
pub(super) trait Job: Sync {
    /// Buffers that travel with a chunk and are used again.
    type Scratch: Default + Send;

    /// Whether it needs [`Load::numbers`].
    const NUMBERED: bool = false;

    /// The most rows that a record is likely to give.
    fn rows_per_record(&self) -> u64 {
        1
    }

    /// See [`Flow::may_be_slow`].
    fn may_be_slow(&self) -> bool {
        false
    }

    /// Runs on any thread, in any order.
    fn work(
        &self,
        worker: &mut Worker<'_>,
        load: &Load,
        scratch: &mut Self::Scratch,
        out: &mut Out<'_>,
    ) -> Result<()>;

    /// Runs after `work`, for one chunk at a time, in order. `first_line` makes the records' lines true.
    fn in_order(&self, _first_line: u64, _scratch: &mut Self::Scratch, _out: &mut Out<'_>) -> Result<()> {
        Ok(())
    }
}

/// What a chunk has produced and not yet delivered.
#[derive(Default)]
struct Produce {
    rows: Rows,
    tally: Tally,
}

/// Takes a job's results.
pub(super) struct Out<'a> {
    pub records: &'a Records,
    shape: &'a Shape,
    produce: &'a mut Produce,
    deliver: Option<&'a mut Deliver<'a, Produce, anyhow::Error>>,
}

impl Out<'_> {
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
        self.produce.tally.add(self.records, at, status, cause)
    }

    /// Tells the user something about a record that is no failure.
    pub fn warn(&mut self, at: usize, warning: impl FnOnce() -> String) {
        self.produce.tally.warn(self.records.lines[at], warning);
    }

    #[inline(always)]
    pub fn row(&mut self, at: usize, status: Status, line: Value<'_>, fields: &[Value<'_>]) {
        self.shape
            .push(&mut self.produce.rows, Row { origin: Some((self.records, at)), status, line, fields });
    }

    /// Counts and writes a whole chunk of solutions at once, where that is possible. Returns whether it was.
    pub fn all_solved(&mut self, solutions: &[Grid], statuses: &[Status]) -> bool {
        let Some(&status) = statuses.first().filter(|status| status.is_success()) else { return false };
        let all_alike = statuses.iter().fold(true, |alike, &other| alike & (other == status));
        let written = all_alike && self.shape.push_filled(&mut self.produce.rows, solutions);
        if written {
            self.produce.tally.add_successes(status, statuses.len() as u64);
        }
        written
    }

    /// Hands on the rows so far if they are many, which waits for this chunk's turn.
    #[inline]
    pub fn hand_on(&mut self) -> Result<()> {
        match &mut self.deliver {
            Some(deliver) if self.produce.rows.size() >= PIECE => deliver(self.produce),
            _ => Ok(()),
        }
    }
}

/// Runs a job on every record of a source. Without an output, the job must write no rows.
pub(super) fn run<J: Job>(
    session: &Session,
    source: &mut dyn Source,
    job: &J,
    shape: &Shape,
    output: Option<&mut Output>,
) -> Result<Tally> {
    session.progress.start(source.total());
    let mut sink = Sink { output, tally: Tally::default(), lines: LineCounter::default() };
    let flow = Chunks { session, job, shape };
    pipeline::run(&flow, &mut (source as &mut dyn Source), &mut sink, &session.threads, &session.cancel)?;
    Ok(sink.tally)
}

struct Chunks<'a, J> {
    session: &'a Session,
    job: &'a J,
    shape: &'a Shape,
}

#[derive(Default)]
struct Task<S> {
    load: Load,
    scratch: S,
    produce: Produce,
    /// Whether the job is done with it.
    whole: bool,
}

struct Sink<'a> {
    output: Option<&'a mut Output>,
    tally: Tally,
    lines: LineCounter,
}

impl<'a, J: Job> Flow for Chunks<'a, J> {
    type Task = Task<J::Scratch>;
    type Worker = Worker<'a>;
    type Source = &'a mut dyn Source;
    type Sink = Sink<'a>;
    type Error = anyhow::Error;

    fn largest_chunk(&self) -> usize {
        (4096 / self.job.rows_per_record()).clamp(1, pipeline::LARGEST_CHUNK as u64) as usize
    }

    fn may_be_slow(&self) -> bool {
        self.job.may_be_slow()
    }

    fn take(&self, source: &mut Self::Source, size: usize, task: &mut Self::Task) -> Result<Taken> {
        source.take(size, &mut task.load)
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
        task.load.parse()?;
        let Task { load, scratch, produce, whole } = task;
        load.records.remarks.iter().for_each(|(line, remark)| produce.tally.warn(*line, || remark.clone()));
        // A piece travels in a task of its own, since the job is still reading this one.
        let mut piece = Self::Task::default();
        let mut deliver_piece = |produce: &mut Produce| {
            piece.load.records.schema.clone_from(&load.records.schema);
            piece.load.records.opens_input = load.records.opens_input;
            std::mem::swap(produce, &mut piece.produce);
            deliver(&mut piece)?;
            std::mem::swap(produce, &mut piece.produce);
            Ok(())
        };
        let mut out =
            Out { records: &load.records, shape: self.shape, produce, deliver: Some(&mut deliver_piece) };
        *whole = true;
        self.job.work(worker, load, scratch, &mut out)
    }

    fn deliver(&self, sink: &mut Sink<'a>, task: &mut Self::Task) -> Result<()> {
        let Task { load, scratch, produce, whole } = task;
        let first_line = sink.lines.first_line(&load.records);
        if *whole {
            let mut out = Out { records: &load.records, shape: self.shape, produce, deliver: None };
            self.job.in_order(first_line, scratch, &mut out)?;
        }
        if let Some(output) = &mut sink.output {
            self.session.write(output, &produce.rows)?;
        }
        produce.rows.clear();
        let progress = &self.session.progress;
        sink.tally.absorb(&mut produce.tally, |line, message| {
            progress.say(&format!("{}:{}: {message}", load.records.schema.name, first_line + line));
        });
        if *whole {
            progress.advance(load.position, sink.tally.records(), String::new);
        }
        Ok(())
    }
}
