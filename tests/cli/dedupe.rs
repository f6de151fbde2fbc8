//! `dedupe`: classes, leaks, and records as they came.

use crate::grids::{EASY, HARD, drawn, fill, transposed, values};
use crate::workspace::{Workspace, pipe};
use serde_json::json;

#[test]
fn by_says_what_makes_two_records_one() {
    let text = "<e>\n<e0>\n<t>\n<E>\n<h>\n";
    pipe(text, "dedupe --by text").exits(0).prints("<e>\n<t>\n<E>\n<h>\n");
    pipe(text, "dedupe").exits(0).prints("<e>\n<E>\n<h>\n").says("3 kept, 2 duplicate, 0 leaked");
    pipe(text, "dedupe --by solution").exits(0).prints("<e>\n<h>\n");
}

#[test]
fn a_record_without_a_class_is_kept_as_a_failure() {
    let text = "<e>\n<short>\n<short>\n<two>\n<two>\n";
    pipe(text, "dedupe --by solution").exits(1).prints(text).says("2 multiple, 2 malformed");
    pipe(text, "dedupe --by solution --drop-failed").exits(1).prints("<e>\n");
}

#[test]
fn every_layout_is_written_as_it_came() {
    let [easy, twin, hard] = [EASY, &transposed(EASY), HARD].map(drawn);
    let grids =
        [format!("Grid 1\n{easy}Grid 2\n{twin}Grid 3\n{hard}"), format!("Grid 1\n{easy}Grid 3\n{hard}")];
    for (text, kept) in [
        ("<e0> a\r\n<t> b\r\n<h> c", "<e0> a\r\n<h> c\n"),
        ("3\n<e>\n<t>\n<h>\n", "2\n<e>\n<h>\n"),
        ("Title\nid;quiz\n\"a\nb\";<e0>\n2;<t>\n3;<h>\n", "Title\nid;quiz\n\"a\nb\";<e0>\n3;<h>\n"),
        ("{\"n\": 1, \"q\": \"<e>\"}\n{\"n\": 2, \"q\": \"<t>\"}\n", "{\"n\": 1, \"q\": \"<e>\"}\n"),
        ("{\"all\": [\"<e>\", \"<t>\", \"<h>\"]}", "{\"all\":[\n\"<e>\",\n\"<h>\"\n]}\n"),
        (&grids[0], &grids[1]),
    ] {
        pipe(text, "dedupe").exits(0).prints(kept);
    }
}

#[test]
fn an_array_stays_an_array_of_digits_or_tokens() {
    let here = Workspace::with("in", "<e>\n<t>\n<h>\n");
    here.run("convert in -o in.npy").exits(0);
    here.run("augment in --copies 2 -f hrm -o split").exits(0);
    for (input, offset) in [("in.npy", 0), ("split/all__inputs.npy --tokens", 1)] {
        here.run(&format!("dedupe {input} -o out.npy")).exits(0);
        assert_eq!(
            here.array("out.npy", "|u1", "2, 81"),
            [values(EASY, offset), values(HARD, offset)].concat()
        );
    }
}

#[test]
fn another_kind_of_output_keeps_every_column() {
    let here = Workspace::with("in.csv", "id;quiz\n1;<e0>\n2;<t>\n");
    for (name, text) in [
        ("out.csv", "id;quiz\n1;<e0>\n"),
        ("out.tsv.gz", "id\tquiz\n1\t<e0>\n"),
        ("out.jsonl", "{\"id\":\"1\",\"quiz\":\"<e0>\"}\n"),
    ] {
        here.run(&format!("dedupe in.csv -o {name}")).exits(0);
        assert_eq!(here.text(name), fill(text));
    }
    here.run("dedupe in.csv -f csv").prints("id,quiz\n1,<e0>\n");
    here.run("dedupe in.csv -o out.json").exits(2).says(".json is not written");
    here.pipe("<h>\n", "dedupe in.csv - -o out").exits(2).says("has other columns than in.csv");
}

#[test]
fn dropped_lists_each_leak_and_duplicate_with_its_twin() {
    let here = Workspace::with("train.csv", "id,puzzle\n1,<two>\n2,<e>\n");
    here.put("a", &format!("# test\n<h>\n{}<t>\n", "\n".repeat(5000)));
    here.put("b", "<E>\n<h>\n");
    here.run("dedupe a b --by puzzle --against train.csv --dropped d.csv --report r.json")
        .exits(0)
        .prints("<h>\n<E>\n");
    let dropped =
        "file,line,puzzle,status,twin_file,twin_line\na,5003,<t>,leaked,train.csv,3\nb,2,<h>,duplicate,a,2\n";
    assert_eq!(here.text("d.csv"), fill(dropped));
    assert_eq!(here.json("r.json")["statuses"], json!({"kept": 2, "duplicate": 1, "leaked": 1}));
    here.run("dedupe a --against b --against train.csv").exits(0).prints("").says("2 leaked");
}

#[test]
fn an_audit_that_could_not_class_everything_fails() {
    let workspace = Workspace::with("train.txt", "<h>\n<short>\n");
    workspace.pipe("<e>\n", "dedupe --against train.txt --report r.json").exits(1).prints("<e>\n");
    assert_eq!(workspace.json("r.json")["against_failures"], 1);
}

#[test]
fn a_named_column_holds_for_the_other_file_too_if_it_has_one() {
    let workspace = Workspace::with("a.csv", "puzzle,original\n<h>,<e>\n");
    workspace.put("b.txt", "<t>\n");
    for against in ["a.csv", "b.txt"] {
        workspace
            .run(&format!("dedupe a.csv --column original --against {against}"))
            .exits(0)
            .says("1 leaked");
    }
}

#[test]
fn json_values_keep_their_types_in_json_lines() {
    let list = "[{\"puzzle\":\"<e>\",\"id\":20,\"text\":\"7\",\"meta\":{\n \"a b\": [true]\n},\"x\":null,\"y\":NaN}]";
    let line =
        "{\"puzzle\":\"<e>\",\"id\":20,\"text\":\"7\",\"meta\":{\"a b\": [true]},\"x\":null,\"y\":\"NaN\"}\n";
    Workspace::new().pipe(list, "dedupe -f jsonl").exits(0).prints(line);
}

#[test]
fn what_is_not_kept_or_not_done_gets_a_warning() {
    let workspace = Workspace::new();
    let lists = r#"{"puzzles":["<e>"],"solutions":["<E>"],"name":"a"}"#;
    workspace.pipe(lists, "dedupe").exits(0).says("'name' stands beside the list of records");
    workspace.pipe("<e>\n", "dedupe --blank 0").exits(0).prints("<e>\n").says("--blank changes nothing");
}

#[test]
fn the_shards_after_against_are_never_read_as_inputs() {
    let here = Workspace::with("test.txt", "<e>\n");
    here.put("train-0.txt", "<h>\n");
    here.put("train-1.txt", "<e>\n");
    for words in [
        "test.txt --against train-0.txt train-1.txt",
        "test.txt --against=train-0.txt train-1.txt",
        "--against train-0.txt train-1.txt test.txt",
    ] {
        here.run(&format!("dedupe {words}")).exits(2).says("train-1.txt would be an input");
    }
    here.run("dedupe --against train-0.txt test.txt train-1.txt").exits(0).prints("<e>\n");
    here.run("dedupe test.txt --against train-0.txt --against train-1.txt").exits(0).prints("");
}

#[test]
fn a_puzzle_with_several_solutions_goes_by_the_one_beside_it() {
    let here = Workspace::with("test.csv", "puzzle,solution\n<t>,<T>\n<empty>,<H>\n");
    here.put("train.csv", "puzzle,solution\n<two>,<H>\n<empty>,<E>\n");
    here.run("dedupe test.csv --against train.csv --dropped list.csv")
        .exits(0)
        .says("0 kept, 0 duplicate, 2 leaked");
    here.put("train.csv", "puzzle,solution\n<h>,oops\n");
    here.run("dedupe test.csv --against train.csv").exits(0).prints("puzzle,solution\n<t>,<T>\n");
    here.put("train.csv", "<empty>\n");
    here.run("dedupe test.csv --against train.csv").says("1 puzzle with several solutions and none stored");
    // A solution that does not fit its puzzle tells nothing.
    pipe("<e>,<E>\n<empty>,<T>\n<two>,<H>\n", "dedupe --by solution").exits(1).prints("<e>,<E>\n<two>,<H>\n");
}
