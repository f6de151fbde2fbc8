//! A corpus's description as text, as JSON and as a dataset card.

use crate::cli::markup::{escaped, table};
use crate::cli::{counted, groups::name_of, thousands};
use crate::jobs::stats::Histogram;
use crate::{Kind, Stats};
use lanedoku_formats::read::printable;
use serde_json::Value;

/// The length of the longest bar, in characters.
const BAR: u64 = 40;

pub(super) struct Report<'a> {
    pub name: String,
    pub kind: Kind,
    /// The number of records that these were drawn from, if they are a sample.
    pub population: Option<u64>,
    pub full: bool,
    pub stats: &'a Stats,
    /// The column of `--group-by`, and each of its values.
    pub column: Option<String>,
    pub groups: Vec<(String, &'a Stats)>,
}

impl Report<'_> {
    /// What is known beside the histograms, a sentence each.
    pub fn facts(&self) -> Vec<String> {
        let Stats { records, classes, repeats, solution_classes, solution_repeats, .. } = *self.stats;
        let all = format!("{} of {} Sudoku", counted(records, "record"), self.kind);
        let mut facts = vec![match self.population.map(thousands) {
            Some(whole) => {
                format!("A random sample of {all}, out of {whole}. The whole may have more repeats.")
            }
            None => all + ".",
        }];
        for (noun, kind, classes, repeats) in [
            ("different puzzle", self.kind, classes, repeats),
            ("different solution", self.kind.of_solutions(), solution_classes, solution_repeats),
        ] {
            let counts = format!("{} and {}", counted(classes, noun), counted(repeats, "repeat"));
            let verdict = if kind.has_minlex() { "also counts" } else { "does not count" };
            facts.push(format!("{counts}; a relabelled or shuffled copy {verdict} as a repeat."));
        }
        facts.push(match (self.stats.stored_solutions, self.stats.wrong_solutions) {
            (0, _) => "No solutions are stored.".into(),
            (stored, wrong) => format!("{}, {} wrong.", counted(stored, "stored solution"), thousands(wrong)),
        });
        facts
    }

    /// The histograms that have anything in them.
    pub fn histograms(&self) -> impl Iterator<Item = Histogram> {
        self.stats.histograms(self.full).into_iter().filter(|(_, counts)| !counts.is_empty())
    }

    /// A header, and a row for each group.
    fn table_of_groups(&self) -> Option<Vec<Vec<String>>> {
        let (column, grades) = (self.column.as_ref()?, || self.stats.grades.keys());
        let header = [column, "records", "repeats", "not unique", "wrong", "mean clues"].map(String::from);
        let mut rows = vec![header.into_iter().chain(grades().map(ToString::to_string)).collect()];
        for (value, stats) in &self.groups {
            let failed =
                stats.statuses.iter().filter(|(status, _)| !status.is_success()).map(|it| it.1).sum();
            let clues: u64 = stats.clues.iter().map(|(&clues, count)| clues as u64 * count).sum();
            let mean = format!("{:.1}", clues as f64 / stats.clues.values().sum::<u64>().max(1) as f64);
            let counts = [stats.records, stats.repeats, failed, stats.wrong_solutions].map(thousands);
            let of_grades = grades().map(|grade| thousands(stats.grades.get(grade).copied().unwrap_or(0)));
            rows.push([name_of(value)].into_iter().chain(counts).chain([mean]).chain(of_grades).collect());
        }
        Some(rows)
    }
}

/// For each value of a histogram: the value, its count, its share and its bar.
pub(super) fn cells(counts: &[(String, u64)]) -> Vec<Vec<String>> {
    let (most, all) = counts.iter().fold((1, 0), |(most, all), it| (it.1.max(most), all + it.1));
    let cells = |(value, count): &(String, u64)| {
        let percent = 100.0 * *count as f64 / all as f64;
        // Neither a rare value nor nearly all may pass for none or all.
        let share = match percent {
            ..0.05 => "<0.1%".into(),
            99.95..100.0 => ">99.9%".into(),
            _ => format!("{percent:.1}%"),
        };
        let bar = "█".repeat(((count * BAR + most / 2) / most) as usize);
        vec![value.clone(), thousands(*count), share, if bar.is_empty() { "▏".into() } else { bar }]
    };
    counts.iter().map(cells).collect()
}

pub(super) fn text(report: &Report<'_>) -> String {
    let mut lines = [vec![report.name.clone()], report.facts()].concat();
    for (name, counts) in report.histograms() {
        lines.extend([String::new(), name.into()]);
        lines.extend(aligned(&cells(&counts), 3).map(|line| format!("  {line}")));
    }
    if let Some(rows) = report.table_of_groups() {
        lines.extend([String::new()].into_iter().chain(aligned(&rows, usize::MAX)));
    }
    lines.iter().map(|line| printable(line.trim_end()) + "\n").collect()
}

/// The rows as lines. The columns between the first and `bar` hold numbers, and go to the right.
fn aligned(rows: &[Vec<String>], bar: usize) -> impl Iterator<Item = String> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    rows.iter().map(move |row| {
        let padded = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if (1..bar).contains(&column) { format!("{cell:>width$}") } else { format!("{cell:width$}") }
        });
        padded.collect::<Vec<_>>().join("  ")
    })
}

pub(super) fn json(report: &Report<'_>) -> String {
    let object = |stats: &Stats| {
        let numbers = stats.numbers().map(|(name, number)| (name, Value::from(number)));
        let histograms = stats.histograms(report.full).into_iter().map(|it| (it.0, Value::from_iter(it.1)));
        Value::from_iter(numbers.into_iter().chain(histograms))
    };
    let mut all = object(report.stats);
    all["sample_of"] = report.population.into();
    if report.column.is_some() {
        all["groups"] = report.groups.iter().map(|(value, stats)| (value, object(stats))).collect();
    }
    format!("{all:#}\n")
}

/// A `README.md` for a dataset on Hugging Face.
pub(super) fn card(report: &Report<'_>) -> String {
    const SIZES: [&str; 8] =
        ["n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M", "100M<n<1B", "1B<n<10B"];
    let records = report.population.unwrap_or(report.stats.records);
    let size = SIZES[(records.max(100).ilog10() as usize - 2).min(SIZES.len() - 1)];
    // A JSON string is a YAML string too.
    let (name, title) = (Value::from(printable(&report.name)), escaped(&report.name));
    let mut card = format!(
        "---\npretty_name: {name}\ntags:\n- sudoku\nsize_categories:\n- {size}\n---\n\n# {title}\n\n"
    );
    report.facts().iter().for_each(|fact| card += &format!("- {fact}\n"));
    for (name, counts) in report.histograms() {
        let header = Vec::from(["", "records", "share", ""].map(String::from));
        card +=
            &format!("\n## {}\n\n{}", titled(name), table(&[vec![header], cells(&counts)].concat(), 1..3));
    }
    card.extend(
        report.table_of_groups().map(|rows| format!("\n## Groups\n\n{}", table(&rows, 1..usize::MAX))),
    );
    let scale = " Grades and ratings follow the scale of Sudoku Explainer 1.2.1: easy is under 1.5, medium to 2.3, hard to 4.4, \
        fiendish is above that, and extreme needs trials within trials.";
    let scale = if report.stats.grades.is_empty() { "" } else { scale };
    card + &format!("\nCounted by `lanedoku stats` {}.{scale}\n", env!("CARGO_PKG_VERSION"))
}

pub(super) fn titled(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}
