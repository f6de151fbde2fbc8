//! Other solvers as whole processes, in turns with `lanedoku solve` on the same puzzles.

use super::set::{Set, ordinary, verify, wrong_answer};
use super::{Arena, Entry, Task, Timing, command::PeerProgram, probes::Probes, process::Folder};
use crate::{Grid, Reader, Record, Status};
use anyhow::{Result, ensure};
use lanedoku_formats::record::Column;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

/// A run should take so many times as long as the program needs to start.
const START_UPS: u32 = 30;
/// The same for a slice of a sample, of which a slow program must get through several.
const START_UPS_IN_A_SLICE: u32 = 10;
/// The set grows no further unless `--puzzles` says so.
const LARGEST_SET: usize = 2_000_000;

/// `lanedoku solve` and the peer programs, and the set for them. `trial` is a set of the same input.
///
/// Solvers disagree on how to say that there is no solution, so the set has only puzzles that have one.
pub(super) fn enter<'a>(arena: &'a Arena, input: Column, trial: &Set) -> Result<(Vec<Entry<'a>>, Set)> {
    let args = arena.args;
    let began = Instant::now();
    let Set { puzzles, verdicts } = Set::of(arena, input)?;
    let each = began.elapsed().div_f64(verdicts.len() as f64);
    let solvable = puzzles.grids.into_iter().zip(verdicts).filter(|(_, verdict)| verdict.is_success());
    let solvable = Vec::from_iter(solvable.map(|(puzzle, _)| puzzle));
    ensure!(!solvable.is_empty(), "no puzzle can be solved as asked, so there is nothing to give a peer");

    let (mut ours, start_up) = try_out(arena, lanedoku_solve(arena)?, &solvable)?;
    (ours.patience, ours.row.is_peer) = (None, false);
    let mut entries = Vec::from_iter((!args.solvers().is_empty()).then_some(ours));
    for peer in &args.peer {
        entries.push(try_out(arena, peer.clone(), &solvable)?.0);
    }

    // Doubling keeps each puzzle as frequent as the next, and the size the same from run to run, mostly.
    let wanted = (START_UPS * start_up * arena.threads() as u32).div_duration_f64(each) as usize;
    let copies = wanted.div_ceil(solvable.len()).next_power_of_two().min(LARGEST_SET / solvable.len());
    let grown = (!args.no_permute).then(|| trial.len().max(copies * solvable.len()));
    Ok((entries, Set::draw(arena, &ordinary(solvable), args.puzzles.or(grown))?))
}

fn lanedoku_solve(arena: &Arena<'_>) -> Result<PeerProgram> {
    let (threads, simd) = (arena.threads().to_string(), arena.args.simd[0].name());
    let options = ["solve", "{in}", "-o", "{out}", "-q", "-j", &threads, "--simd", simd];
    let unique = arena.args.unique.then_some("--unique");
    let mut words = arena.ourselves()?;
    words.extend(options.into_iter().chain(unique).map(OsString::from));
    Ok(PeerProgram { name: "lanedoku solve".into(), words })
}

/// Tries a program on two puzzles. Also returns the time of that, which is taken for its start-up.
fn try_out<'a>(arena: &'a Arena, peer: PeerProgram, puzzles: &[Grid]) -> Result<(Entry<'a>, Duration)> {
    let (name, program) = (peer.name.clone(), Program { arena, peer, folder: Folder::new()? });
    let tried = match program.answer(&puzzles[..puzzles.len().min(2)]) {
        Ok(Timing { puzzles: 0, time }) => Err(format!("timed out after {time:?}")),
        other => other.map(|timing| timing.time),
    };
    let unproven =
        arena.args.unique && tried.is_ok() && !program.proves_uniqueness(&Probes::new(arena.seed)?);
    arena.session.setup.cancel.check()?;

    let solver = move |set: &Set, task: Task| program.answer(&set.puzzles.grids[task.puzzles]);
    let mut entry = Entry::new(&name, Box::new(solver));
    let (start_up, longest) = (tried.clone().unwrap_or_default(), arena.longest_peer_task());
    (entry.row.is_peer, entry.row.whole_process, entry.takes_calls) = (true, true, false);
    (entry.row.unproven, entry.row.failure) = (unproven, tried.err());
    entry.patience =
        Some(arena.patience().max(Duration::from_secs(1)).max(START_UPS * start_up).min(longest));
    entry.shortest_slice = (START_UPS_IN_A_SLICE * start_up).min(longest);
    Ok((entry, start_up))
}

struct Program<'a> {
    arena: &'a Arena<'a>,
    peer: PeerProgram,
    folder: Folder,
}

impl Program<'_> {
    /// The time in which it solves the puzzles rightly, or after which it was stopped.
    fn answer(&self, puzzles: &[Grid]) -> Result<Timing, String> {
        let Some((status, time)) = self.run(puzzles)? else {
            return Ok(Timing { puzzles: 0, time: self.arena.args.peer_timeout });
        };
        if !status.success() {
            return Err(self.folder.failure(status));
        }
        let answers = self.read_answers()?;
        for (puzzle, answer) in puzzles.iter().zip(&answers) {
            verify(puzzle, answer.as_ref().ok_or_else(|| wrong_answer(puzzle, Status::Malformed))?)?;
        }
        if answers.len() != puzzles.len() {
            return Err(format!("wrong answer: {} rows for {} puzzles", answers.len(), puzzles.len()));
        }
        Ok(Timing { puzzles: puzzles.len(), time })
    }

    /// `None` if it had to be stopped.
    fn run(&self, puzzles: &[Grid]) -> Result<Option<(ExitStatus, Duration)>, String> {
        let [input, output] = ["in.txt", "out.txt"].map(|name| self.folder.file(name));
        let mut lines = Vec::with_capacity(82 * puzzles.len());
        for puzzle in puzzles {
            puzzle.write_text(b'.', &mut lines);
            lines.push(b'\n');
        }
        // A new file each time: ext4 would write one that is truncated to the disk, during the run.
        let _ = [&input, &output].map(fs::remove_file);
        let cannot = |error| format!("cannot run {}: {error}", self.peer.words[0].display());
        fs::write(&input, lines).map_err(cannot)?;
        let mut command = self.peer.command(&input, &output).map_err(cannot)?;

        let began = Instant::now();
        let mut child = self.folder.start(&mut command).map_err(cannot)?;
        let ((status, time), was_stopped) =
            self.arena.wait_for(child.id(), || (child.wait(), began.elapsed()));
        Ok(Some((status.map_err(cannot)?, time)).filter(|_| !was_stopped))
    }

    /// The output may be in any layout that we read: solutions alone, or beside their puzzles.
    fn read_answers(&self) -> Result<Vec<Option<Grid>>, String> {
        let unreadable = |error| format!("wrong answer: its output cannot be read ({error})");
        let reader = Reader::open(self.folder.file("out.txt")).map_err(unreadable)?;
        let has_solutions = reader.has_solutions();
        let answer = |record: Record| if has_solutions { record.solution } else { record.puzzle.ok() };
        reader.map(|record| record.map(answer).map_err(unreadable)).collect()
    }

    /// Programs have no agreed way to refuse a puzzle. So any sign will do that it tells those with several
    /// solutions, and those with none, from proper ones: a new word, an exit code, or other than a grid each.
    fn proves_uniqueness(&self, probes: &Probes) -> bool {
        let words_for = |puzzles: &[Grid]| {
            // One that hangs or is killed by a signal has told us nothing.
            let code = self.run(puzzles).ok()??.0.code()?;
            let (output, errors) = (self.folder.text("out.txt"), self.folder.text("errors.txt"));
            // Standard error is where timings go, so its numbers and units are no sign.
            let messages = words(&errors).filter(|word| word.len() > 2);
            let all = words(&output).chain(messages).map(String::from).chain([format!("exit {code}")]);
            Some(all.collect::<BTreeSet<_>>())
        };
        let Some(usual) = words_for(&probes.proper) else { return false };
        [&probes.several, &probes.none].into_iter().all(|puzzles| {
            words_for(puzzles).is_some_and(|words| {
                let answers = self.read_answers().unwrap_or_default();
                let filled = answers.iter().flatten().filter(|grid| grid.clues() == 81).count();
                !words.is_subset(&usual) || filled == 0 || filled > puzzles.len()
            })
        })
    }
}

const TIME_UNITS: [&str; 9] = ["ns", "us", "µs", "ms", "s", "sec", "secs", "seconds", "milliseconds"];

/// The words and small counts in a text. Anything else with a digit in it may be part of a grid, or a time.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|it: char| !it.is_alphanumeric() && it != '.').filter(|piece| !piece.is_empty());
    pieces.clone().zip(pieces.skip(1).chain([""])).filter_map(|(piece, next)| {
        let (word, is_time) = (piece.trim_end_matches('.'), TIME_UNITS.contains(&next.trim_end_matches('.')));
        let is_count = !is_time && piece.len() <= 2 && piece.parse::<u8>().is_ok();
        (is_count || (!word.is_empty() && word.chars().all(char::is_alphabetic))).then_some(word)
    })
}
