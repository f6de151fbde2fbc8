//! The accuracy of all the answers, and of each group of them.

use crate::Score;
use crate::cli::groups::{in_order, name_of};
use crate::cli::{Summary, counted, thousands};
use serde_json::Value;
use std::collections::HashMap;

/// The summary has a line for so many groups.
const GROUPS_SHOWN: usize = 50;

pub(super) fn summarize(summary: &mut Summary, all: Score, groups: &HashMap<Vec<u8>, Score>) {
    if all.answers == 0 {
        return summary.note("no answers, so the puzzles were solved".into());
    }
    summary.note(in_words(all));
    figures(all).into_iter().for_each(|(name, value)| summary.figure(name, value));
    let groups = in_order(groups);
    for (value, score) in groups.iter().take(GROUPS_SHOWN) {
        summary.lines.push(format!("{}: {}", name_of(value), in_words(**score)));
    }
    if let unshown @ 1.. = groups.len().saturating_sub(GROUPS_SHOWN) as u64 {
        summary.lines.push(format!("and {}, which --report lists", counted(unshown, "more group")));
    }
    if !groups.is_empty() {
        let groups = groups.into_iter().map(|(value, score)| (value, Value::from_iter(figures(*score))));
        summary.figure("groups", Value::from_iter(groups));
    }
}

fn in_words(Score { answers, right_answers, blanks, right_blanks }: Score) -> String {
    let share = |right: u64, all: u64, noun| {
        // Rounded down, so that 100% means all.
        let percent = (u128::from(right) * 10_000).checked_div(all.into()).unwrap_or(10_000) as f64 / 100.0;
        format!("{} of {} right ({percent:.2}%)", thousands(right), counted(all, noun))
    };
    format!("{}; {}", share(right_answers, answers, "answer"), share(right_blanks, blanks, "blank cell"))
}

fn figures(score: Score) -> [(&'static str, Value); 6] {
    let share = |right: u64, all: u64| if all == 0 { 1.0 } else { right as f64 / all as f64 };
    [
        ("answer_accuracy", share(score.right_answers, score.answers).into()),
        ("cell_accuracy", share(score.right_blanks, score.blanks).into()),
        ("answers", score.answers.into()),
        ("right_answers", score.right_answers.into()),
        ("blanks", score.blanks.into()),
        ("right_blanks", score.right_blanks.into()),
    ]
}
