//! `--gpu` gives the CPU's bytes. These tests need Mesa's software driver: `scripts/test-gpu.sh` installs it.
//! Those marked ignored also need the public corpora. `crates/gpu/tests` has the faults that a device can have.

use assert_cmd::Command;
use assert_cmd::cargo::cargo_bin_cmd;
use lanedoku::{Batch, Recipe};
use lanedoku_gpu::{Capacity, Device, Failure, Settings, Task};
use serde_json::Value;
use std::time::Duration;
use tempfile::TempDir;

const SOFTWARE: &str = "--gpu=llvmpipe";

struct Ran {
    code: Option<i32>,
    out: Vec<u8>,
    err: String,
    gpu: Value,
}

fn run(line: &str, input: &str, prepare: impl FnOnce(&mut Command)) -> Ran {
    let folder = TempDir::new().unwrap();
    let report = folder.path().join("report.json");
    let mut command = cargo_bin_cmd!("lanedoku");
    prepare(command.args(shlex::split(line).unwrap()).arg("--report").arg(&report).write_stdin(input));
    let output = command.output().unwrap();
    let report: Value =
        std::fs::read(report).map_or(Value::Null, |text| serde_json::from_slice(&text).unwrap());
    let err = String::from_utf8(output.stderr).unwrap();
    Ran { code: output.status.code(), out: output.stdout, err, gpu: report["gpu"].clone() }
}

/// Runs with and without the option, and returns the run with it.
fn same_bytes_with(option: &str, line: &str, input: &str, prepare: impl FnOnce(&mut Command)) -> Ran {
    let (cpu, gpu) = (run(line, input, |_| ()), run(&format!("{line} {option}"), input, prepare));
    assert!(!cpu.out.is_empty() && cpu.gpu.is_null(), "{line}: {}", cpu.err);
    assert!(gpu.out == cpu.out && gpu.code == cpu.code, "{line}: {}", gpu.err);
    gpu
}

/// Returns the jobs that the device answered, and those that it handed back.
fn same_bytes(line: &str, input: &str) -> (u64, u64) {
    let Ran { gpu, err, .. } = same_bytes_with(SOFTWARE, line, input, |_| ());
    assert!(gpu["failure"].is_null() && gpu["name"].as_str().unwrap().contains("llvmpipe"), "{line}: {err}");
    (gpu["answered"].as_u64().unwrap(), gpu["handed_back"].as_u64().unwrap())
}

/// 1,000 records: in turn a puzzle, one with its first row blanked, and one with a clue changed; and a broken one.
fn mixed_records() -> String {
    let record = |(index, line): (usize, &str)| match index % 3 {
        _ if index == 500 => format!("{}\n", &line[..70]),
        0 => format!("{line}\n"),
        1 => format!(".........{}\n", &line[9..]),
        _ => format!("{}{}\n", index % 9 + 1, &line[1..]),
    };
    include_str!("../data/puzzles.txt").lines().enumerate().map(record).collect()
}

#[test]
fn commands_that_read_puzzles_write_the_same_bytes() {
    let records = mixed_records();
    for line in [
        "solve --unique -f csv",
        "solve --unique --engine lanes",
        "count --limit 20 -f jsonl",
        "check --minimal",
        "minimize --seed 5 -j 3",
    ] {
        let (answered, handed_back) = same_bytes(line, &records);
        assert!(answered > 950 && handed_back < 50, "{line}: {answered} and {handed_back}");
    }
    // Only the CPU can choose among several solutions.
    let (answered, handed_back) = same_bytes("solve -f csv", &records);
    assert!(
        answered + handed_back == 1000 && (333..400).contains(&handed_back),
        "{answered} and {handed_back}"
    );
}

#[test]
fn a_seed_generates_the_same_bytes() {
    for options in
        ["-n 500 --start 7", "-n 200 --clues 28..81", "-n 20 --clues 22", "-n 40 --grade hard --uniform"]
    {
        let (answered, _) = same_bytes(&format!("generate --seed 3 -f csv {options}"), "");
        assert!(answered >= 190, "{options}: {answered}");
    }
}

#[test]
fn neighbors_and_a_search_write_the_same_bytes() {
    for line in ["neighbors --minimal -f csv", "search - --goal few-clues --steps 3 --seed 1"] {
        let (answered, _) = same_bytes(line, &mixed_records()[..82]);
        assert!(answered > 100, "{line}: {answered}");
    }
}

#[test]
fn what_the_kernels_cannot_do_runs_on_the_cpu_and_says_so() {
    for line in [
        "generate --seed 1 -n 9 --symmetry mirror",
        "solve data/puzzles.txt --engine masks",
        "neighbors data/easy.csv",
    ] {
        let ran = same_bytes_with(SOFTWARE, line, "", |_| ());
        assert!(ran.gpu["answered"] == 0 && ran.err.contains("only the CPU can do"), "{}", ran.err);
    }
}

#[test]
fn bench_times_the_device() {
    let mut command = cargo_bin_cmd!("lanedoku");
    command.args(["bench", "data/puzzles.txt", "--engine", "lanes", "--seconds", "0.01", SOFTWARE]);
    let table = String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap();
    assert!(
        table.lines().any(|row| row.trim_start().starts_with("gpu")) && table.contains("llvmpipe"),
        "{table}"
    );
}

#[test]
fn a_wrong_name_is_an_error_that_lists_the_devices() {
    let ran = run("solve data/puzzles.txt --gpu=abacus", "", |_| ());
    assert!(ran.code == Some(2) && ran.out.is_empty(), "{}", ran.err);
    assert!(ran.err.contains("no GPU has \"abacus\"") && ran.err.contains("llvmpipe"), "{}", ran.err);
}

#[test]
fn a_small_run_does_not_wait_for_a_device() {
    let ran = same_bytes_with("--gpu", "solve", &mixed_records()[..82], |_| ());
    assert!(ran.gpu["name"].is_null() && ran.err.contains("too short"), "{}", ran.err);
}

#[test]
fn chunks_of_megabytes_keep_their_rows_and_line_numbers() {
    let mut lines: Vec<String> =
        include_str!("../data/easy.csv").lines().skip(1).map(|row| row[82..163].into()).collect();
    lines = lines.into_iter().cycle().take(65_000).collect();
    lines[60_000].truncate(70);
    let ran = same_bytes_with(SOFTWARE, "solve -j 1", &(lines.join("\n") + "\n"), |_| ());
    assert!(ran.gpu["answered"] == 65_000 && ran.err.contains(":60001: malformed"), "{}", ran.err);
}

/// The run never ends by itself, so it cannot be over before the drivers have been asked.
#[test]
fn without_a_gpu_a_run_warns_and_goes_on() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    let line = "generate --seed 1 -n 1000000000000 -j 1 --gpu";
    // No driver at all, and only the software driver, which is never chosen unasked.
    for drivers in ["none", "*lvp*"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lanedoku"));
        command.args(line.split(' ')).env("VK_LOADER_DRIVERS_SELECT", drivers);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let warning = lines.find(|line| line.starts_with("warning: ")).unwrap();
        assert!(child.try_wait().unwrap().is_none());
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(
            warning.contains("no GPU was found") && warning.ends_with("the CPU does the work"),
            "{warning}"
        );
    }
}

/// A device that fails as soon as it is given work.
struct Failing(Failure);

impl Device for Failing {
    fn name(&self) -> &str {
        "failing"
    }

    fn capacity(&self) -> Capacity {
        Capacity { threads: 128, jobs: 128, deadline: 100 }
    }

    fn run(&self, _: Task, _: Settings, _: &mut [Vec<u32>]) -> Result<Duration, Failure> {
        Err(self.0.clone())
    }
}

#[test]
fn a_batch_loses_no_row_to_a_device_that_fails() {
    let expected = Batch::new().generate(&Recipe::new(2), 0..2000).unwrap();
    for (failure, message) in [
        (Failure::OutOfMemory, "the GPU has too little free memory"),
        (Failure::Lost("unplugged".into()), "the GPU was lost (unplugged)"),
    ] {
        let gpu = lanedoku_gpu::Gpu::opened_by(|_| Ok(Box::new(Failing(failure))));
        gpu.insist(u64::MAX);
        let gpu = lanedoku::Gpu::from(gpu);
        assert!(
            Batch::new().threads(3).gpu(gpu.clone()).generate(&Recipe::new(2), 0..2000).unwrap() == expected
        );
        assert_eq!((gpu.report().failure.as_deref(), gpu.report().answered), (Some(message), 0));
    }
}

/// Whole corpora, since a fault of a kernel may show in one hard puzzle of a thousand.
#[test]
#[ignore = "needs the public corpora"]
fn the_corpora_give_the_same_bytes() {
    let folder = std::env::var("LANEDOKU_SHARED").expect("LANEDOKU_SHARED names the folder of public data");
    let lines = [
        ("solve --unique", "hardest_11plus.txt", 48_765),
        ("solve", "17_clue.txt", 49_158),
        ("solve --unique", "depth3.txt", 1000),
        ("check --unique", "kaggle.csv", 20_000),
        ("solve -f csv", "typical.txt", 21_375),
        ("count --limit 5", "serg.txt", 10_000),
        ("minimize --seed 1", "magictour.txt", 2 * 1465),
    ];
    for (command, file, jobs) in lines {
        let (answered, handed_back) = same_bytes(&format!("{command} '{folder}/corpora/{file}'"), "");
        assert!(
            answered + handed_back == jobs && handed_back < jobs / 50,
            "{file}: {answered} and {handed_back}"
        );
    }
}
