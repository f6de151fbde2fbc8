//! Drives the real program, and pins what users script against.

#![cfg(feature = "cli")]

mod augment;
mod bench;
#[cfg(unix)]
mod bench_peers;
mod check;
mod columnar;
mod commands;
mod corpus;
mod dedupe;
mod determinism;
mod difficulty;
mod explain;
mod faults;
mod files;
mod formats;
mod generate;
mod grids;
mod help;
mod input;
mod messages;
mod pdf;
mod pencilmarks;
mod reading;
mod released;
mod results;
#[cfg(unix)]
mod running;
mod search;
#[cfg(unix)]
mod signals;
mod sizes;
mod streaming;
mod workspace;
