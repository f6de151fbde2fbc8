//! Hunts for puzzles of other sizes, and pencilmarks, that stall the search.
//!
//! ```text
//! cargo run --release -p lanedoku-core --example hunt_kinds -- [KIND] [COUNT] [SEED] [FILE]
//! ```
//!
//! KIND is a size such as `16`, or `pencilmarks`. It times COUNT generated puzzles with clues dropped or mistyped, or
//! with a FILE, so many equivalents of each of its lines. Each is solved, proved unique and counted up to 100.
//! The exit code is 1 if one took over 2 s; add it to `src/engine/any_lanes/stalls.txt` and mend the search.

use lanedoku_core::any_grid::{AnyGenerator, AnyGrid, AnyTransform, Kind, Notation, Symbols};
use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::Goal;
use lanedoku_core::engine::any_lanes::AnyLanes;
use lanedoku_core::random::{Purpose, Random};
use lanedoku_core::{Status, Symmetry};
use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const STALL: Duration = Duration::from_secs(2);
/// Each generated puzzle is altered in so many ways.
const ALTERATIONS: u64 = 10;

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut args = std::env::args().skip(1);
    let kind = match args.next().as_deref().unwrap_or("16") {
        "pencilmarks" => Kind::Pencilmarks,
        size => Kind::Clues(size.parse()?),
    };
    let count: u64 = args.next().map_or(Ok(10_000), |text| text.parse())?;
    let seed = args.next().map_or(Ok(1), |text| text.parse())?;
    let mut lanes = AnyLanes::new(fearless_simd::Level::new(), Cancel::default());
    let (notation, mut random) =
        (Notation::new(kind, Symbols::default()), Random::new(Purpose::Permute, seed, 0, 0));

    let mut puzzles = Vec::new();
    if let Some(file) = args.next() {
        for line in std::fs::read_to_string(file)?.lines() {
            let puzzle = notation.parse(line.as_bytes())?;
            puzzles.extend((0..count).map(|_| AnyTransform::random(kind.size(), &mut random).apply(&puzzle)));
        }
    } else {
        let generator =
            AnyGenerator::new(kind, seed, None, Symmetry::None, 1).map_err(|why| format!("{why:?}"))?;
        for [puzzle, _] in generator.generate(&mut lanes, 0..count.div_ceil(ALTERATIONS), &|_, _| ())?.0 {
            puzzles.extend((0..ALTERATIONS).map(|_| altered(&puzzle, &mut random)));
        }
    }

    let mut times = Vec::new();
    for &puzzle in &puzzles {
        for operation in ["solve", "unique", "count"] {
            let began = Instant::now();
            match operation {
                "count" => drop(lanes.count(&[puzzle], 100)?),
                _ => lanes.solve(
                    Goal::new(operation == "unique"),
                    &[puzzle],
                    &mut [puzzle],
                    &mut [Status::Ok],
                )?,
            }
            times.push((began.elapsed(), operation, puzzle));
        }
    }
    times.sort_by(|a, b| b.cmp(a));
    for (time, operation, puzzle) in times.iter().take(5) {
        let mut text = Vec::new();
        notation.write(puzzle, b'.', &mut text);
        println!("{time:9.1?} {operation:6} {}", String::from_utf8(text)?);
    }
    let total: Duration = times.iter().map(|(time, ..)| time).sum();
    println!("{} puzzles, {:.1?} on average", puzzles.len(), total / times.len().max(1) as u32);
    Ok(if times.first().is_some_and(|(time, ..)| *time > STALL) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

/// The puzzle with up to a quarter of its clues dropped, or up to three mistyped, or both. No clue repeats.
/// For pencilmarks, a clue is a candidate that is struck out, and a mistyped one strikes out another.
fn altered(puzzle: &AnyGrid, random: &mut Random) -> AnyGrid {
    let (kind, mut values) = (puzzle.kind(), Vec::new());
    puzzle.write_values(&mut values);
    let is_marks = kind == Kind::Pencilmarks;
    loop {
        let mut values = values.clone();
        let mut clues: Vec<usize> = (0..values.len()).filter(|&at| (values[at] == 0) == is_marks).collect();
        random.shuffle(&mut clues);
        let (way, most) = (random.below(3), clues.len() as u64 / 4);
        let dropped = if way == 0 { 0 } else { 1 + random.below(most).min(random.below(most)) as usize };
        let mistyped = if way == 1 { 0 } else { 1 + random.below(3) as usize };
        for (place, &at) in clues.iter().enumerate().take(dropped + mistyped) {
            let other = random.below(kind.size().side() as u64) as usize;
            values[at] = if is_marks { (at % 9) as u8 + 1 } else { 0 };
            match (place >= dropped, is_marks) {
                (true, true) => values[at / 9 * 9 + other] = 0,
                (true, false) => values[at] = other as u8 + 1,
                _ => {}
            }
        }
        if let Some(grid) = AnyGrid::from_values(kind, &values).ok().filter(|grid| !grid.has_conflict()) {
            return grid;
        }
    }
}
