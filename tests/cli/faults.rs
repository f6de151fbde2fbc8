//! Inputs that were once misread or refused, in `tests/faults/`.
//!
//! `expected.tsv` there gives the options for each, and the rows that `convert` must write. Where its last
//! column is filled, a refusal with a message of that meaning will do instead.

use crate::grids::{EASY, fill};
use crate::workspace::{Workspace, pipe};

/// The inputs that are refused, and what the message must say.
const REFUSED: [(&str, &str); 5] = [
    ("answer_for_puzzle_spaces.csv", "the puzzle column cannot be read"),
    ("damaged_first_element.json", "the JSON is not valid"),
    ("first_row_after_name.txt", "the layout is not clean: try --extract"),
    ("grid25.csv", "25x25"),
    ("padded.txt.gz", "the gzip archive is corrupt"),
];

#[test]
fn every_known_fault_is_read_rightly_or_refused_with_its_cause() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/faults");
    let here = Workspace::new();
    for case in std::fs::read_to_string(format!("{folder}/expected.tsv")).unwrap().lines().skip(1) {
        let [name, options, rows, or_else] = case.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{case} has not four fields")
        };
        here.put_bytes(name, std::fs::read(format!("{folder}/{name}")).unwrap());
        let ran = here.run(&format!("convert {name} {options}"));
        match REFUSED.iter().find(|(refused, _)| *refused == name) {
            Some((_, cause)) => {
                assert!(
                    !or_else.is_empty()
                        && ran.code != Some(0)
                        && ran.out.lines().all(|row| row == "malformed")
                );
                ran.says(cause);
            }
            None => {
                ran.prints(&(rows.replace(' ', "\n") + "\n")).exits(i32::from(rows.contains("malformed")));
            }
        }
        // Without its options, the input is not misread in silence.
        for option in options.split(' ').filter(|option| ["--extract", "--pairs"].contains(option)) {
            let ran = here.run(&format!("convert {name} {}", options.replace(option, "")));
            assert!(
                ran.err.contains(option) || ran.out == rows.replace(' ', "\n") + "\n",
                "{name}: {}",
                ran.err
            );
        }
    }
}

#[test]
fn an_argument_that_is_no_file_may_be_a_puzzle() {
    let here = Workspace::with("file", "<t>\n");
    here.run(&fill("solve <e> file <h> --column 1")).exits(0).prints("<E>\n<T>\n<H>\n");
    here.run(&fill("solve <short>")).exits(2).says("no such file, and no puzzle: 80 cells, expected 81");
    here.put(EASY, "<h>\n");
    here.run(&fill("solve <e>")).exits(0).prints("<H>\n");
}

#[test]
fn check_scores_pairs_and_replies() {
    pipe("<e>\n<E>\n<h>\n<E>\n", "check --pairs").exits(1).says("1 of 2 answers right");
    let here = Workspace::with("replies", "From <e> I get <E>.\nI give up\n<answer><H></answer>\n");
    here.pipe("<e>\n<e>\n<h>\n", "check --extract --answers replies").exits(1).says("2 of 3 answers right");
}

#[test]
fn extract_looks_inside_the_fields_of_parquet() {
    let here = Workspace::with("in.csv", "id,question,answer\n<e>,Solve=<h>,It is=<H>\n");
    here.run("convert in.csv --column id --answer-column answer --keep -o in.parquet");
    here.run("check in.parquet --column question --answer-column answer --extract")
        .exits(0)
        .says("1 of 1 answer");
}

#[test]
fn what_is_written_for_people_and_spreadsheets_is_read_back() {
    let here = Workspace::with("in", "<e>\n<short>\n<h>\n");
    for options in
        ["-f csv --excel", "-f csv --excel --keep --blank 0", "-f boxed", "-f boxed --blank 0", "-f sdm"]
    {
        here.run(&format!("convert in {options} -o out")).exits(1);
        here.run("convert out").exits(1).prints("<e>\nmalformed\n<h>\n");
    }
}

#[test]
fn a_separator_in_every_row_does_not_make_the_solution_the_prediction() {
    let table = "puzzle,model,solution,prediction\n<e>,big, new,<E>,<H>\n<h>,big, new,<H>,<E>\n";
    pipe(table, "check --answer-column prediction").exits(2).says("the rows have a grid in field 5");
    pipe(table, "check --answer-column 5").exits(1).prints("changes-clue\nchanges-clue\n");
}

#[test]
fn grids_side_by_side_are_not_spliced() {
    let (left, right) = (fill("<e>"), fill("<E>"));
    let lines: String =
        (0..81).step_by(9).map(|at| format!("{}   {}\n", &left[at..at + 9], &right[at..at + 9])).collect();
    pipe(&lines, "convert --extract").prints("").says("side by side");
}

#[test]
fn a_lost_rule_splices_no_later_grid() {
    let ruled = |grid: &str| {
        let rows: Vec<_> =
            fill(grid).as_bytes().chunks(9).map(|row| format!("{}\n", row.escape_ascii())).collect();
        rows.chunks(3).map(<[String]>::concat).collect::<Vec<_>>().join("---------\n")
    };
    let text =
        [ruled("<e>"), ruled("<h>").replacen("---------\n", "", 1), ruled("<t>"), ruled("<e>")].concat();
    let ran = pipe(&text, "convert");
    assert_eq!(ran.out.lines().count(), 4, "{}", ran.out);
    assert!(
        ran.out
            .lines()
            .zip(fill("<e> <h> <t> <e>").split(' '))
            .all(|(row, grid)| row == grid || row == "malformed")
    );
    assert!(ran.out.ends_with(&fill("<t>\n<e>\n")));
}

#[test]
fn objects_that_end_in_commas_are_lines() {
    pipe(&"{\"puzzle\": \"<e>\"},\n".repeat(3), "convert").exits(0).prints("<e>\n<e>\n<e>\n");
}

#[cfg(unix)]
#[test]
fn a_redirected_file_is_read_as_if_it_were_named() {
    let here = Workspace::with("in.txt", "<e>\n<h>,<E>\n");
    assert_eq!(here.shell("$0 check < in.txt").exits(1).out, here.run("check in.txt").out);
}

#[test]
fn words_around_small_grids_lose_no_row() {
    let (puzzle, solution) = ("2..1.3....4.....", "2431132431424213");
    let here = Workspace::with("three.txt", &format!("puzzle {puzzle}\n{}", format!("{puzzle}\n").repeat(2)));
    here.run("solve three.txt").exits(0).prints(&format!("{solution}\n").repeat(3));
    let replies = format!("I give up\nIt is {solution}\nIt is {solution}\n");
    here.pipe(&replies, "check three.txt --answers - --extract --report r.json").exits(1);
    assert_eq!([&here.json("r.json")["answers"], &here.json("r.json")["right_answers"]], [3, 2]);
}

#[test]
fn an_empty_part_is_no_table() {
    Workspace::with("part-0.parquet", "").run("solve .").exits(2).says("part-0.parquet: the file is empty");
}
