//! Standard error and the report.

use crate::grids::MIXED;
use crate::workspace::{Workspace, pipe};
use serde_json::json;

#[test]
fn failures_name_their_file_line_and_cause_even_when_quiet() {
    let ran = Workspace::with("p.txt", MIXED).run("solve p.txt --unique -q").exits(1);
    let expected = [
        "p.txt:2: malformed: 80 cells, expected 81",
        "p.txt:3: conflict: 7 twice in row 2 (r2c1, r2c8)",
        "p.txt:4: unsolvable: no clue repeats, yet there is no solution",
        "p.txt:5: multiple: more than one solution",
    ];
    assert_eq!(ran.err.lines().collect::<Vec<_>>(), expected);
    assert_eq!(pipe("<e>\n", "solve -q").exits(0).err, "");
}

#[test]
fn the_first_ten_failures_are_shown_and_the_rest_counted() {
    let ran = pipe(&("<e>\n".repeat(499) + "<short>\n").repeat(13), "solve -j 3").exits(1);
    let lines: Vec<_> = ran.err.lines().collect();
    let first: Vec<_> =
        (1..=10).map(|n| format!("<stdin>:{}: malformed: 80 cells, expected 81", 500 * n)).collect();
    assert_eq!(lines[..lines.len() - 1], first);
    assert!(lines[10].starts_with("solved 6,487 of 6,500 puzzles in "), "{}", lines[10]);
    ran.says("/s, 3 threads, ").says("; 13 malformed (3 not shown)\n");
}

#[test]
fn the_report_is_the_summary_as_json() {
    let here = Workspace::with("in", &format!("Title\n{MIXED}"));
    let ran = here.run("solve in -j 1 --report r.json").exits(1);
    let report = here.json("r.json");
    assert_eq!([&report["records"], &report["threads"], &report["header_lines"]], [6, 1, 1]);
    assert_eq!(report["statuses"], json!({"solved": 3, "unsolvable": 1, "conflict": 1, "malformed": 1}));
    let [seconds, rate] = ["seconds", "per_second"].map(|key| report[key].as_f64().unwrap());
    assert!((seconds * rate - 6.0).abs() < 1e-6 && report.get("seed").is_none());
    ran.says(&format!("1 thread, {};", report["simd"].as_str().unwrap()));
}

#[test]
fn standard_output_takes_one_output() {
    for line in ["solve --report -", "dedupe --dropped -", "bench --json -"] {
        pipe("<e>\n", line).exits(2).prints("").says("standard output can take only one output");
    }
    assert!(pipe("<e>\n", "solve -o out --report -").exits(0).out.contains("\"records\": 1,"));
}

#[test]
fn no_message_holds_what_a_terminal_would_obey() {
    let here = Workspace::with("in", "<e>\n\x1b[2J<short>\n");
    for line in ["solve in", "solve '\x1b[2J'", "solve in -o 'no/\x1b[2J\u{202e}'"] {
        let err = here.run(line).err;
        assert!(!err.is_empty() && !err.contains(['\x1b', '\u{202e}']), "{err:?}");
    }
}

#[cfg(unix)]
mod terminal {
    use super::*;
    use crate::running::{Running, wait_until};
    use std::fs::File;
    use std::io::Read;
    use std::os::fd::FromRawFd;
    use std::ptr::null_mut;

    /// The screen's end and the program's end of a new terminal.
    fn open() -> (File, File) {
        let (mut screen, mut device) = (0, 0);
        // SAFETY: the call fills in two descriptors, which nothing else owns.
        unsafe {
            assert_eq!(libc::openpty(&mut screen, &mut device, null_mut(), null_mut(), null_mut()), 0);
            (File::from_raw_fd(screen), File::from_raw_fd(device))
        }
    }

    #[test]
    fn no_input_shows_the_help() {
        let (_screen, device) = open();
        let output = Workspace::new().command("solve").stdin(device).output().unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("Usage: lanedoku solve [OPTIONS]"));
    }

    #[test]
    fn the_bar_shows_count_rate_acceptance_and_time_left() {
        let (here, (mut screen, device)) = (Workspace::new(), open());
        let mut command = here.command("generate -n 1000000000 -j 1 --grade hard -o /dev/null");
        command.stderr(device).env("TERM", "xterm");
        let _run = Running::as_it_is(command);
        let watcher = std::thread::spawn(move || {
            let mut shown = String::new();
            while !["% [", " puzzles, ", "/s, ", "% accepted, ", " left"]
                .iter()
                .all(|part| shown.contains(part))
            {
                let mut bytes = [0; 256];
                let len = screen.read(&mut bytes).unwrap();
                shown += &String::from_utf8_lossy(&bytes[..len]);
                assert!(len > 0 && shown.len() < 100_000, "{shown}");
            }
        });
        wait_until(|| watcher.is_finished());
        watcher.join().unwrap();
    }
}

#[test]
fn a_readers_warning_reaches_the_user_in_every_command() {
    let here = Workspace::with("in.csv", "id,puzzle\n1,<e>\n# 2,<h>\n3,<e>\n4,<e>\n");
    here.put("plain.txt", "<e>\n<e>\n<e>\n");
    for line in [
        "solve in.csv",
        "augment in.csv --sample 1",
        "check plain.txt --answers in.csv",
        "dedupe plain.txt --against in.csv",
    ] {
        assert_eq!(here.run(line).err.matches("in.csv:3: warning").count(), 1, "{line}");
    }
    here.run("enumerate in.csv --report report.json").exits(0).says("in.csv:3: warning");
    assert_eq!(here.json("report.json")["capped"], 0);
}
