//! Solves a file's puzzles one at a time, as an interactive program would, and prints the time for each.
//!
//! `cargo run --release --example one_at_a_time -- data/fiendish.csv`

use lanedoku::{Grid, Reader};
use std::error::Error;
use std::time::{Duration, Instant};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: one_at_a_time FILE")?;
    let mut puzzles: Vec<Grid> = Vec::new();
    for record in Reader::open(path)? {
        puzzles.push(record?.puzzle?);
    }
    let (mut best, mut unique) = (Duration::MAX, 0);
    for _ in 0..3 {
        let began = Instant::now();
        unique = puzzles.iter().filter(|puzzle| lanedoku::solve_unique(puzzle).is_ok()).count();
        best = best.min(began.elapsed());
    }
    println!("unique={unique} ns_per_puzzle={:.1}", best.as_secs_f64() * 1e9 / puzzles.len() as f64);
    Ok(())
}
