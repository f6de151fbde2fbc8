//! `generate`: its options, and the work that it saves when it cannot finish.

use crate::grids::{clues, solves};
use crate::workspace::{Ran, Workspace, pipe};

fn generate(options: &str) -> Ran {
    pipe("", &format!("generate {options}"))
}

#[test]
fn puzzles_are_minimal_and_come_with_their_solutions() {
    let ran = generate("-n 50 --seed 1").exits(0).says("generated 50 of 50 puzzles");
    assert!(ran.out.starts_with("puzzle,solution\n") && ran.rows().iter().all(|row| solves(row[0], row[1])));
    pipe(&ran.out, "check --minimal").exits(0).prints(&"ok\n".repeat(50));
    assert_eq!(generate("").rows().len(), 1);
}

#[test]
fn shards_joined_are_one_run() {
    let shards = ["-n 7", "-n 0 --start 7", "-n 33 --start 7"]
        .map(|slice| generate(&format!("{slice} --seed 5 -f lines")).out);
    generate("-n 40 --seed 5 -f lines").exits(0).prints(&shards.concat());
}

#[test]
fn a_fresh_seed_is_reported() {
    let here = Workspace::new();
    let ran = here.run("generate -n 3 --report r.json").exits(0);
    let seed = here.json("r.json")["seed"].as_u64().unwrap();
    generate(&format!("-n 3 --seed {seed}")).prints(&ran.out);
    assert_ne!(generate("-n 3").out, ran.says(&format!("seed {seed}")).out);
}

#[test]
fn clues_symmetry_and_grade_are_met() {
    for (asked, range) in [("30", 30..=30), ("26..28", 26..=28), ("81", 81..=81)] {
        let ran = generate(&format!("-n 20 --seed 1 --clues {asked}")).exits(0);
        assert!(ran.rows().iter().all(|row| range.contains(&clues(row[0]))));
        pipe(&ran.out, "check --unique").prints(&"ok\n".repeat(20));
    }
    type Image = fn(usize, usize) -> usize;
    let images: [(&str, Image); 5] = [
        ("rotate180", |row, column| 80 - 9 * row - column),
        ("rotate90", |row, column| 9 * column + 8 - row),
        ("mirror", |row, column| 9 * row + 8 - column),
        ("flip", |row, column| 9 * (8 - row) + column),
        ("diagonal", |row, column| 9 * column + row),
    ];
    for (name, image) in images {
        let puzzle = generate(&format!("--seed 1 --symmetry {name} -f lines")).exits(0).out.into_bytes();
        assert!(
            (0..81).all(|cell| (puzzle[cell] == b'.') == (puzzle[image(cell / 9, cell % 9)] == b'.')),
            "{name}"
        );
    }
    let graded = generate("-n 20 --seed 1 --grade hard").exits(0).says("% accepted");
    assert!(graded.out.starts_with("puzzle,solution,grade,rating\n"));
    let rated = pipe(&graded.out, "rate --grade hard -f csv");
    assert!(graded.rows().iter().map(|row| &row[2..]).eq(rated.rows().iter().map(|row| &row[1..3])));
}

#[test]
fn an_impossible_or_hopeless_request_leaves_nothing() {
    let here = Workspace::new();
    for (options, message) in [
        ("--clues 16", "under 17 clues"),
        ("--clues 82", "81 cells"),
        ("--clues 30..25", "smaller number first"),
        ("--clues 30 --symmetry rotate90", "multiple of 4"),
        ("--grade easy=9,hard", "a share for every grade or for none"),
        ("--grade easy=many", "is no number"),
        ("--grade easy=-1", "the share of easy is -1"),
        ("--grade evil=1", "easy, medium, hard, fiendish, extreme"),
        ("--pattern x..x", "81 cells, not 4"),
        (&format!("--pattern {}{}", ".".repeat(18), "x".repeat(63)), "two blank rows"),
        (&format!("--pattern {} --clues 30", "x".repeat(81)), "the pattern has 81 clues"),
        (&format!("--pattern .{} --symmetry flip", "x".repeat(80)), "lacks flip symmetry"),
        ("--climb --uniform", "cannot be uniform"),
        ("--seed 1 --grade extreme --max-attempts 5", "allow more attempts"),
        ("-n 2 --start 18446744073709551615", "past the last index"),
        ("--seed 1 --clues 17 --max-attempts 5", "allow a wider range of clues"),
    ] {
        here.run(&format!("generate {options} -o c.csv")).exits(2).says(message);
    }
    assert!(here.names().is_empty());
}

/// The file that a run says it kept, and the command that goes on from there.
fn saved(ran: &Ran) -> (&str, &str) {
    let after =
        |words| ran.err.split_once(words).unwrap_or_else(|| panic!("{}", ran.err)).1.lines().next().unwrap();
    (after(" puzzles in ").rsplit(['/', '\\']).next().unwrap(), after("to go on: lanedoku "))
}

#[test]
fn a_run_that_gave_up_goes_on_with_more_attempts() {
    let here = Workspace::with("my c.partial.csv", "earlier work");
    let options = "-n 60 --seed 1 --clues 22 --blank 0";
    let ran = here.run(&format!("generate {options} --max-attempts 100 -o 'my c.csv'")).exits(2);
    let (partial, command) = saved(&ran);
    assert_eq!([partial, &here.text("my c.partial.csv")], ["my c.partial-2.csv", "earlier work"]);
    here.run(command).exits(0);
    let rest = here.text(here.names().last().unwrap());
    generate(options).prints(&(here.text(partial) + rest.split_once('\n').unwrap().1));
}

#[cfg(unix)]
#[test]
fn the_command_that_goes_on_has_every_option_and_any_file_name() {
    let pattern = "-x.x..xx.x..x.x.x.x.x..xx.x.x.xx...xx..x.x.x...x.xx-xx.x.x..x.xx..x.x.x.x.x..x-x.";
    let options = format!("-n 8 --seed 1 --uniform --grade medium=1,easy=3 --pattern {pattern} -f lines");
    let all = generate(&options).exits(0).out;
    for name in ["-c", "\"it's \\$c\"", "$'c\\n\\xff'"] {
        let here = Workspace::new();
        let bash = |line: &str| here.shell(&format!("bash -c {} \"$0\"", shlex::try_quote(line).unwrap()));
        let ran = bash(&format!("\"$0\" generate {options} --max-attempts 100 --output={name}")).exits(2);
        bash(&format!("\"$0\" {}", saved(&ran).1)).exits(0);
        bash("cat ./*").exits(0).prints(&all);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_whole_rows_in_every_format() {
    let options = "-n 20000 --seed 1 --clues 75";
    let all = generate(&format!("{options} -f lines")).out;
    for (output, partial, blocks) in [
        ("c.csv", "c.partial.csv", 500),
        ("c.jsonl.gz", "c.partial.jsonl.gz", 500),
        ("c.txt -f grid", "c.partial.txt", 500),
        ("c.npy", "c.partial.npy", 500),
        ("c.npy.gz", "c.partial.npy.gz", 600),
        ("c.npy.zst", "c.partial.npy.zst", 600),
        ("c -f hrm", "c.partial", 500),
    ] {
        let here = Workspace::new();
        let ran =
            here.shell(&format!("ulimit -f {blocks}; exec \"$0\" generate {options} -o {output}")).exits(2);
        let (kept, command) = saved(&ran);
        assert_eq!(kept, partial);
        assert_eq!(here.names(), [partial]);
        here.run(command).exits(0);
        let inside = if output.ends_with("hrm") { "/all__inputs.npy --tokens" } else { "" };
        let read = |name: &str| here.run(&format!("convert {name}{inside}")).exits(0).out;
        assert!(read(partial) + &read(&here.names()[1]) == all, "{output}");
    }
}

#[cfg(unix)]
#[test]
fn a_stream_that_failed_may_end_in_half_a_row() {
    let here = Workspace::new();
    here.shell("ulimit -f 100; exec \"$0\" generate -n 5000 --clues 81 > out")
        .exits(2)
        .says("drop any rows after that");
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_keeps_its_rows() {
    use crate::running::{Running, wait_until};

    let here = Workspace::with("c.csv", "older");
    let run = Running::start(here.command("generate -n 1000000000 --seed 1 -j 2 -o c.csv"));
    wait_until(|| here.path("c.partial.csv").metadata().is_ok_and(|file| file.len() > 1000));
    run.signal(libc::SIGINT);
    let ran = run.end().exits(130);
    let kept = here.text("c.partial.csv");
    let rows = kept.lines().count() - 1;
    let command =
        format!("generate -n {} --seed 1 --start {rows} -o c.rest-{rows:010}.csv", 1_000_000_000 - rows);
    assert_eq!(saved(&ran), ("c.partial.csv", &*command));
    generate(&format!("-n {rows} --seed 1")).prints(&kept);
    assert_eq!(here.text("c.csv"), "older");
}

#[cfg(unix)]
#[test]
fn an_array_counts_its_rows_while_it_is_written() {
    use crate::running::{Running, wait_until};

    let here = Workspace::new();
    let run = Running::start(here.command("generate -n 1000000000 --seed 1 -o c.npy"));
    wait_until(|| here.path("c.partial.npy").metadata().is_ok_and(|file| file.len() > 1 << 20));
    run.signal(libc::SIGKILL);
    run.end();
    let bytes = here.bytes("c.partial.npy");
    let header = String::from_utf8_lossy(&bytes[10..128]).into_owned();
    let rows: usize = header.split(['(', ',']).nth(3).unwrap().parse().unwrap();
    assert!((10_000..=(bytes.len() - 128) / 81).contains(&rows), "{header}");
}
