//! Runs the shell examples in the docs, page by page, as a new user would.
#![cfg(all(unix, feature = "cli"))]

use assert_cmd::Command;
use serde_json::Value;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// Runs a page's `sh` blocks that call `lanedoku`, in a new folder with the sample data, and returns the folder.
fn follow(page: &str) -> TempDir {
    let text = fs::read_to_string(page).unwrap();
    let blocks = text.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    let script: String = blocks.filter(|block| block.starts_with("lanedoku ")).collect();
    assert!(!script.is_empty(), "{page} has no example");

    let folder = TempDir::new().unwrap();
    fs::copy("data/puzzles.txt", folder.path().join("puzzles.txt")).unwrap();
    std::os::unix::fs::symlink(fs::canonicalize("data").unwrap(), folder.path().join("data")).unwrap();
    let programs = Path::new(env!("CARGO_BIN_EXE_lanedoku")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    Command::new("sh").args(["-exc", &script]).env("PATH", path).current_dir(&folder).assert().success();
    folder
}

#[test]
fn every_example_succeeds() {
    for page in [
        "README.md",
        "docs/benchmarking.md",
        "docs/explain.md",
        "docs/generating.md",
        "docs/minlex.md",
        "docs/parquet.md",
        "docs/pencilmarks.md",
        "docs/sizes.md",
        "docs/rating.md",
        "docs/searching.md",
    ] {
        follow(page);
    }
}

#[test]
fn the_examples_of_commands_and_output_succeed() {
    follow("docs/commands.md");
    follow("docs/output.md");
}

#[test]
fn the_dataset_walk_through_finds_its_leaks_and_scores_its_model() {
    let folder = follow("docs/datasets.md");
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let json = |name: &str| serde_json::from_str::<Value>(&read(name)).unwrap();
    assert_eq!(read("dropped.csv").matches(",leaked,test.csv,").count(), 30);
    assert_eq!(read("clean.csv").lines().count(), 1 + 2000);
    assert_eq!(json("dataset/train/dataset.json")["total_groups"], 500);
    assert_eq!(json("dataset/test/dataset.json")["total_groups"], 200);
    assert_eq!(json("score.json")["answer_accuracy"], 1.0);
}

#[test]
fn the_hard_dataset_is_hard_by_its_full_ratings() {
    let folder = follow("docs/hard-dataset.md");
    for (name, least) in [("train.csv", 10), ("test.csv", 2)] {
        let records = lanedoku::Reader::open(folder.path().join(name)).unwrap();
        let puzzles: Vec<_> = records.map(|record| record.unwrap().puzzle.unwrap()).collect();
        let ratings = lanedoku::Batch::new().rate_full(&puzzles).unwrap();
        assert!(
            ratings.len() >= least && ratings.iter().all(|rating| rating.unwrap().tenths() >= 90),
            "{name}"
        );
    }
}
