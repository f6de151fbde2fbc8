//! `bench`: what it reports, and that it believes no answer.

use crate::workspace::Workspace;
use serde_json::Value;

fn column(run: &Value, key: &str) -> Value {
    run["results"].as_array().unwrap().iter().map(|result| result[key].clone()).collect()
}

#[test]
fn the_table_the_json_and_the_chart_show_one_run() {
    let here = Workspace::with("a&b", "<e>\n<h>\n<conflict>\n");
    let line = "bench a&b --engine lanes,masks --unique --seconds 0.001 --seed 7 --json b.json --svg b.svg";
    let (table, run) = (here.run(line).exits(0).out, here.json("b.json"));
    assert!(table.contains("; 1 thread, unique, seed 7\n\na&b, in memory\n"), "{table}");
    assert_eq!(column(&run, "solver"), Value::from(["lanes", "masks"]));
    let lanes = &run["results"][0];
    assert_eq!(lanes["puzzles"], 2001);
    assert!(lanes["error"].is_null() && lanes["pass_seconds"].as_array().unwrap().len() >= 2);
    let [rate, time] = ["per_second", "ns_per_puzzle"].map(|key| lanes[key].as_f64().unwrap());
    assert!((rate * time / 1e9 - 1.0).abs() < 1e-9);
    let chart = here.text("b.svg");
    assert!(
        chart.starts_with("<svg ") && chart.contains(">a&amp;b, in memory<") && chart.contains(">masks<")
    );
}

#[test]
fn without_input_the_built_in_sets_are_timed() {
    let here = Workspace::new();
    here.run("bench --engine lanes --seconds 0.001 --no-permute -j 2 --json b.json").exits(0);
    let sets = ["built-in: 40 clues", "built-in: minimal", "built-in: fiendish"];
    assert_eq!(column(&here.json("b.json"), "input"), Value::from(sets));
}

#[test]
fn a_puzzle_that_dfs_cannot_finish_does_not_hold_up_the_run() {
    let here = Workspace::with("in", &format!("{:.>81}\n", "912345678."));
    let table = here.run("bench in --engine dfs --no-permute --seconds 0.001").exits(0).out;
    assert!(table.contains("finished no puzzle"), "{table}");
}

#[cfg(unix)]
#[test]
fn a_peer_gets_a_time_only_for_right_answers() {
    let here = Workspace::with("in", "<e>\n<h>\n");
    std::os::unix::fs::symlink(crate::workspace::PROGRAM, here.path("solver")).unwrap();
    for (peer, code, error) in [
        ("./solver solve {in} -o {out} -f golf'", 0, None),
        ("./solver solve'", 0, None),
        ("cat {in}'", 1, Some("wrong answer (incomplete)")),
        ("true'", 1, Some("wrong answer: 0 rows for 2 puzzles")),
        ("sh -c \"echo oops >&2; exit 3\"'", 1, Some("failed (exit status: 3) oops")),
        ("./absent'", 1, Some("cannot run ./absent")),
        ("sleep 1000' --peer-timeout 0.2", 1, Some("timed out")),
    ] {
        here.run(&format!(
            "bench in --engine lanes --no-permute --seconds 0.001 --json b.json --peer 'it={peer}"
        ))
        .exits(code);
        let run = here.json("b.json");
        assert_eq!(column(&run, "solver"), Value::from(["lanes", "lanedoku solve", "it"]));
        let result = &run["results"][2];
        assert_eq!(result["per_second"].is_number(), error.is_none(), "{result}");
        assert!(result["error"].as_str().unwrap_or("").starts_with(error.unwrap_or("")), "{result}");
    }
}
