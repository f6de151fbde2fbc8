//! The program against the public corpora and their published answers. That data is other people's and is
//! not in this repository, so these tests are marked ignored: `scripts/corpora.sh` runs them.
#![cfg(feature = "cli")]

use assert_cmd::Command;
use lanedoku::SimdLevel;
use sha2::{Digest, Sha256};
use std::collections::HashSet;
use std::fs;

fn path(name: &str) -> String {
    format!(
        "{}/{name}",
        std::env::var("LANEDOKU_SHARED").expect("LANEDOKU_SHARED names the folder of public data")
    )
}

fn read(name: &str) -> String {
    fs::read_to_string(path(name)).unwrap()
}

/// The output of a run that ends with `code`.
fn piped(args: &[&str], input: &str, code: i32) -> String {
    let program = std::env::var("LANEDOKU_PROGRAM").expect("LANEDOKU_PROGRAM names the release build");
    let done = Command::new(program).args(args).write_stdin(input).assert().code(code);
    String::from_utf8(done.get_output().stdout.clone()).unwrap()
}

fn run(args: &[&str]) -> String {
    piped(args, "", 0)
}

fn sha256(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The digests in a file, with the paths of their corpora.
fn digests(name: &str) -> Vec<(String, String)> {
    let pair =
        |line: &str| line.split_once("  ").map(|(sum, file)| (sum.into(), path(&format!("corpora/{file}"))));
    let pairs: Vec<_> = read(name).lines().map(|line| pair(line).unwrap()).collect();
    assert!(!pairs.is_empty());
    pairs
}

/// One random equivalent of each puzzle.
fn permuted(file: &str) -> String {
    let pairs = run(&["augment", file, "--seed", "1", "-f", "lines"]);
    pairs.lines().skip(1).step_by(2).map(|line| format!("{line}\n")).collect()
}

fn table(name: &str) -> Vec<Vec<String>> {
    read(name).lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

#[test]
#[ignore = "needs the public corpora"]
fn solutions_hash_to_the_published_sums() {
    for (sum, file) in digests("corpora/SOLUTIONS.sha256") {
        assert_eq!(sha256(&run(&["solve", &file, "--unique"])), sum, "{file}");
        for level in SimdLevel::available() {
            assert_eq!(sha256(&run(&["solve", &file, "--simd", level.name()])), sum, "{file} at {level}");
        }
        if ["kaggle.csv", "typical.txt", "magictour.txt"].iter().any(|name| file.ends_with(name)) {
            assert_eq!(sha256(&run(&["solve", &file, "--engine", "masks"])), sum, "{file}");
        }
    }
    let golf = run(&["solve", &path("corpora/golf_hard.txt"), "-f", "golf"]);
    assert!(golf == read("corpora/golf_hard.solved.txt"));
}

#[test]
#[ignore = "needs the public corpora"]
fn project_euler_96_has_its_known_answer() {
    for engine in ["lanes", "masks", "dfs"] {
        let solutions = run(&["solve", &path("corpora/euler96.txt"), "--engine", engine]);
        assert_eq!(solutions.lines().map(|line| line[..3].parse::<u32>().unwrap()).sum::<u32>(), 24702);
    }
}

#[test]
#[ignore = "needs the public corpora"]
fn the_choice_among_solutions_depends_on_nothing_but_the_puzzle() {
    let file = path("corpora/serg.txt");
    let expected = run(&["solve", &file, "-j", "1"]);
    for level in SimdLevel::available() {
        assert!(run(&["solve", &file, "-j", "3", "--simd", level.name()]) == expected);
    }
    let backwards: String = read("corpora/serg.txt").lines().rev().map(|line| format!("{line}\n")).collect();
    assert!(piped(&["solve"], &backwards, 0).lines().rev().eq(expected.lines()));
    assert!(piped(&["check", &file, "--answers", "-"], &expected, 0) == "ok\n".repeat(10_000));
    assert!(piped(&["solve", &file, "--unique"], "", 1) == "multiple\n".repeat(10_000));
}

#[test]
#[ignore = "needs the public corpora"]
fn known_counts_hold() {
    let expected = table("cases/counts.tsv").into_iter().map(|row| row[1].replace("conflict", "0"));
    assert!(run(&["count", &path("cases/counts.tsv")]).lines().eq(expected));
    let stubborn = read("cases/stubborn.txt");
    let verdicts = stubborn.lines().filter(|line| !line.starts_with('#'));
    let expected = verdicts.map(|line| if line.ends_with(" 0") { "unsolvable" } else { "multiple" });
    assert!(piped(&["solve", "--unique"], &stubborn, 1).lines().eq(expected));
}

#[test]
#[ignore = "needs the public corpora"]
fn every_format_converts_to_its_twin() {
    let twins: Vec<_> =
        fs::read_dir(path("formats/expected")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(twins.len() >= 25);
    for twin in twins {
        let name = twin.file_stem().unwrap().to_str().unwrap();
        assert_eq!(
            run(&["convert", &path(&format!("formats/{name}"))]),
            fs::read_to_string(&twin).unwrap(),
            "{name}"
        );
    }
    let pencilmarks = path("formats/sukaku_729.txt");
    assert_eq!(run(&["convert", &pencilmarks]), fs::read_to_string(&pencilmarks).unwrap());
}

#[test]
#[ignore = "needs the public corpora"]
fn ratings_are_sudoku_explainers_and_depths_are_exact() {
    let file = path("corpora/typical.txt");
    let rated = run(&["rate", &file]);
    let published = read("corpora/typical.se-ratings.txt");
    let expected =
        published.lines().map(|rating| if rating.parse::<f64>().unwrap() > 4.45 { "4.5+" } else { rating });
    assert!(rated.lines().map(|line| line.split(' ').nth(1).unwrap()).eq(expected));
    let at_depth = |rated: &str, depth| rated.lines().filter(|line| line.ends_with(depth)).count();
    assert_eq!((at_depth(&rated, " 0"), at_depth(&rated, " 1")), (7489, 21_375 - 7489));
    assert!(piped(&["rate"], &permuted(&file), 0) == rated);
    assert_eq!(at_depth(&run(&["rate", &path("corpora/depth2.txt")]), " 2"), 2000);
    assert_eq!(at_depth(&run(&["rate", &path("corpora/depth3.txt")]), " 3+"), 1000);
}

#[test]
#[ignore = "needs the public corpora"]
fn full_ratings_are_close_to_sudoku_explainers() {
    let tenths =
        |line: &str, field| line.split(' ').nth(field).unwrap().replace('.', "").parse::<u8>().unwrap();
    // The shares, of the puzzles whose published rating is in a range, that we rate the same and within 0.2.
    let shares = |rated: &str, published: &str, field, range: std::ops::Range<u8>| {
        let pairs = rated
            .lines()
            .zip(published.lines())
            .map(|(ours, theirs)| (tenths(ours, 1), tenths(theirs, field)));
        let gaps: Vec<u8> =
            pairs.filter(|pair| range.contains(&pair.1)).map(|(a, b)| a.abs_diff(b)).collect();
        [0, 2].map(|most| gaps.iter().filter(|&&gap| gap <= most).count() as f64 / gaps.len() as f64)
    };
    let (typical, hard) = (path("corpora/typical.txt"), path("corpora/rated_hard.txt"));
    let (rated, published) = (run(&["rate", &typical, "--full"]), read("corpora/typical.se-ratings.txt"));
    assert_eq!(shares(&rated, &published, 0, 0..45), [1.0, 1.0]);
    let [same, near] = shares(&rated, &published, 0, 45..120);
    assert!(same > 0.985 && near > 0.998, "{same} {near}");
    for (ours, theirs) in rated.lines().zip(read("corpora/typical.se-full.txt").lines()) {
        assert_eq!([3, 4].map(|field| tenths(ours, field)), [2, 3].map(|field| tenths(theirs, field)));
    }
    assert!(piped(&["rate", "--full"], &permuted(&typical), 0) == rated);
    let [same, near] = shares(&run(&["rate", &hard, "--full"]), &read("corpora/rated_hard.txt"), 1, 45..120);
    assert!(same > 0.9 && near == 1.0, "{same} {near}");
}

#[test]
#[ignore = "needs the public corpora"]
fn minlex_forms_are_the_published_ones() {
    let expected = table("cases/minlex.tsv").into_iter().map(|row| format!("{} {}", row[1], row[2]));
    assert!(run(&["canon", &path("cases/minlex.tsv"), "--automorphisms"]).lines().eq(expected));
    for (sum, file) in digests("corpora/MINLEX.sha256") {
        assert_eq!(sha256(&run(&["canon", &file])), sum, "{file}");
        assert_eq!(sha256(&piped(&["canon"], &permuted(&file), 0)), sum, "{file}, permuted");
    }
}

#[test]
#[ignore = "needs the public corpora"]
fn the_17_clue_puzzles_have_their_known_classes() {
    let file = path("corpora/17_clue.txt");
    let puzzles =
        |text: String| text.lines().filter(|line| line.len() == 81 && !line.starts_with('#')).count();
    assert_eq!(puzzles(piped(&["dedupe", &file, "-"], &permuted(&file), 0)), 49_158);
    assert_eq!(puzzles(run(&["dedupe", &file, "--by", "solution"])), 46_301);
    assert_eq!(puzzles(piped(&["dedupe", "--against", &file], &permuted(&file), 0)), 0);
}

/// Spearman's rank correlation, in which equal values share their mean rank.
fn rank_correlation(first: &[f64], second: &[f64]) -> f64 {
    let [first, second] = [first, second].map(|values| {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let rank = |value| sorted.partition_point(|&x| x < value) + sorted.partition_point(|&x| x <= value);
        values.iter().map(|&value| rank(value) as f64 - values.len() as f64).collect::<Vec<_>>()
    });
    let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    product(&first, &second) / (product(&first, &first) * product(&second, &second)).sqrt()
}

#[test]
#[ignore = "needs the public corpora"]
fn resistance_ranks_puzzles_as_the_docs_say() {
    let numbers = |text: &str, at: usize| -> Vec<f64> {
        text.lines().map(|line| line.split(' ').nth(at).unwrap().trim().parse().unwrap()).collect()
    };
    for (corpus, ratings, at, expected) in
        [("typical", "typical.se-ratings", 0, 0.78), ("rated_hard", "rated_hard", 1, 0.76)]
    {
        let ours = numbers(&run(&["rate", &path(&format!("corpora/{corpus}.txt")), "--resistance"]), 4);
        let found = rank_correlation(&ours, &numbers(&read(&format!("corpora/{ratings}.txt")), at));
        assert!((found - expected).abs() < 0.005, "{corpus}: {found}");
    }
}

#[test]
#[ignore = "needs the public corpora"]
fn every_17_clue_puzzle_that_we_find_is_a_known_one() {
    let known: HashSet<String> =
        run(&["canon", &path("corpora/17_clue.txt")]).lines().map(String::from).collect();
    let seeds: String = read("corpora/17_clue.txt")
        .lines()
        .filter(|line| line.len() == 81)
        .step_by(200)
        .map(|form| format!("{form}\n"))
        .collect();
    let searched = run(&["search", "--goal", "few-clues", "--steps", "2000", "--seed", "1", "-f", "lines"]);
    for found in [searched, piped(&["neighbors"], &seeds, 0)] {
        let forms = piped(&["canon"], &found, 0);
        let sparsest: Vec<_> = forms.lines().filter(|form| form.matches('.').count() >= 64).collect();
        assert!(!sparsest.is_empty() && sparsest.iter().all(|&form| known.contains(form)));
    }
}

#[test]
#[ignore = "needs the public corpora"]
fn pencilmark_puzzles_have_one_solution_that_keeps_their_candidates() {
    let solved = run(&["solve", "--unique", "-f", "csv", &path("corpora/pencilmark_86.txt")]);
    assert_eq!(piped(&["check"], &solved, 0), "ok\n".repeat(1000));
}

/// These need only the speed of the release build.
mod without_corpora {
    use super::*;

    #[test]
    #[ignore = "a million grids, for the release build"]
    fn generated_grids_are_well_spread() {
        let puzzles = run(&["generate", "-n", "100000", "--seed", "1", "-f", "lines"]);
        let mean = puzzles.bytes().filter(u8::is_ascii_digit).count() as f64 / 1e5;
        assert!((mean - 24.38).abs() < 0.03, "{mean}");
        let forms = piped(
            &["canon"],
            &run(&["generate", "-n", "1000000", "--seed", "1", "--clues", "81", "-f", "lines"]),
            0,
        );
        let repeats = 1_000_000 - forms.lines().collect::<HashSet<_>>().len();
        assert!((60..140).contains(&repeats), "{repeats}, where an even draw makes about 91");
    }

    #[test]
    #[ignore = "needs a release build"]
    fn the_hardest_technique_that_is_offered_is_generated() {
        assert!(
            run(&["generate", "--seed", "18", "--technique", "nested-multiple"])
                .ends_with(",nested-multiple\n")
        );
    }

    #[test]
    #[ignore = "needs a release build"]
    fn the_extreme_sample_is_what_its_script_makes() {
        let found =
            piped(&["dedupe", "--by", "solution"], &run(&["search", "--steps", "1800", "--seed", "2"]), 0);
        let stored = fs::read_to_string("data/extreme.csv").unwrap();
        assert!(found.ends_with(stored.split_once('\n').unwrap().1));
    }
}
