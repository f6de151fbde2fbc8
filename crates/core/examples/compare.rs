//! Holds the planes against the lanes, on generated puzzles with clues dropped, added and changed.
//!
//! ```text
//! cargo run --release -p lanedoku-core --example compare -- [MILLIONS] [SEED]
//! ```
//!
//! The two engines share no deduction. They must give each puzzle the same status, and the same solution if it has
//! one. A first solution of several must obey the rules. The SIMD levels take turns.

use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::{Engine, Goal, Solvers};
use lanedoku_core::generate::Generator;
use lanedoku_core::random::{Purpose, Random};
use lanedoku_core::rules::judge;
use lanedoku_core::{Grid, Recipe, SimdLevel, Status};
use std::collections::BTreeMap;
use std::error::Error;

/// A batch is so many generated puzzles, each altered in so many ways.
const GENERATED: u64 = 1000;
const ALTERATIONS: usize = 10;

fn main() -> Result<(), Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let millions: u64 = args.next().map_or(Ok(100), |text| text.parse())?;
    let seed = args.next().map_or(Ok(1), |text| text.parse())?;
    let generator = Generator::new(&Recipe::new(seed)).map_err(|why| format!("{why:?}"))?;
    let levels = SimdLevel::available().filter_map(SimdLevel::detect);
    let mut by_level: Vec<Solvers> = levels.map(|level| Solvers::new(level, &Cancel::default())).collect();
    let mut totals = BTreeMap::new();

    for batch in 0..millions * 1_000_000 / (GENERATED * ALTERATIONS as u64) {
        let (turn, mut random) =
            (batch as usize % by_level.len(), Random::new(Purpose::Permute, seed, batch, 0));
        let (solvers, indices) = (&mut by_level[turn], batch * GENERATED..(batch + 1) * GENERATED);
        let made = generator.generate(&mut solvers.planes, indices, &|_, _| ())?.0;
        let pairs = made.puzzles.iter().zip(&made.solutions).flat_map(|pair| [pair; ALTERATIONS]);
        let puzzles: Vec<Grid> =
            pairs.map(|(puzzle, solution)| altered(*puzzle, solution, &mut random)).collect();
        let mut solve = |engine, goal| {
            let (mut grids, mut statuses) = (puzzles.clone(), vec![Status::Ok; puzzles.len()]);
            let solved = solvers.solve(engine, goal, &puzzles, &mut grids, &mut statuses);
            solved.map(|()| statuses.into_iter().zip(grids).collect::<Vec<_>>())
        };
        let expected = solve(Engine::Lanes, Goal::Unique)?;
        let (unique, first) = (solve(Engine::Planes, Goal::Unique)?, solve(Engine::Planes, Goal::First)?);
        for (at, puzzle) in puzzles.iter().enumerate() {
            let first_is_right = match expected[at] {
                (Status::Unique, solution) => first[at] == (Status::Solved, solution),
                (Status::Multiple, _) => {
                    first[at].0 == Status::Solved && judge(puzzle, &first[at].1) == Status::Ok
                }
                failure => first[at] == failure,
            };
            if unique[at] != expected[at] || !first_is_right {
                return Err(format!("the engines disagree on {puzzle}").into());
            }
            *totals.entry(expected[at].0.word()).or_insert(0u64) += 1;
        }
    }
    println!("the engines agree: {totals:?}");
    Ok(())
}

fn altered(mut puzzle: Grid, solution: &Grid, random: &mut Random) -> Grid {
    let most_dropped = [0, 0, 8, 24][random.below(4) as usize];
    for _ in 0..random.below(most_dropped + 1) {
        puzzle.cells_mut()[random.below(81) as usize] = 0;
    }
    for _ in 0..random.below(4) {
        let (cell, mut changed) = (random.below(81) as usize, puzzle);
        changed.cells_mut()[cell] =
            if random.below(2) == 0 { solution.cells()[cell] } else { 1 + random.below(9) as u8 };
        // Most changes repeat a clue, which any engine sees at once.
        if !changed.has_conflict() || random.below(16) == 0 {
            puzzle = changed;
        }
    }
    puzzle
}
