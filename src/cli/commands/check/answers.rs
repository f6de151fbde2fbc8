//! Puzzles and answers from two lists, side by side. Each answer takes the place of its record's solution.

use crate::Kind;
use crate::cli::console::counted;
use crate::cli::groups::GroupColumn;
use crate::cli::inputs::{InputFiles, RecordChunk, RecordSource};
use crate::pipeline::Taken;
use anyhow::{Result, bail};
use lanedoku_formats::record::{Fault, Layout, Records};

pub(super) struct WithAnswers<'a> {
    pub puzzles: InputFiles,
    pub answers: InputFiles,
    /// The answers' column that gives each record its group.
    pub group_column: Option<GroupColumn<'a>>,
    /// Whether one puzzle may stand against many answers.
    pub may_repeat: bool,
    pub pairing: Pairing,
}

/// How far the lists have been paired.
#[derive(Default)]
pub(super) struct Pairing {
    /// The last chunk of answers, and how much of it has been used.
    pending: RecordChunk,
    used: usize,
    paired: usize,
    /// The first record, while it is the only one and may be repeated.
    only: Option<Records>,
}

impl WithAnswers<'_> {
    /// The number of answers that are read and not yet used. It is 0 only at the end of their list.
    fn at_hand(&mut self) -> Result<usize> {
        let Pairing { pending, used, .. } = &mut self.pairing;
        while *used == pending.records.len() && self.answers.read(pending)?.is_some() {
            *used = 0;
        }
        Ok(pending.records.len() - *used)
    }

    /// Gives the chunk's next record the next answer at hand.
    fn pair(&mut self, chunk: &mut RecordChunk) -> Result<()> {
        let Pairing { pending: RecordChunk { records: answers, .. }, used, paired, .. } = &mut self.pairing;
        let solutions = &mut chunk.records.solutions;
        if chunk.records.schema.notation.kind() == Kind::Pencilmarks {
            // Their answers are read as ordinary grids.
            solutions.push(Some(Kind::default()), &answers.puzzles.get_any(*used).map_err(Fault::clone));
        } else {
            solutions.copy_from(&answers.puzzles, *used);
        }
        if let Some(column) = &self.group_column {
            chunk.groups.push(column.of(answers, *used)?);
        }
        (*used, *paired) = (*used + 1, *paired + 1);
        Ok(())
    }

    /// Counts what is left of both lists, for the message. So many `puzzles` have been read.
    fn mismatch(&mut self, mut puzzles: usize) -> Result<Taken> {
        let (mut rest, mut answers) = (RecordChunk::default(), self.pairing.paired);
        while self.puzzles.take(1024, &mut rest)? != Taken::Nothing {
            rest.parse()?;
            puzzles += rest.records.len();
        }
        while let more @ 1.. = self.at_hand()? {
            answers += more;
            self.pairing.used += more;
        }
        let (schema, surplus) = (self.answers.schema(), answers.saturating_sub(puzzles));
        let hint = match (schema.layout, surplus) {
            (Layout::Npy | Layout::Npz | Layout::Parquet, 1..) => {
                &format!("; if the last {surplus} only pad a batch, keep the first {puzzles}")
            }
            (Layout::Lines, 1..) => "; every plain line is an answer, even an empty one or a title",
            (Layout::Table(_), 0) if schema.columns.len() == 1 => {
                "; under a header, an empty line is no answer"
            }
            _ => "",
        };
        let (puzzles, answers) = (counted(puzzles as u64, "puzzle"), counted(answers as u64, "answer"));
        bail!("{}: {answers} for {puzzles}, but they must go row for row{hint}", schema.name)
    }
}

impl RecordSource for WithAnswers<'_> {
    fn take(&mut self, size: usize, chunk: &mut RecordChunk) -> Result<Taken> {
        let taken = self.puzzles.take(size, chunk)?;
        if taken == Taken::Nothing {
            chunk.records = Records { opens_input: true, ..Records::default() };
            let repeats = size.min(self.at_hand()?);
            if let Some(only) = &self.pairing.only {
                chunk.records.schema.clone_from(&only.schema);
                (0..repeats).for_each(|_| chunk.records.copy_from(only, 0, 0));
            }
        } else {
            chunk.parse()?;
            if self.may_repeat && !chunk.records.is_empty() {
                let is_only = self.pairing.paired + chunk.records.len() == 1;
                self.pairing.only = is_only.then(|| chunk.records.clone());
            }
        }
        chunk.groups.clear();
        chunk.records.solutions.clear();
        let puzzles = self.pairing.paired + chunk.records.len();
        while self.pairing.paired < puzzles && self.at_hand()? > 0 {
            self.pair(chunk)?;
        }
        let has_surplus = taken != Taken::Some && self.at_hand()? > 0;
        if self.pairing.paired < puzzles || (has_surplus && self.pairing.only.is_none()) {
            return self.mismatch(puzzles);
        }
        let is_any = taken != Taken::Nothing || !chunk.records.is_empty();
        Ok(Taken::of(is_any, taken != Taken::Some && !has_surplus))
    }

    fn inputs(&self) -> &InputFiles {
        &self.puzzles
    }
}
