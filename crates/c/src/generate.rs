//! Making puzzles.

use crate::batch::batch;
use crate::error::{Failure, LanedokuError, bad_argument, guarded};
use crate::grids::{Array, text};
use crate::words::GRADES;
use lanedoku::{Recipe, Symmetry};
use std::ffi::c_char;

/// A symmetry of the places of a puzzle's clues.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum LanedokuSymmetry {
    None = 0,
    Rotate180 = 1,
    Rotate90 = 2,
    /// Left mirrors right.
    Mirror = 3,
    /// Top mirrors bottom.
    Flip = 4,
    /// Mirrored in the diagonal from top left to bottom right.
    Diagonal = 5,
    /// Mirrored in the other diagonal.
    AntiDiagonal = 6,
    /// Every turn and mirror of the square.
    Dihedral = 7,
}

const SYMMETRIES: [(LanedokuSymmetry, Symmetry); 8] = [
    (LanedokuSymmetry::None, Symmetry::None),
    (LanedokuSymmetry::Rotate180, Symmetry::Rotate180),
    (LanedokuSymmetry::Rotate90, Symmetry::Rotate90),
    (LanedokuSymmetry::Mirror, Symmetry::Mirror),
    (LanedokuSymmetry::Flip, Symmetry::Flip),
    (LanedokuSymmetry::Diagonal, Symmetry::Diagonal),
    (LanedokuSymmetry::AntiDiagonal, Symmetry::AntiDiagonal),
    (LanedokuSymmetry::Dihedral, Symmetry::Dihedral),
];

/// What to generate. All zeros ask for minimal puzzles of any grade, without symmetry, from seed 0.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LanedokuRecipe {
    pub seed: u64,
    /// How often to try for one puzzle before giving up; 0 for a million.
    pub max_attempts: u64,
    /// The range of the number of clues, both ends included; 0 and 0 for minimal puzzles.
    pub min_clues: u8,
    pub max_clues: u8,
    /// A `LanedokuSymmetry`.
    pub symmetry: u8,
    /// A bit for each grade that is wanted, such as `1 << LANEDOKU_GRADE_HARD`; 0 for any.
    pub grades: u8,
}

impl LanedokuRecipe {
    fn recipe(self) -> Result<Recipe, Failure> {
        let LanedokuRecipe { seed, max_attempts, min_clues, max_clues, symmetry, grades } = self;
        let Some(&(_, symmetry)) = SYMMETRIES.iter().find(|(number, _)| *number as u8 == symmetry) else {
            return Err(bad_argument(format!("symmetry is {symmetry}, which is no LanedokuSymmetry")));
        };
        if grades >> GRADES.len() != 0 {
            return Err(bad_argument(format!("grades is {grades}, which has a bit for no LanedokuGrade")));
        }
        let wanted = GRADES.iter().filter(|(_, number, _)| grades >> *number as u8 & 1 == 1);
        let mut recipe = Recipe::new(seed).symmetry(symmetry).grades(wanted.map(|(grade, ..)| *grade));
        if (min_clues, max_clues) != (0, 0) {
            recipe = recipe.clues(min_clues..=max_clues);
        }
        Ok(if max_attempts == 0 { recipe } else { recipe.max_attempts(max_attempts) })
    }
}

/// Makes the `n` puzzles from index `start`, each with one solution: those of `lanedoku generate`.
/// A puzzle depends on the recipe and its index alone. `solutions` may be NULL.
///
/// # Safety
/// `puzzles` and `solutions` have room for `n` grids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lanedoku_generate(
    recipe: *const LanedokuRecipe,
    start: u64,
    n: usize,
    stride: usize,
    threads: u32,
    puzzles: *mut c_char,
    solutions: *mut c_char,
) -> LanedokuError {
    guarded(|| {
        // SAFETY: the caller's promise.
        let (recipe, puzzles, solutions) = unsafe {
            (
                Array::new("recipe", recipe, 1, size_of::<LanedokuRecipe>())?,
                Array::new("puzzles", puzzles.cast(), n, stride)?,
                Array::new("solutions", solutions.cast(), if solutions.is_null() { 0 } else { n }, stride)?,
            )
        };
        let recipe = recipe.values().next().expect("it has one value").recipe()?;
        let end = start.checked_add(n as u64).ok_or_else(|| bad_argument("start + n is too large".into()))?;
        let made = batch(threads)?.generate(&recipe, start..end)?;
        puzzles.write(made.puzzles.iter().map(text));
        solutions.write(made.solutions.iter().map(text));
        Ok(())
    })
}
