//! Other solvers as functions in shared libraries, which a [host](super::host) process calls.

use super::host::{self, REPLY, Slot};
use super::set::{Set, ordinary, verify};
use super::{Arena, Entry, Task, Timing, probes::Probes, process::Folder};
use crate::{Size, Status, os::process::kill_group};
use anyhow::{Context, Result, ensure};
use memmap2::MmapMut;
use std::io::{BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::str::FromStr;
use std::time::Duration;

#[derive(Clone, Debug)]
pub(crate) struct PeerLibrary {
    name: String,
    file: PathBuf,
    symbol: String,
}

impl FromStr for PeerLibrary {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<PeerLibrary, Self::Err> {
        let parts = text.split_once('=').and_then(|(name, rest)| Some((name, rest.rsplit_once(':')?)));
        let (name, (file, symbol)) = parts
            .filter(|(name, (file, symbol))| ![name, file, symbol].iter().any(|part| part.is_empty()))
            .ok_or("expected a name, a shared library and a function, such as mine=./libmine.so:solve")?;
        // The loader looks for a bare name in the system's folders alone.
        let file = if Path::new(file).exists() { Path::new(".").join(file) } else { file.into() };
        Ok(PeerLibrary { name: name.into(), file, symbol: symbol.into() })
    }
}

/// Loads the library, and under `--unique` gives it the probes.
pub(super) fn enter<'a>(arena: &'a Arena, peer: &PeerLibrary, set: &Set) -> Result<Entry<'a>> {
    let (first, unique) = (set.get(0), arena.args.unique);
    ensure!(first.size() == Size::NINE, "--peer-lib is for 9x9 puzzles and pencilmarks only");
    let probes = unique.then(|| Probes::new(arena.seed)).transpose()?;
    let probes = Set::of(arena, ordinary(probes.map_or(Vec::new(), |all| [all.several, all.none].concat())))?;
    let mut host = Host::start(arena, peer, set.len().max(probes.len()), Slot::size(&first))?;
    let limit = if unique { 2 } else { 1 };
    let failure = host.reply().and_then(|_| host.call(&probes, 0..probes.len(), limit)).err();

    let solver = move |set: &Set, Task { puzzles, guesses, .. }: Task| {
        // By the convention, only a call with a limit of 1 has to write its solution. tdoku writes no other.
        if guesses.is_some() && unique {
            host.call(set, puzzles.clone(), 1)?;
        }
        let time = host.call(set, puzzles.clone(), limit)?;
        let slots = Slot::all(&mut host.slots, host.slot_size, puzzles.clone());
        guesses.unwrap_or(&mut Vec::new()).extend(slots.filter_map(|slot| slot.guesses()));
        Ok(Timing { puzzles: puzzles.len(), time })
    };
    let mut entry = Entry::new(&peer.name, Box::new(solver));
    entry.patience = Some(arena.patience().min(arena.longest_peer_task()));
    (entry.row.is_peer, entry.row.failure) = (true, failure);
    entry.row.note = (arena.threads() > 1).then(|| "one thread".into());
    Ok(entry)
}

/// Our end of a host process.
struct Host<'a> {
    arena: &'a Arena<'a>,
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    slots: MmapMut,
    slot_size: usize,
    folder: Folder,
}

impl<'a> Host<'a> {
    fn start(arena: &'a Arena<'a>, peer: &PeerLibrary, slots: usize, slot_size: usize) -> Result<Host<'a>> {
        let (folder, words) = (Folder::new()?, arena.ourselves()?);
        let (path, mut command) = (folder.file("slots"), Command::new(&words[0]));
        let cannot = || format!("cannot create {}", path.display());
        let slots = host::map(&path, slots * slot_size).with_context(cannot)?;
        command.args(&words[1..]).args(["bench", "--host-peer-lib"]);
        command.arg(&peer.file).arg(&peer.symbol).arg(path);
        let mut child = folder.start(command.stdin(Stdio::piped()).stdout(Stdio::piped()))?;
        let requests = child.stdin.take().expect("it is piped");
        let replies = BufReader::new(child.stdout.take().expect("it is piped"));
        Ok(Host { arena, child, requests, replies, slots, slot_size, folder })
    }

    /// The time in which the peer answers these puzzles rightly.
    fn call(&mut self, set: &Set, range: Range<usize>, limit: u64) -> Result<Duration, String> {
        let size = self.slot_size;
        for (at, slot) in range.clone().zip(Slot::all(&mut self.slots, size, range.clone())) {
            slot.put(&set.get(at));
        }
        // If the host is gone, its missing reply will say why.
        let _ = self.requests.write_all(format!("{} {} {limit} {size}\n", range.start, range.end).as_bytes());
        let time = self.reply();

        for (at, slot) in range.clone().zip(Slot::all(&mut self.slots, size, range)) {
            let puzzle = set.get(at);
            let Some(count) = slot.count() else {
                return Err(format!("{} on {puzzle}", time.err().unwrap_or_else(|| "gave no count".into())));
            };
            let expected = match set.verdicts[at] {
                Status::Multiple => limit,
                verdict => verdict.is_success().into(),
            };
            if count != expected {
                let counts = format!("a count of {}, not {expected}, at a limit of {limit}", count as i64);
                return Err(format!("wrong answer ({counts}) to {puzzle}"));
            }
            let solution = slot.solution();
            if count == 1 && (limit == 1 || solution.clues() == 81) {
                verify(&puzzle, &solution.into())?;
            }
        }
        time
    }

    /// Waits for the time that the host reports. If none comes, the host has ended.
    fn reply(&mut self) -> Result<Duration, String> {
        let (limit, id, replies) = (self.arena.args.peer_timeout, self.child.id(), &mut self.replies);
        let read = || {
            let mut line = Vec::new();
            // A peer that prints without end must not fill our memory.
            while replies.by_ref().take(4096).read_until(b'\n', &mut line).ok()? > 0 {
                if let Some(number) = line.strip_prefix(REPLY.as_bytes()) {
                    return str::from_utf8(number).ok()?.trim_end().parse().ok();
                }
                line.clear();
            }
            None
        };
        match self.arena.wait_for(id, read) {
            (_, true) => Err(format!("timed out after {limit:?}")),
            (Some(nanoseconds), false) => Ok(Duration::from_nanos(nanoseconds)),
            (None, false) => {
                // It may only have closed its output.
                let (status, _) = self.arena.wait_for(id, || self.child.wait());
                Err(match (status, self.folder.last_words().strip_prefix("lanedoku: ")) {
                    (_, Some(ours)) => ours.into(),
                    (Ok(status), None) if status.code().is_none() => format!("crashed ({status})"),
                    (Ok(status), None) => self.folder.failure(status),
                    (Err(error), None) => format!("was lost ({error})"),
                })
            }
        }
    }
}

impl Drop for Host<'_> {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            kill_group(self.child.id());
            let _ = self.child.wait();
        }
    }
}
