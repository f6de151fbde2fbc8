//! Grids with known answers, and plain rules to judge others by.

/// Rated `easy 1.2 0`. Like [`HARD`], it is minimal.
pub const EASY: &str = ".2.7.....18........3..8.9..8...24.....1..........6.5815.4..3.6..628...3......2.1.";
pub const EASY_SOLVED: &str =
    "925736148186459273437281956853124697671598324249367581514973862762815439398642715";
/// Rated `hard 3.0 1`.
pub const HARD: &str = "...9..2.8..9.835......14...3....5.7..54.3..........6....6.......28.9......542.91.";
pub const HARD_SOLVED: &str =
    "513976248479283561862514793391865472654732189287149635946351827128697354735428916";

/// Puts grids into a text. `<e>` and `<h>` are puzzles, `<E>` and `<H>` their solutions, and `<e0>` has zeros
/// for blanks. `<t>` and `<T>` are `<e>` and `<E>` transposed.
pub fn fill(template: &str) -> String {
    let padded = |start: &str| format!("{start:.<81}");
    let grids = [
        ("<e>", EASY.into()),
        ("<E>", EASY_SOLVED.into()),
        ("<h>", HARD.into()),
        ("<H>", HARD_SOLVED.into()),
        ("<e0>", EASY.replace('.', "0")),
        ("<t>", transposed(EASY)),
        ("<T>", transposed(EASY_SOLVED)),
        ("<short>", EASY[..80].into()),
        ("<conflict>", padded(".........7......7")),
        ("<unsolvable>", padded("12345678.........9")),
        ("<empty>", padded("")),
        ("<two>", two_ways()),
    ];
    grids.iter().fold(template.into(), |text: String, (mark, grid)| text.replace(mark, grid))
}

/// Good records around one of each failure.
pub const MIXED: &str = "<e>\n<short>\n<conflict>\n<unsolvable>\n<two>\n<h>\n";

/// A solution less a rectangle in two boxes whose two digits may swap, which leaves exactly two solutions.
fn two_ways() -> String {
    let digits = EASY_SOLVED.as_bytes();
    let rectangles = (0..81).flat_map(|a| (a..81).map(move |d| [a, a / 9 * 9 + d % 9, d / 9 * 9 + a % 9, d]));
    let swaps = |&[a, b, c, d]: &[usize; 4]| {
        a != d && a / 27 == d / 27 && digits[a] == digits[d] && digits[b] == digits[c]
    };
    let blanks = rectangles.into_iter().find(swaps).expect("the grid has such a rectangle");
    (0..81).map(|cell| if blanks.contains(&cell) { '.' } else { digits[cell].into() }).collect()
}

pub fn transposed(grid: &str) -> String {
    (0..81).map(|cell| char::from(grid.as_bytes()[cell % 9 * 9 + cell / 9])).collect()
}

/// Nine lines of nine.
pub fn drawn(grid: &str) -> String {
    (0..9).map(|row| format!("{}\n", &grid[9 * row..][..9])).collect()
}

pub fn clues(grid: &str) -> usize {
    grid.bytes().filter(|cell| matches!(cell, b'1'..=b'9')).count()
}

/// A byte for each cell: its digit, or 0, plus `offset`.
pub fn values(grid: &str, offset: u8) -> Vec<u8> {
    grid.bytes().map(|cell| cell.saturating_sub(b'0') + offset).collect()
}

pub fn solves(puzzle: &str, solution: &str) -> bool {
    let digits = solution.as_bytes();
    let are_peers =
        |a: usize, b: usize| a / 9 == b / 9 || a % 9 == b % 9 || (a / 27, a % 9 / 3) == (b / 27, b % 9 / 3);
    (puzzle.len(), solution.len(), clues(solution)) == (81, 81, 81)
        && puzzle.bytes().zip(digits).all(|(clue, &digit)| clue == b'.' || clue == digit)
        && (0..81).all(|a| (0..a).all(|b| !are_peers(a, b) || digits[a] != digits[b]))
}
