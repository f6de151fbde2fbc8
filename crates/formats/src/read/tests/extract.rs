use super::*;
use crate::read::last_grid;

/// Ways to write a grid in free text.
pub(super) fn writings(grid: &str) -> Vec<String> {
    let zeros = grid.replace('.', "0");
    let rows = |grid: &str, row: &dyn Fn(usize, &str) -> String, between: &str| {
        (0..9).map(|at| row(at + 1, &grid[9 * at..][..9])).collect::<Vec<_>>().join(between)
    };
    let lines = |row: &dyn Fn(usize, &str) -> String| rows(grid, row, "\n");
    let table = |row: &str| format!("| {} |", spread(row, " | ").replace('.', " "));
    let boxed = |at: usize, row: &str| {
        let line = format!(
            "| {} | {} | {} |",
            spread(&row[..3], " "),
            spread(&row[3..6], " "),
            spread(&row[6..], " ")
        );
        if at.is_multiple_of(3) { line + "\n+-------+-------+-------+" } else { line }
    };
    let flat = spread(&zeros, " ");
    vec![
        grid.to_owned(),
        format!("It is {grid}."),
        format!("<answer>{grid}</answer>"),
        format!("$\\boxed{{{zeros}}}$"),
        format!("**{grid}**"),
        format!("Is it {zeros}?"),
        format!("https://example.org/play?bd={zeros}&level=3"),
        grid.replace('.', "?"),
        format!("```\n{}\n```", lines(&|_, row| row.to_owned())),
        format!("<answer>{}</answer>", lines(&|_, row| spread(row, " "))),
        rows(grid, &|_, row| row.replace('.', "*"), "\r\n"),
        rows(grid, &|_, row| spread(row, " "), "\\n"),
        rows(grid, &|_, row| row.to_owned(), " / "),
        rows(grid, &|_, row| spread(row, " "), "\n\n"),
        lines(&boxed),
        lines(&boxed).replace('.', " "),
        lines(&boxed).replace('|', "│").replace('-', "─").replace('+', "┼").replace('.', "·"),
        lines(&|at, row| format!("Row {at}: {}", spread(row, ", "))),
        lines(&|at, row| format!("**Row {at}** - {}", spread(row, " "))),
        lines(&|at, row| format!("{at}. {}", spread(row, " "))),
        lines(&|at, row| format!("{at}. {row}")),
        lines(&|_, row| format!("- {}", spread(row, " "))),
        lines(&|_, row| spread(row, ",").replace('.', "")),
        lines(&|_, row| spread(row, " ").replace('5', "**5**")),
        format!("{}\n|{}\n{}", table("123456789"), "---|".repeat(9), lines(&|_, row| table(row))),
        format!(
            "{}\n|{}\n{}",
            table(".ABCDEFGHI"),
            ":-:|".repeat(10),
            lines(&|at, row| format!("| {at} {}", table(row)))
        ),
        format!(
            "{}\n|{}\n{}",
            table(".123456789"),
            "-|".repeat(10),
            lines(&|at, row| format!("| **R{at}** {}", table(row)))
        ),
        format!("[{}]", rows(&zeros, &|_, row| format!("[{}]", spread(row, ", ")), ", ")),
        format!(
            "grid = [\n{},\n]",
            rows(grid, &|_, row| format!("  [{}]", spread(row, ", ").replace('.', "None")), ",\n")
        ),
        format!("[{}]", rows(&zeros, &|_, row| format!("[\n\"{}\"\n]", spread(row, "\",\n\"")), ",\n")),
        format!("array([{}])", rows(&zeros, &|_, row| format!("[{}.]", spread(row, ". ")), "\n ")),
        format!("[{}\n{}\n{}]", &flat[..73], &flat[73..147], &flat[147..]),
        format!(
            "\\begin{{array}}{{|ccc|}}\n\\hline\n{}\n\\end{{array}}",
            rows(grid, &|_, row| spread(row, " & "), " \\\\\n\\hline\n")
        ),
    ]
}

fn last(text: &str) -> Option<String> {
    last_grid(text.as_bytes()).map(|grid| grid.to_string())
}

#[test]
fn the_last_grid_is_found_however_it_is_written() {
    for grid in [puzzle(1), solution(2)] {
        for (earlier, text) in writings(&puzzle(3)).iter().zip(writings(&grid)) {
            assert_eq!(last(&text), Some(grid.clone()), "in {text}");
            let reply = format!(
                "You gave me:\n{earlier}\n\nEach row needs 1, 2, 3, 4, 5, 6, 7, 8, 9. So r1c3 = 4...\nThe answer:\n{text}\n\nThat took 3 steps."
            );
            assert_eq!(last(&reply), Some(grid.clone()), "in {reply}");
        }
    }
}

#[test]
fn a_grid_that_breaks_the_rules_is_found_too() {
    let wrong = "112233445".repeat(9);
    for text in writings(&wrong) {
        assert_eq!(last(&text), Some(wrong.clone()), "in {text}");
    }
}

#[test]
fn what_is_no_whole_grid_is_passed_over() {
    let rows = grids::rows(1);
    let columns: String =
        rows.iter().enumerate().map(|(at, row)| format!("Column {}: {row}\n", at + 1)).collect();
    for text in
        [fill("<b1>"), fill("<s1>7"), "-".repeat(81), rows[1..].join("\n"), rows.join("\nAnd so:\n"), columns]
    {
        assert_eq!(last(&text), None, "in {text}");
        assert_eq!(last(&format!("{}\nCheck:\n{text}", solution(2))), Some(solution(2)), "in {text}");
    }
}
