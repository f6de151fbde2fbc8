//! One split of a dataset, as the HRM and TRM training code loads it.

use super::file::FileWriter;
use super::{Destination, EncodedRows, RowEncoder, WriteError, npy};
use crate::threads::Threads;
use lanedoku_core::any_grid::{Kind, Size};
use std::fs;
use std::io::{self, BufWriter, Write};
use std::iter::once;
use std::path::{Path, PathBuf};

/// `dataset.json` is what a loader opens first, so it comes last.
pub(super) const FILES: [&str; 6] = [
    "all__inputs.npy",
    "all__labels.npy",
    "all__puzzle_identifiers.npy",
    "all__puzzle_indices.npy",
    "all__group_indices.npy",
    "dataset.json",
];

/// All the files but the first, which is written like any array.
pub(super) struct Split {
    labels: FileWriter,
    /// The other files, which follow from the number of rows.
    others: [Destination; 4],
    /// The rows of one puzzle and its copies.
    group: u64,
    size: Size,
    /// Declared last, so that it is empty by the time that it is dropped.
    folder: Folder,
}

/// A folder that is removed again, with the parents made for it, if it stays empty.
struct Folder {
    path: PathBuf,
    made: Vec<PathBuf>,
}

impl Folder {
    fn create(path: &Path) -> Result<Folder, WriteError> {
        let missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let made = path.ancestors().take_while(missing).map(PathBuf::from).collect();
        let folder = Folder { path: path.into(), made };
        fs::create_dir_all(path).map_err(|cause| folder.error(cause))?;
        Ok(folder)
    }

    fn error(&self, cause: io::Error) -> WriteError {
        WriteError { path: self.path.clone(), cause }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = self.made.iter().try_for_each(fs::remove_dir);
    }
}

impl Split {
    pub fn create(path: &Path, encoder: &RowEncoder, group: u64) -> Result<Split, WriteError> {
        let kind = encoder.notation().kind();
        if kind == Kind::Pencilmarks {
            let cause = "hrm holds a digit for each cell, so it has no room for pencilmarks";
            return Err(WriteError { path: path.into(), cause: io::Error::other(cause) });
        }
        let folder = Folder::create(path)?;
        let file = |index: usize| Destination::create(&path.join(FILES[index]));
        let labels = FileWriter::new(file(1)?, encoder, &[])?;
        let others = [file(2)?, file(3)?, file(4)?, file(5)?];
        Ok(Split { labels, others, group, size: kind.size(), folder })
    }

    pub fn temporary_files(&self) -> impl Iterator<Item = &Path> {
        let files =
            once(&self.labels.destination).chain(&self.others).filter_map(Destination::temporary_file);
        files.chain(self.folder.made.iter().map(PathBuf::as_path))
    }

    pub fn write_labels(&mut self, rows: &EncodedRows, threads: &Threads) -> Result<(), WriteError> {
        if self.labels.written.rows + rows.count() > i32::MAX as u64 {
            return Err(self.folder.error(io::Error::other("a split holds at most 2,147,483,647 rows")));
        }
        self.labels.write(&rows.labels, &rows.ends, threads)
    }

    pub fn finish(&mut self, threads: &Threads) -> Result<(), WriteError> {
        self.labels.finish(threads)?;
        self.write_others()
    }

    /// Comes just before the files get their names.
    pub fn prepare_commit(&self) -> Result<(), WriteError> {
        // Should a rename fail, a loader finds no dataset instead of a mixed one.
        if self.others[3].folder().is_some() && !self.folder.path.join(FILES[5]).is_symlink() {
            let _ = fs::remove_file(self.folder.path.join(FILES[5]));
        }
        self.name_identifiers()
    }

    /// HRM's viewer wants the names of the puzzle identifiers once for a dataset, beside its splits `train`
    /// and `test`. A folder of another name is taken for a dataset of its own.
    fn name_identifiers(&self) -> Result<(), WriteError> {
        let folder = self.folder.path.as_path();
        let is_split = folder.file_name().is_some_and(|name| name == "train" || name == "test");
        let path = folder.parent().filter(|_| is_split).unwrap_or(folder).join("identifiers.json");
        if path.symlink_metadata().is_ok() {
            return Ok(());
        }
        let written = Destination::create(&path).and_then(|mut file| file.put(b"[\"<blank>\"]\n"));
        // The training code does without it, so a folder above that is not ours must not cost the split.
        if is_split { Ok(()) } else { written }
    }

    /// Makes the rows so far a whole split in a folder beside this one. Returns their number, and that folder.
    pub fn salvage(&mut self, inputs: &mut FileWriter) -> Option<(u64, PathBuf)> {
        let written = Some(inputs.written.min(self.labels.written)).filter(|written| written.rows > 0)?;
        inputs.cut_back(written).ok()?;
        self.labels.cut_back(written).ok()?;
        self.write_others().ok()?;
        let folder =
            Folder::create(&super::unused_partial_name(&self.folder.path.canonicalize().ok()?)).ok()?;
        for (file, name) in once(&mut inputs.destination).chain(self.destinations()).zip(FILES) {
            file.commit_as(&folder.path.join(name)).ok()?;
        }
        Some((written.rows, folder.path.clone()))
    }

    pub fn destinations(&mut self) -> impl Iterator<Item = &mut Destination> {
        once(&mut self.labels.destination).chain(&mut self.others)
    }

    fn write_others(&mut self) -> Result<(), WriteError> {
        let (rows, group) = (self.labels.written.rows, self.group);
        let groups = rows / group;
        let [identifiers, indices, group_indices, dataset] = &mut self.others;
        for (file, len, step) in
            [(identifiers, rows, 0), (indices, rows + 1, 1), (group_indices, groups + 1, group)]
        {
            rewrite(file, |out| {
                out.write_all(&npy::header("<i4", &format!("{len},")))?;
                (0..len).try_for_each(|i| out.write_all(&((i * step) as i32).to_le_bytes()))
            })?;
        }
        let description = serde_json::json!({
            "pad_id": 0,
            "ignore_label_id": 0,
            "blank_identifier_id": 0,
            "vocab_size": self.size.side() + 2,
            "seq_len": self.size.cells(),
            "num_puzzle_identifiers": 1,
            "total_groups": groups,
            "mean_puzzle_examples": 1,
            "total_puzzles": groups,
            "sets": ["all"],
        });
        rewrite(dataset, |out| writeln!(out, "{description}"))
    }
}

/// Writes a file from its start.
fn rewrite(
    destination: &Destination,
    write: impl FnOnce(&mut BufWriter<&fs::File>) -> io::Result<()>,
) -> Result<(), WriteError> {
    let mut out = BufWriter::with_capacity(64 << 10, &destination.file);
    let written =
        destination.file.set_len(0).and_then(|()| io::Seek::rewind(&mut out)).and_then(|()| write(&mut out));
    written.and_then(|()| out.flush()).map_err(|cause| destination.error(cause))
}
