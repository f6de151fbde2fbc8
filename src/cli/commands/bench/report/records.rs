//! The results for programs: JSON, and CSV with the same names.

use super::{BUILD, Group, Measurement, Run, VERSION};
use crate::{SimdLevel, os::cpu};
use lanedoku_formats::write::escape::guarded;
use serde_json::{Value, json};

pub(crate) fn json(run: &Run) -> String {
    let results = run.rows().map(|(group, one)| {
        let mut result = result(group, one);
        result["pass_seconds"] = one.time().map_or(Vec::new(), |_| one.passes()).into();
        if let Some(calls) = &one.calls {
            let slowest = calls.slowest.iter().map(|(puzzle, call)| {
                json!({"puzzle": puzzle, "ns": call.time.as_secs_f64() * 1e9, "stopped": call.puzzles == 0})
            });
            result["slowest"] = slowest.collect();
        }
        result
    });
    let mut all = settings(run);
    all["results"] = results.collect();
    format!("{all:#}\n")
}

/// Each row has the run's settings too, so that the tables of several runs can be joined.
pub(super) fn csv(run: &Run) -> String {
    let (mut lines, settings) = (Vec::new(), settings(run));
    for (group, one) in run.rows() {
        let result = result(group, one);
        // The solver's own SIMD level wins.
        let shared = settings.as_object().into_iter().flatten().filter(|(name, _)| *name != "simd");
        let fields = result.as_object().into_iter().flatten().chain(shared);
        if lines.is_empty() {
            lines.push(Vec::from_iter(fields.clone().map(|(name, _)| name.as_str())).join(","));
        }
        lines.push(Vec::from_iter(fields.map(|(_, value)| field(value))).join(","));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn field(value: &Value) -> String {
    let mut out = Vec::new();
    match value {
        Value::Null => {}
        Value::String(text) => _ = guarded(&mut out, text.as_bytes(), b','),
        other => return other.to_string(),
    }
    String::from_utf8_lossy(&out).into_owned()
}

fn settings(run: &Run) -> Value {
    let args = run.arena.args;
    json!({
        "version": VERSION,
        "build": BUILD,
        "cpu": cpu::name(),
        "simd": args.simd[0].name(),
        "threads": run.arena.threads(),
        "unique": args.unique,
        "seed": (!args.no_permute).then_some(run.arena.seed),
        "warm_up": args.warm_up().as_secs_f64(),
        "seconds": args.seconds.as_secs_f64(),
    })
}

fn result(group: &Group, one: &Measurement) -> Value {
    let time = one.time().ok();
    let interval = time.and_then(|time| time.interval);
    json!({
        "input": group.input,
        "solver": one.solver,
        "simd": one.simd.map(SimdLevel::name),
        "whole_process": one.whole_process,
        "puzzles": one.puzzles(),
        "out_of": one.out_of,
        "error": one.time().err(),
        "unproven": one.unproven,
        "per_second": time.map(|time| 1.0 / time.mean),
        "per_second_low": interval.map(|[_, slow]| 1.0 / slow),
        "per_second_high": interval.map(|[quick, _]| 1.0 / quick),
        "ns_per_puzzle": time.map(|time| time.mean * 1e9),
        "ns_best": time.map(|time| time.best * 1e9),
        "ns_spread": time.map(|time| time.spread * 1e9),
        "ratio_to_slowest": time.map(|time| group.ratio_to_slowest(time)),
        "no_guess_share": one.no_guess,
        "guesses_per_puzzle": one.guesses,
        "ns_median_call": one.calls.as_ref().map(|calls| calls.median * 1e9),
        "ns_p99_call": one.calls.as_ref().map(|calls| calls.percentile_99 * 1e9),
    })
}
