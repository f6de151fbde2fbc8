//! What a run found, and the forms in which it is written.

mod cells;
mod markdown;
mod records;
mod svg;
mod text;

pub(super) use records::json;
pub(super) use svg::chart;

use super::Arena;
use super::measurement::{Measurement, Time};
use crate::{cli::counted, os::cpu};
use anyhow::{Result, bail};
use std::path::Path;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The compiler, target and profile, from `build.rs`.
const BUILD: &str = env!("LANEDOKU_BUILD");

pub(super) struct Run<'a> {
    pub arena: &'a Arena<'a>,
    pub groups: Vec<Group>,
}

/// The solvers on one input.
pub(super) struct Group {
    pub input: String,
    pub rows: Vec<Measurement>,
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
    pub fn rows(&self) -> impl Iterator<Item = (&Group, &Measurement)> {
        self.groups.iter().flat_map(|group| group.rows.iter().map(move |one| (group, one)))
    }

    /// What the times were measured on.
    fn machine(&self) -> String {
        format!("{}, {}, lanedoku {VERSION} ({BUILD})", cpu::name(), self.arena.args.simd[0])
    }

    /// What was timed.
    fn work(&self) -> String {
        let Arena { args, seed, .. } = self.arena;
        let goal = if args.unique { "unique" } else { "first solution" };
        let order = if args.no_permute { "not permuted, " } else { "" };
        format!("{}, {goal}, {order}seed {seed}", counted(self.arena.threads() as u64, "thread"))
    }

    fn heading(&self) -> String {
        format!("{}; {}", self.machine(), self.work())
    }
}

impl Group {
    fn ratio_to_slowest(&self, time: Time) -> f64 {
        self.rows.iter().flat_map(Measurement::time).map(|other| other.mean).fold(0.0, f64::max) / time.mean
    }
}
