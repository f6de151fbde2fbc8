//! `lanedoku canon`

use super::{as_read, if_success};
use crate::cli::Ended;
use crate::cli::flow::{AnyKindCommand, RowWriter};
use crate::cli::inputs::RecordChunk;
use crate::cli::options::Common;
use crate::cli::results::{GRID_FORMATS, ResultTable, WORD_FORMATS};
use crate::cli::session::run_plain;
use crate::jobs::canon::{Canon, FormsOf};
use crate::jobs::{Job, Puzzle, Worker};
use anyhow::Result;
use lanedoku_core::engine::ChunkSizes;
use lanedoku_formats::write::Value;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Add the number of symmetries: ways to shuffle the puzzle that give it again
    #[arg(long)]
    automorphisms: bool,
    #[command(flatten)]
    common: Common,
}

const FORMS: ResultTable = ResultTable {
    command: "canon",
    verb: "canonized",
    columns: &["puzzle", "original", "status"],
    formats: GRID_FORMATS,
};
const COUNTED_FORMS: ResultTable = ResultTable {
    command: "canon --automorphisms",
    columns: &["puzzle", "original", "status", "automorphisms"],
    formats: WORD_FORMATS,
    ..FORMS
};

pub(super) fn run(args: &Args) -> Result<Ended> {
    run_plain(
        &args.common,
        if args.automorphisms { &COUNTED_FORMS } else { &FORMS },
        &Canon { automorphisms: args.automorphisms },
        |_| (),
    )
}

impl AnyKindCommand for Canon {
    type Scratch<P: Puzzle> = FormsOf<P>;

    fn chunk_sizes(&self) -> ChunkSizes {
        <Self as Job>::chunk_sizes(self)
    }

    fn work<P: Puzzle>(
        &self,
        worker: &mut Worker<'_>,
        chunk: &RecordChunk,
        forms: &mut FormsOf<P>,
        out: &mut RowWriter<'_>,
    ) -> Result<()> {
        let puzzles = &chunk.records.puzzles;
        self.run(worker, chunk.puzzles(), forms)?;
        for (at, (form, &status)) in forms.grids.iter().zip(&forms.statuses).enumerate() {
            let status = out.count(at, status);
            let (form, original, word) =
                (if_success(status, form), as_read(puzzles, at), Value::Text(status.word()));
            match forms.automorphisms.get(at) {
                None => out.row(at, status, form, &[form, original, word]),
                Some(&count) => {
                    let count =
                        if status.is_success() { Value::Number(count.into()) } else { Value::Missing };
                    out.row(at, status, Value::Pair(&form, &count), &[form, original, word, count]);
                }
            }
        }
        Ok(())
    }
}
