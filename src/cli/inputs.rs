//! The inputs of a run, as one list of records.

use super::console::Progress;
use super::summary::SHOWN;
use crate::jobs::{Puzzle, Puzzles};
use crate::pipeline::Taken;
use anyhow::{Result, bail};
use lanedoku_formats::read::{self, Chunk, Guard, InputList, ReadError, ReadOptions};
use lanedoku_formats::record::{Column, LineCounter, Records, Schema, Texts};
use std::path::PathBuf;
use std::sync::Arc;

/// A chunk of records on its way through a run.
#[derive(Default)]
pub(super) struct RecordChunk {
    pub records: Records,
    /// Each record's place among all, from 0, if the source numbers them.
    pub numbers: Vec<u64>,
    /// For `check --answers`: each record's answer.
    pub answers: Column,
    /// For `check --group-by` a column of `--answers`: each record's group.
    pub groups: Texts,
    /// How far the source had come, for the progress bar.
    pub position: u64,
    raw: Chunk,
    /// Set while `raw` is still to be parsed.
    guard: Option<Guard>,
}

impl RecordChunk {
    /// The puzzles for a job, without answers.
    pub fn puzzles<P: Puzzle>(&self) -> Puzzles<'_, P> {
        Puzzles { numbers: &self.numbers, ..Puzzles::new(P::all_in(&self.records.puzzles)) }
    }

    /// Whether the puzzles are ordinary 9x9 ones.
    pub fn is_ordinary(&self) -> bool {
        self.records.schema.notation.kind().is_ordinary()
    }

    /// Fills in the records, unless the source has done so.
    pub fn parse(&mut self) -> Result<(), ReadError> {
        let Some(guard) = self.guard.take() else { return Ok(()) };
        let parsed = self.raw.parse(&mut self.records);
        guard.verify().and(parsed)
    }
}

/// Where a run's records come from. It is called under a lock.
pub(super) trait RecordSource: Send {
    fn take(&mut self, size: usize, chunk: &mut RecordChunk) -> Result<Taken>;

    /// The last `position`, if it is known.
    fn total(&self) -> Option<u64>;

    /// The lines taken as headers so far.
    fn header_lines(&self) -> u64;
}

/// Files, one after the other.
pub(super) struct InputFiles<'a> {
    list: InputList,
    /// Whether columns go from Parquet to Parquet.
    is_typed: bool,
    progress: &'a Progress,
    /// The next record's number, if records are numbered. They are then parsed here, in order.
    next_number: Option<u64>,
    /// The columns that every input must have, and whether it must have that layout too.
    columns: Option<(Arc<Schema>, bool)>,
    bytes_before: u64,
    total: Option<u64>,
    header_lines: u64,
    /// For [`InputFiles::read`].
    lines: LineCounter,
    warnings: u64,
}

impl<'a> InputFiles<'a> {
    /// Opens the first input that has records. `paths` is not empty.
    pub fn open(paths: Vec<PathBuf>, options: ReadOptions, progress: &'a Progress) -> Result<InputFiles<'a>> {
        // A missing input is found before any is read.
        paths.iter().try_for_each(|path| read::size_of(path).map(drop))?;
        let list = InputList::open(&paths, &options)?;
        let sizes = list.waiting().map(read::size_of).collect::<Result<Vec<_>, _>>()?;
        let total = sizes.into_iter().chain([list.input().progress().1]).sum();
        let (next_number, columns) = (None, None);
        let mut inputs = InputFiles {
            list,
            is_typed: options.wanted.typed,
            progress,
            next_number,
            columns,
            bytes_before: 0,
            total,
            header_lines: 0,
            lines: LineCounter::default(),
            warnings: 0,
        };
        inputs.welcome();
        while inputs.list.input().is_exhausted() && inputs.open_next()? {}
        Ok(inputs)
    }

    pub fn schema(&self) -> Arc<Schema> {
        Arc::clone(self.list.input().schema())
    }

    pub fn number_records(&mut self) {
        self.next_number = Some(0);
    }

    /// Refuses a later input that has other columns than this one, or another layout.
    pub fn require_same_columns(&mut self, and_layout: bool) {
        self.columns = Some((self.schema(), and_layout));
    }

    /// Reads the next records on this thread, for a caller that does not pass the chunk to a command, and shows
    /// their warnings as a command would. Returns what makes their lines true, or `None` at the end.
    pub fn read(&mut self, chunk: &mut RecordChunk) -> Result<Option<u64>> {
        if self.take(2048, chunk)? == Taken::Nothing {
            return Ok(None);
        }
        chunk.parse()?;
        let (name, first_line) = (&chunk.records.schema.name, self.lines.first_line(&chunk.records));
        for (line, remark) in &chunk.records.remarks {
            self.warnings += 1;
            if self.warnings <= SHOWN {
                self.progress.say(&format!("{name}:{}: warning: {remark}", first_line + line));
            }
        }
        Ok(Some(first_line))
    }

    fn welcome(&mut self) {
        self.header_lines += self.list.input().schema().header_lines;
        self.list.input().notes().iter().for_each(|note| self.progress.say(note));
    }

    fn open_next(&mut self) -> Result<bool> {
        let consumed = self.list.input().progress().0;
        if !self.list.open_next()? {
            return Ok(false);
        }
        self.bytes_before += consumed;
        self.welcome();
        let next = self.list.input().schema();
        if let Some((first, and_layout)) = self.columns.as_ref().filter(|_| !self.list.input().is_exhausted())
            && !(if *and_layout { first.joins(next) } else { first.columns == next.columns })
        {
            let (name, first_name) = (&next.name, &first.name);
            if first.columns == next.columns {
                bail!("{name} is not laid out like {first_name}: choose one layout for the output with -f");
            }
            bail!(
                "{name} ({}) has other columns than {first_name} ({}), so one table cannot keep both: use -f lines",
                next.columns.join(", "),
                first.columns.join(", "),
            );
        }
        // Columns that go from Parquet to Parquet are copied as they are stored.
        if let Some((first, and_layout)) = self.columns.as_ref().filter(|_| !self.list.input().is_exhausted())
            && (*and_layout || self.is_typed)
            && first.stored != next.stored
        {
            let (name, first_name) = (&next.name, &first.name);
            bail!(
                "{name} has other column types than {first_name}, so Parquet cannot keep both: use -f jsonl"
            );
        }
        Ok(true)
    }
}

impl RecordSource for InputFiles<'_> {
    fn take(&mut self, size: usize, chunk: &mut RecordChunk) -> Result<Taken> {
        while !self.list.next_chunk(size, &mut chunk.raw)? {
            if !self.open_next()? {
                return Ok(Taken::Nothing);
            }
        }
        chunk.guard = Some(self.list.input().guard());
        chunk.position = self.bytes_before + self.list.input().progress().0;
        if let Some(next) = &mut self.next_number {
            chunk.parse()?;
            chunk.numbers.clear();
            chunk.numbers.extend((*next..).take(chunk.records.len()));
            *next += chunk.records.len() as u64;
        }
        Ok(Taken::of(true, self.list.input().is_exhausted() && self.list.waiting().len() == 0))
    }

    fn total(&self) -> Option<u64> {
        self.total
    }

    fn header_lines(&self) -> u64 {
        self.header_lines
    }
}
