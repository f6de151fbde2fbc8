//! `lanedoku split`

use crate::cli::{Common, Ended, Results, Session, opening, results::PUZZLE_FORMATS, summary::listed};
use crate::jobs::Job;
use crate::{ColumnRef, OutputFormat, Split};
use anyhow::{Context, Error, Result, bail, ensure};
use lanedoku_formats::write::{EncodedRows, Identity, Keep, RowEncoder, Style};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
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
}

fn share(text: &str) -> Result<(String, f64), &'static str> {
    let parsed =
        text.split_once('=').and_then(|(name, share)| Some((name.trim().into(), share.trim().parse().ok()?)));
    parsed.ok_or("expected names with shares, such as train=8,val=1,test=1")
}

const RESULTS: Results = Results { command: "split", formats: PUZZLE_FORMATS, lacks: &["keep"] };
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

pub(super) fn run(Args { into, seed, answer_column, common }: &Args) -> Result<Ended> {
    let job = Split::new(into, *seed)?;
    let output = common.output.output.to_str().unwrap_or_default();
    let pattern = output.contains(PLACEHOLDER).then_some(output);
    let paths = match pattern {
        Some(pattern) => part_files(pattern, job.names(), &common.input.inputs)?,
        None if output.contains('{') => bail!("{output}: write {PLACEHOLDER} for the name of a part"),
        None => vec![common.output.output.clone()],
    };
    let writes = Vec::from_iter(paths.iter().map(PathBuf::as_path));
    let mut session = Session::new(&common.run, &common.input.paths_with(&[])?, &writes)?;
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
        let encoder = RowEncoder::new(style, &job.columns(), &inputs.schema()).map_err(Error::msg)?;
        (inputs, encoder)
    };
    for path in &paths {
        if let Some(folder) = path.parent().filter(|_| pattern.is_some()) {
            let cannot = || format!("cannot make the folder {}", folder.display());
            std::fs::create_dir_all(folder).with_context(cannot)?;
        }
        session.create(path, &encoder, &inputs.schema().opening, 1)?;
    }

    let (mut sizes, mut dealt) = (vec![0; into.len()], Vec::new());
    dealt.resize_with(paths.len(), EncodedRows::default);
    session.pass(&mut inputs, &job, &encoder, |session, out, ()| {
        let (rows, parts) = (&out.pending.rows, &out.pending.keys);
        parts.iter().for_each(|&part| sizes[part as usize] += 1);
        if pattern.is_none() {
            return session.write(rows);
        }
        session.guarded += rows.guarded;
        parts.iter().enumerate().for_each(|(row, &part)| dealt[part as usize].copy_row(rows, row));
        let mut files = dealt.iter_mut().enumerate();
        files.try_for_each(|(part, own)| session.write_to(part, own).map(|()| own.clear()))
    })?;
    // One table may be a shard's, which need not have every part.
    if pattern.is_some() {
        job.require_all_parts(&sizes)?;
    }

    let by = if Split::goes_by_solution(encoder.notation().kind()) { "solution" } else { "puzzle" };
    let (summary, parts) = (&mut session.summary, job.names().iter().zip(sizes));
    summary.seed = Some(*seed);
    summary.notes.extend([format!("by the class of the {by}"), listed(parts.clone())]);
    summary.figure("by", by);
    summary.figure("parts", serde_json::Value::from_iter(parts));
    session.end("split")
}
