//! Ctrl-C ends any run, and leaves nothing behind.

use crate::grids::fill;
use crate::running::{Running, wait_until};
use crate::workspace::{PROGRAM, Workspace};
use std::fs::File;
use std::io::Write;
use std::os::fd::FromRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};
use std::ptr::null_mut;

/// Starts a run with 80 KB on a standard input that stays open, and signals once it has made a file.
fn interrupt(here: &Workspace, line: &str, signal: libc::c_int) {
    let before = here.names();
    let mut run = Running::start(here.command(line));
    if line.contains(" - ") {
        run.0.stdin.as_mut().unwrap().write_all(fill("<e>\n").repeat(1000).as_bytes()).unwrap();
    }
    wait_until(|| here.names() != before);
    run.signal(signal);
    run.end().exits(128 + signal).says("lanedoku: interrupted");
    assert_eq!(here.names(), before, "{line}");
}

#[test]
fn a_search_without_end_is_interrupted() {
    let here = Workspace::with("out", "older");
    here.put("empty", "<empty>\n");
    // The textbook search meets this contradiction only in the last row.
    here.put("trap", &format!("{:.>81}\n", "912345678."));
    here.put("hard", &format!("{}\n", crate::explain::MONSTER).repeat(10_000));
    for line in [
        "rate hard --full -o out",
        "explain hard -o out",
        "solve trap --engine dfs -o out",
        "count empty --limit 0 -o out --report r.json",
        "enumerate empty --limit 0 -o out",
        "generate --seed 1 --rating 11.0.. --max-attempts 1000000000 -o new.csv",
        "bench trap --engine lanes,masks --seconds 1000 --peer 'slow=sleep 1000' -o out",
    ] {
        interrupt(&here, line, libc::SIGINT);
    }
    interrupt(&here, "count empty --limit 0 -o out", libc::SIGTERM);
    assert_eq!(here.text("out"), "older");
}

#[test]
fn a_run_that_waits_for_input_is_interrupted() {
    let here = Workspace::new();
    for line in ["solve - -o out", "solve - --engine masks -o out.gz", "augment - -f hrm -o set/train"] {
        interrupt(&here, line, libc::SIGINT);
    }
}

#[test]
fn a_run_that_waits_for_its_reader_is_interrupted() {
    let here = Workspace::with("empty", "<empty>\n");
    for line in ["enumerate empty --limit 0 --report r.json", "generate -n 1000000000 --clues 81"] {
        let mut run = Running::start(here.command(line));
        run.skip(1000);
        run.signal(libc::SIGINT);
        run.end().exits(130);
        assert_eq!(here.names(), ["empty"]);
    }
}

/// Starts a run whose controlling terminal is a new one, and returns the other end of that terminal.
fn start_on_terminal(mut command: Command) -> (Running, File) {
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: `openpty` fills in two new descriptors, which the files then own. The child makes only
    // async-signal-safe calls.
    unsafe {
        assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()), 0);
        command.stdin(File::from_raw_fd(theirs)).stderr(Stdio::piped()).pre_exec(|| {
            libc::setsid();
            libc::ioctl(0, libc::TIOCSCTTY as _, 0);
            Ok(())
        });
        (Running::as_it_is(command), File::from_raw_fd(ours))
    }
}

#[test]
fn ctrl_c_on_a_terminal_cleans_up_and_then_ends_the_process_by_the_signal() {
    let here = Workspace::with("empty", "<empty>\n");
    here.shell("mkfifo stalled").exits(0);
    for line in ["count empty --limit 0 -o out", "solve stalled --report r.json"] {
        let (mut run, mut terminal) = start_on_terminal(here.command(line));
        wait_until(|| here.names().len() > 2);
        terminal.write_all(b"\x03").unwrap();
        assert_eq!(run.0.wait().unwrap().signal(), Some(libc::SIGINT), "{line}");
        run.end().says("lanedoku: interrupted");
        assert_eq!(here.names(), ["empty", "stalled"]);
    }
}

#[test]
fn a_signal_that_the_parent_ignores_stays_ignored() {
    let here = Workspace::with("empty", "<empty>\n");
    let mut command = Command::new("sh");
    command
        .args(["-c", "trap '' INT; exec $0 count empty --limit 0 -o out", PROGRAM])
        .current_dir(here.path(""));
    let run = Running::start(command);
    wait_until(|| here.names().len() > 1);
    // The first signal that is heeded gives the exit code.
    run.signal(libc::SIGINT);
    run.signal(libc::SIGTERM);
    run.end().exits(128 + libc::SIGTERM);
}
