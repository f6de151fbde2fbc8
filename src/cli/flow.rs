//! Reads a command's records: on all threads for a job, or on this thread.

use super::inputs::{InputFiles, RecordChunk, RecordSource};
use super::rows::{Pending, RowWriter};
use super::{Session, summary::Tally};
use crate::Status;
use crate::jobs::Job;
use crate::pipeline::{self, Stages};
use anyhow::{Error, Result};
use lanedoku_formats::record::LineCounter;
use lanedoku_formats::write::RowEncoder;

impl Session {
    /// Runs a job on every record of a source, on all threads, and counts the records in the summary.
    ///
    /// `deliver` gets the chunks in order, each with what the job has found in it, and must write their rows. If a job
    /// delivers rows before its chunk ends, they come with `Found::default()`.
    pub fn pass<J: Job>(
        &mut self,
        source: &mut dyn RecordSource,
        job: &J,
        encoder: &RowEncoder,
        mut deliver: impl FnMut(&mut Session, &mut RowWriter<J>, J::Found) -> Result<()> + Send,
    ) -> Result<()> {
        self.progress.start(source.inputs().total);
        let (setup, mut lines, mut first_line, mut rows) = (self.setup.clone(), LineCounter::default(), 0, 0);
        let stages = Stages::<RecordChunk, Pending<J::Found>, _> {
            sizes: job.chunk_sizes(encoder.notation().kind()),
            take: &mut |size, chunk| source.take(size, chunk),
            parse: |chunk| Ok(chunk.parse().map(|()| chunk.records.len())?),
            work: &|worker, chunk, to_do, pending, hand_on| {
                (pending.opens_chunk, pending.places) = (to_do.start == 0, to_do);
                encoder.check(&chunk.records).map_err(Error::msg)?;
                if pending.opens_chunk {
                    pending.tally = Tally::of_remarks(&chunk.records);
                }
                pending.found = Some(RowWriter { chunk, pending, encoder, hand_on }.run(worker, job)?);
                Ok(())
            },
            deliver: &mut |chunk, pending| {
                if std::mem::take(&mut pending.opens_chunk) {
                    first_line = lines.first_line(&chunk.records);
                }
                pending.first_line = first_line;
                let found = pending.found.take();
                let (is_finished, hand_on) = (found.is_some(), &mut |_: &mut _, _| Ok(()));
                deliver(
                    self,
                    &mut RowWriter { chunk, pending, encoder, hand_on },
                    found.unwrap_or_default(),
                )?;
                rows += pending.rows.count();
                self.summary.tally.absorb(pending.clear(), &self.progress, &chunk.records, first_line);
                if is_finished {
                    self.progress.advance(chunk.position, self.summary.tally.records(), String::new);
                }
                Ok(())
            },
        };
        pipeline::run(&setup, stages)?;
        self.summary.kept = encoder.is_selection().then_some(rows);
        self.summary.header_lines = source.inputs().header_lines;
        Ok(())
    }

    /// Reads the records on this thread. `judge` gets each chunk with the line on which it starts. If it gives the records
    /// statuses, the failures are shown, and counted as passed over.
    pub fn read_all(
        &mut self,
        inputs: &mut InputFiles,
        mut judge: impl FnMut(&RecordChunk, u64) -> Result<Vec<Status>>,
    ) -> Result<()> {
        let (mut chunk, mut all) = (RecordChunk::default(), Tally::default());
        while let Some(first_line) = inputs.read(&mut chunk)? {
            self.setup.cancel.check()?;
            let mut tally = Tally::default();
            for (at, status) in judge(&chunk, first_line)?.into_iter().enumerate() {
                tally.add(&chunk.records, at, status);
            }
            all.absorb(tally, &self.progress, &chunk.records, first_line);
        }
        self.summary.passed_over += all.failures;
        Ok(())
    }
}
