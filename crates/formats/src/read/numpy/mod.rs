//! NumPy's files, read as a table. An `.npy` file is one array, and an `.npz` file a zip archive of several with names.
//! Each array that has a grid or one value for each puzzle is a column.

mod array;
mod header;
mod zip;

pub(super) use header::MAGIC;

use super::container::{Opened, counted, infallible};
use super::decode::SIGNATURE;
use super::error::excerpt;
use super::field::RecordReader;
use super::schema::columns::Choice;
use super::schema::names::{is_puzzle_name, unique_names};
use super::schema::{Plan, Sampled};
use super::source::Source;
use super::{ReadError, ReadOptions, SAMPLE};
use crate::record::{Fault, Layout, Records, Wanted};
use array::{Array, Blocks};
use bytes::Bytes;
use header::Header;
use lanedoku_core::any_grid::{AnyGrid, Kind, Notation};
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
    fn open(
        name: String,
        array: Array,
        source: &mut Source,
    ) -> Result<(Member, Sampled<'static>), ReadError> {
        let blocks = Blocks::open(array, source)?;
        let block = array.in_order(&blocks.peek(source, blocks.next_len(SAMPLE))?);
        let values = block.chunks_exact(array.row_len()).map(|row| array.value(row)).collect();
        Ok((Member { source: None, blocks }, Sampled { name, values }))
    }
}

pub(super) fn open_npy(source: &mut Source, options: &ReadOptions) -> Result<Opened, ReadError> {
    let header = Header::read(source)?;
    let array = Array::of_grids(&header).ok_or_else(|| source.unsupported(header.refusal()))?;
    let member = Member::open("field1".to_owned(), array, source)?;
    let options = &ReadOptions { column: None, answer_column: None, ..options.clone() };
    open(source, Layout::Npy, vec![member], Vec::new(), options)
}

pub(super) fn open_npz(source: &mut Source, options: &ReadOptions) -> Result<Opened, ReadError> {
    if !is_npz(source.peek(SIGNATURE)?) {
        return Err(source.unsupported("this is no .npz file: leave out --input-format"));
    }
    let mut listed = zip::members(&source.seekable(u64::MAX)?.0)
        .map_err(|error| source.decoding_failure(ARCHIVE, error))?;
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
        return Err(source.unsupported(format!("no array holds grids{}", first.unwrap_or_default())));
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
) -> Result<Opened, ReadError> {
    let (mut kept, mut sampled): (Vec<_>, Vec<_>) = members.into_iter().unzip();
    let arrays: Vec<_> = kept.iter().map(|member| member.blocks.array).collect();
    let names: Vec<_> = sampled.iter().map(|column| column.name.clone()).collect();
    let are_whole = arrays.iter().any(Array::holds_numbers_of_cells);
    let only_puzzles = ReadOptions { wanted: Wanted::default(), ..options.clone() };
    let Plan { choice: Choice { puzzle, .. }, surveys, .. } =
        Plan::new(source, &sampled, are_whole, &only_puzzles)?;
    if puzzle.is_none() && !options.answers && arrays.iter().any(|array| array.rows > 0) {
        return Err(source.unsupported("no array holds grids; for arrays of digit + 1, give --tokens"));
    }
    // The solutions can only be in an array with as many rows as the puzzles have.
    let (puzzle, rows) = (puzzle.unwrap_or(0), arrays[puzzle.unwrap_or(0)].rows);
    let is_other_set = |&at: &usize| {
        let (grids, is_named) = (&surveys[at].grids, |at: usize| is_puzzle_name(&names[at]));
        let holds_puzzles = surveys[at].open > 1 && !grids.iter().all(AnyGrid::has_conflict);
        arrays[at].rows != rows && holds_puzzles && (is_named(at) || !is_named(puzzle))
    };
    if let Some(other) =
        (0..arrays.len()).find(is_other_set).filter(|_| options.column.is_none() && !options.answers)
    {
        let [one, other] = [puzzle, other].map(|at| excerpt(&names[at]));
        return Err(source
            .needs_option(format!("{one} and {other} are two sets of puzzles; choose one with --column")));
    }
    let others = sampled.iter_mut().zip(&arrays).filter(|(_, array)| array.rows != rows);
    others.for_each(|(column, _)| *column = Sampled::default());
    let mut plan = Plan::new(source, &sampled, are_whole, options)?;
    plan.choice.puzzle = Some(puzzle);
    let before = left_out.len();
    for at in (0..arrays.len()).rev() {
        let is_read =
            plan.choice.puzzle == Some(at) || (options.wanted.solutions && plan.choice.solution == Some(at));
        // A field cannot show 81 probabilities.
        let is_shown =
            !arrays[at].holds_numbers_of_cells() || !plan.surveys[at].grids.is_empty() || rows == 0;
        if arrays[at].rows != rows || !(is_read || is_shown) {
            left_out.insert(before, names[at].clone());
            kept.remove(at);
            plan.remove(at);
        }
    }
    if arrays[puzzle].holds_numbers_of_cells() {
        plan.notation = Notation::new(plan.notation.kind(), options.stated.symbols.unwrap_or_default());
    }

    let was_chosen = options.column.is_some() || options.answer_column.is_some();
    let has_other_grids = arrays.iter().any(|array| array.rows != rows && array.holds_numbers_of_cells());
    let names = left_out.iter().map(|name| excerpt(name)).collect::<Vec<_>>().join(", ");
    if !left_out.is_empty() && (options.wanted.keeps_fields || options.wanted.copies) {
        return Err(source.needs_option(format!(
            "{names} would be lost, since an array needs one grid or value for each puzzle: \
             name the arrays to keep with --columns"
        )));
    } else if (has_other_grids && !was_chosen) || (options.wanted.warns_of_lost && !left_out.is_empty()) {
        plan.choice
            .notes
            .push(format!("not reading {names}: an array needs one grid or value for each puzzle"));
    }

    let schema = plan.schema(layout, kept.len(), options);
    let mut reader = RecordReader::new(&schema, options);
    // A record of an archive, as it came, is its fields.
    reader.wanted.fields |= options.wanted.texts && layout == Layout::Npz;
    let (puzzle, solution) =
        (schema.grids.puzzle.start, plan.choice.solution.filter(|_| options.wanted.solutions));
    let arrays = kept.iter().map(|member| member.blocks.array).collect();
    let parser = Arc::new(RowParser { arrays, puzzle, solution, reader, holds_answers: options.answers });
    let mut needed = Vec::from_iter(kept.into_iter().enumerate());
    needed.retain(|&(at, _)| reader.wanted.fields || at == puzzle || Some(at) == solution);
    let container = counted(rows, move |source, wanted| {
        let rows = needed.iter().fold(wanted, |rows, (_, member)| member.blocks.next_len(rows));
        let (parser, mut blocks) = (Arc::clone(&parser), vec![Bytes::new(); parser.arrays.len()]);
        for (at, member) in &mut needed {
            blocks[*at] = member.blocks.take(member.source.as_mut().unwrap_or(source), rows)?;
        }
        Ok((rows, infallible(move |records| parser.parse(&blocks, rows, records))))
    });
    Ok(Opened::new(schema, container, plan.choice.notes))
}

struct RowParser {
    /// One for each column.
    arrays: Vec<Array>,
    puzzle: usize,
    solution: Option<usize>,
    reader: RecordReader,
    /// Among answers, a row of zeros is a wrong answer and no failed record.
    holds_answers: bool,
}

impl RowParser {
    fn parse(&self, blocks: &[Bytes], rows: usize, records: &mut Records) {
        let RowParser { arrays, puzzle, reader, .. } = self;
        let blocks: Vec<_> = arrays.iter().zip(blocks).map(|(array, block)| array.in_order(block)).collect();
        for row in 0..rows {
            let bytes = |at: usize| &blocks[at][row * arrays[at].row_len()..][..arrays[at].row_len()];
            let read = |at: usize, reader| arrays[at].grid(bytes(at), reader);
            let write = |at: usize, out: &mut Vec<u8>| arrays[at].write(bytes(at), &reader.puzzle, out);
            match arrays[*puzzle].plain_grid(bytes(*puzzle), reader.puzzle.coding.blank) {
                Some(grid) if self.solution.is_none() => {
                    records.puzzles.grids.push(grid);
                    records.lines.push(row as u64);
                }
                _ => {
                    let mut grid = read(*puzzle, &reader.puzzle);
                    if !self.holds_answers && grid.as_ref().is_ok_and(is_zeros) {
                        let cause = "the row is all blank, which is how an array holds a record that failed";
                        grid = Err(Fault::malformed(cause));
                    }
                    let solution = self.solution.map(|at| match read(at, &reader.solution) {
                        Ok(zeros) if is_zeros(&zeros) && !reader.scores_solutions() => Err(Fault::Missing),
                        solution => solution,
                    });
                    reader.push(records, row as u64, &grid, solution.as_ref());
                }
            }
            let as_line = |out: &mut Vec<u8>| {
                write(*puzzle, out);
                out.push(b'\n');
            };
            reader.keep(records, as_line, |at, out| Some(write(at, out)));
        }
        records.lines_spanned = rows as u64;
    }
}

/// Whether an array holds a grid as only zeros. For pencilmarks, a zero is a candidate that is ruled out.
fn is_zeros(grid: &AnyGrid) -> bool {
    grid.clues() == if grid.kind() == Kind::Pencilmarks { 729 } else { 0 }
}
