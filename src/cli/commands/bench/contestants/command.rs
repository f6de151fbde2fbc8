//! The command line of a peer program.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;

/// A solver's name and command. No shell sees it: it is split into words here, and the files are put in after.
#[derive(Clone, Debug)]
pub(crate) struct PeerProgram {
    pub(super) name: String,
    pub(super) words: Vec<OsString>,
}

impl FromStr for PeerProgram {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<PeerProgram, Self::Err> {
        let usage = "expected a name and a command, such as 'mine=./solver {in} {out}'";
        let (name, command) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or(usage)?;
        let words = shlex::split(command).ok_or("a quote in the command is not closed")?;
        if words.is_empty() {
            return Err(usage);
        } else if redirects(command) {
            return Err("no shell runs the command, so < and > redirect nothing. Leave them out: \
                without {in} the puzzles come on standard input, and without {out} standard output is read");
        }
        Ok(PeerProgram { name: name.into(), words: words.into_iter().map(OsString::from).collect() })
    }
}

/// Whether a shell would see a `<` or `>`: one that is neither quoted nor escaped.
fn redirects(command: &str) -> bool {
    let (mut characters, mut quote) = (command.chars(), None);
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('<' | '>', None) => return true,
            ('\\', None | Some('"')) => drop(characters.next()),
            ('\'' | '"', None) => quote = Some(character),
            (_, Some(opening)) if character == opening => quote = None,
            _ => {}
        }
    }
    false
}

impl PeerProgram {
    /// Without `{in}` the puzzles are its standard input, and without `{out}` its standard output is read.
    pub(super) fn command(&self, input: &Path, output: &Path) -> io::Result<Command> {
        let mentions = |mark| self.words.iter().any(|word| word.to_string_lossy().contains(mark));
        let fill = |word: &OsString| match word.to_str() {
            Some(text) => {
                let pieces =
                    text.split("{in}").map(|piece| piece.replace("{out}", &output.to_string_lossy()));
                pieces.collect::<Vec<_>>().join(&input.to_string_lossy()).into()
            }
            None => word.clone(),
        };
        let mut command = Command::new(&self.words[0]);
        command.args(self.words[1..].iter().map(fill));
        command.stdin(if mentions("{in}") { Stdio::null() } else { File::open(input)?.into() });
        command.stdout(if mentions("{out}") { Stdio::null() } else { File::create(output)?.into() });
        Ok(command)
    }
}

#[cfg(test)]
mod tests;
