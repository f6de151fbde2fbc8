//! Puzzles and answers from two lists, side by side. Each answer takes the place of its record's solution.

use crate::cli::console::counted;
use crate::cli::groups::GroupColumn;
use crate::cli::inputs::{InputFiles, RecordChunk, RecordSource};
use crate::pipeline::Taken;
use anyhow::{Result, bail};
use lanedoku_core::any_grid::Kind;
use lanedoku_formats::record::{Fault, Layout, Records};

pub(super) struct WithAnswers<'a> {
    puzzles: InputFiles<'a>,
    answers: InputFiles<'a>,
    /// The last chunk of answers, and how much of it has been paired.
    pending: RecordChunk,
    used: usize,
    paired: u64,
    /// The answers' column that gives each record its group.
    pub group_column: Option<GroupColumn<'a>>,
    /// Whether one puzzle may stand against many answers.
    pub may_repeat: bool,
    /// The first record, while it is the only one.
    only: Option<Records>,
    repeats: bool,
}

impl<'a> WithAnswers<'a> {
    pub fn new(puzzles: InputFiles<'a>, answers: InputFiles<'a>) -> WithAnswers<'a> {
        WithAnswers {
            puzzles,
            answers,
            pending: RecordChunk::default(),
            used: 0,
            paired: 0,
            group_column: None,
            may_repeat: false,
            only: None,
            repeats: false,
        }
    }

    /// The place of the next answer in `pending`.
    fn next_answer(&mut self) -> Result<Option<usize>> {
        while self.used == self.pending.records.len() {
            if self.answers.read(&mut self.pending)?.is_none() {
                return Ok(None);
            }
            self.used = 0;
        }
        self.used += 1;
        Ok(Some(self.used - 1))
    }

    /// Gives the chunk's next record the answer at this place in `pending`.
    fn pair(&mut self, answer: usize, chunk: &mut RecordChunk) -> Result<()> {
        let (answers, paired) = (&self.pending.records.puzzles, &mut chunk.records.solutions);
        match chunk.records.schema.notation.kind() {
            // Their answers are read as ordinary grids.
            Kind::Pencilmarks => {
                paired.push(Some(Kind::default()), &answers.get_any(answer).map_err(Fault::clone))
            }
            _ => paired.copy_from(answers, answer),
        }
        self.paired += 1;
        if let Some(column) = &self.group_column {
            chunk.groups.push(column.of(&self.pending.records, answer)?);
        }
        Ok(())
    }

    /// Fills a chunk with the only puzzle, once for each of up to `size` more answers.
    fn repeat(&mut self, size: usize, chunk: &mut RecordChunk) -> Result<Taken> {
        chunk.records.clear();
        while chunk.records.len() < size
            && let Some(answer) = self.next_answer()?
            && let Some(only) = &self.only
        {
            chunk.records.schema.clone_from(&only.schema);
            chunk.records.opens_input = true;
            chunk.records.copy_from(only, 0, 0);
            self.pair(answer, chunk)?;
        }
        Ok(if chunk.records.is_empty() { Taken::Nothing } else { Taken::Some })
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
        let padding =
            format!("; if the last {} only pad a batch, keep the first {puzzles}", answers.abs_diff(puzzles));
        let hint = match (schema.layout, answers > puzzles) {
            (Layout::Npy | Layout::Npz | Layout::Parquet, true) => &padding,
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

impl RecordSource for WithAnswers<'_> {
    fn take(&mut self, size: usize, chunk: &mut RecordChunk) -> Result<Taken> {
        chunk.groups.clear();
        if self.repeats {
            return self.repeat(size, chunk);
        }
        let taken = self.puzzles.take(size, chunk)?;
        if taken != Taken::Nothing {
            chunk.parse()?;
            chunk.records.solutions.clear();
            let puzzles = self.paired + chunk.records.len() as u64;
            if self.may_repeat && !chunk.records.is_empty() {
                self.only = (puzzles == 1).then(|| chunk.records.clone());
            }
            while self.paired < puzzles {
                let Some(answer) = self.next_answer()? else { return self.mismatch(puzzles, self.paired) };
                self.pair(answer, chunk)?;
            }
        }
        if taken != Taken::Some && self.next_answer()?.is_some() {
            if self.only.is_none() {
                return self.mismatch(self.paired, self.paired + 1);
            }
            (self.repeats, self.used) = (true, self.used - 1);
            return if taken == Taken::Nothing { self.repeat(size, chunk) } else { Ok(Taken::Some) };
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
