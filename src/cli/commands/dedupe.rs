//! `lanedoku dedupe`

use crate::cli::console::{counted, thousands};
use crate::cli::files::create_output;
use crate::cli::flow::{Chunks, Done};
use crate::cli::inputs::InputFiles;
use crate::cli::options::{Common, format_of, hiding, one_of};
use crate::cli::results::{PUZZLE_FORMATS, Results};
use crate::cli::rows::RowWriter;
use crate::cli::session::{Session, Target};
use crate::cli::{Ended, as_they_came};
use crate::jobs::dedupe::{Classes, Classify, DedupeBy, Keys, Verdict};
use crate::jobs::{Columns, Holds, Rows, Value, Worker};
use crate::pipeline::lock;
use anyhow::{Result, anyhow, bail};
use lanedoku_core::any_grid::Notation;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::status::Status;
use lanedoku_formats::read::{ColumnRef, ReadOptions};
use lanedoku_formats::record::{Records, Schema};
use lanedoku_formats::write::{EncodedRows, Keep, Output, OutputFormat, ResultRow, RowEncoder, Style};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
#[command(mut_args(hiding(&["keep"])))]
pub(crate) struct Args {
    /// What must match: the exact text, the puzzle in any disguise, or its solution in any disguise. auto is puzzle, and for --against with 9x9 also solution
    #[arg(long, default_value = "auto", value_parser = one_of(&DedupeBy::ALL, DedupeBy::name))]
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

const RESULTS: Results = Results { command: "dedupe", verb: "compared", formats: PUZZLE_FORMATS };
const DROPPED: [(&str, Holds); 6] = [
    ("file", Holds::Text),
    ("line", Holds::Integer),
    ("puzzle", Holds::Puzzle),
    ("status", Holds::Word),
    ("twin_file", Holds::Text),
    ("twin_line", Holds::Integer),
];

pub(super) fn run(args: &Args) -> Result<Ended> {
    let Args { common, .. } = args;
    let session = Session::reading(common, &args.against, args.dropped.as_deref())?;
    let (mut inputs, encoder) = as_they_came::open(&session, common, &RESULTS, common.input.read_options())?;
    let classify = Classify::new(args.by, encoder.notation().kind(), !args.against.is_empty())?;
    let output = create_output(&common.output.output, &encoder, &inputs.schema().opening, 1)?;
    let dropped =
        args.dropped.as_deref().map(|path| Dropped::create(path, common, encoder.notation())).transpose()?;
    let mut target = Target { encoder, output, top: None };

    let (session, state, sizes) = (&session, &Mutex::new(State::default()), ChunkSizes::QUICK);
    let work = |worker: &mut Worker<'_>, out: &mut RowWriter<'_>| {
        let puzzles = &out.chunk.records.puzzles;
        let mut keys = match out.chunk.is_ordinary() {
            true => classify.keys(worker, &puzzles.grids)?,
            false => classify.keys(worker, &puzzles.any_grids)?,
        };
        puzzles.faults.iter().for_each(|&(at, _)| keys.classes[at] = Err(Status::Malformed));
        Ok(Done::InOrder(Box::new(move |first_line, out| lock(state).judge(session, &keys, first_line, out))))
    };
    let mut unclassed = 0;
    for path in &args.against {
        let mut known = open_against(session, common, path, &inputs)?;
        unclassed += Chunks { session, sizes, work: &work, encoder: &target.encoder }
            .run(&mut known, &mut |_, _| Ok(()))?
            .failures;
    }
    lock(state).begin_input(dropped);
    let mut summary = session.run(&RESULTS, &mut inputs, sizes, &work, &mut target)?;

    let State { mut dropped, duplicate, leaked, .. } = std::mem::take(&mut *lock(state));
    let kept = summary.tally.records() - summary.tally.failures - duplicate - leaked;
    summary.kinds = vec![("kept", kept), ("duplicate", duplicate), ("leaked", leaked)];
    summary.figures.extend(summary.kinds.iter().map(|&(word, count)| (word.into(), count.into())));
    let counts: Vec<_> =
        summary.kinds.iter().map(|(word, count)| format!("{} {word}", thousands(*count))).collect();
    summary.notes.push(counts.join(", "));
    summary.notes.extend(
        (unclassed > 0).then(|| format!("no class for {} of --against", counted(unclassed, "record"))),
    );
    if !args.against.is_empty() {
        summary.figure("against_failures", unclassed);
    }
    let mut outputs = vec![&mut target.output];
    outputs.extend(dropped.as_mut().map(|dropped| &mut dropped.output));
    // Nothing was compared with a record of `--against` that has no class, so a leak may have been missed.
    session.end(summary, &mut outputs).map(|ended| if unclassed > 0 { Ended::WithFailures } else { ended })
}

/// Opens a file of `--against`. It is read like the input if it has the column that `--column` names,
/// or cannot be read unaided.
fn open_against<'a>(
    session: &'a Session,
    common: &Common,
    path: &Path,
    inputs: &InputFiles<'_>,
) -> Result<InputFiles<'a>> {
    let open = |options| {
        let options = ReadOptions { any_kind: true, like: Some(inputs.schema()), ..options };
        InputFiles::open(vec![path.to_owned()], options, &session.progress)
    };
    let unaided = common.input.side_options();
    let named = common.input.column.as_ref().filter(|column| matches!(column, ColumnRef::Name(_)));
    // A pipe can be opened only once.
    if !path.is_file() && !path.is_dir() {
        let inputs = open(unaided)?;
        // Comparing another column than the one that is meant would hide every leak.
        let schema = inputs.schema();
        let place = named.and_then(|name| name.place_among(&schema.columns, schema.columns.len()));
        if let Some((name, _)) = named.zip(place).filter(|&(_, place)| place != schema.grids.puzzle.start) {
            bail!("{}: --column {name} does not apply to a pipe: save it as a file first", schema.name);
        }
        return Ok(inputs);
    }
    if named.is_some()
        && let Ok(inputs) = open(ReadOptions { column: named.cloned(), ..unaided.clone() })
    {
        return Ok(inputs);
    }
    open(unaided).or_else(|_| open(common.input.read_options()))
}

/// A record's place is its line, counted on through all the files.
#[derive(Default)]
struct State {
    classes: Classes,
    /// Each file's name, and the place of its line 0.
    files: Vec<(String, u64)>,
    next_place: u64,
    /// False while the records are those of `--against`.
    is_input: bool,
    dropped: Option<Dropped>,
    duplicate: u64,
    leaked: u64,
}

impl State {
    fn begin_input(&mut self, dropped: Option<Dropped>) {
        self.classes.begin_input(self.next_place);
        (self.dropped, self.is_input) = (dropped, true);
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
            [Value::Text(name), Value::count(place - base)]
        });
        let fields = [
            file,
            line,
            puzzle,
            Value::Word(if leaked { "leaked" } else { "duplicate" }),
            twin_file,
            twin_line,
        ];
        encoder.push(rows, ResultRow::new(&fields));
    }

    /// Writes the records of a chunk whose classes are new.
    fn judge(
        &mut self,
        session: &Session,
        keys: &Keys,
        first_line: u64,
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        let records = &out.chunk.records;
        let start = self.enter(records, first_line) + first_line;
        for at in 0..records.len() {
            let (puzzle, place) = (Value::of_record(&records.puzzles, at), start + records.lines[at]);
            let verdict = self.classes.judge(keys, at, place)?;
            let status = out.count(at, verdict.err().unwrap_or(Status::Ok));
            match verdict {
                _ if !self.is_input => {}
                Ok(Verdict::Duplicate(twin)) => self.list_dropped(puzzle, place, twin, false),
                Ok(Verdict::Leaked(twin)) => self.list_dropped(puzzle, place, twin, true),
                Ok(Verdict::Kept) | Err(_) => out.row(at, status, puzzle, &[]),
            }
        }
        if let Some(Dropped { output, rows, .. }) = &mut self.dropped {
            session.write(output, rows)?;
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
        let excel = common.output.excel && matches!(format, OutputFormat::Csv | OutputFormat::Tsv);
        let style = Style {
            excel,
            keep: Keep::None,
            columns: Vec::new(),
            per_page: None,
            paper: None,
            ..common.output.style(format)
        };
        let input = Schema { notation, ..Schema::default() };
        let encoder = RowEncoder::new(style, &Columns::new(Holds::Text, &DROPPED), &input)
            .map_err(|cause| anyhow!(cause))?;
        Ok(Dropped { output: create_output(path, &encoder, &[], 1)?, encoder, rows: EncodedRows::default() })
    }
}
