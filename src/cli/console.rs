//! Standard error: messages and the progress bar.

use crate::pipeline::lock;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use lanedoku_formats::read::printable;
use std::ffi::OsStr;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

/// Writes a line. If nobody is listening, that is no error.
pub(super) fn say(message: &str) {
    let _ = io::stderr().write_all((printable(message) + "\n").as_bytes());
}

/// `4,915,800`.
pub(super) fn thousands(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 puzzle`, `2 puzzles`.
pub(super) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// `9.5 M/s`.
pub(super) fn per_second(rate: f64) -> String {
    match rate {
        999_950.0.. => format!("{:.1} M/s", rate / 1e6),
        999.5.. => format!("{:.1} k/s", rate / 1e3),
        10.0.. => format!("{rate:.0}/s"),
        _ => format!("{rate:.2}/s"),
    }
}

/// `1.25 s`, `218 ms`, `22.5 µs`, `129 ns`.
pub(super) fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e3, "ms"), (1e6, "µs")].map(|(scale, unit)| (seconds * scale, unit));
    match units.into_iter().find(|(time, _)| *time >= 0.9995).unwrap_or((seconds * 1e9, "ns")) {
        (time @ 99.95.., unit) => format!("{time:.0} {unit}"),
        (time @ 9.995.., unit) => format!("{time:.1} {unit}"),
        (time, unit) => format!("{time:.2} {unit}"),
    }
}

/// A word as a shell reads it back. Bytes that a terminal cannot show are spelled out in `$'...'`.
pub(super) fn quoted(word: &OsStr) -> String {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"+,-./:=_".contains(byte);
    let bytes = word.as_encoded_bytes();
    match word.to_str().filter(|text| printable(text) == *text) {
        Some(text) if !text.is_empty() && bytes.iter().all(is_plain) => text.into(),
        Some(text) => format!("'{}'", text.replace('\'', r"'\''")),
        None => format!("$'{}'", bytes.escape_ascii()),
    }
}

/// The progress bar, where there is a terminal to show it on, and the warnings of a run. The bar is cleared when dropped.
pub(super) struct Progress {
    bar: Option<ProgressBar>,
    warnings: Mutex<Vec<String>>,
}

impl Progress {
    pub fn new(quiet: bool) -> Progress {
        let bar = || ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr_with_hz(10));
        Progress { bar: (!quiet && io::stderr().is_terminal()).then(bar), warnings: Mutex::default() }
    }

    /// Shows the bar from its start. `total` is in whatever unit the positions will be.
    pub fn start(&self, total: Option<u64>) {
        let Some(bar) = &self.bar else { return };
        let template = match total {
            Some(_) => "{percent:>3}% [{wide_bar}] {msg}, {eta} left",
            None => "{spinner} {msg}, {elapsed}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        bar.set_style(style.progress_chars("=> "));
        total.map_or_else(|| bar.unset_length(), |total| bar.set_length(total));
        bar.reset();
        bar.set_message("0 puzzles");
        bar.enable_steady_tick(Duration::from_millis(200));
    }

    /// Moves the bar, and shows the count and the rate, followed by `note`.
    pub fn advance(&self, position: u64, puzzles: u64, note: impl FnOnce() -> String) {
        if let Some(bar) = &self.bar {
            let rate = per_second(puzzles as f64 / bar.elapsed().as_secs_f64());
            bar.set_message(format!("{}, {rate}{}", counted(puzzles, "puzzle"), note()));
            bar.set_position(position);
        }
    }

    /// Moves the bar, and shows what is being done.
    pub fn announce(&self, position: u64, message: &str) {
        if let Some(bar) = &self.bar {
            bar.set_message(printable(message));
            bar.set_position(position);
        }
    }

    /// Runs something that writes to the terminal, with the bar out of its way.
    pub fn aside<T>(&self, write: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    pub fn say(&self, message: &str) {
        self.aside(|| say(message));
    }

    /// Shows a warning about a file or a line, or about the whole run, and keeps it for the report.
    pub fn warn(&self, place: Option<&str>, warning: &str) {
        let place = place.map_or(String::new(), |place| format!("{place}: "));
        self.say(&format!("{place}warning: {warning}"));
        lock(&self.warnings).push(place + warning);
    }

    pub fn warnings(&self) -> Vec<String> {
        lock(&self.warnings).clone()
    }

    pub fn clear(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}
