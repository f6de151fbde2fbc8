//! Files and folders, read one after the other as one list of records.

use super::folder::parts;
use super::input::{Chunk, Input};
use super::schema::columns::FolderSurvey;
use super::{ReadError, ReadOptions};
use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct InputList {
    input: Input,
    /// The files that are not yet opened, each with its options.
    waiting: VecDeque<(PathBuf, ReadOptions)>,
    /// The first input that had records. It settles the kind of puzzle.
    like: Option<Arc<crate::record::Schema>>,
}

impl InputList {
    /// Opens the first file. `paths` is not empty.
    pub fn open(paths: &[PathBuf], options: &ReadOptions) -> Result<InputList, ReadError> {
        let mut waiting = VecDeque::new();
        for path in paths {
            let parts = parts(path)?;
            let folder = (parts.len() > 1).then(|| survey(&parts, options));
            for part in parts {
                let within = part.strip_prefix(path).unwrap_or(Path::new("")).to_owned();
                waiting.push_back((part, ReadOptions { folder: folder.clone(), within, ..options.clone() }));
            }
        }
        let (path, options) = waiting.pop_front().unwrap_or_default();
        let list = InputList::of(Input::open(&path, &options)?);
        Ok(InputList { waiting, like: options.like.or(list.like), input: list.input })
    }

    pub fn of(input: Input) -> InputList {
        let like = (!input.is_exhausted()).then(|| Arc::clone(input.schema()));
        InputList { input, waiting: VecDeque::new(), like }
    }

    /// The input that is being read.
    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The files after it.
    pub fn waiting(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.waiting.iter().map(|(path, _)| path.as_path())
    }

    /// As [`Input::next_chunk`]. After `false`, [`InputList::open_next`] goes on.
    pub fn next_chunk(&mut self, records: usize, chunk: &mut Chunk) -> Result<bool, ReadError> {
        Ok(self.input.next_chunk(records, chunk)? || self.input.guard().verify().map(|()| false)?)
    }

    /// Opens the next file, or gives `false` if there is none.
    pub fn open_next(&mut self) -> Result<bool, ReadError> {
        let Some((path, options)) = self.waiting.pop_front() else { return Ok(false) };
        self.input = Input::open(&path, &ReadOptions { like: self.like.clone(), ..options })?;
        if self.like.is_none() && !self.input.is_exhausted() {
            self.like = Some(Arc::clone(self.input.schema()));
        }
        Ok(true)
    }
}

/// Looks into the parts of a folder until every column has shown what it holds. One part may have only nulls in it.
fn survey(parts: &[PathBuf], options: &ReadOptions) -> Arc<FolderSurvey> {
    let survey = Arc::new(FolderSurvey::default());
    let options = ReadOptions { folder: Some(Arc::clone(&survey)), ..options.clone() };
    for part in parts.iter().take_while(|_| !survey.is_enough()) {
        // What is wrong with a part is told when its turn comes.
        drop(Input::open(part, &options));
    }
    survey.settle();
    survey
}
