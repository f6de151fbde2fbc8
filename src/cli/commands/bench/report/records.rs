//! The results for programs: JSON, and CSV with the same names.

use super::{BUILD, Group, Run, VERSION};
use crate::cli::commands::bench::measurement::Measurement;
use crate::cli::commands::bench::slowest::Call;
use lanedoku_core::simd::SimdLevel;
use lanedoku_formats::write::escape::guarded;
use serde_json::{Map, Value, json};

pub(crate) fn json(run: &Run) -> String {
    let results = run.rows().map(|(group, one)| {
        let mut result = result(group, one);
        result.insert("pass_seconds".into(), one.time().map_or(Vec::new(), |_| one.passes()).into());
        if let Some(calls) = &one.calls {
            let slow = |(puzzle, call): &(_, Call)| json!({"puzzle": puzzle, "ns": call.seconds * 1e9, "stopped": call.was_stopped});
            result.insert("slowest".into(), calls.slowest.iter().map(slow).collect());
        }
        Value::Object(result)
    });
    let mut all = settings(run);
    all.insert("results".into(), results.collect());
    format!("{:#}\n", Value::Object(all))
}

/// Each row has the run's settings too, so that the tables of several runs can be joined.
pub(super) fn csv(run: &Run) -> String {
    let mut out = Vec::new();
    for (index, (group, one)) in run.rows().enumerate() {
        let mut fields = result(group, one);
        for (name, value) in settings(run) {
            // The solver's own SIMD level wins.
            fields.entry(name).or_insert(value);
        }
        if index == 0 {
            out.extend(fields.keys().cloned().collect::<Vec<_>>().join(",").bytes().chain([b'\n']));
        }
        for (column, value) in fields.values().enumerate() {
            match value {
                Value::Null => {}
                Value::String(text) => _ = guarded(&mut out, text.as_bytes(), b','),
                other => out.extend(other.to_string().bytes()),
            }
            out.push(if column + 1 < fields.len() { b',' } else { b'\n' });
        }
    }
    String::from_utf8_lossy(&out).into_owned()
}

fn settings(run: &Run) -> Map<String, Value> {
    let args = run.args;
    object(json!({
        "version": VERSION,
        "build": BUILD,
        "cpu": run.cpu,
        "simd": args.simd[0].name(),
        "threads": args.threads(),
        "unique": args.unique,
        "seed": (!args.no_permute).then_some(run.seed),
        "warm_up": args.warm_up().as_secs_f64(),
        "seconds": args.seconds.as_secs_f64(),
    }))
}

fn result(group: &Group, one: &Measurement) -> Map<String, Value> {
    let time = one.time().ok();
    let interval = time.and_then(|time| time.interval);
    object(json!({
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
        "no_guess_share": one.guesses.map(|guesses| guesses.share_without),
        "guesses_per_puzzle": one.guesses.map(|guesses| guesses.per_puzzle),
        "ns_median_call": one.calls.as_ref().map(|calls| calls.median * 1e9),
        "ns_p99_call": one.calls.as_ref().map(|calls| calls.percentile_99 * 1e9),
    }))
}

fn object(value: Value) -> Map<String, Value> {
    let Value::Object(object) = value else { unreachable!("it was written as an object") };
    object
}
