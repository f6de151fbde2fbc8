//! The process that calls a peer library. A peer may crash or hang, so `bench` starts itself again for each.
//!
//! The puzzles and answers are in a file of [`Slot`]s, which the host maps. So what a peer wrote outlives its
//! crash, and the first slot without a count holds the puzzle to blame.
//!
//! ```text
//!   bench ── "FIRST END LIMIT SIZE\n" on standard input ──►  host: one call for each of those slots
//!   bench ◄── "\nlanedoku-host NANOSECONDS\n" ────────  on standard output, amid whatever the peer prints
//! ```

use crate::{AnyGrid, Grid};
use anyhow::{Result, anyhow};
use lanedoku_core::grid::cell_value;
use libloading::Library;
use memmap2::MmapMut;
use std::ffi::{OsStr, c_char};
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::mpsc;
use std::time::Instant;

/// Opens each reply. The first says that the library is loaded.
pub(super) const REPLY: &str = "lanedoku-host ";

/// Stands in a slot's count and guesses until the peer has given them. It is not -1, which a peer may return.
const UNTOUCHED: usize = usize::MAX / 3;

/// The signature that tdoku's benchmark made the convention.
type SolveOne = unsafe extern "C" fn(*const c_char, usize, u32, *mut c_char, *mut usize) -> usize;

/// Grids have the room that tdoku's benchmark gives a puzzle, since solvers read whole vectors.
const GRID_ROOM: usize = 96;
const WORD: usize = size_of::<usize>();

/// Creates the file of slots, or opens it, with at least so many bytes.
pub(super) fn map(path: &Path, bytes: usize) -> io::Result<MmapMut> {
    let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
    file.set_len(file.metadata()?.len().max(bytes as u64))?;
    // SAFETY: the file is in a private folder, and `bench` and the host take turns with it.
    unsafe { MmapMut::map_mut(&file) }
}

/// The arguments and the results of one call, as they lie in the file.
pub(super) struct Slot<'a> {
    puzzle: &'a mut [u8],
    solution: &'a mut [u8; GRID_ROOM],
    count: &'a mut [u8; WORD],
    guesses: &'a mut [u8; WORD],
}

impl<'a> Slot<'a> {
    /// The bytes of a slot for this puzzle and those of its kind. The room for the text ends in zeros.
    pub fn size(puzzle: &AnyGrid) -> usize {
        (puzzle.to_string().len() + 1).next_multiple_of(GRID_ROOM) + GRID_ROOM + 2 * WORD
    }

    /// Some of a file's slots, which have this size.
    pub fn all(map: &'a mut [u8], size: usize, some: Range<usize>) -> impl Iterator<Item = Slot<'a>> {
        map[some.start * size..some.end * size].chunks_exact_mut(size).filter_map(|bytes| {
            let (bytes, guesses) = bytes.split_last_chunk_mut()?;
            let (bytes, count) = bytes.split_last_chunk_mut()?;
            let (puzzle, solution) = bytes.split_last_chunk_mut()?;
            Some(Slot { puzzle, solution, count, guesses })
        })
    }

    pub fn put(self, puzzle: &AnyGrid) {
        let text = puzzle.to_string();
        self.puzzle.fill(0);
        self.puzzle[..text.len()].copy_from_slice(text.as_bytes());
        self.clear();
    }

    fn clear(self) {
        self.solution.fill(0);
        (*self.count, *self.guesses) = (UNTOUCHED.to_ne_bytes(), UNTOUCHED.to_ne_bytes());
    }

    /// Whatever is no digit is a blank.
    pub fn solution(&self) -> Grid {
        let mut grid = Grid::EMPTY;
        *grid.cells_mut() = std::array::from_fn(|cell| cell_value(self.solution[cell]).unwrap_or(0));
        grid
    }

    pub fn count(&self) -> Option<u64> {
        given(*self.count)
    }

    pub fn guesses(&self) -> Option<u64> {
        given(*self.guesses)
    }
}

fn given(bytes: [u8; WORD]) -> Option<u64> {
    Some(usize::from_ne_bytes(bytes)).filter(|&number| number != UNTOUCHED).map(|number| number as u64)
}

/// Answers requests until `bench` closes standard input.
pub(super) fn serve(library: &OsStr, symbol: &OsStr, slots: &Path) -> Result<()> {
    // The loader's own words are in the error's source.
    let cannot = |error: libloading::Error| anyhow!("cannot load it: {}", anyhow!(error).root_cause());
    // SAFETY: running the code that the user named is the purpose, and this process is there to take the risk.
    let library = unsafe { Library::new(library) }.map_err(cannot)?;
    // SAFETY: the user vouches for the signature.
    let solve: SolveOne = *unsafe { library.get(symbol.as_encoded_bytes()) }.map_err(cannot)?;
    let mut map = map(slots, 0)?;

    // A thread of its own sees `bench` go away even while the peer hangs.
    let (sender, requests) = mpsc::channel();
    std::thread::spawn(move || {
        let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|request| sender.send(request));
        std::process::exit(0);
    });
    reply(0)?;
    for request in requests {
        let numbers: Vec<usize> = request.split(' ').map(str::parse).collect::<Result<_, _>>()?;
        let [first, end, limit, size] = numbers[..].try_into()?;
        // This takes the page faults out of the time.
        Slot::all(&mut map, size, first..end).for_each(Slot::clear);
        let began = Instant::now();
        for slot in Slot::all(&mut map, size, first..end) {
            let mut guesses = UNTOUCHED;
            let (puzzle, solution) = (slot.puzzle.as_ptr().cast(), slot.solution.as_mut_ptr().cast());
            // SAFETY: the arguments are as the convention wants them.
            *slot.count = unsafe { solve(puzzle, limit, 0, solution, &mut guesses) }.to_ne_bytes();
            *slot.guesses = guesses.to_ne_bytes();
        }
        reply(began.elapsed().as_nanos())?;
    }
    Ok(())
}

fn reply(nanoseconds: u128) -> io::Result<()> {
    io::stdout().write_all(format!("\n{REPLY}{nanoseconds}\n").as_bytes())
}
