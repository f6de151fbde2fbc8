//! What every command does before and after its work.

use super::console::{self, Progress};
use super::feed::{Feed, Source};
use super::flow::{self, Job};
use super::options::{Common, OutputArgs, RunArgs};
use super::summary::Summary;
use super::{Ended, NoInput, signals};
use crate::engine::Cancel;
use crate::error::Error;
use crate::jobs::Worker;
use crate::read::ReadOptions;
use crate::record::Schema;
use crate::simd::SimdLevel;
use crate::threads::Threads;
use crate::write::{Compression, Destination, Format, Identity, Output, Rows, Shape};
use anyhow::{Result, bail};
use fearless_simd::Level;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

/// What a command's rows hold.
#[derive(Clone, Copy)]
pub(super) struct Results {
    /// The command, for messages.
    pub command: &'static str,
    /// The summary's first word.
    pub verb: &'static str,
    pub columns: &'static [&'static str],
    /// The formats that it can write, its default first.
    pub formats: &'static [Format],
}

/// For results whose row in `lines` is words, and for those whose row is a grid.
pub(super) const WORD_FORMATS: &[Format] = &[Format::Lines, Format::Csv, Format::Tsv, Format::Jsonl];
pub(super) const GRID_FORMATS: &[Format] =
    &[Format::Lines, Format::Csv, Format::Tsv, Format::Jsonl, Format::Grid, Format::Npy];
/// For those that make training data.
pub(super) const CORPUS_FORMATS: &[Format] =
    &[Format::Csv, Format::Lines, Format::Tsv, Format::Jsonl, Format::Grid, Format::Npy, Format::Hrm];

impl Results {
    /// The format to write, if the options fit this command.
    pub fn format(&self, args: &OutputArgs) -> Result<Format> {
        let format = args.asked_format()?.unwrap_or(self.formats[0]);
        if !self.formats.contains(&format) {
            let names: Vec<_> = self.formats.iter().map(|format| format.name()).collect();
            bail!("{} cannot write {}: -f takes {}", self.command, format.name(), names.join(", "));
        }
        if args.keep && !WORD_FORMATS.contains(&format) {
            bail!("{} has no room for --keep: use -f lines, csv, tsv or jsonl", format.name());
        }
        Ok(format)
    }

    /// How rows are written, for an input with this schema.
    pub fn shape(&self, args: &OutputArgs, format: Format, schema: &Schema) -> Shape {
        let blank = if format == Format::Golf { b'0' } else { args.blank.as_bytes()[0] };
        let mut shape = Shape::new(format, self.columns, args.keep.then_some(&schema.columns), blank);
        shape.drop_failed = args.drop_failed;
        shape
    }
}

/// One run of one command.
pub(super) struct Session {
    pub threads: Threads,
    pub cancel: Cancel,
    pub progress: Progress,
    pub level: Level,
    simd: SimdLevel,
    quiet: bool,
    report: Mutex<Option<Destination>>,
    rows_reach_terminal: bool,
    started: Instant,
}

impl Session {
    /// `reads` and `writes` are all the files that the command touches, but for the report.
    pub fn new(args: &RunArgs, reads: &[PathBuf], writes: &[&Path]) -> Result<Session> {
        let started = Instant::now();
        let level = args.simd.detect().ok_or(Error::Simd(args.simd))?;
        refuse_clashes(reads, writes.iter().copied().chain(args.report.as_deref()))?;
        Ok(Session {
            threads: Threads::new(args.threads.unwrap_or(0)),
            cancel: Cancel::following(Some(signals::cancel_flag())),
            progress: Progress::new(args.quiet),
            level,
            simd: args.simd,
            quiet: args.quiet,
            report: Mutex::new(args.report.as_deref().map(create_file).transpose()?),
            rows_reach_terminal: !args.quiet
                && writes.contains(&Path::new("-"))
                && io::stdout().is_terminal(),
            started,
        })
    }

    /// For a command that reads `INPUT`. The other files are those that its own options name.
    pub fn reading(common: &Common, also_reads: &[PathBuf], also_writes: Option<&Path>) -> Result<Session> {
        if common.input.inputs.is_empty() && io::stdin().is_terminal() {
            return Err(NoInput.into());
        }
        let reads = [common.input.paths(), also_reads.to_vec()].concat();
        let writes: Vec<&Path> = also_writes.into_iter().chain([&*common.output.output]).collect();
        Session::new(&common.run, &reads, &writes)
    }

    /// Opens `INPUT`, to be written in `format`.
    pub fn feed(&self, common: &Common, format: Format, mut options: ReadOptions) -> Result<Feed<'_>> {
        options.wanted.texts |= common.output.keep && !format.is_table();
        options.wanted.fields |= common.output.keep && format.is_table();
        let same_columns = options.wanted.fields;
        let mut feed = Feed::open(common.input.paths(), options, &self.progress)?;
        if same_columns {
            feed.require_same_columns(false);
        }
        Ok(feed)
    }

    pub fn worker(&self) -> Worker<'_> {
        Worker::new(self.level, &self.cancel, &self.threads)
    }

    pub fn write(&self, output: &mut Output, rows: &Rows) -> Result<()> {
        let mut write = || output.write(rows, &self.threads);
        Ok(if self.rows_reach_terminal { self.progress.aside(write) } else { write() }?)
    }

    /// Runs a job from a source to the end of its output, and returns the summary to add to.
    pub fn run(
        &self,
        results: &Results,
        source: &mut dyn Source,
        job: &impl Job,
        shape: &Shape,
        mut output: Output,
    ) -> Result<Summary> {
        let tally = flow::run(self, source, job, shape, Some(&mut output))?;
        self.complete([&mut output])?;
        Ok(Summary::new(results.verb, tally, source.header_lines()))
    }

    /// Finishes all the outputs, then gives them their names unless the run was interrupted meanwhile.
    pub fn complete<'a>(&self, outputs: impl IntoIterator<Item = &'a mut Output>) -> Result<()> {
        let mut outputs: Vec<_> = outputs.into_iter().collect();
        self.progress.clear();
        outputs.iter_mut().try_for_each(|output| output.finish(&self.threads))?;
        self.cancel.check()?;
        Ok(outputs.into_iter().try_for_each(Output::commit)?)
    }

    pub fn end(&self, summary: &Summary) -> Result<Ended> {
        let seconds = self.started.elapsed().as_secs_f64();
        let simd = if summary.scalar { "scalar" } else { self.simd.name() };
        if let Some(report) = &mut *crate::pipeline::lock(&self.report) {
            report.put(summary.report(seconds, self.threads.count(), simd).as_bytes())?;
        }
        if !self.quiet {
            console::say(&summary.line(seconds, self.threads.count(), simd));
            summary.lines.iter().for_each(|line| console::say(line));
        }
        Ok(if summary.tally.failures == 0 { Ended::Well } else { Ended::WithFailures })
    }
}

/// The whole run of a command that has no other files and no stages of its own.
pub(super) fn run_plain<J: Job>(
    common: &Common,
    results: &Results,
    job: &J,
    summarize: impl FnOnce(&mut Summary),
) -> Result<Ended> {
    let format = results.format(&common.output)?;
    let session = Session::reading(common, &[], None)?;
    let mut feed = session.feed(common, format, common.input.read_options())?;
    if J::NUMBERED {
        feed.number_records();
    }
    let shape = results.shape(&common.output, format, &feed.schema());
    let output = create_output(&common.output.output, &shape, &[], 1)?;
    let mut summary = session.run(results, &mut feed, job, &shape, output)?;
    summarize(&mut summary);
    session.end(&summary)
}

/// `own_opening` is for records as they came, and `group` for `hrm`: the rows of a puzzle and its copies.
pub(super) fn create_output(path: &Path, shape: &Shape, own_opening: &[u8], group: u64) -> Result<Output> {
    let output = match shape.format {
        Format::Hrm => Output::split(path, group)?,
        _ => Output::file(Destination::create(path)?, Compression::of(path), shape.opening(own_opening))?,
    };
    output.temporary_files().into_iter().for_each(signals::remove_on_abort);
    Ok(output)
}

/// A small file that is written at the end. Creating it first finds a bad path before any work is done.
pub(super) fn create_file(path: &Path) -> Result<Destination> {
    let destination = Destination::create(path)?;
    destination.temporary_file().into_iter().for_each(signals::remove_on_abort);
    Ok(destination)
}

/// Refuses to write a file that is also read, or written twice, and to read standard input twice.
pub(super) fn refuse_clashes<'a>(reads: &[PathBuf], writes: impl Iterator<Item = &'a Path>) -> Result<()> {
    if reads.iter().filter(|path| *path == Path::new("-")).count() > 1 {
        bail!("standard input can be read only once");
    }
    let mut taken: Vec<_> = reads.iter().map(|path| (Identity::of(path, false), "an input")).collect();
    for path in writes.flat_map(Output::files_at) {
        let identity = Identity::of(&path, true);
        if let Some((_, role)) = taken.iter().find(|(other, _)| identity.is_some() && *other == identity) {
            let name = if path == Path::new("-") { "standard output".into() } else { path.to_string_lossy() };
            bail!("{name} is also {role}: write to another file");
        }
        taken.push((identity, "another output"));
    }
    Ok(())
}
