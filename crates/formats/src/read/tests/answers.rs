use super::*;

#[track_caller]
fn check_answers(template: &str, expected: &str) {
    check_with(template, &ReadOptions { answers: true, ..ReadOptions::default() }, expected);
}

#[test]
fn every_plain_line_is_an_answer() {
    check_answers("\nSorry, no.\n# hm\n<s1>\n\n<p2>\nIt is: <s3>\n", "- ! ! s1 - p2 s3");
    check_answers("no idea\nnone\n", "! !");
    check_answers("\n", "-");
    check_answers("<s1>\n\nFor <p2> I get <s2>\n<s3>\n", "s1 - s2 s3");
    check_answers("42\n<s1>\n", "! s1");
    for garbage in ["<think>", "{\"a\": 1}", "[1, 2", "The answer, I think", "Sorry, solution"] {
        check_answers(&format!("{garbage}\n<s1>\n<s2>\n"), "! s1 s2");
    }
}

#[test]
fn a_table_of_answers_gives_its_answer_column() {
    check_answers("puzzle,solution,status\n,,malformed\n<p1>,<s1>,solved\n", "- s1");
    check_answers("puzzle,solution,status\n<p1>,,conflict\n", "-");
    check_answers("id,prediction\n1,no idea\n2,<p2>\n", "! p2");
    check_answers("puzzle\n<s1>\n", "s1");
    check_answers("2\n<z1>,<s1>\n<z2>,unsolvable\n", "s1 !");
    check_answers("1\n<z2>,<s2>\n", "s2");
    check_answers(
        "{\"puzzle\":\"<p1>\",\"solution\":null}\n{\"puzzle\":\"<p2>\",\"solution\":\"<s2>\"}\n",
        "- s2",
    );
    let options = ReadOptions { answers: true, ..ReadOptions::default() };
    refuses_with(fill("solution,prediction\n<s1>,<s2>\n"), &options, "--answer-column");
}

#[test]
fn grids_of_answers_have_no_empty_records() {
    check_answers("conflict\n\nunsolvable\n\n", "! !");
    check_answers(&format!("conflict\n\n{}\n\n", grids::rows(1).join("\n")), "! p1");
}

#[test]
fn answers_beside_the_puzzles_may_be_anything() {
    check("question,model_answer\n<p1>,no idea\n<p2>,\n", "p1+! p2+-");
    check("output,grid\n<p3>,<p1>\n", "p1+p3");
    check("puzzle,mine\n<p1>,<p3>\n", "p1+p3");
    let options = ReadOptions { answer_column: "1".parse().ok(), ..ReadOptions::default() };
    check_with("<p3>,<p1>\n", &options, "p1+p3");
    refuses_with(grids::rows(1).join("\n"), &options, "--answers");
}

#[test]
fn a_weak_model_is_not_scored_by_the_true_solutions() {
    let scored = ReadOptions { scored: true, ..wanting(true, false, false) };
    let table = |name: &str, [a, b, c]: [&str; 3]| {
        format!("puzzle,solution,{name}\n<p1>,<s1>,{a}\n<p2>,<s2>,{b}\n<p3>,<s3>,{c}\n")
    };
    for (name, values) in [
        ("output", ["I give up"; 3]),
        ("model_responses", [""; 3]),
        ("gpt4", ["<s4>", "no idea", "no idea"]),
        ("gpt4", ["<p1>", "<p2>", "<p3>"]),
    ] {
        refuses_with(fill(&table(name, values)), &scored, "--answer-column");
    }
    for (name, value) in [("solver", "dlx"), ("label", "easy"), ("output", "17")] {
        check_with(&table(name, [value; 3]), &scored, "p1+s1 p2+s2 p3+s3");
    }
}
