//! Feeds arbitrary bytes to the readers. `fuzz/run.sh` runs it.
//!
//! No input may cause a panic, read differently when it arrives in small pieces, give a message that is unsafe
//! to print, or lose a plain line of 81 cells in silence.

#![no_main]

use lanedoku::{AnyGrid, InputFormat, Reader, ReaderOptions, Record};
use std::io::{self, Cursor, Read};

const PUZZLE: &[u8] = b".2.7.....18........3..8.9..8...24.....1..........6.5815.4..3.6..628...3......2.1.";
const OTHER: &[u8] = b"000900208009083500000014000300005070054030000000000600006000000028090000005420910";
const SOLUTION: &[u8] = b"925736148186459273437281956853124697671598324249367581514973862762815439398642715";
const SMALL: &[u8] = b"2..1.3....4.....";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&flags, bytes)) = input.split_last() else { return };
    let (text, mut options) = (with_grids(bytes), options_of(flags));
    options.keep = bytes.len().is_multiple_of(2);
    let outcome = read(&text, usize::MAX, &options);
    assert_eq!(outcome, read(&text, 61, &options), "the size of the reads matters");

    let (records, messages) = outcome;
    assert!(records.iter().map(|record| record.line).is_sorted());
    assert!(!messages.concat().contains(char::is_control), "{messages:?}");
    if messages.is_empty() && options.header.is_none() && options.column.is_none() {
        assert_no_line_is_lost(&text, &records);
    }
});

/// Chance never makes a grid, so a few bytes that text seldom holds stand for grids.
fn with_grids(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::new();
    for byte in bytes {
        match byte {
            0xf5 => text.extend(PUZZLE),
            0xf6 => text.extend(OTHER),
            0xf7 => text.extend(SOLUTION),
            0xf8 => text.extend(PUZZLE.chunks(9).flat_map(|row| row.iter().chain(b"\n"))),
            0xf9 => text.extend(OTHER.iter().flat_map(|cell| [cell, &b','])),
            0xfa => text.extend(SMALL),
            0xfb => text.extend(SMALL.chunks(4).flat_map(|row| row.iter().chain(b"\n"))),
            0xfc => text.extend(b"1.A..G.4...C..9.".repeat(16)),
            0xfd => text.extend(b"1.3456789".repeat(81)),
            _ => text.push(*byte),
        }
    }
    text
}

/// A line end, which most inputs end with, gives no options.
fn options_of(flags: u8) -> ReaderOptions {
    let flags = flags ^ b'\n';
    let mut options = ReaderOptions::default();
    (options.extract, options.pairs) = (flags & 1 != 0, flags & 2 != 0);
    options.any_kind = true;
    options.header = (flags & 4 != 0).then_some(1);
    options.column = (flags & 8 != 0).then(|| "2".parse().unwrap());
    options.format = usize::from(flags >> 4).checked_sub(1).and_then(|at| InputFormat::ALL.get(at).copied());
    options
}

/// The records, and every error, warning and cause.
fn read(text: &[u8], step: usize, options: &ReaderOptions) -> (Vec<Record<AnyGrid>>, Vec<String>) {
    let mut reader = match Reader::from_stream("input", Trickle(Cursor::new(text.to_vec()), step), options) {
        Ok(reader) => reader,
        Err(error) => return (Vec::new(), vec![error.to_string()]),
    };
    match std::iter::from_fn(|| reader.next_any()).collect::<Result<Vec<_>, _>>() {
        Ok(records) => {
            let causes = records.iter().filter_map(|record| record.puzzle.clone().err());
            let messages = causes.chain(reader.warnings().iter().cloned()).collect();
            (records, messages)
        }
        Err(error) => (Vec::new(), vec![error.to_string()]),
    }
}

fn assert_no_line_is_lost(text: &[u8], records: &[Record<AnyGrid>]) {
    // In quotes a line is part of a field, and under a section name it may be a player's state.
    if text.iter().any(|byte| b"\"[".contains(byte)) {
        return;
    }
    let puzzle: AnyGrid = str::from_utf8(PUZZLE).unwrap().parse().unwrap();
    let lines = text.split(|&byte| byte == b'\n').filter(|&line| line == PUZZLE).count();
    let as_puzzles = records.iter().filter(|record| record.puzzle == Ok(puzzle)).count();
    let as_answers = records.iter().filter(|record| record.solution == Some(puzzle)).count();
    assert!(as_puzzles + as_answers >= lines, "a line was lost in silence");
}

/// Gives at most so many bytes for each read.
struct Trickle(Cursor<Vec<u8>>, usize);

impl Read for Trickle {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = out.len().min(self.1);
        self.0.read(&mut out[..len])
    }
}
