//! `--sample`: an even draw of records in one pass.
//!
//! Each record gets a random ticket from the seed and its number, and the lowest tickets win.

use crate::cli::feed::{Feed, Load, Source};
use crate::cli::session::Session;
use crate::pipeline::Taken;
use crate::random::{Purpose, Random};
use crate::record::{LineCounter, Records};
use anyhow::Result;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// The records drawn, in the input's order.
pub(super) struct Sample {
    /// Each with its number, and with its true line.
    drawn: VecDeque<(u64, Records)>,
    /// How many records the input had.
    pub population: u64,
    size: u64,
    header_lines: u64,
}

impl Sample {
    /// `feed` numbers its records.
    pub fn draw(session: &Session, feed: &mut Feed<'_>, size: usize, seed: u64) -> Result<Sample> {
        let (mut load, mut lines, mut population) = (Load::default(), LineCounter::default(), 0);
        let mut winners = BTreeMap::new();
        session.progress.start(feed.total());
        while feed.take(2048, &mut load)? != Taken::Nothing {
            session.cancel.check()?;
            let first_line = lines.first_line(&load.records);
            for (at, &number) in load.numbers.iter().enumerate() {
                let ticket = (Random::new(Purpose::Sample, seed, number, 0).bits(), number);
                if winners.len() < size || winners.last_key_value().is_some_and(|(last, _)| ticket < *last) {
                    let mut record =
                        Records { schema: Arc::clone(&load.records.schema), ..Records::default() };
                    record.copy_from(&load.records, at, first_line);
                    winners.insert(ticket, record);
                }
                if winners.len() > size {
                    winners.pop_last();
                }
            }
            population += load.numbers.len() as u64;
            session.progress.advance(load.position, population, String::new);
        }
        let mut drawn: Vec<_> = winners.into_iter().map(|((_, number), record)| (number, record)).collect();
        drawn.sort_unstable_by_key(|&(number, _)| number);
        Ok(Sample {
            size: drawn.len() as u64,
            drawn: drawn.into(),
            population,
            header_lines: feed.header_lines(),
        })
    }
}

impl Source for Sample {
    fn take(&mut self, size: usize, load: &mut Load) -> Result<Taken> {
        let Some((_, first)) = self.drawn.front() else { return Ok(Taken::Nothing) };
        load.records = Records { schema: Arc::clone(&first.schema), opens_input: true, ..Records::default() };
        load.numbers.clear();
        let fellows = self
            .drawn
            .iter()
            .take(size)
            .take_while(|next| Arc::ptr_eq(&next.1.schema, &first.schema))
            .count();
        for (number, record) in self.drawn.drain(..fellows) {
            load.records.copy_from(&record, 0, 0);
            load.numbers.push(number);
        }
        // A run that opens its input starts at line 1.
        load.records.lines.iter_mut().for_each(|line| *line -= 1);
        load.position = self.size - self.drawn.len() as u64;
        Ok(Taken::of(true, self.drawn.is_empty()))
    }

    fn total(&self) -> Option<u64> {
        Some(self.size)
    }

    fn header_lines(&self) -> u64 {
        self.header_lines
    }
}
