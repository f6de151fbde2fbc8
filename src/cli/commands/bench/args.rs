//! The options.

use super::{command::PeerProgram, engines::ONE_AT_A_TIME, library::PeerLibrary};
use crate::SimdLevel;
use crate::cli::options::{InputArgs, simd_level, thread_count};
use clap::builder::TypedValueParser;
use lanedoku_core::engine::Goal;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

/// A set is held in memory several times over: with its answers, and for each peer.
const MOST_PUZZLES: i64 = 10_000_000;

#[derive(clap::Args)]
#[command(mut_arg("inputs", |inputs| inputs.help("Files, each timed apart, perhaps as LABEL=FILE; `-` is standard input [default: built-in sets]")))]
pub(crate) struct Args {
    /// Our solvers to time, or none for the peers alone
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    #[arg(default_value = "planes,lanes,masks,dfs,one-at-a-time")]
    #[arg(value_parser = ["planes", "lanes", "masks", "dfs", ONE_AT_A_TIME, "none"])]
    engine: Vec<String>,
    /// The instruction sets to time `planes`, `lanes` and `one-at-a-time` on
    #[arg(long, value_name = "LIST", value_delimiter = ',', default_value = "auto", value_parser = simd_level())]
    pub(super) simd: Vec<SimdLevel>,
    /// Also prove that there is no second solution
    #[arg(long, default_value_if("like", "tdoku", "true"))]
    pub(super) unique: bool,
    /// Also time this command as a whole process; {in} and {out} stand for its files
    #[arg(long, value_name = "NAME=COMMAND")]
    pub(super) peer: Vec<PeerProgram>,
    /// Also time this function of a shared library, in memory; it has the signature of lanedoku_solve_one
    #[arg(long, value_name = "NAME=FILE:SYMBOL")]
    pub(super) peer_lib: Vec<PeerLibrary>,
    /// Also time a call for each puzzle, and give the median, the 99th percentile and the N slowest puzzles
    #[arg(long, value_name = "N")]
    pub(super) slowest: Option<usize>,
    /// End a peer that has not answered after so many seconds
    #[arg(long, value_name = "T", default_value = "30", value_parser = seconds)]
    pub(super) peer_timeout: Duration,
    /// The size of the timed set [default: the whole input, filled up with equivalents if it is small]
    #[arg(long, value_name = "N", default_value_if("like", "tdoku", "100000"))]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MOST_PUZZLES).map(|count| count as usize))]
    pub(super) puzzles: Option<usize>,
    /// How long to time each solver on each input
    #[arg(long, value_name = "T", value_parser = seconds)]
    #[arg(default_value = "1", default_value_if("like", "tdoku", "10"))]
    pub(super) seconds: Duration,
    /// How long to run each solver before timing it [default: once through the set]
    #[arg(long, value_name = "T", value_parser = seconds, default_value_if("like", "tdoku", "4"))]
    warm_up: Option<Duration>,
    /// Take another benchmark's defaults; tdoku's are --unique --puzzles 100000 --warm-up 4 --seconds 10
    #[arg(long, value_name = "BENCHMARK", value_parser = ["tdoku"], hide_possible_values = true)]
    like: Option<String>,
    /// Fixes the permutations [default: a fresh one, which the heading gives]
    #[arg(long, value_name = "S")]
    pub(super) seed: Option<u64>,
    /// Time the puzzles as they are, not random equivalents
    #[arg(long)]
    pub(super) no_permute: bool,
    /// The number of threads for our solvers [default: 1, or all cores with --gpu]
    #[arg(short = 'j', long, value_name = "N", value_parser = thread_count())]
    pub(super) threads: Option<usize>,
    /// Write the results with their raw timings
    #[arg(long, value_name = "FILE", visible_alias = "report")]
    pub(super) json: Option<PathBuf>,
    /// Draw the results as a chart
    #[arg(long, value_name = "FILE")]
    pub(super) svg: Option<PathBuf>,
    /// Where the table goes; a name in .md gives Markdown, and one in .csv gives CSV
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    pub(super) output: PathBuf,
    /// No progress bar
    #[arg(short, long)]
    pub(super) quiet: bool,
    /// How `bench` starts itself to call a peer library in another process
    #[arg(long, hide = true, num_args = 3, allow_hyphen_values = true)]
    pub(super) host_peer_lib: Vec<OsString>,
    /// Also time the best GPU, or the one whose name contains NAME
    #[arg(long, value_name = "NAME|N", require_equals = true)]
    pub(super) gpu: Option<Option<String>>,
    #[command(flatten)]
    pub(super) input: InputArgs,
}

impl Args {
    pub(super) fn solvers(&self) -> Vec<&str> {
        self.engine.iter().map(String::as_str).filter(|&name| name != "none").collect()
    }

    pub(super) fn goal(&self) -> Goal {
        Goal::new(self.unique)
    }

    pub(super) fn warm_up(&self) -> Duration {
        self.warm_up.unwrap_or_default()
    }

    pub fn hosts_a_peer(&self) -> bool {
        !self.host_peer_lib.is_empty()
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (1e-6..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds above 0, such as 0.5")
}
