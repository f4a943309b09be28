//! `--json`. Values are written as they are read, so a large buffer is never held a second time.

use std::io::{self, Write};
use std::time::Duration;

use lanescope::run::{Buffer, Traced};
use serde::{Serialize, Serializer};

use super::Shown;
use super::sweep::{Fault, Sweep};
use crate::json::{FindingObject, Number, write_line};

pub(super) fn write(out: &mut dyn Write, shown: &[Shown], sweep: &Sweep) -> io::Result<()> {
    let seconds = |durations: &[Duration]| durations.iter().map(Duration::as_secs_f64).collect();
    let is_sweep = sweep.runs.len() > 1;
    let findings = sweep.faults.iter().map(|(fault, runs)| {
        let mut object = match fault {
            Fault::Finding(finding) => FindingObject::from(finding),
            Fault::Unexpected(mismatch) | Fault::Disagreement(mismatch) => FindingObject::from(mismatch),
        };
        object.runs = is_sweep.then_some(runs);
        object
    });
    let runs = sweep.runs.iter().filter(|_| is_sweep).map(|run| RunObject {
        on: run.runner.name(),
        subgroup: run.subgroup_size,
        dispatch_seconds: seconds(&run.durations),
    });
    let object = Object {
        values: Slots(shown),
        findings: findings.collect(),
        dispatch_seconds: seconds(&sweep.runs[0].durations),
        printed: sweep.printed.iter().map(|printed| printed.text.as_str()).collect(),
        trace: Trace(&sweep.trace),
        left_out: Some(sweep.left_out).filter(|&count| count > 0),
        runs: runs.collect(),
    };
    write_line(out, &object)
}

#[derive(Serialize)]
struct Object<'a> {
    values: Slots<'a>,
    findings: Vec<FindingObject<'a>>,
    dispatch_seconds: Vec<f64>,
    printed: Vec<&'a str>,
    trace: Trace<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    left_out: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    runs: Vec<RunObject>,
}

#[derive(Serialize)]
struct RunObject {
    on: &'static str,
    subgroup: u32,
    dispatch_seconds: Vec<f64>,
}

struct Slots<'a>(&'a [Shown<'a>]);

impl Serialize for Slots<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(slot, buffer)| (slot, Values(buffer))))
    }
}

struct Values<'a>(&'a Buffer<'a>);

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.values().map(Number))
    }
}

struct Trace<'a>(&'a [Traced]);

#[derive(Serialize)]
struct TracedObject<'a> {
    invocation: [u64; 3],
    variable: &'a str,
    place: &'a str,
    value: Stored<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

impl Serialize for Trace<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|traced| TracedObject {
            invocation: traced.invocation,
            variable: &traced.variable,
            place: &traced.place,
            value: Stored(traced),
            file: traced.file.as_deref(),
            line: traced.line,
        }))
    }
}

/// A scalar, or a list of them.
struct Stored<'a>(&'a Traced);

impl Serialize for Stored<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (&self.0.values[..], self.0.is_boolean) {
            ([only], true) => serializer.serialize_bool(only.to_integer() != Some(0)),
            (&[only], false) => Number(only).serialize(serializer),
            (all, true) => serializer.collect_seq(all.iter().map(|value| value.to_integer() != Some(0))),
            (all, false) => serializer.collect_seq(all.iter().copied().map(Number)),
        }
    }
}
