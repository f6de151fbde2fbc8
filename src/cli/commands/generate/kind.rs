//! Which kind of puzzle `generate` makes.

use crate::cli::options::one_of;
use crate::jobs::generate::Generate;
use crate::jobs::generate_any::{AnyCorpus, GenerateAny};
use anyhow::Result;
use lanedoku_core::any_grid::{Kind, Notation, Size, Symbols};
use lanedoku_core::engine::ChunkSizes;
use lanedoku_core::generate::Recipe;
use lanedoku_core::status::Status;
use lanedoku_formats::record::Schema;
use lanedoku_formats::write::{EncodedRows, ResultRow, RowEncoder, Value};

#[derive(clap::Args)]
pub(super) struct KindArgs {
    /// The side of the grid: 4, 6, 8, 9, 12 or 16. For upright boxes: 3x2, 4x2 or 4x3
    #[arg(long, value_name = "N", default_value = "9")]
    size: Size,
    /// The digits of 12x12 and 16x16 grids
    #[arg(long, default_value = "1-G", value_parser = one_of(&Symbols::ALL, Symbols::name))]
    symbols: Symbols,
    /// Make 9x9 puzzles that give each cell's candidates in place of clues
    #[arg(long, conflicts_with = "size")]
    pencilmarks: bool,
}

impl KindArgs {
    pub fn kind(&self) -> Kind {
        if self.pencilmarks { Kind::Pencilmarks } else { Kind::Clues(self.size) }
    }

    /// That of an input that holds such puzzles.
    pub fn schema(&self) -> Schema {
        Schema { notation: Notation::new(self.kind(), self.symbols), ..Schema::default() }
    }
}

/// The job for one kind.
pub(super) enum KindJob {
    Ordinary(Box<Generate>),
    Other(GenerateAny),
}

impl KindJob {
    pub fn new(kind: Kind, recipe: &Recipe) -> Result<KindJob> {
        Ok(if kind.is_ordinary() {
            KindJob::Ordinary(Box::new(Generate::new(recipe)?))
        } else {
            KindJob::Other(GenerateAny::new(kind, recipe)?)
        })
    }

    pub fn chunk_sizes(&self) -> ChunkSizes {
        match self {
            KindJob::Ordinary(job) => job.chunk_sizes(),
            KindJob::Other(job) => job.chunk_sizes(),
        }
    }
}

pub(super) fn push_rows(encoder: &RowEncoder, corpus: &AnyCorpus, rows: &mut EncodedRows) {
    for (puzzle, solution) in corpus.puzzles.iter().zip(&corpus.solutions) {
        let fields = &[Value::AnyGrid(puzzle), Value::AnyGrid(solution)];
        encoder.push(rows, ResultRow { origin: None, status: Status::Ok, line: fields[0], fields });
    }
}
