//! What was found for one solver on one input, and the statistics of it.

use crate::SimdLevel;
use std::time::Duration;

/// One row of the table.
#[derive(Default)]
pub(super) struct Measurement {
    pub solver: String,
    pub simd: Option<SimdLevel>,
    /// Whether the solver is someone else's.
    pub is_peer: bool,
    /// Whether it was timed from its start to its exit, or else on puzzles in memory.
    pub whole_process: bool,
    /// The puzzles in the whole set.
    pub out_of: usize,
    /// The puzzles in a slice, if it got a sample.
    pub slice: Option<usize>,
    /// Of the passes, or of the sample's slices.
    pub timings: Vec<Timing>,
    /// The sum of their times.
    pub spent: Duration,
    /// The mean number of guesses, and the share of puzzles that took none.
    pub guesses: Option<f64>,
    pub no_guess: Option<f64>,
    pub calls: Option<Calls>,
    /// Uniqueness was asked for, and nothing shows that the solver checks it.
    pub unproven: bool,
    /// What else a reader of the row must know.
    pub note: Option<String>,
    /// What the solver did wrong. It stands in place of a time.
    pub failure: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Timing {
    /// 0 if it was stopped.
    pub puzzles: usize,
    pub time: Duration,
}

/// How the time of a call varies with its puzzle, in seconds.
pub(super) struct Calls {
    /// How many puzzles were timed.
    pub count: usize,
    pub median: f64,
    pub percentile_99: f64,
    /// The puzzles as they were given to the solver, the slowest first.
    pub slowest: Vec<(String, Timing)>,
}

/// Seconds for one puzzle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Time {
    /// Of the passes, or of a sample.
    pub mean: f64,
    /// That of the quickest pass.
    pub best: f64,
    /// The standard deviation of the passes, or the standard error of a sample's mean.
    pub spread: f64,
    /// For a sample, the 95% confidence interval of the whole set's mean.
    pub interval: Option<[f64; 2]>,
}

impl Measurement {
    pub fn record(&mut self, timing: Timing) {
        self.timings.push(timing);
        self.spent += timing.time;
    }

    pub fn count_guesses(&mut self, each: &[u64]) {
        let mean = |sum: f64| (!each.is_empty()).then(|| sum / each.len() as f64);
        self.guesses = mean(each.iter().map(|&guesses| guesses as f64).sum());
        self.no_guess = mean(each.iter().filter(|&&guesses| guesses == 0).count() as f64);
    }

    pub fn label(&self) -> String {
        self.simd.map_or_else(|| self.solver.clone(), |simd| format!("{} {simd}", self.solver))
    }

    pub fn setting(&self) -> &'static str {
        if self.whole_process { "whole process" } else { "in memory" }
    }

    /// The puzzles in a pass, or those of a sample that were finished.
    pub fn puzzles(&self) -> usize {
        self.slice.map_or(self.out_of, |_| self.timings.iter().map(|timing| timing.puzzles).sum())
    }

    /// The seconds of each pass over [`Measurement::puzzles`]. A sample is passed over once.
    pub fn passes(&self) -> Vec<f64> {
        match self.slice {
            Some(_) => vec![self.spent.as_secs_f64()],
            None => self.timings.iter().map(|timing| timing.time.as_secs_f64()).collect(),
        }
    }

    /// The time, or what stands in its place.
    pub fn time(&self) -> Result<Time, String> {
        match &self.failure {
            Some(failure) => Err(failure.clone()),
            None if self.puzzles() == 0 => Err(format!("finished no puzzle in {:.1?}", self.spent)),
            None if self.slice.is_some() => Ok(Time::of_sample(&self.timings)),
            None => Ok(Time::of_passes(&self.timings)),
        }
    }
}

impl Time {
    /// The quick and the slow end of its spread, or of a sample's interval. The first is no quicker than the best pass.
    pub fn range(&self) -> [f64; 2] {
        let [quick, slow] = around(self.mean, self.spread);
        self.interval.unwrap_or([quick.max(self.best), slow])
    }

    fn of_passes(passes: &[Timing]) -> Time {
        let times = passes.iter().map(|pass| pass.time.as_secs_f64() / pass.puzzles as f64);
        let count = passes.len() as f64;
        let mean = times.clone().sum::<f64>() / count;
        let variance = times.clone().map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0);
        Time { mean, best: times.fold(mean, f64::min), spread: variance.sqrt(), interval: None }
    }

    /// All the time over all the puzzles finished.
    fn of_sample(slices: &[Timing]) -> Time {
        let (count, puzzles) =
            (slices.len() as f64, slices.iter().map(|slice| slice.puzzles as f64).sum::<f64>());
        let mean = slices.iter().map(|slice| slice.time.as_secs_f64()).sum::<f64>() / puzzles;
        // By how much each slice is off the mean, in seconds for one puzzle.
        let residual =
            |slice: &Timing| (slice.time.as_secs_f64() - mean * slice.puzzles as f64) * count / puzzles;
        let variance =
            slices.iter().map(|slice| residual(slice).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
        let spread = (variance / count).sqrt();
        let interval = (slices.len() > 1).then(|| around(mean, student_975(slices.len() - 1) * spread));
        Time { mean, best: mean, spread, interval }
    }
}

fn around(mean: f64, margin: f64) -> [f64; 2] {
    [-margin, margin].map(|margin| mean * (margin / mean).exp())
}

/// The 97.5% quantile of Student's t distribution. Past the table, the formula is right to 1%.
fn student_975(degrees: usize) -> f64 {
    const FEW: [f64; 7] = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36];
    FEW.get(degrees - 1).copied().unwrap_or(1.96 + 2.7 / degrees as f64)
}

#[cfg(test)]
mod tests;
