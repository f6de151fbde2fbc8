//! `stats` and `split`.

use crate::workspace::{Workspace, pipe};
use serde_json::{Value, json};

fn stats(input: &str, options: &str) -> Value {
    serde_json::from_str(&pipe(input, &format!("stats -f json {options}")).out).unwrap()
}

#[test]
fn stats_counts_statuses_repeats_and_wrong_solutions() {
    let disguise = pipe("<e>\n", "augment --seed 1 -f lines").exits(0).out.lines().nth(1).unwrap().to_owned();
    let input = format!(
        "puzzle,solution\n<e>,<E>\n{disguise},\n<E>,<E>\n<h>,<E>\n<two>,\n<conflict>,\nnothing,<E>\n"
    );
    let found = stats(&input, "");
    assert_eq!(found["statuses"], json!({"unique": 4, "multiple": 1, "conflict": 1, "malformed": 1}));
    let numbers = [
        "records",
        "classes",
        "repeats",
        "solution_classes",
        "solution_repeats",
        "stored_solutions",
        "wrong_solutions",
    ];
    assert_eq!(numbers.map(|name| found[name].as_u64().unwrap()), [7, 4, 1, 2, 2, 3, 1]);
    assert_eq!((&found["grades"], &found["clues"]["81"]), (&json!({"easy": 3, "hard": 1}), &json!(1)));
    assert!(found["ratings"].is_null() && found["sample_of"].is_null());
    pipe(&input, "stats").exits(1).says("<stdin>:5: changes-clue");
}

#[test]
fn stats_agrees_with_rate_on_any_threads() {
    let here = Workspace::new();
    here.put_data("in.txt", "puzzles.txt");
    let rated = here.run("rate in.txt --full -f csv --columns grade,rating,technique").exits(0);
    here.run("stats in.txt --full -j 1 -o one.json").exits(0).prints("");
    here.run("stats in.txt --full -j 5 -o five.json").exits(0);
    assert_eq!(here.bytes("one.json"), here.bytes("five.json"));
    for (column, name) in ["grades", "ratings", "techniques"].into_iter().enumerate() {
        let counts = here.json("one.json")[name].as_object().unwrap().clone();
        assert_eq!(counts.values().map(|count| count.as_u64().unwrap()).sum::<u64>(), 1000);
        for (value, count) in counts {
            assert_eq!(rated.rows().iter().filter(|row| row[column] == value).count(), count, "{value}");
        }
    }
}

// Windows allows no such file name.
#[cfg(unix)]
#[test]
fn a_sample_says_so_in_every_format_and_text_stays_text() {
    let here = Workspace::with("<a>\"&*.csv", "kind,puzzle\na|<b>,<e>\n,<h>\n10,<e>\n9,<h>\n");
    for (format, name) in [
        ("text", "<a>\"&*.csv\n"),
        ("md", "pretty_name: \"<a>\\\"&*.csv\"\n"),
        ("svg", ">&lt;a&gt;\"&amp;*.csv<"),
    ] {
        let out = here.run(&format!("stats '<a>\"&*.csv' --sample 3 -f {format}")).exits(0).out;
        assert!(
            out.contains("A random sample of 3 records of 9x9 Sudoku, out of 4.") && out.contains(name),
            "{out}"
        );
    }
    let input = here.text("<a>\"&*.csv");
    assert_eq!(stats(&input, "--sample 3")["sample_of"], 4);
    let groups = stats(&input, "--group-by kind")["groups"].clone();
    assert_eq!(Vec::from_iter(groups.as_object().unwrap().keys()), ["9", "10", "", "a|<b>"]);
    assert_eq!(groups["9"]["grades"], json!({"hard": 1}));
    assert!(pipe(&input, "stats --group-by kind -f md").out.contains("\n| a\\|\\<b> | 1 |"));
    pipe(&input, "stats -o x.png").exits(2).says(".svg");
}

/// The records of each part, which must be all those of the input.
fn split(here: &Workspace, input: &str, options: &str) -> [Vec<String>; 2] {
    here.run(&format!("split {input} --into train=2,test=1 -o 'parts/{{part}}.csv' {options}")).exits(0);
    let records = |name: &str| Vec::from_iter(here.text(name).lines().skip(1).map(String::from));
    let parts = ["parts/train.csv", "parts/test.csv"].map(records);
    let (mut all, mut given) = (parts.concat(), records(input));
    all.sort();
    given.sort();
    assert_eq!(all, given);
    parts
}

#[test]
fn no_disguise_or_relative_crosses_parts_at_any_size() {
    for (kind, count) in [
        ("--size 4", 200),
        ("--size 6", 100),
        ("--size 4x2", 60),
        ("--size 9", 60),
        ("--size 12", 30),
        ("--size 16 --clues 150", 30),
        ("--pencilmarks", 12),
    ] {
        let (here, size) = (Workspace::new(), if kind.ends_with("4x2") { kind } else { "" });
        here.run(&format!("generate -n {count} --seed 1 {kind} -o made.csv")).exits(0);
        here.run(&format!("augment made.csv --copies 3 --seed 1 --keep -o in.csv {size}")).exits(0);
        let originals = split(&here, "in.csv", size)
            .map(|part| Vec::from_iter(part.iter().map(|row| row.split(',').next().unwrap().to_owned())));
        assert!(originals[1].iter().all(|original| !originals[0].contains(original)), "{kind}");

        let stats = here.run(&format!("stats in.csv -f json {size}")).exits(0).out;
        assert_eq!(serde_json::from_str::<Value>(&stats).unwrap()["statuses"], json!({"unique": 4 * count}));
    }
    let here = Workspace::new();
    here.run("generate -n 50 --seed 1 --clues 60 -o dense.csv").exits(0);
    here.run("minimize dense.csv --seed 1 -o sparse.csv").exits(0);
    let parts = |name| {
        here.run(&format!("split {name} --columns part")).exits(0).says("by the class of the solution").out
    };
    assert_eq!(parts("dense.csv"), parts("sparse.csv"));
}

#[test]
fn a_seed_splits_alike_in_every_release_and_in_shards() {
    let here = Workspace::new();
    here.put_data("in.csv", "hard.csv");
    let whole = split(&here, "in.csv", "--report r.json");
    assert_eq!(here.json("r.json")["parts"], json!({"train": 135, "test": 65}));
    here.put_bytes("shard.csv", here.text("in.csv").split_inclusive('\n').take(61).collect::<String>());
    let shard = split(&here, "shard.csv", "-j 1");
    assert!(whole[0].starts_with(&shard[0]) && whole[1].starts_with(&shard[1]));
    assert_ne!(split(&here, "in.csv", "--seed 1"), whole);
    let parts = |into| here.run(&format!("split in.csv --into {into} --columns part")).exits(0).out;
    assert_eq!(parts("a=1,b=2,c=3"), parts("c=3,a=1,b=2"));
    here.run("split in.csv --into train=1,val=1 -o 'parts/{part}.csv'").exits(2).says("test.csv may be left");
    here.run("split ./parts/test.csv --into train=1,val=1 -o 'parts/{part}.csv'").exits(0);
    here.run("split in.csv -o '{split}.csv'").exits(2).says("write {part}");
}

#[test]
fn a_failed_record_goes_to_the_largest_part_and_an_empty_part_stops_the_run() {
    let here = Workspace::new();
    here.put_data("in.txt", "puzzles.txt");
    here.put("bad.txt", "<two>\nnothing\n");
    here.run("split in.txt bad.txt --into test=1,train=9 -o '{part}.txt'").exits(1);
    assert!(here.text("train.txt").ends_with(&here.text("bad.txt")));

    let here = Workspace::with("in.txt", "<e>\n");
    here.run("split in.txt -o '{part}.parquet'").exits(2).says("would be empty");
    for (into, reason) in [
        ("a=1", "2 to 100"),
        ("a=1,A=1", "two parts"),
        ("a=1,b=0", "above 0"),
        ("a=1,../b=1", "cannot name"),
        ("a,b", "with shares"),
    ] {
        here.run(&format!("split in.txt --into {into} -o '{{part}}.txt'")).exits(2).says(reason);
    }
    here.run("split in.txt --into in=1,out=1 -o '{part}.txt'").exits(2).says("is also an input");
    assert_eq!(here.names(), ["in.txt"]);
}

#[test]
fn a_puzzle_with_several_solutions_goes_by_its_stored_one() {
    let here = Workspace::with("in.csv", "puzzle,solution\n<e>,<E>\n<empty>,<T>\n<h>,<H>\n<empty>,<H>\n");
    let mut reached = std::collections::HashSet::new();
    for seed in 0..8 {
        let out = here.run(&format!("split in.csv --into a=1,b=1 --seed {seed} --columns part")).exits(1).out;
        let [_, easy, like_easy, hard, like_hard] = out.lines().collect::<Vec<_>>()[..] else {
            panic!("{out}")
        };
        assert_eq!([easy, hard], [like_easy, like_hard]);
        reached.insert(like_easy.to_owned());
    }
    assert_eq!(reached.len(), 2);
    here.pipe("puzzle,solution\n<h>,<H>\n<e>,<short>\n", "split --drop-failed").exits(0).has_lines(3);
    here.pipe("puzzle,solution\n<h>,<H>\n<two>,<short>\n", "split").exits(1).says(":3: multiple: ");
}

#[test]
fn groups_that_differ_only_in_their_encoding_stay_two() {
    let here = Workspace::new();
    let easy = crate::grids::EASY.as_bytes();
    here.put_bytes("in.csv", [b"puzzle,by\n", easy, ",é\n".as_bytes(), easy, b",\xe9\n"].concat());
    here.run("stats in.csv --group-by by -o s.json").exits(0);
    assert!(here.json("s.json")["groups"].as_object().unwrap().keys().eq([r"\xe9", "é"]));
}
