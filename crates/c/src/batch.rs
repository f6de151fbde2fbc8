//! Solving, counting and rating a batch.

use crate::error::{Failure, LanedokuError, bad_argument, guarded};
use crate::grids::{Array, Puzzles, text};
use crate::words::{GRADES, LanedokuGrade, LanedokuStatus};
use lanedoku::{Batch, Rating, Status};
use std::ffi::c_char;
use std::iter;

/// As on the command line.
const MOST_THREADS: u32 = 4096;

pub(crate) fn batch(threads: u32) -> Result<Batch, Failure> {
    if threads > MOST_THREADS {
        return Err(bad_argument(format!("threads is {threads}, but may be at most {MOST_THREADS}")));
    }
    Ok(Batch::new().threads(threads as usize))
}

/// Finds a solution of each puzzle. With `unique`, also proves that it has no other.
///
/// A puzzle that fails gets 81 blanks. `solutions` has the same stride, and may be `puzzles` itself.
///
/// # Safety
/// `puzzles` and `solutions` have room for `n` grids, and `statuses` for `n` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanedoku_solve(
    puzzles: *const c_char,
    n: usize,
    stride: usize,
    unique: bool,
    threads: u32,
    solutions: *mut c_char,
    statuses: *mut LanedokuStatus,
) -> LanedokuError {
    guarded(|| {
        // SAFETY: the caller's promise.
        let (puzzles, solutions, statuses) = unsafe {
            (
                Array::new("puzzles", puzzles.cast(), n, stride)?,
                Array::new("solutions", solutions.cast(), n, stride)?,
                Array::new("statuses", statuses, n, 1)?,
            )
        };
        let (batch, Puzzles { grids, malformed }) = (batch(threads)?, Puzzles::parse(&puzzles)?);
        let solved = if unique { batch.solve_unique(&grids) } else { batch.solve(&grids) }?;
        solutions.write(solved.grids.iter().map(text));
        statuses.write(solved.statuses.into_iter().zip(&malformed).map(LanedokuStatus::of));
        Ok(())
    })
}

/// Counts each puzzle's solutions, up to `limit`; 0 is no limit. Only a malformed puzzle fails, with a count of 0.
///
/// # Safety
/// `puzzles` holds `n` grids, and `counts` and `statuses` have room for `n` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanedoku_count(
    puzzles: *const c_char,
    n: usize,
    stride: usize,
    limit: u64,
    threads: u32,
    counts: *mut u64,
    statuses: *mut LanedokuStatus,
) -> LanedokuError {
    guarded(|| {
        // SAFETY: the caller's promise.
        let (puzzles, counts, statuses) = unsafe {
            (
                Array::new("puzzles", puzzles.cast(), n, stride)?,
                Array::new("counts", counts, n, size_of::<u64>())?,
                Array::new("statuses", statuses, n, 1)?,
            )
        };
        let (batch, Puzzles { grids, malformed }) = (batch(threads)?, Puzzles::parse(&puzzles)?);
        counts.write(batch.count_up_to(&grids, limit)?.counts.into_iter());
        statuses.write(iter::repeat(Status::Ok).zip(&malformed).map(LanedokuStatus::of));
        Ok(())
    })
}

/// How hard a puzzle is.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LanedokuRating {
    pub grade: LanedokuGrade,
    /// Sudoku Explainer's rating in tenths; 45 means 4.5 or more.
    pub tenths: u8,
    /// How deeply trials must be nested if singles are the only technique; 3 means 3 or more.
    pub depth: u8,
}

impl LanedokuRating {
    const NONE: LanedokuRating = LanedokuRating { grade: LanedokuGrade::Easy, tenths: 0, depth: 0 };

    fn of(rating: Rating) -> LanedokuRating {
        let (_, grade, _) =
            *GRADES.iter().find(|(grade, ..)| *grade == rating.grade()).expect("all are listed");
        LanedokuRating { grade, tenths: rating.tenths(), depth: rating.depth() }
    }
}

/// Rates each puzzle that has exactly one solution. The rating of any other is all zeros.
///
/// # Safety
/// `puzzles` holds `n` grids, and `ratings` and `statuses` have room for `n` values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanedoku_rate(
    puzzles: *const c_char,
    n: usize,
    stride: usize,
    threads: u32,
    ratings: *mut LanedokuRating,
    statuses: *mut LanedokuStatus,
) -> LanedokuError {
    guarded(|| {
        // SAFETY: the caller's promise.
        let (puzzles, ratings, statuses) = unsafe {
            (
                Array::new("puzzles", puzzles.cast(), n, stride)?,
                Array::new("ratings", ratings, n, size_of::<LanedokuRating>())?,
                Array::new("statuses", statuses, n, 1)?,
            )
        };
        let (batch, Puzzles { grids, malformed }) = (batch(threads)?, Puzzles::parse(&puzzles)?);
        let rated = batch.rate(&grids)?;
        ratings.write(rated.iter().map(|rating| rating.map_or(LanedokuRating::NONE, LanedokuRating::of)));
        let verdicts = rated.iter().map(|rating| rating.err().unwrap_or(Status::Ok));
        statuses.write(verdicts.zip(&malformed).map(LanedokuStatus::of));
        Ok(())
    })
}
