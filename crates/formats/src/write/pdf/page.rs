//! Drawing grids on a page. Lengths are in points, and the y axis points up.

use super::Paper;
use lanedoku_core::any_grid::{AnyGrid, Kind, Notation};
use pdf_writer::types::LineCapStyle;
use pdf_writer::{Content, Name, Str, TextStr};

/// Every reader has these two, so none is embedded. They hold the characters of Windows-1252.
pub(super) const FONTS: [Name<'static>; 2] = [PLAIN, BOLD];
const PLAIN: Name<'static> = Name(b"Helvetica");
const BOLD: Name<'static> = Name(b"Helvetica-Bold");

const MARGIN: f32 = 42.0;
/// The room between two grids, the room above each for its caption, and that for a page's title.
const GAP: f32 = 22.0;
const CAPTION: f32 = 16.0;
const TITLE: f32 = 28.0;

/// Grids in rows and columns, as large as the paper allows.
pub(super) struct Page {
    notation: Notation,
    title: Option<&'static str>,
    /// The lower left corner of each grid, and the length of its side.
    corners: Vec<[f32; 2]>,
    side: f32,
    top: f32,
    content: Content,
    filled: usize,
    /// The first character that the fonts did not have.
    pub lacking: Option<char>,
}

impl Page {
    pub fn new(notation: Notation, paper: Paper, grids: usize, title: Option<&'static str>) -> Page {
        let ([width, height], heading) = (paper.size(), if title.is_some() { TITLE } else { 0.0 });
        let room = [width - 2.0 * MARGIN + GAP, height - 2.0 * MARGIN + GAP - heading];
        let side_with = |columns: usize| {
            (room[0] / columns as f32 - GAP).min(room[1] / grids.div_ceil(columns) as f32 - GAP - CAPTION)
        };
        let columns = (1..=grids).rev().max_by(|&a, &b| side_with(a).total_cmp(&side_with(b))).unwrap_or(1);
        let (side, top) = (side_with(columns), height - MARGIN);
        let left = (width - columns as f32 * (side + GAP) + GAP) / 2.0;
        let down = room[1] / grids.div_ceil(columns) as f32;
        let x = |at: usize| left + (at % columns) as f32 * (side + GAP);
        let y = |at: usize| top - heading - CAPTION - side - (at / columns) as f32 * down;
        let corners = (0..grids).map(|at| [x(at), y(at)]).collect();
        Page { notation, title, corners, side, top, content: Content::new(), filled: 0, lacking: None }
    }

    pub fn is_empty(&self) -> bool {
        self.filled == 0
    }

    pub fn is_full(&self) -> bool {
        self.filled == self.corners.len()
    }

    /// What has been drawn. The page is then empty again.
    pub fn take(&mut self) -> Vec<u8> {
        self.filled = 0;
        std::mem::replace(&mut self.content, Content::new()).finish().into_vec()
    }

    /// Draws the next grid. `grids` are the puzzle, whose clues are bold, and what to show in its cells.
    pub fn add(&mut self, number: u64, caption: &str, grids: Option<[&AnyGrid; 2]>) {
        let [x, y] = self.corners[self.filled];
        if let Some(title) = self.title.filter(|_| self.is_empty()) {
            self.text([x, self.top - 14.0], BOLD, 16.0, title);
        }
        self.filled += 1;
        let (number, above) = (number.to_string(), y + self.side + 5.0);
        let indent = 5.6 * number.len() as f32 + 6.0;
        self.text([x, above], BOLD, 10.0, &number);
        self.caption([x + indent, above], self.side - indent, caption);
        if let Some([puzzle, shown]) = grids {
            // From here on, a cell is 100 units wide, which keeps the numbers short.
            let scale = self.side / (100.0 * puzzle.size().side() as f32);
            self.content.save_state().transform([scale, 0.0, 0.0, scale, x, y]);
            self.lines(1.0 / scale);
            self.digits(puzzle, shown);
            self.content.restore_state();
        }
    }

    /// A long caption gets smaller type and up to three lines, and is cut after those.
    fn caption(&mut self, [x, y]: [f32; 2], width: f32, caption: &str) {
        let characters: Vec<char> =
            caption.chars().map(|it| if it.is_control() { ' ' } else { it }).collect();
        let fitting = |size: f32| (width / (0.56 * size)).max(1.0) as usize;
        let size = if characters.len() <= fitting(9.0) { 9.0 } else { 7.0 };
        let (mut lines, mut rest) = (Vec::<String>::new(), &characters[..]);
        while !rest.is_empty() && lines.len() < 4 {
            let most = rest.len().min(fitting(size));
            let space = rest[..most].iter().rposition(|&it| it == ' ').filter(|_| most < rest.len());
            lines
                .push(rest.split_off(..space.map_or(most, |at| at + 1)).unwrap_or_default().iter().collect());
        }
        if lines.len() > 3 {
            lines.pop();
            lines[2].pop();
            lines[2].push('…');
        }
        for (row, line) in lines.iter().enumerate() {
            self.text([x, y + 8.0 * (lines.len() - 1 - row) as f32], PLAIN, size, line);
        }
    }

    /// A character that the fonts lack shows as `?`, and is still there to search for and to copy.
    fn text(&mut self, [x, y]: [f32; 2], font: Name<'_>, size: f32, text: &str) {
        let byte = |it: char| match encoding_rs::WINDOWS_1252.encode(it.encode_utf8(&mut [0; 4])) {
            (bytes, _, false) => bytes[0],
            _ => {
                self.lacking.get_or_insert(it);
                b'?'
            }
        };
        let (bytes, content) = (Vec::from_iter(text.chars().map(byte)), &mut self.content);
        content.begin_marked_content_with_properties(Name(b"Span")).properties().actual_text(TextStr(text));
        content.begin_text().set_font(font, size).next_line(x, y).show(Str(&bytes)).end_text();
        content.end_marked_content();
    }

    /// `point` is the length of a point.
    fn lines(&mut self, point: f32) {
        let size = self.notation.kind().size();
        let end = 100.0 * size.side() as f32;
        self.content.set_line_cap(LineCapStyle::ProjectingSquareCap);
        for (width, grey, across, down) in
            [(0.4, 0.45, 1, 1), (1.4, 0.0, size.box_columns(), size.box_rows())]
        {
            let places = |step| (0..=size.side()).step_by(step).map(|line| 100.0 * line as f32);
            self.content.set_line_width(width * point).set_stroke_gray(grey);
            places(across).for_each(|x| _ = self.content.move_to(x, 0.0).line_to(x, end));
            places(down).for_each(|y| _ = self.content.move_to(0.0, y).line_to(end, y));
            self.content.stroke();
        }
    }

    fn digits(&mut self, puzzle: &AnyGrid, shown: &AnyGrid) {
        let side = shown.size().side();
        self.content.begin_text();
        for (cell, &digit) in shown.cells().iter().enumerate() {
            let centre = [100.0 * (cell % side) as f32 + 50.0, 100.0 * (side - cell / side) as f32 - 50.0];
            if digit != 0 {
                self.symbol(centre, if puzzle.cells()[cell] == 0 { PLAIN } else { BOLD }, 62.0, digit);
            } else if shown.kind() == Kind::Pencilmarks {
                for mark in (0..9).filter(|mark| shown.candidates(cell) >> mark & 1 != 0) {
                    let [right, down] = [mark % 3, mark / 3].map(|step| 29.0 * (f32::from(step) - 1.0));
                    self.symbol([centre[0] + right, centre[1] - down], PLAIN, 28.0, mark + 1);
                }
            }
        }
        self.content.end_text();
    }

    fn symbol(&mut self, [x, y]: [f32; 2], font: Name<'_>, size: f32, digit: u8) {
        let symbol = self.notation.symbol_of(digit);
        // The widths of Helvetica, near enough to centre a symbol.
        let width = |character: u8| match character {
            b'0'..=b'9' | b'J' | b'L' => 0.556,
            b'I' => 0.278,
            _ => 0.72,
        };
        let (left, base) = (x - size * symbol.bytes().map(width).sum::<f32>() / 2.0, y - 0.355 * size);
        self.content.set_font(font, size).set_text_matrix([1.0, 0.0, 0.0, 1.0, left.round(), base.round()]);
        self.content.show(Str(symbol.as_bytes()));
    }
}
