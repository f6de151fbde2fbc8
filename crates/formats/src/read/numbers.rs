//! Grids that are stored as a number for each cell: the rows of NumPy arrays, and lists or columns in Parquet.

use super::field::Reading;
use crate::record::Fault;
use lanedoku_core::any_grid::{AnyGrid, Kind};

/// What the numbers of a grid stand for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Coding {
    /// The number of a blank: 1 under `--tokens`, where each cell is its digit + 1, and otherwise 0.
    pub blank: u8,
    /// The grids are a model's answers, so a number that is no cell is one wrong cell, and reads as a blank.
    pub forgiving: bool,
}

impl Coding {
    pub fn grid(self, kind: Kind, numbers: &[f64]) -> Reading {
        if numbers.len() != kind.values() {
            return Err(Fault::Malformed(format!("{} cells, expected {}", numbers.len(), kind.values())));
        }
        let (mut values, side) = ([0; 729], kind.size().side() as u8);
        for (at, (value, &number)) in values.iter_mut().zip(numbers).enumerate() {
            let digit = (number as u8).wrapping_sub(self.blank);
            if digit <= side && f64::from(digit + self.blank) == number {
                *value = digit;
            } else if !self.forgiving {
                return Err(self.fault(number, at, side));
            }
        }
        AnyGrid::from_values(kind, &values[..numbers.len()])
            .map_err(|error| Fault::Malformed(error.to_string()))
    }

    #[cold]
    fn fault(self, number: f64, cell: usize, side: u8) -> Fault {
        let hint = if number == f64::from(side + 1) { " (--tokens reads digit + 1)" } else { "" };
        let shown = if number.abs() < 1e20 { number.to_string() } else { format!("{number:e}") };
        let (cell, blank) = (cell + 1, self.blank);
        Fault::Malformed(format!("{shown} in cell {cell} is not {blank} to {}{hint}", blank + side))
    }

    /// What to say if most rows of a sample show that `--tokens` is missing or needless.
    pub fn token_mistake(self, sample: &[&[f64]]) -> Option<&'static str> {
        let tokens = self.blank == 1;
        let shows_mistake = |numbers: &&&[f64]| {
            let (cells, side) = (numbers.len(), numbers.len().isqrt());
            let count = |value: usize| numbers.iter().filter(|&&number| number == value as f64).count();
            let counts: Vec<_> = (0..=side.min(16) + 1).map(count).collect();
            let (zeros, ones, tops) = (counts[0], counts[1], counts[counts.len() - 1]);
            match counts.iter().sum::<usize>() == cells && side <= 16 {
                false => false,
                true if tokens => {
                    tops == 0 && ((1..cells).contains(&zeros) || counts[1..=side] == vec![side; side])
                }
                true => zeros == 0 && (2 * tops > side || (2 * side + 2..cells).contains(&ones)),
            }
        };
        (sample.iter().filter(shows_mistake).count() * 2 > sample.len()).then_some(if tokens {
            "the values are plain digits, not digit + 1: leave out --tokens, and first `convert` any other array that needs it"
        } else {
            "the values look like digit + 1, as in HRM's arrays: read them with --tokens"
        })
    }
}
