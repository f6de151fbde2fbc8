//! Counting how records fared, and saying so at the end.

use super::console::{Progress, counted, duration, per_second, thousands};
use crate::jobs::Totals;
use lanedoku_core::any_grid::AnyGrid;
use lanedoku_core::status::Status;
use lanedoku_formats::record::Records;
use serde_json::{Map, Value, json};
use std::fmt::Display;

/// So many failures, and so many warnings, get a message each.
pub(super) const SHOWN: u64 = 10;

/// Statuses counted, and the first messages.
#[derive(Default)]
pub(super) struct Tally {
    counts: [u64; Status::ALL.len()],
    pub failures: u64,
    warnings: u64,
    /// The rows written, if they are a selection of the records.
    pub kept: Option<u64>,
    pub header_lines: u64,
    pub totals: Totals,
    /// Each with its line in its chunk, and whether it is a failure.
    messages: Vec<(u64, bool, String)>,
}

impl Tally {
    /// Counts a record and returns its status. A record that could not be read fails every job,
    /// with whatever status; here it becomes `Malformed`.
    #[inline(always)]
    pub fn add(
        &mut self,
        records: &Records,
        at: usize,
        status: Status,
        cause: impl FnOnce() -> Option<String>,
    ) -> Status {
        let status = if status.is_success() { status } else { self.fail(records, at, status, cause) };
        self.counts[status as usize] += 1;
        status
    }

    #[cold]
    fn fail(
        &mut self,
        records: &Records,
        at: usize,
        status: Status,
        cause: impl FnOnce() -> Option<String>,
    ) -> Status {
        let puzzle = records.puzzles.get_any(at);
        let status = if puzzle.is_ok() { status } else { Status::Malformed };
        self.failures += 1;
        if self.failures <= SHOWN {
            let cause = match puzzle {
                Ok(puzzle) => cause().unwrap_or_else(|| cause_in(&puzzle, status)),
                Err(fault) => fault.cause().into(),
            };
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

    /// Empties a chunk's tally into this one, and shows the messages that are among the run's first. The chunk starts on
    /// that line of the input `name`.
    pub fn absorb(&mut self, chunk: &mut Tally, progress: &Progress, name: &str, first_line: u64) {
        let chunk = std::mem::take(chunk);
        let mut before = [self.warnings, self.failures];
        for (line, is_failure, message) in &chunk.messages {
            let count = &mut before[usize::from(*is_failure)];
            *count += 1;
            let place = format!("{name}:{}", first_line + line);
            match is_failure {
                _ if *count > SHOWN => {}
                true => progress.say(&format!("{place}: {message}")),
                false => progress.warn(Some(&place), message),
            }
        }
        self.counts.iter_mut().zip(chunk.counts).for_each(|(sum, count)| *sum += count);
        self.failures += chunk.failures;
        self.warnings += chunk.warnings;
        self.totals.absorb(chunk.totals);
    }

    pub fn add_successes(&mut self, status: Status, count: u64) {
        self.counts[status as usize] += count;
    }

    pub fn records(&self) -> u64 {
        self.counts.iter().sum()
    }

    fn statuses(&self) -> impl Iterator<Item = (Status, u64)> {
        Status::ALL.into_iter().zip(self.counts).filter(|&(_, count)| count > 0)
    }
}

fn cause_in(puzzle: &AnyGrid, status: Status) -> String {
    match (status, puzzle.conflict()) {
        (_, Some(conflict)) => conflict,
        (Status::Multiple, _) => "more than one solution".into(),
        (Status::NotMinimal, _) => "a clue can go and the solution stays unique".into(),
        (Status::Unsolvable, _) => "no clue repeats, yet there is no solution".into(),
        _ => "the engine's own solution is wrong; please report this puzzle".into(),
    }
}

/// `8,000 train, 1,000 test`.
pub(super) fn listed(counts: impl IntoIterator<Item = (impl Display, u64)>) -> String {
    Vec::from_iter(counts.into_iter().map(|(name, count)| format!("{} {name}", thousands(count)))).join(", ")
}

/// The end of a run, for people and as JSON.
#[derive(Default)]
pub(super) struct Summary {
    /// Such as `solved`.
    verb: &'static str,
    pub tally: Tally,
    pub seed: Option<u64>,
    /// Whether the work used no SIMD level.
    pub scalar: bool,
    /// If not empty, these stand for the status `ok` in the report.
    pub kinds: Vec<(&'static str, u64)>,
    /// Added to the line.
    pub notes: Vec<String>,
    /// Shown under the line.
    pub lines: Vec<String>,
    /// Added to the report.
    pub figures: Map<String, Value>,
}

impl Summary {
    pub fn new(verb: &'static str, tally: Tally) -> Summary {
        let mut summary = Summary { verb, tally, ..Summary::default() };
        if let Some(kept) = summary.tally.kept {
            summary.notes.push(format!("{} kept", thousands(kept)));
            summary.figure("kept", kept);
        }
        summary
    }

    /// For a run that has made so many new puzzles.
    pub fn of_new(verb: &'static str, puzzles: u64, seed: u64) -> Summary {
        let mut summary = Summary { verb, seed: Some(seed), ..Summary::default() };
        summary.tally.add_successes(Status::Ok, puzzles);
        summary
    }

    pub fn figure(&mut self, name: &str, value: impl Into<Value>) {
        self.figures.insert(name.into(), value.into());
    }

    /// Adds one of the job's totals to the report, and returns it.
    pub fn total(&mut self, name: &str) -> u64 {
        let total = self.tally.totals.get(name);
        self.figure(name, total);
        total
    }

    pub fn line(&self, seconds: f64, threads: usize, simd: &str) -> String {
        let Tally { failures, warnings, header_lines, .. } = self.tally;
        let records = self.tally.records();
        let mut parts = vec![format!(
            "{} {} of {} in {}: {}, {}, {simd}",
            self.verb,
            thousands(records - failures),
            counted(records, "puzzle"),
            duration(seconds),
            per_second(records as f64 / seconds),
            counted(threads as u64, "thread"),
        )];
        parts.extend(self.seed.map(|seed| format!("seed {seed}")));
        parts.extend(self.notes.iter().cloned());
        if failures > 0 {
            let failed = self.tally.statuses().filter(|(status, _)| !status.is_success());
            let rest = failures.saturating_sub(SHOWN);
            let unshown = if rest > 0 { format!(" ({} not shown)", thousands(rest)) } else { String::new() };
            parts.push(listed(failed) + &unshown);
        }
        parts.extend((warnings > SHOWN).then(|| counted(warnings - SHOWN, "more warning")));
        parts.extend((header_lines > 0).then(|| counted(header_lines, "header line")));
        parts.join("; ")
    }

    pub fn report(&self, seconds: f64, threads: usize, simd: &str) -> String {
        let counted =
            self.tally.statuses().filter(|&(status, _)| status != Status::Ok || self.kinds.is_empty());
        let words = self.kinds.iter().copied().chain(counted.map(|(status, count)| (status.word(), count)));
        let statuses: Map<_, _> = words.map(|(word, count)| (word.into(), count.into())).collect();
        let mut report = json!({
            "records": self.tally.records(),
            "statuses": statuses,
            "seconds": seconds,
            "per_second": self.tally.records() as f64 / seconds,
            "threads": threads,
            "simd": simd,
            "header_lines": self.tally.header_lines,
            "version": env!("CARGO_PKG_VERSION"),
        });
        self.seed.iter().for_each(|&seed| report["seed"] = seed.into());
        self.figures.iter().for_each(|(name, value)| report[name] = value.clone());
        format!("{report:#}\n")
    }
}
