//! Puzzles and answers from two lists, side by side.

use crate::cli::console::counted;
use crate::cli::feed::{Feed, Load, Source};
use crate::grid::Grid;
use crate::pipeline::Taken;
use crate::record::{Fault, Layout};
use anyhow::{Result, bail};

pub(super) struct Pairs<'a> {
    puzzles: Feed<'a>,
    answers: Feed<'a>,
    /// The last chunk of answers, and how much of it has been paired.
    pending: Load,
    used: usize,
    paired: u64,
}

impl<'a> Pairs<'a> {
    pub fn new(puzzles: Feed<'a>, answers: Feed<'a>) -> Pairs<'a> {
        Pairs { puzzles, answers, pending: Load::default(), used: 0, paired: 0 }
    }

    fn next_answer(&mut self) -> Result<Option<Result<Grid, Fault>>> {
        while self.used == self.pending.records.len() {
            if self.answers.take(1024, &mut self.pending)? == Taken::Nothing {
                return Ok(None);
            }
            self.pending.parse()?;
            self.used = 0;
        }
        self.used += 1;
        Ok(Some(self.pending.records.puzzles.get(self.used - 1).copied().map_err(Fault::clone)))
    }

    /// Counts what is left of both lists, for the message.
    fn mismatch(&mut self, mut puzzles: u64, mut answers: u64) -> Result<Taken> {
        while self.puzzles.take(1024, &mut self.pending)? != Taken::Nothing {
            self.pending.parse()?;
            puzzles += self.pending.records.len() as u64;
            self.used = self.pending.records.len();
        }
        while self.next_answer()?.is_some() {
            answers += 1;
        }
        let schema = self.answers.schema();
        let hint = match (schema.layout, answers > puzzles) {
            (Layout::Lines, true) => "; every plain line is an answer, even an empty one or a title",
            (Layout::Table(_), false) if schema.columns.len() == 1 => {
                "; under a header, an empty line is no answer"
            }
            _ => "",
        };
        let (puzzles, answers) = (counted(puzzles, "puzzle"), counted(answers, "answer"));
        bail!("{}: {answers} for {puzzles}, but they must go row for row{hint}", schema.name)
    }
}

impl Source for Pairs<'_> {
    fn take(&mut self, size: usize, load: &mut Load) -> Result<Taken> {
        let taken = self.puzzles.take(size, load)?;
        if taken != Taken::Nothing {
            load.parse()?;
            load.answers.clear();
            let puzzles = self.paired + load.records.len() as u64;
            while self.paired < puzzles {
                let Some(answer) = self.next_answer()? else { return self.mismatch(puzzles, self.paired) };
                load.answers.push(answer);
                self.paired += 1;
            }
        }
        if taken != Taken::Some && self.next_answer()?.is_some() {
            return self.mismatch(self.paired, self.paired + 1);
        }
        Ok(taken)
    }

    fn total(&self) -> Option<u64> {
        self.puzzles.total()
    }

    fn header_lines(&self) -> u64 {
        self.puzzles.header_lines()
    }
}
