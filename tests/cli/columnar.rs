//! Parquet, `.npz` and folders of parts. Python's tests hold these files against other programs.

use crate::grids::MIXED;
use crate::workspace::Workspace;

#[test]
fn a_table_reads_back_with_its_failed_rows_and_its_types() {
    let here = Workspace::with("in", MIXED);
    here.run("count in -o counted.jsonl").exits(1);
    here.run("count in -o counted.parquet").exits(1);
    here.run("convert counted.parquet --keep -o kept.parquet").exits(1);
    here.run("convert counted.jsonl --keep -o kept.jsonl").exits(1);
    for name in ["jsonl", "parquet"] {
        here.run(&format!("solve kept.{name} --keep -o from-{name}.jsonl")).exits(1);
    }
    assert_eq!(here.text("from-parquet.jsonl"), here.text("from-jsonl.jsonl"));
}

#[test]
fn parts_of_any_format_are_read_in_the_order_of_their_numbers() {
    let here = Workspace::new();
    here.run("generate -n 6 --seed 1 -o whole.csv").exits(0);
    for format in ["parquet", "npz", "csv.gz"] {
        std::fs::create_dir(here.path(format)).unwrap();
        here.run(&format!("generate -n 3 --seed 1 -o {format}/part-9.{format}")).exits(0);
        here.run(&format!("generate -n 3 --seed 1 --start 3 -o {format}/part-10.{format}")).exits(0);
        here.run(&format!("convert {format} -o joined.csv")).exits(0);
        assert_eq!(here.text("joined.csv"), here.text("whole.csv"), "{format}");
    }
}

#[test]
fn a_kept_column_gets_a_type_that_holds_even_its_last_value() {
    // More rows than make a row group, or wait in memory.
    let rows = 2_000;
    let row = |a, b, c| {
        format!(r#"{{"puzzle":"<e>","a":{a},"b":{b},"c":{c},"note":"{}"}}"#, "x".repeat(10_000)) + "\n"
    };
    let here =
        Workspace::with("in.jsonl", &(row("1", "1", "null").repeat(rows) + &row("0.5", "\"b\"", "true")));
    here.run("convert in.jsonl -o out.parquet").exits(0);
    let expected = r#"{"a":1.0,"b":"1","c":null}"#.to_owned() + "\n";
    here.run("convert out.parquet -f jsonl --columns a,b,c")
        .prints(&(expected.repeat(rows) + r#"{"a":0.5,"b":"b","c":true}"# + "\n"));
}

#[test]
fn the_splits_of_a_dataset_are_not_joined_under_any_name() {
    for (names, code) in [
        (["train-00000-of-00001.csv", "ood-00000-of-00001.csv"], 2),
        (["easy-00000-of-00001.csv", "hard-00000-of-00001.csv"], 2),
        (["training.csv", "testing.csv"], 2),
        (["sudokuTrain.csv", "sudokuTest.csv"], 2),
        (["TRAINSET.csv", "holdout.csv"], 2),
        (["valid.csv", "multiple.csv"], 0),
        (["latest.csv", "contest.csv"], 0),
        (["train-0.csv", "train-1.csv"], 0),
    ] {
        let here = Workspace::new();
        names.iter().for_each(|name| here.put(name, "puzzle\n<e>\n"));
        here.run("convert ./").exits(code);
    }
}
