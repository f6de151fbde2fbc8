//! `--slowest`: a call for each puzzle, timed by itself.

use super::contest::{Entry, Task, Unsolved};
use super::set::Set;
use anyhow::Result;
use lanedoku_core::cancel::Cancel;
use std::time::Duration;

/// A slow solver gets so many times its patience for this.
const PATIENCES: u32 = 10;
/// The calls that seem slowest are made so many times more, and their best time counts. One of many calls is always
/// held up by something else on the machine.
const REPEATS: usize = 2;

/// How the time of a call varies with its puzzle, in seconds.
pub(super) struct Calls {
    /// How many puzzles were timed.
    pub count: usize,
    pub median: f64,
    pub percentile_99: f64,
    /// The puzzles as they were given to the solver, the slowest first.
    pub slowest: Vec<(String, Call)>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Call {
    pub seconds: f64,
    /// Whether it had not ended by then.
    pub was_stopped: bool,
}

impl Entry<'_> {
    /// Adds the times of single calls to the measurement, with the `most` slowest puzzles.
    pub(super) fn time_calls(&mut self, set: &Set, most: usize, cancel: &Cancel) -> Result<()> {
        let budget = self.patience.map_or(Duration::MAX, |patience| PATIENCES * patience).as_secs_f64();
        let (mut calls, mut spent) = (Vec::new(), 0.0);
        while calls.len() < set.len() && spent < budget {
            cancel.check()?;
            let Some(call) = self.call(set, calls.len()) else { return Ok(()) };
            spent += call.seconds;
            calls.push((call, calls.len()));
        }
        let slowest_first =
            |calls: &mut Vec<(Call, usize)>| calls.sort_by(|a, b| b.0.seconds.total_cmp(&a.0.seconds));
        slowest_first(&mut calls);
        // Those that come up once the first have been corrected are timed again too.
        let suspects = most.saturating_mul(2).saturating_add(calls.len() / 50);
        for (call, at) in calls.iter_mut().take(suspects).filter(|(call, _)| call.seconds < 0.1) {
            for _ in 0..REPEATS {
                cancel.check()?;
                let Some(again) = self.call(set, *at) else { return Ok(()) };
                *call = if again < *call { again } else { *call };
            }
        }
        slowest_first(&mut calls);
        self.measurement.calls = Some(Calls {
            count: calls.len(),
            median: calls[calls.len() / 2].0.seconds,
            percentile_99: calls[calls.len() / 100].0.seconds,
            slowest: calls.iter().take(most).map(|&(call, at)| (set.get(at).to_string(), call)).collect(),
        });
        Ok(())
    }

    /// `None` if the solver has failed.
    fn call(&mut self, set: &Set, at: usize) -> Option<Call> {
        let task = Task { puzzles: at..at + 1, warming_up: false, limit: self.patience };
        match self.contestant.solve(set, &task) {
            Ok(solved) => Some(Call { seconds: solved.time.as_secs_f64(), was_stopped: false }),
            Err(Unsolved::OutOfTime(time)) => Some(Call { seconds: time.as_secs_f64(), was_stopped: true }),
            Err(Unsolved::Failed(cause)) => {
                self.measurement.fail(cause);
                None
            }
        }
    }
}
