//! The rows of one array: taking blocks of them from a source, and reading a row of a block.

use super::header::{CUT_OFF, Header, ItemType};
use crate::read::field::{self, FieldReader, Reading};
use crate::read::schema::Value;
use crate::read::source::Source;
use crate::read::{ReadError, most_bytes};
use lanedoku_core::any_grid::{AnyGrid, Kind, Size};
use lanedoku_core::grid::Grid;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

const TOO_LONG: &str = "more data follows the .npy array: a file holds one array";

/// How the rows of an array are stored.
#[derive(Clone, Copy)]
pub(super) struct Array {
    pub rows: u64,
    item: ItemType,
    /// The values in a row: one, or those of a grid.
    values: usize,
    /// The side of a row that is a square in Fortran order, and so stored column by column. Otherwise 1.
    turned_side: usize,
    is_fortran: bool,
}

impl Array {
    /// The array, if each row is a grid: as many numbers as one has, or a string.
    pub fn of_grids(header: &Header) -> Option<Array> {
        let Some(item) = header.item_type().filter(|item| item.is_number()) else {
            return Array::of_values(header).filter(|array| array.item.is_text());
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
        Some(Array { rows, item, values, turned_side: side as usize, is_fortran: header.is_fortran })
    }

    /// The array, if each row is one value.
    pub fn of_values(header: &Header) -> Option<Array> {
        let &[rows] = &header.shape[..] else { return None };
        Some(Array { rows, item: header.item_type()?, values: 1, turned_side: 1, is_fortran: false })
    }

    pub fn row_len(&self) -> usize {
        self.item.size * self.values
    }

    pub fn holds_numbers_of_cells(&self) -> bool {
        self.values > 1
    }

    /// Replaces `numbers` with those of one row of a block.
    fn numbers(&self, block: &[u8], row: usize, numbers: &mut Vec<f64>) {
        // In Fortran order, a block is a strip for each cell.
        let (rows, side, size) = (block.len() / self.row_len(), self.turned_side, self.item.size);
        let index = |cell: usize| match self.is_fortran {
            false => self.values * row + cell,
            true => rows * (cell % side * side + cell / side) + row,
        };
        numbers.clear();
        numbers.extend((0..self.values).map(|cell| self.item.number(&block[index(cell) * size..][..size])));
    }

    pub fn sampled(&self, block: &[u8], row: usize) -> Value {
        let (mut text, mut numbers) = (Vec::new(), Vec::new());
        if self.values == 1 {
            self.item.write(&block[row * self.item.size..][..self.item.size], &mut text);
            return Value::typed(text, self.item.is_text());
        }
        self.numbers(block, row, &mut numbers);
        Value::Numbers(numbers)
    }

    /// A shortcut for the commonest row: the 81 bytes of an ordinary grid.
    #[inline]
    pub fn plain_grid(&self, block: &[u8], row: usize, blank: u8) -> Option<Grid> {
        let is_plain = self.values == 81 && self.item.size == 1 && !self.is_fortran;
        let bytes = block.as_chunks::<81>().0.get(row).filter(|_| is_plain)?;
        let (mut grid, mut highest) = (Grid::EMPTY, 0);
        for (cell, byte) in grid.cells_mut().iter_mut().zip(bytes) {
            *cell = byte.wrapping_sub(blank);
            highest = highest.max(*cell);
        }
        (highest <= 9).then_some(grid)
    }

    pub fn grid(&self, block: &[u8], row: usize, reader: &FieldReader, scratch: &mut Scratch) -> Reading {
        let bytes = &block[row * self.row_len()..][..self.row_len()];
        let Scratch { text, numbers } = scratch;
        text.clear();
        if self.values == 1 {
            self.item.write(bytes, text);
            return reader.text(text);
        } else if self.item.size == 1 && !self.is_fortran {
            // Bytes that are all cells need not become floats.
            text.extend(bytes.iter().map(|byte| byte.wrapping_sub(reader.coding.blank)));
            if let Ok(grid) = AnyGrid::from_values(reader.notation.kind(), text) {
                return Ok(grid);
            }
        }
        self.numbers(block, row, numbers);
        reader.numbers(numbers)
    }

    /// Appends a row as a field. Returns whether JSON holds that text without quotes.
    pub fn write(&self, block: &[u8], row: usize, reader: &FieldReader, out: &mut Vec<u8>) -> bool {
        if self.values == 1 {
            self.item.write(&block[row * self.item.size..][..self.item.size], out);
            return !self.item.is_text();
        }
        let mut reader = *reader;
        reader.coding.forgiving = false;
        if self.values != reader.notation.kind().values() {
            reader.notation = reader.notation.of_solutions();
        }
        field::write(reader.notation, &self.grid(block, row, &reader, &mut Scratch::default()), out);
        false
    }
}

/// Buffers that are used again for each row.
#[derive(Default)]
pub(super) struct Scratch {
    text: Vec<u8>,
    numbers: Vec<f64>,
}

/// Takes an array's rows from its source, in blocks.
pub(super) struct Blocks {
    pub array: Array,
    next: u64,
    /// Holds an array in Fortran order, whose every row is strewn over it, if the source's window cannot.
    spool: Option<File>,
}

impl Blocks {
    /// `source` is at the first value.
    pub fn open(array: Array, source: &mut Source) -> Result<Blocks, ReadError> {
        let size =
            array.rows.checked_mul(array.row_len() as u64).ok_or_else(|| source.damaged(None, CUT_OFF))?;
        let mut spool = None;
        if array.is_fortran && !source.is_whole() {
            let (file, copied) = source.spool(size.saturating_add(1))?;
            check_size(source, copied, size)?;
            spool = Some(file);
        } else if source.is_whole() || array.rows == 0 {
            source.peek(1)?;
            check_size(source, source.window().len() as u64, size)?;
        }
        Ok(Blocks { array, next: 0, spool })
    }

    /// The rows that are left, but at most `wanted`, and no more than make a large chunk.
    pub fn next_len(&self, wanted: usize) -> usize {
        (self.array.rows - self.next)
            .min(wanted.min((most_bytes(wanted) / self.array.row_len()).max(1)) as u64) as usize
    }

    /// Appends the next `rows` rows to `out` as a block, without passing them. Fewer come if it is cut off.
    pub fn peek(&mut self, source: &mut Source, rows: usize, out: &mut Vec<u8>) -> Result<(), ReadError> {
        let Array { item, is_fortran, .. } = self.array;
        if !is_fortran {
            out.extend_from_slice(source.peek(rows * self.array.row_len())?);
            return Ok(());
        }
        let (start, strip_len) = (out.len(), rows * item.size);
        out.resize(start + self.array.values * strip_len, 0);
        for cell in 0..self.array.values {
            let strip = &mut out[start + cell * strip_len..][..strip_len];
            let offset = (cell as u64 * self.array.rows + self.next) * item.size as u64;
            match &mut self.spool {
                Some(file) => (file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(strip)))
                    .map_err(|error| source.io(error))?,
                None => strip.copy_from_slice(&source.window()[offset as usize..][..strip_len]),
            }
        }
        Ok(())
    }

    /// Appends the next `rows` rows to `out` as a block, and passes them.
    pub fn take(&mut self, source: &mut Source, rows: usize, out: &mut Vec<u8>) -> Result<(), ReadError> {
        self.peek(source, rows, out)?;
        self.next += rows as u64;
        let (len, is_last) = (rows * self.array.row_len(), self.next == self.array.rows);
        if !self.array.is_fortran {
            // Looking past the end also makes an archive verify its checksum.
            let found = source.peek(len + usize::from(is_last))?.len();
            check_size(source, found as u64, len as u64)?;
            source.advance(len);
        } else if is_last {
            source.advance(source.window().len());
        }
        Ok(())
    }
}

fn check_size(source: &Source, found: u64, size: u64) -> Result<(), ReadError> {
    if found == size {
        Ok(())
    } else {
        Err(source.damaged(None, if found < size { CUT_OFF } else { TOO_LONG }))
    }
}
