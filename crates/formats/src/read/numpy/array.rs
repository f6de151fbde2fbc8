//! The rows of one array: taking blocks of them from a source, and reading a row of a block.

use super::header::{CUT_OFF, Header, ItemType};
use crate::read::field::{self, FieldReader, Reading, Value};
use crate::read::source::Source;
use crate::read::{ReadError, most_bytes};
use bytes::Bytes;
use lanedoku_core::any_grid::{AnyGrid, Kind, Size};
use lanedoku_core::grid::Grid;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::sync::Arc;

const TOO_LONG: &str = "more data follows the .npy array: a file holds one array";

/// How the rows of an array are stored.
#[derive(Clone, Copy)]
pub(super) struct Array {
    pub rows: u64,
    item: ItemType,
    /// The values in a row: one, or those of a grid.
    values: usize,
    /// Set for Fortran order: the side of a row that is a square, and so stored column by column, or else 1.
    fortran_side: Option<usize>,
}

impl Array {
    /// The array, if each row is a grid: as many numbers as one has, or a string.
    pub fn of_grids(header: &Header) -> Option<Array> {
        let Some(item) = header.item_type().filter(|item| item.meaning.is_number()) else {
            return Array::of_values(header).filter(|array| !array.item.meaning.is_literal());
        };
        let (rows, values, side) = match header.shape[..] {
            [81] => (1, 81, 1),
            // Sixteen rows of sixteen are 4x4 grids.
            [side @ ..16, other] if side == other => (1, side * side, side),
            [rows, values] => (rows, values, 1),
            [rows, side @ ..=16, other] if side == other => (rows, side * side, side),
            _ => return None,
        };
        let mut kinds = Size::ALL.map(Kind::Clues).into_iter().chain([Kind::Pencilmarks]);
        let values = kinds.find(|kind| kind.values() as u64 == values)?.values();
        Some(Array { rows, item, values, fortran_side: header.is_fortran.then_some(side as usize) })
    }

    /// The array, if each row is one value.
    pub fn of_values(header: &Header) -> Option<Array> {
        let &[rows] = &header.shape[..] else { return None };
        Some(Array { rows, item: header.item_type()?, values: 1, fortran_side: None })
    }

    pub fn row_len(&self) -> usize {
        self.item.size * self.values
    }

    pub fn holds_numbers_of_cells(&self) -> bool {
        self.values > 1
    }

    /// A block as the other methods take it: row after row, with the lowest byte of each number first.
    pub fn in_order(&self, block: &Bytes) -> Bytes {
        let ItemType { size, is_big_endian, .. } = self.item;
        let mut ordered = match self.fortran_side {
            None if !is_big_endian => return block.clone(),
            None => block.to_vec(),
            Some(side) => {
                let mut ordered = vec![0; block.len()];
                for (at, strip) in block.chunks_exact((block.len() / self.values).max(1)).enumerate() {
                    let start = (at % side * (self.values / side) + at / side) * size;
                    for (row, item) in ordered.chunks_exact_mut(self.row_len()).zip(strip.chunks_exact(size))
                    {
                        row[start..start + size].iter_mut().zip(item).for_each(|(to, from)| *to = *from);
                    }
                }
                ordered
            }
        };
        if is_big_endian {
            ordered.chunks_exact_mut(self.item.unit()).for_each(<[u8]>::reverse);
        }
        ordered.into()
    }

    pub fn value(&self, row: &[u8]) -> Value<'static> {
        let ItemType { meaning, size, .. } = self.item;
        if self.values > 1 {
            return Value::Numbers(meaning.numbers(row, size));
        }
        let mut text = Vec::new();
        meaning.write(row, &mut text);
        Value::typed(text.into(), meaning.is_literal())
    }

    /// A shortcut for the commonest row: the 81 bytes of an ordinary grid that has a clue.
    #[inline]
    pub fn plain_grid(&self, row: &[u8], blank: u8) -> Option<Grid> {
        let bytes: &[u8; 81] = row.try_into().ok().filter(|_| self.values == 81)?;
        let (mut grid, mut highest) = (Grid::EMPTY, 0);
        for (cell, byte) in grid.cells_mut().iter_mut().zip(bytes) {
            *cell = byte.wrapping_sub(blank);
            highest = highest.max(*cell);
        }
        (1..=9).contains(&highest).then_some(grid)
    }

    pub fn grid(&self, row: &[u8], reader: &FieldReader) -> Reading {
        // Bytes that are all cells need not become floats.
        if self.values > 1 && self.item.size == 1 {
            let digits: Vec<_> = row.iter().map(|byte| byte.wrapping_sub(reader.coding.blank)).collect();
            if let Ok(grid) = AnyGrid::from_values(reader.notation.kind(), &digits) {
                return Ok(grid);
            }
        }
        reader.value(&self.value(row))
    }

    /// Appends a row as a field. Returns whether JSON holds that text without quotes.
    pub fn write(&self, row: &[u8], reader: &FieldReader, out: &mut Vec<u8>) -> bool {
        if self.values == 1 {
            self.item.meaning.write(row, out);
            return self.item.meaning.is_literal();
        }
        let mut reader = *reader;
        reader.coding.forgiving = false;
        if self.values != reader.notation.kind().values() {
            reader.notation = reader.notation.of_solutions();
        }
        field::write(reader.notation, &self.grid(row, &reader), out);
        false
    }
}

/// Takes an array's rows from its source, in blocks.
pub(super) struct Blocks {
    pub array: Array,
    next: u64,
    /// In Fortran order, each cell has a strip of its own, with a value for each row. So those are sought in a file.
    strips: Option<Arc<File>>,
}

impl Blocks {
    /// `source` is at the first value.
    pub fn open(array: Array, source: &mut Source) -> Result<Blocks, ReadError> {
        let size = array.rows.checked_mul(array.row_len() as u64).filter(|&size| size < i64::MAX as u64);
        let size = size.ok_or_else(|| source.damaged(CUT_OFF))?;
        let mut strips = None;
        if array.fortran_side.is_some() {
            let (file, left) = source.seekable(size + 1)?;
            check_size(source, left, size)?;
            strips = Some(file);
        } else if source.is_whole() || array.rows == 0 {
            source.peek(1)?;
            check_size(source, source.window().len() as u64, size)?;
        }
        Ok(Blocks { array, next: 0, strips })
    }

    /// The rows that are left, but at most `wanted`, and no more than make a large chunk.
    pub fn next_len(&self, wanted: usize) -> usize {
        let most = wanted.min((most_bytes(wanted) / self.array.row_len()).max(1));
        (self.array.rows - self.next).min(most as u64) as usize
    }

    /// The next `rows` rows as a block, without passing them. Fewer come if it is cut off.
    pub fn peek(&self, source: &mut Source, rows: usize) -> Result<Bytes, ReadError> {
        let Array { item, values, rows: all, .. } = self.array;
        let Some(mut file) = self.strips.as_deref() else { return source.bytes(rows * self.array.row_len()) };
        let mut block = vec![0; rows * self.array.row_len()];
        for (at, strip) in block.chunks_exact_mut((rows * item.size).max(1)).enumerate() {
            let from_end = ((values - at) as u64 * all - self.next) * item.size as u64;
            let read = file.seek(SeekFrom::End(-from_end.cast_signed())).and_then(|_| file.read_exact(strip));
            read.map_err(|error| source.io(error))?;
        }
        Ok(block.into())
    }

    /// The next `rows` rows as a block.
    pub fn take(&mut self, source: &mut Source, rows: usize) -> Result<Bytes, ReadError> {
        let block = self.peek(source, rows)?;
        self.next += rows as u64;
        if self.strips.is_none() {
            // Looking past the end also makes an archive verify its checksum.
            let len = rows * self.array.row_len();
            let found = source.peek(len + usize::from(self.next == self.array.rows))?.len();
            check_size(source, found as u64, len as u64)?;
            source.advance(len);
        }
        Ok(block)
    }
}

fn check_size(source: &Source, found: u64, size: u64) -> Result<(), ReadError> {
    if found == size { Ok(()) } else { Err(source.damaged(if found < size { CUT_OFF } else { TOO_LONG })) }
}
