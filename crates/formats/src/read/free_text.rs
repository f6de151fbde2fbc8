//! The layout for `--extract` where there is no table or JSON: each grid in the text is a record.

use super::extract::{Finder, Found};
use super::layout::{AlreadyParsed, OpenLayout, Preamble, RawChunk, Splitter};
use super::schema::columns;
use super::source::Source;
use super::{MAX_LINE, ReadError, ReadOptions, cells, drawing, field};
use crate::record::{GridColumns, Records, Schema, Wanted};
use lanedoku_core::any_grid::Notation;
use std::sync::Arc;

/// The most records and warnings in a chunk.
const MAX_RECORDS: usize = MAX_LINE / 82;

pub(super) fn open(notation: Notation, preamble: &Preamble, options: &ReadOptions) -> OpenLayout {
    let keeps_damaged = options.pairs || options.answers;
    let columns = columns::unique_names(Vec::new(), 1);
    let header_lines = options.header.unwrap_or(0).min(preamble.lines);
    let grids = GridColumns::at(Some(0), None, false);
    let schema = Schema { notation, columns, grids, header_lines, ..Schema::default() };
    let (finder, wanted) = (Finder::with_solutions(notation), options.wanted);
    OpenLayout {
        splitter: Box::new(FreeText {
            schema: Arc::new(schema.clone()),
            finder,
            wanted,
            keeps_damaged,
            ..FreeText::default()
        }),
        schema,
        parser: Arc::new(AlreadyParsed),
        lines_before: preamble.lines,
        notes: Vec::new(),
    }
}

#[derive(Default)]
struct FreeText {
    schema: Arc<Schema>,
    wanted: Wanted,
    /// A damaged grid is a malformed record, because the grids are matched with others by their order.
    /// Otherwise it is passed over with a warning.
    keeps_damaged: bool,
    finder: Finder,
    /// The line at which the next chunk starts.
    chunk_line: u64,
    has_text: bool,
    has_runs: bool,
    has_ended: bool,
}

impl Splitter for FreeText {
    fn split_off(
        &mut self,
        source: &mut Source,
        records: usize,
        raw: &mut RawChunk,
    ) -> Result<bool, ReadError> {
        let (parsed, kind) = (&mut raw.parsed, self.schema.notation.kind());
        parsed.schema = Arc::clone(&self.schema);
        while parsed.len() + parsed.remarks.len() < records.min(MAX_RECORDS) {
            match self.finder.next(if self.has_ended { 0 } else { drawing::lookahead(kind) }) {
                Some(found) => self.push(found, parsed),
                None if self.has_ended => break,
                None => self.read_line(source)?,
            }
        }
        if self.has_text && !self.has_runs {
            let cause = format!("nothing like a puzzle: no {kind} grid in a line, in a list or in rows");
            return Err(source.unsupported(None, cause));
        }
        self.chunk_line += parsed.lines_spanned;
        Ok(parsed.len() + parsed.remarks.len() > 0)
    }

    fn is_done(&self, _: &Source) -> bool {
        self.has_ended && self.finder.is_empty()
    }
}

impl FreeText {
    fn read_line(&mut self, source: &mut Source) -> Result<(), ReadError> {
        let len = match source.line_len()? {
            Some(len) => len,
            // A minified page is one long line. It is parted where that is least likely to be inside a grid.
            None => {
                let last_of =
                    |marks: &[u8]| source.window()[1..MAX_LINE].iter().rposition(|byte| marks.contains(byte));
                last_of(b"<[\r").or_else(|| last_of(b"\" ")).map_or(MAX_LINE, |at| at + 1)
            }
        };
        let line = &source.window()[..len];
        self.has_text = self.has_text || !cells::is_comment(line);
        self.finder.feed(line);
        source.advance(len);
        if len == 0 {
            self.has_ended = true;
            self.finder.finish();
        }
        Ok(())
    }

    fn push(&mut self, Found { grid, line }: Found, records: &mut Records) {
        self.has_runs = true;
        records.lines_spanned = line - self.chunk_line;
        if let (Err(fault), false) = (&grid, self.keeps_damaged) {
            let warning = format!("a run of cells is passed over: {}", fault.cause());
            return records.remarks.push((records.lines_spanned, warning));
        }
        if self.wanted.texts || self.wanted.fields {
            let mut text = Vec::new();
            field::write(self.schema.notation, &grid, &mut text);
            if self.wanted.texts {
                records.texts.push_line(&text);
            }
            if self.wanted.fields {
                records.fields.push(&text);
            }
        }
        records.lines.push(records.lines_spanned);
        records.push_puzzle(&grid);
    }
}
