//! The promise to users: what a release wrote, every later one writes too, with the same exit code.
//!
//! `released/6f44348.tsv` holds a command a line, with the exit code and a hash of all that it wrote at that commit.
//! To add a command, append its line and run this test with `LANEDOKU_RELEASED` naming a build of that commit:
//! the test then runs that build, and its failure shows the line to store. Never change a stored value:
//! remove a line only if it pins a wrong result, and say so in the changelog.

use crate::grids::MIXED;
use crate::workspace::{PROGRAM, Workspace};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::path::Path;
use std::process::Command;

/// The keys of a report that depend on the clock or the machine, and one that has been added since.
const UNSTABLE_KEYS: [&str; 7] =
    ["warnings", "seconds", "per_second", "threads", "simd", "version", "acceptance"];

fn inputs() -> Workspace {
    let here = Workspace::with("mixed.txt", &format!("{MIXED}<empty>\n<t>\n"));
    here.put(
        "table.csv",
        "id,quizzes,solutions,note\n007,<e>,<E>,\"a, b\"\n2,<h>,<E>,\n3,<short>,,x\n4,<t>,,y\n",
    );
    here.put(
        "list.json",
        r#"{"puzzles": [{"puzzle": "<e>", "n": 1}, {"puzzle": "<t>", "n": null}, {"puzzle": "<h>"}]}"#,
    );
    here.put("answers.txt", "<E>\n\n<E>\n<H>\n<E>\n<h>\n<H>\n<T>\n");
    for name in ["easy.csv", "hard.csv", "fiendish.csv", "puzzles.txt"] {
        here.put_data(name, name);
    }
    // That release wrote 4.5 for any higher rating.
    here.put_bytes("fiendish.csv", here.text("fiendish.csv").replace(",\n", ",4.5\n"));
    // Without their first rows, these have many solutions each.
    let open: String =
        here.text("puzzles.txt").lines().take(200).map(|line| format!("{:.>81}\n", &line[12..])).collect();
    here.put_bytes("open.txt", open);
    here
}

/// Hashes a file by its content when unpacked, and a folder by its files in order.
fn hash_output(here: &Workspace, name: &str, hash: &mut Sha256) {
    hash.update(name);
    if here.path(name).is_dir() {
        let mut files: Vec<_> =
            here.path(name).read_dir().unwrap().map(|file| file.unwrap().file_name()).collect();
        files.sort();
        // This file has been added to a split since.
        files.retain(|file| file != "identifiers.json");
        files.iter().for_each(|file| hash_output(here, &format!("{name}/{}", file.display()), hash));
    } else if name == "report.json" {
        let Value::Object(mut report) = here.json(name) else { panic!("a report is an object") };
        report.retain(|key, _| !UNSTABLE_KEYS.contains(&key.as_str()));
        hash.update(Value::Object(report).to_string());
    } else {
        hash.update(here.unpacked(name));
    }
}

fn run(program: &Path, line: &str) -> String {
    let here = inputs();
    let before = here.names();
    // At that commit the default engine was `lanes`, which chooses another of several solutions than `planes`.
    let chooses = line.starts_with("solve ") && !line.contains("--engine") && !line.contains("--unique");
    let engine = ["--engine", "lanes"].into_iter().filter(|_| chooses);
    let on_this_system = |word| if cfg!(windows) && word == "/dev/null" { "NUL" } else { word };
    let ran = Command::new(program)
        .args(line.split(' ').chain(engine).map(on_this_system))
        .current_dir(here.path(""))
        .output()
        .unwrap();
    let mut hash = Sha256::new_with_prefix(&ran.stdout);
    for name in here.names().iter().filter(|name| !before.contains(name)) {
        hash_output(&here, name, &mut hash);
    }
    let hex: String = hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{line}\t{}\t{hex}", ran.status.code().unwrap())
}

#[test]
fn every_command_writes_what_it_wrote_at_6f44348() {
    let program = std::env::var_os("LANEDOKU_RELEASED").unwrap_or(PROGRAM.into());
    let stored = include_str!("released/6f44348.tsv").lines();
    let found = stored.map(|stored| (stored, run(program.as_ref(), stored.split('\t').next().unwrap())));
    let changed: Vec<_> = found.filter(|(stored, found)| stored != found).map(|(_, found)| found).collect();
    assert!(changed.is_empty(), "these now give another exit code or hash:\n{}\n", changed.join("\n"));
}

#[test]
fn the_default_engine_keeps_its_choice_among_solutions() {
    let (here, line) = (inputs(), "solve open.txt --engine planes");
    assert_eq!(run(PROGRAM.as_ref(), line), format!("{line}\t0\t7f31e75a8f586412"));
    let solve = |line: &str| {
        Command::new(PROGRAM).args(line.split(' ')).current_dir(here.path("")).output().unwrap().stdout
    };
    assert_eq!(solve("solve open.txt"), solve(line));
}
