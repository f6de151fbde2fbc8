//! Sizes other than 9x9.

use crate::workspace::{Workspace, pipe};
use sha2::{Digest, Sha256};

const DIGITS: &str = "123456789ABCDEFG";

/// A puzzle with one blank in each row and its solution, for boxes of this shape.
pub fn pair(box_rows: usize, box_columns: usize, symbols: &str) -> (String, String) {
    let side = box_rows * box_columns;
    let cells = || (0..side * side).map(|cell| (cell / side, cell % side));
    let symbol = |(row, column): (usize, usize)| {
        char::from(symbols.as_bytes()[(box_columns * (row % box_rows) + row / box_rows + column) % side])
    };
    let clue = |(row, column)| if column == (3 * row + 1) % side { '.' } else { symbol((row, column)) };
    (cells().map(clue).collect(), cells().map(symbol).collect())
}

fn numbers(grid: &str, blank: &str) -> Vec<String> {
    grid.chars().map(|cell| DIGITS.find(cell).map_or(blank.into(), |at| (at + 1).to_string())).collect()
}

const SHAPES: [(usize, usize); 5] = [(2, 2), (2, 3), (2, 4), (3, 4), (4, 4)];

#[test]
fn every_size_is_solved_and_comes_back_from_every_format() {
    for (rows, columns) in SHAPES {
        let (puzzle, solution) = pair(rows, columns, DIGITS);
        let here = Workspace::with("in", &format!("{puzzle}\n").repeat(3));
        here.run("solve in --unique").exits(0).prints(&format!("{solution}\n").repeat(3));
        here.run("count in").exits(0).prints("1\n1\n1\n");
        for format in ["lines", "grid", "boxed", "csv", "tsv", "jsonl", "npy", "npz", "parquet"] {
            for blank in [".", "0"] {
                here.run(&format!("convert in -f {format} --blank {blank} -o out")).exits(0);
                here.run("convert out").exits(0).prints(&here.text("in"));
            }
        }
        for format in ["csv", "jsonl", "golf", "npz", "parquet"] {
            here.run(&format!("solve in -f {format} -o out")).exits(0);
            here.run("check out --unique").exits(0).says("3 of 3 answers right");
        }
        here.run("solve in -o out.npy").exits(0);
        assert_eq!(here.array("out.npy", "|u1", &format!("3, {}", puzzle.len()))[..3], [1, 2, 3]);
    }
}

#[test]
fn layouts_are_read_as_people_have_them() {
    for (box_rows, box_columns) in SHAPES {
        let (side, (puzzle, solution)) = (box_rows * box_columns, pair(box_rows, box_columns, DIGITS));
        let (cells, digits) = (numbers(&puzzle, "0"), numbers(&solution, "0"));
        let rows = |gap: &str| cells.chunks(side).map(|row| row.join(gap)).collect::<Vec<_>>();
        let bands: Vec<_> = rows(" ").chunks(box_rows).map(|band| band.join("\n")).collect();
        let names: Vec<_> = (0..cells.len()).map(|cell| format!("c{cell}")).collect();
        let (flat, nested) = (cells.join(", "), rows(",").join("],["));
        for text in [
            format!("{}\n", cells.join(" ")).repeat(2),
            format!("{}\n", cells.join(",")).repeat(2),
            format!("id,{}\n", names.join(",")) + &format!("7,{}\n", cells.join(",")).repeat(2),
            "id,solution,puzzle\n".to_owned()
                + &format!("a,\"{}\",\"[{flat}]\"\n", digits.join(" ")).repeat(2),
            format!("{}\n", rows(" ").join("\n")).repeat(2),
            format!("Grid 01\n{}\n", rows(" ").join("\n")).repeat(2),
            format!("{}\n\n", bands.join("\n\n")).repeat(2),
            format!("+----+\n{}\n+----+\n", bands.join("\n+----+\n")).repeat(2),
            format!("{{\"id\": 1, \"puzzle\": [[{nested}]], \"solution\": [{}]}}\n", digits.join(","))
                .repeat(2),
            format!("[[[{nested}]],\n[[{nested}]]]"),
            format!("{{\"puzzles\": [[{flat}], [{flat}]]}}"),
        ] {
            let expected = if side > 9 { digits.join(" ") } else { solution.clone() };
            let ran = pipe(&text, "solve");
            assert_eq!(ran.out, format!("{expected}\n").repeat(2), "{text}\n{}", ran.err);
        }
    }
}

#[test]
fn the_symbols_of_the_input_are_written_back() {
    for symbols in [DIGITS, "0123456789ABCDEF", "0123456789abcdef", "ABCDEFGHIJKLMNOP"] {
        let (puzzle, solution) = pair(4, 4, symbols);
        let ran = pipe(&puzzle, "solve -q").exits(0).prints(&format!("{solution}\n"));
        assert_eq!(ran.err, "");
    }
    let (_, hex) = pair(4, 4, "0123456789ABCDEF");
    pipe(&hex, "convert")
        .prints(&format!("{hex}\n"))
        .says("0 could be a blank or a digit")
        .says("--symbols 1-G");
    pipe(&hex, "solve --symbols 1-G").exits(0).prints(&format!("{}\n", hex.replace('0', "G")));
}

#[test]
fn the_way_of_the_boxes_is_told_or_said() {
    let (puzzle, solution) = pair(3, 2, DIGITS);
    pipe(&puzzle, "solve").exits(0).prints(&format!("{solution}\n")).says("--size 6");
    pipe(&puzzle, "solve --size 6").exits(1).prints("conflict\n").says("twice in box");
    assert_eq!(pipe(&puzzle, "solve --size 3x2 -q").exits(0).err, "");
    let open = format!("1......2......1{}", ".".repeat(21)).replace("2......1", "2.1.....");
    pipe(&open, "count --limit 5").exits(2).says("could lie either way").says("--size 3x2");
    // A transposed copy among good puzzles is a broken augmentation.
    let (good, _) = pair(2, 3, DIGITS);
    pipe(&format!("{good}\n{puzzle}\n{good}\n"), "check")
        .exits(1)
        .prints("ok\nconflict\nok\n")
        .says("--size 3x2");
}

#[test]
fn a_damaged_9x9_file_is_no_other_size() {
    let here = Workspace::new();
    here.put_data("all", "puzzles.txt");
    let sparse = here.run("canon all").exits(0).out;
    for text in [here.text("all"), sparse] {
        for len in [16, 36, 64, 144, 256, 729] {
            let joined: String = text.lines().collect();
            let wrapped: Vec<_> =
                joined.as_bytes().chunks(len).take(100).map(|line| str::from_utf8(line).unwrap()).collect();
            let cut: Vec<_> = text.lines().map(|line| &line[..len.min(80)]).collect();
            for lines in [&wrapped[..], &wrapped[..1], &cut[..], &cut[..1], &cut[1..3]] {
                // One line of blanks is the empty grid.
                if lines.len() > 1 || lines[0].contains(|cell: char| cell != '.') {
                    let ran = pipe(&lines.join("\n"), "convert");
                    assert!(
                        ran.code != Some(0) && ran.out.lines().all(|row| row == "malformed"),
                        "{len}: {}",
                        ran.out
                    );
                }
            }
        }
    }
    pipe("12.........3....\n", "count").exits(2).says("cut short").says("--size 4");
    pipe("12..............\n", "count --size 4").exits(0).prints("24\n");
    pipe("................\n", "count").exits(0).prints("288\n");
}

#[test]
fn bad_rows_keep_their_places() {
    let (puzzle, solution) = pair(2, 2, DIGITS);
    let text = format!("{puzzle}\n{}\n{puzzle}\n<e>\n5{}\n{puzzle}\n{puzzle}\n", &puzzle[1..], &puzzle[1..]);
    let ran = pipe(&text, "solve")
        .exits(1)
        .says(":2: malformed: 15 cells, expected 16")
        .says(":4: malformed: 81 cells");
    ran.prints(&format!("{solution}\nmalformed\n{solution}\nmalformed\nmalformed\n{solution}\n{solution}\n"));
    let row = format!("a,{puzzle},{solution}\n");
    let shifted = format!("id,puzzle,solution\n{row}b,{solution}\n{row}");
    pipe(&shifted, "check").exits(1).prints("ok\nmalformed\nok\n").says("2 fields, expected 3");
    let drawn = pipe(&puzzle, "convert -f grid").out;
    let short = format!("{drawn}{}{drawn}{drawn}", &drawn[5..]);
    pipe(&short, "count").exits(1).prints("1\nmalformed\n1\n1\n").says(":6: malformed: 3 rows, expected 4");
}

#[test]
fn a_run_has_one_size_and_some_commands_only_9x9() {
    let here = Workspace::with("four", &pair(2, 2, DIGITS).0);
    here.put("nine", "<e>\n");
    here.put("eight", &pair(2, 4, DIGITS).0);
    here.run("solve nine four").exits(2).says("a run takes one kind");
    here.run("solve four nine").exits(2).says("4x4");
    here.run("dedupe nine --against four").exits(2).says("a run takes one kind");
    here.run("solve nine --size 6").exits(2).says("--size");
    here.run("rate four").exits(2).says("9x9 puzzles only");
    here.run("solve four --engine dfs").exits(2).says("9x9 puzzles only");
    here.run("canon eight").exits(0);
    pipe(&pair(4, 4, DIGITS).0, "canon").exits(2).says("sizes up to 9x9 only");
    pipe(&"1.A..G.4...C..9.N..P.7..3".repeat(25), "solve").exits(2).says("25x25");
}

#[test]
fn answers_are_checked() {
    let (puzzle, solution) = pair(2, 2, DIGITS);
    let here = Workspace::with("in", &format!("{puzzle}\n").repeat(4));
    here.put("answers", &format!("{solution}\n\n{puzzle}\n13{}\n", &solution[2..]));
    let ran =
        here.run("check in --answers answers").exits(1).prints("ok\nmalformed\nincomplete\nbreaks-rules\n");
    ran.says("r1c2 is blank").says("3 twice in row 1").says("7 of 16 blank cells right");
    here.run("check in --minimal").exits(1).prints(&"not-minimal\n".repeat(4));
    here.run("minimize in --seed 1 -o minimal").exits(0);
    here.run("check minimal --minimal").exits(0);
}

#[test]
fn small_grids_are_deduped_by_class_and_large_ones_by_text() {
    let here = Workspace::with("empty", &".".repeat(16));
    here.run("enumerate empty -o all").exits(0).says("288 solutions");
    assert_eq!(here.run("dedupe all").exits(0).says("286 duplicate").out.lines().count(), 2);
    for (rows, columns, kept) in [(2, 3, 1), (2, 4, 1), (4, 4, 21)] {
        here.put("in", &format!("{}\n", pair(rows, columns, DIGITS).0).repeat(2));
        here.run("augment in --sample 1 --copies 20 --seed 1 -o copies.csv").exits(0);
        here.run("check copies.csv --unique").exits(0).says("21 of 21 answers right");
        if kept > 1 {
            here.run("dedupe copies.csv").exits(2).says("--by text");
        }
        let by = if kept > 1 { "text" } else { "puzzle" };
        assert_eq!(here.run(&format!("dedupe copies.csv copies.csv --by {by}")).exits(0).rows().len(), kept);
    }
    here.run("augment in -f hrm -o split").exits(0);
    assert_eq!(here.array("split/all__labels.npy", "|u1", "4, 256")[..2], [2, 3]);
    assert_eq!(here.json("split/dataset.json")["vocab_size"], 18);
}

#[test]
fn generated_puzzles_have_one_solution_and_slices_join() {
    let here = Workspace::new();
    for size in ["4", "6", "3x2", "8", "12", "16"] {
        let all = here.run(&format!("generate --size {size} -n 3 --seed 1 -j 2")).exits(0).out;
        pipe(&all, &format!("check --unique --size {size}")).exits(0).says("3 of 3 answers right");
        let last = here.run(&format!("generate --size {size} --start 2 --seed 1 -j 1")).exits(0).out;
        assert_eq!(last.lines().last(), all.lines().last());
    }
    let hex = here
        .run("generate --seed 1 --size 16 --symbols 0-F --clues 150 --symmetry rotate180 -f lines")
        .exits(0)
        .out;
    assert!(hex.contains('0') && !hex.contains('G') && hex.matches('.').count() == 106);
    here.run("generate --size 6 --grade hard").exits(2).says("9x9 puzzles only");
    here.run("generate --size 6 --clues 7").exits(2).says("under 8 clues");
}

#[test]
fn replies_are_searched_and_arguments_are_puzzles() {
    let (puzzle, solution) = pair(2, 3, DIGITS);
    pipe("", &format!("solve {puzzle}")).exits(0).prints(&format!("{solution}\n"));
    let here = Workspace::with("in", &format!("{puzzle}\n{puzzle}\n"));
    here.put("replies", &format!("So it is <answer>{solution}</answer>.\nI give up.\n"));
    here.run("check in --answers replies --extract").exits(1).prints("ok\nmalformed\n");
}

/// If this fails, mend the code, never the digest.
#[test]
fn a_seed_gives_the_same_puzzles_in_every_release() {
    for (kind, expected) in [
        ("--size 4", "4cf80a7487219368"),
        ("--size 6", "c91d35eca6086083"),
        ("--size 8", "b1aa2136ba0591ec"),
        ("--size 12", "94b0de5216e09358"),
        ("--size 16", "40746c77ac2f5869"),
        ("--pencilmarks", "b7343b4e289a091e"),
    ] {
        let made = pipe("", &format!("generate {kind} -n 2 --seed 1")).exits(0).out;
        let digest: String = Sha256::digest(made)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(digest, expected, "{kind}");
    }
}
