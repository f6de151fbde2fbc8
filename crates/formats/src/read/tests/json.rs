use super::*;
use crate::read::MAX_LINE;
use crate::record::Layout;

/// A puzzle in each form that a JSON value can have.
fn forms(seed: usize) -> [String; 5] {
    let nested = |row: fn(&String) -> String| {
        format!("[{}]", grids::rows(seed).iter().map(row).collect::<Vec<_>>().join(", "))
    };
    [
        format!("\"{}\"", puzzle(seed)),
        format!("[{}]", spread(&puzzle(seed), ",").replace('.', "0")),
        nested(|row| format!("[{}]", spread(row, ", ").replace('.', "null"))),
        nested(|row| format!("[\"{}\"]", spread(row, "\",\""))),
        nested(|row| format!("\"{row}\"")),
    ]
}

#[test]
fn every_form_is_read_in_every_container() {
    let containers = [
        "A\nB\n",
        "[A,B]",
        "[\n  A,\n  B\n]\n",
        r#"[{"id":1,"grid":A},{"grid":B,"id":2}]"#,
        "{\"grid\":A,\"x\":NaN}\n\n{\"grid\":B}",
        "{\n \"puzzle\": A\n}\n{\n \"puzzle\": B\n}\n",
        r#"{"meta":{"tags":["]",[1]]},"data":{"rows":[{"in":{"board":A}},{"in":{"board":B}}]},"n":2}"#,
        "[[1,A],[2,B]]",
        r#"{"id":{"0":7,"1":8},"puzzle":{"0":A,"1":B}}"#,
        r#"{"1":{"grid":A},"2":{"grid":B}}"#,
        "// all\n[A,B]",
        "[1,A]\n[2,B]\n",
    ];
    for (one, two) in forms(1).iter().zip(&forms(2)) {
        check(one, "p1");
        check(&format!("[{one}]"), "p1");
        check(&one.replace(',', ",\n"), "p1");
        for container in containers {
            check(&container.replace('A', one).replace('B', two), "p1 p2");
        }
    }
}

#[test]
fn a_bad_record_keeps_its_place() {
    check(r#"[null,"<p1>","<b2>",7,{"a":1},"<p3>"]"#, "- p1 ! ! ! p3");
    check("{\"puzzle\":\"<b4>\n{\"puzzle\":\"<p1>\"}\n{}\n{\"puzzle\":\"<p2>\"}\n", "! p1 - p2");
    check(
        "{\"puzzle\":\"<p1>\"}\n{\"puzzle\":\"<p2>\",\"puzzle\":\"<p3>\"}\n{\"puzzle\":\"<p2>\"} x\n",
        "p1 ! !",
    );
    check("{\"puzzle\":null,\"solution\":null,\"status\":\"malformed\"}\n", "-+-");
    check("{\"puzzle\":\"<b1>\",\"solution\":\"<s1>\"}\n", "!+s1");
    let square = &forms(1)[2];
    let ragged = square.replacen("null, ", "", 1).replace("]]", ", 0]]");
    check(&format!("[{square},{ragged},{}]", square.replacen("null", "10", 1)), "p1 ! !");
    check(&ragged, "!");
}

#[test]
fn records_keep_their_text_and_fields() {
    let contents = read(r#"{"a\"":[{"puzzle":"<p1>","note":"x\ny","n":[1]}, {"n":null,"puzzle":"<p2>"}]}"#);
    assert_eq!(contents.schema.layout, Layout::Json { objects: 1 });
    assert_eq!(contents.schema.opening, br#"{"a\"":["#);
    assert_eq!(contents.schema.columns, ["puzzle", "note", "n"]);
    assert_eq!(contents.records[0].fields[1..], ["x\ny", "[1]"]);
    assert_eq!(contents.records[1].text, fill(r#"{"n":null,"puzzle":"<p2>"}"#).as_bytes());
    assert_eq!(contents.lines(), [1, 2]);
}

#[test]
fn no_list_of_puzzles_is_passed_in_silence() {
    let two_lists = r#"{"easy":["<p1>"],"hard":["<p2>"]}"#;
    refuses(two_lists, "--column");
    refuses(r#"{"easy":{"1":"<p1>"},"hard":{"1":"<p2>"}}"#, "--column");
    check_with(two_lists, &column("hard"), "p2");
    refuses(r#"{"a":"<p1>","b":"<p2>"}"#, "--column");
    refuses("{\"a\":[\"<p1>\"]}\n{\"b\":[\"<p2>\"]}", "--column");
    check("[\"<p1>\",\"<p2>\"]\n[\"<p3>\"]\n", "p1 p2 p3");
    check(&"{\"start\":\"<p1>\",\"steps\":[\"<p2>\"]}\n".repeat(2), "p1 p1");
    assert!(read(r#"{"example":"<p1>","data":["<p2>"]}"#).notes[0].contains("'data'"));
    check(r#"{"solutions":["<s1>","<s2>"],"puzzles":["<p1>","<p2>"]}"#, "p1+s1 p2+s2");
    refuses(r#"{"solutions":["<s1>"],"puzzles":["<p1>","<p2>"]}"#, "lists of one length");
}

#[test]
fn no_key_is_left_out_in_silence() {
    let many = |record: &str, between: &str| vec![record; 1000].join(between);
    let beside = read(&format!(r#"{{"name":"a","puzzles":[{}]}}"#, many("\"<p1>\"", ",")));
    assert!(beside.notes[0].starts_with("1: 'name' stands beside"), "{:?}", beside.notes);

    let text = many("{\"puzzle\":\"<p1>\"}\n", "") + r#"{"puzzle":"<p2>","id":1,"solution":"<s2>"}"#;
    let mut keeping = wanting(false, false, true);
    keeping.wanted.keeps_fields = true;
    refuses_with(fill(&text), &keeping, "the key 'id' would be lost");
    refuses(&text, "the key 'solution' would be lost");
    assert_eq!(read_with(fill(&text), &wanting(false, true, false)).unwrap().records.len(), 1001);
}

#[test]
fn a_minified_document_may_be_longer_than_any_limit() {
    let count = 5 * MAX_LINE / 84;
    let text = format!("[{}]", vec![fill("\"<p1>\""); count].join(","));
    let contents =
        drain(stream(text.as_bytes(), 999, &ReadOptions::default()).unwrap(), 5000, Wanted::default());
    assert_eq!(contents.unwrap().lines(), (1..=count as u64).collect::<Vec<_>>());
}

#[test]
fn a_broken_document_is_an_error() {
    let text = fill(r#"{"puzzles": [{"grid": "<p1>", "ok": true}, {"grid": "<p2>"}], "n": 2}"#);
    (1..text.len()).for_each(|len| refuses(&text[..len], "cut off"));
    refuses("[\n\"<p1>\",\n\"<p2>\" \"<p3>\"]", "input:3: the JSON is not valid");
    refuses(&"[".repeat(100_000), "nested");
    refuses(&format!("[\"<p1>\",\"{}\"]", "7".repeat(MAX_LINE)), "longer than 1 MiB");
    refuses(&format!("{{\"puzzle\":\"<p1>\",\"a\":\"{}\"}}\n", "z".repeat(MAX_LINE)), "longer than 1 MiB");
    refuses(r#"{"name": "none"}"#, "nothing like a puzzle");
    refuses("[[1,0,0,4],[0,4,1,0],[0,1,0,3],[4,0,0,2]]", "4x4");
    refuses(r#"{"grid": [[1,0,0,4],[0,4,1,0],[0,1,0,3],[4,0,0,2]]}"#, "4x4");
    check("[]", "");
    check(r#"{"puzzles": []}"#, "");
}

#[test]
fn nothing_beside_the_columns_of_a_document_is_lost() {
    let with = |other: &str| format!(r#"{{"puzzles":["<p1>","<p2>"],"solutions":["<s1>","<s2>"],{other}}}"#);
    for other in [r#""hard":["<p3>"]"#, r#""test":{"rows":[{"puzzle":"<p3>"}]}"#, r#""cages":{"a":[1,2]}"#] {
        refuses(&with(other), "--column");
        check_with(&with(other), &column("puzzles"), "p1+s1 p2+s2");
    }
    check_with(&with(r#""hard":["<p3>"]"#), &column("hard"), "p3");
    refuses(&with(r#""predictions":["<s3>"]"#), "--answer-column");
    check(&with(r#""tags":["a"],"diagonal":false"#), "p1+s1 p2+s2");
    refuses(r#"{"puzzles":["<p1>"],"diagonal":true}"#, "holds rules");
    check(r#"{"diagonal":false,"puzzles":["<p1>"]}"#, "p1");
}

#[test]
fn a_key_chooses_among_tables_of_any_shape() {
    for table in [
        r#"{"puzzles":["<p?>"],"solutions":["<s?>"]}"#,
        r#"{"columns":["puzzle","solution"],"data":[["<p?>","<s?>"]]}"#,
        r#"{"7":{"puzzle":"<p?>","solution":"<s?>"}}"#,
    ] {
        let text = format!(r#"{{"train":{},"test":{}}}"#, table.replace('?', "1"), table.replace('?', "2"));
        refuses(&text, "--column");
        check_with(&text, &column("test"), "p2+s2");
    }
}

#[test]
fn a_list_is_not_displaced_by_what_describes_it() {
    check(r#"{"about":"the solutions of <p1>","grids":["<s1>","<s2>"]}"#, "s1 s2");
    let [puzzles, ratings] = ["\"<p1>\"", "2"].map(|item| [item; 120].join(","));
    assert_eq!(
        read(&format!(r#"{{"puzzles":[{puzzles}],"more":{{"ratings":[{ratings}]}}}}"#)).notes.len(),
        1
    );
}

#[test]
fn the_columns_that_pandas_writes_are_a_table() {
    check(r#"{"puzzle":{"0":"<p1>","7":"<p2>"},"solution":{"0":"<s1>","7":"<s2>"}}"#, "p1+s1 p2+s2");
    refuses(r#"{"puzzle":{"0":"<p1>","7":"<p2>"},"solution":{"8":"<s2>","0":"<s1>"}}"#, "--column");
}

#[test]
fn a_table_reads_alike_in_every_shape_of_document() {
    let shapes = [
        r#"{"puzzle":[A,B],"NAME":[C,D]}"#,
        r#"{"NAME":{"7":C,"3":D},"puzzle":{"7":A,"3":B}}"#,
        r#"{"puzzle":{"7":A,"3":B},"NAME":{"3":D,"7":C}}"#,
        r#"{"7":{"puzzle":A,"NAME":C},"3":{"puzzle":B,"NAME":D}}"#,
        r#"{"columns":["NAME","puzzle"],"index":[7,3],"data":[[C,A],[D,B]]}"#,
        r#"{"puzzle":[A],"NAME":[C]} {"puzzle":[B],"NAME":[D]}"#,
        "```json\n{\"puzzle\":[A,B],\"NAME\":[C,D]}\n```\n",
    ];
    for shape in shapes {
        let document = |name, values: [&str; 4]| {
            let named = shape.replace("NAME", name);
            ['A', 'B', 'C', 'D']
                .into_iter()
                .zip(values)
                .fold(named, |text, (mark, value)| text.replace(mark, value))
        };
        let [p1, p2, s1, s2] = [r#""<p1>""#, r#""<p2>""#, r#""<s1>""#, r#""<s2>""#];
        check(&document("solution", [p1, p2, s1, s2]), "p1+s1 p2+s2");
        check(&document("solution", ["null", "null", s1, s2]), "-+s1 -+s2");
        refuses_with(fill(&document("cages", [p1, p2, "[1]", "[2]"])), &ReadOptions::default(), "rules");
    }
    check(r#"{"puzzle":{"a":"<p1>","b":"<p2>"},"solution":{"a":"<s1>","b":"<s2>"}}"#, "p1+s1 p2+s2");
    let late = format!(
        r#"{{"puzzle":[{}"<p1>"],"solution":[{}"<s1>"]}}"#,
        "null,".repeat(150),
        r#""<s2>","#.repeat(150)
    );
    check(&late, &("-+s2 ".repeat(150) + "p1+s1"));
    let options = wanting(true, false, false);
    check(r#"{"solver":{"name":"x"},"puzzles":["<p1>"]}"#, "p1");
    refuses_with(
        fill(r#"{"puzzles":["<p1>"],"meta":{"solutions":["<s2>"]}}"#),
        &options,
        "'solutions' cannot be read",
    );
    check(r#"{"columns":["puzzle"],"data":[["<p1>"],["<p2>",1],["<p3>"]]}"#, "p1 - p3");
}

#[test]
fn a_record_with_several_grids_is_no_table() {
    let line = r#"{"id":1,"sudoku":{"givens":"<p1>","state":"<p2>"}}"#.to_owned() + "\n";
    let options = ReadOptions { column: "sudoku.givens".parse().ok(), ..ReadOptions::default() };
    check_with(&line.repeat(3), &options, "p1+p2 p1+p2 p1+p2");
    assert_eq!(read_with(fill(&line.repeat(3)), &ReadOptions::default()).unwrap().summary(), "! ! !");
    let line = fill("{\"1\":\"<p1>\",\"2\":\"<s1>\"}\n");
    assert_eq!(
        read(&line.repeat(3)).records.iter().flat_map(|it| it.text.clone()).collect::<Vec<_>>(),
        line.repeat(3).as_bytes()
    );
}

#[test]
fn the_samples_in_a_line_are_not_read_in_place_of_its_puzzle() {
    let lines = |own: &str| format!(r#"{{"id":1,{own},"samples":["<s1>","<s2>"],"rewards":[1,0]}}"#) + "\n";
    for (own, extract) in [(r#""input":{"puzzle":"<p1>"}"#, false), (r#""prompt":"Solve <p1> now""#, true)] {
        for count in [1, 3] {
            let contents =
                read_with(fill(&lines(own).repeat(count)), &ReadOptions { extract, ..Default::default() });
            assert_eq!(contents.unwrap().summary(), vec!["p1"; count].join(" "));
        }
    }
    let notes = read(r#"{"meta":{"example":"<p1>"},"data":["<p2>"]}"#).notes;
    assert!(notes[0].contains("not the grid beside it"), "{notes:?}");
}

#[test]
fn an_object_is_no_rival_of_the_grids_inside_it() {
    let scored = ReadOptions { scored: true, ..wanting(true, false, false) };
    let lines = |more: &str| format!(r#"{{"in":{{"puzzle":"<p1>","solution":"<s1>"{more}}}}}"#) + "\n";
    check_with(&lines(r#","level":"easy""#).repeat(2), &scored, "p1+s1 p1+s1");
    check_with(&lines("").repeat(2), &ReadOptions { extract: true, ..scored.clone() }, "p1+s1 p1+s1");
    refuses_with(fill(&lines(r#","said":"It is <s2>""#).repeat(2)), &scored, "--answer-column");
}

#[test]
fn a_table_may_lie_below_a_key_or_have_its_puzzles_for_ids() {
    check(r#"{"n":2,"data":{"puzzles":["<p1>","<p2>"],"solutions":["<s1>","<s2>"]}}"#, "p1+s1 p2+s2");
    assert_eq!(read(r#"{"data":{"7":{"puzzle":"<p1>"}}}"#).records[0].fields[1], "7");
    check(r#"{"columns":["solution"],"index":["<p1>","<p2>"],"data":[["<s1>"],["<s2>"]]}"#, "p1+s1 p2+s2");
    // Ruined puzzles are not made up for by their solutions.
    check(r#"{"puzzle":["lost","gone"],"solution":["<s1>","<s2>"]}"#, "!+s1 !+s2");
}

#[test]
fn four_small_grids_are_not_one_large_one() {
    let puzzles = generated(Kind::Clues(Size::SIX), 4).into_iter().map(|[puzzle, _]| puzzle.to_string());
    let options = ReadOptions { any_kind: true, ..ReadOptions::default() };
    let contents = read_with(serde_json::Value::from_iter(puzzles).to_string(), &options).unwrap();
    assert_eq!(contents.lines(), [1, 2, 3, 4]);
}
