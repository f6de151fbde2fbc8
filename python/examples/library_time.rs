//! The Rust half of `benches/arrays.py`.
//!
//! It loads the file that its argument names. Then, for each number of threads on standard input, it
//! solves every puzzle and prints the seconds that took.

use lanedoku::{Batch, Grid, Reader};
use std::error::Error;
use std::time::Instant;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: library_time FILE")?;
    let mut puzzles: Vec<Grid> = Vec::new();
    for record in Reader::open(path)? {
        puzzles.push(record?.puzzle?);
    }
    for line in std::io::stdin().lines() {
        let batch = Batch::new().threads(line?.parse()?);
        let began = Instant::now();
        let solved = batch.solve(&puzzles)?;
        let seconds = began.elapsed().as_secs_f64();
        assert!(solved.statuses.iter().all(|status| status.is_success()));
        // Freed first, so that it takes no time from Python's turn.
        drop(solved);
        println!("{seconds}");
    }
    Ok(())
}
