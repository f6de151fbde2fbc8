//! One puzzle at a time.

use crate::error::{bad_argument, guarded};
use crate::grids::{Text, parse, text};
use lanedoku::{AnyGrid, Batch, Error, Grid, Kind};
use std::ffi::c_char;

unsafe extern "C" {
    fn strnlen(string: *const c_char, most: usize) -> usize;
}

/// Searches one puzzle on the calling thread, and returns the solutions found, up to `limit`: 1 finds a
/// solution, and 2 also proves that there is no other. This is the signature of tdoku's benchmark.
///
/// As in tdoku, `puzzle` may be pencilmarks: 729 characters, nine for each cell, with `.` for a digit that it cannot take.
/// Their guesses are not counted.
///
/// `solution` gets the first solution if there is one, and `guesses` the number of guesses. Either may be
/// NULL. `configuration` is ignored. A puzzle that is NULL or not 81 cells gives 0, and sets
/// `lanedoku_last_error`.
///
/// # Safety
/// `puzzle` ends in a NUL, or has 729 characters, or has 81 that could not be the start of pencilmarks. `solution` has
/// room for 81.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanedoku_solve_one(
    puzzle: *const c_char,
    limit: usize,
    configuration: u32,
    solution: *mut c_char,
    guesses: *mut usize,
) -> usize {
    let _ = configuration;
    let (mut count, mut guessed) = (0, 0);
    guarded(|| {
        // SAFETY: the caller's promise; `strnlen` keeps us from reading past the end of a short string.
        let given =
            unsafe { (!puzzle.is_null() && strnlen(puzzle, 81) == 81).then(|| &*puzzle.cast::<Text>()) };
        let grid = given.and_then(parse).ok_or_else(|| bad_argument("puzzle is not 81 cells".into()))?;
        // SAFETY: the caller's promise. Nothing after the 81st character is read unless those look like pencilmarks.
        let marks = unsafe {
            let are_marks = given.is_some_and(|start| are_pencilmarks(start)) && strnlen(puzzle, 729) == 729;
            are_marks.then(|| &*puzzle.cast::<[u8; 729]>()).filter(|all| are_pencilmarks(*all))
        };
        let first;
        (count, guessed, first) = match marks {
            Some(marks) => solve_pencilmarks(marks, limit as u64)?,
            None => {
                let found = lanedoku::solve_up_to(&grid, limit as u64);
                (found.count as usize, found.guesses as usize, found.solution)
            }
        };
        if let Some(first) = first.as_ref().filter(|_| !solution.is_null()) {
            // SAFETY: the caller's promise.
            unsafe { solution.cast::<Text>().write(text(first)) };
        }
        Ok(())
    });
    if !guesses.is_null() {
        // SAFETY: the caller's promise.
        unsafe { guesses.write_unaligned(guessed) };
    }
    count
}

/// Whether each character is a blank, or the digit that its place stands for.
fn are_pencilmarks(text: &[u8]) -> bool {
    text.iter().zip((b'1'..=b'9').cycle()).all(|(&mark, digit)| [b'.', b'0', digit].contains(&mark))
}

/// The solutions up to `limit`, the guesses, and the first solution.
fn solve_pencilmarks(marks: &[u8; 729], limit: u64) -> Result<(usize, usize, Option<Grid>), Error> {
    let candidates = |cell: &[u8]| cell.iter().rfold(0, |all, &mark| all << 1 | u16::from(mark > b'0'));
    let puzzle = [AnyGrid::from_cells(Kind::Pencilmarks, &Vec::from_iter(marks.chunks(9).map(candidates)))];
    let batch = Batch::new().threads(1).any_kind();
    let solved = (limit > 0).then(|| batch.solve(&puzzle)).transpose()?;
    let first = solved.and_then(|solved| solved.iter().flatten().next()?.to_grid());
    let found = u64::from(first.is_some());
    let count = if found == 1 && limit > 1 { batch.count_up_to(&puzzle, limit)?.counts[0] } else { found };
    Ok((count as usize, 0, first))
}
