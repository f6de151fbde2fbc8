//! `-f pdf`. The tests follow a file's own table of objects, as a reader of PDF does.

use crate::workspace::Workspace;
use std::io::Read;

/// What each page draws, in the order of the pages.
fn pages(file: &[u8]) -> Vec<String> {
    let latin = |bytes: &[u8]| String::from_iter(bytes.iter().map(|&byte| char::from(byte)));
    let after = |text: &str, mark: &str| -> usize {
        text.rsplit_once(mark).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    };
    let table = latin(&file[after(&latin(file), "startxref")..]);
    let object = |number: usize| {
        let object = &file[table.lines().nth(2 + number).unwrap()[..10].parse().unwrap()..];
        assert!(object.starts_with(format!("{number} 0 obj").as_bytes()));
        object
    };
    let head = |number| latin(object(number)).split("endobj").next().unwrap().to_owned();
    let tree = head(after(&head(after(&table, "/Root")), "/Pages"));
    let kids = tree.split_once("/Kids [").unwrap().1.split_once(']').unwrap().0;
    let content = |kid: &str| {
        let stream = object(after(&head(kid.parse().unwrap()), "/Contents"));
        let (start, mut plain) =
            (stream.windows(7).position(|word| word == b"stream\n").unwrap() + 7, Vec::new());
        flate2::read::ZlibDecoder::new(&stream[start..]).read_to_end(&mut plain).unwrap();
        latin(&plain)
    };
    kids.split_whitespace().step_by(3).map(content).collect()
}

/// The texts on a page, without those that are empty.
fn texts(page: &str) -> Vec<&str> {
    page.lines().filter_map(|line| line.strip_suffix(" Tj")).map(|text| &text[1..text.len() - 1]).collect()
}

#[test]
fn puzzles_are_numbered_and_graded_and_their_solutions_come_last() {
    let here =
        Workspace::with("in.csv", "puzzle,solution,grade\n<e>,<H>,easy\nnothing,,\n<two>,,\n<h>,,hard\n");
    here.run("convert in.csv -o book.pdf --per-page 3").exits(1);
    let pages = pages(&here.bytes("book.pdf"));
    let [first, second, back] = &Vec::from_iter(pages.iter().map(|page| texts(page).concat()))[..] else {
        panic!("{}", pages.len())
    };
    let fill = |template: &str| crate::grids::fill(template).replace('.', "");
    assert_eq!(*first, fill("1easy<e>2not a puzzle3more than one solution<two>"));
    assert_eq!(*second, fill("4hard<h>"));
    // The first stored solution is wrong, and is not the one printed.
    assert_eq!(*back, fill("Solutions1<E>2not a puzzle3more than one solution4<H>"));
}

#[test]
fn every_kind_prints_the_same_on_any_threads() {
    let here = Workspace::new();
    for (kind, cells, count) in [
        ("--size 4", 16, 5),
        ("--size 3x2", 36, 5),
        ("--grade easy", 81, 5),
        ("--size 16 --clues 200 --symbols 1-16", 256, 10),
        ("--pencilmarks", 81, 9),
    ] {
        here.run(&format!("generate -n 13 --seed 1 {kind} -j 1 --paper letter -o one.pdf")).exits(0);
        here.run(&format!("generate -n 13 --seed 1 {kind} -j 4 --paper letter -o four.pdf")).exits(0);
        let pages = pages(&here.bytes("one.pdf"));
        assert!(
            here.bytes("one.pdf") == here.bytes("four.pdf") && pages.len() == count,
            "{kind}: {}",
            pages.len()
        );
        // The last page has its title, and one solution with its number.
        assert_eq!(texts(&pages[count - 1]).len(), 2 + cells, "{kind}");
    }
}

#[test]
fn a_caption_stays_text() {
    let here = Workspace::with("in.csv", "title,note,puzzle\nx) Tj ET Q (\\,kept,<e>\n");
    let caption = |options| {
        here.run(&format!("rate in.csv -o book.pdf {options}")).exits(0);
        texts(&pages(&here.bytes("book.pdf"))[0])[1].to_owned()
    };
    assert_eq!(caption("--columns title"), r"x\) Tj ET Q \(\\");
    assert_eq!(caption("--columns note"), "kept");
    here.run("convert in.csv --per-page 4").exits(2).says("are for PDF");
    here.run("convert in.csv --per-page 0 -f pdf").exits(2).says("from 1 to 24");
    here.run("count in.csv -o book.pdf").exits(2).says("cannot write pdf");
    here.run("enumerate in.csv -o book.pdf").exits(2).says("cannot write pdf");
    here.pipe("<e>\n<two>\n", "convert -o book.pdf").exits(0).says("number 2 in the PDF");
    here.put("other.csv", "puzzle,title\n<h>,数独\n");
    here.run("rate in.csv other.csv -o book.pdf --columns title").exits(0).says("font lacks '数'");
    assert!(texts(&pages(&here.bytes("book.pdf"))[0]).contains(&"??"));
}
