//! Pencilmark puzzles.

use crate::sizes::pair;
use crate::workspace::{Workspace, pipe};

/// A minimal puzzle as 729 characters, and its solution.
fn minimal() -> (String, String) {
    let (_, solution) = pair(3, 3, "123456789");
    let cell = |(at, digit): (usize, char)| {
        ('1'..='9').map(move |candidate| if candidate == digit || at % 10 == 0 { candidate } else { '.' })
    };
    let marks: String = solution.chars().enumerate().flat_map(cell).collect();
    (pipe(&marks, "minimize --seed 1").exits(0).out.trim().to_owned(), solution)
}

#[test]
fn pencilmarks_are_solved_in_each_layout() {
    let (puzzle, solution) = minimal();
    let here = Workspace::with("in", &format!("{puzzle}\n").repeat(2));
    let lists: Vec<_> =
        puzzle.as_bytes().chunks(9).map(|cell| str::from_utf8(cell).unwrap().replace('.', "")).collect();
    let sdx: String = lists.chunks(9).map(|row| row.join(" ") + "\n").collect();
    let row = |row: &[String]| {
        format!("| {} |\n", row.chunks(3).map(|triad| triad.join("   ")).collect::<Vec<_>>().join(" | "))
    };
    let bands: Vec<String> = lists.chunks(27).map(|band| band.chunks(9).map(row).collect()).collect();
    let forum =
        format!("Try this:\n.-------.------.\n{}'-------'------'\n", bands.join(":-------+------:\n"));
    for text in
        [here.text("in"), here.text("in").replace('.', "0"), format!("u{sdx}\n{sdx}"), forum.repeat(2)]
    {
        pipe(&text, "solve --unique").exits(0).prints(&format!("{solution}\n").repeat(2));
        pipe(&text, "convert").exits(0).prints(&here.text("in"));
    }
    for format in ["grid", "boxed", "csv", "jsonl", "npy", "parquet"] {
        here.run(&format!("convert in -f {format} -o out")).exits(0);
        here.run("convert out").exits(0).prints(&here.text("in"));
    }
    here.run("solve in -o solved.csv").exits(0);
    here.run("check solved.csv --minimal").exits(0).says("2 of 2 answers right");
    here.run("solve in -o solved.npy").exits(0);
    assert_eq!(here.array("solved.npy", "|u1", "2, 81")[..3], [1, 2, 3]);
    here.run("rate in").exits(1).says("at most 512 can be rated");
    here.run("neighbors in").exits(2).says("pencilmark puzzles").says("9x9 puzzles only");
}

#[test]
fn a_struck_candidate_is_a_clue() {
    let (puzzle, solution) = minimal();
    let at = puzzle.find('.').unwrap();
    let open = format!("{}{}{}", &puzzle[..at], at % 9 + 1, &puzzle[at + 1..]);
    let here = Workspace::with("in", &puzzle);
    let listed = pipe(&open, "enumerate --limit 2").exits(0).out;
    pipe(&open, "count --limit 2").exits(0).prints("2+\n");
    here.put("other", listed.lines().find(|&other| other != solution).unwrap());
    here.run("check in --answers other").exits(1).prints("changes-clue\n").says("none of its candidates");
    let damaged =
        format!("{puzzle}\n{}\n2{}\n.........{}\n{puzzle}\n", &puzzle[1..], &puzzle[1..], &puzzle[9..]);
    let ran = pipe(&damaged, "check").exits(1).prints("ok\nmalformed\nmalformed\nunsolvable\nok\n");
    ran.says("728 pencilmarks, expected 729").says("2 stands in the place of 1 in r1c1");
}

#[test]
fn pencilmarks_are_generated_and_timed() {
    let here = Workspace::new();
    here.run("generate --pencilmarks --seed 1 -o made.csv").exits(0);
    here.run("check made.csv --minimal").exits(0).says("1 of 1 answer right");
    assert!(here.run("bench made.csv --unique --seconds 0.01").exits(0).out.contains("lanes"));
    here.run("generate --pencilmarks --clues 30").exits(2).says("made minimal");
}
