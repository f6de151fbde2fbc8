//! Results that could be wrong, or lose a value, with exit code 0. Each is right, or stops and names the way out.

use crate::grids::fill;
use crate::workspace::{Workspace, pipe};
use serde_json::json;

#[test]
fn a_lower_bound_is_no_rating() {
    let here = Workspace::new();
    here.run("generate -n 3 --seed 1 --grade fiendish -o made.csv").exits(0);
    let rated = here.run("rate made.csv -f csv").exits(0);
    assert!(rated.rows().iter().all(|row| row[1..3] == ["fiendish", ""]), "{}", rated.out);
    assert!(here.text("made.csv").lines().skip(1).all(|row| row.ends_with(",fiendish,")));
    assert!(here.run("rate made.csv").out.starts_with("fiendish 4.5+"));
    here.put_data("extreme.csv", "extreme.csv");
    let cut = here.run("rate extreme.csv --full --max-work 1 -f csv --columns rating,technique").out;
    assert!(cut.lines().any(|row| row == ",unfinished"), "{cut}");
}

#[test]
fn convert_keeps_every_column_of_every_input() {
    let here = Workspace::with("a.csv", "id,quizzes,solutions,grade\n7,<e0>,<E>,easy\n");
    here.put("b.jsonl", "{\"puzzle\":\"<h>\",\"solution\":\"<H>\",\"n\":2,\"grade\":\"hard\"}\n");
    for name in ["x.csv", "x.parquet", "x.jsonl", "x.npz"] {
        here.run(&format!("convert a.csv -o {name}")).exits(0);
        here.run(&format!("convert {name} -o y.parquet")).exits(0);
        here.run("convert y.parquet -f csv").exits(0).prints("id,puzzle,solution,grade\n7,<e>,<E>,easy\n");
    }
    let both = "puzzle,solution,id,grade,n\n<e>,<E>,7,easy,\n<h>,<H>,,hard,2\n";
    here.run("convert a.csv b.jsonl -f csv").exits(0).prints(both);
    here.run("convert a.csv b.jsonl -f csv --columns n,id").exits(0).prints("n,id\n,7\n2,\n");
    here.put("c.txt", "<h>\n");
    here.run("convert c.txt a.csv -f csv --columns solution,puzzle")
        .prints("solution,puzzle\n,<h>\n<E>,<e>\n");
    let damaged = "puzzle,solution\n<e>,<E>\n<h>,<short>\n";
    pipe(damaged, "convert -f csv").exits(1).says("the answer");
    pipe(damaged, "convert -f csv --columns puzzle").exits(0);
}

#[test]
fn keep_has_the_puzzle_once_and_the_latest_status() {
    let solved = pipe("id,puzzle,status\n1,<e>,unique\n", "solve --keep -f csv").exits(0);
    let solved = solved.prints("id,puzzle,solution,status\n1,<e>,<E>,solved\n").out;
    let minimal =
        pipe(&solved.replace(&fill("<e>"), &fill("<E>")), "minimize --seed 1 --keep -f csv").exits(0).out;
    assert!(minimal.starts_with("id,original,solution,puzzle,status\n"), "{minimal}");
    pipe(&minimal, "check --minimal").exits(0).says("1 of 1 answer right");
    let form = pipe(&solved, "canon --keep -f csv").out;
    assert!(form.starts_with("id,original,original_solution,puzzle,status\n"), "{form}");
    pipe(&form, "check").exits(0);
}

#[test]
fn keep_does_not_replace_a_status_that_is_the_users_own() {
    let here = Workspace::with("in.csv", "puzzle,status\n<e>,ok\n<e>,draft\n");
    let rows = "puzzle,status,solution,status_2\n<e>,ok,<E>,solved\n<e>,draft,<E>,solved\n";
    here.run("solve in.csv --keep -f csv").prints(rows);
    for format in ["jsonl", "npz", "parquet"] {
        here.run(&format!("convert in.csv -o in.{format}")).exits(0);
        here.run(&format!("solve in.{format} --keep -o out.{format}")).exits(0);
        here.run(&format!("convert out.{format} -f csv")).prints(rows);
    }
    std::fs::create_dir_all(here.path("data/status=draft")).unwrap();
    here.put("data/status=draft/part-0.csv", "puzzle\n<e>\n");
    here.run("solve data --keep -f csv").prints("puzzle,status,solution,status_2\n<e>,draft,<E>,solved\n");
}

#[test]
fn a_users_status_that_shows_late_is_kept_or_stops_the_run() {
    let here = Workspace::with("own.csv", "puzzle,status\n<e>,draft\n");
    here.put("run.csv", "puzzle,status\n<e>,solved\n");
    here.run("solve run.csv own.csv --keep -f csv")
        .exits(2)
        .says("own.csv: the status 'draft' would be lost");
    let late = |first: &str| format!("puzzle,status\n{}<e>,draft\n", format!("<e>,{first}\n").repeat(200));
    assert!(pipe(&late(""), "solve --keep -f csv").exits(0).out.ends_with(&fill("draft,<E>,solved\n")));
    here.put("late.csv", &late("ok"));
    here.run("convert late.csv -o late.parquet").exits(0);
    for input in ["late.csv", "late.parquet"] {
        here.run(&format!("solve {input} --keep -o out.parquet")).exits(2).says("'draft' would be lost");
    }
}

#[test]
fn a_chosen_name_with_a_number_leaves_the_plain_name_to_the_input() {
    let table = "puzzle,solution,status\n<e>,,draft\n";
    pipe(table, "solve -f csv --columns status,status_2").prints("status,status_2\ndraft,solved\n");
    pipe(table, "solve -f csv --columns solution,solution_2").prints("solution,solution_2\n,<E>\n");
    pipe(table, "solve -f csv --columns solution,status").prints("solution,status\n<E>,solved\n");
}

#[test]
fn convert_loses_no_id_and_no_field_in_silence() {
    let columns = r#"{"puzzle":{"101":null,"7":"<e>"},"solution":{"101":"<E>","7":"<E>"}}"#;
    pipe(columns, "convert -f csv").prints("puzzle,solution,index\n,<E>,101\n<e>,<E>,7\n");
    for (document, rows) in [
        (r#"{"100":"<e>","110":"<h>"}"#, "puzzle,index\n<e>,100\n<h>,110\n"),
        (r#"{"quiz":{"100":"<e>","110":"<h>"}}"#, "puzzle,index\n<e>,100\n<h>,110\n"),
        (
            r#"{"7":{"index":1,"quiz":"<e>"},"9":{"index":2,"quiz":"<h>"}}"#,
            "index,puzzle,index_2\n1,<e>,7\n2,<h>,9\n",
        ),
        (
            r#"{"grade":{"0":1,"1":5},"puzzle":{"0":"<e>","1":"<h>"}}"#,
            "grade,puzzle,index\n1,<e>,0\n5,<h>,1\n",
        ),
        (r#"{"puzzle":{"4":"<e>","5":"<h>"},"grade":{"5":2}}"#, "puzzle,grade,index\n<e>,,4\n<h>,2,5\n"),
        (r#"{"columns":["n","quiz"],"index":["a"],"data":[[2,"<e>"]]}"#, "n,puzzle,index\n2,<e>,a\n"),
        (r#"{"puzzles":["<e>","<h>"],"grades":[1,5]}"#, "puzzle,grades\n<e>,1\n<h>,5\n"),
    ] {
        assert!(!pipe(document, "convert -f csv").exits(0).prints(rows).err.contains("warning"));
    }
    let ids: Vec<_> = (0..50_000).map(|id| format!("a long column before the puzzles: {id:060}")).collect();
    let document = serde_json::json!({"id": ids, "puzzle": vec![fill("<e>"); ids.len()]}).to_string();
    let here = Workspace::with("in.json", &document);
    here.run("solve in.json").exits(0).has_lines(ids.len());
    assert!(here.run("convert in.json -f csv").exits(0).out.ends_with(&fill("49999,<e>\n")));
    assert!(!pipe(r#"{"0":"<e>","1":"<e>"}"#, "convert -f csv").exits(0).err.contains("warning"));
    for (name, id) in [("", ""), ("id,", "7,")] {
        let rows = format!("{name}puzzle,solution\n{id}<e>,<E>\n{id}<e>,<E>,note\n{id}<e>,<E>,\n");
        let run = pipe(&rows, "convert -f csv").exits(0).says(":3: warning: what follows the last column");
        assert_eq!(run.err.matches("warning").count(), 1);
    }
}

#[test]
fn columns_are_chosen_from_the_results_and_the_input() {
    let here = Workspace::with("in.csv", "id,quizzes,note\n7,<e0>,x\n");
    here.run("solve in.csv -f csv --columns solution,id,puzzle").prints("solution,id,puzzle\n<E>,7,<e>\n");
    here.run("dedupe in.csv -f csv --columns quizzes,id").prints("quizzes,id\n<e0>,7\n");
    here.run("convert in.csv -o in.parquet").exits(0);
    here.run("rate in.parquet --columns note,grade,id,puzzle -o out.parquet").exits(0);
    here.run("convert out.parquet -f csv").prints("note,grade,id,puzzle\nx,easy,7,<e>\n");
    here.run("solve in.csv -f csv --columns idd")
        .exits(2)
        .says("none of the columns: puzzle, solution, status, id");
    here.run("solve in.csv -f csv --columns id,id").exits(2).says("twice");
    here.run("solve in.csv --columns id").exits(2).says("--columns is for tables");
}

#[test]
fn leaks_are_found_by_the_solution_and_for_8x8() {
    let here = Workspace::of_defaults();
    here.put("train", "<e>\n");
    let other = here.pipe("<E>\n", "minimize --seed 1").out;
    here.pipe(&other, "dedupe --against train").exits(0).prints("").says("1 leaked");
    here.pipe(&other, "dedupe --against train --by puzzle").exits(0).prints(&other);
    here.pipe(&(fill("<e>\n") + &other), "dedupe").says("2 kept");
    here.run("dedupe leak8.csv --against test8.csv").says("3 leaked");
}

#[test]
fn text_that_a_spreadsheet_would_run_stays_text() {
    let here = Workspace::new();
    let notes = ["=1+1", "@x", "-1.5", "+3", "-x", "'=y", "'z"];
    here.put("=in", &notes.map(|note| format!("{{\"puzzle\":\"<e>\",\"note\":\"{note}\"}}\n")).concat());
    here.run("convert =in -o out.csv --report r.json").exits(0).says("an apostrophe before 4 fields");
    assert_eq!(here.json("r.json")["apostrophes"], 4);
    let written =
        |notes: [&str; 7]| format!("puzzle,note\n{}", notes.map(|note| format!("<e>,{note}\n")).concat());
    assert_eq!(here.text("out.csv"), fill(&written(["'=1+1", "'@x", "-1.5", "+3", "'-x", "''=y", "'z"])));
    here.run("convert out.csv -f jsonl").prints(&here.text("=in"));
    here.run("convert =in -f csv --verbatim").prints(&written(notes));
    here.run("dedupe =in --dropped dropped.csv").exits(0);
    assert!(here.text("dropped.csv").lines().nth(1).unwrap().starts_with("'=in,2,"));
}

#[test]
fn typed_values_are_exact_or_stop_the_run() {
    let here = Workspace::of_defaults();
    here.run("dedupe bigint.jsonl -o x.parquet").exits(0);
    assert!(here.run("convert x.parquet -f csv").out.contains("9007199254740993"));
    here.put("long.jsonl", "{\"puzzle\":\"<e>\",\"x\":0.12345678901234567890123}\n");
    here.run("convert long.jsonl -o x.npz").exits(0);
    here.run("convert x.npz -f csv").prints("puzzle,x\n<e>,0.12345678901234567890123\n");
    for input in ["types.parquet", "side.npz"] {
        here.run(&format!("dedupe {input} -o y.npz")).exits(2).says("--columns");
        assert!(!here.path("y.npz").exists());
    }
    here.run("dedupe types.parquet -o y.npz --columns puzzle").exits(0);
    let row = here.run("convert binary_column.parquet --keep -f jsonl").exits(0).out;
    let row = row.lines().next().unwrap();
    let sha = serde_json::from_str::<serde_json::Value>(row).unwrap()["sha"].as_str().unwrap().to_owned();
    assert!(
        !sha.is_empty() && sha.bytes().all(|byte| byte.is_ascii_hexdigit()) && row.contains("1.50"),
        "{row}"
    );
}

#[test]
fn the_parts_of_a_run_sort_in_order_and_join_with_every_column() {
    let here = Workspace::new();
    let options = "-n 300 --seed 1 --grade hard";
    let mut line = format!("generate {options} --max-attempts 3 -o c.csv");
    while let Some((_, rest)) = here.run(&line).err.split_once("to go on: lanedoku ") {
        line = rest.lines().next().unwrap().into();
    }
    assert!(here.names().len() > 2, "{:?}", here.names());
    let whole = here.run(&format!("generate {options}")).out;
    here.run(&format!("convert {} -f csv", here.names().join(" "))).exits(0).prints(&whole);
}

#[test]
fn warnings_are_in_the_report() {
    let here = Workspace::with("in", "<empty>\n");
    here.run("enumerate in --limit 1 --report r.json").exits(0);
    assert_eq!(
        here.json("r.json")["warnings"],
        json!(["in:1: more solutions than the limit of 1; --limit 0 lists all"])
    );
}

#[test]
fn help_and_mistakes_lead_to_what_works() {
    let here = Workspace::new();
    let help = here.run("count --help").out;
    assert!(help.contains("parquet") && !help.contains("boxed") && !help.contains("golf"), "{help}");
    assert!(!here.run("rate --help").out.contains("--symbols"));
    for (word, advice) in
        [("verify", "check"), ("hint", "explain --next"), ("score", "--answers"), ("<e>", "solve <e>")]
    {
        here.run(&fill(word)).exits(2).says(&fill(advice));
    }
    for (count, rows) in [("1_0", 10), ("1e1", 10), ("1.2k", 1200)] {
        here.run(&format!("generate -n {count} --clues 80 -f lines")).exits(0).has_lines(rows);
    }
    here.run("generate -n 1.5").exits(2).says("whole number");
}

#[cfg(target_os = "linux")]
#[test]
fn check_on_a_terminal_shows_only_the_failures() {
    let here = Workspace::with("in", "<e>\n<conflict>\n<h>\n");
    let shown = here.shell("script -qec \"'$0' check in 2>/dev/null\" /dev/null").exits(1);
    shown.prints("<conflict>\tconflict\r\n");
}

#[test]
fn a_column_of_grids_that_is_chosen_by_its_name_must_be_in_every_input() {
    let here = Workspace::with("a.csv", "puzzle,answer\n<e>,<E>\n");
    here.put("b.txt", "<h>\n");
    here.put("c.csv", "title,puzzle,answer\nx,<h>,<H>\n");
    here.run("convert a.csv a.csv --columns answer -f csv").exits(0).prints("answer\n<E>\n<E>\n");
    for inputs in ["a.csv b.txt", "a.csv c.csv", "c.csv a.csv"] {
        for command in ["convert -o out.csv", "convert -o out.pdf", "rate -o out.pdf"] {
            here.run(&format!("{command} {inputs} --columns answer")).exits(2).says("column");
        }
    }
}

#[test]
fn no_old_solution_passes_for_that_of_a_new_puzzle() {
    let table = "puzzle,solution,answer,solution_2\n<e>,<E>,<E>,<E>\n";
    let names = "original,original_solution,original_solution_2,original_solution_3,puzzle,status\n";
    let canon = pipe(table, "canon --keep -f csv").exits(0).out;
    assert!(canon.starts_with(names), "{canon}");
    pipe(&canon, "check").exits(0).says("no answers");
    for command in ["canon -f csv --columns puzzle,solution", "augment --columns puzzle,answer"] {
        pipe(table, command).exits(2).says("original_solution");
    }
    pipe("puzzle,solutions\n<e>,1\n", "canon -f csv --columns solutions").prints("solutions\n1\n");
    pipe(table, "minimize -f csv --columns solution").exits(0).prints("solution\n<E>\n");
}
