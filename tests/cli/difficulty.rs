//! Grades that agree with ratings, searches by them, named techniques, and hints in mid-game.

use crate::workspace::{Workspace, pipe};
use lanedoku::steps::Technique;
use serde_json::Value;

/// It is published as 11.7/8.4/2.6, which holds without the uniqueness techniques.
const PUBLISHED: &str = "........1....23.45....467.8..926..1..613.4.9.23..19....93..1...12.......6.4.321..";
const CHAINS: &str = ".92..18.........566..5......3..2........8...7....9.53.........21.8..4.....37.8.1.";

#[test]
fn a_puzzle_that_a_triple_opens_is_not_extreme() {
    let puzzles = ".6.4.795..7........8......3....29......1..6...5.6.8.9........2..2..9678...5......\n\
                   .6.4...5..72.......8...1..3....256....61......5...8.9........2..2..9678...5......\n";
    pipe(puzzles, "rate").exits(0).prints("hard 4.0 2\nfiendish 4.5+ 2\n");
    pipe(puzzles, "rate --grade extreme").exits(0).prints("");
}

#[test]
fn uniqueness_can_be_left_out_wherever_full_ratings_are_made() {
    pipe(PUBLISHED, "rate --full -f csv --columns rating,pearl,diamond")
        .prints("rating,pearl,diamond\n11.1,8.4,2.6\n");
    pipe(PUBLISHED, "rate --no-uniqueness -f csv --columns rating,pearl,diamond")
        .prints("rating,pearl,diamond\n11.7,8.4,2.6\n");
    let made = pipe("", "generate -n 3 --seed 1 --technique unique-rectangle,bug -f lines").exits(0).out;
    let steps = pipe(&made, "explain --no-uniqueness").exits(0).out;
    assert!(!steps.contains("unique-") && !steps.contains(" bug:"));
    let without = pipe("", "generate -n 20 --seed 1 --rating 4.5..7 --no-uniqueness").exits(0);
    assert!(without.rows().iter().all(|row| !row[6].parse::<Technique>().unwrap().needs_uniqueness()));
}

#[test]
fn top_gives_the_hardest_first_with_their_columns() {
    let here = Workspace::new();
    here.put_data("in.csv", "fiendish.csv");
    let all = here.run("rate in.csv --full -f csv --columns rating,pearl,diamond,solution").exits(0);
    let mut expected = all.rows();
    expected.sort_by_key(|row| {
        std::cmp::Reverse([0, 1, 2].map(|at| row[at].replace('.', "").parse::<u8>().unwrap()))
    });
    for threads in [1, 3] {
        let line =
            format!("rate in.csv --top 25 -j {threads} -f csv --columns rating,pearl,diamond,solution");
        assert_eq!(here.run(&line).exits(0).says("25 kept").rows(), expected[..25]);
    }
    pipe("<two>\n<e>\n", "rate --top 5 -f csv --columns puzzle").exits(1).prints("puzzle\n<e>\n");
    pipe("<e>\n", "rate --top 0").exits(0).prints("");
}

#[test]
fn a_search_by_rating_writes_true_ratings_and_its_top_is_the_best_of_them() {
    let here = Workspace::new();
    here.put_data("start.csv", "extreme.csv");
    let search = "search start.csv --goal rating --steps 8 --seed 1";
    let all = here.run(&format!("{search} -j 1")).exits(0).says("best rating ");
    assert!(all.out.starts_with("puzzle,solution,clues,resistance,rating,pearl,diamond,technique\n"));
    here.put_bytes("found.csv", &all.out);
    let rated = here.run("rate found.csv --full -f csv --columns rating,pearl,diamond,technique").exits(0);
    let mut rows = all.rows();
    assert!(rows.len() > 3 && rows.iter().map(|row| &row[4..]).eq(rated.rows().iter().map(Vec::as_slice)));

    rows.sort_by_key(|row| {
        std::cmp::Reverse([4, 5, 6].map(|at| row[at].replace('.', "").parse::<u8>().unwrap()))
    });
    assert_eq!(here.run(&format!("{search} -j 3 --top 3")).exits(0).rows(), rows[..3]);
    assert!(here.run("search --goal rating --steps 24 --seed 1").exits(0).rows().len() > 1);
    let fewest = here.run("search --goal few-clues --steps 40 --seed 1 --top 7").exits(0);
    assert!(fewest.rows().len() == 7 && fewest.rows().iter().map(|row| row[2]).is_sorted());
}

#[test]
fn every_technique_is_generated_or_refused_with_its_reason() {
    for &technique in Technique::ALL {
        // The rarest take seconds, so they get a seed that has one early.
        let seed = match technique {
            Technique::HiddenQuad => 33,
            Technique::NestedChains => 9,
            // One takes about a minute, so `tests/corpora.rs` makes it with the release build.
            Technique::NestedMultiple => {
                pipe("", "generate -n 0 --technique nested-multiple").exits(0);
                continue;
            }
            _ => 1,
        };
        let ran = pipe("", &format!("generate --seed {seed} --technique {technique}"));
        match technique {
            Technique::LastCell => drop(ran.exits(2).says("ask for about 70 clues")),
            Technique::NestedDynamic | Technique::NestedPlus => {
                drop(ran.exits(2).says("only the hardest puzzles known"))
            }
            _ => {
                let made = ran.exits(0).out;
                assert!(made.ends_with(&format!(",{technique}\n")), "{made}");
                pipe(&made, &format!("rate --technique {technique}")).exits(0).has_lines(1);
            }
        }
    }
    assert!(
        pipe("", "generate --technique last-cell --clues 70 --seed 1").exits(0).out.ends_with(",last-cell\n")
    );
    pipe("<e>\n", "rate --technique 'X Wing',swordfish").exits(0).prints("");
    pipe("<e>\n", "rate --technique evil").exits(2).says("x-wing");
}

#[test]
fn a_contradictory_or_hopeless_request_ends_with_its_reason() {
    for (options, reason) in [
        ("--grade easy --rating 7..8", "no easy puzzle has a rating in 7.0..8.0"),
        ("--grade hard=1,fiendish=1 --rating 3..4", "no fiendish puzzle"),
        ("--grade fiendish --technique dynamic-plus", "no fiendish puzzle has dynamic-plus"),
        ("--rating 1.3..1.4", "no technique has a rating in 1.3..1.4"),
        ("--rating 5.5", "no technique has"),
        ("--rating 12..", "over 11.9"),
        ("--rating 1.0", "at most 27 cells"),
        ("--technique x-wing --rating 5..", "x-wing is rated 3.2"),
        ("--technique bug --no-uniqueness", "a uniqueness technique"),
        ("--clues 70 --grade extreme", "ask for under 60"),
        ("--grade fiendish --rating 10..", "allow that grade"),
        ("--clues 78 --technique x-wing", "78 clues or more is easy"),
        ("--technique x-chain --rating 11..", "6.6 to 9.1 at most"),
        ("--size 16 --clues 20", "clues on average"),
        ("--size 12 --clues 20", "ask for more clues"),
    ] {
        pipe("", &format!("generate --seed 1 -f lines {options}")).exits(2).prints("").says(reason);
    }
}

#[test]
fn what_chance_does_not_give_is_climbed_for_unasked() {
    let all = "easy=1,medium=1,hard=1,fiendish=1,extreme=1";
    let mix = pipe("", &format!("generate -n 5 --seed 1 --symmetry rotate180 --grade {all}")).exits(0);
    let mut grades: Vec<_> = mix.rows().iter().map(|row| row[2]).collect();
    grades.sort_unstable();
    assert_eq!(grades, ["easy", "extreme", "fiendish", "hard", "medium"]);
    pipe("", "generate --seed 1 --clues 19")
        .exits(0)
        .prints(&pipe("", "generate --seed 1 --clues 19 --climb").out);
}

fn hint(position: &str) -> Value {
    serde_json::from_str(&pipe(position, "explain --next -f jsonl").out).unwrap()
}

#[test]
fn hints_lead_from_position_to_position_until_the_grid_is_full() {
    let (mut position, mut removals, mut hardest, mut placed) = (CHAINS.to_owned(), 0, 0.0, 1);
    let solution = pipe(CHAINS, "solve").out;
    loop {
        let hint = hint(&position);
        let (step, Some(after)) = (&hint["steps"][0], hint["position"].as_str()) else { break };
        let has = |marks: &str, it: &Value| {
            marks.as_bytes()[(9 * it[0].as_u64().unwrap() + it[1].as_u64().unwrap() - 1) as usize] != b'.'
        };
        for removed in step["removes"].as_array().unwrap() {
            assert!(has(&position, removed) && !has(after, removed));
            removals += 1;
        }
        assert!(after != position && pipe(after, "solve --unique").out == solution);
        hardest = f64::max(hardest, step["rating"].as_f64().unwrap());
        if removals > 0 && hardest < 4.5 {
            pipe(after, "rate --full -f csv --columns grade,rating")
                .exits(0)
                .prints("grade,rating\nfiendish,7.1\n");
        }
        placed += step["places"].as_array().unwrap().len();
        position = after.into();
    }
    assert!(removals > 10 && hardest == 7.1 && placed == CHAINS.matches('.').count());
}

#[test]
fn a_table_of_hints_is_read_by_its_column_of_positions() {
    for format in ["csv", "jsonl"] {
        let first = pipe(CHAINS, &format!("explain --next -f {format}")).exits(0).out;
        let second = pipe(hint(CHAINS)["position"].as_str().unwrap(), "explain --next").exits(0).out;
        pipe(&first, "explain --next --column position").exits(0).prints(&second);
    }
}

#[test]
fn pencilmarks_with_nothing_struck_are_rated_as_their_puzzle() {
    let marks = |cell: char| "123456789".replace(|digit| cell != '.' && digit != cell, ".");
    let position: String = CHAINS.chars().map(marks).collect();
    pipe(&position, "rate --full --resistance")
        .exits(0)
        .prints(&pipe(CHAINS, "rate --full --resistance").out);
    assert_eq!(hint(&position)["steps"], hint(CHAINS)["steps"]);

    let digit = pipe(CHAINS, "solve").out.remove(0);
    let (struck, mistake) = (position.replacen(digit, ".", 1), format!("{digit} has been struck from r1c1"));
    pipe(&struck, "rate").exits(1).prints("unsolvable\n").says(&mistake);
    assert!(hint(&struck)["mistake"].as_str().unwrap().starts_with(&mistake));
    pipe("1... ..2. .3.. ...4\n", "rate").exits(2).says("4x4");
}

#[test]
fn a_sentence_names_the_lines_of_its_pattern() {
    let here = Workspace::new();
    here.put_data("in.csv", "hard.csv");
    let steps = here.run("explain in.csv").exits(0).out;
    for sentence in [
        "Between them, rows 5 and 7 use up the 4s of columns 1 and 8. So r4c8, r6c1, r8c1 and r8c8 cannot be 4.",
        "The 7 of row 6 is therefore in box 4. So r6c4 and r6c6 cannot be 7.",
        "Between them, these cells use up the 1 and 8 of box 5.",
        "If r8c2 is 5, then r7c1 is 9. If it is 7, then r4c2 is 9. Whichever it is, r4c1 and r7c2 would see that 9.",
    ] {
        assert!(steps.contains(sentence), "{sentence}");
    }
}
