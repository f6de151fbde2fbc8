//! `lanedoku check`

mod answers;
mod totals;

use crate::cli::groups::GroupColumn;
use crate::cli::inputs::{InputFiles, RecordSource};
use crate::cli::{Common, Ended, Results, opening, results::WORD_FORMATS};
use crate::jobs::check::Check;
use crate::{ColumnRef, Score, Standard};
use answers::{Pairing, WithAnswers};
use anyhow::{Result, ensure};
use lanedoku_formats::read::ReadOptions;
use std::collections::HashMap;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_args(|option| RESULTS.fit(option)))]
pub(crate) struct Args {
    /// The answers, row for row, in any input format [default: the input's solution column]
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The column that holds the answers: in the --answers file, or else in the input
    #[arg(long, value_name = "NAME|N")]
    answer_column: Option<ColumnRef>,
    /// Also require that each puzzle has exactly one solution
    #[arg(long)]
    unique: bool,
    /// Also require that each puzzle has exactly one solution, and needs every clue for that
    #[arg(long)]
    minimal: bool,
    /// Also give the accuracy for each value of this column, beside the puzzles or the answers
    #[arg(long, value_name = "NAME|N")]
    group_by: Option<ColumnRef>,
    #[command(flatten)]
    common: Common,
}

const RESULTS: Results = Results { command: "check", formats: WORD_FORMATS, lacks: &[] };

pub(super) fn run(args @ Args { common, .. }: &Args) -> Result<Ended> {
    let (Common { input, output, .. }, grouped) = (common, args.group_by.is_some());
    let mut style = RESULTS.style(output)?;
    // Nobody reads a million lines of `ok`.
    style.drop_passed =
        output.is_stdout() && output.format.is_none() && !style.drop_failed && io::stdout().is_terminal();
    let job = Check { standard: Standard::from_flags(args.unique, args.minimal), shows_marks: input.extract };
    let mut options =
        if args.answers.is_some() { input.read_options() } else { input.with_solutions(&args.answer_column) };
    (options.scored, options.grouped, options.wanted.fields) = (true, grouped, grouped);
    let (mut session, mut puzzles, encoder) =
        opening::begin(common, args.answers.as_slice(), style, &job, options)?;

    // The groups are named beside the puzzles, or else beside the answers.
    let (schema, mut own_column) = (puzzles.schema(), args.group_by.as_ref().map(GroupColumn));
    let group_column = own_column.take_if(|column| args.answers.is_some() && column.find(&schema).is_err());
    own_column.as_ref().map(|column| column.find(&schema)).transpose()?;
    let source: &mut dyn RecordSource = match &args.answers {
        None => &mut puzzles,
        Some(path) => {
            let (like, column) = (Some(schema), args.answer_column.clone());
            let mut options = ReadOptions { answers: true, like, column, ..input.side_options() };
            options.wanted.fields = group_column.is_some();
            let answers = InputFiles::open(vec![path.clone()], options, &session.progress)?;
            let (may_repeat, pairing) = (input.extract, Pairing::default());
            &mut WithAnswers { puzzles, answers, group_column, may_repeat, pairing }
        }
    };

    let (mut score, mut groups) = (Score::default(), HashMap::<Vec<u8>, Score>::new());
    session.pass(source, &job, &encoder, |session, out, checked| {
        let (records, name) = (&out.chunk.records, &out.chunk.records.schema.name);
        let lacks_answers = grouped && checked.marks.len() != records.len();
        ensure!(!lacks_answers, "{name}: --group-by needs answers: give --answers or --answer-column");
        score += checked.score;
        for (at, &mark) in checked.marks.iter().enumerate().take_while(|_| grouped) {
            let group =
                own_column.as_ref().map_or_else(|| Ok(out.chunk.groups.get(at)), |it| it.of(records, at))?;
            match groups.get_mut(group) {
                Some(score) => *score += mark,
                None => *groups.entry(group.to_vec()).or_default() += mark,
            }
        }
        session.write(&out.pending.rows)
    })?;
    totals::summarize(&mut session.summary, score, &groups);
    session.end("passed")
}
