//! `lanedoku dedupe`

use crate::cli::{Common, Ended, InputFiles, Results, Session, counted, one_of, opening, summary::listed};
use crate::cli::{results::PUZZLE_FORMATS, rows::RowWriter};
use crate::jobs::dedupe::{Classes, Classify, Forms, Keys, Verdicts};
use crate::jobs::{Columns, Holds, Rows, Value};
use crate::{ColumnRef, DedupeBy, Notation, OutputFormat, Status, Verdict};
use anyhow::{Error, Result, anyhow, bail};
use lanedoku_formats::read::ReadOptions;
use lanedoku_formats::record::Schema;
use lanedoku_formats::write::{EncodedRows, ResultRow, RowEncoder, Style};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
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
    /// The column of solutions, by which a puzzle with several is compared [default: recognised from the content]
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<ColumnRef>,
    /// Only write each record's form, where the input is one shard of a cluster's run
    #[arg(long, hide = true)]
    forms: bool,
    #[command(flatten)]
    common: Common,
}

const RESULTS: Results = Results { command: "dedupe", formats: PUZZLE_FORMATS, lacks: &["keep", "gpu"] };

pub(super) fn run(args @ Args { common, against, .. }: &Args, words: &[OsString]) -> Result<Ended> {
    common.input.refuse_spill_of_against(words)?;
    let mut options = common.input.with_solutions(&args.answer_column);
    options.wanted.solutions =
        args.by == DedupeBy::Solution || (args.by == DedupeBy::Auto && !against.is_empty());
    if args.forms {
        let (job, style) = (Forms(args.by), RESULTS.style(&common.output)?);
        let (mut session, mut inputs, encoder) = opening::begin(common, &[], style, &job, options)?;
        session.pass(&mut inputs, &job, &encoder, |session, out, ()| session.write(&out.pending.rows))?;
        return session.end("compared");
    }
    let writes = Vec::from_iter(args.dropped.as_deref().into_iter().chain([&*common.output.output]));
    let mut session = Session::new(&common.run, &common.input.paths_with(against)?, &writes)?;
    let (mut inputs, encoder) = opening::as_they_came(&session, common, &RESULTS, options.clone())?;
    let job = Classify::new(args.by, encoder.notation().kind(), !against.is_empty())?;
    session.create(&common.output.output, &encoder, &inputs.schema().opening, 1)?;
    let list =
        args.dropped.as_deref().map(|path| list_encoder(path, common, encoder.notation())).transpose()?;
    args.dropped.iter().zip(&list).try_for_each(|(path, list)| session.create(path, list, &[], 1))?;

    let mut twins = Twins::default();
    for path in against {
        let mut known = open_against(&session, common, path, &inputs, &options)?;
        session.pass(&mut known, &job, &encoder, |_, out, keys| twins.judge(out, &keys, false).map(drop))?;
        // Nothing is compared with a record that has no class, so a leak may be missed.
        session.summary.passed_over += std::mem::take(&mut session.summary.tally).failures;
    }
    let (mut duplicate, mut leaked) = (0, 0);
    session.pass(&mut inputs, &job, &encoder, |session, out, keys| {
        let (records, mut dropped) = (&out.chunk.records, EncodedRows::default());
        let (start, verdicts) = twins.judge(out, &keys, true)?;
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
            if let Some(list) = &list {
                let [file, line] = twins.source(start + records.lines[at]);
                let [twin_file, twin_line] = twins.source(twin);
                let fields = [file, line, puzzle, Value::Word(word), twin_file, twin_line];
                list.push(&mut dropped, ResultRow::new(&fields));
            }
        }
        list.iter().try_for_each(|_| session.write_to(1, &dropped))?;
        session.write(&out.pending.rows)
    })?;

    if let ambiguous @ 1.. = twins.classes.ambiguous {
        let puzzles = counted(ambiguous, "puzzle");
        let cause = "with several solutions and none stored, so only equivalent puzzles count as leaks";
        session.progress.warn(None, &format!("--against has {puzzles} {cause}"));
    }
    let (unclassed, summary) = (session.summary.passed_over, &mut session.summary);
    let kept = summary.tally.records() - summary.tally.failures - duplicate - leaked;
    let kinds = [("kept", kept), ("duplicate", duplicate), ("leaked", leaked)];
    let statuses = kinds.into_iter().chain(summary.tally.statuses(|status| status != Status::Ok));
    summary.figure("statuses", serde_json::Value::from_iter(statuses));
    kinds.into_iter().for_each(|(word, count)| summary.figure(word, count));
    summary.note(listed(kinds));
    if unclassed > 0 {
        summary.note(format!("no class for {} of --against", counted(unclassed, "record")));
    }
    if !against.is_empty() {
        summary.figure("against_failures", unclassed);
    }
    session.end("compared")
}

/// Opens a file of `--against`. The columns that are named for the input apply if it has them, and all the input's
/// `options` if it cannot be read unaided.
fn open_against(
    session: &Session,
    common: &Common,
    path: &Path,
    inputs: &InputFiles,
    options: &ReadOptions,
) -> Result<InputFiles> {
    let open = |options| {
        let options = ReadOptions { like: Some(inputs.schema()), ..options };
        InputFiles::open(vec![path.to_owned()], options, &session.progress)
    };
    let unaided = ReadOptions { wanted: options.wanted, ..common.input.side_options() };
    let name_of = |column: &Option<ColumnRef>| column.clone().filter(|it| matches!(it, ColumnRef::Name(_)));
    let (column, answer_column) = (name_of(&options.column), name_of(&options.answer_column));
    // A pipe can be opened only once.
    if !path.is_file() && !path.is_dir() {
        let inputs = open(ReadOptions { answer_column, ..unaided })?;
        // Comparing another column than the one that is meant would hide every leak.
        let schema = inputs.schema();
        let place = column.as_ref().and_then(|name| name.place_among(&schema.columns, schema.columns.len()));
        if let Some((name, _)) = column.zip(place).filter(|&(_, place)| place != schema.grids.puzzle.start) {
            bail!("{}: --column {name} does not apply to a pipe: save it as a file first", schema.name);
        }
        return Ok(inputs);
    }
    let then_without = |name: &Option<ColumnRef>| name.clone().map(Some).into_iter().chain([None]);
    let opened = then_without(&column).find_map(|column| {
        then_without(&answer_column).find_map(|answer_column| {
            open(ReadOptions { column: column.clone(), answer_column, ..unaided.clone() }).ok()
        })
    });
    let advice = "; if the option does not fit INPUT too, `lanedoku convert` this file with it first";
    opened.map_or_else(|| open(options.clone()), Ok).map_err(|error| match error.to_string() {
        cause if cause.contains("choose one with --") => anyhow!("{cause}{advice}"),
        _ => error,
    })
}

/// The classes seen so far. A record's place is its line, counted on through all the files.
#[derive(Default)]
struct Twins {
    classes: Classes,
    /// Each file's name, and the place of its line 0.
    files: Vec<(String, u64)>,
    end: u64,
}

impl Twins {
    /// Gives the place at which the next chunk starts, and its verdicts.
    fn judge(&mut self, out: &RowWriter<Classify>, keys: &Keys, is_input: bool) -> Result<(u64, Verdicts)> {
        let records = &out.chunk.records;
        if records.opens_input {
            self.files.push((records.schema.name.clone(), self.end));
        }
        let start = self.files.last().map_or(0, |file| file.1) + out.pending.first_line;
        self.end = start + records.lines_spanned + 1;
        Ok((start, self.classes.judge(keys, is_input, records.lines.iter().map(|line| start + line))?))
    }

    /// The file and the line of a place.
    fn source(&self, place: u64) -> [Value<'_>; 2] {
        let (name, base) = &self.files[self.files.partition_point(|file| file.1 <= place) - 1];
        [Value::Text(name), Value::count(place - base)]
    }
}

/// How the list of `--dropped` is written. It is the second output.
fn list_encoder(path: &Path, common: &Common, notation: Notation) -> Result<RowEncoder> {
    use Holds::{Integer, Puzzle, Text, Word};
    let format = OutputFormat::of_file(path).map(|format| format.unwrap_or(OutputFormat::Csv));
    let Some(format) = format.ok().filter(|format| format.is_table()) else {
        bail!("--dropped writes a table: name a .csv, .tsv, .jsonl, .parquet or .npz file");
    };
    let Style { blank, verbatim, excel, .. } = common.output.style(format);
    let excel = excel && matches!(format, OutputFormat::Csv | OutputFormat::Tsv);
    let style = Style { blank, excel, verbatim, ..Style::of(format) };
    let own = Columns::new(Text, &[("file", Text), ("line", Integer), ("puzzle", Puzzle), ("status", Word)]);
    let columns = own.and(true, &[("twin_file", Text), ("twin_line", Integer)]);
    RowEncoder::new(style, &columns, &Schema { notation, ..Schema::default() }).map_err(Error::msg)
}
