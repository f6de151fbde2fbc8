use super::*;

/// The nine rows of a puzzle.
pub(super) fn rows(seed: usize) -> Vec<String> {
    (0..9).map(|row| puzzle(seed)[9 * row..][..9].to_owned()).collect()
}

/// A way to draw grids: what stands above one, between its bands and below it, and how a row looks.
struct Style {
    above: &'static str,
    between: &'static str,
    below: &'static str,
    row: fn(&str) -> String,
}

fn triads(row: &str, separator: &str) -> String {
    [&row[..3], &row[3..6], &row[6..]].join(separator)
}

const STYLES: [Style; 10] = [
    Style { above: "", between: "", below: "\n", row: str::to_owned },
    Style { above: "Grid 01\n", between: "", below: "", row: |row| row.replace('.', "0") },
    Style { above: "", between: "\n", below: "\n", row: |row| triads(row, " ") },
    Style { above: "", between: "-----------\n", below: "\n", row: |row| triads(row, "|").replace('.', "X") },
    Style { above: "", between: "---+---+---\n", below: "\n", row: |row| triads(row, "|").replace('.', "-") },
    Style { above: "", between: "", below: "\n", row: |row| spread(row, ",").replace('.', "") },
    Style {
        above: "",
        between: "",
        below: "\n",
        row: |row| format!("[{}]", spread(row, ", ").replace('.', "0")),
    },
    Style {
        above: "",
        between: "",
        below: "\n",
        row: |row| format!("| {} |", spread(row, " | ").replace('.', " ")),
    },
    Style {
        above: "+---+---+---+\n",
        between: "+---+---+---+\n",
        below: "",
        row: |row| format!("|{}|", triads(row, "|")),
    },
    Style {
        above: "┌───┬───┬───┐\n",
        between: "├───┼───┼───┤\n",
        below: "└───┴───┴───┘\n",
        row: |row| format!("│{}│", triads(row, "│")),
    },
];

impl Style {
    /// Draws a puzzle, with `change` applied to the line of one row.
    fn draw_changed(&self, seed: usize, changed: usize, change: fn(String) -> String) -> String {
        let line = |(at, row): (usize, &String)| {
            let line = (self.row)(row) + "\n";
            (if at == changed { change(line) } else { line })
                + if at == 2 || at == 5 { self.between } else { "" }
        };
        [self.above, &rows(seed).iter().enumerate().map(line).collect::<String>(), self.below].concat()
    }

    fn draw(&self, seed: usize) -> String {
        self.draw_changed(seed, 0, |line| line)
    }
}

#[test]
fn every_style_is_read_and_written_back() {
    for style in &STYLES {
        let text = style.draw(1) + &style.draw(2);
        check(&text, "p1 p2");
        check(text.replace('\n', "\r\n").trim_end(), "p1 p2");
        let texts: Vec<u8> = read(&text).records.into_iter().rev().flat_map(|record| record.text).collect();
        check(&String::from_utf8(texts).unwrap(), "p2 p1");
    }
    assert_eq!(read(&(STYLES[1].draw(1) + &STYLES[1].draw(2))).lines(), [2, 12]);
}

#[test]
fn a_bad_or_missing_row_spoils_one_grid() {
    let changes: [fn(String) -> String; 5] = [
        |_| String::new(),
        |line| line.repeat(2),
        |line| format!("77{line}"),
        |line| line.replacen(|cell| matches!(cell, '1'..='9'), "?", 1),
        |_| "garbage\n".to_owned(),
    ];
    for style in &STYLES {
        for change in changes {
            for row in 0..9 {
                let bad = style.draw_changed(4, row, change);
                check(
                    &[&bad, &style.draw(1), &bad, &style.draw(2), &bad].map(String::as_str).concat(),
                    "! p1 ! p2 !",
                );
            }
        }
    }
}

#[test]
fn grids_with_nothing_between_them_find_their_step_again() {
    let [one, two, three] = [1, 2, 3].map(|seed| rows(seed).join("\n") + "\n");
    check(&[&one[..], &two, &three].concat(), "p1 p2 p3");
    check(&[&one[..], &two[10..], &three, &one].concat(), "p1 ! p3 p1");
}

/// The rows of some puzzles that look like real ones, and the puzzles.
fn real_rows() -> (Vec<String>, Vec<AnyGrid>) {
    let puzzles: Vec<AnyGrid> =
        include_str!("puzzles.txt").lines().map(|line| line.parse().unwrap()).collect();
    let cells: String = puzzles.iter().map(AnyGrid::to_string).collect();
    ((0..9 * puzzles.len()).map(|row| format!("{}\n", &cells[9 * row..][..9])).collect(), puzzles)
}

fn grids_in(rows: &[String]) -> Vec<Option<AnyGrid>> {
    let input = stream(rows.concat().as_bytes(), usize::MAX, &ReadOptions::default()).unwrap();
    drain(input, 5, Wanted::default()).unwrap().records.into_iter().map(|record| record.puzzle.ok()).collect()
}

#[test]
fn a_stray_empty_line_in_a_run_changes_nothing() {
    let (rows, puzzles) = real_rows();
    for at in 0..rows.len() {
        let mut rows = rows.clone();
        rows.insert(at, "\n".to_owned());
        assert!(grids_in(&rows).into_iter().eq(puzzles.iter().copied().map(Some)), "before row {at}");
    }
}

#[test]
fn a_missing_or_extra_row_in_a_run_makes_no_false_puzzle() {
    let (rows, puzzles) = real_rows();
    for (at, copies) in (0..rows.len()).flat_map(|at| [(at, 0), (at, 2)]) {
        let changed = [&rows[..at], &vec![rows[at].clone(); copies], &rows[at + 1..]].concat();
        let grids = grids_in(&changed);
        assert!(grids.len() == puzzles.len() || (copies == 2 && at >= rows.len() - 9), "row {at} x {copies}");
        assert!(
            grids.iter().zip(&puzzles).all(|(grid, puzzle)| grid.is_none_or(|grid| grid == *puzzle)),
            "row {at} x {copies}"
        );
        assert!((1..=8).contains(&grids.iter().filter(|grid| grid.is_none()).count()), "row {at} x {copies}");
    }
}

#[test]
fn bands_may_be_marked_where_grids_are_not() {
    for style in [&STYLES[2], &STYLES[3]] {
        let style = Style { below: "", ..*style };
        let [one, two] = [1, 2].map(|seed| style.draw(seed));
        check(&[&one[..], &two, &one, &two].concat(), "p1 p2 p1 p2");
        for (row, expected) in [(0, "! ! p2 p1"), (4, "p1 ! p2 p1"), (8, "p1 ! ! p1")] {
            check(&[&one[..], &style.draw_changed(3, row, |_| String::new()), &two, &one].concat(), expected);
        }
    }
}

#[test]
fn a_missing_band_spoils_one_grid() {
    let [one, two, three] = [1, 2, 3].map(|seed| STYLES[2].draw(seed));
    check(&[&one[..], &two[37..], &three, &one].concat(), "p1 ! p3 p1");
}

#[test]
fn a_row_of_dashes_is_blank_where_dashes_are_blanks() {
    let mut rows = rows(1);
    rows[4] = ".........".to_owned();
    check(&rows.join("\n").replace('.', "-"), &rows.concat());
}

#[test]
fn only_the_puzzle_section_is_read() {
    let [one, two] = [1, 2].map(|seed| rows(seed).join("\n"));
    check(&format!("#A me\n[Puzzle]\n{one}\n[State]\n{two}\n[PencilMarks]\n,29,,,,,,,\n").repeat(2), "p1 p1");
}

#[test]
fn status_words_lone_titles_and_lines_are_records() {
    let grid = STYLES[0].draw(1);
    check(&format!("conflict\n\n{grid}malformed\n\nmultiple\n\n<p2>\n{grid}"), "! p1 ! ! p2 p1");
    check(&format!("2031-05-06\n{grid}07.05.2031\n{grid}"), "p1 p1");
    check(&format!("Grid 1\n{grid}Grid 2\nGrid 3\n{grid}"), "p1 ! p1");
}

#[test]
fn a_grid_titled_as_the_solution_belongs_to_the_puzzle_above() {
    let [one, two] = [1, 2].map(|seed| STYLES[0].draw(seed));
    let solved =
        |seed| (0..9).map(|row| format!("{}\n", &solution(seed)[9 * row..][..9])).collect::<String>();
    let text =
        format!("Puzzle:\n{one}Solution:\n{}Puzzle:\n{two}Puzzle:\n{two}Solution:\n{}", solved(1), solved(2));
    check(&text, "p1+s1 p2+- p2+s2");
    check(&format!("{text}Solution:\n{}", solved(3)), "p1+s1 p2+- p2+s2 -+s3");
    check_with(&text, &ReadOptions { answers: true, ..ReadOptions::default() }, "s1 - s2");
    let texts: Vec<u8> = read(&text).records.into_iter().rev().flat_map(|record| record.text).collect();
    check(&String::from_utf8(texts).unwrap(), "p2+s2 p2+- p1+s1");

    check(&format!("Solution 1\n{}Solution 2\n{}", solved(1), solved(2)), "s1 s2");
    check(&format!("{one}Solution count: 1\n{two}"), "p1 p2");
}
