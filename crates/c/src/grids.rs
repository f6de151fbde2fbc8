//! The caller's arrays, checked as far as C allows, and grids as text.

use crate::error::{Failure, LanedokuError, bad_argument};
use lanedoku::Grid;

/// `len` values of the caller's, `stride` bytes apart. It may be uninitialised or overlap another array, so
/// no Rust reference to it is ever made.
pub(crate) struct Array<T> {
    start: *mut T,
    len: usize,
    stride: usize,
}

pub(crate) type Text = [u8; 81];

impl<T: Copy> Array<T> {
    /// # Safety
    /// Unless it is null, `start` points to that many values, which can be read or written as the methods
    /// that are called do.
    pub unsafe fn new(name: &str, start: *const T, len: usize, stride: usize) -> Result<Array<T>, Failure> {
        if stride < size_of::<T>() {
            Err(bad_argument(format!("stride is {stride}, but a grid has 81 characters")))
        } else if len > 0 && start.is_null() {
            Err(bad_argument(format!("{name} is NULL")))
        } else if !start.is_aligned() {
            Err(bad_argument(format!("{name} is misaligned")))
        } else if len > isize::MAX as usize / stride {
            Err(bad_argument(format!("n is {len}, which is more than any array holds")))
        } else {
            Ok(Array { start: start.cast_mut(), len, stride })
        }
    }

    pub fn values(&self) -> impl Iterator<Item = T> {
        // SAFETY: the promise made to `new`.
        (0..self.len).map(|at| unsafe { self.start.byte_add(at * self.stride).read() })
    }

    pub fn write(&self, values: impl Iterator<Item = T>) {
        for (at, value) in (0..self.len).zip(values) {
            // SAFETY: the promise made to `new`.
            unsafe { self.start.byte_add(at * self.stride).write(value) }
        }
    }
}

/// A batch's puzzles. A malformed one has a stand-in, which every job fails at once.
pub(crate) struct Puzzles {
    pub grids: Vec<Grid>,
    pub malformed: Vec<bool>,
}

impl Puzzles {
    pub fn parse(texts: &Array<Text>) -> Result<Puzzles, Failure> {
        let (mut grids, mut malformed) = (Vec::new(), Vec::new());
        grids.try_reserve_exact(texts.len).and(malformed.try_reserve_exact(texts.len)).map_err(|_| {
            Failure(LanedokuError::Impossible, format!("{} puzzles do not fit in memory", texts.len))
        })?;
        for grid in texts.values().map(|text| parse(&text)) {
            grids.push(grid.unwrap_or(Grid::UNREADABLE));
            malformed.push(grid.is_none());
        }
        Ok(Puzzles { grids, malformed })
    }
}

/// Digits and dots are read without a branch, so that the loop is vectorised; other blanks the slow way.
pub(crate) fn parse(text: &Text) -> Option<Grid> {
    let cells = text.map(|byte| if byte == b'.' { 0 } else { byte.wrapping_sub(b'0') });
    match Grid::from_rows(&[cells]) {
        Some(grids) => Some(grids[0]),
        None => str::from_utf8(text).ok()?.parse().ok(),
    }
}

pub(crate) fn text(grid: &Grid) -> Text {
    let mut text = [0; 81];
    grid.map_into(&mut text, |digit| if digit == 0 { b'.' } else { b'0' + digit });
    text
}
