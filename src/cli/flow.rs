//! The pipeline of a command that reads records: parse, work, format, and write in order.

use super::inputs::{RecordChunk, RecordSource};
use super::rows::{ChunkOutput, RowWriter};
use super::session::Session;
use super::summary::Tally;
use crate::jobs::{Job, Worker};
use crate::pipeline::{self, Stages};
use anyhow::{Result, anyhow};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_formats::record::LineCounter;
use lanedoku_formats::write::RowEncoder;

impl Session {
    /// Runs a job on every record of a source, and gives `take` its rows in order.
    pub fn run_job(
        &self,
        source: &mut dyn RecordSource,
        job: &impl Job,
        encoder: &RowEncoder,
        mut take: impl FnMut(&RowWriter) -> Result<()> + Send,
    ) -> Result<Tally> {
        let sizes = job.chunk_sizes(encoder.notation().kind());
        self.pass(source, sizes, encoder, |worker, out| out.run(worker, job), |(), out| take(out))
    }

    /// Goes through the records of a source. `work` gets each chunk on any thread. Then `gather` gets the chunks in order,
    /// with what `work` has returned, and must write their rows. Rows that a job hands on early come with a default `T`.
    pub fn pass<T: Default + Send>(
        &self,
        source: &mut dyn RecordSource,
        sizes: ChunkSizes,
        encoder: &RowEncoder,
        work: impl Fn(&mut Worker, &mut RowWriter) -> Result<T> + Sync,
        mut gather: impl FnMut(T, &mut RowWriter) -> Result<()> + Send,
    ) -> Result<Tally> {
        self.progress.start(source.total());
        let (mut tally, mut lines, mut first_line) = (Tally::default(), LineCounter::default(), 0);
        let mut rows = 0;
        let stages = Stages::<RecordChunk, (ChunkOutput, Option<T>), _> {
            sizes,
            take: &mut |size, chunk| source.take(size, chunk),
            parse: |chunk| Ok(chunk.parse().map(|()| chunk.records.len())?),
            work: &|worker, chunk, to_do, (pending, found), hand_on| {
                (pending.opens_chunk, pending.places) = (to_do.start == 0, to_do);
                encoder.check(&chunk.records).map_err(|cause| anyhow!(cause))?;
                for (line, remark) in chunk.records.remarks.iter().filter(|_| pending.opens_chunk) {
                    pending.tally.warn(*line, || remark.clone());
                }
                let mut hand_on = |pending: &mut ChunkOutput, wait| {
                    let mut early = (std::mem::take(pending), None);
                    let delivered = hand_on(&mut early, wait);
                    *pending = early.0;
                    delivered
                };
                *found = Some(work(worker, &mut RowWriter::new(chunk, encoder, pending, &mut hand_on))?);
                Ok(())
            },
            deliver: &mut |chunk, (pending, found)| {
                if std::mem::take(&mut pending.opens_chunk) {
                    first_line = lines.first_line(&chunk.records);
                }
                pending.first_line = first_line;
                let (is_finished, found) = (found.is_some(), found.take().unwrap_or_default());
                gather(found, &mut RowWriter::new(chunk, encoder, pending, &mut |_, _| Ok(())))?;
                rows += pending.rows.count();
                pending.rows.clear();
                pending.keys.clear();
                pending.offered = 0;
                tally.absorb(&mut pending.tally, &self.progress, &chunk.records.schema.name, first_line);
                if is_finished {
                    self.progress.advance(chunk.position, tally.records(), String::new);
                }
                Ok(())
            },
        };
        pipeline::run(&self.setup, stages)?;
        (tally.kept, tally.header_lines) = (encoder.is_selection().then_some(rows), source.header_lines());
        Ok(tally)
    }
}
