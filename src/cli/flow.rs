//! The pipeline of a command that reads records: parse, work, format, and write in order.

use super::inputs::{RecordChunk, RecordSource};
use super::rows::{ChunkOutput, RowWriter};
use super::session::Session;
use super::summary::Tally;
use crate::jobs::Worker;
use crate::pipeline::{self, Deliver, Flow, Taken};
use anyhow::Result;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_formats::record::LineCounter;
use lanedoku_formats::write::{EncodedRows, RowEncoder};
use std::ops::Range;
use std::sync::Arc;

/// What a command does with each chunk, on any thread and in any order.
pub(super) type Work<'a> = dyn Fn(&mut Worker<'_>, &mut RowWriter<'_>) -> Result<Done<'a>> + Sync + 'a;

/// How far that work came.
pub(super) enum Done<'a> {
    /// So many of the records to do have their rows. The others come again.
    Records(usize),
    /// The rest of the work must see the chunks one at a time, in order.
    InOrder(InOrder<'a>),
}

/// Besides the chunk, this gets the line of its input on which the chunk starts.
pub(super) type InOrder<'a> = Box<dyn FnOnce(u64, &mut RowWriter<'_>) -> Result<()> + Send + 'a>;

/// Takes the rows of a run in order, with their keys if the job gives any.
pub(super) type Sink<'a> = dyn FnMut(&EncodedRows, &[u64]) -> Result<()> + Send + 'a;

/// One pass over some records.
pub(super) struct Chunks<'a, 'w> {
    pub session: &'a Session,
    pub sizes: ChunkSizes,
    pub work: &'a Work<'w>,
    pub encoder: &'a RowEncoder,
}

impl<'a> Chunks<'a, '_> {
    /// Works on every record of a source.
    pub fn run(&self, mut source: &'a mut dyn RecordSource, rows: &'a mut Sink<'a>) -> Result<Tally> {
        self.session.progress.start(source.total());
        let mut sink =
            Delivery { rows, tally: Tally::default(), lines: LineCounter::default(), first_line: 0 };
        pipeline::run(self, &mut source, &mut sink, &self.session.threads, &self.session.cancel)?;
        Ok(sink.tally)
    }
}

#[derive(Default)]
pub(super) struct Task<'a> {
    /// Tasks share a chunk if a job has stopped early in it.
    chunk: Arc<RecordChunk>,
    /// `None` until the chunk has been parsed.
    to_do: Option<Range<usize>>,
    in_order: Option<InOrder<'a>>,
    pending: ChunkOutput,
    /// Whether the job is done with it.
    whole: bool,
}

pub(super) struct Delivery<'a> {
    rows: &'a mut Sink<'a>,
    tally: Tally,
    lines: LineCounter,
    /// The line on which the chunk being delivered starts.
    first_line: u64,
}

impl<'a, 'w> Flow for Chunks<'a, 'w> {
    type Task = Task<'w>;
    type Worker = Worker<'a>;
    type Source = &'a mut dyn RecordSource;
    type Sink = Delivery<'a>;
    type Error = anyhow::Error;

    fn chunk_sizes(&self) -> ChunkSizes {
        self.sizes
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
        let Task { chunk, to_do, in_order, pending, whole } = task;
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
            chunk,
            to_do: to_do.clone(),
            needs_answers: false,
            encoder: self.encoder,
            pending,
            deliver: Some(&mut deliver_early),
        };
        *whole = true;
        match (self.work)(worker, &mut out)? {
            Done::Records(finished) => to_do.start += finished,
            Done::InOrder(rest) => (*in_order, to_do.start) = (Some(rest), to_do.end),
        }
        Ok(())
    }

    fn split(&self, task: &mut Self::Task, keep: usize) -> Option<(usize, Self::Task)> {
        let to_do = task.to_do.as_mut().filter(|to_do| to_do.len() > keep)?;
        let rest = to_do.start + keep..to_do.end;
        to_do.end = rest.start;
        Some((rest.start, Task::of(&task.chunk, Some(rest))))
    }

    fn deliver(&self, sink: &mut Delivery<'a>, task: &mut Self::Task) -> Result<()> {
        let Task { chunk, in_order, pending, whole, .. } = task;
        let records = &chunk.records;
        if std::mem::take(&mut pending.opens_chunk) {
            sink.first_line = sink.lines.first_line(records);
        }
        let first_line = sink.first_line;
        if let Some(rest) = in_order.take() {
            let (to_do, encoder) = (0..records.len(), self.encoder);
            rest(
                first_line,
                &mut RowWriter { chunk, to_do, needs_answers: false, encoder, pending, deliver: None },
            )?;
        }
        pending.keys.truncate(pending.rows.count() as usize);
        (sink.rows)(&pending.rows, &pending.keys)?;
        pending.keys.clear();
        sink.tally.rows += pending.rows.count();
        pending.rows.clear();
        pending.offered = 0;
        let progress = &self.session.progress;
        sink.tally.absorb(&mut pending.tally, |line, is_failure, message| {
            let place = format!("{}:{}", records.schema.name, first_line + line);
            if is_failure {
                progress.say(&format!("{place}: {message}"))
            } else {
                progress.warn(Some(&place), message)
            }
        });
        if *whole {
            progress.advance(chunk.position, sink.tally.records(), String::new);
        }
        Ok(())
    }
}

impl<'a> Task<'a> {
    fn of(chunk: &Arc<RecordChunk>, to_do: Option<Range<usize>>) -> Task<'a> {
        Task {
            chunk: Arc::clone(chunk),
            to_do,
            in_order: None,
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
