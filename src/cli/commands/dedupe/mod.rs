//! `lanedoku dedupe`

mod layout;

use super::as_read;
use crate::cli::Ended;
use crate::cli::console::{counted, thousands};
use crate::cli::files::create_output;
use crate::cli::flow::{self, RecordCommand, RowWriter};
use crate::cli::inputs::{RecordChunk, RecordSource};
use crate::cli::options::{Common, format_of, one_of};
use crate::cli::results::{GRID_FORMATS, ResultTable};
use crate::cli::session::Session;
use crate::cli::summary::Summary;
use crate::jobs::dedupe::{Classes, Classify, DedupeBy, Key, Verdict};
use crate::jobs::{Job, Worker};
use crate::pipeline::lock;
use anyhow::{Result, bail};
use lanedoku_core::any_grid::{AnyGrid, Notation};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::grid::Grid;
use lanedoku_core::status::Status;
use lanedoku_formats::record::Records;
use lanedoku_formats::write::{EncodedRows, Output, OutputFormat, ResultRow, RowEncoder, Value};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What must match: the exact text, the puzzle in any disguise, or its solution in any disguise
    #[arg(long, default_value = "puzzle", value_parser = one_of(&DedupeBy::ALL, DedupeBy::name))]
    by: DedupeBy,
    /// Also drop the puzzles that occur in this file; may be given several times
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
    /// List each dropped record with the file and line of the one that it repeats, as CSV, .tsv or .jsonl
    #[arg(long, value_name = "FILE")]
    dropped: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

const RESULTS: ResultTable =
    ResultTable { command: "dedupe", verb: "compared", columns: &[], formats: GRID_FORMATS };
const DROPPED: [&str; 6] = ["file", "line", "puzzle", "status", "twin_file", "twin_line"];

pub(super) fn run(args: &Args) -> Result<Ended> {
    let Args { common, .. } = args;
    let session = Session::reading(common, &args.against, args.dropped.as_deref())?;
    let (mut inputs, encoder) = layout::open(&session, common)?;
    let mut output = create_output(&common.output.output, &encoder, &inputs.schema().opening, 1)?;
    let dropped =
        args.dropped.as_deref().map(|path| Dropped::create(path, common, encoder.notation)).transpose()?;

    let mut job =
        Dedupe { job: Classify(args.by), session: &session, learning: true, state: Mutex::default() };
    let mut unclassed = 0;
    for path in &args.against {
        let mut known = layout::open_against(&session, common, path, &inputs)?;
        unclassed += flow::run(&session, &mut known, &job, &encoder, None)?.failures;
    }
    job.learning = false;
    lock(&job.state).begin_input(dropped);
    let tally = flow::run(&session, &mut inputs, &job, &encoder, Some(&mut output))?;

    let State { mut dropped, duplicate, leaked, .. } = std::mem::take(&mut *lock(&job.state));
    let kept = tally.records() - tally.failures - duplicate - leaked;
    let mut summary = Summary::new(RESULTS.verb, tally, inputs.header_lines());
    summary.kinds = vec![("kept", kept), ("duplicate", duplicate), ("leaked", leaked)];
    summary.figures.extend(summary.kinds.iter().map(|&(word, count)| (word.into(), count.into())));
    let counts: Vec<_> =
        summary.kinds.iter().map(|(word, count)| format!("{} {word}", thousands(*count))).collect();
    summary.notes.push(counts.join(", "));
    let kind =
        if args.by == DedupeBy::Solution { encoder.notation.of_solutions() } else { encoder.notation }.kind();
    if args.by != DedupeBy::Text && !kind.has_minlex() {
        summary.notes.push(format!("{kind} grids are compared by their text alone"));
    }
    summary.notes.extend(
        (unclassed > 0).then(|| format!("no class for {} of --against", counted(unclassed, "record"))),
    );
    if !args.against.is_empty() {
        summary.figure("against_failures", unclassed);
    }
    let mut outputs = vec![&mut output];
    outputs.extend(dropped.as_mut().map(|dropped| &mut dropped.output));
    // Nothing was compared with a record of `--against` that has no class, so a leak may have been missed.
    session.end(&summary, &mut outputs).map(|ended| if unclassed > 0 { Ended::WithFailures } else { ended })
}

struct Dedupe<'a> {
    job: Classify,
    session: &'a Session,
    /// Whether the records are those of `--against`.
    learning: bool,
    state: Mutex<State>,
}

/// A record's place is its line, counted on through all the files.
#[derive(Default)]
struct State {
    classes: Classes,
    /// Each file's name, and the place of its line 0.
    files: Vec<(String, u64)>,
    next_place: u64,
    dropped: Option<Dropped>,
    duplicate: u64,
    leaked: u64,
}

impl State {
    fn begin_input(&mut self, dropped: Option<Dropped>) {
        self.classes.begin_input(self.next_place);
        self.dropped = dropped;
    }

    /// The place of line 0 of the file that these records are from.
    fn enter(&mut self, records: &Records, first_line: u64) -> u64 {
        if records.opens_input {
            self.files.push((records.schema.name.clone(), self.next_place));
        }
        let base = self.files.last().map_or(0, |file| file.1);
        self.next_place = base + first_line + records.lines_spanned + 1;
        base
    }

    fn list_dropped(&mut self, puzzle: Value<'_>, place: u64, twin: u64, leaked: bool) {
        *if leaked { &mut self.leaked } else { &mut self.duplicate } += 1;
        let Some(Dropped { encoder, rows, .. }) = &mut self.dropped else { return };
        let [[file, line], [twin_file, twin_line]] = [place, twin].map(|place| {
            let (name, base) = &self.files[self.files.partition_point(|file| file.1 <= place) - 1];
            [Value::Text(name), Value::Number(place - base)]
        });
        let fields = [
            file,
            line,
            puzzle,
            Value::Text(if leaked { "leaked" } else { "duplicate" }),
            twin_file,
            twin_line,
        ];
        encoder.push(rows, ResultRow { origin: None, status: Status::Ok, line: puzzle, fields: &fields });
    }
}

impl RecordCommand for Dedupe<'_> {
    type Scratch = Vec<Result<Key, Status>>;

    fn chunk_sizes(&self) -> ChunkSizes {
        <Classify as Job>::chunk_sizes(&self.job)
    }

    fn work(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        classes: &mut Self::Scratch,
        _: &mut RowWriter<'_>,
    ) -> Result<()> {
        let puzzles = &chunk.records.puzzles;
        if chunk.is_ordinary() {
            self.job.run(worker, chunk.puzzles::<Grid>(), classes)?;
        } else {
            self.job.run(worker, chunk.puzzles::<AnyGrid>(), classes)?;
        }
        puzzles.faults.iter().for_each(|&(at, _)| classes[at] = Err(Status::Malformed));
        Ok(())
    }

    fn in_order(&self, first_line: u64, classes: &mut Self::Scratch, out: &mut RowWriter<'_>) -> Result<()> {
        let (state, records) = (&mut *lock(&self.state), out.records);
        let start = state.enter(records, first_line) + first_line;
        for at in 0..classes.len() {
            let (puzzle, place) = (as_read(&records.puzzles, at), start + records.lines[at]);
            let verdict = state.classes.judge(classes, at, place)?;
            let status = out.count(at, verdict.err().unwrap_or(Status::Ok));
            match verdict {
                _ if self.learning => {}
                Ok(Verdict::Duplicate(twin)) => state.list_dropped(puzzle, place, twin, false),
                Ok(Verdict::Leaked(twin)) => state.list_dropped(puzzle, place, twin, true),
                Ok(Verdict::Kept) | Err(_) => out.row(at, status, puzzle, &[]),
            }
        }
        if let Some(Dropped { output, rows, .. }) = &mut state.dropped {
            self.session.write(output, rows)?;
            rows.clear();
        }
        Ok(())
    }
}

/// The list of `--dropped`.
struct Dropped {
    output: Output,
    encoder: RowEncoder,
    rows: EncodedRows,
}

impl Dropped {
    fn create(path: &Path, common: &Common, notation: Notation) -> Result<Dropped> {
        let format = format_of(path).map(|format| format.unwrap_or(OutputFormat::Csv));
        let Some(format) = format.ok().filter(|format| format.is_table()) else {
            bail!("--dropped writes a table: name a .csv, .tsv, .jsonl, .parquet or .npz file");
        };
        let mut encoder = RowEncoder::new(format, &DROPPED, None, common.output.blank.as_bytes()[0]);
        encoder.excel = common.output.excel;
        encoder.notation = notation;
        Ok(Dropped { output: create_output(path, &encoder, &[], 1)?, encoder, rows: EncodedRows::default() })
    }
}
