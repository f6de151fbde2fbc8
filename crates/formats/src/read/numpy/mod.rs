//! NumPy's files, read as a table. An `.npy` file is one array, and an `.npz` file a zip archive of several with names.
//! Each array that has a grid or one value for each puzzle is a column.

mod array;
mod header;
mod zip;

pub(super) use header::MAGIC;

use super::decode::SIGNATURE;
use super::error::excerpt;
use super::field::RecordReader;
use super::layout::{OpenLayout, Parser, RawChunk, Splitter};
use super::schema::columns::unique_names;
use super::schema::{Plan, Sampled};
use super::source::Source;
use super::{ReadError, ReadOptions, SAMPLE};
use crate::record::{GridColumns, Layout, Records, Schema, Wanted};
use array::{Array, Blocks, Scratch};
use header::Header;
use lanedoku_core::any_grid::Notation;
use std::sync::Arc;

const ARCHIVE: &str = ".npz archive";

/// Whether a file starts as a zip archive whose first member is an array.
pub(super) fn is_npz(start: &[u8]) -> bool {
    let name = || start.get(30..30 + usize::from(u16::from_le_bytes([*start.get(26)?, *start.get(27)?])));
    start.starts_with(b"PK\x03\x04") && name().is_some_and(|name| name.ends_with(b".npy"))
}

/// An array that may be a column.
struct Member {
    /// `None` if the input is this array alone.
    source: Option<Source>,
    blocks: Blocks,
}

impl Member {
    /// `source` is at the array's first value.
    fn open(name: String, array: Array, source: &mut Source) -> Result<(Member, Sampled), ReadError> {
        let (mut blocks, mut block) = (Blocks::open(array, source)?, Vec::new());
        blocks.peek(source, blocks.next_len(SAMPLE), &mut block)?;
        let values = (0..block.len() / array.row_len()).map(|row| array.sampled(&block, row)).collect();
        Ok((Member { source: None, blocks }, Sampled { name, values }))
    }
}

pub(super) fn open_npy(source: &mut Source, options: &ReadOptions) -> Result<OpenLayout, ReadError> {
    let header = Header::read(source)?;
    let array = Array::of_grids(&header).ok_or_else(|| source.unsupported(None, header.refusal()))?;
    let member = Member::open("field1".to_owned(), array, source)?;
    let options = &ReadOptions { column: None, answer_column: None, ..options.clone() };
    open(source, Layout::Npy, vec![member], Vec::new(), options)
}

pub(super) fn open_npz(source: &mut Source, options: &ReadOptions) -> Result<OpenLayout, ReadError> {
    if !is_npz(source.peek(SIGNATURE)?) {
        return Err(source.unsupported(None, "this is no .npz file: leave out --input-format"));
    }
    let mut listed =
        zip::members(&source.seekable()?).map_err(|error| source.decoding_failure(ARCHIVE, error))?;
    listed.retain(|(name, _)| name.ends_with(".npy"));
    let names = listed.iter().map(|(name, _)| name.trim_end_matches(".npy").to_owned()).collect();
    let mut opened = Vec::new();
    for (name, (_, bytes)) in unique_names(names, listed.len()).into_iter().zip(listed) {
        let mut source = source.member(ARCHIVE, bytes);
        opened.push((name, Header::read(&mut source)?, source));
    }
    let grids: Vec<_> = opened.iter().filter_map(|(_, header, _)| Array::of_grids(header)).collect();
    if grids.is_empty() {
        let first =
            opened.first().map(|(name, header, _)| format!("; in {}, {}", excerpt(name), header.refusal()));
        return Err(source.unsupported(None, format!("no array holds grids{}", first.unwrap_or_default())));
    }
    // Beside 81 grids, 81 numbers are a value for each. Otherwise they are one grid.
    let has_81_grids = grids.iter().any(|array| array.rows == 81);
    let (mut members, mut left_out) = (Vec::new(), Vec::new());
    for (name, header, mut source) in opened {
        let (values, grids) = (Array::of_values(&header), Array::of_grids(&header));
        match if has_81_grids { values.or(grids) } else { grids.or(values) } {
            Some(array) => {
                let (member, sampled) = Member::open(name, array, &mut source)?;
                members.push((Member { source: Some(source), ..member }, sampled));
            }
            None => left_out.push(name),
        }
    }
    open(source, Layout::Npz, members, left_out, options)
}

/// Chooses among the arrays. Those that are `left_out` can be no column.
fn open(
    source: &Source,
    layout: Layout,
    members: Vec<(Member, Sampled)>,
    mut left_out: Vec<String>,
    options: &ReadOptions,
) -> Result<OpenLayout, ReadError> {
    let (members, mut sampled): (Vec<_>, Vec<_>) = members.into_iter().unzip();
    let arrays: Vec<_> = members.iter().map(|member| member.blocks.array).collect();
    let names: Vec<_> = sampled.iter().map(|column| column.name.clone()).collect();
    let are_whole = arrays.iter().any(Array::holds_numbers_of_cells);
    let alone = Plan::new(
        source,
        &sampled,
        are_whole,
        &ReadOptions { wanted: Wanted::default(), ..options.clone() },
    )?;
    let puzzle = match alone.choice.puzzle {
        None if !options.answers && arrays.iter().any(|array| array.rows > 0) => {
            let cause = "no array holds grids; for arrays of digit + 1, give --tokens";
            return Err(source.unsupported(None, cause));
        }
        puzzle => puzzle.unwrap_or(0),
    };
    // The solutions can only be in an array with as many rows as the puzzles have.
    let rows = arrays[puzzle].rows;
    let others = sampled.iter_mut().zip(&arrays).filter(|(_, array)| array.rows != rows);
    others.for_each(|(column, _)| *column = Sampled::default());
    let Plan { mut notation, choice, surveys, mut reader } = Plan::new(source, &sampled, are_whole, options)?;
    if arrays[puzzle].holds_numbers_of_cells() {
        notation = Notation::new(notation.kind(), options.stated.symbols.unwrap_or_default());
        reader = RecordReader::new(notation, options);
    }

    let wanted = options.wanted_of(&GridColumns::at(Some(puzzle), choice.solution, false), arrays.len());
    // A record of an archive, as it came, is its fields.
    let fields = wanted.fields || (options.wanted.texts && layout == Layout::Npz);
    let solution = choice.solution.filter(|_| options.wanted.solutions);
    let (mut columns, mut needed, mut grids) = (Vec::new(), Vec::new(), [None; 2]);
    for (at, (member, name)) in members.into_iter().zip(names).enumerate() {
        let is_read = at == puzzle || Some(at) == solution;
        // A field cannot show 81 probabilities.
        let is_shown = !arrays[at].holds_numbers_of_cells() || !surveys[at].grids.is_empty() || rows == 0;
        if arrays[at].rows != rows || !(is_read || is_shown) {
            left_out.push(name);
            continue;
        }
        for (place, chosen) in grids.iter_mut().zip([Some(puzzle), choice.solution]) {
            *place = place.or((chosen == Some(at)).then_some(columns.len()));
        }
        columns.push(name);
        needed.extend((fields || is_read).then_some((at, member)));
    }
    let mut notes = choice.notes;
    let was_chosen = options.column.is_some() || options.answer_column.is_some();
    let has_other_grids = arrays.iter().any(|array| array.rows != rows && array.holds_numbers_of_cells());
    let names = left_out.iter().map(|name| excerpt(name)).collect::<Vec<_>>().join(", ");
    if !left_out.is_empty() && (options.wanted.keeps_fields || options.wanted.copies) {
        return Err(source.needs_option(format!(
            "{names} would be lost, since an array needs one grid or value for each puzzle: \
             name the arrays to keep with --columns"
        )));
    } else if has_other_grids && !was_chosen {
        notes.push(format!("not reading {names}: an array needs one grid or value for each puzzle"));
    }
    let place = |column: usize| needed.iter().position(|&(at, _)| at == column).unwrap_or(0);
    let parser = RowParser {
        arrays: needed.iter().map(|&(at, _)| arrays[at]).collect(),
        puzzle: place(puzzle),
        solution: solution.map(place),
        reader,
        wanted: Wanted { fields, ..options.wanted },
    };
    let members = needed.into_iter().map(|(_, member)| member).collect();
    Ok(OpenLayout {
        schema: Schema {
            layout,
            notation,
            columns,
            grids: GridColumns::at(grids[0], grids[1], options.extract),
            has_solution: choice.solution.is_some(),
            ..Schema::default()
        },
        splitter: Box::new(RowSplitter { members, taken: 0, rows }),
        parser: Arc::new(parser),
        lines_before: 0,
        notes,
    })
}

/// Gives chunks with a span for the block of each array.
struct RowSplitter {
    members: Vec<Member>,
    taken: u64,
    rows: u64,
}

impl Splitter for RowSplitter {
    fn split_off(
        &mut self,
        source: &mut Source,
        records: usize,
        raw: &mut RawChunk,
    ) -> Result<bool, ReadError> {
        let rows = self.members.iter().fold(records, |rows, member| member.blocks.next_len(rows));
        if rows == 0 {
            return Ok(false);
        }
        let bytes = raw.bytes.owned();
        for member in &mut self.members {
            let start = bytes.len();
            member.blocks.take(member.source.as_mut().unwrap_or(source), rows, bytes)?;
            raw.spans.push(start..bytes.len());
        }
        self.taken += rows as u64;
        source.set_progress(self.taken, self.rows);
        Ok(true)
    }

    fn is_done(&self, _: &Source) -> bool {
        self.taken == self.rows
    }
}

struct RowParser {
    /// The arrays that a chunk holds. The next two count among them.
    arrays: Vec<Array>,
    puzzle: usize,
    solution: Option<usize>,
    reader: RecordReader,
    wanted: Wanted,
}

impl Parser for RowParser {
    fn parse(&self, raw: &RawChunk, records: &mut Records) -> Result<(), String> {
        let block = |at: usize| &raw.bytes.get()[raw.spans[at].clone()];
        let (rows, RecordReader { puzzle, solution, .. }) =
            (block(0).len() / self.arrays[0].row_len(), &self.reader);
        let (mut scratch, mut text) = (Scratch::default(), Vec::new());
        for row in 0..rows {
            let plain = |at: usize| self.arrays[at].plain_grid(block(at), row, puzzle.coding.blank);
            let mut read = |at: usize, reader| self.arrays[at].grid(block(at), row, reader, &mut scratch);
            match (plain(self.puzzle), self.solution) {
                (Some(grid), None) => {
                    records.puzzles.grids.push(grid);
                    records.lines.push(row as u64);
                }
                (_, at) => {
                    let (grid, beside) = (read(self.puzzle, puzzle), at.map(|at| read(at, solution)));
                    self.reader.push(records, row as u64, &grid, beside.as_ref());
                }
            }
            if self.wanted.texts {
                text.clear();
                self.arrays[self.puzzle].write(block(self.puzzle), row, puzzle, &mut text);
                records.texts.push_line(&text);
            }
            for (at, array) in self.arrays.iter().enumerate().filter(|_| self.wanted.fields) {
                text.clear();
                records.is_literal.push(array.write(block(at), row, puzzle, &mut text));
                records.fields.push(&text);
            }
        }
        records.lines_spanned = rows as u64;
        Ok(())
    }
}
