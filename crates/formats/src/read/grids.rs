//! The container for grids in text that has no fields: drawn grids, and under `--extract` any text.
//!
//! Where a grid ends depends on the lines around it, so they are parsed as they are cut.

use super::container::{Container, Opened, Piece, parsed};
use super::drawing::{self, Drawn, Found, Style};
use super::extract::Finder;
use super::field::{self, RecordReader};
use super::schema::names::unique_names;
use super::source::Source;
use super::{MAX_LINE, ReadError, ReadOptions, account, cells, lines};
use crate::record::{Fault, GridColumns, Layout, Records, Schema};
use lanedoku_core::any_grid::Notation;
use std::sync::Arc;

/// The most records and warnings in a piece.
const MAX_RECORDS: usize = MAX_LINE / 90;

/// Opens drawn grids, of which `head` is the start.
pub(super) fn drawn(
    source: &Source,
    head: &[u8],
    notation: Notation,
    header: &[u8],
    options: &ReadOptions,
) -> Result<Opened, ReadError> {
    let style = Style::of(notation, head);
    if !lines::split(head).any(|line| style.is_readable(line)) && !lines::split(head).all(cells::is_comment) {
        return Err(source.unsupported(account::no_puzzle(notation, head)));
    }
    let is_paired = drawing::opens_with_pair(head, style);
    let schema = Schema {
        layout: Layout::Grids,
        notation,
        columns: unique_names(Vec::new(), 1 + usize::from(is_paired)),
        grids: GridColumns::at(Some(0), is_paired.then_some(1), false),
        has_solution: is_paired && !options.answers,
        opening: header.to_vec(),
        ..Schema::default()
    };
    let keeps_text = options.wanted.texts || options.wanted.fields;
    Ok(open(Text::Drawn(Drawn::new(style, is_paired, keeps_text)), schema, options))
}

/// Opens free text, in which each grid is a record.
pub(super) fn free(notation: Notation, options: &ReadOptions) -> Opened {
    let schema = Schema {
        notation,
        columns: unique_names(Vec::new(), 1),
        grids: GridColumns::at(Some(0), None, false),
        ..Schema::default()
    };
    open(Text::Free(Finder::with_solutions(notation)), schema, options)
}

fn open(text: Text, schema: Schema, options: &ReadOptions) -> Opened {
    let grids = Grids {
        keeps_damaged: options.pairs || options.answers || matches!(text, Text::Drawn(_)),
        text,
        schema: Arc::new(schema.clone()),
        reader: RecordReader::new(&schema, options),
        answers: options.answers,
        first_line: 0,
        has_text: false,
        has_grids: false,
        has_ended: false,
    };
    Opened::new(schema, grids, Vec::new())
}

enum Text {
    Drawn(Drawn),
    Free(Finder),
}

struct Grids {
    text: Text,
    schema: Arc<Schema>,
    reader: RecordReader,
    /// Of a puzzle and its solution, the latter is the record's grid.
    answers: bool,
    /// A damaged grid is a malformed record. Otherwise it is passed over with a warning.
    keeps_damaged: bool,
    /// The line at which the next piece starts.
    first_line: u64,
    has_text: bool,
    has_grids: bool,
    has_ended: bool,
}

impl Container for Grids {
    fn cut(&mut self, source: &mut Source, records: usize) -> Result<Option<Piece>, ReadError> {
        let (mut run, mut kept) = (Records::new(Arc::clone(&self.schema)), 0);
        while run.len() + run.remarks.len() < records.min(MAX_RECORDS) && kept < MAX_LINE {
            let lookahead = if self.has_ended { 0 } else { drawing::lookahead(self.schema.notation.kind()) };
            let found = match &mut self.text {
                Text::Drawn(drawn) => drawn.next(lookahead),
                Text::Free(finder) => finder.next(lookahead).map(|grid| (grid, None)),
            };
            match found {
                Some((puzzle, solution)) => {
                    kept += puzzle.text.len();
                    self.push(puzzle, solution, &mut run);
                }
                None if self.has_ended => break,
                None => self.read_line(source)?,
            }
        }
        if let Text::Drawn(drawn) = &mut self.text {
            run.remarks
                .extend(drawn.remarks.drain(..).map(|(line, remark)| (line - self.first_line, remark)));
        } else if self.has_text && self.has_ended && !self.has_grids {
            let kind = self.schema.notation.kind();
            let nearly = run.remarks.first().map_or(String::new(), |(_, remark)| format!(" ({remark})"));
            return Err(source.unsupported(format!(
                "nothing like a puzzle: no {kind} grid in a line, in a list or in rows{nearly}; for another size, give --size"
            )));
        }
        self.first_line += run.lines_spanned;
        Ok((run.len() + run.remarks.len() > 0).then(|| parsed(run)))
    }

    fn is_done(&self, source: &Source) -> bool {
        match &self.text {
            Text::Drawn(drawn) => drawn.is_empty() && source.is_drained(),
            Text::Free(finder) => finder.is_empty() && self.has_ended,
        }
    }
}

impl Grids {
    fn read_line(&mut self, source: &mut Source) -> Result<(), ReadError> {
        let len = match (source.line_len()?, &mut self.text) {
            (Some(len), _) => len,
            (None, Text::Drawn(drawn)) => {
                drawn.pass_overlong_line();
                return source.skip_line();
            }
            // A minified page is one long line. It is parted where that is least likely to be inside a grid.
            (None, Text::Free(_)) => {
                let last_of =
                    |marks: &[u8]| source.window()[1..MAX_LINE].iter().rposition(|byte| marks.contains(byte));
                last_of(b"<[\r").or_else(|| last_of(b"\" ")).map_or(MAX_LINE, |at| at + 1)
            }
        };
        let line = &source.window()[..len];
        (self.has_text, self.has_ended) = (self.has_text || !cells::is_comment(line), len == 0);
        match &mut self.text {
            Text::Drawn(drawn) => drawn.feed(line),
            Text::Free(finder) if len == 0 => finder.finish(),
            Text::Free(finder) => finder.feed(line),
        }
        source.advance(len);
        Ok(())
    }

    fn push(&mut self, puzzle: Found, solution: Option<Found>, run: &mut Records) {
        let line = puzzle.line - self.first_line;
        self.has_grids |= puzzle.grid.is_ok() || self.keeps_damaged;
        run.lines_spanned = line;
        match (&puzzle.grid, &solution) {
            (Err(fault), _) if !self.keeps_damaged => {
                return run.remarks.push((line, format!("a run of cells is passed over: {}", fault.cause())));
            }
            (_, Some(solution)) if self.answers => self.reader.push(run, line, &solution.grid, None),
            (grid, _) => self.reader.push(run, line, grid, solution.as_ref().map(|found| &found.grid)),
        }
        let is_drawn = matches!(self.text, Text::Drawn(_));
        let as_field = |found: &Found, out: &mut Vec<u8>| match &found.grid {
            Err(Fault::Missing) => {}
            Err(_) if is_drawn => out.extend_from_slice(found.text.trim_ascii()),
            grid => field::write(self.schema.notation, grid, out),
        };
        let as_text = |out: &mut Vec<u8>| {
            let start = out.len();
            if is_drawn {
                let text = [&puzzle].into_iter().chain(&solution).flat_map(|found| lines::split(&found.text));
                out.extend(text.skip_while(|line| lines::content(line).is_empty()).flatten());
            } else {
                as_field(&puzzle, out);
            }
            // Titles keep grids apart as well as empty lines do.
            if !puzzle.is_titled {
                out.extend_from_slice(if out[start..].ends_with(b"\r\n") { b"\r\n" } else { b"\n" });
            }
        };
        self.reader.keep(run, as_text, |column, out| {
            as_field(solution.as_ref().filter(|_| column == 1).unwrap_or(&puzzle), out);
            None
        });
    }
}
