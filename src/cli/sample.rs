//! `--sample`: an even draw of records in one pass.
//!
//! Each record gets a random ticket from the seed and its number, and the lowest tickets win. The records that
//! may still win are held in the input's order, and the losers are cleared out whenever an eighth more have come.

use crate::cli::inputs::{InputFiles, RecordChunk, RecordSource};
use crate::cli::session::Session;
use crate::error::check_headroom;
use crate::jobs::augment::{Ticket, ticket};
use crate::pipeline::Taken;
use anyhow::{Context, Result};
use lanedoku_formats::record::Records;
use std::collections::VecDeque;
use std::sync::Arc;

/// Records are held in blocks of so many, so that clearing out needs no second copy of them all.
const BLOCK: usize = 1024;
const NO_MEMORY: &str = "out of memory: the sample is held in memory, so ask for a smaller one";

/// A sample of `size` records and the number that it was drawn from, or without a size all the records.
pub(super) fn or_all<'a>(
    session: &Session,
    mut inputs: InputFiles<'a>,
    size: Option<usize>,
    seed: u64,
) -> Result<(Box<dyn RecordSource + 'a>, Option<u64>)> {
    let Some(size) = size else { return Ok((Box::new(inputs), None)) };
    let (mut sample, mut chunk) = (Sample::default(), RecordChunk::default());
    let (ticket, mut population, mut lowest_loser) = (|number| ticket(seed, number), 0, None);
    inputs.next_number.get_or_insert(0);
    session.progress.start(inputs.total());
    while let Some(first_line) = inputs.read(&mut chunk)? {
        session.setup.cancel.check()?;
        for (at, &number) in chunk.numbers.iter().enumerate() {
            if lowest_loser.is_none_or(|loser| ticket(number) < loser) {
                sample.hold(&chunk.records, at, number, first_line - 1)?;
            }
        }
        if sample.held > size.saturating_add(size / 8) {
            lowest_loser = Some(sample.keep_lowest(size, ticket)?);
        }
        population += chunk.numbers.len() as u64;
        session.progress.advance(chunk.position, population, String::new);
    }
    if sample.held > size {
        sample.keep_lowest(size, ticket)?;
    }
    sample.header_lines = inputs.header_lines();
    Ok((Box::new(sample), Some(population)))
}

/// The records drawn, in the input's order.
#[derive(Default)]
struct Sample {
    blocks: VecDeque<Block>,
    /// The records in `blocks`.
    held: usize,
    /// How many have been handed on: in all, and of the first block.
    taken: usize,
    taken_of_block: usize,
    header_lines: u64,
}

/// Records of one input, with their lines counted from 0 at its start, and their numbers.
struct Block {
    records: Records,
    numbers: Vec<u64>,
}

impl Sample {
    fn hold(&mut self, records: &Records, at: usize, number: u64, lines_on: u64) -> Result<()> {
        let has_room =
            |last: &Block| last.numbers.len() < BLOCK && Arc::ptr_eq(&last.records.schema, &records.schema);
        if !self.blocks.back().is_some_and(has_room) {
            check_headroom().context(NO_MEMORY)?;
            let records = Records { schema: Arc::clone(&records.schema), ..Records::default() };
            self.blocks.push_back(Block { records, numbers: Vec::new() });
        }
        let last = self.blocks.back_mut().expect("there is a block with room");
        last.records.copy_from(records, at, lines_on);
        last.numbers.push(number);
        self.held += 1;
        Ok(())
    }

    /// Keeps the `size` records with the lowest tickets, of more than that. Returns the next ticket.
    fn keep_lowest(&mut self, size: usize, ticket: impl Fn(u64) -> Ticket) -> Result<Ticket> {
        let mut tickets = Vec::new();
        tickets.try_reserve_exact(self.held).context(NO_MEMORY)?;
        tickets.extend(self.blocks.iter().flat_map(|block| &block.numbers).map(|&number| ticket(number)));
        let lowest_loser = *tickets.select_nth_unstable(size).1;
        drop(tickets);
        self.held = 0;
        for block in std::mem::take(&mut self.blocks) {
            for (at, &number) in block.numbers.iter().enumerate() {
                if ticket(number) < lowest_loser {
                    self.hold(&block.records, at, number, 0)?;
                }
            }
        }
        Ok(lowest_loser)
    }
}

impl RecordSource for Sample {
    fn take(&mut self, size: usize, chunk: &mut RecordChunk) -> Result<Taken> {
        let Some(Block { records, numbers }) = self.blocks.front() else { return Ok(Taken::Nothing) };
        let some = self.taken_of_block..numbers.len().min(self.taken_of_block + size);
        // The lines count from the start of the input, as those of a chunk that opens it do.
        chunk.records =
            Records { schema: Arc::clone(&records.schema), opens_input: true, ..Records::default() };
        some.clone().for_each(|at| chunk.records.copy_from(records, at, 0));
        chunk.numbers = numbers[some.clone()].to_vec();
        (self.taken, self.taken_of_block) = (self.taken + some.len(), some.end % numbers.len());
        if self.taken_of_block == 0 {
            self.blocks.pop_front();
        }
        chunk.position = self.taken as u64;
        Ok(Taken::of(true, self.blocks.is_empty()))
    }

    fn total(&self) -> Option<u64> {
        Some(self.held as u64)
    }

    fn header_lines(&self) -> u64 {
        self.header_lines
    }
}
