//! `--json`. Values are written as they are read, so a large buffer is never held a second time.

use std::io::{self, Write};
use std::time::Duration;

use lanescope::run::{Buffer, Finding, Report, Site, Value};
use serde::{Serialize, Serializer};

use super::Printed;

pub(super) fn write(out: &mut dyn Write, printed: &[Printed], report: &Report) -> io::Result<()> {
    let object = Object {
        values: Slots(printed),
        findings: report.findings.iter().map(FindingObject::from).collect(),
        dispatch_seconds: report.durations.iter().map(Duration::as_secs_f64).collect(),
    };
    serde_json::to_writer(&mut *out, &object)?;
    writeln!(out)
}

#[derive(Serialize)]
struct Object<'a> {
    values: Slots<'a>,
    findings: Vec<FindingObject<'a>>,
    dispatch_seconds: Vec<f64>,
}

#[derive(Serialize)]
struct FindingObject<'a> {
    kind: &'a str,
    message: &'a str,
    #[serde(flatten)]
    site: SiteObject<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variable: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<i64>,
    count: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    other: Option<SiteObject<'a>>,
}

#[derive(Serialize)]
struct SiteObject<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spirv_offset: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agx_offset: Option<u32>,
    invocation: [u64; 3],
    workgroup: [u32; 3],
    subgroup: u32,
    lane: u32,
}

impl<'a> From<&'a Finding> for FindingObject<'a> {
    fn from(finding: &'a Finding) -> Self {
        Self {
            kind: finding.kind,
            message: &finding.message,
            site: (&finding.site).into(),
            variable: finding.variable.as_deref(),
            offset: finding.offset,
            count: finding.count,
            other: finding.other.as_ref().map(SiteObject::from),
        }
    }
}

impl<'a> From<&'a Site> for SiteObject<'a> {
    fn from(site: &'a Site) -> Self {
        let Site { line, agx_offset, invocation, workgroup, subgroup, lane, .. } = *site;
        let spirv_offset = Some(site.spirv_offset).filter(|&offset| agx_offset.is_none() || offset != 0);
        Self { file: site.file.as_deref(), line, spirv_offset, agx_offset, invocation, workgroup, subgroup, lane }
    }
}

struct Slots<'a>(&'a [Printed<'a>]);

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

/// A float is widened to 64 bits, which is how JSON is read, so that its reader gets the very value.
struct Number(Value);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.0.to_integer(), self.0.to_f64()) {
            (Some(integer), _) => serializer.serialize_i128(integer),
            (None, float) if float.is_finite() => serializer.serialize_f64(float),
            (None, _) => serializer.collect_str(&self.0),
        }
    }
}
