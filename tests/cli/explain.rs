//! `rate --full`, `--rating` and `explain`.

use crate::grids::{EASY, EASY_SOLVED, MIXED};
use crate::workspace::{Workspace, pipe};
use serde_json::{Value, json};

/// Easter Monster, by JPF.
pub const MONSTER: &str = "1.......2.9.4...5...6...7...5.9.3.......7.......85..4.7.....6...3...9.8...2.....1";
const CYCLE: &str = ".92..18.........566..5......3..2........8...7....9.53.........21.8..4.....37.8.1.";

#[test]
fn full_ratings_print_and_store_past_ten() {
    let here = Workspace::with("in", &format!("{CYCLE}\n{MONSTER}\n<two>\n"));
    here.run("rate in --full")
        .exits(1)
        .prints("fiendish 7.1 1 1.2 1.2 cycle\nextreme 11.6 2 11.6 10.9 nested-multiple\nmultiple\n");
    here.run("rate in --full -f csv").exits(1).prints(&format!(
        "puzzle,grade,rating,depth,pearl,diamond,technique,status\n{CYCLE},fiendish,7.1,1,1.2,1.2,cycle,ok\n\
         {MONSTER},extreme,11.6,2,11.6,10.9,nested-multiple,ok\n<two>,,,,,,,multiple\n"
    ));
    let row: Value = serde_json::from_str(&here.run("rate in --rating 10.. -f jsonl").exits(1).out).unwrap();
    assert_eq!([&row["rating"], &row["diamond"]], [11.6, 10.9]);
}

#[test]
fn the_lines_of_a_filter_start_with_their_puzzles() {
    let here = Workspace::with("in", &format!("<e>\n{CYCLE}\n"));
    here.run("rate in --rating 7..7.5")
        .exits(0)
        .prints(&format!("{CYCLE}\tfiendish 7.1 1 1.2 1.2 cycle\n"))
        .says("1 kept");
    here.run("rate in --grade fiendish").exits(0).prints(&format!("{CYCLE}\tfiendish 4.5+ 1\n"));
    here.run("rate in --rating 7.1 --grade easy").exits(0).prints("");
    for line in ["rate in --full", "rate in --grade hard --keep", "rate in --rating 7.. -o out.csv"] {
        assert!(!here.run(line).exits(0).err.contains("warning"), "{line}");
    }
    here.run("rate in --rating 8..7").exits(2).says("write the lower rating first");
    here.run("rate in --rating 7-8").exits(2).says("7.0..8.5");
}

#[test]
fn the_limit_of_work_is_marked() {
    let here = Workspace::with("in", MONSTER);
    here.run("rate in --full --max-work 2000")
        .exits(0)
        .prints("extreme 9.0+ 2 9.0 9.0 unfinished\n")
        .says("in:1: warning: unfinished at the limit of work; raise --max-work");
    here.run("explain in --max-work 2000").exits(0).prints(&format!("{MONSTER} 0 steps, unfinished\n"));
    assert!(here.run("explain in --max-work 2000 -f jsonl").out.contains(r#""unfinished":true"#));
}

#[test]
fn each_record_has_one_line_that_is_not_indented() {
    let (explained, rated) = (pipe(MIXED, "explain").exits(1), pipe(MIXED, "rate").exits(1));
    let hints = pipe(MIXED, "explain --next").exits(1);
    let heads: Vec<&str> = explained.out.lines().filter(|line| !line.starts_with("  ")).collect();
    assert_eq!([heads.len(), hints.out.lines().count()], [rated.out.lines().count(); 2]);
    assert!(heads.contains(&"multiple") && heads[0].starts_with(EASY), "{heads:?}");
    assert_eq!(explained.out.lines().nth(1).map(str::trim_start), hints.out.lines().next());
    pipe(EASY_SOLVED, "explain --next").exits(0).prints("none\n");
}

#[test]
fn a_step_is_told_in_words_and_as_json() {
    let digit = &EASY_SOLVED[..1];
    let puzzle = format!(".{}", &EASY_SOLVED[1..]);
    let text =
        format!("In box 1, {digit} can only go in r1c1. It is the last open cell there. So r1c1 is {digit}.");
    pipe(&puzzle, "explain").exits(0).prints(&format!("{puzzle} 1 step\n  1.0 last-cell: {text}\n"));

    let digit: u8 = digit.parse().unwrap();
    let premise = json!({"one_of": [[0, digit]], "scope": {"unit": "box 1", "digit": digit}});
    let because = json!({"text": text, "premises": [premise], "chains": []});
    let step = json!({"technique": "last-cell", "rating": 1.0, "places": [[0, digit]], "removes": [], "because": because});
    let row: Value = serde_json::from_str(&pipe(&puzzle, "explain -f jsonl").exits(0).out).unwrap();
    assert_eq!(row, json!({"puzzle": puzzle, "steps": [step], "unfinished": false, "status": "ok"}));
}

#[test]
fn nested_steps_are_valid_json() {
    let row: Value = serde_json::from_str(&pipe(MONSTER, "explain --next -f jsonl").exits(0).out).unwrap();
    let chains = row["steps"][0]["because"]["chains"].as_array().unwrap();
    assert!(chains.iter().all(|chain| chain[0]["assumed"] == true));
    let mut links = chains.iter().flat_map(|chain| chain.as_array().unwrap());
    assert!(links.any(|link| link["step"]["technique"] == "forcing-chain"));
}

#[test]
fn an_array_holds_the_cells_in_solving_order() {
    let here = Workspace::with("in", "<two>\n<e>\n");
    here.run("explain in -o order.npz").exits(2).says("explain cannot write npz");
    here.run("explain in -o order.npy").exits(1);
    let array = here.array("order.npy", "|i1", "2, 81, 3");
    let (failed, rows) = array.as_chunks::<3>().0.split_at(81);
    assert_eq!(failed, [[0xFF; 3]; 81]);
    let mut grid = EASY.as_bytes().to_vec();
    rows.iter().filter(|row| row[0] != 0xFF).for_each(|row| grid[usize::from(row[0])] = b'0' + row[1]);
    assert_eq!(grid, EASY_SOLVED.as_bytes());
}

#[test]
fn generated_puzzles_have_the_ratings_asked_for() {
    let here = Workspace::new();
    for (options, range) in [
        ("-n 12 --rating 7.2..8.4", 7.2..=8.4),
        ("-n 3 --rating 3.2", 3.2..=3.2),
        ("--rating 9.5.. --climb", 9.5..=11.9),
    ] {
        let made = here.run(&format!("generate --seed 1 {options} -j 2")).exits(0);
        assert!(made.out.starts_with("puzzle,solution,grade,rating,pearl,diamond,technique\n"));
        here.put_bytes("made.csv", &made.out);
        for (made, rated) in made.rows().iter().zip(here.run("rate made.csv --full -f csv").exits(0).rows()) {
            assert_eq!(made[2..], [1, 2, 4, 5, 6].map(|column| rated[column]));
            assert!(range.contains(&made[3].parse::<f64>().unwrap()), "{made:?}");
        }
    }
    let [whole, shard] = ["-n 12 -j 1", "-n 2 --start 10"]
        .map(|part| here.run(&format!("generate --seed 1 --rating 7.2..8.4 {part}")));
    assert_eq!(whole.rows()[10..], shard.rows());
    // A seed gives the same puzzles in every release.
    let last = "7.6....12.8.......1....3..7..26......15.....43..2.45.1...7...3.69.....4.....8...9";
    assert_eq!(shard.rows()[1][0], last);
    here.run("generate --rating 12..").exits(2).says("over 11.9");
    here.run("generate --rating 10.. --max-attempts 10").exits(2).says("wider range of ratings");
}
