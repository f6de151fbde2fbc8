//! `lanedoku bench`: times solvers fairly, and verifies every answer.
//!
//! ```text
//! input ─► set ─► contest ─► measurement ─► report
//!                    ▲
//!               contestants: engines, peer libraries, peer programs
//! ```

mod args;
mod contest;
mod contestants;
mod measurement;
mod report;
mod set;
mod slowest;
mod watchdog;

pub(crate) use args::Args;

use crate::cli::Ended;
use crate::cli::files::create_file;
use crate::cli::options::{RunArgs, seed_or_fresh};
use crate::cli::session::Session;
use crate::error::Error;
use crate::os::cpu;
use anyhow::{Result, ensure};
use contestants::{Arena, host};
use report::{Group, Run};
use set::Set;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub(super) fn run(args: &Args, launcher: &[OsString]) -> Result<Ended> {
    if let [library, symbol, slots] = &args.host_peer_lib[..] {
        return host::serve(library, symbol, Path::new(slots)).map(|()| Ended::Well);
    }
    if let Some(&lacking) = args.simd.iter().find(|level| level.detect().is_none()) {
        return Err(Error::Simd(lacking).into());
    }
    let has_peers = !args.peer.is_empty() || !args.peer_lib.is_empty() || args.gpu.is_given();
    ensure!(
        has_peers || !args.solvers().is_empty(),
        "--engine none leaves nothing to time: add --peer or --peer-lib"
    );
    ensure!(
        args.slowest.is_none() || !args.solvers().is_empty() || !args.peer_lib.is_empty(),
        "--slowest times single calls, which a program or a GPU does not take: add --engine or --peer-lib"
    );
    let written = report::table_writer(&args.output)?;
    let running = RunArgs {
        threads: Some(args.threads()),
        simd: args.simd[0],
        report: None,
        sync: false,
        quiet: args.quiet,
    };
    let writes: Vec<&Path> =
        args.json.iter().chain(&args.svg).chain([&args.output]).map(PathBuf::as_path).collect();
    let (labels, inputs): (Vec<_>, Vec<_>) = args.labelled_inputs().into_iter().unzip();
    let session = Session::new(&running, &args.gpu, &inputs, &writes)?;
    let create = |path: &Option<PathBuf>| path.as_deref().map(create_file).transpose();
    let (mut table, json, svg) = (create_file(&args.output)?, create(&args.json)?, create(&args.svg)?);

    let arena = Arena { session: &session, args, seed: seed_or_fresh(args.seed), launcher };
    let mut run = Run { args, seed: arena.seed, cpu: cpu::name(), groups: Vec::new() };
    let mut unreadable = 0;
    let sets = if inputs.is_empty() { set::BUILT_IN.len() } else { inputs.len() };
    session.progress.start(Some(sets as u64));
    for index in 0..sets {
        let (name, puzzles) = match inputs.get(index) {
            Some(path) => set::read(&session, path, args.input.read_options(), &mut unreadable)?,
            None => set::built_in(&session, index)?,
        };
        let name = labels.get(index).copied().flatten().map_or(name, String::from);
        session.progress.announce(index as u64, &format!("timing {name}"));
        let is_ordinary = puzzles.any_grids.is_empty();
        ensure!(is_ordinary || args.peer.is_empty(), "{name}: --peer is for ordinary 9x9 puzzles only");
        let set = Set::draw(&arena, &puzzles, args.puzzles)?;
        let mut measurements = contest::hold(contestants::in_memory(&arena, &set)?, &set, &arena)?;
        if !args.peer.is_empty() {
            let (entries, set) = contestants::whole_processes(&arena, puzzles, &set)?;
            measurements.extend(contest::hold(entries, &set, &arena)?);
        }
        run.groups.push(Group { input: name, measurements });
    }
    session.progress.clear();

    json.map(|mut file| file.put(report::json(&run).as_bytes())).transpose()?;
    svg.map(|mut file| file.put(report::chart(&run).as_bytes())).transpose()?;
    table.put(written(&run).as_bytes())?;
    Ok(if unreadable > 0 || run.any_failed() { Ended::WithFailures } else { Ended::Well })
}
