//! `lanedoku split`

use crate::cli::files::create_output;
use crate::cli::gpu::GpuArgs;
use crate::cli::options::{Common, hiding};
use crate::cli::results::{PUZZLE_FORMATS, Results};
use crate::cli::rows::ChunkOutput;
use crate::cli::session::Session;
use crate::cli::summary::{Summary, listed};
use crate::cli::{Ended, opening};
use crate::jobs::Job;
use crate::jobs::split::Split;
use anyhow::{Context, Result, anyhow, bail, ensure};
use lanedoku_formats::read::ColumnRef;
use lanedoku_formats::write::{EncodedRows, Identity, Keep, OutputFormat, RowEncoder, Style};
use serde_json::Value;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
#[command(mut_args(hiding(&["keep"])))]
#[command(mut_arg("output", |output| {
    output.help("The files, with {part} for each part's name; without {part}, one table with the column `part`")
}))]
pub(crate) struct Args {
    /// The parts with their shares. The largest also gets the records that have no solution to go by
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "train=8,val=1,test=1", value_parser = share)]
    into: Vec<(String, f64)>,
    /// Chooses the split. With the same seed and shares, a puzzle goes to the same part in every run
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The column of solutions, by which a puzzle with several is dealt [default: recognised from the content]
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<ColumnRef>,
    #[command(flatten)]
    common: Common,
    #[command(flatten)]
    gpu: GpuArgs,
}

fn share(text: &str) -> Result<(String, f64), &'static str> {
    let parsed =
        text.split_once('=').and_then(|(name, share)| Some((name.trim().into(), share.trim().parse().ok()?)));
    parsed.ok_or("expected names with shares, such as train=8,val=1,test=1")
}

const RESULTS: Results = Results { command: "split", verb: "split", formats: PUZZLE_FORMATS };
const PLACEHOLDER: &str = "{part}";
/// A file for one of these is taken for a part, even if this run has no such part.
const USUAL_PARTS: [&str; 6] = ["train", "val", "valid", "validation", "dev", "test"];

/// The file of each part. Replacing only some parts of an earlier split would leave the others to leak.
fn part_files(pattern: &str, names: &[String], inputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let file = |name: &str| PathBuf::from(pattern.replace(PLACEHOLDER, name));
    let files: Vec<_> = names.iter().map(|name| file(name)).collect();
    let is_input =
        |path: &PathBuf| inputs.iter().any(|it| Identity::of(it, false) == Identity::of(path, false));
    let is_left = |path: &PathBuf| path.exists() && !files.contains(path) && !is_input(path);
    match USUAL_PARTS.map(file).into_iter().find(is_left) {
        Some(left) if files.iter().any(|path| path.exists()) => bail!(
            "{} may be left from an earlier split, and would share puzzles with the new parts: remove the earlier parts first",
            left.display()
        ),
        _ => Ok(files),
    }
}

pub(super) fn run(Args { into, seed, answer_column, common, gpu }: &Args) -> Result<Ended> {
    let job = Split::new(into, *seed)?;
    let output = common.output.output.to_str().unwrap_or_default();
    let pattern = output.contains(PLACEHOLDER).then_some(output);
    let paths = match pattern {
        Some(pattern) => part_files(pattern, job.names(), &common.input.inputs)?,
        None if output.contains('{') => bail!("{output}: write {PLACEHOLDER} for the name of a part"),
        None => vec![common.output.output.clone()],
    };
    let writes = Vec::from_iter(paths.iter().map(PathBuf::as_path));
    let session = Session::new(&common.run, gpu, &common.input.paths_with(&[])?, &writes)?;
    let options = common.input.with_solutions(answer_column);
    let (mut inputs, encoder) = if pattern.is_some() {
        opening::as_they_came(&session, common, &RESULTS, options)?
    } else {
        let format = common.output.asked_format()?.unwrap_or(OutputFormat::Csv);
        ensure!(
            format.is_table(),
            "name the files with {PLACEHOLDER}, as in -o 'data/{PLACEHOLDER}.txt', or write a table"
        );
        let style = Style { keep: Keep::All, ..common.output.style(format) };
        let inputs = opening::for_job(&session, common, &style, &job, options)?;
        let encoder =
            RowEncoder::new(style, &job.columns(), &inputs.schema()).map_err(|cause| anyhow!(cause))?;
        (inputs, encoder)
    };
    let mut outputs = Vec::new();
    for path in &paths {
        if let Some(folder) = path.parent().filter(|_| pattern.is_some()) {
            std::fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        outputs.push((create_output(path, &encoder, &inputs.schema().opening, 1)?, EncodedRows::default()));
    }

    let mut sizes = vec![0; job.names().len()];
    let tally = session.run_job(&mut inputs, &job, &encoder, |out| {
        let ChunkOutput { rows, keys: parts, .. } = &*out.pending;
        parts.iter().for_each(|&part| sizes[part as usize] += 1);
        if let [(table, _)] = &mut outputs[..] {
            return session.write(table, rows);
        }
        outputs[0].1.guarded = rows.guarded;
        parts.iter().enumerate().for_each(|(row, &part)| outputs[part as usize].1.copy_row(rows, row));
        outputs.iter_mut().try_for_each(|(output, own)| session.write(output, own).map(|()| own.clear()))
    })?;
    // One table may be a shard's, which need not have every part.
    if pattern.is_some() {
        job.require_all_parts(&sizes)?;
    }

    let mut summary = Summary::new(RESULTS.verb, tally);
    let by = if Split::goes_by_solution(encoder.notation().kind()) { "solution" } else { "puzzle" };
    let parts = job.names().iter().zip(sizes);
    summary.seed = Some(*seed);
    summary.notes.push(format!("by the class of the {by}"));
    summary.notes.push(listed(parts.clone()));
    summary.figure("by", by);
    summary.figure("parts", parts.map(|(name, size)| (name.clone(), size)).collect::<Value>());
    session.end(summary, &mut Vec::from_iter(outputs.iter_mut().map(|(output, _)| output)))
}
