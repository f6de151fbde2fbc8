//! The rows and columns of the commands that give a result for each puzzle.

use crate::grids::{EASY_SOLVED, MIXED, clues, fill, solves};
use crate::workspace::{Workspace, pipe};
use serde_json::json;

#[test]
fn every_engine_gives_each_record_its_row() {
    for engine in ["lanes", "masks", "dfs"] {
        let rows = "<E>\nmalformed\nconflict\nunsolvable\nmultiple\n<H>\n";
        pipe(MIXED, &format!("solve --unique --engine {engine}")).exits(1).prints(rows);
        let any = pipe("<two>\n", &format!("solve --engine {engine}")).exits(0);
        assert!(solves(&fill("<two>"), any.out.trim_end()));
    }
}

#[test]
fn solve_says_whether_it_proved_uniqueness() {
    pipe("<e>\n", "solve -f csv").exits(0).prints("puzzle,solution,status\n<e>,<E>,solved\n");
    pipe("<e>\n<short>\n<two>\n", "solve --unique -f csv")
        .exits(1)
        .prints("puzzle,solution,status\n<e>,<E>,unique\n,,malformed\n<two>,,multiple\n");
}

#[test]
fn count_succeeds_for_any_number() {
    pipe(MIXED, "count").exits(1).prints("1\nmalformed\n0\n0\n2\n1\n");
    pipe("<conflict>\n<empty>\n", "count").exits(0).prints("0\n1000+\n");
    pipe("<two>\n", "count --limit 0").exits(0).prints("2\n");
    pipe("<e>\n<two>\n<short>\n", "count --limit 2 -f csv")
        .prints("puzzle,count,capped,status\n<e>,1,false,ok\n<two>,2,true,ok\n,,,malformed\n");
}

#[test]
fn enumerate_numbers_its_records() {
    let listed = pipe(MIXED, "enumerate -f csv").exits(1).says("4 solutions");
    assert!(listed.out.starts_with("record,solution,status\n"));
    let rows = listed.rows();
    let records: Vec<_> = rows.iter().map(|row| format!("{} {}", row[0], row[2])).collect();
    assert_eq!(records, ["1 ok", "2 malformed", "3 conflict", "4 unsolvable", "5 ok", "5 ok", "6 ok"]);
    assert_eq!(rows[0][1], EASY_SOLVED);
    assert!(rows[4] != rows[5] && rows[4..6].iter().all(|row| solves(&fill("<two>"), row[1])));
}

#[test]
fn enumerate_warns_only_where_the_limit_cut_a_list() {
    let listed = pipe("<two>\n<empty>\n", "enumerate --limit 2 -q").exits(0);
    assert_eq!(listed.out.lines().count(), 4);
    assert_eq!(listed.err, "<stdin>:2: warning: more solutions than the limit of 2; --limit 0 lists all\n");
}

#[test]
fn convert_changes_the_format_alone() {
    pipe(MIXED, "convert").exits(1).prints(&MIXED.replace("<short>", "malformed"));
    pipe("<e0>\n", "convert -f csv").exits(0).prints("puzzle\n<e>\n");
    pipe("id,solutions,quizzes\n1,<E>,<e0>\n", "convert -f csv")
        .exits(0)
        .prints("id,solution,puzzle\n1,<E>,<e>\n");
}

#[test]
fn rate_grades_and_filters() {
    let here = Workspace::with("in", MIXED);
    here.run("rate in --report r.json")
        .exits(1)
        .prints("easy 1.2 0\nmalformed\nconflict\nunsolvable\nmultiple\nhard 3.0 1\n")
        .says("\nmedium   0\nhard     1 ####");
    assert_eq!(
        here.json("r.json")["grades"],
        json!({"easy": 1, "medium": 0, "hard": 1, "fiendish": 0, "extreme": 0})
    );
    here.run("rate in --grade medium,hard -f csv")
        .prints("puzzle,grade,rating,depth,status\n<h>,hard,3.0,1,ok\n");
    here.put_data("fiendish.csv", "fiendish.csv");
    assert!(here.run("rate fiendish.csv").exits(0).out.starts_with("fiendish 4.5+ 1\n"));
}

#[test]
fn minimize_follows_its_seed() {
    let minimal = pipe("<E>\n<E>\n", "minimize --seed 3 -f csv").exits(0).says("seed 3");
    assert!(minimal.out.starts_with("puzzle,original,status\n"));
    for row in minimal.rows() {
        assert!(clues(row[0]) < 35 && solves(row[0], EASY_SOLVED) && row[1..] == [EASY_SOLVED, "ok"]);
    }
    pipe(&minimal.out, "check --minimal").exits(0).prints("ok\nok\n");
    pipe("<E>\n<E>\n", "minimize --seed 3 -f csv").prints(&minimal.out);
    assert_ne!(pipe("<E>\n<E>\n", "minimize --seed 4 -f csv").out, minimal.out);
    pipe(MIXED, "minimize").exits(1).prints("<e>\nmalformed\nconflict\nunsolvable\nmultiple\n<h>\n");
}

#[test]
fn canon_gives_equivalent_puzzles_one_form() {
    let forms = pipe("<e>\n<t>\n<h>\n", "canon").exits(0).out;
    let forms: Vec<_> = forms.lines().collect();
    assert!(forms[0] == forms[1] && forms[0] != forms[2]);
    pipe(&format!("{:.<81}\n", "..5"), "canon").prints(&format!("{:.>81}\n", "1"));
    pipe("<empty>\n<conflict>\n", "canon --automorphisms").exits(1).prints("<empty> 3359232\nconflict\n");
    pipe("<empty>\n", "canon --automorphisms -f csv")
        .prints("puzzle,original,status,automorphisms\n<empty>,<empty>,ok,3359232\n");
}

#[cfg(target_os = "linux")]
#[test]
fn commands_that_multiply_their_input_stream_in_bounded_memory() {
    let here = Workspace::with("empty", &"<empty>\n".repeat(40));
    here.put("easy", &"<e>\n".repeat(40));
    for line in ["enumerate empty --limit 0 -j 2", "augment easy --copies 4000000000 -j 2"] {
        let mut run = crate::running::Running::start(here.command(line));
        run.skip(80 << 20);
        let status = std::fs::read_to_string(format!("/proc/{}/status", run.0.id())).unwrap();
        let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
        assert!(peak.parse::<u64>().unwrap() < 48 << 10, "{line} took {peak} KiB");
    }
}
