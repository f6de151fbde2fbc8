//! `--sample`: an even draw of records in one pass.
//!
//! Each record gets a random ticket from the seed and its number, and the lowest tickets win. The records that
//! may still win are held in the input's order, and the losers are cleared out whenever an eighth more have come.

use super::Session;
use super::inputs::{InputFiles, RecordChunk, RecordSource};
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
pub(super) fn or_all(
    session: &mut Session,
    mut inputs: InputFiles,
    size: Option<usize>,
    seed: u64,
) -> Result<(Box<dyn RecordSource>, Option<u64>)> {
    let Some(size) = size else { return Ok((Box::new(inputs), None)) };
    let (mut held, mut population) = (Held { seed, ..Held::default() }, 0);
    let progress = session.progress.clone();
    inputs.next_number.get_or_insert(0);
    progress.start(inputs.total);
    session.read_all(&mut inputs, |chunk, first_line| {
        held.add(&chunk.records, &chunk.numbers, first_line - 1)?;
        if held.len > size.saturating_add(size / 8) {
            held.keep_lowest(size)?;
        }
        population += chunk.numbers.len() as u64;
        progress.advance(chunk.position, population, String::new);
        Ok(Vec::new())
    })?;
    if held.len > size {
        held.keep_lowest(size)?;
    }
    inputs.total = Some(held.len as u64);
    Ok((Box::new(Sample { inputs, held, taken: 0, taken_of_block: 0 }), Some(population)))
}

/// The records that may still win, in the input's order.
#[derive(Default)]
struct Held {
    /// Each has records of one input, with their lines counted from 0 at its start, and their numbers.
    blocks: VecDeque<(Records, Vec<u64>)>,
    len: usize,
    seed: u64,
    /// The lowest ticket that is known to lose.
    loser: Option<Ticket>,
}

impl Held {
    fn add(&mut self, records: &Records, numbers: &[u64], lines_on: u64) -> Result<()> {
        let (seed, loser) = (self.seed, self.loser);
        let may_win = |&(_, &number): &_| loser.is_none_or(|loser| ticket(seed, number) < loser);
        for (at, &number) in numbers.iter().enumerate().filter(may_win) {
            let last = self.blocks.back().map(|block| &block.0);
            if !last.is_some_and(|last| last.len() < BLOCK && Arc::ptr_eq(&last.schema, &records.schema)) {
                check_headroom().context(NO_MEMORY)?;
                self.blocks.push_back((Records::new(records.schema.clone()), Vec::new()));
            }
            let last = self.blocks.back_mut().expect("there is a block with room");
            last.0.copy_from(records, at, lines_on);
            last.1.push(number);
            self.len += 1;
        }
        Ok(())
    }

    /// Keeps the `size` records with the lowest tickets, of more than that.
    fn keep_lowest(&mut self, size: usize) -> Result<()> {
        let (blocks, mut tickets) = (std::mem::take(&mut self.blocks), Vec::new());
        tickets.try_reserve_exact(self.len).context(NO_MEMORY)?;
        tickets.extend(blocks.iter().flat_map(|block| &block.1).map(|&number| ticket(self.seed, number)));
        (self.loser, self.len) = (Some(*tickets.select_nth_unstable(size).1), 0);
        drop(tickets);
        blocks.into_iter().try_for_each(|(records, numbers)| self.add(&records, &numbers, 0))
    }
}

/// The records drawn, and the inputs that they came from.
struct Sample {
    inputs: InputFiles,
    held: Held,
    /// How many have been handed on: in all, and of the first block.
    taken: u64,
    taken_of_block: usize,
}

impl RecordSource for Sample {
    fn take(&mut self, size: usize, chunk: &mut RecordChunk) -> Result<Taken> {
        let Some((records, numbers)) = self.held.blocks.front() else { return Ok(Taken::Nothing) };
        let some = self.taken_of_block..numbers.len().min(self.taken_of_block + size);
        // The lines count from the start of the input, as those of a chunk that opens it do.
        chunk.records = Records { opens_input: true, ..Records::new(records.schema.clone()) };
        some.clone().for_each(|at| chunk.records.copy_from(records, at, 0));
        (self.taken, self.taken_of_block) = (self.taken + some.len() as u64, some.end % numbers.len());
        (chunk.position, chunk.numbers) = (self.taken, numbers[some].to_vec());
        if self.taken_of_block == 0 {
            self.held.blocks.pop_front();
        }
        Ok(Taken::of(true, self.held.blocks.is_empty()))
    }

    fn inputs(&self) -> &InputFiles {
        &self.inputs
    }
}
