//! A folder of parts, as Dask, Spark, DuckDB, Hugging Face and our cluster write a large table.
//!
//! A folder is one input: it must be whole, its parts have one format, and one choice of columns holds for them all.

mod values;
mod whole;

pub(super) use values::with_values;

use super::ReadError;
use super::error::printable;
use std::path::{Path, PathBuf};
use std::{fs, io};
use walkdir::WalkDir;

/// The names, up to their first dot, of files that describe a data set.
const ABOUT_DATA: [&str; 8] =
    ["readme", "license", "licence", "notice", "citation", "changelog", "dataset_info", "dataset_infos"];

/// The ends of the names of checksums, manifests and pictures.
const NO_DATA: [&str; 6] = [".crc", ".md5", ".sha256", ".manifest.json", ".png", ".jpg"];

/// The files that an input stands for: a folder's parts in order, and otherwise the path itself.
pub fn parts(path: &Path) -> Result<Vec<PathBuf>, ReadError> {
    if path == Path::new("-") || !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let name = printable(&path.to_string_lossy());
    let failed = |source| ReadError::Io { name: name.clone(), source };
    let mut files = Vec::new();
    for entry in WalkDir::new(path)
        .min_depth(1)
        .follow_links(true)
        .into_iter()
        .filter_entry(|it| !is_hidden(it.path()))
    {
        let entry = entry.map_err(|error| failed(error.into()))?;
        let file = entry.path().strip_prefix(path).ok().filter(|_| !entry.file_type().is_dir());
        files.extend(file.map(Path::to_owned));
    }
    // Our cluster keeps its manifest inside the folder while it runs, and then moves it beside the folder.
    let mut beside = path.canonicalize().map_err(failed)?.into_os_string();
    beside.push(".manifest.json");
    let manifest = fs::read(path.join("_manifest.json")).or_else(|_| fs::read(beside)).unwrap_or_default();
    match parts_among(files, &manifest) {
        Ok(parts) if parts.is_empty() => {
            Err(failed(io::Error::new(io::ErrorKind::IsADirectory, "Is a directory without files")))
        }
        Ok(parts) => Ok(parts.iter().map(|part| path.join(part)).collect()),
        Err(cause) => Err(ReadError::Options { name, cause }),
    }
}

/// The parts among all the files below a folder, in order. The paths start in the folder. `manifest` is what our
/// cluster noted about it, or empty.
///
/// # Errors
/// With the cause and the way out, unless the files are one whole table.
pub fn parts_among(mut files: Vec<PathBuf>, manifest: &[u8]) -> Result<Vec<PathBuf>, String> {
    files.retain(|file| !file.ancestors().any(is_hidden) && may_hold_data(file));
    files.sort_by_cached_key(|file| {
        (Vec::from_iter(file.iter().map(|name| sort_key(&name.to_string_lossy()))), file.clone())
    });
    if files.iter().any(|file| name_of(file) == "all__inputs.npy") {
        return Err("this is a folder for HRM: read its all__inputs.npy with --tokens".to_owned());
    }
    whole::why_unfinished(&files, manifest)
        .or_else(|| whole::why_not_one_table(&files))
        .map_or(Ok(files), Err)
}

fn is_hidden(path: &Path) -> bool {
    name_of(path).starts_with(['.', '_'])
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A file's extension, with that of its compression: `csv.gz`.
fn format_of(file: &Path) -> String {
    let name = name_of(file);
    let unpacked = name.strip_suffix(".gz").or(name.strip_suffix(".zst")).unwrap_or(&name);
    name[unpacked.rfind('.').map_or(unpacked.len(), |dot| dot + 1)..].to_owned()
}

fn may_hold_data(file: &Path) -> bool {
    let name = name_of(file);
    !ABOUT_DATA.contains(&name.split('.').next().unwrap_or_default())
        && !NO_DATA.iter().any(|end| name.ends_with(end))
}

/// A name with every number in it made equally long, so that `part-9` comes before `part-10`.
fn sort_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            key.resize(key.len() + 20usize.saturating_sub(run.len()), b'0');
        }
        key.extend_from_slice(run);
    }
    key
}
