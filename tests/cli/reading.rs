//! Inputs that a reader could misread with exit code 0. Each gives its right result, or stops and names the way out.

use crate::workspace::Workspace;
use std::fs;

/// The run stops, writes nothing, and says why.
#[track_caller]
fn stops(here: &Workspace, line: &str, cause: &str) {
    here.run(&format!("{line} -o out")).exits(2).says(cause);
    assert!(!here.path("out").exists());
}

#[test]
fn a_model_is_never_scored_by_the_true_solutions() {
    let here = Workspace::of_defaults();
    stops(&here, "check pred.csv", "--answer-column");
    here.run("check null_answers").exits(1).says("100 of 200 answers right");
    here.run("check two_lists.json").says("answers right");
}

#[test]
fn a_folder_is_one_whole_table() {
    let here = Workspace::of_defaults();
    here.run("solve nullpuz").exits(1).says("solved 100 of 200").says("100 malformed");
    stops(&here, "convert hf", "test and train");
    here.run("convert hf/data/train-00000-of-00001.parquet").exits(0);
    here.run("dedupe hive -o x.parquet").exits(0);
    assert!(here.run("convert x.parquet --keep -f csv").out.lines().next().unwrap().contains("grade"));
    here.run("dedupe mixed -o x.parquet").exits(0).says("200 kept");

    let part = here.bytes("mixed/part-0.parquet");
    for (folder, name, content, cause) in [
        ("shards", "train-00000-of-00004.parquet", &part[..], "one of 4 parts"),
        ("running", "_manifest.json", br#"{"complete": false}"#, "unfinished"),
        ("killed", "part-1.partial.parquet", &part, "did not finish"),
        ("twice", "part-0.csv", b"puzzle\n", "not parts of one table"),
    ] {
        fs::create_dir(here.path(folder)).unwrap();
        here.put_bytes(&format!("{folder}/{name}"), content);
        let readable = format!("{folder}/{}", if folder == "shards" { name } else { "part-0.parquet" });
        here.put_bytes(&readable, &part);
        stops(&here, &format!("convert {folder}"), cause);
        here.run(&format!("convert {readable}")).exits(0).has_lines(100);
    }
}

#[test]
fn a_folder_of_csv_parts_is_an_input() {
    for names in [["0.part", "1.part"], ["data_0.csv", "data_1.csv"]] {
        let here = Workspace::new();
        fs::create_dir(here.path("parts")).unwrap();
        here.put(&format!("parts/{}", names[0]), "id,puzzle,solution\n1,<e>,<E>\n");
        here.put(&format!("parts/{}", names[1]), "id,puzzle,solution\n2,<h>,<H>\n");
        here.run("check parts").exits(0).says("2 of 2 answers right");
    }
}

/// A workspace with the folder `parts`.
fn folder(files: &[(&str, &str)]) -> Workspace {
    let here = Workspace::new();
    fs::create_dir(here.path("parts")).unwrap();
    files.iter().for_each(|(name, text)| here.put(&format!("parts/{name}"), text));
    here
}

#[test]
fn the_columns_of_a_later_part_are_judged_too() {
    let (bare, solved) =
        (format!("puzzle\n{}", "<e>\n".repeat(20)), format!("puzzle,solution\n{}", "<e>,<E>\n".repeat(20)));
    for (first, later, command, cause) in [
        (&solved, "puzzle,solution,prediction\n<h>,<H>,<E>\n", "check", "--answer-column"),
        (&bare, "puzzle,solution\n<h>,<E>\n", "check", "other columns"),
        (&bare, "puzzle,cages\n<h>,a b c\n", "solve", "holds rules"),
        (&solved, "<h>\n", "check", "other columns"),
    ] {
        stops(&folder(&[("a.csv", first), ("b.csv", later)]), &format!("{command} parts"), cause);
    }
    for first in [&solved, "puzzle,solution\n<e>,<E>\n"] {
        let here = folder(&[("a.csv", first), ("b.csv", "<h>,<H>\n"), ("c.csv", "")]);
        here.run("check parts").exits(0).says("answers right (100.00%)").has_lines(first.lines().count());
    }
}

#[test]
fn no_file_of_a_folder_is_passed_over_unless_it_is_known_to_hold_no_data() {
    stops(
        &folder(&[("17clue.csv", "<e>\n"), ("hard.sdm", "<h>\n")]),
        "convert parts",
        "not parts of one table",
    );
    stops(
        &folder(&[("part-00000.csv", "<e>\n"), ("part-00002.csv", "<h>\n")]),
        "convert parts",
        "1 is missing",
    );
    let here =
        folder(&[("2023.csv", "<e>\n"), ("latest.csv", "<h>\n"), ("README.md", "Hi"), ("LICENSE", "MIT")]);
    here.run("solve parts").exits(0).prints("<E>\n<H>\n");
}

#[test]
fn the_shape_of_an_array_is_held_against_its_own_size() {
    let (here, header) =
        (Workspace::new(), b"{'descr': '|u1', 'fortran_order': False, 'shape': (1, 2, 36), }\n");
    here.put_bytes(
        "in.npy",
        [&b"\x93NUMPY\x01\x00"[..], &[header.len() as u8, 0], header, &[0; 72]].concat(),
    );
    stops(&here, "convert in.npy", "expected (N, 36) or (N, 6, 6)");
}

#[test]
fn no_row_is_lost_or_doubled() {
    let here = Workspace::of_defaults();
    for (line, rows) in [
        ("solve hash_id.csv", 4),
        ("solve four_header.csv", 6),
        ("solve pairs.txt", 3),
        ("convert score_as_4x4.json --extract", 3),
        ("convert page_rule.txt --extract", 1),
        ("convert chat_one_record.jsonl --extract", 1),
        ("convert placed_plus.txt", 4),
        ("solve minus_one_16.txt", 1),
        ("solve marks_annotated.txt", 1),
    ] {
        here.run(line).exits(0).has_lines(rows);
    }
    here.run("convert score_as_4x4.json --extract")
        .prints("....234.42......\n....23....1.3...\n..1....32......4\n");
    here.run("convert marks_annotated.txt").prints(&here.run("convert marks_plain.txt").out);
    here.run("convert bad_row.txt -o x.npy").exits(1);
    here.run("solve x.npy").exits(1).prints(&here.run("solve bad_row.txt").out);
}

#[test]
fn what_cannot_be_told_stops_the_run() {
    let here = Workspace::of_defaults();
    stops(&here, "dedupe late_key.jsonl -f csv", "would be lost");
    stops(&here, "solve killer_cages.json", "--column");
    stops(&here, "solve upright_boxes.txt", "--size");
    here.put("some.txt", "<e>\n<h>\n<H>\n");
    stops(&here, "solve some.txt", "--pairs");
    here.put("two.csv", "puzzle,reply\n<e>,<E>\n<h>,<H>\n1.....2..3.....4,1243342143122134\n");
    stops(&here, "check two.csv --extract --answer-column reply", "two kinds");
}

#[test]
fn the_marked_answer_of_a_reply_wins() {
    let here = Workspace::of_defaults();
    for name in ["html", "tag_then_puzzle", "verify_sorted"] {
        here.run(&format!("check reply_{name}.jsonl --extract --answer-column reply")).exits(0);
    }
}

#[test]
fn text_in_another_encoding_is_never_garbled() {
    let here = Workspace::of_defaults();
    stops(&here, "convert cp1251.csv --keep -f jsonl", "--encoding");
    assert!(
        here.run("convert cp1251.csv --keep -f jsonl --encoding windows-1251").exits(0).out.contains("Иван")
    );
    here.run("solve cp1251.csv").exits(0);
}

#[test]
fn parquet_past_a_limit_or_damaged_is_refused_plainly() {
    let here = Workspace::of_defaults();
    stops(&here, "solve giant_string.parquet", "over the limit");
    stops(&here, "solve giant_list.parquet", "over the limit");
    assert_eq!(here.run("solve damaged_panic.parquet").exits(2).err.lines().count(), 1);
}
