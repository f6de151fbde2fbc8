//! Tests of the readers through their interface. Every text is also read in chunks of other sizes and
//! from a stream that gives a few bytes at a time, and must give the same records.

mod account;
mod answers;
mod damage;
mod extract;
mod grids;
mod json;
mod kinds;
mod npy;
mod properties;
mod sources;
mod tables;

use super::source::Source;
use super::{Chunk, Input, ReadError, ReadOptions};
use crate::record::{Fault, Records, Schema, Wanted};
use lanedoku_core::any_grid::{AnyGenerator, AnyGrid, Kind, Notation, Size, Symbols};
use lanedoku_core::engine::any_lanes::AnyLanes;
use std::io::{self, Read};

/// A filled grid, one of nine.
fn solution(seed: usize) -> String {
    let digit = |cell: usize| (cell / 9 * 3 + cell / 27 + cell + seed) % 9 + 1;
    (0..81).map(|cell| digit(cell).to_string()).collect()
}

/// A puzzle that [`solution`] solves. Its first cell is blank.
fn puzzle(seed: usize) -> String {
    let is_clue = |cell: usize| cell > 0 && (cell * cell + cell / 2 + seed) % 5 < 3;
    solution(seed).chars().enumerate().map(|(cell, digit)| if is_clue(cell) { digit } else { '.' }).collect()
}

/// Puts grids into a text: `<p1>` is puzzle 1, `<z1>` has zeros for blanks, `<s1>` is its solution, and
/// `<b1>` lacks its last cell.
fn fill(template: &str) -> String {
    (1..=4).fold(template.to_owned(), |text, seed| {
        text.replace(&format!("<p{seed}>"), &puzzle(seed))
            .replace(&format!("<z{seed}>"), &puzzle(seed).replace('.', "0"))
            .replace(&format!("<s{seed}>"), &solution(seed))
            .replace(&format!("<b{seed}>"), &puzzle(seed)[..80])
    })
}

/// Minimal puzzles with their solutions. Those over 9x9 keep half their clues, which is quicker.
fn generated(kind: Kind, count: u64) -> Vec<[AnyGrid; 2]> {
    let half = kind.size().cells() / 2;
    let clues = (half > 50).then_some(half..=half);
    let generator = AnyGenerator::new(kind, 11, clues, Default::default(), 100).ok().unwrap();
    let lanes = &mut AnyLanes::new(fearless_simd::Level::new(), Default::default());
    generator.generate(lanes, 0..count, &|_, _| ()).unwrap().0
}

/// The cells of a grid with a separator between them.
fn spread(grid: &str, separator: &str) -> String {
    grid.chars().map(String::from).collect::<Vec<_>>().join(separator)
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Record {
    /// From 1.
    line: u64,
    puzzle: Result<AnyGrid, Fault>,
    solution: Option<Result<AnyGrid, Fault>>,
    text: Vec<u8>,
    fields: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
struct Contents {
    schema: Schema,
    notes: Vec<String>,
    records: Vec<Record>,
}

impl Contents {
    /// Each record as `p1`, or `p1+s1` with its solution. A missing grid is `-`, and a malformed one `!`.
    fn summary(&self) -> String {
        let name = |grid: &Result<AnyGrid, Fault>| match grid {
            Ok(grid) => (1..=4)
                .flat_map(|seed| [format!("p{seed}"), format!("s{seed}")])
                .find(|name| fill(&format!("<{name}>")) == grid.to_string())
                .unwrap_or_else(|| grid.to_string()),
            Err(Fault::Missing) => "-".to_owned(),
            Err(Fault::Malformed(_) | Fault::OtherKind(_)) => "!".to_owned(),
        };
        let record = |record: &Record| match &record.solution {
            Some(solution) => format!("{}+{}", name(&record.puzzle), name(solution)),
            None => name(&record.puzzle),
        };
        self.records.iter().map(record).collect::<Vec<_>>().join(" ")
    }

    fn lines(&self) -> Vec<u64> {
        self.records.iter().map(|record| record.line).collect()
    }

    fn cause(&self, record: usize) -> &str {
        self.records[record].puzzle.as_ref().unwrap_err().cause()
    }
}

/// Gives at most `step` bytes for each read.
struct Trickle {
    bytes: io::Cursor<Vec<u8>>,
    step: usize,
}

impl Read for Trickle {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let len = out.len().min(self.step);
        self.bytes.read(&mut out[..len])
    }
}

fn stream(bytes: &[u8], step: usize, options: &ReadOptions) -> Result<Input, ReadError> {
    let reader = Trickle { bytes: io::Cursor::new(bytes.to_vec()), step };
    Input::new(Source::stream("input".to_owned(), reader), options)
}

fn drain(mut input: Input, chunk_len: usize, wanted: Wanted) -> Result<Contents, ReadError> {
    let schema = Schema { name: String::new(), ..(**input.schema()).clone() };
    let mut contents = Contents { schema, notes: input.notes().to_vec(), records: Vec::new() };
    let (mut chunk, mut run) = (Chunk::default(), Records::default());
    let (mut first_line, mut is_first) = (1, true);
    loop {
        let was_exhausted = input.is_exhausted();
        if !input.next_chunk(chunk_len, &mut chunk)? {
            return Ok(contents);
        }
        assert!(!was_exhausted);
        chunk.parse(&mut run)?;
        assert_eq!(run.opens_input, std::mem::take(&mut is_first));
        assert_eq!(run.lines.len(), run.len());
        let has_solutions = wanted.solutions && run.schema.has_solution;
        assert_eq!(run.solutions.len(), if has_solutions { run.len() } else { 0 });
        contents.records.extend((0..run.len()).map(|at| Record {
            line: first_line + run.lines[at],
            puzzle: run.puzzles.get_any(at).map_err(Fault::clone),
            solution: has_solutions.then(|| run.solutions.get_any(at).map_err(Fault::clone)),
            text: if wanted.texts { run.texts.get(at).to_vec() } else { Vec::new() },
            fields: match wanted.fields {
                true => run.fields_of(at).map(|field| String::from_utf8_lossy(field).into_owned()).collect(),
                false => Vec::new(),
            },
        }));
        contents
            .notes
            .extend(run.remarks.iter().map(|(line, remark)| format!("{}: {remark}", first_line + line)));
        first_line += run.lines_spanned;
    }
}

/// Reads bytes in several ways that must all agree. An error is given as its message.
fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Contents, String> {
    let read = |step, chunk_len| {
        let contents =
            stream(bytes.as_ref(), step, options).and_then(|input| drain(input, chunk_len, options.wanted));
        contents.map_err(|error| error.to_string())
    };
    let contents = read(usize::MAX, usize::MAX);
    for (step, chunk_len) in [(7, 1), (100, 2), (4096, 3)] {
        assert_eq!(read(step, chunk_len), contents, "in chunks of {chunk_len}");
    }
    contents
}

fn wanting(solutions: bool, texts: bool, fields: bool) -> ReadOptions {
    ReadOptions { wanted: Wanted { solutions, texts, fields, ..Wanted::default() }, ..ReadOptions::default() }
}

/// Reads a template with all its parts.
#[track_caller]
fn read(template: &str) -> Contents {
    read_with(fill(template), &wanting(true, true, true)).unwrap()
}

/// Checks the [`Contents::summary`] of a template, through the fast path and the general reader.
#[track_caller]
fn check_with(template: &str, options: &ReadOptions, expected: &str) {
    for fields in [false, true] {
        let options = ReadOptions {
            wanted: Wanted { solutions: true, texts: true, fields, ..Wanted::default() },
            ..options.clone()
        };
        let summary = read_with(fill(template), &options).map(|contents| contents.summary());
        assert_eq!(summary.as_deref(), Ok(expected), "for {template:.400?}");
    }
}

#[track_caller]
fn check(template: &str, expected: &str) {
    check_with(template, &ReadOptions::default(), expected);
}

#[track_caller]
fn refuses_with(bytes: impl AsRef<[u8]>, options: &ReadOptions, cause: &str) {
    match read_with(bytes, options) {
        Ok(contents) => panic!("read {:.200} instead of saying {cause:?}", contents.summary()),
        Err(message) => {
            assert!(message.starts_with("input") && message.contains(cause), "{message} lacks {cause:?}")
        }
    }
}

#[track_caller]
fn refuses(template: &str, cause: &str) {
    refuses_with(fill(template), &wanting(true, false, false), cause);
}

fn column(name: &str) -> ReadOptions {
    ReadOptions { column: Some(name.parse().unwrap()), ..ReadOptions::default() }
}
