//! The rule that each run of cells is accounted for, and the options that its messages name.

use super::*;
use crate::read::MAX_LINE;

fn extracting() -> ReadOptions {
    ReadOptions { extract: true, ..ReadOptions::default() }
}

fn pairing() -> ReadOptions {
    ReadOptions { pairs: true, ..ReadOptions::default() }
}

fn drawn(grid: &str) -> String {
    (0..9).map(|row| format!("{}\n", &grid[9 * row..][..9])).collect()
}

#[track_caller]
fn warns(template: &str, options: &ReadOptions, warning: &str) {
    let notes = read_with(fill(template), options).unwrap().notes;
    assert!(matches!(&notes[..], [note] if note.contains(warning)), "{notes:?} for {template}");
}

#[test]
fn solutions_are_not_read_in_place_of_puzzles_that_cannot_be() {
    for unreadable in [puzzle(1).replace('.', " "), puzzle(1).replace('.', "o"), fill("play?bd=<p1>")] {
        for text in
            [format!("{unreadable},<s1>\n"), format!("{{\"in\":\"{unreadable}\",\"out\":\"<s1>\"}}\n")]
        {
            match read_with(fill(&text), &ReadOptions::default()) {
                Ok(contents) => assert_eq!(contents.summary(), "!", "for {text}"),
                Err(message) => assert!(message.contains("the puzzle column cannot be read"), "{message}"),
            }
        }
    }
    check("id,solution,clues\n1,<p1>,<s1>,25\n", "p1+s1");
    check("id,remark,grid\n1,solved in 20 s,<s1>\n", "s1");
}

#[test]
fn a_grid_that_slid_into_another_column_is_reported() {
    let around = |usual: &str, odd: &str| [usual, usual, odd, usual].join("\n") + "\n";
    check(&around("<p1>,<s1>", "<s2>"), "p1+s1 p1+s1 !+- p1+s1");
    check(&around("<p1>,<s1>", "<p2>"), "p1+s1 p1+s1 p2+- p1+s1");
    check(&around("[1,\"<p1>\",\"<s1>\"]", "[\"<p2>\",\"<s2>\"]"), "p1+s1 p1+s1 !+- p1+s1");
    let options = ReadOptions { answer_column: "guess".parse().ok(), ..ReadOptions::default() };
    let table = |odd| "puzzle,model,solution,guess\n".to_owned() + &around("<p1>,a,<s1>,<s3>", odd);
    check_with(&table("<p2>,a,b,<s2>,"), &options, "p1+s3 p1+s3 !+s2 p1+s3");
    check_with(&table("<p2>,a,,<s2>"), &options, "p1+s3 p1+s3 p2+s2 p1+s3");
    check("id,puzzle,note\n1,<p1>,a\n2,<p2>,b, c, d\n", "p1 p2");
}

#[test]
fn a_puzzle_that_swapped_places_with_its_solution_is_reported_even_if_solutions_are_not_wanted() {
    for row in ["A,B\n", "{\"puzzle\":\"A\",\"solution\":\"B\"}\n"] {
        let row = |puzzle, solution| row.replace('A', puzzle).replace('B', solution);
        let text = fill(&(row("<p1>", "<s1>").repeat(3) + &row("<s2>", "<p2>") + &row("<s3>", "<s3>")));
        assert_eq!(read_with(text, &ReadOptions::default()).unwrap().summary(), "p1 p1 p1 ! s3");
    }
}

#[test]
fn a_further_grid_in_a_row_is_reported() {
    check("puzzle,solution\n<p1>,<s1>\n<p2>,<s2><p3>,<s3>\n", "p1+s1 !+!");
    check("<p1> 7.2\n<p2> hard<p3> 1.0\n<p4> 3\n", "p1 ! p4");
    assert!(read("<p1> a\n<p2> like <p3>\n<p4> b\n").cause(1).contains("--column"));
    check_with("<p1> a\n<p2> like <p3>\n<p4> b\n", &column("1"), "p1 p2 p4");
    assert_eq!(read("puzzle,answer\n<p1>,no\n<p2>,<p2> gives <s2>\n<p3>,no\n").notes, [""; 0]);
}

#[test]
fn stray_quotes_swallow_no_row_in_silence() {
    check("puzzle,note\n<p1>,\"a\n<p1>,b\n<p2>,c\"\n", "p1 p1 p2");
    assert!(read("puzzle,note\n<p1>,\"a\n<p2>\nc\"\n").cause(0).contains("a quoted field holds puzzle rows"));
    assert_eq!(read("puzzle,answer\n<p1>,\"Given\n<p1>\nI get\n<s1>\n\"\n").notes, [""; 0]);
    check("puzzle\n<p1>\n<p2> <p3>\n", "p1+- !+p3");
}

#[test]
fn line_ends_may_change_to_cr_anywhere() {
    for row in ["<p1>", "<p1> 7.2", "1,<p1>,<s1>", "{\"puzzle\":\"<p1>\"}", drawn(&puzzle(1)).trim_end()] {
        let row = fill(row);
        for later in [3, if row.contains('\n') { 4 } else { MAX_LINE / 70 }] {
            let text = format!("{row}\n").repeat(900) + &format!("{row}\n").replace('\n', "\r").repeat(later);
            let input = stream(text.as_bytes(), usize::MAX, &ReadOptions::default()).unwrap();
            let records = drain(input, 100, Wanted::default()).unwrap().records;
            assert_eq!(records.iter().filter(|record| record.puzzle.is_ok()).count(), 900 + later, "{row}");
        }
    }
}

#[test]
fn a_grid_in_a_comment_or_header_gets_a_warning() {
    let options = ReadOptions::default();
    warns("# set\n# <p4>\n<p1>\n", &options, "line 2: a grid is passed over as part of a comment");
    warns("<p1>\n# <p4>\n", &options, "2: a grid is passed over as part of a comment");
    warns("{\"puzzle\":\"<p1>\"}\n# <p4>\n", &options, "2: a grid is passed over");
    warns(&format!("{}# <p4>\n", drawn(&puzzle(1))), &options, "10: a grid is passed over");
}

#[test]
fn a_grid_that_lost_its_section_line_keeps_its_place() {
    let [first, second, third] = [1, 2, 3].map(|number| drawn(&puzzle(number)));
    let contents = read(&format!("[Puzzle]\n{first}[State]\n{first}{second}[Puzzle]\n{third}"));
    assert_eq!(contents.summary(), "p1 ! p3");
    assert!(contents.cause(1).contains("no [Puzzle] line"));
    let marks = "12,3,,,45,,,,\n".repeat(9);
    check(&format!("[Puzzle]\n{first}[PencilMarks]\n{marks}{second}[Puzzle]\n{third}"), "p1 ! p3");
    check(&format!("[Puzzle]\n{first}[State]\n{first}<p2>\n[Puzzle]\n{third}[State]\n<p3>\n"), "p1 ! p3");
}

#[test]
fn a_grid_in_a_column_that_had_none_is_reported() {
    check(r#"{"1":["<p1>"],"2":["<p2>","<p3>"],"3":["<p4>"]}"#, "p1 ! p4");
    let options = ReadOptions { scored: true, ..wanting(true, false, false) };
    for [empty, late] in [["<p1>,\n", "<p1>,<s2>\n"], ["[\"<p1>\",null]\n", "[\"<p1>\",\"<s2>\"]\n"]] {
        let contents = read_with(fill(&(empty.repeat(150) + late)), &options).unwrap();
        assert_eq!(contents.summary(), "p1 ".repeat(150) + "!");
        assert!(contents.cause(150).contains("--answer-column 2"));
    }
}

#[test]
fn messages_name_the_option_that_mends_the_input() {
    assert!(read("<p1>\nLevel: easy\n<p2>\n").cause(1).contains("--extract"));
    assert!(read("id,question\n1,play?bd=<p1>\n").cause(0).contains("--extract"));
    assert!(read(&format!("grid = [{}", drawn(&puzzle(1)))).cause(0).contains("--extract"));
    refuses("<html><a href='?<z1>'></a></html>", "--extract");
    check("<p1>\n<s1>\n", "p1+s1");
    check(&(drawn(&puzzle(1)) + &drawn(&solution(1))), "p1+s1");
    refuses("[\"<p2>\",\"<p1>\",\"<s1>\"]", "--pairs");
    let as_lines = ReadOptions { format: Some(crate::read::InputFormat::Lines), ..ReadOptions::default() };
    check_with("<p1>\n<s1>\n", &as_lines, "p1 s1");
    assert_eq!(read("<p1>\n<s2>\n").notes, [""; 0]);
}

#[test]
fn extract_takes_every_grid_of_free_text() {
    for (one, two) in extract::writings(&puzzle(1)).iter().zip(extract::writings(&puzzle(2))) {
        check_with(&format!("Try these, please\n{one}\n\nClues: 24\n{two}\nBye\n"), &extracting(), "p1 p2");
    }
    check_with("# <p3>\n<p1> and <p2>\n", &extracting(), "p3 p1 p2");
    check_with("", &extracting(), "");
    warns("<p1>\nor\n<b2>\n", &extracting(), "3: a run of cells is passed over: 80 cells");
    refuses_with("no grid here", &extracting(), "nothing like a puzzle");
    let page = fill("<g d='<z1>'/>").repeat(3 * MAX_LINE / 90);
    let records = drain(stream(page.as_bytes(), usize::MAX, &extracting()).unwrap(), 999, Wanted::default());
    assert_eq!(records.unwrap().records.len(), 3 * MAX_LINE / 90);
}

#[test]
fn extract_keeps_the_rows_of_tables_and_json() {
    let reply = format!("Given <p1>, I get\n{}Done", drawn(&solution(1)));
    let table = format!("prompt,response\nSolve <p1>,\"{reply}\"\nnone,<s3>\nSolve <p2>,no idea\n");
    check_with(&table, &extracting(), "p1+s1 !+s3 p2+!");
    check_with(&table.replace(',', "\t"), &extracting(), "p1+s1 !+s3 p2+!");
    let record =
        |prompt: &str| serde_json::json!({"question": [{"content": fill(prompt)}], "answer": fill(&reply)});
    let (one, two) = (record("Solve <p1>"), record("Hello"));
    check_with(&format!("{one}\n{two}\n"), &extracting(), "p1+s1 !+s1");
    check_with(
        &format!("{{\"data\":[{one},{two},{}]}}", record("Do <p2>")),
        &extracting(),
        "p1+s1 !+s1 p2+s1",
    );
    check_with("<p1>,<s1>\n<p2>,<s2>\n", &extracting(), "p1+s1 p2+s2");
    check_with("question\nLike <p1> do <p2>\nDo <p3> that is <p3>\n", &extracting(), "! p3");

    let answers = ReadOptions { answers: true, ..extracting() };
    check_with("Sorry, no\nSo, <p1> is <s1>.\n\n<a><s2></a>\n", &answers, "! s1 - s2");
    check_with(&table, &answers, "s1 s3 !");
}

#[test]
fn pairs_stay_in_step_when_a_grid_is_lost() {
    check_with("<p1>\n<s1>\n<p2>\n<s3>\n<s4>\n<s4>\n", &pairing(), "p1+s1 p2+s3 s4+s4");
    check_with(
        "<p1>\n<p2>\n<s2>\n<s3>\n<b4>\n<s4>\n<p1>\nunsolvable\n<p2>",
        &pairing(),
        "p1+- p2+s2 !+- !+s4 p1+! p2+-",
    );
    check_with("[\"<p1>\",\"<s1>\"]", &pairing(), "p1+s1");
    check_with("<p1>,<s1>\n<p2>,<s2>\n", &pairing(), "p1+s1 p2+s2");
    check_with(
        "A <b1>\nB <s1>\nso\nA <p2>\nB <s2>\n",
        &ReadOptions { pairs: true, ..extracting() },
        "!+s1 p2+s2",
    );
    let contents =
        read_with(fill("<p1>\n<s1>\n"), &ReadOptions { pairs: true, ..wanting(true, true, true) }).unwrap();
    assert_eq!(contents.records[0].text, fill("<p1>\n<s1>\n").as_bytes());
    assert_eq!(contents.records[0].fields, [puzzle(1), solution(1)]);
}

#[test]
fn what_was_written_for_a_spreadsheet_is_read_back() {
    let contents = read("name,puzzle\n\"=\"\"=1+\"\"\"\"a,b\"\"&\"\"c\"\"\",\"=\"\"<z1>\"\"\"\n");
    assert_eq!(contents.records[0].fields, ["=1+\"a,bc", &fill("<z1>")]);
    check("puzzle\n\"=\"\"<z1>\"\"\"\n\"=\"\"\"\"\"\n", "p1 -");
}

#[test]
fn rows_and_columns_may_have_labels() {
    let rows = grids::rows(1);
    let draw = |row: &dyn Fn(usize, &str) -> String| {
        rows.iter().enumerate().map(|(at, cells)| row(at, cells) + "\n").collect::<String>()
    };
    for text in [
        ",0,1,2,3,4,5,6,7,8\n".to_owned()
            + &draw(&|at, row| format!("{at},{}", spread(row, ",").replace('.', "0"))),
        "\tA\tB\tC\tD\tE\tF\tG\tH\tI\n".to_owned()
            + &draw(&|at, row| format!("{}\t{}", at + 1, spread(row, "\t").replace('.', ""))),
        "    1 2 3 4 5 6 7 8 9\n".to_owned()
            + &draw(&|at, row| format!("{} | {}", char::from(b'A' + at as u8), spread(row, " "))),
        draw(&|at, row| format!("{at}, {}", spread(row, ", ").replace('.', ""))),
        draw(&|at, row| format!("\"{at}\",\"{}\"", spread(row, "\",\"").replace('.', ""))),
    ] {
        check(&text.repeat(2), "p1 p1");
    }
}

#[test]
fn a_damaged_puzzle_does_not_vanish_as_an_answer_that_is_not_read() {
    let contents = read_with(fill("<p1>\n<b2>\n<p3>\nunsolvable\n<p4>\n<s4>\n"), &pairing());
    assert_eq!(contents.unwrap().summary(), "p1 ! p3 p4");
}

/// An HTML table of these cells, each written by `cell`.
fn html(cells: &str, width: usize, cell: &dyn Fn(char) -> String) -> String {
    let cells: Vec<_> = cells.chars().map(cell).collect();
    let rows: String = cells.chunks(width).map(|row| format!("<tr>{}</tr>\n", row.concat())).collect();
    format!("<table>{rows}</table>\n")
}

#[test]
fn an_html_table_is_read_or_reported() {
    let table = |cells: &str, width, clue: &str, blank: &str| {
        html(cells, width, &|it| {
            if it == '.' { blank.to_owned() } else { clue.replace('@', &it.to_string()) }
        })
    };
    for (clue, blank) in [
        ("<td><input\nvalue=\"@\"></td>", "<td><input data-value=7></td>"),
        ("<td><input\tVALUE = '@'/></td>", "<td><input value=\"\"></td>"),
        ("<td>@</td>", "<td>&#160;</td>"),
        ("<td>@</td>", "<td/>"),
    ] {
        let grid = table(&puzzle(1), 9, clue, blank);
        check_with(&grid, &extracting(), "p1");
        check_with(&format!("<table><tr><td>Menu</td><td>{grid}</td></tr></table>"), &extracting(), "p1");
    }
    let boxes = html("012345678", 3, &|at| {
        let at = at as usize - '0' as usize;
        let cells: String =
            (0..3).map(|row| puzzle(1)[at / 3 * 27 + at % 3 * 3 + 9 * row..][..3].to_owned()).collect();
        format!("<td>{}</td>", table(&cells, 3, "<td>@</td>", "<td></td>"))
    });
    check_with(&boxes, &extracting(), "p1");

    let pictured = table(&puzzle(1), 9, "<td>@</td>", "<td></td>").replace(">1<", "><img src=1.png><");
    let contents = read_with(pictured + &puzzle(2), &extracting()).unwrap();
    assert_eq!(contents.summary(), "p2");
    assert!(contents.notes[0].contains("picture"), "{:?}", contents.notes);
}
