//! Every layout, blank and option holds for every size, and for pencilmarks.

use super::damage::LAYOUTS;
use super::*;
use crate::read::find_answer;

const fn sized(size: Size, symbols: Symbols) -> Notation {
    Notation::new(Kind::Clues(size), symbols)
}

pub(super) const NOTATIONS: [Notation; 9] = [
    sized(Size::NINE, Symbols::DigitsAndLetters),
    sized(Size::FOUR, Symbols::DigitsAndLetters),
    sized(Size::SIX, Symbols::DigitsAndLetters),
    sized(Size::EIGHT.turned(), Symbols::DigitsAndLetters),
    sized(Size::TWELVE, Symbols::DigitsAndLetters),
    sized(Size::SIXTEEN, Symbols::Hex),
    sized(Size::SIXTEEN, Symbols::Letters),
    sized(Size::SIXTEEN, Symbols::Numbers),
    Notation::new(Kind::Pencilmarks, Symbols::DigitsAndLetters),
];

/// Whether such puzzles can be written so: a cell of several characters needs separators, and a letter quotes in JSON.
pub(super) fn fits(notation: Notation, [_, record, _]: &[&str; 3]) -> bool {
    let has_letters = notation.kind().size().side() > 9 && !notation.has_words();
    let is_among_words = ["{p} ", "{z} ", "{p}:"].iter().any(|grid| record.contains(grid));
    !(has_letters && record.starts_with("[{z") || notation.symbols() == Symbols::Numbers && is_among_words)
}

/// Fills in a record of [`LAYOUTS`]: `{p}` is the puzzle, `{z}` has zeros for blanks, and `{s}` is the solution.
pub(super) fn write(
    notation: Notation,
    record: &str,
    number: usize,
    [puzzle, solution]: &[AnyGrid; 2],
) -> String {
    let size = notation.kind().size();
    let columns: Vec<_> = (1..=size.side()).map(|column| column.to_string()).collect();
    let mut text = record.replace("{n}", &(number + 1).to_string()).replace("{columns}", &columns.join(","));
    for (name, grid, blank) in [("p", puzzle, b'.'), ("z", puzzle, b'0'), ("s", solution, b'.')] {
        let mut line = Vec::new();
        notation.write(grid, blank, &mut line);
        let line = String::from_utf8(line).unwrap();
        let cells: Vec<String> = match grid.kind() {
            Kind::Pencilmarks => (0..81).map(|cell| line[9 * cell..][..9].replace(['.', '0'], "")).collect(),
            _ if line.contains(' ') => line.split(' ').map(String::from).collect(),
            _ => line.chars().map(String::from).collect(),
        };
        let rows = |row: &dyn Fn(usize, &[String]) -> String| {
            cells.chunks(size.side()).enumerate().map(|(at, cells)| row(at + 1, cells)).collect::<String>()
        };
        let boxes = |row: &[String], inner: &str, outer: &str| {
            row.chunks(size.box_columns()).map(|cells| cells.join(inner)).collect::<Vec<_>>().join(outer)
        };
        let (touching, border) = (if notation.has_words() { " " } else { "" }, "+-------+-------+\n");
        let ends_band = |row: usize| row.is_multiple_of(size.box_rows());
        let rule = |row: usize| if ends_band(row) && row < size.side() { "\n---+---+---\n" } else { "\n" };
        let wrapped: Vec<_> = cells.chunks(37).map(|cells| cells.join(" ")).collect();
        let forms = [
            ("", line.clone()),
            (":commas", cells.join(",")),
            (":spaces", cells.join(" ")),
            (":numpy", format!("[{}]", wrapped.join("\n "))),
            (":rows", rows(&|_, row| row.join(touching) + "\n")),
            (":csv", rows(&|_, row| row.join(",").replace('.', "") + "\n")),
            (":labelled", rows(&|at, row| format!("{at},{}\n", row.join(",").replace('.', "")))),
            (":ruled", rows(&|at, row| boxes(row, touching, "|") + rule(at))),
            (
                ":boxed",
                border.to_owned()
                    + &rows(&|at, row| {
                        format!("| {} |\n{}", boxes(row, " ", " | "), if ends_band(at) { border } else { "" })
                    }),
            ),
        ];
        for (form, written) in forms {
            text = text.replace(&format!("{{{name}{form}}}"), &written);
        }
    }
    text
}

#[test]
fn every_layout_is_read_at_every_kind() {
    let mut failures = Vec::new();
    for notation in NOTATIONS {
        let grids = generated(notation.kind(), 3);
        for layout @ [opening, record, closing] in LAYOUTS.iter().filter(|layout| fits(notation, layout)) {
            let (pairs, extract) = (opening.starts_with('+'), opening.starts_with('?'));
            let options = ReadOptions { pairs, extract, any_kind: true, ..wanting(true, true, true) };
            let records: String =
                grids.iter().enumerate().map(|(at, pair)| write(notation, record, at, pair)).collect();
            let text = [opening.trim_start_matches(['+', '?']), &records, closing].concat();
            let read = read_with(&text, &options).map(|contents| {
                let records = contents.records.into_iter().take(3);
                records.map(|record| (record.puzzle, record.solution)).collect::<Vec<_>>()
            });
            let expected =
                grids.iter().map(|pair| (Ok(pair[0]), record.contains("{s").then_some(Ok(pair[1]))));
            if read != Ok(expected.collect()) {
                failures.push(format!("{notation:?} {layout:?}: {:.300}", format!("{read:?}")));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_blank_is_read_at_every_size() {
    for notation in NOTATIONS.into_iter().filter(|notation| notation.kind() != Kind::Pencilmarks) {
        let grids = generated(notation.kind(), 2);
        let forms = [("{p}\n", &["_", "*", "x", "?"][..]), ("{p:commas}\n", &["", "-1", "None", "NaN"])];
        for (record, blank) in
            forms.into_iter().flat_map(|(record, blanks)| blanks.iter().map(move |it| (record, it)))
        {
            let text: String =
                grids.iter().map(|pair| write(notation, record, 0, pair).replace('.', blank)).collect();
            let read = read_with(&text, &ReadOptions { any_kind: true, ..ReadOptions::default() });
            let puzzles = read.map(|read| read.records.into_iter().map(|record| record.puzzle).collect());
            assert_eq!(puzzles, Ok(vec![Ok(grids[0][0]), Ok(grids[1][0])]), "{text}");
        }
    }
}

#[test]
fn an_answer_is_found_however_it_is_set_out() {
    for notation in NOTATIONS.map(Notation::of_solutions) {
        let pair = generated(notation.kind(), 1)[0];
        let numbers = Notation::new(notation.kind(), Symbols::Numbers);
        for (writer, reply) in [notation, numbers].into_iter().flat_map(|writer| {
            [
                "The puzzle {p} has the solution {s}.",
                "Step 2: <answer>[{s:commas}]</answer> 3 checks pass",
                "So we get\n{s:boxed}\nwhich keeps the clues of\n{p:rows}",
                "\\boxed{{s}} and not\n{p:ruled}",
            ]
            .map(|reply| (writer, reply))
        }) {
            let reply = write(writer, reply, 0, &pair);
            assert_eq!(find_answer(notation, reply.as_bytes()), Some(pair[1]), "{reply}");
        }
    }
    let four = NOTATIONS[1];
    for reply in [
        "The 4x4 puzzle 1... ..2. .3.. ...4 has the solution 1243342143122134.",
        "[[1,2,4,3],[3,4,2,1],[4,3,1,2],[2,1,3,4]]",
        "Row 1: 1 2 4 3\nRow 2: 3 4 2 1\nRow 3: 4 3 1 2\nRow 4: 2 1 3 4.",
        "| 1 | 2 | 4 | 3 |\n|---|---|---|---|\n| 3 | 4 | 2 | 1 |\n| 4 | 3 | 1 | 2 |\n| 2 | 1 | 3 | 4 |",
        "<table><tr><td>1<td>2<td>4<td>3<tr><td>3<td>4<td>2<td>1<tr><td>4<td>3<td>1<td>2<tr><td>2<td>1<td>3<td>4</table>",
    ] {
        assert_eq!(find_answer(four, reply.as_bytes()), "1243342143122134".parse().ok(), "{reply}");
    }
    assert_eq!(find_answer(four, b"1 2 4 3\n3 4 2 1\n4 3 1 2\n2 1 3, or so"), None);
}

/// The puzzles and solutions of a text of any kind.
fn pairs_in(text: &str, options: ReadOptions) -> Vec<(AnyGrid, Option<AnyGrid>)> {
    let options = ReadOptions { any_kind: true, wanted: wanting(true, false, false).wanted, ..options };
    let records = read_with(text, &options).unwrap().records.into_iter();
    records.map(|record| (record.puzzle.unwrap(), record.solution.map(Result::unwrap))).collect()
}

#[test]
fn solutions_under_their_puzzles_are_paired_in_every_kind() {
    for notation in NOTATIONS {
        let grids = generated(notation.kind(), 3);
        let text: String = grids.iter().map(|pair| write(notation, "{p}\n{s}\n", 0, pair)).collect();
        let expected: Vec<_> = grids.iter().map(|pair| (pair[0], Some(pair[1]))).collect();
        for (extract, pairs) in [(false, false), (true, false), (true, true)] {
            let read = pairs_in(&text, ReadOptions { extract, pairs, ..ReadOptions::default() });
            assert_eq!(read, expected, "{notation:?} {extract} {pairs}");
        }
    }
}

#[test]
fn headings_and_placed_digits_are_read_at_every_size() {
    for &notation in &NOTATIONS[..6] {
        let (grids, side) = (generated(notation.kind(), 4), notation.kind().size().side());
        let expected: Vec<_> = grids.iter().map(|pair| (pair[0], None)).collect();
        let lines = || grids.iter().map(|pair| write(notation, "{p}", 0, pair));
        let names: String = (1..=side).map(|column| format!("| C{column} ")).collect();
        for heading in ["No. 1231", "ID: 10010", &names] {
            let drawn = |line: String| {
                let rows = (0..side).map(|row| spread(&line[side * row..][..side], " ") + "\n");
                format!("{heading}\n{}\n", rows.collect::<String>())
            };
            let text: String = lines().map(drawn).collect();
            for extract in [false, true] {
                assert_eq!(
                    pairs_in(&text, ReadOptions { extract, ..ReadOptions::default() }),
                    expected,
                    "{text}"
                );
            }
        }
        let placed: String = lines().map(|line| line.replace('1', "+1") + "\n").collect();
        assert_eq!(pairs_in(&placed, ReadOptions::default()), expected, "{placed}");
    }
}

#[test]
fn no_small_grid_is_cut_from_the_rows_of_a_larger_one() {
    let text = "9 . 2 . . 5 7\n8 . . . 2 6 5\n7 4 . . 1 9 6\n6 4 . . . 8 9\n";
    let stated = lanedoku_core::any_grid::Stated { size: Some(Size::FOUR), ..Default::default() };
    let options = ReadOptions { extract: true, any_kind: true, stated, ..ReadOptions::default() };
    assert!(!read_with(text, &options).is_ok_and(|contents| !contents.records.is_empty()));
}

type Drawing<'a> = &'a dyn Fn(&AnyGrid) -> String;

/// A line for each row of a grid, with `cell` for each digit.
fn table_of(grid: &AnyGrid, cell: impl Fn(u8) -> String, separator: &str, line: &str) -> String {
    let row =
        |digits: &[u8]| line.replace('@', &Vec::from_iter(digits.iter().map(|&it| cell(it))).join(separator));
    grid.cells().chunks(grid.size().side()).map(row).collect()
}

#[test]
fn the_tables_of_spreadsheets_and_models_read_at_every_size() {
    for size in [Size::FOUR, Size::SIX, Size::NINE, Size::SIXTEEN] {
        let (pairs, side) = (generated(Kind::Clues(size), 3), size.side());
        let or_empty = |style: &'static str| {
            move |it: u8| if it == 0 { " ".into() } else { style.replace('@', &it.to_string()) }
        };
        let numbers = |grid: &AnyGrid| table_of(grid, |it| it.to_string(), ",", "@\n");
        let numbering = Vec::from_iter((0..side).map(|it| it.to_string())).join(",");
        let layouts: [(bool, Drawing); 8] = [
            (false, &|grid| numbers(grid) + &",".repeat(side - 1) + "\n"),
            (false, &|grid| format!("{numbering}\n{}\n", numbers(grid))),
            (false, &|grid| {
                let rows = table_of(grid, |it| it.to_string(), " | ", "| @ |\n");
                format!("{}|\n{}|\n{rows}\n", "|   ".repeat(side), "|---".repeat(side))
            }),
            (false, &|grid| table_of(grid, |it| format!("{it}."), " ", " [@]\n") + "\n"),
            (false, &|grid| {
                let cell = |&it: &u8| format!(" {:>1$}", or_empty("@")(it), 1 + side / 10);
                let in_box = |digits: &[u8]| digits.iter().map(cell).collect::<String>() + " |";
                let row = |digits: &[u8]| {
                    format!("|{}\n", String::from_iter(digits.chunks(size.box_columns()).map(in_box)))
                };
                grid.cells().chunks(side).map(row).collect::<String>() + "\n"
            }),
            (true, &|grid| "Some words.\n".repeat(150) + &numbers(grid)),
            (true, &|grid| {
                "A table:\n".to_owned()
                    + &table_of(grid, or_empty(r"\color{blue}{\mathbf{@}}"), " & ", "@ \\\\ \\hline\n")
            }),
            (true, &|grid| {
                let cell = |it| {
                    format!(
                        r#"<td><input aria-hidden=false value="{}"><input type="hidden" value=1></td>"#,
                        or_empty("@")(it)
                    )
                };
                format!("<table>{}</table>\n", table_of(grid, cell, "\n", "<tr>@</tr>\n"))
            }),
        ];
        for (extract, layout) in layouts {
            let text: String = pairs.iter().map(|[puzzle, _]| layout(puzzle)).collect();
            let contents =
                read_with(&text, &ReadOptions { extract, any_kind: true, ..ReadOptions::default() });
            let expected = pairs.iter().map(|&[puzzle, _]| Ok(puzzle)).collect();
            assert_eq!(
                contents.map(|it| Vec::from_iter(it.records.into_iter().map(|record| record.puzzle))),
                Ok(expected),
                "{text}"
            );
        }
        let ([_, solution], sorted) =
            (pairs[0], Vec::from_iter((1..=side).map(|it| it.to_string())).join(","));
        let reply =
            format!("{}So each row has every digit:\n{}", numbers(&solution), (sorted + "\n").repeat(side));
        let notation = Notation::new(Kind::Clues(size), Default::default());
        assert_eq!(find_answer(notation, reply.as_bytes()), Some(solution));
    }
}

#[test]
fn a_number_is_no_small_puzzle_beside_a_real_one() {
    let [puzzle, _] = generated(Kind::Clues(Size::SIX), 1)[0];
    let options = ReadOptions { any_kind: true, ..ReadOptions::default() };
    let contents = read_with(format!("0.33333333333333,{puzzle}\n"), &options);
    assert_eq!(
        contents.map(|it| Vec::from_iter(it.records.into_iter().map(|record| record.puzzle))),
        Ok(vec![Ok(puzzle)])
    );
}

#[test]
fn a_date_or_a_rule_above_the_rows_is_no_small_puzzle() {
    let options = ReadOptions { any_kind: true, ..ReadOptions::default() };
    for text in [
        "Exported 2024-01-05 12:30,\nid,puzzle\n0,2..1.3....4.....\n",
        "id | puzzle\n----+--------\n0 | 2..1.3....4.....\n",
    ] {
        assert_eq!(read_with(text, &options).unwrap().lines(), [3]);
    }
}

#[test]
fn solved_grids_with_spaces_are_no_pencilmarks() {
    let [_, solution] = generated(Kind::default(), 1)[0];
    let text = table_of(&solution, |it| it.to_string(), " ", "@\n");
    for extract in [false, true] {
        let contents = read_with(&text, &ReadOptions { extract, any_kind: true, ..ReadOptions::default() });
        assert_eq!(contents.unwrap().records[0].puzzle, Ok(solution));
    }
    // Its first row is not taken for the numbers of the columns, in order to make room for a row too many.
    check(&format!("1 2 3 4 5 6 7 8 9\n{text}"), "!");
}
