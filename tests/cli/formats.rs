//! What each output format looks like, and that it reads back.

use crate::grids::{EASY, EASY_SOLVED, MIXED, drawn, fill, values};
use crate::workspace::{Workspace, pipe};

#[test]
fn each_format_has_its_row_for_a_failure() {
    let solve = |options: &str| pipe("<e>\n<short>\n", &format!("solve {options}")).exits(1);
    solve("-f tsv").prints("puzzle\tsolution\tstatus\n<e>\t<E>\tsolved\n\t\tmalformed\n");
    solve("-f grid").prints(&(drawn(EASY_SOLVED) + "\nmalformed\n\n"));
    solve("-f golf").prints("2\n<e0>,<E>\n,malformed\n");
    solve("-f golf --drop-failed").prints("1\n<e0>,<E>\n").says("1 malformed");
    solve("-f csv --blank 0 --drop-failed").prints("puzzle,solution,status\n<e0>,<E>,solved\n");
    solve("-f jsonl").prints(concat!(
        "{\"puzzle\":\"<e>\",\"solution\":\"<E>\",\"status\":\"solved\"}\n",
        "{\"puzzle\":null,\"solution\":null,\"status\":\"malformed\"}\n"
    ));
}

#[test]
fn numbers_are_numbers_in_json() {
    pipe("<e>\n", "count -f jsonl")
        .prints("{\"puzzle\":\"<e>\",\"count\":1,\"capped\":false,\"status\":\"ok\"}\n");
    pipe("<h>\n", "rate -f jsonl")
        .prints("{\"puzzle\":\"<h>\",\"grade\":\"hard\",\"rating\":3.0,\"depth\":1,\"status\":\"ok\"}\n");
}

#[test]
fn an_array_has_zeros_for_a_failure() {
    let here = Workspace::with("in", "<e>\n<short>\n");
    for name in ["out.npy", "out.npy.gz", "out.npy.zst"] {
        here.run(&format!("solve in -o {name}")).exits(1);
        assert_eq!(here.array(name, "|u1", "2, 81"), [values(EASY_SOLVED, 0), vec![0; 81]].concat());
        here.run(&format!("solve -o {name}")).exits(0);
        assert!(here.array(name, "|u1", "0, 81").is_empty());
    }
    let piped = here.command("solve in -f npy").output().unwrap().stdout;
    here.run("solve in -o out.npy").exits(1);
    assert_eq!(piped, here.bytes("out.npy"));
}

#[test]
fn the_extension_chooses_format_and_compression() {
    let here = Workspace::with("in", "<e>\n");
    for (name, text) in [
        ("a.csv", "puzzle\n<e>\n"),
        ("b.CSV.gz", "puzzle\n<e>\n"),
        ("c.jsonl.zst", "{\"puzzle\":\"<e>\"}\n"),
        ("d.sudoku", "<e>\n"),
        ("e.gz", "<e>\n"),
    ] {
        here.run(&format!("convert in -o {name}")).exits(0).prints("");
        assert_eq!(here.text(name), fill(text));
    }
    here.run("convert -o empty.zst").exits(0);
    assert!(!here.bytes("empty.zst").is_empty() && here.text("empty.zst").is_empty());
}

#[test]
fn a_format_that_does_not_fit_is_refused() {
    let here = Workspace::with("in", "<e>\n");
    for (line, message) in [
        ("solve in -o out.json", ".json is not written"),
        ("solve in -o out.xlsx", ".xlsx is not written"),
        ("solve in -o out.xlsx.gz", ".xlsx is not written"),
        ("solve in -o out.csv.xz", ".xz is not written"),
        ("count in -o out.npy", "count cannot write npy"),
        ("convert in -f golf", "convert cannot write golf"),
        ("solve in -f hrm -o out", "solve cannot write hrm"),
        ("augment in -f hrm", "name one with -o DIR"),
        ("solve in -f grid --keep", "no room for --keep"),
    ] {
        here.run(line).exits(2).prints("").says(message);
    }
    assert_eq!(here.names(), ["in"]);
}

#[test]
fn keep_starts_each_row_with_the_input() {
    pipe("<e0> 1.2\n<short> ?\n", "solve --keep").prints("<e0> 1.2\t<E>\n<short> ?\tmalformed\n");
    pipe("7;<e0>\n", "count --keep -f csv").prints("field1,puzzle,count,capped,status\n7,<e0>,1,false,ok\n");
    let table = "note,puzzle\n\"a,\"\"b\"\"\nc\",<e>\n";
    pipe(table, "solve --keep -f csv")
        .prints("note,puzzle,solution,status\n\"a,\"\"b\"\"\nc\",<e>,<E>,solved\n");
    pipe(table, "convert --keep -f jsonl").prints("{\"note\":\"a,\\\"b\\\"\\nc\",\"puzzle\":\"<e>\"}\n");
}

#[test]
fn kept_rows_read_back() {
    pipe(&format!("Grid 01\n{}", drawn(EASY)), "solve --keep").exits(0).prints("<e>\t<E>\n");
    let kept = pipe("Puzzle,Givens\n<e>,24\n", "count --keep -f csv").exits(0).out;
    pipe(&kept, "convert").exits(0).prints("<e>\n");
}

#[test]
fn keep_refuses_inputs_with_other_columns() {
    let here = Workspace::with("a", "id,puzzle\n1,<e>\n");
    here.put("b", "puzzle,note\n<h>,x\n");
    here.run("solve a b --keep -o out.csv").exits(2).says("has other columns than a");
    assert_eq!(here.names(), ["a", "b"]);
}

#[test]
fn what_is_written_reads_back_row_for_row() {
    let here = Workspace::with("in", &format!("<short>\n{MIXED}"));
    let expected = here.run("convert in").exits(1).out;
    for line in [
        "convert -f lines",
        "convert -f grid",
        "convert -f csv",
        "convert -f tsv",
        "convert -f jsonl",
        "solve -f golf",
        "solve -f csv --keep",
        "solve -f lines --keep",
        "count -f tsv",
        "rate -f jsonl",
        "check -f csv",
        "augment --copies 0",
        "dedupe --by text",
    ] {
        for name in ["out", "out.gz", "out.zst"] {
            here.run(&format!("{line} in -o {name}")).exits(1);
            here.run(&format!("convert {name}")).exits(1).prints(&expected);
        }
    }
    here.run("convert in -o out.npy.zst").exits(1);
    here.run("convert out.npy.zst").exits(1).prints(&expected);
}

#[test]
fn boxed_and_sdm_are_written_and_read_back() {
    let boxed = pipe("<e>\n<h>\n", "convert -f boxed").exits(0).out;
    let rule = "+-------+-------+-------+\n";
    assert!(boxed.starts_with(&format!("{rule}| . 2 . | 7 . . | . . . |\n| 1 8 . | . . . | . . . |\n")));
    assert!(boxed.ends_with(&format!("| . . 5 | 4 2 . | 9 1 . |\n{rule}\n")));
    pipe(&boxed, "convert").exits(0).prints("<e>\n<h>\n");
    pipe("<e>\n<short>\n", "convert -f sdm").exits(1).prints("<e0>\nmalformed\n");
}

#[test]
fn a_name_gets_its_format_or_stops_the_run() {
    let here = Workspace::with("in.sdm", "<e>\n");
    here.run("convert in.sdm -o out.sdm").exits(0);
    here.run("convert in.sdm -o out.ndjson").exits(0);
    assert_eq!(
        [here.text("out.sdm"), here.text("out.ndjson")],
        ["<e0>\n", "{\"puzzle\":\"<e>\"}\n"].map(fill)
    );
    here.run("generate -o book.DOCX").exits(2).says(".docx is not written");
    here.run("dedupe in.sdm -o page.html").exits(2).says(".html is not written");
    here.run("count in.sdm -o counts.sdm").exits(2).says("count cannot write sdm");
    for line in ["convert in.sdm -f sdm -o out.sdm", "dedupe in.sdm -o out.sdm", "solve in.sdm -o out.dat"] {
        assert_eq!(here.run(&format!("{line} -q")).exits(0).err, "");
    }
}

#[test]
fn excel_gets_no_number_and_no_formula() {
    let table = "id,puzzle,=note\n007,<e0>,\"=A1&\"\"x\"\"\"\n";
    pipe(table, "count -f csv --keep --excel").exits(0).prints(concat!(
        "\u{feff}id,puzzle,\"=\"\"=note\"\"\",count,capped,status\n",
        r#""=""007""","=""<e0>""","=""=A1&""""x""""""",1,false,ok"#,
        "\n"
    ));
    pipe("<e>\n", "solve --excel").exits(2).says("--excel is for tables");
}
