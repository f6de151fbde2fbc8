use super::*;
use std::io::Write;
use tempfile::NamedTempFile;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn file(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// A small input in each layout, all holding puzzles 1 and 2.
pub(super) fn samples() -> Vec<Vec<u8>> {
    let texts = [
        fill("<p1>\n<p2>\n"),
        fill("note,puzzle\n\"é\n😀\",<p1>\nb,<p2>\n"),
        fill("{\"puzzle\":\"<p1>\"}\n{\"puzzle\":\"<p2>\"}\n"),
        fill("{\"all\": [\n\"<p1>\",\n\"<p2>\"\n]}\n"),
        format!("Grid 1\n{}\nGrid 2\n{}\n", grids::rows(1).join("\n"), grids::rows(2).join("\n")),
        format!("{}\n{}\n", spread(&puzzle(1), ","), spread(&puzzle(2), ",")),
    ];
    let arrays =
        [false, true].map(|is_fortran| npy::array(&npy::values("<p1><p2>"), "<i2", is_fortran, true));
    texts.into_iter().map(String::into_bytes).chain(arrays).collect()
}

#[test]
fn files_archives_and_streams_give_the_same_records() {
    let options = wanting(true, true, true);
    for bytes in samples() {
        let plain = read_with(&bytes, &options).unwrap();
        assert_eq!(plain.summary(), "p1 p2");
        let (front, back) = bytes.split_at(99);
        for stored in [bytes.clone(), [gzip(front), gzip(back)].concat(), [zstd(front), zstd(back)].concat()]
        {
            assert_eq!(read_with(&stored, &options).unwrap(), plain);
            for no_mmap in [false, true] {
                let input = Input::open(file(&stored).path(), &ReadOptions { no_mmap, ..options.clone() });
                assert_eq!(drain(input.unwrap(), 1, options.wanted).unwrap(), plain);
            }
        }
    }
}

#[test]
fn marks_utf16_and_cr_line_ends_change_nothing() {
    let options = wanting(true, true, true);
    for text in samples().into_iter().filter_map(|bytes| String::from_utf8(bytes).ok()) {
        let plain = read_with(&text, &options).unwrap();
        let marked = format!("\u{feff}{text}");
        let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        let cr = text.replace('\n', "\r").into_bytes();
        for bytes in
            [utf16(u16::to_le_bytes), gzip(&utf16(u16::to_be_bytes)), marked.clone().into_bytes(), cr]
        {
            assert_eq!(read_with(bytes, &options).unwrap(), plain);
        }
    }
    check("<p1>\n<p2>\r<p3>\r\n<p4>\n\x1a", "p1 p2 p3 p4");
}

#[test]
fn a_cut_off_archive_is_an_error() {
    let text = fill("<p1>\n<p2>\n");
    for packed in [gzip(text.as_bytes()), zstd(text.as_bytes())] {
        (4..packed.len())
            .for_each(|len| refuses_with(&packed[..len], &ReadOptions::default(), "archive is cut off"));
    }
    let mut packed = gzip(text.as_bytes());
    *packed.iter_mut().nth_back(5).unwrap() ^= 1;
    refuses_with(packed, &ReadOptions::default(), "gzip archive is corrupt");
}

#[test]
fn what_is_not_text_is_named() {
    refuses("PK\x03\x04<p1>\n", "zip");
    refuses("PAR1\n<p1>\n", "Parquet");
    refuses("\x7fELF\x02\x01\x01\0\0\0\0\0\0\n<p1>\n", "binary");
    let endless = |byte| Input::new(Source::stream(String::new(), io::repeat(byte)), &ReadOptions::default());
    assert!(endless(0).is_err() && endless(b'1').is_err());
}

#[test]
fn a_small_input_is_exhausted_by_its_first_chunk() {
    for bytes in samples() {
        let file = file(&bytes);
        for no_mmap in [false, true] {
            let mut input =
                Input::open(file.path(), &ReadOptions { no_mmap, ..ReadOptions::default() }).unwrap();
            assert!(input.next_chunk(100, &mut Chunk::default()).unwrap() && input.is_exhausted());
            assert_eq!(input.progress(), (bytes.len() as u64, Some(bytes.len() as u64)));
        }
    }
}

#[test]
fn the_guard_notices_a_file_that_shrank() {
    let file = file(fill("<p1>\n<p2>\n").as_bytes());
    let guard = Input::open(file.path(), &ReadOptions::default()).unwrap().guard();
    assert!(guard.verify().is_ok());
    file.as_file().set_len(82).unwrap();
    assert!(matches!(guard.verify(), Err(ReadError::Shrunk { before: 164, now: 82, .. })));
}

#[test]
fn a_file_name_is_made_safe() {
    let error = Input::open("no\x1b[2J\nfile".as_ref(), &ReadOptions::default()).err().unwrap();
    assert!(error.to_string().starts_with(r"no\u{1b}[2J\nfile: "));
}
