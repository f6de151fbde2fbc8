//! A book of puzzles as PDF: numbered puzzles with their captions, and the solutions at the back.
//!
//! A PDF file lists its pages at its end, in any order. So each page is written as soon as it is full, whether it has
//! puzzles or solutions, and only the place of each in the file stays in memory.

mod page;

use super::Style;
use super::file::{Encoder, Out};
use fearless_simd::Level;
use lanedoku_core::any_grid::{AnyGrid, Kind, Notation};
use lanedoku_core::cancel::Cancel;
use lanedoku_core::engine::Goal;
use lanedoku_core::engine::any_lanes::AnyLanes;
use lanedoku_core::status::Status;
use page::{FONTS, Page};
use pdf_writer::writers::Catalog;
use pdf_writer::{Chunk, Filter, Name, Rect, Ref};
use std::io::{self, Write};
use std::str::FromStr;

/// A size of paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Paper {
    /// 210 by 297 mm.
    #[default]
    A4,
    /// 8.5 by 11 inches.
    Letter,
}

impl Paper {
    /// Its width and height in points, of which an inch has 72.
    fn size(self) -> [f32; 2] {
        if self == Paper::A4 { [595.28, 841.89] } else { [612.0, 792.0] }
    }
}

impl FromStr for Paper {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Paper, &'static str> {
        match name.to_ascii_lowercase().as_str() {
            "a4" => Ok(Paper::A4),
            "letter" => Ok(Paper::Letter),
            _ => Err("the paper is a4 or letter"),
        }
    }
}

/// More puzzles on a page would be too small to fill in.
pub(super) const MOST_PER_PAGE: usize = 24;

/// A row is the values of its puzzle, and then its caption. A record that is no puzzle has this for each value.
pub(super) const NO_PUZZLE: u8 = u8::MAX;

/// The objects of the file are numbered: these two, the fonts, and then each page and its content.
const CATALOG: Ref = Ref::new(1);
const PAGES: Ref = Ref::new(2);

pub(super) struct Book {
    kind: Kind,
    paper: Paper,
    /// For the puzzles and for the solutions: the page being filled, and those that are written.
    sections: [(Page, Vec<Ref>); 2],
    /// A stored solution may be wrong, and a printed one cannot be mended. So each puzzle is solved here.
    lanes: AnyLanes,
    rows: u64,
    /// The number of the first puzzle that has not exactly one solution.
    first_faulty: Option<u64>,
    /// The bytes so far, and where each object starts among them.
    written: usize,
    offsets: Vec<usize>,
}

impl Encoder for Book {
    fn write(&mut self, rows: &[u8], ends: &[usize], out: &mut Out<'_>) -> io::Result<()> {
        let (kind, starts) = (self.kind, std::iter::once(&0).chain(ends));
        let rows: Vec<_> =
            starts.zip(ends).map(|(&start, &end)| rows[start..end].split_at(kind.values())).collect();
        let read: Vec<_> = rows.iter().map(|row| AnyGrid::from_values(kind, row.0).ok()).collect();
        let puzzles: Vec<_> = read.iter().map(|puzzle| puzzle.unwrap_or(AnyGrid::unreadable(kind))).collect();
        let (mut solutions, mut statuses) = (puzzles.clone(), vec![Status::Ok; puzzles.len()]);
        self.lanes.solve(Goal::Unique, &puzzles, &mut solutions, &mut statuses).map_err(io::Error::other)?;
        for (at, puzzle) in read.iter().enumerate() {
            self.rows += 1;
            let remark = match statuses[at] {
                _ if puzzle.is_none() => "not a puzzle",
                Status::Unique => "",
                Status::Multiple => "more than one solution",
                _ => "no solution",
            };
            self.first_faulty = self.first_faulty.or((!remark.is_empty()).then_some(self.rows));
            let caption = String::from_utf8_lossy(rows[at].1);
            let caption =
                [remark, &caption].join(if remark.is_empty() || caption.is_empty() { "" } else { " · " });
            self.sections[0].0.add(self.rows, &caption, puzzle.as_ref().map(|puzzle| [puzzle, puzzle]));
            let solved = puzzle.as_ref().filter(|_| remark.is_empty()).map(|puzzle| [puzzle, &solutions[at]]);
            self.sections[1].0.add(self.rows, remark, solved);
            for section in 0..2 {
                if self.sections[section].0.is_full() {
                    self.end_page(section, out)?;
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, out: &mut Out<'_>) -> io::Result<Vec<String>> {
        for section in 0..2 {
            // A file without any page does not open.
            if !self.sections[section].0.is_empty() || (section, self.rows) == (0, 0) {
                self.end_page(section, out)?;
            }
        }
        let fonts = || FONTS.into_iter().zip((3..).map(Ref::new));
        for (name, id) in fonts() {
            self.object(id, out, |chunk| {
                _ = chunk.type1_font(id).base_font(name).encoding_predefined(Name(b"WinAnsiEncoding"))
            })?;
        }
        let (kids, [width, height]) =
            ([&self.sections[0].1[..], &self.sections[1].1].concat(), self.paper.size());
        self.object(PAGES, out, |chunk| {
            let mut pages = chunk.pages(PAGES);
            pages.count(kids.len() as i32).kids(kids).media_box(Rect::new(0.0, 0.0, width, height));
            pages.resources().fonts().pairs(fonts());
        })?;
        self.object(CATALOG, out, |chunk| _ = chunk.indirect(CATALOG).start::<Catalog<'_>>().pages(PAGES))?;

        // `pdf_writer` makes this table only for a file that is in memory as a whole.
        let size = self.offsets.len() + 1;
        let mut end = format!("xref\n0 {size}\n0000000000 65535 f \n").into_bytes();
        self.offsets.iter().try_for_each(|offset| writeln!(end, "{offset:010} 00000 n "))?;
        writeln!(end, "trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{}\n%%EOF", self.written)?;
        out.write_all(&end)?;

        let font = |it| format!("the PDF's font lacks {it:?}: characters outside Windows-1252 show as ?");
        let fault = "is the first without exactly one solution: `check --unique` lists them all";
        let faulty = self.first_faulty.map(|number| format!("number {number} in the PDF {fault}"));
        Ok(self.sections[0].0.lacking.map(font).into_iter().chain(faulty).collect())
    }
}

impl Book {
    pub fn new(notation: Notation, style: &Style) -> Book {
        let (kind, paper) = (notation.kind(), style.paper.unwrap_or_default());
        let is_large = kind.size().side() > 9;
        let per_page = style.per_page.unwrap_or(if is_large || kind == Kind::Pencilmarks { 2 } else { 6 });
        let solutions_per_page = per_page.max(if is_large { 6 } else { 12 });
        let puzzles = Page::new(notation, paper, per_page, None);
        let solutions = Page::new(notation.of_solutions(), paper, solutions_per_page, Some("Solutions"));
        Book {
            kind,
            paper,
            sections: [(puzzles, Vec::new()), (solutions, Vec::new())],
            lanes: AnyLanes::new(Level::new(), Cancel::default()),
            rows: 0,
            first_faulty: None,
            written: 0,
            offsets: vec![0; 2 + FONTS.len()],
        }
    }

    fn end_page(&mut self, section: usize, out: &mut Out<'_>) -> io::Result<()> {
        let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::new(2));
        packed.write_all(&self.sections[section].0.take())?;
        let [page, content] = [1, 2].map(|more| Ref::new(self.offsets.len() as i32 + more));
        self.offsets.extend([0, 0]);
        self.sections[section].1.push(page);
        self.object(page, out, |chunk| _ = chunk.page(page).parent(PAGES).contents(content))?;
        let packed = packed.finish()?;
        self.object(content, out, |chunk| _ = chunk.stream(content, &packed).filter(Filter::FlateDecode))
    }

    fn object(&mut self, id: Ref, out: &mut Out<'_>, write: impl FnOnce(&mut Chunk)) -> io::Result<()> {
        // The bytes over 127 tell programs that the file is not plain text.
        let header: &[u8] = if self.written == 0 { b"%PDF-1.7\n%\x80\x80\x80\x80\n" } else { b"" };
        let mut chunk = Chunk::new();
        write(&mut chunk);
        self.offsets[id.get() as usize - 1] = self.written + header.len();
        self.written += header.len() + chunk.len();
        out.write_all(&[header, chunk.as_bytes()].concat())
    }
}
