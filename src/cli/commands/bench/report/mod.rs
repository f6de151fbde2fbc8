//! What a run found, and the forms in which it is written.

mod cells;
mod markdown;
mod records;
mod svg;
mod text;

pub(super) use records::json;
pub(super) use svg::chart;

use super::args::Args;
use super::measurement::{Measurement, Time, Trouble};
use crate::cli::console::counted;
use anyhow::{Result, bail};
use std::path::Path;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The compiler, target and profile, from `build.rs`.
const BUILD: &str = env!("LANEDOKU_BUILD");

pub(super) struct Run<'a> {
    pub args: &'a Args,
    pub seed: u64,
    pub cpu: String,
    pub groups: Vec<Group>,
}

/// The solvers on one input.
pub(super) struct Group {
    pub input: String,
    pub measurements: Vec<Measurement>,
}

/// The table, in the format that the name of its file asks for.
pub(super) fn table_writer(path: &Path) -> Result<fn(&Run) -> String> {
    Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("md" | "markdown") => markdown::tables,
        Some("csv") => records::csv,
        Some(other @ ("json" | "svg")) => bail!("-o takes the table: for .{other}, give --{other}"),
        _ => text::tables,
    })
}

impl Run<'_> {
    pub fn any_failed(&self) -> bool {
        self.rows().any(|(_, one)| matches!(one.trouble, Some(Trouble::Failed(_))))
    }

    fn rows(&self) -> impl Iterator<Item = (&Group, &Measurement)> {
        self.groups.iter().flat_map(|group| group.measurements.iter().map(move |one| (group, one)))
    }

    /// What the times were measured on.
    fn machine(&self) -> String {
        format!("{}, {}, lanedoku {VERSION} ({BUILD})", self.cpu, self.args.simd[0])
    }

    /// What was timed.
    fn work(&self) -> String {
        let goal = if self.args.unique { "unique" } else { "first solution" };
        let order = if self.args.no_permute { "not permuted, " } else { "" };
        format!("{}, {goal}, {order}seed {}", counted(self.args.threads() as u64, "thread"), self.seed)
    }

    fn heading(&self) -> String {
        format!("{}; {}", self.machine(), self.work())
    }
}

impl Group {
    /// The mean times of those that have one.
    fn times(&self) -> impl Iterator<Item = f64> {
        self.measurements.iter().filter_map(|one| Some(one.time().ok()?.mean))
    }

    fn ratio_to_slowest(&self, time: Time) -> f64 {
        self.times().fold(0.0, f64::max) / time.mean
    }
}
