//! `lanedoku bench`: times solvers fairly, and verifies every answer.
//!
//! ```text
//! input ─► set ─► contest ─► measurement ─► report
//!                    ▲
//!               entries: engines, peer libraries, peer programs
//! ```

mod args;
mod command;
mod contest;
mod engines;
mod host;
mod library;
mod measurement;
mod probes;
mod process;
mod program;
mod report;
mod set;
mod watchdog;

pub(crate) use args::Args;

use crate::Error;
use crate::cli::{Ended, RunArgs, Session, outputs::create_file, seed_or_fresh};
use anyhow::{Result, ensure};
use contest::{Entry, Task};
use measurement::Timing;
use report::{Group, Run};
use set::Set;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// What the solvers of one run share.
struct Arena<'a> {
    session: Session,
    args: &'a Args,
    /// That of `--seed`, or a fresh one.
    seed: u64,
    /// See [`crate::cli::run`].
    launcher: &'a [OsString],
}

impl Arena<'_> {
    fn threads(&self) -> usize {
        self.session.setup.threads.count()
    }

    /// How long a solver may need for the whole set before it gets a sample.
    fn patience(&self) -> Duration {
        self.args.seconds.max(self.args.warm_up()).max(Duration::from_millis(100))
    }
}

pub(super) fn run(args: &Args, launcher: &[OsString]) -> Result<Ended> {
    if let [library, symbol, slots] = &args.host_peer_lib[..] {
        return host::serve(library, symbol, Path::new(slots)).map(|()| Ended::Well);
    }
    args.simd.iter().try_for_each(|&level| level.detect().map(drop).ok_or(Error::Simd(level)))?;
    let takes_calls = !args.solvers().is_empty() || !args.peer_lib.is_empty();
    let has_solvers = takes_calls || !args.peer.is_empty() || args.gpu.is_some();
    ensure!(has_solvers, "--engine none leaves nothing to time: add --peer or --peer-lib");
    ensure!(
        takes_calls || args.slowest.is_none(),
        "--slowest times single calls, which a program or a GPU does not take: add --engine or --peer-lib"
    );
    let written = report::table_writer(&args.output)?;
    // One thread cannot keep a GPU busy.
    let (threads, gpu) = (args.threads.or(args.gpu.is_none().then_some(1)), args.gpu.clone());
    let running = RunArgs { threads, simd: args.simd[0], report: None, sync: false, quiet: args.quiet, gpu };
    let writes = [args.json.as_deref(), args.svg.as_deref(), Some(&args.output)];
    let paths = Vec::from_iter(args.input.inputs.iter().map(|input| set::labelled(input).1.to_owned()));
    let mut session = Session::new(&running, &paths, &Vec::from_iter(writes.into_iter().flatten()))?;
    let create = |path: &Option<PathBuf>| path.as_deref().map(create_file).transpose();
    let (mut table, json, svg) = (create_file(&args.output)?, create(&args.json)?, create(&args.svg)?);
    let read = args.input.inputs.iter().map(|input| set::read(&mut session, input, &args.input));
    let inputs = if paths.is_empty() { set::built_in() } else { read.collect() }?;

    let (arena, mut groups) = (Arena { session, args, seed: seed_or_fresh(args.seed), launcher }, Vec::new());
    arena.session.progress.start(Some(inputs.len() as u64));
    for (input, puzzles) in inputs {
        arena.session.progress.announce(groups.len() as u64, &format!("timing {input}"));
        let is_ordinary = puzzles.any_grids.is_empty();
        ensure!(is_ordinary || args.peer.is_empty(), "{input}: --peer is for ordinary 9x9 puzzles only");
        let set = Set::draw(&arena, &puzzles, args.puzzles)?;
        let mut entries = engines::enter(&arena, &set)?;
        for peer in &args.peer_lib {
            entries.push(library::enter(&arena, peer, &set)?);
        }
        let mut rows = contest::hold(entries, &set, &arena)?;
        if !args.peer.is_empty() {
            let (entries, set) = program::enter(&arena, puzzles, &set)?;
            rows.extend(contest::hold(entries, &set, &arena)?);
        }
        groups.push(Group { input, rows });
    }
    arena.session.progress.clear();

    let run = Run { arena: &arena, groups };
    json.map(|mut file| file.put(report::json(&run).as_bytes())).transpose()?;
    svg.map(|mut file| file.put(report::chart(&run).as_bytes())).transpose()?;
    table.put(written(&run).as_bytes())?;
    let is_well = arena.session.summary.passed_over == 0 && run.rows().all(|(_, row)| row.failure.is_none());
    Ok(if is_well { Ended::Well } else { Ended::WithFailures })
}
