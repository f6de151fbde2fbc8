//! `check`: auditing a dataset and scoring a model.

use crate::grids::{EASY, EASY_SOLVED, HARD, MIXED, clues, fill};
use crate::workspace::{Workspace, pipe};
use serde_json::json;

#[test]
fn without_answers_the_puzzles_are_judged() {
    pipe(MIXED, "check").exits(1).prints("ok\nmalformed\nconflict\nunsolvable\nok\nok\n").says("no answers");
    pipe("<e>\n<two>\n<H>\n", "check --unique").exits(1).prints("ok\nmultiple\nok\n");
    pipe("<e>\n<two>\n<H>\n", "check --minimal").exits(1).prints("ok\nmultiple\nnot-minimal\n");
}

#[test]
fn an_answer_fails_its_first_test() {
    let (repeats, fives) = (EASY_SOLVED.replacen('9', "2", 1), "5".repeat(81));
    let table = format!(
        "puzzle,solution\n<e>,<E>\n<e>,<h>\n<e>,<H>\n<e>,{repeats}\n<empty>,{fives}\n<e>,\n<e>,<short>\n"
    );
    pipe(&table, "check")
        .exits(1)
        .prints("ok\nincomplete\nchanges-clue\nbreaks-rules\nbreaks-rules\nmalformed\nmalformed\n")
        .says("<stdin>:3: incomplete: r1c1 is blank\n")
        .says("<stdin>:4: changes-clue: r1c2 is 1, but its clue is 2\n")
        .says("<stdin>:5: breaks-rules: 2 twice in row 1 (r1c1, r1c2)\n")
        .says("<stdin>:7: malformed: there is no answer\n");
}

#[test]
fn any_solution_is_right_whatever_the_label() {
    let here = Workspace::with("in", "<two>,<E>\n<two>,<E>\n");
    here.pipe("<two>\n", "enumerate -o both").exits(0);
    here.run("check in --answers both").exits(0).prints("ok\nok\n");
}

#[test]
fn the_score_counts_answers_and_blank_cells() {
    let here = Workspace::with("in", "<e>\n<e>\n<h>\n<e>\n");
    here.put("answers", &format!("<E>\n{}\n\n<E>\n", EASY_SOLVED.replacen('9', "2", 1)));
    here.run("check in --answers answers --report r.json")
        .exits(1)
        .prints("ok\nbreaks-rules\nmalformed\nok\n")
        .says("2 of 4 answers right (50.00%)");
    let (report, easy, hard) = (here.json("r.json"), 81 - clues(EASY), 81 - clues(HARD));
    assert_eq!(report["statuses"], json!({"ok": 2, "malformed": 1, "breaks-rules": 1}));
    assert_eq!(report["answer_accuracy"], 0.5);
    assert_eq!([&report["right_blanks"], &report["blanks"]], [3 * easy - 1, 3 * easy + hard]);
}

#[test]
fn answers_come_in_any_format() {
    let here = Workspace::with("in", "<e>\n<conflict>\n<h>\n");
    for format in ["lines", "grid", "csv", "tsv", "jsonl", "golf"] {
        here.run(&format!("solve in -f {format} -o answers.gz")).exits(1);
        here.run("check in --answers answers.gz").exits(1).prints("ok\nmalformed\nok\n");
    }
    here.run("solve in -o answers.npy").exits(1);
    here.run("check in --answers answers.npy").exits(1).prints("ok\nconflict\nok\n");
}

#[test]
fn lists_of_different_lengths_give_no_output() {
    let here = Workspace::with("in", &"<e>\n".repeat(3000));
    for (answers, message) in
        [(2999, "2,999 answers for 3,000"), (3001, "3,001 answers for 3,000"), (0, "0 answers")]
    {
        here.pipe(&"<E>\n".repeat(answers), "check in --answers - -o out").exits(2).says(message);
        assert_eq!(here.names(), ["in"]);
    }
}

#[test]
fn every_command_that_reads_solutions_takes_their_column() {
    let table = "puzzle,first,second\n<e>,<H>,<E>\n";
    for (command, rows) in [
        ("check", "puzzle,answer,status\n<e>,<E>,ok\n"),
        ("convert", "puzzle,first,solution\n<e>,<H>,<E>\n"),
        ("augment --copies 0", "record,puzzle,solution\n1,<e>,<E>\n"),
    ] {
        pipe(table, &format!("{command} -f csv")).exits(2).says("choose one with --answer-column");
        pipe(table, &format!("{command} -f csv --answer-column second")).exits(0).prints(rows);
        pipe(table, &format!("{command} -f csv --answer-column 3")).exits(0).prints(rows);
    }
}

#[test]
fn long_parallel_lists_are_never_taken_for_each_other() {
    let list = |grid| vec![fill(grid); 30_000];
    let here = Workspace::with("in", &json!({"puzzles": list("<e>"), "solutions": list("<E>")}).to_string());
    here.run("check in --answers in -o out").exits(0).says("30,000 of 30,000 answers right");
    here.run("check in --answers in --answer-column solutions")
        .exits(0)
        .says("30,000 of 30,000 answers right");
    for command in ["check in -o out", "check in --no-mmap -o out"] {
        here.run(command).exits(0).says("30,000 of 30,000 answers right");
    }
    here.run("convert in --column labels").exits(2).says("no list of grids is named 'labels'");

    here.put("in", &json!({"solutions": list("<E>"), "puzzles": list("<e>")}).to_string());
    for command in ["convert in", "convert in --column puzzles"] {
        here.run(command).exits(0).prints(&"<e>\n".repeat(30_000));
    }

    here.put("in", &json!({"puzzles": list("<e>"), "solutions": list("<E>")[1..]}).to_string());
    here.run("check in -o out").exits(2).says("lists of one length");
    here.put("in", &json!({"train": list("<e>"), "test": list("<h>")}).to_string());
    here.run("convert in -o out.csv").exits(2).says("choose one with --column");
}

#[test]
fn the_rows_that_are_left_start_with_their_puzzles() {
    pipe("<conflict>\n<e>\n", "check --drop-failed").exits(1).prints("<e>\tok\n").says("1 kept");
}

#[test]
fn a_reply_may_share_its_field_with_the_puzzle() {
    let chat = |reply| {
        let turns =
            format!(r#"{{"role":"user","content":"Solve <e>"}},{{"role":"assistant","content":"{reply}"}}"#);
        format!("{{\"model\":\"m\",\"messages\":[{turns}]}}\n")
    };
    pipe(&chat("I give up").repeat(2), "check --extract").exits(1).prints("malformed\nmalformed\n");
    pipe(r#"{"data":[{"from":"human","puzzle":"<e>"},{"from":"us","puzzle":"<h>"}]}"#, "solve --extract")
        .prints("<E>\n<H>\n");
    let text = |reply| format!("{{\"model\":\"m\",\"text\":\"Solve <e>. Answer: {reply}\"}}\n");
    for (record, column) in [(&chat as &dyn Fn(_) -> _, "messages"), (&text, "text")] {
        let log = ["<E>", "<H>", "I give up"].map(record).concat();
        for options in ["--group-by model".to_owned(), format!("--answer-column {column}")] {
            pipe(&log, &format!("check --extract {options}"))
                .exits(1)
                .prints("ok\nchanges-clue\nmalformed\n");
        }
        pipe(&log, "convert --extract -f csv --columns solution").prints("solution\n<E>\n<H>\n\"\"\n");
        pipe(&log, "dedupe --extract").exits(0).prints(&record("<E>"));
    }
}

#[test]
fn a_small_reply_may_have_empty_lines_between_its_rows() {
    let reply = r"Draft: 1243342143122134. No, it is\n1 2 4 3\n\n3 4 2 1\n\n4 3 1 2\n\n2 1 3 3";
    pipe(&format!(r#"{{"puzzle":"1.....2..3.....4","reply":"{reply}"}}"#), "check --extract")
        .prints("changes-clue\n");
}

#[test]
fn answers_that_are_all_wrong_never_pass_for_no_answers() {
    for name in ["reply", "generated_text", "model_output"] {
        for table in
            [format!("puzzle,{name}\n<e>,Sorry\n"), format!("puzzle,solution,{name}\n<e>,<E>,Sorry\n")]
        {
            pipe(&table, "check --extract").exits(2).says("--answer-column");
        }
    }
    pipe("puzzle,reply\n<e>,<answer><E></answer> solves <e>\n", "check --extract")
        .exits(0)
        .says("1 of 1 answer");
    let commented = "# by savetxt\n# puzzle,solution,reply\n<e>,<E>,Sorry\n";
    pipe(commented, "check").exits(2).says("3 'reply'");
    pipe(commented, "convert -f csv").exits(0).prints("puzzle,solution,reply\n<e>,<E>,Sorry\n");
    pipe("# Sudoku, with solutions\n<e>,<E>\n", "convert --keep -f csv")
        .exits(0)
        .prints("puzzle,field2\n<e>,<E>\n");
    pipe("puzzle,needs_guess\n<e>,True\n", "check").exits(0);
    pipe("puzzle,generation\n<e>,g0\n", "check --column puzzle").exits(0).says("warning: not reading");
    pipe("puzzle,time\n1.....2..3.....4,1704457800123456\n", "check").exits(0).says("no answers");
    let here = Workspace::with("in", "<e>\n<H>\n<h>\n<E>\n");
    here.run("check in").exits(2).says("give --pairs");
    here.run("check in --pairs").exits(1).prints("changes-clue\nchanges-clue\n");
    here.put("in", "<e>\n<h>\n");
    here.put("replies.csv", "reply\n\"It is\n<E>\"\n\"I give\nup\"\n");
    here.run("check in --answers replies.csv --extract").exits(1).prints("ok\nmalformed\n");
}
