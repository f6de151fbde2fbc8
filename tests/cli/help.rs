//! The help, its examples, and mistakes in usage.

use crate::workspace::{Workspace, pipe};

const COMMANDS: [&str; 18] = [
    "solve",
    "count",
    "enumerate",
    "check",
    "convert",
    "rate",
    "explain",
    "minimize",
    "canon",
    "dedupe",
    "stats",
    "split",
    "augment",
    "generate",
    "neighbors",
    "search",
    "bench",
    "completions",
];

#[test]
fn every_help_has_an_example_that_runs() {
    let here = Workspace::with("puzzles.txt", "<e>\n<h>\n");
    here.put("answers.txt", "<E>\n<H>\n");
    here.put_data("train.csv", "easy.csv");
    here.put_data("test.csv", "hard.csv");
    for command in COMMANDS.into_iter().chain([""]) {
        let help = here.run(&format!("{command} --help")).exits(0).out;
        let example = help.split_once("Example:\n  lanedoku ").unwrap().1.lines().next().unwrap();
        assert!(example.starts_with(command));
        here.run(example).exits(0);
    }
}

#[test]
fn the_help_lists_these_commands() {
    let help = pipe("", "--help").out;
    let listed =
        help.split_once("Commands:\n").unwrap().1.lines().filter_map(|line| line.split_whitespace().next());
    assert_eq!(listed.take_while(|&name| name != "help").collect::<Vec<_>>(), COMMANDS);
    pipe("", "--version").exits(0).prints(concat!("lanedoku ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn completions_know_the_options_of_each_command() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = pipe("", &format!("completions {shell}")).exits(0).out;
        assert!(["automorphisms", "max-attempts", "no-mmap"].iter().all(|option| script.contains(option)));
        assert!(!script.contains("records-before"));
    }
}

#[test]
fn a_mistake_in_usage_is_exit_code_2() {
    for (line, message) in [
        ("", "Usage:"),
        ("slove", "solve"),
        ("solve -j 0", "--threads"),
        ("solve --engine magic", "lanes, masks, dfs"),
        ("solve --blank x", "--blank"),
        ("solve --column 0", "a number from 1"),
        ("generate --clues many", "24..30"),
        ("generate --keep", "no input"),
        ("bench --peer nameless", "a name and a command"),
        ("bench --seconds 0", "above 0"),
    ] {
        pipe("<e>\n", line).exits(2).prints("").says(message);
    }
}
