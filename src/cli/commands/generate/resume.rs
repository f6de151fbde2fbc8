//! What is kept of a run that was cut short, and the command that goes on from there.

use super::Args;
use crate::cli::console::{self, counted, quoted};
use crate::cli::{Cli, Session};
use crate::{Error, Recipe, WriteError};
use clap::{CommandFactory, parser::ValueSource};
use lanedoku_formats::write::labelled;
use std::ffi::OsString;
use std::path::PathBuf;

/// The options that say how a run is carried out, and not what it makes.
const NOT_REPEATED: [&str; 4] = ["threads", "simd", "report", "quiet"];

impl Args {
    /// Keeps the whole rows of a run that failed, and says how to go on.
    pub(super) fn save_work(&self, words: &[OsString], session: &mut Session, error: &anyhow::Error) {
        let Some((rows, kept)) = session.salvage(&self.output.output, error) else { return };
        let first = counted(rows, "puzzle");
        console::say(&match &kept {
            Some(path) => format!("kept the first {first} in {}", path.display()),
            // A stream cannot be cut back to its last whole row.
            None if error.is::<WriteError>() => format!("wrote the first {first}; drop any rows after that"),
            None => format!("wrote the first {first}"),
        });
        if rows == self.number {
            return;
        }
        let gave_up = matches!(error.downcast_ref(), Some(Error::GaveUp { .. }));
        let attempts = self.max_attempts.saturating_mul(if gave_up { 10 } else { 1 });
        let number = |number: u64| OsString::from(number.to_string());
        let mut changed = vec![
            ("number", Some(number(self.number - rows))),
            ("seed", session.summary.seed.map(number)),
            ("start", Some(number(self.start + rows))),
            ("max_attempts", (attempts != Recipe::MAX_ATTEMPTS).then(|| number(attempts))),
            ("output", kept.as_ref().map(|_| self.rest_name(self.start + rows).into())),
        ];
        changed.extend(NOT_REPEATED.map(|id| (id, None)));
        // Without `-o`, the format that its name stood for must be spelled out.
        let format = self.output.asked_format().ok().flatten().filter(|_| kept.is_none());
        changed.extend(format.map(|format| ("format", Some(format.name().into()))));
        console::say(&format!("to go on: {}", command(words, &changed)));
    }

    /// The name for the puzzles from this index on: `corpus.rest-04200.csv`. It sorts after `corpus.partial.csv`, and
    /// among the names of earlier and later rests by its index.
    fn rest_name(&self, index: u64) -> PathBuf {
        let width = (self.start + self.number).to_string().len();
        let (path, earlier) = (&self.output.output, format!(".rest-{:0width$}", self.start));
        let name = path.file_name().and_then(|name| name.to_str()).filter(|name| name.contains(&earlier));
        let first = name.map_or(path.clone(), |name| path.with_file_name(name.replacen(&earlier, "", 1)));
        labelled(&first, &format!("rest-{index:0width$}"))
    }
}

/// The command of these `words`, whatever its options are, with some of them given a new value or left out.
fn command(words: &[OsString], changed: &[(&str, Option<OsString>)]) -> String {
    let (mut parser, mut line) = (Cli::command(), String::from("lanedoku generate"));
    let parsed = parser.try_get_matches_from_mut(words).expect("they were parsed before");
    let (name, given) = parsed.subcommand().expect("they start with this command");
    for option in parser.find_subcommand(name).into_iter().flat_map(|command| command.get_arguments()) {
        let id = option.get_id().as_str();
        let value = match changed.iter().find(|change| change.0 == id) {
            Some((_, value)) => value.clone(),
            None if given.value_source(id) != Some(ValueSource::CommandLine) => None,
            None => given.get_raw(id).map(|values| Vec::from_iter(values).join(",".as_ref())),
        };
        let (Some(value), long) = (value, option.get_long().unwrap_or_default()) else { continue };
        // A value that starts with a dash would be taken for an option, unless `=` ties it to its own.
        let tied = option.is_require_equals_set() || value.as_encoded_bytes().starts_with(b"-");
        line += &match option.get_short() {
            _ if !option.get_action().takes_values() => format!(" --{long}"),
            _ if tied => format!(" --{long}={}", quoted(&value)),
            Some(short) => format!(" -{short} {}", quoted(&value)),
            None => format!(" --{long} {}", quoted(&value)),
        };
    }
    line
}
