//! The inputs of a run, as one list of records.

use super::console::Progress;
use super::summary::Tally;
use crate::pipeline::Taken;
use anyhow::{Result, bail, ensure};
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
    /// For `check --group-by` a column of `--answers`: each record's group.
    pub groups: Texts,
    /// How far the source had come, for the progress bar.
    pub position: u64,
    raw: Chunk,
    /// Set while `raw` is still to be parsed.
    guard: Option<Guard>,
    /// The columns to give the records, if they are not their own.
    union: Option<Arc<Schema>>,
}

impl RecordChunk {
    /// The answers or solutions that were read for the records, if any were.
    #[inline(always)]
    pub fn answers(&self) -> Option<&Column> {
        Some(&self.records.solutions).filter(|column| !column.is_empty())
    }

    /// Fills in the records, unless the source has done so.
    pub fn parse(&mut self) -> Result<(), ReadError> {
        let Some(guard) = self.guard.take() else { return Ok(()) };
        let parsed = self.raw.parse(&mut self.records);
        self.union.iter().filter(|_| parsed.is_ok()).for_each(|union| self.records.widen(union));
        guard.verify().and(parsed)
    }
}

/// Where a run's records come from. It is called under a lock.
pub(super) trait RecordSource: Send {
    fn take(&mut self, size: usize, chunk: &mut RecordChunk) -> Result<Taken>;

    /// The files that it reads.
    fn inputs(&self) -> &InputFiles;
}

/// What several inputs must share for their records to fit into one output.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alike {
    /// Their columns, if any has more than those of its grids.
    OtherColumns,
    Columns,
    /// Their columns and their layout.
    Layout,
}

/// Files, one after the other.
pub(super) struct InputFiles {
    list: InputList,
    /// Whether columns go from Parquet to Parquet.
    is_typed: bool,
    progress: Arc<Progress>,
    /// The next record's number, if records are numbered. They are then parsed here, in order.
    pub next_number: Option<u64>,
    /// The input that later ones must be like, and in what.
    columns: Option<(Arc<Schema>, Alike)>,
    /// If the inputs differ in their columns: the present one, as if it had those of all.
    union: Option<Arc<Schema>>,
    /// Whether any input is known to have solutions.
    pub has_solutions: bool,
    bytes_before: u64,
    /// The last position for the progress bar, if it is known.
    pub total: Option<u64>,
    /// The lines taken as headers so far.
    pub header_lines: u64,
    /// For [`InputFiles::read`].
    lines: LineCounter,
    remarks: Tally,
}

impl InputFiles {
    /// Opens the first input that has records. `paths` is not empty.
    pub fn open(paths: Vec<PathBuf>, options: ReadOptions, progress: &Arc<Progress>) -> Result<InputFiles> {
        // A missing input is found before any is read.
        paths.iter().try_for_each(|path| read::size_of(path).map(drop))?;
        let list = InputList::open(&paths, &options)?;
        let sizes = list.waiting().map(read::size_of).collect::<Result<Vec<_>, _>>()?;
        let total = sizes.into_iter().chain([list.input().progress().1]).sum();
        let mut inputs = InputFiles {
            list,
            is_typed: options.wanted.typed,
            progress: Arc::clone(progress),
            next_number: None,
            columns: None,
            union: None,
            has_solutions: false,
            bytes_before: 0,
            total,
            header_lines: 0,
            lines: LineCounter::default(),
            remarks: Tally::default(),
        };
        inputs.welcome();
        while inputs.list.input().is_exhausted() && inputs.open_next()? {}
        Ok(inputs)
    }

    /// As [`InputFiles::open`], but if the files differ in their columns, each record gets those of all.
    pub fn open_united(
        paths: Vec<PathBuf>,
        mut options: ReadOptions,
        progress: &Arc<Progress>,
    ) -> Result<InputFiles> {
        let mut schemas = Vec::new();
        // A pipe can be opened only once.
        for path in paths.iter().filter(|path| paths.len() > 1 && (path.is_file() || path.is_dir())) {
            let list = InputList::open(std::slice::from_ref(path), &options);
            schemas.extend(list.ok().map(|list| Arc::clone(list.input().schema())));
        }
        let are_alike = schemas.windows(2).all(|two| two[0].columns == two[1].columns);
        options.wanted.typed &= are_alike;
        let has_fields = options.wanted.fields;
        let mut inputs = InputFiles::open(paths, options, progress)?;
        inputs.has_solutions = schemas.iter().any(|schema| schema.has_solution);
        if !has_fields {
            return Ok(inputs);
        } else if are_alike || !schemas.iter().any(|schema| schema.has_other_columns()) {
            inputs.require(Alike::OtherColumns);
        } else {
            schemas.insert(0, inputs.schema());
            let names: Vec<_> = schemas.iter().flat_map(|schema| schema.other_columns()).collect();
            inputs.union = Some(Arc::new(inputs.schema().with_other_columns(&names)));
        }
        Ok(inputs)
    }

    pub fn schema(&self) -> Arc<Schema> {
        Arc::clone(self.union.as_ref().unwrap_or(self.list.input().schema()))
    }

    /// Refuses a later input that is not like this one.
    pub fn require(&mut self, alike: Alike) {
        self.columns = Some((self.schema(), alike));
    }

    /// Reads the next records on this thread, and shows their warnings.
    /// Returns the line on which the chunk starts, or `None` at the end.
    pub fn read(&mut self, chunk: &mut RecordChunk) -> Result<Option<u64>> {
        if self.take(2048, chunk)? == Taken::Nothing {
            return Ok(None);
        }
        chunk.parse()?;
        let first_line = self.lines.first_line(&chunk.records);
        self.remarks.absorb(Tally::of_remarks(&chunk.records), &self.progress, &chunk.records, first_line);
        Ok(Some(first_line))
    }

    fn welcome(&mut self) {
        self.header_lines += self.list.input().schema().header_lines;
        let name = &self.list.input().schema().name;
        for note in self.list.input().notes() {
            let warning = note.strip_prefix(&format!("{name}: ")).unwrap_or(note);
            self.progress.warn(Some(name), warning);
        }
    }

    fn open_next(&mut self) -> Result<bool> {
        let consumed = self.list.input().progress().0;
        if !self.list.open_next()? {
            return Ok(false);
        }
        self.bytes_before += consumed;
        self.welcome();
        let (next, name) = (self.list.input().schema(), &self.list.input().schema().name);
        if let Some(union) = &mut self.union {
            let names: Vec<_> = union.other_columns().collect();
            if let Some(lost) = next.other_columns().find(|column| !names.contains(column)) {
                bail!(
                    "{name}: the column {lost} would be lost: give this input first, or choose with --columns"
                );
            }
            *union = Arc::new(next.with_other_columns(&names));
        }
        let Some((first, alike)) = self.columns.as_ref().filter(|_| !self.list.input().is_exhausted()) else {
            return Ok(true);
        };
        let first_name = &first.name;
        let may_differ = match alike {
            Alike::OtherColumns => !first.has_other_columns() && !next.has_other_columns(),
            Alike::Columns => false,
            Alike::Layout => first.joins(next),
        };
        ensure!(
            may_differ || first.columns == next.columns,
            "{name} ({}) has other columns than {first_name} ({}), or another order, so one table cannot keep both: \
             first join the files with `convert`, or use -f lines{}",
            next.columns.join(", "),
            first.columns.join(", "),
            if *alike == Alike::OtherColumns { ", or --columns puzzle" } else { "" },
        );
        ensure!(
            *alike != Alike::Layout || first.joins(next),
            "{name} is not laid out like {first_name}: write a format that is not the first one's, such as -f lines or -f parquet"
        );
        // Columns that go from Parquet to Parquet are copied as they are stored.
        let [ours, theirs] = [&first.stored, &next.stored].map(|it| it.as_ref().map(|it| &it.columns));
        ensure!(
            ours == theirs || !(*alike == Alike::Layout || self.is_typed),
            "{name} has other column types than {first_name}, so Parquet cannot keep both: use -f jsonl"
        );
        Ok(true)
    }
}

impl RecordSource for InputFiles {
    fn take(&mut self, size: usize, chunk: &mut RecordChunk) -> Result<Taken> {
        while !self.list.next_chunk(size, &mut chunk.raw)? {
            if !self.open_next()? {
                return Ok(Taken::Nothing);
            }
        }
        chunk.guard = Some(self.list.input().guard());
        chunk.union.clone_from(&self.union);
        chunk.position = self.bytes_before + self.list.input().progress().0;
        if let Some(next) = &mut self.next_number {
            chunk.parse()?;
            chunk.numbers.clear();
            chunk.numbers.extend((*next..).take(chunk.records.len()));
            *next += chunk.records.len() as u64;
        }
        Ok(Taken::of(true, self.list.input().is_exhausted() && self.list.waiting().len() == 0))
    }

    fn inputs(&self) -> &InputFiles {
        self
    }
}
