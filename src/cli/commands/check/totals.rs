//! The accuracy of all the answers, and of each group of them.

use crate::cli::console::{counted, thousands};
use crate::cli::groups::{GroupColumn, in_order, name_of};
use crate::cli::inputs::RecordChunk;
use crate::cli::summary::Summary;
use crate::jobs::check::{Mark, Score};
use anyhow::{Result, ensure};
use serde_json::{Map, Value};
use std::collections::HashMap;

/// The summary has a line for so many groups.
const GROUPS_SHOWN: usize = 50;

#[derive(Default)]
pub(super) struct Groups {
    groups: HashMap<Vec<u8>, Score>,
}

impl Groups {
    /// Adds each record's mark to its group. That is named in `column`, or else beside its answer.
    pub fn add(
        &mut self,
        chunk: &RecordChunk,
        column: Option<&GroupColumn<'_>>,
        marks: &[Mark],
    ) -> Result<()> {
        let records = &chunk.records;
        ensure!(
            marks.len() == records.len(),
            "{}: --group-by needs answers: give --answers or --answer-column",
            records.schema.name
        );
        for (at, &mark) in marks.iter().enumerate() {
            let group = column.map_or_else(|| Ok(chunk.groups.get(at)), |column| column.of(records, at))?;
            match self.groups.get_mut(group) {
                Some(score) => *score += mark,
                None => *self.groups.entry(group.to_vec()).or_default() += mark,
            }
        }
        Ok(())
    }

    pub fn summarize(&self, summary: &mut Summary) {
        let all = Score::of(&summary.tally.totals);
        if all.answers == 0 {
            return summary.notes.push("no answers, so the puzzles were solved".into());
        }
        summary.notes.extend(in_words(all));
        summary.figures.extend(figures(all));
        if self.groups.is_empty() {
            return;
        }
        let groups = in_order(&self.groups);
        for (value, score) in groups.iter().take(GROUPS_SHOWN) {
            summary.lines.push(format!("{}: {}", name_of(value), in_words(**score).join("; ")));
        }
        if let unshown @ 1.. = groups.len().saturating_sub(GROUPS_SHOWN) {
            summary
                .lines
                .push(format!("and {}, which --report lists", counted(unshown as u64, "more group")));
        }
        let groups = groups.into_iter().map(|(value, score)| (value, Value::Object(figures(*score))));
        summary.figure("groups", Value::from_iter(groups));
    }
}

fn in_words(score: Score) -> [String; 2] {
    let counts =
        [(score.right_answers, score.answers, "answer"), (score.right_blanks, score.blanks, "blank cell")];
    counts.map(|(right, all, noun)| {
        // Rounded down, so that 100% means all.
        let percent = (u128::from(right) * 10_000).checked_div(all.into()).unwrap_or(10_000) as f64 / 100.0;
        format!("{} of {} right ({percent:.2}%)", thousands(right), counted(all, noun))
    })
}

fn figures(score: Score) -> Map<String, Value> {
    let share = |right: u64, all: u64| if all == 0 { 1.0 } else { right as f64 / all as f64 };
    let figures: [(&str, Value); 6] = [
        ("answer_accuracy", share(score.right_answers, score.answers).into()),
        ("cell_accuracy", share(score.right_blanks, score.blanks).into()),
        ("answers", score.answers.into()),
        ("right_answers", score.right_answers.into()),
        ("blanks", score.blanks.into()),
        ("right_blanks", score.right_blanks.into()),
    ];
    figures.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
}
