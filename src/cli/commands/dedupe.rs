//! `lanedoku dedupe`

use crate::cli::console::counted;
use crate::cli::files::create_output;
use crate::cli::gpu::GpuArgs;
use crate::cli::inputs::InputFiles;
use crate::cli::options::{Common, format_of, hiding, one_of};
use crate::cli::results::{PUZZLE_FORMATS, Results};
use crate::cli::rows::RowWriter;
use crate::cli::session::Session;
use crate::cli::summary::{self, Summary};
use crate::cli::{Ended, opening};
use crate::jobs::dedupe::{Classes, Classify, DedupeBy, Keys, Verdict};
use crate::jobs::{Columns, Holds, Rows, Value, Worker};
use anyhow::{Result, anyhow, bail};
use lanedoku_core::any_grid::Notation;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::status::Status;
use lanedoku_formats::read::{ColumnRef, ReadOptions};
use lanedoku_formats::record::Schema;
use lanedoku_formats::write::{EncodedRows, Output, OutputFormat, ResultRow, RowEncoder, Style};
use std::path::{Path, PathBuf};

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
    let writes = Vec::from_iter(args.dropped.as_deref().into_iter().chain([&*common.output.output]));
    let session =
        Session::new(&common.run, GpuArgs::NONE, &common.input.paths_with(&args.against)?, &writes)?;
    let (mut inputs, encoder) =
        opening::as_they_came(&session, common, &RESULTS, common.input.read_options())?;
    let classify = Classify::new(args.by, encoder.notation().kind(), !args.against.is_empty())?;
    let mut output = create_output(&common.output.output, &encoder, &inputs.schema().opening, 1)?;
    let mut dropped =
        args.dropped.as_deref().map(|path| create_list(path, common, encoder.notation())).transpose()?;

    let work = |worker: &mut Worker, out: &mut RowWriter| {
        let puzzles = &out.chunk.records.puzzles;
        let mut keys = match out.chunk.is_ordinary() {
            true => classify.keys(worker, &puzzles.grids)?,
            false => classify.keys(worker, &puzzles.any_grids)?,
        };
        puzzles.faults.iter().for_each(|&(at, _)| keys.classes[at] = Err(Status::Malformed));
        Ok(keys)
    };
    let (mut twins, mut unclassed) = (Twins::default(), 0);
    for path in &args.against {
        let mut known = open_against(&session, common, path, &inputs)?;
        let note = |keys, out: &mut RowWriter| twins.judge(&keys, out).map(drop);
        unclassed += session.pass(&mut known, ChunkSizes::QUICK, &encoder, work, note)?.failures;
    }
    twins.classes.begin_input(twins.next_place);
    let (mut duplicate, mut leaked) = (0, 0);
    let tally = session.pass(&mut inputs, ChunkSizes::QUICK, &encoder, work, |keys, out| {
        let (records, mut listed) = (&out.chunk.records, EncodedRows::default());
        let (start, verdicts) = twins.judge(&keys, out)?;
        for (at, verdict) in verdicts.into_iter().enumerate() {
            let puzzle = Value::of_record(&records.puzzles, at);
            let (twin, word, count) = match verdict {
                Ok(Verdict::Duplicate(twin)) => (twin, "duplicate", &mut duplicate),
                Ok(Verdict::Leaked(twin)) => (twin, "leaked", &mut leaked),
                Ok(Verdict::Kept) | Err(_) => {
                    out.row(at, verdict.err().unwrap_or(Status::Ok), puzzle, &[]);
                    continue;
                }
            };
            *count += 1;
            if let Some((_, encoder)) = &dropped {
                let [file, line] = twins.source(start + records.lines[at]);
                let [twin_file, twin_line] = twins.source(twin);
                let fields = [file, line, puzzle, Value::Word(word), twin_file, twin_line];
                encoder.push(&mut listed, ResultRow::new(&fields));
            }
        }
        dropped.iter_mut().try_for_each(|(list, _)| session.write(list, &listed))?;
        session.write(&mut output, &out.pending.rows)
    })?;

    let kept = tally.records() - tally.failures - duplicate - leaked;
    let mut summary = Summary::new(RESULTS.verb, tally);
    summary.kinds = vec![("kept", kept), ("duplicate", duplicate), ("leaked", leaked)];
    summary.figures.extend(summary.kinds.iter().map(|&(word, count)| (word.into(), count.into())));
    summary.notes.push(summary::listed(summary.kinds.iter().copied()));
    summary.notes.extend(
        (unclassed > 0).then(|| format!("no class for {} of --against", counted(unclassed, "record"))),
    );
    if !args.against.is_empty() {
        summary.figure("against_failures", unclassed);
    }
    let mut outputs = vec![&mut output];
    outputs.extend(dropped.as_mut().map(|(list, _)| list));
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
        let options = ReadOptions { like: Some(inputs.schema()), ..options };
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

/// The classes seen so far. A record's place is its line, counted on through all the files.
#[derive(Default)]
struct Twins {
    classes: Classes,
    /// Each file's name, and the place of its line 0.
    files: Vec<(String, u64)>,
    next_place: u64,
}

impl Twins {
    /// Counts the records of the next chunk. Returns the place of its line 0, and the verdicts.
    fn judge(&mut self, keys: &Keys, out: &mut RowWriter) -> Result<(u64, Vec<Result<Verdict, Status>>)> {
        let records = &out.chunk.records;
        if records.opens_input {
            self.files.push((records.schema.name.clone(), self.next_place));
        }
        let start = self.files.last().map_or(0, |file| file.1) + out.pending.first_line;
        self.next_place = start + records.lines_spanned + 1;
        let verdicts = self.classes.judge(keys, records.lines.iter().map(|line| start + line))?;
        for (at, verdict) in verdicts.iter().enumerate() {
            out.count(at, verdict.err().unwrap_or(Status::Ok));
        }
        Ok((start, verdicts))
    }

    /// The file and the line of a place.
    fn source(&self, place: u64) -> [Value<'_>; 2] {
        let (name, base) = &self.files[self.files.partition_point(|file| file.1 <= place) - 1];
        [Value::Text(name), Value::count(place - base)]
    }
}

/// The list of `--dropped`.
fn create_list(path: &Path, common: &Common, notation: Notation) -> Result<(Output, RowEncoder)> {
    let format = format_of(path).map(|format| format.unwrap_or(OutputFormat::Csv));
    let Some(format) = format.ok().filter(|format| format.is_table()) else {
        bail!("--dropped writes a table: name a .csv, .tsv, .jsonl, .parquet or .npz file");
    };
    let excel = common.output.excel && matches!(format, OutputFormat::Csv | OutputFormat::Tsv);
    let Style { blank, verbatim, .. } = common.output.style(format);
    let style = Style { blank, excel, verbatim, ..Style::of(format) };
    let input = Schema { notation, ..Schema::default() };
    let encoder = RowEncoder::new(style, &Columns::new(Holds::Text, &DROPPED), &input)
        .map_err(|cause| anyhow!(cause))?;
    Ok((create_output(path, &encoder, &[], 1)?, encoder))
}
