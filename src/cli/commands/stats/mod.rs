//! `lanedoku stats`

mod chart;
mod report;

use crate::cli::groups::{GroupColumn, in_order};
use crate::cli::{Ended, InputArgs, InputFiles, RunArgs, Session, count, options::WorkArgs, outputs, sample};
use crate::jobs::Job;
use crate::jobs::stats::{Counter, Describe};
use crate::{ColumnRef, OutputFormat};
use anyhow::{Error, Result, bail, ensure};
use lanedoku_formats::write::{RowEncoder, Style};
use report::Report;
use std::collections::HashMap;
use std::path::PathBuf;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Also count the full ratings and the hardest techniques, which takes far longer
    #[arg(long)]
    full: bool,
    /// Describe only N records, drawn at random from the input
    #[arg(long, value_name = "N", value_parser = count::<usize>)]
    sample: Option<usize>,
    /// Fixes the sample
    #[arg(long, value_name = "S", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// Also describe the records that share each value of this column
    #[arg(long, value_name = "NAME|N")]
    group_by: Option<ColumnRef>,
    /// The column that holds the solutions [default: recognised from the content]
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<ColumnRef>,
    #[command(flatten)]
    work: WorkArgs,
    /// Where the description goes
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// Bars as text, JSON, a dataset card in Markdown, or a picture [default: by the extension, or text]
    #[arg(short, long, value_parser = ["text", "json", "md", "svg"])]
    format: Option<String>,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    run: RunArgs,
}

/// Each group counts its own classes, which takes 40 KiB at the least.
const MOST_GROUPS: usize = 1000;

pub(super) fn run(args: &Args) -> Result<Ended> {
    let written = args.writer()?;
    let mut session = Session::new(&args.run, &args.input.paths_with(&[])?, &[&args.output])?;
    let (column, grouped) = (args.group_by.as_ref().map(GroupColumn), args.group_by.is_some());
    let mut options = args.input.with_solutions(&args.answer_column);
    (options.grouped, options.wanted.fields) = (grouped, grouped);
    let inputs = InputFiles::open(args.input.paths(), options, &session.progress)?;
    let (schema, mut file) = (inputs.schema(), outputs::create_file(&args.output)?);
    column.iter().try_for_each(|column| column.find(&schema).map(drop))?;
    let (mut source, population) = sample::or_all(&mut session, inputs, args.sample, args.seed)?;

    let rules = args.work.rules();
    let job = Describe { full: (args.full || !rules.uniqueness).then_some(rules) };
    let no_rows =
        RowEncoder::new(Style::of(OutputFormat::Lines), &job.columns(), &schema).map_err(Error::msg)?;
    let (mut all, mut groups) = (Counter::default(), HashMap::<Vec<u8>, Counter>::new());
    session.pass(&mut *source, &job, &no_rows, |_, out, facts| {
        if let Some(column) = &column {
            for (at, facts) in out.pending.places.clone().zip(&facts) {
                groups.entry(column.of(&out.chunk.records, at)?.into()).or_default().add(&[*facts])?;
                let is_few = groups.len() <= MOST_GROUPS;
                ensure!(is_few, "--group-by '{}' has over 1,000 values: choose another column", column.0);
            }
        }
        Ok(all.add(&facts)?)
    })?;

    let others = args.input.inputs.len().saturating_sub(1);
    let first = args.input.inputs.first().and_then(|path| path.file_name());
    let name = first.map_or(schema.name.clone(), |name| name.display().to_string());
    let report = Report {
        name: if others > 0 { format!("{name} and {others} more") } else { name },
        kind: schema.notation.kind(),
        population: population.filter(|&population| population > all.stats.records),
        full: job.full.is_some(),
        stats: &all.stats,
        column: args.group_by.as_ref().map(ToString::to_string),
        groups: in_order(&groups).into_iter().map(|(value, group)| (value, &group.stats)).collect(),
    };
    session.progress.clear();
    file.write(written(&report).as_bytes())?;
    session.texts.push(file);
    session.end("described")
}

impl Args {
    fn writer(&self) -> Result<fn(&Report<'_>) -> String> {
        let extension = self.output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        Ok(match self.format.as_deref().unwrap_or(&extension) {
            "json" => report::json,
            "md" | "markdown" => report::card,
            "svg" if self.group_by.is_some() => {
                bail!("the picture shows no groups: write text, JSON or Markdown")
            }
            "svg" => chart::svg,
            "text" | "txt" | "" => report::text,
            _ => bail!("stats cannot write .{extension}: name a .txt, .json, .md or .svg file, or give -f"),
        })
    }
}
