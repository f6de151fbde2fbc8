//! Counting how records fared, and saying so at the end.

use super::console::{Progress, counted, duration, per_second, thousands};
use crate::{AnyGrid, Status};
use lanedoku_formats::record::{Fault, Records};
use serde_json::{Map, Value, json};
use std::fmt::Display;

/// So many failures, and so many warnings, get a message each.
const SHOWN: u64 = 10;

/// Statuses counted, and the first messages.
#[derive(Default)]
pub(super) struct Tally {
    counts: [u64; Status::ALL.len()],
    pub failures: u64,
    warnings: u64,
    /// Each with its line in its chunk, and whether it is a failure.
    messages: Vec<(u64, bool, String)>,
}

impl Tally {
    /// One that has the reader's warnings about these records.
    pub fn of_remarks(records: &Records) -> Tally {
        let mut tally = Tally::default();
        records.remarks.iter().for_each(|(line, remark)| tally.warn(*line, || remark.clone()));
        tally
    }

    /// Counts a record and returns its status.
    #[inline(always)]
    pub fn add(&mut self, records: &Records, at: usize, status: Status) -> Status {
        if !status.is_success() {
            return self.fail(records, at, status, None);
        }
        self.add_many(status, 1);
        status
    }

    /// The same for a failure, perhaps with a cause that the record does not show. A record that could not be read fails
    /// every job, with whatever status; here it becomes `Malformed`.
    #[cold]
    pub fn fail(&mut self, records: &Records, at: usize, status: Status, cause: Option<String>) -> Status {
        let status = records.puzzles.fault(at).map_or(status, |_| Status::Malformed);
        self.add_many(status, 1);
        self.failures += 1;
        if self.failures <= SHOWN {
            let cause = cause.unwrap_or_else(|| cause_in(records, at, status));
            self.messages.push((records.lines[at], true, format!("{status}: {cause}")));
        }
        status
    }

    pub fn warn(&mut self, line: u64, warning: impl FnOnce() -> String) {
        self.warnings += 1;
        if self.warnings <= SHOWN {
            self.messages.push((line, false, warning()));
        }
    }

    /// Adds the tally of these records, which start on `first_line`, and shows the messages that are among the first.
    pub fn absorb(&mut self, chunk: Tally, progress: &Progress, records: &Records, first_line: u64) {
        let mut before = [self.warnings, self.failures];
        for (line, is_failure, message) in &chunk.messages {
            let count = &mut before[usize::from(*is_failure)];
            *count += 1;
            let place = format!("{}:{}", records.schema.name, first_line + line);
            match is_failure {
                _ if *count > SHOWN => {}
                true => progress.say(&format!("{place}: {message}")),
                false => progress.warn(Some(&place), message),
            }
        }
        self.counts.iter_mut().zip(chunk.counts).for_each(|(sum, count)| *sum += count);
        self.failures += chunk.failures;
        self.warnings += chunk.warnings;
    }

    pub fn add_many(&mut self, status: Status, count: u64) {
        self.counts[status as usize] += count;
    }

    pub fn records(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The word and the count of each status that has occurred and is `wanted`.
    pub fn statuses(&self, wanted: fn(Status) -> bool) -> impl Iterator<Item = (&'static str, u64)> {
        let all = Status::ALL.into_iter().zip(self.counts);
        all.filter(move |&(status, count)| count > 0 && wanted(status)).map(|it| (it.0.word(), it.1))
    }
}

fn cause_in(records: &Records, at: usize, status: Status) -> String {
    let answer = (!records.solutions.is_empty()).then(|| records.solutions.get_any(at));
    let cause = match (records.puzzles.get_any(at), answer, status) {
        (Err(fault), ..) => return fault.cause().into(),
        (_, Some(Err(Fault::Missing)), Status::Malformed) => return "there is no answer".into(),
        (_, Some(Err(fault)), Status::Malformed) => return format!("the answer: {}", fault.cause()),
        (Ok(puzzle), answer, _) => {
            answer.and_then(|answer| mistake(&puzzle, &answer.ok()?, status)).or_else(|| puzzle.conflict())
        }
    };
    cause.unwrap_or_else(|| match status {
        Status::Multiple => "more than one solution".into(),
        Status::NotMinimal => "a clue can go and the solution stays unique".into(),
        Status::Unsolvable => "no clue repeats, yet there is no solution".into(),
        _ => "the engine's own solution is wrong; please report this puzzle".into(),
    })
}

/// Where an answer has gone wrong, if that is what the status says.
fn mistake(puzzle: &AnyGrid, answer: &AnyGrid, status: Status) -> Option<String> {
    let is_to_blame = |&cell: &usize| match status {
        Status::Incomplete => answer.cells()[cell] == 0,
        _ => status == Status::ChangesClue && puzzle.candidates(cell) & answer.candidates(cell) == 0,
    };
    let Some(cell) = (0..puzzle.size().cells()).find(is_to_blame) else {
        return answer.conflict().filter(|_| status == Status::BreaksRules);
    };
    let name = puzzle.size().cell_name(cell);
    Some(match (answer.cells()[cell], puzzle.cells()[cell]) {
        (0, _) => format!("{name} is blank"),
        (digit, 0) => format!("{name} is {digit}, which is none of its candidates"),
        (digit, clue) => format!("{name} is {digit}, but its clue is {clue}"),
    })
}

/// `8,000 train, 1,000 test`.
pub(super) fn listed(counts: impl IntoIterator<Item = (impl Display, u64)>) -> String {
    Vec::from_iter(counts.into_iter().map(|(name, count)| format!("{} {name}", thousands(count)))).join(", ")
}

/// The end of a run, for people and as JSON.
#[derive(Default)]
pub(super) struct Summary {
    pub tally: Tally,
    /// Unusable records in files such as that of `--against`, which are not in the tally. They make the exit code 1.
    pub passed_over: u64,
    /// The rows written, if they are a selection of the records.
    pub kept: Option<u64>,
    pub header_lines: u64,
    pub seed: Option<u64>,
    pub threads: usize,
    pub simd: &'static str,
    /// Added to the line.
    pub notes: Vec<String>,
    /// Shown under the line.
    pub lines: Vec<String>,
    /// Added to the report. They replace its own figures of the same names.
    pub figures: Map<String, Value>,
}

impl Summary {
    pub fn note(&mut self, note: String) {
        self.notes.push(note);
    }

    pub fn figure(&mut self, name: &str, value: impl Into<Value>) {
        self.figures.insert(name.into(), value.into());
    }

    /// Gives a number of things to both the line and the report, where its name is the plural.
    pub fn count(&mut self, count: u64, noun: &str) {
        self.note(counted(count, noun));
        self.figure(&format!("{noun}s"), count);
    }

    pub fn line(&self, verb: &str, seconds: f64) -> String {
        let (records, &Tally { failures, warnings, .. }) = (self.tally.records(), &self.tally);
        let (done, all) = (thousands(records - failures), counted(records, "puzzle"));
        let (rate, threads) = (per_second(records as f64 / seconds), counted(self.threads as u64, "thread"));
        let time = duration(seconds);
        let mut parts = vec![format!("{verb} {done} of {all} in {time}: {rate}, {threads}, {}", self.simd)];
        parts.extend(self.seed.map(|seed| format!("seed {seed}")));
        parts.extend(self.kept.map(|kept| format!("{} kept", thousands(kept))));
        parts.extend_from_slice(&self.notes);
        if failures > 0 {
            let unshown = (failures > SHOWN).then(|| format!(" ({} not shown)", thousands(failures - SHOWN)));
            parts.push(listed(self.tally.statuses(|it| !it.is_success())) + &unshown.unwrap_or_default());
        }
        parts.extend((warnings > SHOWN).then(|| counted(warnings - SHOWN, "more warning")));
        parts.extend((self.header_lines > 0).then(|| counted(self.header_lines, "header line")));
        parts.join("; ")
    }

    pub fn report(&self, seconds: f64) -> String {
        let mut report = json!({
            "records": self.tally.records(),
            "statuses": Value::from_iter(self.tally.statuses(|_| true)),
            "seconds": seconds,
            "per_second": self.tally.records() as f64 / seconds,
            "threads": self.threads,
            "simd": self.simd,
            "header_lines": self.header_lines,
            "version": env!("CARGO_PKG_VERSION"),
        });
        self.seed.iter().for_each(|&seed| report["seed"] = seed.into());
        self.kept.iter().for_each(|&kept| report["kept"] = kept.into());
        self.figures.iter().for_each(|(name, value)| report[name] = value.clone());
        format!("{report:#}\n")
    }
}
