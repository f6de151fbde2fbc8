//! Puzzles are written in every layout, and the file is damaged once. Each row that is read must then be the
//! right puzzle in its place, or be reported. And little else may be lost: most damage spoils one row, not the file.

use super::kinds::{NOTATIONS, write};
use super::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::ops::Range;

const PUZZLES: usize = 14;

/// A layout: what opens a file, each record, and what closes the file. A `+` first asks for `--pairs`, and a
/// `?` for `--extract`.
pub(super) const LAYOUTS: &[[&str; 3]] = &[
    ["", "{p}\n", ""],
    ["# a set\n", "{z}\r\n", ""],
    ["14\n", "{z}\n", ""],
    ["", "{p} 7.2 hard\n", ""],
    ["", "id{n} {z}  7.2\n", ""],
    ["", "{p} {s}\n", ""],
    ["", "{p}:1:{s}\n", ""],
    ["", "{z},{s}\n", ""],
    ["", "{n},{p},{s}\n", ""],
    ["puzzle\n", "{p}\n", ""],
    ["quizzes,solutions\n", "{z},{s}\n", ""],
    ["id,puzzle,solution,clues\n", "{n},{p},{s},25\n", ""],
    ["solution\tname\tpuzzle\n", "{s}\tno {n}\t{p}\n", ""],
    ["puzzle;note\n", "\"{p}\";\"a; b\"\n", ""],
    ["puzzle,note\n", "{p},\"two\nlines\"\n", ""],
    ["puzzle,solution\n", "\"=\"\"{z}\"\"\",\"=\"\"{s}\"\"\"\n", ""],
    ["", "{z:commas}\n", ""],
    ["", "{z:spaces}\n", ""],
    ["id,puzzle\n", "{n},\"{z:numpy}\"\n", ""],
    ["", "{p:rows}\n", ""],
    ["", "{p:rows}", ""],
    ["", "Grid {n}\n{z:rows}", ""],
    ["", "{p:ruled}\n", ""],
    ["", "{p:boxed}\n", ""],
    ["", "{p:csv}\n", ""],
    ["", ",{columns}\n{p:labelled}", ""],
    ["", "[Puzzle]\n{p:rows}", ""],
    ["", "Puzzle:\n{p:rows}Solution:\n{s:rows}", ""],
    ["", "{\"id\": {n}, \"puzzle\": \"{p}\", \"solution\": \"{s}\"}\n", ""],
    ["", "[{n},\"{p}\",\"{s}\"]\n", ""],
    ["", "[{z:commas}]\n", ""],
    ["[\n", "\"{p}\",\n", "null]\n"],
    ["[\n", "{\"puzzle\": \"{p}\", \"solution\": \"{s}\"},\n", "null]\n"],
    ["{\"all\": [\n", " {\n  \"puzzle\": \"{p}\",\n  \"solution\": \"{s}\"\n },\n", "null]}\n"],
    ["+", "{p}\n{s}\n", ""],
    ["+", "{p:ruled}\n{s:ruled}\n", ""],
    ["?", "Try this one: {p}\nLevel: easy\n", ""],
    ["?", "Puzzle {n}\n{p:boxed}\nIt needs 3 steps.\n", ""],
    ["?question,answer\n", "Solve {p} now,It is {s}\n", ""],
];

/// The bytes to replace and what replaces them, for one of ten kinds of damage at a byte.
fn damage(text: &str, at: usize, kind: usize) -> (Range<usize>, &str) {
    let is_line = kind < 5;
    let ends_part = |byte: char| byte == '\n' || (!is_line && ",;:| \t".contains(byte));
    let start = text[..at].rfind(ends_part).map_or(0, |end| end + 1);
    let end = at + text[at..].find(ends_part).expect("every text ends in a line end");
    // The last field of a line has no separator of its own to take along.
    let whole = if is_line || !text[end..].starts_with('\n') { start..end + 1 } else { start..end };
    match kind % 5 {
        0 => (whole, ""),
        1 => (start..start, &text[whole]),
        2 => (at..end, ""),
        3 => (start..at, ""),
        _ => (end..end + 1, ""),
    }
}

fn check_damaged(
    notation: Notation,
    layout: &[&str; 3],
    grids: &[[AnyGrid; 2]],
    records: &[String],
    (at, kind): (Index, usize),
) -> Result<(), TestCaseError> {
    let [opening, record, closing] = *layout;
    let options = ReadOptions {
        pairs: opening.starts_with('+'),
        extract: opening.starts_with('?'),
        any_kind: true,
        ..wanting(true, false, false)
    };
    let mut text = opening.trim_start_matches(['+', '?']).to_owned();
    let mut spans = Vec::new();
    for record in records {
        let start = text.len();
        text += record;
        spans.push(start..text.len());
    }
    text += closing;
    // The first record is read while the layout is still unknown, so it gets more than its share.
    let at = if kind >= 10 { at.index(spans[0].end) } else { at.index(text.len()) };
    let (range, with) = damage(&text, at, kind % 10);
    // Where an empty field is a blank, a field that loses its one digit leaves a file without fault. So does a
    // number or a list of candidates that loses one of its digits.
    let is_digit = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
    let cuts_word =
        [range.start, range.end].into_iter().any(|at| is_digit(at.wrapping_sub(1)) && is_digit(at));
    let is_in_words =
        notation.symbols() == Symbols::Numbers || (notation.has_words() && !record.contains("{p}"));
    let has_empty_blanks = record.contains(":c") || record.contains(":labelled");
    prop_assume!(!(has_empty_blanks && range.clone().all(is_digit) || is_in_words && cuts_word));
    let damaged = [&text[..range.start], with, &text[range.end..]].concat();

    let read =
        stream(damaged.as_bytes(), usize::MAX, &options).and_then(|input| drain(input, 5, options.wanted));
    let Contents { mut records, notes, .. } = match read {
        Ok(contents) => contents,
        // No line end marks where a record of a document ends. And what opens a file says how to read it.
        Err(ReadError::Damaged { .. }) if !closing.is_empty() => return Ok(()),
        Err(_) if range.start < spans[0].start.max(if record.starts_with("[Puzzle]") { 9 } else { 1 }) => {
            return Ok(());
        }
        Err(error) if range.start < spans[0].end && error.to_string().contains("--pairs") => return Ok(()),
        Err(error) => return Err(TestCaseError::fail(format!("{error}: {range:?} became {with:?}"))),
    };
    // Without its header a table of prose is free text, in which every grid is a puzzle.
    prop_assume!(!options.extract || range.start >= spans[0].start);
    if closing.starts_with("null") && records.last().is_some_and(|last| last.puzzle.is_err()) {
        records.pop();
    }
    let context = format!(
        "{:?} became {with:?} after {:?}",
        &text[range.clone()],
        &text[range.start.saturating_sub(100)..range.start]
    );
    let is_row_of = |record: &Record, [puzzle, solution]: &[AnyGrid; 2]| {
        record.puzzle.as_ref().is_ok_and(|read| read == puzzle)
            && record.solution.iter().flatten().all(|read| read == solution || read.cells() == puzzle.cells())
    };
    let fits = |record: &Record, grids| record.puzzle.is_err() || is_row_of(record, grids);

    // The records before and after the damage keep their places, counted from their end of the file.
    let first = spans.iter().take_while(|span| span.end <= range.start).count();
    let last = spans.iter().take_while(|span| span.start <= range.end).count().max(first);
    let after = grids.len() - last;
    prop_assert!(records.len() >= first + after, "rows were lost: {context}");
    let (above, rest) = records.split_at(first);
    let (touched, below) = rest.split_at(rest.len() - after);
    prop_assert!(
        above
            .iter()
            .zip(grids)
            .chain(below.iter().zip(&grids[last..]))
            .all(|(record, grids)| fits(record, grids)),
        "a row is wrong or shifted: {context}"
    );
    prop_assert!(
        touched.iter().all(|record| record.puzzle.is_err()
            || grids[first..last].iter().any(|grids| is_row_of(record, grids))),
        "a row is wrong: {context}"
    );

    // Where nothing stands between drawn grids, those near the damage are in doubt too.
    let spoiled = records.iter().filter(|record| record.puzzle.is_err()).count();
    let is_unmarked = ["{p:rows}", ",{columns}\n{p:labelled}"].contains(&record);
    let most = if is_unmarked && notation.kind().is_ordinary() {
        8
    } else if is_unmarked {
        PUZZLES + 1
    } else if record.contains(":numpy") {
        1 + text[spans[0].clone()].lines().count().max(2)
    } else {
        3
    };
    prop_assert!(spoiled <= most, "{spoiled} rows are spoiled: {context}");

    // A puzzle of which anything is left is read, or something is said. A few digits may be a count or an id.
    let cells: String =
        damaged.chars().filter(|mark| matches!(mark, '0'..='9' | '.')).collect::<String>().replace('0', ".");
    let is_reported = !notes.is_empty() || records.iter().any(|record| record.puzzle.is_err());
    for grids in &grids[first..last] {
        let puzzle = grids[0].to_string();
        let least = (puzzle.len() / if options.extract { 2 } else { 4 }).max(16);
        let is_left = cells.contains(&puzzle[..least]) || cells.contains(&puzzle[puzzle.len() - least..]);
        prop_assert!(
            !is_left || is_reported || touched.iter().any(|record| is_row_of(record, grids)),
            "a row vanished: {context}"
        );
    }
    Ok(())
}

#[test]
fn damage_never_gives_a_wrong_or_shifted_row_in_silence_and_seldom_stops_the_run() {
    let mut failures = Vec::new();
    for notation in NOTATIONS {
        let grids = generated(notation.kind(), PUZZLES as u64);
        let usual = if notation.kind().is_ordinary() { 40 } else { 8 };
        // `PROPTEST_CASES` asks for a longer run.
        let cases =
            if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { usual };
        for (seed, layout) in LAYOUTS.iter().enumerate().filter(|(_, layout)| kinds::fits(notation, layout)) {
            let rng_seed = RngSeed::Fixed(seed as u64);
            let config = Config {
                cases,
                rng_seed,
                failure_persistence: None,
                max_shrink_iters: 0,
                max_global_rejects: u32::MAX,
                ..Config::default()
            };
            let records: Vec<_> =
                grids.iter().enumerate().map(|(at, pair)| write(notation, layout[1], at, pair)).collect();
            let check = |damage| check_damaged(notation, layout, &grids, &records, damage);
            let outcome = TestRunner::new(config).run(&(any::<Index>(), 0..20usize), check);
            failures.extend(outcome.err().map(|failure| {
                format!("{} {} {layout:?}: {failure}", notation.kind(), notation.symbols().name())
            }));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
