//! A folder of its own for each test, and runs of the program in it.

use crate::grids::fill;
use serde_json::Value;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_lanedoku");

/// Only a run that hangs takes so long.
pub const PATIENCE: Duration = Duration::from_secs(120);

pub struct Workspace(TempDir);

impl Workspace {
    pub fn new() -> Workspace {
        Workspace(TempDir::new().unwrap())
    }

    /// One that holds a file, made from a template for [`fill`].
    pub fn with(name: &str, template: &str) -> Workspace {
        let workspace = Workspace::new();
        workspace.put(name, template);
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, template: &str) {
        self.put_bytes(name, fill(template));
    }

    pub fn put_bytes(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    /// Copies a file of `data/` here.
    pub fn put_data(&self, name: &str, data: &str) {
        self.put_bytes(name, fs::read(format!("{}/data/{data}", env!("CARGO_MANIFEST_DIR"))).unwrap());
    }

    /// One that holds a copy of `tests/defaults/`: inputs that are easy to get wrong under default options.
    pub fn of_defaults() -> Workspace {
        fn copy(from: &Path, to: &Path) {
            if from.is_file() {
                return fs::copy(from, to).map(drop).unwrap();
            }
            fs::create_dir_all(to).unwrap();
            from.read_dir()
                .unwrap()
                .map(Result::unwrap)
                .for_each(|it| copy(&it.path(), &to.join(it.file_name())));
        }
        let workspace = Workspace::new();
        copy(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/defaults")), workspace.0.path());
        workspace
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// A file's content, unpacked if its name says so.
    #[track_caller]
    pub fn unpacked(&self, name: &str) -> Vec<u8> {
        let bytes = self.bytes(name);
        match name.rsplit('.').next() {
            Some("gz") => {
                let mut plain = Vec::new();
                flate2::read::MultiGzDecoder::new(&bytes[..]).read_to_end(&mut plain).unwrap();
                plain
            }
            Some("zst") => zstd::decode_all(&bytes[..]).unwrap(),
            _ => bytes,
        }
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.unpacked(name)).unwrap()
    }

    #[track_caller]
    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.bytes(name)).unwrap()
    }

    /// The data of an `.npy` file, whose header must give this type and shape.
    #[track_caller]
    pub fn array(&self, name: &str, dtype: &str, shape: &str) -> Vec<u8> {
        let bytes = self.unpacked(name);
        assert_eq!(&bytes[..8], b"\x93NUMPY\x01\x00");
        let (header, data) = bytes[10..].split_at(u16::from_le_bytes([bytes[8], bytes[9]]).into());
        let expected = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}");
        assert_eq!(str::from_utf8(header).unwrap().trim_end(), expected);
        data.into()
    }

    /// What the folder holds, hidden files too, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `line` is split into words as a shell would.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.pipe("", line)
    }

    /// Runs with a template for standard input.
    pub fn pipe(&self, template: &str, line: &str) -> Ran {
        Ran::of(self.command(line), &fill(template))
    }

    /// Runs a shell script, in which `$0` is the program.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        let mut command = Command::new("sh");
        command.args(["-c", script, PROGRAM]).current_dir(self.0.path());
        Ran::of(command, "")
    }
}

/// Runs in an empty folder, with a template for standard input.
pub fn pipe(template: &str, line: &str) -> Ran {
    Workspace::new().pipe(template, line)
}

/// A run that has ended.
pub struct Ran {
    pub line: String,
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    fn of(command: Command, input: &str) -> Ran {
        let line = format!("{command:?}");
        let output =
            assert_cmd::Command::from_std(command).write_stdin(input).timeout(PATIENCE).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ran { line, code: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, Some(code), "{}\n{}", self.line, self.err);
        self
    }

    /// The whole of standard output, as a template.
    #[track_caller]
    pub fn prints(self, template: &str) -> Ran {
        assert_eq!(self.out, fill(template), "{}\n{}", self.line, self.err);
        self
    }

    /// A part of standard error.
    #[track_caller]
    pub fn says(self, part: &str) -> Ran {
        assert!(self.err.contains(part), "{} did not say {part:?}, but:\n{}", self.line, self.err);
        self
    }

    #[track_caller]
    pub fn has_lines(self, count: usize) -> Ran {
        assert_eq!(self.out.lines().count(), count, "{}\n{}", self.line, self.err);
        self
    }

    /// The fields of a CSV output without quotes, less its header.
    pub fn rows(&self) -> Vec<Vec<&str>> {
        self.out.lines().skip(1).map(|row| row.split(',').collect()).collect()
    }
}
