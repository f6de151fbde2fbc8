//! `bench` on other solvers: it believes no answer, and outlives whatever they do.

use crate::workspace::{PROGRAM, Workspace};
use serde_json::Value;

/// A folder with the puzzles `in`, this program as `solver`, and the functions of `peers.c` in `peers.so`.
fn with_peers(puzzles: &str) -> Workspace {
    let here = Workspace::with("in", puzzles);
    std::os::unix::fs::symlink(PROGRAM, here.path("solver")).unwrap();
    here.shell(&format!(
        "cc -O1 -shared -fPIC '{}/tests/cli/peers.c' -o peers.so",
        env!("CARGO_MANIFEST_DIR")
    ))
    .exits(0);
    here
}

/// The table, and the last solver's result.
#[track_caller]
fn bench(here: &Workspace, options: &str, code: i32) -> (String, Value) {
    let line = format!("bench in --engine lanes --seconds 0.001 --json b.json {options}");
    let table = here.run(&line).exits(code).out;
    let result = here.json("b.json")["results"].as_array().unwrap().last().unwrap().clone();
    assert_eq!(result["per_second"].is_number(), code == 0, "{table}");
    (table, result)
}

#[test]
fn a_program_gets_a_time_only_for_right_answers() {
    let here = with_peers("<e>\n<h>\n");
    for (peer, error) in [
        ("./solver solve {in} -o {out} -f golf'", None),
        ("./solver solve'", None),
        ("sh -c \"./solver solve <{in} >{out}\"'", None),
        ("cat {in}'", Some("wrong answer (incomplete)")),
        ("true'", Some("wrong answer: 0 rows for 2 puzzles")),
        ("sh -c \"echo oops >&2; exit 3\"'", Some("failed (exit status: 3) oops")),
        ("./absent'", Some("cannot run ./absent")),
        ("sleep 1000' --peer-timeout 0.5", Some("timed out")),
    ] {
        let (table, result) =
            bench(&here, &format!("--no-permute --peer 'it={peer}"), error.is_some().into());
        assert!(table.contains("  whole process ") && table.contains("\nlanedoku solve "), "{table}");
        assert!(result["error"].as_str().unwrap_or("").starts_with(error.unwrap_or("")), "{result}");
    }
}

#[test]
fn a_redirection_is_told_that_no_shell_runs() {
    Workspace::new().run("bench --peer 'it=./solver < {in} > {out}'").exits(2).says("no shell runs");
}

#[test]
fn the_set_for_programs_grows_unless_its_size_is_given() {
    let here = with_peers("<E>\n<conflict>\n");
    let size = |options| bench(&here, &format!("--peer it=cat {options}"), 0).1["out_of"].as_u64().unwrap();
    assert!(size("") >= 2000);
    assert_eq!(size("--puzzles 77"), 77);
    assert_eq!(size("--no-permute"), 1);
}

#[test]
fn a_program_that_gives_no_sign_of_proving_uniqueness_is_marked() {
    let here = with_peers("<e>\n<h>\n");
    for (command, unproven) in [
        ("./solver solve", true),
        ("./solver solve -f csv", true),
        ("sh -c \"./solver solve -q; true\"", true),
        ("./solver solve --unique", false),
        ("sh -c \"./solver solve --unique -q 2>/dev/null; true\"", false),
        (
            "sh -c \"./solver solve {in} -q; ./solver check --unique {in} 2>&1 | grep -o multiple >&2; true\"",
            false,
        ),
    ] {
        let (table, result) = bench(&here, &format!("--unique --no-permute --peer 'it={command}'"), 0);
        assert_eq!(result["unproven"], unproven, "{command}");
        assert_eq!(table.matches("unproven").count(), usize::from(unproven), "{table}");
    }
}

#[test]
fn a_slow_peer_gets_a_sample_with_an_interval() {
    let here = with_peers("<e>\n<h>\n");
    here.put("slow.sh", "tee copy | ./solver solve -q; sleep $(($(wc -l <copy) * 5))e-3");
    for peer in ["--peer 'it=sh slow.sh'", "--peer-lib it=peers.so:slow"] {
        let (table, result) = bench(&here, &format!("--puzzles 5000 --peer-timeout 3 {peer}"), 0);
        let [low, rate, high, puzzles] = ["per_second_low", "per_second", "per_second_high", "puzzles"]
            .map(|key| result[key].as_f64().unwrap());
        assert!(low <= rate && rate <= high && rate < 200.0 && puzzles < 5000.0, "{result}");
        assert!(table.contains("(sample; 95% interval "), "{table}");
    }
}

#[test]
fn a_library_is_timed_on_any_puzzle_and_shows_its_guesses() {
    let here = with_peers("<e>\n<h>\n<two>\n<conflict>\n");
    for goal in ["", "--unique"] {
        for (symbol, tells_guesses) in [("example_solve", true), ("prints", true), ("counts_only", false)] {
            let (table, result) =
                bench(&here, &format!("--no-permute {goal} --peer-lib it=peers.so:{symbol}"), 0);
            assert_eq!((&result["solver"], &result["whole_process"]), (&"it".into(), &false.into()));
            assert_eq!(
                result["guesses_per_puzzle"].as_f64().is_some_and(|n| n > 0.0),
                tells_guesses,
                "{table}"
            );
        }
    }
    here.put("in", "<two>\n");
    bench(&here, "--unique --peer-lib it=./peers.so:example_solve", 0);
}

#[test]
fn a_library_that_errs_crashes_or_hangs_is_reported() {
    let here = with_peers("<e>\n<h>\n");
    bench(&here, "--puzzles 50 --peer-lib it=peers.so:stops_at_first", 0);
    for (peer, error) in [
        ("peers.so:stops_at_first", "wrong answer (a count of 1, not 2, at a limit of 2) to "),
        ("peers.so:never_says_none", "wrong answer (a count of 1, not 0, at a limit of 2) to "),
        ("peers.so:writes_nothing", "wrong answer (incomplete) to "),
        ("peers.so:swaps_two_cells", "wrong answer ("),
        ("peers.so:crashes", "crashed (signal: 6 (SIGABRT)"),
        ("peers.so:exits", "failed (exit status: 3) no licence on "),
        ("peers.so:hangs --peer-timeout 1", "timed out after 1s on "),
        ("peers.so:absent", "cannot load it: "),
        ("absent.so:solve", "cannot load it: "),
    ] {
        let (table, result) = bench(&here, &format!("--unique --puzzles 50 --peer-lib it={peer}"), 1);
        assert!(result["error"].as_str().unwrap().starts_with(error), "{peer}: {table}");
    }
    here.run("bench --peer-lib it=peers.so").exits(2).says("a shared library and a function");
}

#[test]
fn libraries_and_programs_share_a_table_and_can_stand_alone() {
    let here = with_peers("<e>\n<h>\n");
    let peers = "--peer-lib library=peers.so:example_solve --peer 'program=./solver solve'";
    let table = here
        .run(&format!("bench in --engine none --no-permute --seconds 0.001 {peers} --svg b.svg"))
        .exits(0)
        .out;
    let rows: Vec<_> = table
        .lines()
        .skip(4)
        .map(|row| row.split_whitespace().take(3).collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(rows, ["library in memory", "program whole process"]);
    assert!(here.text("b.svg").contains("logarithmic") && !here.text("b.svg").contains("planes"));
}
