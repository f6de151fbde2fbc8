//! `neighbors` and `search`.

use crate::grids::{clues, solves};
use crate::workspace::{Workspace, pipe};

#[test]
fn neighbors_have_one_solution_and_name_their_record() {
    let here = Workspace::with("p.txt", &format!("<h>\n11{}\n<h>\n", ".".repeat(79)));
    let ran = here.run("neighbors p.txt -f csv --report r.json").exits(1).says("p.txt:2: conflict");
    assert!(ran.out.starts_with("record,puzzle,clues\n"));
    let rows = ran.rows();
    let (first, third) = rows.split_at(rows.len() / 2);
    assert!(first.iter().zip(third).all(|(a, b)| [a[0], b[0]] == ["1", "3"] && a[1..] == b[1..]));
    assert!(!rows.is_empty() && rows.iter().all(|row| clues(row[1]).to_string() == row[2]));
    assert_eq!(here.json("r.json")["neighbors"], rows.len());
    pipe(&ran.out, "check --unique").exits(0);
    pipe(&here.run("neighbors p.txt --minimal").out, "check --minimal").exits(0);
}

#[test]
fn what_makes_no_sense_is_refused() {
    for (line, message) in [
        ("neighbors --off 3", "at most 2 clues"),
        ("neighbors --off 0 --on 0", "take one out, or put one in"),
        ("neighbors --off 2 --keep-pattern", "as many clues as are taken out"),
        ("search --goal few-clues --keep-pattern", "the goal can only be hard"),
        ("search --seconds soon", "a number of seconds"),
        ("search --keep", "nothing for --keep"),
        ("search - --steps 1", "no puzzle with exactly one solution"),
    ] {
        pipe(&".".repeat(81), line).exits(2).prints("").says(message);
    }
}

#[test]
fn a_search_writes_new_classes_and_can_go_on_from_them() {
    let here = Workspace::new();
    let search = "search --goal few-clues --steps 40 --seed 1";
    here.run(&format!("{search} -o a.csv --report r.json")).exits(0).says("solution classes");
    let first = here.run(&format!("{search} -j 3")).prints(&here.text("a.csv"));
    assert!(first.out.starts_with("puzzle,solution,clues,resistance\n"));
    assert!(first.rows().iter().all(|row| solves(row[0], row[1]) && clues(row[0]).to_string() == row[2]));
    let rated = here.run("rate a.csv --resistance -f csv").exits(0);
    assert!(rated.out.starts_with("puzzle,grade,rating,depth,clues,resistance,status\n"));
    assert!(rated.rows().iter().map(|row| &row[4..6]).eq(first.rows().iter().map(|row| &row[2..])));
    let line = here.pipe(first.rows()[0][0], "rate --resistance --full").out;
    assert!(line.ends_with(&format!(" {}\n", first.rows()[0][2..].join(" "))), "{line}");
    here.run("dedupe a.csv --by solution --report d.json").exits(0);
    assert_eq!(here.json("r.json")["solution_classes"], here.json("d.json")["kept"]);
    assert_eq!(here.json("r.json")["steps"], 40);

    assert!(here.run(&format!("{search} --against a.csv")).exits(0).rows().is_empty());
    let next = here.run(&format!("{search} a.csv")).exits(0).out;
    assert!(next.lines().count() > 1);
    here.pipe(&next, "dedupe --by puzzle --against a.csv").exits(0).prints(&next);
}

#[test]
fn a_search_keeps_a_symmetry_and_ends_on_time() {
    let ran = pipe("", "search --goal many-clues --symmetry rotate180 --steps 18 --seed 1").exits(0);
    let blanks = |row: &Vec<&str>| row[0].bytes().map(|cell| cell == b'.').collect::<Vec<_>>();
    assert!(
        !ran.rows().is_empty() && ran.rows().iter().map(blanks).all(|all| all.iter().eq(all.iter().rev()))
    );
    pipe(&ran.out, "check --unique").exits(0);
    pipe("", "search --seconds 0.05").exits(0).says("found");
}

#[cfg(unix)]
#[test]
fn an_interrupted_search_keeps_what_it_found() {
    use crate::running::{Running, wait_until};

    let here = Workspace::new();
    let run = Running::start(here.command("search --goal few-clues --seed 1 -j 2 -o s.csv"));
    wait_until(|| here.path("s.partial.csv").metadata().is_ok_and(|file| file.len() > 1000));
    run.signal(libc::SIGINT);
    run.end().exits(130).says("s.partial.csv; to go on, search from that file");
    here.run("check s.partial.csv --minimal").exits(0);
    here.run("search s.partial.csv --goal few-clues --steps 4").exits(0);
}
