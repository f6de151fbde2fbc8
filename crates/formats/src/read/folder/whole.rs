//! Whether the files of a folder are one whole table.

use super::{format_of, name_of};
use crate::read::error::excerpt;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const WAY_OUT: &str = "or name the files to read";

/// The words by which a dataset names its splits.
const SPLITS: [&str; 7] = ["train", "test", "validation", "valid", "val", "dev", "eval"];

/// What shows that parts are missing, or are still being written.
pub(super) fn why_unfinished(files: &[PathBuf], manifest: &[u8]) -> Option<String> {
    let manifest: Value = serde_json::from_slice(manifest).unwrap_or_default();
    let present: BTreeSet<_> = files.iter().map(PathBuf::as_path).collect();
    let mut listed =
        manifest["parts"].as_array().into_iter().flatten().filter_map(|part| part["name"].as_str());
    if manifest["complete"] == false {
        Some(format!("the run that began this folder is unfinished: run its command again, {WAY_OUT}"))
    } else if let Some(name) = listed.find(|name| !present.contains(Path::new(name))) {
        Some(format!(
            "{} is in the folder's manifest, but missing: run its command again, {WAY_OUT}",
            excerpt(name)
        ))
    } else if let Some(file) = files.iter().find(|file| name_of(file).contains(".partial.")) {
        Some(format!("{} is from a run that did not finish: remove it, {WAY_OUT}", shown(file)))
    } else if let Some(number) = first_missing(files) {
        Some(format!("the parts are numbered, but number {number} is missing: get it, {WAY_OUT}"))
    } else {
        let mut shards: BTreeMap<_, Vec<_>> = BTreeMap::new();
        files
            .iter()
            .filter_map(|file| Some((series_of(file)?, file)))
            .for_each(|(key, file)| shards.entry(key).or_default().push(file));
        let ((.., total), found) = shards.iter().find(|((.., total), found)| found.len() != *total)?;
        let (first, count) = (shown(found[0]), found.len());
        Some(format!("{first} is one of {total} parts, but the folder has {count}: get the rest, {WAY_OUT}"))
    }
}

/// What shows that the files are several tables.
pub(super) fn why_not_one_table(files: &[PathBuf]) -> Option<String> {
    let (part, family) =
        (files.first()?, |file: &Path| (format_of(file), name_of(file).starts_with("part-")));
    if let Some(other) = files.iter().find(|file| family(file) != family(part)) {
        let (part, other) = (shown(part), shown(other));
        return Some(format!("{part} and {other} are not parts of one table: move one away, {WAY_OUT}"));
    }
    let splits: BTreeSet<_> = files.iter().map(|file| split_of(file)).collect();
    let mut names = Vec::from_iter(splits.iter().flatten().map(String::as_str));
    // Whatever stands beside a training set is meant to be held out of it.
    names.extend((splits.contains(&None) && names == ["train"]).then_some("another"));
    (names.len() > 1).then(|| {
        format!(
            "the folder holds the splits {}, which must not be mixed: name the files of one",
            names.join(" and ")
        )
    })
}

/// The split that a file belongs to: a well-known one in its path, as in `sudokuTest.csv` or `training/`, or else the
/// name of its series.
fn split_of(file: &Path) -> Option<String> {
    let path = file.to_string_lossy();
    let is_in_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && (b.is_ascii_lowercase() || (a.is_ascii_uppercase() && b.is_ascii_uppercase()))
    };
    let known = path.as_bytes().chunk_by(is_in_word).rev().find_map(|word| {
        let word = String::from_utf8_lossy(word).to_lowercase();
        let is_named = |split: &&str| matches!(word.strip_prefix(split), Some("" | "ing" | "set" | "data"));
        SPLITS.into_iter().find(is_named)
    });
    let series = || series_of(file).map(|(_, stem, _)| excerpt(stem.trim_end_matches(['-', '_'])));
    known.map(String::from).or_else(series)
}

/// The first gap among parts named like `part-00002.csv`. Spark's names go on after the number, and may leave gaps.
fn first_missing(files: &[PathBuf]) -> Option<u64> {
    let number = |file: &PathBuf| {
        name_of(file).strip_prefix("part-")?.split('.').next().filter(|it| it.starts_with('0'))?.parse().ok()
    };
    let numbers: BTreeSet<u64> = files.iter().filter_map(number).collect();
    (0..).zip(numbers).find(|(expected, number)| expected != number).map(|(expected, _)| expected)
}

/// What the parts of one series have in common. For `data/train-00002-of-00004.parquet`, that is the folder `data`,
/// the stem `train-` and the total 4.
fn series_of(file: &Path) -> Option<(Option<&Path>, String, usize)> {
    let name = name_of(file);
    let (before, after) = name.rsplit_once("-of-")?;
    let total = after.split(|mark: char| !mark.is_ascii_digit()).next()?.parse().ok()?;
    Some((file.parent(), before.trim_end_matches(|mark: char| mark.is_ascii_digit()).to_owned(), total))
}

fn shown(file: &Path) -> String {
    excerpt(&file.to_string_lossy())
}
