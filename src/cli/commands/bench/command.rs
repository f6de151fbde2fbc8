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

/// Whether a shell would see a `<` or `>`. If one is neither quoted nor escaped, a space in its place splits words.
fn redirects(command: &str) -> bool {
    let spaced = |text: &str| text.replace(['<', '>'], " ");
    shlex::split(&spaced(command))
        != shlex::split(command).map(|words| words.iter().map(|it| spaced(it)).collect())
}

impl PeerProgram {
    /// Without `{in}` the puzzles are its standard input, and without `{out}` its standard output is read.
    pub(super) fn command(&self, input: &Path, output: &Path) -> io::Result<Command> {
        let mentions = |mark| self.words.iter().any(|word| word.to_string_lossy().contains(mark));
        let (input_name, output_name) = (input.to_string_lossy(), output.to_string_lossy());
        let fill = |word: &OsString| {
            let Some(text) = word.to_str() else { return word.clone() };
            let pieces = text.split("{in}").map(|piece| piece.replace("{out}", &output_name));
            Vec::from_iter(pieces).join(&input_name).into()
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
