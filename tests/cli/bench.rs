//! `bench`: what it reports on our own solvers.

use crate::workspace::Workspace;
use serde_json::{Value, json};

fn column(run: &Value, key: &str) -> Value {
    run["results"].as_array().unwrap().iter().map(|result| result[key].clone()).collect()
}

#[test]
fn the_table_the_json_and_the_chart_show_one_run() {
    let here = Workspace::with("a&b", "<e>\n<h>\n<conflict>\n");
    let line = "bench a&b --engine lanes,masks --unique --seconds 0.001 --seed 7 --json b.json --svg b.svg";
    let (table, run) = (here.run(line).exits(0).out, here.json("b.json"));
    assert!(table.contains("; 1 thread, unique, seed 7\n\na&b\n"), "{table}");
    assert_eq!(column(&run, "solver"), Value::from(["lanes", "masks"]));
    let lanes = &run["results"][0];
    assert_eq!(lanes["puzzles"], 2001);
    assert!(lanes["error"].is_null() && lanes["pass_seconds"].as_array().unwrap().len() >= 2);
    let [rate, time] = ["per_second", "ns_per_puzzle"].map(|key| lanes[key].as_f64().unwrap());
    assert!((rate * time / 1e9 - 1.0).abs() < 1e-9);
    let chart = here.text("b.svg");
    assert!(chart.starts_with("<svg ") && chart.contains(">a&amp;b<") && chart.contains(">masks<"));
}

#[test]
fn without_input_the_built_in_sets_are_timed() {
    let here = Workspace::new();
    here.run("bench --engine lanes --seconds 0.001 --no-permute -j 2 --json b.json").exits(0);
    let sets = ["built-in: 40 clues", "built-in: minimal", "built-in: fiendish", "built-in: extreme"];
    assert_eq!(column(&here.json("b.json"), "input"), Value::from(sets));
}

#[test]
fn a_puzzle_that_dfs_cannot_finish_does_not_hold_up_the_run() {
    let here = Workspace::with("in", &format!("{:.>81}\n", "912345678."));
    let table = here.run("bench in --engine dfs --no-permute --seconds 0.001").exits(0).out;
    assert!(table.contains("finished no puzzle"), "{table}");
}

#[test]
fn one_puzzle_at_a_time_has_a_row_by_default() {
    let here = Workspace::with("in", "<e>\n<two>\n<conflict>\n");
    for options in ["", "--unique -j 2"] {
        here.run(&format!("bench in --no-permute --seconds 0.001 --json b.json {options}")).exits(0);
        let run = here.json("b.json");
        assert_eq!(column(&run, "solver"), Value::from(["planes", "lanes", "masks", "dfs", "one-at-a-time"]));
        assert!(run["results"][4]["guesses_per_puzzle"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn like_tdoku_sets_the_defaults_that_other_options_do_not() {
    let here = Workspace::with("in", "<E>\n");
    let settings = |options| {
        here.run(&format!("bench in --engine lanes --like tdoku --json b.json {options}")).exits(0);
        let run = here.json("b.json");
        json!([run["unique"], run["results"][0]["puzzles"], run["warm_up"], run["seconds"]])
    };
    assert_eq!(settings("--warm-up 0.001 --seconds 0.001"), json!([true, 100_000, 0.001, 0.001]));
    // A run ends after 10,000 passes, which for one puzzle is at once.
    assert_eq!(settings("--puzzles 1"), json!([true, 1, 4.0, 10.0]));
}

// Windows allows no such file names.
#[cfg(unix)]
#[test]
fn the_extension_chooses_markdown_or_csv_with_the_cpu_the_build_and_the_seed() {
    let here = Workspace::with("a|b_c,\"", "<e>\n");
    here.put("_h", "<h>\n");
    let line = "bench 'a|b_c,\"' _h --engine lanes --puzzles 10 --seconds 0.001 --seed 7 --json b.json -o";
    here.run(&format!("{line} b.MD")).exits(0).prints("");
    let (run, markdown) = (here.json("b.json"), here.text("b.MD"));
    let [cpu, build] = ["cpu", "build"].map(|key| run[key].as_str().unwrap());
    assert!(build.starts_with("rustc 1."));
    for part in [cpu, build, "seed 7\n", "\n|---|--:|\n| a\\|b_c,\" | ", "**\\_h**\n\n| solver |"] {
        assert!(markdown.contains(part), "{part} is not in:\n{markdown}");
    }

    here.run(&format!("{line} b.csv")).exits(0);
    let csv = here.text("b.csv");
    let [header, first, _] = csv.lines().collect::<Vec<_>>()[..] else { panic!("{csv}") };
    assert!(header.starts_with("input,solver,simd,") && header.contains(",build,cpu,threads,unique,seed,"));
    assert!(first.starts_with("\"a|b_c,\"\"\",lanes,") && first.contains(",1,false,7,"), "{csv}");
    assert!(first.contains(cpu) && first.contains(build));
}

#[cfg(target_os = "linux")]
#[test]
fn the_chart_is_valid_xml_for_any_file_name() {
    use std::os::unix::ffi::OsStrExt;
    let here = Workspace::new();
    let name = std::ffi::OsStr::from_bytes(b"<a>&]]>\x01\n\xff\xef\xbf\xbe\xef\xbf\xbf");
    std::fs::write(here.path(".").join(name), crate::grids::EASY).unwrap();
    let output = here.command("bench --engine lanes --seconds 0.001 --svg b.svg").arg(name).output().unwrap();
    assert!(output.status.success());
    let title = ">&lt;a&gt;&amp;]]&gt;\\u{1}\\n\u{fffd}\\u{fffe}\\u{ffff}<";
    assert!(here.text("b.svg").contains(title), "{}", here.text("b.svg"));
}

#[test]
fn slowest_names_the_puzzles_and_a_label_names_the_input() {
    let here = Workspace::with("a=b", "<E>\n<h>\n<E>\n");
    let line = "bench a=b mine=a=b --engine dfs --no-permute --seconds 0.001 --slowest 3 --json b.json";
    let (table, run) = (here.run(line).exits(0).out, here.json("b.json"));
    assert_eq!(column(&run, "input"), Value::from(["a=b", "mine"]));
    assert!(table.contains("dfs, 3 calls: median "), "{table}");
    let (dfs, number) = (&run["results"][0], |value: &Value| value.as_f64().unwrap());
    let slowest = dfs["slowest"].as_array().unwrap();
    let mut puzzles: Vec<_> = slowest.iter().map(|call| call["puzzle"].as_str().unwrap()).collect();
    puzzles.sort_unstable();
    assert_eq!(puzzles.join(" "), crate::grids::fill("<h> <E> <E>"));
    assert!(slowest.iter().rev().map(|call| number(&call["ns"])).is_sorted());
    assert_eq!([&dfs["ns_p99_call"], &dfs["ns_median_call"]], [&slowest[0]["ns"], &slowest[1]["ns"]]);
    here.run("bench a=b --engine none").exits(2).says("nothing to time");
    here.run("bench a=b --engine none --peer a=b --slowest 1").exits(2).says("single calls");
    here.run("bench a=b -o b.svg").exits(2).says("give --svg");
}

#[test]
fn the_overview_has_no_time_for_a_solver_that_does_not_take_a_size() {
    let here = Workspace::with("nine", "<e>\n");
    here.run("generate --size 6 -n 3 --seed 1 -o six").exits(0);
    here.run("bench six nine --engine dfs,lanes --puzzles 10 --seconds 0.001 -o b.md").exits(0);
    let markdown = here.text("b.md");
    let cells = |start| {
        let row = markdown.lines().find(|line| line.starts_with(start)).unwrap();
        Vec::from_iter(row.split_terminator('|').skip(2).map(str::trim))
    };
    assert!(matches!(cells("| input")[..], [lanes, "dfs"] if lanes.starts_with("lanes")), "{markdown}");
    assert!(matches!(cells("| six")[..], [time, "-"] if time != "-"), "{markdown}");
    assert!(matches!(cells("| nine")[..], [lanes, dfs] if lanes != "-" && dfs != "-"), "{markdown}");
}

#[test]
fn solvers_of_one_name_have_a_column_each_in_the_overview() {
    let here = Workspace::with("in", "<e>\n");
    here.run("bench a=in b=in --engine dfs,dfs --puzzles 10 --seconds 0.001 -o b.md").exits(0);
    assert!(here.text("b.md").contains("| input | dfs | dfs |\n"), "{}", here.text("b.md"));
}
