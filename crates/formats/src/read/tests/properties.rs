use super::*;
use crate::read::InputFormat;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

fn config() -> Config {
    Config { cases: 400, rng_seed: RngSeed::Fixed(81), failure_persistence: None, ..Config::default() }
}

/// Text made of the things that readers look for.
fn scraps(most: usize) -> impl Strategy<Value = String> {
    let scraps = [
        "<p1>",
        "<z2>",
        "<s1>",
        "<b3>",
        "\"<p4>\"",
        "\n",
        "\n",
        "\r\n",
        "\r",
        ",",
        ",",
        " ",
        "\t",
        ";",
        "|",
        ":",
        "\"",
        "\"\"",
        "#",
        "5",
        ".",
        "x",
        "puzzle",
        "solution",
        "malformed",
        "4.3E+78",
        "1.3.5.7.9\n",
        "---+---",
        "[",
        "]",
        "{",
        "}",
        "\"puzzle\":",
        "null",
        "\\",
        "[Puzzle]\n",
        "\u{feff}",
        "\u{a0}",
        "\0",
        "\x1b",
    ];
    prop::collection::vec(select(scraps.to_vec()), 0..most).prop_map(|scraps| fill(&scraps.concat()))
}

fn options() -> impl Strategy<Value = ReadOptions> {
    let format = prop::option::weighted(0.3, select(InputFormat::ALL.to_vec()));
    let header = prop::option::weighted(0.1, 0..3u64);
    let column = prop::option::weighted(0.1, select(vec!["1", "2", "puzzle"]));
    (format, header, column, any::<[bool; 3]>()).prop_map(
        |(format, header, column, [answers, extract, pairs])| ReadOptions {
            format,
            header,
            column: column.and_then(|column| column.parse().ok()),
            answers,
            extract,
            pairs,
            ..wanting(true, true, true)
        },
    )
}

/// Reads in every way, which must neither panic nor differ, and must give messages that are safe to print.
fn survives(bytes: &[u8], options: &ReadOptions) {
    let messages = match read_with(bytes, options) {
        Ok(contents) => {
            assert!(contents.lines().is_sorted());
            contents
                .records
                .iter()
                .filter_map(|record| record.puzzle.as_ref().err())
                .map(Fault::cause)
                .collect()
        }
        Err(message) => message,
    };
    assert!(!messages.contains(char::is_control), "{messages:?}");
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn arbitrary_bytes_are_survived(bytes in prop::collection::vec(any::<u8>(), 0..300), options in options()) {
        survives(&bytes, &options);
    }

    #[test]
    fn arbitrary_scraps_are_survived(text in scraps(40), options in options()) {
        survives(text.as_bytes(), &options);
    }

    #[test]
    fn damaged_inputs_are_survived(
        mut bytes in select(sources::samples()),
        edits in prop::collection::vec((any::<Index>(), 0..4usize, scraps(3)), 1..4),
        options in options(),
    ) {
        for (at, len, scraps) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..(at + len).min(bytes.len()), scraps.bytes());
        }
        survives(&bytes, &options);
    }

    /// Wanting the fields turns the fast path off.
    #[test]
    fn the_fast_path_agrees_with_the_general_reader(
        header in select(vec!["", "a,b,c\n"]),
        row in select(vec![
            "<p1>\n", "<z1>\r\n", "<p1> 7.2 x\n", "<z1>,<s1>\n", "<s1>;1;<p1>;2\n", "a1  <p1>\t<s1>\n",
            "\"a,b\",\"<p1>\",\"<s1>\"\r\n", "\t<p1>\t<s1>\n", "<p1>,<s1>,<s2>,x\n", "id,<cells>\n", "<cells>,<cells>\n",
        ]),
        edits in prop::collection::vec((any::<Index>(), any::<bool>(), 0..2usize, scraps(3)), 1..30),
        solutions in any::<bool>(),
        is_small in prop::bool::weighted(0.3),
    ) {
        let small = row.replace("<p1>", "2..1.3....4.....").replace("<z1>", "2001030000400000");
        let small = small.replace("<s1>", "2431132431424213").replace("<s2>", "1243342143122134");
        let row = fill(if is_small { &small } else { row }).replace("<cells>,<cells>", &spread(&fill("<z1><s1>"), ","));
        let row = row.replace("<cells>", &spread(&puzzle(1), ","));
        let edges: Vec<_> = (0..row.len()).filter(|&at| at == 0 || !row[at..].starts_with(|c| matches!(c, '.' | '0'..='9'))).collect();
        let mut text = header.to_owned() + &row.repeat(crate::read::SAMPLE);
        for (at, is_at_edge, len, scraps) in edits {
            let at = if is_at_edge { *at.get(&edges) } else { at.index(row.len()) };
            text += &[&row[..at], &scraps, &row[at + len..], &row].concat();
        }
        let records = |fields| {
            let options = ReadOptions { any_kind: true, ..wanting(solutions, true, fields) };
            let records = drain(stream(text.as_bytes(), usize::MAX, &options).ok()?, 50, options.wanted).ok()?.records;
            Some(records.into_iter().map(|record| Record { fields: Vec::new(), ..record }).collect::<Vec<_>>())
        };
        prop_assert_eq!(records(false), records(true));
    }

    /// The cut after the first chunk lands on every byte of the rows that follow it.
    #[test]
    fn every_chunk_boundary_gives_the_same_records(padding in 0..200usize, rows in scraps(30)) {
        let text = fill("puzzle,note\n") + &fill("<p1>,a\n").repeat(crate::read::SAMPLE) + &"z".repeat(padding) + &rows;
        survives(text.as_bytes(), &wanting(true, true, false));
    }
}

#[test]
fn the_fast_path_checks_every_byte_of_every_cell() {
    let (mut text, mut expected) = (fill("<p1>\n").repeat(1000).into_bytes(), Vec::new());
    for cell in 0..81 {
        for byte in (0..=255).filter(|byte| !b"\n#".contains(byte)) {
            let mut line = puzzle(2).into_bytes();
            line[cell] = byte;
            expected
                .push(String::from_utf8_lossy(&line).parse::<lanedoku_core::Grid>().ok().map(AnyGrid::from));
            text.extend(line.iter().chain(b"\n"));
        }
    }
    let contents =
        drain(stream(&text, usize::MAX, &ReadOptions::default()).unwrap(), 999, Wanted::default()).unwrap();
    assert!(contents.records[1000..].iter().map(|record| record.puzzle.clone().ok()).eq(expected));
}
