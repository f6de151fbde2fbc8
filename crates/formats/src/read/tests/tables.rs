use super::*;
use crate::read::{InputFormat, MAX_LINE};
use crate::record::Layout;

#[test]
fn plain_lines_skip_comments_and_empty_lines() {
    let contents = read("# set\n\n<p1>\r\n  # more\n<z2> hard, really\n\n<p3>");
    assert_eq!((contents.summary().as_str(), contents.lines()), ("p1 p2 p3", vec![3, 5, 7]));
    assert_eq!(contents.records[2].text, fill("<p3>\n").as_bytes());
    assert_eq!((contents.schema.layout, contents.schema.header_lines), (Layout::Lines, 0));
}

#[test]
fn every_blank_is_read() {
    for blank in ["0", "_", "-", "*", "x", "X"] {
        check(&format!("{}\n<p2>\n", puzzle(1).replace('.', blank)), "p1 p2");
    }
}

#[test]
fn a_bad_line_keeps_its_place_wherever_it_is() {
    for bad in ["<b4>", "<p4>5", "<b4>?", "<b4> 5", "<b4>\0", "unsolvable", "4.3E+78", "<p3><p4>"] {
        check(&format!("{bad}\n<p1>\n{bad}\n<p2>\n{bad}"), "! p1 ! p2 !");
    }
    check("<p1>\nwords\n<p2>\n", "p1 ! p2");
    check("<b1>\n", "!");
    check("malformed\nconflict\n", "! !");
    assert_eq!(read("<b1>\n").cause(0), "80 cells, expected 81");
    assert_eq!(read("<p1>\n<b1>\x1b\n").cause(1), r"'\u{1b}' in cell 81 is neither a digit nor a blank");
}

#[test]
fn the_puzzle_may_be_any_field() {
    for separator in [" ", "   ", "\t", ",", ", ", ";", ":", "|", " | "] {
        let hash = "1234567890".repeat(4);
        check(&format!("{hash}~<z1>~7.2\n{hash}~<z2>~11.9\n").replace('~', separator), "p1 p2");
        check(&"<s1>~1~<p1>\n<s2>~1~<p2>\n".replace('~', separator), "p1+s1 p2+s2");
    }
    check("a:b <p1>,<s1>\nc:d <p2>,<s2>\n", "p1+s1 p2+s2");
    check("Blonde <p1>\nGolden Nugget <p2>\nThe Red Dwarf <b3>\n<p4>\n", "p1 p2 ! p4");
    check("One <p1> <s1>\nNumber two <p2> <s2>\nA b <b3> <s3>\nA b c <s4>\n", "p1+s1 p2+s2 !+s3 !+s4");
    check("<p1>\n<p2>,note\n<p3>#4\n7;<p4>\n", "p1 p2 p3 p4");
}

#[test]
fn a_damaged_puzzle_is_never_replaced_by_its_solution() {
    check("<b1>,<s1>\n<p2>,<s2>\n,<s3>\nlost,<s4>\n", "!+s1 p2+s2 -+s3 !+s4");
    check("<b1> <s1>\n", "!+s1");
    check("a <p1> <s1>\nb <s3>\nc <s4> <s4>\n", "p1+s1 !+- s4+s4");
    check("<p1>,<s1>\n<p2>,<s2>\n<p3>,<s3>\nlost,<p4>\n", "p1+s1 p2+s2 p3+s3 !+p4");
    check("puzzle,solution\nlost,<s1>\n", "!+s1");
    check("<p1> <s1>\n<b2> <s2>\nlost <s3>\n", "p1+s1 !+s2 !+s3");
}

#[test]
fn headers_and_titles_are_no_records() {
    let contents =
        read("Puzzles of May,,\n\n,clues,answer\n0,<p1>,<s1>\n\u{feff},clues,answer\n1,<p2>,<s2>,\n");
    assert_eq!((contents.summary().as_str(), contents.lines()), ("p1+s1 p2+s2", vec![4, 6]));
    assert_eq!(contents.schema.columns, ["field1", "clues", "answer"]);
    assert_eq!((contents.schema.layout, contents.schema.header_lines), (Layout::Table(b','), 2));
    assert_eq!(contents.schema.opening, b"Puzzles of May,,\n,clues,answer\n");
    assert_eq!(contents.records[1].fields, ["1", &puzzle(2), &solution(2)]);

    check("My puzzles\n------------------------\n<p1>\n", "p1");
    check("| id | puzzle |\n|----|--------|\n| 1 | <p1> |\n", "p1");
    check("id,puzzle\n1,<p1>\n\"id\",\"puzzle\"\n2,<p2>\n", "p1 p2");
    check("clues,grid\n30,<p1>\n", "p1");
    check("puzzle,grid\n1,<p1>\n", "p1");
}

#[test]
fn a_first_record_past_recognition_is_still_no_title() {
    let [dots, letters] = [puzzle(4).replace("..", "…"), puzzle(4).replace('.', "O")];
    for bad in [&dots, &letters, "NaN", "N/A", "#N/A"] {
        check(&format!("{bad}\n<p1>\n"), "! p1");
    }
    check("puzzle\nlost\n000000010400\n<p1>\n", "! ! p1");
    check("1,\n2,lost\n3,<p1>\n", "- ! p1");
    check("0,1\n1,<p1>\n", "p1");
    check("Sudoku\nMay\n<p1>\n", "p1");
    check("puzzles\n1\n<p1>\n", "p1");
    check(&format!("{}\n<p1>\n", "9f86d081884c7d65".repeat(4)), "p1");
}

#[test]
fn not_every_row_that_opens_with_a_hash_is_a_comment() {
    check("puzzle,solution\n#N/A,#N/A\n<p1>,<s1>\n#VALUE!,\n#<p2>,<s2>\n", "!+! p1+s1 !+-");
    check("name,grid\n#0,<p1>\n# note,<p4>\n#1,\n#two,<p2>\n", "p1 - p2");
    check("name\tgrid\n#0\t<p1>\n", "p1");
    check("#0,<p1>\n1,<p2>\n#2,<p3>\n", "p2");

    let contents = read("# set\n#,puzzle\n1,<p1>\n#,puzzle\n#2,<p2>\n3,<p3>\n4,<p4>\n5,<p1>\n");
    assert_eq!(contents.summary(), "p1 p2 p3 p4 p1");
    assert_eq!(contents.schema.columns, ["#", "puzzle"]);
    assert_eq!(contents.notes, [""; 0]);
}

#[test]
fn a_column_that_may_be_the_wanted_one_is_not_passed_in_silence() {
    let notes = |template| read(template).notes.concat();
    assert!(notes("puzzle,solution,mine\n<p1>,<s1>,<s2>\n").contains("2 'solution', 3 'mine'"));
    assert!(notes("puzzle,solution,reply\n<p1>,<s1>,I think that it is <s2>\n").contains("3 'reply'"));
    assert!(notes("puzzle,mine\n<p1>,<b2>\n").contains("not reading 2 'mine'"));
    assert!(notes("puzzle,puzzle_2\n<p1>,<p2>\n").contains("2 'puzzle_2'; choose one with --column"));
    assert_eq!(notes("field1,field2,puzzle,solution\n<p1>,<s1>,<p1>,<s1>\n"), "");
    assert_eq!(notes("puzzle,original,puzzle_2\n<p1>,<s1>,<p1>\n"), "");
    let options = ReadOptions { answers: true, ..ReadOptions::default() };
    refuses_with(
        fill("puzzle,solution,mine\n<p1>,<s1>,<s2>\n"),
        &options,
        "3 'mine'; choose one with --answer-column",
    );
}

#[test]
fn a_count_line_need_not_be_right() {
    let contents = read("7\n<z1>\n<z2>");
    assert_eq!((contents.summary().as_str(), contents.schema.layout), ("p1 p2", Layout::Counted));
    assert_eq!((contents.schema.header_lines, contents.schema.opening.len()), (1, 0));
}

#[test]
fn inputs_without_records_are_fine() {
    for text in
        ["", "\n\n", "# nothing\n", "puzzle,solution,status\n", "puzzle\n", "a,b\n", "0\n", "\u{feff}"]
    {
        assert!(
            !stream(text.as_bytes(), 9, &ReadOptions::default())
                .unwrap()
                .next_chunk(1, &mut Chunk::default())
                .unwrap()
        );
    }
}

#[test]
fn our_own_tables_read_back() {
    check("puzzle,solution,status\n,,malformed\n<p1>,<s1>,solved\n<p2>,,conflict\n", "-+- p1+s1 p2+-");
    check("puzzle\tsolution\n\t\n<p1>\t<s1>\n\t\n", "-+- p1+s1 -+-");
    check("puzzle,solution,status\n,,malformed\n", "-+-");
    check("puzzle\n\"\"\n<p1>\n\"\"\n", "- p1 -");
    check("puzzle,original,status\n<p1>,<p2>,ok\n,<p3>,conflict\n", "p1 -");
    check("puzzle,original,status\n,<p3>,conflict\n", "-");
    check("record,solution,status\n1,,unsolvable\n2,<s1>,ok\n", "- s1");
    check("field1,puzzle,solution,status\n<p1> x,<p1>,<s1>,solved\n", "p1+s1");
    check("quizzes,solutions,puzzle\n<z1>,<s1>,<p1>\n", "p1+s1");
    check("puzzle,solution,puzzle_2,solution_2\n<p1>,<s1>,<p2>,<s2>\n", "p1+s1");
    check("3\n,malformed\n<z1>,unsolvable\n<z2>,<s2>\n", "-+! p1+! p2+s2");
    check("1\n,malformed\n", "-");
    check("garbage\tmalformed\n<p1>\t<s1>\n", "!+! p1+s1");
    check("puzzle,count,capped,status\n<p1>,1,false,ok\n", "p1");
    check("puzzle,solutions\n<p1>,12\n", "p1");
}

#[test]
fn quoted_fields_hold_separators_quotes_and_line_ends() {
    let contents = read("note,puzzle\n\"a, \"\"b\"\"\r\n\n# c\n<p4>\",\"<p1>\"\n5\" disk,<p2>\n");
    assert_eq!((contents.summary().as_str(), contents.lines()), ("p1 p2", vec![2, 6]));
    assert_eq!(contents.records[0].fields[0], fill("a, \"b\"\r\n\n# c\n<p4>"));
    check(&format!("id,puzzle\n1,\"[{}]\"\n", spread(&puzzle(1).replace('.', "0"), ", ")), "p1");
    check(&format!("id,puzzle\n1,\"{}\"\n", grids::rows(1).join("\n")), "p1");
    check("id;puzzle\n1;=\"<z1>\"\n2;'<z2>\n", "p1 p2");
}

#[test]
fn an_unclosed_quote_swallows_nothing() {
    check("puzzle,note\n<p1>,\"open\n<p2>,x\n<p3>,\"shut\"\n<p4>,\"open\n", "p1 p2 p3 p4");
    let text = fill("<p1>,\"open\n") + &fill("<p2>,x\n").repeat(MAX_LINE / 80) + &fill("<p3>,shut\"\n");
    assert_eq!(read_with(text, &ReadOptions::default()).unwrap().records.len(), MAX_LINE / 80 + 2);
}

#[test]
fn a_long_row_keeps_its_rest_and_a_short_one_is_filled() {
    let contents = read("puzzle,a,a\n<p1>\n<p2>,1,2,3,4,5\n");
    assert_eq!(contents.schema.columns, ["puzzle", "a", "a_2"]);
    assert_eq!(contents.records[0].fields[1..], ["", ""]);
    assert_eq!(contents.records[1].fields[1..], ["1", "2,3,4,5"]);
}

#[test]
fn a_cell_may_have_a_column_of_its_own() {
    let [one, two, filled] = [fill("<z1>"), fill("<z2>"), solution(1)].map(|grid| spread(&grid, ","));
    let mut names: Vec<_> = (0..81).map(|cell| format!("c{cell}")).collect();
    check(&format!("{one}\n{}\n{two},5\n{two}\n", &one[2..]), "p1 ! ! p2");
    check(&format!("{}\n{one}\n{two}\n", &one[2..]), "! p1 p2");
    check(&format!("id,{},level\n1,{one},3\n", names.join(",")), "p1");
    check(&format!("0,{one},\n1,{two},\n"), "p1 p2");
    check(&format!("{one},{filled}\n"), "p1+s1");
    check(&format!("{}\n{}\n", one.replace('0', ""), two.replace('0', "")), "p1 p2");
    check(&one.replace(',', " "), "p1");
    check(&one.replace(',', ".000e+00 "), "p1");
    check(&grids::rows(1).join(" "), "p1");
    refuses(&format!("5,{one}\n3,{two}\n"), "--column");
    refuses(&format!("id,{}\n1,{}\n", names[1..].join(","), &one[2..]), "only 80 columns");
    names.sort();
    refuses(&format!("{}\n{one}\n", names.join(",")), "not in reading order");
    check_with(&format!("5,{one}\n3,{two}\n"), &column("2"), "p1 p2");
}

#[test]
fn what_is_unclear_names_its_flag() {
    refuses(
        "a,b\n<p1>,<p2>\n",
        "several columns may hold the puzzles: 1 'a', 2 'b'; choose one with --column",
    );
    refuses("<p1> <p2>\n", "--column");
    refuses("puzzle,a,b\n<p1>,<s1>,<s2>\n", "--answer-column");
    check_with("a,b\n<p1>,<p2>\n", &column("B"), "p2+p1");
    check_with("<p1> <p2>\n", &column("2"), "p2+p1");
    refuses_with(fill("a\x1b,b\n<p1>,1\n"), &column("c"), r"'c' is none of the columns: 1 'a\u{1b}', 2 'b'");
    let contents = read("puzzle,prediction,solution\n<p1>,<s2>,<s1>\n");
    assert!(contents.summary() == "p1+s1" && contents.notes[0].contains("--answer-column"));
    assert!("0".parse::<crate::read::ColumnRef>().is_err());
}

#[test]
fn flags_settle_the_header_and_the_format() {
    let header = |lines| ReadOptions { header: Some(lines), ..ReadOptions::default() };
    check_with("garbage\n<p1>\n", &header(0), "! p1");
    check_with("<p1>\n<p2>\n<p1>\n", &header(1), "p2 p1");
    check_with(
        "Set 12345678901234567890\na,b\n<p1>,<p2>\n",
        &ReadOptions { header: Some(2), ..column("b") },
        "p2+p1",
    );
    let format = |format| ReadOptions { format: Some(format), ..ReadOptions::default() };
    check_with("<p1>,\"a\n<p2>,b\"\n", &format(InputFormat::Lines), "p1 p2");
    check("<p1>,\"a\n<p2>,b\"\n", "p1 p2");
    check_with("<p1>,\"a\n<p2>,b\"\n", &format(InputFormat::Csv), "p1");
    InputFormat::ALL.iter().for_each(|&each| check_with("", &format(each), ""));
}

#[test]
fn other_things_are_named() {
    refuses(&format!("{}\n", "1.3456789".repeat(81)).repeat(2), "pencilmark");
    refuses("1..4.41..1.34..2\n", "4x4");
    refuses("1004041001034002\n", "4x4");
    refuses(&["0,12,3,0"; 64].join(","), "16x16");
    refuses("puzzle,solution\n1004041001034002,1234341221434321\n", "4x4");
    refuses("1 . . 4\n. 4 1 .\n. 1 . 3\n4 . . 2\n", "4x4");
    refuses(&"1.A..G.4...C..9.".repeat(16), "16x16");
    refuses(&"1 0 12 0 0 16 0 4 0 0 0 13 0 0 9 0\n".repeat(16), "16x16");
    refuses("quizzes,solutions\n4.3E+78,8.64371E+80\n4.01E+79,3.4E+80\n", "spreadsheet");
    refuses("a,b\n4.3E+78,<s1>\n", "spreadsheet");
    refuses("<?xml version=\"1.0\"?>\n<game data=\"<z1>\"/>\n", "XML");
    refuses("Dear reader,\nthere is no puzzle in this letter.\n", "nothing like a puzzle");
    let stripped = read(&format!("a,b\n{},<s1>\n", fill("<z1>").trim_start_matches('0')));
    assert!(stripped.cause(0).contains("leading zeros"));
}

#[test]
fn a_long_run_of_comments_or_bad_lines_is_passed() {
    check(&("# a comment that is long enough to pass the head quickly\n".repeat(80_000) + "<p1>\n"), "p1");
    let text = fill("7,<b1>\n").repeat(2000) + &fill("8,<p2>\n");
    let records = read_with(text, &ReadOptions::default()).unwrap().records;
    assert_eq!((records.len(), records[2000].puzzle.clone()), (2001, Ok(puzzle(2).parse().unwrap())));
}

#[test]
fn short_lines_make_no_large_chunk() {
    let text = fill("<p1>\n") + &"x\n".repeat(100_000);
    let mut input = stream(text.as_bytes(), usize::MAX, &ReadOptions::default()).unwrap();
    let (mut chunk, mut records) = (Chunk::default(), Records::default());
    let mut longest = 0;
    while input.next_chunk(1000, &mut chunk).unwrap() && chunk.parse(&mut records).is_ok() {
        longest = records.len().max(longest);
    }
    assert!((1000..1100).contains(&longest));
}

#[test]
fn a_line_over_the_limit_is_one_record_unless_it_is_the_first() {
    let long = "7".repeat(5 * MAX_LINE);
    check(&format!("<p1>\n{long}\n<p2>\n"), "p1 ! p2");
    refuses(&format!("{long}\n<p1>\n"), "input:1: the line is longer than 1 MiB");
    let padded = |len: usize| format!("<p1>\n<p2> {}\n<p3>\n", "z".repeat(len - 82));
    check(&padded(MAX_LINE), "p1 p2 p3");
    check(&padded(MAX_LINE + 1), "p1 ! p3");
}

#[test]
fn a_rule_counts_if_its_flag_is_on() {
    for on in ["1", "TRUE", "yes"] {
        refuses(&format!("puzzle,diagonal\n<p1>,0\n<p2>,{on}\n"), "holds rules");
    }
    for off in ["0", "FALSE", "no", ""] {
        check(&format!("puzzle,diagonal\n<p1>,{off}\n"), "p1");
    }
}

#[test]
fn encodings_may_be_spelled_as_in_python() {
    let named = |label: &str| label.parse::<crate::read::Encoding>().unwrap();
    for (python, label) in [("latin-1", "latin1"), ("utf-8-sig", "utf-8"), ("UTF_16_BE", "utf-16be")] {
        assert_eq!(named(python), named(label));
    }
}
