//! Ctrl-C ends any run, and leaves nothing behind.

use crate::grids::fill;
use crate::running::{Running, wait_until};
use crate::workspace::Workspace;
use std::io::Write;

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
    for line in [
        "solve trap --engine dfs -o out",
        "count empty --limit 0 -o out --report r.json",
        "enumerate empty --limit 0 -o out",
        "generate --clues 17 --max-attempts 1000000000 -o new.csv",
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
